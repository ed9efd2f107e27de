// Creating a stepper, and keeping its own work out of the script's virtual time.
//
// The engine charges virtual time whenever it has taken so many steps, and each call is one. Probes
// make no calls, but the stand-ins for `then` and its handlers make one each. Those are owed: when
// the engine next asks, it is early by that many, and is made to ask again after exactly that many.
#include <stdlib.h>

#include "app/base/chain.h"
#include "app/model/script/stacks/sampler.h"
#include "app/model/script/stepping/internal.h"
#include "loop/memory.h"

bool stepper_is_on(stepper *self) {
    if (self->is_released) {
        return false;
    }
    if (recorder_is_on(self->recorder)) {
        return self->recorder->level != RECORD_REFERENCE;
    }
    if (!self->has_last_marker) {
        self->has_last_marker = true;
        microtasks_mark(self, false);
        ll_loop_quit(self->recorder->loop);
    }
    return false;
}

void *stepper_track(stepper *self, size_t size) {
    tracked_item *holder = ll_alloc(1, size);
    holder->pending.since = STAY_FOR_GOOD;
    CHAIN_APPEND(&self->tracked, holder);
    return holder;
}

void stepper_untrack(stepper *self, tracked_item *holder) {
    recorder_end_wait(self->recorder, &holder->pending, STAY_FOR_GOOD);
    CHAIN_REMOVE(&self->tracked, holder);
    free(holder);
}

JSValue stepper_call_uncharged(stepper *self, JSValueConst function, JSValueConst receiver,
                               int count, JSValueConst *arguments) {
    self->steps_owed++;
    return JS_Call(self->js, function, receiver, count, arguments);
}

static JSValue do_nothing(JSContext *js, JSValueConst receiver, int count, JSValueConst *arguments,
                          int magic, JSValue *values) {
    (void)js, (void)receiver, (void)count, (void)arguments, (void)magic, (void)values;
    return JS_UNDEFINED;
}

bool stepper_takes_poll(stepper *self, unsigned steps_per_poll) {
    if (self->steps_owed == 0 || !stepper_is_on(self)) {
        recorder_count_engine_steps(self->recorder, steps_per_poll);
        stepper_is_on(self);
        return false;
    }
    uint64_t repaid = self->steps_owed < steps_per_poll ? self->steps_owed : steps_per_poll;
    self->steps_owed -= repaid;
    for (uint64_t i = repaid; i < steps_per_poll; i++) {
        if (JS_IsException(JS_Call(self->js, self->nothing, JS_UNDEFINED, 0, NULL))) {
            value_drop_exception(self->js); // the stack is all but full
        }
    }
    return true;
}

ll_time stepper_allocation_cost(stepper *self, ll_time own) {
    reference_run *reference = self->recorder->reference;
    uint64_t occasion = self->charging_occasions++;
    if (self->recorder->level == RECORD_REFERENCE) {
        reference_run_add_charge(reference, occasion, own);
        return own;
    }
    bool is_due = self->charges_repeated < reference->charge_count &&
                  reference->charges[self->charges_repeated].occasion == occasion;
    return is_due ? reference->charges[self->charges_repeated++].cost : 0;
}

void stepper_replace(stepper *self, JSValueConst object, const char *name, int length,
                     JSCFunctionData *function) {
    JSContext *js = self->js;
    JSValue prototype = JS_GetPropertyStr(js, object, "prototype");
    JSValue original = JS_GetPropertyStr(js, prototype, name);
    JSValue stand_in = JS_NewCFunctionData(js, function, length, 0, 1, &original);
    JS_DefinePropertyValueStr(js, stand_in, "name", JS_NewString(js, name), JS_PROP_CONFIGURABLE);
    JS_SetPropertyStr(js, prototype, name, stand_in);
    JS_FreeValue(js, original);
    JS_FreeValue(js, prototype);
}

static void release(engine *engine, void *state) {
    (void)state;
    stepper *self = engine_stepper(engine);
    self->is_released = true;
    promises_release(self);
    self->recorder->step_began = NULL;
    JS_FreeValue(self->js, self->nothing);
    JS_FreeValue(self->js, self->to_string);
}

stepper *stepper_create(engine *engine) {
    recorder *recorder =
        engine_setup(engine)->parent ? NULL : recorder_of(engine_setup(engine)->page);
    if (!recorder) {
        if (!page_watched_by(engine_setup(engine)->page)) {
            sampler_attach(engine);
        }
        return NULL;
    }
    stepper *self = ll_alloc(1, sizeof *self);
    *self = (stepper){.engine = engine,
                      .js = engine_js(engine),
                      .recorder = recorder,
                      .writer = &recorder->writer,
                      .nothing = JS_NewCFunctionData(engine_js(engine), do_nothing, 0, 0, 0, NULL),
                      .to_string = JS_UNDEFINED};
    engine_state(engine, self, 1, release);
    recorder_attach(recorder, engine_setup(engine)->loop);
    if (recorder->level != RECORD_REFERENCE) {
        recorder->step_began = microtasks_mark;
        recorder->engine = self;
        names_start(self);
        microtasks_start(self);
    }
    if (recorder->level == RECORD_PROBES) {
        frames_start(self);
    }
    return self;
}

void stepper_destroy(stepper *self) {
    for (tracked_item *holder = self->tracked.last, *older = NULL; holder; holder = older) {
        older = holder->previous;
        stepper_untrack(self, holder);
    }
    microtasks_free(self);
    scripts_free(self);
    table_clear(&self->promise_slots);
    table_clear(&self->sites);
    free(self);
}
