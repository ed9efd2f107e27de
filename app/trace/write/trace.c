// The parts of a trace, each in the form that DevTools insists on before it shows a track.
#include "app/trace/write/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/base64.h"
#include "app/trace/write/stacks.h"
#include "app/trace/write/tasks.h"
#include "loop/calls.h"
#include "loop/memory.h"
#include "loop/metrics.h"

// The record does not say when it has dropped frames, but its totals then exceed what it holds.
static ll_time frames_kept_from(ll_record *record, const ll_metrics *earlier) {
    ll_frame_runs runs = ll_record_frames(record, (ll_range){.to = LL_NEVER});
    uint64_t kept = 0;
    for (size_t i = 0; i < runs.count; i++) {
        kept += runs.items[i].count;
    }
    bool whole = kept >= earlier->presented + earlier->dropped + earlier->missed;
    ll_time from = whole ? 0 : runs.items[0].start;
    free(runs.items);
    return from;
}

ll_time trace_start(ll_record *record) {
    ll_metrics metrics = ll_record_metrics(record, 0);
    ll_time start = ll_time_max(metrics.listed_from, frames_kept_from(record, &metrics));
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(record, i)); i++) {
        start = ll_time_max(start, ll_track_kept_from(track));
    }
    return start;
}

static void name_thread(trace_writer *writer, int thread, const char *name) {
    writer->thread = thread;
    trace_event(writer, "thread_name", "__metadata", 'M', 0, "\"args\":{\"name\":\"%s\"}",
                trace_quote(name).text);
}

static void write_page(trace_writer *writer, const char *title) {
    name_thread(writer, TRACE_COMPOSITOR, "Compositor");
    trace_event(writer, "process_name", "__metadata", 'M', 0, "\"args\":{\"name\":\"Renderer\"}");
    double start = trace_time(writer->start);
    trace_event(writer, "TracingStartedInBrowser", CATEGORY_DETAIL, 'I', start,
                "\"s\":\"t\",\"args\":{\"data\":{\"frames\":[{" OF_PAGE
                ",\"url\":\"file:///%s\",\"name\":\"\",\"processId\":1,"
                "\"isOutermostMainFrame\":true,\"isInPrimaryMainFrame\":true}]}}",
                trace_quote(title + strspn(title, "/")).text);
    trace_event(writer, "SetLayerTreeId", CATEGORY_DETAIL, 'I', start,
                "\"s\":\"t\",\"args\":{\"data\":{" OF_PAGE ",\"layerTreeId\":1}}");
    // Makes the trace as long as the run, however idle its end.
    trace_event(writer, "TimeStamp", CATEGORY_TIMELINE, 'I', trace_time(writer->end),
                "\"s\":\"t\",\"args\":{\"data\":{\"message\":\"end of the run\"}}");
}

static void write_frame_event(trace_writer *writer, const char *name, ll_time time, uint64_t frame,
                              bool compositor_only) {
    trace_event(writer, name, CATEGORY_FRAME, 'I', trace_time(time),
                "\"s\":\"t\",\"args\":{\"layerTreeId\":1,\"frameSeqId\":%" PRIu64 "%s}", frame,
                compositor_only ? ",\"hasPartialUpdate\":true" : "");
}

typedef struct {
    uint64_t number;
    ll_time end;
} last_frame;

static void write_frame(trace_writer *writer, last_frame *last, ll_frame_run frame) {
    bool after_pause = last->number > 0 && frame.start - last->end > (frame.end - frame.start) / 2;
    *last = (last_frame){last->number + 1 + after_pause, frame.end};
    if (after_pause) { // or the frame before would be shown as having lasted until now
        trace_event(writer, "NeedsBeginFrameChanged", CATEGORY_FRAME, 'I', trace_time(frame.start),
                    "\"s\":\"t\",\"args\":{\"layerTreeId\":1,\"data\":{\"needsBeginFrame\":1}}");
    }
    if (frame.outcome == LL_FRAME_DROPPED || frame.outcome == LL_FRAME_PARTIAL) {
        write_frame_event(writer, "DroppedFrame", frame.start, last->number,
                          frame.outcome == LL_FRAME_PARTIAL);
    } else {
        write_frame_event(writer, "BeginFrame", frame.start, last->number, false);
        write_frame_event(writer, "DrawFrame", frame.end, last->number,
                          frame.outcome != LL_FRAME_PRESENTED);
    }
}

