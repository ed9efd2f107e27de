// Follows the loop's jobs from waiting, through their queues, to the stack.
#include <stdlib.h>
#include <string.h>

#include "app/model/steps/recorder.h"
#include "loop/memory.h"
#include "loop/node.h"

// A pause shorter than this is the loop's own overhead.
#define SHORTEST_IDLE (100 * LL_US)

enum { NOWHERE = LANE_COUNT };

typedef struct {
    journal_stay stay;
    // A browser sets an interval's next period just before it runs the callback.
    uint8_t next_lane;
    uint64_t next_order;
} held_job;

static bool is_runnable(unsigned lane) {
    return lane < LL_QUEUE_COUNT && lane != LL_QUEUE_FRAME && lane != LL_QUEUE_IDLE;
}

static void leave_lane(recorder *self, held_job *held, uint32_t step) {
    if (held->stay.lane != NOWHERE) {
        held->stay.to = step;
        writer_add_stay(&self->writer, &held->stay);
        self->runnable -= is_runnable(held->stay.lane);
        held->stay.lane = NOWHERE;
    }
}

static void join_lane(recorder *self, held_job *held, uint8_t lane, uint64_t order) {
    uint32_t step = writer_index(&self->writer);
    if (held->stay.lane == NOWHERE) {
        held->stay.item.id = ++self->last_id;
    }
    leave_lane(self, held, step);
    held->stay = (journal_stay){held->stay.item, order, step, STAY_FOR_GOOD, lane};
    self->runnable += is_runnable(lane);
}

static bool is_from_outside(const recorder *self, const ll_job *job) {
    return self->nesting == 0 || job->queue == LL_QUEUE_RENDERING ||
           !pthread_equal(pthread_self(), self->thread);
}

// What the host queues by itself, as it does for each part of a readFile, is put down to the line
// that began it all.
static journal_item describe(recorder *self, const ll_job *job) {
    writer *writer = &self->writer;
    const char *kind = writer_text(writer, job->name ? job->name : "task");
    journal_item item = {kind, kind, 0, 0};
    const live_frame *top = writer_top(writer);
    if (strcmp(kind, "script") == 0) {
        item.name = writer_text(writer, self->script_name);
    } else if (is_from_outside(self, job)) {
        return item;
    } else if (top) {
        // What the pool has is the work, which may be the first part of several.
        item.name = top->callback && job->queue != LL_QUEUE_POLL ? top->callback : kind;
        item.line = top->line;
    } else {
        item.line = self->running[(self->nesting - 1) % RECORDER_NESTING].item.line;
    }
    return item;
}

static ll_phase phase_of(const recorder *self, const running_job *job) {
    const char *kind = job->item.kind;
    if (job->lane == LL_QUEUE_TICK) {
        return self->writer.now.phase;
    }
    if (strcmp(kind, "script") == 0) {
        return LL_PHASE_SCRIPT;
    }
    bool exits = strcmp(kind, "exit") == 0 || strcmp(kind, "beforeExit") == 0;
    return exits && job->lane == LL_QUEUE_PLATFORM ? LL_PHASE_EXIT : journal_phase_of(job->lane);
}

static void set_phase(recorder *self, ll_phase phase) {
    self->writer.now.phase = (uint8_t)(self->writer.journal->is_node ? phase : LL_PHASE_NONE);
}

static void write_arrival(recorder *self, const ll_job *job, const journal_item *item) {
    writer *writer = &self->writer;
    ll_time now = recorder_now(self);
    if (writer->latest.kind == STEP_READY ||
        (writer->latest.kind == STEP_ARRIVAL && writer->latest.time == now)) {
        return;
    }
    if (self->nesting == 0 && self->runnable == 0 && now - self->idle_since >= SHORTEST_IDLE) {
        set_phase(self, LL_PHASE_POLL);
        recorder_step(self, STEP_IDLE, 0, NULL);
        if (writer->step->kind == STEP_IDLE) {
            writer->step->time = ll_time_max(self->idle_since, writer->step[-1].time);
        }
    }
    if (self->nesting == 0 && job->queue == LL_QUEUE_TIMER) {
        set_phase(self, LL_PHASE_TIMERS);
    }
    recorder_step(self, STEP_ARRIVAL, writer->depth ? writer->latest.line : item->line, item->name);
    writer_make_optional(writer); // what is cancelled at once was never there
}

