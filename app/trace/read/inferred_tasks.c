// Older traces and CPU profiles do not say where tasks begin and end. What they do say still shows
// when the thread was busy, and that is better than an empty timeline.
#include <stdlib.h>

#include "app/trace/read/passes.h"
#include "loop/job.h"
#include "loop/memory.h"

// The steps of one update of the rendering follow each other within this.
#define RENDERING_GAP LL_MS

static trace_entry task_at(ll_time start, ll_time end) {
    return (trace_entry){
        .start = start, .end = end, .kind = EVENT_TASK, .queue = LL_QUEUE_PLATFORM, .phase = 'X'};
}

// A task is taken to last for as long as the same outermost function is on the stack.
static void infer_from_samples(thread_input *thread) {
    const ll_function *running = NULL;
    for (size_t i = 0; i < thread->sample_count; i++) {
        const cpu_sample *sample = &thread->samples[i];
        const ll_function *function = ll_stack_outermost(sample->stack);
        if (running) {
            thread->work.items[thread->work.count - 1].end = sample->at;
        }
        if (function && function != running) {
            LL_PUSH(&thread->work, task_at(sample->at, sample->at));
        }
        running = function;
    }
}

static bool is_rendering_step(const trace_entry *entry) {
    return entry->kind == EVENT_FRAME_CALLBACK || entry->kind >= EVENT_STYLE;
}

// Whether work that follows `previous` belongs to the same task, which so far ends at `end`.
static bool continues(const trace_entry *entry, const trace_entry *previous, ll_time end) {
    if (entry->start - end > RENDERING_GAP || entry->kind == EVENT_MAIN_FRAME) {
        return false;
    }
    return entry->kind == EVENT_MICROTASKS ||
           (is_rendering_step(entry) && is_rendering_step(previous));
}

// Returns the length of the longest task that it added.
static ll_time infer_from_work(thread_input *thread) {
    trace_entries with_tasks = {0};
    ll_time longest = 0;
    ll_time covered = -1;
    size_t inferred = SIZE_MAX; // the index of the last task, if it was inferred
    const trace_entry *previous = NULL;
    for (size_t i = 0; i < thread->work.count; i++) {
        const trace_entry *entry = &thread->work.items[i];
        if (entry->start >= covered && entry->kind == EVENT_TASK) {
            inferred = SIZE_MAX;
            covered = entry->end;
        } else if (entry->start > covered || (entry->start == covered && entry->end > covered)) {
            if (inferred == SIZE_MAX || !continues(entry, previous, covered)) {
                inferred = with_tasks.count;
                LL_PUSH(&with_tasks, task_at(entry->start, entry->end));
            }
            trace_entry *task = &with_tasks.items[inferred];
            covered = task->end = entry->end;
            task->unfinished = entry->unfinished;
            longest = ll_time_max(longest, task->end - task->start);
            previous = entry;
        }
        LL_PUSH(&with_tasks, *entry);
    }
    free(thread->work.items);
    thread->work = with_tasks;
    return longest;
}

bool profile_infer_tasks(thread_input *thread) {
    bool has_tasks = false;
    for (size_t i = 0; i < thread->work.count && !has_tasks; i++) {
        has_tasks = thread->work.items[i].kind == EVENT_TASK;
    }
    if (thread->work.count == 0) {
        infer_from_samples(thread);
        return true;
    }
    // Even a whole trace may begin in the middle of a task.
    return infer_from_work(thread) > LL_LONG_TASK || !has_tasks;
}
