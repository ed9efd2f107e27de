// What a plain run of the script did, in order. The recorded run is compared with it event by
// event, and takes its times and its output from it, so a journal never shows what probes have
// changed.
#pragma once

#include <stddef.h>

#include "loop/record.h"

typedef struct {
    uint64_t history; // a hash of this event and of all before it
    ll_time time;
    char *text; // of output; else NULL
    size_t length;
} reference_event;

// For allocation, the so-manyth time that the engine could have charged for it.
typedef struct {
    uint64_t occasion;
    ll_time cost;
} reference_charge;

// Zero it to start.
typedef struct reference_run {
    reference_event *events;
    size_t count, capacity;
    size_t text_bytes;
    reference_charge *charges;
    size_t charge_count, charge_capacity;
    uint64_t history;   // at the end
    const char *cut;    // the limit that ended the run, or NULL
    ll_time busy_until; // when it was cut, if that was in the middle of work; else 0
    bool changes_page;
    int status;
} reference_run;

// Probes move columns, which stack traces show, and make frames larger, which a script that counts
// its depth can see. So digits do not count, nor, of an error, the excerpt under its first line.
uint64_t history_add_output(uint64_t history, ll_log_level level, const char *text, size_t length);

void reference_run_add(reference_run *reference, uint64_t history, ll_time time, const char *text,
                       size_t length);
// A cost of 0 is not kept.
void reference_run_add_charge(reference_run *reference, uint64_t occasion, ll_time cost);
void reference_run_free(reference_run *reference);
