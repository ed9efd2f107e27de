#include "app/trace/read/events.h"

#include <math.h>
#include <stdlib.h>

#include "app/base/base64.h"
#include "app/base/file_name.h"
#include "app/base/source_map.h"
#include "loop/job.h"
#include "loop/memory.h"
#include "render/draw/hash.h"

enum { MOST_EVENTS = 4000000, MOST_SAMPLES = 20000000 };

typedef struct {
    const char *name;
    size_t length;
    event_kind kind;
    ll_queue queue;
    const char *label; // for a task that does mainly this, and calls no function with a name
} known_event;

#define NAMED(name) name, sizeof(name) - 1

static const known_event known_events[] = {
    {NAMED("RunTask"), EVENT_TASK, LL_QUEUE_PLATFORM, NULL},
    {NAMED("TimerFire"), EVENT_CALLBACK, LL_QUEUE_TIMER, "timer"},
    {NAMED("RunPostTaskCallback"), EVENT_CALLBACK, LL_QUEUE_VISIBLE, "postTask"},
    {NAMED("HandlePostMessage"), EVENT_CALLBACK, LL_QUEUE_MESSAGE, "message"},
    {NAMED("ParseHTML"), EVENT_CALLBACK, LL_QUEUE_PLATFORM, "parse HTML"},
    {NAMED("ParseAuthorStyleSheet"), EVENT_CALLBACK, LL_QUEUE_PLATFORM, "parse CSS"},
    {NAMED("XHRLoad"), EVENT_CALLBACK, LL_QUEUE_PLATFORM, "XMLHttpRequest"},
    {NAMED("MajorGC"), EVENT_CALLBACK, LL_QUEUE_PLATFORM, "garbage collection"},
    {NAMED("EvaluateScript"), EVENT_SCRIPT, LL_QUEUE_PLATFORM, "script"},
    {NAMED("v8.evaluateModule"), EVENT_SCRIPT, LL_QUEUE_PLATFORM, "module"},
    {NAMED("FireIdleCallback"), EVENT_IDLE_CALLBACK, LL_QUEUE_IDLE, "idle callback"},
    {NAMED("FireAnimationFrame"), EVENT_FRAME_CALLBACK, LL_QUEUE_FRAME, "animation frame"},
    {NAMED("EventDispatch"), EVENT_DISPATCH, LL_QUEUE_PLATFORM, "event"},
    {NAMED("FunctionCall"), EVENT_CALL, LL_QUEUE_PLATFORM, NULL},
    {NAMED("RunMicrotasks"), EVENT_MICROTASKS, LL_QUEUE_PLATFORM, "microtasks"},
    {NAMED("UpdateLayoutTree"), EVENT_STYLE, LL_QUEUE_PLATFORM, "style"},
    {NAMED("RecalculateStyles"), EVENT_STYLE, LL_QUEUE_PLATFORM, "style"},
    {NAMED("Layout"), EVENT_LAYOUT, LL_QUEUE_PLATFORM, "layout"},
    {NAMED("PrePaint"), EVENT_PAINT, LL_QUEUE_PLATFORM, "pre-paint"},
    {NAMED("Paint"), EVENT_PAINT, LL_QUEUE_PLATFORM, "paint"},
    {NAMED("Layerize"), EVENT_PAINT, LL_QUEUE_PLATFORM, "layerize"},
    {NAMED("Commit"), EVENT_COMMIT, LL_QUEUE_PLATFORM, "commit"},
    {NAMED("CompositeLayers"), EVENT_COMMIT, LL_QUEUE_PLATFORM, "commit"},
    {NAMED("BeginMainThreadFrame"), EVENT_MAIN_FRAME},
    {NAMED("BeginFrame"), EVENT_BEGIN_FRAME},
    {NAMED("DrawFrame"), EVENT_DRAW_FRAME},
    {NAMED("DroppedFrame"), EVENT_DROPPED_FRAME},
    {NAMED("MissedFrames"), EVENT_MISSED_FRAMES},
    {NAMED("ActivateLayerTree"), EVENT_ACTIVATE},
    {NAMED("RequestMainThreadFrame"), EVENT_REQUEST_MAIN_FRAME},
    {NAMED("SetLayerTreeId"), EVENT_LAYER_TREE},
    {NAMED("TracingStartedInBrowser"), EVENT_STARTED},
    {NAMED("TracingStartedInPage"), EVENT_STARTED},
    {NAMED("FrameCommittedInBrowser"), EVENT_NAVIGATED},
    {NAMED("CommitLoad"), EVENT_NAVIGATED},
    {NAMED("thread_name"), EVENT_THREAD_NAME},
    {NAMED("TracingSessionIdForWorker"), EVENT_WORKER},
    {NAMED("TimeStamp"), EVENT_MARK},
    {NAMED("Profile"), EVENT_PROFILE},
    {NAMED("CpuProfile"), EVENT_PROFILE},
    {NAMED("ProfileChunk"), EVENT_PROFILE_CHUNK},
    {NAMED("Screenshot"), EVENT_SCREENSHOT},
    {NAMED("ScriptCatchup"), EVENT_SCRIPT_INFO},
    // The scheduler's own names for a task: from Chrome 69, in 66 to 68, and before.
    {NAMED("ThreadControllerImpl::RunTask"), EVENT_SCHEDULER_TASK, LL_QUEUE_PLATFORM, NULL},
    {NAMED("ThreadControllerImpl::DoWork"), EVENT_SCHEDULER_TASK, LL_QUEUE_PLATFORM, NULL},
    {NAMED("TaskQueueManager::ProcessTaskFromWorkQueue"), EVENT_SCHEDULER_TASK, LL_QUEUE_PLATFORM,
     NULL},
};

