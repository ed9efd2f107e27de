// Orders that real Node does not promise. Its timers count whole milliseconds from a clock that
// may be about to tick, so anything within a millisecond of a timer can fall on either side of it.
#include "loop/core/internal.h"

#define TIME_SLICE (4 * LL_MS)

// A timers phase has passed over a 1 ms timer, as it would not have if the clock had just ticked.
static const ll_job *beaten_by_immediate(const ll_loop *loop) {
    const ll_job *timer = ll_node_oldest_timer(loop, LL_MS);
    return timer && timer->order <= loop->node.timers.checked ? timer : NULL;
}

// On the real clock a 1 ms timer may be due only because the system took the main script off its
// core for a moment. The order then turns round, and is as much a race.
static const ll_job *beaten_by_chance(const ll_loop *loop, const ll_job *timer) {
    bool by_chance = loop->node.step == LL_AT_FIRST_TIMERS && loop->node.rounds == 0 &&
                     timer->period == LL_MS && ll_clock_kind_of(loop->clock) == LL_CLOCK_REAL &&
                     loop->node.timers.due_by - timer->ready_at < TIME_SLICE;
    return by_chance ? loop->queues[LL_QUEUE_CHECK].first : NULL;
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
        loser = beaten_by_chance(loop, job);
        race = loser ? LL_RACE_TIMER_IMMEDIATE : LL_RACE_TIMERS;
        loser = loser ? loser : beaten_by_timer(loop, job);
    }
    uint8_t bit = (uint8_t)(1U << race);
    if (loser && !(state->races_told & bit)) {
        state->races_told |= bit;
        state->hooks.race(state->hooks.context, race, job, loser);
    }
}
