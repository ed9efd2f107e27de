// The sentence and the figures at the top of the live view.
#include <math.h>
#include <stdlib.h>

#include "render/views/live/scene.h"
#include "render/views/node/gauge.h"
#include "render/views/timeline/names.h"
#include "render/views/timeline/rows.h"

// How long the last dropped frame is talked about: about as long as the timeline shows it.
#define AFTERMATH (2 * LL_SECOND)

// The interpreter's speed must not be taken for a browser's.
static bool is_slowed(const live_scene *scene) {
    return scene->slowdown >= 3;
}

static label slowdown_label(const live_scene *scene) {
    double grain = scene->slowdown < 20 ? 1 : 10;
    return label_of("about %.0f× as long as in %s", round(scene->slowdown / grain) * grain,
                    scene->timeline.has_frames ? "a browser" : "Node");
}

static headline blocked(const live_scene *scene) {
    const ll_span *inner = &scene->status.open[scene->status.depth - 1];
    label so_far = label_duration(scene_busy(scene));
    label cause = label_of(inner->kind == LL_SPAN_FRAME_CALLBACK ? "a frame callback" : "one task");
    if (inner->kind == LL_SPAN_MICROTASKS && inner->count > 1) {
        cause = label_count(inner->count, "microtask");
    }
    const ll_span *task = &scene->status.open[0];
    ll_range range = {task->start, task->end, task->end, task->busy / 100};
    ll_cost cost = ll_track_costliest(ll_record_main_track(scene->timeline.record), range);
    if (cost.function) {
        cause = function_label(cost.function);
    }
    label detail = label_of("by %s, %s so far", cause.text, so_far.text);
    if (is_slowed(scene)) {
        detail = label_of("%s, %s; by %s", so_far.text, slowdown_label(scene).text, cause.text);
    }
    return (headline){
        HUE_BAD,
        label_of(scene->timeline.has_frames ? "Main thread blocked" : "Event loop blocked"),
        detail};
}

// For when time is slow enough to follow.
static headline narrate(const ll_status *status) {
    static const struct {
        const char *title, *detail;
    } texts[LL_SPAN_KIND_COUNT] = {
        [LL_SPAN_TASK] = {"Running a task", "%s runs to its end"},
        [LL_SPAN_INPUT] = {"Handling input", "%s goes ahead of other tasks"},
        [LL_SPAN_IDLE_CALLBACK] = {"Idle callback", "%s uses the time that is left"},
        [LL_SPAN_RENDERING] = {"Rendering", "a frame is due"},
        [LL_SPAN_FRAME_CALLBACK] = {"Animation frame", "%s runs before style and layout"},
        [LL_SPAN_MICROTASKS] = {"Microtask checkpoint", "it drains before anything else"},
        [LL_SPAN_STYLE] = {"Style", "working out which rules apply"},
        [LL_SPAN_LAYOUT] = {"Layout", "working out where everything is"},
        [LL_SPAN_PAINT] = {"Paint", "the screen shows it at the next vsync"},
    };
    if (status->depth == 0) {
        return (headline){HUE_NEUTRAL, label_of("Idle"),
                          label_of("nothing is due, so the thread sleeps")};
    }
    const ll_span *span = &status->open[status->depth - 1];
    return (headline){span_hue(span), label_of("%s", texts[span->kind].title),
                      label_of(texts[span->kind].detail, span->name)};
}

// The gaps between frames of late.
typedef struct {
    ll_time longest;
    bool keep_coming;
    bool in_last_second;
} drops;

static drops recent_drops(const live_scene *scene) {
    ll_time now = scene->timeline.now;
    ll_gaps gaps = ll_record_gaps(scene->timeline.record, (ll_range){now - AFTERMATH, now, now, 0});
    drops found = {0};
    for (const ll_gap *gap = gaps.items; gap < gaps.items + gaps.count; gap++) {
        found.longest = ll_time_max(found.longest, gap->end - gap->start);
        bool is_cause_running = gap->open && scene_busy(scene) > 0 &&
                                scene->status.open[0].start <= gap->start + gap->interval;
        found.keep_coming = is_cause_running || (gaps.count > 1 && now - gap->end < 150 * LL_MS);
        found.in_last_second = now - gap->end < LL_SECOND;
    }
    free(gaps.items);
    return found;
}

static double share_missed_in_last_second(const live_scene *scene) {
    ll_time now = scene->timeline.now;
    ll_range second = {now - LL_SECOND, now, now, 0};
    ll_frame_runs runs = ll_record_frames(scene->timeline.record, second);
    ll_time missed = 0;
    for (const ll_frame_run *run = runs.items; run < runs.items + runs.count; run++) {
        if (run->outcome == LL_FRAME_MISSED) {
            missed += run->end - ll_time_max(run->start, second.from);
        }
    }
    free(runs.items);
    return (double)missed / LL_SECOND;
}