static bool has_category(const event_text *event, const char *part) {
    return event->category.length > 0 &&
           memmem(event->category.start, event->category.length, part, strlen(part));
}

// Some names are used a second time, for asynchronous events that mean something else.
static const known_event *find_known(const event_text *event, char phase) {
    static const known_event measure = {.kind = EVENT_MEASURE};
    static const known_event timing = {.kind = EVENT_TIMING};
    if (phase == 'b' || phase == 'e') {
        if (json_text_is(event->category, "blink.user_timing")) {
            return &measure;
        }
        return json_text_is(event->name, "EventTiming") ? &timing : NULL;
    }
    for (size_t i = 0; phase && strchr("XBEIiMPO", phase) && i < LL_COUNT(known_events); i++) {
        const known_event *known = &known_events[i];
        if (known->length + 2 == event->name.length &&
            memcmp(known->name, event->name.start + 1, known->length) == 0) {
            return known;
        }
    }
    return NULL;
}

// ---- Members. One that is missing, or of another type, counts as 0 or as no text.

static double number(json_text object, const char *key) {
    return json_text_number(json_member(object, key));
}

static uint64_t identity(json_text value) {
    return hash_bytes(0, value.start, value.length);
}

uint64_t profile_frame_id(const char *frame) {
    char *quoted = ll_format("\"%s\"", frame);
    uint64_t id = identity((json_text){quoted, strlen(quoted)});
    free(quoted);
    return id;
}

static const char *keep(const profile_reader *reader, json_text string, const char *otherwise) {
    char *text = json_text_string(string);
    const char *kept = *text ? ll_record_intern(reader->options.record, text) : otherwise;
    free(text);
    return kept;
}

// "app.js" from "https://example.org/js/app.js?v=2". A blob has no name worth showing.
static const char *keep_file_name(const profile_reader *reader, json_text data,
                                  const char *otherwise) {
    char *url = json_text_string(json_member(data, "url"));
    url[strcspn(url, "?#")] = '\0';
    const char *name = name_without_folder(url);
    bool has_name = *name && !starts_with(url, "blob:") && !starts_with(url, "data:");
    const char *kept = has_name ? ll_record_intern(reader->options.record, name) : otherwise;
    free(url);
    return kept;
}

// ---- Entries

// The page is the outermost frame that is neither cached nor prerendered. Older traces mark only
// which frames have parents.
static json_text page_frame(json_text frames) {
    for (json_cursor frame = json_items(frames); json_next_item(&frame);) {
        if (json_member(frame.value, "parent").length == 0 &&
            !json_text_is_false(json_member(frame.value, "isOutermostMainFrame")) &&
            !json_text_is_false(json_member(frame.value, "isInPrimaryMainFrame"))) {
            return frame.value;
        }
    }
    return (json_text){0};
}

static void read_start(const event_text *event, json_text data, trace_entry *entry) {
    if (json_text_is(event->name, "TracingStartedInPage")) {
        entry->id = identity(json_member(data, "page"));
        entry->group = entry->process;
    } else {
        json_text frame = page_frame(json_member(data, "frames"));
        entry->id = identity(json_member(frame, "frame"));
        entry->group = (int64_t)number(frame, "processId");
    }
}

