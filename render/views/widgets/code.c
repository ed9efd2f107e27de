#include "render/views/widgets/code.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_SPAN = 1000 };

static color syntax_color(const painter *p, syntax_kind kind) {
    static const hue hues[] = {[SYNTAX_KEYWORD] = HUE_MICROTASK,
                               [SYNTAX_CALL] = HUE_RENDERING,
                               [SYNTAX_STRING] = HUE_GOOD,
                               [SYNTAX_NUMBER] = HUE_TASK,
                               [SYNTAX_COMMENT] = HUE_NEUTRAL};
    return kind == SYNTAX_PLAIN ? p->theme->text : paint_hue(p, hues[kind]).ink;
}

void paint_code_line(painter *p, rect row, float size, const char *line, const uint8_t *kinds,
                     size_t length) {
    font mono = {FACE_MONO, size};
    float ellipsis = text_width(p, mono, "…");
    for (size_t at = 0; at < length;) {
        uint8_t kind = kinds[at];
        char span[LONGEST_SPAN + sizeof " …"];
        size_t used = 0;
        for (; at < length && kinds[at] == kind && used < LONGEST_SPAN; at++) {
            if (line[at] == '\t') { // two columns, as most JavaScript is indented
                span[used++] = ' ';
            }
            span[used++] = line[at];
        }
        span[used] = '\0';
        pen pen = pen_of(FACE_MONO, size, syntax_color(p, kind));
        if (text_width(p, mono, span) + (at < length ? ellipsis : 0) > row.w + 0.01F) {
            memcpy(span + used, "…", sizeof "…");
            if (paint_text(p, row, pen, span) == 0) {
                paint_text(p, row, pen, "…");
            }
            return;
        }
        paint_word(p, &row, pen, span, 0);
    }
}

void paint_code(painter *p, rect *area, float size, float line_height, const char *code) {
    uint8_t *kinds = syntax_highlight(code);
    for (size_t at = 0; code[at] && area->h >= line_height;) {
        size_t length = strcspn(code + at, "\n");
        paint_code_line(p, rect_cut_top(area, line_height), size, code + at, kinds + at, length);
        at += length + (code[at + length] == '\n');
    }
    free(kinds);
}
