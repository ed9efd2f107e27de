// How a clock's time moves: by itself, from event to event, or as far as it is told.
#include <assert.h>
#include <stdlib.h>
#include <time.h>

#include "loop/core/seats.h"
#include "loop/memory.h"

void ll_condition_init(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void ll_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, ll_time at_most) {
    ll_time limit = ll_time_min(at_most, 3600 * LL_SECOND);
#ifdef __APPLE__
    struct timespec span = {limit / LL_SECOND, limit % LL_SECOND};
    pthread_cond_timedwait_relative_np(condition, lock, &span);
#else
    limit += ll_wall_now();
    struct timespec instant = {limit / LL_SECOND, limit % LL_SECOND};
    pthread_cond_timedwait(condition, lock, &instant);
#endif
}

ll_clock *ll_clock_create(ll_clock_kind kind) {
    ll_clock *clock = ll_alloc(1, sizeof *clock);
    pthread_mutex_init(&clock->lock, NULL);
    ll_condition_init(&clock->settled);
    clock->is_virtual = kind == LL_CLOCK_VIRTUAL;
    clock->wall_origin = ll_wall_now();
    clock->alarm_at = LL_NEVER;
    clock->horizon = LL_NEVER;
    return clock;
}

void ll_clock_destroy(ll_clock *clock) {
    assert(!clock->seats);
    pthread_cond_destroy(&clock->settled);
    pthread_mutex_destroy(&clock->lock);
    free(clock);
}

ll_time ll_clock_now(const ll_clock *clock) {
    return ll_clock_read(clock);
}

ll_clock_kind ll_clock_kind_of(const ll_clock *clock) {
    return clock->is_virtual ? LL_CLOCK_VIRTUAL : LL_CLOCK_REAL;
}

static ll_seat *earliest_waiting(const ll_clock *clock) {
    ll_seat *earliest = NULL;
    for (ll_seat *seat = clock->seats; seat; seat = seat->next) {
        if (seat->state == SEAT_WAITING && (!earliest || seat->deadline < earliest->deadline)) {
            earliest = seat;
        }
    }
    return earliest;
}

static ll_time next_event(const ll_clock *clock) {
    const ll_seat *seat = earliest_waiting(clock);
    return ll_time_min(seat ? seat->deadline : LL_NEVER, clock->alarm_at);
}

// The alarm counts as a running thread, so that time stands still while the lock is let go.
static void ring_alarm(ll_clock *clock) {
    clock->alarm_at = LL_NEVER;
    clock->running++;
    pthread_mutex_unlock(&clock->lock);
    clock->ring(clock->ring_context, ll_clock_now(clock));
    pthread_mutex_lock(&clock->lock);
    clock->running--;
}

void ll_clock_dispatch(ll_clock *clock) {
    while (clock->is_virtual && clock->running == 0) {
        ll_time when = next_event(clock);
        if (when >= clock->horizon) {
            pthread_cond_signal(&clock->settled);
            return;
        }
        clock->virtual_now = ll_time_max(clock->virtual_now, when);
        if (when == clock->alarm_at) {
            ring_alarm(clock);
            continue;
        }
        ll_seat *seat = earliest_waiting(clock);
        seat->state = SEAT_RUNNING;
        clock->running++;
        if (!clock->overtaking) {
            clock->free_until = ll_time_min(next_event(clock), clock->horizon);
        }
        pthread_cond_signal(&seat->turn);
    }
}

void ll_clock_hold(ll_clock *clock) {
    pthread_mutex_lock(&clock->lock);
    if (!clock->is_virtual) {
        clock->virtual_now = ll_clock_now(clock);
    }
    clock->free_until = 0;
    clock->horizon = clock->virtual_now;
    clock->is_virtual = true;
    pthread_mutex_unlock(&clock->lock);
}

