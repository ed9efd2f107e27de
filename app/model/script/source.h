// Helpers around a script's source, for app/model/script alone.
#pragma once

#include "app/model/script/script.h"

// The rest of a file, and a zero after it. NULL with errno, which is EFBIG past `at_most`.
char *source_read_all(FILE *file, size_t at_most, size_t *length);
script_source *source_copy(const script_source *source);
// The directory of an absolute path, to be freed.
char *source_folder_of(const char *path);
bool source_has_extension(const char *name, const char *extension);
