#include "render/views/widgets/frame.h"

#include <stdlib.h>

#include "render/views/widgets/paths.h"

#include <string.h>

static const float FIGURE_GAP = 18, HINT_GAP = 18;

static pen figure_pen(const painter *p, const figure *figure) {
    return pen_of(FACE_SANS_BOLD, 24,
                  figure->hue == HUE_NEUTRAL ? p->theme->text : paint_hue(p, figure->hue).ink);
}

static float figure_width(const painter *p, const figure *figure) {
    float name = text_width(p, (font){FACE_SANS, TEXT_SMALL}, figure->name);
    float value = text_width(p, figure_pen(p, figure).font, figure->value.text);
    // In steps, so that the row does not shiver as the digits change, or a name gains its plural.
    return ceilf(fmaxf(name, value) / 36) * 36;
}

static void paint_headline(painter *p, rect area, const headline *headline) {
    pen title = pen_of(FACE_SANS_BOLD, TEXT_TITLE, paint_hue(p, headline->hue).ink);
    paint_word(p, &area, title, headline->title.text, 12);
    pen detail = pen_muted(p, TEXT_LARGE);
    if (text_width(p, detail.font, headline->detail.text) <= area.w) {
        area.y += font_baseline_drop(title.font) - font_baseline_drop(detail.font);
        paint_text(p, area, detail, headline->detail.text);
    } else {
        detail.font.size = TEXT_BODY;
        bool one_line = text_width(p, detail.font, headline->detail.text) <= area.w;
        area = rect_middle(area, one_line ? 19 : 38);
        area.y += one_line ? 4 : 0;
        paint_paragraph(p, &area, detail, 19, headline->detail.text);
    }
}

void paint_header(painter *p, rect area, const headline *headline, const figure *figures,
                  size_t count) {
    area = rect_inset(area, 4, 0);
    float width = 0;
    size_t shown = 0;
    for (; shown < count && width + figure_width(p, &figures[shown]) < area.w * 0.44F; shown++) {
        width += FIGURE_GAP + figure_width(p, &figures[shown]);
    }
    rect row = rect_cut_right(&area, width);
    for (const figure *figure = figures; figure < figures + shown; figure++) {
        rect_cut_left(&row, FIGURE_GAP);
        rect cell = rect_middle(rect_cut_left(&row, figure_width(p, figure)), 46);
        paint_text(p, rect_cut_top(&cell, 28), figure_pen(p, figure), figure->value.text);
        paint_text(p, cell, pen_muted(p, TEXT_SMALL), figure->name);
    }
    paint_headline(p, area, headline);
}

static float hint_width(const painter *p, const key_hint *hint) {
    return key_cap_width(p, hint->key.text) +
           text_width(p, (font){FACE_SANS, TEXT_SMALL}, hint->meaning) + HINT_GAP;
}

void paint_key_bar(painter *p, rect area, const key_hint *hints, size_t count) {
    area = rect_inset(area, 4, 0);
    float last = hint_width(p, &hints[count - 1]) - HINT_GAP;
    for (size_t i = 0; i < count; i++) {
        if (hint_width(p, &hints[i]) + last > area.w) {
            i = count - 1;
        }
        paint_key_cap(p, &area, hints[i].key.text);
        paint_word(p, &area, pen_muted(p, TEXT_SMALL), hints[i].meaning, HINT_GAP);
    }
}

void paint_caption(painter *p, rect area, const char *caption, const char *place) {
    area = rect_inset(area, 4, 6);
    pen quiet = {{FACE_SANS, TEXT_SMALL}, p->theme->muted, ALIGN_RIGHT};
    rect_cut_right(&area, paint_text(p, area, quiet, place) + MARGIN);
    pen words = pen_of(FACE_SANS, 30, p->theme->text);
    while (words.font.size > TEXT_BODY &&
           (float)text_line_count(p, words.font, caption, area.w) * words.font.size * 1.35F >
               area.h) {
        words.font.size--;
    }
    paint_paragraph_in_middle(p, area, words, floorf(words.font.size * 1.35F), caption);
}