static void place(recorder *self, ll_job_event event, const ll_job *job, held_job *held) {
    bool is_node = self->writer.journal->is_node;
    uint8_t lane = job->queue;
    uint64_t order = job->order;
    if (is_node) {
        order = lane == LL_QUEUE_TICK ? 0 : ll_node_place_in_line(self->loop, job);
        order = order << 32 | ++self->last_order;
    }
    if (event == LL_JOB_WAITS) {
        lane = job->heap_slot || job->queue == LL_QUEUE_TIMER_LISTS ? LANE_TIME : LANE_WORK;
        order = lane == LANE_TIME ? (uint64_t)(job->ready_at + self->skew) : ++self->last_order;
    }
    if (!held) {
        held = ll_alloc(1, sizeof *held);
        *held = (held_job){{.item = describe(self, job), .lane = NOWHERE}, NOWHERE, 0};
        table_put(&self->jobs, (uintptr_t)job, held);
    } else if (job->repeats && !is_node && is_runnable(held->stay.lane)) {
        held->next_lane = lane;
        held->next_order = order;
        return;
    } else if (lane == held->stay.lane && lane == LL_QUEUE_TIMER) {
        return;
    }
    if (event == LL_JOB_QUEUED && is_from_outside(self, job)) {
        write_arrival(self, job, &held->stay.item);
    } else {
        recorder_show_job(self);
        writer_break_busy_fold(&self->writer);
    }
    join_lane(self, held, lane, order);
}

// A job that was never in a queue, such as Node's `exit`, gets a step only if it does something.
static void start(recorder *self, const ll_job *job, held_job *held) {
    running_job running = {held ? held->stay.item : describe(self, job),
                           held ? held->stay.lane : job->queue, false, 0};
    if (!running.item.id) {
        running.item.id = ++self->last_id;
    }
    set_phase(self, phase_of(self, &running));
    recorder_enter(self, running);
    if (held) {
        recorder_show_job(self);
        leave_lane(self, held, writer_index(&self->writer));
    }
    if (held && held->next_lane != NOWHERE) {
        join_lane(self, held, held->next_lane, held->next_order);
        held->next_lane = NOWHERE;
    }
}

static void forget(recorder *self, const ll_job *job) {
    free(table_take(&self->jobs, (uintptr_t)job));
}

// The task for the `load` event is withdrawn if nobody listens, so it is shown only if it runs.
static void leave_unrun(recorder *self, held_job *held, uint32_t step) {
    leave_lane(self, held, strcmp(held->stay.item.kind, "load") == 0 ? held->stay.from : step);
}

static void cancel(recorder *self, const ll_job *job, held_job *held) {
    writer_break_busy_fold(&self->writer);
    leave_unrun(self, held, writer_index(&self->writer));
    forget(self, job);
}

// The loop's own microtasks hold their places in the engine's queue, and are found there.
static void observe_microtask(recorder *self, ll_job_event event, const ll_job *job) {
    if (event == LL_JOB_STARTS && recorder_awaits_name(self) && job->name) {
        pending_item pending = {{.kind = writer_text(&self->writer, job->name)}, STAY_FOR_GOOD};
        recorder_name_microtask(self, &pending);
    }
}

void jobs_observe(void *context, ll_job_event event, const ll_job *job) {
    recorder *self = context;
    if (job->queue == LL_QUEUE_CONTROL || !recorder_is_on(self)) {
        return;
    }
    if (event == LL_JOB_STARTS && job->queue != LL_QUEUE_MICROTASK) {
        recorder_count_task(self, job);
        self->reference->changes_page |= job->queue == LL_QUEUE_RENDERING;
    }
    if (!recorder_writes(self)) {
        return;
    }
    held_job *held = table_get(&self->jobs, (uintptr_t)job);
    if (job->queue == LL_QUEUE_MICROTASK) {
        observe_microtask(self, event, job);
    } else if (event == LL_JOB_STARTS) {
        start(self, job, held);
    } else if (event == LL_JOB_ENDS) {
        recorder_leave(self);
        if (held && !ll_job_is_pending(job)) {
            forget(self, job);
        }
    } else if (event == LL_JOB_CANCELLED) {
        if (held) {
            cancel(self, job, held);
        }
    } else {
        place(self, event, job, held);
    }
}

void jobs_close(recorder *self) {
    for (size_t i = 0; i < self->jobs.capacity; i++) {
        held_job *held = self->jobs.slots[i].value;
        if (held) {
            leave_unrun(self, held, STAY_FOR_GOOD);
            free(held);
        }
    }
    table_clear(&self->jobs);
}
