// The step view as a whole, and its simpler panels.
#include "render/views/steps/scene.h"
#include "render/views/widgets/console.h"

rect paint_steps_panel(painter *p, const steps_layout *layout, rect panel, const char *title,
                       const char *remark) {
    rect room = steps_panel_room(panel);
    rect row = {room.x, panel.y + 6, room.w, 22};
    paint_panel(p, panel, NULL);
    paint_word(p, &row, pen_of(FACE_SANS_BOLD, layout->title_size, p->theme->muted), title, 8);
    if (remark) {
        paint_text(p, row, (pen){{FACE_SANS, layout->title_size - 1}, p->theme->muted, ALIGN_RIGHT},
                   remark);
    }
    return room;
}

static void paint_counter(painter *p, rect *area, const steps_scene *scene) {
    pen quiet = {{FACE_SANS, area->w > 1000 ? 17 : TEXT_SMALL}, p->theme->muted, ALIGN_RIGHT};
    label total = label_number(scene->run->step_count);
    label place = label_of(scene->hides_future ? "step %s" : "step %s of %s",
                           label_number(scene->step + 1).text, total.text);
    float widest =
        text_width(p, quiet.font, label_of("step %s of %s", total.text, total.text).text);
    rect cell = rect_middle(rect_cut_right(area, fmaxf(widest, 84) + 6), 42);
    paint_text(p, rect_cut_top(&cell, 21), quiet, place.text);
    ll_time time = scene->time < 50 * LL_US ? 0 : scene->time;
    paint_text(p, cell, quiet,
               scene->pace.text[0] ? scene->pace.text
                                   : label_of("at %s", label_duration(time).text).text);
    rect_cut_right(area, 10);
}

// The sentence is the lesson, so it is as large as fits in two lines.
static void paint_sentence(painter *p, rect area, const steps_scene *scene) {
    const char *sentence = scene->headline.detail.text;
    area = rect_inset(area, 4, 0);
    paint_counter(p, &area, scene);
    pen title = pen_of(FACE_SANS_BOLD, area.w > 800 ? TEXT_TITLE : 20,
                       paint_hue(p, scene->headline.hue).ink);
    paint_word(p, &area, title, scene->headline.title.text, 14);
    pen words = pen_of(FACE_SANS, 19, p->theme->text);
    while (words.font.size > TEXT_SMALL && text_line_count(p, words.font, sentence, area.w) > 2) {
        words.font.size--;
    }
    float lines = fminf(3, (float)text_line_count(p, words.font, sentence, area.w));
    float pitch = floorf(words.font.size * 1.28F);
    area = rect_middle(area, lines * pitch + 0.5F);
    area.y += lines == 1 ? font_baseline_drop(title.font) - font_baseline_drop(words.font) : 0;
    paint_paragraph(p, &area, words, pitch, sentence);
}

static void paint_source_panel(painter *p, const steps_scene *scene, const steps_layout *layout) {
    source_mark marks[PLACE_COUNT * STEPS_LISTED + 1] = {
        {scene->now.line, scene->hue, MARK_RUNNING}};
    source_look look = {scene->focus_line, scene->scroll, marks, 1};
    for (steps_place place = 0; place < PLACE_COUNT; place++) {
        const steps_list *list = &scene->now.lists[place];
        for (const steps_item *item = list->items; item < list->items + list->listed; item++) {
            marks[look.mark_count++] = (source_mark){
                item->line, item->hue, place == PLACE_STACK ? MARK_CALLER : MARK_QUEUED};
        }
    }
    paint_source(p,
                 paint_steps_panel(p, layout, layout->source,
                                   scene->title ? scene->title : scene->run->title, NULL),
                 scene->source ? scene->source : scene->run->source, &look);
}

static void paint_loop(painter *p, const steps_scene *scene, rect panel) {
    paint_panel(p, panel, NULL);
    paint_compact_ring(p, rect_inset(panel, 6, 5), &scene->ring,
                       ring_between(scene->place_before, scene->ring.place, scene->glide));
}

static void paint_console_panel(painter *p, const steps_scene *scene, const steps_layout *layout) {
    rect room = paint_steps_panel(p, layout, layout->console, "Console", NULL);
    float rows = clamp((float)scene->run->console_peak, 3, room.h > 300 ? 14 : 8);
    float size = clamp(floorf(fminf(room.h / rows / 1.45F, room.w / 16)), TEXT_SMALL,
                       room.h > 300 ? 32 : 22);
    paint_console(p, room, size, scene->console, scene->console_count, scene->console_fresh);
}

static void paint_page(painter *p, const steps_scene *scene, const steps_layout *layout) {
    rect room = paint_steps_panel(p, layout, layout->page, "Page", scene->page ? "click it" : NULL);
    if (!scene->page) {
        paint_notice(p, room, scene->run->has_page ? "not painted yet" : "this script has none");
        return;
    }
    rect outer = draw_clip(p->list, room);
    draw_list_append(p->list, scene->page, 0, scene->page->count, (point){room.x, room.y},
                     layout->page_scale);
    p->list->clip = outer;
}

void paint_steps(painter *p, const steps_scene *scene, const steps_layout *layout) {
    if (!rect_is_empty(layout->header)) {
        paint_sentence(p, layout->header, scene);
    }
    if (!rect_is_empty(layout->source)) {
        paint_source_panel(p, scene, layout);
    }
    if (!rect_is_empty(layout->loop)) {
        paint_loop(p, scene, layout->loop);
    }
    if (!rect_is_empty(layout->console)) {
        paint_console_panel(p, scene, layout);
    }
    if (!rect_is_empty(layout->page)) {
        paint_page(p, scene, layout);
    }
    if (!rect_is_empty(layout->timeline)) {
        paint_scrubber(p, scene, layout);
    }
    paint_places(p, scene, layout);
}
