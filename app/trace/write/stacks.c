#include "app/trace/write/stacks.h"

#include <inttypes.h>
#include <stdlib.h>

#include "app/base/strbuf.h"
#include "app/base/table.h"
#include "loop/calls.h"

// DevTools ends a call where an event does, and takes it up again at the next sample.
#define SAMPLE_INTERVAL LL_MS

enum { IDLE_NODE = TRACE_ROOT_NODE + 1, CHUNK_SAMPLES = 1000 };

typedef struct {
    trace_writer *writer;
    table ids; // uint64_t by stack
    uint64_t last_id;
    double last_sample;
    uint64_t last_node;
    strbuf nodes, samples, deltas; // of the chunk that is being filled
    size_t count;
} profile_writer;

void trace_begin_profile(trace_writer *writer) {
    double start = trace_time(writer->start);
    trace_event(writer, "Profile", CATEGORY_SAMPLES, 'P', start,
                "\"id\":\"0x%x\",\"args\":{\"data\":{\"startTime\":%.0f}}",
                (unsigned)writer->thread, start);
    trace_event(writer, "ProfileChunk", CATEGORY_SAMPLES, 'P', start,
                "\"id\":\"0x%x\",\"args\":{\"data\":{\"cpuProfile\":{\"nodes\":[{\"id\":%d,"
                "\"callFrame\":{\"functionName\":\"(root)\",\"scriptId\":0}}]}}}",
                (unsigned)writer->thread, TRACE_ROOT_NODE);
}

static const char *comma_after(const strbuf *list) {
    return list->length > 0 ? "," : "";
}

// DevTools tells functions apart by name, script id and line, so each URL needs an id of its own.
static uint64_t id_of(profile_writer *profile, const void *key, bool *is_new) {
    uint64_t *id = table_obtain(&profile->ids, (uintptr_t)key, sizeof *id);
    *is_new = *id == 0;
    if (*is_new) {
        *id = ++profile->last_id;
    }
    return *id;
}

static void add_node(profile_writer *profile, uint64_t id, uint64_t parent,
                     const ll_function *function) {
    bool is_new = false;
    uint64_t script =
        function->kind == LL_CODE_BUILT_IN ? 0 : id_of(profile, function->url, &is_new);
    strbuf *nodes = &profile->nodes;
    strbuf_printf(nodes,
                  "%s{\"id\":%" PRIu64 ",\"parent\":%" PRIu64 ",\"callFrame\":{\"functionName\":"
                  "\"%s\",\"scriptId\":%" PRIu64 ",\"url\":\"%s\",\"lineNumber\":%" PRId64
                  ",\"columnNumber\":%" PRId64,
                  comma_after(nodes), id, parent, trace_quote(function->name).text, script,
                  trace_quote(function->url).text, (int64_t)function->line - 1,
                  (int64_t)function->column - 1);
    if (*function->library) {
        strbuf_printf(nodes, ",\"library\":\"%s\"", trace_quote(function->library).text);
    }
    strbuf_add(nodes, "}}");
}

static uint64_t node_of(profile_writer *profile, const ll_stack *stack) {
    if (!stack) {
        return TRACE_ROOT_NODE;
    }
    if (stack->function->kind == LL_CODE_LAYOUT) { // it has an event of its own
        return node_of(profile, stack->caller);
    }
    bool is_new = false;
    uint64_t id = id_of(profile, stack, &is_new);
    if (is_new) {
        add_node(profile, id, node_of(profile, stack->caller), stack->function);
    }
    return id;
}

static void write_chunk(profile_writer *profile) {
    trace_writer *writer = profile->writer;
    trace_begin_event(writer, "ProfileChunk", CATEGORY_SAMPLES, 'P', profile->last_sample);
    gzprintf(writer->file, "\"id\":\"0x%x\",\"args\":{\"data\":{\"cpuProfile\":{\"nodes\":[",
             (unsigned)writer->thread);
    gzputs(writer->file, strbuf_text(&profile->nodes));
    gzputs(writer->file, "],\"samples\":[");
    gzputs(writer->file, strbuf_text(&profile->samples));
    gzputs(writer->file, "]},\"timeDeltas\":[");
    gzputs(writer->file, strbuf_text(&profile->deltas));
    gzputs(writer->file, "]}}}");
    strbuf_free(&profile->nodes);
    strbuf_free(&profile->samples);
    strbuf_free(&profile->deltas);
    profile->count = 0;
}

static void add_sample(profile_writer *profile, ll_time at, const ll_stack *stack) {
    uint64_t node = node_of(profile, stack);
    double time = trace_time(at);
    // At a tie DevTools would put the call inside the layout that it forced, so the call goes
    // first.
    bool starts_with_layout =
        stack && stack->function->kind == LL_CODE_LAYOUT && node != profile->last_node;
    if (starts_with_layout && profile->last_node > TRACE_ROOT_NODE && time > profile->last_sample) {
        time--;
    }
    strbuf_printf(&profile->samples, "%s%" PRIu64, comma_after(&profile->samples),
                  node == TRACE_ROOT_NODE ? IDLE_NODE : node);
    strbuf_printf(&profile->deltas, "%s%.0f", comma_after(&profile->deltas),
                  time - profile->last_sample);
    profile->last_sample = time;
    profile->last_node = node;
    if (++profile->count == CHUNK_SAMPLES) {
        write_chunk(profile);
    }
}

void trace_write_stacks(trace_writer *writer, ll_track *track) {
    profile_writer profile = {
        .writer = writer, .last_id = IDLE_NODE, .last_sample = trace_time(writer->start)};
    add_node(&profile, IDLE_NODE, TRACE_ROOT_NODE,
             &(ll_function){"(idle)", "", "", .kind = LL_CODE_BUILT_IN});
    // A second at a time, since reading holds up whoever writes the record.
    for (ll_time from = writer->start; from < writer->end; from += LL_SECOND) {
        ll_range range = {from, ll_time_min(from + LL_SECOND, writer->end), writer->end, 0};
        ll_samples samples = ll_track_samples(track, range);
        for (size_t i = 0; i < samples.count; i++) {
            const ll_sample *sample = &samples.items[i];
            for (ll_time at = sample->start; at < sample->end; at += SAMPLE_INTERVAL) {
                add_sample(&profile, at, sample->stack);
                if (!sample->stack) {
                    break;
                }
            }
        }
        free(samples.items);
    }
    add_sample(&profile, writer->end, NULL);
    write_chunk(&profile);
    table_release(&profile.ids, free);
}
