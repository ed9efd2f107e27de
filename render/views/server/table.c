// The runs side by side: each endpoint's mean against its p99, throughput, and loop delay.
#include "render/views/node/gauge.h"
#include "render/views/server/parts.h"

static const float HEADING = 40, COLUMN_GAP = 20;

typedef struct {
    rect name, checks, exports, throughput, delay;
    float size;   // of the text
    float number; // the room for one
} columns;

// Each column's largest figure, which its bars are drawn against.
typedef struct {
    ll_time checks, exports;
    double per_second;
} scales;

static columns cut_columns(rect row, float pitch) {
    columns cut = {.size = floorf(clamp(fminf(pitch * 0.42F + 4, row.w / 58), TEXT_BODY, 21))};
    cut.number = ceilf(cut.size * 4.4F);
    cut.name = rect_cut_left(&row, cut.size * 8);
    cut.delay = rect_cut_right(&row, cut.size * 11);
    rect_cut_right(&row, COLUMN_GAP);
    cut.throughput = rect_cut_right(&row, floorf(row.w * 0.2F));
    row.w -= 2 * COLUMN_GAP;
    cut.checks = rect_cut_left(&row, floorf(row.w / 2));
    cut.exports = (rect){row.x + COLUMN_GAP, row.y, row.w, row.h};
    return cut;
}

static scales find_scales(const server_scene *scene) {
    scales most = {1, 1, 1};
    for (size_t i = 0; i < scene->count; i++) {
        const server_run *run = scene->runs[i];
        most.checks = ll_time_max(most.checks, run->checks.latency.p99);
        most.exports = ll_time_max(most.exports, run->exports.latency.p99);
        most.per_second = fmax(most.per_second, run->exports.per_second);
    }
    return most;
}

static color p99_color(const painter *p) {
    return paint_hue(p, HUE_BAD).fill;
}

static color mean_color(const painter *p) {
    return paint_hue(p, HUE_RENDERING).fill;
}

static void paint_bar(painter *p, rect room, double share, color color) {
    room.w = fmaxf(2, room.w * clamp((float)share, 0, 1));
    draw_box(p->list, room, 2, color);
}

// The mean's bar is over the p99's, as their numbers stand left and right.
static void paint_latency(painter *p, rect cell, float number, pen pen,
                          const server_spread *latency, ll_time scale) {
    paint_text(p, rect_cut_left(&cell, number), pen, label_wait(latency->mean).text);
    paint_text(p, rect_cut_left(&cell, number + 4), pen, label_wait(latency->p99).text);
    rect_cut_left(&cell, 12);
    float thickness = clamp(floorf(cell.h * 0.27F), 6, 20);
    cell = rect_middle(cell, 2 * thickness + 2);
    paint_bar(p, rect_cut_top(&cell, thickness), (double)latency->mean / (double)scale,
              mean_color(p));
    paint_bar(p, rect_cut_bottom(&cell, thickness), (double)latency->p99 / (double)scale,
              p99_color(p));
}

static void paint_row(painter *p, rect row, const server_scene *scene, size_t index, scales most) {
    const server_run *run = scene->runs[index];
    bool chosen = index == scene->chosen;
    if (chosen) {
        draw_box(p->list, rect_inset(row, -8, 0), 6, p->theme->well);
        draw_outline(p->list, rect_inset(row, -8, 0), 6, 1.5F, p->theme->muted);
    }
    columns cut = cut_columns(row, row.h);
    pen pen = pen_of(chosen ? FACE_SANS_BOLD : FACE_SANS, cut.size, p->theme->text);
    paint_text(p, cut.name, pen, server_run_name(scene, run).text);

    pen.align = ALIGN_RIGHT;
    paint_latency(p, cut.checks, cut.number, pen, &run->checks.latency, most.checks);
    paint_latency(p, cut.exports, cut.number, pen, &run->exports.latency, most.exports);
    double rate = run->exports.per_second;
    paint_text(p, rect_cut_left(&cut.throughput, cut.size * 2.8F), pen,
               label_of("%.*f", rate < 9.95, rate).text);
    rect_cut_left(&cut.throughput, 10);
    paint_bar(p, rect_middle(cut.throughput, 10), rate / most.per_second,
              paint_hue(p, HUE_NEUTRAL).fill);

    const health_band *band = health_band_of(run->loop_delay.p99);
    paint_text(p, rect_cut_left(&cut.delay, cut.number + 4), pen,
               label_wait(run->loop_delay.p99).text);
    rect_cut_left(&cut.delay, 12);
    pen.align = ALIGN_LEFT;
    pen.color = paint_hue(p, band->hue).ink;
    paint_text(p, cut.delay, pen, band->name);
}

static void paint_heading(painter *p, rect cell, const char *title, const char *unit) {
    paint_text(p, rect_cut_top(&cell, 20), pen_of(FACE_SANS_BOLD, TEXT_BODY, p->theme->muted),
               title);
    paint_text(p, cell, pen_of(FACE_SANS, TEXT_SMALL, p->theme->muted), unit);
}

static void paint_latency_heading(painter *p, rect cell, float number, const char *title) {
    paint_heading(p, (rect){cell.x + 14, cell.y, cell.w - 14, cell.h}, title, "");
    rect_cut_top(&cell, 20);
    pen pen = {{FACE_SANS, TEXT_SMALL}, paint_hue(p, HUE_RENDERING).ink, ALIGN_RIGHT};
    paint_text(p, rect_cut_left(&cell, number), pen, "mean");
    pen.color = paint_hue(p, HUE_BAD).ink;
    paint_text(p, rect_cut_left(&cell, number + 4), pen, "p99");
}

// What the runs share, where it is not the default or the waterfall's title.
static label common_ground(const server_scene *scene) {
    const server_setup *setup = &server_chosen(scene)->setup;
    if (scene->topic != SERVER_BY_HANDLER) {
        return label_of("%s", server_handler_words(setup->handler)->name);
    }
    return setup->instances > 1 ? label_count(setup->instances, "instance")
                                : label_of("pool of %u", setup->pool_size);
}

void paint_server_table(painter *p, rect panel, const server_scene *scene) {
    static const char *const topics[] = {[SERVER_BY_HANDLER] = "Handler",
                                         [SERVER_BY_POOL_SIZE] = "A larger pool",
                                         [SERVER_BY_INSTANCES] = "More instances"};
    rect area = rect_inset(paint_panel(p, panel, NULL), 0, -8);
    // A table with this much room stands alone, and must say what its load is.
    if (area.h > 320) {
        paint_text(p, rect_cut_bottom(&area, 32), pen_of(FACE_SANS, TEXT_BODY, p->theme->muted),
                   label_of("Load: %s", server_load_text(&server_chosen(scene)->setup).text).text);
    }
    float pitch = floorf((area.h - HEADING) / (float)scene->count);
    columns heading = cut_columns(rect_cut_top(&area, HEADING), pitch);
    paint_heading(p, heading.name, topics[scene->topic], common_ground(scene).text);
    paint_latency_heading(p, heading.checks, heading.number, "/health latency");
    paint_latency_heading(p, heading.exports, heading.number, "/export latency");
    paint_heading(p, heading.throughput, "Throughput",
                  heading.throughput.w < 120 ? "a second" : "exports a second");
    paint_heading(p, rect_inset(heading.delay, 14, 0), "Loop delay", "p99");
    scales most = find_scales(scene);

    for (size_t i = 0; i < scene->count; i++) {
        paint_row(p, rect_cut_top(&area, pitch), scene, i, most);
    }
}