static size_t group_end(const key_hint *hints, size_t first, size_t count) {
    size_t end = first;
    while (end < count && strcmp(hints[end].group, hints[first].group) == 0) {
        end++;
    }
    return end;
}

static void paint_help_group(painter *p, rect *column, const key_hint *hints, size_t count,
                             float line) {
    paint_text(p, rect_cut_top(column, line),
               pen_of(FACE_SANS_BOLD, TEXT_BODY, paint_hue(p, HUE_TASK).ink), hints->group);
    float keys = 0;
    for (size_t i = 0; i < count; i++) {
        keys = fmaxf(keys, key_cap_width(p, hints[i].key.text));
    }
    for (size_t i = 0; i < count; i++) {
        rect row = rect_inset(rect_cut_top(column, line), 0, 1);
        rect cap = rect_cut_left(&row, keys + 4);
        paint_key_cap(p, &cap, hints[i].key.text);
        paint_text(p, row, pen_of(FACE_SANS, TEXT_BODY, p->theme->text), hints[i].meaning);
    }
    rect_cut_top(column, line / 2);
}

// How many columns the groups need if a column holds that many lines.
static int columns_needed(const key_hint *hints, size_t count, float lines) {
    int columns = 1;
    float used = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = group_end(hints, first, count);
        float needed = (float)(end - first + 1);
        if (used > 0 && used + needed > lines) {
            columns++;
            used = 0;
        }
        used += needed + 0.5F;
    }
    return columns;
}

void paint_help(painter *p, rect area, const key_hint *hints, size_t count, const char *footnote) {
    enum { COLUMNS = 3 };
    draw_box(p->list, area, 0, color_fade(p->theme->background, 0.85F));
    rect room = rect_inset(paint_panel(p, rect_inset(area, MARGIN, MARGIN), NULL), 8, 0);
    paint_text(p, rect_cut_bottom(&room, 26), pen_muted(p, TEXT_BODY), footnote);
    float lines = floorf(room.h / 32);
    while (columns_needed(hints, count, lines) > COLUMNS) {
        lines++;
    }
    float line = floorf(room.h / lines);
    float width = room.w / COLUMNS;
    rect column = rect_cut_left(&room, width);
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = group_end(hints, first, count);
        if (column.h < (float)(end - first + 1) * line && column.y > room.y) {
            column = rect_cut_left(&room, width);
        }
        paint_help_group(p, &column, hints + first, end - first, line);
    }
}

void paint_toast(painter *p, rect area, hue hue, const char *message) {
    static const float LINE = 22;
    char *text = paths_shortened(message);
    pen words = {{FACE_SANS_BOLD, 16}, p->theme->on_fill, ALIGN_CENTER};
    float width = fminf(ceilf(text_width(p, words.font, text)), area.w - 4 * MARGIN);
    float height = LINE * fminf(3, (float)text_line_count(p, words.font, text, width));
    rect inside = {rect_center(area).x - width / 2, rect_bottom(area) - height - 13, width, height};
    draw_box(p->list, rect_inset(inside, -MARGIN, -7), 18, paint_hue(p, hue).fill);
    paint_paragraph(p, &inside, words, LINE, text);
    free(text);
}

void paint_error(painter *p, rect area, const char *title, const char *message) {
    static const float LINE = 23;
    char *text = paths_shortened(message);
    pen words = pen_of(FACE_MONO, 16, p->theme->text);
    area = rect_inset(area, 2 * MARGIN, MARGIN);
    float lines = fminf(8, (float)text_line_count(p, words.font, text, area.w - 2 * MARGIN));
    rect card = rect_cut_top(&area, (lines + 1) * LINE + 2 * MARGIN + 6);
    hue_colors colors = paint_hue(p, HUE_BAD);
    draw_box(p->list, card, 10, colors.tint);
    draw_outline(p->list, card, 10, 2, colors.fill);
    card = rect_inset(card, MARGIN, MARGIN);
    paint_text(p, rect_cut_top(&card, LINE), pen_of(FACE_SANS_BOLD, TEXT_LARGE, colors.ink), title);
    rect_cut_top(&card, 5);
    paint_paragraph(p, &card, words, LINE, text);
    free(text);
}
