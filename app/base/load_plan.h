// The requests that a real server is to get. Plain values, so it can be copied.
#pragma once

#include "render/views/server/report.h"

enum { LOAD_MOST_CLIENTS = 2000, LOAD_MOST_RATE = 100000, LOAD_BODY_MEGABYTES = 16 };
enum { LOAD_TEXT_BYTES = 4096 };

typedef struct load_plan {
    char paths[ROUTE_COUNT][ROUTE_PATH_BYTES]; // each starts with a slash, or is empty for none
    unsigned port;                             // one of the program's; 0 for the first
    unsigned clients;                          // each asks again as soon as it is answered
    unsigned rate;                             // if not 0, so many a second in their place
    // Of the route under load. The headers go with the probe too.
    char method[16];               // empty for GET, or POST with a body
    char headers[LOAD_TEXT_BYTES]; // each ends in a newline
    char body[LOAD_TEXT_BYTES];    // or "@FILE"
} load_plan;

static inline bool load_plan_is_empty(const load_plan *plan) {
    return !*plan->paths[ROUTE_LOAD] && !*plan->paths[ROUTE_PROBE];
}
