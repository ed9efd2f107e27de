// One JavaScript runtime, tied to one loop and used on that loop's thread alone. A page, a web
// worker, Node and a Node worker are each a host with an engine of its own.
//
// Values follow QuickJS's rule: a JSValueConst is borrowed, and a JSValue is handed over.
#pragma once

#include <quickjs/quickjs.h>

#include "app/base/costs.h"
#include "app/base/strbuf.h"
#include "app/model/page/content.h"
#include "app/model/script/engine/kind.h"
#include "app/model/script/engine/values.h"

typedef struct engine engine;
struct event;

// What differs between hosts. Every hook but `import_later` may be NULL.
typedef struct {
    // Nothing caught this. Without the hook, it goes to engine_print_error().
    void (*uncaught)(engine *engine, JSValueConst error);
    // A checkpoint has ended, and there are rejections to take, or some got a handler late.
    void (*rejections)(engine *engine);
    // A promise that engine_take_rejection() gave out has now got a handler.
    void (*rejection_handled)(engine *engine, JSValueConst promise);
    // The name of the module that an import means, to be freed; NULL with an exception.
    // Without the hook: engine_resolve_file().
    char *(*resolve_module)(engine *engine, const char *importer, const char *specifier);
    // NULL with an exception. Without the hook: engine_load_module().
    JSModuleDef *(*load_module)(engine *engine, const char *name);
    // Gives the promise of an import(). `load` is a function for the host to call when the time has
    // come, which gives a promise of the module.
    JSValue (*import_later)(engine *engine, const char *specifier, JSValueConst load);
    // Lets the host add to `import.meta`, which has its `url`.
    void (*describe_module)(engine *engine, JSValueConst meta, const script_source *source);
    // What to say of a global that is not defined, to be freed; NULL if there is nothing to say.
    char *(*explain_global)(engine *engine, const char *name);
    // Where the console's text goes. Without the hook: engine_log().
    void (*write)(engine *engine, ll_log_level level, const char *text, size_t length);
    // Queues the job of AbortSignal.timeout(). Without the hook, it waits for LL_QUEUE_TIMER.
    void (*start_timer)(engine *engine, ll_job *job, ll_time delay);
    // Calls an EventTarget's listener. Without the hook: engine_call().
    JSValue (*call_listener)(engine *engine, JSValueConst function, JSValueConst self, int count,
                             JSValueConst *arguments);
    // A trusted event of an input task, whose dispatch began at that time, has been through its
    // listeners.
    void (*dispatched)(engine *engine, struct event *event, ll_time began);
    // The host is about to call a function, or undefined, on an empty stack; and a checkpoint has
    // ended. Neither is told until a source could read the performance timeline.
    void (*entered)(engine *engine, JSValueConst function);
    void (*checkpoint_ended)(engine *engine);
    // HTML's rule: a checkpoint whenever the call stack empties. Otherwise they are the loop's.
    bool checkpoint_after_callback;
} engine_host;

typedef struct {
    const engine_host *host;
    void *state; // the host's own
    page *page;
    ll_loop *loop;
    const script_source *source; // the page's: its folder bounds what can be read
    engine *parent; // for a worker, which shares its parent's limits and must be destroyed first
} engine_options;

// After ll_loop_clear(), and after the host has freed the values that it holds.
void engine_destroy(engine *engine);

// As script_check().
char *engine_check(script_source *source, script_rules rules);
// A page_content's `check`: finishes what script_check() had no time for.
bool engine_check_page(page *page, script_source *source);
// Sets `module` as script_check() does by Node's rules, but takes as long as it needs.
void engine_detect_module(engine *engine, script_source *source);

engine *engine_of(JSContext *js);
JSContext *engine_js(const engine *engine);
JSRuntime *engine_runtime(const engine *engine); // for finalizers, which outlast the context
JSValueConst engine_global(const engine *engine);

// An engine starts with its options.
static inline const engine_options *engine_setup(const engine *engine) {
    return (const engine_options *)engine;
}

static inline ll_loop *engine_loop(const engine *engine) {
    return engine_setup(engine)->loop;
}

static inline bool engine_is_web(const engine *engine) {
    return engine_setup(engine)->host->checkpoint_after_callback;
}

// Zeroed memory that a module keeps for each engine, found by any address that is the module's
// own. `release`, which may be NULL, lets go of what it holds before the runtime ends.
void *engine_state(engine *engine, const void *key, size_t size,
                   void (*release)(struct engine *engine, void *state));

