// The live view's loop: a small ring, and a row for each queue that holds something.
#include "loop/memory.h"
#include "render/views/live/scene.h"
#include "render/views/node/gauge.h"

static const float TITLE_WIDTH = 104, LEAST_ROW = 22, LEAST_RING = 118;

// In the order in which they are drawn. Where there is too little room, the highest ranks stay.
typedef struct {
    loop_lane_name lane;
    unsigned rank;
    loop_station station; // of Node's, whose name it has
} queue_row;

static const queue_row browser_rows[] = {
    {LANE_OF_MICROTASKS, 0},     {LANE_OF_INPUT, 1},           {LANE_OF_TIMERS, 2},
    {LANE_OF_MESSAGES, 6},       {LANE_OF_POSTED_TASKS, 7},    {LANE_OF_OTHER_TASKS, 3},
    {LANE_OF_IDLE_CALLBACKS, 8}, {LANE_OF_FRAME_CALLBACKS, 4}, {LANE_OF_WAITING, 5}};

static const queue_row node_rows[] = {{LANE_OF_TICKS, 0},
                                      {LANE_OF_MICROTASKS, 1},
                                      {LANE_OF_TIMERS, 2, STATION_TIMERS},
                                      {LANE_OF_PENDING, 7, STATION_PENDING},
                                      {LANE_OF_POLL, 3, STATION_POLL},
                                      {LANE_OF_CHECK, 4, STATION_CHECK},
                                      {LANE_OF_CLOSE, 6, STATION_CLOSE},
                                      {LANE_OF_WAITING, 5}};

label scene_pace(const live_scene *scene) {
    if (scene->paused) {
        return label_of("paused");
    }
    if (scene->speed >= 1 || scene->speed <= 0) {
        return (label){""};
    }
    return label_of(scene->by_phase ? "1/%.0f, phase by phase" : "1/%.3g speed", 1 / scene->speed);
}

void scene_describe_loop(const live_scene *scene, lane_set lanes, loop_state *state) {
    loop_pace pace = scene->is_moving ? LOOP_RUNNING : LOOP_STILL;
    if (scene->paused || scene->speed < 1 || scene->ended) {
        pace = LOOP_EXACT;
    }
    loop_describe(state, scene->timeline.record, &scene->status, !scene->timeline.has_frames, pace,
                  lanes);
}

static void paint_title(painter *p, rect *row, const char *title, bool is_current) {
    rect cell = rect_cut_left(row, TITLE_WIDTH);
    pen pen = pen_of(FACE_SANS, TEXT_BODY, is_current ? p->theme->on_fill : p->theme->muted);
    if (is_current) {
        rect mark = {cell.x - 6, cell.y + 1, text_width(p, pen.font, title) + 12, cell.h - 2};
        draw_box(p->list, rect_middle(mark, fminf(mark.h, CHIP_HEIGHT)), 5,
                 paint_hue(p, HUE_TASK).fill);
    }
    paint_text(p, cell, pen, title);
}

// The innermost call matters most, so the outer ones give way.
static void paint_running(painter *p, rect row, const loop_state *state) {
    pen quiet = pen_of(FACE_SANS, TEXT_BODY, p->theme->muted);
    paint_title(p, &row, "Running", false);
    if (state->ring.is_blurred) {
        double percent = 100 * (1 - (double)state->asleep);
        paint_text(
            p, row, pen_of(FACE_SANS_BOLD, TEXT_BODY, p->theme->text),
            label_of("%s%.0f%% of the time", percent < 0.5 ? "<" : "", fmax(1, percent)).text);
        return;
    }
    if (state->stack_count == 0) {
        paint_text(p, row, quiet, "nothing");
        return;
    }
    size_t first = state->stack_count - 1;
    float width = chip_width(p, state->stack[first].text.text, true);
    while (first > 0 &&
           (width += chip_width(p, state->stack[first - 1].text.text, true) + 6) <= row.w) {
        first--;
    }
    for (size_t i = first; i < state->stack_count; i++) {
        paint_chip(p, &row, state->stack[i].hue, true, state->stack[i].text.text);
    }
}