static double share_busy_in_last_second(ll_track *track, ll_time now) {
    ll_spans tasks = ll_track_read(track, 0, (ll_range){now - LL_SECOND, now, now, 10 * LL_MS});
    ll_time busy = 0;
    for (const ll_span *task = tasks.items; task < tasks.items + tasks.count; task++) {
        busy += ll_time_min(task->busy, task->end - (now - LL_SECOND));
    }
    free(tasks.items);
    return (double)busy / LL_SECOND;
}

// A server can be blocked by many callbacks, none of them long.
static headline in_real_engine(const live_scene *scene) {
    ll_track *track = ll_record_main_track(scene->timeline.record);
    ll_time delay = track ? ll_track_delay(track, 0.99, scene->timeline.now) : 0;
    hue hue = health_band_of(delay)->hue;
    if (!scene->timeline.has_frames && hue != HUE_GOOD &&
        share_busy_in_last_second(track, scene->timeline.now) > 0.8) {
        return (headline){hue, label_of("The loop is full"),
                          label_of("a callback waits %s at p99", label_wait(delay).text)};
    }
    return (headline){HUE_GOOD, label_of("Running"),
                      label_of("%s in %s", scene->script, scene->engine)};
}

static headline at_rest(const live_scene *scene, drops drops) {
    if (drops.keep_coming) {
        return (headline){HUE_BAD, label_of("Dropping frames"),
                          label_of("the page is not ready at every vsync")};
    }
    if (drops.longest > 0 && is_slowed(scene)) {
        return (headline){HUE_TASK, label_of(scene->paused ? "Paused" : "Running again"),
                          label_of("after %s, %s", label_duration(drops.longest).text,
                                   slowdown_label(scene).text)};
    }
    if (drops.longest > 0) {
        return (headline){
            HUE_TASK, label_of(scene->paused ? "Paused" : "Running again"),
            label_of("the page stood still for %s", label_duration(drops.longest).text)};
    }
    if (scene->stale) {
        return (headline){HUE_TASK, label_of("Stale"), label_of("this is the last good run")};
    }
    if (scene->failed) {
        return (headline){HUE_BAD, label_of("Error"), label_of("the console says what went wrong")};
    }
    if (scene->ended && is_slowed(scene)) {
        return (headline){HUE_NEUTRAL, label_of("Finished"),
                          label_of("its last long task took %s", slowdown_label(scene).text)};
    }
    if (scene->ended) {
        return (headline){HUE_NEUTRAL, label_of("Finished"),
                          label_of("%s has nothing left to do", scene->script)};
    }
    if (scene->paused && scene->counts_span) {
        label span = label_duration(scene->timeline.to - scene->timeline.from);
        return (headline){HUE_NEUTRAL, label_of("Paused"),
                          label_of("the figures are for the %s in view", span.text)};
    }
    if (scene->paused) {
        return (headline){HUE_NEUTRAL, label_of("Paused"),
                          label_of("zoom and pan the timeline, and point at anything")};
    }
    if (share_missed_in_last_second(scene) > 0.1) {
        return (headline){HUE_TASK, label_of("Missing vsyncs"),
                          label_of("this machine is late, not the page")};
    }

    if (scene->script && scene->engine) {
        return in_real_engine(scene);
    }
    if (scene->script) {
        return (headline){HUE_GOOD, label_of("Running"), label_of("%s", scene->script)};
    }
    return (headline){HUE_GOOD, label_of("Running smoothly"),
                      label_of("the page has a frame for every vsync")};
}

// What it lacks that would change its figures comes before anything else.
static headline describe_trace(const live_scene *scene) {
    const timeline *timeline = &scene->timeline;
    unsigned missing = scene->metrics.missing;
    label what = label_of("a %s of %s", timeline->has_frames ? "trace" : "CPU profile",
                          label_duration(timeline->now).text);
    if (timeline->to - timeline->from < timeline->now) {
        what = label_of("%s of %s", label_duration(timeline->to - timeline->from).text, what.text);
    }
    const char *lack = "";
    if (missing & LL_MISSING_END) {
        lack = "; it is unfinished, so events may be missing";
    } else if (missing & LL_MISSING_MAPS) {
        lack = "; a source map no longer fits";
    } else if (missing & LL_MISSING_TASKS) {
        lack = "; it has no tasks, so they are inferred";
    }
    return (headline){HUE_NEUTRAL, label_of("%s", scene->script),
                      label_of("%s%s", what.text, lack)};
}

