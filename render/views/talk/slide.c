#include <string.h>

#include "render/views/talk/talk.h"

static const float SIDE = 64, LEADING = 1.3F, SMALLEST = 18;

typedef struct {
    char text[SLIDE_LINE_BYTES];
    font_face face;
    bool is_bullet;
} slide_line;

static slide_line read_line(const char *text) {
    slide_line line = {.face = FACE_SANS, .is_bullet = strncmp(text, "- ", 2) == 0};
    text += line.is_bullet ? 2 : 0;
    size_t length = strlen(text);
    if (length > 2 && text[0] == '`' && text[length - 1] == '`') {
        line.face = FACE_MONO;
        text++;
        length -= 2;
    }
    memcpy(line.text, text, length);
    return line;
}

static float height_of(const painter *p, font font, const char *text, float width) {
    return (float)text_line_count(p, font, text, width) * floorf(font.size * LEADING);
}

static float body_height(const painter *p, const slide_text *text, float size, float width) {
    float height = 0;
    for (size_t i = 0; i < text->line_count; i++) {
        slide_line line = read_line(text->lines[i]);
        height +=
            height_of(p, (font){line.face, size}, line.text, width - (line.is_bullet ? size : 0));
        height += size / 2;
    }
    return height;
}

// A command is typed as it stands, so it is not wrapped.
static bool code_fits(const painter *p, const slide_text *text, float size, float width) {
    bool fits = true;
    for (size_t i = 0; i < text->line_count; i++) {
        slide_line line = read_line(text->lines[i]);
        fits &=
            line.face != FACE_MONO || text_width(p, (font){FACE_MONO, size}, line.text) <= width;
    }
    return fits;
}

static float fitting_size(const painter *p, const slide_text *text, rect area, float size) {
    while (size > SMALLEST &&
           (body_height(p, text, size, area.w) > area.h || !code_fits(p, text, size, area.w))) {
        size--;
    }
    return size;
}

static void paint_body(painter *p, rect area, const slide_text *text, float size, alignment align) {
    for (size_t i = 0; i < text->line_count; i++) {
        slide_line line = read_line(text->lines[i]);
        color ink = line.face == FACE_MONO ? paint_hue(p, HUE_RENDERING).ink : p->theme->text;
        rect room = area;
        if (line.is_bullet) {
            rect dot = {room.x, room.y + size * 0.5F, size * 0.3F, size * 0.3F};
            draw_box(p->list, dot, size, paint_hue(p, HUE_TASK).fill);
            rect_cut_left(&room, size);
        }
        paint_paragraph(p, &room, (pen){{line.face, size}, ink, align}, floorf(size * LEADING),
                        line.text);
        rect_cut_top(&area, room.y - area.y + size / 2);
    }
}

static font title_font(const painter *p, const char *title, float size, float width) {
    font font = {FACE_SANS_BOLD, size};
    while (font.size > SMALLEST && text_line_count(p, font, title, width) > 2) {
        font.size -= 2;
    }
    return font;
}

// A title with at most a line or two of plain words stands in the middle.
static bool is_title_slide(const slide_text *text, const bitmap *picture) {
    bool is_plain = text->title[0] && !picture && text->line_count <= 2;
    for (size_t i = 0; i < text->line_count; i++) {
        is_plain &= !read_line(text->lines[i]).is_bullet;
    }
    return is_plain;
}

static void paint_title_slide(painter *p, rect area, const slide_text *text) {
    font font = title_font(p, text->title, 80, area.w);
    float title = height_of(p, font, text->title, area.w);
    float size = fitting_size(p, text, (rect){0, 0, area.w, area.h - title - 56}, 38);
    area = rect_middle(area, fminf(area.h, title + 56 + body_height(p, text, size, area.w)));
    paint_paragraph(p, &area, (pen){font, p->theme->text, ALIGN_CENTER},
                    floorf(font.size * LEADING), text->title);
    draw_box(p->list, (rect){rect_center(area).x - 60, area.y + 14, 120, 8}, 4,
             paint_hue(p, HUE_TASK).fill);
    rect_cut_top(&area, 56);
    paint_body(p, area, text, size, ALIGN_CENTER);
}

static void paint_picture(painter *p, rect area, bitmap *picture) {
    float scale = fminf(area.w / (float)picture->width, area.h / (float)picture->height);
    extent size = {(float)picture->width * scale, (float)picture->height * scale};
    point center = rect_center(area);
    draw_bitmap(p->list, (rect){center.x - size.w / 2, center.y - size.h / 2, size.w, size.h},
                picture);
}

void paint_slide(painter *p, rect area, const slide_text *text, bitmap *picture) {
    if (picture && !text->title[0] && text->line_count == 0) {
        paint_picture(p, rect_inset(area, 0, MARGIN), picture);
        return;
    }
    area = rect_inset(area, SIDE, fminf(44, area.h / 14));
    if (is_title_slide(text, picture)) {
        paint_title_slide(p, area, text);
        return;
    }
    if (text->title[0]) {
        font font = title_font(p, text->title, 54, area.w);
        paint_paragraph(p, &area, (pen){font, paint_hue(p, HUE_TASK).ink, ALIGN_LEFT},
                        floorf(font.size * LEADING), text->title);
        rect_cut_top(&area, 28);
    }
    if (picture && text->line_count == 0) {
        paint_picture(p, area, picture);
    } else if (picture) {
        paint_picture(p, rect_cut_right(&area, floorf(area.w * 0.52F)), picture);
        rect_cut_right(&area, 32);
    }
    paint_body(p, area, text, fitting_size(p, text, area, 40), ALIGN_LEFT);
}

// The myth is struck out as well as red, so that it cannot be taken for the fact.
static void paint_claim(painter *p, rect row, bool is_myth, const char *text, float size) {
    hue_colors colors = paint_hue(p, is_myth ? HUE_BAD : HUE_GOOD);
    rect chip = rect_middle(rect_cut_left(&row, 92), fminf(30, row.h - 4));
    draw_box(p->list, chip, 7, colors.fill);
    paint_text(p, chip, (pen){{FACE_SANS_BOLD, 20}, p->theme->on_fill, ALIGN_CENTER},
               is_myth ? "MYTH" : "FACT");
    rect_cut_left(&row, 14);
    pen words = pen_of(is_myth ? FACE_SANS : FACE_SANS_BOLD, size,
                       is_myth ? p->theme->muted : p->theme->text);
    float wanted = text_width(p, words.font, text);
    words.font.size = fmaxf(TEXT_SMALL, floorf(size * fminf(1, (row.w - 2) / wanted)));
    float width = paint_text(p, row, words, text);
    if (is_myth) {
        draw_box(p->list, (rect){row.x - 3, rect_center(row).y, width + 6, 2}, 1, colors.ink);
    }
}

void paint_myth(painter *p, rect area, const char *myth, const char *fact, const char *place) {
    area = rect_inset(area, 4, 4);
    pen quiet = {{FACE_SANS, TEXT_SMALL}, p->theme->muted, ALIGN_RIGHT};
    rect_cut_right(&area, paint_text(p, area, quiet, place) + MARGIN);
    rect first = rect_cut_top(&area, floorf(area.h / 2));
    if (*myth) {
        paint_claim(p, first, true, myth, 26);
    }
    if (*fact) {
        paint_claim(p, area, false, fact, 26);
    }
}
