// Injected work, which work.js does and reports on, and the stop that ends any freeze.
#include "app/real/chromium/tab.h"
#include "loop/clock.h"
#include "loop/memory.h"

enum { STOP_PATIENCE_S = 3 };

// A shorter task will end by itself, and may be the page's own animation loop.
#define WORTH_ENDING LL_LONG_TASK

typedef struct {
    uint64_t id, row; // the page's name for it, and the record's
    way way;
    ll_time amount, piece;
    bool spans_pause; // so its times cannot be told
} workload;

struct tab_work {
    workload going[TAB_MOST_WORKS];
    size_t count;
    uint64_t injected;
    uint64_t in_worker; // the id of the last that began there
    ll_time last_start;
    bool is_stopping;       // until the page has heard of it
    bool may_terminate;     // the running task, once for each stop
    bool is_terminating;    // until that is answered
    ll_time stopping_since; // in wall time
    bool stops_workers;
};

tab_work *workload_create(void) {
    return ll_alloc(1, sizeof(tab_work));
}

// The live record has this one worker. The trace brings the page's own.
static ll_track *worker_track(tab *self) {
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(self->record, i)); i++) {
        if (strcmp(ll_track_name(track), "Worker") == 0) {
            return track;
        }
    }
    return ll_record_open_track(self->record, LL_TRACK_WORKER, "Worker");
}

static void end_worker_task(tab *self, ll_time at) {
    ll_span open[LL_TRACK_DEPTH];
    if (ll_track_open_spans(worker_track(self), at, open) > 0) {
        ll_track_end(worker_track(self), at);
    }
}

static void finish(tab *self, workload *work, ll_time at, bool stopped) {
    if (work->way == WAY_WORKER && work->id == self->work->in_worker) {
        end_worker_task(self, at);
    }
    ll_record_end_work(self->record, work->row, at, stopped || work->spans_pause);
    *work = self->work->going[--self->work->count];
    pthread_mutex_lock(&self->lock);
    self->shared.works--;
    pthread_mutex_unlock(&self->lock);
    tracing_note_event(self);
}

static json_t *milliseconds(ll_time time) {
    return time == LL_NEVER ? json_null() : json_real(ll_time_to_ms(time));
}

void workload_inject(tab *self, const subject_command *command) {
    way way = command->way;
    workload *work = &self->work->going[self->work->count++];
    *work = (workload){.way = way, .amount = command->amount, .piece = command->amount};
    if (ways[way].sliced) {
        work->piece = ll_time_min(command->slice, command->amount);
    }
    if (way >= WAY_FIRST_ENDLESS) {
        work->amount = LL_NEVER;
    }
    work->row = ll_record_add_work(self->record, &(ll_work){.how = ways[way].name,
                                                            .amount = work->amount,
                                                            .slice = work->piece,
                                                            .start = tab_now(self)});
    work->id = ++self->work->injected;
    input_find_targets(self);
    tab_run(self, "injectWork",
            json_pack("[Isoo]", (json_int_t)work->id, ways[way].name, milliseconds(command->amount),
                      milliseconds(work->piece)),
            NULL, 0);
    tracing_note_event(self);
}

// Also books the progress that every report holds. NULL if the work has been stopped since.
static workload *reported_work(tab *self, json_t *report) {
    for (workload *work = self->work->going; work < self->work->going + self->work->count; work++) {
        if ((json_int_t)work->id == json_integer_value(json_at(report, "id"))) {
            ll_time done = ll_time_from_ms(fmin(fmax(json_number_at(report, "done"), 0), 1e9));
            ll_record_add_progress(self->record, work->row, self->time_runs ? done : 0);
            quiet_disturb(self);
            return work;
        }
    }
    // It was queued ahead of the stop, and is holding that up in its turn.
    if (self->work->is_stopping && !self->work->is_terminating) {
        self->work->may_terminate = true;
    }
    return NULL;
}

static ll_time reported_time(tab *self, json_t *report) {
    return tab_time_of_epoch(self, json_number_at(report, "at"));
}

static const char *name_of(tab *self, const workload *work) {
    char name[40];
    if (work->piece == LL_NEVER) {
        snprintf(name, sizeof name, "%s", ways[work->way].name);
    } else {
        snprintf(name, sizeof name, "busy(%g)", ll_time_to_ms(work->piece));
    }
    return ll_record_intern(self->record, name);
}

static void begin_task(tab *self, const workload *work, ll_time at) {
    bool is_microtasks = work->way == WAY_MICROTASKS || work->way == WAY_STARVE;
    heartbeat_begin_task(self, at, name_of(self, work),
                         is_microtasks ? LL_SPAN_MICROTASKS : LL_SPAN_TASK);
}

static bool is_one_task(way way) {
    return way == WAY_LONG || way == WAY_MICROTASKS || way == WAY_SPIN || way == WAY_STARVE;
}

void workload_on_start(tab *self, json_t *report) {
    workload *work = reported_work(self, report);
    if (!work) {
        return;
    }
    ll_time at = reported_time(self, report);
    ll_record_start_work(self->record, work->row, at);
    self->work->last_start = at;
    if (is_one_task(work->way)) {
        begin_task(self, work, at);
    } else if (work->way == WAY_WORKER) {
        end_worker_task(self, at);
        ll_track_begin(worker_track(self), &(ll_span){.start = at,
                                                      .queued_at = at,
                                                      .name = name_of(self, work),
                                                      .queue = LL_QUEUE_MESSAGE});
        self->work->in_worker = work->id;
    }
}

