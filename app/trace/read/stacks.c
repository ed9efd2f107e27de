// Samples say what ran, but only every so often. Events say exactly when a call ended, and when a
// script made the browser work out style or layout. This merges the two into a track's stacks.
#include "app/trace/read/passes.h"

enum { MOST_NESTED = 64 };

static bool runs_script(const trace_entry *entry) {
    return entry->kind == EVENT_SCRIPT || entry->kind == EVENT_CALL ||
           entry->kind == EVENT_MICROTASKS;
}

void profile_mark_forced_layouts(trace_entries *work, bool already_marked) {
    ll_time script_end = 0;
    for (size_t i = 0; i < work->count; i++) {
        trace_entry *entry = &work->items[i];
        if (runs_script(entry)) {
            script_end = ll_time_max(script_end, entry->end);
        } else if (!already_marked && (entry->kind == EVENT_STYLE || entry->kind == EVENT_LAYOUT)) {
            entry->forced = entry->start < script_end;
        }
        if (entry->forced) {
            entry->text = entry->kind == EVENT_STYLE ? LL_FORCED_STYLE : LL_FORCED_LAYOUT;
        }
    }
}

typedef struct {
    ll_track *track;
    const cpu_sample *next, *end;
    const ll_stack *stack;
    const ll_function *forced_layout;
    // The events that have begun and not ended, each with the stack that it will return to.
    struct {
        ll_time end;
        const ll_stack *stack;
        bool holds; // samples do not count until it ends
    } open[MOST_NESTED];
    size_t depth;
} merger;

static void set_stack(merger *merge, ll_time time, const ll_stack *stack) {
    if (stack != merge->stack) {
        merge->stack = stack;
        ll_track_set_stack(merge->track, time, stack);
    }
}

// Applies the samples before that time, and the ends of events up to it.
static void advance(merger *merge, ll_time time) {
    for (;;) {
        ll_time sample_at = merge->next < merge->end ? merge->next->at : LL_NEVER;
        if (merge->depth > 0 && merge->open[merge->depth - 1].end <= ll_time_min(sample_at, time)) {
            merge->depth--;
            set_stack(merge, merge->open[merge->depth].end, merge->open[merge->depth].stack);
        } else if (sample_at < time) {
            if (merge->depth == 0 || !merge->open[merge->depth - 1].holds) {
                set_stack(merge, sample_at, merge->next->stack);
            }
            merge->next++;
        } else {
            return;
        }
    }
}

// A sample from inside the layout knows its caller better than the one before it does.
static const ll_stack *caller_of_layout(const merger *merge, const trace_entry *layout) {
    bool is_sampled = merge->next < merge->end && merge->next->at < layout->end;
    const ll_stack *caller = is_sampled && merge->next->stack ? merge->next->stack : merge->stack;
    while (caller && caller->function->kind >= LL_CODE_BUILT_IN) {
        caller = caller->caller; // getBoundingClientRect, say
    }
    return caller;
}

static void begin_event(merger *merge, const trace_entry *entry) {
    if (entry->kind == EVENT_TASK || (entry->kind == EVENT_MICROTASKS && merge->depth <= 1)) {
        set_stack(merge, entry->start, NULL);
    }
    const ll_stack *caller = entry->forced ? caller_of_layout(merge, entry) : merge->stack;
    ll_time limit = merge->depth > 0 ? merge->open[merge->depth - 1].end : LL_NEVER;
    merge->open[merge->depth].end = ll_time_min(entry->end, limit);
    merge->open[merge->depth].stack = caller;
    merge->open[merge->depth++].holds = entry->forced;
    if (entry->forced && caller) {
        set_stack(merge, entry->start,
                  ll_record_stack(ll_track_record(merge->track), caller, merge->forced_layout));
    }
}

void profile_add_stacks(ll_track *track, const thread_input *thread) {
    if (thread->sample_count == 0) {
        return;
    }
    ll_function forced = {.name = LL_FORCED_LAYOUT, .kind = LL_CODE_LAYOUT};
    merger merge = {.track = track,
                    .next = thread->samples,
                    .end = thread->samples + thread->sample_count,
                    .forced_layout = ll_record_function(ll_track_record(track), &forced)};
    for (size_t i = 0; i < thread->work.count; i++) {
        const trace_entry *entry = &thread->work.items[i];
        if (entry->kind == EVENT_TASK || runs_script(entry) || entry->forced) {
            advance(&merge, entry->start);
            if (merge.depth < MOST_NESTED) {
                begin_event(&merge, entry);
            }
        }
    }
    advance(&merge, LL_NEVER);
}
