// timers/promises.
#include "app/model/script/node/core/generator.h"
#include "app/model/script/node/modules/modules.h"

// Checks the options, and gives their signal.
static JSValueConst check_options(scope *s, JSValueConst delay, JSValueConst options) {
    if (!JS_IsUndefined(delay) && !JS_IsNumber(delay)) {
        throw_type_error(s, "delay", "of type number", delay);
    }
    expect_options(s, options);
    JSValueConst signal = expect_signal(s, options);
    JSValueConst ref = scope_get(s, options, "ref");
    if (!JS_IsUndefined(ref) && !JS_IsBool(ref)) {
        throw_type_error(s, "options.ref", "of type boolean", ref);
    }
    if (signal_is_aborted(s, signal)) {
        scope_throw(s, new_abort_error(s, signal));
    }
    return signal;
}

static JSValueConst start(scope *s, timer_kind kind, JSValueConst function, JSValueConst delay,
                          JSValueConst value, JSValueConst options) {
    JSValueConst timer = timer_start(s, kind, function, delay, ARGS(value));
    if (option_is_off(s, options, "ref")) {
        timer_unref(s, timer);
    }
    return timer;
}

// Captured: the timer, the reject and the signal.
static JSValueConst cancel(scope *s) {
    if (timer_clear(s, s->captured[0])) {
        scope_call(s, s->captured[1], JS_UNDEFINED, ARGS(new_abort_error(s, s->captured[2])));
    }
    return JS_UNDEFINED;
}

// Captured: the signal and its listener.
static JSValueConst stop_listening(scope *s) {
    signal_listen(s, s->captured[0], s->captured[1], false);
    return JS_UNDEFINED;
}

static JSValueConst wait_for(scope *s, timer_kind kind, JSValueConst delay, JSValueConst value,
                             JSValueConst options) {
    JSValueConst signal = check_options(s, delay, options);
    deferred result = promise_defer(s);
    JSValueConst timer = start(s, kind, result.resolve, delay, value, options);
    if (JS_IsUndefined(signal)) {
        return promise_of(s, result.promise);
    }
    JSValueConst listener = define_closure(s, cancel, 0, ARGS(timer, result.reject, signal));
    signal_listen(s, signal, listener, true);
    return promise_of(
        s, promise_finally(s, result.promise,
                           define_closure(s, stop_listening, 0, ARGS(signal, listener))));
}

static JSValueConst set_timeout(scope *s) {
    return wait_for(s, TIMER_ONCE, scope_argument(s, 0), scope_argument(s, 1),
                    scope_argument(s, 2));
}

static JSValueConst set_immediate(scope *s) {
    return wait_for(s, TIMER_IMMEDIATE, JS_UNDEFINED, scope_argument(s, 0), scope_argument(s, 1));
}

static JSValueConst scheduler_wait(scope *s) {
    return wait_for(s, TIMER_ONCE, scope_argument(s, 0), JS_UNDEFINED, scope_argument(s, 1));
}

static JSValueConst scheduler_yield(scope *s) {
    return wait_for(s, TIMER_IMMEDIATE, JS_UNDEFINED, JS_UNDEFINED, JS_UNDEFINED);
}

// An interval's generator counts the periods that it has yet to yield in `number`.
enum { SLOT_DELAY, SLOT_VALUE, SLOT_OPTIONS, SLOT_TIMER, SLOT_LISTENER };

static JSValueConst signal_of(scope *s, const generator *self) {
    return scope_get(s, self->slots[SLOT_OPTIONS], "signal");
}

static JSValueConst on_period(scope *s) {
    generator *self = s->data;
    self->number++;
    generator_wake(s, self, JS_UNDEFINED);
    return JS_UNDEFINED;
}

static JSValueConst on_abort(scope *s) {
    generator *self = s->data;
    timer_clear(s, self->slots[SLOT_TIMER]);
    if (!JS_IsUndefined(self->wake)) {
        generator_wake(s, self,
                       promise_of(s, scope_throw(s, new_abort_error(s, signal_of(s, self)))));
    }
    return JS_UNDEFINED;
}

static void step_interval(scope *s, generator *self) {
    JSValue *slots = self->slots;
    if (JS_IsUndefined(slots[SLOT_TIMER])) {
        JSValueConst signal = check_options(s, slots[SLOT_DELAY], slots[SLOT_OPTIONS]);
        JSValueConst tick = define_closure(s, on_period, 0, ARGS(value_of(self)));
        scope_store(
            s, &slots[SLOT_TIMER],
            start(s, TIMER_REPEATING, tick, slots[SLOT_DELAY], JS_UNDEFINED, slots[SLOT_OPTIONS]));
        scope_store(s, &slots[SLOT_LISTENER], define_closure(s, on_abort, 0, ARGS(value_of(self))));
        signal_listen(s, signal, slots[SLOT_LISTENER], true);
    }
    if (self->number > 0) {
        self->number--;
        generator_yield(s, self, slots[SLOT_VALUE]);
    } else if (signal_is_aborted(s, signal_of(s, self))) {
        scope_throw(s, new_abort_error(s, signal_of(s, self)));
    } else {
        generator_sleep(s, self);
    }
}

static void end_interval(scope *s, generator *self, bool threw) {
    (void)threw;
    if (!JS_IsUndefined(self->slots[SLOT_TIMER])) {
        timer_clear(s, self->slots[SLOT_TIMER]);
        signal_listen(s, signal_of(s, self), self->slots[SLOT_LISTENER], false);
    }
}

static const generator_body interval_body = {step_interval, end_interval};

static JSValueConst set_interval(scope *s) {
    return generator_create(s, &interval_body,
                            ARGS(scope_argument(s, 0), scope_argument(s, 1), scope_argument(s, 2)));
}

static const bind_member members[] = {METHOD("setTimeout", set_timeout),
                                      METHOD("setImmediate", set_immediate),
                                      METHOD("setInterval", set_interval),
                                      {0}};
static const bind_member scheduler_members[] = {
    METHOD("wait", scheduler_wait), METHOD("yield", scheduler_yield), {0}};

static JSValueConst build(scope *s) {
    JSValueConst exports = scope_object(s);
    JSValueConst scheduler = scope_object(s);
    define_members(s, exports, members);
    define_members(s, scheduler, scheduler_members);
    scope_put(s, exports, "scheduler", scheduler);
    return exports;
}

const node_module timers_promises_module = {.name = "timers/promises", .build = build};
