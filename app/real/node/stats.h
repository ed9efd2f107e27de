// The members that real Node adds to the statistics.
#pragma once

#include <jansson.h>

#include "render/views/server/report.h"

// `busy` and `gc_time` are of the whole run, up to `now`.
void real_node_add_stats(json_t *stats, const server_report *report, ll_time busy, ll_time gc_time,
                         ll_time now);
