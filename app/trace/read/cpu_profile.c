#include "app/trace/read/cpu_profile.h"

#include <stdlib.h>

#include "loop/memory.h"
#include "render/draw/hash.h"

// No profile is longer, and sums of deltas that stay within it cannot overflow.
#define LONGEST_PROFILE (LL_SECOND * 3600 * 24 * 365)

// Source maps may come later in the file than the frames that need them, so the text is kept.
typedef struct {
    const ll_function *function;
    bool resolved;
    size_t length;
    char text[];
} call_frame;

typedef struct node node;
struct node {
    node *parent;
    call_frame *frame; // NULL if the node was only referred to
    const ll_stack *stack;
    node *next_to_resolve;
    bool visited;
};

void cpu_profile_free(cpu_profile *profile) {
    table_release(&profile->nodes, free);
    table_release(&profile->call_frames, free);
    free(profile->samples);
    *profile = (cpu_profile){0};
}

ll_time trace_read_time(json_text microseconds) {
    double value = json_text_number(microseconds);
    if (value <= 0) {
        return 0;
    }
    ll_time whole = (ll_time)value;
    return whole * LL_US + (ll_time)((value - (double)whole) * LL_US + 0.5);
}

// ---- Reading

static node *node_with_id(cpu_profile *profile, json_text id) {
    return table_obtain(&profile->nodes, (uint64_t)(int64_t)json_text_number(id), sizeof(node));
}

static call_frame *keep_call_frame(cpu_profile *profile, json_text text) {
    uint64_t key = hash_bytes(0, text.start, text.length);
    call_frame *frame = table_get(&profile->call_frames, key);
    if (!frame) {
        frame = ll_alloc(1, sizeof *frame + text.length);
        frame->length = text.length;
        memcpy(frame->text, text.start, text.length);
        table_put(&profile->call_frames, key, frame);
    }
    return frame;
}

// A trace gives each node its parent, and a .cpuprofile gives it its children.
static void read_node(cpu_profile *profile, json_text text) {
    node *self = node_with_id(profile, json_member(text, "id"));
    for (json_cursor member = json_members(text); json_next_member(&member);) {
        if (json_text_is(member.key, "callFrame")) {
            self->frame = keep_call_frame(profile, member.value);
        } else if (json_text_is(member.key, "parent")) {
            self->parent = node_with_id(profile, member.value);
        } else if (json_text_is(member.key, "children")) {
            for (json_cursor child = json_items(member.value); json_next_item(&child);) {
                node_with_id(profile, child.value)->parent = self;
            }
        }
    }
}

static cpu_sample *sample_at(cpu_profile *profile, size_t index) {
    if (index >= profile->capacity) {
        profile->samples =
            ll_reserve(profile->samples, &profile->capacity, index + 1, sizeof(cpu_sample));
    }
    return &profile->samples[index];
}

static void add_time_delta(cpu_profile *profile, json_text text) {
    ll_time last = profile->timed > 0 ? profile->samples[profile->timed - 1].at : 0;
    ll_time at = last + (ll_time)(json_text_number(text) * LL_US);
    sample_at(profile, profile->timed++)->at =
        ll_time_max(-LONGEST_PROFILE, ll_time_min(at, LONGEST_PROFILE));
}

size_t cpu_profile_read_member(cpu_profile *profile, json_text key, json_text value) {
    size_t before = profile->nodes.count + profile->count + profile->timed;
    json_cursor item = json_items(value);
    if (json_text_is(key, "nodes")) {
        while (json_next_item(&item)) {
            read_node(profile, item.value);
        }
    } else if (json_text_is(key, "samples")) {
        while (json_next_item(&item)) {
            sample_at(profile, profile->count++)->node = (int64_t)json_text_number(item.value);
        }
    } else if (json_text_is(key, "timeDeltas")) {
        while (json_next_item(&item)) {
            add_time_delta(profile, item.value);
        }
    } else if (json_text_is(key, "startTime")) {
        profile->start = trace_read_time(value);
    } else if (json_text_is(key, "endTime")) {
        profile->end = trace_read_time(value);
    }
    return profile->nodes.count + profile->count + profile->timed - before;
}

