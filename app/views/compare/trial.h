// One run that the compare view makes for itself: a session of its own, with a list of actions.
// Trials run one after another, so that real engines do not take each other's time or port.
#pragma once

#include "app/session/session.h"

typedef struct {
    // Set these, and zero the rest.
    const char *subject; // NULL for the demo
    cue_list cues;
    ll_time duration; // LL_NEVER: until it is done, or `aftermath` after its last work
    ll_time aftermath;
    ll_time longest;

    session *session; // NULL until it starts, or if it cannot
    char *error;
    ll_time until; // how far it is being advanced
    bool has_ended, is_finished;
} trial;

// Goes on with the first that is not finished. Returns whether all are, within that much wall time.
bool trials_run(trial *trials, size_t count, session *parent, ll_time patience);
// Zeroes them.
void trials_free(trial *trials, size_t count);
void trial_add_cue(trial *trial, ll_time at, const char *name, const char *argument);
