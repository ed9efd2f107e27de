// Cuts a trace into the text of its events, holding only a little of a file at a time.
#pragma once

#include "app/base/json_text.h"

enum {
    PROFILE_MOST_MEGABYTES = 1024, // after unzipping
    PROFILE_VALUE_MEGABYTES = 256, // of one event, or of what is saved beside the events
};

// The members that every event has. Those that it lacks are empty.
typedef struct {
    json_text name, category, phase, time, duration, process, thread, id, args;
} event_text;

// The callbacks return NULL to go on, or why the trace is refused, which the splitter frees.
typedef struct {
    char *(*read_event)(void *context, const event_text *event);
    // For what stands beside the events, or makes up a CPU profile.
    char *(*read_member)(void *context, json_text key, json_text value);
    void *context;
    bool is_unclosed; // set if it is an array without its closing bracket, which the format allows
} trace_visitor;

// Both return NULL, or "PATH:LINE:COLUMN: REASON", or "PATH: REASON", which the caller frees.
char *trace_split_file(const char *path, trace_visitor *visitor);
// The text may also be a Tracing.dataCollected message of the DevTools protocol.
char *trace_split_text(const char *text, size_t length, trace_visitor *visitor);
