// Which queue is served next. HTML leaves that to the browser, so this is Chromium's scheduler:
// the best rank wins, and the oldest task within a rank.
#include "loop/browser/state.h"

enum {
    RANK_INPUT,
    RANK_URGENT_FRAME,
    RANK_BLOCKING_CONTINUATION,
    RANK_BLOCKING,
    RANK_VISIBLE_CONTINUATION,
    RANK_NORMAL,
    RANK_BACKGROUND_CONTINUATION,
    RANK_BACKGROUND,
    RANK_CATCH_UP_FRAME,
};

static const uint8_t ranks[LL_QUEUE_IDLE] = {
    [LL_QUEUE_INPUT] = RANK_INPUT,
    [LL_QUEUE_RENDERING] = RANK_NORMAL,
    [LL_QUEUE_BLOCKING_CONTINUATION] = RANK_BLOCKING_CONTINUATION,
    [LL_QUEUE_BLOCKING] = RANK_BLOCKING,
    [LL_QUEUE_VISIBLE_CONTINUATION] = RANK_VISIBLE_CONTINUATION,
    [LL_QUEUE_VISIBLE] = RANK_NORMAL,
    [LL_QUEUE_BACKGROUND_CONTINUATION] = RANK_BACKGROUND_CONTINUATION,
    [LL_QUEUE_BACKGROUND] = RANK_BACKGROUND,
    [LL_QUEUE_ZERO_TIMER] = RANK_NORMAL,
    [LL_QUEUE_TIMER] = RANK_NORMAL,
    [LL_QUEUE_MESSAGE] = RANK_NORMAL,
    [LL_QUEUE_PLATFORM] = RANK_NORMAL,
};

// This long after the last frame, rendering outranks everything but input.
#define FRAME_STARVATION (100 * LL_MS)
// The frame after a late one comes by way of the compositor. Meanwhile any waiting task may start.
#define FRAME_ROUND_TRIP (200 * LL_US)

// After this many due timers have gone ahead of a task that never had a delay, that task is next.
enum { TIMERS_IN_A_ROW = 3 };

static int rank_of(const ll_browser_state *state, ll_queue queue, ll_time now) {
    if (queue != LL_QUEUE_RENDERING) {
        return ranks[queue];
    }
    ll_time since_frame = now - state->last_frame_end;
    if (state->input_awaits_frame || since_frame >= FRAME_STARVATION) {
        return RANK_URGENT_FRAME;
    }
    bool on_its_way = state->last_frame_end > 0 && since_frame < FRAME_ROUND_TRIP;
    return on_its_way ? RANK_CATCH_UP_FRAME : ranks[queue];
}

static ll_queue best_of(const ll_loop *loop, uint32_t candidates, ll_time now) {
    ll_queue best = LL_QUEUE_COUNT;
    int best_rank = 0;
    for (; candidates; candidates &= candidates - 1) {
        ll_queue queue = (ll_queue)__builtin_ctz(candidates);
        int rank = rank_of(ll_browser_of(loop), queue, now);
        if (best == LL_QUEUE_COUNT || rank < best_rank ||
            (rank == best_rank &&
             loop->queues[queue].first->order < loop->queues[best].first->order)) {
            best = queue;
            best_rank = rank;
        }
    }
    return best;
}

static ll_queue share_with_timers(ll_loop *loop, uint32_t candidates, ll_time now) {
    uint32_t others = candidates & ~ll_queue_bit(LL_QUEUE_TIMER);
    ll_queue rival = others ? best_of(loop, others, now) : LL_QUEUE_COUNT;
    bool contested = rival != LL_QUEUE_COUNT && ranks[rival] == RANK_NORMAL;
    if (contested && ll_browser_of(loop)->timers_in_a_row < TIMERS_IN_A_ROW) {
        ll_browser_of(loop)->timers_in_a_row++;
        return LL_QUEUE_TIMER;
    }
    ll_browser_of(loop)->timers_in_a_row = 0;
    return contested ? rival : LL_QUEUE_TIMER;
}

ll_queue ll_browser_choose(ll_loop *loop, ll_time now) {
    ll_browser_state *state = ll_browser_of(loop);
    if (state->unsorted) {
        ll_browser_sort_queues(loop);
    }
    uint32_t candidates = loop->filled & (ll_queue_bit(LL_QUEUE_IDLE) - 1);

    // Pointer moves wait for the frame, unless a click or key stands behind them.
    if (state->discrete_inputs == 0 && state->display && !state->hidden) {
        candidates &= ~ll_queue_bit(LL_QUEUE_INPUT);
    }
    // After a click or key that needs a frame, all else is held until that frame has run.
    bool held = state->input_awaits_frame && now < state->held_until;
    if (held) {
        candidates &= ll_queue_bit(LL_QUEUE_INPUT) | ll_queue_bit(LL_QUEUE_RENDERING);
    }

    bool is_alone = candidates && !(candidates & (candidates - 1));
    ll_queue best = is_alone ? (ll_queue)__builtin_ctz(candidates) : best_of(loop, candidates, now);
    if (best == LL_QUEUE_TIMER) {
        return share_with_timers(loop, candidates, now);
    }
    state->timers_in_a_row = 0;
    bool idle = best == LL_QUEUE_COUNT && !held && ll_browser_idle_ready(loop, now);
    return idle ? LL_QUEUE_IDLE : best;
}
