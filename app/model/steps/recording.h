// Makes the journal of a script, from runs on virtual pages of its own.
//
// The first run is plain, and is the reference run. The second has probes. If it goes otherwise in
// any way, a third does without them, and sees the stack only at calls to the host.
#pragma once

#include "app/base/source.h"
#include "app/model/page/page.h"
#include "app/model/steps/journal.h"

typedef struct {
    ll_time at;
    page_input input;
} timed_input;

typedef struct {
    const script_source *source; // checked
    script_rules rules;
    const page_content *content; // that runs a script by those rules
    double hz;
    extent viewport;
    const theme *theme;
    const timed_input *inputs; // in order of time
    size_t input_count;
    ll_time duration; // LL_NEVER: to the script's end, or until it looks endless
    bool without_probes;
    ll_time wall_limit; // for each run, if not the usual 20 s
    bool is_preview;    // a hundredth of the limits on work, to have the first steps at once
} recording_setup;

typedef struct recording recording;

// Goes on in a thread of its own. The source and the inputs are copied.
recording *recording_start(const recording_setup *setup);
// Waits until it is done, or for that much wall time. Returns whether it is.
bool recording_wait(recording *self, ll_time patience);
// Frees it without waiting. If it was done, the journal is the caller's; otherwise there is none.
journal *recording_finish(recording *self);
