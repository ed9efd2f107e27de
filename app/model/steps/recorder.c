#include "app/model/steps/recorder.h"

#include <stdlib.h>
#include <string.h>

const char RECORDER_DONE[] = "done", RECORDER_TIME_IS_UP[] = "time is up";
const char RECORDER_TOO_SLOW[] = "20 s of real time";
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
    return self->level != RECORD_WITNESS && recorder_is_on(self);
}

ll_time recorder_now(const recorder *self) {
    return ll_time_max(self->writer.now.time, ll_loop_now(self->loop) + self->skew);
}

// ---- The witness and the limits

const witness_event *recorder_witness(recorder *self, const char *text, size_t length) {
    witness *witness = self->witness;
    ll_time now = ll_loop_now(self->loop);
    if (self->level == RECORD_WITNESS) {
        witness_add(witness, self->history, now, text, length);
        limit(self, witness->count >= MOST_EVENTS, "700,000 tasks and logs");
        limit(self, witness->text_bytes >= MOST_OUTPUT_BYTES, "16 MB of output");
        return NULL;
    }
    if (self->events == witness->count && witness->cut) {
        recorder_end(self, witness->cut);
        return NULL;
    }
    const witness_event *event =
        self->events < witness->count ? &witness->events[self->events++] : NULL;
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
    self->history = witness_mix(self->history, 0);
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
        self->history = witness_mix_name(witness_mix(self->history, job->queue), job->name);
        recorder_witness(self, NULL, 0);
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
    self->writer.now.lane = job ? job->lane : LL_QUEUE_CONTROL;
}

static void start(recorder *self, running_job *job) {
    job->has_step = true;
    show_running(self);
    begin(self, STEP_START, job->item.line, job->item.name);
    writer_set_detail(&self->writer, job->item.kind);
}

void recorder_reveal(recorder *self) {
    running_job *job = innermost(self);
    if (recorder_awaits_name(self)) {
        recorder_name_microtask(self, &(promise_ticket){.since = STAY_FOR_GOOD});
    } else if (job && !job->has_step) {
        start(self, job);
    }
}

bool recorder_step(recorder *self, step_kind kind, uint32_t line, const char *name) {
    recorder_reveal(self);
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

promise_ticket recorder_ticket(recorder *self, const char *name, const char *kind, uint32_t line) {
    return (promise_ticket){{name, writer_text(&self->writer, kind), ++self->last_id, line},
                            writer_index(&self->writer)};
}

void recorder_void_ticket(recorder *self, promise_ticket *ticket, uint32_t step) {
    writer_add_stay(&self->writer, &(journal_stay){ticket->item, ticket->item.id, ticket->since,
                                                   step, LANE_PROMISE});
    ticket->since = STAY_FOR_GOOD;
}

void recorder_expect_microtask(recorder *self, uint32_t queued) {
    recorder_enter(self, (running_job){.lane = LL_QUEUE_MICROTASK, .queued = queued});
}

bool recorder_awaits_name(const recorder *self) {
    const running_job *job = innermost((recorder *)self);
    return job && job->lane == LL_QUEUE_MICROTASK && !job->has_step;
}

// One that was still in the queue when recording ended is named all the same, and stays there.
void recorder_name_microtask(recorder *self, promise_ticket *ticket) {
    writer *writer = &self->writer;
    running_job *job = innermost(self);
    recorder_void_ticket(self, ticket, job->queued);
    job->item = ticket->item;
    job->item.id = job->item.id ? job->item.id : ++self->last_id;
    job->item.kind = job->item.kind ? job->item.kind : writer_text(writer, "promise job");
    job->item.name = job->item.name ? job->item.name : job->item.kind;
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
    if (was_real && self->level != RECORD_WITNESS) {
        recorder_reveal(self);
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
    self->history = witness_mix_output(self->history, level, text, length);
    const witness_event *plain = recorder_witness(self, text, length);
    if (self->level == RECORD_WITNESS || self->ending) {
        return;
    }
    writer *writer = &self->writer;
    const live_frame *top = writer_top(writer);
    if (!top || !top->is_host || !pthread_equal(pthread_self(), self->thread)) {
        recorder_step(self, STEP_OUTPUT, self->nesting ? writer->latest.line : 0, NULL);
    }
    writer_notice(writer);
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

void recorder_open(recorder *self, record_level level, witness *witness) {
    *self = (recorder){
        .watcher = {take_log, take_paint}, .level = level, .witness = witness, .horizon = LL_NEVER};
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
    writer->now.item = cut ? writer->latest.item : 0;
    writer->now.lane = cut ? writer->latest.lane : LL_QUEUE_CONTROL;
    if (!cut) {
        writer->now.phase = writer->journal->is_node ? LL_PHASE_EXIT : LL_PHASE_NONE;
    }
    writer->now.time = ll_time_max(writer->now.time, self->idle_since);
    if (cut) {
        writer->now.time = ll_time_max(writer->now.time, self->ended_at + self->skew);
    }
    writer_begin(writer, STEP_END, cut && writer->depth ? writer->latest.line : 0, NULL);
    writer_set_detail(writer, cut && cut != RECORDER_TIME_IS_UP ? cut : "");
    writer->step->count = cut == RECORDER_TIME_IS_UP;
    while (!cut && writer->depth > 0) {
        writer_pop(writer);
    }
}

journal *recorder_close(recorder *self, int status) {
    const char *cut = self->ending == RECORDER_DONE ? NULL : self->ending;
    witness *witness = self->witness;
    if (self->level == RECORD_WITNESS) {
        witness->history = self->history;
        witness->cut = cut;
        bool was_busy =
            cut == TOO_MANY_MICROTASKS || cut == TOO_MANY_CALLS || cut == RECORDER_TOO_SLOW;
        witness->busy_until = was_busy ? self->ended_at : 0;
        witness->status = status;
    } else if (!cut) {
        self->diverged |= self->history != witness->history || status != witness->status;
    }
    jobs_close(self);
    write_end(self, cut);
    journal *journal = writer_close(&self->writer);
    journal->status = status;
    journal->is_checked = !self->diverged;
    journal->worst_skew = self->worst_skew;
    if (self->level == RECORD_WITNESS || (self->diverged && self->level == RECORD_PROBES)) {
        journal_destroy(journal);
        return NULL;
    }
    return journal;
}
