// libuv does not tell which job a thread of its pool has. It takes them in order, though, so that
// follows from when each was submitted and when its callback ran. A busy loop runs that late, and
// the job then looks longer than it was.
#pragma once

#include "app/real/node/account.h"

enum { POOL_LARGEST = 1024 };

typedef struct pool_tracks pool_tracks;

pool_tracks *pool_tracks_create(ll_record *record, account *account);
void pool_tracks_destroy(pool_tracks *self, ll_time now);
// The pool keeps the size that it had for its first job.
void pool_tracks_submit(pool_tracks *self, uint64_t id, const char *name, unsigned size,
                        ll_time at);
void pool_tracks_finish(pool_tracks *self, uint64_t id, ll_time at);
// Ends all jobs.
void pool_tracks_forget(pool_tracks *self, ll_time at);
// Brings the account up to date.
void pool_tracks_tick(pool_tracks *self, ll_time now);
