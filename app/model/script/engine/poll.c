#include "app/model/script/engine/poll.h"

// Past QuickJS's own, and below the bindings'.
enum { EMPTY_STEP_CLASS_ID = 199 };

// While this thread takes empty steps, their polls are only noted.
static _Thread_local bool is_stepping, has_polled;

static JSValue do_nothing(JSContext *js, JSValueConst function, JSValueConst self, int count,
                          JSValueConst *arguments, int flags) {
    (void)js, (void)function, (void)self, (void)count, (void)arguments, (void)flags;
    return JS_UNDEFINED;
}

// Stops early after a poll. Returns how many it took.
static int take_steps(const poller *self, int most) {
    int taken = 0;
    is_stepping = true;
    for (has_polled = false; taken < most && !has_polled; taken++) {
        JS_Call(self->js, self->empty_step, JS_UNDEFINED, 0, NULL);
    }
    is_stepping = false;
    return taken;
}

void poller_restart(poller *self) {
    take_steps(self, STEPS_PER_POLL);
}

void poller_hurry(poller *self) {
    poller_restart(self);
    take_steps(self, STEPS_PER_POLL - 1);
}

void poller_pause(poller *self) {
    if (self->js && self->steps_left == 0) {
        self->steps_left = take_steps(self, STEPS_PER_POLL);
        take_steps(self, STEPS_PER_POLL - 1);
    }
}

static int on_interrupt(JSRuntime *runtime, void *context) {
    (void)runtime;
    poller *self = context;
    if (is_stepping) {
        has_polled = true;
        return 0;
    }
    if (self->steps_left > 0) {
        self->hooks.pause(self->hooks.context);
        int left = self->steps_left - 1;
        self->steps_left = 0;
        if (left > 0) {
            take_steps(self, STEPS_PER_POLL - left);
            return 0;
        }
    }
    return self->hooks.poll(self->hooks.context);
}

void poller_start(poller *self, JSContext *js, const poller_hooks *hooks) {
    JSRuntime *runtime = JS_GetRuntime(js);
    JS_NewClass(runtime, EMPTY_STEP_CLASS_ID,
                &(JSClassDef){.class_name = "Function", .call = do_nothing});
    *self = (poller){*hooks, js, JS_NewObjectProtoClass(js, JS_NULL, EMPTY_STEP_CLASS_ID), 0};
    // QuickJS polls at its very first step, which is taken here so that no script pays for it.
    take_steps(self, 1);
    JS_SetInterruptHandler(runtime, on_interrupt, self);
}

void poller_end(poller *self) {
    JS_SetInterruptHandler(JS_GetRuntime(self->js), NULL, NULL);
    JS_FreeValue(self->js, self->empty_step);
    self->js = NULL;
}
