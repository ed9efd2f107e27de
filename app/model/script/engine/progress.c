// Follows counted loops, so that the limits on steps and time do not end one that is seen to be
// coming to its end. One run of a loop uses up at most a share of each limit, so an endless series
// of them is still caught.
#include <math.h>

#include "app/model/page/pace.h"
#include "app/model/script/engine/internal.h"
#include "loop/memory.h"

enum { SHARES = 5 };
#define SHARE_OF_TIME (MOST_SECONDS * LL_SECOND / SHARES)
// A loop that would take longer than this is left to the limits.
enum { MOST_SECONDS_LEFT = 300 * SANITIZER_SLOWDOWN };
#define SHOWING_INTERVAL (250 * LL_MS)

static void show(engine *engine, double done, double seconds_left) {
    ll_time now = ll_wall_now();
    if (now - engine->progress.shown_at >= SHOWING_INTERVAL) {
        engine->progress.shown_at = now;
        char line[80];
        snprintf(line, sizeof line, "a long loop is %.0f%% done, with about %.0f s to go",
                 floor(100 * done), ceil(seconds_left));
        page_show_progress(engine->options.page, line);
    }
}

static void excuse(engine *engine, loop_run *run) {
    page_budget *budget = engine->limits.budget;
    ll_time counted = budget->running_time - run->time_before;
    double done = (run->counter - run->first) / (run->bound - run->first);
    double seconds = (double)(counted + run->time_excused) / LL_SECOND;
    double seconds_left = seconds * (1 - done) / done;
    bool is_long = counted + run->time_excused >= SHARE_OF_TIME / 2;
    if (is_long && seconds_left > MOST_SECONDS_LEFT) {
        engine->progress.hopeless_seconds = seconds_left;
        return;
    }
    int64_t steps_over = budget->used[USE_STEPS] - run->steps_before - MOST_STEPS / SHARES;
    if (steps_over > 0) {
        budget->used[USE_STEPS] -= steps_over;
    }
    if (counted > SHARE_OF_TIME) {
        budget->running_time -= counted - SHARE_OF_TIME;
        run->time_excused += counted - SHARE_OF_TIME;
    }
    if (is_long) {
        engine->progress.hopeless_seconds = 0;
        show(engine, done, seconds_left);
    }
}

double engine_note_progress(engine *engine, uint32_t loop, double counter, double bound) {
    loop_run *run = &engine->progress.runs[loop % LL_COUNT(engine->progress.runs)];
    page_budget *budget = engine->limits.budget;
    double moved = fabs(bound - run->counter) - fabs(bound - counter);
    if (run->loop != loop || run->bound != bound || !(moved > 0)) {
        *run = (loop_run){.loop = loop,
                          .first = counter,
                          .counter = counter,
                          .bound = bound,
                          .steps_before = budget->used[USE_STEPS],
                          .time_before = budget->running_time};
        return 0;
    }
    run->counter = counter;
    if (budget->unattended) {
        excuse(engine, run);
    }
    return moved;
}

void progress_end_task(engine *engine) {
    engine->progress.hopeless_seconds = 0;
    if (engine->progress.shown_at) {
        engine->progress.shown_at = 0;
        page_show_progress(engine->options.page, NULL);
    }
}
