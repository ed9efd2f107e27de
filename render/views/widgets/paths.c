#include "render/views/widgets/paths.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "loop/memory.h"

static const char FILE_SCHEME[] = "file://";

// What follows the last folder that exists. A folder's name may hold spaces.
static char *after_folders(char *path) {
    char *rest = path + 1;
    for (char *slash = NULL; (slash = strchr(rest, '/')); rest = slash + 1) {
        *slash = '\0';
        bool exists = access(path, F_OK) == 0;
        *slash = '/';
        if (!exists) {
            break;
        }
    }
    return rest;
}

static bool starts_with_known_file(const char *text) {
    static const char *const extensions[] = {"js",  "mjs", "cjs", "ts",  "html", "json", "cues",
                                             "png", "jpg", "svg", "mp4", "webm", "gif",  "md"};
    const char *end = text + strcspn(text, ":,)'\"\n");
    for (const char *dot = text; (dot = strchr(dot, '.')) && dot++ < end;) {
        for (size_t i = 0; i < LL_COUNT(extensions); i++) {
            size_t length = strlen(extensions[i]);
            if (strncasecmp(dot, extensions[i], length) == 0 &&
                !isalnum((unsigned char)dot[length])) {
                return true;
            }
        }
    }
    return false;
}

char *paths_shortened(const char *message) {
    char *text = ll_strdup(message);
    for (char *at = text; *at; at++) {
        if (at > text && !strchr(" ('\"\n", at[-1])) {
            continue;
        }
        bool is_address = strncmp(at, FILE_SCHEME, strlen(FILE_SCHEME)) == 0;
        char *path = is_address ? at + strlen(FILE_SCHEME) : at;
        char *name = *path == '/' ? after_folders(path) : path;
        if (name > path + 1 && starts_with_known_file(name)) {
            memmove(at, name, strlen(name) + 1);
        }
    }
    return text;
}
