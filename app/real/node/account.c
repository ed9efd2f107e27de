#include "app/real/node/account.h"

#include <stdlib.h>
#include <string.h>

#include "loop/record.h"
#include <math.h>

// From here on, loop delay is felt; as in the gauge's bands.
#define FELT_DELAY (20 * LL_MS)
#define FELT_LATENCY (10 * LL_MS)
#define LEAST_MEASURED (300 * LL_MS)

typedef struct {
    const ll_function *function;
    ll_time time;
    // By the majority vote: what it calls for more than half of that time, if anything, is this.
    const ll_function *callee;
    ll_time callee_lead;
} function_cost;

void account_free(account *self) {
    table_release(&self->costs, free);
    if (self->delays) {
        ll_record_destroy(self->delays);
    }
    *self = (account){0};
}

void account_begin(account *self, ll_time from) {
    account_free(self);
    self->from = from;
    self->delays = ll_record_create(LL_RECORD_LIVE);
    ll_record_open_track(self->delays, LL_TRACK_MAIN, "");
}

void account_add_stretch(account *self, ll_time start, ll_time end) {
    ll_time length = account_part(self, start, end);
    if (length > 0) {
        ll_track_begin_stretch(ll_record_main_track(self->delays), end - length - self->from);
        ll_track_end_stretch(ll_record_main_track(self->delays), end - self->from);
    }
}

// What the stack's owner called, or NULL.
static const ll_function *callee_in(const ll_stack *stack) {
    const ll_function *callee = NULL;
    for (; stack->function != stack->owner; stack = stack->caller) {
        callee = stack->function;
    }
    return callee;
}

void account_add_sample(account *self, const ll_stack *stack, ll_time start, ll_time end) {
    ll_time length = account_part(self, start, end);
    if (!stack->owner || length == 0) {
        return;
    }
    function_cost *cost = table_obtain(&self->costs, (uintptr_t)stack->owner, sizeof *cost);
    cost->function = stack->owner;
    cost->time += length;
    cost->callee_lead += callee_in(stack) == cost->callee ? length : -length;
    if (cost->callee_lead < 0) {
        cost->callee = callee_in(stack);
        cost->callee_lead = -cost->callee_lead;
    }
}

static function_cost costliest(const account *self) {
    function_cost most = {0};
    for (size_t i = 0; i < self->costs.capacity; i++) {
        const function_cost *each = self->costs.slots[i].value;
        if (each && each->time > most.time) {
            most = *each;
        }
    }
    return most;
}

static void name_function(server_cause *cause, function_cost cost) {
    const ll_function *function = cost.function;
    cause->function = label_of("%s", *function->name ? function->name : "(anonymous)");
    cause->file = label_of("%s", ll_function_file(function));
    cause->line = function->line;
    cause->time = cost.time;
    if (cost.callee && cost.callee_lead > cost.time / 2) {
        bool is_regexp = strncmp(cost.callee->name, "RegExp: ", strlen("RegExp: ")) == 0;
        cause->callee = label_of("%s", is_regexp ? "a regular expression" : cost.callee->name);
    }
}

// How long a request takes, going by those that still wait if none has been answered.
static ll_time usual_latency(const server_row *row) {
    const route_figures *route =
        &row->routes[*row->routes[ROUTE_LOAD].path.text ? ROUTE_LOAD : ROUTE_PROBE];
    return route->requests > route->dropped ? route->latency.p50 : route->longest_wait;
}

// A short block, as when code is first compiled, is not why a slow request is slow.
static bool is_loop_at_fault(const server_row *row) {
    ll_time delay = row->loop_delay.p99;
    return row->utilization > 0.8 ||
           (delay >= FELT_DELAY && (row->utilization > 0.4 || delay > usual_latency(row) / 2));
}

static cause_kind choose_cause(const account *self, const server_row *row, ll_time busy,
                               ll_time own) {
    ll_time span = row->to - row->from;
    if (span < LEAST_MEASURED) {
        return CAUSE_UNKNOWN;
    }
    if (is_loop_at_fault(row)) {
        if (self->flood > busy / 2) {
            return CAUSE_TICKS;
        }
        if (self->gc > busy / 2) {
            return CAUSE_GC;
        }
        if (own > busy / 4) {
            return CAUSE_FUNCTION;
        }
        // Occasional delays with no culprit do not explain requests that are all slow.
        if (row->utilization > 0.8 || usual_latency(row) < FELT_LATENCY + 4 * row->loop_delay.p50) {
            return CAUSE_OVERLOAD;
        }
    }
    if (row->cause.pool_queue >= 0.5) {
        return CAUSE_POOL;
    }
    if (usual_latency(row) < FELT_LATENCY) {
        return CAUSE_NONE;
    }
    return self->pool_busy + self->in_workers > span / 3 ? CAUSE_THREADS : CAUSE_WAITING;
}

const ll_function *account_explain(account *self, server_row *row, ll_time stuck_since) {
    ll_track *delays = ll_record_main_track(self->delays);
    ll_time span = ll_time_max(row->to - row->from, 1);
    ll_time stuck = account_part(self, stuck_since, row->to);
    ll_time busy = ll_time_min(self->busy + stuck, span);
    // A stretch that is still going on is not on the track. It covers that share of the instants.
    row->loop_delay =
        (server_spread){.p50 = ll_time_max(ll_track_delay(delays, 0.5, span), stuck - span / 2),
                        .p99 = ll_time_max(ll_track_delay(delays, 0.99, span), stuck - span / 100),
                        .max = ll_time_max(ll_track_delay(delays, 1, span), stuck)};
    row->utilization = (double)busy / (double)span;

    server_cause *cause = &row->cause;
    *cause = (server_cause){.job = label_of("%s", self->pool_job ? self->pool_job : ""),
                            .pool_size = self->pool_size,
                            .pool_queue = (double)self->pool_waiting / (double)span};
    function_cost cost = costliest(self);
    cause->own_share = fmin((double)cost.time / (double)span, row->utilization);
    cause->gc_share = fmin((double)self->gc / (double)span, row->utilization - cause->own_share);
    cause->pool_share = (double)self->pool_busy / (double)span / fmax(self->pool_size, 1);
    cause->kind = choose_cause(self, row, busy, cost.time);
    if (cost.function) {
        name_function(cause, cost);
    }
    if (cause->kind == CAUSE_TICKS) {
        cause->time = self->flood;
    } else if (cause->kind == CAUSE_GC) {
        cause->time = self->gc;
    }
    return cost.function;
}
