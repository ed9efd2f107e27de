// The probe marks only where each task begins, and how long its thread slept since the mark before.
// So a task is known to be over at the next mark, and is put on its track only then, unless it has
// lasted so long that it must be shown. assets/node/observer.cjs has the other half.
#include <stdlib.h>

#include "app/real/node/account.h"
#include "app/real/node/pool.h"
#include "app/real/node/program.h"
#include "loop/memory.h"

// An idle loop is woken within 40 ms, to mark that it is idle.
#define SURELY_RUNNING (70 * LL_MS)
#define LONGEST_TIME (LL_SECOND * 3600 * 24 * 365)

// As in assets/node/marks.cjs. After its kind and time, a mark has these values.
typedef enum {
    MARK_TASK,          // the time slept, and its kind of task
    MARK_ROUND,         // the time slept, the round's number, and the connections accepted so far
    MARK_TICKS,         // (the task's first)
    MARK_FLOOD,         // (of ticks. The rest of the round is not marked)
    MARK_COARSE,        // whether only rounds are marked from now on
    MARK_SUBMIT,        // the job's id, its kind of task, and the size of the pool
    MARK_DONE,          // the job's id
    MARK_END,           // (of a worker)
    MARK_WORK_START,    // the id of injected work
    MARK_WORK_PROGRESS, // the id, and the time done
    MARK_WORK_END,      // the id, and whether it was stopped
} mark_kind;

enum { MARK_VALUES = 3, THREADS = 17, TASK_KINDS = 32 };

typedef struct {
    const char *name; // NULL for none, and for the probe's own
    ll_queue queue;
} task_kind;

typedef struct {
    ll_track *track; // NULL until it is needed
    bool is_coarse;
    ll_time stretch_start, stretch_end; // the start is LL_NEVER between stretches

    task_kind task;
    ll_time start, ticks_start; // the second is LL_NEVER before its first tick
    ll_time flood_counted;      // up to when; LL_NEVER if it is no flood
    size_t open_spans;
} thread;

struct program_marks {
    program *owner;
    task_kind kinds[TASK_KINDS];
    thread threads[THREADS];
    pool_tracks *pool;
};

static ll_queue queue_of_phase(json_text phase) {
    if (json_text_is(phase, "timers")) {
        return LL_QUEUE_TIMER;
    }
    if (json_text_is(phase, "check")) {
        return LL_QUEUE_CHECK;
    }
    return json_text_is(phase, "script") ? LL_QUEUE_PLATFORM : LL_QUEUE_POLL;
}

program_marks *marks_create(program *owner, json_text tasks) {
    program_marks *self = ll_alloc(1, sizeof *self);
    self->owner = owner;
    self->pool = pool_tracks_create(owner->record, measure_account(owner->measure));
    json_cursor task = json_items(tasks);
    for (size_t i = 0; i < TASK_KINDS && json_next_item(&task); i++) {
        json_cursor part = json_items(task.value);
        char *name = json_text_string(json_next_item(&part) ? part.value : (json_text){0});
        self->kinds[i].name = *name ? ll_record_intern(owner->record, name) : NULL;
        self->kinds[i].queue = queue_of_phase(json_next_item(&part) ? part.value : (json_text){0});
        free(name);
    }
    for (size_t i = 0; i < THREADS; i++) {
        self->threads[i].stretch_start = LL_NEVER;
    }
    self->threads[0].track = ll_record_main_track(owner->record);
    return self;
}

// ---- Tasks

static bool is_main(const program_marks *self, const thread *thread) {
    return thread == self->threads;
}

static void end_stretch(program_marks *self, thread *thread) {
    if (thread->stretch_start == LL_NEVER) {
        return;
    }
    ll_track_end_stretch(thread->track, thread->stretch_end);
    if (is_main(self, thread)) {
        account_add_stretch(measure_account(self->owner->measure), thread->stretch_start,
                            thread->stretch_end);
    }
    thread->stretch_start = LL_NEVER;
}

