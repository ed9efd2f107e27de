#include "render/views/compare/ways.h"

#include "render/views/timeline/rows.h"
#include "render/views/widgets/frame.h"

static const float HEADING = 44;

enum { FEW_ROWS = 5 };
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
    float size = clamp(floorf(width / 5), TEXT_BODY, 22);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        rect cell =
            rect_inset(rect_middle(rect_cut_left(&area, width), fminf(30, area.h - 2)), 7, 0);
        bool poor = is_poor(row, column);
        label value = value_of(row, column);
        pen pen = {{poor ? FACE_SANS_BOLD : FACE_SANS, size},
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

// A row's three strips, from the top.
typedef struct {
    rect frames, thread, clicks;
} strips;

static strips cut_strips(rect plot) {
    bool cramped = plot.h < 56;
    rect area = rect_middle(plot, fminf(plot.h - (cramped ? 4 : 6), 84));
    strips cut = {.frames = rect_cut_top(&area, floorf(area.h * 0.25F))};
    rect_cut_top(&area, cramped ? 2 : 3);
    cut.clicks = (rect){area.x, rect_bottom(area) - 10, area.w, 10};
    rect_cut_bottom(&area, cramped ? 7 : 11);
    cut.thread = area;
    return cut;
}

// The main thread keeps a strip above it, to show that it is free.
static void paint_worker(painter *p, const time_axis *axis, rect *strip, const ll_work *work) {
    rect lane = rect_cut_bottom(strip, fminf(strip->h - 7, fmaxf(16, floorf(strip->h * 0.55F))));
    rect_cut_bottom(strip, 2);
    rect bar = axis_span(axis, lane, work->start, work->end, 1);
    hue_colors colors = paint_hue(p, HUE_TASK);
    draw_box(p->list, bar, 3, colors.tint);
    draw_outline(p->list, bar, 3, 1, colors.fill);
    row_labels labels = {.row = lane};
    labels_put_inside(p, &labels, bar, pen_of(FACE_MONO_BOLD, TEXT_SMALL, colors.ink),
                      "on another thread");
}

static void paint_close_up(painter *p, const time_axis *axis, rect plot, const compare_row *row) {
    strips strips = cut_strips(plot);
    rect outer = draw_clip(p->list, plot);
    paint_frames_row(p, axis, strips.frames, row->record);
    if (ll_record_track(row->record, 1)) {
        paint_worker(p, axis, &strips.thread, &row->work);
    }
    paint_flat_track_row(p, axis, strips.thread, ll_record_main_track(row->record));
    paint_input_row(p, axis, strips.clicks, row->record, false);
    p->list->clip = outer;
}

// Slices are too fine to see here. The bar is as long as the work took, and is made of its frames.
static void paint_whole_run(painter *p, const time_axis *axis, rect plot, const compare_row *row) {
    rect area = rect_middle(plot, fminf(plot.h - 8, 42));
    rect clicks = rect_cut_bottom(&area, 10);
    rect_cut_bottom(&area, 2);
    rect bar = axis_span(axis, area, row->work.start, row->work.start + took(row), 1);
    rect outer = draw_clip(p->list, bar);
    paint_frames_row(p, axis, bar, row->record);
    p->list->clip = rect_intersect(outer, rect_inset(plot, -5, 0));
    paint_input_row(p, axis, clicks, row->record, false);
    p->list->clip = outer;
}

static void paint_column_names(painter *p, rect area) {
    float width = area.w / COLUMN_COUNT;
    pen pen = {{FACE_SANS, width < 100 ? TEXT_SMALL : 17}, p->theme->text, ALIGN_RIGHT};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        rect cell = rect_cut_left(&area, width);
        cell = (rect){cell.x - 7, cell.y, cell.w, cell.h - 2};
        paint_text(p, rect_cut_top(&cell, cell.h / 2), pen, column_names[column][0]);
        paint_text(p, cell, pen, column_names[column][1]);
    }
}

static void paint_legend(painter *p, rect row) {
    static const struct {
        hue hue;
        const char *name;
    } entries[] = {{HUE_GOOD, "frame"},          {HUE_BAD, "dropped frame"},
                   {HUE_TASK, "task"},           {HUE_MICROTASK, "microtasks"},
                   {HUE_RENDERING, "rendering"}, {HUE_INPUT, "click, and its wait"}};
    float size = row.w < 900 ? TEXT_SMALL : TEXT_LARGE;
    for (size_t i = 0; i < LL_COUNT(entries); i++) {
        hue hue = entries[i].hue;
        rect swatch = rect_middle(rect_cut_left(&row, 12), 12);
        if (hue == HUE_BAD) {
            paint_cross(p, rect_center(swatch), 4, paint_hue(p, hue).ink);
        } else {
            draw_box(p->list, swatch, hue == HUE_INPUT ? 6 : 2, paint_hue(p, hue).fill);
        }
        rect_cut_left(&row, 7);
        paint_word(p, &row, pen_muted(p, size), entries[i].name, 20);
    }
}

