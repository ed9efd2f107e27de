// Stacks form one tree for the record, and a track lists when its stack changed. A coarse reader
// takes one instant from each slot of its resolution, as a sampling profiler would.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "loop/record/internal.h"

// Credit pays for a change every CHANGE_PACE, so a live track holds more than a minute of them.
enum { CHANGES_KEPT = 1 << 19, BURST = 1 << 15, URL_BYTES = 400 };
#define CHANGE_PACE (125 * LL_US)

typedef struct {
    ll_time at;
    const ll_stack *stack;
} stack_change;

void ll_stack_log_init(ll_stack_log *log, const ll_record *record) {
    *log = (ll_stack_log){.changes = LL_RING(stack_change, ll_record_limit(record, CHANGES_KEPT)),
                          .credit_from = -BURST * CHANGE_PACE};
}

// Without the query, and from its end if it is long, since that has the file's name.
static const char *keep_url(ll_record *record, const char *url) {
    size_t length = strcspn(url, "?#");
    size_t skipped = length > URL_BYTES ? ll_record_fit_text(url, length, length - URL_BYTES) : 0;
    ll_record_lock(record);
    const char *kept = ll_intern(&record->names, url + skipped, length - skipped);
    ll_record_unlock(record);
    return kept ? kept : "";
}

const ll_function *ll_record_function(ll_record *record, const ll_function *function) {
    static const ll_function overflow = {"(too many functions)", "", "", 0, 0, LL_CODE_BUILT_IN};
    ll_function copy;
    memset(&copy, 0, sizeof copy); // its padding is compared too
    copy.name = ll_record_intern(record, function->name ? function->name : "");
    copy.url = keep_url(record, function->url ? function->url : "");
    copy.library = ll_record_intern(record, function->library ? function->library : "");
    copy.line = function->line;
    copy.column = function->column;
    copy.kind = function->kind;
    ll_record_lock(record);
    const ll_function *kept = ll_intern(&record->functions, &copy, sizeof copy);
    ll_record_unlock(record);
    return kept ? kept : &overflow;
}

const char *ll_function_file(const ll_function *function) {
    const char *slash = strrchr(function->url, '/');
    return slash && slash[1] ? slash + 1 : function->url;
}

bool ll_span_is_forced(const ll_span *span) {
    const char *name = span->kind == LL_SPAN_STYLE ? LL_FORCED_STYLE : LL_FORCED_LAYOUT;
    return span->name && strcmp(span->name, name) == 0;
}

const ll_stack *ll_record_stack(ll_record *record, const ll_stack *caller,
                                const ll_function *function) {
    assert(function);
    ll_stack stack = {caller, function, NULL, 1};
    if (caller) {
        stack.owner = caller->owner;
        stack.depth = caller->depth + 1;
    }
    if (function->kind == LL_CODE_OWN && (*function->name || !stack.owner || !*stack.owner->name)) {
        stack.owner = function;
    }
    if (stack.depth > LL_STACK_DEPTH) {
        return caller;
    }
    ll_record_lock(record);
    const ll_stack *kept = ll_intern(&record->stacks, &stack, sizeof stack);
    ll_record_unlock(record);
    return kept ? kept : caller;
}

// In a flood, the latest stack takes the place of one that lasted less than CHANGE_PACE.
static bool must_replace(ll_stack_log *log, const stack_change *last, ll_time time) {
    if (time - log->credit_from >= CHANGE_PACE) {
        log->credit_from = ll_time_max(log->credit_from, time - BURST * CHANGE_PACE) + CHANGE_PACE;
        return false;
    }
    return time - last->at < CHANGE_PACE;
}

void ll_track_set_stack(ll_track *track, ll_time time, const ll_stack *stack) {
    ll_record *record = ll_track_record(track);
    ll_stack_log *log = ll_track_stack_log(track);
    ll_record_lock(record);
    stack_change *last = ll_ring_last(&log->changes);
    if (stack != (last ? last->stack : NULL)) {
        time = ll_time_max(time, last ? last->at : 0);
        if (last && record->kind == LL_RECORD_LIVE && must_replace(log, last, time)) {
            last->stack = stack;
        } else {
            *(stack_change *)ll_ring_push(&log->changes) = (stack_change){time, stack};
        }
    }
    ll_record_unlock(record);
}

bool ll_track_has_stacks(ll_track *track) {
    ll_record_lock(ll_track_record(track));
    bool has_stacks = ll_track_stack_log(track)->changes.end > 0;
    ll_record_unlock(ll_track_record(track));
    return has_stacks;
}

// The last change by that time, from `first` on; `first` itself if there is none.
static uint64_t change_at(const ll_ring *changes, uint64_t first, ll_time time) {
    uint64_t after = ll_ring_after(changes, first, offsetof(stack_change, at), time);
    return after > first ? after - 1 : first;
}

