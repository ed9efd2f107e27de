// The exact record. Chromium traces all the while, but gives its events only once the trace is
// ended. That is done whenever time stands, and they then take the place of the live estimate.
#include <stdlib.h>

#include "app/real/chromium/sampler.h"
#include "app/real/chromium/source_maps.h"
#include "app/real/chromium/tab.h"
#include "app/real/splice.h"
#include "app/trace/read/profile.h"
#include "loop/calls.h"
#include "loop/clock.h"
#include "loop/memory.h"

enum { BUFFER_MEGABYTES = 400, PATIENCE_S = 20, MOST_REFUSALS = 50 };

// A trace takes memory, and time to hand over, so a window drops an old one and starts anew: once
// nothing has happened for a while, or else when it has grown too old to wait any longer.
#define OLD (45 * LL_SECOND)
#define TOO_OLD (120 * LL_SECOND)
#define UNEVENTFUL (15 * LL_SECOND)
#define DRAINING_WORK (120 * LL_MS)
#define DRAINING_AFTER_EVENT (500 * LL_MS)
#define LONGEST_DRAINING (3 * LL_SECOND)
#define HUNG (3 * LL_SECOND)
#define RETRY_PERIOD (50 * LL_MS)
// The heartbeat's own tasks are shorter, and would make a page at rest look busy.
#define HEARTBEAT_TASK LL_MS
// Each new process and worker brings a sampler.
#define SAMPLER_SEARCH_PERIOD (250 * LL_MS)

typedef enum {
    TRACE_OFF,
    TRACE_STARTING,
    TRACE_ON,
    TRACE_DRAINING, // time stands, and the last samples are awaited
    TRACE_ENDING,
    TRACE_ENDED,
    TRACE_UNAVAILABLE
} trace_state;

struct tab_tracing {
    trace_state state;
    // A session of its own, since leaving that is the only way to drop a trace unread.
    char session[TAB_ID_BYTES];
    ll_time heard_at, drains_until, samplers_sought_at; // in wall time
    ll_time unanswered_since; // likewise, while the browser owes its list of processes; else 0
    int refusals;
    ll_time from, to, last_event;
    ll_time processor_time; // the page's, when first told after `to`
    uint64_t stands;        // when it was started, as in tab_shared
    source_maps maps;
    function_resolver *functions;
    profile_reader *reader;
    char *failure;
};

tab_tracing *tracing_create(void) {
    return ll_alloc(1, sizeof(tab_tracing));
}

static void close_reader(tab_tracing *tracing) {
    if (tracing->reader) {
        profile_reader_destroy(tracing->reader);
    }
    if (tracing->functions) {
        function_resolver_destroy(tracing->functions);
    }
    free(tracing->failure);
    tracing->reader = NULL;
    tracing->functions = NULL;
    tracing->failure = NULL;
}

void tracing_destroy(tab_tracing *tracing) {
    close_reader(tracing);
    free(tracing);
}

static void enter(tab_tracing *tracing, trace_state state) {
    tracing->state = state;
    tracing->heard_at = ll_wall_now();
}

static void call(tab *self, const char *method, json_t *params, devtools_callback *callback) {
    devtools_call(&self->devtools, self->tracing->session, method, params, callback, 0);
}

static void drop(tab *self, trace_state next_state) {
    tab_tracing *tracing = self->tracing;
    if (tracing->session[0]) {
        devtools_call(&self->devtools, NULL, "Target.detachFromTarget",
                      json_pack("{ss}", "sessionId", tracing->session), NULL, 0);
    }
    tracing->session[0] = '\0';
    close_reader(tracing);
    enter(tracing, next_state);
}

static void give_up(tab *self, const char *reason) {
    tab_note(self, "the browser gives no trace, so the figures are estimates: %s", reason);
    drop(self, TRACE_UNAVAILABLE);
}

static void on_processes_listed(void *context, const devtools_reply *reply) {
    const tab *self = context;
    self->tracing->unanswered_since = 0;
    json_t *processes = json_at(reply->result, "processInfo");
    for (size_t i = 0; i < json_array_size(processes); i++) {
        json_t *each = json_array_get(processes, i);
        if (strcmp(json_text_at(each, "type"), "renderer") == 0) {
            sampler_set_slow((pid_t)json_integer_value(json_at(each, "id")),
                             self->tracing->state == TRACE_ON);
        }
    }
}

