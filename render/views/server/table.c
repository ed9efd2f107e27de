// The runs side by side: each endpoint's mean against its p99, throughput, and loop delay.
#include "render/views/node/gauge.h"
#include "render/views/server/parts.h"
#include <string.h>

static const float COLUMN_GAP = 20;

typedef struct {
    rect name, checks, exports, throughput, delay;
    float size;    // of the text
    float number;  // the room for one
    bool is_brief; // large type, with neither means nor throughput
} columns;

// Each column's largest figure, which its bars are drawn against.
typedef struct {
    ll_time checks, exports;
    double per_second;
} scales;

static float name_width(const server_table *table, float size) {
    size_t longest = 0;
    for (size_t i = 0; i < table->count; i++) {
        size_t length = strlen(table->rows[i].name.text);
        longest = length > longest ? length : longest;
    }
    return floorf(size * clamp((float)longest * 0.56F, 8, 12));
}

static columns cut_columns(const server_table *table, rect row, float pitch) {
    columns cut = {.is_brief = pitch >= 64};
    cut.size = floorf(cut.is_brief ? clamp(fminf(pitch * 0.42F, row.w / 42), TEXT_BODY, 44)
                                   : clamp(fminf(pitch * 0.42F + 4, row.w / 58), TEXT_BODY, 21));
    cut.number = ceilf(cut.size * 4.4F);
    cut.name = rect_cut_left(&row, name_width(table, cut.size));
    cut.delay = rect_cut_right(&row, cut.size * (cut.is_brief ? 10 : 11));
    if (!cut.is_brief) {
        rect_cut_right(&row, COLUMN_GAP);
        cut.throughput = rect_cut_right(&row, floorf(row.w * 0.2F));
    }
    row.w -= 2 * COLUMN_GAP;
    cut.checks = rect_cut_left(&row, floorf(row.w / 2));
    cut.exports = (rect){row.x + COLUMN_GAP, row.y, row.w, row.h};
    return cut;
}

