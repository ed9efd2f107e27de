// The server view's layout, its header, and the panels for the handler and the loop delay.
#include <string.h>

#include "render/views/node/gauge.h"
#include "render/views/server/parts.h"
#include "render/views/widgets/code.h"

// In characters, with the indent inside the function.
static const float CODE_COLUMNS = 36, MONO_ADVANCE = 0.6F;

static void paint_server_header(painter *p, rect area, const server_scene *scene) {
    const server_run *run = server_chosen(scene);
    headline headline = server_headline(scene);
    hue checks = health_band_of(run->checks.latency.p99)->hue;
    const figure figures[] = {
        {label_wait(run->checks.latency.p99), "health, p99",
         checks == HUE_GOOD ? HUE_NEUTRAL : checks},
        {label_wait(run->exports.latency.p99), "export, p99", HUE_NEUTRAL},
        {label_of("%.0f%%", run->utilization * 100), "loop busy", HUE_NEUTRAL},
    };
    paint_header(p, area, &headline, figures, area.w < 1100 ? 2 : 3);
}

static float count_lines(const char *text) {
    float count = 0;
    for (; (text = strchr(text, '\n')); text++) {
        count++;
    }
    return count;
}

// Room that the body leaves goes to the lesson first, and then to the function around the body.
static void paint_handler(painter *p, rect panel, const server_scene *scene) {
    const handler_words *words = server_handler_words(server_chosen(scene)->setup.handler);
    rect area = rect_inset(paint_panel(p, panel, words->name), -8, 0);
    area.h += 8;
    float size = floorf(clamp((area.w - 16) / CODE_COLUMNS / MONO_ADVANCE, TEXT_SMALL, 36));
    float line = floorf(size * 1.3F);
    float lines = count_lines(words->code);
    pen prose = pen_of(FACE_SANS, fmaxf(TEXT_BODY, floorf(size * 0.85F)), p->theme->text);
    float prose_line = floorf(prose.font.size * 1.35F);
    float lesson =
        prose_line * (float)text_line_count(p, prose.font, server_lesson(scene), area.w - 16) + 8;
    float spare = area.h - lines * line - 10;
    bool wrapped = spare - (spare >= lesson ? lesson : 0) >= 2 * line;
    line = fminf(line, floorf((area.h - 6) / lines));

    rect well = rect_cut_top(&area, (lines + (wrapped ? 2 : 0)) * line + 10);
    draw_box(p->list, well, 6, p->theme->well);
    well = rect_middle(rect_inset(well, 8, 0), (lines + (wrapped ? 2 : 0)) * line + 0.5F);
    if (wrapped) {
        paint_code(p, &well, size, line, "async function exportCsv(res) {");
        rect last = rect_cut_bottom(&well, line);
        paint_code(p, &last, size, line, "}");
        rect_cut_left(&well, 2 * size * MONO_ADVANCE);
    }
    paint_code(p, &well, size, line, words->code);
    if (area.h >= lesson) {
        area = rect_inset(area, 8, 0);
        rect_cut_top(&area, fminf(14, 7 + (area.h - lesson) / 2));
        paint_paragraph(p, &area, prose, prose_line, server_lesson(scene));
    }
}

rect server_cut_side(rect *area) {
    rect column = rect_cut_right(area, floorf(clamp(area->w * 0.31F, 340, 520)));
    rect_cut_right(area, PANEL_GAP);
    return column;
}

void server_paint_delay(painter *p, rect *column, const server_spread *delay) {
    bool roomy = column->h > 340;
    rect panel = rect_cut_bottom(column, roomy ? GAUGE_HEIGHT + 42 : GAUGE_LEAST_HEIGHT + 42);
    rect_cut_bottom(column, PANEL_GAP);
    rect gauge = paint_panel(p, panel, "Loop delay");
    paint_delay_gauge(p, rect_inset(gauge, 0, -6), delay->p50, delay->p99);
}

static void paint_all(painter *p, rect area, const server_scene *scene) {
    paint_server_header(p, rect_cut_top(&area, HEADER_HEIGHT), scene);
    paint_server_table(p, rect_cut_bottom(&area, floorf(clamp(area.h * 0.33F, 166, 300))), scene);
    rect_cut_bottom(&area, PANEL_GAP);
    if (area.w >= 900) {
        rect column = server_cut_side(&area);
        server_paint_delay(p, &column, &server_chosen(scene)->loop_delay);
        paint_handler(p, column, scene);
    }
    paint_waterfall(p, area, scene);
    if (scene->outdated) {
        paint_toast(p, area, HUE_NEUTRAL, "Running the new load…");
    }
}

void paint_server(painter *p, rect area, const server_scene *scene, server_panel only) {
    if (scene->count == 0) {
        headline waiting = {HUE_NEUTRAL, label_of("Running the server"),
                            label_of("its clients are modelled")};
        paint_header(p, rect_cut_top(&area, HEADER_HEIGHT), &waiting, NULL, 0);
        return;
    }
    static void (*const parts[])(painter *, rect, const server_scene *) = {
        [SERVER_PANEL_ALL] = paint_all,
        [SERVER_PANEL_TIMELINE] = paint_waterfall,
        [SERVER_PANEL_HANDLER] = paint_handler,
        [SERVER_PANEL_FIGURES] = paint_server_table};
    parts[only](p, area, scene);
}
