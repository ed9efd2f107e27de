// What a script's work costs on the virtual clock: about what it does in V8 and Chromium.
// `./dev bench costs fit` fits the table to them, and rewrites it.
#pragma once

#include <stdint.h>

#include "loop/time.h"

typedef enum {
    COST_STEP,         // a call or a jump
    COST_EMPTY_ROUND,  // of a counted loop that does nothing
    COST_COMPUTED_KEY, // a string, as in `counts[word]`

    COST_BLOCK,      // an allocation
    COST_STRING,     // more, for an allocation that is one
    COST_KEPT_BYTE,  // by which a task makes the heap of small blocks grow
    COST_LARGE_BYTE, // of a large array, string or buffer
    COST_GROWN_BYTE, // more, if a very large array grows by it
    COST_PROPERTY,   // added to an object that is large enough to be a dictionary

    COST_MATH,              // a call of a function such as Math.sin
    COST_CONVERSION,        // between a number and its text
    COST_LOCAL_FORMAT,      // a call of toLocaleString() or its kin
    COST_ERROR,             // that is made, with its stack
    COST_LOOKUP,            // in a Map or a Set
    COST_DELETION,          // from one
    COST_MATCH,             // a call that runs a regular expression
    COST_PATTERN_CHARACTER, // that a regular expression goes through
    COST_PATTERN_STEP,      // more, for a step inside one
    COST_SCANNED,           // an element that is searched or filled
    COST_MOVED,             // an element that makes room, or closes a gap
    COST_CHARACTER,         // that is searched or converted
    COST_VISITED,           // an element that is joined or flattened
    COST_CALLBACK,          // an element that a method such as map() gives to a function
    COST_KEY,               // that is listed
    COST_COMPARISON,
    COST_TEXT_COMPARISON, // in a sort without a comparator
    COST_TYPED_COMPARISON,
    COST_JSON_CHARACTER,
    COST_CLONED_OBJECT, // for writing it and reading it

    COST_NODE,        // that is created
    COST_MUTATION,    // of a node's children, text or attributes
    COST_EVENT,       // that a script dispatches
    COST_MEASUREMENT, // a reading of an element's size or place, besides any layout
    COST_SELECTOR_TEST,

    COST_STYLED,  // an element
    COST_BOX,     // that is laid out
    COST_WORD,    // that is measured
    COST_PLACED,  // a box that a layout passes, changed or not
    COST_PAINTED, // a box that was laid out since the last paint
    COST_COUNT,
} cost_kind;

static const int64_t cost_picoseconds[COST_COUNT] = {
    [COST_STEP] = 900,
    [COST_EMPTY_ROUND] = 290,
    [COST_COMPUTED_KEY] = 29000,
    [COST_BLOCK] = 1700,
    [COST_STRING] = 6900,
    [COST_KEPT_BYTE] = 490,
    [COST_LARGE_BYTE] = 24,
    [COST_GROWN_BYTE] = 560,
    [COST_PROPERTY] = 160000,
    [COST_MATH] = 3700,
    [COST_CONVERSION] = 31000,
    [COST_LOCAL_FORMAT] = 250000,
    [COST_ERROR] = 2200000,
    [COST_LOOKUP] = 13000,
    [COST_DELETION] = 78000,
    [COST_MATCH] = 5300,
    [COST_PATTERN_CHARACTER] = 1600,
    [COST_PATTERN_STEP] = 8900,
    [COST_SCANNED] = 88,
    [COST_MOVED] = 56,
    [COST_CHARACTER] = 1100,
    [COST_VISITED] = 20000,
    [COST_CALLBACK] = 4000,
    [COST_KEY] = 42000,
    [COST_COMPARISON] = 16000,
    [COST_TEXT_COMPARISON] = 14000,
    [COST_TYPED_COMPARISON] = 3600,
    [COST_JSON_CHARACTER] = 1100,
    [COST_CLONED_OBJECT] = 220000,
    [COST_NODE] = 9400,
    [COST_MUTATION] = 680000,
    [COST_EVENT] = 1500000,
    [COST_MEASUREMENT] = 1800000,
    [COST_SELECTOR_TEST] = 3300,
    [COST_STYLED] = 3300000,
    [COST_BOX] = 1900000,
    [COST_WORD] = 2900000,
    [COST_PLACED] = 710000,
    [COST_PAINTED] = 1800000,
};

// Costs that are not fitted, in nanoseconds. The loop is a library of its own, and has those of a
// task, a microtask and a frame.
#define FORCED_LAYOUT_COST (10 * LL_US) // besides the nodes that it touches
#define WEB_WORKER_START_COST (5 * LL_MS)
#define NODE_WORKER_START_COST (20 * LL_MS)
#define MESSAGE_BYTE_COST 1 // to write it, and again to read it; what is transferred is free
#define POOL_TRIP_COST (60 * LL_US) // to wake one of Node's threads, and be woken by it
#define DISK_CALL_COST (10 * LL_US) // and a nanosecond for each byte
#define DEFLATED_BYTE_COST 14       // of the plain data
#define INFLATED_BYTE_COST 2

// Allocation is charged in such lumps, and what is left of it at the end of a task is dropped. So
// what looplab allocates itself, as to compile, leaves a lesson's times alone.
#define ALLOCATION_LUMP (250 * LL_US)

// The work of one thread.
typedef struct {
    uint64_t counts[COST_COUNT];
    int64_t owed; // picoseconds that the clock has not been charged yet
} cost_meter;

static inline void meter_add(cost_meter *meter, cost_kind kind, uint64_t count) {
    meter->counts[kind] += count;
    meter->owed += (int64_t)count * cost_picoseconds[kind];
}

// What is owed, which the caller charges.
static inline ll_time meter_take(cost_meter *meter) {
    ll_time cost = ll_time_max(0, meter->owed / 1000);
    meter->owed -= cost * 1000;
    return cost;
}
