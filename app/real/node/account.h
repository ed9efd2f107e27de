// Where a server's time went during one load, and from that, the cause of its slowness.
#pragma once

#include "app/base/table.h"
#include "loop/calls.h"
#include "render/views/server/report.h"

typedef struct account {
    ll_time from;
    ll_record *delays; // its one track holds the loop's stretches, from time 0
    ll_time busy, flood, gc, in_workers;
    ll_time pool_busy, pool_waiting; // added up over its threads, and over the jobs that waited
    unsigned pool_size;
    const char *pool_job; // the last to be submitted while it was full
    table costs;          // by function
} account;

// Empties it, whether it is zeroed or in use.
void account_begin(account *self, ll_time from);
void account_free(account *self);

// How much of that time lies within the account.
static inline ll_time account_part(const account *self, ll_time start, ll_time end) {
    return ll_time_max(0, end - ll_time_max(start, self->from));
}

// A time in which the loop could not have started a timer.
void account_add_stretch(account *self, ll_time start, ll_time end);
void account_add_sample(account *self, const ll_stack *stack, ll_time start, ll_time end);

// Fills in the row's loop delay, utilization and cause. Its times and routes must be set.
// `stuck_since` is when the running task began, or LL_NEVER. Gives the function that it names.
const ll_function *account_explain(account *self, server_row *row, ll_time stuck_since);
