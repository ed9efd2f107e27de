#include "app/window/watch.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "loop/memory.h"

// It takes two looks to see that a file has been saved whole.
#define LOOK_EVERY (15 * LL_MS)

bool watch_was_saved(watch *watch, const char *path, ll_time wall_now) {
    bool is_new = path && (!watch->path || strcmp(watch->path, path) != 0);
    if (!path || (!is_new && wall_now < watch->next_look)) {
        return false;
    }
    watch->next_look = wall_now + LOOK_EVERY;
    uint64_t version = name_file_version(path);
    if (!version) {
        return false;
    }
    if (is_new) {
        free(watch->path);
        watch->path = ll_strdup(path);
    }
    bool changed = !is_new && version != watch->version;
    bool settled = !is_new && watch->changing && !changed;
    watch->version = version;
    watch->changing = changed;
    return settled;
}
