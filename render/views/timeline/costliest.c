// The user's functions that took the most of the time in view, by name: their bars may be slivers.
#include <stdlib.h>

#include "render/views/timeline/names.h"
#include "render/views/timeline/rows.h"
#include "render/views/timeline/timeline.h"

#define NONE "None of your own functions ran in this time"

// Without those that are nothing beside the first.
static ll_costs costs_in_view(const time_axis *axis, ll_track *track, size_t most) {
    ll_costs costs = ll_track_costs(track, axis_counting_range(axis));
    size_t count = 0;
    while (count < costs.count && count < most &&
           costs.items[count].time >= costs.items[0].time / 100) {
        count++;
    }
    costs.count = count;
    return costs;
}

// An anonymous function goes by its place already.
static label place_of(const ll_function *function) {
    return *function->name ? function_place(function) : (label){""};
}

static pen name_pen(const painter *p, float size, size_t rank) {
    return pen_of(FACE_SANS_BOLD, size, rank == 0 ? paint_hue(p, HUE_TASK).ink : p->theme->text);
}

void paint_costliest_row(painter *p, const time_axis *axis, rect row, ll_track *track) {
    ll_costs costs = costs_in_view(axis, track, 4);
    pen quiet = pen_muted(p, TEXT_SMALL);
    if (costs.count == 0) {
        paint_text(p, row, quiet, NONE);
    }
    for (size_t i = 0; i < costs.count; i++) {
        const ll_cost *cost = &costs.items[i];
        pen name = name_pen(p, row.h >= 28 ? TEXT_LARGE : TEXT_BODY, i);
        label text =
            label_of("%s %s", function_label(cost->function).text, label_duration(cost->time).text);
        label place = place_of(cost->function);
        float width = text_width(p, name.font, text.text) + text_width(p, quiet.font, place.text);
        if (i > 0 && width + 6 > row.w) {
            break;
        }
        paint_word(p, &row, name, text.text, 6);
        paint_word(p, &row, quiet, place.text, 26);
    }
    free(costs.items);
}

void paint_costliest_panel(painter *p, rect panel, const timeline *timeline) {
    rect area = paint_panel(p, panel, "Most time");
    area.h += 6;
    float rows = clamp(floorf(area.h / 32), 1, 6);
    float pitch = fminf(floorf(area.h / rows), 48);
    time_axis axis = {timeline->from, timeline->to, timeline->now, area.x, area.w};
    ll_costs costs = costs_in_view(&axis, ll_record_main_track(timeline->record), (size_t)rows);
    if (costs.count == 0) {
        paint_notice(p, area, NONE);
    }
    for (size_t i = 0; i < costs.count; i++) {
        const ll_cost *cost = &costs.items[i];
        rect row = rect_inset(rect_cut_top(&area, pitch), 0, 2);
        pen name = name_pen(p, area.w > 420 ? 21 : TEXT_LARGE, i);
        paint_text(p, rect_cut_left(&row, 4.8F * name.font.size), pen_aligned(name, ALIGN_RIGHT),
                   label_duration(cost->time).text);
        rect_cut_left(&row, PANEL_GAP);
        rect bar = row;
        bar.w = fmaxf(3, row.w * (float)cost->time / (float)costs.items[0].time);
        draw_box(p->list, bar, 4, paint_hue(p, HUE_TASK).tint);
        row = rect_inset(row, 8, 0);
        paint_word(p, &row, name, function_label(cost->function).text, 10);
        paint_text(p, row, pen_muted(p, TEXT_BODY), place_of(cost->function).text);
    }
    free(costs.items);
}
