#include "render/views/node/real_loop.h"

#include <stdlib.h>
#include <string.h>

#include "loop/calls.h"
#include "render/views/node/gauge.h"

#define RECENT LL_SECOND

typedef struct {
    const char *name;
    hue hue;
    bool is_current;
    ll_time time;
} share;

static ll_time part_in(ll_range range, ll_time start, ll_time end) {
    return ll_time_max(0, ll_time_min(end, range.to) - ll_time_max(start, range.from));
}

static void add_spans(ll_time by_queue[LL_QUEUE_COUNT], ll_track *track, size_t depth,
                      ll_range range) {
    ll_spans spans = ll_track_read(track, depth, range);
    for (const ll_span *each = spans.items; each < spans.items + spans.count; each++) {
        by_queue[each->queue] += ll_time_min(each->busy, part_in(range, each->start, each->end));
    }
    free(spans.items);
}

static ll_time sum_of(const ll_time by_queue[LL_QUEUE_COUNT]) {
    ll_time sum = 0;
    for (size_t i = 0; i < LL_QUEUE_COUNT; i++) {
        sum += by_queue[i];
    }
    return sum;
}

static ll_time collection_time(ll_track *track, ll_range range) {
    ll_samples samples = ll_track_samples(track, range);
    ll_time sum = 0;
    for (const ll_sample *each = samples.items; each < samples.items + samples.count; each++) {
        if (each->stack && strcmp(each->stack->function->name, "(garbage collector)") == 0) {
            sum += each->end - each->start;
        }
    }
    free(samples.items);
    return sum;
}

static void paint_shares(painter *p, rect area, const share shares[3], ll_time whole) {
    float pitch = floorf(fminf(area.h / 3, 44));
    float size = floorf(clamp(pitch * 0.6F, TEXT_SMALL, fmaxf(TEXT_SMALL, area.w / 14)));
    for (const share *each = shares; each < shares + 3; each++) {
        rect row = rect_cut_top(&area, pitch);
        double part = (double)each->time / (double)whole;
        pen pen = pen_of(each->is_current ? FACE_SANS_BOLD : FACE_SANS, size,
                         each->is_current ? p->theme->text : p->theme->muted);
        paint_text(p, rect_cut_left(&row, size * 5.4F), pen, each->name);
        pen.align = ALIGN_RIGHT;
        paint_text(p, rect_cut_left(&row, size * 2.8F), pen, label_of("%.0f%%", part * 100).text);
        rect_cut_left(&row, 8);
        row.w = fmaxf(2, row.w * clamp((float)part, 0, 1));
        draw_box(p->list, rect_middle(row, floorf(size * 0.8F)), 2, paint_hue(p, each->hue).fill);
    }
}

void paint_real_loop(painter *p, rect panel, ll_track *track, const ll_status *status) {
    ll_range range = {ll_time_max(0, status->now - RECENT), status->now, status->now, 0};
    ll_time whole = ll_time_max(range.to - range.from, 1);
    ll_time tasks[LL_QUEUE_COUNT] = {0};
    ll_time ticks[LL_QUEUE_COUNT] = {0};
    add_spans(tasks, track, 0, range);
    add_spans(ticks, track, 1, range);
    ll_phase phase = status->depth > 0 ? status->phase : LL_PHASE_NONE;
    const share phases[] = {{"Timers", HUE_TASK, phase == LL_PHASE_TIMERS, tasks[LL_QUEUE_TIMER]},
                            {"Poll", HUE_TASK, phase == LL_PHASE_POLL, tasks[LL_QUEUE_POLL]},
                            {"Check", HUE_TASK, phase == LL_PHASE_CHECK, tasks[LL_QUEUE_CHECK]}};
    const share others[] = {
        {"Script", HUE_TASK, phase == LL_PHASE_SCRIPT, tasks[LL_QUEUE_PLATFORM]},
        {"Ticks", HUE_MICROTASK, status->depth > 1, sum_of(ticks)},
        {"Collection", HUE_NEUTRAL, false, collection_time(track, range)}};

    rect area = paint_panel(p, panel, "Event loop");
    rect title = panel_title_row(panel);
    rect_cut_left(&title, 100);
    paint_text(
        p, title, (pen){{FACE_SANS, TEXT_BODY}, p->theme->muted, ALIGN_RIGHT},
        label_of("busy for %.0f%% of the last second", 100 * (double)sum_of(tasks) / (double)whole)
            .text);
    area.h += 8;
    if (area.h >= 3 * 18 + GAUGE_LEAST_HEIGHT) {
        rect gauge = rect_cut_bottom(&area, area.h > 170 ? GAUGE_HEIGHT : GAUGE_LEAST_HEIGHT);
        rect name = rect_cut_left(&gauge, 96);
        paint_text(p, (rect){name.x, name.y + 24, name.w, 22}, pen_muted(p, TEXT_BODY),
                   "Loop delay");
        paint_delay_gauge(p, gauge, ll_track_delay(track, 0.5, status->now),
                          ll_track_delay(track, 0.99, status->now));
    }
    rect left = rect_cut_left(&area, floorf(area.w / 2));
    left.w -= MARGIN;
    paint_shares(p, left, phases, whole);
    paint_shares(p, area, others, whole);
}
