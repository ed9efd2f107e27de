// An engine's life, and the two doors into script: a call, and a microtask.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/internal.h"
#include "app/model/script/engine/language/language.h"
#include "app/model/script/stepping/stepper.h"
#include "loop/memory.h"

engine *engine_of(JSContext *js) {
    return JS_GetRuntimeOpaque(JS_GetRuntime(js));
}

JSContext *engine_js(const engine *engine) {
    return engine->js;
}

JSRuntime *engine_runtime(const engine *engine) {
    return engine->runtime;
}

const engine_options *engine_setup(const engine *engine) {
    return &engine->options;
}

JSValueConst engine_global(const engine *engine) {
    return engine->global;
}

console *engine_console(const engine *engine) {
    return engine->console;
}

JSValueConst engine_builtin(const engine *engine, builtin which) {
    return engine->builtins[which];
}

void *engine_state(engine *engine, const void *key, size_t size,
                   void (*release)(struct engine *engine, void *state)) {
    engine_module_state *found = table_get(&engine->states, (uintptr_t)key);
    if (!found) {
        found = ll_alloc(1, sizeof *found + size);
        found->release = release;
        found->older = engine->newest_state;
        engine->newest_state = found;
        table_put(&engine->states, (uintptr_t)key, found);
    }
    return found->state;
}

static void release_slot(engine *engine, void *slot) {
    JS_FreeValue(engine->js, *(JSValue *)slot);
}

JSValue *engine_slot(engine *engine, const void *key) {
    bool known = table_get(&engine->states, (uintptr_t)key) != NULL;
    JSValue *slot = engine_state(engine, key, sizeof *slot, release_slot);
    if (!known) {
        *slot = JS_UNDEFINED;
    }
    return slot;
}

// ---- Calls

static void step_in(engine *engine) {
    if (engine->depth++ == 0) {
        stop_recover(engine);
    }
}

static void enter_for(engine *engine, JSValueConst function) {
    step_in(engine);
    if (engine->tells_entries && engine->depth == 1) {
        engine->options.host->entered(engine, function);
    }
}

void engine_enter(engine *engine) {
    enter_for(engine, JS_UNDEFINED);
}

static void step_out(engine *engine) {
    if (--engine->depth > 0) {
        return;
    }
    if (engine->stepper) {
        stepper_stack_is_empty(engine->stepper);
    }
    if (engine->limits.cause) {
        limits_announce(engine, JS_UNDEFINED);
    }
    stop_recover(engine);
}

void engine_leave(engine *engine) {
    step_out(engine);
    if (engine->depth == 0 && engine->options.host->checkpoint_after_callback) {
        ll_loop_checkpoint(engine->options.loop);
    }
}

JSValue engine_try(engine *engine, JSValueConst function, JSValueConst self, int count,
                   JSValueConst *arguments) {
    enter_for(engine, function);
    engine->called = true;
    JSValue result = JS_Call(engine->js, function, self, count, arguments);
    engine_show_microtasks(engine);
    step_out(engine);
    return result;
}

JSValue engine_call(engine *engine, JSValueConst function, JSValueConst self, int count,
                    JSValueConst *arguments) {
    // Browsers report the exception before the checkpoint, though Web IDL has it the other way.
    enter_for(engine, function);
    JSValue result = engine_try(engine, function, self, count, arguments);
    if (JS_IsException(result)) {
        engine_report_exception(engine);
    }
    engine_leave(engine);
    return result;
}

bool engine_invoke(engine *engine, JSValueConst function, JSValueConst self, int count,
                   JSValueConst *arguments) {
    JSValue result = engine_call(engine, function, self, count, arguments);
    JS_FreeValue(engine->js, result);
    return !JS_IsException(result);
}

// ---- Microtasks

static JSValue call_microtask(JSContext *js, int count, JSValueConst *arguments) {
    (void)count;
    engine *engine = engine_of(js);
    if (engine_is_stopping(engine)) {
        return JS_UNDEFINED;
    }
    engine_set_context(engine, arguments[1]);
    return engine_try(engine, arguments[0], JS_UNDEFINED, 0, NULL);
}

