// Lays call stacks out as bars in a few lanes, the outermost call on top. It is made to be read
// from afar: a library is one bar, the last lane always has the user's function that took the time,
// and calls that are too thin to tell apart are one bar.
#pragma once

#include "loop/calls.h"

enum { FLAME_MOST_LANES = 12 };

typedef struct {
    const ll_function *function; // of a library's bar, the first that was called
    ll_time start, end;
    ll_time busy;   // less than end - start where calls are folded
    ll_time forced; // of that, in forced layout that has no bar of its own
    size_t lane;
    bool folded;
    bool skips_callers; // there were too few lanes for those between it and the bar above
} flame_bar;

typedef struct {
    flame_bar *items; // lane by lane, and in order within each; the caller frees
    size_t count;
} flame;

// `pixel` is the time that one unit of width stands for.
flame flame_lay_out(ll_samples samples, size_t lanes, ll_time pixel);
