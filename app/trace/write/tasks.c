#include "app/trace/write/tasks.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/trace/write/stacks.h"
#include "loop/calls.h"
#include "loop/job.h"

// A track is read a piece at a time, since reading it holds up the thread that writes it.
enum { PIECES = 1024 };
// The name of a shorter call would not be read, and would double its share of the file.
enum { SHORTEST_SAMPLED_US = 1000 };

typedef struct {
    trace_writer *writer;
    ll_track *track;
    bool alone; // no other thread could have queued a message
    double last_end;
    double last_sample;
} thread_writer;

// In the trace's microseconds.
typedef struct {
    double start, end;
} interval;

// The events for scheduling a callback and for running it, and the member that pairs them. DevTools
// fails to show an event's details unless it has the others.
typedef struct {
    const char *schedule;
    const char *run;
    const char *id;
    const char *more;
} callback_events;

#define UNKNOWN "\"not recorded\""

static callback_events posted_task(const char *priority) {
    return (callback_events){"SchedulePostTaskCallback", "RunPostTaskCallback", "taskId", priority};
}

// `run` is NULL for a queue that Chromium has no such events for.
static callback_events events_of(const ll_span *span) {
    switch (span->queue) {
    case LL_QUEUE_ZERO_TIMER:
    case LL_QUEUE_TIMER:
    case LL_QUEUE_CHECK:
        return (callback_events){"TimerInstall", "TimerFire", "timerId", ",\"singleShot\":true"};
    case LL_QUEUE_FRAME:
        return (callback_events){"RequestAnimationFrame", "FireAnimationFrame", "id", ""};
    case LL_QUEUE_IDLE:
        return (callback_events){"RequestIdleCallback", "FireIdleCallback", "id",
                                 ",\"timedOut\":" UNKNOWN};
    case LL_QUEUE_MESSAGE:
        return (callback_events){"SchedulePostMessage", "HandlePostMessage", "id", ""};
    case LL_QUEUE_BLOCKING_CONTINUATION:
    case LL_QUEUE_BLOCKING:
        return posted_task(",\"priority\":\"user-blocking\"");
    case LL_QUEUE_VISIBLE_CONTINUATION:
    case LL_QUEUE_VISIBLE:
        return posted_task(",\"priority\":\"user-visible\"");
    case LL_QUEUE_BACKGROUND_CONTINUATION:
    case LL_QUEUE_BACKGROUND:
        return posted_task(",\"priority\":\"background\"");
    default:
        return (callback_events){0};
    }
}

static ll_spans read_spans(const thread_writer *thread, size_t depth, ll_time from, ll_time to) {
    ll_range range = {.from = from, .to = to, .now = thread->writer->end};
    return depth < LL_TRACK_DEPTH ? ll_track_read(thread->track, depth, range) : (ll_spans){0};
}

static void write_step(trace_writer *writer, const char *name, interval time, const char *args) {
    trace_event(writer, name, CATEGORY_TIMELINE, 'X', time.start, "\"dur\":%.0f,\"args\":{%s}",
                time.end - time.start, args);
}

// The microsecond in which a task of this thread scheduled the callback, or 0. The record keeps the
// time but not the caller: where two tasks meet there, a task of the callback's own queue is taken
// to have continued itself, and otherwise the later one to have begun by scheduling.
static double scheduled_at(const thread_writer *thread, const ll_span *span) {
    if (span->queued_at < thread->writer->start ||
        (span->queue == LL_QUEUE_MESSAGE && !thread->alone)) {
        return 0;
    }
    ll_spans running = read_spans(thread, 0, span->queued_at, span->queued_at);
    const ll_span *caller = NULL;
    for (size_t i = 0; i < running.count && running.items[i].start < span->start; i++) {
        if (!caller || caller->queue != span->queue) {
            caller = &running.items[i];
        }
    }
    double time = caller ? fmin(trace_time(span->queued_at), trace_time(caller->end) - 1) : 0;
    free(running.items);
    return time;
}

static void write_callback(thread_writer *thread, const ll_span *span, interval time,
                           callback_events events) {
    trace_writer *writer = thread->writer;
    uint64_t id = ++writer->last_id;
    char args[192];
    snprintf(args, sizeof args, "\"data\":{" OF_PAGE ",\"%s\":%" PRIu64 "%s}", events.id, id,
             events.more);
    double scheduled = scheduled_at(thread, span);
    bool linked = scheduled > 0 && scheduled < time.start;
    if (linked) {
        // DevTools ties an arrow to the first event with its time, so this one gets its own.
        scheduled += (double)(id % 999 + 1) / 1000;
        trace_event(writer, events.schedule, CATEGORY_TIMELINE, 'I', scheduled,
                    "\"s\":\"t\",\"args\":{%s}", args);
        trace_event(writer, "schedule", CATEGORY_TIMELINE, 's', scheduled, "\"id\":%" PRIu64, id);
    }
    write_step(writer, events.run, time, args);
    if (linked) {
        trace_event(writer, "schedule", CATEGORY_TIMELINE, 'f', time.start,
                    "\"bp\":\"e\",\"id\":%" PRIu64, id);
    }
}