// The same for one value, which is undefined at first.
JSValue *engine_slot(engine *engine, const void *key);

kinds *engine_kinds(const engine *engine);

// Parts of the language as they were before the script could replace them.
typedef enum {
    BUILTIN_ARRAY_FROM,
    BUILTIN_DATA_VIEW,
    BUILTIN_DATE,
    BUILTIN_ERROR,
    BUILTIN_EVAL_ERROR,
    BUILTIN_RANGE_ERROR,
    BUILTIN_REFERENCE_ERROR,
    BUILTIN_SYNTAX_ERROR,
    BUILTIN_TYPE_ERROR,
    BUILTIN_URI_ERROR,
    BUILTIN_AGGREGATE_ERROR,
    BUILTIN_ERROR_TO_STRING,
    BUILTIN_FREEZE,
    BUILTIN_FUNCTION_TO_STRING,
    BUILTIN_KEYS,
    BUILTIN_MAP,
    BUILTIN_MAP_SET,
    BUILTIN_OBJECT,
    BUILTIN_PROMISE,
    BUILTIN_PROMISE_RESOLVE,
    BUILTIN_PROXY,
    BUILTIN_REGEXP,
    BUILTIN_SET,
    BUILTIN_SET_ADD,
    BUILTIN_SYMBOL,
    BUILTIN_SYMBOL_FOR,
    BUILTIN_THEN,
    BUILTIN_UINT8_ARRAY,
    BUILTIN_WEAK_REF,
    BUILTIN_COUNT,
} builtin;

JSValueConst engine_builtin(const engine *engine, builtin which);

// ---- Running script. All of it starts in engine_try() or in a microtask.

// Calls a function and leaves its exception to the caller. There is no checkpoint.
JSValue engine_try(engine *engine, JSValueConst function, JSValueConst self, int count,
                   JSValueConst *arguments);
// Calls a callback: an exception is reported, and gives JS_EXCEPTION with nothing left pending.
JSValue engine_call(engine *engine, JSValueConst function, JSValueConst self, int count,
                    JSValueConst *arguments);
// The same without the result. False if it threw or was stopped.
bool engine_invoke(engine *engine, JSValueConst function, JSValueConst self, int count,
                   JSValueConst *arguments);
// Between these two, the call stack counts as not empty, so callbacks get no checkpoint.
void engine_enter(engine *engine);
void engine_leave(engine *engine);

// Runs a classic script or a module, and reports what it throws. The source is copied.
void engine_run(engine *engine, const script_source *source);
// The same from inside a call, which gets undefined or the exception.
JSValue engine_evaluate(engine *engine, const script_source *source);
// Whether the module that engine_run() started still waits in a top-level await.
bool engine_module_is_pending(const engine *engine);
// The source as the body of a function with these parameters, as CommonJS wants it.
JSValue engine_compile_function(engine *engine, const script_source *source,
                                const char *parameters);

// queueMicrotask(). The callback's exception is reported.
void engine_queue_microtask(engine *engine, JSValueConst callback);

// What `await` makes of a value: a promise as it is, and anything else in a new one.
JSValue engine_awaitable(engine *engine, JSValueConst value);
// The original `then`. Neither counts as the script's own use of a promise.
JSValue engine_then(engine *engine, JSValueConst promise, JSValueConst fulfilled,
                    JSValueConst rejected);

// A value that follows the script through `then`, `await` and queueMicrotask(), as it was when they
// were called. It is undefined at the start of a task. Following promises doubles their cost, so it
// starts only with a source that mentions both `scheduler` and `yield`.
JSValueConst engine_context(const engine *engine);
void engine_set_context(engine *engine, JSValueConst context);

// Whether a stop or a limit is cutting the script short. No script runs then: every call throws.
bool engine_is_stopping(engine *engine);
// For a native function that finds the script stopping: throws, and lets no further call through.
JSValue engine_throw_stop(engine *engine);

// ---- Errors

// Takes the pending exception to the host, unless the script is being stopped.
void engine_report_exception(engine *engine);

typedef struct {
    const script_source *source; // NULL if the place is unknown
    int line;                    // from 1
    int column;
} engine_place;

