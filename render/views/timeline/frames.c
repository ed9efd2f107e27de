// The rows about frames.
#include <stdlib.h>

#include "render/views/timeline/rows.h"

// Cells narrower than this merge into a bar. A dropped frame is never thinner than SLIVER.
static const float NARROWEST_CELL = 5, SLIVER = 3, FRAME_BAR = 6;

enum { GAPS_NAMED = 12 };

static float cell_width(const time_axis *axis, const ll_frame_run *run) {
    return (float)((double)ll_frame_interval(run) / (double)(axis->to - axis->from)) * axis->w;
}

// A cell is one frame, or else the `whole` run.
typedef void cell_painter(painter *p, rect cell, const ll_frame_run *run, bool whole);

// Paints each visible cell of a run, or the run as one if they would be too narrow to tell apart.
static void each_cell(painter *p, const time_axis *axis, rect row, const ll_frame_run *run,
                      cell_painter *paint) {
    float width = cell_width(axis, run);
    if (width < NARROWEST_CELL) {
        paint(
            p,
            axis_span(axis, row, run->start, run->end, ll_frame_is_late(run->outcome) ? SLIVER : 1),
            run, run->count > 1);
        return;
    }
    ll_time interval = ll_frame_interval(run);
    for (ll_time i = ll_time_max(0, axis->from - run->start) / interval;
         i < (ll_time)run->count && run->start + i * interval <= axis->to; i++) {
        ll_time start = run->start + i * interval;
        paint(
            p,
            rect_inset(axis_span(axis, row, start, start + interval, 0), width < 12 ? 0.75F : 1, 0),
            run, false);
    }
}

static void describe_run(painter *p, rect area, const ll_frame_run *run) {
    static const struct {
        const char *title, *reason;
    } texts[LL_FRAME_OUTCOME_COUNT] = {
        [LL_FRAME_PRESENTED] = {"Frame presented", NULL},
        [LL_FRAME_DROPPED] = {"Frame dropped", "The page had none ready at vsync"},
        [LL_FRAME_MISSED] = {"Frame missed", "This machine was late, not the page"},
        [LL_FRAME_COMPOSITED] = {"Compositor only", "The page had nothing new to show"},
        [LL_FRAME_FROZEN] = {"Page frozen", "Only the compositor's animations went on"},
        [LL_FRAME_PARTIAL] = {"Frame dropped", "The compositor went on without the page"}};
    if (paint_hover(p, area, texts[run->outcome].title)) {
        tooltip_add(p, label_of("%s in a row, %s each", label_count(run->count, "frame").text,
                                label_duration(ll_frame_interval(run)).text));
        if (texts[run->outcome].reason) {
            tooltip_add(p, label_of("%s", texts[run->outcome].reason));
        }
    }
}

static void paint_dropped_cell(painter *p, rect cell, bool whole) {
    hue_colors bad = paint_hue(p, HUE_BAD);
    if (cell.w < 6.5F) {
        draw_box(p->list, rect_inset(cell, 0, -3), 1, bad.fill); // taller, since no cross fits
        return;
    }
    draw_box(p->list, cell, 3, bad.tint);
    bool roomy = cell.w >= 11;
    if (roomy) {
        draw_outline(p->list, cell, 3, 1.5F, bad.fill);
    }
    int crosses = whole && cell.w > 48 ? (int)(cell.w / 16) : 1;
    for (int i = 0; i < crosses; i++) {
        point center = {cell.x + cell.w * ((float)i + 0.5F) / (float)crosses, rect_center(cell).y};
        paint_cross(p, center, clamp(fminf(cell.w / 5, cell.h / 5), 2.25F, whole ? 3 : 8), bad.ink);
    }
}

static void paint_frame_cell(painter *p, rect cell, const ll_frame_run *run, bool whole) {
    describe_run(p, cell, run);
    if (ll_frame_is_late(run->outcome)) {
        paint_dropped_cell(p, cell, whole);
    } else if (run->outcome == LL_FRAME_MISSED) {
        draw_box(p->list, rect_middle(cell, 3), 1.5F, p->theme->muted);
    } else {
        draw_box(p->list, cell, cell.w < 10 ? 2 : 3,
                 color_mix(p->theme->panel, paint_hue(p, HUE_GOOD).fill, 0.88F));
    }
}

#define OUTCOME(name) (1U << LL_FRAME_##name)

// Draws the runs with those outcomes, but none that would only cover what is drawn already.
static void paint_runs(painter *p, const time_axis *axis, rect row, ll_frame_runs runs,
                       unsigned outcomes, cell_painter *paint) {
    float covered = -INFINITY;
    for (const ll_frame_run *run = runs.items; run < runs.items + runs.count; run++) {
        if (outcomes & 1U << run->outcome && axis_x(axis, run->end) > covered) {
            each_cell(p, axis, row, run, paint);
            covered = rect_right(axis_span(axis, row, run->start, run->end, 1));
        }
    }
}

// These are no dropped frames to DevTools, so they do not look like them.
static void paint_freezes(painter *p, const time_axis *axis, rect row, ll_frame_runs runs) {
    hue_colors bad = paint_hue(p, HUE_BAD);
    row_labels labels = {.row = row};
    float covered = -INFINITY;
    for (const ll_frame_run *run = runs.items; run < runs.items + runs.count; run++) {
        rect bar = axis_span(axis, row, run->start, run->end, SLIVER);
        if (run->outcome != LL_FRAME_FROZEN || axis_x(axis, run->end) <= covered) {
            continue;
        }
        covered = rect_right(bar);
        draw_box(p->list, bar, bar.w > 10 ? 3 : 0, bad.fill);
        describe_run(p, bar, run);
        pen pen = {{FACE_SANS_BOLD, TEXT_SMALL}, p->theme->on_fill, ALIGN_CENTER};
        label text = label_of("frozen for %s", label_count(run->count, "frame").text);
        if (bar.w > 40 && !labels_put_inside(p, &labels, bar, pen, text.text)) {
            labels_put_inside(p, &labels, bar, pen, "frozen");
        }
    }
}

