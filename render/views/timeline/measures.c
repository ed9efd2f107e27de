// The row of performance.measure(): what the page's author chose to time.
#include <stdlib.h>

#include "render/views/timeline/rows.h"

static label name_of(const ll_span *measure) {
    const char *name = measure->name ? measure->name : "measures";
    return measure->count > 1 ? label_of("%s ×%s", name, label_number(measure->count).text)
                              : label_of("%s", name);
}

static void name_measure(painter *p, row_labels *labels, rect bar, const ll_span *measure) {
    pen pen = pen_of(FACE_SANS_BOLD, TEXT_SMALL, paint_hue(p, HUE_GOOD).ink);
    label name = name_of(measure);
    label timed = label_of("%s · %s", name.text, label_duration(measure->busy).text);
    if (!labels_put_inside(p, labels, bar, pen, timed.text) &&
        !labels_put_inside(p, labels, bar, pen, name.text) &&
        !labels_put_beside(p, labels, bar, pen, timed.text, false)) {
        labels_put_shortened(p, labels, bar, pen, name.text);
    }
}

static void paint_lane(painter *p, const time_axis *axis, rect lane, ll_spans measures) {
    hue_colors colors = paint_hue(p, HUE_GOOD);
    row_labels labels = {.row = lane};
    for (size_t i = 0; i < measures.count; i++) {
        const ll_span *measure = &measures.items[i];
        rect bar = axis_span(axis, lane, measure->start, measure->end, 2);
        draw_box(p->list, bar, 3, colors.tint);
        draw_outline(p->list, bar, 3, 1, colors.fill);
        labels_avoid(&labels, bar);
        if (rect_contains(rect_inset(bar, -3, 0), p->pointer) &&
            paint_hover(p, bar, name_of(measure).text)) {
            tooltip_add(p, label_of("performance.measure, %s", label_duration(measure->busy).text));
        }
    }
    for (size_t i = 0; i < measures.count; i++) {
        const ll_span *measure = &measures.items[i];
        rect bar = axis_span(axis, lane, measure->start, measure->end, 2);
        if (!measure->folded && (bar.w >= 6 || measures.count < 12)) {
            name_measure(p, &labels, bar, measure);
        }
    }
    free(measures.items);
}

void paint_measures_row(painter *p, const time_axis *axis, rect row, ll_record *record) {
    ll_measure_use use = ll_record_measure_use(record);
    uint64_t left_out = use.left_out;
    rect last = row;
    for (size_t lane = 0; lane < use.lanes; lane++) {
        ll_spans measures = ll_record_measures(record, lane, axis_range(axis));
        if (measures.count > 0 && row.h >= MEASURE_LANE - 2) {
            last = rect_cut_top(&row, MEASURE_LANE - 2);
            rect_cut_top(&row, 2);
            paint_lane(p, axis, last, measures);
            continue;
        }
        for (size_t i = 0; i < measures.count; i++) {
            left_out += measures.items[i].count;
        }
        free(measures.items);
    }
    if (left_out > 0) {
        pen quiet = pen_muted(p, TEXT_SMALL);
        label more = label_of("+%s more", label_number(left_out).text);
        rect corner = rect_cut_right(&last, text_width(p, quiet.font, more.text) + 6);
        draw_box(p->list, corner, 0, p->theme->panel);
        paint_text(p, corner, pen_aligned(quiet, ALIGN_RIGHT), more.text);
    }
}
