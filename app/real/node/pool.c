#include "app/real/node/pool.h"

#include <stdlib.h>

#include "loop/job.h"
#include "loop/memory.h"
#include "loop/record.h"

enum { THREADS_SHOWN = 16, QUEUE_KEPT = 1 << 14 };

typedef struct {
    uint64_t id; // 0 for none
    const char *name;
    ll_time submitted;
} job;

struct pool_tracks {
    ll_record *record;
    account *account;
    unsigned size; // 0 before the first job
    uint64_t running[POOL_LARGEST];
    size_t running_count;
    ll_track *tracks[THREADS_SHOWN];
    job queue[QUEUE_KEPT];
    uint64_t first, end; // of the queue, which may have gaps
    size_t waiting;
    ll_time counted_to;
};

pool_tracks *pool_tracks_create(ll_record *record, account *account) {
    pool_tracks *self = ll_alloc(1, sizeof *self);
    self->record = record;
    self->account = account;
    return self;
}

void pool_tracks_tick(pool_tracks *self, ll_time now) {
    ll_time length = account_part(self->account, self->counted_to, now);
    self->account->pool_busy += length * (ll_time)self->running_count;
    self->account->pool_waiting += length * (ll_time)self->waiting;
    self->account->pool_size = self->size;
    self->counted_to = ll_time_max(self->counted_to, now);
}

// `size` if none has it. A free thread has the id 0.
static size_t thread_with(const pool_tracks *self, uint64_t id) {
    size_t thread = 0;
    while (thread < self->size && self->running[thread] != id) {
        thread++;
    }
    return thread;
}

static void start_waiting(pool_tracks *self, ll_time at) {
    for (; self->first < self->end && self->running_count < self->size; self->first++) {
        job next = self->queue[self->first % QUEUE_KEPT];
        if (!next.id) {
            continue;
        }
        size_t thread = thread_with(self, 0);
        self->running[thread] = next.id;
        self->running_count++;
        self->waiting--;
        if (thread >= THREADS_SHOWN) {
            continue;
        }
        if (!self->tracks[thread]) {
            self->tracks[thread] = ll_record_open_track(self->record, LL_TRACK_POOL, "Pool");
        }
        ll_track_begin(self->tracks[thread],
                       &(ll_span){.start = at,
                                  .queued_at = next.submitted,
                                  .waited = ll_time_max(0, at - next.submitted),
                                  .name = next.name,
                                  .queue = LL_QUEUE_POLL});
    }
}

void pool_tracks_submit(pool_tracks *self, uint64_t id, const char *name, unsigned size,
                        ll_time at) {
    if (!id || self->end - self->first == QUEUE_KEPT) {
        return;
    }
    pool_tracks_tick(self, at);
    if (!self->size) {
        self->size = size;
    }
    if (!self->account->pool_job || self->running_count == self->size) {
        self->account->pool_job = name;
    }
    self->queue[self->end++ % QUEUE_KEPT] = (job){id, name, at};
    self->waiting++;
    start_waiting(self, at);
}

static void free_thread(pool_tracks *self, size_t thread, ll_time at) {
    self->running[thread] = 0;
    self->running_count--;
    if (thread < THREADS_SHOWN) {
        ll_track_end(self->tracks[thread], at);
    }
}

void pool_tracks_finish(pool_tracks *self, uint64_t id, ll_time at) {
    if (!id) {
        return;
    }
    pool_tracks_tick(self, at);
    size_t thread = thread_with(self, id);
    if (thread < self->size) {
        free_thread(self, thread, at);
        start_waiting(self, at);
        return;
    }
    // Its callback has overtaken that of the job before it.
    for (uint64_t i = self->first; i < self->end; i++) {
        if (self->queue[i % QUEUE_KEPT].id == id) {
            self->queue[i % QUEUE_KEPT].id = 0;
            self->waiting--;
            return;
        }
    }
}

void pool_tracks_forget(pool_tracks *self, ll_time at) {
    pool_tracks_tick(self, at);
    self->first = self->end;
    self->waiting = 0;
    for (size_t thread = 0; thread < self->size; thread++) {
        if (self->running[thread]) {
            free_thread(self, thread, at);
        }
    }
}

void pool_tracks_destroy(pool_tracks *self, ll_time now) {
    pool_tracks_forget(self, now);
    for (size_t thread = 0; thread < THREADS_SHOWN && self->tracks[thread]; thread++) {
        ll_track_close(self->tracks[thread]);
    }
    free(self);
}