static void paint_queue(painter *p, rect row, const loop_state *state, const queue_row *queue) {
    const loop_lane *lane = &state->lanes[queue->lane];
    const ring_state *ring = &state->ring;
    paint_title(p, &row, lane->title,
                ring->is_node && !ring->is_blurred && ring->place.station == queue->station);
    label texts[LOOP_LANE_CARDS];
    for (size_t i = 0; i < lane->listed; i++) {
        texts[i] = lane->cards[i].text;
    }
    if (lane->count > 0) {
        paint_chips(p, rect_inset(row, 0, 1), lane->hue, texts, lane->listed, lane->count);
    } else if (*lane->traffic.text) {
        paint_text(p, row, pen_of(FACE_SANS, TEXT_BODY, paint_hue(p, lane->hue).ink),
                   lane->traffic.text);
    } else {
        draw_box(p->list, rect_middle((rect){row.x, row.y, 14, row.h}, 2), 1, p->theme->rule);
    }
}

// The rows depend on the room alone, so that they stay where they are.
static void paint_rows(painter *p, rect area, const loop_state *state, size_t room) {
    const queue_row *rows = state->ring.is_node ? node_rows : browser_rows;
    size_t count = state->ring.is_node ? LL_COUNT(node_rows) : LL_COUNT(browser_rows);
    const queue_row *shown[LL_COUNT(browser_rows)];
    size_t shown_count = 0;
    for (const queue_row *row = rows; row < rows + count; row++) {
        if (row->rank < room && state->shown & lane_bit(row->lane)) {
            shown[shown_count++] = row;
        }
    }
    float pitch = fminf(floorf(area.h / (float)(shown_count + 1)), 40);
    paint_running(p, rect_cut_top(&area, pitch), state);
    for (size_t i = 0; i < shown_count; i++) {
        paint_queue(p, rect_cut_top(&area, pitch), state, shown[i]);
    }
}

static void paint_delay(painter *p, rect gauge, const live_scene *scene) {
    rect name = rect_cut_left(&gauge, TITLE_WIDTH);
    name = (rect){name.x, name.y + 26, name.w, 20};
    paint_title(p, &name, "Loop delay", false);
    ll_track *track = ll_record_main_track(scene->timeline.record);
    paint_delay_gauge(p, gauge, ll_track_delay(track, 0.5, scene->status.now),
                      ll_track_delay(track, 0.99, scene->status.now));
}

static label describe_round(const ll_status *status) {
    if (status->phase == LL_PHASE_SCRIPT) {
        return label_of("the main script runs before any phase");
    }
    if (status->phase == LL_PHASE_EXIT) {
        return label_of("nothing keeps it alive");
    }
    if (status->phase == LL_PHASE_NONE) {
        return (label){""};
    }
    return status->rounds == 0 ? label_of("timers once, before the first round")
                               : label_of("round %s", label_number(status->rounds).text);
}

static void paint_heading(painter *p, rect panel, const live_scene *scene) {
    rect row = panel_title_row(panel);
    label pace = scene_pace(scene);
    if (*pace.text) {
        rect chip = rect_cut_right(&row, chip_width(p, pace.text, true));
        paint_chip(p, &chip, HUE_NEUTRAL, true, pace.text);
        rect_cut_right(&row, PANEL_GAP);
    }
    rect_cut_left(&row, 100);
    paint_text(p, row, (pen){{FACE_SANS, TEXT_BODY}, p->theme->muted, ALIGN_RIGHT},
               describe_round(&scene->status).text);
}

void paint_loop_panel(painter *p, rect panel, const live_scene *scene) {
    rect area = paint_panel(p, panel, "Event loop");
    area.h += 8;
    paint_heading(p, panel, scene);
    bool is_wide = area.w > (scene->timeline.has_frames ? 680 : 560) && area.w > 1.5F * area.h;
    if (!scene->timeline.has_frames &&
        area.h >= GAUGE_LEAST_HEIGHT + (is_wide ? 7 * LEAST_ROW : 290)) {
        paint_delay(p, rect_cut_bottom(&area, GAUGE_LEAST_HEIGHT + 2), scene);
    }
    rect ring = {0};
    if (is_wide) {
        ring = rect_cut_left(&area, floorf(area.w * 0.52F));
        rect_cut_left(&area, MARGIN);
    } else {
        float height = clamp(area.h - 7 * LEAST_ROW, LEAST_RING, area.h * 0.6F);
        ring = rect_cut_top(&area, floorf(height));
    }
    size_t room = (size_t)fmaxf(0, area.h / LEAST_ROW - 1);
    loop_state state;
    scene_describe_loop(scene, room >= LL_COUNT(browser_rows) ? scene->needs.lanes : USUAL_LANES,
                        &state);
    paint_rows(p, area, &state, room);
    ring_motion still = {0};
    ring_motion *motion = scene->motion ? scene->motion : &still;
    paint_compact_ring(p, ring, &state.ring, ring_follow(motion, &state.ring, scene->seconds));
}
