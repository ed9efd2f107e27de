// File names. In a pattern, the first `%d` (or `%03d`, padded with zeros) stands for a number. Any
// other `%` is just a character: a name never reaches printf.
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool name_is_numbered(const char *pattern);
// The caller frees. A name with no `%d` is copied.
char *name_with_number(const char *pattern, unsigned number);

// In any letter case. `extension` starts with its full stop.
bool name_has_extension(const char *name, const char *extension);
// The same for a list, such as ".html .htm".
bool name_has_any_extension(const char *name, const char *extensions);
// The part after the last slash.
const char *name_without_folder(const char *path);
// What follows the folder in a path that is it or lies under it, or NULL. Links are not followed.
const char *name_within(const char *folder, const char *path);
// A number that changes whenever the file is saved; 0 if it is no regular file.
uint64_t name_file_version(const char *path);
// Whether both exist, and are one file. Either may be NULL.
bool name_is_same_file(const char *a, const char *b);
// Whether the last part of the path has none, as "-" and "/dev/stdout".
bool name_lacks_extension(const char *name);
