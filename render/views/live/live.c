// The live view's layout.
#include <stdlib.h>
#include <string.h>

#include "render/views/live/scene.h"
#include "render/views/node/real_loop.h"
#include "render/views/widgets/console.h"

static const float LOOP_WIDTH = 384, SIDE_WIDTH = 304, BARE_PAGE = 150, WORK_HEIGHT = 216,
                   LATE_CONSOLE = 126;
static const float NARROW = 1100, BESIDE_EDITOR = 900;
static const extent AMPLE = {520, 340}, AMPLE_AND_WIDE = {720, 380};

static rect inside(rect panel) {
    return (rect){panel.x + MARGIN, panel.y + 38, panel.w - 2 * MARGIN, panel.h - 38 - MARGIN};
}

static rect cut_column(rect *row, float width) {
    rect column = rect_cut_right(row, width);
    rect_cut_right(row, PANEL_GAP);
    return column;
}

// The page, the loop, and at the side the work, or a script's console if it has any use for one.
static void arrange_page_row(live_layout *layout, const live_scene *scene, rect row) {
    if (scene->script && row.w < BESIDE_EDITOR) {
        layout->loop = cut_column(&row, 360);
        layout->page = row;
        layout->viewport = inside(row);
        if (scene->needs.logs) {
            layout->console = rect_cut_bottom(&layout->loop, floorf(row.h * 0.34F));
            rect_cut_bottom(&layout->loop, PANEL_GAP);
        }
        return;
    }
    bool narrow = row.w < NARROW;
    rect side = {0};
    if (scene->script || !narrow) {
        side = cut_column(&row, fmaxf(narrow ? 220 : SIDE_WIDTH, row.w * 0.22F));
    }
    layout->loop = cut_column(&row, fmaxf(narrow ? 360 : LOOP_WIDTH, row.w * 0.38F));
    layout->page = row;
    layout->viewport = inside(row);
    if (!scene->script) {
        layout->work = side;
    } else if (scene->needs.logs) {
        layout->console = side;
    } else if (scene->source && !narrow) {
        layout->source = side;
    } else {
        layout->loop.w = rect_right(side) - layout->loop.x;
    }
}

// A short script stands beside the loop, so that the timeline has the whole width.
static void arrange_short_script(live_layout *layout, const live_scene *scene, rect row) {
    rect side = cut_column(&row, scene->needs.logs ? floorf(row.w * 0.24F) : BARE_PAGE);
    layout->page = scene->needs.logs ? rect_cut_top(&side, floorf(side.h * 0.4F)) : side;
    if (scene->needs.logs) {
        rect_cut_top(&side, PANEL_GAP);
        layout->console = side;
    }
    layout->loop = cut_column(&row, fmaxf(LOOP_WIDTH, floorf(row.w * 0.42F)));
    layout->source = row;
}

// A longer one, or Node's with its wide loop, has a column over its console. Either stands at the
// left, so that an edit which makes it longer does not send it across the slide.
static void arrange_source_column(live_layout *layout, const live_scene *scene, rect row) {
    float wanted = (float)scene->source->columns * 10 + 90;
    rect column = rect_cut_left(&row, floorf(clamp(wanted, row.w * 0.34F, row.w * 0.44F)));
    rect_cut_left(&row, PANEL_GAP);
    column.h = rect_bottom(rect_cut_left(&layout->timeline, column.w + PANEL_GAP)) - column.y;
    if (scene->needs.logs) {
        float height = source_height(scene->source, column.w - 2 * MARGIN) + 38 + MARGIN / 2;
        height = floorf(clamp(height, row.h / 2, column.h - 170));
        layout->console = rect_cut_bottom(&column, column.h - height - PANEL_GAP);
        rect_cut_bottom(&column, PANEL_GAP);
    }
    layout->source = column;
    layout->loop = row;
}

// Most scripts only log. The code of one that draws nothing has the page's room.
static void arrange_without_page(live_layout *layout, const live_scene *scene, rect row) {
    enum { SHORT_SCRIPT_LINES = 12 };
    layout->console = layout->source = (rect){0};
    if (scene->picture && row.w >= NARROW && scene->source->count <= SHORT_SCRIPT_LINES) {
        arrange_short_script(layout, scene, row);
        return;
    }
    float page_width = scene->picture ? BARE_PAGE + PANEL_GAP : 0;
    if (row.w >= NARROW) {
        arrange_source_column(layout, scene, row);
    } else if (scene->needs.logs) {
        layout->console = cut_column(&row, fminf(floorf(row.w * 0.4F), row.w - page_width - 360));
        layout->loop = row;
    } else {
        layout->source = cut_column(&row, fminf(floorf(row.w * 0.45F), row.w - page_width - 360));
        layout->loop = row;
    }
    if (scene->picture) {
        layout->page = cut_column(&layout->loop, BARE_PAGE);
    }
}