static void open_span(thread *thread, ll_time start, const char *name, ll_span_kind kind) {
    ll_track_begin(thread->track, &(ll_span){.start = start,
                                             .queued_at = start,
                                             .name = name,
                                             .kind = (uint8_t)kind,
                                             .queue = (uint8_t)thread->task.queue});
    thread->open_spans++;
}

// Puts the task on the track, as far as it is known by `now`.
static void show_task(program_marks *self, thread *thread, ll_time now) {
    if (thread->stretch_start == LL_NEVER) {
        thread->stretch_start = thread->start;
        ll_track_begin_stretch(thread->track, thread->start);
    }
    if (thread->open_spans == 0) {
        open_span(thread, thread->start, thread->task.name, LL_SPAN_TASK);
    }
    bool is_flood = thread->flood_counted != LL_NEVER;
    if (thread->open_spans == 1 && thread->ticks_start <= now) {
        open_span(thread, thread->ticks_start,
                  is_flood ? "a flood of ticks" : "ticks and microtasks", LL_SPAN_MICROTASKS);
    }
    if (is_flood && is_main(self, thread) && now > thread->flood_counted) {
        account *account = measure_account(self->owner->measure);
        account->flood += account_part(account, thread->flood_counted, now);
        thread->flood_counted = now;
    }
}

static void end_task(program_marks *self, thread *thread, ll_time end) {
    if (!thread->task.name) {
        return;
    }
    thread->stretch_end = end = ll_time_max(end, thread->start);
    show_task(self, thread, end);
    for (; thread->open_spans > 0; thread->open_spans--) {
        ll_track_end(thread->track, end);
    }
    account *account = measure_account(self->owner->measure);
    if (is_main(self, thread)) {
        account->busy += account_part(account, thread->start, end);
    } else {
        account->in_workers += account_part(account, thread->start, end);
    }
    thread->task.name = NULL;
}

static void begin_task(thread *thread, task_kind kind, ll_time start) {
    thread->task = kind;
    thread->start = start;
    thread->ticks_start = thread->flood_counted = LL_NEVER;
}

// `awake_until` is when the thread would have made this mark, had it not slept.
static void end_round(program_marks *self, thread *thread, ll_time at, ll_time awake_until) {
    static const task_kind whole_round = {"callbacks", LL_QUEUE_POLL};
    // A round sleeps before most of its work.
    if (thread->task.name == whole_round.name && thread->open_spans == 0) {
        thread->start = ll_time_min(at, thread->start + at - awake_until);
        awake_until = at;
    }
    end_task(self, thread, awake_until);
    end_stretch(self, thread);
    if (thread->is_coarse) {
        begin_task(thread, whole_round, at);
    }
}

static void end_thread(program_marks *self, thread *thread, ll_time at) {
    end_task(self, thread, at);
    end_stretch(self, thread);
    thread->is_coarse = false;
    if (thread->track && !is_main(self, thread)) {
        ll_track_close(thread->track);
        thread->track = NULL;
    }
}

// ---- Reading

static ll_time from_microseconds(double value) {
    return (ll_time)fmin(fmax(value * LL_US, 0), (double)LONGEST_TIME);
}

static uint64_t count_of(double value) {
    return (uint64_t)fmin(fmax(value, 0), 0x1p53);
}

static task_kind kind_at(const program_marks *self, double index) {
    return index >= 0 && index < TASK_KINDS ? self->kinds[(size_t)index] : (task_kind){0};
}

