#include "render/views/widgets/source_edit.h"

#include <string.h>

#include "render/draw/utf8.h"

static float place_x(const painter *p, const source_panel *panel, const source_row *row,
                     size_t place) {
    char before[2 * SOURCE_ROW_BYTES];
    size_t length = 0;
    for (size_t i = 0; i < place - row->start && row->text[i]; i++) {
        if (row->text[i] == '\t') { // two columns, as paint_code_line() has it
            before[length++] = ' ';
        }
        before[length++] = row->text[i];
    }
    before[length] = '\0';
    float width = text_width(p, (font){FACE_MONO, panel->size}, before);
    return fminf(row->area.x + width, rect_right(row->area));
}

// Where a line is wrapped, the place belongs to the second row.
static const source_row *row_of(const source_panel *panel, size_t place) {
    for (size_t i = panel->row_count; i-- > 0;) {
        const source_row *row = &panel->rows[i];
        if (place >= row->start) {
            return place <= row->start + row->length ? row : NULL;
        }
    }
    return NULL;
}

rect source_caret_at(const painter *p, const source_panel *panel, size_t place) {
    const source_row *row = row_of(panel, place);
    if (!row) {
        return (rect){0};
    }
    float width = fmaxf(2, roundf(panel->size / 9));
    return (rect){place_x(p, panel, row, place) - width / 2, row->area.y + 1, width,
                  row->area.h - 2};
}

size_t source_place_at(const painter *p, const source_panel *panel, point at) {
    if (panel->row_count == 0) {
        return 0;
    }
    const source_row *row = panel->rows;
    const source_row *last = panel->rows + panel->row_count - 1;
    if (at.y < row->area.y) {
        return row->start > 0 ? row->start - 1 : 0;
    }
    if (at.y >= rect_bottom(last->area)) {
        return last->start + last->length + 1;
    }
    while (at.y >= rect_bottom(row->area)) {
        row++;
    }
    size_t end = row->start + row->length;
    float left = row->area.x;
    for (size_t place = row->start; row->text[place - row->start];) {
        const char *rest = row->text + (place - row->start);
        size_t next = place + utf8_grapheme_length(rest, strlen(rest));
        float right = place_x(p, panel, row, next);
        if (at.x < (left + right) / 2 || left >= rect_right(row->area)) {
            return place;
        }
        place = next;
        left = right;
    }
    return end;
}

// Over the text, so it is half clear. A newline shows as a sliver after its row.
static void paint_range(painter *p, const source_panel *panel, size_t from, size_t to, float height,
                        color color) {
    for (const source_row *row = panel->rows; row < panel->rows + panel->row_count; row++) {
        size_t end = row->start + row->length;
        bool has_newline = to > end && from <= end && row->ends_line;
        if (has_newline || (from < end && to > row->start)) {
            float left = place_x(p, panel, row, from > row->start ? from : row->start);
            float right = place_x(p, panel, row, to < end ? to : end);
            right += has_newline ? panel->size * 0.35F : 0;
            rect band = {left, row->area.y, right - left, row->area.h};
            draw_box(p->list, rect_cut_bottom(&band, height), 2, color);
        }
    }
}

// A band on its row, a bar under its place, and the message under that, or above if it must be.
static void paint_error_mark(painter *p, const source_panel *panel, const source_edit *edit) {
    static const float PADDING = 10, GAP = 3;
    hue_colors red = paint_hue(p, HUE_BAD);
    rect spot = source_caret_at(p, panel, edit->error_at);
    pen words =
        pen_of(FACE_SANS_BOLD, clamp(panel->size * 0.85F, TEXT_BODY, 20), p->theme->on_fill);
    float line = floorf(words.font.size * 1.3F);
    float width = fminf(ceilf(text_width(p, words.font, edit->error)), panel->area.w - 2 * PADDING);
    float lines = fminf(3, (float)text_line_count(p, words.font, edit->error, width));
    rect box = {panel->area.x, 0, width + 2 * PADDING, lines * line + PADDING};
    box.y = rect_bottom(panel->area) - box.h;
    if (!rect_is_empty(spot)) {
        rect band = {panel->area.x - 6, spot.y - 1, panel->area.w + 12, spot.h + 2};
        draw_box(p->list, band, 5, color_fade(red.fill, 0.2F));
        draw_box(p->list, (rect){spot.x, rect_bottom(band) - 3, panel->size * 0.6F + spot.w, 3}, 1,
                 red.fill);
        bool fits_below = rect_bottom(band) + GAP <= box.y || band.y - box.h < panel->area.y;
        box.y = fits_below ? rect_bottom(band) + GAP : band.y - GAP - box.h;
        box.x = clamp(spot.x - PADDING, box.x, rect_right(panel->area) - box.w);
    }
    draw_box(p->list, box, 6, red.fill);
    rect inside = rect_inset(box, PADDING, PADDING / 2);
    paint_paragraph(p, &inside, words, line, edit->error);
}

void paint_source_edit(painter *p, const source_panel *panel, const source_edit *edit) {
    hue_colors accent = paint_hue(p, HUE_INPUT);
    rect title = {panel->area.x, panel->area.y - CHIP_HEIGHT - 4, panel->area.w, CHIP_HEIGHT};
    if (edit->state && title.y >= 0) {
        paint_text(p, title, (pen){{FACE_SANS_BOLD, TEXT_SMALL}, accent.ink, ALIGN_RIGHT},
                   edit->state);
    }
    if (edit->has_focus) {
        draw_outline(p->list, rect_inset(panel->area, -11, -3), 7, 2, accent.fill);
        size_t from = edit->caret < edit->anchor ? edit->caret : edit->anchor;
        size_t to = edit->caret < edit->anchor ? edit->anchor : edit->caret;
        if (edit->composing > 0) {
            paint_range(p, panel, edit->caret, edit->caret + edit->composing, 3, accent.fill);
        } else if (from < to) {
            paint_range(p, panel, from, to, INFINITY, color_fade(accent.fill, 0.32F));
        }
    }
    if (edit->error) {
        paint_error_mark(p, panel, edit);
    }
    if (edit->has_focus) {
        draw_box(p->list, source_caret_at(p, panel, edit->caret + edit->composing), 1,
                 p->theme->text);
    }
}
