// The "exports" and "imports" of a package.json: subpaths, patterns, conditions and fallbacks.
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/base/word_list.h"
#include "app/model/script/packages/internal.h"
#include "app/model/script/url/url.h"
#include "loop/memory.h"

#define INVALID_TARGET "ERR_INVALID_PACKAGE_TARGET"

enum { LONGEST_TARGET = 1 << 16 };

typedef struct {
    resolver *resolver;
    package owner;
    const char *field;    // "exports" or "imports"
    const char *key;      // the one that matched
    const char *wildcard; // what its "*" stands for, or NULL
    const char *url;      // the result
} lookup;

// A null target excludes the subpath. With no matching condition, the search goes on.
typedef enum { TARGET_FOUND, TARGET_EXCLUDED, TARGET_UNMATCHED, TARGET_FAILED } outcome;

static outcome read_target(lookup *self, const json_t *target);

static outcome invalid_config(const lookup *self, const char *problem) {
    resolver_fail(self->resolver, "ERR_INVALID_PACKAGE_CONFIG",
                  ll_format("Invalid package config %s/package.json. \"%s\" %s", self->owner.folder,
                            self->field, problem));
    return TARGET_FAILED;
}

static outcome invalid_target(const lookup *self, const json_t *target) {
    const char *text = resolver_keep(self->resolver, json_dumps(target, JSON_ENCODE_ANY));
    resolver_fail(self->resolver, INVALID_TARGET,
                  ll_format("Invalid \"%s\" target %s defined for '%s' in the package config "
                            "%s/package.json",
                            self->field, text, self->key, self->owner.folder));
    return TARGET_FAILED;
}

// Whether a segment could lead out of the package, or into another.
static bool has_forbidden_segment(const char *path) {
    bool found = false;
    while (*path && !found) {
        size_t length = strcspn(path, "/\\");
        char *segment = ll_strndup(path, length);
        char *decoded = url_decode(segment, NULL);
        found = word_list_has(". ..", decoded) || strcasecmp(decoded, "node_modules") == 0;
        free(decoded);
        free(segment);
        path += length + (path[length] != '\0');
    }
    return found;
}

static const char *fill_wildcards(const lookup *self, const char *target) {
    strbuf filled = {0};
    for (; *target && filled.length < LONGEST_TARGET; target++) {
        if (*target == '*' && self->wildcard) {
            strbuf_add(&filled, self->wildcard);
        } else {
            strbuf_append(&filled, target, 1);
        }
    }
    return resolver_keep(self->resolver, filled.data);
}

static bool names_package(const char *target) {
    url absolute;
    bool is_url = url_parse(&absolute, target, NULL);
    url_free(&absolute);
    return !is_url && target[0] != '/' && !starts_with(target, "../");
}

static outcome read_path(lookup *self, const json_t *target) {
    const char *path = json_string_value(target);
    if (!starts_with(path, "./")) {
        if (strcmp(self->field, "imports") != 0 || !names_package(path)) {
            return invalid_target(self, target);
        }
        self->url = resolve_package(self->resolver, fill_wildcards(self, path), self->owner.folder);
    } else if (has_forbidden_segment(path + 2)) {
        return invalid_target(self, target);
    } else if (self->wildcard && has_forbidden_segment(self->wildcard)) {
        resolver_fail(self->resolver, "ERR_INVALID_MODULE_SPECIFIER",
                      ll_format("'%s' is not a valid match in pattern \"%s\" of %s/package.json",
                                self->wildcard, self->key, self->owner.folder));
    } else {
        self->url = resolver_join(self->resolver, self->owner.folder, fill_wildcards(self, path));
    }
    return self->url ? TARGET_FOUND : TARGET_FAILED;
}

// The first that is found wins. Invalid targets are passed over, but the last one's error stands.
static outcome read_fallbacks(lookup *self, const json_t *targets) {
    resolver *resolver = self->resolver;
    outcome last = json_array_size(targets) == 0 ? TARGET_EXCLUDED : TARGET_UNMATCHED;
    const char *last_error = NULL;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        outcome next = read_target(self, json_array_get(targets, i));
        assert(next != TARGET_FAILED || resolver->error_code);
        if (next == TARGET_FOUND ||
            (next == TARGET_FAILED && strcmp(resolver->error_code, INVALID_TARGET) != 0)) {
            return next;
        }
        if (next != TARGET_UNMATCHED) {
            last = next;
            last_error = resolver->error;
            resolver->error_code = resolver->error = NULL;
        }
    }
    if (last == TARGET_FAILED) {
        resolver_fail(resolver, INVALID_TARGET, ll_strdup(last_error));
    }
    return last;
}

