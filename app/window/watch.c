#include "app/window/watch.h"

#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

// It takes two looks to see that a file has been saved whole.
#define LOOK_EVERY (15 * LL_MS)

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static bool is_same(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

bool watch_was_saved(watch *watch, const char *path, ll_time wall_now) {
    bool is_new = path && (!watch->path || strcmp(watch->path, path) != 0);
    struct stat file;
    if (!path || (!is_new && wall_now < watch->next_look)) {
        return false;
    }
    watch->next_look = wall_now + LOOK_EVERY;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return false;
    }
    if (is_new) {
        free(watch->path);
        watch->path = ll_strdup(path);
    }
    bool changed = !is_new && !is_same(&file, &watch->seen);
    bool settled = !is_new && watch->changing && !changed;
    watch->seen = file;
    watch->changing = changed;
    return settled;
}