// What could not be foreseen moves no panel. Work has the source's place while there is some to
// see, and a console lies over the foot of the loop.
static void place_surprises(live_layout *layout, const live_scene *scene) {
    const work_card *work = scene->work;
    bool works =
        work && (work->row.end == LL_NEVER || scene->status.now - work->row.end < 3 * LL_SECOND);
    if (works && !scene->is_edited && layout->source.h >= WORK_HEIGHT) {
        layout->work = layout->source;
        layout->source = (rect){0};
    }
    if (scene->has_logged && !scene->needs.logs) {
        rect loop = layout->loop;
        layout->console = rect_cut_bottom(&loop, fminf(LATE_CONSOLE, floorf(loop.h / 2)));
    }
}

// With no queues to show, the page has all the room but the console's. Once it stands still, the
// timeline knows the functions, and matters more.
static void arrange_real_engine(live_layout *layout, const live_scene *scene, rect area) {
    bool page_first = scene->picture && !scene->timeline_first;
    float height = page_first ? clamp(area.h * 0.36F, 196, 340) : area.h * 0.68F;
    layout->timeline = rect_cut_bottom(&area, floorf(fminf(height, area.h * 0.68F)));
    rect_cut_bottom(&area, PANEL_GAP);
    float side = floorf(fmaxf(200, area.w * 0.2F));
    if (page_first) {
        layout->console = cut_column(&area, side);
        layout->page = area;
    } else if (scene->picture) {
        extent page = scene->picture->list.size;
        float width = ceilf(inside(area).h * page.w / fmaxf(1, page.h)) + 2 * MARGIN;
        layout->page = rect_cut_left(&area, clamp(width, BARE_PAGE, floorf(area.w * 0.4F)));
        rect_cut_left(&area, PANEL_GAP);
    } else {
        layout->loop = rect_cut_left(&area, floorf(clamp(area.w * 0.4F, 420, 720)));
        rect_cut_left(&area, PANEL_GAP);
    }
    layout->viewport = inside(layout->page);
    if (!page_first && !scene->timeline_first) {
        layout->console = area;
    } else if (!page_first) {
        layout->console =
            scene->has_logged ? cut_column(&area, fmaxf(side, area.w * 0.4F)) : (rect){0};
        layout->costliest = area;
    }
}

static void arrange_all(live_layout *layout, const live_scene *scene, rect area) {
    layout->header = rect_cut_top(&area, HEADER_HEIGHT);
    if (scene->is_profile) {
        layout->timeline = area;
        return;
    }
    if (scene->hides_queues) {
        arrange_real_engine(layout, scene, area);
        return;
    }
    layout->timeline = rect_cut_bottom(&area, floorf(fmaxf(area.h * 0.405F, area.h - 420)));
    rect_cut_bottom(&area, PANEL_GAP);
    if (scene->picture) {
        arrange_page_row(layout, scene, area);
    }
    // A dialog cannot be answered in a small panel.
    bool draws = scene->picture && (scene->needs.draws || scene->picture->dialog.kind);
    if (scene->source && !draws) {
        arrange_without_page(layout, scene, area);
        layout->viewport.x = inside(layout->page).x;
    }
    if (scene->script) {
        place_surprises(layout, scene);
    }
}

// A page does not lay itself out anew while it stands still, or for the editor beside it. And one
// that has only a small panel may draw more than was foreseen.
static float page_scale(const live_layout *layout, const live_scene *scene) {
    const page_picture *picture = scene->picture;
    if (!picture || picture->list.count == 0 || rect_is_empty(layout->page)) {
        return 1;
    }
    float room = inside(layout->page).w;
    if (room < layout->viewport.w) {
        return clamp(room / fmaxf(1, picture->widest), room / layout->viewport.w, 1);
    }
    extent size = picture->list.size;
    bool is_narrowed = size.w > layout->viewport.w + 1;
    if (scene->paused || scene->timeline_first || is_narrowed) {
        return fminf(layout->viewport.w / size.w, layout->viewport.h / size.h);
    }
    return 1;
}