void workload_on_task(tab *self, json_t *report) {
    workload *work = reported_work(self, report);
    if (work && work->way == WAY_HEAVY_FRAMES) {
        frames_note_animation_frame(self);
    }
    if (work && json_at(report, "ms")) {
        begin_task(self, work, reported_time(self, report));
    } else {
        heartbeat_note_boundary(self, reported_time(self, report));
    }
}

void workload_on_progress(tab *self, json_t *report) {
    reported_work(self, report);
}

void workload_on_end(tab *self, json_t *report) {
    workload *work = reported_work(self, report);
    if (!work) {
        return;
    }
    ll_time at = reported_time(self, report);
    const char *failure = json_text_at(report, "failure");
    if (failure[0]) {
        tab_note(self, "%s: %s", ways[work->way].name, failure);
        tab_set_status(self, STATUS_FAILED);
    }
    if (work->way != WAY_WORKER) {
        heartbeat_note_boundary(self, at);
    }
    finish(self, work, at, failure[0] != '\0');
}

static void finish_all(tab *self) {
    while (self->work->count > 0) {
        finish(self, self->work->going, tab_now(self), true);
    }
}

void workload_abandon(tab *self) {
    finish_all(self);
    self->work->is_stopping = self->work->may_terminate = self->work->is_terminating = false;
}

void workload_pause(tab *self) {
    for (size_t i = 0; i < self->work->count; i++) {
        self->work->going[i].spans_pause = true;
    }
}

void workload_renumber(tab *self, uint64_t dropped) {
    for (size_t i = 0; i < self->work->count; i++) {
        self->work->going[i].row -= dropped;
    }
}

bool workload_began_since(const tab *self, ll_time time) {
    return self->work->last_start > time;
}

bool workload_is_going(const tab *self) {
    return self->work->count > 0;
}

// ---- Stopping

bool workload_is_stopping(const tab *self) {
    return self->work->is_stopping;
}

static void send_stop(tab *self);

static void on_stopped(void *context, const devtools_reply *reply) {
    tab *self = context;
    // The task had ended by itself, and the termination met the stop instead.
    if (reply->error && strstr(reply->error, "terminated") && self->world[0]) {
        send_stop(self);
        return;
    }
    self->work->is_stopping = self->work->may_terminate = false;
    heartbeat_note_boundary(self, tab_now(self));
}

static void send_stop(tab *self) {
    tab_run(self, "stopWork", json_pack("[I]", (json_int_t)self->work->injected), on_stopped, 0);
}

static bool is_ignoring_stop(const tab_work *work) {
    return work->is_terminating &&
           ll_wall_now() - work->stopping_since > STOP_PATIENCE_S * LL_SECOND;
}

static void on_terminated(void *context, const devtools_reply *reply) {
    (void)reply;
    tab *self = context;
    if (is_ignoring_stop(self->work)) {
        tab_clear_trouble(self);
    }
    self->work->is_terminating = false;
    heartbeat_note_boundary(self, tab_now(self));
}

static void on_worker_free(void *context, const devtools_reply *reply) {
    tab *self = context;
    self->workers[reply->tag].is_stopping = false;
}

void workload_stop(tab *self) {
    tab_work *work = self->work;
    if (!self->world[0]) {
        return;
    }
    finish_all(self);
    if (!work->is_terminating) {
        work->stopping_since = ll_wall_now();
    }
    work->is_stopping = work->may_terminate = work->stops_workers = true;
    send_stop(self);
    for (size_t i = 0; i < TAB_MOST_WORKERS; i++) {
        if (self->workers[i].session[0]) {
            self->workers[i].is_stopping = true;
            devtools_call(&self->devtools, self->workers[i].session, "Runtime.getIsolateId", NULL,
                          on_worker_free, i);
        }
    }
    workload_tick(self);
}

static void terminate_busy_workers(tab *self) {
    self->work->stops_workers = false;
    for (size_t i = 0; i < TAB_MOST_WORKERS; i++) {
        if (self->workers[i].is_stopping) {
            devtools_call(&self->devtools, self->workers[i].session, "Runtime.terminateExecution",
                          NULL, NULL, 0);
        }
    }
}

void workload_tick(tab *self) {
    tab_work *work = self->work;
    ll_time waited = ll_wall_now() - work->stopping_since;
    if (work->stops_workers && waited > WORTH_ENDING) {
        terminate_busy_workers(self);
    }
    // A chain of yields keeps the heartbeat going, and the stop out.
    bool is_held_up = heartbeat_silence(self) > WORTH_ENDING || waited > 2 * WORTH_ENDING;
    if (work->may_terminate && is_held_up && !work->is_terminating) {
        work->may_terminate = false;
        work->is_terminating = true;
        tab_call(self, "Runtime.terminateExecution", NULL, on_terminated, 0);
    }
    pthread_mutex_lock(&self->lock);
    self->shared.stopping_since = work->is_terminating ? work->stopping_since : 0;
    pthread_mutex_unlock(&self->lock);
    if (is_ignoring_stop(work)) {
        tab_trouble(self, "the page does not answer, even to a stop%s",
                    self->setup.in_window ? ". Backspace starts it anew" : "");
    }
}
