#include "app/model/steps/recorder.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "render/draw/hash.h"

const char RECORDER_DONE[] = "done", RECORDER_TIME_IS_UP[] = "time is up";
const char RECORDER_TOO_SLOW[] = "20 s of real time";
const char RECORDER_STALLED[] = "5 s in which the virtual clock stands still";
const char RECORDER_REAL_TIME_IS_UP[] = "--for, in real time";
static const char TOO_MANY_MICROTASKS[] = "1.5 million microtasks";
static const char TOO_MANY_CALLS[] = "250 million calls and jumps";

enum {
    MOST_TASKS = 100000,
    MOST_MICROTASKS = 1500000,
    MOST_ENGINE_STEPS = 250000000,
    MOST_EVENTS = 700000,
    MOST_OUTPUT_BYTES = 16 << 20,
    TASKS_OF_AN_ENDLESS_SCRIPT = 100,
};

void recorder_end(recorder *self, const char *reason) {
    if (atomic_compare_exchange_strong(&self->ending, &(const char *){NULL}, reason)) {
        self->ended_at = ll_clock_now(self->clock);
    }
}

bool recorder_was_too_slow(const char *ending) {
    return ending == RECORDER_TOO_SLOW || ending == RECORDER_STALLED ||
           ending == RECORDER_REAL_TIME_IS_UP;
}

static void limit(recorder *self, bool reached, const char *what) {
    if (reached) {
        recorder_end(self, what);
    }
}

bool recorder_is_on(recorder *self) {
    if (self->ending) {
        return false;
    }
    limit(self, self->writer.full, self->writer.full);
    return !self->writer.full && !ll_loop_is_quitting(self->loop);
}

bool recorder_writes(recorder *self) {
    return self->level != RECORD_REFERENCE && recorder_is_on(self);
}

ll_time recorder_now(const recorder *self) {
    return ll_time_max(self->writer.now.time, ll_loop_now(self->loop) + self->skew);
}

// ---- The reference run and the limits

const reference_event *recorder_check_event(recorder *self, const char *text, size_t length) {
    reference_run *reference = self->reference;
    ll_time now = ll_loop_now(self->loop);
    if (self->level == RECORD_REFERENCE) {
        reference_run_add(reference, self->history, now, text, length);
        limit(self, reference->count >= MOST_EVENTS, "700,000 tasks and logs");
        limit(self, reference->text_bytes >= MOST_OUTPUT_BYTES, "16 MB of output");
        return NULL;
    }
    if (self->events == reference->count && reference->cut) {
        recorder_end(self, reference->cut);
        return NULL;
    }
    const reference_event *event =
        self->events < reference->count ? &reference->events[self->events++] : NULL;
    self->diverged |= !event || event->history != self->history;
    limit(self, self->diverged && self->level == RECORD_PROBES, RECORDER_DONE);
    if (!event || self->diverged) {
        return NULL;
    }
    self->skew = event->time - now;
    self->worst_skew = ll_time_max(self->worst_skew, llabs(self->skew));
    return event;
}

static void count_microtask(recorder *self) {
    self->history = hash_mix(self->history, 0);
    limit(self, ++self->microtasks * self->weight >= MOST_MICROTASKS, TOO_MANY_MICROTASKS);
}

// A script that is still running task after task at the horizon is taken to be endless.
void recorder_count_task(recorder *self, const ll_job *job) {
    if (job->queue == LL_QUEUE_TICK) {
        count_microtask(self);
        return;
    }
    limit(self, ++self->tasks * self->weight > MOST_TASKS, "100,000 tasks");
    limit(self, self->tasks > TASKS_OF_AN_ENDLESS_SCRIPT && ll_loop_now(self->loop) > self->horizon,
          "a minute and 100 tasks");
    if (!self->ending) {
        self->history =
            hash_bytes(hash_mix(self->history, job->queue), job->name, strlen(job->name));
        recorder_check_event(self, NULL, 0);
    }
}

void recorder_count_engine_steps(recorder *self, unsigned count) {
    self->engine_steps += count;
    limit(self, self->engine_steps * self->weight >= MOST_ENGINE_STEPS, TOO_MANY_CALLS);
}