// Slow while time runs, to spare the page; then fast, so that the last samples come soon.
static void pace_samplers(tab *self) {
    tab_tracing *tracing = self->tracing;
    tracing->samplers_sought_at = ll_wall_now();
    if (!tracing->unanswered_since) {
        tracing->unanswered_since = ll_wall_now();
    }
    devtools_call(&self->devtools, NULL, "SystemInfo.getProcessInfo", NULL, on_processes_listed, 0);
}

// ---- Starting

static void on_started(void *context, const devtools_reply *reply) {
    tab *self = context;
    tab_tracing *tracing = self->tracing;
    if (tracing->state != TRACE_STARTING) {
        return;
    }
    if (!reply->error) {
        tracing->from = tab_now(self);
        tracing->refusals = 0;
        enter(tracing, TRACE_ON);
    } else if (strstr(reply->error, "already") && ++tracing->refusals < MOST_REFUSALS) {
        enter(tracing, TRACE_OFF); // the last one may still be winding down
    } else {
        give_up(self, reply->error);
    }
}

static void ask_to_start(tab *self) {
    call(self, "Tracing.start",
         json_pack("{s{si s[s] s[ssssss]}}", "traceConfig", "traceBufferSizeInKb",
                   BUFFER_MEGABYTES << 10, "excludedCategories", "*", "includedCategories",
                   "devtools.timeline", "disabled-by-default-devtools.timeline",
                   "disabled-by-default-devtools.timeline.frame", "blink.user_timing", "v8.execute",
                   "disabled-by-default-v8.cpu_profiler"),
         on_started);
}

static void on_attached(void *context, const devtools_reply *reply) {
    tab *self = context;
    if (reply->error) {
        on_started(self, reply);
        return;
    }
    snprintf(self->tracing->session, sizeof self->tracing->session, "%s",
             json_text_at(reply->result, "sessionId"));
    ask_to_start(self);
}

static void start(tab *self, uint64_t stands) {
    enter(self->tracing, TRACE_STARTING);
    self->tracing->stands = stands;
    if (self->tracing->session[0]) {
        ask_to_start(self);
    } else {
        devtools_call(&self->devtools, NULL, "Target.attachToTarget",
                      json_pack("{ss sb}", "targetId", self->target, "flatten", true), on_attached,
                      0);
    }
}

// A trace knows nothing of a task that began before it.
static bool may_start(const tab *self) {
    const tab_tracing *tracing = self->tracing;
    return tracing->state == TRACE_OFF && heartbeat_silence(self) < LL_LONG_TASK &&
           (tracing->refusals == 0 || ll_wall_now() - tracing->heard_at > RETRY_PERIOD);
}

bool tracing_is_ready(const tab *self) {
    return self->tracing->state != TRACE_STARTING && !may_start(self);
}

void tracing_note_event(tab *self) {
    self->tracing->last_event = tab_now(self);
}

// ---- Ending

// Past a task that the live record has and the trace may have only a part of.
static ll_time clean_start(tab *self, ll_time from, ll_time to) {
    ll_spans tasks =
        ll_track_read(ll_record_main_track(self->record), 0, (ll_range){from, from, to, 0});
    for (size_t i = 0; i < tasks.count; i++) {
        if (tasks.items[i].start < from) {
            from = ll_time_max(from, tasks.items[i].end);
        }
    }
    free(tasks.items);
    return from;
}

static void on_end_answered(void *context, const devtools_reply *reply) {
    if (reply->error) {
        give_up(context, reply->error);
    }
}

