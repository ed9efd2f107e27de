#include "app/session/stats.h"

#include <stdlib.h>

#include "app/session/internal.h"
#include "loop/memory.h"
#include "loop/metrics.h"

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

static json_t *long_tasks(ll_record *record, ll_range range) {
    json_t *list = json_array();
    ll_spans tasks = ll_record_all_long_tasks(record, range);
    for (const ll_span *task = tasks.items; task < tasks.items + tasks.count; task++) {
        json_array_append_new(list, json_pack("{so so}", "start_ms", stats_ms(task->start),
                                              "duration_ms", stats_ms(task->busy)));
    }
    free(tasks.items);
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

char *stats_text(session *session) {
    ll_record *record = session_record(session);
    ll_range range = whole_run(session);
    ll_metrics metrics = ll_record_metrics(record, range.now);
    json_t *stats = json_pack(
        "{so so s{sI sI sI} so so so so so so}", "duration_ms", stats_ms(range.now), "refresh_hz",
        number(session_state(session).hz), "frames", "presented", (json_int_t)metrics.presented,
        "dropped", (json_int_t)metrics.dropped, "missed", (json_int_t)metrics.missed, "long_tasks",
        long_tasks(record, range), "total_blocking_ms", stats_ms(metrics.blocking), "interactions",
        interactions(record, range), "inp_ms",
        metrics.interactions ? stats_ms(metrics.inp) : json_null(), "work", works(record, range),
        "loop_delay_ms", loop_delay(record, range.now));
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
    char *json = json_dumps(stats, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    char *text = ll_format("%s\n", json);
    free(json);
    json_decref(stats);
    return text;
}

void stats_summarise(session *session, FILE *out) {
    const view *view = session->settings.view;
    if (view->summarise) {
        view->summarise(views_shown_state(session), session, out);
        return;
    }
    ll_range range = whole_run(session);
    ll_metrics metrics = ll_record_metrics(session_record(session), range.now);
    fprintf(out, "%s at %.4g Hz: %s presented, %s dropped\n", label_duration(range.now).text,
            session_state(session).hz, label_count(metrics.presented, "frame").text,
            label_number(metrics.dropped).text);
    fprintf(out, "%s, %s of blocking time\n", label_count(metrics.long_tasks, "long task").text,
            label_duration(metrics.blocking).text);
    if (metrics.interactions > 0) {
        fprintf(out, "%s: worst input delay %s, INP %s\n",
                label_count(metrics.interactions, "interaction").text,
                label_duration(metrics.worst_input_delay).text, label_duration(metrics.inp).text);
    }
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
