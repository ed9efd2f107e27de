// Reads a trace that Chrome DevTools saved, plain or gzipped, into a record like a page's own.
// Long tasks, dropped frames and interactions are counted by DevTools' rules.
#pragma once

#include "loop/record.h"

typedef struct {
    ll_record *record; // the caller destroys
    ll_time duration;
    double hz; // measured from the frames; 60 if there are too few
} profile;

// Whether the name is a trace's and not a script's: it ends in .json or .gz.
bool profile_is_named(const char *path);

// Returns NULL, or one line on why not, which starts with the path and which the caller frees.
char *profile_load(const char *path, profile *loaded);
