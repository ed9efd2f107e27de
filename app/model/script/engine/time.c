// What a script can learn of time and chance. Both come from the page, so a virtual run repeats.
#include <math.h>

#include "app/model/script/engine/internal.h"
#include "app/model/script/engine/language/language.h"

// A reading costs a share of what the task has already paid for readings. So a busy-wait ends after
// some thousands of them, and overshoots by at most 20 us, or 1/4096 of a long wait.
#define FIRST_READING 100
#define SHORT_WAIT_STEP (20 * LL_US)
#define LONGEST_STEP LL_MS

#define JSON_CHARACTER_COST 5

enum { STRINGIFY_STACK = 2 << 20 };

double engine_time_origin(const engine *engine) {
    return engine->limits.budget->time_origin;
}

ll_time engine_read_clock(engine *engine) {
    ll_loop *loop = engine->options.loop;
    engine_show_microtasks(engine);
    if (ll_clock_kind_of(ll_loop_clock(loop)) == LL_CLOCK_VIRTUAL) {
        ll_time step = ll_time_min(FIRST_READING + engine->spun / 32, SHORT_WAIT_STEP);
        step = ll_time_min(ll_time_max(step, engine->spun / 4096), LONGEST_STEP);
        engine->spun += step;
        ll_loop_charge(loop, step);
    }
    return ll_loop_now(loop);
}

void engine_charge(engine *engine, ll_time cost) {
    if (cost >= LL_US) {
        engine_show_microtasks(engine);
        ll_loop_charge(engine->options.loop, cost);
    }
}

// JSON.parse and JSON.stringify, at a cost for each character of the text.
static JSValue convert_json(const bind_call *call) {
    bool parses = call->magic;
    // QuickJS looks for each object among all that it is inside, so depth costs its square. With a
    // small stack it ends in a RangeError, at about the depth that V8's does.
    bool nests = !parses && JS_IsObject(bind_argument(call, 0));
    size_t stack = nests ? stop_narrow_stack(call->engine, STRINGIFY_STACK) : 0;
    JSValue result = JS_Call(call->js, call->values[0], call->self, call->count, call->arguments);
    if (nests) {
        stop_limit_stack(call->engine, stack);
    }
    JSValueConst text = parses ? bind_argument(call, 0) : result;
    if (JS_IsString(text)) {
        int64_t length = 0;
        JS_ToInt64(call->js, &length, JS_GetPropertyStr(call->js, text, "length"));
        engine_charge(call->engine, length * JSON_CHARACTER_COST);
    }
    return result;
}

static void install_json(engine *engine) {
    JSValue json = JS_GetPropertyStr(engine->js, engine->global, "JSON");
    language_wrap(engine, json, "stringify", convert_json, false);
    language_wrap(engine, json, "parse", convert_json, true);
    JS_FreeValue(engine->js, json);
}

// SplitMix64.
uint64_t engine_random(engine *engine) {
    uint64_t bits = engine->random += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static JSValue math_random(const bind_call *call) {
    return JS_NewFloat64(call->js, (double)(engine_random(call->engine) >> 11) * 0x1p-53);
}

static JSValue read_date(engine *engine) {
    double now = engine_time_origin(engine) + ll_time_to_ms(engine_read_clock(engine));
    return JS_NewFloat64(engine->js, floor(now));
}

static JSValue date_now(const bind_call *call) {
    return read_date(call->engine);
}

// The engine's own Date, but for where the present comes from.
static JSValue construct_date(JSContext *js, JSValueConst target, int count,
                              JSValueConst *arguments) {
    engine *engine = engine_of(js);
    JSValueConst original = engine->builtins[BUILTIN_DATE];
    bool called = JS_IsUndefined(target);
    if (count > 0 && !called) {
        return JS_CallConstructor2(js, original, target, count, arguments);
    }
    JSValue now = read_date(engine);
    JSValue date = JS_CallConstructor2(js, original, called ? original : target, 1, &now);
    if (called && !JS_IsException(date)) {
        bind_store(js, &date, JS_ToString(js, date));
    }
    return date;
}

static void install_date(engine *engine) {
    static const bind_member statics[] = {BIND_METHOD("now", 0, date_now), {0}};
    JSValue date =
        JS_NewCFunction2(engine->js, construct_date, "Date", 7, JS_CFUNC_constructor_or_func, 0);
    language_replace(engine, "Date", date);
    bind_define_hidden(engine, date, statics);
    JS_FreeValue(engine->js, date);
}

void time_install(engine *engine) {
    static const bind_member members[] = {BIND_METHOD("random", 0, math_random), {0}};
    page_budget *budget = engine->limits.budget;
    // Each thread has a sequence of its own, and the real clock's origin differs from run to run.
    engine->random = (uint64_t)(budget->time_origin * 1000) ^ (budget->engines++ << 56);
    JSValue math = JS_GetPropertyStr(engine->js, engine->global, "Math");
    bind_define_hidden(engine, math, members);
    JS_FreeValue(engine->js, math);
    install_date(engine);
    install_json(engine);
}