static void read_timing(const profile_reader *reader, json_text data, trace_entry *entry) {
    double stamp = number(data, "timeStamp");
    entry->text = keep(reader, json_member(data, "type"), "input");
    entry->group = number(data, "duration") < 1 ? 0 : (int64_t)number(data, "interactionId");
    entry->input_delay_ms = (float)fmax(0, number(data, "processingStart") - stamp);
    entry->handled_ms = (float)fmax(0, number(data, "processingEnd") - stamp);
}

static void read_data(const profile_reader *reader, const event_text *event, trace_entry *entry) {
    json_text data = json_member(event->args, "data");
    switch (entry->kind) {
    case EVENT_CALLBACK:
    case EVENT_SCRIPT:
    case EVENT_WORKER:
        entry->text = keep_file_name(reader, data, entry->text);
        break;
    case EVENT_DISPATCH:
        entry->text = keep(reader, json_member(data, "type"), entry->text);
        break;
    case EVENT_CALL:
        entry->text = keep(reader, json_member(data, "functionName"), NULL);
        break;
    case EVENT_LAYER_TREE:
        entry->id = identity(json_member(data, "frame"));
        entry->group = (int64_t)number(data, "layerTreeId");
        break;
    case EVENT_STARTED:
        read_start(event, data, entry);
        break;
    case EVENT_NAVIGATED:
        entry->id = identity(json_member(data, "frame"));
        entry->group = json_member(data, "processId").length > 0
                           ? (int64_t)number(data, "processId")
                           : entry->process;
        break;
    case EVENT_TIMING:
        entry->id = identity(event->id);
        read_timing(reader, data, entry);
        break;
    default:
        break;
    }
}

static void read_details(const profile_reader *reader, const event_text *event,
                         trace_entry *entry) {
    switch (entry->kind) {
    case EVENT_TASK:
    case EVENT_SCHEDULER_TASK:
    case EVENT_PAINT:
        break;
    case EVENT_STYLE:
    case EVENT_LAYOUT:
        entry->forced =
            reader->is_looplab_trace && json_text_is_true(json_member(event->args, "forced"));
        break;
    case EVENT_MICROTASKS:
        entry->group = (int64_t)number(event->args, "microtask_count");
        break;
    case EVENT_THREAD_NAME:
        entry->text = keep(reader, json_member(event->args, "name"), "");
        break;
    case EVENT_MEASURE:
        entry->text = keep(reader, event->name, "measure");
        entry->id = identity(event->id) ^ identity(event->name);
        entry->group = 1;
        break;
    case EVENT_COMMIT:
    case EVENT_BEGIN_FRAME:
    case EVENT_DRAW_FRAME:
    case EVENT_DROPPED_FRAME:
    case EVENT_MISSED_FRAMES:
    case EVENT_ACTIVATE:
    case EVENT_REQUEST_MAIN_FRAME:
        entry->id = (uint64_t)(int64_t)number(event->args, "frameSeqId");
        entry->group = (int64_t)number(event->args, "layerTreeId");
        entry->compositor_only = json_text_is_true(json_member(event->args, "hasPartialUpdate"));
        break;
    default:
        read_data(reader, event, entry);
    }
}

// ---- Profiles, screenshots and source maps

static char *read_profile_member(profile_reader *reader, cpu_profile *profile, json_text key,
                                 json_text value) {
    reader->sample_parts += cpu_profile_read_member(profile, key, value);
    if (reader->sample_parts > 2 * (size_t)MOST_SAMPLES) { // a sample has a node and a time
        return ll_format("the trace is over the limit of %d samples", MOST_SAMPLES);
    }
    return NULL;
}

static char *read_profile_data(profile_reader *reader, cpu_profile *profile, json_text data) {
    char *error = NULL;
    for (json_cursor outer = json_members(data); !error && json_next_member(&outer);) {
        if (json_text_is(outer.key, "timeDeltas")) {
            error = read_profile_member(reader, profile, outer.key, outer.value);
        } else if (json_text_is(outer.key, "cpuProfile")) {
            for (json_cursor inner = json_members(outer.value);
                 !error && json_next_member(&inner);) {
                error = read_profile_member(reader, profile, inner.key, inner.value);
            }
        }
    }
    return error;
}

// Chunks come from the profiler's own thread, and perhaps before the event that starts them.
static char *read_profile(profile_reader *reader, const event_text *event, trace_entry *entry) {
    bool is_whole = json_text_is(event->name, "CpuProfile");
    json_text id = is_whole ? event->thread : event->id;
    entry->id = hash_bytes((uint64_t)entry->process, id.start, id.length);
    cpu_profile *profile = table_obtain(&reader->profiles, entry->id, sizeof *profile);
    if (entry->kind == EVENT_PROFILE) {
        profile->start = entry->start;
    }
    char *error = read_profile_data(reader, profile, json_member(event->args, "data"));
    if (is_whole && profile->end > profile->start) {
        entry->start = profile->start;
        entry->end = profile->end;
    }
    return error;
}

