// AbortController and AbortSignal, and how C follows a signal.
#pragma once

#include "app/model/script/bind/callback.h"
#include "app/model/script/common/events.h"

typedef struct abort_signal abort_signal;

// Part of whatever can be aborted. It holds no reference: it ends by itself if the signal goes.
typedef struct abort_watch abort_watch;
struct abort_watch {
    // Before the `abort` event. The watch has ended by then.
    void (*aborted)(abort_watch *watch, JSValueConst reason);
    abort_signal *signal; // NULL unless it is watching
    abort_watch *previous;
    abort_watch *next;
};

struct abort_signal {
    event_target target;
    bool aborted;
    JSValue reason;
    JSValue dependents; // an array of the signals that AbortSignal.any() made from this one
    JSValue sources;    // the reverse
    abort_watch *first;
    abort_watch *last;
};

typedef struct {
    bind_object object;
    JSValue signal;
} abort_controller;

extern const bind_class abort_signal_class;
extern const bind_class abort_controller_class;

// The signal must not be aborted yet.
void abort_watch_start(abort_watch *watch, abort_signal *signal);
// Does nothing to a watch that is not watching.
void abort_watch_end(abort_watch *watch);
// Makes a new signal follow those that an iterable yields.
void abort_signal_follow(scope *s, abort_signal *signal, JSValueConst iterable);
// The `signal` member of an options dictionary, or NULL. The scope holds it.
abort_signal *abort_signal_option(scope *s, JSValueConst options);

// A job for callback_for_promise() that a signal cancels, rejecting its promise with the reason.
typedef struct {
    callback callback;
    abort_watch watch;
} abortable_task;

// `signal` may be undefined. If it is aborted already, this gives NULL and a rejected promise.
void *abort_task_create(scope *s, size_t size, const char *name, native *steps, JSValueConst value,
                        JSValueConst signal, JSValueConst *promise);
// The task that a watch is part of, or NULL.
abortable_task *abort_task_of(abort_watch *watch);