live_layout live_arrange(const live_scene *scene, rect area, live_panel only) {
    live_layout layout = {0};
    rect *const panels[] = {[PANEL_PAGE] = &layout.page,     [PANEL_LOOP] = &layout.loop,
                            [PANEL_WORK] = &layout.work,     [PANEL_CONSOLE] = &layout.console,
                            [PANEL_SOURCE] = &layout.source, [PANEL_TIMELINE] = &layout.timeline};
    if (only == PANEL_ALL) {
        arrange_all(&layout, scene, area);
    } else {
        *panels[only] = area;
        layout.viewport = only == PANEL_PAGE ? inside(area) : layout.viewport;
    }
    layout.page_scale = page_scale(&layout, scene);
    return layout;
}

// Alone on a slide, a few short lines are as large as fits.
static float console_text_size(rect area, ll_log_lines lines) {
    if (area.w < 720 || area.h < 260) {
        return area.w > 400 && area.h > 150 ? TEXT_LARGE : TEXT_BODY;
    }
    size_t longest = 24;
    for (size_t i = 0; i < lines.count; i++) {
        longest = strlen(lines.items[i].text) > longest ? strlen(lines.items[i].text) : longest;
    }
    float rows = fmaxf(4, (float)lines.count);
    return clamp(floorf(fminf(area.h / rows / 1.5F, area.w / (float)longest / 0.64F)), 22, 52);
}

static void paint_console_panel(painter *p, rect panel, const live_scene *scene) {
    rect area = paint_panel(p, panel, "Console");
    enum { MOST_LEFT_OUT = 12 };
    size_t wanted = (size_t)(area.h / TEXT_SMALL) + MOST_LEFT_OUT;
    ll_log_lines lines = ll_record_last_lines(scene->timeline.record, wanted);
    if (lines.count == 0) {
        paint_notice(p, area, "Nothing has been logged");
    }
    paint_console(p, area, console_text_size(area, lines), lines.items, lines.count, lines.count);
    free(lines.items);
}

static void paint_source_panel(painter *p, rect panel, const live_scene *scene) {
    rect area = paint_panel(p, panel, scene->source ? scene->script : "Source");
    area.h += 8;
    if (scene->source) {
        paint_source(p, area, scene->source, &(source_look){.scroll = scene->source_scroll});
    } else {
        paint_notice(p, area, "Drop a script on the window to see it here");
    }
}

typedef void panel_painter(painter *p, rect panel, const live_scene *scene);

// With more room than it can use, as when it stands alone, a panel is drawn larger.
static void paint_enlarged(painter *p, rect panel, extent ample, panel_painter *paint,
                           const live_scene *scene) {
    float scale = fminf(panel.w / ample.w, panel.h / ample.h);
    if (scale < 1.25F) {
        paint(p, panel, scene);
        return;
    }
    draw_list small = {0};
    draw_list_begin(&small, (extent){panel.w / scale, panel.h / scale}, (color){0});
    painter inner = {&small, p->ruler, p->theme, NO_POINTER, .is_bare = p->is_bare};
    paint(&inner, small.clip, scene);
    draw_list_append(p->list, &small, 0, small.count, (point){panel.x, panel.y}, scale);
    draw_list_free(&small);
}

void paint_live(painter *p, const live_scene *scene, const live_layout *layout) {
    if (!rect_is_empty(layout->header)) {
        paint_live_header(p, layout->header, scene);
    }
    if (!rect_is_empty(layout->page)) {
        paint_page_panel(p, layout, scene);
    }
    if (!rect_is_empty(layout->loop) && scene->hides_queues && !scene->picture &&
        !scene->is_profile) {
        paint_real_loop(p, layout->loop, ll_record_main_track(scene->timeline.record),
                        &scene->status);
    } else if (!rect_is_empty(layout->loop)) {
        paint_enlarged(p, layout->loop, AMPLE_AND_WIDE, paint_loop_panel, scene);
    }
    if (!rect_is_empty(layout->source)) {
        paint_source_panel(p, layout->source, scene);
    }
    if (!rect_is_empty(layout->work)) {
        paint_enlarged(p, layout->work, AMPLE, paint_work_panel, scene);
    }
    if (!rect_is_empty(layout->console)) {
        if (!rect_is_empty(rect_intersect(layout->console, layout->loop))) {
            rect gap = layout->console;
            gap.y -= PANEL_GAP;
            draw_box(p->list, gap, 0, p->theme->background);
        }
        paint_console_panel(p, layout->console, scene);
    }
    if (!rect_is_empty(layout->timeline)) {
        timeline timeline = scene->timeline;
        timeline.costliest_elsewhere = !rect_is_empty(layout->costliest);
        paint_timeline(p, layout->timeline, &timeline);
    }
    if (!rect_is_empty(layout->costliest)) {
        paint_costliest_panel(p, layout->costliest, &scene->timeline);
    }
}