// DevTools would blame these on the page, so they go under a name that only looplab reads.
static void write_missed_frames(trace_writer *writer, const ll_frame_run *run) {
    double start = trace_time(ll_time_max(run->start, writer->start));
    double end = trace_time(ll_time_min(run->end, writer->end));
    if (end > start) {
        trace_event(writer, "MissedFrames", "looplab", 'X', start,
                    "\"dur\":%.0f,\"args\":{\"layerTreeId\":1}", end - start);
    }
}

static void write_frames(trace_writer *writer, ll_frame_runs runs) {
    last_frame last = {0};
    for (const ll_frame_run *run = runs.items; run < runs.items + runs.count; run++) {
        if (run->outcome == LL_FRAME_MISSED) {
            write_missed_frames(writer, run);
            continue;
        }
        double interval = (double)(run->end - run->start) / (double)run->count;
        for (uint64_t i = 0; i < run->count; i++) {
            ll_frame_run frame = {run->start + llround((double)i * interval),
                                  run->start + llround((double)(i + 1) * interval), 1,
                                  run->outcome};
            if (frame.end > writer->start && frame.end - LL_US <= writer->end) {
                frame.start = ll_time_max(frame.start, writer->start);
                write_frame(writer, &last, frame);
            }
        }
    }
    // DevTools shows a frame only once a later one has been drawn.
    if (last.number > 0) {
        write_frame(writer, &last, (ll_frame_run){last.end, last.end, 1, LL_FRAME_PRESENTED});
    }
    free(runs.items);
}

static double trace_ms(ll_time time) {
    return trace_time(time) / 1000;
}

static void write_interactions(trace_writer *writer, ll_interactions list) {
    for (size_t i = 0; i < list.count; i++) {
        const ll_interaction *input = &list.items[i];
        if (input->unmeasured || input->at < writer->start || input->painted > writer->end) {
            continue;
        }
        uint64_t id = ++writer->last_id;
        // DevTools passes over one whose `duration` is under 1, but measures by the two events.
        trace_event(writer, "EventTiming", CATEGORY_TIMELINE, 'b', trace_time(input->at),
                    "\"id\":\"0x%" PRIx64 "\",\"args\":{\"data\":{" OF_PAGE
                    ",\"type\":\"%s\",\"interactionId\":%" PRIu64 ",\"timeStamp\":%.3f,"
                    "\"processingStart\":%.3f,\"processingEnd\":%.3f,\"duration\":%.3f}}",
                    id, trace_quote(input->name ? input->name : "input").text, id,
                    trace_ms(input->at), trace_ms(input->started), trace_ms(input->handled),
                    fmax(1, ll_time_to_ms(input->painted - input->at)));
        trace_event(writer, "EventTiming", CATEGORY_TIMELINE, 'e',
                    trace_time(ll_time_max(input->painted, input->at + LL_US)),
                    "\"id\":\"0x%" PRIx64 "\",\"args\":{}", id);
    }
    free(list.items);
}

static void write_measures(trace_writer *writer, ll_record *record, ll_range range) {
    for (size_t lane = 0; lane < LL_MEASURE_LANES; lane++) {
        ll_spans measures = ll_record_measures(record, lane, range);
        for (size_t i = 0; i < measures.count; i++) {
            const ll_span *measure = &measures.items[i];
            trace_text name = trace_quote(measure->name ? measure->name : "measures");
            double start = trace_time(ll_time_max(measure->start, writer->start));
            double end = fmax(start + 1, trace_time(ll_time_min(measure->end, writer->end)));
            uint64_t id = ++writer->last_id;
            const char *members = "\"id2\":{\"local\":\"0x%" PRIx64 "\"},\"args\":{}";
            trace_event(writer, name.text, "blink.user_timing", 'b', start, members, id);
            trace_event(writer, name.text, "blink.user_timing", 'e', end, members, id);
        }
        free(measures.items);
    }
}

