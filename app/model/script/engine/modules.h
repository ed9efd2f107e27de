// What a host needs to load modules of its own kinds.
#pragma once

#include "app/model/script/engine/engine.h"

// The file behind a name that engine_resolve_file() gave, under that name. NULL with an exception.
script_source *engine_read_module(engine *engine, const char *name);
// The folder of the script of that name, or else of the page, or else "/". The caller frees it.
char *engine_folder_of(engine *engine, const char *name);
// Where the specifier first stands in quotes, in the text of the importer's `*source`; or NULL.
const char *engine_find_specifier(engine *engine, const char *importer, const char *specifier,
                                  const script_source **source);
