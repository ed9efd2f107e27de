// A worker's thread: a loop and an engine of its own. What it has to tell its parent, apart from
// messages, travels as jobs for the parent's poll phase.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/node/threads/threads.h"

enum { MAX_WORKERS = 64, EXIT_TERMINATED = 1 };

typedef struct {
    ll_job job;
    worker_thread *from;
    node *parent;
    message *error;
    ll_log_level level;
    bool asks_ack;
    size_t length;
    char text[];
} notice;

static void release_notice(ll_job *job) {
    notice *self = (notice *)job;
    if (self->error) {
        message_free(self->error);
    }
    engine_account(self->parent->engine, -(ptrdiff_t)(sizeof(*self) + self->length));
    free(self);
}

static notice *new_notice(worker_thread *self, engine *engine, const char *name,
                          void (*run)(ll_loop *, ll_job *), size_t length) {
    notice *made = ll_alloc(1, sizeof(*made) + length);
    *made = (notice){.job = {.run = run, .release = release_notice, .name = name},
                     .from = self,
                     .parent = self->parent,
                     .length = length};
    engine_account(engine, (ptrdiff_t)(sizeof(*made) + length));
    return made;
}

static void send_notice(notice *self) {
    ll_loop_post(self->parent->loop, &self->job, LL_QUEUE_POLL);
}

static worker_output *output_for(worker_thread *self, ll_log_level level) {
    return &self->outputs[level != LL_LOG_OUTPUT];
}

// As in Node, a worker's next output waits until its own loop has heard that the last has arrived.
static void print_output(ll_loop *loop, ll_job *job) {
    (void)loop;
    const notice *self = (notice *)job;
    node_write(self->parent->engine, self->level, self->text, self->length);
    if (self->asks_ack) {
        ll_loop_post(self->from->loop, &output_for(self->from, self->level)->ack, LL_QUEUE_POLL);
    }
}

static void send_held(worker_output *self, bool asks_ack) {
    for (ll_job *job = self->first, *next = NULL; job; job = next) {
        next = job->next;
        ((notice *)job)->asks_ack = asks_ack && !next;
        send_notice((notice *)job);
    }
    self->first = self->last = NULL;
}

static void on_acknowledged(ll_loop *loop, ll_job *job) {
    worker_output *self = (worker_output *)job;
    self->is_waiting = self->first != NULL;
    if (!self->is_waiting) {
        ll_loop_unhold(loop);
    }
    send_held(self, true);
}

void worker_write(worker_thread *self, engine *engine, ll_log_level level, const char *text,
                  size_t length) {
    notice *output = new_notice(self, engine, "worker's output", print_output, length);
    output->level = level;
    memcpy(output->text, text, length);
    worker_output *out = output_for(self, level);
    if (out->last) {
        out->last->next = &output->job;
    } else {
        out->first = &output->job;
    }
    out->last = &output->job;
    if (!out->is_waiting) {
        out->is_waiting = true;
        ll_loop_hold(self->loop);
        send_held(out, true);
    }
}

static void send_all_held(worker_thread *self) {
    for (size_t i = 0; i < LL_COUNT(self->outputs); i++) {
        send_held(&self->outputs[i], false);
    }
}

static void emit_event(ll_loop *loop, ll_job *job) {
    (void)loop;
    notice *self = (notice *)job;
    scope s;
    scope_begin(&s, self->parent->engine);
    JSValueConst error = self->error ? thrown_read(&s, self->error) : JS_UNDEFINED;
    worker_emit(&s, self->from->object, self->error ? "error" : "online", error);
    self->error = NULL;
    scope_end(&s);
}

void worker_report_online(scope *s) {
    send_notice(new_notice(node_of(s)->worker, s->engine, "worker online", emit_event, 0));
}

void worker_report_error(scope *s, JSValueConst error) {
    send_all_held(node_of(s)->worker);
    message *written = thrown_write(s, error);
    if (written) {
        notice *report = new_notice(node_of(s)->worker, s->engine, "worker error", emit_event, 0);
        report->error = written;
        send_notice(report);
    }
}

void worker_set_exit_code(worker_thread *self, int code) {
    self->exit_code = code;
    self->has_exited = true;
}

