#include "render/views/timeline/timeline.h"

#include "render/views/timeline/rows.h"

static const float NAMES = 98, ROW_GAP = 7, THREAD_ROW = 19;

rect timeline_plot(rect panel) {
    rect plot = rect_inset(panel, MARGIN, 0);
    rect_cut_left(&plot, NAMES);
    rect_cut_top(&plot, 40);
    rect_cut_bottom(&plot, 12);
    return plot;
}

// Thin rows stand closer together.
static float gap_after(float height) {
    return height < 2 * THREAD_ROW ? 4 : ROW_GAP;
}

static rect next_row(painter *p, rect *plot, float height, const char *name) {
    rect row = rect_cut_top(plot, floorf(height));
    rect_cut_top(plot, gap_after(height));
    rect outer = p->list->clip;
    p->list->clip = (rect){row.x - NAMES, row.y - ROW_GAP, NAMES, row.h + 2 * ROW_GAP};
    paint_text(p, (rect){row.x - NAMES, row.y, NAMES - 6, row.h},
               pen_of(FACE_SANS, TEXT_BODY, p->theme->muted), name);
    p->list->clip = outer;
    return row;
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
        paint_text(p, rect_inset(row, 6, 0), pen_of(FACE_SANS, TEXT_SMALL, p->theme->muted),
                   "not shown");
        return;
    }
    row.h = pitch - 1;
    for (ll_track *track = NULL; count-- > 0 && (track = next_thread(set, &index));
         row.y += pitch) {
        paint_track_row(p, axis, row, track);
    }
}

static void paint_other_threads(painter *p, const time_axis *axis, rect *plot, const threads *set,
                                size_t rows, float height) {
    size_t left = count_threads(set);
    ll_track *track = NULL;
    for (size_t index = 0; rows > 0 && left > 0 && (track = next_thread(set, &index));) {
        if (rows == 1 && left > 1) {
            rect row = next_row(p, plot, height, label_count(left, "thread").text);
            paint_remaining_threads(p, axis, row, set, index - 1, left);
            return;
        }
        paint_track_row(p, axis, next_row(p, plot, height, ll_track_name(track)), track);
        rows--;
        left--;
    }
}

static void paint_browser_rows(painter *p, const time_axis *axis, rect plot, ll_record *record) {
    float room_for_threads = floorf((plot.h - 130) / (THREAD_ROW + ROW_GAP));
    // A worker that has scrolled out of sight gives its row back.
    threads workers = {record, axis->from, axis->now};
    float rows = fminf((float)count_threads(&workers), fmaxf(1, room_for_threads));
    float thread_height = clamp(plot.h * 0.07F, THREAD_ROW, 40);
    thread_height = rows * thread_height > plot.h / 3 ? THREAD_ROW : thread_height;
    float room = plot.h - rows * (thread_height + ROW_GAP) - 3 * ROW_GAP;
    paint_frames_row(p, axis, next_row(p, &plot, clamp(room * 0.13F, 16, 80), "Frames"), record);
    paint_input_row(p, axis, next_row(p, &plot, clamp(room * 0.21F, 20, 110), "Input"), record,
                    true);
    rect main = next_row(p, &plot, clamp(room * 0.3F, room > 130 ? 44 : 24, 200), "Main thread");
    paint_track_row(p, axis, main, ll_record_main_track(record));
    paint_other_threads(p, axis, &plot, &workers, (size_t)rows, thread_height);
    if (plot.h >= 16) {
        paint_frame_times_row(p, axis, next_row(p, &plot, plot.h, "Frame time"), record);
    }
}

static void paint_node_rows(painter *p, const time_axis *axis, rect plot, ll_record *record) {
    threads all = {record, 0, axis->now};
    float others = (float)count_threads(&all);
    float pitch = THREAD_ROW + gap_after(THREAD_ROW);
    float main = others > 0 ? fminf(fmaxf(plot.h * 0.26F, 44), plot.h - others * pitch) : plot.h;
    paint_track_row(p, axis, next_row(p, &plot, clamp(main, THREAD_ROW + 3, 130), "Main thread"),
                    ll_record_main_track(record));
    float rows = fminf(others, floorf((plot.h + gap_after(THREAD_ROW)) / pitch));
    if (rows > 0) {
        paint_other_threads(p, axis, &plot, &all, (size_t)rows,
                            clamp((plot.h + ROW_GAP) / rows - ROW_GAP, THREAD_ROW, 40));
    }
}

void paint_timeline(painter *p, rect panel, const timeline *timeline) {
    paint_panel(p, panel, timeline->title ? timeline->title : "Timeline");
    rect plot = timeline_plot(panel);
    time_axis axis = {timeline->from, timeline->to, timeline->now, plot.x, plot.w};
    rect ticks = panel_title_row(panel);
    rect_cut_left(&ticks, NAMES - 20);
    paint_axis(p, &axis, 0, ticks, (rect){plot.x, plot.y - 6, plot.w, plot.h + 6});
    rect outer = draw_clip(p->list, rect_inset(plot, 0, -4));
    (timeline->has_frames ? paint_browser_rows : paint_node_rows)(p, &axis, plot, timeline->record);
    p->list->clip = outer;
}
