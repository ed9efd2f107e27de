#include "app/trace/read/libraries.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "app/base/text.h"
#include "loop/memory.h"

static bool set_name(char name[LIBRARY_NAME_BYTES], const char *text, size_t length) {
    snprintf(name, LIBRARY_NAME_BYTES, "%.*s", (int)length, text);
    return true;
}

// "@scope/name" or "name", from the start of a path.
static bool name_package(char name[LIBRARY_NAME_BYTES], const char *path) {
    size_t scope = path[0] == '@' ? strcspn(path, "/") : 0;
    if (scope > 0 && path[scope] == '/') {
        scope++;
    }
    return set_name(name, path, scope + strcspn(path + scope, "/@?"));
}

bool library_of_url(const char *url, char name[LIBRARY_NAME_BYTES]) {
    static const struct {
        const char *prefix, *name;
    } schemes[] = {{"node:", "Node"},
                   {"internal/", "Node"},
                   {"chrome-extension:", "extension"},
                   {"extensions::", "extension"}};
    for (size_t i = 0; i < LL_COUNT(schemes); i++) {
        if (starts_with(url, schemes[i].prefix)) {
            return set_name(name, schemes[i].name, strlen(schemes[i].name));
        }
    }
    // Vite serves react-dom/client as react-dom_client.js.
    const char *prebundled = after_last(url, "/.vite/deps/");
    if (prebundled) {
        return set_name(name, prebundled, strcspn(prebundled, "_.?"));
    }
    static const char *const package_folders[] = {
        "node_modules/", "bower_components/", "//unpkg.com/",       ".jsdelivr.net/npm/",
        "//esm.sh/",     "/ajax/libs/",       "//cdn.skypack.dev/", ".jspm.io/npm:"};
    for (size_t i = 0; i < LL_COUNT(package_folders); i++) {
        const char *path = after_last(url, package_folders[i]);
        if (path) {
            return name_package(name, path);
        }
    }
    return strstr(url, "/@vite/") && set_name(name, "vite", strlen("vite"));
}

// Whether a library's name may be followed by this in the name of its file: a version or the kind
// of build, but no word of the user's, as in react-list.js.
static bool is_build_suffix(const char *rest) {
    static const char builds[] = "js mjs cjs min slim production development profiling prod global "
                                 "esm umd module core runtime bundle client";
    if (*rest != '.' && *rest != '-') {
        return false;
    }
    char word[WORD_BYTES];
    set_name(word, rest + 1, strcspn(rest + 1, ".-?"));
    return isdigit((unsigned char)rest[1]) || word_list_has(builds, word);
}

bool library_by_file_name(const char *url, char name[LIBRARY_NAME_BYTES]) {
    const char *known = "react-dom react scheduler preact vue angular svelte jquery lodash "
                        "underscore d3 three pixi phaser gsap moment rxjs zone alpine htmx "
                        "bootstrap polyfills vendor vendors chunk-vendors";
    const char *file = url;
    for (const char *at = url; *at && *at != '?' && *at != '#'; at++) {
        if (*at == '/') {
            file = at + 1;
        }
    }
    while (word_list_next(&known, name)) {
        size_t length = strlen(name);
        if (strncmp(file, name, length) != 0) {
            continue;
        }
        // A bare scheduler.js or zone.js is as likely to be the user's.
        const char *rest = file + length;
        bool is_bare = strcspn(rest, "?#") <= strlen(".mjs");
        if (is_bare && word_list_has("scheduler zone moment bootstrap", name)) {
            return false;
        }
        if (is_build_suffix(rest) || (strstr(name, "vendor") && !isalnum((unsigned char)*rest))) {
            return true;
        }
    }
    return false;
}
