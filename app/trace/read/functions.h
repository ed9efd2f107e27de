// From a profiler's call frame to the function as its author knows it: by its name and place before
// bundling, and marked as the user's own, a library's or a built-in. One thread at a time.
#pragma once

#include "app/base/json_text.h"
#include "app/base/source_map.h"
#include "loop/calls.h"

typedef struct function_resolver function_resolver;

// Returns the source map of the script at that URL, for the resolver to free, or NULL.
typedef source_map *source_map_loader(void *context, const char *script_url);

// It keeps the maps that it has read. The loader may be NULL. It is asked once for each script
// that has no map from function_resolver_add_map(), before the disk is, for a local script.
function_resolver *function_resolver_create(source_map_loader *load, void *context);
void function_resolver_destroy(function_resolver *resolver);

void function_resolver_add_map(function_resolver *resolver, const char *script_url, json_text map);

// Whether a function was left unmapped, because its script has changed since it ran.
bool function_resolver_saw_stale_map(const function_resolver *resolver);

// For a Runtime.CallFrame of the DevTools protocol. NULL for one that is not shown: the profiler's
// own entries, such as (idle), and the probes that looplab puts into real engines.
const ll_function *function_resolve(function_resolver *resolver, ll_record *record,
                                    json_text call_frame);
