// A trace is exact, but comes only once it is ended. Until then the main thread's track is made
// from two questions, asked every frame:
// - one that the thread answers between tasks, so that a late answer means a long task;
// - Performance.getMetrics, which interrupts even a running script, for the time spent in tasks.
// Short tasks are drawn as one bar for each answer: its length is right, and its place is near.
#include "app/real/chromium/tab.h"
#include "loop/clock.h"
#include "loop/memory.h"

#define PERIOD (16 * LL_MS)
// So much work with no boundary between tasks is taken for one task.
#define SUSPICIOUS (34 * LL_MS)
// Outside scripts the thread cannot be interrupted, so silence alone has to do.
#define SILENT (150 * LL_MS)

// So little work between two answers is that of the answering.
#define OWN_COST (600 * LL_US)

struct tab_heartbeat {
    uint64_t document; // the tag of the questions
    bool awaits_boundary, awaits_metrics;
    ll_time pinged_at, measured_at, answered_at, boundary_at; // in wall time

    ll_time busy;     // as the page last counted it; LL_NEVER before that
    ll_time unplaced; // the part of it that is not yet on the track
    double load;
    ll_time processor_time;
    ll_time clock_offset;

    ll_time track_end;
    ll_time task_start, task_end; // of the last long one, whose end is LL_NEVER while it runs
    size_t open_spans;
};

tab_heartbeat *heartbeat_create(void) {
    tab_heartbeat *beat = ll_alloc(1, sizeof *beat);
    beat->busy = beat->clock_offset = LL_NEVER;
    return beat;
}

static void begin_span(tab *self, ll_time start, const char *name, ll_span_kind kind) {
    ll_track_begin(ll_record_main_track(self->record), &(ll_span){.start = start,
                                                                  .queued_at = start,
                                                                  .name = name,
                                                                  .kind = (uint8_t)kind,
                                                                  .queue = LL_QUEUE_PLATFORM});
    self->heartbeat->open_spans++;
}

static void end_spans(tab *self, ll_time end) {
    tab_heartbeat *beat = self->heartbeat;
    for (; beat->open_spans > 0; beat->open_spans--) {
        ll_track_end(ll_record_main_track(self->record), end);
    }
    beat->track_end = end;
}

static void open_task(tab *self, ll_time start, const char *name) {
    tab_heartbeat *beat = self->heartbeat;
    beat->task_start = ll_time_max(start, beat->track_end);
    beat->task_end = LL_NEVER;
    begin_span(self, beat->task_start, name, LL_SPAN_TASK);
}

static void place_short_tasks(tab *self, ll_time until) {
    tab_heartbeat *beat = self->heartbeat;
    ll_time length = ll_time_min(ll_time_min(beat->unplaced, until - beat->track_end), SUSPICIOUS);
    if (beat->unplaced > 0 && beat->unplaced < OWN_COST) {
        beat->unplaced = 0;
    } else if (length > 0) {
        begin_span(self, until - length, "tasks", LL_SPAN_TASK);
        end_spans(self, until);
        beat->unplaced = ll_time_min(beat->unplaced - length, PERIOD);
    }
}

void heartbeat_note_boundary(tab *self, ll_time at) {
    tab_heartbeat *beat = self->heartbeat;
    beat->boundary_at = ll_wall_now();
    if (!self->time_runs) {
        return;
    }
    if (beat->open_spans == 0) {
        place_short_tasks(self, at);
        return;
    }
    beat->task_end = ll_time_max(at, beat->task_start);
    end_spans(self, beat->task_end);
    // The next count holds the rest of this task too.
    ll_time uncounted = ll_time_min(ll_wall_now() - beat->answered_at, at - beat->task_start);
    beat->unplaced = -ll_time_max(uncounted, 0);
    if (beat->task_end - beat->task_start > LL_LONG_TASK) {
        tracing_note_event(self);
    }
}

void heartbeat_begin_task(tab *self, ll_time at, const char *name, ll_span_kind inner) {
    heartbeat_note_boundary(self, at);
    if (self->time_runs) {
        open_task(self, at, name);
    }
    if (self->time_runs && inner != LL_SPAN_TASK) {
        begin_span(self, self->heartbeat->task_start, name, inner);
    }
}

static void on_boundary(void *context, const devtools_reply *reply) {
    tab *self = context;
    if (reply->tag == self->heartbeat->document) {
        self->heartbeat->awaits_boundary = false;
        heartbeat_note_boundary(self, tab_now(self));
    }
}

static ll_time metric(json_t *result, const char *name) {
    json_t *metrics = json_at(result, "metrics");
    for (size_t i = 0; i < json_array_size(metrics); i++) {
        json_t *each = json_array_get(metrics, i);
        if (strcmp(json_text_at(each, "name"), name) == 0) {
            return ll_time_from_ms(fmin(fmax(json_number_at(each, "value"), 0), 1e9) * 1000);
        }
    }
    return 0;
}

