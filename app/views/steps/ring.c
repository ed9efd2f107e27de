#include "app/views/steps/ring.h"

static bool is_microtask(const journal_step *step) {
    return step->lane == LL_QUEUE_MICROTASK || step->lane == LL_QUEUE_TICK;
}

static bool rests(const journal_step *step) {
    return step->kind == STEP_READY || step->kind == STEP_IDLE || step->kind == STEP_END;
}

// The last step up to this one that is of a task, a rest or a paint. `*is_after` is set if
// microtasks have run since.
static const journal_step *find_task(const journal *journal, size_t index, bool *is_after) {
    const journal_step *step = &journal->steps[index];
    for (; step > journal->steps && !rests(step) && step->kind != STEP_PAINT; step--) {
        if (step->item && !is_microtask(step)) {
            break;
        }
        *is_after |= step->item != 0;
    }
    return step;
}

static loop_station station_in_browser(const journal_step *task) {
    if (task->kind == STEP_PAINT) {
        return STATION_PAINT;
    }
    if (rests(task)) {
        return STATION_SLEEP;
    }
    bool renders = task->lane == LL_QUEUE_RENDERING || task->lane == LL_QUEUE_FRAME;
    return renders ? STATION_FRAME_CALLBACKS : STATION_TASK;
}

ring_state ring_at_step(const journal *journal, size_t step) {
    const journal_step *now = &journal->steps[step];
    bool in_microtasks = false;
    const journal_step *task = find_task(journal, step, &in_microtasks);
    ring_state ring = {.is_node = journal->is_node, .is_asleep = rests(task) && !in_microtasks};
    ring.place.turn = rests(task) ? 0 : task->item;
    ring.place.station =
        journal->is_node ? loop_station_of_phase(now->phase) : station_in_browser(task);
    ring.frame_is_due = !journal->is_node && ring.place.station >= STATION_FRAME_CALLBACKS;
    if (in_microtasks && (journal->is_node || ring.frame_is_due || task->lane == LL_QUEUE_INPUT)) {
        ring.place.in_checkpoint = true;
    } else if (in_microtasks) {
        ring.place.station = STATION_MICROTASKS;
    }
    ring.circles = in_microtasks && step_is_fold(now);
    return ring;
}
