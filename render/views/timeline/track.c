// A thread's row: its tasks on top, and under each what ran inside it.
#include <stdlib.h>

#include "loop/memory.h"
#include "render/views/timeline/rows.h"

static const float LANE = 24, THINNEST_LANE = 18, SLIVER = 2, MARK = 4, STRIPE = 4, OPENS_AT = 8;

enum { LONG_TASKS_NAMED = 8 };

hue span_hue(const ll_span *span) {
    static const hue hues[LL_SPAN_KIND_COUNT] = {
        [LL_SPAN_TASK] = HUE_TASK,
        [LL_SPAN_INPUT] = HUE_INPUT,
        [LL_SPAN_IDLE_CALLBACK] = HUE_TASK,
        [LL_SPAN_RENDERING] = HUE_RENDERING,
        [LL_SPAN_FRAME_CALLBACK] = HUE_RENDERING,
        [LL_SPAN_MICROTASKS] = HUE_MICROTASK,
        [LL_SPAN_STYLE] = HUE_LAYOUT,
        [LL_SPAN_LAYOUT] = HUE_LAYOUT,
        [LL_SPAN_PAINT] = HUE_GOOD,
    };
    return hues[span->kind];
}

label span_name(const ll_span *span) {
    const char *name = span->name ? span->name : "tasks";
    if (span->count > 1) {
        return label_of("%s ×%s", name, label_number(span->count).text);
    }
    return label_of(span->kind == LL_SPAN_FRAME_CALLBACK ? "%s (rAF)" : "%s", name);
}

static float axis_millisecond(const time_axis *axis) {
    return axis_x(axis, axis->from + LL_MS) - axis->x;
}

static bool is_main_track(const ll_track *track) {
    return track == ll_record_main_track(ll_track_record(track));
}

static void describe(painter *p, rect bar, const ll_span *span, bool is_long) {
    if (!rect_contains(rect_inset(bar, -3, 0), p->pointer) ||
        !paint_hover(p, bar, span_name(span).text)) {
        return;
    }
    label busy = label_duration(span->busy);
    if (span->folded) {
        tooltip_add(p, label_of("%s in all; zoom in for more", busy.text));
        return;
    }
    tooltip_add(p, label_of("Ran for %s%s", busy.text, span->open ? " so far" : ""));
    if (span->queued_at < span->start) {
        tooltip_add(p, label_of("Waited %s in its queue", label_duration(span->waited).text));
    }
    if (is_long) {
        tooltip_add(p, label_of("A long task: blocking for %s",
                                label_duration(span->busy - LL_LONG_TASK).text));
    }
}

// The part beyond 50 ms has a stripe, and the task a notch, so that the mark is a shape too.
static void mark_long_task(painter *p, const time_axis *axis, rect bar, const ll_span *task) {
    color bad = paint_hue(p, HUE_BAD).fill;
    float from = fminf(axis_x(axis, task->start + LL_LONG_TASK), rect_right(bar) - 3);
    draw_box(p->list, (rect){from, bar.y, rect_right(bar) - from, STRIPE}, 1, bad);
    float side = fminf(10, bar.w * 0.7F);
    rect outer = draw_clip(p->list, (rect){bar.x, bar.y, bar.w, bar.h});
    draw_item *notch =
        draw_box(p->list, (rect){rect_right(bar) - side, bar.y - side, 2 * side, 2 * side}, 0, bad);
    if (notch) {
        notch->angle = (float)M_PI_4;
    }
    p->list->clip = outer;
}

static rect bar_of(const time_axis *axis, rect lane, const ll_span *span) {
    rect bar = axis_span(axis, lane, span->start, span->end, SLIVER);
    // Tasks that follow one another must not look like one.
    if (!span->open && bar.w > 2.2F) {
        bar.w -= clamp(bar.w / 6, 1, 3);
    }
    return bar;
}

static pen bar_pen(const painter *p) {
    return pen_of(FACE_MONO_BOLD, TEXT_SMALL, p->theme->on_fill);
}