// The answer that travelled quickest tells the offset best. The two clocks part only when the
// machine sleeps, and then by more than any answer takes.
static void compare_clocks(tab_heartbeat *beat, ll_time theirs) {
    ll_time least = theirs - ll_wall_now();
    ll_time most = theirs - beat->measured_at;
    if (beat->clock_offset < least || beat->clock_offset > most + LL_MS) {
        beat->clock_offset = least;
    }
}

static void on_metrics(void *context, const devtools_reply *reply) {
    tab *self = context;
    tab_heartbeat *beat = self->heartbeat;
    if (reply->tag != beat->document) {
        return;
    }
    beat->awaits_metrics = false;
    if (metric(reply->result, "Timestamp") == 0) {
        return;
    }
    compare_clocks(beat, metric(reply->result, "Timestamp"));
    ll_time busy =
        metric(reply->result, "TaskDuration") - metric(reply->result, "DevToolsCommandDuration");
    ll_time more = ll_time_max(0, busy - beat->busy);
    beat->load = (double)more / (double)ll_time_max(ll_wall_now() - beat->answered_at, LL_MS);
    beat->unplaced += more;
    beat->busy = busy;
    beat->processor_time = metric(reply->result, "ThreadTime");
    beat->answered_at = ll_wall_now();
}

ll_time heartbeat_silence(const tab *self) {
    const tab_heartbeat *beat = self->heartbeat;
    if (!beat->awaits_boundary) {
        return 0;
    }
    return ll_wall_now() - ll_time_max(beat->pinged_at, beat->boundary_at);
}

static void look_for_long_task(tab *self) {
    tab_heartbeat *beat = self->heartbeat;
    ll_time silence = heartbeat_silence(self);
    ll_time since_boundary = ll_wall_now() - beat->boundary_at;
    if (silence > PERIOD && beat->unplaced > SUSPICIOUS && since_boundary > SUSPICIOUS) {
        ll_time length = beat->unplaced + ll_wall_now() - beat->answered_at;
        open_task(self, tab_now(self) - ll_time_min(length, since_boundary), input_running(self));
    } else if (silence > SILENT) {
        open_task(self, tab_now(self) - silence, input_running(self));
    }
}

void heartbeat_tick(tab *self) {
    tab_heartbeat *beat = self->heartbeat;
    ll_time now = ll_wall_now();
    if (!self->world[0]) {
        return;
    }
    // Each interruption slows a long task, and once that is known it tells nothing new.
    bool is_known =
        self->time_runs && beat->open_spans > 0 && beat->answered_at > beat->boundary_at;
    if (!beat->awaits_metrics && !is_known && now - beat->measured_at >= PERIOD) {
        beat->awaits_metrics = true;
        beat->measured_at = now;
        tab_call(self, "Performance.getMetrics", NULL, on_metrics, beat->document);
    }
    if (!beat->awaits_boundary && now - beat->pinged_at >= PERIOD) {
        beat->awaits_boundary = true;
        beat->pinged_at = now;
        tab_call(self, "Runtime.getIsolateId", NULL, on_boundary, beat->document);
    }
    if (self->time_runs && beat->open_spans == 0) {
        look_for_long_task(self);
    }
}

void heartbeat_restart(tab *self) {
    tab_heartbeat *beat = self->heartbeat;
    heartbeat_note_boundary(self, tab_now(self));
    beat->document++;
    beat->awaits_boundary = beat->awaits_metrics = false;
    beat->busy = LL_NEVER;
    beat->unplaced = 0;
    beat->load = 0;
}

void heartbeat_resume(tab *self) {
    tab_heartbeat *beat = self->heartbeat;
    ll_span open[LL_TRACK_DEPTH];
    ll_time now = tab_now(self);
    beat->open_spans = ll_track_open_spans(ll_record_main_track(self->record), now, open);
    beat->task_start = beat->open_spans ? open[0].start : 0;
    beat->task_end = beat->open_spans ? LL_NEVER : 0;
    beat->unplaced = 0;
    if (heartbeat_silence(self) < PERIOD) {
        beat->task_end = ll_time_min(beat->task_end, now);
        end_spans(self, now); // it ended while time stood
    }
    beat->track_end = now;
}

bool heartbeat_was_blocked(const tab *self, ll_time from, ll_time to) {
    return self->heartbeat->task_start <= from && self->heartbeat->task_end >= to;
}

double heartbeat_load(const tab *self) {
    return self->heartbeat->load;
}

ll_time heartbeat_processor_time(const tab *self, ll_time since) {
    return self->heartbeat->answered_at >= since ? self->heartbeat->processor_time : LL_NEVER;
}

ll_time heartbeat_clock_offset(const tab *self) {
    return self->heartbeat->clock_offset;
}
