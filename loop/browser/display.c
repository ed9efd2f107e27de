#include "loop/display.h"

#include <math.h>
#include <stdlib.h>

#include "loop/browser/state.h"
#include "loop/memory.h"

// Guarded by the loop's lock.
struct ll_display {
    ll_loop *loop;
    double interval;
    ll_time origin;
    bool ticking;
    int64_t next;       // the number of the first vsync that has not been judged
    ll_time offered_at; // when the page was told of the frame it owes: maybe well after its vsync
    ll_vsync_hook *hook;
    void *context;
};

// Vsyncs are numbered, not added up, so that rounding never drifts.
static ll_time vsync_time(const ll_display *display, int64_t number) {
    return display->origin + llround((double)number * display->interval);
}

static int64_t first_vsync_from(const ll_display *display, ll_time time) {
    int64_t number = (int64_t)floor((double)(time - display->origin) / display->interval);
    return vsync_time(display, number) < time ? number + 1 : number;
}

static void arm(ll_display *display) {
    ll_time when = vsync_time(display, display->next);
    ll_browser_of(display->loop)->next_vsync = when;
    ll_clock_arm(display->loop->clock, when);
}

void ll_display_start(ll_display *display, ll_time now) {
    if (!display->ticking) {
        int64_t first = first_vsync_from(display, now);
        display->next = first > display->next ? first : display->next;
        display->ticking = true;
        arm(display);
    }
}

static void record_vsyncs(const ll_display *display, int64_t first, int64_t last,
                          ll_frame_outcome outcome) {
    ll_frame_run run = {vsync_time(display, first - 1), vsync_time(display, last),
                        (uint64_t)(last - first + 1), outcome};
    ll_record_add_frames(ll_track_record(display->loop->track), run);
}

static void ring(void *context, ll_time now) {
    ll_display *display = context;
    ll_loop *loop = display->loop;
    ll_core_lock(loop);
    int64_t number = first_vsync_from(display, now + 1) - 1;
    if (number > display->next) {
        record_vsyncs(display, display->next, number - 1, LL_FRAME_MISSED);
    }
    number = number > display->next ? number : display->next;
    ll_time vsync = vsync_time(display, number);
    bool owed = ll_browser_of(loop)->owes_frame;
    ll_frame_outcome outcome = ll_browser_vsync(loop, vsync);
    // After a late tick, the page has not had its fair time for this frame.
    if (outcome == LL_FRAME_DROPPED &&
        (double)(vsync - display->offered_at) < display->interval / 2) {
        outcome = LL_FRAME_MISSED;
    }
    record_vsyncs(display, number, number, outcome);
    if (!owed) {
        display->offered_at = now;
    }
    display->next = number + 1;
    display->ticking =
        (ll_browser_of(loop)->owes_frame || ll_browser_of(loop)->committed) && !loop->quitting;
    if (display->ticking) {
        arm(display);
    }
    ll_core_unlock(loop);
    if (display->hook) {
        display->hook(display->context, vsync, outcome);
    }
}

ll_display *ll_display_create(ll_loop *loop, double hz, ll_vsync_hook *hook, void *context) {
    ll_display *display = ll_alloc(1, sizeof *display);
    *display = (ll_display){
        .loop = loop, .interval = (double)LL_SECOND / hz, .hook = hook, .context = context};
    ll_clock_set_alarm(loop->clock, ring, display);
    ll_browser_of(loop)->display = display;
    return display;
}

void ll_display_destroy(ll_display *display) {
    ll_clock_set_alarm(display->loop->clock, NULL, NULL);
    ll_browser_of(display->loop)->display = NULL;
    free(display);
}

ll_time ll_display_next_vsync(ll_display *display, ll_time time) {
    ll_core_lock(display->loop);
    ll_time vsync = vsync_time(display, first_vsync_from(display, time));
    ll_core_unlock(display->loop);
    return vsync;
}

void ll_display_align(ll_display *display, ll_time refresh, ll_time tolerance) {
    ll_core_lock(display->loop);
    ll_time shift = refresh - vsync_time(display, first_vsync_from(display, refresh - tolerance));
    if (shift >= -tolerance) {
        display->origin += shift;
        if (display->ticking) {
            arm(display);
        }
    }
    ll_core_unlock(display->loop);
}
