// A real engine is first recorded live, by estimate, and then exactly, from its trace. A record
// cannot be rewritten, so the two are copied into a new one.
#pragma once

#include "loop/record.h"

// A new live record: `live` before `from`, and `exact` from there to `to`, where time now stands.
// - Work and the console are `live`'s, with each work's frames counted anew.
// - A task that `exact` leaves open stays open.
// - An input that is not handled by `to` is left out.
// - The id of each work is less by `*works_dropped`, which `live` had forgotten already.
ll_record *splice_records(ll_record *live, ll_record *exact, ll_time from, ll_time to,
                          uint64_t *works_dropped);
