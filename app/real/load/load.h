// Sends a plan's requests from a thread of its own, and times them as their clients see them. Its
// times are on the caller's clock: the wall's, less an offset. For one thread at a time.
#pragma once

#include "app/base/load_plan.h"

#define LOAD_TIMEOUT (10 * LL_SECOND)

typedef struct load load;

typedef struct {
    char host[48]; // an IP address
    unsigned port;
    bool tls;
} load_target;

bool load_target_is_loopback(const load_target *target);

// Opens some connections, and sends nothing yet. The target must be on loopback. NULL, with
// `*error` for the caller to free, if it cannot.
load *load_connect(const load_plan *plan, const load_target *target, char **error);
size_t load_connected_ahead(const load *self);
void load_start(load *self, ll_time clock_offset);
// While the clock stands, nothing is sent or timed.
void load_pause(load *self);
void load_resume(load *self, ll_time clock_offset);
void load_read(load *self, ll_time now, route_figures figures[ROUTE_COUNT],
               route_requests recent[ROUTE_COUNT]);
// Closes its connections.
void load_destroy(load *self);
