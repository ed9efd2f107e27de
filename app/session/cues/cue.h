// An action at a time, and lists of them: from `--at`, from a cue file, or logged for a replay.
#pragma once

#include "app/session/cues/action.h"

typedef struct {
    ll_time at;
    size_t order; // of adding
    action action;
    char *argument;        // owned; the action's `text`
    unsigned line, column; // in a cue file
    bool is_planned; // in the log: it came from the talk or the options, or it outlasts its stop
} cue;

// Zero it to start.
typedef struct {
    cue *items;
    size_t count, capacity;
} cue_list;

void cue_list_add(cue_list *list, ll_time at, const action *action);
// By time, keeping the order of cues at one time.
void cue_list_sort(cue_list *list);
// The first action of that name, or NULL. The list may be NULL.
const action *cue_list_find(const cue_list *list, const char *name);
void cue_list_truncate(cue_list *list, size_t count);
void cue_list_free(cue_list *list);
