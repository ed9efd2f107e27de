#include "app/base/file_name.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "app/base/word_list.h"
#include "loop/memory.h"
#include "render/draw/hash.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { MOST_WIDTH_DIGITS = 2 };

static const char *find_number(const char *pattern) {
    for (const char *at = pattern; (at = strchr(at, '%')); at++) {
        size_t digits = strspn(at + 1, "0123456789");
        if (digits <= MOST_WIDTH_DIGITS && at[1 + digits] == 'd') {
            return at;
        }
    }
    return NULL;
}

bool name_is_numbered(const char *pattern) {
    return find_number(pattern) != NULL;
}

char *name_with_number(const char *pattern, unsigned number) {
    const char *at = find_number(pattern);
    if (!at) {
        return ll_strdup(pattern);
    }
    int width = (int)strtol(at + 1, NULL, 10);
    return ll_format("%.*s%0*u%s", (int)(at - pattern), pattern, width, number,
                     strchr(at, 'd') + 1);
}

bool name_has_extension(const char *name, const char *extension) {
    const char *stop = strrchr(name, '.');
    return stop && strcasecmp(stop, extension) == 0;
}

bool name_has_any_extension(const char *name, const char *extensions) {
    for (char extension[WORD_BYTES]; word_list_next(&extensions, extension);) {
        if (name_has_extension(name, extension)) {
            return true;
        }
    }
    return false;
}

const char *name_without_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *name_within(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    bool inside = strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
    return inside ? path + length + (path[length] == '/') : NULL;
}

uint64_t name_file_version(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return 0;
    }
    const int64_t marks[] = {file.st_mtim.tv_sec, file.st_mtim.tv_nsec, file.st_size,
                             (int64_t)file.st_ino};
    return hash_bytes(0, marks, sizeof marks) | 1;
}

bool name_is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool name_lacks_extension(const char *name) {
    const char *stop = strrchr(name, '.');
    return !stop || strchr(stop, '/');
}
