#include "app/session/stats.h"

#include <stdlib.h>

#include "app/base/word_list.h"
#include "app/session/internal.h"
#include "loop/calls.h"
#include "loop/memory.h"
#include "loop/metrics.h"
#include "render/views/timeline/names.h"

static json_t *number(double value) {
    return value == floor(value) ? json_integer((json_int_t)value) : json_real(value);
}

json_t *stats_ms(ll_time time) {
    return number(round((double)time / (double)LL_US) / 1000);
}

static ll_range whole_run(const session *session) {
    ll_time now = session_state(session).now;
    return (ll_range){-1, now, now, 0};
}

static json_t *function_name(const ll_function *function) {
    return json_string(*function->name ? function->name : "(anonymous)");
}

static json_t *long_tasks(ll_record *record, ll_range range, bool with_functions) {
    json_t *list = json_array();
    ll_spans tasks = ll_record_all_long_tasks(record, range);
    for (const ll_span *task = tasks.items; task < tasks.items + tasks.count; task++) {
        json_t *entry = json_pack("{so so}", "start_ms", stats_ms(task->start), "duration_ms",
                                  stats_ms(task->busy));
        if (with_functions) {
            const ll_function *function = ll_record_blame(record, task, range.now);
            json_object_set_new(entry, "function",
                                function ? function_name(function) : json_null());
        }
        json_array_append_new(list, entry);
    }
    free(tasks.items);
    return list;
}

static json_t *blocked_by(ll_record *record, ll_range range) {
    enum { FUNCTIONS_LISTED = 20 };
    json_t *list = json_array();
    ll_costs costs = ll_track_costs(ll_record_main_track(record), range);
    for (size_t i = 0; i < costs.count && i < FUNCTIONS_LISTED; i++) {
        const ll_function *function = costs.items[i].function;
        const char *file = ll_function_file(function);
        json_array_append_new(list,
                              json_pack("{so? so? so? so}", "function", function_name(function),
                                        "file", *file ? json_string(file) : NULL, "line",
                                        function->line ? json_integer(function->line) : NULL, "ms",
                                        stats_ms(costs.items[i].time)));
    }
    free(costs.items);
    return list;
}

// Null for what has not happened yet, or could not be measured.
static json_t *interval(const ll_interaction *input, ll_time from, ll_time to) {
    bool known = to != LL_NEVER && !(input->unmeasured && from == input->at);
    return known ? stats_ms(to - from) : json_null();
}

static json_t *interactions(ll_record *record, ll_range range) {
    json_t *list = json_array();
    ll_interactions inputs = ll_record_interactions(record, range);
    for (const ll_interaction *in = inputs.items; in < inputs.items + inputs.count; in++) {
        json_array_append_new(list, json_pack("{so so so so so?}", "at_ms", stats_ms(in->at),
                                              "input_delay_ms", interval(in, in->at, in->started),
                                              "handling_ms", interval(in, in->started, in->handled),
                                              "to_paint_ms", interval(in, in->at, in->painted),
                                              "type", json_string(in->name)));
    }
    free(inputs.items);
    return list;
}

json_t *stats_work(const ll_work *work, ll_time now) {
    return json_pack("{ss so sI so sb}", "how", work->how, "took_ms",
                     stats_ms(ll_work_took(work, now)), "frames", (json_int_t)work->frames,
                     "longest_gap_ms", stats_ms(work->longest_gap), "finished",
                     work->end != LL_NEVER && !work->stopped);
}

static json_t *works(ll_record *record, ll_range range) {
    json_t *list = json_array();
    ll_works rows = ll_record_works(record, range);
    for (size_t i = 0; i < rows.count; i++) {
        json_array_append_new(list, stats_work(&rows.items[i], range.now));
    }
    free(rows.items);
    return list;
}

