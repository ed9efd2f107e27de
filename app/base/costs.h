// What a script's work costs on the virtual clock: about what it does in V8 and Chromium.
// `./dev bench costs fit` fits the table to them, and rewrites it.
#pragma once

#include <stdint.h>

#include "loop/time.h"

typedef enum {
    COST_STEP,        // a call or a jump
    COST_EMPTY_ROUND, // of a counted loop that does nothing

    COST_BLOCK,      // an allocation
    COST_KEPT_BYTE,  // by which a task makes the heap of small blocks grow
    COST_LARGE_BYTE, // of a large array, string or buffer
    COST_PROPERTY,   // added to an object that is large enough to be a dictionary

    COST_MATH,      // a call of a function such as Math.sin
    COST_LOOKUP,    // in a Map or a Set
    COST_MATCH,     // a call that runs a regular expression
    COST_SCANNED,   // an element that is searched or filled
    COST_MOVED,     // an element that makes room, or closes a gap
    COST_CHARACTER, // that is searched or converted
    COST_VISITED,   // an element that is joined or flattened
    COST_CALLBACK,  // an element that a method such as map() gives to a function
    COST_KEY,       // that is listed
    COST_COMPARISON,
    COST_TEXT_COMPARISON, // in a sort without a comparator
    COST_TYPED_COMPARISON,
    COST_JSON_CHARACTER,
    COST_CLONED_OBJECT, // for writing it and reading it

    COST_NODE,     // that is created
    COST_MUTATION, // of a node's children, text or attributes
    COST_SELECTOR_TEST,

    COST_STYLED,  // an element
    COST_BOX,     // that is laid out
    COST_WORD,    // that is measured
    COST_PLACED,  // a box that a layout passes, changed or not
    COST_PAINTED, // a box that was laid out since the last paint
    COST_COUNT,
} cost_kind;

static const int64_t cost_picoseconds[COST_COUNT] = {
    [COST_STEP] = 660,
    [COST_EMPTY_ROUND] = 260,
    [COST_BLOCK] = 2200,
    [COST_KEPT_BYTE] = 760,
    [COST_LARGE_BYTE] = 45,
    [COST_PROPERTY] = 200000,
    [COST_MATH] = 2800,
    [COST_LOOKUP] = 6000,
    [COST_MATCH] = 20000,
    [COST_SCANNED] = 94,
    [COST_MOVED] = 56,
    [COST_CHARACTER] = 770,
    [COST_VISITED] = 25000,
    [COST_CALLBACK] = 4500,
    [COST_KEY] = 42000,
    [COST_COMPARISON] = 16000,
    [COST_TEXT_COMPARISON] = 15000,
    [COST_TYPED_COMPARISON] = 2700,
    [COST_JSON_CHARACTER] = 1900,
    [COST_CLONED_OBJECT] = 130000,
    [COST_NODE] = 57000,
    [COST_MUTATION] = 810000,
    [COST_SELECTOR_TEST] = 2900,
    [COST_STYLED] = 3300000,
    [COST_BOX] = 1800000,
    [COST_WORD] = 1500000,
    [COST_PLACED] = 520000,
    [COST_PAINTED] = 1400000,
};

// Allocation is charged in such lumps, and what is left of it at the end of a task is dropped. So
// what looplab allocates itself, to compile or to record steps, leaves a lesson's times alone.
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

// Takes back what was counted for looplab's own work.
static inline void meter_refund(cost_meter *meter, cost_kind kind, uint64_t count) {
    meter->counts[kind] -= count;
    meter->owed -= (int64_t)count * cost_picoseconds[kind];
}

// What is owed, which the caller charges.
static inline ll_time meter_take(cost_meter *meter) {
    ll_time cost = ll_time_max(0, meter->owed / 1000);
    meter->owed -= cost * 1000;
    return cost;
}
