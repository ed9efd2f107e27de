// A thread in its seat: waiting for its turn, being woken, and spending time.
#include <assert.h>
#include <stdlib.h>

#include "loop/core/seats.h"
#include "loop/memory.h"

// Deep enough for scripts to recurse as far as they can in a browser, on any platform.
enum { THREAD_STACK_BYTES = 20 << 20 };

ll_seat *ll_seat_create(ll_clock *clock) {
    ll_seat *seat = ll_alloc(1, sizeof *seat);
    seat->clock = clock;
    ll_condition_init(&seat->turn);
    pthread_mutex_lock(&clock->lock);
    ll_seat **last = &clock->seats;
    while (*last) {
        last = &(*last)->next;
    }
    *last = seat;
    pthread_mutex_unlock(&clock->lock);
    return seat;
}

void ll_seat_destroy(ll_seat *seat) {
    ll_clock *clock = seat->clock;
    pthread_mutex_lock(&clock->lock);
    assert(seat->state == SEAT_EMPTY);
    ll_seat **link = &clock->seats;
    while (*link != seat) {
        link = &(*link)->next;
    }
    *link = seat->next;
    pthread_mutex_unlock(&clock->lock);
    pthread_cond_destroy(&seat->turn);
    free(seat);
}

static void queue_up(ll_seat *seat, ll_time deadline) {
    seat->state = SEAT_WAITING;
    seat->deadline = deadline;
    ll_clock_note_event(seat->clock, deadline);
}

static void stop_running(ll_seat *seat) {
    assert(seat->overtaken || seat->clock->running > 0);
    if (!seat->overtaken) {
        seat->clock->running--;
    }
    seat->overtaken = false;
}

static void signal_if_idle(ll_clock *clock) {
    if (clock->running == 0 && clock->horizon == LL_NEVER) {
        pthread_cond_signal(&clock->settled);
    }
}

// The clock may change its kind at any moment of the wait.
static void await_turn(ll_seat *seat) {
    ll_clock *clock = seat->clock;
    for (ll_clock_dispatch(clock); seat->state == SEAT_WAITING; ll_clock_dispatch(clock)) {
        ll_time left = seat->deadline - ll_clock_now(clock);
        if (clock->is_virtual) {
            pthread_cond_wait(&seat->turn, &clock->lock);
        } else if (left > 0) {
            signal_if_idle(clock);
            ll_condition_wait(&seat->turn, &clock->lock, left);
        } else {
            seat->state = SEAT_RUNNING;
            clock->running++;
        }
    }
}

static void wait_locked(ll_seat *seat, ll_time deadline) {
    if (!seat->woken) {
        queue_up(seat, deadline);
        stop_running(seat);
        await_turn(seat);
    }
    seat->woken = false;
}

static void wake_locked(ll_seat *seat) {
    ll_clock *clock = seat->clock;
    seat->woken = true;
    if (seat->state == SEAT_WAITING) {
        queue_up(seat, ll_time_min(seat->deadline, ll_clock_now(clock)));
        // The woken thread dispatches for itself: the caller may hold a lock that the alarm takes.
        if (!clock->is_virtual || (clock->running == 0 && seat->deadline < clock->horizon)) {
            pthread_cond_signal(&seat->turn);
        }
    }
}

void ll_seat_enter(ll_seat *seat) {
    pthread_mutex_lock(&seat->clock->lock);
    if (seat->state == SEAT_EMPTY) {
        queue_up(seat, ll_clock_now(seat->clock));
    }
    await_turn(seat);
    pthread_mutex_unlock(&seat->clock->lock);
}

void ll_seat_leave(ll_seat *seat) {
    ll_clock *clock = seat->clock;
    pthread_mutex_lock(&clock->lock);
    seat->state = SEAT_EMPTY;
    stop_running(seat);
    if (seat->joiner) {
        wake_locked(seat->joiner);
    }
    ll_clock_dispatch(clock);
    signal_if_idle(clock);
    pthread_mutex_unlock(&clock->lock);
}

static void *run_seated(void *argument) {
    ll_seat *seat = argument;
    ll_seat_enter(seat);
    seat->main(seat->argument);
    ll_seat_leave(seat);
    return NULL;
}

bool ll_seat_spawn(ll_seat *seat, void (*main)(void *), void *argument) {
    seat->main = main;
    seat->argument = argument;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    // The place in line is taken here, so that it does not depend on when the thread gets going.
    pthread_mutex_lock(&seat->clock->lock);
    bool started = pthread_create(&seat->thread, &attributes, run_seated, seat) == 0;
    if (started) {
        queue_up(seat, ll_clock_now(seat->clock));
    }
    pthread_mutex_unlock(&seat->clock->lock);
    pthread_attr_destroy(&attributes);
    return started;
}

void ll_seat_join(ll_seat *seat, ll_seat *waiter) {
    if (waiter) {
        pthread_mutex_lock(&seat->clock->lock);
        seat->joiner = waiter;
        while (seat->state != SEAT_EMPTY) {
            wait_locked(waiter, LL_NEVER);
        }
        pthread_mutex_unlock(&seat->clock->lock);
    }
    pthread_join(seat->thread, NULL);
}

void ll_seat_wait(ll_seat *seat, ll_time deadline) {
    pthread_mutex_lock(&seat->clock->lock);
    wait_locked(seat, deadline);
    pthread_mutex_unlock(&seat->clock->lock);
}

void ll_seat_wake(ll_seat *seat) {
    pthread_mutex_lock(&seat->clock->lock);
    wake_locked(seat);
    pthread_mutex_unlock(&seat->clock->lock);
}

void ll_seat_mind_alarm(ll_seat *seat) {
    seat->rings_alarm = true;
}

static void ring_if_due(ll_seat *seat) {
    if (seat->rings_alarm && seat->clock->alarm_at <= ll_clock_now(seat->clock)) {
        ll_clock_advance(seat->clock, ll_clock_now(seat->clock), 0);
    }
}

bool ll_seat_spend(ll_seat *seat, ll_time duration, const atomic_bool *stop) {
    ll_clock *clock = seat->clock;
    ll_time end = ll_time_after(ll_clock_now(clock), duration);
    while (!*stop && ll_clock_now(clock) < end) {
        if (!clock->is_virtual) {
            ring_if_due(seat);
        } else if (end < clock->free_until) {
            atomic_store_explicit(&clock->virtual_now, end, memory_order_release);
        } else {
            ll_seat_wait(seat, end);
        }
    }
    return !*stop;
}

bool ll_seat_charge(ll_seat *seat, ll_time cost, const atomic_bool *stop) {
    if (seat->clock->is_virtual) {
        return ll_seat_spend(seat, cost, stop);
    }
    ring_if_due(seat);
    return !*stop;
}
