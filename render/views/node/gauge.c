// The bands are equally wide, with a logarithmic scale inside each.
#include "render/views/node/gauge.h"

enum { BAND_COUNT = 4 };

static const health_band bands[BAND_COUNT] = {
    {"healthy", HUE_GOOD, LL_MS / 2, 20 * LL_MS},
    {"strained", HUE_TASK, 20 * LL_MS, 50 * LL_MS},
    {"in trouble", HUE_INPUT, 50 * LL_MS, 200 * LL_MS},
    {"blocked", HUE_BAD, 200 * LL_MS, 20 * LL_SECOND},
};

const health_band *health_band_of(ll_time delay) {
    const health_band *band = bands;
    while (band + 1 < bands + BAND_COUNT && delay >= band->to) {
        band++;
    }
    return band;
}

label label_wait(ll_time duration) {
    if (duration < LL_MS / 10) {
        return label_of("<0.1 ms");
    }
    if (duration < 10 * LL_MS) {
        return label_of("%.1f ms", ll_time_to_ms(duration));
    }
    return duration < LL_SECOND || duration >= 10 * LL_SECOND
               ? label_duration(duration)
               : label_of("%.1f s", ll_time_to_ms(duration) / 1000);
}

static float needle_x(rect bar, ll_time delay) {
    const health_band *band = health_band_of(delay);
    float share = logf(fmaxf(1, (float)delay / (float)band->from)) /
                  logf((float)band->to / (float)band->from);
    float x = bar.x + ((float)(band - bands) + fminf(share, 1)) * bar.w / BAND_COUNT;
    return clamp(x, bar.x + 6, rect_right(bar) - 6);
}

static void paint_bands(painter *p, rect bar, rect ticks, const health_band *lit) {
    float width = bar.w / BAND_COUNT;
    for (const health_band *band = bands; band < bands + BAND_COUNT; band++) {
        rect cell = rect_inset(rect_cut_left(&bar, width), 1, 0);
        hue_colors colors = paint_hue(p, band->hue);
        draw_box(p->list, cell, 5, band == lit ? colors.fill : colors.tint);
        paint_text(p, cell,
                   (pen){{band == lit ? FACE_SANS_BOLD : FACE_SANS, TEXT_SMALL},
                         band == lit ? p->theme->on_fill : colors.ink,
                         ALIGN_CENTER},
                   band->name);
        if (band > bands && ticks.h > 0) {
            paint_text(p, (rect){cell.x - width / 2, ticks.y, width, ticks.h},
                       (pen){{FACE_SANS, TEXT_SMALL}, p->theme->muted, ALIGN_CENTER},
                       label_duration(band->from).text);
        }
    }
}

// A triangle that points down at the bar: the lower half of a turned square.
static void paint_needle(painter *p, float x, float tip, color color) {
    rect outer = draw_clip(p->list, (rect){x - 8, tip - 7, 16, 8});
    draw_item *square = draw_box(p->list, (rect){x - 5, tip - 12, 10, 10}, 0, color);
    if (square) {
        square->angle = (float)M_PI_4;
    }
    p->list->clip = outer;
}

void paint_delay_gauge(painter *p, rect area, ll_time p50, ll_time p99) {
    rect ticks = rect_cut_bottom(&area, area.h >= GAUGE_HEIGHT ? 19 : 0);
    rect bar = rect_cut_bottom(&area, clamp(area.h - 26, 20, 30));
    paint_bands(p, bar, ticks, health_band_of(p99));

    pen low = pen_muted(p, TEXT_BODY);
    pen high = pen_of(FACE_SANS_BOLD, TEXT_BODY, p->theme->text);
    label low_text = label_of("p50 %s", label_wait(p50).text);
    label high_text = label_of("p99 %s", label_wait(p99).text);
    float low_x = needle_x(bar, p50);
    float high_x = needle_x(bar, p99);
    paint_needle(p, low_x, bar.y - 1, low.color);
    paint_needle(p, high_x, bar.y - 1, high.color);

    // Each label stands over its needle, unless the other or an edge is in the way.
    float low_w = text_width(p, low.font, low_text.text) + 14;
    float high_w = text_width(p, high.font, high_text.text);
    float high_left = clamp(high_x - high_w / 2, bar.x + low_w, rect_right(bar) - high_w);
    float low_left = clamp(low_x - (low_w - 14) / 2, bar.x, high_left - low_w);
    paint_text(p, (rect){low_left, bar.y - 26, low_w, 18}, low, low_text.text);
    paint_text(p, (rect){high_left, bar.y - 26, high_w, 18}, high, high_text.text);
}
