#include "render/views/timeline/heights.h"

#include "loop/memory.h"
#include "loop/metrics.h"
#include "render/views/timeline/rows.h"

static const float WIDE_GAP = 7, NARROW_GAP = 4, LEGEND = 18;

// ---- Tasks, frames and input alone: the rows grow in proportion.

static void add_threads(row_heights *heights, float count, float each) {
    heights->thread_rows = (size_t)count;
    heights->rows[ROW_THREADS] = fmaxf(0, count * (each + heights->gap) - heights->gap);
}

static row_heights share_for_page(float height, float threads) {
    row_heights heights = {.gap = WIDE_GAP};
    if (height >= 300) {
        heights.rows[ROW_LEGEND] = LEGEND;
        height -= LEGEND + WIDE_GAP;
    }
    float count = fminf(threads, fmaxf(1, floorf((height - 130) / (THREAD_ROW + WIDE_GAP))));
    float each = floorf(clamp(height * 0.07F, THREAD_ROW, 40));
    each = count * each > height / 3 ? THREAD_ROW : each;
    add_threads(&heights, count, each);
    float room = height - count * (each + WIDE_GAP) - 3 * WIDE_GAP;
    float *rows = heights.rows;
    rows[ROW_FRAMES] = floorf(clamp(room * 0.13F, 16, 80));
    rows[ROW_INPUT] = floorf(clamp(room * 0.21F, 20, 110));
    rows[ROW_MAIN] = floorf(clamp(room * 0.3F, room > 130 ? 44 : 24, 200));
    float rest = room - rows[ROW_FRAMES] - rows[ROW_INPUT] - rows[ROW_MAIN];
    rows[ROW_FRAME_TIMES] = rest >= 16 ? floorf(rest) : 0;
    return heights;
}

static row_heights share_for_node(float height, float threads) {
    row_heights heights = {.gap = NARROW_GAP};
    float pitch = THREAD_ROW + NARROW_GAP;
    float main = threads > 0 ? fminf(fmaxf(height * 0.26F, 44), height - threads * pitch) : height;
    heights.rows[ROW_MAIN] = floorf(clamp(main, THREAD_ROW + 3, 130));
    float rest = height - heights.rows[ROW_MAIN];
    float count = fminf(threads, floorf(rest / pitch));
    if (count > 0) {
        add_threads(&heights, count, clamp(floorf(rest / count) - NARROW_GAP, THREAD_ROW, 40));
    }
    return heights;
}

// ---- With more to show than fits: the rows take turns, the most telling first.

// A row gets this much more, if it is wanted and there is room.
static const struct {
    timeline_row row;
    float height;
} turns[] = {
    {ROW_MAIN, 22},
    {ROW_FRAMES, 17},
    {ROW_FUNCTIONS, FUNCTION_LANE - 2},
    {ROW_INPUT, 19},
    {ROW_FUNCTIONS, FUNCTION_LANE},
    {ROW_COMPOSITOR, 15},
    {ROW_THREADS, 19},
    {ROW_FUNCTIONS, FUNCTION_LANE},
    {ROW_COSTLIEST, 20},
    {ROW_MEASURES, MEASURE_LANE - 2},
    {ROW_LEGEND, 18},
    {ROW_FUNCTIONS, FUNCTION_LANE},
    {ROW_MAIN, 20},
    {ROW_FILMSTRIP, 48},
    {ROW_FRAME_TIMES, 26},
    {ROW_MEASURES, MEASURE_LANE},
    {ROW_FUNCTIONS, FUNCTION_LANE},
    {ROW_THREADS, 23},
    {ROW_THREADS, 23},
    {ROW_THREADS, 23},
    {ROW_FILMSTRIP, 20},
    {ROW_FUNCTIONS, FUNCTION_LANE},
    {ROW_COSTLIEST, 8},
    {ROW_FRAMES, 5},
    {ROW_INPUT, 14},
    {ROW_MAIN, 8},
    {ROW_MEASURES, MEASURE_LANE},
    {ROW_FUNCTIONS, 4 * FUNCTION_LANE},
    {ROW_MEASURES, MEASURE_LANE},
    {ROW_FILMSTRIP, 32},
    {ROW_FRAME_TIMES, 14},
};

