// What the waterfalls of the modelled server and of a real one share.
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "render/views/server/parts.h"

color server_waiting_color(const painter *p) {
    return color_mix(p->theme->panel, paint_hue(p, HUE_BAD).fill, 0.8F);
}

void server_name_lane(painter *p, rect lane, const char *name, const char *note) {
    rect area = {lane.x - LANE_NAMES, lane.y, LANE_NAMES - 4, lane.h};
    bool has_note = *note && lane.h >= 38;
    area = rect_middle(area, has_note ? 38 : 20);
    paint_text(p, rect_cut_top(&area, 20), pen_of(FACE_SANS_BOLD, TEXT_BODY, p->theme->text), name);
    if (has_note) {
        paint_text(p, area, pen_muted(p, TEXT_SMALL), note);
    }
}

static void paint_thread(painter *p, const time_axis *axis, rect row, ll_track *track) {
    rect outer = draw_clip(p->list, row);
    ll_spans spans = ll_track_read(track, 0, axis_range(axis));
    draw_box(p->list, row, 0, color_fade(p->theme->control, 0.6F));
    for (const ll_span *span = spans.items; span < spans.items + spans.count; span++) {
        // Only as bright as it was busy: a loop that wakes often can still be nearly idle.
        rect bar = axis_span(axis, row, span->start, span->end, 1);
        float share = (float)span->busy * axis->w / (float)(axis->to - axis->from) / bar.w;
        bar.w -= span->folded ? 0 : clamp(bar.w - 2, 0, 1);
        draw_box(p->list, bar, 0, color_fade(paint_hue(p, HUE_TASK).fill, 0.12F + share));
    }
    free(spans.items);
    p->list->clip = outer;
}

void server_paint_threads(painter *p, const time_axis *axis, rect lane, ll_track **tracks,
                          size_t count) {
    float pitch = (lane.h + 1) / (float)count;
    for (size_t i = 0; i < count; i++) {
        paint_thread(p, axis, (rect){lane.x, lane.y + pitch * (float)i, lane.w, pitch - 1},
                     tracks[i]);
    }
}

void server_paint_legend(painter *p, rect *row, bool with_query) {
    const struct {
        const char *name;
        color color;
        extent swatch;
    } entries[] = {{"answer", paint_hue(p, HUE_GOOD).fill, {6, 6}},
                   {"work", paint_hue(p, HUE_TASK).fill, {8, 13}},
                   {"query", paint_hue(p, HUE_RENDERING).fill, {4, 13}},
                   {"waiting", server_waiting_color(p), {18, 3}}};
    pen pen = {{FACE_SANS, TEXT_SMALL}, p->theme->muted, ALIGN_RIGHT};
    for (size_t i = row->w < 700; i < LL_COUNT(entries); i++) {
        if (!with_query && strcmp(entries[i].name, "query") == 0) {
            continue;
        }
        rect_cut_right(row, paint_text(p, *row, pen, entries[i].name) + 6);
        draw_box(p->list,
                 rect_middle(rect_cut_right(row, entries[i].swatch.w), entries[i].swatch.h),
                 i == 0 ? 3 : 1, entries[i].color);
        rect_cut_right(row, 14);
    }
}

void server_paint_divider(painter *p, rect gap) {
    draw_box(p->list, rect_middle((rect){gap.x - LANE_NAMES, gap.y, gap.w + LANE_NAMES, gap.h}, 1),
             0, p->theme->rule);
}
