#include "render/views/compare.h"

#include "render/views/timeline/rows.h"
#include "render/views/widgets/frame.h"

enum { TOOK, FRAMES, GAP, DELAY, COLUMN_COUNT };

static const char *const column_names[COLUMN_COUNT][2] = {
    {"Time to", "finish"}, {"Frames", "meanwhile"}, {"Longest", "gap"}, {"Worst input", "delay"}};

static ll_time took(const compare_row *row) {
    return ll_work_took(&row->work, row->now);
}

// Whether a user would feel it: half as slow again, or a pause that counts as long.
static bool is_poor(const compare_row *row, int column) {
    switch (column) {
    case TOOK:
        return took(row) > row->work.amount * 3 / 2;
    case FRAMES:
        return (ll_time)row->work.frames * LL_LONG_TASK < took(row) - LL_LONG_TASK;
    case GAP:
        return row->work.longest_gap > LL_LONG_TASK + LL_MS;
    default:
        return row->worst_input_delay > LL_LONG_TASK;
    }
}

static label value_of(const compare_row *row, int column) {
    switch (column) {
    case TOOK:
        return label_of("%s%s", row->work.end == LL_NEVER ? ">" : "",
                        label_duration(took(row)).text);
    case FRAMES:
        return label_number(row->work.frames);
    case GAP:
        return label_duration(row->work.longest_gap);
    default:
        return label_duration(row->worst_input_delay < 50 * LL_US
                                  ? 0
                                  : ll_time_max(row->worst_input_delay, 100 * LL_US));
    }
}

// A poor figure gets a box as well as a colour.
static void paint_figures(painter *p, rect area, const compare_row *row) {
    float width = area.w / COLUMN_COUNT;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        rect cell =
            rect_inset(rect_middle(rect_cut_left(&area, width), fminf(30, area.h - 2)), 7, 0);
        bool poor = is_poor(row, column);
        label value = value_of(row, column);
        pen pen = {{poor ? FACE_SANS_BOLD : FACE_SANS, width < 90 ? TEXT_SMALL : TEXT_LARGE},
                   poor ? paint_hue(p, HUE_BAD).ink : p->theme->text,
                   ALIGN_RIGHT};
        if (poor) {
            rect box = cell;
            box = rect_cut_right(&box, text_width(p, pen.font, value.text));
            draw_box(p->list, rect_inset(box, -6, 0), 6, paint_hue(p, HUE_BAD).tint);
        }
        paint_text(p, cell, pen, value.text);
    }
}

static void paint_strips(painter *p, const time_axis *axis, rect plot, const compare_row *row) {
    float finish = row->work.end == LL_NEVER ? rect_right(plot) : axis_x(axis, row->work.end);
    rect outer = draw_clip(p->list, (rect){plot.x, plot.y, finish - plot.x, plot.h});
    rect area = rect_inset(plot, 0, clamp(plot.h * 0.08F, 2, 10));
    ll_track *worker = ll_record_track(row->record, 1);
    float unit = area.h / 50;
    paint_frames_row(p, axis, rect_cut_top(&area, floorf(14 * unit)), row->record);
    rect_cut_top(&area, 3);
    rect clicks = rect_cut_bottom(&area, fmaxf(9, floorf(11 * unit)));
    area = (rect){area.x, area.y, finish - area.x, fminf(area.h - 1, 36)};
    if (worker) {
        paint_track_row(p, axis, rect_cut_top(&area, 5), ll_record_main_track(row->record));
        rect_cut_top(&area, 1);
    }
    paint_track_row(p, axis, area, worker ? worker : ll_record_main_track(row->record));
    p->list->clip = rect_intersect(outer, plot);
    paint_input_row(p, axis, clicks, row->record, false);
    if (row->work.end != LL_NEVER) {
        draw_box(p->list, (rect){finish, plot.y + 4, 3, clicks.y - plot.y - 3}, 1.5F,
                 p->theme->text);
    }
    p->list->clip = outer;
}

static void paint_column_names(painter *p, rect area) {
    float width = area.w / COLUMN_COUNT;
    pen pen = {{FACE_SANS, TEXT_SMALL}, p->theme->muted, ALIGN_RIGHT};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        rect cell = rect_cut_left(&area, width);
        cell = (rect){cell.x - 7, cell.y, cell.w, cell.h};
        paint_text(p, rect_cut_top(&cell, cell.h / 2), pen, column_names[column][0]);
        paint_text(p, cell, pen, column_names[column][1]);
    }
}

