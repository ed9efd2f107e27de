#include "app/trace/read/events.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/trace/read/splitter.h"
#include "loop/job.h"
#include "loop/memory.h"
#include "render/backend/hash.h"

// Beyond this, microseconds would not fit in an ll_time with room to add two.
#define LARGEST_NUMBER 4e15

// Limits on the events that are parsed. One takes many times its size in memory.
enum { MOST_EVENTS = 4000000, EVENT_MEGABYTES = 8 };

typedef struct {
    const char *name;
    event_kind kind;
    ll_queue queue;
    const char *label; // for a task that does mainly this, and calls no function with a name
} known_event;

static const known_event known_events[] = {
    {"RunTask", EVENT_TASK, LL_QUEUE_PLATFORM, NULL},
    {"TimerFire", EVENT_CALLBACK, LL_QUEUE_TIMER, "timer"},
    {"RunPostTaskCallback", EVENT_CALLBACK, LL_QUEUE_VISIBLE, "postTask"},
    {"HandlePostMessage", EVENT_CALLBACK, LL_QUEUE_MESSAGE, "message"},
    {"EvaluateScript", EVENT_CALLBACK, LL_QUEUE_PLATFORM, "script"},
    {"v8.evaluateModule", EVENT_CALLBACK, LL_QUEUE_PLATFORM, "module"},
    {"ParseHTML", EVENT_CALLBACK, LL_QUEUE_PLATFORM, "parse HTML"},
    {"ParseAuthorStyleSheet", EVENT_CALLBACK, LL_QUEUE_PLATFORM, "parse CSS"},
    {"XHRLoad", EVENT_CALLBACK, LL_QUEUE_PLATFORM, "XMLHttpRequest"},
    {"MajorGC", EVENT_CALLBACK, LL_QUEUE_PLATFORM, "garbage collection"},
    {"FireIdleCallback", EVENT_IDLE_CALLBACK, LL_QUEUE_IDLE, "idle callback"},
    {"FireAnimationFrame", EVENT_FRAME_CALLBACK, LL_QUEUE_FRAME, "animation frame"},
    {"EventDispatch", EVENT_DISPATCH, LL_QUEUE_PLATFORM, "event"},
    {"FunctionCall", EVENT_CALL, LL_QUEUE_PLATFORM, NULL},
    {"RunMicrotasks", EVENT_MICROTASKS, LL_QUEUE_PLATFORM, "microtasks"},
    {"UpdateLayoutTree", EVENT_STYLE, LL_QUEUE_PLATFORM, "style"},
    {"RecalculateStyles", EVENT_STYLE, LL_QUEUE_PLATFORM, "style"},
    {"Layout", EVENT_LAYOUT, LL_QUEUE_PLATFORM, "layout"},
    {"PrePaint", EVENT_PAINT, LL_QUEUE_PLATFORM, "pre-paint"},
    {"Paint", EVENT_PAINT, LL_QUEUE_PLATFORM, "paint"},
    {"Layerize", EVENT_PAINT, LL_QUEUE_PLATFORM, "layerize"},
    {"Commit", EVENT_COMMIT, LL_QUEUE_PLATFORM, "commit"},
    {"CompositeLayers", EVENT_COMMIT, LL_QUEUE_PLATFORM, "commit"},
    {.name = "BeginMainThreadFrame", .kind = EVENT_MAIN_FRAME},
    {.name = "BeginFrame", .kind = EVENT_BEGIN_FRAME},
    {.name = "DrawFrame", .kind = EVENT_DRAW_FRAME},
    {.name = "DroppedFrame", .kind = EVENT_DROPPED_FRAME},
    {.name = "MissedFrames", .kind = EVENT_MISSED_FRAMES},
    {.name = "RequestMainThreadFrame", .kind = EVENT_REQUEST_MAIN_FRAME},
    {.name = "SetLayerTreeId", .kind = EVENT_LAYER_TREE},
    {.name = "TracingStartedInBrowser", .kind = EVENT_STARTED},
    {.name = "FrameCommittedInBrowser", .kind = EVENT_NAVIGATED},
    {.name = "CommitLoad", .kind = EVENT_NAVIGATED},
    {.name = "thread_name", .kind = EVENT_THREAD_NAME},
    {.name = "TracingSessionIdForWorker", .kind = EVENT_WORKER},
    {.name = "EventTiming", .kind = EVENT_TIMING},
    {.name = "TimeStamp", .kind = EVENT_MARK},
};

typedef struct {
    ll_record *record;
    trace_entries *entries;
    size_t parsed;
} reader;

static const known_event *find_known(text_range name) {
    for (size_t i = 0; name.length > 0 && i < LL_COUNT(known_events); i++) {
        const char *known = known_events[i].name;
        if (known[0] == name.start[0] && strlen(known) == name.length &&
            memcmp(known, name.start, name.length) == 0) {
            return &known_events[i];
        }
    }
    return NULL;
}

// These take a missing object or member, or one of another type, as 0 or "".

static double number(const json_t *object, const char *key) {
    return fmax(-LARGEST_NUMBER,
                fmin(json_number_value(json_object_get(object, key)), LARGEST_NUMBER));
}