void engine_queue_microtask(engine *engine, JSValueConst callback) {
    if (engine->stepper) {
        stepper_label_microtask(engine->stepper, callback);
    }
    JS_EnqueueJob(engine->js, call_microtask, 2, (JSValue[]){callback, engine_context(engine)});
    ll_loop_note_engine_jobs(engine->options.loop, true);
}

static JSValue run_loop_microtask(JSContext *js, int count, JSValueConst *arguments) {
    (void)count;
    int64_t ticket = 0;
    JS_ToInt64(js, &ticket, arguments[0]);
    ll_loop_run_queued_microtask(engine_of(js)->options.loop, (uint64_t)ticket);
    return JS_UNDEFINED;
}

static void enqueue_ticket(void *context, uint64_t ticket) {
    engine *engine = context;
    JS_EnqueueJob(engine->js, run_loop_microtask, 1,
                  (JSValue[]){JS_NewInt64(engine->js, (int64_t)ticket)});
}

static bool any_microtask(void *context) {
    return JS_IsJobPending(((engine *)context)->runtime);
}

static void run_microtask(void *context) {
    engine *engine = context;
    step_in(engine);
    limits_use(engine, USE_MICROTASKS, 1);
    if ((engine->stepper ? stepper_run_microtask(engine->stepper) : context_run_microtask(engine)) <
        0) {
        engine_report_exception(engine);
    }
    step_out(engine);
}

// QuickJS cannot drop its jobs, but they do nothing while it is choked.
static void discard_microtasks(void *context) {
    engine *engine = context;
    stop_block_calls(engine);
    if (engine->stepper) {
        stepper_name_remains(engine->stepper);
    }
    JSContext *js = NULL;
    while (JS_IsJobPending(engine->runtime) && !ll_loop_is_quitting(engine->options.loop)) {
        if (JS_ExecutePendingJob(engine->runtime, &js) < 0) {
            JS_FreeValue(engine->js, JS_GetException(engine->js));
        }
    }
    rejections_clear(engine);
    stop_recover_later(engine);
}

static void end_checkpoint(void *context) {
    engine *engine = context;
    engine->spun = 0;
    if (engine->called) {
        limits_use(engine, USE_CALLBACKS, 1);
        engine->called = false;
    }
    engine_set_context(engine, JS_UNDEFINED);
    if (JS_IsObject(engine->kept_alive)) {
        bind_store(engine->js, &engine->kept_alive, JS_UNDEFINED);
    }
    if (engine->tells_entries) {
        engine->options.host->checkpoint_ended(engine);
    }
    bool any = (engine->new_rejections && engine->oldest_rejection) || engine->handled_late;
    engine->new_rejections = engine->handled_late = false;
    if (any && engine->options.host->rejections) {
        engine->options.host->rejections(engine);
    }
}

// ---- Life

static void keep_builtins(engine *engine) {
    static const char *const paths[BUILTIN_COUNT][3] = {
        [BUILTIN_ARRAY_FROM] = {"Array", "from"},
        [BUILTIN_DATA_VIEW] = {"DataView"},
        [BUILTIN_DATE] = {"Date"},
        [BUILTIN_ERROR] = {"Error"},
        [BUILTIN_EVAL_ERROR] = {"EvalError"},
        [BUILTIN_RANGE_ERROR] = {"RangeError"},
        [BUILTIN_REFERENCE_ERROR] = {"ReferenceError"},
        [BUILTIN_SYNTAX_ERROR] = {"SyntaxError"},
        [BUILTIN_TYPE_ERROR] = {"TypeError"},
        [BUILTIN_URI_ERROR] = {"URIError"},
        [BUILTIN_AGGREGATE_ERROR] = {"AggregateError"},
        [BUILTIN_ERROR_TO_STRING] = {"Error", "prototype", "toString"},
        [BUILTIN_FREEZE] = {"Object", "freeze"},
        [BUILTIN_KEYS] = {"Object", "keys"},
        [BUILTIN_MAP] = {"Map"},
        [BUILTIN_MAP_SET] = {"Map", "prototype", "set"},
        [BUILTIN_OBJECT] = {"Object"},
        [BUILTIN_PROMISE] = {"Promise"},
        [BUILTIN_PROMISE_RESOLVE] = {"Promise", "resolve"},
        [BUILTIN_REGEXP] = {"RegExp"},
        [BUILTIN_SET] = {"Set"},
        [BUILTIN_SET_ADD] = {"Set", "prototype", "add"},
        [BUILTIN_SYMBOL] = {"Symbol"},
        [BUILTIN_SYMBOL_FOR] = {"Symbol", "for"},
        [BUILTIN_THEN] = {"Promise", "prototype", "then"},
        [BUILTIN_WEAK_REF] = {"WeakRef"},
    };
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        JSValue *value = &engine->builtins[i];
        *value = JS_DupValue(engine->js, engine->global);
        for (size_t step = 0; step < 3 && paths[i][step]; step++) {
            bind_store(engine->js, value, JS_GetPropertyStr(engine->js, *value, paths[i][step]));
        }
    }
}

