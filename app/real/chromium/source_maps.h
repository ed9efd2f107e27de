// Finds the source maps of the page's scripts: in the folder that we serve, or on the page's own
// server. No other host is asked.
#pragma once

#include "app/base/source_map.h"
#include "app/real/chromium/site.h"
#include "loop/time.h"

typedef struct {
    const site *site;    // NULL for a page from elsewhere
    const char *address; // the page's
    ll_time spent;       // on fetching
} source_maps;

// A source_map_loader, with a `source_maps` for its context.
source_map *source_maps_load(void *context, const char *script_url);
