// Which frames were presented and which dropped. The dropped ones are those of DevTools' Frames
// track:
// - a frame that the compositor drew without the main thread's part is dropped;
// - a frame counts only once a later one is settled;
// - a draw settles its frame, unless the compositor is waiting for the main thread's commit.
// Of the rest, a frame is the page's if a commit of the page's was activated since the last draw.
#include <math.h>
#include <stdlib.h>

#include "app/trace/read/passes.h"
#include "loop/memory.h"

enum { USUAL_HZ = 60, HIGHEST_HZ = 1000, REACH = 256 }; // how far back an event finds its frame

typedef struct {
    uint64_t number;
    ll_time start;
    ll_time missed_before; // how much of the time since the last frame the compositor missed
    bool dropped;
    bool drawn;
    bool compositor_only;
} frame;

typedef struct {
    frame *items;
    size_t count;
    size_t settled; // those before have been drawn or passed over
    ll_time missed; // since the last frame
    bool awaits_commit;
    bool committed;
    bool has_inactive_commit, has_undrawn_commit;
    bool tells_activations; // else a commit is taken to be active at once
    frame_rules rules;
} frames;

static frame *find_unsettled(const frames *all, uint64_t number) {
    for (size_t i = all->count; i > all->settled && all->count - i < REACH; i--) {
        if (all->items[i - 1].number == number) {
            return &all->items[i - 1];
        }
    }
    return NULL;
}

static void draw(frames *all, frame *drawn, const trace_entry *event) {
    drawn->drawn = true;
    if (!drawn->dropped) {
        drawn->compositor_only =
            all->rules.is_looplab_trace ? event->compositor_only : !all->has_undrawn_commit;
        all->has_undrawn_commit = false;
    }
    if (all->committed || !all->awaits_commit) {
        all->settled = (size_t)(drawn - all->items) + 1;
    }
}

static void activate(frames *all) {
    all->has_undrawn_commit |= all->has_inactive_commit;
    all->has_inactive_commit = false;
}

static void follow(frames *all, const trace_entry *event) {
    frame *known = find_unsettled(all, event->id);
    switch (event->kind) {
    case EVENT_BEGIN_FRAME:
    case EVENT_DROPPED_FRAME:
        if (!known) {
            known = &all->items[all->count++];
            *known =
                (frame){.number = event->id, .start = event->start, .missed_before = all->missed};
            all->missed = 0;
        }
        if (event->kind == EVENT_DROPPED_FRAME) {
            known->dropped = true;
            known->compositor_only = event->compositor_only;
        }
        break;
    case EVENT_DRAW_FRAME:
        if (known) {
            draw(all, known, event);
        }
        all->committed = false;
        break;
    case EVENT_MISSED_FRAMES:
        all->missed = ll_time_min(all->missed + event->end - event->start, event->end);
        break;
    case EVENT_REQUEST_MAIN_FRAME:
        all->awaits_commit = true;
        break;
    case EVENT_ACTIVATE:
        activate(all);
        break;
    default: // a commit
        all->awaits_commit = false;
        all->committed = all->has_inactive_commit = true;
        if (!all->tells_activations) {
            activate(all);
        }
    }
}

static int compare_times(const void *a, const void *b) {
    return LL_COMPARE(*(const ll_time *)a, *(const ll_time *)b);
}

// From the middle half of the gaps between consecutive frames, to a whole number.
static double refresh_rate(const frames *all) {
    ll_time *gaps = ll_alloc(all->count, sizeof *gaps);
    size_t count = 0;
    for (size_t i = 1; i < all->count; i++) {
        if (all->items[i].number == all->items[i - 1].number + 1) {
            gaps[count++] = all->items[i].start - all->items[i - 1].start;
        }
    }
    qsort(gaps, count, sizeof *gaps, compare_times);
    double sum = 0;
    double used = 0;
    for (size_t i = count / 4; i < count - count / 4; i++) {
        sum += (double)gaps[i];
        used++;
    }
    free(gaps);
    double hz = sum > 0 ? round((double)LL_SECOND * used / sum) : 0;
    return hz >= 1 && hz <= HIGHEST_HZ ? hz : USUAL_HZ;
}

static bool lies_in_long_task(ll_record *record, ll_time start, ll_time end) {
    ll_spans tasks = ll_record_long_tasks(record, (ll_range){start, start, end + LL_LONG_TASK, 0});
    bool inside = tasks.count > 0 && tasks.items[0].end >= end;
    free(tasks.items);
    return inside;
}

// Idle time ends a freeze, and a vsync that the compositor missed does not.
static void record_pause(ll_record *record, ll_time from, ll_time to, ll_time missed_time,
                         ll_time interval) {
    ll_time idle_until = ll_time_max(from, to - missed_time);
    if (idle_until - from > interval / 2) {
        ll_record_add_frames(record, (ll_frame_run){from, idle_until, 1, LL_FRAME_IDLE});
        from = idle_until;
    }
    ll_time missed = missed_time ? (to - from + interval / 2) / interval : 0;
    if (missed > 0) {
        ll_record_add_frames(record, (ll_frame_run){from, to, (uint64_t)missed, LL_FRAME_MISSED});
    }
}

static ll_frame_outcome outcome_of(ll_record *record, const frame *frame, ll_time end) {
    if (frame->dropped) {
        return frame->compositor_only ? LL_FRAME_PARTIAL : LL_FRAME_DROPPED;
    }
    if (!frame->compositor_only) {
        return LL_FRAME_PRESENTED;
    }
    return lies_in_long_task(record, frame->start, end) ? LL_FRAME_FROZEN : LL_FRAME_COMPOSITED;
}

static void record_frames(ll_record *record, const frames *all, ll_time interval) {
    ll_time last_end = all->rules.goes_on && all->count > 0 ? all->items[0].start : 0;
    bool was_late = false;
    size_t counted = all->rules.goes_on ? all->count : all->settled;
    for (size_t i = 0; i + 1 < counted; i++) {
        const frame *frame = &all->items[i];
        if (!frame->dropped && !frame->drawn) {
            continue;
        }
        // On a busy machine the compositor falls silent now and then, and the freeze goes on.
        bool still_frozen = was_late && frame->start - last_end > interval / 2 &&
                            lies_in_long_task(record, last_end, frame->start);
        record_pause(record, last_end, frame->start,
                     still_frozen ? frame->start - last_end : frame->missed_before, interval);
        ll_time next = frame[1].start;
        last_end = next - frame->start < interval * 3 / 2 ? next : frame->start + interval;
        ll_frame_outcome outcome = outcome_of(record, frame, last_end);
        ll_record_add_frames(record, (ll_frame_run){frame->start, last_end, 1, outcome});
        was_late = ll_frame_is_late(outcome);
    }
}

double profile_add_frames(ll_record *record, const trace_entries *entries, frame_rules rules) {
    frames all = {.items = ll_alloc(entries->count, sizeof *all.items), .rules = rules};
    for (size_t i = 0; i < entries->count; i++) {
        all.tells_activations |= entries->items[i].kind == EVENT_ACTIVATE;
    }
    for (size_t i = 0; i < entries->count; i++) {
        follow(&all, &entries->items[i]);
    }
    double hz = refresh_rate(&all);
    record_frames(record, &all, llround((double)LL_SECOND / hz));
    free(all.items);
    return hz;
}