static void name_span(painter *p, row_labels *labels, rect bar, const ll_span *span) {
    if (bar.w <= 32 || span->folded) {
        return;
    }
    label name = span_name(span);
    label timed = label_of("%s · %s", name.text, label_duration(span->busy).text);
    pen narrow = pen_of(FACE_SANS_BOLD, TEXT_SMALL, p->theme->on_fill);
    if (!labels_put_inside(p, labels, bar, bar_pen(p), timed.text) &&
        !labels_put_inside(p, labels, bar, bar_pen(p), name.text)) {
        labels_put_shortened(p, labels, bar, narrow, name.text);
    }
}

static color fill_of(const painter *p, const ll_span *span) {
    color fill = paint_hue(p, span_hue(span)).fill;
    float share =
        span->end > span->start ? (float)span->busy / (float)(span->end - span->start) : 1;
    return span->folded ? color_mix(p->theme->panel, fill, 0.6F + 0.3F * share) : fill;
}

static void paint_span(painter *p, rect bar, const ll_span *span, bool is_long) {
    draw_box(p->list, bar, bar.w > 10 ? 3 : 0, fill_of(p, span));
    describe(p, bar, span, is_long);
}

static bool is_long_task(const ll_track *track, const ll_span *task) {
    return !task->folded && task->busy > LL_LONG_TASK && is_main_track(track);
}

// Rendering and input are brief, and whatever follows them would cover their slivers.
static bool lies_on_top(const ll_span *task) {
    return task->kind == LL_SPAN_RENDERING || task->kind == LL_SPAN_INPUT;
}

// A thin task fills the row's height. A wide one keeps to the top lane, over a tint that holds its
// parts.
static rect place_task(painter *p, const time_axis *axis, rect row, float lane_height,
                       const ll_span *task) {
    rect bar = bar_of(axis, row, task);
    if (lies_on_top(task) && bar.w < MARK && axis_millisecond(axis) >= 2) {
        bar = (rect){bar.x - 1.5F, bar.y, MARK, bar.h};
        draw_box(p->list, rect_inset(bar, -1, 0), 0, p->theme->panel);
    } else if (bar.w >= OPENS_AT && row.h > lane_height) {
        draw_box(p->list, bar, 3, paint_hue(p, span_hue(task)).tint);
        bar.h = lane_height;
    }
    return bar;
}

static void paint_tasks(painter *p, const time_axis *axis, rect row, float lane_height,
                        const ll_track *track, ll_spans tasks) {
    for (int on_top = 0; on_top < 2; on_top++) {
        for (const ll_span *task = tasks.items; task < tasks.items + tasks.count; task++) {
            if (lies_on_top(task) == on_top) {
                paint_span(p, place_task(p, axis, row, lane_height, task), task,
                           is_long_task(track, task));
            }
        }
    }
}

// Parts that are too thin to tell from their task are left out. With no lane of their own, only
// microtasks are shown, in the task's place: that they fill it is the point.
static void paint_parts(painter *p, const time_axis *axis, rect lane, ll_track *track, size_t depth,
                        bool own_lane) {
    row_labels labels = {.row = lane};
    ll_spans spans = ll_track_read(track, depth, axis_range(axis));
    float millisecond = axis_millisecond(axis);
    for (const ll_span *span = spans.items; span < spans.items + spans.count; span++) {
        rect bar = bar_of(axis, lane, span);
        if (own_lane && (millisecond >= OPENS_AT || (bar.w >= SLIVER * 2 && !span->folded))) {
            paint_span(p, bar, span, false);
            name_span(p, &labels, bar, span);
        } else if (!own_lane && span->kind == LL_SPAN_MICROTASKS && bar.w >= OPENS_AT) {
            draw_box(p->list, bar, 3, fill_of(p, span));
        }
    }
    free(spans.items);
}

static int longest_first(const void *a, const void *b) {
    const ll_span *left = a;
    const ll_span *right = b;
    return left->busy != right->busy ? LL_COMPARE(right->busy, left->busy)
                                     : LL_COMPARE(left->start, right->start);
}

