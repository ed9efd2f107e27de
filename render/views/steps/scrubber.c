// The whole run as a bar, a step to each equal share, with a mark at the present one.
#include "render/views/steps/scene.h"
#include "render/views/timeline/names.h"

static float x_of(const steps_run *run, rect bar, float step) {
    return bar.x + bar.w * step / (float)run->step_count;
}

size_t steps_at(const steps_run *run, const steps_layout *layout, float x) {
    float count = (float)run->step_count;
    return (size_t)clamp((x - layout->bar.x) / layout->bar.w * count, 0, count - 1);
}

static void paint_segment(painter *p, const steps_scene *scene, rect bar, rect mark,
                          const steps_segment *segment) {
    bool is_cut = scene->hides_future && segment->end > scene->step;
    float left = x_of(scene->run, bar, (float)segment->first);
    float right = x_of(scene->run, bar, (float)(is_cut ? scene->step + 1 : segment->end));
    float gap = right - left > 8 ? 2 : 0;
    rect box = {left, bar.y, right - left - gap, bar.h};
    if (segment->hue == HUE_NEUTRAL) {
        draw_box(p->list, rect_middle(box, 2), 0, p->theme->rule);
        return;
    }
    hue_colors colors = paint_hue(p, segment->hue);
    bool has_begun = segment->first <= scene->step;
    draw_box(p->list, box, gap > 0 ? 5 : 0, has_begun ? colors.fill : colors.tint);
    pen name = pen_of(FACE_MONO_BOLD, clamp(floorf(bar.h * 0.42F), TEXT_SMALL, 22),
                      has_begun ? p->theme->on_fill : colors.ink);
    // The name keeps clear of the mark.
    rect room = rect_inset(box, 7, 0);
    label text = code_without_opening(segment->name);
    float wanted = text_width(p, name.font, text.text);
    if (mark.x > box.x && mark.x < room.x + wanted + 4 && mark.x < rect_right(box)) {
        rect after = room;
        rect_cut_left(&after, rect_right(mark) + 5 - room.x);
        room.w = mark.x - 5 - room.x;
        room = after.w > room.w ? after : room;
    }
    if (room.w >= fminf(wanted, 3.5F * name.font.size)) {
        paint_text(p, room, name, text.text);
    }
    paint_hover(p, box, segment->name);
}

void paint_scrubber(painter *p, const steps_scene *scene, const steps_layout *layout) {
    const steps_run *run = scene->run;
    rect bar = layout->bar;
    float reach = fminf(8, (layout->timeline.h - bar.h) / 2 - 2);
    rect mark = {x_of(run, bar, (float)scene->step + 0.5F) - 2, bar.y - reach, 4,
                 bar.h + 2 * reach};
    paint_panel(p, layout->timeline, NULL);
    for (size_t i = 0; i < run->segment_count; i++) {
        if (!scene->hides_future || run->segments[i].first <= scene->step) {
            paint_segment(p, scene, bar, mark, &run->segments[i]);
        }
    }
    if (scene->hides_future && scene->step + 1 < run->step_count) {
        rect rest = bar;
        rect_cut_left(&rest, x_of(run, bar, (float)scene->step + 1) + 2 - bar.x);
        draw_box(p->list, rest, 5, p->theme->well);
        paint_text(p, rest, (pen){{FACE_SANS_BOLD, TEXT_LARGE}, p->theme->muted, ALIGN_CENTER},
                   "?");
    }
    draw_box(p->list, rect_inset(mark, -1, -1), 3, p->theme->panel);
    draw_box(p->list, mark, 2, p->theme->text);
}
