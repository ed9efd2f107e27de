// A queue of values inside a bound struct. A zeroed one is empty.
#pragma once

#include "app/model/script/bind/class.h"

typedef struct {
    JSRuntime *runtime; // whose memory it is, so that its limit applies
    JSValue *items;
    size_t first;
    size_t count;
    size_t capacity;
} value_queue;

void queue_push(scope *s, value_queue *queue, JSValueConst value);
void queue_unshift(scope *s, value_queue *queue, JSValueConst value);
// Undefined if the queue is empty.
JSValueConst queue_shift(scope *s, value_queue *queue);
JSValueConst queue_peek(scope *s, const value_queue *queue, size_t index);

// For the class's `trace` and `finalize`.
void queue_trace(value_queue *queue, bind_tracer *tracer);
void queue_finalize(value_queue *queue);