static json_t *loop_delay(ll_record *record, ll_time now) {
    ll_track *track = ll_record_main_track(record);
    return json_pack("{so so so}", "p50", stats_ms(ll_track_delay(track, 0.5, now)), "p99",
                     stats_ms(ll_track_delay(track, 0.99, now)), "max",
                     stats_ms(ll_track_delay(track, 1, now)));
}

// The compositor's own frames are counted only where they can occur.
static json_t *frames(const ll_metrics *metrics, bool is_real) {
    json_t *counts = json_pack("{sI sI sI}", "presented", (json_int_t)metrics->presented, "dropped",
                               (json_int_t)metrics->dropped, "missed", (json_int_t)metrics->missed);
    if (is_real || metrics->compositor_only > 0) {
        json_object_set_new(counts, "compositor_only",
                            json_integer((json_int_t)metrics->compositor_only));
        json_object_set_new(counts, "frozen", json_integer((json_int_t)metrics->frozen));
    }
    return counts;
}

static void set_null(json_t *stats, const char *keys) {
    for (char key[WORD_BYTES]; word_list_next(&keys, key);) {
        json_object_set_new(stats, key, json_null());
    }
}

// Inferred tasks are worth listing, but finding no long one among them shows nothing.
static void mark_missing(json_t *stats, const ll_metrics *metrics) {
    static const struct {
        unsigned flag;
        const char *name, *unknown;
    } parts[] = {{LL_MISSING_TASKS, "tasks", "loop_delay_ms"},
                 {LL_MISSING_FRAMES, "frames", "frames refresh_hz"},
                 {LL_MISSING_INTERACTIONS, "interactions", "interactions inp_ms"},
                 {LL_MISSING_STACKS, "stacks", "blocked_by"},
                 {LL_MISSING_MAPS, "maps", ""},
                 {LL_MISSING_END, "end", ""}};
    json_t *names = json_array();
    for (size_t i = 0; i < LL_COUNT(parts); i++) {
        if (metrics->missing & parts[i].flag) {
            json_array_append_new(names, json_string(parts[i].name));
            set_null(stats, parts[i].unknown);
        }
    }
    if (metrics->missing & LL_MISSING_TASKS && metrics->long_tasks == 0) {
        set_null(stats, "long_tasks total_blocking_ms");
    }
    json_object_set_new(stats, "missing", names);
}

json_t *stats_json(session *session) {
    ll_record *record = session_record(session);
    ll_range range = whole_run(session);
    ll_metrics metrics = ll_record_metrics(record, range.now);
    subject_state state = session_state(session);
    bool has_functions = state.engine || metrics.missing & LL_MISSING_STACKS ||
                         ll_track_has_stacks(ll_record_main_track(record));
    json_t *stats =
        json_pack("{ss* so so so so so so so so so}", "engine", state.engine, "duration_ms",
                  stats_ms(range.now), "refresh_hz", number(state.hz), "frames",
                  frames(&metrics, state.engine), "long_tasks",
                  long_tasks(record, range, has_functions), "total_blocking_ms",
                  stats_ms(metrics.blocking), "interactions", interactions(record, range), "inp_ms",
                  metrics.interactions ? stats_ms(metrics.inp) : json_null(), "work",
                  works(record, range), "loop_delay_ms", loop_delay(record, range.now));
    if (has_functions) {
        json_object_set_new(stats, "blocked_by", blocked_by(record, range));
    }
    if (metrics.missing) {
        mark_missing(stats, &metrics);
    }
    if (metrics.listed_from > 0) {
        json_object_set_new(stats, "lists_complete_from_ms", stats_ms(metrics.listed_from));
    }
    subject *subject = session_subject(session);
    if (subject->type->add_stats) {
        subject->type->add_stats(subject, stats);
    }
    const view *view = session->settings.view;
    if (view->add_stats) {
        view->add_stats(views_shown_state(session), session, stats);
    }
    return stats;
}

