#include "app/model/script/engine/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/source.h"
#include "loop/memory.h"

// What follows the folder in a path that lies under it, or NULL.
static const char *under(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    bool inside = strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
    return inside ? path + length + (path[length] == '/') : NULL;
}

// A path that leads nowhere is judged by the longest start of it that leads somewhere, so that the
// error tells nothing of what exists outside.
static bool fails_inside(const char *folder, char *path) {
    for (;;) {
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode) && stat(path, &status) != 0) {
            return false; // a link to nothing
        }
        char *real = realpath(*path ? path : "/", NULL);
        char *slash = strrchr(path, '/');
        if (real || !slash) {
            bool inside = real && under(folder, real);
            free(real);
            return inside;
        }
        *slash = '\0';
    }
}

char *files_resolve(const script_source *source, const char *base, const char *path) {
    if (!source->folder) {
        errno = EACCES;
        return NULL;
    }
    char *whole =
        path[0] == '/' ? ll_strdup(path) : ll_format("%s/%s", base ? base : source->folder, path);
    char *real = realpath(whole, NULL);
    int error = errno;
    if (real ? !under(source->folder, real) : !fails_inside(source->folder, whole)) {
        free(real);
        real = NULL;
        error = EACCES;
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

// How much of the main script's name is its folder.
static size_t folder_in_name(const script_source *source) {
    const char *slash = strrchr(source->name, '/');
    return slash ? (size_t)(slash + 1 - source->name) : 0;
}

static char *name_for(const script_source *source, const char *real) {
    if (source->path && strcmp(real, source->path) == 0) {
        return ll_strdup(source->name);
    }
    return ll_format("%.*s%s", (int)folder_in_name(source), source->name,
                     under(source->folder, real));
}

static char *cannot_load(const script_source *source, const char *path) {
    return ll_format("cannot load '%s': %s", path, files_explain(source, errno));
}

char *files_name_script(const script_source *source, const char *base, const char *path,
                        char **error) {
    char *real = files_resolve(source, base, path);
    *error = real ? NULL : cannot_load(source, path);
    char *name = real ? name_for(source, real) : NULL;
    free(real);
    return name;
}

const char *files_path_of(const script_source *source, const char *name) {
    if (source->path && strcmp(name, source->name) == 0) {
        return source->path;
    }
    size_t length = folder_in_name(source);
    return strncmp(name, source->name, length) == 0 ? name + length : name;
}

script_source *files_load_script(const script_source *source, const char *base, const char *path,
                                 char **error) {
    char *real = files_resolve(source, base, path);
    size_t length = 0;
    char *text = real ? read_regular(real, SCRIPT_MAX_BYTES, &length) : NULL;
    script_source *loaded = NULL;
    if (text) {
        char *name = name_for(source, real);
        loaded = script_from_text(name, text, length, error);
        free(name);
    } else {
        *error = cannot_load(source, path);
    }
    if (loaded) {
        loaded->path = ll_strdup(real);
        loaded->folder = ll_strdup(source->folder);
    }
    free(text);
    free(real);
    return loaded;
}

const char *files_explain(const script_source *source, int error) {
    switch (error) {
    case EACCES:
        return source->folder ? "a script may read only what is readable under its own folder"
                              : "a script that came from no file may read no files";
    case EINVAL:
        return "it is not a regular file";
    default:
        return strerror(error);
    }
}
