// The row of interactions: a dot where each arrived, a line while it waited, a block while it was
// handled, and a thin line on to the frame that showed it.
#include <stdlib.h>

#include "render/views/timeline/rows.h"

enum { MOST_LANES = 4, MOST_NAMED = 40 };

static const float LANE_PITCH = 11, DOT = 9;

typedef struct {
    const ll_interaction *input;
    rect shape;
} placed;

static ll_time until(ll_time time, const time_axis *axis) {
    return ll_time_min(time, axis->now);
}

static ll_time length_of(const ll_interaction *input, const time_axis *axis) {
    return until(input->painted, axis) - input->at;
}

static void describe(painter *p, const time_axis *axis, const ll_interaction *input) {
    ll_time started = until(input->started, axis);
    ll_time handled = until(input->handled, axis);
    tooltip_add(p, input->unmeasured
                       ? label_of("Input delay unknown: the window was frozen")
                       : label_of("Input delay %s", label_duration(started - input->at).text));
    if (input->started != LL_NEVER) {
        tooltip_add(p, label_of("Handling %s", label_duration(handled - started).text));
    }
    if (input->handled != LL_NEVER) {
        tooltip_add(p, label_of("Presentation %s",
                                label_duration(until(input->painted, axis) - handled).text));
    }
}

static label summary(const time_axis *axis, const ll_interaction *input) {
    if (input->unmeasured) {
        return label_of("%s, delay unknown", input->name);
    }
    const char *outcome = input->painted == input->handled ? "to handle" : "to paint";
    return label_of("%s, %s %s", input->name, label_duration(length_of(input, axis)).text,
                    input->painted == LL_NEVER ? "so far" : outcome);
}

static void paint_interaction(painter *p, const time_axis *axis, rect shape,
                              const ll_interaction *input) {
    hue_colors colors = paint_hue(p, HUE_INPUT);
    ll_time started = until(input->started, axis);
    ll_time handled = until(input->handled, axis);
    draw_box(p->list, axis_span(axis, rect_middle(shape, 2.5F), input->at, started, 0), 0,
             colors.ink);
    if (input->handled != LL_NEVER) {
        rect presenting =
            axis_span(axis, rect_middle(shape, 1), handled, until(input->painted, axis), 0);
        draw_box(p->list, presenting, 0, colors.ink);
        if (input->painted != LL_NEVER) {
            draw_box(p->list, (rect){rect_right(presenting) - 1.5F, shape.y + 1, 1.5F, DOT - 2}, 0,
                     colors.ink);
        }
    }
    if (input->started != LL_NEVER) {
        draw_box(p->list, axis_span(axis, shape, started, handled, 3), 1.5F, colors.fill);
    }
    rect dot = {shape.x, shape.y, DOT, DOT};
    draw_box(p->list, dot, DOT / 2, input->unmeasured ? p->theme->panel : colors.ink);
    if (input->unmeasured) {
        draw_outline(p->list, dot, DOT / 2, 2, colors.ink);
    }
    if (paint_hover(p, rect_inset(shape, 0, -1), summary(axis, input).text)) {
        describe(p, axis, input);
    }
}

// Zoomed in on one interaction, each part that is wide enough says what it is.
static void name_parts(painter *p, const time_axis *axis, row_labels *labels, placed item) {
    static const char *const names[] = {"input delay", "handling", "presentation"};
    const ll_interaction *input = item.input;
    const ll_time edges[] = {input->at, until(input->started, axis), until(input->handled, axis),
                             until(input->painted, axis)};
    rect below = {0, rect_bottom(item.shape), 0,
                  rect_bottom(labels->row) - rect_bottom(item.shape)};
    below.h = fminf(below.h, 20);
    pen pen = {{FACE_SANS, TEXT_SMALL}, paint_hue(p, HUE_INPUT).ink, ALIGN_CENTER};
    for (size_t i = input->unmeasured; i < 3; i++) {
        label text = label_of("%s %s", names[i], label_duration(edges[i + 1] - edges[i]).text);
        labels_put_inside(p, labels, axis_span(axis, below, edges[i], edges[i + 1], 0), pen,
                          text.text);
    }
}

static void name_interactions(painter *p, const time_axis *axis, row_labels *labels,
                              const placed *slowest, const placed *others, size_t count) {
    pen pen = pen_of(FACE_SANS_BOLD, TEXT_SMALL, paint_hue(p, HUE_INPUT).ink);
    if (count == 1) {
        name_parts(p, axis, labels, *slowest);
    }
    labels_put_beside(p, labels, slowest->shape, pen, summary(axis, slowest->input).text, true);
    pen = pen_muted(p, TEXT_SMALL);
    for (const placed *item = others; item < others + count; item++) {
        if (item->input != slowest->input && item->input->painted != LL_NEVER) {
            labels_put_beside(p, labels, item->shape, pen, summary(axis, item->input).text, false);
        }
    }
}

void paint_input_row(painter *p, const time_axis *axis, rect row, ll_record *record, bool named) {
    ll_interactions list = ll_record_interactions(record, axis_range(axis));
    size_t lanes = (size_t)clamp((row.h + 2) / LANE_PITCH, 1, MOST_LANES);
    float top = rect_center(row).y - ((float)(lanes - 1) * LANE_PITCH + DOT) / 2;
    rect last[MOST_LANES] = {{0}};
    row_labels labels = {.row = row};
    placed shown[MOST_NAMED];
    placed slowest = {0};
    size_t count = 0;
    for (const ll_interaction *input = list.items; input < list.items + list.count; input++) {
        rect shape = axis_span(axis, row, input->at, until(input->painted, axis), DOT / 2);
        shape = (rect){shape.x - DOT / 2, 0, shape.w + DOT / 2, DOT};
        // The first lane that is free, else the one whose last dot lies furthest back.
        size_t lane = 0;
        for (size_t i = 1; i < lanes && rect_right(last[lane]) >= shape.x; i++) {
            if (rect_right(last[i]) < shape.x || last[i].x < last[lane].x) {
                lane = i;
            }
        }
        shape.y = top + (float)lane * LANE_PITCH;
        bool is_slowest = !slowest.input || length_of(input, axis) > length_of(slowest.input, axis);
        if (!is_slowest && shape.x < last[lane].x + 2) {
            continue;
        }
        last[lane] = shape;
        paint_interaction(p, axis, shape, input);
        labels_avoid(&labels, shape);
        slowest = is_slowest ? (placed){input, shape} : slowest;
        shown[count % MOST_NAMED] = (placed){input, shape};
        count++;
    }
    if (named && slowest.input) {
        name_interactions(p, axis, &labels, &slowest, shown,
                          count < MOST_NAMED ? count : MOST_NAMED);
    }
    free(list.items);
}
