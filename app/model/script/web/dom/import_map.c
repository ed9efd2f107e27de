// Import maps. https://html.spec.whatwg.org/multipage/webappapis.html#import-maps
#include <jansson.h>

#include "app/model/script/web/dom/bindings.h"
#include "app/model/script/web/dom/dom.h"

enum { MAX_ENTRIES = 10000 };

typedef struct {
    char *scope; // "" for the map's own `imports`
    char *key;
    char *address;
} map_entry;

typedef struct {
    map_entry *entries;
    size_t count, capacity;
} import_map;

static void release(engine *engine, void *state) {
    (void)engine;
    import_map *map = state;
    for (size_t i = 0; i < map->count; i++) {
        free(map->entries[i].scope);
        free(map->entries[i].key);
        free(map->entries[i].address);
    }
    free(map->entries);
}

static import_map *map_of(engine *engine) {
    static const char key;
    return engine_state(engine, &key, sizeof(import_map), release);
}

// These return strings to be freed. NULL if it is no URL.
static char *resolve_url_like(const char *text, const char *base) {
    bool is_path = starts_with(text, "/") || starts_with(text, "./") || starts_with(text, "../");
    return url_join(text, is_path ? base : NULL);
}

static char *normalize(const char *specifier, const char *base) {
    char *resolved = resolve_url_like(specifier, base);
    return resolved ? resolved : ll_strdup(specifier);
}

static const char *add_entries(scope *s, const char *prefix, json_t *imports) {
    import_map *map = map_of(s->engine);
    const char *base = realm_of(s->engine)->address;
    if (!json_is_object(imports) || !prefix) {
        return "an import map's \"imports\", and each of its scopes, must be an object";
    }
    if (map->count + json_object_size(imports) > MAX_ENTRIES) {
        return "import maps hold at most 10,000 entries";
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(imports, key, value) {
        char *address =
            json_is_string(value) ? resolve_url_like(json_string_value(value), base) : NULL;
        if (!address) {
            return scope_printf(s,
                                "the import map's \"%.100s\" needs a URL, or a path that "
                                "starts with /, ./ or ../",
                                key);
        }
        LL_APPEND(map->entries, map->count, map->capacity,
                  (map_entry){ll_strdup(prefix), normalize(key, base), address});
    }
    return NULL;
}

const char *import_map_add(scope *s, const char *text) {
    json_error_t problem;
    json_t *whole = json_loads(text, 0, &problem);
    if (!whole) {
        return scope_printf(s, "the import map is not JSON: %s", problem.text);
    }
    json_t *imports = json_is_object(whole) ? json_object_get(whole, "imports") : whole;
    const char *error = imports ? add_entries(s, "", imports) : NULL;
    const char *prefix = NULL;
    json_object_foreach(json_object_get(whole, "scopes"), prefix, imports) {
        const char *address = scope_own(s, url_join(prefix, realm_of(s->engine)->address));
        error = error ? error : add_entries(s, address, imports);
    }
    json_decref(whole);
    return error;
}

static bool matches(const map_entry *entry, const char *folder, const char *specifier) {
    bool is_prefix = *entry->key && entry->key[strlen(entry->key) - 1] == '/';
    return starts_with(folder, entry->scope) &&
           (is_prefix ? starts_with(specifier, entry->key) : strcmp(specifier, entry->key) == 0);
}

static bool is_more_specific(const map_entry *a, const map_entry *b) {
    if (strlen(a->scope) != strlen(b->scope)) {
        return strlen(a->scope) > strlen(b->scope);
    }
    return strlen(a->key) > strlen(b->key);
}

char *web_dom_map_import(engine *engine, const char *folder, const char *specifier) {
    const import_map *map = map_of(engine);
    char *wanted = normalize(specifier, folder);
    const map_entry *best = NULL;
    for (size_t i = 0; i < map->count; i++) {
        const map_entry *entry = &map->entries[i];
        if (matches(entry, folder, wanted) && (!best || is_more_specific(entry, best))) {
            best = entry;
        }
    }
    char *mapped = best ? ll_format("%s%s", best->address, wanted + strlen(best->key)) : NULL;
    free(wanted);
    return mapped;
}