static scales find_scales(const server_table *table) {
    scales most = {1, 1, 1};
    for (size_t i = 0; i < table->count; i++) {
        const server_table_row *run = &table->rows[i];
        most.checks = ll_time_max(most.checks, run->checks.p99);
        most.exports = ll_time_max(most.exports, run->exports.p99);
        most.per_second = fmax(most.per_second, run->per_second);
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
static void paint_latency(painter *p, rect cell, const columns *cut, pen pen,
                          const server_spread *latency, ll_time scale) {
    if (latency->max == 0) {
        paint_text(p, rect_cut_left(&cell, cut->number), pen, "–");
        return;
    }
    if (!cut->is_brief) {
        paint_text(p, rect_cut_left(&cell, cut->number), pen, label_wait(latency->mean).text);
    }
    paint_text(p, rect_cut_left(&cell, cut->number + 4), pen, label_wait(latency->p99).text);
    rect_cut_left(&cell, 12);
    float thickness = clamp(floorf(cell.h * 0.27F), 6, cut->is_brief ? 32 : 20);
    cell = rect_middle(cell, cut->is_brief ? thickness : 2 * thickness + 2);
    if (!cut->is_brief) {
        paint_bar(p, rect_cut_top(&cell, thickness), (double)latency->mean / (double)scale,
                  mean_color(p));
    }
    paint_bar(p, rect_cut_bottom(&cell, thickness), (double)latency->p99 / (double)scale,
              p99_color(p));
}

static void paint_errors(painter *p, rect cell, const server_table_row *run) {
    paint_text(p, cell, pen_of(FACE_SANS_BOLD, TEXT_SMALL, paint_hue(p, HUE_BAD).ink),
               run->errors.text);
}

static void paint_throughput(painter *p, rect cell, pen pen, const server_table_row *run,
                             double most) {
    double rate = run->per_second;
    label number = rate < 9.95 ? label_of("%.1f", rate) : label_number((uint64_t)round(rate));
    paint_text(p, rect_cut_left(&cell, pen.font.size * (most < 1000 ? 2.8F : 4)), pen, number.text);
    rect_cut_left(&cell, 10);
    if (*run->errors.text) {
        cell.w += COLUMN_GAP + 12;
        paint_errors(p, cell, run);
    } else {
        paint_bar(p, rect_middle(cell, 10), rate / most, paint_hue(p, HUE_NEUTRAL).fill);
    }
}

static void paint_row(painter *p, rect row, const server_table *table, size_t index, scales most) {
    const server_table_row *run = &table->rows[index];
    bool chosen = index == table->chosen;
    if (chosen) {
        draw_box(p->list, rect_inset(row, -8, 0), 6, p->theme->well);
        draw_outline(p->list, rect_inset(row, -8, 0), 6, 1.5F, p->theme->muted);
    }
    columns cut = cut_columns(table, row, row.h);
    pen pen = pen_of(chosen ? FACE_SANS_BOLD : FACE_SANS, cut.size, p->theme->text);
    paint_text(p, cut.name, pen, run->name.text);

    pen.align = ALIGN_RIGHT;
    paint_latency(p, cut.checks, &cut, pen, &run->checks, most.checks);
    paint_latency(p, cut.exports, &cut, pen, &run->exports, most.exports);
    if (cut.is_brief) {
        paint_errors(p, rect_cut_bottom(&cut.name, 22), run);
    } else {
        paint_throughput(p, cut.throughput, pen, run, most.per_second);
    }
    const health_band *band = health_band_of(run->delay);
    paint_text(p, rect_cut_left(&cut.delay, cut.number + 4), pen, label_wait(run->delay).text);
    rect_cut_left(&cut.delay, 12);
    pen.align = ALIGN_LEFT;
    pen.color = paint_hue(p, band->hue).ink;
    paint_text(p, cut.delay, pen, band->name);
}

static void paint_heading(painter *p, rect cell, const char *title, const char *unit) {
    float scale = cell.h / 40;
    paint_text(p, rect_cut_top(&cell, cell.h / 2),
               pen_of(FACE_SANS_BOLD, floorf(TEXT_BODY * scale), p->theme->muted), title);
    paint_text(p, cell, pen_of(FACE_SANS, floorf(TEXT_SMALL * scale), p->theme->muted), unit);
}

static void paint_latency_heading(painter *p, rect cell, const columns *cut, const char *title) {
    paint_heading(p, (rect){cell.x + 14, cell.y, cell.w - 14, cell.h}, title,
                  cut->is_brief ? "p99" : "");
    if (cut->is_brief) {
        return;
    }
    rect_cut_top(&cell, 20);
    pen pen = {{FACE_SANS, TEXT_SMALL}, paint_hue(p, HUE_RENDERING).ink, ALIGN_RIGHT};
    paint_text(p, rect_cut_left(&cell, cut->number), pen, "mean");
    pen.color = paint_hue(p, HUE_BAD).ink;
    paint_text(p, rect_cut_left(&cell, cut->number + 4), pen, "p99");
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

void server_paint_table(painter *p, rect panel, const server_table *table) {
    rect area = rect_inset(paint_panel(p, panel, NULL), 0, -8);
    // A table with this much room stands alone, and must say what its load is.
    bool is_alone = area.h > 320;
    if (is_alone) {
        paint_text(p, rect_cut_bottom(&area, 32), pen_muted(p, TEXT_BODY),
                   label_of("Load: %s", table->load.text).text);
    }
    bool is_roomy = is_alone && area.h - 60 >= 64 * (float)table->count;
    rect titles = rect_cut_top(&area, is_roomy ? floorf(clamp(area.w / 21, 40, 60)) : 40);
    float pitch = floorf(fminf(area.h / (float)table->count, is_roomy ? 140 : 63));
    columns heading = cut_columns(table, titles, pitch);
    paint_heading(p, heading.name, table->topic, table->ground.text);
    paint_latency_heading(p, heading.checks, &heading, table->probed.text);
    paint_latency_heading(p, heading.exports, &heading, table->loaded.text);
    if (!heading.is_brief) {
        paint_heading(p, heading.throughput, "Throughput",
                      heading.throughput.w < 120 ? "a second" : table->unit);
    }
    paint_heading(p, rect_inset(heading.delay, 14, 0), "Loop delay", "p99");
    scales most = find_scales(table);
    for (size_t i = 0; i < table->count && (table->shown == 0 || i < table->shown); i++) {
        paint_row(p, rect_cut_top(&area, pitch), table, i, most);
    }
}

void paint_server_table(painter *p, rect panel, const server_scene *scene) {
    static const char *const topics[] = {[SERVER_BY_HANDLER] = "Handler",
                                         [SERVER_BY_POOL_SIZE] = "A larger pool",
                                         [SERVER_BY_INSTANCES] = "More instances"};
    server_table table = {.topic = topics[scene->topic],
                          .ground = common_ground(scene),
                          .load = server_load_text(&server_chosen(scene)->setup),
                          .probed = {"/health latency"},
                          .loaded = {"/export latency"},
                          .unit = "exports a second",
                          .count = scene->count,
                          .chosen = scene->chosen,
                          .shown = scene->rows_shown};
    for (size_t i = 0; i < scene->count; i++) {
        const server_run *run = scene->runs[i];
        table.rows[i] =
            (server_table_row){server_run_name(scene, run), run->checks.latency,
                               run->exports.latency, run->exports.per_second, run->loop_delay.p99};
    }
    server_paint_table(p, panel, &table);
}
