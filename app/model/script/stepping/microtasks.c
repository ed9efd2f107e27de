// When each of the engine's jobs was queued, and what it is.
//
// QuickJS has no hook for either. So a marker job follows each step into the queue: the jobs
// between two markers were queued in one step. A job is named as it runs, by what it first touches:
// a function's probes, or the stand-in that `then` has put around its handler.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/script/stepping/internal.h"
#include "loop/memory.h"

// ---- Markers

static JSValue pass_marker(JSContext *js, int count, JSValueConst *arguments) {
    (void)count, (void)arguments;
    stepper *self = stepper_of(js);
    job_marker *marker = self->oldest;
    assert(marker);
    self->passed = *marker;
    self->oldest = marker->next;
    if (!self->oldest) {
        self->newest = NULL;
    }
    self->ran_marker = true;
    free(marker);
    return JS_UNDEFINED;
}

static job_marker marker_for_now(const stepper *self) {
    return (job_marker){.step = self->has_last_marker ? STAY_FOR_GOOD : writer_index(self->writer)};
}

static void add_marker(stepper *self, job_marker marker) {
    if (!JS_IsJobPending(engine_runtime(self->engine))) {
        self->passed = marker;
    } else if (JS_EnqueueJob(self->js, pass_marker, 0, NULL) == 0) {
        job_marker *added = ll_alloc(1, sizeof *added);
        *added = marker;
        if (self->newest) {
            self->newest->next = added;
        } else {
            self->oldest = added;
        }
        self->newest = added;
    }
}

// A microtask may have queued others before it shows itself, so its marker was queued beforehand.
void microtasks_mark(void *context, bool starts_microtask) {
    stepper *self = context;
    uint64_t rejections = engine_last_rejection(self->engine);
    if (rejections > self->rejections && !self->has_last_marker) {
        self->writer->step[-1].rejects = true;
    }
    self->rejections = rejections;
    if (!self->has_last_marker) {
        promises_update(self, writer_index(self->writer) - 1);
    }
    if (starts_microtask && self->newest) {
        self->newest->step = writer_index(self->writer);
    } else if (self->recorder->level != RECORD_REFERENCE) {
        add_marker(self, marker_for_now(self));
    }
}

void microtasks_free(stepper *self) {
    while (self->oldest) {
        job_marker *marker = self->oldest;
        self->oldest = marker->next;
        free(marker);
    }
}

void stepper_label_microtask(stepper *self, JSValueConst callback) {
    if (stepper_is_on(self)) {
        const char *name = self->writer->depth > 0 && writer_top(self->writer)->callback
                               ? writer_top(self->writer)->callback
                               : names_of_function(self, callback);
        job_marker marker = marker_for_now(self);
        marker.label =
            recorder_begin_wait(self->recorder, name, "queueMicrotask", self->writer->latest.line);
        marker.label.since = STAY_FOR_GOOD;
        add_marker(self, marker);
    }
}

// ---- Running

// Runs the oldest job. Returns whether it was one of the script's.
static bool run_job(stepper *self, int *status) {
    self->ran_marker = false;
    recorder_expect_microtask(self->recorder, self->passed.step);
    if (self->passed.label.item.kind) {
        recorder_name_microtask(self->recorder, &self->passed.label);
        self->passed.label = (pending_item){0};
    }
    bool was_scripts = false;
    *status = engine_run_microtask(self->engine, &was_scripts);
    bool was_real = !self->ran_marker && was_scripts;
    if (was_real && engine_depth(self->engine) == 1) {
        stepper_stack_is_empty(self);
    }
    recorder_end_microtask(self->recorder, was_real);
    return was_real;
}

int stepper_run_microtask(stepper *self) {
    int status = 0;
    if (!stepper_is_on(self) && self->has_last_marker) {
        return 0; // the loop is quitting, and will have the rest named
    }
    if (self->recorder->level == RECORD_REFERENCE) {
        run_job(self, &status);
        return status;
    }
    add_marker(self, marker_for_now(self));
    while (JS_IsJobPending(engine_runtime(self->engine))) {
        if (run_job(self, &status)) {
            return status;
        }
    }
    ll_loop_uncharge_microtask(self->recorder->loop);
    return 0;
}

void stepper_name_remains(stepper *self) {
    stepper_is_on(self);
    while (self->recorder->level != RECORD_REFERENCE && self->passed.step != STAY_FOR_GOOD &&
           JS_IsJobPending(engine_runtime(self->engine))) {
        int status = 0;
        run_job(self, &status);
        if (status < 0) {
            value_drop_exception(self->js);
        }
    }
}

// ---- then

typedef struct {
    tracked_item held;
    const char *names[2]; // of the handlers, for a fulfilled promise and for a rejected one
} reaction;

static void close_reaction(JSRuntime *runtime, JSValue object) {
    reaction *own = JS_GetOpaque(object, REACTION_CLASS_ID);
    const engine *engine = JS_GetRuntimeOpaque(runtime);
    stepper_untrack(engine_stepper(engine), &own->held);
}