static void paint_legend(painter *p, rect row) {
    static const struct {
        hue hue;
        const char *name;
    } entries[] = {{HUE_GOOD, "frame"},
                   {HUE_BAD, "dropped frame"},
                   {HUE_TASK, "task"},
                   {HUE_MICROTASK, "microtasks"},
                   {HUE_RENDERING, "rendering"},
                   {HUE_INPUT, "click, and its wait"},
                   {HUE_NEUTRAL, "work finished"}};
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        hue hue = entries[i].hue;
        rect swatch = rect_middle(rect_cut_left(&row, hue == HUE_NEUTRAL ? 3 : 12),
                                  hue == HUE_NEUTRAL ? 16 : 12);
        if (hue == HUE_BAD) {
            paint_cross(p, rect_center(swatch), 4, paint_hue(p, hue).ink);
        } else {
            draw_box(p->list, swatch, hue == HUE_INPUT ? 6 : 2,
                     hue == HUE_NEUTRAL ? p->theme->text : paint_hue(p, hue).fill);
        }
        rect_cut_left(&row, 7);
        paint_word(p, &row, pen_of(FACE_SANS, TEXT_SMALL, p->theme->muted), entries[i].name, 20);
    }
}

static time_axis shared_axis(const comparison *comparison, rect plot) {
    ll_time start = comparison->rows[0].work.start;
    ll_time longest = 50 * LL_MS;
    for (size_t i = 0; i < comparison->count; i++) {
        longest = ll_time_max(longest, took(&comparison->rows[i]));
    }
    return (time_axis){start - ll_time_min(start, longest / 50), start + longest + longest / 40,
                       start + 2 * longest, plot.x, plot.w};
}

static void paint_title(painter *p, rect area, const comparison *comparison) {
    const ll_work *work = &comparison->rows[0].work;
    ll_time slice = work->slice;
    for (size_t i = 0; i < comparison->count; i++) {
        slice = ll_time_min(slice, comparison->rows[i].work.slice);
    }
    headline headline = {
        HUE_TASK,
        label_of("%s of work, %zu ways", label_duration(work->amount).text, comparison->count),
        label_of("in %s slices where it is sliced, beside an animation, with the same %s",
                 label_duration(slice).text, label_count(comparison->clicks, "click").text)};
    paint_header(p, area, &headline, NULL, 0);
}

void paint_comparison(painter *p, rect area, const comparison *comparison) {
    if (comparison->with_header) {
        paint_title(p, rect_cut_top(&area, HEADER_HEIGHT), comparison);
    }
    area = paint_panel(p, area, NULL);
    area = rect_inset(area, 0, -8);
    bool narrow = area.w < 1100;
    if (area.h > 440) {
        paint_legend(p, rect_cut_bottom(&area, 30));
    }
    rect heading = rect_cut_top(&area, 36);
    rect names = rect_cut_left(&area, narrow ? 180 : 234);
    rect figures = rect_cut_right(&area, narrow ? 336 : 384);
    rect_cut_right(&area, 8);
    time_axis axis = shared_axis(comparison, area);
    paint_column_names(p, (rect){figures.x, heading.y, figures.w, heading.h - 2});
    paint_axis(p, &axis, comparison->rows[0].work.start,
               (rect){area.x - 20, heading.y + 14, area.w + 20, 20}, area);
    float pitch = floorf(area.h / (float)comparison->count);
    for (const compare_row *row = comparison->rows; row < comparison->rows + comparison->count;
         row++) {
        rect name = rect_cut_top(&names, pitch);
        draw_box(p->list, (rect){heading.x, name.y, heading.w, 1}, 0, p->theme->rule);
        if (!narrow) {
            rect cap = rect_cut_left(&name, 50);
            paint_key_cap(p, &cap, row->key.text);
        }
        paint_text(p, name, pen_of(FACE_SANS_BOLD, 16, p->theme->text), row->title);
        paint_strips(p, &axis, rect_cut_top(&area, pitch), row);
        paint_figures(p, rect_cut_top(&figures, pitch), row);
    }
}