// ---- Resolving

static const ll_function *function_of(const node *self, function_resolver *resolver,
                                      ll_record *record) {
    call_frame *frame = self->frame;
    if (frame && !frame->resolved) {
        frame->function =
            function_resolve(resolver, record, (json_text){frame->text, frame->length});
        frame->resolved = true;
    }
    return frame ? frame->function : NULL;
}

// Without recursion, since a file may nest its nodes to any depth, or in a circle.
static const ll_stack *stack_of(node *self, function_resolver *resolver, ll_record *record) {
    node *outermost = NULL;
    for (node *at = self; at && !at->visited; at = at->parent) {
        at->visited = true;
        at->next_to_resolve = outermost;
        outermost = at;
    }
    for (node *at = outermost; at; at = at->next_to_resolve) {
        const ll_stack *caller = at->parent ? at->parent->stack : NULL;
        const ll_function *function = function_of(at, resolver, record);
        at->stack = function ? ll_record_stack(record, caller, function) : caller;
    }
    return self->stack;
}

static bool is_idle(const node *self) {
    json_text text =
        self && self->frame ? (json_text){self->frame->text, self->frame->length} : (json_text){0};
    return json_text_is(json_member(text, "functionName"), "(idle)");
}

static bool is_garbage_collection(const ll_stack *stack) {
    const ll_function *function = stack && !stack->caller ? stack->function : NULL;
    return function && strcmp(function->name, "(garbage collector)") == 0;
}

static int by_time(const void *left, const void *right) {
    return LL_COMPARE(((const cpu_sample *)left)->at, ((const cpu_sample *)right)->at);
}

// Samples taken on request are reported late. Without times, they are spread evenly.
static void put_in_order(cpu_profile *profile) {
    cpu_sample *samples = profile->samples;
    if (profile->timed == 0 && profile->count > 0) {
        ll_time interval = ll_time_max(0, profile->end - profile->start) / (ll_time)profile->count;
        for (; profile->timed < profile->count; profile->timed++) {
            samples[profile->timed].at = interval * (ll_time)profile->timed;
        }
    }
    if (profile->timed < profile->count) {
        profile->count = profile->timed;
    }
    for (size_t i = 1; i < profile->count; i++) {
        if (samples[i - 1].at > samples[i].at) {
            qsort(samples, profile->count, sizeof *samples, by_time);
        }
    }
}

// As in DevTools: the collector runs on top of whatever ran before it, and a lone (program) between
// two samples of one outermost call is a stack that V8 failed to read.
void cpu_profile_resolve(cpu_profile *profile, function_resolver *resolver, ll_record *record,
                         ll_time origin) {
    put_in_order(profile);
    const ll_stack *before = NULL; // the last that was not the collector's
    node *previous = NULL;
    for (size_t i = 0; i < profile->count; i++) {
        cpu_sample *sample = &profile->samples[i];
        node *self = table_get(&profile->nodes, (uint64_t)sample->node);
        const ll_stack *stack = self ? stack_of(self, resolver, record) : NULL;
        if (stack && i >= 2 && !sample[-1].stack && !is_idle(previous) &&
            ll_stack_outermost(sample[-2].stack) == ll_stack_outermost(stack)) {
            sample[-1].stack = sample[-2].stack;
        }
        if (is_garbage_collection(stack)) {
            stack = ll_record_stack(record, before, stack->function);
        } else {
            before = stack;
        }
        sample->stack = stack;
        sample->at += profile->start - origin;
        previous = self;
    }
    if (profile->count > 0) {
        ll_time last = profile->samples[profile->count - 1].at;
        ll_time interval = (last - profile->samples[0].at) / (ll_time)profile->count;
        ll_time end = profile->end > 0 ? profile->end - origin : last + interval;
        *sample_at(profile, profile->count++) = (cpu_sample){ll_time_max(end, last), {0}};
    }
    table_release(&profile->nodes, free);
    table_release(&profile->call_frames, free);
}
