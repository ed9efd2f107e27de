#include "render/views/timeline/axis.h"

#include <string.h>

#include "render/views/timeline/names.h"

enum { CELL_FREE, CELL_SHAPE, CELL_LABEL };

static const float OVERSHOOT = 40, LABEL_GAP = 8, LABEL_HEIGHT = 18;

float axis_x(const time_axis *axis, ll_time time) {
    double share = ((double)time - (double)axis->from) / (double)(axis->to - axis->from);
    return axis->x + clamp((float)share * axis->w, -OVERSHOOT, axis->w + OVERSHOOT);
}

rect axis_span(const time_axis *axis, rect row, ll_time start, ll_time end, float least) {
    float x = axis_x(axis, start);
    return (rect){x, row.y, fmaxf(least, axis_x(axis, end) - x), row.h};
}

ll_time axis_pixel(const time_axis *axis) {
    return (ll_time)((double)(axis->to - axis->from) / fmax(1, axis->w));
}

ll_range axis_range(const time_axis *axis) {
    return (ll_range){axis->from, axis->to, axis->now, axis_pixel(axis) * 3 / 2};
}

ll_range axis_counting_range(const time_axis *axis) {
    enum { SLOTS = 8000 };
    return (ll_range){axis->from, axis->to, axis->now, (axis->to - axis->from) / SLOTS};
}

// 1, 2 or 5 times a power of ten.
static ll_time tick_step(const time_axis *axis) {
    double least = fmin(130, 50 + axis->w / 8) * (double)(axis->to - axis->from) / fmax(1, axis->w);
    ll_time step = 1;
    for (int i = 0; (double)step < least; i++) {
        step = i % 3 == 1 ? step * 5 / 2 : step * 2;
    }
    return step;
}

static label tick_label(const time_axis *axis, ll_time time, ll_time step, ll_time zero) {
    bool in_ms = axis->to - zero <= LL_SECOND || step < LL_MS;
    ll_time unit = in_ms ? LL_MS : LL_SECOND;
    int decimals = 0;
    for (ll_time place = unit; place > step; place /= 10) {
        decimals++;
    }
    return label_of("%.*f %s", decimals, (double)time / (double)unit, in_ms ? "ms" : "s");
}

void paint_axis(painter *p, const time_axis *axis, ll_time zero, rect labels, rect grid) {
    ll_time step = tick_step(axis);
    pen pen = pen_muted(p, TEXT_SMALL);
    ll_time first = (ll_time_max(axis->from - zero, 0) + step - 1) / step * step;
    for (ll_time time = first; time <= axis->to - zero; time += step) {
        float x = axis_x(axis, zero + time);
        draw_box(p->list, (rect){x - 0.5F, grid.y, 1, grid.h}, 0, p->theme->rule);
        label text = tick_label(axis, time, step, zero);
        float width = text_width(p, pen.font, text.text);
        float left = clamp(x - width / 2, labels.x, rect_right(labels) - width);
        paint_text(p, (rect){left, labels.y, width, labels.h}, pen, text.text);
    }
}

static size_t cell_at(const row_labels *labels, float x) {
    return (size_t)clamp((x - labels->row.x) / labels->row.w * ROW_CELLS, 0, ROW_CELLS - 1);
}

static void take(row_labels *labels, rect area, uint8_t use) {
    for (size_t i = cell_at(labels, area.x), last = cell_at(labels, rect_right(area)); i <= last;
         i++) {
        labels->cells[i] = use > labels->cells[i] ? use : labels->cells[i];
    }
}

static bool is_clear(const row_labels *labels, rect area, uint8_t tolerated) {
    if (area.x < labels->row.x || rect_right(area) > rect_right(labels->row)) {
        return false;
    }
    for (size_t i = cell_at(labels, area.x), last = cell_at(labels, rect_right(area)); i <= last;
         i++) {
        if (labels->cells[i] > tolerated) {
            return false;
        }
    }
    return true;
}

void labels_avoid(row_labels *labels, rect shape) {
    take(labels, shape, CELL_SHAPE);
}

static void put(painter *p, row_labels *labels, rect area, pen pen, const char *text) {
    take(labels, rect_inset(area, -LABEL_GAP / 2, 0), CELL_LABEL);
    paint_text(p, area, pen, text);
}

bool labels_put_inside(painter *p, row_labels *labels, rect shape, pen pen, const char *text) {
    rect room = rect_inset(rect_intersect(shape, labels->row), LABEL_GAP - 2, 0);
    float width = text_width(p, pen.font, text);
    rect area = {room.x + (room.w - width) * (float)pen.align / 2, room.y, width, room.h};
    bool fits = width <= room.w && room.h >= LABEL_HEIGHT - 2 && is_clear(labels, area, CELL_SHAPE);
    if (fits) {
        put(p, labels, area, pen, text);
    }
    return fits;
}

void labels_put_shortened(painter *p, row_labels *labels, rect shape, pen pen, const char *name) {
    enum { LETTERS_NEEDED = 8 };
    label text = label_of("%s", name);
    while (!labels_put_inside(p, labels, shape, pen, text.text)) {
        label shorter = label_shortened(text.text);
        if (strcmp(shorter.text, text.text) == 0) {
            rect room = rect_inset(rect_intersect(shape, labels->row), LABEL_GAP - 2, 0);
            if (room.w >= LETTERS_NEEDED * 0.6F * pen.font.size && room.h >= LABEL_HEIGHT - 2) {
                paint_text(p, room, pen, text.text);
            }
            return;
        }
        text = shorter;
    }
}

bool labels_put_beside(painter *p, row_labels *labels, rect shape, pen pen, const char *text,
                       bool must) {
    float width = text_width(p, pen.font, text);
    rect row = labels->row;
    float y =
        clamp(rect_center(shape).y - LABEL_HEIGHT / 2, row.y, rect_bottom(row) - LABEL_HEIGHT);
    float places[] = {
        rect_right(shape) + LABEL_GAP, shape.x - LABEL_GAP - width,
        clamp(rect_center(shape).x - width / 2, row.x, rect_right(row) - width - 0.5F)};
    for (size_t attempt = 0; attempt < (must ? 5 : 2); attempt++) {
        bool covers = attempt >= 2;
        rect area = {places[covers ? attempt - 2 : attempt], y, width, LABEL_HEIGHT};
        if (is_clear(labels, area, covers ? CELL_SHAPE : CELL_FREE)) {
            draw_box(p->list, rect_inset(area, -4, 0), 4, p->theme->panel);
            put(p, labels, area, pen, text);
            return true;
        }
    }
    return false;
}