// Rows that can use any height share what the turns have left.
static void share_rest(row_heights *heights, float rest) {
    static const float with_stacks[ROW_COUNT] = {[ROW_FUNCTIONS] = 1};
    static const float without[ROW_COUNT] = {
        [ROW_FRAMES] = 0.1F, [ROW_INPUT] = 0.15F, [ROW_MAIN] = 0.4F, [ROW_FRAME_TIMES] = 0.35F};
    const float *shares =
        heights->rows[ROW_FUNCTIONS] > 2 * FUNCTION_LANE - 4 ? with_stacks : without;
    for (size_t row = 0; row < ROW_COUNT; row++) {
        heights->rows[row] += heights->rows[row] > 0 ? floorf(rest * shares[row]) : 0;
    }
}

static row_heights share_by_turns(const float most[ROW_COUNT], float height) {
    row_heights heights = {.gap = height < 400 ? NARROW_GAP : NARROW_GAP + 2};
    float rest = height + heights.gap;
    for (size_t i = 0; i < LL_COUNT(turns); i++) {
        float *row = &heights.rows[turns[i].row];
        float cost = turns[i].height + (*row == 0 ? heights.gap : 0);
        bool is_in_turn = *row > 0 || turns[i].height >= 15; // a top-up makes no row by itself
        if (*row < most[turns[i].row] && cost <= rest && is_in_turn) {
            *row += turns[i].height;
            rest -= cost;
            heights.thread_rows += turns[i].row == ROW_THREADS;
        }
    }
    share_rest(&heights, rest);
    return heights;
}

static float all_if(bool wanted) {
    return wanted ? INFINITY : 0;
}

row_heights timeline_share_height(const timeline *timeline, float height, size_t other_threads) {
    ll_record *record = timeline->record;
    ll_metrics metrics = ll_record_metrics(record, timeline->now);
    bool has_stacks = timeline->expects_stacks || ll_track_has_stacks(ll_record_main_track(record));
    size_t measure_lanes = ll_record_measure_use(record).lanes;
    measure_lanes += measure_lanes == 0 && timeline->expects_measures;
    bool has_screenshots = ll_record_screenshots_until(record, LL_NEVER) > 0;
    bool has_compositor = metrics.compositor_only > 0 || metrics.partial > 0;
    bool has_more = has_stacks || measure_lanes || has_screenshots || has_compositor;
    if (!metrics.missing && (timeline->is_brief || !has_more)) {
        return timeline->has_frames ? share_for_page(height, (float)other_threads)
                                    : share_for_node(height, (float)other_threads);
    }
    bool knows_frames = timeline->has_frames && !(metrics.missing & LL_MISSING_FRAMES);
    float notice = metrics.missing & LL_MISSING_STACKS ? FUNCTION_LANE - 2 : 0;
    const float most[ROW_COUNT] = {
        [ROW_FILMSTRIP] = all_if(has_screenshots),
        [ROW_FRAMES] = all_if(timeline->has_frames),
        [ROW_COMPOSITOR] = all_if(has_compositor),
        [ROW_INPUT] = all_if(timeline->has_frames),
        [ROW_MEASURES] = (float)measure_lanes * MEASURE_LANE - 2,
        [ROW_MAIN] = INFINITY,
        [ROW_FUNCTIONS] = has_stacks ? INFINITY : notice,
        [ROW_THREADS] = (float)other_threads * (THREAD_ROW + NARROW_GAP) - NARROW_GAP,
        [ROW_FRAME_TIMES] = all_if(knows_frames),
        [ROW_COSTLIEST] = all_if(has_stacks && !timeline->costliest_elsewhere),
        [ROW_LEGEND] = INFINITY,
    };
    return share_by_turns(most, height);
}
