// Lets a page's time pass, whatever the page does.
//
// A virtual clock moves only as work is charged to it, and a script can work for ever at almost no
// charge: inside one built-in, or in a loop of slow operators. Whoever waits for a time, as `--for`
// and a cue do, would never see it come. So work far beyond its charge counts at its real length,
// but only once that is enough to reach the time in question: all other runs repeat exactly.
#include "app/model/page/internal.h"
#include "app/model/page/pace.h"

// The interpreter really takes some tens of times what V8 does, which is what is charged.
enum { WORK_PER_CHARGE = 200 * SANITIZER_SLOWDOWN };
#define TOLERATED_LAG (800 * LL_MS * SANITIZER_SLOWDOWN)
#define LAG_FOR_FIRST_CHARGE (100 * LL_MS * SANITIZER_SLOWDOWN)
// After page_end(), the threads get this long to clear up.
#define ENDING_PATIENCE (100 * LL_MS * SANITIZER_SLOWDOWN)
#define LOOK_INTERVAL (20 * LL_MS)

void page_count_work(page *page, ll_time worked) {
    page->lag.unseen_work += worked;
}

void page_set_slowdown(page *page, double slowdown) {
    page->slowdown = slowdown;
}

double page_slowdown(const page *page) {
    return page->slowdown;
}

static bool is_slow_to_end(const page *page) {
    return page->ended_at && ll_wall_now() - page->ended_at > ENDING_PATIENCE;
}

bool page_keep_pace(page *page, ll_time until, ll_time patience) {
    page_lag *lag = &page->lag;
    bool reached = ll_clock_advance(page->clock, until, patience);
    ll_time now = ll_clock_now(page->clock);
    ll_time charged = ll_time_min(now - lag->seen_at, 3600 * LL_SECOND);
    ll_time worked = atomic_exchange(&lag->unseen_work, 0);
    lag->behind = ll_time_max(0, lag->behind + worked - charged * WORK_PER_CHARGE);
    lag->seen_at = now;
    return reached;
}

bool page_has_worked_until(const page *page, ll_time until) {
    return page->lag.behind >= ll_time_max(TOLERATED_LAG, until - page->lag.seen_at);
}

static bool catch_up(page *page, ll_time until, ll_time patience) {
    page_lag *lag = &page->lag;
    bool reached = ll_clock_overtake(page->clock, until, patience);
    ll_time skipped = ll_clock_now(page->clock) - lag->seen_at;
    if (lag->skipped < LL_MS && lag->skipped + skipped >= LL_MS) {
        page_note(page, "the script works far longer than the virtual clock can tell, so its real "
                        "time is counted, and this run will not repeat exactly");
    }
    lag->skipped += skipped;
    lag->behind -= skipped;
    lag->seen_at += skipped;
    return reached;
}

static bool advance_briefly(page *page, ll_time until, ll_time patience) {
    if (page_keep_pace(page, until, patience)) {
        return true;
    }
    if (until == LL_NEVER) {
        return is_slow_to_end(page);
    }
    if (ll_clock_kind_of(page->clock) == LL_CLOCK_REAL) {
        return false;
    }
    if (is_slow_to_end(page)) {
        return ll_clock_overtake(page->clock, until, patience);
    }
    return page_has_worked_until(page, until) && catch_up(page, until, patience);
}

bool page_advance(page *page, ll_time until, ll_time patience) {
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    while (!advance_briefly(page, until, ll_time_min(patience, LOOK_INTERVAL))) {
        patience = give_up - ll_wall_now();
        if (patience <= 0) {
            return false;
        }
    }
    return true;
}

void page_await_first_charge(page *page) {
    ll_span open[LL_TRACK_DEPTH];
    while (!advance_briefly(page, 1, LOOK_INTERVAL)) {
        bool is_in_task = ll_track_open_spans(ll_loop_track(page->loop), 0, open) > 0;
        if (is_in_task && page->lag.behind >= LAG_FOR_FIRST_CHARGE) {
            return;
        }
    }
}
