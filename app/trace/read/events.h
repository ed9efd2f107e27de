// The few kinds of trace event that matter here, each cut down to a small struct.
#pragma once

#include "app/trace/read/cpu_profile.h"
#include "app/trace/read/profile.h"
#include "app/trace/read/splitter.h"

typedef enum {
    // What a thread did.
    EVENT_TASK,
    EVENT_CALLBACK, // a timer, a message: named after the function it calls, if any
    EVENT_SCRIPT,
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
    EVENT_ACTIVATE,      // what was committed can now be drawn
    EVENT_REQUEST_MAIN_FRAME,
    // Who is who. `id` is a hash of a document's frame.
    EVENT_LAYER_TREE,  // has the layer tree `group`
    EVENT_STARTED,     // is the page's, and in process `group`
    EVENT_NAVIGATED,   // is in process `group` from now on
    EVENT_THREAD_NAME, // `text`
    EVENT_WORKER,      // its thread runs the script `text`
    // Those with two ends, which `id` pairs.
    EVENT_TIMING,  // of the input `text`; `group` is the interaction
    EVENT_MEASURE, // called `text`
    // The rest.
    EVENT_SCHEDULER_TASK, // stands in for EVENT_TASK on a thread that has none
    EVENT_PROFILE,        // its thread was sampled; `id` finds the profile
    EVENT_MARK,           // only shows that the trace lasts until then
    // These make no entry.
    EVENT_PROFILE_CHUNK,
    EVENT_SCREENSHOT,
    EVENT_SCRIPT_INFO,
} event_kind;

typedef enum {
    THREAD_OTHER,
    THREAD_MAIN,
    THREAD_OTHER_PAGE, // the main thread of a process that has the page at another time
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
    bool compositor_only : 1; // a frame was drawn without the page's part
    // Worked out once all are read.
    bool forced : 1; // style or layout inside a script
    bool unfinished : 1;
    bool of_page_layers : 1;
    unsigned role : 2; // an event_thread
} trace_entry;

typedef struct {
    trace_entry *items;
    size_t count, capacity;
} trace_entries;

static inline bool entry_is_work(const trace_entry *entry) {
    return entry->kind <= EVENT_MAIN_FRAME;
}

// All that has been read so far. Names and screenshots go straight into the record.
struct profile_reader {
    profile_options options; // its `record` and `functions` are always set
    bool owns_record, owns_functions;
    trace_entries entries;
    table profiles;   // cpu_profile by a hash of its process and id
    cpu_profile lone; // what a .cpuprofile holds
    size_t sample_parts;
    bool has_timeline_category, has_frame_category;
    // From the metadata of a trace that looplab wrote.
    bool is_looplab_trace;
    bool has_real_stacks; // else its samples only repeat the names of its tasks
    unsigned missing;
};

// What trace_visitor asks for.
char *profile_read_event(void *context, const event_text *event);
char *profile_read_member(void *context, json_text key, json_text value);

// As in the `id` of an entry.
uint64_t profile_frame_id(const char *frame);
