// What a stepper holds, and what its files call in one another.
#pragma once

#include "app/model/script/engine/internal.h"
#include "app/model/script/rewrite/probes.h"
#include "app/model/script/stepping/stepper.h"
#include "app/model/steps/recorder.h"

enum { FRAME_CLASS_ID = 220, REACTION_CLASS_ID };

// The start of what a finalizer frees. A runtime may be dropped without its finalizers, so the
// stepper keeps a list.
typedef struct tracked_item tracked_item;
struct tracked_item {
    pending_item pending;
    tracked_item *newer, *older;
};

// One call of one of the script's functions, from its first probe to its end.
typedef struct {
    tracked_item held;
    const char *name;
    uint32_t line;
    uint32_t depth;      // on the stack, from 1; 0 while it is suspended
    uintptr_t address;   // on the C stack
    bool has_await_loop; // so it may be suspended unannounced
    bool in_await_loop;  // at its head
    bool is_returning;
    bool has_result;
} script_frame;

// Stands in the engine's queue, in front of the jobs that were queued from that step on.
typedef struct job_marker job_marker;
struct job_marker {
    uint32_t step;
    pending_item label; // of the first of them, if it has a kind
    job_marker *next;
};

struct stepper {
    engine *engine;
    JSContext *js;
    recorder *recorder;
    writer *writer;
    bool is_released;

    // stepper.c
    JSValue nothing; // a function
    uint64_t steps_owed;
    JSClassID resolve_class, reject_class;
    JSValue to_string;
    tracked_item *newest_tracked;

    // frames.c
    probed_source probed;
    table sites; // by atom
    script_frame script;
    bool after_statement;         // the latest step is a statement's, and nothing more yet
    const probe_site *call;       // that is about to be made
    const char *finally_callback; // which reaches `then` only inside a built-in function
    char result[32];              // of the function that is about to return

    // microtasks.c
    job_marker passed; // the last that the queue gave up
    job_marker *oldest, *newest;
    uint64_t rejections; // that had no handler, as the latest step began
    bool ran_marker;
    bool has_last_marker;
};

static inline stepper *stepper_of(JSContext *js) {
    return engine_of(js)->stepper;
}

// stepper.c
// Whether steps are being written. If recording has ended, it ends the run.
bool stepper_is_on(stepper *self);
// A zeroed struct that starts with a tracked_item, which does not wait yet.
void *stepper_track(stepper *self, size_t size);
// Frees it. If it still waits, it does so for good.
void stepper_untrack(stepper *self, tracked_item *holder);
// JS_Call(), in a step that the script is not charged for.
JSValue stepper_call_uncharged(stepper *self, JSValueConst function, JSValueConst receiver,
                               int count, JSValueConst *arguments);
// Puts a function in the place of a built-in method, which it finds as its one value.
void stepper_replace(stepper *self, JSValueConst object, const char *name, int length,
                     JSCFunctionData *function);

// names.c
void names_start(stepper *self);
// Source text, short enough for a label.
const char *names_of_text(stepper *self, const char *text, size_t length);
const char *names_of_site(stepper *self, const probe_site *site);
// NULL for what is no function, or is a nameless built-in one.
const char *names_of_function(stepper *self, JSValueConst function);
// "" unless the value is a simple one.
void names_of_value(stepper *self, JSValueConst value, char *text, size_t size);

// frames.c
void frames_start(stepper *self);
// Begins a step that is a statement's doing, and so takes the place of the statement's own.
void frames_step(stepper *self, step_kind kind, uint32_t line, const char *name);
// Takes off the frames above that depth, which have left without passing a probe.
void frames_unwind(stepper *self, size_t depth);

// host_calls.c
host_call host_enter(stepper *self, const char *name, const char *callback, bool is_optional);
// The name by which the script is calling a member, or NULL if that is not what it calls.
const char *host_written_name(stepper *self, const char *member);

// microtasks.c
void microtasks_start(stepper *self);
void microtasks_mark(void *context, bool starts_microtask);
void microtasks_free(stepper *self);
