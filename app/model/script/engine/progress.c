// Keeps the limits on steps and time from ending work that is seen to be coming to its end: a
// counter that nears its bound, or a recursion whose outer calls move on.
//
// The first run of each loop is free. A later one uses up a share of each limit, so an endless
// series of them is still caught.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/page/pace.h"
#include "app/model/script/engine/internal.h"
#include "loop/memory.h"

enum { SHARES = 5 };
#define SHARE_OF_TIME (MOST_SECONDS * LL_SECOND / SHARES)
// Work that would take longer than this is left to the limits.
enum { MOST_EXCUSED_SECONDS = 300 * SANITIZER_SLOWDOWN };
// A run has stalled once it is this many times as old as it was when it last advanced.
enum { STALLED_AGE = 3 };
#define LOOKING_INTERVAL (50 * LL_MS)
#define SHOWING_INTERVAL (250 * LL_MS)
#define SHOWN_FROM_AGE (700 * LL_MS)

// ---- Runs

static void begin_run(engine *engine, progress_run *run) {
    const page_budget *budget = engine->limits.budget;
    *run = (progress_run){.began = engine->progress.work,
                          .steps_before = budget->used[USE_STEPS],
                          .time_before = budget->running_time,
                          .is_repeat = run->is_repeat || run->advanced_at_age > 0};
}

static ll_time age_of(const engine *engine, const progress_run *run) {
    return engine->progress.work - run->began;
}

static void advance(const engine *engine, progress_run *run, double done) {
    run->advanced_at_age = age_of(engine, run);
    run->done = done;
}

static bool is_advancing(const engine *engine, const progress_run *run) {
    return run->done > 0 && run->done <= 1 &&
           age_of(engine, run) <= STALLED_AGE * run->advanced_at_age;
}

static double seconds_in_all(const progress_run *run) {
    return (double)run->advanced_at_age / LL_SECOND / run->done;
}

static void excuse(page_budget *budget, const progress_run *run) {
    int64_t most_steps = run->steps_before + (run->is_repeat ? MOST_STEPS / SHARES : 0);
    ll_time most_time = run->time_before + (run->is_repeat ? SHARE_OF_TIME : 0);
    if (budget->used[USE_STEPS] > most_steps) {
        budget->used[USE_STEPS] = most_steps;
    }
    if (budget->running_time > most_time) {
        budget->running_time = most_time;
    }
}

// ---- Loops

// NAN for what is no number, since converting that could run script.
static double number_in_slot(engine *engine, uint32_t slot) {
    JSValue value = JS_GetPropertyUint32(engine->js, engine->progress.slots, slot);
    double number = NAN;
    if (JS_IsNumber(value)) {
        JS_ToFloat64(engine->js, &number, value);
    }
    JS_FreeValue(engine->js, value);
    return number;
}

static void look_at_loop(engine *engine, loop_progress *loop, double gap) {
    if (gap == loop->gap && gap != 0) {
        return;
    }
    double left = gap / loop->first_gap;
    if (left > 0 && fabs(gap) < fabs(loop->gap)) {
        advance(engine, &loop->run, 1 - left);
    } else {
        begin_run(engine, &loop->run);
        loop->first_gap = gap;
    }
    loop->gap = gap;
}

JSValue engine_follow_loops(engine *engine) {
    engine_progress *progress = &engine->progress;
    progress->slots = JS_NewArray(engine->js);
    progress->loops = ll_alloc(FOLLOWED_LOOPS, sizeof *progress->loops);
    for (uint32_t slot = 0; slot <= ENDLESS_LOOP_SLOT; slot++) {
        JS_DefinePropertyValueUint32(engine->js, progress->slots, slot, JS_NewInt32(engine->js, 0),
                                     JS_PROP_C_W_E);
    }
    return progress->slots;
}

double *engine_rounds_left(engine *engine, size_t depth) {
    return &engine->progress.rounds_left[depth];
}

bool progress_take_endless_mark(engine *engine) {
    if (!engine->progress.loops || number_in_slot(engine, ENDLESS_LOOP_SLOT) == 0) {
        return false;
    }
    JS_SetPropertyUint32(engine->js, engine->progress.slots, ENDLESS_LOOP_SLOT,
                         JS_NewInt32(engine->js, 0));
    return true;
}

// ---- Recursion
//
// The outer frames of its stack stand still, each until the call that it has made returns. So ever
// fewer of them are as they were at first, and the pace of that tells how much is left.

// The length of the whole lines that both end with.
static size_t common_frames(const char *a, const char *b) {
    size_t a_length = strlen(a);
    size_t b_length = strlen(b);
    size_t common = 0;
    for (size_t i = 1; i <= a_length && i <= b_length && a[a_length - i] == b[b_length - i]; i++) {
        if (i == a_length || a[a_length - i - 1] == '\n') {
            common = i;
        }
    }
    return common;
}

