// The few kinds of trace event that matter here, each cut down to a small struct, and the passes
// that turn them into a record.
#pragma once

#include "loop/record.h"

typedef enum {
    // What a thread did. Of two with the same times, the earlier kind holds the later.
    EVENT_TASK,
    EVENT_CALLBACK, // a timer, a message, a script: named after the function it calls, if any
    EVENT_IDLE_CALLBACK,
    EVENT_FRAME_CALLBACK,
    EVENT_DISPATCH, // `text` is the type
    EVENT_CALL,     // `text` is the function
    EVENT_MICROTASKS,
    EVENT_STYLE,
    EVENT_LAYOUT,
    EVENT_PAINT,
    EVENT_COMMIT,
    EVENT_MAIN_FRAME, // update-the-rendering begins
    // The compositor's. `group` is the layer tree, and `id` the frame's number.
    EVENT_BEGIN_FRAME,
    EVENT_DRAW_FRAME,
    EVENT_DROPPED_FRAME,
    EVENT_MISSED_FRAMES, // only in our own traces
    EVENT_REQUEST_MAIN_FRAME,
    // Who is who. `id` is a hash of a document's frame.
    EVENT_LAYER_TREE,  // has the layer tree `group`
    EVENT_STARTED,     // is the page's, and in process `group`
    EVENT_NAVIGATED,   // is in process `group` from now on
    EVENT_THREAD_NAME, // `text`
    EVENT_WORKER,      // its thread runs the script `text`
    EVENT_TIMING,      // of the input `text`: `id` pairs its two ends, `group` is the interaction
    EVENT_MARK,        // only shows that the trace lasts until then
} event_kind;

typedef enum {
    THREAD_OTHER,
    THREAD_MAIN,
    THREAD_OFF_DUTY, // the main thread of a process that has the page at another time
    THREAD_WORKER,
} event_thread;

typedef struct {
    ll_time start, end; // on the trace's clock, until the record is built
    const char *text;   // in the record; NULL if there is none
    uint64_t id;
    int64_t group;
    int64_t process, thread;
    uint32_t order;       // in the file
    float input_delay_ms; // of EVENT_TIMING
    float handled_ms;     // likewise, from its start
    uint8_t kind;         // an event_kind
    uint8_t queue;        // an ll_queue
    char phase;
    // Worked out once all are read.
    uint8_t role; // an event_thread
    bool of_page_layers;
} trace_entry;

typedef struct {
    trace_entry *items;
    size_t count, capacity;
} trace_entries;

// Names go into the record. Returns an error as profile_load() does.
char *profile_read_events(const char *path, ll_record *record, trace_entries *entries);

// The passes take entries in order of their start, with times that count from the profile's.

// For the entries of one thread.
void profile_add_tasks(ll_track *track, const trace_entry *entries, size_t count);
// For the compositor's entries and commits of the page's layer tree. Returns the refresh rate.
double profile_add_frames(ll_record *record, const trace_entry *entries, size_t count);
// For the entries of EVENT_TIMING, which it reorders.
void profile_add_interactions(ll_record *record, trace_entry *entries, size_t count);

// For qsort().
#define PROFILE_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
