// The syntax of a trace: one JSON object for each event.
#pragma once

#include <zlib.h>

#include "loop/record.h"

#define CATEGORY_TIMELINE "devtools.timeline"
#define CATEGORY_DETAIL "disabled-by-default-devtools.timeline"
#define CATEGORY_FRAME "disabled-by-default-devtools.timeline.frame"

// A member that ties an event to the page.
#define OF_PAGE "\"frame\":\"page\""

enum { TRACE_COMPOSITOR = 1, TRACE_FIRST_TRACK = 2, TRACE_TEXT_BYTES = 512 };

typedef struct {
    gzFile file;
    ll_time start, end; // of what is covered
    int thread;         // of the events that follow
    uint64_t events;
    uint64_t last_id;
    bool has_stacks; // else the names of tasks are written as samples
} trace_writer;

// Whole microseconds, since DevTools drops a child that ends a rounding error after its parent. It
// takes a time of 0 to mean none, so the clock's start is written as one second.
static inline double trace_time(ll_time time) {
    ll_time microseconds = (time + LL_SECOND) / LL_US;
    return (double)microseconds;
}

// `members` is a format for the rest of the object. Any text of a user's in it must be quoted.
void trace_event(trace_writer *writer, const char *name, const char *category, char phase,
                 double time, const char *members, ...) __attribute__((format(printf, 6, 7)));

// For members too long for a format: the caller writes them, and the closing brace.
void trace_begin_event(trace_writer *writer, const char *name, const char *category, char phase,
                       double time);

// What goes between the quotes of a JSON string: valid UTF-8, and cut if it is very long.
typedef struct {
    char text[TRACE_TEXT_BYTES];
} trace_text;

trace_text trace_quote(const char *text);
