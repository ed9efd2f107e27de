#include "render/views/widgets/paint.h"

static const float PANEL_RADIUS = 10, TITLE_HEIGHT = 38, CHIP_PADDING = 8, CHIP_GAP = 6;

rect paint_panel(painter *p, rect area, const char *title) {
    draw_box(p->list, area, PANEL_RADIUS, color_fade(p->theme->panel, !p->is_bare));
    if (title) {
        paint_text(p, panel_title_row(area), pen_of(FACE_SANS_BOLD, TEXT_BODY, p->theme->muted),
                   title);
    }
    rect_cut_top(&area, title ? TITLE_HEIGHT : MARGIN);
    rect_cut_bottom(&area, MARGIN);
    return rect_inset(area, MARGIN, 0);
}

rect panel_title_row(rect area) {
    return (rect){area.x + MARGIN, area.y + 9, area.w - 2 * MARGIN, CHIP_HEIGHT};
}

void paint_notice(painter *p, rect room, const char *text) {
    float size = room.w > 400 ? TEXT_LARGE : TEXT_SMALL;
    paint_text(p, room, (pen){{FACE_SANS, size}, p->theme->muted, ALIGN_CENTER}, text);
}

static font chip_font(bool solid) {
    return (font){solid ? FACE_MONO_BOLD : FACE_MONO, TEXT_SMALL};
}

float chip_width(const painter *p, const char *text, bool solid) {
    return ceilf(text_width(p, chip_font(solid), text)) + 2 * CHIP_PADDING;
}

static void paint_tag(painter *p, rect *row, color ground, pen pen, const char *text) {
    float width = ceilf(text_width(p, pen.font, text)) + 2 * CHIP_PADDING;
    rect tag = rect_middle(rect_cut_left(row, width), fminf(CHIP_HEIGHT, row->h));
    draw_box(p->list, tag, 5, ground);
    paint_text(p, rect_inset(tag, CHIP_PADDING, 0), pen, text);
    rect_cut_left(row, CHIP_GAP);
}

void paint_chip(painter *p, rect *row, hue hue, bool solid, const char *text) {
    hue_colors colors = paint_hue(p, hue);
    pen pen = {chip_font(solid), solid ? p->theme->on_fill : colors.ink, ALIGN_LEFT};
    paint_tag(p, row, solid ? colors.fill : colors.tint, pen, text);
}

void paint_chips(painter *p, rect row, hue hue, const label *texts, size_t listed, size_t count) {
    pen quiet = pen_of(FACE_MONO, TEXT_SMALL, p->theme->muted);
    size_t shown = 0;
    for (; shown < listed; shown++) {
        size_t after = count - shown - 1;
        float reserve =
            after ? text_width(p, quiet.font, label_of("+%s", label_number(after).text).text) +
                        CHIP_GAP
                  : 0;
        rect room = {row.x, row.y, row.w - reserve, row.h};
        if (shown > 0 && chip_width(p, texts[shown].text, false) > room.w) {
            break;
        }
        float width = fminf(chip_width(p, texts[shown].text, false), room.w);
        paint_chip(p, &room, hue, false, texts[shown].text);
        rect_cut_left(&row, width + CHIP_GAP);
    }
    if (shown < count) {
        quiet.color = paint_hue(p, hue).ink;
        paint_text(p, row, quiet, label_of("+%s", label_number(count - shown).text).text);
    }
}

float key_cap_width(const painter *p, const char *key) {
    return chip_width(p, key, true) + CHIP_GAP;
}

void paint_key_cap(painter *p, rect *row, const char *key) {
    paint_tag(p, row, p->theme->control, (pen){chip_font(true), p->theme->text, ALIGN_LEFT}, key);
}

void paint_progress(painter *p, rect bar, hue hue, float share) {
    draw_box(p->list, bar, bar.h / 2, p->theme->control);
    rect outer = draw_clip(p->list, (rect){bar.x, bar.y, bar.w * clamp(share, 0, 1), bar.h});
    draw_box(p->list, bar, bar.h / 2, paint_hue(p, hue).fill);
    p->list->clip = outer;
}

void paint_cross(painter *p, point center, float arm, color color) {
    float left = center.x - arm;
    float right = center.x + arm;
    draw_line(p->list, (point){left, center.y - arm}, (point){right, center.y + arm}, 1.6F, color);
    draw_line(p->list, (point){left, center.y + arm}, (point){right, center.y - arm}, 1.6F, color);
}

bool paint_hover(painter *p, rect area, const char *title) {
    // A sliver is easy to hit, but a near miss never takes over from a hit.
    rect reach = p->tip.count ? area : rect_inset(area, -3, 0);
    if (!rect_contains(rect_intersect(reach, p->list->clip), p->pointer)) {
        return false;
    }
    p->tip.count = 0;
    tooltip_add(p, label_of("%s", title));
    return true;
}

void tooltip_add(painter *p, label line) {
    if (p->tip.count < TOOLTIP_LINES) {
        p->tip.lines[p->tip.count++] = line;
    }
}

static pen tooltip_pen(const painter *p, size_t line) {
    return pen_of(line == 0 ? FACE_MONO_BOLD : FACE_SANS, TEXT_BODY, p->theme->text);
}

void paint_tooltip(painter *p) {
    static const float LINE = 22, PADDING = 10, DISTANCE = 16;
    if (p->tip.count == 0) {
        return;
    }
    float width = 0;
    for (size_t i = 0; i < p->tip.count; i++) {
        width = fmaxf(width, text_width(p, tooltip_pen(p, i).font, p->tip.lines[i].text));
    }
    extent room = p->list->size;
    rect card = {0, 0, fminf(ceilf(width) + 2 * PADDING, room.w),
                 LINE * (float)p->tip.count + PADDING};
    card.x = clamp(p->pointer.x - card.w / 2, 0, room.w - card.w);
    card.y = p->pointer.y - DISTANCE - card.h;
    card.y = card.y < 0 ? p->pointer.y + DISTANCE : card.y;
    draw_box(p->list, card, 8, p->theme->control);
    draw_outline(p->list, card, 8, 1, p->theme->muted);
    card = rect_inset(card, PADDING, PADDING / 2);
    for (size_t i = 0; i < p->tip.count; i++) {
        paint_text(p, rect_cut_top(&card, LINE), tooltip_pen(p, i), p->tip.lines[i].text);
    }
}
