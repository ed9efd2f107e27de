// The promises that the script's own code handles. QuickJS tells nobody when one settles, so those
// that are pending are looked at as each step ends.

#include "app/model/script/stepping/internal.h"

static void look_at(stepper *self, uint32_t number, uint32_t step) {
    JSValueConst value = self->promises[number - 1];
    JSPromiseStateEnum state = JS_PromiseState(self->js, value);
    if (state == JS_PROMISE_PENDING) {
        self->pending[self->pending_count++] = number;
        return;
    }
    JSValue result = JS_PromiseResult(self->js, value);
    journal_promise *promise = journal_promise_of(self->writer->journal, number);
    promise->settlement = state == JS_PROMISE_REJECTED ? SETTLED_REJECTED : SETTLED_FULFILLED;
    promise->settled = step;
    promise->value = writer_text(self->writer, values_describe(self, result).text);
    JS_FreeValue(self->js, result);
}

void promises_update(stepper *self, uint32_t step) {
    size_t count = self->pending_count;
    self->pending_count = 0;
    for (size_t i = 0; i < count; i++) {
        look_at(self, self->pending[i], step);
    }
}

uint32_t promises_follow(stepper *self, JSValueConst value, const char *name) {
    writer *writer = self->writer;
    if (self->recorder->level != RECORD_PROBES || (int)JS_PromiseState(self->js, value) < 0) {
        return 0;
    }
    JSValue *known = table_get(&self->promise_slots, engine_key_of(value));
    if (known) {
        return (uint32_t)(known - self->promises) + 1;
    }
    if (!name || step_is_fold(writer->step) || self->pending_count == MOST_PENDING_PROMISES ||
        writer->journal->promise_count == JOURNAL_MOST_PROMISES) {
        return 0;
    }
    uint32_t number = writer_add_promise(writer, name);
    self->promises[number - 1] = JS_DupValue(self->js, value);
    table_put(&self->promise_slots, engine_key_of(value), &self->promises[number - 1]);
    look_at(self, number, writer_index(writer));
    return number;
}

void promises_name(stepper *self, JSValueConst value, const char *variable) {
    uint32_t number = promises_follow(self, value, variable);
    journal_promise *promise = number ? journal_promise_of(self->writer->journal, number) : NULL;
    if (promise && !promise->is_named) {
        promise->name = variable;
        promise->is_named = true;
    }
}

void promises_release(stepper *self) {
    for (size_t i = 0; i < self->promise_slots.count; i++) {
        JS_FreeValue(self->js, self->promises[i]);
    }
    table_clear(&self->promise_slots);
}
