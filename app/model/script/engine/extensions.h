// How the layers above the engine reach into it, without its knowing them: the bindings, the
// workarounds for QuickJS, and the step recorder. runtime/ fills these in.
#pragma once

#include "app/model/script/engine/engine.h"

typedef struct stepper stepper;

// A call to the host that the step recorder may be showing.
typedef struct {
    bool is_shown;
    size_t depth; // of the stack before it
} engine_call_mark;

// For an engine that is recorded step by step. stepping/stepper.h says what each is for.
typedef struct {
    stepper *(*create)(engine *engine); // NULL if this one is not
    void (*destroy)(stepper *self);
    script_source (*probe)(stepper *self, const script_source *source);
    engine_call_mark (*enter_console)(stepper *self, ll_log_level level);
    void (*leave)(stepper *self, engine_call_mark call);
    void (*stack_is_empty)(stepper *self);
    int (*run_microtask)(stepper *self);
    void (*label_microtask)(stepper *self, JSValueConst callback);
    void (*name_remains)(stepper *self);
    bool (*takes_poll)(stepper *self, unsigned steps_per_poll);
    ll_time (*allocation_cost)(stepper *self, ll_time own);
} engine_stepping;

typedef struct {
    // With the language as QuickJS has it.
    void (*start)(engine *engine);
    // Lets go of values, before the runtime is freed.
    void (*end)(engine *engine);
    // Finalizes what the runtime holds, which is about to be dropped whole.
    void (*drop_objects)(engine *engine);
    // The text to compile in the place of the source's, to be freed; NULL if it needs no change.
    char *(*rewrite)(engine *engine, const script_source *source);
    // Writes the notes that were held back: after each checkpoint, and before an error.
    void (*flush_notes)(engine *engine);
    // As engine_reword_error().
    void (*reword_error)(engine *engine, JSValueConst value);
    // A better message for an error, to be freed, or NULL.
    char *(*explain_error)(engine *engine, const char *message, engine_place place);
    // Adds a value as the console would show it, and leaves no exception.
    void (*show)(engine *engine, strbuf *out, JSValueConst value);
    engine_stepping stepping;
} engine_extensions;

// On the thread that will run it. It takes over the loop's microtask queue.
engine *engine_open(const engine_options *options, const engine_extensions *extensions);

// ---- What only those layers need

// NULL unless it is being recorded.
stepper *engine_stepper(const engine *engine);
// How many calls into script are under way.
int engine_depth(const engine *engine);
// Runs the oldest microtask, as JS_ExecutePendingJob() does. `*was_scripts` is false if there were
// only the engine's own.
int engine_run_microtask(engine *engine, bool *was_scripts);
// The place in one line of a stack trace.
engine_place engine_parse_frame(const engine *engine, const char *frame);

// The script's call stack, to be freed, or NULL. Unlike engine_stack(), it costs no virtual time.
char *engine_backtrace(engine *engine);

// One more slot is set by each round of a loop that cannot end.
enum { FOLLOWED_LOOPS = 128, ENDLESS_LOOP_SLOT = 2 * FOLLOWED_LOOPS };
// An array with two slots for each loop, in which that keeps its counter and its bound. While those
// near each other, it is not taken for endless. Call it once, and keep the array to the end.
JSValue engine_follow_loops(engine *engine);
// The same for built-ins such as forEach(): where one that runs inside `depth` others counts down.
enum { FOLLOWED_ITERATIONS = 3 };
double *engine_rounds_left(engine *engine, size_t depth);

// How much of that kind of work has been counted so far.
uint64_t engine_counted(const engine *engine, cost_kind kind);
// Lets the time pass that this much work would take, on either clock, without doing it.
void engine_spend(engine *engine, cost_kind kind, uint64_t count);

// Makes a variable that every script sees, but that is no property of the global object. False with
// an exception.
bool engine_define_lexical(engine *engine, const char *name, JSValueConst value);
// Keeps a WeakRef's target until the end of the checkpoint.
void engine_keep_alive(engine *engine, JSValueConst target);
// What import() does, given a function that imports at once, and the specifier.
JSValue engine_import(engine *engine, JSValueConst import_now, JSValueConst specifier);

// Lets the script use at most that much more of the stack. Returns the limit to put back.
size_t engine_narrow_stack(engine *engine, size_t bytes);
void engine_limit_stack(engine *engine, size_t bytes);