void paint_frames_row(painter *p, const time_axis *axis, rect row, ll_record *record) {
    ll_frame_runs runs = ll_record_frames(record, axis_range(axis));
    paint_runs(p, axis, row, runs, OUTCOME(PRESENTED), paint_frame_cell);
    paint_runs(p, axis, row, runs, OUTCOME(MISSED), paint_frame_cell);
    paint_freezes(p, axis, row, runs);
    paint_runs(p, axis, row, runs, OUTCOME(DROPPED) | OUTCOME(PARTIAL), paint_frame_cell);
    free(runs.items);
}

static void paint_frame_bar(painter *p, rect cell, const ll_frame_run *run, bool whole) {
    (void)whole;
    describe_run(p, cell, run);
    draw_box(p->list, cell, 1, color_mix(p->theme->panel, paint_hue(p, HUE_GOOD).fill, 0.75F));
}

void paint_compositor_row(painter *p, const time_axis *axis, rect row, ll_record *record) {
    ll_frame_runs runs = ll_record_frames(record, axis_range(axis));
    paint_runs(p, axis, rect_middle(row, 9), runs,
               OUTCOME(PRESENTED) | OUTCOME(COMPOSITED) | OUTCOME(FROZEN) | OUTCOME(PARTIAL),
               paint_frame_bar);
    free(runs.items);
}

// Eight frames long reaches the top.
static rect gap_box(const time_axis *axis, rect row, const ll_gap *gap) {
    float doublings = log2f((float)(gap->end - gap->start) / (float)gap->interval);
    rect bar =
        rect_cut_bottom(&row, FRAME_BAR + (row.h - FRAME_BAR) * clamp(doublings / 3, 0.1F, 1));
    return axis_span(axis, bar, gap->start, gap->end, SLIVER);
}

static uint64_t frames_lost(const ll_gap *gap) {
    return gap->dropped + gap->frozen;
}

static label gap_label(const ll_gap *gap) {
    label length = label_of("%s%s", label_duration(gap->end - gap->start).text,
                            gap->open ? " and counting" : "");
    if (gap->frozen > gap->dropped) {
        return label_of(gap->open ? "frozen for %s" : "%s frozen", length.text);
    }
    return label_of("%s · %s dropped", length.text, label_number(gap->dropped).text);
}

static void keep_if_worse(ll_gap worst[GAPS_NAMED], ll_gap added) {
    for (size_t i = 0; i < GAPS_NAMED; i++) {
        if (frames_lost(&added) > frames_lost(&worst[i])) {
            ll_gap displaced = worst[i];
            worst[i] = added;
            added = displaced;
        }
    }
}

static void name_gaps(painter *p, const time_axis *axis, row_labels *labels,
                      const ll_gap worst[GAPS_NAMED]) {
    pen pen = {{FACE_SANS_BOLD, TEXT_BODY}, paint_hue(p, HUE_BAD).ink, ALIGN_CENTER};
    for (const ll_gap *gap = worst; gap < worst + GAPS_NAMED && frames_lost(gap) > 0; gap++) {
        rect box = gap_box(axis, labels->row, gap);
        rect above_bars = labels->row;
        above_bars.h = fmaxf(above_bars.h - FRAME_BAR, 18);
        label text = gap_label(gap);
        if (!labels_put_inside(p, labels, box, pen, text.text) &&
            !labels_put_beside(p, labels, (rect){box.x, above_bars.y, box.w, above_bars.h}, pen,
                               text.text, gap == worst)) {
            labels_put_inside(p, labels, box, pen, label_duration(gap->end - gap->start).text);
        }
    }
}

void paint_frame_times_row(painter *p, const time_axis *axis, rect row, ll_record *record) {
    ll_frame_runs runs = ll_record_frames(record, axis_range(axis));
    rect bars = {row.x, rect_bottom(row) - FRAME_BAR, row.w, FRAME_BAR};
    paint_runs(p, axis, bars, runs, OUTCOME(PRESENTED), paint_frame_bar);
    free(runs.items);

    ll_gaps gaps = ll_record_gaps(record, axis_range(axis));
    row_labels labels = {.row = row};
    ll_gap worst[GAPS_NAMED] = {0};
    rect previous = {0};
    for (const ll_gap *gap = gaps.items; gap < gaps.items + gaps.count; gap++) {
        rect box = gap_box(axis, row, gap);
        if (box.x < previous.x + 1 && rect_right(box) < rect_right(previous) + 1 &&
            box.h <= previous.h) {
            continue;
        }
        previous = box;
        box.w -= box.w >= 8 && !gap->open ? 2 : 0; // gaps in a row must not look like one
        hue_colors bad = paint_hue(p, HUE_BAD);
        draw_box(p->list, box, 3, previous.w < 8 ? bad.fill : bad.tint);
        draw_box(p->list, (rect){box.x, box.y, box.w, 2}, 1, bad.fill);
        paint_hover(p, box, gap_label(gap).text);
        labels_avoid(&labels, box);
        keep_if_worse(worst, *gap);
    }
    name_gaps(p, axis, &labels, worst);
    free(gaps.items);
}