static void end(tab *self, ll_time origin, ll_time to) {
    tab_tracing *tracing = self->tracing;
    ll_time offset = heartbeat_clock_offset(self);
    tracing->from = clean_start(self, tracing->from, to);
    tracing->to = to;
    if (offset == LL_NEVER || tracing->from >= to) {
        drop(self, TRACE_OFF);
        return;
    }
    tracing->maps = (source_maps){self->site, self->address};
    tracing->functions = function_resolver_create(source_maps_load, &tracing->maps);
    tracing->reader =
        profile_reader_create(&(profile_options){.has_origin = true,
                                                 .origin = origin + offset,
                                                 .from = tracing->from,
                                                 .to = to,
                                                 .frame = self->target,
                                                 .functions = tracing->functions,
                                                 .shortest_bare_task = HEARTBEAT_TASK});
    tracing->processor_time = LL_NEVER;
    bool is_after_event = to - tracing->last_event < DRAINING_AFTER_EVENT;
    tracing->drains_until = ll_wall_now() + (is_after_event ? DRAINING_AFTER_EVENT : LL_LONG_TASK);
    enter(tracing, TRACE_DRAINING);
    pace_samplers(self);
}

// V8 hands samples to the trace a hundred at a time, and those that it still holds are lost. That
// is 16 ms of them, but on a crowded machine it can be half a second. So the trace goes on a
// little.
static bool has_drained(tab *self) {
    tab_tracing *tracing = self->tracing;
    ll_time now = ll_wall_now();
    if (heartbeat_silence(self) > LL_LONG_TASK) {
        tracing->drains_until = now + DRAINING_AFTER_EVENT;
    }
    ll_time used = heartbeat_processor_time(self, tracing->heard_at);
    tracing->processor_time = ll_time_min(tracing->processor_time, used);
    return used - tracing->processor_time > DRAINING_WORK ||
           now > ll_time_min(tracing->drains_until, tracing->heard_at + LONGEST_DRAINING);
}

static void note_missing_samples(tab *self) {
    ll_track *track = ll_record_main_track(self->record);
    ll_time to = self->tracing->to;
    ll_span open[LL_TRACK_DEPTH];
    if (ll_track_open_spans(track, to, open) == 0) {
        return;
    }
    ll_time sampled_until = open->start;
    ll_samples samples = ll_track_samples(track, (ll_range){open->start, to, to, 0});
    for (size_t i = 0; i < samples.count; i++) {
        if (samples.items[i].stack) {
            sampled_until = samples.items[i].end;
        }
    }
    free(samples.items);
    if (to - sampled_until > 2 * LL_LONG_TASK) {
        tab_note(self, "the browser gave no call stacks for the last %.0f ms of the running task",
                 ll_time_to_ms(to - sampled_until));
    }
}

bool tracing_take_events(tab *self, const char *message, size_t length) {
    static const char start[] = "{\"method\":\"Tracing.dataCollected\"";
    tab_tracing *tracing = self->tracing;
    if (!starts_with(message, start)) {
        return false;
    }
    if (tracing->state == TRACE_ENDING && !tracing->failure) {
        tracing->failure = profile_reader_add(tracing->reader, message, length);
    }
    tracing->heard_at = ll_wall_now();
    return true;
}

void tracing_note_loss(tab *self) {
    if (self->tracing->state == TRACE_ENDING && !self->tracing->failure) {
        self->tracing->failure = ll_strdup("a part of it was lost");
    }
}

void tracing_on_complete(tab *self, json_t *params) {
    tab_tracing *tracing = self->tracing;
    if (tracing->state != TRACE_ENDING) {
        return;
    }
    if (json_is_true(json_at(params, "dataLossOccurred")) && !tracing->failure) {
        tracing->failure = ll_format("it outgrew its limit of %d MB", BUFFER_MEGABYTES);
    }
    enter(tracing, TRACE_ENDED);
}

// False if time has gone on meanwhile, since the live record then has what the new one lacks.
static bool publish(tab *self, ll_record *record) {
    tab_shared *shared = &self->shared;
    const tab_tracing *tracing = self->tracing;
    ll_record *unseen = record;
    pthread_mutex_lock(&self->lock);
    bool still_stands = !shared->clock_runs && shared->stood_at == tracing->to;
    if (still_stands) {
        unseen = shared->next_record;
        shared->next_record = record;
        // The few milliseconds that a trace takes to start do not make a run an estimate.
        if (tracing->from - shared->exact_to > TAB_STILL_EXACT || shared->exact_to == 0) {
            shared->exact_from = tracing->from;
        }
        shared->exact_to = tracing->to;
    }
    pthread_mutex_unlock(&self->lock);
    if (unseen) {
        ll_record_destroy(unseen);
    }
    return still_stands;
}

