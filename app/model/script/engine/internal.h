// What an engine holds, and what its files call in one another.
#pragma once

#include <pthread.h>

#include "app/base/table.h"
#include "app/model/page/abandon.h"
#include "app/model/script/engine/extensions.h"
#include "app/model/script/engine/heap.h"
#include "app/model/script/engine/poll.h"

// For an unattended script that the counted limits have not caught.
enum { MOST_SECONDS = 7 * SANITIZER_SLOWDOWN };
enum { MOST_STEPS = 500000000 };

// What the threads of one page have used between them.
typedef enum { USE_MEMORY, USE_STEPS, USE_CALLBACKS, USE_MICROTASKS, USE_OUTPUT, USE_COUNT } use;

typedef struct {
    _Atomic int64_t used[USE_COUNT];
    _Atomic ll_time running_time;
    bool unattended;
    double time_origin;
    _Atomic uint64_t engines;
} page_budget;

typedef struct {
    page_budget *budget;
    int64_t unshared[USE_COUNT]; // not yet added to the budget
    _Atomic(char *) cause;       // of the limit that was met
    bool announced;
    atomic_bool overdue;
} engine_limits;

// One run of a loop or a recursion. Its times are the thread's processor time.
typedef struct {
    ll_time began, advanced_at_age;
    double done;          // when it last advanced, as a fraction
    int64_t steps_before; // the page's use of its limits when it began
    ll_time time_before;
    bool is_repeat;
} progress_run;

typedef struct {
    progress_run run;
    double first_gap, gap; // between the counter and its bound
} loop_progress;

typedef struct {
    progress_run run;
    char *still_frames;       // the end of every backtrace so far
    int first_levels, levels; // how many of those are the recursion's
    double first_age;
} recursion_progress;

typedef struct {
    JSValueConst slots;   // held by the scripts' variable
    loop_progress *loops; // NULL until there are slots
    loop_progress iterations[FOLLOWED_ITERATIONS];
    double rounds_left[FOLLOWED_ITERATIONS];
    recursion_progress recursion;
    ll_time work;            // the thread's processor time at the last look
    ll_time looked_at;       // in the page's running time
    ll_time shown_at;        // in wall time; 0 if no progress is on the terminal
    double hopeless_seconds; // that the running work would take, if that is too long
} engine_progress;

typedef struct watchdog watchdog;

typedef struct {
    poller poller;
    watchdog *watchdog; // NULL until the first script runs
    ll_job recovery;
    uintptr_t stack_top;
    atomic_bool calls_blocked;

    pthread_mutex_t lock; // over these, and the runtime's stack limit
    size_t stack_bytes;
    uint64_t finished; // how many stops
} engine_stop;

typedef struct {
    bool following;
    int muted; // while the engine itself asks a promise for its constructor
    JSValue current;
    JSValue at_head; // of the microtasks that are next to run
    JSValue at_tail; // of those that were queued last
    JSValue next;    // of the next microtask alone, or uninitialised
    size_t fences;
    enum { RAN_SCRIPT, RAN_FENCE, RAN_MARKER } ran;
} engine_contexts;

typedef struct engine_module_state engine_module_state;
struct engine_module_state {
    void (*release)(engine *engine, void *state);
    engine_module_state *older;
    max_align_t state[];
};

enum { RECENT_STATES = 64 };

typedef struct {
    table by_key;
    table_slot recent[RECENT_STATES]; // a cache of that, since a task may ask for several
    engine_module_state *newest;
} engine_states;

typedef struct rejection rejection;

typedef struct {
    table by_promise;
    rejection *oldest, *newest;
    uint64_t count;
    bool any_new, handled_late; // since the last checkpoint
    JSValue taken_reason;       // of the last one taken, and where it was rejected
    engine_place taken_place;
} engine_rejections;

typedef struct {
    script_source *source;
    int indent;      // the columns that a wrapper adds to its first line
    char *rewritten; // what was compiled, if that is not the source's text
} known_source;

typedef struct {
    heap heap;
    table shared_holds; // how often the runtime holds each shared block
} engine_memory;

typedef struct {
    int depth;          // of calls into script
    bool any;           // since the last checkpoint
    bool are_timed;     // by the host's `entered` and `checkpoint_ended`
    JSValue kept_alive; // a Set of the WeakRefs' targets that were seen since the last checkpoint
} engine_calls;

typedef struct {
    ll_time spun;           // what this task has been charged for reading the clock
    uint64_t endless_steps; // that this task has taken in a loop that cannot end
    uint64_t random;
    cost_meter *meter; // the document's, on a page's main thread; otherwise its own
    cost_meter own_meter;
    int64_t owed_for_heap; // picoseconds, in this task
    ll_time due_for_heap;  // whole lumps of that
    size_t heap_peak;      // in this task
    bool shows_counts;

    // Of this task, on the real clock.
    ll_time began, charged_at;
    ll_time excess; // of the time taken over its cost
    unsigned readings;
} engine_time;

typedef struct {
    known_source *items;
    size_t count, capacity;
} engine_sources;

