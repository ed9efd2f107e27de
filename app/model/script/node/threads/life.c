// A thread of Node from start to end: its engine, its hooks into the loop, and its script.
#include <stdlib.h>

#include "app/base/source.h"
#include "app/base/word_list.h"
#include "app/model/script/common/common.h"
#include "app/model/script/node/threads/threads.h"
#include "app/model/script/runtime/runtime.h"

// Node sets up its streams when they are first written to.
#define FIRST_OUTPUT_TIME (5 * LL_MS)

void node_write(engine *engine, ll_log_level level, const char *text, size_t length) {
    node *self = engine_setup(engine)->state;
    if (ll_loop_is_quitting(self->loop)) {
        return; // a `finally` after process.exit()
    }
    if (!self->has_written) {
        self->has_written = true;
        ll_node_may_stall(self->loop, FIRST_OUTPUT_TIME);
    }
    if (self->worker) {
        worker_write(self->worker, engine, level, text, length);
    } else {
        engine_log(engine, level, text, length);
    }
}

// A script that has replaced process.stdout.write() gets the console's output too.
static void write_console(engine *engine, ll_log_level level, const char *text, size_t length) {
    scope s;
    scope_begin(&s, engine);
    JSValueConst output = node_of(&s)->streams[level != LL_LOG_OUTPUT];
    if (JS_IsObject(output) && scope_has_own(&s, output, scope_string(&s, "write"))) {
        scope_invoke(&s, output, "write",
                     ARGS(scope_hold(&s, JS_NewStringLen(s.js, text, length))));
    } else {
        node_write(engine, level, text, length);
    }
    scope_end(&s);
}

static char *explain_global(engine *engine, const char *name) {
    const node *self = engine_setup(engine)->state;
    if (word_list_has("require module exports __dirname __filename", name) &&
        JS_IsUndefined(self->main_module)) {
        return ll_format("%s is not defined in ES module scope", name);
    }
    if (word_list_has("window document self localStorage requestAnimationFrame requestIdleCallback "
                      "scheduler MutationObserver",
                      name)) {
        return ll_format("%s is not defined: it belongs to browsers, so run this without --node",
                         name);
    }
    return NULL;
}

// AbortSignal.timeout() does not keep the process alive.
static void start_timer(engine *engine, ll_job *job, ll_time delay) {
    job->unref = true;
    ll_node_set_timeout(engine_loop(engine), job, delay);
}

static const engine_host host = {
    .uncaught = ending_uncaught,
    .rejections = ending_rejections,
    .rejection_handled = ending_rejection_handled,
    .resolve_module = imports_resolve,
    .load_module = imports_load,
    .import_later = imports_later,
    .describe_module = imports_describe,
    .explain_global = explain_global,
    .write = write_console,
    .start_timer = start_timer,
    .call_listener = ending_call_listener,
};

static void note_race(void *context, ll_race race, const char *first, const char *second) {
    static const char *const reasons[] = {
        [LL_RACE_TIMER_IMMEDIATE] = "it depends on whether the timer's millisecond has passed",
        [LL_RACE_TIMER_IO] = "the I/O ends within a millisecond of the timer",
        [LL_RACE_TIMERS] = "the two are due within a millisecond of each other",
        [LL_RACE_IO_IMMEDIATE] = "it depends on how soon a thread of the pool gets to run",
        [LL_RACE_STALL] =
            "Node's first output takes some milliseconds, in which the timer may fall due",
    };
    const node *self = context;
    page_note(self->process->page,
              "a race: %s runs before %s here, but real Node may take either order, since %s",
              first, second, reasons[race]);
}

static void run_script(ll_loop *loop, ll_job *job) {
    node *self = (node *)job;
    scope s;
    scope_begin(&s, self->engine);
    if (self->worker) {
        worker_report_online(&s);
    }
    if (!self->source->text) { // a worker's file could not be loaded
        require_file(&s, self->source->name, JS_NULL);
        scope_end(&s);
        return;
    }
    script_source *source = scope_own_source(&s, source_copy(self->source));
    source->module = require_is_module(&s, source);
    if (!source->module) {
        require_main(&s, source);
    } else if (!s.failed) {
        ll_node_microtasks_first(loop);
        engine_run(self->engine, source);
    }
    if (self->worker) {
        ending_throw_from_tick(&s); // Node runs a worker's script in a port's listener
    }
    scope_end(&s);
}

node *node_create(node_process *process, ll_loop *loop, const script_source *source,
                  worker_thread *worker, engine *parent) {
    node *self = ll_alloc(1, sizeof(*self));
    *self = (node){.start = {.run = run_script, .name = "script"},
                   .process = process,
                   .worker = worker,
                   .source = source,
                   .loop = loop,
                   .main_module = JS_UNDEFINED,
                   .process_object = JS_UNDEFINED,
                   .streams = {JS_UNDEFINED, JS_UNDEFINED},
                   .handled_late = JS_UNDEFINED,
                   .descriptors = JS_UNDEFINED,
                   .exit_code = JS_UNDEFINED};
    self->engine =
        engine_create(&(engine_options){&host, self, process->page, loop, process->source, parent});

    common_install(self->engine);
    scope s;
    scope_begin(&s, self->engine);
    scope_store(&s, &self->modules, scope_dictionary(&s));
    scope_store(&s, &self->files, scope_dictionary(&s));
    process->install_globals(&s);
    atomics_install(&s);
    scope_end(&s);
    ll_node_set_hooks(loop,
                      &(ll_node_hooks){self, ending_before_exit, ending_loop_is_done, note_race});
    if (worker) {
        ll_node_post_last(loop, &self->start); // it is told what to run by a message to a port
    } else {
        ll_loop_post(loop, &self->start, LL_QUEUE_PLATFORM);
    }
    return self;
}

void node_destroy(node *self) {
    workers_end_all(self);
    ports_close_all(self);
    if (self->process->pool) {
        ll_pool_withdraw(self->process->pool, self->loop, ll_loop_seat(self->loop));
    }
    ll_loop_clear(self->loop);
    ll_node_set_hooks(self->loop, &(ll_node_hooks){0});
    JSValue held[] = {self->modules,        self->files,        self->main_module,
                      self->process_object, self->handled_late, self->descriptors,
                      self->streams[0],     self->streams[1]};
    for (size_t i = 0; i < LL_COUNT(held); i++) {
        JS_FreeValue(engine_js(self->engine), held[i]);
    }
    engine_destroy(self->engine);
    free(self);
}
