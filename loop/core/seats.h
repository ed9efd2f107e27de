// The inside of a clock and its seats. clock.c moves time, and seat.c has what threads do in it.
#pragma once

#include "loop/clock.h"
#include "loop/condition.h"

typedef enum { SEAT_EMPTY, SEAT_RUNNING, SEAT_WAITING } seat_state;

struct ll_seat {
    ll_clock *clock;
    ll_seat *next;
    pthread_cond_t turn;
    seat_state state;
    ll_time deadline;
    bool woken;
    bool overtaken; // running, but not counted in the clock's `running`
    bool rings_alarm;
    ll_seat *joiner;
    pthread_t thread;
    void (*main)(void *);
    void *argument;
};

struct ll_clock {
    pthread_mutex_t lock;
    pthread_cond_t settled; // what ll_clock_advance() waits on
    atomic_bool is_virtual;
    _Atomic ll_time virtual_now;
    _Atomic ll_time wall_origin;
    // Before this, nothing else is due, so the running seat moves virtual time without the lock.
    _Atomic ll_time free_until;
    _Atomic ll_time alarm_at;
    ll_time horizon; // nothing at or after it happens yet
    int running;
    bool overtaking;
    ll_seat *seats; // oldest first, which breaks ties
    ll_alarm *ring;
    void *ring_context;
};

// ll_clock_now(), for the paths that every task takes.
static inline ll_time ll_clock_read(const ll_clock *clock) {
    return clock->is_virtual ? clock->virtual_now : ll_wall_now() - clock->wall_origin;
}

// ---- With the clock locked.

// With nothing running, moves virtual time to the next event and lets it happen.
void ll_clock_dispatch(ll_clock *clock);

// The running seat must come back for the lock at that time.
static inline void ll_clock_note_event(ll_clock *clock, ll_time when) {
    clock->free_until = ll_time_min(clock->free_until, when);
}