static void end_thread(void *context) {
    node *inside = context;
    worker_thread *self = inside->worker;
    ll_loop_quit(self->loop);
    if (self->has_exited) {
        send_all_held(self);
    }
    node_destroy(inside);
    ll_loop_post(self->parent->loop, &self->ended, LL_QUEUE_POLL);
}

static void run_thread(void *context) {
    worker_thread *self = context;
    node_process *process = self->parent->process;
    if (!ll_loop_charge(self->loop, NODE_WORKER_START_COST)) {
        ll_loop_post(self->parent->loop, &self->ended, LL_QUEUE_POLL);
        return;
    }
    node *inside = node_create(process, self->loop, self->source, self, self->parent->engine);
    page_run_loop(process->page, self->loop, end_thread, inside);
}

void worker_keep_alive(worker_thread *self, bool keeps) {
    if (self->is_unref == keeps) {
        self->is_unref = !keeps;
        node_hold_loop(self->parent, keeps);
    }
}

// On the parent's thread, once the worker's has been joined or has failed to start.
static void free_thread(worker_thread *self) {
    worker_thread **link = &self->parent->children;
    while (*link != self) {
        link = &(*link)->sibling;
    }
    *link = self->sibling;
    self->parent->process->workers--;
    worker_keep_alive(self, false);
    if (self->data) {
        message_free(self->data);
    }
    if (self->end) {
        channel_close(self->end);
    }
    for (size_t i = 0; i < LL_COUNT(self->outputs); i++) {
        for (ll_job *lost = self->outputs[i].first, *next = NULL; lost; lost = next) {
            next = lost->next;
            release_notice(lost);
        }
    }
    ll_loop_destroy(self->loop);
    script_free(self->source);
    worker_forget_thread(self->parent->engine, self->object);
    JS_FreeValue(engine_js(self->parent->engine), self->object);
    free(self);
}

static void join_thread(worker_thread *self) {
    ll_seat_join(ll_loop_seat(self->loop), ll_loop_seat(self->parent->loop));
}

static void emit_exit(ll_loop *loop, ll_job *job) {
    (void)loop;
    worker_thread *self = (worker_thread *)job;
    scope s;
    scope_begin(&s, self->parent->engine);
    worker_emit(&s, self->object, "exit", number_value(self->exit_code));
    scope_end(&s);
}

static void release_ended(ll_job *job) {
    join_thread((worker_thread *)job);
    free_thread((worker_thread *)job);
}

worker_thread *worker_spawn(scope *s, JSValueConst object, script_source *source, message *data,
                            channel_end *end) {
    node *parent = node_of(s);
    ll_record *record = page_record(parent->process->page);
    worker_thread *self = ll_alloc(1, sizeof(*self));
    *self = (worker_thread){
        .ended = {.run = emit_exit, .release = release_ended, .name = "worker exit"},
        .parent = parent,
        .sibling = parent->children,
        .object = JS_DupValue(s->js, object),
        .source = source,
        .data = data,
        .end = end,
        .id = ++parent->process->last_thread_id,
        .exit_code = EXIT_TERMINATED,
        .is_unref = true};
    self->loop = ll_loop_create(&ll_node_policy, ll_loop_clock(parent->loop),
                                ll_record_open_track(record, LL_TRACK_WORKER, "Worker"));
    for (size_t i = 0; i < LL_COUNT(self->outputs); i++) {
        self->outputs[i].ack = (ll_job){.run = on_acknowledged, .name = "output written"};
    }
    parent->children = self;
    if (++parent->process->workers > MAX_WORKERS ||
        !ll_seat_spawn(ll_loop_seat(self->loop), run_thread, self)) {
        free_thread(self);
        engine_exceed(s->engine, "too many threads: the script has more than 64 workers at once");
        scope_hold(s, engine_throw_stop(s->engine));
        return NULL;
    }
    worker_keep_alive(self, true);
    return self;
}

void workers_end_all(node *parent) {
    for (worker_thread *child = parent->children; child; child = child->sibling) {
        ll_loop_quit(child->loop);
    }
    // Each thread's last act is to post a job, whose release joins it.
    while (parent->children) {
        ll_loop_clear(parent->loop);
        if (parent->children) {
            ll_seat_wait(ll_loop_seat(parent->loop), ll_loop_now(parent->loop) + LL_MS);
        }
    }
}