static ll_time longest_run(const comparison *comparison) {
    ll_time longest = comparison->amount;
    for (size_t i = 0; i < comparison->shown; i++) {
        longest = ll_time_max(longest, took(&comparison->rows[i]));
    }
    return longest;
}

// Short enough that each slice can be seen, and long enough for a few frames.
static ll_time close_up_length(const comparison *comparison) {
    ll_time slice = comparison->slice;
    ll_time length = ll_time_min(24 * slice, ll_time_max(120 * LL_MS, 5 * slice));
    return ll_time_max(50 * LL_MS, ll_time_min(length, comparison->amount));
}

static void paint_title(painter *p, rect area, const comparison *comparison) {
    headline headline = {HUE_TASK,
                         label_of("%s of work, %zu ways", label_duration(comparison->amount).text,
                                  comparison->count),
                         label_of("slices of %s, beside an animation, with the same %s",
                                  label_duration(comparison->slice).text,
                                  label_count(comparison->clicks, "click").text)};
    if (comparison->engine) {
        headline.detail = label_of("in %s: %s", comparison->engine, headline.detail.text);
    }
    paint_header(p, area, &headline, NULL, 0);
}

// A few rows have more room.
static float pitch_of(const comparison *comparison, float height) {
    return floorf(height / (float)(comparison->shown < FEW_ROWS ? FEW_ROWS : comparison->shown));
}

typedef void row_painter(painter *p, const time_axis *axis, rect plot, const compare_row *row);

// One timeline for each way, on a shared axis.
static void paint_timelines(painter *p, rect column, const comparison *comparison, ll_time length,
                            const char *title, row_painter *paint) {
    rect heading = rect_cut_top(&column, HEADING);
    time_axis axis = {0, length, LL_NEVER, column.x, column.w};
    paint_text(p, rect_cut_top(&heading, HEADING / 2),
               pen_of(FACE_SANS_BOLD, column.w < 150 ? TEXT_SMALL : TEXT_LARGE, p->theme->text),
               title);
    paint_axis(p, &axis, axis.from, heading, column);
    float pitch = pitch_of(comparison, column.h);
    for (size_t i = 0; i < comparison->shown; i++) {
        const compare_row *row = &comparison->rows[i];
        rect plot = rect_cut_top(&column, pitch);
        axis.from = row->work.start;
        axis.to = axis.from + length;
        if (row->record) {
            paint(p, &axis, plot, row);
        }
    }
}

// The close-up is the lesson. The whole run has a figure too, and so is the first to give way.
static void paint_plots(painter *p, rect area, const comparison *comparison) {
    if (area.w >= 520) {
        paint_timelines(p, rect_cut_right(&area, floorf(area.w * 0.35F)), comparison,
                        longest_run(comparison), "The whole run", paint_whole_run);
        rect_cut_right(&area, 28);
    }
    ll_time length = close_up_length(comparison);
    paint_timelines(p, area, comparison, length,
                    label_of("Close up: the first %s", label_duration(length).text).text,
                    paint_close_up);
}

void paint_comparison(painter *p, rect area, const comparison *comparison) {
    if (comparison->with_header) {
        paint_title(p, rect_cut_top(&area, HEADER_HEIGHT), comparison);
    }
    area = rect_inset(paint_panel(p, area, NULL), 0, -8);
    if (area.h > 440) {
        paint_legend(p, rect_cut_bottom(&area, 30));
    }
    bool narrow = area.w < 1100;
    rect rules = area;
    bool is_large = !narrow && comparison->shown <= FEW_ROWS;
    rect names = rect_cut_left(&area, narrow ? 180 : 246);
    rect figures = rect_cut_right(&area, narrow ? 336 : 424 + (float)is_large * 16);
    paint_column_names(p, rect_cut_top(&figures, HEADING));
    rect_cut_top(&names, HEADING);
    float pitch = pitch_of(comparison, names.h);
    for (const compare_row *row = comparison->rows; row < comparison->rows + comparison->shown;
         row++) {
        rect name = rect_cut_top(&names, pitch);
        draw_box(p->list, (rect){rules.x, name.y, rules.w, 1}, 0, p->theme->rule);
        if (!narrow) {
            rect cap = rect_cut_left(&name, 46);
            paint_key_cap(p, &cap, row->key.text);
        }
        paint_text(p, name, pen_of(FACE_SANS_BOLD, narrow ? 16 : TEXT_LARGE, p->theme->text),
                   row->title);
        rect cells = rect_cut_top(&figures, pitch);
        if (row->record) {
            paint_figures(p, cells, row);
        } else {
            paint_text(p, (rect){area.x, cells.y, rect_right(cells) - area.x, cells.h},
                       pen_muted(p, TEXT_BODY), row->notice);
        }
    }
    rect_cut_right(&area, 8);
    paint_plots(p, area, comparison);
}
