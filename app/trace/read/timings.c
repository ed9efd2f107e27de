// The events that have two ends: measures, and Event Timing. That has an entry for every input
// event, from its arrival to the next paint. Those that share an interaction id, as a press, its
// release and the click do, are one interaction: the longest.
#include <stdlib.h>
#include <string.h>

#include "app/trace/read/passes.h"

static int by_pair(const void *left, const void *right) {
    const trace_entry *a = left;
    const trace_entry *b = right;
    if (a->process != b->process) {
        return LL_COMPARE(a->process, b->process);
    }
    return a->id != b->id ? LL_COMPARE(a->id, b->id) : entry_by_time(a, b);
}

// The longest first within each.
static int by_interaction(const void *left, const void *right) {
    const trace_entry *a = left;
    const trace_entry *b = right;
    if (a->process != b->process) {
        return LL_COMPARE(a->process, b->process);
    }
    if (a->group != b->group) {
        return LL_COMPARE(a->group, b->group);
    }
    int order = LL_COMPARE(b->end - b->start, a->end - a->start);
    return order ? order : LL_COMPARE(a->order, b->order);
}

// Leaves one entry for each pair that has a group. An id may be used again, even before its end, so
// the entries that wait for theirs form a stack after the finished ones.
static size_t join_ends(trace_entry *entries, size_t count) {
    qsort(entries, count, sizeof *entries, by_pair);
    size_t finished = 0;
    size_t top = 0;
    for (size_t i = 0; i < count; i++) {
        trace_entry entry = entries[i];
        if (top > finished &&
            (entries[top - 1].id != entry.id || entries[top - 1].process != entry.process)) {
            top = finished;
        }
        if (entry.phase == 'b' && entry.group != 0) {
            entries[top++] = entry;
        } else if (entry.phase == 'e' && top > finished) {
            trace_entry whole = entries[top - 1];
            whole.end = entry.start;
            entries[top - 1] = entries[finished];
            entries[finished++] = whole;
        }
    }
    return finished;
}

// The handlers of all its events that ended in the same paint count as its processing.
static size_t keep_longest(trace_entry *entries, size_t count) {
    qsort(entries, count, sizeof *entries, by_interaction);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const trace_entry *part = &entries[i];
        trace_entry *longest = kept > 0 ? &entries[kept - 1] : NULL;
        if (!longest || longest->group != part->group || longest->process != part->process) {
            entries[kept++] = *part;
            continue;
        }
        float handled_ms = part->handled_ms + (float)ll_time_to_ms(part->start - longest->start);
        if (part->end == longest->end && handled_ms > longest->handled_ms) {
            longest->handled_ms = handled_ms;
        }
        if (strcmp(part->text, "click") == 0) {
            longest->text = part->text;
        }
    }
    return kept;
}

static ll_time time_within(const trace_entry *entry, float offset_ms) {
    return entry->start + ll_time_min(ll_time_from_ms(offset_ms), entry->end - entry->start);
}

void profile_add_interactions(ll_record *record, trace_entries *timings, ll_time from) {
    size_t count = keep_longest(timings->items, join_ends(timings->items, timings->count));
    qsort(timings->items, count, sizeof *timings->items, entry_by_time);
    for (size_t i = 0; i < count; i++) {
        const trace_entry *entry = &timings->items[i];
        if (entry->end < from) {
            continue;
        }
        // Unlike those of an earlier trace in the same record.
        uint64_t gesture = (uint64_t)from + i + 1;
        uint64_t id = ll_record_add_input(
            record, &(ll_interaction){.name = entry->text, .gesture = gesture, .at = entry->start});
        ll_record_start_input(record, id, time_within(entry, entry->input_delay_ms));
        // The first call settles when it was painted, and the second when it was handled.
        ll_record_finish_input(record, id, entry->end, false);
        ll_record_finish_input(record, id, time_within(entry, entry->handled_ms), true);
    }
}

void profile_add_measures(ll_record *record, trace_entries *measures, ll_time from) {
    size_t count = join_ends(measures->items, measures->count);
    qsort(measures->items, count, sizeof *measures->items, entry_by_time);
    for (size_t i = 0; i < count; i++) {
        const trace_entry *measure = &measures->items[i];
        if (measure->end > from) {
            ll_record_add_measure(record, measure->text, measure->start, measure->end);
        }
    }
}
