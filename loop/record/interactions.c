// Clicks and keys from arrival to paint, and INP (w3c/event-timing, web-vitals).
#include <stdlib.h>

#include "loop/memory.h"
#include "loop/record/internal.h"

enum { KEPT = 1 << 15, GESTURE_REACH = 16 }; // how far back a release looks for its press

#define INP_GRAIN (8 * LL_MS)

typedef struct {
    ll_interaction interaction;
    bool committed;
} entry;

void ll_interactions_init(ll_record *record) {
    record->interactions = LL_RING(entry, ll_record_limit(record, KEPT));
}

uint64_t ll_record_add_input(ll_record *record, const ll_interaction *input) {
    entry added = {*input, false};
    added.interaction.started = added.interaction.handled = added.interaction.painted = LL_NEVER;
    ll_record_lock(record);
    uint64_t id = record->interactions.end;
    *(entry *)ll_ring_push(&record->interactions) = added;
    ll_record_unlock(record);
    return id;
}

void ll_record_rename_input(ll_record *record, uint64_t id, const char *name) {
    ll_record_lock(record);
    ll_interaction *input = ll_ring_find(&record->interactions, id);
    if (input) {
        input->name = name;
    }
    ll_record_unlock(record);
}

void ll_record_start_input(ll_record *record, uint64_t id, ll_time now) {
    ll_record_lock(record);
    ll_interaction *input = ll_ring_find(&record->interactions, id);
    if (input) {
        input->started = ll_time_max(now, input->at);
        if (!input->unmeasured) {
            record->worst_input_delay = ll_time_max(record->worst_input_delay, now - input->at);
        }
    }
    ll_record_unlock(record);
}

static bool gesture_was_counted(const ll_ring *ring, uint64_t id, uint64_t gesture) {
    for (uint64_t i = id > GESTURE_REACH ? id - GESTURE_REACH : 0; i < id + GESTURE_REACH; i++) {
        const ll_interaction *other = ll_ring_find(ring, i);
        if (i != id && other && other->gesture == gesture && other->painted != LL_NEVER &&
            !other->unmeasured) {
            return true;
        }
    }
    return false;
}

static void rank(ll_worst_interaction worst[LL_WORST_KEPT], ll_worst_interaction added) {
    size_t slot = 0;
    while (slot < LL_WORST_KEPT - 1 && worst[slot].gesture != added.gesture) {
        slot++;
    }
    if (added.duration <= worst[slot].duration) {
        return;
    }
    for (; slot > 0 && worst[slot - 1].duration < added.duration; slot--) {
        worst[slot] = worst[slot - 1];
    }
    worst[slot] = added;
}

static void set_painted(ll_record *record, uint64_t id, ll_time painted) {
    ll_interaction *input = ll_ring_at(&record->interactions, id);
    input->painted = ll_time_max(painted, input->handled);
    if (!input->unmeasured) {
        record->interaction_count +=
            !gesture_was_counted(&record->interactions, id, input->gesture);
        rank(record->worst, (ll_worst_interaction){input->gesture, input->painted - input->at});
    }
}

void ll_record_finish_input(ll_record *record, uint64_t id, ll_time now, bool needs_frame) {
    ll_record_lock(record);
    ll_interaction *input = ll_ring_find(&record->interactions, id);
    if (input) {
        input->handled = ll_time_max(now, input->started);
        if (!needs_frame) {
            set_painted(record, id, now);
        }
    }
    ll_record_unlock(record);
}

// Skips the interactions that are over, and returns the first that is not.
static uint64_t first_unpainted(ll_record *record) {
    const ll_ring *ring = &record->interactions;
    uint64_t id = record->first_unpainted > ring->first ? record->first_unpainted : ring->first;
    while (id < ring->end && ((ll_interaction *)ll_ring_at(ring, id))->painted != LL_NEVER) {
        id++;
    }
    return record->first_unpainted = id;
}

void ll_interactions_commit(ll_record *record) {
    for (uint64_t id = first_unpainted(record); id < record->interactions.end; id++) {
        entry *input = ll_ring_at(&record->interactions, id);
        input->committed = input->interaction.handled != LL_NEVER;
    }
}

void ll_interactions_present(ll_record *record, ll_time vsync) {
    for (uint64_t id = first_unpainted(record); id < record->interactions.end; id++) {
        const entry *input = ll_ring_at(&record->interactions, id);
        if (input->committed && input->interaction.painted == LL_NEVER) {
            set_painted(record, id, vsync);
        }
    }
}

static ll_time length_by(const ll_interaction *input, ll_time now) {
    return ll_time_min(input->painted, now) - input->at;
}

// A gesture goes by the name of its last part: "click", not "pointerdown".
static bool merge_into_gesture(ll_interactions *list, const ll_interaction *part, ll_time now) {
    for (size_t back = 1; back <= GESTURE_REACH && back <= list->count; back++) {
        ll_interaction *earlier = &list->items[list->count - back];
        if (earlier->gesture == part->gesture) {
            if (part->unmeasured ||
                (!earlier->unmeasured && length_by(part, now) > length_by(earlier, now))) {
                *earlier = *part;
            }
            earlier->name = part->name;
            return true;
        }
    }
    return false;
}

ll_interactions ll_record_interactions(ll_record *record, ll_range range) {
    ll_interactions list = {0};
    size_t capacity = 0;
    const ll_ring *ring = &record->interactions;
    ll_record_lock(record);
    for (uint64_t id = ring->first; id < ring->end; id++) {
        const ll_interaction *input = ll_ring_at(ring, id);
        if (input->painted >= range.from && input->at <= range.to &&
            !merge_into_gesture(&list, input, range.now)) {
            list.items = ll_reserve(list.items, &capacity, list.count + 1, sizeof *input);
            list.items[list.count++] = *input;
        }
    }
    ll_record_unlock(record);
    return list;
}

// One interaction in fifty is ignored as an outlier.
static ll_time inp_of(const ll_worst_interaction worst[LL_WORST_KEPT], uint64_t count) {
    ll_time inp = worst[count / 50 < LL_WORST_KEPT ? count / 50 : LL_WORST_KEPT - 1].duration;
    return (inp + INP_GRAIN / 2) / INP_GRAIN * INP_GRAIN;
}

void ll_interactions_add_metrics(const ll_record *record, ll_metrics *metrics) {
    metrics->inp = inp_of(record->worst, record->interaction_count);
    metrics->interactions = record->interaction_count;
    metrics->worst_input_delay = record->worst_input_delay;
    metrics->listed_from =
        ll_time_max(metrics->listed_from,
                    ll_ring_kept_from(&record->interactions, offsetof(ll_interaction, at)));
}

void ll_interactions_add_metrics_in(ll_record *record, ll_range range, ll_metrics *metrics) {
    ll_worst_interaction worst[LL_WORST_KEPT] = {0};
    ll_interactions list = ll_record_interactions(record, range);
    for (size_t i = 0; i < list.count; i++) {
        const ll_interaction *input = &list.items[i];
        if (input->painted != LL_NEVER && !input->unmeasured) {
            metrics->interactions++;
            metrics->worst_input_delay =
                ll_time_max(metrics->worst_input_delay, input->started - input->at);
            rank(worst, (ll_worst_interaction){input->gesture, input->painted - input->at});
        }
    }
    free(list.items);
    metrics->inp = inp_of(worst, metrics->interactions);
}
