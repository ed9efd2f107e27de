// The only way from a script to the disk: reading what is under the script's folder and not hidden.
// Any thread.
#pragma once

#include <errno.h>

#include "app/base/source.h"
#include "app/base/strbuf.h"

enum { FILES_MAX_BYTES = 256 << 20 };
// The errno for a name under the folder that starts with a dot, and for all below such a name.
enum { FILES_HIDDEN = EPERM };

// The real path of `path`, taken from the directory `base`, or from the script's folder if that is
// NULL. The caller frees it. NULL with errno: EACCES for all that lies outside the folder, or
// FILES_HIDDEN; both through a link or not, and whether or not it exists.
char *files_resolve(const script_source *source, const char *base, const char *path);

// The same for a script or a style sheet, which it adds to the source's dependencies.
char *files_resolve_script(const script_source *source, const char *base, const char *path);

// The bytes of a regular file, and a zero after them. The caller frees them. NULL with errno: as
// above, EISDIR, or EFBIG past FILES_MAX_BYTES.
char *files_read(const script_source *source, const char *base, const char *path, size_t *length);

// Another script under the folder, for a worker, an import or a require. NULL with `*error`.
script_source *files_load_script(const script_source *source, const char *base, const char *path,
                                 char **error);

// The name that such a script goes by, to be freed: its real path as the user would write it, going
// by how they named the main script.
char *files_name_of(const script_source *source, const char *real);

// Without ".", repeated slashes or a last slash; ".." is kept only at the start of a relative path.
// Links are not followed.
strbuf files_simplify(const char *path);
// The same for `path` as seen from an absolute directory. The caller frees it.
char *files_join(const char *directory, const char *path);

// Why a file could not be had, in words for the user.
const char *files_explain(const script_source *source, int error);
