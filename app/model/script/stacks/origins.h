// Whose code a place in a script is, and where it was written: a bundle's source map leads back to
// the files that it was made from. For the engine's own thread.
#pragma once

#include "app/model/script/engine/engine.h"
#include "app/trace/read/libraries.h"
#include "loop/calls.h"

typedef struct {
    const char *file;
    const char *text; // of that file; NULL if the map lacks it
    uint32_t line, column;
    bool is_mapped;
    bool is_glue;                     // a bundler wrote it, and it has no original
    char library[LIBRARY_NAME_BYTES]; // "" for the user's own code
} origin;

// `line` counts from 1 and `column` from 0. The texts last as long as the source and the engine do.
origin origin_of(engine *engine, const script_source *source, uint32_t line, uint32_t column);
// Whether all of it is a library's, whatever its map says.
bool origin_is_library(engine *engine, const script_source *source);

// The page's record of the function in one line of engine_backtrace(). NULL if the line is no call.
const ll_function *origin_function(engine *engine, const char *line);
