#include "render/views/compare/ways.h"

#include <stdlib.h>

#include "app/session/stats.h"
#include "app/views/compare/comparison.h"
#include "loop/memory.h"
#include "loop/metrics.h"
#include "render/draw/hash.h"

// The work starts between two frames, once the page has settled, which takes a browser longer.
#define START (208 * LL_MS)
#define REAL_START (608 * LL_MS)
// A run is cut off here; only tiny slices in idle callbacks or timers get that far.
#define LONGEST_RUN (600 * LL_SECOND)
#define LONGEST_REAL_RUN (20 * LL_SECOND)

// As shares of the work.
static const double click_times[] = {0.103, 0.447, 0.771};

static uint64_t key(session *session) {
    const settings *settings = session_settings(session);
    return hash_mix(hash_mix((uint64_t)settings->work, (uint64_t)settings->slice),
                    settings->engine);
}

static label time_text(ll_time time) {
    return label_of("%.6fms", ll_time_to_ms(time));
}

static void plan(trial_set *set, session *session) {
    const settings *settings = session_settings(session);
    bool is_real = settings->engine == ENGINE_REAL;
    ll_time start = is_real ? REAL_START : START;
    set->amount = settings->work;
    set->slice = settings->slice;
    set->count = WAY_FIRST_ENDLESS;
    for (size_t way = 0; way < set->count; way++) {
        trial *trial = &set->trials[way];
        trial->duration = LL_NEVER;
        trial->aftermath = 200 * LL_MS; // for the frames that show the work's end
        trial->longest = (is_real ? LONGEST_REAL_RUN : LONGEST_RUN) + 2 * set->amount;
        trial_add_cue(trial, 0, "slice", time_text(set->slice).text);
        trial_add_cue(trial, start, ways[way].name, time_text(set->amount).text);
        for (size_t i = 0; i < LL_COUNT(click_times); i++) {
            trial_add_cue(trial, start + (ll_time)(click_times[i] * (double)set->amount), "click",
                          NULL);
        }
    }
}

static compare_row row_of(const trial *trial, size_t way) {
    char buffer[32];
    compare_row row = {.title = ways[way].title,
                       .key =
                           label_of("%s", action_key_label(action_named(ways[way].name), buffer)),
                       .work = {.how = ways[way].name, .end = LL_NEVER},
                       .notice = trial->session ? "Measuring…" : ""};
    if (!trial->is_finished || trial->error) {
        row.notice = trial->error ? trial->error : row.notice;
        return row;
    }
    row.record = session_record(trial->session);
    row.now = session_state(trial->session).now;
    row.worst_input_delay = ll_record_metrics(row.record, row.now).worst_input_delay;
    ll_works works = ll_record_works(row.record, (ll_range){0, LL_NEVER, 0, 0});
    if (works.count > 0) {
        row.work = works.items[0];
    }
    free(works.items);
    return row;
}

static void draw(const trial_set *set, session *session, painter *p, rect area) {
    compare_row rows[MOST_TRIALS];
    for (size_t way = 0; way < set->count; way++) {
        rows[way] = row_of(&set->trials[way], way);
    }
    size_t shown = session_settings(session)->stop.rows;
    const struct session *first = set->trials[0].session;
    paint_comparison(p, area,
                     &(comparison){rows, set->count,
                                   shown && shown < set->count ? shown : set->count, set->amount,
                                   set->slice, LL_COUNT(click_times),
                                   session_settings(session)->panel == 0,
                                   first ? session_state(first).engine : NULL});
}

static void add_stats(const trial_set *set, json_t *rows) {
    for (size_t way = 0; way < set->count; way++) {
        compare_row row = row_of(&set->trials[way], way);
        if (row.record) {
            json_t *figures = stats_work(&row.work, row.now);
            json_object_set_new(figures, "worst_input_delay_ms", stats_ms(row.worst_input_delay));
            json_array_append_new(rows, figures);
        }
    }
}

static void summarise(const trial_set *set, FILE *out) {
    static const char ROW[] = "%-20s%15s%8s%13s%19s\n";
    fprintf(out, ROW, "", "time to finish", "frames", "longest gap", "worst input delay");
    for (size_t way = 0; way < set->count; way++) {
        compare_row row = row_of(&set->trials[way], way);
        if (row.record) {
            fprintf(out, ROW, row.title, label_duration(ll_work_took(&row.work, row.now)).text,
                    label_number(row.work.frames).text, label_duration(row.work.longest_gap).text,
                    label_duration(row.worst_input_delay).text);
        }
    }
}

static const char *const key_bar[] = {"change-work", "change-slice", "view", "shot", "help", NULL};

const comparison_kind ways_comparison = {key, plan, draw, add_stats, summarise, key_bar};
