// The browser's event loop: the phase that it is in, and what each queue holds.
#include <stdlib.h>

#include "loop/memory.h"
#include "render/views/live/queues.h"
#include "render/views/live/scene.h"
#include "render/views/timeline/rows.h"

enum { PHASE_TASK, PHASE_MICROTASKS, PHASE_RENDERING, PHASE_IDLE, PHASE_COUNT };

// In slow motion a phase may still last under a frame, so it glows this long afterwards.
#define AFTERGLOW (400 * LL_MS)

static const struct {
    const char *name;
    hue hue;
    size_t count;
    ll_queue queues[8]; // in the order that they would be served
} rows[] = {
    {"Input", HUE_INPUT, 1, {LL_QUEUE_INPUT}},
    {"Timers due", HUE_TASK, 2, {LL_QUEUE_ZERO_TIMER, LL_QUEUE_TIMER}},
    {"Posted tasks",
     HUE_TASK,
     8,
     {LL_QUEUE_BLOCKING_CONTINUATION, LL_QUEUE_BLOCKING, LL_QUEUE_VISIBLE_CONTINUATION,
      LL_QUEUE_VISIBLE, LL_QUEUE_MESSAGE, LL_QUEUE_PLATFORM, LL_QUEUE_BACKGROUND_CONTINUATION,
      LL_QUEUE_BACKGROUND}},
    {"Microtasks", HUE_MICROTASK, 1, {LL_QUEUE_MICROTASK}},
    {"Next frame", HUE_RENDERING, 1, {LL_QUEUE_FRAME}},
    {"When idle", HUE_NEUTRAL, 1, {LL_QUEUE_IDLE}},
};

static size_t phase_of(const ll_span *task, const ll_span *inner) {
    if (inner->kind == LL_SPAN_MICROTASKS) {
        return PHASE_MICROTASKS;
    }
    return task->kind == LL_SPAN_RENDERING ? PHASE_RENDERING : PHASE_TASK;
}

static void add_afterglow(phase_pill *phases, const live_scene *scene) {
    ll_time now = scene->status.now;
    ll_time glow = (ll_time)((double)AFTERGLOW * scene->speed);
    ll_track *track = ll_record_main_track(scene->timeline.record);
    for (size_t depth = 0; depth < LL_TRACK_DEPTH; depth++) {
        ll_spans spans = ll_track_read(track, depth, (ll_range){now - glow, now, now, glow / 64});
        for (const ll_span *span = spans.items; span < spans.items + spans.count; span++) {
            if (depth == 0 || span->kind == LL_SPAN_MICROTASKS) {
                phases[phase_of(span, span)].glow = 1 - (float)(now - span->end) / (float)glow;
            }
        }
        free(spans.items);
    }
}

static void paint_phase_row(painter *p, rect row, const live_scene *scene) {
    phase_pill phases[PHASE_COUNT] = {{"Task", HUE_TASK, false, 0},
                                      {"Microtasks", HUE_MICROTASK, false, 0},
                                      {"Rendering", HUE_RENDERING, false, 0},
                                      {"Idle", HUE_NEUTRAL, false, 0}};
    const ll_status *status = &scene->status;
    phases[status->depth ? phase_of(status->open, &status->open[status->depth - 1]) : PHASE_IDLE]
        .current = true;
    if (scene->speed < 1 && !scene->by_phase) {
        add_afterglow(phases, scene);
    }
    paint_phases(p, row, phases, PHASE_COUNT);
}

static void paint_rendering_row(painter *p, rect row, const ll_status *status) {
    static const struct {
        const char *name;
        uint8_t kind; // an ll_span_kind
    } steps[] = {{"rAF", LL_SPAN_FRAME_CALLBACK},
                 {"Style", LL_SPAN_STYLE},
                 {"Layout", LL_SPAN_LAYOUT},
                 {"Paint", LL_SPAN_PAINT}};
    bool renders = status->depth > 1 && status->open[0].kind == LL_SPAN_RENDERING;
    phase_pill pills[LL_COUNT(steps)];
    for (size_t i = 0; i < LL_COUNT(steps); i++) {
        pills[i] = (phase_pill){steps[i].name, span_hue(&(ll_span){.kind = steps[i].kind}),
                                renders && status->open[1].kind == steps[i].kind, 0};
    }
    paint_phases(p, row, pills, LL_COUNT(pills));
}

static bool holds_any(const ll_status *status, size_t row) {
    size_t total = rows[row].queues[0] == LL_QUEUE_MICROTASK && status->engine_jobs;
    for (size_t i = 0; i < rows[row].count; i++) {
        total += status->queues[rows[row].queues[i]].count;
    }
    return total > 0;
}

void paint_loop_panel(painter *p, rect panel, const live_scene *scene) {
    const ll_status *status = &scene->status;
    rect area = paint_panel(p, panel, "Event loop");
    paint_pace(p, panel, scene);
    area.h += 6;
    paint_phase_row(p, rect_cut_top(&area, clamp(area.h * 0.13F, 28, 44)), scene);
    if (scene->by_phase) {
        rect_cut_top(&area, 6);
        paint_rendering_row(p, rect_cut_top(&area, clamp(area.h * 0.12F, 24, 40)), status);
    }
    rect_cut_top(&area, clamp(area.h * 0.04F, 2, 14));
    size_t all = LL_COUNT(rows) + 2;
    float pitch = clamp(floorf(area.h / (float)all), 22, 44);
    // With large text there is room only for the queues that hold something.
    bool crowded = pitch * (float)all > area.h;
    paint_running_row(p, paint_row_name(p, rect_inset(rect_cut_top(&area, pitch), 0, 1), "Running"),
                      status);
    for (size_t i = 0; i < LL_COUNT(rows) && area.h >= pitch; i++) {
        if (!crowded || holds_any(status, i)) {
            rect row =
                paint_row_name(p, rect_inset(rect_cut_top(&area, pitch), 0, 1), rows[i].name);
            paint_queue_row(p, row, status, rows[i].hue, rows[i].queues, rows[i].count);
        }
    }
    if (area.h >= pitch) {
        paint_waiting_row(
            p, paint_row_name(p, rect_inset(rect_cut_top(&area, pitch), 0, 1), "Waiting"), status);
    }
}
