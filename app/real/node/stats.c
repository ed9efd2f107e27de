#include "app/real/node/stats.h"

#include <math.h>

#include "render/views/server/cause.h"

static json_t *rounded(double value) {
    return json_real(round(value * 1000) / 1000);
}

static json_t *milliseconds(ll_time time) {
    return rounded(ll_time_to_ms(time));
}

static json_t *count(uint64_t number) {
    return json_integer((json_int_t)number);
}

static json_t *spread_stats(const server_spread *spread) {
    return json_pack("{so so so so}", "mean", milliseconds(spread->mean), "p50",
                     milliseconds(spread->p50), "p99", milliseconds(spread->p99), "max",
                     milliseconds(spread->max));
}

static json_t *route_stats(const route_figures *route) {
    bool has_latency = route->requests > route->dropped;
    return json_pack("{ss so so so so so so so so so}", "path", route->path.text, "requests",
                     count(route->requests), "errors", count(route_errors(route)), "bad_statuses",
                     count(route->bad_statuses), "timeouts", count(route->timeouts), "dropped",
                     count(route->dropped), "waiting", count(route->waiting), "longest_wait_ms",
                     milliseconds(route->longest_wait), "per_second", rounded(route->per_second),
                     "latency_ms", has_latency ? spread_stats(&route->latency) : json_null());
}

static json_t *routes_stats(const server_row *row) {
    json_t *routes = json_array();
    for (route_role role = 0; role < ROUTE_COUNT; role++) {
        if (*row->routes[role].path.text) {
            json_array_append_new(routes, route_stats(&row->routes[role]));
        }
    }
    return routes;
}

static json_t *cause_stats(const server_row *row) {
    const server_cause *cause = &row->cause;
    headline words = cause_headline(row);
    json_t *stats = json_pack("{ss ss+++}", "kind", cause_kind_name(cause->kind), "headline",
                              words.title.text, ",", " ", words.detail.text);
    if (cause_names_function(cause)) {
        json_object_update_new(stats,
                               json_pack("{ss ss so so}", "function", cause->function.text, "file",
                                         cause->file.text, "line", count(cause->line), "ms",
                                         milliseconds(cause->time)));
    }
    return stats;
}

static json_t *row_stats(const server_row *row) {
    json_t *delay = spread_stats(&row->loop_delay);
    json_object_del(delay, "mean");
    return json_pack("{ss so? so? so so so so so}", "name", row->name.text, "clients",
                     row->clients ? count(row->clients) : NULL, "rate",
                     row->rate ? count(row->rate) : NULL, "duration_ms",
                     milliseconds(row->to - row->from), "routes", routes_stats(row),
                     "loop_delay_ms", delay, "utilization", rounded(row->utilization), "cause",
                     cause_stats(row));
}

void real_node_add_stats(json_t *stats, const server_report *report, ll_time busy, ll_time gc_time,
                         ll_time now) {
    json_t *rows = json_array();
    for (size_t i = 0; i < report->count; i++) {
        json_array_append_new(rows, row_stats(&report->rows[i]));
    }
    const server_row *last = report->count > 0 ? &report->rows[report->count - 1] : NULL;
    json_object_update_new(stats, json_pack("{sn sn sn so so so so? so}", "refresh_hz", "frames",
                                            "interactions", "utilization",
                                            rounded((double)busy / (double)ll_time_max(now, 1)),
                                            "gc_ms", milliseconds(gc_time), "routes",
                                            last ? routes_stats(last) : json_array(), "cause",
                                            last ? cause_stats(last) : NULL, "versions", rows));
}
