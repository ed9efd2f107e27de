#include "app/trace/read/functions.h"

#include <stdlib.h>

#include "app/base/table.h"
#include "app/base/text.h"
#include "app/base/word_list.h"
#include "app/trace/read/libraries.h"
#include "loop/memory.h"
#include "render/draw/hash.h"

typedef struct {
    source_map *map; // NULL if it has none
} script;

struct function_resolver {
    source_map_loader *load;
    void *context;
    table scripts; // by the hash of the URL
    bool saw_stale_map;
};

function_resolver *function_resolver_create(source_map_loader *load, void *context) {
    function_resolver *resolver = ll_alloc(1, sizeof *resolver);
    *resolver = (function_resolver){.load = load, .context = context};
    return resolver;
}

static void free_script(void *known) {
    source_map_free(((script *)known)->map);
    free(known);
}

void function_resolver_destroy(function_resolver *resolver) {
    table_release(&resolver->scripts, free_script);
    free(resolver);
}

static uint64_t key_of(const char *url) {
    return hash_bytes(0, url, strlen(url));
}

static script *add_script(function_resolver *resolver, const char *url, source_map *map) {
    script *added = table_obtain(&resolver->scripts, key_of(url), sizeof *added);
    added->map = map;
    return added;
}

void function_resolver_add_map(function_resolver *resolver, const char *script_url, json_text map) {
    if (map.length > 0 && !table_get(&resolver->scripts, key_of(script_url))) {
        add_script(resolver, script_url, source_map_parse(map.start, map.length));
    }
}

bool function_resolver_saw_stale_map(const function_resolver *resolver) {
    return resolver->saw_stale_map;
}

static source_map *load_map(const function_resolver *resolver, const char *url) {
    source_map *map = resolver->load ? resolver->load(resolver->context, url) : NULL;
    char *path = source_map_local_path(url);
    if (!map && path) {
        map = source_map_load_beside(path);
    }
    free(path);
    return map;
}

static const source_map *map_of(function_resolver *resolver, const char *url) {
    const script *known = table_get(&resolver->scripts, key_of(url));
    return (known ? known : add_script(resolver, url, load_map(resolver, url)))->map;
}

// From 1, and 0 if it is not given.
static uint32_t place_number(json_text call_frame, const char *key) {
    json_text text = json_member(call_frame, key);
    double number = json_text_number(text);
    return text.length > 0 && number >= 0 && number < INT32_MAX ? (uint32_t)number + 1 : 0;
}

// Returns whether the map calls it someone else's code.
static bool apply_map(function_resolver *resolver, ll_function *function) {
    const source_map *map = map_of(resolver, function->url);
    uint32_t line = function->line - 1;
    uint32_t column = function->column - 1;
    if (map && !source_map_fits(map, line, column, function->name)) {
        resolver->saw_stale_map = true;
        return false;
    }
    source_place place;
    if (!map || !source_map_find(map, line, column, &place)) {
        return false;
    }
    function->name = source_map_function_name(map, line, column, function->name);
    function->url = place.url;
    function->line = place.line + 1;
    function->column = place.column + 1;
    return place.ignored;
}

static const ll_function *add_scripted(function_resolver *resolver, ll_record *record,
                                       ll_function function) {
    char library[LIBRARY_NAME_BYTES] = "";
    // A whole package needs no map: it would only be folded.
    bool is_library = library_of_url(function.url, library);
    if (!is_library && *function.url && function.line > 0 && function.column > 0) {
        bool ignored = apply_map(resolver, &function);
        is_library = library_of_url(function.url, library) || ignored;
    }
    if (!is_library) {
        is_library = library_by_file_name(function.url, library);
    }
    function.kind = is_library ? LL_CODE_LIBRARY : LL_CODE_OWN;
    if (is_library) {
        function.library = *library ? library : ll_function_file(&function);
    }
    if (starts_with(function.url, "data:")) {
        function.url = ""; // it is the source itself
    }
    return ll_record_function(record, &function);
}

// Code from eval() or the console has no URL either, but it does have a script.
static bool is_native(json_text call_frame, const char *url) {
    json_text id = json_member(call_frame, "scriptId");
    bool has_script = id.length > 0 && !json_text_is(id, "0") && id.start[0] != '0';
    return *url ? starts_with(url, "native ") : !has_script;
}

const ll_function *function_resolve(function_resolver *resolver, ll_record *record,
                                    json_text call_frame) {
    char *name = json_text_string(json_member(call_frame, "functionName"));
    char *url = json_text_string(json_member(call_frame, "url"));
    char *library = json_text_string(json_member(call_frame, "library")); // only looplab writes it
    ll_function function = {name,
                            url,
                            library,
                            place_number(call_frame, "lineNumber"),
                            place_number(call_frame, "columnNumber"),
                            *library ? LL_CODE_LIBRARY : LL_CODE_BUILT_IN};
    const ll_function *kept = NULL;
    if (*library) {
        kept = ll_record_function(record, &function);
    } else if (is_native(call_frame, url)) {
        if (*name && !word_list_has("(root) (program) (idle)", name)) {
            kept = ll_record_function(record, &function);
        }
    } else if (strcmp(url, "looplab:probe") != 0) {
        kept = add_scripted(resolver, record, function);
    }
    free(name);
    free(url);
    free(library);
    return kept;
}
