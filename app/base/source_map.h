// Source maps (ECMA-426): from a place in a bundled script back to the user's own source. Lines and
// columns count from 0. Nothing here touches the network.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Of a map, and of a script that is searched for one.
enum { SOURCE_MAP_MEGABYTES = 128 };

typedef struct source_map source_map;

// NULL if it is no source map, or is damaged.
source_map *source_map_parse(const char *json, size_t length);
// The map of a local script: inline, in the local file that it names, or in PATH.map. Or NULL.
source_map *source_map_load_beside(const char *path);
// Gives it the script that it was made for, which source_map_fits() needs.
void source_map_set_script(source_map *map, const char *script);
void source_map_free(source_map *map);

typedef struct {
    const char *url; // as the map has it; lasts as long as the map
    uint32_t line, column;
    bool ignored;     // the map's ignore list calls it someone else's code
    const char *text; // of that source, if the map holds it; else NULL
} source_place;

bool source_map_find(const source_map *map, uint32_t line, uint32_t column, source_place *place);
// False if the map's script has no function called `name` whose parameters begin there, as when it
// was built again after that function ran.
bool source_map_fits(const source_map *map, uint32_t line, uint32_t column, const char *name);
// The original name of the function called `name` whose parameters begin there, or else `name`.
const char *source_map_function_name(const source_map *map, uint32_t line, uint32_t column,
                                     const char *name);

// These return text for the caller to free, or NULL.

// What the script's last sourceMappingURL comment says.
char *source_map_url_in(const char *script);
// The map in a data: URL.
char *source_map_from_data_url(const char *url);
// The path that a URL without a host stands for, with its escapes decoded. NULL if it is relative.
char *source_map_local_path(const char *url);
