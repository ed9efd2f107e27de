#include "app/model/script/stacks/origins.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "app/base/source_map.h"
#include "app/base/table.h"
#include "app/model/script/engine/extensions.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/engine/values.h"
#include "app/model/script/rewrite/probes.h"
#include "loop/memory.h"
#include "render/draw/hash.h"

// To find where its functions start, a source is parsed while the script runs, so it must be quick.
enum { MOST_PARSED_BYTES = 64 << 10 };

static const char CALL_PREFIX[] = "    at ";

typedef struct {
    char library[LIBRARY_NAME_BYTES];
    source_map *map;
    probed_source parsed;
    bool is_parsed;
} source_facts;

typedef struct {
    table sources;   // by a hash of name and length
    table functions; // by a hash of the line of a backtrace
} origins;

static void free_facts(void *value) {
    source_facts *facts = value;
    source_map_free(facts->map);
    probes_free(&facts->parsed);
    free(facts);
}

static void release(engine *engine, void *state) {
    (void)engine;
    origins *self = state;
    table_release(&self->sources, free_facts);
    table_clear(&self->functions);
}

static origins *origins_of(engine *engine) {
    return engine_state(engine, CALL_PREFIX, sizeof(origins), release);
}

static bool name_library(const char *path, char name[LIBRARY_NAME_BYTES]) {
    if (library_of_url(path, name) || library_by_file_name(path, name)) {
        return true;
    }
    name[0] = '\0';
    return false;
}

// Only from the script itself, or from a file that the script could read.
static source_map *load_map(engine *engine, const script_source *source) {
    char *url = source_map_url_in(source->text);
    char *json = url ? source_map_from_data_url(url) : NULL;
    if (url && !json && source->path) {
        char *folder = source_folder_of(source->path);
        size_t length = 0;
        json = files_read(engine_setup(engine)->source, folder, url, &length);
        free(folder);
    }
    source_map *map = json ? source_map_parse(json, strlen(json)) : NULL;
    free(json);
    free(url);
    return map;
}

static source_facts *facts_of(engine *engine, const script_source *source) {
    table *sources = &origins_of(engine)->sources;
    uint64_t key = hash_bytes(source->length, source->name, strlen(source->name));
    source_facts *facts = table_get(sources, key);
    if (facts) {
        return facts;
    }
    facts = ll_alloc(1, sizeof *facts);
    table_put(sources, key, facts);
    // The script that was asked for is the user's, wherever it lies and whatever it is called.
    bool is_main = strcmp(source->name, engine_setup(engine)->source->name) == 0;
    if (is_main || !name_library(source->name, facts->library)) {
        facts->map = load_map(engine, source);
    }
    const char *minified = strstr(source->name, ".min.js");
    if (!is_main && !facts->map && !facts->library[0] && minified) {
        const char *name = name_without_folder(source->name);
        snprintf(facts->library, sizeof facts->library, "%.*s", (int)strcspn(name, "."), name);
    }
    return facts;
}

bool origin_is_library(engine *engine, const script_source *source) {
    return facts_of(engine, source)->library[0];
}

origin origin_of(engine *engine, const script_source *source, uint32_t line, uint32_t column) {
    const source_facts *facts = facts_of(engine, source);
    origin found = {source->name, source->text, line, column};
    memcpy(found.library, facts->library, sizeof found.library);
    if (!facts->map) {
        return found;
    }
    source_place place;
    if (!source_map_find(facts->map, line - 1, column, &place)) {
        found.is_glue = true;
        return found;
    }
    found = (origin){place.url, place.text, place.line + 1, place.column, true};
    if (!name_library(place.url, found.library) && place.ignored) {
        snprintf(found.library, sizeof found.library, "%s", name_without_folder(place.url));
    }
    return found;
}

// The innermost function around that place, or NULL.
static const probe_site *function_around(engine *engine, engine_place place) {
    source_facts *facts = facts_of(engine, place.source);
    if (!facts->is_parsed && place.source->length <= MOST_PARSED_BYTES) {
        probes_find_sites(place.source->text, place.source->module, &facts->parsed);
    }
    facts->is_parsed = true;
    size_t at = facts->parsed.count ? (size_t)(engine_character_at(place) - place.source->text) : 0;
    for (size_t i = facts->parsed.count; i-- > 0;) {
        const probe_site *site = &facts->parsed.sites[i];
        if (site->kind == SITE_FUNCTION && site->whole.start <= at && at < site->whole.end) {
            return site;
        }
    }
    return NULL;
}

// A backtrace has the line that is running. A function is known by the line that it starts on.
static const ll_function *describe(engine *engine, const char *line, const char *name) {
    engine_place place = engine_parse_frame(engine, line);
    ll_function function = {.name = strcmp(name, "<anonymous>") == 0 ? "" : name,
                            .kind = LL_CODE_BUILT_IN};
    origin found = {0};
    if (place.source) {
        found = origin_of(engine, place.source, (uint32_t)place.line, (uint32_t)place.column - 1);
        function.url = found.file;
        function.library = found.library;
        function.kind = found.library[0] ? LL_CODE_LIBRARY : LL_CODE_OWN;
    }
    if (found.is_glue) {
        function = (ll_function){.kind = LL_CODE_BUILT_IN};
    } else if (strcmp(name, "<eval>") == 0) {
        function.name = place.source ? name_without_folder(place.source->name) : "eval";
    } else if (function.kind == LL_CODE_OWN && !found.is_mapped) {
        const probe_site *site = function_around(engine, place);
        function.line = site ? site->line : 0;
    }
    return ll_record_function(page_record(engine_setup(engine)->page), &function);
}

const ll_function *origin_function(engine *engine, const char *line) {
    size_t length = strcspn(line, "\n");
    if (!starts_with(line, CALL_PREFIX) || line[length - 1] != ')') {
        return NULL;
    }
    table *functions = &origins_of(engine)->functions;
    uint64_t key = hash_bytes(0, line, length);
    const ll_function *function = table_get(functions, key);
    if (!function) {
        const char *start = line + strlen(CALL_PREFIX);
        const char *end = strstr(start, " (");
        char *name = ll_strndup(start, end && end < line + length ? (size_t)(end - start) : 0);
        function = describe(engine, line, name);
        table_put(functions, key, (void *)function);
        free(name);
    }
    return function;
}
