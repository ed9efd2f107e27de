// Node's phases from top to bottom, each beside its queue; what runs between their callbacks; and
// the loop's delay.
#include "render/views/live/node.h"

#include "loop/memory.h"
#include "render/views/live/queues.h"
#include "render/views/node/gauge.h"

static const float PILL_WIDTH = 88, RETURN_WIDTH = 18;

static const struct {
    const char *name;
    ll_phase phase;
    unsigned count;
    ll_queue queues[3];
} phases[] = {
    {"Timers", LL_PHASE_TIMERS, 1, {LL_QUEUE_TIMER}},
    {"Pending", LL_PHASE_PENDING, 1, {LL_QUEUE_PENDING}},
    {"Poll", LL_PHASE_POLL, 3, {LL_QUEUE_POLL, LL_QUEUE_MESSAGE, LL_QUEUE_PLATFORM}},
    {"Check", LL_PHASE_CHECK, 1, {LL_QUEUE_CHECK}},
    {"Close", LL_PHASE_CLOSE, 1, {LL_QUEUE_CLOSE}},
};

// The way from the last phase back up to the first.
static void paint_return(painter *p, rect gutter, float pitch) {
    color ink = p->theme->muted;
    rect path = {gutter.x, gutter.y + pitch / 2 - 1, 40, gutter.h - pitch + 2};
    rect outer = draw_clip(p->list, (rect){gutter.x, gutter.y, gutter.w - 4, gutter.h});
    draw_outline(p->list, path, 9, 2, ink);
    p->list->clip = outer;
    point tip = {rect_right(gutter) - 3, path.y + 1};
    draw_line(p->list, (point){tip.x - 4, tip.y - 4}, tip, 2, ink);
    draw_line(p->list, (point){tip.x - 4, tip.y + 4}, tip, 2, ink);
}

static void paint_phase_rows(painter *p, rect area, float pitch, const ll_status *status) {
    size_t count = LL_COUNT(phases);
    area.h = pitch * (float)count;
    paint_return(p, rect_cut_left(&area, RETURN_WIDTH), pitch);
    for (size_t i = 0; i < count; i++) {
        rect row = rect_inset(rect_cut_top(&area, pitch), 0, clamp(pitch * 0.08F, 1, 4));
        bool current = status->phase == phases[i].phase;
        phase_pill pill = {phases[i].name, current && !status->depth ? HUE_NEUTRAL : HUE_TASK,
                           current, 0};
        paint_phases(p, rect_cut_left(&row, PILL_WIDTH), &pill, 1);
        rect_cut_left(&row, 10);
        paint_queue_row(p, row, status, HUE_TASK, phases[i].queues, phases[i].count);
    }
}

static void paint_between_rows(painter *p, rect area, float pitch, const ll_status *status) {
    static const ll_queue ticks = LL_QUEUE_TICK;
    static const ll_queue microtasks = LL_QUEUE_MICROTASK;
    paint_running_row(p, paint_row_name(p, rect_cut_top(&area, pitch), "Running"), status);
    paint_waiting_row(p, paint_row_name(p, rect_cut_top(&area, pitch), "Waiting"), status);
    paint_text(p, rect_cut_top(&area, pitch), pen_of(FACE_SANS_BOLD, TEXT_SMALL, p->theme->muted),
               "After every callback, in order:");
    paint_queue_row(p, paint_row_name(p, rect_cut_top(&area, pitch), "nextTick"), status,
                    HUE_MICROTASK, &ticks, 1);
    paint_queue_row(p, paint_row_name(p, rect_cut_top(&area, pitch), "Microtasks"), status,
                    HUE_MICROTASK, &microtasks, 1);
}

static label describe_place(const ll_status *status) {
    if (status->phase == LL_PHASE_SCRIPT) {
        return label_of("the main script runs before any phase");
    }
    if (status->phase == LL_PHASE_EXIT) {
        return label_of("nothing keeps it alive");
    }
    bool asleep = status->phase == LL_PHASE_POLL && status->depth == 0;
    return status->rounds == 0 ? label_of("timers once, before the first round")
                               : label_of("%sround %s", asleep ? "asleep in poll, " : "",
                                          label_number(status->rounds).text);
}

void paint_node_panel(painter *p, rect panel, const live_scene *scene) {
    const ll_status *status = &scene->status;
    rect area = paint_panel(p, panel, "Event loop");
    rect title = paint_pace(p, panel, scene);
    rect_cut_left(&title, 100);
    paint_text(p, title, (pen){{FACE_SANS, TEXT_BODY}, p->theme->muted, ALIGN_RIGHT},
               describe_place(status).text);

    area.h += 6;
    if (area.h >= 5 * 22 + GAUGE_LEAST_HEIGHT) {
        rect gauge = rect_cut_bottom(&area, area.h > 240 ? GAUGE_HEIGHT + 4 : GAUGE_LEAST_HEIGHT);
        rect name = rect_cut_left(&gauge, RETURN_WIDTH + PILL_WIDTH + 10);
        name = (rect){name.x, name.y + 26, name.w, gauge.h > GAUGE_HEIGHT ? 25 : 20};
        paint_row_name(p, name, "Loop delay");
        ll_track *track = ll_record_main_track(scene->timeline.record);
        paint_delay_gauge(p, gauge, ll_track_delay(track, 0.5, status->now),
                          ll_track_delay(track, 0.99, status->now));
    }
    float pitch = fminf(floorf((area.h - 4) / 5), 56);
    rect left = rect_cut_left(&area, floorf(area.w / 2 - 16));
    rect rule = rect_cut_left(&area, MARGIN);
    draw_box(p->list, (rect){rule.x, rule.y + 2, 1, 5 * pitch - 4}, 0, p->theme->rule);
    left.w -= 10;
    paint_phase_rows(p, left, pitch, status);
    paint_between_rows(p, area, pitch, status);
}
