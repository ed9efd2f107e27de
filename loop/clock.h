// Time and waiting, real or virtual.
//
// Every thread of a page takes a seat at the page's clock. On the real clock the seats run freely.
// On the virtual clock only the seat with the earliest time runs, and time jumps when it waits or
// spends, so a run repeats exactly and never sleeps. The compositor has no seat: it drives the
// clock from outside with ll_clock_advance().
//
// A seated thread must block only through its seat. Locks held briefly are fine.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "loop/time.h"

typedef struct ll_clock ll_clock;
typedef struct ll_seat ll_seat;

typedef enum { LL_CLOCK_REAL, LL_CLOCK_VIRTUAL } ll_clock_kind;

// The system's monotonic time, for what is not page time: pacing, patience, benchmarks.
ll_time ll_wall_now(void);

// Starts at time 0. A virtual clock runs without bounds until it is first advanced or held.
ll_clock *ll_clock_create(ll_clock_kind kind);
// Every seat must have been destroyed.
void ll_clock_destroy(ll_clock *clock);

// Any thread.
ll_time ll_clock_now(const ll_clock *clock);
ll_clock_kind ll_clock_kind_of(const ll_clock *clock);

// Makes the clock virtual and stops it where it is: each seat halts when it next waits or spends.
// This is a pause; advancing in small steps from here is slow motion.
void ll_clock_hold(ll_clock *clock);
// Lets the clock run on from its present time, as the given kind and without bounds.
void ll_clock_release(ll_clock *clock, ll_clock_kind kind);

// For a thread without a seat. Lets everything happen that is due before `until`, and returns true
// once that time has come; a virtual clock is then held there. With LL_NEVER, it returns true once
// nothing is left that could happen. Returns false if `patience`, in wall time, runs out first.
bool ll_clock_advance(ll_clock *clock, ll_time until, ll_time patience);

// The same on a virtual clock, but the seats that are running do not hold time back. It is for one
// that works on and on without spending, and the run then no longer repeats exactly.
bool ll_clock_overtake(ll_clock *clock, ll_time until, ll_time patience);

// Whether any seat is working, rather than waiting for its time or its turn.
bool ll_clock_is_busy(ll_clock *clock);
// Whether every seat sleeps without a deadline, so that only an outsider can start anything.
bool ll_clock_is_quiet(ll_clock *clock);

// The clock's one alarm, which stands for the display. It rings once for each ll_clock_arm(): on
// the real clock inside ll_clock_advance(), on the virtual clock on whichever thread moves time.
typedef void ll_alarm(void *context, ll_time now);
void ll_clock_set_alarm(ll_clock *clock, ll_alarm *ring, void *context);
void ll_clock_arm(ll_clock *clock, ll_time when);

ll_seat *ll_seat_create(ll_clock *clock);
// The seat must be empty: never taken, left, or joined.
void ll_seat_destroy(ll_seat *seat);

// Seats the calling thread, and returns when it is its turn.
void ll_seat_enter(ll_seat *seat);
void ll_seat_leave(ll_seat *seat);

// Runs `main` on a new thread in this seat, from the present time. False if no thread can be had.
bool ll_seat_spawn(ll_seat *seat, void (*main)(void *), void *argument);
// Waits for a spawned thread to end. `waiter` is the caller's seat, or NULL if it has none.
void ll_seat_join(ll_seat *seat, ll_seat *waiter);

// Sleeps until the deadline or a wake-up. A wake-up that came early is kept, so none is lost.
void ll_seat_wait(ll_seat *seat, ll_time deadline);
// Any thread.
void ll_seat_wake(ll_seat *seat);

// Works for that long: the real clock burns the CPU. Returns false as soon as `*stop` is set;
// whoever sets it must also wake the seat.
bool ll_seat_spend(ll_seat *seat, ll_time duration, const atomic_bool *stop);
// Accounts for work that was really done: it moves the virtual clock, and is free on the real one.
bool ll_seat_charge(ll_seat *seat, ll_time cost, const atomic_bool *stop);

// For a thread that is both page and compositor: the seat rings the alarm itself as it works.
void ll_seat_mind_alarm(ll_seat *seat);