static void read_trace(tab *self) {
    tab_tracing *tracing = self->tracing;
    profile exact = {0};
    if (!tracing->failure) {
        tracing->failure = profile_reader_finish(tracing->reader, &exact);
        tracing->reader = NULL;
    }
    if (tracing->failure) {
        tab_note(self, "the browser's trace is of no use, so the figures are estimates: %s",
                 tracing->failure);
    } else {
        uint64_t works_dropped = 0;
        ll_record *record =
            splice_records(self->record, exact.record, tracing->from, tracing->to, &works_dropped);
        ll_record_destroy(exact.record);
        if (publish(self, record)) {
            self->record = record;
            workload_renumber(self, works_dropped);
            input_record_again(self);
            note_missing_samples(self);
        }
        if (function_resolver_saw_stale_map(tracing->functions)) {
            tab_note(self,
                     "a script has changed since it ran, so some functions lack their source map");
        }
    }
    close_reader(tracing);
    enter(tracing, TRACE_OFF);
}

static void declare_settled(tab *self, uint64_t stands) {
    tab_shared *shared = &self->shared;
    pthread_mutex_lock(&self->lock);
    if (shared->stands == stands && !shared->clock_runs && shared->settled_stands != stands) {
        shared->settled_stands = stands;
        shared->settled_at = shared->stood_at;
        shared->is_settling = false;
        tab_update_clock(shared);
    }
    pthread_mutex_unlock(&self->lock);
}

static bool is_stale(tab *self, ll_time now) {
    const tab_tracing *tracing = self->tracing;
    if (!self->setup.in_window || workload_is_going(self) ||
        heartbeat_silence(self) > TAB_INTERVAL) {
        return false;
    }
    ll_time age = now - tracing->from;
    return age > TOO_OLD || (age > OLD && now - tracing->last_event > UNEVENTFUL);
}

// The browser's own process answers whatever the page does. A speaker cannot wait long for one
// that has hung.
static bool has_browser_hung(const tab *self) {
    ll_time since = self->tracing->unanswered_since;
    return self->setup.in_window && since && ll_wall_now() - since > HUNG;
}

static void pace_samplers_if_due(tab *self) {
    if (ll_wall_now() - self->tracing->samplers_sought_at > SAMPLER_SEARCH_PERIOD) {
        pace_samplers(self);
    }
}

void tracing_tick(tab *self) {
    tab_tracing *tracing = self->tracing;
    pthread_mutex_lock(&self->lock);
    bool stands = self->shared.has_begun && !self->shared.clock_runs;
    uint64_t stand_count = self->shared.stands;
    ll_time origin = self->shared.origin;
    ll_time now = tab_read_clock(&self->shared);
    pthread_mutex_unlock(&self->lock);

    switch (tracing->state) {
    case TRACE_ON:
        // One trace has one origin, so it cannot span a time that stood.
        if (stands && !self->time_runs && stand_count == tracing->stands + 1) {
            end(self, origin, now);
        } else if (stand_count > tracing->stands + stands || (!stands && is_stale(self, now))) {
            drop(self, TRACE_OFF);
        } else {
            pace_samplers_if_due(self);
        }
        break;
    case TRACE_STARTING:
    case TRACE_DRAINING:
    case TRACE_ENDING:
        if (tracing->state != TRACE_STARTING && now != tracing->to) {
            drop(self, TRACE_OFF);
        } else if (stands && has_browser_hung(self)) {
            tab_note(self, "the browser does not answer, so the figures are estimates");
            drop(self, TRACE_OFF);
        } else if (tracing->state == TRACE_DRAINING && has_drained(self)) {
            enter(tracing, TRACE_ENDING);
            call(self, "Tracing.end", NULL, on_end_answered);
        } else if (ll_wall_now() - tracing->heard_at > PATIENCE_S * LL_SECOND) {
            give_up(self, "it does not answer");
        } else if (stands) {
            pace_samplers_if_due(self);
        }
        break;
    case TRACE_ENDED:
        read_trace(self);
        break;
    default:
        if (stands) {
            declare_settled(self, stand_count);
        } else if (may_start(self)) {
            start(self, stand_count);
        }
    }
}