static void write_screenshots(trace_writer *writer, ll_record *record) {
    size_t end = ll_record_screenshots_until(record, writer->end);
    for (size_t i = ll_record_screenshots_until(record, writer->start - 1); i < end; i++) {
        ll_screenshot shot = ll_record_screenshot(record, i);
        if (!shot.jpeg) { // they have been thinned out meanwhile
            break;
        }
        strbuf text = {0};
        base64_encode(&text, shot.jpeg, shot.length);
        trace_begin_event(writer, "Screenshot", "disabled-by-default-devtools.screenshot", 'I',
                          trace_time(shot.at));
        gzprintf(writer->file,
                 "\"s\":\"t\",\"args\":{\"source_id\":1,\"frame_sequence\":%zu,"
                 "\"expected_display_time\":%.0f,\"snapshot\":\"",
                 i + 1, trace_time(shot.at));
        gzputs(writer->file, strbuf_text(&text));
        gzputs(writer->file, "\"}}");
        strbuf_free(&text);
        free(shot.jpeg);
    }
}

static bool has_stacks(ll_record *record) {
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(record, i)); i++) {
        if (ll_track_has_stacks(track)) {
            return true;
        }
    }
    return false;
}

static void write_thread(trace_writer *writer, int thread, ll_track *track, ll_range range) {
    ll_record *record = ll_track_record(track);
    if (track == ll_record_main_track(record)) {
        name_thread(writer, thread, "CrRendererMain");
        // DevTools takes a thread with no events for none at all.
        trace_event(writer, "TimeStamp", CATEGORY_TIMELINE, 'I', trace_time(writer->start),
                    "\"s\":\"t\",\"args\":{\"data\":{\"message\":\"covers %.3f s to %.3f s\"}}",
                    ll_time_to_ms(writer->start) / 1000, ll_time_to_ms(writer->end) / 1000);
        write_interactions(writer, ll_record_interactions(record, range));
        write_measures(writer, record, range);
    } else if (ll_track_role_of(track) == LL_TRACK_WORKER) {
        name_thread(writer, thread, "DedicatedWorker thread");
        trace_event(writer, "TracingSessionIdForWorker", CATEGORY_DETAIL, 'I',
                    trace_time(writer->start),
                    "\"s\":\"t\",\"args\":{\"data\":{" OF_PAGE
                    ",\"url\":\"%s\",\"workerId\":\"%d\",\"workerThreadId\":%d}}",
                    trace_quote(ll_track_name(track)).text, thread, thread);
    } else {
        name_thread(writer, thread, ll_track_name(track));
    }
    trace_begin_profile(writer);
    trace_write_tasks(writer, track);
    if (writer->has_stacks) {
        trace_write_stacks(writer, track);
    }
}

// Its first bytes tell it from a recording, which an output must never replace.
static void write_trace(trace_writer *writer, const trace_source *source) {
    ll_range range = {.from = writer->start, .to = writer->end, .now = writer->end};
    gzprintf(writer->file,
             "{\"metadata\":{\"source\":\"looplab " LOOPLAB_VERSION "\",\"coversWholeRun\":%s,"
             "\"coversFromMs\":%.3f,\"coversToMs\":%.3f,\"hasStacks\":%s,\"missing\":%u},"
             "\n\"traceEvents\":[",
             writer->start == 0 ? "true" : "false", ll_time_to_ms(writer->start),
             ll_time_to_ms(writer->end), writer->has_stacks ? "true" : "false",
             ll_record_missing(source->record));
    write_page(writer, source->title);
    write_frames(writer, ll_record_frames(source->record, range));
    write_screenshots(writer, source->record);
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(source->record, i)); i++) {
        write_thread(writer, TRACE_FIRST_TRACK + (int)i, track, range);
    }
    gzputs(writer->file, "\n]}\n");
}

char *trace_write(FILE *file, bool gzipped, const trace_source *source) {
    // zlib's mode T writes plain text.
    int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
    trace_writer writer = {.file = gzdopen(descriptor, gzipped ? "w4" : "wT"),
                           .start = ll_time_min(trace_start(source->record), source->end),
                           .end = source->end,
                           .last_id = TRACE_ROOT_NODE,
                           .has_stacks = has_stacks(source->record)};
    if (!writer.file) {
        return ll_strdup(strerror(errno));
    }
    gzbuffer(writer.file, 1 << 16);
    write_trace(&writer, source);
    gzflush(writer.file, Z_FINISH);
    int code = Z_OK;
    const char *message = gzerror(writer.file, &code); // "<fd:N>: REASON"
    const char *space = strchr(message, ' ');
    const char *reason = space ? space + 1 : message;
    char *error = code == Z_OK ? NULL : ll_strdup(reason);
    if (gzclose(writer.file) != Z_OK && !error) {
        error = ll_strdup(strerror(errno));
    }
    return error;
}
