#include "app/model/script/engine/files.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/file_name.h"
#include "app/base/word_list.h"
#include "loop/memory.h"

// pnpm and its like keep the packages themselves in a hidden folder, and link to them.
static bool is_package_store(const char *parent, const char *name) {
    return strcmp(strrchr(parent, '/'), "/node_modules") == 0 &&
           word_list_has(".pnpm .store .bun .deno", name);
}

// Whether the absolute path names a hidden entry of a directory that lies under the folder. The
// folder's own path may be hidden, and so may the main script.
static bool passes_hidden(const script_source *source, const char *path) {
    bool is_hidden = false;
    for (const char *at = path; !is_hidden && (at = strstr(at, "/.")); at++) {
        char *name = ll_strndup(at + 1, strcspn(at + 1, "/"));
        char *start = ll_strndup(path, (size_t)(at + 1 - path));
        char *parent = word_list_has(". ..", name) ? NULL : realpath(start, NULL);
        if (parent && name_within(source->folder, parent) && !is_package_store(parent, name)) {
            char *entry = files_join(parent, name);
            is_hidden = !source->path || strcmp(entry, source->path) != 0;
            free(entry);
        }
        free(parent);
        free(start);
        free(name);
    }
    return is_hidden;
}

// The real path of the longest start of `path` that leads somewhere. NULL at a link to nothing.
static char *real_start_of(char *path) {
    for (;;) {
        struct stat status;
        char *real = realpath(*path ? path : "/", NULL);
        if (real || !*path || (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))) {
            return real;
        }
        *strrchr(path, '/') = '\0';
    }
}

// 0, or the errno that keeps a script from the path. One that leads nowhere is judged by its start,
// so that the error tells nothing of what exists out of reach.
static int refusal_of(const script_source *source, char *path) {
    if (passes_hidden(source, path)) {
        return FILES_HIDDEN;
    }
    char *real = real_start_of(path);
    int error = 0;
    if (!real || !name_within(source->folder, real)) {
        error = EACCES;
    } else if (passes_hidden(source, real)) {
        error = FILES_HIDDEN;
    }
    free(real);
    return error;
}

char *files_resolve(const script_source *source, const char *base, const char *path) {
    if (!source->folder || strlen(path) >= PATH_MAX) {
        errno = source->folder ? ENAMETOOLONG : EACCES;
        return NULL;
    }
    char *whole =
        path[0] == '/' ? ll_strdup(path) : ll_format("%s/%s", base ? base : source->folder, path);
    char *real = realpath(whole, NULL);
    int error = errno;
    int refusal = refusal_of(source, whole);
    if (refusal) {
        free(real);
        real = NULL;
        error = refusal;
    }
    free(whole);
    errno = error;
    return real;
}

static char *read_regular(const char *path, size_t at_most, size_t *length) {
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (!file) {
        return NULL;
    }
    struct stat status = {0};
    char *bytes = NULL;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    } else if ((size_t)status.st_size > at_most) {
        errno = EFBIG;
    } else {
        bytes = source_read_all(file, at_most, length);
    }
    int error = errno;
    fclose(file);
    errno = error;
    return bytes;
}

char *files_read(const script_source *source, const char *base, const char *path, size_t *length) {
    char *real = files_resolve(source, base, path);
    char *bytes = real ? read_regular(real, FILES_MAX_BYTES, length) : NULL;
    int error = errno;
    free(real);
    errno = error;
    return bytes;
}

char *files_name_of(const script_source *source, const char *real) {
    if (source->path && strcmp(real, source->path) == 0) {
        return ll_strdup(source->name);
    }
    const char *slash = strrchr(source->name, '/');
    int folder_length = slash ? (int)(slash + 1 - source->name) : 0;
    return ll_format("%.*s%s", folder_length, source->name, name_within(source->folder, real));
}

// One that is missing may yet be written. Packages are many, and nobody edits them.
char *files_resolve_script(const script_source *source, const char *base, const char *path) {
    char *real = files_resolve(source, base, path);
    int error = errno;
    if (!source->dependencies || (!real && error != ENOENT)) {
        return real;
    }
    char *whole = files_join(base ? base : source->folder, path);
    if (!strstr(whole, "/node_modules/") && (!source->path || strcmp(whole, source->path) != 0)) {
        file_watch_add(source->dependencies, whole);
    }
    free(whole);
    errno = error;
    return real;
}

script_source *files_load_script(const script_source *source, const char *base, const char *path,
                                 char **error) {
    char *real = files_resolve_script(source, base, path);
    size_t length = 0;
    char *text = real ? read_regular(real, SCRIPT_MAX_BYTES, &length) : NULL;
    script_source *loaded = NULL;
    if (text) {
        char *name = files_name_of(source, real);
        loaded = script_from_text(name, text, length, error);
        free(name);
    } else {
        *error = ll_format("cannot load '%s': %s", path, files_explain(source, errno));
    }
    if (loaded) {
        loaded->path = ll_strdup(real);
        loaded->folder = ll_strdup(source->folder);
        loaded->dependencies = file_watch_share(source->dependencies);
    }
    free(text);
    free(real);
    return loaded;
}

strbuf files_simplify(const char *path) {
    strbuf out = {0};
    bool is_absolute = path[0] == '/';
    strbuf_add(&out, is_absolute ? "/" : "");
    size_t fixed = out.length; // what no ".." can remove
    for (size_t length = 0; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        bool stays = length == 1 && path[0] == '.';
        bool goes_up = length == 2 && starts_with(path, "..");
        if (goes_up && out.length > fixed) {
            const char *slash = strrchr(out.data + fixed, '/');
            strbuf_truncate(&out, slash ? (size_t)(slash - out.data) : fixed);
        } else if (!stays && !(goes_up && is_absolute)) {
            strbuf_add(&out, out.length > is_absolute ? "/" : "");
            strbuf_append(&out, path, length);
            fixed = goes_up ? out.length : fixed;
        }
    }
    return out;
}

char *files_join(const char *directory, const char *path) {
    char *joined = ll_format("%s/%s", path[0] == '/' ? "" : directory, path);
    strbuf simple = files_simplify(joined);
    free(joined);
    return simple.data;
}

const char *files_explain(const script_source *source, int error) {
    switch (error) {
    case EACCES:
        return source->folder ? "a script may read only what is readable under its own folder"
                              : "a script that came from no file may read no files";
    case FILES_HIDDEN:
        return "a script may not read hidden files or folders, whose names start with a dot";
    case EINVAL:
        return "it is not a regular file";
    default:
        return strerror(error);
    }
}