static outcome read_conditions(lookup *self, const json_t *targets) {
    const char *condition = NULL;
    json_t *target = NULL;
    json_object_foreach((json_t *)targets, condition, target) {
        if (*condition && !condition[strspn(condition, "0123456789")]) {
            return invalid_config(self, "cannot contain numeric property keys.");
        }
    }
    json_object_foreach((json_t *)targets, condition, target) {
        if (strcmp(condition, "default") == 0 ||
            word_list_has(self->resolver->conditions, condition)) {
            outcome found = read_target(self, target);
            if (found != TARGET_UNMATCHED) {
                return found;
            }
        }
    }
    return TARGET_UNMATCHED;
}

static outcome read_target(lookup *self, const json_t *target) {
    switch (json_typeof(target)) {
    case JSON_STRING:
        return read_path(self, target);
    case JSON_ARRAY:
        return read_fallbacks(self, target);
    case JSON_OBJECT:
        return read_conditions(self, target);
    case JSON_NULL:
        return TARGET_EXCLUDED;
    default:
        return invalid_target(self, target);
    }
}

// The longer text before the "*" wins, and then the longer pattern.
static bool is_more_specific(const char *pattern, const char *other) {
    size_t start = strcspn(pattern, "*");
    size_t other_start = strcspn(other, "*");
    return start == other_start ? strlen(pattern) > strlen(other) : start > other_start;
}

// Reads the target of the very key, or else of the most specific pattern that matches.
static void read_map(lookup *self, const json_t *map, const char *request) {
    size_t length = strlen(request);
    bool is_folder = request[length - 1] == '/';
    if (json_object_get(map, request) && !strchr(request, '*') && !is_folder) {
        self->key = request;
        read_target(self, json_object_get(map, request));
        return;
    }
    const char *key = NULL;
    json_t *target = NULL;
    json_object_foreach((json_t *)map, key, target) {
        const char *star = strchr(key, '*');
        if (!star || strchr(star + 1, '*') || length < strlen(key)) {
            continue;
        }
        size_t start = (size_t)(star - key);
        size_t end = length - strlen(star + 1);
        if (strncmp(request, key, start) == 0 && strcmp(request + end, star + 1) == 0 &&
            (!self->key || is_more_specific(key, self->key))) {
            self->key = key;
            self->wildcard =
                resolver_keep(self->resolver, ll_strndup(request + start, end - start));
        }
    }
    if (self->key) {
        read_target(self, json_object_get(map, self->key));
    }
}

const char *resolve_exports(resolver *self, package owner, const char *subpath) {
    lookup search = {.resolver = self, .owner = owner, .field = "exports"};
    json_t *exports = json_object_get(owner.manifest, "exports");
    bool is_main = strcmp(subpath, ".") == 0;
    size_t subpaths = 0;
    const char *key = NULL;
    json_t *target = NULL;
    json_object_foreach(exports, key, target) {
        subpaths += key[0] == '.';
    }
    if (subpaths > 0 && subpaths < json_object_size(exports)) {
        invalid_config(&search, "cannot contain some keys starting with '.' and some not.");
    } else if (subpaths > 0) {
        read_map(&search, exports, subpath);
    } else if (is_main) {
        search.key = subpath;
        read_target(&search, exports);
    }
    if (search.url) {
        return search.url;
    }
    return resolver_fail(
        self, "ERR_PACKAGE_PATH_NOT_EXPORTED",
        is_main ? ll_format("No \"exports\" main defined in %s/package.json", owner.folder)
                : ll_format("Package subpath '%s' is not defined by \"exports\" in %s/package.json",
                            subpath, owner.folder));
}

const char *resolve_private_import(resolver *self, package owner, const char *specifier) {
    if (!specifier[1] || specifier[strlen(specifier) - 1] == '/') {
        return resolver_fail(self, "ERR_INVALID_MODULE_SPECIFIER",
                             ll_format("Invalid module \"%s\" is not a valid internal imports "
                                       "specifier name",
                                       specifier));
    }
    lookup search = {.resolver = self, .owner = owner, .field = "imports"};
    read_map(&search, json_object_get(owner.manifest, "imports"), specifier);
    if (search.url) {
        return search.url;
    }
    return resolver_fail(self, "ERR_PACKAGE_IMPORT_NOT_DEFINED",
                         ll_format("Package import specifier \"%s\" is not defined", specifier));
}
