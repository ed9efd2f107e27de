// What became of each refresh interval, until the trace can say. Two things are seen live: the
// pictures that the compositor presents, and the page's calls of requestAnimationFrame.
#include "app/real/chromium/tab.h"
#include "loop/memory.h"

enum { KEPT = 8, FRAMES_OF_ANIMATION = 4 };

// An interval in which nothing was seen stays open this long, as a long task takes time to show.
#define DOUBT (4 * TAB_INTERVAL)
#define SATURATED 0.85

// When each was seen, oldest first, until an interval claims it.
typedef struct {
    ll_time times[KEPT];
    size_t count;
} sightings;

struct tab_frames {
    ll_time judged_until;
    sightings pictures, animation_frames;
    size_t frames_in_a_row; // up to the last interval that the page was free to draw
    bool was_animating;     // by requestAnimationFrame, in that interval
};

tab_frames *frames_create(void) {
    return ll_alloc(1, sizeof(tab_frames));
}

static void drop_oldest(sightings *seen) {
    memmove(seen->times, seen->times + 1, --seen->count * sizeof *seen->times);
}

static void add_sighting(tab *self, sightings *seen) {
    if (!self->time_runs) {
        return;
    }
    if (seen->count == KEPT) {
        drop_oldest(seen);
    }
    seen->times[seen->count++] = tab_now(self);
}

void frames_note_picture(tab *self) {
    add_sighting(self, &self->frames->pictures);
}

void frames_note_animation_frame(tab *self) {
    add_sighting(self, &self->frames->animation_frames);
}

// They travel unevenly, so one may count for the interval before its own or the two after.
static bool has_sighting(sightings *seen, ll_time start) {
    while (seen->count > 0 && seen->times[0] < start - 2 * TAB_INTERVAL) {
        drop_oldest(seen);
    }
    return seen->count > 0 && seen->times[0] < start + 2 * TAB_INTERVAL;
}

static ll_frame_outcome judge(tab *self, ll_time start, bool has_picture,
                              bool has_animation_frame) {
    const tab_frames *frames = self->frames;
    if (heartbeat_was_blocked(self, start, start + TAB_INTERVAL)) {
        if (has_picture) {
            return frames->was_animating ? LL_FRAME_PARTIAL : LL_FRAME_FROZEN;
        }
        return frames->frames_in_a_row > 0 || input_is_waiting(self) ? LL_FRAME_DROPPED
                                                                     : LL_FRAME_IDLE;
    }
    if (has_animation_frame) {
        return LL_FRAME_PRESENTED;
    }
    bool is_saturated = heartbeat_load(self) > SATURATED;
    if (has_picture) {
        return is_saturated && frames->was_animating ? LL_FRAME_PARTIAL : LL_FRAME_PRESENTED;
    }
    // A page that showed a key and then works in slices owes no frame. An animation does.
    bool owes_frame = frames->was_animating || frames->frames_in_a_row >= FRAMES_OF_ANIMATION;
    return is_saturated && owes_frame ? LL_FRAME_DROPPED : LL_FRAME_IDLE;
}

// False if it is too soon to tell.
static bool judge_next_interval(tab *self, ll_time now) {
    tab_frames *frames = self->frames;
    ll_time start = frames->judged_until;
    ll_time end = start + TAB_INTERVAL;
    bool has_picture = has_sighting(&frames->pictures, start);
    bool has_animation_frame = has_sighting(&frames->animation_frames, start);
    ll_frame_outcome outcome = judge(self, start, has_picture, has_animation_frame);
    bool is_sure = heartbeat_was_blocked(self, start, end) || has_animation_frame ||
                   (has_picture && !frames->was_animating);
    if (end > now || (!is_sure && now - end < DOUBT)) {
        return false;
    }
    if (has_picture) {
        drop_oldest(&frames->pictures);
    }
    if (has_animation_frame) {
        drop_oldest(&frames->animation_frames);
    }
    if (!ll_frame_is_late(outcome)) {
        frames->frames_in_a_row = outcome == LL_FRAME_PRESENTED ? frames->frames_in_a_row + 1 : 0;
        frames->was_animating = has_animation_frame;
    }
    if (outcome == LL_FRAME_PRESENTED && !workload_began_since(self, start)) {
        ll_record_commit(self->record);
    }
    ll_record_add_frames(self->record, (ll_frame_run){start, end, 1, outcome});
    if (outcome == LL_FRAME_PRESENTED) {
        input_note_frame(self);
    }
    frames->judged_until = end;
    return true;
}

void frames_tick(tab *self) {
    ll_time now = tab_now(self);
    while (self->time_runs && judge_next_interval(self, now)) {
    }
}

void frames_resume(tab *self) {
    self->frames->judged_until = tab_now(self);
}