static void write_console(void *context, ll_log_level level, const char *text, size_t length) {
    engine *engine = context;
    const engine_host *host = engine->options.host;
    if (engine_is_stopping(engine)) {
        return; // choking does not reach the console's methods, as in `catch(console.error)`
    }
    host_call call =
        engine->stepper ? stepper_enter_console(engine->stepper, level) : (host_call){0};
    (host->write ? host->write : engine_log)(engine, level, text, length);
    if (call.is_shown) {
        stepper_leave(engine->stepper, call);
    }
}

static ll_time console_now(void *context) {
    return engine_read_clock(context);
}

engine *engine_create(const engine_options *options) {
    engine *engine = ll_alloc(1, sizeof *engine);
    engine->options = *options;
    engine->module_promise = engine->kept_alive = JS_UNDEFINED;
    limits_start(engine);
    engine->runtime = memory_create_runtime(engine);
    JS_SetRuntimeOpaque(engine->runtime, engine);
    engine->js = JS_NewContext(engine->runtime);
    engine->global = JS_GetGlobalObject(engine->js);
    keep_builtins(engine);
    bind_start(engine);
    context_start(engine);
    rejections_start(engine);
    modules_start(engine);
    time_install(engine);
    language_install(engine);
    engine->console =
        console_install(engine->js, &(console_host){engine, write_console, console_now});
    ll_loop_set_engine(options->loop,
                       &(ll_microtask_engine){engine, any_microtask, run_microtask, enqueue_ticket,
                                              discard_microtasks, end_checkpoint});
    stop_start(engine);
    engine->stepper = stepper_create(engine);
    return engine;
}

// Taking a large heap apart takes seconds, so that is dropped whole. So is one with jobs, which
// hide whether it has leaked: QuickJS would then abort the process, rather than free the runtime.
static void free_runtime(engine *engine) {
    enum { LARGE_HEAP = 32 << 20 };
    if (heap_is_condemned(&engine->heap) || JS_IsJobPending(engine->runtime) ||
        engine->heap.size > LARGE_HEAP) {
        objects_abandon(engine);
        return;
    }
    JS_FreeValue(engine->js, JS_GetException(engine->js));
    JS_FreeContext(engine->js);
    JS_RunGC(engine->runtime);
    JSMemoryUsage usage;
    JS_ComputeMemoryUsage(engine->runtime, &usage);
    if (usage.obj_count == 0) {
        JS_FreeRuntime(engine->runtime);
    }
}

void engine_destroy(engine *engine) {
    JSContext *js = engine->js;
    stop_end(engine);
    ll_loop_set_engine(engine->options.loop, NULL);
    for (engine_module_state *state = engine->newest_state; state; state = state->older) {
        if (state->release) {
            state->release(engine, state->state);
        }
    }
    console_destroy(engine->console);
    rejections_clear(engine);
    context_destroy(engine);
    bind_destroy(engine);
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        JS_FreeValue(js, engine->builtins[i]);
    }
    JS_FreeValue(js, engine->module_promise);
    JS_FreeValue(js, engine->kept_alive);
    JS_FreeValue(js, engine->global);
    free_runtime(engine);

    // Finalizers may have used all of this.
    if (engine->stepper) {
        stepper_destroy(engine->stepper);
    }
    while (engine->newest_state) {
        engine_module_state *state = engine->newest_state;
        engine->newest_state = state->older;
        free(state);
    }
    table_clear(&engine->states);
    table_clear(&engine->callbacks);
    strbuf_list_free(&engine->notes);
    sources_destroy(engine);
    memory_destroy(engine);
    limits_destroy(engine);
    free(engine->entries);
    free(engine);
}
