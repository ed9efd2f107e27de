// The record as a whole: its tracks, its names, and the sum of its parts' figures.
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "loop/record/internal.h"

enum { FRAME_RUNS = 1 << 16, LINES = 1 << 10, NAME_BYTES = 80 };
enum { NAMES = 1 << 16, FUNCTIONS = 1 << 16, STACKS = 1 << 18 };

ll_record *ll_record_create(ll_record_kind kind) {
    ll_record *record = ll_alloc(1, sizeof *record);
    record->kind = kind;
    record->owners = 1;
    pthread_mutex_init(&record->lock, NULL);
    record->frames = LL_RING(ll_frame_run, ll_record_limit(record, FRAME_RUNS));
    record->gaps = LL_RING(ll_gap, ll_record_limit(record, FRAME_RUNS / 2));
    record->lines = LL_RING(ll_log_line, LINES);
    record->names.limit = ll_record_limit(record, NAMES);
    record->functions.limit = ll_record_limit(record, FUNCTIONS);
    record->stacks.limit = ll_record_limit(record, STACKS);
    for (size_t i = 0; i < LL_MEASURE_LANES; i++) {
        ll_lane_init(&record->measures[i], kind);
    }
    ll_interactions_init(record);
    ll_works_init(record);
    return record;
}

ll_record *ll_record_retain(ll_record *record) {
    record->owners++;
    return record;
}

void ll_record_destroy(ll_record *record) {
    if (--record->owners > 0) {
        return;
    }
    for (size_t i = 0; i < record->track_count; i++) {
        ll_track_destroy(record->tracks[i]);
    }
    for (size_t i = 0; i < LL_MEASURE_LANES; i++) {
        free(record->measures[i].entries.bytes);
    }
    for (size_t i = 0; i < record->screenshot_count; i++) {
        free(record->screenshots[i].jpeg);
    }
    if (record->screenshot_file) {
        fclose(record->screenshot_file);
    }
    ll_intern_free(&record->names);
    ll_intern_free(&record->functions);
    ll_intern_free(&record->stacks);
    free(record->tracks);
    free(record->screenshots);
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

const char *ll_record_intern(ll_record *record, const char *name) {
    size_t length = ll_record_fit_text(name, strnlen(name, NAME_BYTES + 1), NAME_BYTES);
    ll_record_lock(record);
    const char *kept = ll_intern(&record->names, name, length);
    ll_record_unlock(record);
    return kept ? kept : "(too many names)";
}

void ll_record_set_missing(ll_record *record, unsigned missing) {
    ll_record_lock(record);
    record->missing = missing;
    ll_record_unlock(record);
}

unsigned ll_record_missing(ll_record *record) {
    ll_record_lock(record);
    unsigned missing = record->missing;
    ll_record_unlock(record);
    return missing;
}

bool ll_record_is_of_page(ll_record *record) {
    unsigned only_stacks = LL_MISSING_TASKS | LL_MISSING_FRAMES | LL_MISSING_INTERACTIONS;
    return (ll_record_missing(record) & ~(unsigned)LL_MISSING_MAPS) != only_stacks;
}

static ll_track *reuse_closed_track(const ll_record *record, ll_track_role role, const char *name) {
    for (size_t i = 0; i < record->track_count; i++) {
        if (ll_track_reopen(record->tracks[i], role, name)) {
            return record->tracks[i];
        }
    }
    return NULL;
}

ll_track *ll_record_open_track(ll_record *record, ll_track_role role, const char *name) {
    name = ll_record_intern(record, name);
    ll_record_lock(record);
    ll_track *track =
        record->kind == LL_RECORD_LIVE ? reuse_closed_track(record, role, name) : NULL;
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
    return LL_COMPARE(a->start, b->start);
}

ll_spans ll_record_all_long_tasks(ll_record *record, ll_range range) {
    ll_spans all = {0};
    size_t capacity = 0;
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(record, i)); i++) {
        if (ll_track_role_of(track) == LL_TRACK_MAIN) {
            ll_spans own = ll_track_long_tasks(track, range);
            all.items =
                ll_reserve(all.items, &capacity, all.count + own.count + 1, sizeof(ll_span));
            memcpy(all.items + all.count, own.items, own.count * sizeof *own.items);
            all.count += own.count;
            free(own.items);
        }
    }
    if (all.count > 1) {
        qsort(all.items, all.count, sizeof *all.items, by_start);
    }
    return all;
}

ll_metrics ll_record_metrics(ll_record *record, ll_time now) {
    ll_metrics metrics = {0};
    ll_record_lock(record);
    metrics.missing = record->missing;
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

ll_metrics ll_record_metrics_in(ll_record *record, ll_range range) {
    ll_metrics metrics = {.missing = ll_record_missing(record)};
    ll_frames_add_metrics_in(record, range, &metrics);
    ll_interactions_add_metrics_in(record, range, &metrics);
    ll_spans tasks = ll_record_all_long_tasks(record, range);
    metrics.long_tasks = tasks.count;
    for (size_t i = 0; i < tasks.count; i++) {
        ll_time from = ll_time_max(tasks.items[i].start + LL_LONG_TASK, range.from);
        metrics.blocking += ll_time_max(0, ll_time_min(tasks.items[i].end, range.to) - from);
    }
    free(tasks.items);
    return metrics;
}
