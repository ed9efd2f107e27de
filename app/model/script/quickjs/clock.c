// Date and Math.random(), from the page's clock and seed, so that a virtual run repeats.
#include <math.h>

#include "app/model/script/quickjs/workarounds.h"

static JSValueConst math_random(scope *s) {
    engine_count(s->engine, COST_MATH, 1);
    return number_value((double)(engine_random(s->engine) >> 11) * 0x1p-53);
}

static JSValueConst read_date(engine *engine) {
    return number_value(
        floor(engine_time_origin(engine) + ll_time_to_ms(engine_read_clock(engine))));
}

static JSValueConst date_now(scope *s) {
    return read_date(s->engine);
}

// The engine's own Date, but for where the present comes from.
static JSValue construct_date(JSContext *js, JSValueConst target, int count,
                              JSValueConst *arguments) {
    engine *engine = engine_of(js);
    JSValueConst original = engine_builtin(engine, BUILTIN_DATE);
    bool called = JS_IsUndefined(target);
    if (count > 0 && !called) {
        return JS_CallConstructor2(js, original, target, count, arguments);
    }
    JSValue now = read_date(engine);
    JSValue date = JS_CallConstructor2(js, original, called ? original : target, 1, &now);
    if (called && !JS_IsException(date)) {
        value_store(js, &date, JS_ToString(js, date));
    }
    return date;
}

void clock_install(scope *s) {
    static const bind_member math[] = {METHOD("random", math_random), {0}};
    static const bind_member statics[] = {METHOD("now", date_now), {0}};
    JSValueConst date = scope_hold(
        s, JS_NewCFunction2(s->js, construct_date, "Date", 7, JS_CFUNC_constructor_or_func, 0));
    replace_constructor(s, "Date", date);
    define_hidden_members(s, date, statics);
    define_hidden_members(s, scope_global(s, "Math"), math);
}
