// An engine's life.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/internal.h"
#include "loop/memory.h"
#include "loop/slow_path.h"

engine *engine_of(JSContext *js) {
    return JS_GetRuntimeOpaque(JS_GetRuntime(js));
}

JSContext *engine_js(const engine *engine) {
    return engine->js;
}

JSRuntime *engine_runtime(const engine *engine) {
    return engine->runtime;
}

_Static_assert(offsetof(engine, options) == 0, "engine_setup() relies on it");

JSValueConst engine_global(const engine *engine) {
    return engine->global;
}

kinds *engine_kinds(const engine *engine) {
    return engine->kinds;
}

stepper *engine_stepper(const engine *engine) {
    return engine->stepper;
}

JSValueConst engine_builtin(const engine *engine, builtin which) {
    return engine->builtins[which];
}

static table_slot *recent_state(engine *engine, const void *key) {
    return &engine->states.recent[((uintptr_t)key * 0x9e3779b97f4a7c15U >> 32) % RECENT_STATES];
}

LL_SLOW_PATH static void *find_state(engine *engine, const void *key, size_t size,
                                     void (*release)(struct engine *engine, void *state)) {
    engine_module_state *found = table_get(&engine->states.by_key, (uintptr_t)key);
    if (!found) {
        found = ll_alloc(1, sizeof *found + size);
        found->release = release;
        found->older = engine->states.newest;
        engine->states.newest = found;
        table_put(&engine->states.by_key, (uintptr_t)key, found);
    }
    *recent_state(engine, key) = (table_slot){(uintptr_t)key, found->state};
    return found->state;
}

void *engine_state(engine *engine, const void *key, size_t size,
                   void (*release)(struct engine *engine, void *state)) {
    const table_slot *recent = recent_state(engine, key);
    return recent->key == (uintptr_t)key ? recent->value : find_state(engine, key, size, release);
}

static void release_slot(engine *engine, void *slot) {
    JS_FreeValue(engine->js, *(JSValue *)slot);
}

JSValue *engine_slot(engine *engine, const void *key) {
    engine_module_state *found = table_get(&engine->states.by_key, (uintptr_t)key);
    if (found) {
        return (JSValue *)found->state;
    }
    JSValue *slot = engine_state(engine, key, sizeof *slot, release_slot);
    *slot = JS_UNDEFINED;
    return slot;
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
        [BUILTIN_FUNCTION_TO_STRING] = {"Function", "prototype", "toString"},
        [BUILTIN_KEYS] = {"Object", "keys"},
        [BUILTIN_MAP] = {"Map"},
        [BUILTIN_MAP_SET] = {"Map", "prototype", "set"},
        [BUILTIN_OBJECT] = {"Object"},
        [BUILTIN_PROMISE] = {"Promise"},
        [BUILTIN_PROMISE_RESOLVE] = {"Promise", "resolve"},
        [BUILTIN_PROXY] = {"Proxy"},
        [BUILTIN_REGEXP] = {"RegExp"},
        [BUILTIN_SET] = {"Set"},
        [BUILTIN_SET_ADD] = {"Set", "prototype", "add"},
        [BUILTIN_SYMBOL] = {"Symbol"},
        [BUILTIN_SYMBOL_FOR] = {"Symbol", "for"},
        [BUILTIN_THEN] = {"Promise", "prototype", "then"},
        [BUILTIN_UINT8_ARRAY] = {"Uint8Array"},
        [BUILTIN_WEAK_REF] = {"WeakRef"},
    };
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        JSValue *value = &engine->builtins[i];
        *value = JS_DupValue(engine->js, engine->global);
        for (size_t step = 0; step < 3 && paths[i][step]; step++) {
            value_store(engine->js, value, JS_GetPropertyStr(engine->js, *value, paths[i][step]));
        }
    }
}

void engine_write_console(engine *engine, ll_log_level level, const char *text, size_t length) {
    const engine_host *host = engine->options.host;
    if (engine_is_stopping(engine)) {
        return;
    }
    engine_call_mark call = {0};
    if (engine->stepper) {
        call = engine->extensions->stepping.enter_console(engine->stepper, level);
    }
    if (host->write) {
        host->write(engine, level, text, length);
    } else {
        engine_log(engine, level, text, length);
    }
    if (call.is_shown) {
        engine->extensions->stepping.leave(engine->stepper, call);
    }
}

engine *engine_open(const engine_options *options, const engine_extensions *extensions) {
    engine *engine = ll_alloc(1, sizeof *engine);
    engine->options = *options;
    engine->extensions = extensions;
    engine->module_promise = engine->calls.kept_alive = JS_UNDEFINED;
    limits_start(engine);
    engine->runtime = memory_create_runtime(engine);
    JS_SetRuntimeOpaque(engine->runtime, engine);
    engine->js = JS_NewContext(engine->runtime);
    engine->global = JS_GetGlobalObject(engine->js);
    engine->kinds = kinds_create(engine->js);
    keep_builtins(engine);
    context_start(engine);
    rejections_start(engine);
    modules_start(engine);
    time_start(engine);
    extensions->start(engine);
    calls_start(engine);
    stop_start(engine);
    engine->stepper = extensions->stepping.create(engine);
    time_end_task(engine);
    return engine;
}

// Taking a large heap apart takes seconds, so that is dropped whole. So is one with jobs, which
// hide whether it has leaked: QuickJS would then abort the process, rather than free the runtime.
static void free_runtime(engine *engine) {
    enum { LARGE_HEAP = 32 << 20 };
    if (heap_is_condemned(&engine->memory.heap) || JS_IsJobPending(engine->runtime) ||
        engine->memory.heap.size > LARGE_HEAP) {
        engine->extensions->drop_objects(engine);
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
    for (engine_module_state *state = engine->states.newest; state; state = state->older) {
        if (state->release) {
            state->release(engine, state->state);
        }
    }
    kinds_destroy(engine->kinds);
    rejections_clear(engine);
    context_destroy(engine);
    engine->extensions->end(engine);
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        JS_FreeValue(js, engine->builtins[i]);
    }
    JS_FreeValue(js, engine->module_promise);
    JS_FreeValue(js, engine->calls.kept_alive);
    JS_FreeValue(js, engine->global);
    free_runtime(engine);

    // Finalizers may have used all of this.
    if (engine->stepper) {
        engine->extensions->stepping.destroy(engine->stepper);
    }
    while (engine->states.newest) {
        engine_module_state *state = engine->states.newest;
        engine->states.newest = state->older;
        free(state);
    }
    table_clear(&engine->states.by_key);
    strbuf_list_free(&engine->notes);
    sources_destroy(engine);
    memory_destroy(engine);
    limits_destroy(engine);
    free(engine);
}
