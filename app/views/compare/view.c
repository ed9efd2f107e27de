// The compare view: the demo page on the virtual clock, once for each way, with the same work and
// clicks.
#include "render/views/compare.h"

#include <stdlib.h>

#include "app/model/page/demo.h"
#include "app/model/page/page.h"
#include "app/session/stats.h"
#include "loop/memory.h"
#include "loop/metrics.h"

enum { WAYS = WAY_FIRST_ENDLESS };

// The work starts between two frames, once the page has settled.
#define START (208 * LL_MS)
// A run is cut off here; only tiny slices in idle callbacks or timers get that far.
#define LONGEST_RUN (600 * LL_SECOND)
#define WINDOW_PATIENCE (2 * LL_MS)

// As shares of the work.
static const double click_times[] = {0.103, 0.447, 0.771};

typedef struct trial {
    page *page;
    size_t steps_done; // the work, then each click
    ll_time until;
    bool finished;
} trial;

typedef struct {
    ll_time amount, slice;
    trial trials[WAYS];
} trials;

typedef struct {
    trials shown;  // finished
    trials coming; // under way, while the settings differ from those shown
} compare;

static void end_trials(trials *set) {
    for (size_t i = 0; i < WAYS && set->trials[i].page; i++) {
        page_destroy(set->trials[i].page);
    }
    *set = (trials){0};
}

static void release(void *state) {
    compare *self = state;
    end_trials(&self->shown);
    end_trials(&self->coming);
}

static ll_work work_of(const trial *trial) {
    ll_works works = ll_record_works(page_record(trial->page), (ll_range){0, LL_NEVER, 0, 0});
    ll_work work = works.count ? works.items[0] : (ll_work){.how = "", .end = LL_NEVER};
    free(works.items);
    return work;
}

static void take_step(trial *trial, const trials *set, way way) {
    if (trial->steps_done == 0) {
        page_inject(trial->page, way, set->amount, set->slice);
    } else if (trial->steps_done <= LL_COUNT(click_times)) {
        page_input click = {
            .kind = INPUT_BUTTON, .parts = INPUT_PRESS | INPUT_RELEASE, .target = "button"};
        page_post_input(trial->page, &click, trial->until, false);
    }
    if (trial->steps_done < LL_COUNT(click_times)) {
        trial->until = START + (ll_time)(click_times[trial->steps_done++] * (double)set->amount);
        return;
    }
    // It runs on for the frames that show the work's end.
    trial->steps_done = LL_COUNT(click_times) + 1;
    trial->finished = work_of(trial).end < trial->until - 200 * LL_MS ||
                      trial->until > LONGEST_RUN + 2 * set->amount;
    trial->until += trial->until / 4 + 200 * LL_MS;
}

static bool run_trials(trials *set, session *session, ll_time patience) {
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    for (way way = 0; way < (int)WAYS; way++) {
        trial *trial = &set->trials[way];
        if (!trial->page) {
            page_setup setup = {.content = &demo_content,
                                .hz = session_window(session)->hz,
                                .viewport = {500, 300},
                                .theme = &theme_dark};
            *trial = (struct trial){.page = page_create(&setup), .until = START};
        }
        while (!trial->finished) {
            ll_time left = give_up - ll_wall_now();
            if (!trial->page || left <= 0 ||
                !ll_clock_advance(page_clock(trial->page), trial->until, left)) {
                return false;
            }
            take_step(trial, set, way);
        }
    }
    return true;
}

static bool is_for(const trials *set, session *session) {
    return set->amount == session_settings(session)->work &&
           set->slice == session_settings(session)->slice;
}

static void update(compare *self, session *session, bool wait) {
    if (is_for(&self->shown, session)) {
        return;
    }
    if (!is_for(&self->coming, session)) {
        end_trials(&self->coming);
        self->coming.amount = session_settings(session)->work;
        self->coming.slice = session_settings(session)->slice;
    }
    if (run_trials(&self->coming, session, wait ? LL_NEVER : WINDOW_PATIENCE)) {
        end_trials(&self->shown);
        self->shown = self->coming;
        self->coming = (trials){0};
    }
}

static compare_row row_of(const trial *trial, way way) {
    char buffer[32];
    ll_record *record = page_record(trial->page);
    ll_time now = ll_clock_now(page_clock(trial->page));
    return (compare_row){ways[way].title,
                         label_of("%s", action_key_label(action_named(ways[way].name), buffer)),
                         record,
                         work_of(trial),
                         ll_record_metrics(record, now).worst_input_delay,
                         now};
}

static void draw(void *state, session *session, painter *p, rect area, bool wait) {
    compare *self = state;
    update(self, session, wait);
    if (self->shown.amount > 0) {
        compare_row rows[WAYS];
        for (way way = 0; way < (int)WAYS; way++) {
            rows[way] = row_of(&self->shown.trials[way], way);
        }
        paint_comparison(p, area,
                         &(comparison){rows, WAYS, self->shown.amount, self->shown.slice,
                                       LL_COUNT(click_times),
                                       session_settings(session)->panel == 0});
    }
}

static bool is_at_rest(void *state, session *session) {
    return is_for(&((compare *)state)->shown, session);
}

static void add_stats(void *state, session *session, json_t *stats) {
    compare *self = state;
    update(self, session, true);
    json_t *rows = json_array();
    for (way way = 0; way < (int)WAYS && self->shown.amount > 0; way++) {
        compare_row row = row_of(&self->shown.trials[way], way);
        json_t *figures = stats_work(&row.work, row.now);
        json_object_set_new(figures, "worst_input_delay_ms", stats_ms(row.worst_input_delay));
        json_array_append_new(rows, figures);
    }
    json_object_set_new(stats, "compare", rows);
}

static void summarise(void *state, session *session, FILE *out) {
    static const char ROW[] = "%-20s%15s%8s%13s%19s\n";
    compare *self = state;
    update(self, session, true);
    fprintf(out, ROW, "", "time to finish", "frames", "longest gap", "worst input delay");
    for (way way = 0; way < (int)WAYS && self->shown.amount > 0; way++) {
        compare_row row = row_of(&self->shown.trials[way], way);
        fprintf(out, ROW, row.title, label_duration(ll_work_took(&row.work, row.now)).text,
                label_number(row.work.frames).text, label_duration(row.work.longest_gap).text,
                label_duration(row.worst_input_delay).text);
    }
}

static const char *const panels[] = {"all", "timeline", NULL};

static const char *const *key_bar(session *session) {
    static const char *const names[] = {"change-work", "change-slice", "view",
                                        "shot",        "help",         NULL};
    (void)session;
    return names;
}

const view compare_view = {.name = "compare",
                           .panels = panels,
                           .key_bar = key_bar,
                           .state_size = sizeof(compare),
                           .release = release,
                           .draw = draw,
                           .has_own_runs = true,
                           .is_at_rest = is_at_rest,
                           .add_stats = add_stats,
                           .summarise = summarise};