// The second group has a part for each of the engine's files.
struct engine {
    engine_options options;
    const engine_extensions *extensions;
    stepper *stepper;
    JSRuntime *runtime;
    JSContext *js;
    JSValue global;
    JSValue builtins[BUILTIN_COUNT];
    kinds *kinds;
    engine_states states;

    engine_calls calls;
    engine_contexts contexts;
    engine_limits limits;
    engine_memory memory;
    engine_progress progress;
    engine_rejections rejections;
    engine_sources sources;
    engine_stop stop;
    engine_time time;
    strbuf_list notes;      // errors.c
    JSValue module_promise; // modules.c
};

// Tells the inspector whether any wait. Call it before time passes.
static inline void engine_show_microtasks(const engine *engine) {
    ll_loop_note_engine_jobs(engine->options.loop, JS_IsJobPending(engine->runtime));
}

// calls.c. Takes over the loop's microtask queue.
void calls_start(engine *engine);

// limits.c
void limits_start(engine *engine);
// Whether that much more memory may be taken. If not, the limit has been met.
bool limits_allow(engine *engine, size_t bytes);
// Blames whatever has come nearest to its own limit.
void limits_run_out_of_time(engine *engine);
// The watchdog's thread, for these three. Of the time that has `passed`, the script `worked` some.
void limits_count_time(engine *engine, ll_time passed, ll_time worked);
bool limits_are_met(const engine *engine);
// Ends the page for a script that cannot say itself which limit it has met.
void limits_announce_from_outside(engine *engine);
void limits_destroy(engine *engine);
void limits_share(engine *engine, use what);
// Ends the page if a limit was met. The error, if it has a place, says where.
void limits_announce(engine *engine, JSValueConst error);

static inline void limits_use(engine *engine, use what, int64_t amount) {
    enum { BATCH = 1 << 16 };
    engine->limits.unshared[what] += amount;
    if (engine->limits.unshared[what] > BATCH || engine->limits.unshared[what] < -BATCH) {
        limits_share(engine, what);
    }
}

// progress.c
// Call it often while script runs. It does something only now and then.
void progress_look(engine *engine);
// Whether a loop that cannot end has gone round since the last call.
bool progress_take_endless_mark(engine *engine);
void progress_end(engine *engine);

// memory.c
JSRuntime *memory_create_runtime(engine *engine);
void memory_destroy(engine *engine);

// stop.c
void stop_start(engine *engine);
void stop_end(engine *engine);
void stop_block_calls(engine *engine);
void stop_block_calls_locked(engine *engine);
// Lets script run again if the stop is over.
void stop_recover(engine *engine);
// The same before the next task, which may call built-ins before it enters script.
void stop_recover_later(engine *engine);

// watchdog.c. On the script's thread.
watchdog *watchdog_start(engine *engine);
void watchdog_end(watchdog *self);

// context.c
void context_start(engine *engine);
void context_follow_promises(engine *engine);
// JS_ExecutePendingJob(), for the next of the script's own microtasks, in its context.
int context_run_microtask(engine *engine);
void context_destroy(engine *engine);

// rejections.c
void rejections_start(engine *engine);
void rejections_clear(engine *engine);
// Drops those with this reason, among the ones numbered above `after`.
void rejections_forget(engine *engine, uint64_t after, JSValueConst reason);

// run.c
// Keeps the source for the errors that will point into it. Gives the text to compile, which lasts
// until a source of the same name is prepared.
const char *run_prepare(engine *engine, const script_source *source, int indent);
// NULL if none of that name has been prepared.
const script_source *run_source_named(const engine *engine, const char *name);
// The text inside the function that engine_compile_function() makes, to be freed.
char *run_wrap(const char *text, const char *parameters);
int run_wrap_indent(const char *parameters);
void sources_destroy(engine *engine);

// modules.c
void modules_start(engine *engine);
// Gives undefined, or the exception.
JSValue modules_run(engine *engine, const script_source *source);

// errors.c
// Reads the place in one line of a stack trace, among these sources.
engine_place errors_parse_frame(const known_source *sources, size_t count, const char *frame);
engine_place errors_place_in_stack(engine *engine, JSValueConst error);
// A jump back to the head of a loop is placed by QuickJS in the statement before it.
engine_place errors_nearest_loop(engine_place place);
// The line of source and a caret under the place.
void errors_add_excerpt(strbuf *out, engine_place place);

// hints.c
// Where the text opens with a Markdown fence, or NULL. That compiles, as templates that call
// each other.
const char *hints_opening_fence(const char *text);
// The likely cause of a syntax error, or NULL.
const char *hints_explain(engine_place place);

// time.c
void time_start(engine *engine);
// Counts steps, and charges for them.
void time_charge_steps(engine *engine, uint64_t steps);
// Charges the clock for the work that has been counted.
void time_charge_work(engine *engine);
// The same, unless that is next to nothing.
void time_charge_if_due(engine *engine);
// Charges for allocation alone, at a pause that the heap has asked for.
void time_settle(engine *engine);
// Forgets the allocations that have not been charged, which for most tasks is all of them.
void time_forget_allocations(engine *engine);
void time_end_task(engine *engine);
// With LOOPLAB_SHOW_COUNTS set, logs the time and the meter's counts, for `./dev bench costs`.
void time_show_counts(engine *engine);