// ---- Steps

static running_job *innermost(recorder *self) {
    return self->nesting ? &self->running[(self->nesting - 1) % RECORDER_NESTING] : NULL;
}

static bool begin(recorder *self, step_kind kind, uint32_t line, const char *name) {
    self->writer.now.time = recorder_now(self);
    bool is_new = writer_begin(&self->writer, kind, line, name);
    if (is_new && self->step_began) {
        self->step_began(self->engine,
                         kind == STEP_START && self->writer.now.lane == LL_QUEUE_MICROTASK);
    }
    return is_new;
}

static void show_running(recorder *self) {
    const running_job *job = innermost(self);
    self->writer.now.item = job ? job->item.id : 0;
    self->writer.now.promise = job ? job->item.promise : 0;
    self->writer.now.lane = job ? job->lane : LL_QUEUE_CONTROL;
}

static void start(recorder *self, running_job *job) {
    job->has_step = true;
    show_running(self);
    begin(self, STEP_START, job->item.line, job->item.name);
    writer_set_detail(&self->writer, job->item.kind);
}

void recorder_show_job(recorder *self) {
    running_job *job = innermost(self);
    if (recorder_awaits_name(self)) {
        recorder_name_microtask(self, &(pending_item){.since = STAY_FOR_GOOD});
    } else if (job && !job->has_step) {
        start(self, job);
    }
}

bool recorder_step(recorder *self, step_kind kind, uint32_t line, const char *name) {
    recorder_show_job(self);
    return begin(self, kind, line, name);
}

void recorder_enter(recorder *self, running_job job) {
    self->nesting++;
    *innermost(self) = job;
}

void recorder_leave(recorder *self) {
    self->nesting -= self->nesting > 0;
    show_running(self);
    self->idle_since = recorder_now(self);
}

// ---- Microtasks

pending_item recorder_begin_wait(recorder *self, const char *name, const char *kind,
                                 uint32_t line) {
    return (pending_item){{name, writer_text(&self->writer, kind), ++self->last_id, line},
                          writer_index(&self->writer)};
}

void recorder_end_wait(recorder *self, pending_item *pending, uint32_t step) {
    writer_add_stay(&self->writer, &(journal_stay){pending->item, pending->item.id, pending->since,
                                                   step, LANE_PROMISE});
    pending->since = STAY_FOR_GOOD;
}

void recorder_expect_microtask(recorder *self, uint32_t queued) {
    recorder_enter(self, (running_job){.lane = LL_QUEUE_MICROTASK, .queued = queued});
}

bool recorder_awaits_name(const recorder *self) {
    const running_job *job = innermost((recorder *)self);
    return job && job->lane == LL_QUEUE_MICROTASK && !job->has_step;
}

// One that was still in the queue when recording ended is named all the same, and stays there.
void recorder_name_microtask(recorder *self, pending_item *pending) {
    writer *writer = &self->writer;
    running_job *job = innermost(self);
    assert(job && job->lane == LL_QUEUE_MICROTASK);
    recorder_end_wait(self, pending, job->queued);
    job->item = pending->item;
    if (!job->item.id) {
        job->item.id = ++self->last_id;
    }
    if (!job->item.kind) {
        job->item.kind = writer_text(writer, "promise job");
    }
    if (!job->item.name) {
        job->item.name = job->item.kind;
    }
    if (!job->item.line && job->queued != STAY_FOR_GOOD && self->level == RECORD_PROBES) {
        job->item.line = writer->journal->steps[job->queued].line;
    }
    bool runs = recorder_is_on(self);
    job->has_step = true;
    if (runs) {
        start(self, job);
    }
    writer_add_stay(writer, &(journal_stay){job->item, ++self->last_order, job->queued,
                                            runs ? writer_index(writer) : STAY_FOR_GOOD,
                                            LL_QUEUE_MICROTASK});
}

void recorder_end_microtask(recorder *self, bool was_real) {
    if (was_real && self->level != RECORD_REFERENCE) {
        recorder_show_job(self);
    }
    if (was_real && recorder_is_on(self)) {
        count_microtask(self);
    }
    recorder_leave(self);
}