// Where an error was made.
engine_place engine_place_of(engine *engine, JSValueConst error);
// Before the host reads a value's `message` or `stack`: gives an error of QuickJS's V8's words.
void engine_reword_error(engine *engine, JSValueConst value);
// What an error says of itself: "Name: message", or the value that was thrown. The caller frees it.
char *engine_describe_error(engine *engine, JSValueConst error);
// Where the script is now. It takes microseconds, so it is not for every call.
engine_place engine_here(engine *engine);
// The place of a character of the source's text.
engine_place engine_place_at(const script_source *source, const char *character);
// "FILE:LINE:COLUMN: ", or less where less is known.
void engine_add_place(strbuf *out, engine_place place);
// Into the text of the place's source, which it must have.
const char *engine_character_at(engine_place place);
// The frames of the call stack, as an error made now would have them.
JSValue engine_stack(engine *engine);
// Logs "FILE:LINE:COLUMN: `prefix` Error: message" with the source line, a caret and the stack, as
// an error. It leaves the exit status alone.
void engine_print_error(engine *engine, const char *prefix, JSValueConst error);
// That text, to be freed.
char *engine_format_error(engine *engine, const char *prefix, JSValueConst error);
// A note of looplab's own, led by the place where the script is. The same text is noted only once.
void engine_note(engine *engine, const char *format, ...) __attribute__((format(printf, 2, 3)));
// The same for what may happen to any number of files or addresses. Only the first two are noted.
void engine_note_instance(engine *engine, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// ---- Rejections that have no handler, numbered from 1 in the order they happened

uint64_t engine_last_rejection(const engine *engine);
// Keeps a promise out of them, as the standards do with some of their own.
void engine_mark_handled(engine *engine, JSValueConst promise);
// Takes the oldest that is still unhandled, if its number is at most `up_to`.
bool engine_take_rejection(engine *engine, uint64_t up_to, JSValue *promise);

// ---- Modules

// Relative and absolute paths, and file: URLs, under the script's folder. A module goes by its
// source's name; see files_path_of(). One that ends in .json exports its value.
char *engine_resolve_file(engine *engine, const char *importer, const char *specifier);
JSModuleDef *engine_load_module(engine *engine, const char *name);
// For a module that is no file. NULL with an exception.
JSModuleDef *engine_compile_module(engine *engine, const script_source *source);
// Whether the source that the running script would mean by this has been loaded already.
bool engine_has_imported(engine *engine, const char *specifier);

// ---- Time

// What `Date.now()` gives at time 0 of the page, in milliseconds.
double engine_time_origin(const engine *engine);
// The page's time, as a script reads it. On the virtual clock each reading costs a little, and
// more as a task goes on reading, so that a busy-wait ends.
ll_time engine_read_clock(engine *engine);
// Charges the virtual clock for work that C has done for the script. Under 1 us is free.
void engine_charge(engine *engine, ll_time cost);
// The same for work that the table of costs has a price for.
void engine_count(engine *engine, cost_kind kind, uint64_t count);
// Charges what has been counted on the document, while the call that did it is on the stack.
void engine_settle(engine *engine);
// The generator behind Math.random(). On the virtual clock it repeats from run to run.
uint64_t engine_random(engine *engine);

// ---- Limits

// Whole lines from the console, for the host's `write`.
void engine_write_console(engine *engine, ll_log_level level, const char *text, size_t length);
// page_log(), counted against the limit on output.
void engine_log(engine *engine, ll_log_level level, const char *text, size_t length);
// Counts memory held outside the runtime, which js_malloc() does not see; negative gives it back.
void engine_account(engine *engine, ptrdiff_t bytes);
// Says that this much of the runtime's memory cannot be garbage, so that its growth is no reason to
// look for any; negative takes that back.
void engine_pin(engine *engine, ptrdiff_t bytes);
// The bytes that the runtime has in use.
size_t engine_heap_size(const engine *engine);
// Frees the cycles that are garbage, now.
void engine_collect_garbage(engine *engine);
// engine_account()'s count, for a thread that has no engine to subtract from. It lasts as the
// page's first does.
_Atomic int64_t *engine_memory_count(const engine *engine);
// Any thread. Keeps the bytes of a SharedArrayBuffer, and lets them go.
void engine_hold_shared(void *bytes);
void engine_release_shared(void *bytes);
// Ends the page with status 3: "stopped: `cause`", led by the place where the script is.
void engine_exceed(engine *engine, const char *cause);
