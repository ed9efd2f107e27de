// What a page's scripts may use between them. Each thread counts by itself and shares in batches,
// so on the virtual clock a limit is met at the same point in every run.
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "app/model/script/engine/internal.h"
#include "loop/memory.h"

#define MB ((int64_t)1 << 20)
#define MEMORY_LIMIT (512 * MB)
// Allocations succeed a while longer, so that the engine seldom has to unwind without memory.
#define MEMORY_CEILING (MEMORY_LIMIT + 96 * MB)

// What Date.now() starts from on the virtual clock: noon, UTC, on 1 January 2025.
#define VIRTUAL_TIME_ORIGIN 1735732800000.0

static const struct {
    int64_t limit;
    const char *cause;
    const char *amount;
} limits[USE_COUNT] = {
    [USE_MEMORY] = {MEMORY_LIMIT, "runaway memory", "512 MB"},
    [USE_STEPS] = {MOST_STEPS, "an endless loop or regular expression", "500 million steps"},
    [USE_CALLBACKS] = {4000000, "an endless interval or chain of tasks", "4 million callbacks"},
    [USE_MICROTASKS] = {12000000, "an endless chain of microtasks", "12 million microtasks"},
    [USE_OUTPUT] = {128 * MB, "a flood of logs", "2 million lines or 128 MB"},
};

// A line weighs this much more than its text, which makes the limit about 2 million short ones.
enum { LINE_WEIGHT = 48 };

static void exceed_use(engine *engine, use what, const char *amount) {
    char cause[200];
    snprintf(cause, sizeof cause, "it looks like %s (the limit is %s%s)", limits[what].cause,
             amount, what == USE_MEMORY ? "" : "; --for lifts it");
    if (what == USE_STEPS && engine->progress.hopeless_seconds > 0) {
        snprintf(cause, sizeof cause,
                 "it would take over %.0f minutes here (--for lifts the limit; "
                 "--engine real is faster)",
                 fmin(engine->progress.hopeless_seconds / 60, 1000));
    }
    engine_exceed(engine, cause);
}

void limits_share(engine *engine, use what) {
    engine_limits *own = &engine->limits;
    int64_t used =
        atomic_fetch_add(&own->budget->used[what], own->unshared[what]) + own->unshared[what];
    own->unshared[what] = 0;
    if (used > limits[what].limit && (what == USE_MEMORY || own->budget->unattended)) {
        exceed_use(engine, what, limits[what].amount);
    }
}

void engine_account(engine *engine, ptrdiff_t bytes) {
    limits_use(engine, USE_MEMORY, bytes);
}

void engine_log(engine *engine, ll_log_level level, const char *text, size_t length) {
    if (!engine->limits.cause) {
        page_log(engine->options.page, level, text, length);
        time_show_counts(engine);
        limits_use(engine, USE_OUTPUT, (int64_t)length + LINE_WEIGHT);
    }
}

// This may be called from inside the allocator, so the place is found later, from the error that
// unwinds the script.
void engine_exceed(engine *engine, const char *cause) {
    if (engine->limits.cause || !engine->stop.watchdog) {
        return;
    }
    engine->limits.cause = ll_strdup(cause);
    stop_block_calls(engine);
    if (engine->calls.depth == 0) {
        limits_announce(engine, JS_UNDEFINED);
    }
}

void limits_announce(engine *engine, JSValueConst error) {
    engine_limits *own = &engine->limits;
    if (!own->cause || own->announced) {
        return;
    }
    own->announced = true;
    engine_place place = errors_nearest_loop(errors_place_in_stack(engine, error));
    strbuf text = {0};
    engine_add_place(&text, place.source ? place : (engine_place){engine->options.source, 0, 0});
    strbuf_printf(&text, "stopped%s: %s", place.source ? " near here" : "", own->cause);
    page_end(engine->options.page, STATUS_LIMIT, text.data);
    strbuf_free(&text);
    ll_loop_quit(engine->options.loop);
}

bool limits_allow(engine *engine, size_t bytes) {
    bool allowed = bytes <= (size_t)MEMORY_CEILING &&
                   engine->limits.budget->used[USE_MEMORY] + (int64_t)bytes <= MEMORY_CEILING;
    if (!allowed) {
        exceed_use(engine, USE_MEMORY, limits[USE_MEMORY].amount);
    }
    // The host's own small needs are met whatever the script has taken.
    return allowed || (bytes <= 2 * (size_t)MB && engine->calls.depth == 0);
}

// ---- Running time

// On the virtual clock only the work of the page's own threads counts. So neither a busy machine,
// nor a video being drawn, nor a slow reader of the output changes how a run ends.
void limits_count_time(engine *engine, ll_time passed, ll_time worked) {
    page_budget *budget = engine->limits.budget;
    if (ll_clock_kind_of(ll_loop_clock(engine->options.loop)) == LL_CLOCK_VIRTUAL) {
        budget->running_time += worked;
    } else if (!engine->options.parent) {
        budget->running_time += passed;
    }
    if (budget->unattended && budget->running_time > MOST_SECONDS * LL_SECOND) {
        engine->limits.overdue = true;
    }
}

void limits_run_out_of_time(engine *engine) {
    use nearest = USE_STEPS;
    double most = 0;
    for (use what = USE_STEPS; what < USE_COUNT; what++) {
        int64_t used = engine->limits.budget->used[what] + engine->limits.unshared[what];
        double share = (double)used / (double)limits[what].limit;
        if (share > most) {
            nearest = what;
            most = share;
        }
    }
    char amount[32];
    snprintf(amount, sizeof amount, "%d s of running", MOST_SECONDS);
    exceed_use(engine, nearest, amount);
}

bool limits_are_met(const engine *engine) {
    return engine->limits.overdue || engine->limits.cause;
}

void limits_announce_from_outside(engine *engine) {
    if (ll_loop_is_quitting(engine->options.loop)) {
        return;
    }
    const char *name = engine->options.source->name;
    const char *cause = engine->limits.cause;
    char *text = cause ? ll_format("%s: stopped: %s", name, cause)
                       : ll_format("%s: stopped: it looks endless (the limit is %d s of running; "
                                   "--for lifts it)",
                                   name, MOST_SECONDS);
    page_end(engine->options.page, STATUS_LIMIT, text);
    free(text);
    ll_loop_quit(engine->options.loop);
}

// ---- Life

static page_budget *create_budget(const engine_options *options) {
    page_budget *budget = ll_alloc(1, sizeof *budget);
    budget->unattended = page_is_unattended(options->page);
    budget->time_origin = VIRTUAL_TIME_ORIGIN;
    if (page_has_real_date(options->page)) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        budget->time_origin =
            ll_time_to_ms(now.tv_sec * LL_SECOND + now.tv_nsec - ll_loop_now(options->loop));
    }
    return budget;
}

void limits_start(engine *engine) {
    const struct engine *parent = engine->options.parent;
    engine->limits.budget = parent ? parent->limits.budget : create_budget(&engine->options);
}

void limits_destroy(engine *engine) {
    progress_end(engine);
    for (use what = 0; what < USE_COUNT; what++) {
        limits_share(engine, what);
    }
    if (!engine->options.parent) {
        free(engine->limits.budget);
    }
    free(engine->limits.cause);
}