static headline choose_headline(const live_scene *scene, drops drops) {
    const work_card *work = scene->work;
    if (scene->is_profile) {
        return describe_trace(scene);
    }
    if (scene->is_stopping) {
        return (headline){HUE_TASK, label_of("Stopping…"), label_of("it has not ended yet")};
    }
    // If it concerns only a worker, the page goes on, and a freeze of its own matters more.
    if (scene->trouble && (scene->failed || scene_busy(scene) <= LL_LONG_TASK)) {
        return (headline){HUE_BAD, label_of("Problem"), label_of("%s", scene->trouble)};
    }
    if (scene_busy(scene) > LL_LONG_TASK) {
        return blocked(scene);
    }
    if (scene->status.hidden) {
        return (headline){HUE_NEUTRAL, label_of("Page hidden"),
                          label_of("no frames, and timers wake once a second")};
    }
    if (scene->by_phase && !scene->ended) {
        return narrate(&scene->status);
    }
    if (work && work->row.end == LL_NEVER && work->row.started) {
        return (headline){drops.keep_coming ? HUE_BAD : HUE_TASK, label_of("%s", work->title),
                          label_of("%s", work->lesson)};
    }
    return at_rest(scene, drops);
}

static figure input_figure(const live_scene *scene) {
    const ll_status_queue *waiting = &scene->status.queues[LL_QUEUE_INPUT];
    ll_time waited = waiting->listed > 0 ? scene->status.now - waiting->jobs[0].ready_at : 0;
    if (waited > LL_LONG_TASK) {
        return (figure){label_duration(waited), "input waiting", HUE_INPUT};
    }
    if (scene->metrics.missing & LL_MISSING_INTERACTIONS) {
        return (figure){label_of("?"), "INP unknown", HUE_NEUTRAL};
    }
    if (scene->metrics.interactions == 0) {
        return (figure){label_of("–"), "INP, to paint", HUE_NEUTRAL};
    }
    return (figure){label_duration(scene->metrics.inp), "INP, to paint",
                    scene->metrics.inp > 200 * LL_MS ? HUE_INPUT : HUE_NEUTRAL};
}

typedef struct {
    figure items[6];
    size_t count;
} figures;

static void add_figure(figures *list, label value, const char *name, hue hue) {
    list->items[list->count++] = (figure){value, name, hue};
}

static void add_frame_figures(figures *list, const live_scene *scene, drops drops) {
    const ll_metrics *metrics = &scene->metrics;
    if (metrics->missing & LL_MISSING_FRAMES) {
        add_figure(list, label_of("?"), "frames unknown", HUE_NEUTRAL);
        return;
    }
    if (!scene->is_profile) {
        bool is_late = scene->counts_span ? metrics->longest_gap > 0 : drops.in_last_second;
        // A page that has nothing to show is not slow.
        bool needs_no_frames = (scene->ended || metrics->fps == 0) && !is_late;
        add_figure(list, needs_no_frames ? label_of("–") : label_of("%.0f", metrics->fps), "fps",
                   is_late ? HUE_BAD : HUE_NEUTRAL);
    }
    if (metrics->frozen > 0) {
        add_figure(list, label_number(metrics->frozen),
                   metrics->frozen == 1 ? "frame frozen" : "frames frozen", HUE_BAD);
    }
    if (metrics->frozen == 0 || metrics->dropped > 0) {
        add_figure(list, label_number(metrics->dropped),
                   metrics->frozen ? "dropped" : "frames dropped",
                   metrics->dropped ? HUE_BAD : HUE_NEUTRAL);
    }
}

static void add_task_figures(figures *list, const ll_metrics *metrics) {
    bool inferred = metrics->missing & LL_MISSING_TASKS;
    if (inferred && metrics->long_tasks == 0) {
        add_figure(list, label_of("?"), "long tasks unknown", HUE_NEUTRAL);
        return;
    }
    const char *about = inferred ? "≈ " : "";
    add_figure(list, label_of("%s%s", about, label_number(metrics->long_tasks).text),
               metrics->long_tasks == 1 ? "long task" : "long tasks", HUE_NEUTRAL);
    ll_time blocking = metrics->blocking < 100 * LL_US ? 0 : metrics->blocking;
    add_figure(list, label_of("%s%s", about, label_duration(blocking).text), "blocking time",
               HUE_NEUTRAL);
}

void paint_live_header(painter *p, rect area, const live_scene *scene) {
    drops drops = recent_drops(scene);
    headline headline = choose_headline(scene, drops);
    figures list = {0};
    if (scene->timeline.has_frames) {
        add_frame_figures(&list, scene, drops);
        list.items[list.count++] = input_figure(scene);
    }
    add_task_figures(&list, &scene->metrics);
    paint_header(p, area, &headline, list.items, list.count);
}
