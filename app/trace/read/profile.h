// Reads a trace of Chrome's or a CPU profile of V8's into a record like a page's own. Long tasks,
// dropped frames and interactions are counted by DevTools' rules. What the input does not tell is
// marked as missing in the record.
#pragma once

#include "app/trace/read/functions.h"
#include "loop/record.h"

typedef struct {
    ll_record *record; // the caller destroys
    ll_time duration;
    double hz; // measured from the frames; 60 if there are too few
} profile;

// Whether the name is a trace's and not a script's: it ends in .json, .gz or .cpuprofile.
bool profile_is_named(const char *path);

// The file may be gzipped. Returns NULL, or one line on why not, which starts with the path and
// which the caller frees.
char *profile_load(const char *path, profile *loaded);

// ---- From a running engine, in pieces. One thread at a time.

typedef struct profile_reader profile_reader;

// All may be zero.
typedef struct {
    // To append to, as the only writer of its main track; else there is a new one. Its set of what
    // is missing stays as it is. It stays the caller's, also after an error.
    ll_record *record;
    bool has_origin; // else time 0 is where the trace begins. A `record` needs one
    ll_time origin;  // the instant on the trace's clock that is the record's time 0
    // Only this part is added, in the record's time; a `to` of 0 is no limit. A task of the main
    // thread that has not ended by a `to` stays open on its track, for the caller to end.
    ll_time from, to;
    const char *frame;            // the id of the page's frame; must outlive the reader
    function_resolver *functions; // likewise; keeps source maps from one reader to the next
    ll_time shortest_bare_task;   // shorter ones that hold no event are left out
    bool stacks_only;             // for a caller that records the tasks itself
} profile_options;

profile_reader *profile_reader_create(const profile_options *options);
void profile_reader_destroy(profile_reader *reader);
// A whole JSON text: a Tracing.dataCollected message, an array of events, an object with
// traceEvents, or (once) a CPU profile. Returns NULL, or an error for the caller to free.
char *profile_reader_add(profile_reader *reader, const char *json, size_t length);
// Fills the record, and destroys the reader. Returns likewise.
char *profile_reader_finish(profile_reader *reader, profile *loaded);