static void apply_to_thread(program_marks *self, thread *thread, mark_kind kind, ll_time time,
                            const double values[MARK_VALUES]) {
    ll_time at = run_time_of(self->owner, time);
    ll_time slept = from_microseconds(values[0]);
    switch (kind) {
    case MARK_TASK:
        end_task(self, thread, run_time_of(self->owner, time - slept));
        if (slept > 0) {
            end_stretch(self, thread);
        }
        begin_task(thread, kind_at(self, values[1]), at);
        break;
    case MARK_ROUND:
        end_round(self, thread, at, run_time_of(self->owner, time - slept));
        break;
    case MARK_TICKS:
        thread->ticks_start = at;
        break;
    case MARK_FLOOD:
        thread->flood_counted = ll_time_min(thread->ticks_start, at);
        break;
    case MARK_COARSE:
        thread->is_coarse = values[0] > 0;
        if (!thread->is_coarse && thread->open_spans == 0) {
            thread->task.name = NULL;
        }
        break;
    case MARK_END:
        end_thread(self, thread, at);
        break;
    default:
        break;
    }
}

static void apply_to_main(program_marks *self, mark_kind kind, ll_time at,
                          const double values[MARK_VALUES]) {
    uint64_t id = count_of(values[0]);
    switch (kind) {
    case MARK_ROUND:
        self->owner->run.accepted = count_of(values[2]);
        program_lock(self->owner)->rounds = count_of(values[1]);
        program_unlock(self->owner);
        break;
    case MARK_SUBMIT:
        pool_tracks_submit(self->pool, id, kind_at(self, values[1]).name,
                           (unsigned)fmin(fmax(values[2], 1), POOL_LARGEST), at);
        break;
    case MARK_DONE:
        pool_tracks_finish(self->pool, id, at);
        break;
    case MARK_FLOOD:
    case MARK_COARSE:
        pool_tracks_forget(self->pool, at); // their ends will go unseen
        break;
    case MARK_WORK_START:
        work_report(self->owner, id, WORK_STARTED, at, 0);
        break;
    case MARK_WORK_PROGRESS:
        work_report(self->owner, id, WORK_PROGRESSED, at, from_microseconds(values[1]));
        break;
    case MARK_WORK_END:
        work_report(self->owner, id, values[1] > 0 ? WORK_STOPPED : WORK_ENDED, at, 0);
        break;
    default:
        break;
    }
}

// False if the list ends first.
static bool read_numbers(json_cursor *list, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!json_next_item(list)) {
            return false;
        }
        numbers[i] = json_text_number(list->value);
    }
    return true;
}

void marks_read(program_marks *self, json_text message) {
    double index = json_text_number(json_member(message, "thread"));
    if (index < 0 || index >= THREADS) {
        return;
    }
    thread *thread = &self->threads[(size_t)index];
    json_cursor list = json_items(json_member(message, "marks"));
    for (double mark[2 + MARK_VALUES]; read_numbers(&list, mark, LL_COUNT(mark));) {
        if (mark[0] < 0 || mark[0] > MARK_WORK_END) {
            continue;
        }
        if (!thread->track) {
            thread->track = ll_record_open_track(self->owner->record, LL_TRACK_WORKER, "Worker");
        }
        ll_time time = from_microseconds(mark[1]);
        apply_to_thread(self, thread, (mark_kind)mark[0], time, mark + 2);
        if (is_main(self, thread)) {
            apply_to_main(self, (mark_kind)mark[0], run_time_of(self->owner, time), mark + 2);
        }
    }
}

void marks_tick(program_marks *self, ll_time now) {
    for (thread *each = self->threads; each < self->threads + THREADS; each++) {
        if (each->task.name && now - each->start > SURELY_RUNNING) {
            show_task(self, each, now);
        }
    }
    pool_tracks_tick(self->pool, now);
}

ll_time marks_task_start(const program_marks *self) {
    return self->threads[0].open_spans > 0 ? self->threads[0].start : LL_NEVER;
}

void marks_destroy(program_marks *self, ll_time now) {
    for (thread *each = self->threads; each < self->threads + THREADS; each++) {
        end_thread(self, each, now);
    }
    pool_tracks_destroy(self->pool, now);
    free(self);
}
