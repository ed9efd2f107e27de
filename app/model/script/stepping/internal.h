// What a stepper holds, and what its files call in one another.
#pragma once

#include "app/model/script/engine/extensions.h"
#include "app/model/script/engine/values.h"
#include "app/model/script/rewrite/probes.h"
#include "app/model/script/stepping/stepper.h"
#include "app/model/steps/recorder.h"
#include "render/views/widgets/label.h"

enum { FRAME_CLASS_ID = 220, REACTION_CLASS_ID };

// The start of what a finalizer frees. A runtime may be dropped without its finalizers, so the
// stepper keeps a list.
typedef struct tracked_item tracked_item;
struct tracked_item {
    pending_item pending;
    tracked_item *previous, *next;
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
    bool is_script;        // the top level of one, which no finalizer ends
    unsigned missing;      // arguments that were undefined, since the last that was not
    const char *arguments; // NULL for none
} script_frame;

typedef struct probed_script probed_script;
struct probed_script {
    probed_source probed;
    char *text; // as it was written
    script_frame frame;
    probed_script *older;
};

enum { MOST_PENDING_PROMISES = 200 };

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
    uint64_t charging_occasions;
    size_t charges_repeated;
    uint64_t steps_owed;
    JSClassID resolve_class, reject_class;
    JSValue to_string;
    struct {
        tracked_item *first, *last;
    } tracked;

    // scripts.c
    probed_script *newest_script;
    size_t script_count;
    bool has_libraries;
    uint64_t library_effects; // items and lines that there were as the library's step began

    // values.c
    size_t values_read;

    // promises.c
    JSValue promises[JOURNAL_MOST_PROMISES];
    table promise_slots; // by address
    uint32_t pending[MOST_PENDING_PROMISES];
    size_t pending_count;

    // frames.c
    table sites;                  // by atom
    bool after_statement;         // the latest step is a statement's, and nothing more yet
    const probe_site *call;       // that is about to be made
    const char *finally_callback; // which reaches `then` only inside a built-in function
    label result;                 // of the function that is about to return

    // microtasks.c
    job_marker passed; // the last that the queue gave up
    job_marker *oldest, *newest;
    uint64_t rejections; // that had no handler, as the latest step began
    bool ran_marker;
    bool has_last_marker;
};

static inline stepper *stepper_of(JSContext *js) {
    return engine_stepper(engine_of(js));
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
const char *names_of_span(stepper *self, const probe_site *site, text_span span);

// values.c
label values_describe(stepper *self, JSValueConst value);
// An own property that is a string and no getter, to be freed; else NULL.
char *values_own_text(JSContext *js, JSValueConst object, const char *name);

// promises.c
// Its number, or 0 if it is no promise or is not followed. With a name, it is followed from now on.
uint32_t promises_follow(stepper *self, JSValueConst value, const char *name);
void promises_name(stepper *self, JSValueConst value, const char *variable);
// What has settled since the last call did so in that step.
void promises_update(stepper *self, uint32_t step);
void promises_release(stepper *self);

// scripts.c
probe_site *scripts_find_site(stepper *self, size_t number);
void scripts_free(stepper *self);
// Puts a library's frame on the stack or takes it off, by who has made the present call. The
// innermost `skipped` functions are not the caller.
void libraries_follow(stepper *self, size_t skipped);
bool libraries_is_running(const stepper *self);
// These two are for while it is. The first begins a step that is kept if something happens in it.
void libraries_step(stepper *self);
void libraries_leave(stepper *self);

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
