// Text that fits: cut with an ellipsis, or wrapped.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "render/views/widgets/paint.h"

// No line of a view holds more, so longer text is never measured whole.
enum { LONGEST_LINE = 1024 };

static const char ELLIPSIS[] = "…";

static float width_of(const painter *p, font font, const char *text, size_t length) {
    return p->ruler->width(p->ruler, font, text, length);
}

float text_width(const painter *p, font font, const char *text) {
    return width_of(p, font, text, strnlen(text, LONGEST_LINE));
}

static size_t fitting_prefix(const painter *p, font font, const char *text, size_t length,
                             float width) {
    if (width_of(p, font, text, length) <= width + 0.01F) {
        return length;
    }
    size_t fits = 0;
    for (size_t too_long = length; too_long - fits > 1;) {
        size_t middle = (fits + too_long) / 2;
        if (width_of(p, font, text, utf8_character_start(text, middle)) <= width) {
            fits = middle;
        } else {
            too_long = middle;
        }
    }
    size_t whole = 0;
    for (size_t next = 0; next <= fits; next += utf8_grapheme_length(text + next, length - next)) {
        whole = next;
    }
    return whole;
}

// As in "4 ms", which stays on one line.
static bool is_before_unit(const char *space) {
    return isdigit((unsigned char)space[-1]) && strncmp(space, " ms", 3) == 0;
}

size_t text_line_length(const painter *p, font font, const char *text, float width) {
    size_t length = strnlen(text, LONGEST_LINE);
    const char *newline = memchr(text, '\n', length);
    if (newline) {
        length = (size_t)(newline - text);
    } else if (length == LONGEST_LINE && utf8_character_start(text, length) > 0) {
        length = utf8_character_start(text, length);
    }
    size_t fits = fitting_prefix(p, font, text, length, width);
    if (fits == length && (newline || !text[length])) {
        return length + (newline != NULL);
    }
    for (size_t space = fits; space > fits / 3; space--) {
        if (text[space] == ' ' && !is_before_unit(text + space)) {
            return space + 1;
        }
    }
    return fits > 0 ? fits : utf8_grapheme_length(text, length);
}

size_t text_line_count(const painter *p, font font, const char *text, float width) {
    size_t count = 0;
    for (; *text; text += text_line_length(p, font, text, width)) {
        count++;
    }
    return count;
}

static float paint_line(painter *p, rect area, pen pen, const char *text, size_t length) {
    char cut[LONGEST_LINE + sizeof ELLIPSIS];
    float width = width_of(p, pen.font, text, length);
    if (width > area.w + 0.01F) {
        float room = area.w - text_width(p, pen.font, ELLIPSIS);
        length = room > 0 ? fitting_prefix(p, pen.font, text, length, room) : 0;
        if (length == 0) {
            return 0;
        }
        memcpy(cut, text, length);
        memcpy(cut + length, ELLIPSIS, sizeof ELLIPSIS);
        text = cut;
        length += sizeof ELLIPSIS - 1;
        width = width_of(p, pen.font, text, length);
    }
    point start = {area.x + (area.w - width) * (float)pen.align / 2,
                   rect_center(area).y + font_baseline_drop(pen.font)};
    draw_text(p->list, start, width, pen.font, pen.color, text, length);
    return width;
}

float paint_text(painter *p, rect area, pen pen, const char *text) {
    return paint_line(p, area, pen, text, strnlen(text, LONGEST_LINE));
}

void paint_word(painter *p, rect *row, pen pen, const char *text, float gap) {
    rect_cut_left(row, paint_text(p, *row, pen, text) + gap);
}

// A line has its paragraph's direction, whichever letter it starts with.
static void paint_paragraph_line(painter *p, rect area, pen pen, bool right_to_left,
                                 const char *text, size_t length) {
    char marked[LONGEST_LINE];
    length = length < LONGEST_LINE ? length : LONGEST_LINE;
    if (right_to_left != utf8_is_right_to_left(text, length)) {
        snprintf(marked, sizeof marked, "%s%.*s", right_to_left ? "\u200f" : "\u200e", (int)length,
                 text);
        text = marked;
        length = strlen(marked);
    }
    if (right_to_left && pen.align == ALIGN_LEFT) {
        pen.align = ALIGN_RIGHT;
    }
    paint_line(p, area, pen, text, length);
}

void paint_paragraph(painter *p, rect *area, pen pen, float line_height, const char *text) {
    bool right_to_left = false;
    for (const char *first = text; *text && area->h >= line_height;) {
        if (font_is_proportional(pen.font.face) && (text == first || text[-1] == '\n')) {
            right_to_left = utf8_is_right_to_left(text, strcspn(text, "\n"));
        }
        rect line = rect_cut_top(area, line_height);
        size_t length = text_line_length(p, pen.font, text, line.w);
        size_t shown = length - (text[length - 1] == ' ' || text[length - 1] == '\n');
        // The last line that there is room for takes the rest, and so ends in an ellipsis.
        if (area->h < line_height) {
            shown = strcspn(text, "\n");
        }
        paint_paragraph_line(p, line, pen, right_to_left, text, shown);
        text += length;
    }
}

void paint_paragraph_in_middle(painter *p, rect area, pen pen, float line_height,
                               const char *text) {
    float lines =
        fminf((float)text_line_count(p, pen.font, text, area.w), floorf(area.h / line_height));
    area = rect_middle(area, lines * line_height + 0.5F);
    paint_paragraph(p, &area, pen, line_height, text);
}
