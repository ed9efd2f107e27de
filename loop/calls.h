// Which function a thread was in at each instant. A track keeps every change of its call stack, in
// a bounded ring, and flame charts and costs are both read from that. Any thread may call these.
#pragma once

#include "loop/track.h"

typedef enum {
    LL_CODE_OWN,      // the user's
    LL_CODE_LIBRARY,  // a package's, or the runtime's own JavaScript
    LL_CODE_BUILT_IN, // native: JSON.parse, the garbage collector
    LL_CODE_LAYOUT,   // style or layout that the caller forced
} ll_code_kind;

typedef struct {
    const char *name;    // "" if it is anonymous
    const char *url;     // of its source; "" if it has none
    const char *library; // "react-dom"; "" unless it is a library's
    uint32_t line;       // from 1; 0 if unknown
    uint32_t column;     // likewise
    ll_code_kind kind;
} ll_function;

// A function and all its callers. NULL is the empty stack.
typedef struct ll_stack ll_stack;
struct ll_stack {
    const ll_stack *caller;
    const ll_function *function;
    // Who answers for the time: the innermost of the user's own functions, or NULL. One without a
    // name, as in rows.map(row => …), leaves that to a named one that it runs under.
    const ll_function *owner;
    size_t depth; // 1 for the outermost
};

static inline const ll_function *ll_stack_outermost(const ll_stack *stack) {
    while (stack && stack->caller) {
        stack = stack->caller;
    }
    return stack ? stack->function : NULL;
}

// The names of spans for style and layout that a script asked for. A stack has the second for both.
#define LL_FORCED_STYLE "forced style"
#define LL_FORCED_LAYOUT "forced layout"

bool ll_span_is_forced(const ll_span *span);

// Deeper calls count for their caller.
enum { LL_STACK_DEPTH = 256 };

// Both return one copy for equal arguments, which lasts as long as the record. Null strings are "".
const ll_function *ll_record_function(ll_record *record, const ll_function *function);
// `function` is the record's. Returns `caller` if the stack is too deep, or the record is full.
const ll_stack *ll_record_stack(ll_record *record, const ll_stack *caller,
                                const ll_function *function);

// The last part of its URL, without a query: "app.js". The text lasts as long as the record.
const char *ll_function_file(const ll_function *function);

// The thread has that stack from `time` on. A time before the last one counts as the last.
void ll_track_set_stack(ll_track *track, ll_time time, const ll_stack *stack);
// Whether it ever had one that was not empty.
bool ll_track_has_stacks(ll_track *track);

typedef struct {
    ll_time start;
    ll_time end;
    const ll_stack *stack;
} ll_sample;

typedef struct {
    ll_sample *items; // the caller frees
    size_t count;
} ll_samples;

// In order, cut to the range, and with the empty stacks.
ll_samples ll_track_samples(ll_track *track, ll_range range);

typedef struct {
    const ll_function *function;
    ll_time time; // in itself, and in the libraries and built-ins that it called
} ll_cost;

typedef struct {
    ll_cost *items; // the caller frees
    size_t count;
} ll_costs;

// The user's own functions in the range, the costliest first. Exact at a resolution of 0.
ll_costs ll_track_costs(ll_track *track, ll_range range);
// The first of those; its function is NULL if there is none.
ll_cost ll_track_costliest(ll_track *track, ll_range range);
// The costliest function in a long task of any main track, or NULL.
const ll_function *ll_record_blame(ll_record *record, const ll_span *task, ll_time now);
