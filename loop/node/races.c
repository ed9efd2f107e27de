// Orders that real Node does not promise. Its timers count whole milliseconds from a clock that
// may be about to tick, so anything within a millisecond of a timer can fall on either side of it.
//
// The main script's 1 ms timers always win: the loop starts only once they are due. That is the one
// order which a busy machine cannot turn round.
#include <time.h>

#include "loop/core/internal.h"
#include "loop/memory.h"

// On the real clock, what a script may take here and yet not take in Node, which is compiled.
#define SLOWNESS (2 * LL_MS)

// Its changes are the time for which the system has kept this thread off its core.
static ll_time time_off_core(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return ll_wall_now() - (used.tv_sec * LL_SECOND + used.tv_nsec);
}

void ll_node_begin_script(ll_loop *loop) {
    loop->node.off_core = time_off_core();
    loop->node.racing_after = LL_NEVER;
}

ll_time ll_node_end_script(ll_loop *loop, ll_time now) {
    ll_node_state *state = &loop->node;
    if (state->racing_after == LL_NEVER) {
        bool is_real = ll_clock_kind_of(loop->clock) == LL_CLOCK_REAL;
        state->racing_after = now - (is_real ? time_off_core() - state->off_core + SLOWNESS : 0);
    }
    ll_time due = 0;
    for (const ll_job *timer = ll_node_oldest_timer(loop, LL_MS); timer && timer->run;
         timer = timer->next) {
        due = timer->queued_at + LL_MS;
    }
    return due;
}

// What waits for the first round, if the script itself did not work until the timer was due.
static const ll_job *beaten_at_start(ll_loop *loop, const ll_job *timer) {
    const ll_node_state *state = &loop->node;
    if (state->rounds > 0 || timer->period != LL_MS || timer->ready_at <= state->racing_after) {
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
    return timer && timer->order <= loop->node.timers.checked ? timer : NULL;
}

static const ll_job *beaten_by_io(const ll_loop *loop, const ll_job *io) {
    const ll_job *timer = ll_node_timer_at(loop, 0);
    bool close = timer && timer->order <= loop->node.timers.checked &&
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

void ll_node_judge_race(ll_loop *loop, const ll_job *job) {
    ll_node_state *state = &loop->node;
    // The timer that is about to run has left its list, but the list is still there.
    if (state->timers.by_expiry.count == 0) {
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
    } else if (job->queue == LL_QUEUE_TIMER || job->queue == LL_QUEUE_TIMER_LISTS) {
        loser = beaten_at_start(loop, job);
        if (loser) {
            race = loser->queue == LL_QUEUE_CHECK ? LL_RACE_TIMER_IMMEDIATE : LL_RACE_TIMER_IO;
        } else {
            loser = beaten_by_timer(loop, job);
        }
    }
    uint8_t bit = (uint8_t)(1U << race);
    if (loser && !(state->races_told & bit)) {
        state->races_told |= bit;
        state->hooks.race(state->hooks.context, race, job, loser);
    }
}
