#include "render/views/timeline/timeline.h"

#include "render/views/timeline/heights.h"
#include "render/views/timeline/rows.h"

static const float NAMES = 98, NAME_HEIGHT = 20;

rect timeline_plot(rect panel) {
    rect plot = rect_inset(panel, MARGIN, 0);
    rect_cut_left(&plot, NAMES);
    rect_cut_top(&plot, 40);
    rect_cut_bottom(&plot, 12);
    return plot;
}

static void name_row(painter *p, rect row, const char *name) {
    rect outer = p->list->clip;
    rect room = rect_middle((rect){row.x - NAMES, row.y, NAMES - 6, row.h}, NAME_HEIGHT);
    p->list->clip = room;
    paint_text(p, room, pen_muted(p, TEXT_BODY), name);
    p->list->clip = outer;
}

// The threads beside the main one that have worked since some time.
typedef struct {
    ll_record *record;
    ll_time since, now;
} threads;

// From `*index` on; NULL past the last.
static ll_track *next_thread(const threads *set, size_t *index) {
    for (ll_track *track = NULL; (track = ll_record_track(set->record, (*index)++));) {
        if (track != ll_record_main_track(set->record) &&
            ll_track_last_busy(track, set->now) >= set->since) {
            return track;
        }
    }
    return NULL;
}

static size_t count_threads(const threads *set) {
    size_t count = 0;
    for (size_t index = 0; next_thread(set, &index);) {
        count++;
    }
    return count;
}

// Threads that have no row of their own share the last, as stripes if they are few enough.
static void paint_remaining_threads(painter *p, const time_axis *axis, rect row, const threads *set,
                                    size_t index, size_t count) {
    float pitch = floorf((row.h + 1) / (float)count);
    if (pitch < 4) {
        paint_text(p, rect_inset(row, 6, 0), pen_muted(p, TEXT_SMALL), "not shown");
        return;
    }
    row.h = pitch - 1;
    for (ll_track *track = NULL; count-- > 0 && (track = next_thread(set, &index));
         row.y += pitch) {
        paint_track_row(p, axis, row, track);
    }
}

static void paint_other_threads(painter *p, const time_axis *axis, rect area, const threads *set,
                                size_t rows) {
    float pitch = floorf((area.h + 4) / (float)rows);
    size_t left = count_threads(set);
    if (left == 0) {
        name_row(p, area, "Worker"); // none is in sight
    }
    ll_track *track = NULL;
    for (size_t index = 0; rows > 0 && (track = next_thread(set, &index)); rows--, left--) {
        rect row = rect_cut_top(&area, pitch - 4);
        rect_cut_top(&area, 4);
        if (rows == 1 && left > 1) {
            name_row(p, row, label_count(left, "thread").text);
            paint_remaining_threads(p, axis, row, set, index - 1, left);
        } else {
            name_row(p, row, ll_track_name(track));
            paint_track_row(p, axis, row, track);
        }
    }
}

// An empty row would look as if nothing had happened.
static bool paint_if_missing(painter *p, rect area, timeline_row row, unsigned missing) {
    static const unsigned needs[ROW_COUNT] = {[ROW_FRAMES] = LL_MISSING_FRAMES,
                                              [ROW_INPUT] = LL_MISSING_INTERACTIONS,
                                              [ROW_FUNCTIONS] = LL_MISSING_STACKS};
    if (!(missing & needs[row])) {
        return false;
    }
    draw_box(p->list, area, 3, p->theme->well);
    paint_text(p, area, pen_aligned(pen_muted(p, TEXT_SMALL), ALIGN_CENTER), "not recorded");
    return true;
}

static void paint_row(painter *p, const time_axis *axis, rect area, timeline_row row,
                      const timeline *timeline) {
    ll_record *record = timeline->record;
    ll_track *main = ll_record_main_track(record);
    switch (row) {
    case ROW_FILMSTRIP:
        paint_filmstrip_row(p, axis, area, record, timeline->thumbnails);
        break;
    case ROW_FRAMES:
        paint_frames_row(p, axis, area, record);
        break;
    case ROW_COMPOSITOR:
        paint_compositor_row(p, axis, area, record);
        break;
    case ROW_INPUT:
        paint_input_row(p, axis, area, record, true);
        break;
    case ROW_MEASURES:
        paint_measures_row(p, axis, area, record);
        break;
    case ROW_MAIN:
        paint_track_row(p, axis, area, main);
        break;
    case ROW_FUNCTIONS:
        paint_functions_row(p, axis, area, main);
        break;
    case ROW_FRAME_TIMES:
        paint_frame_times_row(p, axis, area, record);
        break;
    case ROW_COSTLIEST:
        paint_costliest_row(p, axis, area, main);
        break;
    default:
        paint_legend_row(p, area, timeline->has_frames, ll_track_has_stacks(main));
    }
}

static const char *name_of(timeline_row row, const row_heights *heights) {
    static const char *const names[ROW_COUNT] = {[ROW_FILMSTRIP] = "Screen",
                                                 [ROW_FRAMES] = "Frames",
                                                 [ROW_COMPOSITOR] = "Compositor",
                                                 [ROW_INPUT] = "Input",
                                                 [ROW_MEASURES] = "Measures",
                                                 [ROW_MAIN] = "Main thread",
                                                 [ROW_FUNCTIONS] = "Functions",
                                                 [ROW_THREADS] = "",
                                                 [ROW_FRAME_TIMES] = "Frame time",
                                                 [ROW_COSTLIEST] = "Most time",
                                                 [ROW_LEGEND] = ""};
    return row == ROW_FRAMES && heights->rows[ROW_COMPOSITOR] > 0 ? "Page frames" : names[row];
}

// The lines of the axis stop above the rows that are text.
static rect grid_of(rect plot, const row_heights *heights) {
    for (timeline_row row = ROW_COSTLIEST; row < ROW_COUNT; row++) {
        plot.h -= heights->rows[row] > 0 ? heights->rows[row] + heights->gap : 0;
    }
    return (rect){plot.x, plot.y - 6, plot.w, plot.h + 6};
}

void paint_timeline(painter *p, rect panel, const timeline *timeline) {
    paint_panel(p, panel, timeline->title ? timeline->title : "Timeline");
    rect plot = timeline_plot(panel);
    time_axis axis = {timeline->from, timeline->to, timeline->now, plot.x, plot.w};
    // A page's worker that has scrolled out of sight gives its row back. Node's pool keeps its own.
    threads others = {timeline->record, timeline->has_frames ? axis.from : 0, axis.now};
    size_t thread_count = count_threads(&others);
    if (thread_count == 0 && timeline->expects_worker) {
        thread_count = 1;
    }
    row_heights heights = timeline_share_height(timeline, plot.h, thread_count);
    rect ticks = panel_title_row(panel);
    rect_cut_left(&ticks, NAMES - 20);
    paint_axis(p, &axis, 0, ticks, grid_of(plot, &heights));

    rect outer = draw_clip(p->list, rect_inset(plot, 0, -4));
    unsigned missing = ll_record_missing(timeline->record);
    for (timeline_row row = 0; row < ROW_COUNT; row++) {
        rect area = rect_cut_top(&plot, heights.rows[row]);
        if (area.h < 8) {
            continue;
        }
        rect_cut_top(&plot, heights.gap);
        if (row == ROW_THREADS) {
            paint_other_threads(p, &axis, area, &others, heights.thread_rows);
            continue;
        }
        name_row(p, area, name_of(row, &heights));
        if (!paint_if_missing(p, area, row, missing)) {
            paint_row(p, &axis, area, row, timeline);
        }
    }
    p->list->clip = outer;
}
