#include "render/views/timeline/flame.h"

#include <assert.h>
#include <stdlib.h>

#include "loop/memory.h"

// In units of width: calls fold across a gap this narrow, but for two wide outermost ones.
enum { FOLDED_GAP = 6, WIDE = 24 };
// How many lanes it takes to spare one for a library that calls the user: at the top, and anywhere.
enum { LANES_FOR_OUTER_LIBRARY = 3, LANES_FOR_INNER_LIBRARIES = 7 };

#define HIDDEN SIZE_MAX

// What one sample shows in each lane.
typedef struct {
    const ll_function *functions[FLAME_MOST_LANES];
    size_t count;
    bool skips_callers;
    bool hides_layout;
    size_t parent; // which bar of the lane above it lies in, or HIDDEN if that was folded away
} path;

// Samples in a row that have the same function in one lane.
typedef struct {
    size_t first, end;
    flame_bar bar;
} run;

// Names in a record are equal only if their addresses are.
static bool is_same(const ll_function *a, const ll_function *b) {
    bool are_libraries = a->kind == LL_CODE_LIBRARY && b->kind == LL_CODE_LIBRARY;
    return a == b || (are_libraries && a->library == b->library);
}

static bool is_shown(const ll_stack *frame, const ll_stack *innermost, const ll_function *above,
                     size_t lanes) {
    bool in_library = above && above->kind == LL_CODE_LIBRARY;
    switch (frame->function->kind) {
    case LL_CODE_OWN:
        return frame->function != above; // recursion is one bar
    case LL_CODE_LIBRARY:
        if (in_library) {
            return false;
        }
        return frame->owner == innermost->owner ||
               lanes >= (above ? LANES_FOR_INNER_LIBRARIES : LANES_FOR_OUTER_LIBRARY);
    case LL_CODE_BUILT_IN:
        return frame == innermost && !in_library;
    default:
        return true;
    }
}

static path path_of(const ll_stack *innermost, size_t lanes) {
    const ll_stack *frames[LL_STACK_DEPTH];
    size_t depth = innermost ? innermost->depth : 0;
    for (const ll_stack *frame = innermost; frame; frame = frame->caller) {
        frames[frame->depth - 1] = frame;
    }
    path path = {0};
    const ll_function *above = NULL;
    for (size_t i = 0; i < depth; i++) {
        const ll_function *function = frames[i]->function;
        if (!is_shown(frames[i], innermost, above, lanes)) {
            continue;
        }
        above = function;
        if (path.count < lanes) {
            path.functions[path.count++] = function;
        } else if (function == frames[i]->owner) {
            path.functions[lanes - 1] = function;
            path.skips_callers = true;
        } else if (function->kind == LL_CODE_LAYOUT) {
            path.hides_layout = true;
        }
    }
    return path;
}

static size_t find_runs(ll_samples samples, const path *paths, size_t lane, size_t lanes,
                        run *runs) {
    size_t count = 0;
    for (size_t i = 0; i < samples.count; i++) {
        const path *path = &paths[i];
        if (path->count <= lane || path->parent == HIDDEN) {
            continue;
        }
        const ll_sample *sample = &samples.items[i];
        run *last = count > 0 ? &runs[count - 1] : NULL;
        if (!last || last->end != i || paths[last->first].parent != path->parent ||
            !is_same(last->bar.function, path->functions[lane])) {
            last = &runs[count++];
            *last = (run){i, i, {path->functions[lane], sample->start, .lane = lane}};
        }
        last->end = i + 1;
        last->bar.end = sample->end;
        last->bar.busy += sample->end - sample->start;
        if (lane + 1 == lanes) {
            last->bar.forced += path->hides_layout ? sample->end - sample->start : 0;
            last->bar.skips_callers = last->bar.skips_callers || path->skips_callers;
        }
    }
    return count;
}

// The next run after `last` that the bar takes in, or `count`. It may cover slivers of other
// functions on the way, but never more time than it has itself.
static size_t next_to_fold(const run *runs, size_t count, size_t last, const path *paths,
                           const flame_bar *bar, ll_time pixel) {
    ll_time covered = 0;
    for (size_t i = last + 1; i < count && covered <= bar->busy; i++) {
        const flame_bar *next = &runs[i].bar;
        if (next->start - bar->end > FOLDED_GAP * pixel ||
            paths[runs[i].first].parent != paths[runs[last].first].parent) {
            break;
        }
        if (is_same(next->function, bar->function)) {
            bool both_are_wide = ll_time_min(runs[last].bar.busy, next->busy) >= WIDE * pixel;
            return both_are_wide && bar->lane == 0 ? count : i;
        }
        covered += next->busy;
    }
    return count;
}

static void set_parents(path *paths, const run *run, size_t parent) {
    for (size_t i = run->first; i < run->end; i++) {
        paths[i].parent = parent;
    }
}

// Returns the bar that starts with run `*at`, and moves past all that it covers.
static flame_bar fold_runs(const run *runs, size_t count, size_t *at, path *paths, size_t id,
                           ll_time pixel) {
    size_t last = *at;
    flame_bar bar = runs[last].bar;
    for (size_t next = 0; (next = next_to_fold(runs, count, last, paths, &bar, pixel)) < count;) {
        set_parents(paths, &runs[last], id);
        while (++last < next) {
            set_parents(paths, &runs[last], HIDDEN);
        }
        bar.end = runs[next].bar.end;
        bar.busy += runs[next].bar.busy;
        bar.forced += runs[next].bar.forced;
        bar.folded = true;
    }
    set_parents(paths, &runs[last], id);
    *at = last + 1;
    return bar;
}

flame flame_lay_out(ll_samples samples, size_t lanes, ll_time pixel) {
    assert(lanes >= 1 && lanes <= FLAME_MOST_LANES);
    path *paths = ll_alloc(samples.count, sizeof *paths);
    for (size_t i = 0; i < samples.count; i++) {
        paths[i] = path_of(samples.items[i].stack, lanes);
    }
    run *runs = ll_alloc(samples.count, sizeof *runs);
    flame flame = {0};
    size_t capacity = 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        size_t count = find_runs(samples, paths, lane, lanes, runs);
        for (size_t at = 0; at < count;) {
            LL_APPEND(flame.items, flame.count, capacity,
                      fold_runs(runs, count, &at, paths, flame.count, pixel));
        }
    }
    free(runs);
    free(paths);
    return flame;
}
