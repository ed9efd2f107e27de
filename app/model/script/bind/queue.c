#include "app/model/script/bind/queue.h"

// The capacity is a power of two.
static JSValue *slot(const value_queue *queue, size_t index) {
    return &queue->items[(queue->first + index) & (queue->capacity - 1)];
}

static bool make_room(scope *s, value_queue *queue) {
    if (s->failed || queue->count < queue->capacity) {
        return !s->failed;
    }
    size_t capacity = queue->capacity > 0 ? queue->capacity * 2 : 4;
    JSValue *items = js_malloc(s->js, capacity * sizeof(JSValue));
    if (!items) {
        s->failed = true;
        return false;
    }
    for (size_t i = 0; i < queue->count; i++) {
        items[i] = *slot(queue, i);
    }
    js_free(s->js, queue->items);
    *queue = (value_queue){JS_GetRuntime(s->js), items, 0, queue->count, capacity};
    return true;
}

void queue_push(scope *s, value_queue *queue, JSValueConst value) {
    if (make_room(s, queue)) {
        *slot(queue, queue->count++) = JS_DupValue(s->js, value);
    }
}

void queue_unshift(scope *s, value_queue *queue, JSValueConst value) {
    if (make_room(s, queue)) {
        queue->first = (queue->first - 1) & (queue->capacity - 1);
        queue->count++;
        *slot(queue, 0) = JS_DupValue(s->js, value);
    }
}

JSValueConst queue_shift(scope *s, value_queue *queue) {
    if (queue->count == 0) {
        return JS_UNDEFINED;
    }
    JSValue value = *slot(queue, 0);
    queue->first = (queue->first + 1) & (queue->capacity - 1);
    queue->count--;
    return scope_hold(s, value);
}

JSValueConst queue_peek(scope *s, const value_queue *queue, size_t index) {
    return index < queue->count ? scope_keep(s, *slot(queue, index)) : JS_UNDEFINED;
}

void queue_trace(value_queue *queue, bind_tracer *tracer) {
    for (size_t i = 0; i < queue->count; i++) {
        bind_trace(tracer, slot(queue, i));
    }
}

void queue_finalize(value_queue *queue) {
    if (queue->items) {
        js_free_rt(queue->runtime, queue->items);
    }
}
