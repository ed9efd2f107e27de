// The flame chart, drawn and named.
#include <stdlib.h>

#include "render/views/timeline/flame.h"
#include "render/views/timeline/names.h"
#include "render/views/timeline/rows.h"

static const float LANE_GAP = 2, LAYOUT_BAND = 4, NAMED_BESIDE = 5;

typedef struct {
    const time_axis *axis;
    rect row;
    float pitch;
    float text_size;
    const ll_function *costliest;
} chart;

typedef struct {
    color fill, ink;
} bar_colors;

color function_fill(const painter *p, ll_code_kind kind) {
    switch (kind) {
    case LL_CODE_OWN:
        return paint_hue(p, HUE_TASK).fill;
    case LL_CODE_LIBRARY:
        return color_mix(p->theme->panel, paint_hue(p, HUE_NEUTRAL).fill, 0.3F);
    case LL_CODE_BUILT_IN:
        return paint_hue(p, HUE_TASK).tint;
    default:
        return paint_hue(p, HUE_LAYOUT).fill;
    }
}

static bar_colors colors_of(const painter *p, const chart *chart, const flame_bar *bar) {
    ll_code_kind kind = bar->function->kind;
    bar_colors colors = {function_fill(p, kind), p->theme->on_fill};
    if (kind == LL_CODE_LIBRARY) {
        colors.ink = p->theme->text;
    } else if (kind == LL_CODE_BUILT_IN) {
        colors.ink = paint_hue(p, HUE_TASK).ink;
    } else if (kind == LL_CODE_OWN && bar->function != chart->costliest) {
        colors.fill = color_mix(colors.fill, (color)RGB(0xffffff), 0.45F);
    }
    return colors;
}

static rect box_of(const chart *chart, const flame_bar *bar) {
    rect lane = {0, chart->row.y + (float)bar->lane * chart->pitch, 0, chart->pitch - LANE_GAP};
    rect box = axis_span(chart->axis, lane, bar->start, bar->end, 1);
    box.w -= box.w > 4 ? 1 : 0; // neighbours must not look like one
    return box;
}

static label name_of(const flame_bar *bar) {
    const ll_function *function = bar->function;
    return *function->library ? label_of("%s", function->library) : function_label(function);
}

static void describe(painter *p, rect box, const flame_bar *bar) {
    if (!rect_contains(box, p->pointer) || !paint_hover(p, box, name_of(bar).text)) {
        return;
    }
    static const char *const kinds[] = {[LL_CODE_LIBRARY] = "A library: its own calls are folded",
                                        [LL_CODE_BUILT_IN] = "Built into the engine",
                                        [LL_CODE_LAYOUT] =
                                            "A script read a size after changing the page"};
    label place = function_place(bar->function);
    if (bar->function->kind != LL_CODE_OWN) {
        tooltip_add(p, label_of("%s", kinds[bar->function->kind]));
    } else if (*place.text) {
        tooltip_add(p, place);
    }
    tooltip_add(p, label_of(bar->folded ? "%s in several calls; zoom in for more"
                                        : "%s, with what it called",
                            label_duration(bar->busy).text));
    if (bar->forced > 0) {
        tooltip_add(p, label_of("%s of forced layout", label_duration(bar->forced).text));
    }
    if (bar->skips_callers) {
        tooltip_add(p, label_of("Some of its callers do not fit"));
    }
}

static bool is_mostly_layout(const flame_bar *bar) {
    return bar->forced > bar->busy / 4;
}

static void paint_bar(painter *p, const chart *chart, const flame_bar *bar) {
    rect box = box_of(chart, bar);
    draw_box(p->list, box, box.w > 10 ? 3 : 0, colors_of(p, chart, bar).fill);
    describe(p, box, bar);
    if (is_mostly_layout(bar)) {
        draw_box(p->list, rect_cut_bottom(&box, LAYOUT_BAND), 0, function_fill(p, LL_CODE_LAYOUT));
    }
}