// By the longest of these texts that fits.
static void name_long_task(painter *p, row_labels *labels, rect bar, const ll_span *task,
                           bool is_flat, bool must) {
    rect below_stripe = {bar.x, bar.y + STRIPE / 2, bar.w - 4, bar.h - STRIPE / 2};
    label duration = label_duration(task->busy);
    label brief = label_of("long task, %s", duration.text);
    label whole = label_of("%s · %s", span_name(task).text, brief.text);
    const char *const texts[] = {whole.text, brief.text, "long task", duration.text};
    // In one lane its microtasks may be all that shows of it, and its name is not theirs.
    pen inside = pen_aligned(bar_pen(p), is_flat ? ALIGN_CENTER : ALIGN_LEFT);
    for (size_t i = is_flat; i < LL_COUNT(texts); i++) {
        if (labels_put_inside(p, labels, below_stripe, inside, texts[i])) {
            return;
        }
    }
    if (must && bar.h >= THINNEST_LANE) {
        pen outside = pen_of(FACE_SANS_BOLD, TEXT_SMALL, paint_hue(p, HUE_BAD).ink);
        labels_put_beside(p, labels, bar, outside, brief.text, true);
    }
}

// They come from their own list, so none is lost in a fold, however far out the zoom.
static void paint_long_tasks(painter *p, const time_axis *axis, row_labels *labels,
                             ll_record *record, bool is_flat) {
    ll_spans tasks = ll_record_long_tasks(record, axis_range(axis));
    float covered = -INFINITY;
    for (const ll_span *task = tasks.items; task < tasks.items + tasks.count; task++) {
        rect bar = bar_of(axis, labels->row, task);
        if (rect_right(bar) > covered) {
            mark_long_task(p, axis, bar, task);
            covered = rect_right(bar) + 1;
        }
    }
    qsort(tasks.items, tasks.count, sizeof *tasks.items, longest_first);
    for (size_t i = 0; i < tasks.count && i < LONG_TASKS_NAMED; i++) {
        name_long_task(p, labels, bar_of(axis, labels->row, &tasks.items[i]), &tasks.items[i],
                       is_flat, i == 0);
    }
    free(tasks.items);
}

static void paint_part_lanes(painter *p, const time_axis *axis, rect area, size_t count,
                             ll_track *track) {
    float pitch = floorf(area.h / (float)count);
    rect lane = {0};
    for (size_t depth = 1; depth <= count; depth++) {
        lane = rect_cut_top(&area, pitch);
        rect_cut_top(&lane, 2);
        paint_parts(p, axis, lane, track, depth, true);
    }
    // The level below the last lane is a band along its foot.
    paint_parts(p, axis, rect_cut_bottom(&lane, STRIPE), track, count + 1, true);
}

static void paint_in_lanes(painter *p, const time_axis *axis, rect row, float lanes,
                           ll_track *track) {
    rect rest = row;
    float top = fmaxf((row.h + 2) / lanes - 2, fminf(LANE, row.h - THINNEST_LANE * (lanes - 1)));
    row_labels labels = {.row = rect_cut_top(&rest, lanes > 1 ? floorf(top) : row.h)};
    ll_spans tasks = ll_track_read(track, 0, axis_range(axis));
    paint_tasks(p, axis, row, labels.row.h, track, tasks);
    if (lanes > 1) {
        paint_part_lanes(p, axis, rest, (size_t)lanes - 1, track);
    } else if (is_main_track(track)) {
        paint_parts(p, axis, row, track, 1, false);
    }
    for (const ll_span *task = tasks.items; task < tasks.items + tasks.count; task++) {
        rect bar = bar_of(axis, labels.row, task);
        if (bar.w >= OPENS_AT) {
            labels_avoid(&labels, bar);
        }
        if (!is_long_task(track, task)) {
            name_span(p, &labels, bar, task);
        }
    }
    if (is_main_track(track)) {
        paint_long_tasks(p, axis, &labels, ll_track_record(track), lanes == 1);
    }
    free(tasks.items);
}

void paint_track_row(painter *p, const time_axis *axis, rect row, ll_track *track) {
    float lanes = clamp(floorf((row.h + 2) / (THINNEST_LANE + 2)), 1, LL_TRACK_DEPTH - 1);
    paint_in_lanes(p, axis, row, is_main_track(track) ? lanes : 1, track);
}

void paint_flat_track_row(painter *p, const time_axis *axis, rect row, ll_track *track) {
    paint_in_lanes(p, axis, row, 1, track);
}
