// The two rows about frames.
#include <stdlib.h>

#include "render/views/timeline/rows.h"

// Cells narrower than this merge into a bar. A dropped frame is never thinner than SLIVER.
static const float NARROWEST_CELL = 5, SLIVER = 3, FRAME_BAR = 6;

enum { GAPS_NAMED = 12 };

static ll_time interval_of(const ll_frame_run *run) {
    return ll_time_max(1, (run->end - run->start) / (ll_time)run->count);
}

static float cell_width(const time_axis *axis, const ll_frame_run *run) {
    return (float)((double)interval_of(run) / (double)(axis->to - axis->from)) * axis->w;
}

// A cell is one frame, or else the `whole` run.
typedef void cell_painter(painter *p, rect cell, const ll_frame_run *run, bool whole);

// Paints each visible cell of a run, or the run as one if they would be too narrow to tell apart.
static void each_cell(painter *p, const time_axis *axis, rect row, const ll_frame_run *run,
                      cell_painter *paint) {
    float width = cell_width(axis, run);
    if (width < NARROWEST_CELL) {
        paint(p,
              axis_span(axis, row, run->start, run->end,
                        run->outcome == LL_FRAME_DROPPED ? SLIVER : 1),
              run, run->count > 1);
        return;
    }
    ll_time interval = interval_of(run);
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
    static const char *const titles[] = {[LL_FRAME_PRESENTED] = "Frame presented",
                                         [LL_FRAME_DROPPED] = "Frame dropped",
                                         [LL_FRAME_MISSED] = "Frame missed"};
    if (paint_hover(p, area, titles[run->outcome])) {
        tooltip_add(p, label_of("%s in a row, %s each", label_count(run->count, "frame").text,
                                label_duration(interval_of(run)).text));
        if (run->outcome != LL_FRAME_PRESENTED) {
            tooltip_add(p, label_of(run->outcome == LL_FRAME_DROPPED
                                        ? "The page had none ready at vsync"
                                        : "This machine was late, not the page"));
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
    if (run->outcome == LL_FRAME_DROPPED) {
        paint_dropped_cell(p, cell, whole);
    } else if (run->outcome == LL_FRAME_MISSED) {
        draw_box(p->list, rect_middle(cell, 3), 1.5F, p->theme->muted);
    } else {
        draw_box(p->list, cell, cell.w < 10 ? 2 : 3,
                 color_mix(p->theme->panel, paint_hue(p, HUE_GOOD).fill, 0.88F));
    }
}

// Draws the runs with one outcome, leaving out those that would only cover what is drawn already.
static void paint_runs(painter *p, const time_axis *axis, rect row, ll_frame_runs runs,
                       ll_frame_outcome outcome, cell_painter *paint) {
    float covered = -INFINITY;
    for (const ll_frame_run *run = runs.items; run < runs.items + runs.count; run++) {
        if (run->outcome == outcome && axis_x(axis, run->end) > covered) {
            each_cell(p, axis, row, run, paint);
            covered = rect_right(axis_span(axis, row, run->start, run->end, 1));
        }
    }
}

void paint_frames_row(painter *p, const time_axis *axis, rect row, ll_record *record) {
    ll_frame_runs runs = ll_record_frames(record, axis_range(axis));
    paint_runs(p, axis, row, runs, LL_FRAME_PRESENTED, paint_frame_cell);
    paint_runs(p, axis, row, runs, LL_FRAME_MISSED, paint_frame_cell);
    paint_runs(p, axis, row, runs, LL_FRAME_DROPPED, paint_frame_cell);
    free(runs.items);
}

// Eight frames long reaches the top.
static rect gap_box(const time_axis *axis, rect row, const ll_gap *gap) {
    float doublings = log2f((float)(gap->end - gap->start) / (float)gap->interval);
    rect bar =
        rect_cut_bottom(&row, FRAME_BAR + (row.h - FRAME_BAR) * clamp(doublings / 3, 0.1F, 1));
    return axis_span(axis, bar, gap->start, gap->end, SLIVER);
}

static label gap_label(const ll_gap *gap) {
    return label_of("%s%s · %s dropped", label_duration(gap->end - gap->start).text,
                    gap->open ? " and counting" : "", label_number(gap->dropped).text);
}

static void keep_if_worse(ll_gap worst[GAPS_NAMED], ll_gap added) {
    for (size_t i = 0; i < GAPS_NAMED; i++) {
        if (added.dropped > worst[i].dropped) {
            ll_gap displaced = worst[i];
            worst[i] = added;
            added = displaced;
        }
    }
}

static void name_gaps(painter *p, const time_axis *axis, row_labels *labels,
                      const ll_gap worst[GAPS_NAMED]) {
    pen pen = {{FACE_SANS_BOLD, TEXT_BODY}, paint_hue(p, HUE_BAD).ink, ALIGN_CENTER};
    for (const ll_gap *gap = worst; gap < worst + GAPS_NAMED && gap->dropped > 0; gap++) {
        rect box = gap_box(axis, labels->row, gap);
        rect above_bars = labels->row;
        above_bars.h -= FRAME_BAR;
        label text = gap_label(gap);
        if (!labels_put_inside(p, labels, box, pen, text.text) &&
            !labels_put_beside(p, labels, (rect){box.x, above_bars.y, box.w, above_bars.h}, pen,
                               text.text, gap == worst)) {
            labels_put_inside(p, labels, box, pen, label_duration(gap->end - gap->start).text);
        }
    }
}

static void paint_frame_bar(painter *p, rect cell, const ll_frame_run *run, bool whole) {
    (void)whole;
    describe_run(p, cell, run);
    draw_box(p->list, cell, 1, color_mix(p->theme->panel, paint_hue(p, HUE_GOOD).fill, 0.75F));
}

void paint_frame_times_row(painter *p, const time_axis *axis, rect row, ll_record *record) {
    ll_frame_runs runs = ll_record_frames(record, axis_range(axis));
    rect bars = {row.x, rect_bottom(row) - FRAME_BAR, row.w, FRAME_BAR};
    paint_runs(p, axis, bars, runs, LL_FRAME_PRESENTED, paint_frame_bar);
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