void ll_clock_release(ll_clock *clock, ll_clock_kind kind) {
    pthread_mutex_lock(&clock->lock);
    ll_time now = ll_clock_now(clock);
    clock->free_until = 0;
    if (kind == LL_CLOCK_REAL) {
        clock->wall_origin = ll_wall_now() - now;
    } else if (!clock->is_virtual) {
        clock->virtual_now = now;
    }
    clock->is_virtual = kind == LL_CLOCK_VIRTUAL;
    clock->horizon = LL_NEVER;
    for (ll_seat *seat = clock->seats; seat; seat = seat->next) {
        pthread_cond_signal(&seat->turn);
    }
    pthread_mutex_unlock(&clock->lock);
}

static bool advance_virtual(ll_clock *clock, ll_time until, ll_time give_up) {
    // A seat may be running towards an earlier, further horizon: it must come back for this one.
    ll_clock_note_event(clock, until);
    for (ll_clock_dispatch(clock); clock->running > 0; ll_clock_dispatch(clock)) {
        ll_time patience = give_up - ll_wall_now();
        if (patience <= 0) {
            return false;
        }
        ll_condition_wait(&clock->settled, &clock->lock, patience);
    }
    if (until != LL_NEVER) {
        clock->virtual_now = ll_time_max(clock->virtual_now, until);
    }
    clock->horizon = clock->virtual_now;
    return true;
}

static void set_overtaking(ll_clock *clock, bool overtaking) {
    clock->overtaking = overtaking;
    clock->free_until = 0;
    for (ll_seat *seat = clock->seats; seat; seat = seat->next) {
        bool overtaken = overtaking && seat->state == SEAT_RUNNING;
        clock->running += seat->overtaken - overtaken;
        seat->overtaken = overtaken;
    }
}

bool ll_clock_overtake(ll_clock *clock, ll_time until, ll_time patience) {
    assert(clock->is_virtual);
    pthread_mutex_lock(&clock->lock);
    clock->horizon = until;
    set_overtaking(clock, true);
    bool reached = advance_virtual(clock, until, ll_time_after(ll_wall_now(), patience));
    set_overtaking(clock, false);
    pthread_mutex_unlock(&clock->lock);
    return reached;
}

bool ll_clock_is_busy(ll_clock *clock) {
    pthread_mutex_lock(&clock->lock);
    bool busy = clock->running > 0;
    pthread_mutex_unlock(&clock->lock);
    return busy;
}

static bool is_quiet(const ll_clock *clock) {
    return clock->running == 0 && next_event(clock) == LL_NEVER;
}

bool ll_clock_is_quiet(ll_clock *clock) {
    pthread_mutex_lock(&clock->lock);
    bool quiet = is_quiet(clock);
    pthread_mutex_unlock(&clock->lock);
    return quiet;
}

static bool advance_real(ll_clock *clock, ll_time until, ll_time give_up) {
    for (;;) {
        ll_time now = ll_clock_now(clock);
        if (clock->alarm_at <= now && clock->alarm_at < until) {
            ring_alarm(clock);
            continue;
        }
        bool quiet = until == LL_NEVER && is_quiet(clock);
        ll_time patience = give_up - ll_wall_now();
        if (now >= until || quiet || patience <= 0) {
            return now >= until || quiet;
        }
        ll_time sleep = ll_time_min(clock->alarm_at, until) - now;
        ll_condition_wait(&clock->settled, &clock->lock, ll_time_min(sleep, patience));
    }
}

bool ll_clock_advance(ll_clock *clock, ll_time until, ll_time patience) {
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    pthread_mutex_lock(&clock->lock);
    clock->horizon = until;
    bool reached = clock->is_virtual ? advance_virtual(clock, until, give_up)
                                     : advance_real(clock, until, give_up);
    pthread_mutex_unlock(&clock->lock);
    return reached;
}

void ll_clock_set_alarm(ll_clock *clock, ll_alarm *ring, void *context) {
    pthread_mutex_lock(&clock->lock);
    clock->ring = ring;
    clock->ring_context = context;
    clock->alarm_at = LL_NEVER;
    pthread_mutex_unlock(&clock->lock);
}

void ll_clock_arm(ll_clock *clock, ll_time when) {
    pthread_mutex_lock(&clock->lock);
    clock->alarm_at = when;
    ll_clock_note_event(clock, when);
    if (!clock->is_virtual) {
        pthread_cond_signal(&clock->settled);
    }
    pthread_mutex_unlock(&clock->lock);
}
