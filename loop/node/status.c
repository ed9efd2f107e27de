// What other threads may ask of a Node loop: its phase, its timers, and how much it has slept.
#include <string.h>

#include "loop/node/state.h"

// So that a flood costs the inspector little. Timers past these count as waiting.
enum { LISTS_EXAMINED = 85, TIMERS_EXAMINED = 2048 };

static const ll_phase phases[] = {
    [LL_AT_SCRIPT] = LL_PHASE_SCRIPT,   [LL_AT_FIRST_TIMERS] = LL_PHASE_TIMERS,
    [LL_AT_PENDING] = LL_PHASE_PENDING, [LL_AT_POLL_WAIT] = LL_PHASE_POLL,
    [LL_AT_POLL] = LL_PHASE_POLL,       [LL_AT_LATE_PENDING] = LL_PHASE_PENDING,
    [LL_AT_CHECK] = LL_PHASE_CHECK,     [LL_AT_CLOSE] = LL_PHASE_CLOSE,
    [LL_AT_TIMERS] = LL_PHASE_TIMERS,   [LL_AT_BEFORE_EXIT] = LL_PHASE_EXIT,
    [LL_AT_END] = LL_PHASE_EXIT,
};

static void list_by_time(ll_status_queue *queue, const ll_job *timer) {
    size_t at = queue->listed;
    while (at > 0 && queue->jobs[at - 1].ready_at > timer->ready_at) {
        at--;
    }
    if (at < LL_STATUS_LISTED) {
        queue->listed += queue->listed < LL_STATUS_LISTED;
        memmove(&queue->jobs[at + 1], &queue->jobs[at],
                (queue->listed - at - 1) * sizeof *queue->jobs);
        queue->jobs[at] = (ll_status_job){ll_job_label(timer), timer->ready_at, timer->line};
    }
}

void ll_node_copy_status(const ll_loop *loop, ll_status *status) {
    status->phase = phases[ll_node_of(loop)->step];
    status->rounds = ll_node_of(loop)->rounds;

    ll_status_queue *due = &status->queues[LL_QUEUE_TIMER];
    size_t jobs = status->queues[LL_QUEUE_TIMER_LISTS].count;
    size_t marks = 2 * ll_node_of(loop)->timers.by_expiry.count;
    size_t waiting = jobs > marks ? jobs - marks : 0;
    size_t examined = 0;
    for (size_t place = 0; place < LISTS_EXAMINED; place++) {
        size_t shown = 0;
        for (const ll_job *timer = ll_node_timer_at(loop, place);
             timer && timer->run && shown < LL_STATUS_LISTED && waiting > 0; timer = timer->next) {
            bool is_due = timer->ready_at <= status->now && examined++ < TIMERS_EXAMINED;
            list_by_time(is_due ? due : &status->waiting, timer);
            due->count += is_due;
            waiting -= is_due;
            shown += !is_due;
        }
    }
    status->waiting.count += waiting;
    status->queues[LL_QUEUE_TIMER_LISTS] = (ll_status_queue){0};
}

ll_utilization ll_node_utilization(ll_loop *loop) {
    const ll_node_state *state = ll_node_of(loop);
    ll_utilization utilization = {0};
    ll_core_lock(loop);
    ll_time now = ll_loop_now(loop);
    if (state->started) {
        utilization.idle = state->idle + (state->sleeping ? now - state->slept_at : 0);
        utilization.active = now - state->started_at - utilization.idle;
    }
    ll_core_unlock(loop);
    return utilization;
}

uint64_t ll_node_place_in_line(const ll_loop *loop, const ll_job *job) {
    const ll_node_state *state = ll_node_of(loop);
    bool is_last = job == state->poll_last;
    ll_node_step step = LL_AT_POLL;
    switch (job->queue) {
    case LL_QUEUE_TIMER:
        step = LL_AT_TIMERS;
        break;
    case LL_QUEUE_CHECK:
        step = LL_AT_CHECK;
        break;
    case LL_QUEUE_CLOSE:
        step = LL_AT_CLOSE;
        break;
    case LL_QUEUE_PENDING:
        step = state->step >= LL_AT_PENDING && state->step <= LL_AT_LATE_PENDING
                   ? LL_AT_LATE_PENDING
                   : LL_AT_PENDING;
        break;
    default:
        break;
    }
    // Timers are announced just before their phase, and so are never late for it.
    bool in_round = state->step >= LL_AT_PENDING && state->step <= LL_AT_TIMERS;
    bool in_time = step == LL_AT_TIMERS || (in_round && state->step < step + is_last);
    return ((state->rounds + !in_time) * (LL_AT_END + 1) + step) * 2 + is_last;
}
