// The parts of a trace, each in the form that DevTools insists on before it shows a track.
#include "app/trace/write/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "app/trace/write/tasks.h"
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

static void write_frame_event(trace_writer *writer, const char *name, ll_time time,
                              uint64_t frame) {
    trace_event(writer, name, CATEGORY_FRAME, 'I', trace_time(time),
                "\"s\":\"t\",\"args\":{\"layerTreeId\":1,\"frameSeqId\":%" PRIu64 "}", frame);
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
    if (frame.outcome == LL_FRAME_DROPPED) {
        write_frame_event(writer, "DroppedFrame", frame.start, last->number);
    } else {
        write_frame_event(writer, "BeginFrame", frame.start, last->number);
        write_frame_event(writer, "DrawFrame", frame.end, last->number);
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

static void write_thread(trace_writer *writer, int thread, ll_track *track, ll_range range) {
    ll_record *record = ll_track_record(track);
    if (track == ll_record_main_track(record)) {
        name_thread(writer, thread, "CrRendererMain");
        // DevTools takes a thread with no events for none at all.
        trace_event(writer, "TimeStamp", CATEGORY_TIMELINE, 'I', trace_time(writer->start),
                    "\"s\":\"t\",\"args\":{\"data\":{\"message\":\"covers %.3f s to %.3f s\"}}",
                    ll_time_to_ms(writer->start) / 1000, ll_time_to_ms(writer->end) / 1000);
        write_interactions(writer, ll_record_interactions(record, range));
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
    trace_write_tasks(writer, track);
}

static void write_trace(trace_writer *writer, const trace_source *source) {
    ll_range range = {.from = writer->start, .to = writer->end, .now = writer->end};
    gzprintf(writer->file,
             "{\"metadata\":{\"source\":\"looplab " LOOPLAB_VERSION "\",\"coversWholeRun\":%s,"
             "\"coversFromMs\":%.3f,\"coversToMs\":%.3f},\n\"traceEvents\":[",
             writer->start == 0 ? "true" : "false", ll_time_to_ms(writer->start),
             ll_time_to_ms(writer->end));
    write_page(writer, source->title);
    write_frames(writer, ll_record_frames(source->record, range));
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(source->record, i)); i++) {
        write_thread(writer, TRACE_FIRST_TRACK + (int)i, track, range);
    }
    gzputs(writer->file, "\n]}\n");
}

static char *write_output(output *output, const trace_source *source) {
    // zlib's mode T writes plain text.
    const char *mode = name_has_extension(output->path, ".gz") ? "w4" : "wT";
    trace_writer writer = {.file = gzdopen(fcntl(fileno(output->file), F_DUPFD_CLOEXEC, 0), mode),
                           .start = ll_time_min(trace_start(source->record), source->end),
                           .end = source->end,
                           .last_id = 1};
    if (!writer.file) {
        return output_error(output->path, strerror(errno));
    }
    gzbuffer(writer.file, 1 << 16);
    write_trace(&writer, source);
    gzflush(writer.file, Z_FINISH);
    int code = Z_OK;
    const char *message = gzerror(writer.file, &code); // "<fd:N>: REASON"
    const char *reason = strchr(message, ' ');
    char *error = code == Z_OK ? NULL : output_error(output->path, reason ? reason + 1 : message);
    if (gzclose(writer.file) != Z_OK && !error) {
        error = output_error(output->path, strerror(errno));
    }
    return error;
}

char *trace_save(const char *path, const trace_source *source) {
    output trace = {0};
    char *error = output_open(&trace, path);
    error = error ? error : write_output(&trace, source);
    error = error ? error : output_commit(&trace);
    output_discard(&trace);
    return error;
}

typedef struct {
    trace_source source;
    char title[];
} trace_job;

static char *write_job(void *data, output *output, fonts *fonts) {
    (void)fonts;
    return write_output(output, &((trace_job *)data)->source);
}

bool trace_save_later(saver *saver, const char *path, const trace_source *source) {
    size_t bytes = strlen(source->title) + 1;
    trace_job *job = ll_alloc(1, sizeof *job + bytes);
    job->source = *source;
    job->source.title = memcpy(job->title, source->title, bytes);
    path = path ? path : "looplab-%03d.trace.json";
    return saver_add(saver, &(saver_job){.path = path,
                                         .keep_old = name_is_numbered(path),
                                         .write = write_job,
                                         .release = free,
                                         .data = job});
}
