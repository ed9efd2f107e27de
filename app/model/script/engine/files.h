// The only way from a script to the disk: reading, under the script's folder. Any thread.
#pragma once

#include "app/model/script/script.h"

enum { FILES_MAX_BYTES = 256 << 20 };

// The real path of `path`, taken from the directory `base`, or from the script's folder if that is
// NULL. The caller frees it. NULL with errno: EACCES for all that lies outside the folder, through
// a link or not, and whether or not it exists.
char *files_resolve(const script_source *source, const char *base, const char *path);

// The bytes of a regular file, and a zero after them. The caller frees them. NULL with errno: as
// above, EISDIR, or EFBIG past FILES_MAX_BYTES.
char *files_read(const script_source *source, const char *base, const char *path, size_t *length);

// Another script under the folder, for a worker, an import or a require. NULL with `*error`.
script_source *files_load_script(const script_source *source, const char *base, const char *path,
                                 char **error);

// The name that such a script goes by, to be freed: its path as the user would write it, going by
// how they named the main script. NULL with `*error`.
char *files_name_script(const script_source *source, const char *base, const char *path,
                        char **error);
// The path, from the script's folder, that such a name stands for. An absolute one is itself.
const char *files_path_of(const script_source *source, const char *name);

// Why a file could not be had, in words for the user.
const char *files_explain(const script_source *source, int error);