// How many of a backtrace's frames, from `outer` on, are of a function that is also called inside.
static int count_recursive_frames(const char *trace, const char *outer) {
    enum { MOST_LEVELS = 100 }; // far more than could ever be finished
    int count = 0;
    for (const char *frame = outer; *frame && count < MOST_LEVELS;) {
        char *function = ll_strndup(frame, strcspn(frame, ":\n"));
        count += strstr(trace, function) < outer;
        free(function);
        frame += strcspn(frame, "\n");
        frame += *frame == '\n';
    }
    return count;
}

static void follow_recursion(engine *engine, const char *trace) {
    recursion_progress *recursion = &engine->progress.recursion;
    size_t common = common_frames(recursion->still_frames, trace);
    char *still = recursion->still_frames;
    memmove(still, still + strlen(still) - common, common + 1);
    int levels = count_recursive_frames(trace, trace + strlen(trace) - common);
    double age = (double)age_of(engine, &recursion->run);
    if (recursion->first_age == 0) {
        recursion->first_age = age;
        recursion->first_levels = recursion->levels = levels;
    } else if (levels < recursion->levels) {
        double growth = pow(age / recursion->first_age, 1.0 / (recursion->first_levels - levels));
        recursion->levels = levels;
        advance(engine, &recursion->run, pow(growth, -(levels + 1)));
    }
}

static void look_at_stack(engine *engine) {
    recursion_progress *recursion = &engine->progress.recursion;
    char *trace = engine_backtrace(engine);
    if (!trace) {
        return;
    }
    bool is_over = recursion->first_age > 0 && recursion->levels == 0 &&
                   !is_advancing(engine, &recursion->run);
    if (recursion->still_frames && !is_over) {
        follow_recursion(engine, trace);
        free(trace);
        return;
    }
    free(recursion->still_frames);
    *recursion = (recursion_progress){.run = recursion->run, .still_frames = trace};
    begin_run(engine, &recursion->run);
}

// ---- Judging

static void show(engine *engine, const progress_run *run) {
    ll_time now = ll_wall_now();
    if (now - engine->progress.shown_at < SHOWING_INTERVAL) {
        return;
    }
    engine->progress.shown_at = now;
    double seconds = (double)age_of(engine, run) / LL_SECOND;
    double left = fmax(1, seconds_in_all(run) - seconds);
    char line[80];
    snprintf(line, sizeof line, "a long %s is %.0f%% done, with about %.0f s to go",
             run == &engine->progress.recursion.run ? "recursion" : "loop",
             floor(100 * seconds / (seconds + left)), ceil(left));
    page_show_progress(engine->options.page, line);
}

// Gives the older of `oldest`, which may be NULL, and this run, if that is excused.
static const progress_run *judge(engine *engine, const progress_run *run,
                                 const progress_run *oldest) {
    if (!is_advancing(engine, run)) {
        return oldest;
    }
    if (seconds_in_all(run) > MOST_EXCUSED_SECONDS) {
        if (age_of(engine, run) >= SHOWN_FROM_AGE) {
            engine->progress.hopeless_seconds = seconds_in_all(run);
        }
        return oldest;
    }
    excuse(engine->limits.budget, run);
    return oldest && oldest->began <= run->began ? oldest : run;
}

void progress_look(engine *engine) {
    engine_progress *progress = &engine->progress;
    const page_budget *budget = engine->limits.budget;
    if (!budget->unattended ||
        llabs(budget->running_time - progress->looked_at) < LOOKING_INTERVAL ||
        engine->calls.depth == 0 || engine_is_stopping(engine)) {
        return;
    }
    progress->work = thread_processor_time(pthread_self());
    progress->hopeless_seconds = 0;
    look_at_stack(engine);
    const progress_run *oldest = judge(engine, &progress->recursion.run, NULL);
    for (uint32_t i = 0; progress->loops && i < FOLLOWED_LOOPS; i++) {
        double gap = number_in_slot(engine, 2 * i + 1) - number_in_slot(engine, 2 * i);
        look_at_loop(engine, &progress->loops[i], gap);
        oldest = judge(engine, &progress->loops[i].run, oldest);
    }
    for (size_t i = 0; i < FOLLOWED_ITERATIONS; i++) {
        look_at_loop(engine, &progress->iterations[i], progress->rounds_left[i]);
        oldest = judge(engine, &progress->iterations[i].run, oldest);
    }
    progress->looked_at = budget->running_time;
    if (oldest && age_of(engine, oldest) >= SHOWN_FROM_AGE) {
        show(engine, oldest);
    } else if (progress->shown_at) {
        progress->shown_at = 0;
        page_show_progress(engine->options.page, NULL);
    }
}

void progress_end(engine *engine) {
    free(engine->progress.recursion.still_frames);
    free(engine->progress.loops);
}
