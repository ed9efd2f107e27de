#include "render/views/server/cause.h"

#include <stdio.h>

#include "render/views/node/gauge.h"
#include <string.h>

const char *cause_kind_name(cause_kind kind) {
    static const char *const names[CAUSE_COUNT] = {
        [CAUSE_UNKNOWN] = "unknown", [CAUSE_FUNCTION] = "function", [CAUSE_TICKS] = "ticks",
        [CAUSE_GC] = "gc",           [CAUSE_OVERLOAD] = "overload", [CAUSE_POOL] = "pool",
        [CAUSE_THREADS] = "threads", [CAUSE_WAITING] = "waiting",   [CAUSE_NONE] = "none"};
    return names[kind];
}

bool cause_names_function(const server_cause *cause) {
    return *cause->function.text && (cause->kind == CAUSE_FUNCTION || cause->kind == CAUSE_TICKS);
}

label cause_load_text(const server_row *row) {
    if (!*row->routes[ROUTE_LOAD].path.text) {
        return label_of("health checks alone");
    }
    return row->rate ? label_of("%s a second", label_number(row->rate).text)
                     : label_count(row->clients, "client");
}

ll_time route_worst(const route_figures *route) {
    return ll_time_max(route->latency.p99, route->longest_wait);
}

static const route_figures *route_or_other(const server_row *row, route_role role) {
    route_role other = role == ROUTE_LOAD ? ROUTE_PROBE : ROUTE_LOAD;
    return &row->routes[*row->routes[role].path.text ? role : other];
}

// By the median. A route that gets no answers any more is told by how long it has waited.
static label describe_route(const route_figures *route) {
    if (route->requests == route->dropped ||
        route->longest_wait > 2 * route->latency.max + LL_SECOND) {
        return label_of("%.40s has waited %s", route->path.text,
                        label_wait(route->longest_wait).text);
    }
    return label_of("%.40s takes %s", route->path.text, label_wait(route->latency.p50).text);
}

// For when the loop is held, which the health checks at the tail of the spread show best.
static label describe_victim(const server_row *row) {
    const route_figures *route = route_or_other(row, ROUTE_PROBE);
    return label_of("%.40s waits up to %s", route->path.text,
                    label_wait(ll_time_max(route->latency.max, route->longest_wait)).text);
}

static label place_of(const server_cause *cause) {
    return cause->line ? label_of("%.48s:%u", cause->file.text, cause->line) : cause->file;
}

static headline on_held_loop(const server_row *row) {
    const server_cause *cause = &row->cause;
    label held = label_wait(cause->time);
    label victim = describe_victim(row);
    hue hue = health_band_of(row->loop_delay.p99)->hue == HUE_BAD ? HUE_BAD : HUE_TASK;
    label title =
        label_of(row->utilization > 0.8 ? "The loop is full" : "The loop is held at times");
    label detail = label_of("no one function is to blame; %s", victim.text);
    if (cause->kind == CAUSE_FUNCTION) {
        title = label_of("%.40s holds the loop", cause->function.text);
        detail = label_of("%s, for %s; %s", place_of(cause).text, held.text, victim.text);
    } else if (cause->kind == CAUSE_TICKS) {
        title = label_of("A flood of ticks");
        detail = label_of("for %s; %s", held.text, victim.text);
        if (cause_names_function(cause)) {
            detail = label_of("from %.40s, %s, %s", cause->function.text, place_of(cause).text,
                              detail.text);
        }
    } else if (cause->kind == CAUSE_GC) {
        title = label_of("Garbage collection holds the loop");
        detail = label_of("for %s; %s", held.text, victim.text);
    }
    return (headline){hue, title, detail};
}

static bool mostly_fails(const route_figures *route) {
    return route_errors(route) > route->requests / 2 && route->timeouts < route_errors(route);
}

static label describe_failures(const route_figures *route) {
    if (route->bad_statuses > route->dropped) {
        return label_of("%.40s answers with status %d", route->path.text, route->last_bad_status);
    }
    return label_of("%s to %.40s dropped", label_count(route->dropped, "connection").text,
                    route->path.text);
}

headline cause_headline(const server_row *row) {
    const server_cause *cause = &row->cause;
    const route_figures *route = route_or_other(row, ROUTE_LOAD);
    label taken = describe_route(route);
    bool is_healthy = health_band_of(row->loop_delay.p99)->hue == HUE_GOOD;
    label free_loop = label_of(is_healthy ? "The loop is healthy" : "The loop is mostly free");
    if (mostly_fails(route)) {
        return (headline){HUE_BAD, label_of("Requests fail"), describe_failures(route)};
    }
    switch (cause->kind) {
    case CAUSE_UNKNOWN:
        return (headline){HUE_NEUTRAL, label_of("Measuring"), label_of("%.60s", route->path.text)};
    case CAUSE_POOL:
        return (headline){HUE_TASK, label_of("The thread pool is full"),
                          label_of("%s waits for %s; %s", cause->job.text,
                                   label_count(cause->pool_size, "thread").text, taken.text)};
    case CAUSE_THREADS:
        return (headline){HUE_GOOD, label_of("The work has left the loop"), taken};
    case CAUSE_WAITING:
        return (headline){HUE_GOOD, free_loop,
                          label_of("the time goes to waiting%s; %s",
                                   cause->has_children ? ", or to child processes" : "",
                                   taken.text)};
    case CAUSE_NONE:
        return (headline){HUE_GOOD, free_loop, taken};
    default:
        return on_held_loop(row);
    }
}

void cause_explain(const server_row *row, char *text, size_t size) {
    const server_cause *cause = &row->cause;
    double share = 100 * (double)cause->time / (double)ll_time_max(row->to - row->from, 1);
    const char *callee = cause->callee.text;
    const char *brackets = strchr(callee, ' ') ? "" : "()";
    label where = *callee ? label_of(", mostly in %.60s%s", callee, brackets) : (label){0};
    switch (cause->kind) {
    case CAUSE_FUNCTION:
        snprintf(
            text, size,
            "It had the one thread for %.0f%% of the time%s. Every other request waits meanwhile.",
            share, where.text);
        break;
    case CAUSE_TICKS:
        snprintf(text, size,
                 "The tick queue drains before the loop goes on, which took %.0f%% of the time. "
                 "setImmediate lets others in.",
                 share);
        break;
    case CAUSE_GC:
        snprintf(text, size, "Collections stop the thread, and took %.0f%% of the time.", share);
        break;
    case CAUSE_OVERLOAD:
        snprintf(text, size,
                 "The time is spread over many functions, libraries and Node itself. The "
                 "live view's flame chart shows them.");
        break;
    case CAUSE_POOL:
        snprintf(text, size,
                 "The loop is free, but on average %.1f jobs wait for a thread. Files, "
                 "zlib, crypto and dns.lookup all share the pool.",
                 cause->pool_queue);
        break;
    case CAUSE_THREADS:
        snprintf(text, size,
                 "The pool or workers do the work, and the loop is free for other requests.");
        break;
    case CAUSE_WAITING:
        snprintf(text, size,
                 "The loop sleeps for %.0f%% of the time. Requests wait for a timer, a database or "
                 "another service%s.",
                 100 - 100 * row->utilization,
                 cause->has_children ? ", or for child processes, which looplab does not see into"
                                     : "");
        break;
    default:
        snprintf(text, size, "%s", cause->kind == CAUSE_NONE ? "Nothing holds requests up." : "");
    }
}
