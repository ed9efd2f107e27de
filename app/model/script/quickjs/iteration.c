// forEach() and its kin do not tell how far they are, so long work that is made of them would look
// endless. Their callback is therefore called through an object that counts the rounds. That adds
// a step to each, and no frame to a stack trace.
#include "app/model/script/quickjs/workarounds.h"

// Array.from() takes the most.
enum { MOST_ARGUMENTS = 3 };

typedef struct {
    JSValue object;
    JSValueConst callback;
    double *rounds_left;
} round_counter;

typedef struct {
    round_counter counters[FOLLOWED_ITERATIONS]; // from the outermost
    size_t depth;
} iterations;

static void release_counters(engine *engine, void *state) {
    for (size_t i = 0; i < FOLLOWED_ITERATIONS; i++) {
        JS_FreeValue(engine_js(engine), ((iterations *)state)->counters[i].object);
    }
}

static iterations *iterations_of(engine *engine) {
    static const char key = 0;
    return engine_state(engine, &key, sizeof(iterations), release_counters);
}

static JSValue call_round(JSContext *js, JSValueConst function, JSValueConst self, int count,
                          JSValueConst *arguments, int flags) {
    (void)flags;
    const round_counter *counter = JS_GetOpaque(function, ROUND_COUNTER_CLASS_ID);
    --*counter->rounds_left;
    return JS_Call(js, counter->callback, self, count, arguments);
}

JSValue iteration_call(engine *engine, const iteration *call) {
    JSContext *js = engine_js(engine);
    iterations *running = iterations_of(engine);
    if (running->depth == FOLLOWED_ITERATIONS || call->rounds < 2 || call->count > MOST_ARGUMENTS ||
        call->callback >= call->count || !JS_IsFunction(js, call->arguments[call->callback])) {
        return JS_Call(js, call->builtin, call->self, call->count, call->arguments);
    }
    round_counter *counter = &running->counters[running->depth++];
    counter->callback = call->arguments[call->callback];
    *counter->rounds_left = call->rounds + 1; // a round is left until the next begins
    JSValueConst arguments[MOST_ARGUMENTS];
    for (int i = 0; i < call->count; i++) {
        arguments[i] = i == call->callback ? counter->object : call->arguments[i];
    }
    JSValue result = JS_Call(js, call->builtin, call->self, call->count, arguments);
    *counter->rounds_left = 0;
    running->depth--;
    return result;
}

void iteration_install(scope *s) {
    JS_NewClass(engine_runtime(s->engine), ROUND_COUNTER_CLASS_ID,
                &(JSClassDef){.class_name = "Function", .call = call_round});
    iterations *all = iterations_of(s->engine);
    for (size_t i = 0; i < FOLLOWED_ITERATIONS; i++) {
        round_counter *counter = &all->counters[i];
        counter->object = JS_NewObjectProtoClass(s->js, JS_NULL, ROUND_COUNTER_CLASS_ID);
        counter->rounds_left = engine_rounds_left(s->engine, i);
        JS_SetOpaque(counter->object, counter);
    }
}