// By the longest and largest text that fits inside, else beside it, else cut short.
static void name_bar(painter *p, const chart *chart, row_labels *labels, const flame_bar *bar) {
    rect box = box_of(chart, bar);
    ll_code_kind kind = bar->function->kind;
    bool matters = kind == LL_CODE_OWN || kind == LL_CODE_LAYOUT;
    if (box.w < (matters ? NAMED_BESIDE : 3 * TEXT_SMALL)) {
        return;
    }
    pen pen = pen_of(matters ? FACE_SANS_BOLD : FACE_SANS, chart->text_size,
                     colors_of(p, chart, bar).ink);
    label name = name_of(bar);
    label timed = label_of("%s · %s", name.text, label_duration(bar->busy).text);
    label forced = label_of("%s · " LL_FORCED_LAYOUT, name.text);
    if ((is_mostly_layout(bar) && labels_put_inside(p, labels, box, pen, forced.text)) ||
        labels_put_inside(p, labels, box, pen, timed.text)) {
        return;
    }
    for (; pen.font.size > TEXT_SMALL; pen.font.size = fmaxf(TEXT_SMALL, pen.font.size - 2)) {
        if (labels_put_inside(p, labels, box, pen, name.text)) {
            return;
        }
    }
    if (labels_put_inside(p, labels, box, pen, name.text)) {
        return;
    }
    color ink = paint_hue(p, kind == LL_CODE_LAYOUT ? HUE_LAYOUT : HUE_TASK).ink;
    if (matters &&
        labels_put_beside(p, labels, box,
                          pen_of(FACE_SANS_BOLD, fminf(chart->text_size, TEXT_LARGE), ink),
                          name.text, false)) {
        return;
    }
    labels_put_shortened(p, labels, box, pen, name.text);
}

static int longest_first(const void *left, const void *right) {
    const flame_bar *a = left;
    const flame_bar *b = right;
    return a->busy != b->busy ? LL_COMPARE(b->busy, a->busy) : LL_COMPARE(a->start, b->start);
}

// Reorders the bars.
static void paint_lane(painter *p, const chart *chart, flame_bar *bars, size_t count) {
    enum { MOST_NAMED = 24 };
    rect lane = box_of(chart, bars);
    row_labels labels = {.row = {chart->row.x, lane.y, chart->row.w, lane.h}};
    for (size_t i = 0; i < count; i++) {
        paint_bar(p, chart, &bars[i]);
        rect box = box_of(chart, &bars[i]);
        if (box.w >= 3) {
            labels_avoid(&labels, box);
        }
    }
    qsort(bars, count, sizeof *bars, longest_first);
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        name_bar(p, chart, &labels, &bars[i]);
    }
}

void paint_functions_row(painter *p, const time_axis *axis, rect row, ll_track *track) {
    ll_range range = axis_range(axis);
    float height = row.h + LANE_GAP;
    float least_pitch = clamp(floorf(height / 6), FUNCTION_LANE, 32);
    float lanes = clamp(floorf(height / least_pitch), 1, FLAME_MOST_LANES);
    ll_samples samples = ll_track_samples(track, range);
    flame flame = flame_lay_out(samples, (size_t)lanes, axis_pixel(axis));
    // A shallow chart is drawn larger, in one step, so that it seldom changes during a zoom.
    size_t used = flame.count > 0 ? flame.items[flame.count - 1].lane + 1 : 0;
    float shallow = ceilf(lanes * 0.6F);
    float pitch =
        fminf(floorf(height / ((float)used <= shallow && lanes > 4 ? shallow : lanes)), 48);
    chart chart = {axis, row, pitch, clamp(floorf(pitch * 0.64F), TEXT_SMALL, 22),
                   ll_track_costliest(track, axis_counting_range(axis)).function};
    for (size_t first = 0, end = 0; first < flame.count; first = end) {
        while (end < flame.count && flame.items[end].lane == flame.items[first].lane) {
            end++;
        }
        paint_lane(p, &chart, flame.items + first, end - first);
    }
    free(flame.items);
    free(samples.items);
}