char *stats_text(session *session) {
    json_t *stats = stats_json(session);
    char *json = json_dumps(stats, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    char *text = ll_format("%s\n", json);
    free(json);
    json_decref(stats);
    return text;
}

static void summarise_frames(const ll_metrics *metrics, subject_state state, FILE *out) {
    label length = label_duration(state.now);
    if (metrics->missing & LL_MISSING_FRAMES) {
        fprintf(out, "%s; frames were not recorded\n", length.text);
        return;
    }
    fprintf(out, "%s at %.4g Hz: %s presented, %s dropped\n", length.text, state.hz,
            label_count(metrics->presented, "frame").text, label_number(metrics->dropped).text);
    if (metrics->frozen > 0) {
        fprintf(out, "the page was frozen for %s that the compositor presented alone\n",
                label_count(metrics->frozen, "frame").text);
    }
}

static void summarise_tasks(const ll_metrics *metrics, FILE *out) {
    bool inferred = metrics->missing & LL_MISSING_TASKS;
    if (inferred && metrics->long_tasks == 0) {
        fputs("tasks were not recorded, so long tasks are unknown\n", out);
        return;
    }
    fprintf(out, "%s, %s of blocking time%s\n", label_count(metrics->long_tasks, "long task").text,
            label_duration(metrics->blocking).text,
            inferred ? " (inferred: tasks were not recorded)" : "");
}

static void summarise_causes(ll_record *record, ll_range range, unsigned missing, FILE *out) {
    enum { FUNCTIONS_SHOWN = 3 };
    ll_costs costs = ll_track_costs(ll_record_main_track(record), range);
    for (size_t i = 0; i < costs.count && i < FUNCTIONS_SHOWN; i++) {
        const ll_function *function = costs.items[i].function;
        label place = function_place(function);
        fprintf(out, "%s in %s%s%s\n", label_duration(costs.items[i].time).text,
                *function->name ? label_printable(function->name).text : "(anonymous)",
                *place.text ? ", " : "", label_printable(place.text).text);
    }
    free(costs.items);
    if (missing & LL_MISSING_STACKS) {
        fputs("call stacks were not recorded\n", out);
    }
    if (missing & LL_MISSING_INTERACTIONS) {
        fputs("interactions were not recorded\n", out);
    }
    if (missing & LL_MISSING_MAPS) {
        fputs("a script has changed since, so some functions lack their source map\n", out);
    }
    if (missing & LL_MISSING_END) {
        fputs("the trace was not finished, so events may be missing\n", out);
    }
}

void stats_summarise(session *session, FILE *out) {
    const view *view = session->settings.view;
    if (view->summarise) {
        view->summarise(views_shown_state(session), session, out);
        return;
    }
    ll_range range = whole_run(session);
    ll_metrics metrics = ll_record_metrics(session_record(session), range.now);
    summarise_frames(&metrics, session_state(session), out);
    summarise_tasks(&metrics, out);
    if (metrics.interactions > 0) {
        fprintf(out, "%s: worst input delay %s, INP %s\n",
                label_count(metrics.interactions, "interaction").text,
                label_duration(metrics.worst_input_delay).text, label_duration(metrics.inp).text);
    }
    summarise_causes(session_record(session), range, metrics.missing, out);
    enum { WORKS_SHOWN = 12 };
    ll_works rows = ll_record_works(session_record(session), range);
    for (const ll_work *work = rows.items;
         work < rows.items + rows.count && work < rows.items + WORKS_SHOWN; work++) {
        fprintf(out, "%s: took %s, %s meanwhile, longest gap %s\n", work->how,
                label_duration(ll_work_took(work, range.now)).text,
                label_count(work->frames, "frame").text, label_duration(work->longest_gap).text);
    }
    if (metrics.works > WORKS_SHOWN) {
        fprintf(out, "and %s; --stats lists them\n",
                label_count(metrics.works - WORKS_SHOWN, "more workload").text);
    }
    free(rows.items);
}
