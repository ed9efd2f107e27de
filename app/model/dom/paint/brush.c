// A display list cannot shear a box or text, so those are only scaled and turned.
#include "app/model/dom/paint/brush.h"

#include <assert.h>

// Beyond the largest, one letter would fill the page.
bool brush_can_draw(font font) {
    return font.size >= 1 && font.size <= 1000;
}

bool brush_is_visible(const brush *b, rect area) {
    rect shown = affine_bounds(b->view.matrix, area);
    return isfinite(shown.x + shown.y + shown.w + shown.h) &&
           !rect_is_empty(rect_intersect(shown, b->view.clip));
}

void brush_shape(const brush *b, rect area, float radius, float stroke, color color) {
    if (color.a == 0 || !brush_is_visible(b, area)) {
        return;
    }
    pose p = affine_pose(b->view.matrix);
    rect shown = affine_place(b->view.matrix, p, area);
    float scale = fminf(p.x, p.y);
    color = color_fade(color, b->view.opacity);
    b->list->clip = b->view.clip;
    draw_item *item = stroke > 0
                          ? draw_outline(b->list, shown, radius * scale, stroke * scale, color)
                          : draw_box(b->list, shown, radius * scale, color);
    if (item) {
        item->angle = p.angle;
    }
}

void brush_polygon(const brush *b, rect area, const point *points, size_t count, color color) {
    assert(count <= BRUSH_MAX_POINTS);
    if (color.a == 0 || !brush_is_visible(b, area)) {
        return;
    }
    rect shown = affine_bounds(b->view.matrix, area);
    point fractions[BRUSH_MAX_POINTS];
    for (size_t i = 0; i < count; i++) {
        point at = affine_apply(b->view.matrix, points[i]);
        fractions[i] = (point){(at.x - shown.x) / shown.w, (at.y - shown.y) / shown.h};
    }
    b->list->clip = b->view.clip;
    draw_polygon(b->list, shown, fractions, count, color_fade(color, b->view.opacity));
}

void brush_text(const brush *b, point baseline, float width, font font, color color,
                const char *text, size_t length) {
    if (!brush_is_visible(b, (rect){baseline.x, baseline.y - font.size, width, font.size * 1.3F})) {
        return;
    }
    pose p = affine_pose(b->view.matrix);
    float scale = fminf(p.x, p.y);
    font.size *= scale;
    if (!brush_can_draw(font)) {
        return;
    }
    b->list->clip = b->view.clip;
    draw_item *item = draw_text(b->list, affine_apply(b->view.matrix, baseline), width * scale,
                                font, color_fade(color, b->view.opacity), text, length);
    if (item) {
        item->angle = p.angle;
    }
}

static float linear(uint8_t channel) {
    float value = (float)channel / 255;
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static float luminance(color c) {
    return 0.2126F * linear(c.r) + 0.7152F * linear(c.g) + 0.0722F * linear(c.b);
}

float brush_contrast(color a, color b) {
    float ratio = (luminance(a) + 0.05F) / (luminance(b) + 0.05F);
    return ratio < 1 ? 1 / ratio : ratio;
}

color brush_text_color(const brush *b, css_color wanted) {
    const float readable = 4.5F;
    color backdrop = b->view.backdrop;
    if (wanted.source == COLOR_THEMED ||
        (wanted.source == COLOR_LITERAL && b->view.backdrop_is_authored)) {
        return css_color_in(wanted, b->theme);
    }
    color plain = luminance(backdrop) > 0.18F ? theme_light.text : theme_dark.text;
    if (wanted.source != COLOR_LITERAL) {
        return plain;
    }
    color ink = wanted.rgba;
    bool grey = ink.r == ink.g && ink.g == ink.b;
    // On a light backdrop a browser shows the same, unless the text is all but lost.
    float needed = plain.r == theme_dark.text.r ? readable : 1.5F;
    if (grey && brush_contrast(ink, backdrop) < fminf(needed, 2)) {
        ink = plain;
    }
    for (int step = 1; step <= 10 && brush_contrast(ink, backdrop) < needed; step++) {
        ink = color_mix(wanted.rgba, plain, (float)step / 10);
    }
    ink.a = wanted.rgba.a;
    return ink;
}