static ll_sample sample_of(const ll_ring *changes, uint64_t number, ll_time now) {
    const stack_change *change = ll_ring_at(changes, number);
    const stack_change *next = ll_ring_find(changes, number + 1);
    return (ll_sample){change->at, next ? next->at : ll_time_max(now, change->at), change->stack};
}

// One sample for the short ones from `*number` to the end of their slot. Slots lie on a fixed grid,
// so that a scrolling timeline does not shimmer. The instant that is taken differs from slot to
// slot, or it could keep step with the frames and always miss their work.
static ll_sample estimate_slot(const ll_ring *changes, uint64_t *number, ll_range range) {
    uint64_t first = *number;
    ll_time start = sample_of(changes, first, range.now).start;
    ll_time slot = start / range.resolution;
    uint64_t last = change_at(changes, first, (slot + 1) * range.resolution - 1);
    ll_sample final = sample_of(changes, last, range.now);
    if (final.end - final.start >= range.resolution) {
        final = sample_of(changes, --last, range.now);
    }
    uint64_t scattered = (uint64_t)slot * 0x9e3779b97f4a7c15U >> 1;
    ll_time instant = start + (ll_time)(scattered % (uint64_t)ll_time_max(1, final.end - start));
    const stack_change *taken = ll_ring_at(changes, change_at(changes, first, instant));
    *number = last;
    return (ll_sample){start, final.end, taken->stack};
}

ll_samples ll_track_samples(ll_track *track, ll_range range) {
    const ll_ring *changes = &ll_track_stack_log(track)->changes;
    ll_samples samples = {0};
    size_t capacity = 0;
    ll_record_lock(ll_track_record(track));
    for (uint64_t i = change_at(changes, changes->first, range.from); i < changes->end; i++) {
        ll_sample sample = sample_of(changes, i, range.now);
        if (sample.start >= range.to) {
            break;
        }
        if (range.resolution > 0 && sample.end - sample.start < range.resolution) {
            sample = estimate_slot(changes, &i, range);
        }
        sample.start = ll_time_max(sample.start, range.from);
        sample.end = ll_time_max(sample.start, ll_time_min(sample.end, range.to));
        samples.items = ll_reserve(samples.items, &capacity, samples.count + 1, sizeof sample);
        samples.items[samples.count++] = sample;
    }
    ll_record_unlock(ll_track_record(track));
    return samples;
}

static int by_function(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const ll_cost *)left)->function;
    uintptr_t b = (uintptr_t)((const ll_cost *)right)->function;
    return LL_COMPARE(a, b);
}

// Ties go by name and place, so that the order is the same on every run.
static int costliest_first(const void *left, const void *right) {
    const ll_cost *a = left;
    const ll_cost *b = right;
    if (a->time != b->time) {
        return LL_COMPARE(b->time, a->time);
    }
    int order = strcmp(a->function->name, b->function->name);
    if (order == 0) {
        order = strcmp(a->function->url, b->function->url);
    }
    return order ? order : LL_COMPARE(a->function->line, b->function->line);
}

static void add_cost(ll_costs *costs, ll_cost cost) {
    if (costs->count > 0 && costs->items[costs->count - 1].function == cost.function) {
        costs->items[costs->count - 1].time += cost.time;
    } else {
        costs->items[costs->count++] = cost;
    }
}

ll_costs ll_track_costs(ll_track *track, ll_range range) {
    ll_samples samples = ll_track_samples(track, range);
    ll_costs parts = {ll_alloc(samples.count, sizeof *parts.items), 0};
    for (size_t i = 0; i < samples.count; i++) {
        const ll_sample *sample = &samples.items[i];
        if (sample->stack && sample->stack->owner && sample->end > sample->start) {
            add_cost(&parts, (ll_cost){sample->stack->owner, sample->end - sample->start});
        }
    }
    free(samples.items);
    qsort(parts.items, parts.count, sizeof *parts.items, by_function);
    ll_costs costs = {parts.items, 0};
    for (size_t i = 0; i < parts.count; i++) {
        add_cost(&costs, parts.items[i]);
    }
    qsort(costs.items, costs.count, sizeof *costs.items, costliest_first);
    return costs;
}

ll_cost ll_track_costliest(ll_track *track, ll_range range) {
    ll_costs costs = ll_track_costs(track, range);
    ll_cost first = costs.count > 0 ? costs.items[0] : (ll_cost){0};
    free(costs.items);
    return first;
}

static bool has_task(ll_track *track, const ll_span *task, ll_time now) {
    ll_spans there = ll_track_long_tasks(track, (ll_range){task->start, task->start, now, 0});
    bool found = there.count > 0 && there.items[0].start == task->start;
    free(there.items);
    return found;
}

const ll_function *ll_record_blame(ll_record *record, const ll_span *task, ll_time now) {
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(record, i)); i++) {
        if (ll_track_role_of(track) == LL_TRACK_MAIN && has_task(track, task, now)) {
            return ll_track_costliest(track, (ll_range){task->start, task->end, now, 0}).function;
        }
    }
    return NULL;
}