// DevTools writes a function's name on its bar only if the profiler has sampled it.
static void write_call(thread_writer *thread, const char *name, interval time) {
    trace_writer *writer = thread->writer;
    trace_text quoted = trace_quote(name);
    trace_event(writer, "FunctionCall", CATEGORY_TIMELINE, 'X', time.start,
                "\"dur\":%.0f,\"args\":{\"data\":{" OF_PAGE ",\"functionName\":\"%s\"}}",
                time.end - time.start, quoted.text);
    if (writer->has_stacks || time.end - time.start < SHORTEST_SAMPLED_US) {
        return;
    }
    uint64_t node = ++writer->last_id;
    trace_event(
        writer, "ProfileChunk", CATEGORY_SAMPLES, 'P', time.start,
        "\"id\":\"0x%x\",\"args\":{\"data\":{\"cpuProfile\":{\"nodes\":[{\"id\":%" PRIu64
        ",\"parent\":1,\"callFrame\":{\"functionName\":\"%s\",\"scriptId\":1,\"url\":\"\"}}],"
        "\"samples\":[%" PRIu64 "]},\"timeDeltas\":[%.0f]}}",
        (unsigned)writer->thread, node, quoted.text, node, time.start + 1 - thread->last_sample);
    thread->last_sample = time.start + 1;
}

// `call_end` is where the span's own code ends and its checkpoint begins.
static void write_kind(thread_writer *thread, const ll_span *span, interval time, double call_end) {
    trace_writer *writer = thread->writer;
    const char *name = span->name ? span->name : "";
    const char *forced = ll_span_is_forced(span) ? ",\"forced\":true" : "";
    callback_events callback = events_of(span);
    char args[TRACE_TEXT_BYTES + 32];
    switch (span->kind) {
    case LL_SPAN_RENDERING:
        trace_event(writer, "BeginMainThreadFrame", CATEGORY_FRAME, 'I', time.start,
                    "\"s\":\"t\",\"args\":{\"layerTreeId\":1,\"data\":{}}");
        break;
    case LL_SPAN_INPUT:
        snprintf(args, sizeof args, "\"data\":{\"type\":\"%s\"}", trace_quote(name).text);
        write_step(writer, "EventDispatch", time, args);
        break;
    case LL_SPAN_MICROTASKS:
        snprintf(args, sizeof args, "\"microtask_count\":%" PRIu32, span->count);
        write_step(writer, "RunMicrotasks", time, args);
        break;
    case LL_SPAN_STYLE:
        snprintf(args, sizeof args, "\"beginData\":{" OF_PAGE "},\"elementCount\":" UNKNOWN "%s",
                 forced);
        write_step(writer, "UpdateLayoutTree", time, args);
        break;
    case LL_SPAN_LAYOUT:
        snprintf(args, sizeof args, "\"beginData\":{" OF_PAGE "}%s", forced);
        write_step(writer, "Layout", time, args);
        break;
    case LL_SPAN_PAINT:
        write_step(writer, "Paint", time, "\"data\":{" OF_PAGE "}");
        break;
    default:
        if (callback.run) {
            write_callback(thread, span, time, callback);
        }
        write_call(thread, name, (interval){time.start, call_end});
    }
}

static interval within(interval outer, const ll_span *span) {
    double start = fmin(fmax(trace_time(span->start), outer.start), outer.end);
    return (interval){start, fmax(start, fmin(trace_time(span->end), outer.end))};
}

// A child that was folded with those of other tasks belongs to none of them.
static bool is_child(const ll_span *child, const ll_span *parent) {
    return child->start >= parent->start && child->start < parent->end &&
           (!child->folded || child->end <= parent->end);
}

static void write_span(thread_writer *thread, const ll_span *span, size_t depth, interval time) {
    ll_spans children = read_spans(thread, depth + 1, span->start, span->end);
    double call_end = time.end;
    for (size_t i = 0; i < children.count; i++) {
        if (is_child(&children.items[i], span)) {
            bool checkpoint = children.items[i].kind == LL_SPAN_MICROTASKS;
            call_end = checkpoint ? within(time, &children.items[i]).start : time.end;
        }
    }
    write_kind(thread, span, time, call_end);
    for (size_t i = 0; i < children.count; i++) {
        if (is_child(&children.items[i], span)) {
            write_span(thread, &children.items[i], depth + 1, within(time, &children.items[i]));
        }
    }
    free(children.items);
}

// Folded tasks are written as one, as long as they were busy, but never as a long task.
static void write_task(thread_writer *thread, ll_span task) {
    ll_time length = task.folded ? ll_time_min(task.busy, LL_LONG_TASK) : task.end - task.start;
    task.end = ll_time_min(task.start + length, thread->writer->end);
    interval time = within((interval){thread->last_end, INFINITY}, &task);
    if (task.end - task.start > LL_LONG_TASK) { // perhaps by less than a microsecond
        time.end = fmax(time.end, time.start + (double)LL_LONG_TASK / LL_US + 1);
    }
    thread->last_end = time.end;
    char args[32] = "";
    if (task.folded) {
        snprintf(args, sizeof args, "\"foldedTasks\":%" PRIu32, task.count);
    }
    trace_event(thread->writer, "RunTask", CATEGORY_DETAIL, 'X', time.start,
                "\"dur\":%.0f,\"args\":{%s}", time.end - time.start, args);
    if (!task.folded) {
        write_span(thread, &task, 0, time);
    }
}

void trace_write_tasks(trace_writer *writer, ll_track *track) {
    thread_writer thread = {.writer = writer,
                            .track = track,
                            .alone = !ll_record_track(ll_track_record(track), 1),
                            .last_end = trace_time(writer->start),
                            .last_sample = trace_time(writer->start)};
    ll_time piece = ll_time_max(LL_SECOND, (writer->end - writer->start) / PIECES);
    for (ll_time from = writer->start; from < writer->end; from = ll_time_after(from, piece)) {
        ll_time to = ll_time_min(ll_time_after(from, piece), writer->end) - 1;
        ll_spans tasks = read_spans(&thread, 0, from, to);
        for (size_t i = 0; i < tasks.count; i++) {
            if (tasks.items[i].start >= from) {
                write_task(&thread, tasks.items[i]);
            }
        }
        free(tasks.items);
    }
}