// `values` are the handler and the reaction.
static JSValue react(JSContext *js, JSValueConst receiver, int count, JSValueConst *arguments,
                     int is_rejected, JSValue *values) {
    (void)receiver, (void)count;
    stepper *self = stepper_of(js);
    reaction *own = JS_GetOpaque(values[1], REACTION_CLASS_ID);
    bool handles = JS_IsFunction(js, values[0]);
    if (recorder_awaits_name(self->recorder)) {
        journal_item waiting = own->held.pending.item;
        recorder_end_wait(self->recorder, &own->held.pending, self->passed.step);
        own->held.pending.item.name =
            own->names[is_rejected] ? own->names[is_rejected] : waiting.name;
        own->held.pending.item.kind = handles ? waiting.kind : writer_text(self->writer, "skipped");
        own->held.pending.item.settlement = is_rejected ? SETTLED_REJECTED : SETTLED_FULFILLED;
        recorder_name_microtask(self->recorder, &own->held.pending);
    }
    self->call = NULL;
    if (handles) {
        return stepper_call_uncharged(self, values[0], JS_UNDEFINED, 1, arguments);
    }
    self->steps_owed++;
    JSValue passed_on = JS_DupValue(js, arguments[0]);
    return is_rejected ? JS_Throw(js, passed_on) : passed_on;
}

// What makes the call: the script's `then` or `catch`; a built-in such as Promise.all, which the
// script called; or, on an empty stack, the job that ties one promise to another.
static const char *kind_of_then(stepper *self, JSValueConst *arguments) {
    static const char *const methods[] = {"then", "catch", "finally"};
    if (self->writer->depth == 0 && recorder_awaits_name(self->recorder) &&
        JS_GetClassID(arguments[0]) == self->resolve_class) {
        pending_item pending = {{writer_text(self->writer, "adopt a promise"),
                                 writer_text(self->writer, "adopt"), 0, 0},
                                STAY_FOR_GOOD};
        recorder_name_microtask(self->recorder, &pending);
        return "adopted";
    }
    for (size_t i = 0; i < LL_COUNT(methods); i++) {
        if (host_written_name(self, methods[i])) {
            return methods[i];
        }
    }
    const char *written = self->call ? names_of_site(self, self->call) : "";
    if (starts_with(written, "Promise.")) {
        return written;
    }
    return JS_IsFunction(self->js, arguments[0]) ? "then" : "catch";
}

// NULL for a library's promise, which is not followed.
static const char *name_of_receiver(stepper *self, const char *kind) {
    if (libraries_is_running(self)) {
        return NULL;
    }
    if (host_written_name(self, kind) && self->call->whole.end) {
        return names_of_span(self, self->call, self->call->whole);
    }
    return writer_text(self->writer, "a promise");
}

static JSValue then(JSContext *js, JSValueConst promise, int count, JSValueConst *arguments,
                    int magic, JSValue *original) {
    (void)count, (void)magic;
    stepper *self = stepper_of(js);
    JSValue holder = stepper_is_on(self) && (int)JS_PromiseState(js, promise) >= 0
                         ? JS_NewObjectClass(js, REACTION_CLASS_ID)
                         : JS_UNDEFINED;
    if (JS_IsException(holder)) {
        return holder;
    }
    if (!JS_IsObject(holder)) {
        return stepper_call_uncharged(self, *original, promise, 2, arguments);
    }
    reaction *own = stepper_track(self, sizeof *own);
    JS_SetOpaque(holder, own);
    libraries_follow(self, 0);
    const char *kind = writer_text(self->writer, kind_of_then(self, arguments));
    const char *receiver = name_of_receiver(self, kind);
    JSValue handlers[2];
    for (int side = 0; side < 2; side++) {
        bool is_builtin = strchr(kind, '.') != NULL;
        own->names[side] = is_builtin ? NULL : names_of_function(self, arguments[side]);
        handlers[side] =
            JS_NewCFunctionData(js, react, 1, side, 2, (JSValue[]){arguments[side], holder});
    }
    const char *name = own->names[0] ? own->names[0] : own->names[1];
    if (strcmp(kind, "finally") == 0) {
        name = self->finally_callback;
    }
    bool is_internal = strcmp(kind, "adopted") == 0 ||
                       (self->recorder->level == RECORD_PROBES && self->writer->depth == 0);
    host_call call = is_internal ? (host_call){0} : host_enter(self, kind, name, false);
    if (!name) {
        name = is_internal ? writer_text(self->writer, "promise job") : kind;
    }
    own->held.pending = recorder_begin_wait(self->recorder, name, kind, self->writer->latest.line);
    own->held.pending.item.promise = promises_follow(self, promise, receiver);
    JSValue chained = stepper_call_uncharged(self, *original, promise, 2, handlers);
    if (receiver && word_list_has("then catch finally", kind)) {
        promises_follow(self, chained, writer_text(self->writer, label_of("%s(…)", kind).text));
    }
    stepper_leave(self, call);
    JS_FreeValue(js, handlers[0]);
    JS_FreeValue(js, handlers[1]);
    JS_FreeValue(js, holder);
    return chained;
}

void microtasks_start(stepper *self) {
    JS_NewClass(engine_runtime(self->engine), REACTION_CLASS_ID,
                &(JSClassDef){.class_name = "Reaction", .finalizer = close_reaction});
    stepper_replace(self, engine_builtin(self->engine, BUILTIN_PROMISE), "then", 2, then);
}
