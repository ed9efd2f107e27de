// Notices when the script's file is saved. Editors replace files in many ways, so it only looks,
// often.
#pragma once

#include <stdbool.h>

#include "loop/time.h"

// Zero it to start, and free its `path`.
typedef struct {
    char *path;
    uint64_t version;
    bool changing;
    ll_time next_look;
} watch;

// True, once, when the file has changed and then stayed the same for a moment. The path may be
// NULL.
bool watch_was_saved(watch *watch, const char *path, ll_time wall_now);
