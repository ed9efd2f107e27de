// The live view's layout.
#include <stdlib.h>

#include "render/views/live/scene.h"
#include "render/views/node/panel.h"
#include "render/views/widgets/console.h"

static const float LOOP_WIDTH = 384, SIDE_WIDTH = 304, BARE_PAGE = 150, WORK_HEIGHT = 216;

static rect inside(rect panel) {
    return (rect){panel.x + MARGIN, panel.y + 38, panel.w - 2 * MARGIN, panel.h - 38 - MARGIN};
}

static rect cut_column(rect *row, float width) {
    rect column = rect_cut_right(row, width);
    rect_cut_right(row, PANEL_GAP);
    return column;
}

static void arrange_page_row(live_layout *layout, const live_scene *scene, rect row) {
    bool narrow = row.w < 1100;
    rect side = narrow && !scene->script
                    ? (rect){0}
                    : cut_column(&row, fmaxf(narrow ? 220 : SIDE_WIDTH, row.w * 0.22F));
    layout->loop = cut_column(&row, fmaxf(narrow ? 360 : LOOP_WIDTH, row.w * 0.38F));
    layout->page = row;
    layout->viewport = inside(row);
    if (!scene->script) {
        layout->work = side;
        return;
    }
    // Most scripts only log. Until one draws something, its console has the page's room.
    float spare = scene->picture->widest < BARE_PAGE - 2 * MARGIN ? row.w - BARE_PAGE : 0;
    layout->page.w -= spare;
    layout->loop.x -= spare;
    layout->console = (rect){side.x - spare, side.y, side.w + spare, side.h};
}

static void arrange_all(live_layout *layout, const live_scene *scene, rect area) {
    layout->header = rect_cut_top(&area, HEADER_HEIGHT);
    if (scene->is_profile) {
        layout->timeline = area;
        return;
    }
    layout->timeline = rect_cut_bottom(&area, floorf(fmaxf(area.h * 0.405F, area.h - 420)));
    rect_cut_bottom(&area, PANEL_GAP);
    if (scene->picture) {
        arrange_page_row(layout, scene, area);
    } else {
        layout->console = cut_column(&area, floorf(area.w * 0.38F));
        layout->loop = area;
    }
    const work_card *work = scene->work;
    bool works =
        work && (work->row.end == LL_NEVER || scene->status.now - work->row.end < 3 * LL_SECOND);
    if (scene->script && works && layout->console.h > WORK_HEIGHT + 100) {
        layout->work = rect_cut_top(&layout->console, WORK_HEIGHT);
        rect_cut_top(&layout->console, PANEL_GAP);
    }
}

live_layout live_arrange(const live_scene *scene, rect area, live_panel only) {
    live_layout layout = {0};
    rect *const panels[] = {[PANEL_PAGE] = &layout.page,
                            [PANEL_LOOP] = &layout.loop,
                            [PANEL_WORK] = &layout.work,
                            [PANEL_CONSOLE] = &layout.console,
                            [PANEL_TIMELINE] = &layout.timeline};
    if (only == PANEL_ALL) {
        arrange_all(&layout, scene, area);
    } else {
        *panels[only] = area;
        layout.viewport = only == PANEL_PAGE ? inside(area) : layout.viewport;
    }
    return layout;
}

static void paint_console_panel(painter *p, rect panel, const live_scene *scene) {
    rect area = paint_panel(p, panel, "Console");
    ll_log_lines lines =
        ll_record_last_lines(scene->timeline.record, (size_t)(area.h / TEXT_SMALL) + 1);
    paint_console(p, area, area.w > 400 ? TEXT_LARGE : TEXT_BODY, lines.items, lines.count,
                  lines.count);
    free(lines.items);
}

static void paint_pace(painter *p, rect panel, const live_scene *scene) {
    label pace = label_of(scene->paused ? "paused" : "1/%.3g speed", 1 / scene->speed);
    rect row = panel_title_row(panel);
    row = rect_cut_right(&row, chip_width(p, pace.text, true));
    paint_chip(p, &row, HUE_NEUTRAL, true, pace.text);
}

void paint_live(painter *p, const live_scene *scene, const live_layout *layout) {
    if (!rect_is_empty(layout->header)) {
        paint_live_header(p, layout->header, scene);
    }
    if (!rect_is_empty(layout->page)) {
        paint_page_panel(p, layout->page, layout->viewport, scene);
    }
    if (!rect_is_empty(layout->loop)) {
        (scene->picture ? paint_loop_panel : paint_node_panel)(p, layout->loop, scene);
    }
    if (!rect_is_empty(layout->loop) && (scene->paused || scene->speed < 1)) {
        paint_pace(p, layout->loop, scene);
    }
    if (!rect_is_empty(layout->work)) {
        paint_work_panel(p, layout->work, scene);
    }
    if (!rect_is_empty(layout->console)) {
        paint_console_panel(p, layout->console, scene);
    }
    if (!rect_is_empty(layout->timeline)) {
        paint_timeline(p, layout->timeline, &scene->timeline);
    }
}
