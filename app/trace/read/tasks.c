// A thread's events as spans. Chromium's RunTask says nothing of what the task was, so its kind and
// name come from what ran inside it. Only the steps that looplab's own timeline has become
// children.
#include <stdlib.h>
#include <string.h>

#include "app/trace/read/passes.h"
#include "loop/job.h"
#include "loop/memory.h"

// An event, then all that lie inside it.
typedef struct {
    const trace_entry *first, *end;
} subtree;

static subtree subtree_at(const trace_entry *first, const trace_entry *limit) {
    const trace_entry *end = first + 1;
    while (end < limit && end->start < first->end) {
        end++;
    }
    return (subtree){first, end};
}

static ll_time length_of(const trace_entry *entry) {
    return entry->end - entry->start;
}

static bool is_input(const trace_entry *entry) {
    static const char *const prefixes[] = {"click", "dblclick", "auxclick",    "contextmenu",
                                           "key",   "mouse",    "pointer",     "touch",
                                           "wheel", "input",    "beforeinput", "textInput"};
    for (size_t i = 0; entry->kind == EVENT_DISPATCH && i < LL_COUNT(prefixes); i++) {
        if (strncmp(entry->text, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

// The longest of the named events inside, whose kinds lie between these two. NULL if there is none.
static const trace_entry *longest_in(subtree tree, event_kind first_kind, event_kind last_kind) {
    const trace_entry *longest = NULL;
    for (const trace_entry *at = tree.first + 1; at < tree.end; at++) {
        if (at->kind >= first_kind && at->kind <= last_kind && at->text &&
            (!longest || length_of(at) > length_of(longest))) {
            longest = at;
        }
    }
    return longest;
}

// A function names what called it only if it did a fair share of the work.
static const char *name_of(subtree tree) {
    const trace_entry *call = longest_in(tree, EVENT_CALL, EVENT_CALL);
    bool is_callback = tree.first->kind != EVENT_DISPATCH && tree.first->queue != LL_QUEUE_PLATFORM;
    if (call && (is_callback || length_of(call) > length_of(tree.first) / 2)) {
        return call->text;
    }
    return tree.first->text;
}

static bool updates_the_rendering(subtree task) {
    for (const trace_entry *at = task.first; at < task.end; at++) {
        if (at->kind == EVENT_MAIN_FRAME || at->kind == EVENT_FRAME_CALLBACK) {
            return true;
        }
    }
    return false;
}

static ll_span describe_task(subtree task) {
    const trace_entry *main = longest_in(task, EVENT_CALLBACK, EVENT_CALL);
    // Input that has waited for a frame is handled in the frame's task.
    bool mostly_input = main && is_input(main) && length_of(main) > length_of(task.first) / 2;
    if (!mostly_input && updates_the_rendering(task)) {
        return (ll_span){
            .kind = LL_SPAN_RENDERING, .queue = LL_QUEUE_RENDERING, .name = "rendering"};
    }
    if (!main) {
        main = longest_in(task, EVENT_MICROTASKS, EVENT_COMMIT);
    }
    if (!main) {
        return (ll_span){.kind = LL_SPAN_TASK, .queue = LL_QUEUE_PLATFORM, .name = "task"};
    }
    if (is_input(main)) {
        return (ll_span){.kind = LL_SPAN_INPUT, .queue = LL_QUEUE_INPUT, .name = main->text};
    }
    bool is_idle = main->kind == EVENT_IDLE_CALLBACK;
    return (ll_span){.kind = is_idle ? LL_SPAN_IDLE_CALLBACK : LL_SPAN_TASK,
                     .queue = main->queue,
                     .name = name_of(subtree_at(main, task.end))};
}

// LL_SPAN_KIND_COUNT if the event makes no span of its own.
static ll_span_kind child_kind(const trace_entry *entry, ll_span_kind parent) {
    switch (entry->kind) {
    case EVENT_FRAME_CALLBACK:
        return LL_SPAN_FRAME_CALLBACK;
    case EVENT_DISPATCH:
        return parent == LL_SPAN_RENDERING && is_input(entry) ? LL_SPAN_INPUT : LL_SPAN_KIND_COUNT;
    case EVENT_MICROTASKS:
        return LL_SPAN_MICROTASKS;
    case EVENT_STYLE:
        return LL_SPAN_STYLE;
    case EVENT_LAYOUT:
        return LL_SPAN_LAYOUT;
    case EVENT_PAINT:
    case EVENT_COMMIT:
        return LL_SPAN_PAINT;
    default:
        return LL_SPAN_KIND_COUNT;
    }
}

// The outermost of the user's functions that has a name; else the outermost library.
static const char *name_of_stack(const ll_stack *stack) {
    const char *own = NULL;
    const char *library = NULL;
    for (; stack; stack = stack->caller) {
        if (stack->function->kind == LL_CODE_OWN && *stack->function->name) {
            own = stack->function->name;
        } else if (stack->function->kind == LL_CODE_LIBRARY) {
            library = stack->function->library;
        }
    }
    return own ? own : library;
}

// An event knows a function only by its name in the bundle. The stacks know the user's name for it.
static const char *original_name(ll_track *track, const trace_entry *event, const char *name) {
    enum { INSTANTS = 8 };
    ll_range range = {event->start, event->end, event->end, length_of(event) / INSTANTS};
    ll_samples samples = ll_track_samples(track, range);
    const char *names[2 * INSTANTS + 2];
    ll_time times[LL_COUNT(names)] = {0};
    size_t count = 0;
    ll_time most = 0;
    for (size_t i = 0; i < samples.count && count < LL_COUNT(names); i++) {
        const char *found = name_of_stack(samples.items[i].stack);
        size_t slot = 0;
        while (slot < count && names[slot] != found) {
            slot++;
        }
        count += slot == count;
        names[slot] = found;
        times[slot] += samples.items[i].end - samples.items[i].start;
        if (found && times[slot] > most) {
            most = times[slot];
            name = found;
        }
    }
    free(samples.items);
    return name;
}

static const char *name_span(ll_track *track, subtree tree, const ll_span *span) {
    const trace_entry *call = longest_in(tree, EVENT_CALL, EVENT_CALL);
    if (call && span->name == call->text) {
        return original_name(track, call, span->name);
    }
    bool has_no_events = tree.first + 1 == tree.end && tree.first->kind == EVENT_TASK;
    if (has_no_events && length_of(tree.first) >= LL_MS / 2) {
        return original_name(track, tree.first, span->name);
    }
    return span->name;
}

// Leaves the span open, and returns when it ends.
static ll_time begin_span(ll_track *track, subtree tree, ll_span span, ll_time limit,
                          size_t depth) {
    ll_time end = ll_time_min(tree.first->end, limit);
    span.start = span.queued_at = ll_time_min(tree.first->start, end);
    span.name = name_span(track, tree, &span);
    ll_track_begin(track, &span);
    if (span.kind == LL_SPAN_MICROTASKS && tree.first->group > 0) {
        ll_track_count(track, (uint32_t)ll_time_min(tree.first->group, UINT32_MAX));
    }
    for (const trace_entry *at = tree.first + 1; at < tree.end && depth + 1 < LL_TRACK_DEPTH;) {
        ll_span_kind kind = child_kind(at, span.kind);
        if (kind == LL_SPAN_KIND_COUNT || kind == span.kind) {
            at++;
            continue;
        }
        subtree child = subtree_at(at, tree.end);
        const char *name = kind == LL_SPAN_FRAME_CALLBACK ? name_of(child) : at->text;
        ll_span part = {.kind = (uint8_t)kind, .queue = at->queue, .name = name};
        ll_track_end(track, begin_span(track, child, part, end, depth + 1));
        at = child.end;
    }
    return end;
}

void profile_add_tasks(ll_track *track, const trace_entries *work, bool leave_open,
                       ll_time shortest_bare) {
    for (size_t i = 0; i < work->count;) {
        if (work->items[i].kind != EVENT_TASK) { // an instant at the very end of a task
            i++;
            continue;
        }
        subtree task = subtree_at(&work->items[i], work->items + work->count);
        i = (size_t)(task.end - work->items);
        if (task.first + 1 == task.end && length_of(task.first) < shortest_bare) {
            continue;
        }
        ll_time end = begin_span(track, task, describe_task(task), LL_NEVER, 0);
        if (leave_open && task.first->unfinished) {
            return;
        }
        ll_track_end(track, end);
    }
}
