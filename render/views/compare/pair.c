#include "render/views/compare/pair.h"

#include <stdlib.h>

#include "render/views/widgets/frame.h"
#include "render/views/widgets/paths.h"

static const float CARD_HEIGHT = 88, NARROWEST_CARD = 190;

label pair_value(const pair_figure *figure, size_t side) {
    int64_t value = figure->values[side];
    if (value < 0) {
        return label_of("unknown");
    }
    return figure->is_time ? label_duration(value) : label_number((uint64_t)value);
}

// HUE_NEUTRAL for a difference that another run might not repeat.
static hue verdict(const pair_figure *figure) {
    int64_t before = figure->values[PAIR_BEFORE];
    int64_t after = figure->values[PAIR_AFTER];
    if (before < 0 || after < 0 || llabs(after - before) <= figure->noise + before / 10) {
        return HUE_NEUTRAL;
    }
    return after < before ? HUE_GOOD : HUE_BAD;
}

label pair_change(const pair_figure *figure) {
    int64_t before = figure->values[PAIR_BEFORE];
    int64_t after = figure->values[PAIR_AFTER];
    if (before < 0 || after < 0) {
        return (label){""};
    }
    if (verdict(figure) == HUE_NEUTRAL) {
        return label_of(before == after ? "the same" : "much the same");
    }
    int64_t difference = llabs(after - before);
    if (figure->is_time) {
        return label_of("%s %s", label_duration(difference).text, after < before ? "less" : "more");
    }
    return label_of("%s %s", label_number((uint64_t)difference).text,
                    after < before ? "fewer" : "more");
}

static headline sum_up(const pair_scene *scene) {
    label detail =
        label_of("%s, then %s", scene->sides[PAIR_BEFORE].name, scene->sides[PAIR_AFTER].name);
    if (scene->actions > 0) {
        detail =
            label_of("%s, with the same %s", detail.text,
                     scene->actions == 1 ? "action" : label_count(scene->actions, "action").text);
    }
    size_t better = 0;
    size_t worse = 0;
    for (size_t i = 0; i < scene->figure_count; i++) {
        better += verdict(&scene->figures[i]) == HUE_GOOD;
        worse += verdict(&scene->figures[i]) == HUE_BAD;
    }
    for (const pair_side *side = scene->sides; side < scene->sides + PAIR_SIDES; side++) {
        if (side->has_failed) {
            return (headline){HUE_BAD, label_of("No fair comparison"),
                              label_of("%s ended with an error", side->name)};
        }
    }
    if (!scene->is_complete) {
        return (headline){HUE_NEUTRAL, label_of("Before and after"), detail};
    }
    if (better > 0 && worse > 0) {
        return (headline){HUE_TASK, label_of("Better in part"), detail};
    }
    if (better > 0 || worse > 0) {
        return (headline){better ? HUE_GOOD : HUE_BAD, label_of(better ? "Better" : "Worse"),
                          detail};
    }
    return (headline){HUE_NEUTRAL, label_of("No clear difference"), detail};
}

static void paint_card(painter *p, rect card, const pair_figure *figure) {
    rect room = rect_inset(paint_panel(p, card, NULL), 0, -8);
    hue hue = verdict(figure);
    color ink = hue == HUE_NEUTRAL ? p->theme->text : paint_hue(p, hue).ink;
    paint_text(p, rect_cut_top(&room, 20), pen_muted(p, TEXT_BODY), figure->name.text);
    paint_text(p, rect_cut_bottom(&room, 20), pen_of(FACE_SANS, TEXT_BODY, ink),
               pair_change(figure).text);
    label before = label_of("%s →", pair_value(figure, PAIR_BEFORE).text);
    label after = pair_value(figure, PAIR_AFTER);
    font large = {FACE_SANS_BOLD, 24};
    float width = text_width(p, large, label_of("%s %s", before.text, after.text).text);
    large.size = floorf(large.size * fminf(1, (room.w - 4) / width));
    paint_word(p, &room, pen_muted(p, large.size), before.text, 6);
    paint_text(p, room, (pen){large, ink, ALIGN_LEFT}, after.text);
}

static void paint_cards(painter *p, rect row, const pair_scene *scene) {
    float count = fminf((float)scene->figure_count, floorf(row.w / NARROWEST_CARD));
    float width = (row.w + PANEL_GAP) / count - PANEL_GAP;
    for (size_t i = 0; i < (size_t)count; i++) {
        paint_card(p, rect_cut_left(&row, width), &scene->figures[i]);
        rect_cut_left(&row, PANEL_GAP);
    }
}

void paint_pair(painter *p, rect area, const pair_scene *scene) {
    static const char *const titles[] = {[PAIR_BEFORE] = "Before", [PAIR_AFTER] = "After"};
    if (scene->with_header) {
        headline headline = sum_up(scene);
        paint_header(p, rect_cut_top(&area, HEADER_HEIGHT), &headline, NULL, 0);
        paint_cards(p, rect_cut_top(&area, CARD_HEIGHT), scene);
        rect_cut_top(&area, PANEL_GAP);
    }
    float height = floorf((area.h - PANEL_GAP) / PAIR_SIDES);
    for (size_t i = 0; i < PAIR_SIDES; i++) {
        rect panel = rect_cut_top(&area, height);
        rect_cut_top(&area, PANEL_GAP);
        timeline timeline = scene->sides[i].timeline;
        timeline.title = titles[i];
        if (scene->sides[i].notice) {
            rect room = paint_panel(p, panel, titles[i]);
            char *notice = paths_shortened(scene->sides[i].notice);
            paint_paragraph(p, &room, pen_muted(p, TEXT_LARGE), 26, notice);
            free(notice);
        } else {
            paint_timeline(p, panel, &timeline);
        }
    }
}