static void read_screenshot(const profile_reader *reader, const event_text *event, ll_time at) {
    const profile_options *options = &reader->options;
    json_text snapshot = json_member(event->args, "snapshot");
    if (snapshot.length < 2 || options->stacks_only) {
        return;
    }
    // Some writers escape every slash.
    char *unescaped =
        memchr(snapshot.start, '\\', snapshot.length) ? json_text_string(snapshot) : NULL;
    strbuf jpeg = {0};
    if (unescaped ? base64_decode(&jpeg, unescaped, strlen(unescaped))
                  : base64_decode(&jpeg, snapshot.start + 1, snapshot.length - 2)) {
        ll_record_add_screenshot(options->record, at - options->origin, jpeg.data, jpeg.length);
    }
    strbuf_free(&jpeg);
    free(unescaped);
}

static void read_inline_map(const profile_reader *reader, json_text data) {
    char *map_url = json_text_string(json_member(data, "sourceMapUrl"));
    char *map = source_map_from_data_url(map_url);
    if (map) {
        char *url = json_text_string(json_member(data, "url"));
        function_resolver_add_map(reader->options.functions, url, (json_text){map, strlen(map)});
        free(url);
    }
    free(map);
    free(map_url);
}

static void note_categories(profile_reader *reader, const event_text *event) {
    reader->has_frame_category =
        reader->has_frame_category || has_category(event, "devtools.timeline.frame");
    reader->has_timeline_category =
        reader->has_timeline_category || has_category(event, "\"devtools.timeline");
}

char *profile_read_event(void *context, const event_text *event) {
    profile_reader *reader = context;
    note_categories(reader, event);
    char phase = (char)(event->phase.length > 2 ? event->phase.start[1] : '\0');
    const known_event *known = find_known(event, phase);
    // A task of unknown length must not pass for a short one.
    if (!known || (known->kind == EVENT_TASK && phase == 'X' && event->duration.length == 0)) {
        return NULL;
    }
    trace_entry entry = {.start = trace_read_time(event->time),
                         .text = known->label,
                         .process = (int64_t)json_text_number(event->process),
                         .thread = (int64_t)json_text_number(event->thread),
                         .order = (uint32_t)reader->entries.count,
                         .kind = (uint8_t)known->kind,
                         .queue = (uint8_t)known->queue,
                         .phase = phase};
    entry.end = entry.start + trace_read_time(event->duration);
    char *error = NULL;
    if (entry.kind == EVENT_PROFILE || entry.kind == EVENT_PROFILE_CHUNK) {
        error = read_profile(reader, event, &entry);
    } else if (entry.kind == EVENT_SCREENSHOT) {
        read_screenshot(reader, event, entry.start);
    } else if (entry.kind == EVENT_SCRIPT_INFO) {
        read_inline_map(reader, json_member(event->args, "data"));
    } else {
        read_details(reader, event, &entry);
    }
    if (entry.kind <= EVENT_MARK) {
        LL_PUSH(&reader->entries, entry);
    }
    if (!error && reader->entries.count > MOST_EVENTS) {
        error = ll_format("the trace is over the limit of %d tasks, calls and frames", MOST_EVENTS);
    }
    return error;
}

// ---- Beside the events

static void read_saved_maps(const profile_reader *reader, json_text maps) {
    for (json_cursor item = json_items(maps); json_next_item(&item);) {
        char *url = json_text_string(json_member(item.value, "url"));
        function_resolver_add_map(reader->options.functions, url,
                                  json_member(item.value, "sourceMap"));
        free(url);
    }
}

static void read_metadata(profile_reader *reader, json_text metadata) {
    read_saved_maps(reader, json_member(metadata, "sourceMaps"));
    char *source = json_text_string(json_member(metadata, "source"));
    reader->is_looplab_trace = starts_with(source, "looplab ");
    free(source);
    if (reader->is_looplab_trace) {
        reader->has_real_stacks = json_text_is_true(json_member(metadata, "hasStacks"));
        reader->missing = (unsigned)(int64_t)number(metadata, "missing");
    }
}

char *profile_read_member(void *context, json_text key, json_text value) {
    profile_reader *reader = context;
    if (json_text_is(key, "metadata")) {
        read_metadata(reader, value);
    } else if (json_text_is(key, "sourceMaps")) {
        read_saved_maps(reader, value);
    }
    return read_profile_member(reader, &reader->lone, key, value);
}
