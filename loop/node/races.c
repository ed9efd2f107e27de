// Orders that real Node does not promise. Its timers count whole milliseconds from a clock that
// may be about to tick, so anything within a millisecond of a timer can fall on either side of it.
//
// The main script's 1 ms timers always win: the loop starts only once they are due. That is the one
// order which a busy machine cannot turn round.
#include <time.h>

#include "loop/memory.h"
#include "loop/node/state.h"

// On the real clock, what a script may take here and yet not take in Node, which is compiled.
#define SLOWNESS (2 * LL_MS)

// Its changes are the time for which the system has kept this thread off its core.
static ll_time time_off_core(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return ll_wall_now() - (used.tv_sec * LL_SECOND + used.tv_nsec);
}

void ll_node_begin_script(ll_loop *loop) {
    ll_node_of(loop)->races.off_core = time_off_core();
    ll_node_of(loop)->races.racing_after = LL_NEVER;
}

ll_time ll_node_end_script(ll_loop *loop, ll_time now) {
    ll_node_state *state = ll_node_of(loop);
    if (state->races.racing_after == LL_NEVER) {
        bool is_real = ll_clock_kind_of(loop->clock) == LL_CLOCK_REAL;
        state->races.racing_after =
            now - (is_real ? time_off_core() - state->races.off_core + SLOWNESS : 0);
    }
    const ll_job *timer = ll_node_newest_timer(loop, LL_MS);
    return timer ? timer->queued_at + LL_MS : 0;
}

// What waits for the first round, if the script itself did not work until the timer was due.
static const ll_job *beaten_at_start(ll_loop *loop, const ll_job *timer) {
    const ll_node_state *state = ll_node_of(loop);
    if (state->rounds > 0 || timer->period != LL_MS ||
        timer->ready_at <= state->races.racing_after) {
        return NULL;
    }
    ll_core_lock(loop);
    const ll_job *rivals[] = {loop->queues[LL_QUEUE_CHECK].first,
                              loop->queues[LL_QUEUE_POLL].first};
    ll_core_unlock(loop);
    for (size_t i = 0; i < LL_COUNT(rivals); i++) {
        if (rivals[i] && rivals[i]->order <= state->timers.checked) {
            return rivals[i];
        }
    }
    return NULL;
}

// A timers phase has passed over a 1 ms timer, as it would not have if the clock had just ticked.
static const ll_job *beaten_by_immediate(const ll_loop *loop) {
    const ll_job *timer = ll_node_oldest_timer(loop, LL_MS);
    return timer && timer->order <= ll_node_of(loop)->timers.checked ? timer : NULL;
}

static const ll_job *beaten_by_io(const ll_loop *loop, const ll_job *io) {
    const ll_job *timer = ll_node_timer_at(loop, 0);
    bool close = timer && timer->order <= ll_node_of(loop)->timers.checked &&
                 timer->ready_at > io->ready_at && timer->ready_at - io->ready_at <= LL_MS;
    return close ? timer : NULL;
}

// A timer that was set later, from a callback that may have been late, is due only just sooner.
static const ll_job *beaten_by_timer(const ll_loop *loop, const ll_job *winner) {
    for (size_t place = 1; place <= LL_HEAP_WAYS; place++) {
        const ll_job *timer = ll_node_timer_at(loop, place);
        if (timer && timer->ready_at - timer->period < winner->ready_at - winner->period &&
            timer->ready_at > winner->ready_at && timer->ready_at - winner->ready_at <= LL_MS) {
            return timer;
        }
    }
    return NULL;
}

void ll_node_may_stall(ll_loop *loop, ll_time duration) {
    ll_node_races *races = &ll_node_of(loop)->races;
    races->stalled_at = ll_loop_now(loop);
    races->stalled_until = races->stalled_at + duration;
    ll_core_lock(loop);
    races->stalled_order = loop->last_order;
    ll_core_unlock(loop);
}

// A timer from before the stall, which a timers phase would have found due if that had lasted.
static const ll_job *beaten_for_lack_of_stall(const ll_loop *loop, const ll_job *winner) {
    const ll_node_races *races = &ll_node_of(loop)->races;
    if (winner->ready_at > races->stalled_until ||
        ll_node_of(loop)->timers.due_by <= races->stalled_at ||
        (ll_node_is_timer(winner) && winner->order <= races->stalled_order)) {
        return NULL;
    }
    for (size_t place = 0; place <= LL_HEAP_WAYS; place++) {
        const ll_job *timer = ll_node_timer_at(loop, place);
        if (timer && timer->order <= races->stalled_order && !timer->unref &&
            timer->ready_at > winner->ready_at && timer->ready_at <= races->stalled_until) {
            return timer;
        }
    }
    return NULL;
}

static void tell(ll_loop *loop, ll_race race, const char *first, const char *second) {
    ll_node_state *state = ll_node_of(loop);
    uint8_t bit = (uint8_t)(1U << race);
    if (!(state->races.told & bit)) {
        state->races.told |= bit;
        state->hooks.race(state->hooks.context, race, first, second);
    }
}

void ll_node_check_race(ll_loop *loop, const ll_job *job) {
    ll_node_races *races = &ll_node_of(loop)->races;
    if (job->queue == LL_QUEUE_CHECK) {
        races->immediate = job->name;
        races->immediate_polled_at = races->polled_at;
    }
    // A timer that is about to run has left its list, but the list is still there.
    if (ll_node_of(loop)->timers.by_expiry.count == 0) {
        return;
    }
    ll_race race = LL_RACE_TIMERS;
    const ll_job *loser = NULL;
    if (job->queue == LL_QUEUE_CHECK) {
        race = LL_RACE_TIMER_IMMEDIATE;
        loser = beaten_by_immediate(loop);
    } else if (job->queue == LL_QUEUE_POLL) {
        race = LL_RACE_TIMER_IO;
        loser = beaten_by_io(loop, job);
    } else if (!ll_node_is_timer(job)) {
        return;
    } else if ((loser = beaten_at_start(loop, job))) {
        race = loser->queue == LL_QUEUE_CHECK ? LL_RACE_TIMER_IMMEDIATE : LL_RACE_TIMER_IO;
    } else {
        loser = beaten_by_timer(loop, job);
    }
    if (!loser) {
        race = LL_RACE_STALL;
        loser = beaten_for_lack_of_stall(loop, job);
    }
    if (loser) {
        tell(loop, race, job->name, loser->name);
    }
}

// Whether a poll phase finds short work done is up to the system's scheduler.
void ll_node_check_pool_race(ll_loop *loop, const ll_job *completion, ll_time submitted_at) {
    const ll_node_state *state = ll_node_of(loop);
    const ll_job *waiting = loop->queues[LL_QUEUE_CHECK].first;
    if (state->races.immediate_polled_at > submitted_at &&
        completion->ready_at - submitted_at < LL_MS) {
        tell(loop, LL_RACE_IO_IMMEDIATE, state->races.immediate, completion->name);
    } else if (waiting && waiting->order <= state->batch &&
               state->races.polled_at - submitted_at < 2 * LL_MS) {
        tell(loop, LL_RACE_IO_IMMEDIATE, completion->name, waiting->name);
    }
}