static const char *string(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static ll_time microseconds(const json_t *object, const char *key) {
    double value = fmax(0, number(object, key));
    return (ll_time)value * LL_US + llround((value - floor(value)) * LL_US);
}

static uint64_t identity(const json_t *object, const char *key) {
    const char *text = string(object, key);
    return hash_bytes((uint64_t)(int64_t)number(object, key), text, strlen(text));
}

static const char *keep(const reader *reader, const char *text, const char *otherwise) {
    return *text ? ll_record_intern(reader->record, text) : otherwise;
}

// "app.js" from "https://example.org/js/app.js?v=2". A blob has no name worth showing.
static const char *keep_file_name(const reader *reader, const char *url, const char *otherwise) {
    if (strncmp(url, "blob:", strlen("blob:")) == 0 ||
        strncmp(url, "data:", strlen("data:")) == 0) {
        return otherwise;
    }
    char *path = ll_strndup(url, strcspn(url, "?#"));
    const char *slash = strrchr(path, '/');
    const char *name = keep(reader, slash ? slash + 1 : path, otherwise);
    free(path);
    return name;
}

// The page is the outermost frame that is neither cached nor prerendered. Older traces mark only
// which frames have parents.
static const json_t *page_frame(const json_t *frames) {
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        if (!json_object_get(frame, "parent") &&
            !json_is_false(json_object_get(frame, "isOutermostMainFrame")) &&
            !json_is_false(json_object_get(frame, "isInPrimaryMainFrame"))) {
            return frame;
        }
    }
    return NULL;
}

static void read_timing(const reader *reader, const json_t *event, const json_t *data,
                        trace_entry *entry) {
    double stamp = number(data, "timeStamp");
    entry->id = identity(event, "id");
    entry->text = keep(reader, string(data, "type"), "input");
    entry->group = number(data, "duration") < 1 ? 0 : (int64_t)number(data, "interactionId");
    entry->input_delay_ms = (float)fmax(0, number(data, "processingStart") - stamp);
    entry->handled_ms = (float)fmax(0, number(data, "processingEnd") - stamp);
}

static void read_details(const reader *reader, const json_t *event, trace_entry *entry) {
    const json_t *args = json_object_get(event, "args");
    const json_t *data = json_object_get(args, "data");
    switch (entry->kind) {
    case EVENT_CALLBACK:
        entry->text = keep_file_name(reader, string(data, "url"), entry->text);
        break;
    case EVENT_DISPATCH:
        entry->text = keep(reader, string(data, "type"), entry->text);
        break;
    case EVENT_CALL:
        entry->text = keep(reader, string(data, "functionName"), NULL);
        break;
    case EVENT_MICROTASKS:
        entry->group = (int64_t)number(args, "microtask_count");
        break;
    case EVENT_LAYER_TREE:
        entry->id = identity(data, "frame");
        entry->group = (int64_t)number(data, "layerTreeId");
        break;
    case EVENT_STARTED:
        data = page_frame(json_object_get(data, "frames"));
        entry->id = identity(data, "frame");
        entry->group = (int64_t)number(data, "processId");
        break;
    case EVENT_NAVIGATED:
        entry->id = identity(data, "frame");
        entry->group = json_object_get(data, "processId") ? (int64_t)number(data, "processId")
                                                          : entry->process;
        break;
    case EVENT_THREAD_NAME:
        entry->text = keep(reader, string(args, "name"), "");
        break;
    case EVENT_WORKER:
        entry->text = keep_file_name(reader, string(data, "url"), NULL);
        break;
    case EVENT_TIMING:
        read_timing(reader, event, data, entry);
        break;
    default:
        entry->id = (uint64_t)(int64_t)number(args, "frameSeqId");
        entry->group = (int64_t)number(args, "layerTreeId");
    }
}

static void add_entry(const reader *reader, const known_event *known, const json_t *event) {
    trace_entries *entries = reader->entries;
    trace_entry entry = {.start = microseconds(event, "ts"),
                         .text = known->label,
                         .process = (int64_t)number(event, "pid"),
                         .thread = (int64_t)number(event, "tid"),
                         .order = (uint32_t)entries->count,
                         .kind = (uint8_t)known->kind,
                         .queue = (uint8_t)known->queue,
                         .phase = string(event, "ph")[0]};
    entry.end = entry.start + microseconds(event, "dur");
    // Some names are used a second time, for asynchronous events that mean something else.
    if (entry.phase && strchr(known->kind == EVENT_TIMING ? "be" : "XBEIiM", entry.phase)) {
        read_details(reader, event, &entry);
        entries->items =
            ll_reserve(entries->items, &entries->capacity, entries->count + 1, sizeof entry);
        entries->items[entries->count++] = entry;
    }
}

static char *read_event(void *context, text_range text, text_range name) {
    reader *reader = context;
    const known_event *known = find_known(name);
    if (!known) {
        return NULL;
    }
    if (++reader->parsed > MOST_EVENTS) {
        return ll_format("the trace is over the limit of %d tasks, calls and frames", MOST_EVENTS);
    }
    if (text.length > (size_t)EVENT_MEGABYTES << 20) {
        return ll_format("this %s is over the limit of %d MB", known->name, EVENT_MEGABYTES);
    }
    json_error_t error;
    json_t *event =
        json_loadb(text.start, text.length, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!event) {
        const char *quotation = strstr(error.text, " near ");
        int length = quotation ? (int)(quotation - error.text) : (int)strlen(error.text);
        return ll_format("this %s is not JSON: %.*s", known->name, length, error.text);
    }
    add_entry(reader, known, event);
    json_decref(event);
    return NULL;
}

char *profile_read_events(const char *path, ll_record *record, trace_entries *entries) {
    return profile_split(path, read_event, &(reader){record, entries, 0});
}
