// The record as a whole: its tracks, its names, and the sum of its parts' figures.
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "loop/record/internal.h"

enum { FRAME_RUNS = 1 << 16, LINES = 1 << 10, NAMES = 1 << 16, NAME_BYTES = 80 };

ll_record *ll_record_create(ll_record_kind kind) {
    ll_record *record = ll_alloc(1, sizeof *record);
    record->kind = kind;
    pthread_mutex_init(&record->lock, NULL);
    record->frames = LL_RING(ll_frame_run, ll_record_limit(record, FRAME_RUNS));
    record->gaps = LL_RING(ll_gap, ll_record_limit(record, FRAME_RUNS / 2));
    record->lines = LL_RING(ll_log_line, LINES);
    ll_interactions_init(record);
    ll_works_init(record);
    return record;
}

void ll_record_destroy(ll_record *record) {
    for (size_t i = 0; i < record->track_count; i++) {
        ll_track_destroy(record->tracks[i]);
    }
    for (size_t i = 0; i < record->name_capacity; i++) {
        free(record->names[i]);
    }
    free(record->tracks);
    free(record->names);
    free(record->frames.bytes);
    free(record->gaps.bytes);
    free(record->interactions.bytes);
    free(record->works.bytes);
    free(record->lines.bytes);
    pthread_mutex_destroy(&record->lock);
    free(record);
}

size_t ll_record_fit_text(const char *text, size_t length, size_t room) {
    if (length <= room) {
        return length;
    }
    while (room > 0 && (text[room] & 0xc0) == 0x80) {
        room--;
    }
    return room;
}

static char **name_slot(char **names, size_t capacity, const char *name, size_t length) {
    size_t hash = 0;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (unsigned char)name[i]) * 16777619U;
    }
    for (;; hash++) {
        char **slot = &names[hash & (capacity - 1)];
        if (!*slot || (strncmp(*slot, name, length) == 0 && (*slot)[length] == '\0')) {
            return slot;
        }
    }
}

static void grow_names(ll_record *record) {
    size_t capacity = record->name_capacity ? record->name_capacity * 2 : 64;
    char **names = ll_alloc(capacity, sizeof *names);
    for (size_t i = 0; i < record->name_capacity; i++) {
        char *name = record->names[i];
        if (name) {
            *name_slot(names, capacity, name, strlen(name)) = name;
        }
    }
    free(record->names);
    record->names = names;
    record->name_capacity = capacity;
}

const char *ll_record_intern(ll_record *record, const char *name) {
    size_t length = ll_record_fit_text(name, strnlen(name, NAME_BYTES + 1), NAME_BYTES);
    ll_record_lock(record);
    if (record->name_count * 2 >= record->name_capacity) {
        grow_names(record);
    }
    char **slot = name_slot(record->names, record->name_capacity, name, length);
    if (!*slot && record->name_count < ll_record_limit(record, NAMES)) {
        *slot = ll_strndup(name, length);
        record->name_count++;
    }
    const char *kept = *slot ? *slot : "(too many names)";
    ll_record_unlock(record);
    return kept;
}

ll_track *ll_record_open_track(ll_record *record, ll_track_role role, const char *name) {
    name = ll_record_intern(record, name);
    ll_record_lock(record);
    ll_track *track = NULL;
    for (size_t i = 0; i < record->track_count && !track && record->kind == LL_RECORD_LIVE; i++) {
        track = ll_track_reopen(record->tracks[i], role, name) ? record->tracks[i] : NULL;
    }
    if (!track) {
        track = ll_track_create(record, role, name);
        record->tracks = ll_reserve(record->tracks, &record->track_capacity,
                                    record->track_count + 1, sizeof(ll_track *));
        record->tracks[record->track_count++] = track;
    }
    if (role == LL_TRACK_MAIN && !record->main) {
        record->main = track;
    }
    ll_record_unlock(record);
    return track;
}

ll_track *ll_record_track(ll_record *record, size_t index) {
    ll_record_lock(record);
    ll_track *track = index < record->track_count ? record->tracks[index] : NULL;
    ll_record_unlock(record);
    return track;
}

ll_track *ll_record_main_track(ll_record *record) {
    ll_record_lock(record);
    ll_track *track = record->main;
    ll_record_unlock(record);
    return track;
}

ll_spans ll_record_long_tasks(ll_record *record, ll_range range) {
    ll_track *main = ll_record_main_track(record);
    return main ? ll_track_long_tasks(main, range) : (ll_spans){0};
}

static int by_start(const void *left, const void *right) {
    const ll_span *a = left;
    const ll_span *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

ll_spans ll_record_all_long_tasks(ll_record *record, ll_range range) {
    ll_spans all = {0};
    size_t capacity = 0;
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(record, i)); i++) {
        bool counts = ll_track_role_of(track) == LL_TRACK_MAIN;
        ll_spans own = counts ? ll_track_long_tasks(track, range) : (ll_spans){0};
        if (own.count > 0) {
            all.items = ll_reserve(all.items, &capacity, all.count + own.count, sizeof *all.items);
            memcpy(all.items + all.count, own.items, own.count * sizeof *own.items);
            all.count += own.count;
        }
        if (own.count > 0 && all.count > own.count) {
            qsort(all.items, all.count, sizeof *all.items, by_start);
        }
        free(own.items);
    }
    return all;
}

ll_metrics ll_record_metrics(ll_record *record, ll_time now) {
    ll_metrics metrics = {0};
    ll_record_lock(record);
    ll_frames_add_metrics(record, now, &metrics);
    ll_interactions_add_metrics(record, &metrics);
    ll_works_add_metrics(record, &metrics);
    for (size_t i = 0; i < record->track_count; i++) {
        if (ll_track_role_of(record->tracks[i]) == LL_TRACK_MAIN) {
            ll_track_add_metrics(record->tracks[i], now, &metrics);
        }
    }
    ll_record_unlock(record);
    return metrics;
}