// ---- The page

static void take_log(page_watcher *watcher, ll_log_level level, const char *text, size_t length) {
    recorder *self = (recorder *)watcher;
    if (self->ending) {
        return;
    }
    self->history = history_add_output(self->history, level, text, length);
    const reference_event *plain = recorder_check_event(self, text, length);
    if (self->level == RECORD_REFERENCE || self->ending) {
        return;
    }
    writer *writer = &self->writer;
    const live_frame *top = writer_top(writer);
    if (!top || !top->is_host || !pthread_equal(pthread_self(), self->thread)) {
        recorder_step(self, STEP_OUTPUT, self->nesting ? writer->latest.line : 0, NULL);
    }
    writer_break_busy_fold(writer);
    writer_log(writer, level, plain ? plain->text : text, plain ? plain->length : length);
}

static void take_paint(page_watcher *watcher, const draw_list *picture) {
    recorder *self = (recorder *)watcher;
    if (!recorder_writes(self) || !self->writer.journal->has_page) {
        return;
    }
    // A page is first shown before its script runs, in no frame.
    if (self->nesting > 0) {
        recorder_step(self, STEP_PAINT, 0, NULL);
    }
    if (picture) {
        writer_add_picture(&self->writer, picture);
    }
}

void recorder_open(recorder *self, record_level level, reference_run *reference) {
    *self = (recorder){.watcher = {take_log, take_paint},
                       .level = level,
                       .reference = reference,
                       .horizon = LL_NEVER};
    writer_open(&self->writer);
    self->writer.journal->sees_calls = level == RECORD_PROBES;
}

recorder *recorder_of(const page *page) {
    page_watcher *watcher = page_watched_by(page);
    return watcher && watcher->logged == take_log ? (recorder *)watcher : NULL;
}

void recorder_attach(recorder *self, ll_loop *loop) {
    self->loop = loop;
    self->thread = pthread_self();
    ll_loop_observe(loop, jobs_observe, self);
}

// The last step's `detail` is the limit that was reached, and its `count` is 1 if time was up.
static void write_end(recorder *self, const char *cut) {
    writer *writer = &self->writer;
    writer->now.time = ll_time_max(writer->now.time, self->idle_since);
    if (cut) {
        writer->now.item = writer->latest.item;
        writer->now.lane = writer->latest.lane;
        writer->now.time = ll_time_max(writer->now.time, self->ended_at + self->skew);
    } else {
        writer->now.item = writer->now.promise = 0;
        writer->now.lane = LL_QUEUE_CONTROL;
        writer->now.phase = writer->journal->is_node ? LL_PHASE_EXIT : LL_PHASE_NONE;
    }
    writer_begin(writer, STEP_END, cut && writer->depth ? writer->latest.line : 0, NULL);
    if (cut && cut != RECORDER_TIME_IS_UP) {
        writer_set_detail(writer, cut);
    }
    writer->step->count = cut == RECORDER_TIME_IS_UP;
    while (!cut && writer->depth > 0) {
        writer_pop(writer);
    }
}

journal *recorder_close(recorder *self, int status) {
    const char *cut = self->ending == RECORDER_DONE ? NULL : self->ending;
    reference_run *reference = self->reference;
    if (self->level == RECORD_REFERENCE) {
        reference->history = self->history;
        reference->cut = cut;
        bool was_busy =
            cut == TOO_MANY_MICROTASKS || cut == TOO_MANY_CALLS || recorder_was_too_slow(cut);
        reference->busy_until = was_busy ? self->ended_at : 0;
        reference->status = status;
    } else if (!cut) {
        self->diverged |= self->history != reference->history || status != reference->status;
    }
    jobs_close(self);
    write_end(self, cut);
    journal *journal = writer_close(&self->writer);
    journal->status = status;
    journal->is_checked = !self->diverged;
    journal->worst_skew = self->worst_skew;
    if (self->level == RECORD_REFERENCE || (self->diverged && self->level == RECORD_PROBES)) {
        journal_destroy(journal);
        return NULL;
    }
    return journal;
}
