// Node's timers (lib/internal/timers.js): a first-in, first-out list for each duration, and a heap
// of the lists by expiry and then by age. All of a list's due timers run before the next list's.
//
// The lists lie end to end in one of the loop's queues, each between two marks, so the core cancels
// and clears a timer like any other job. A running interval waits in front of them all.
#include <stdlib.h>

#include "loop/memory.h"
#include "loop/node/state.h"

// Node counts whole milliseconds, so timers set less than half of one apart most likely start at
// the same time. Here they always do, which gives one order on both clocks.
#define SAME_START (LL_MS / 2)

enum { FIRST_BUCKETS = 16 };

struct ll_timer_list {
    ll_job place;   // in the heap
    ll_job opening; // a mark is a job without `run`
    ll_job closing;
    ll_loop *loop;
    ll_timer_list *next_in_bucket;
    ll_time duration;
    ll_time slack; // the most that a timer was set after its start: sleeping it too, none is early
};

static ll_list *all_timers(ll_loop *loop) {
    return &loop->queues[LL_QUEUE_TIMER_LISTS];
}

static ll_timer_list *list_at(const ll_node_timers *timers, size_t place) {
    return (ll_timer_list *)timers->by_expiry.entries[place].job;
}

static ll_timer_list *due_list(const ll_node_timers *timers) {
    bool any = timers->by_expiry.count > 0 && timers->by_expiry.entries[0].due <= timers->due_by;
    return any ? list_at(timers, 0) : NULL;
}

static ll_job *first_timer(const ll_timer_list *list) {
    return list->opening.listed && list->opening.next != &list->closing ? list->opening.next : NULL;
}

static ll_timer_list **link_to(const ll_node_timers *timers, ll_time duration) {
    uint64_t hash = (uint64_t)duration * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    ll_timer_list **link = &timers->by_duration[hash & (timers->buckets - 1)];
    while (*link && (*link)->duration != duration) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

static ll_timer_list *find_list(const ll_node_timers *timers, ll_time duration) {
    return timers->buckets ? *link_to(timers, duration) : NULL;
}

static void link_before(ll_loop *loop, ll_job *job, ll_job *next) {
    ll_list_insert(all_timers(loop), job, next);
    job->listed = true;
    job->queue = LL_QUEUE_TIMER_LISTS;
    loop->filled |= ll_queue_bit(LL_QUEUE_TIMER_LISTS);
    loop->backlog++;
    loop->holds += !job->unref;
}

// The tables go with the last list, so a cleared loop holds no memory.
static void forget_list(ll_node_timers *timers, ll_timer_list *list) {
    *link_to(timers, list->duration) = list->next_in_bucket;
    ll_heap_remove(&timers->by_expiry, &list->place);
    free(list);
    if (timers->by_expiry.count == 0) {
        free(timers->by_expiry.entries);
        free(timers->by_duration);
        timers->by_expiry = (ll_heap){0};
        timers->by_duration = NULL;
        timers->buckets = 0;
    }
}

static void release_cleared_list(ll_job *closing) {
    ll_timer_list *list = (ll_timer_list *)((char *)closing - offsetof(ll_timer_list, closing));
    ll_loop *loop = list->loop;
    ll_core_lock(loop);
    forget_list(&ll_node_of(loop)->timers, list);
    ll_core_unlock(loop);
}

static void drop_list(ll_loop *loop, ll_timer_list *list) {
    ll_core_remove(loop, &list->opening);
    ll_core_remove(loop, &list->closing);
    forget_list(&ll_node_of(loop)->timers, list);
}

// Cancelling leaves empty lists behind. They go here, before the table grows on their account.
static void make_room(ll_loop *loop) {
    ll_node_timers *timers = &ll_node_of(loop)->timers;
    for (ll_job *job = all_timers(loop)->first; job;) {
        ll_job *next = job->next;
        if (!job->run && next && next->release == release_cleared_list) {
            next = next->next;
            drop_list(loop, (ll_timer_list *)((char *)job - offsetof(ll_timer_list, opening)));
        }
        job = next;
    }
    size_t buckets = FIRST_BUCKETS;
    while (buckets < 2 * timers->by_expiry.count || buckets < all_timers(loop)->count / 4) {
        buckets *= 2;
    }
    free(timers->by_duration);
    timers->by_duration = ll_alloc(buckets, sizeof(ll_timer_list *));
    timers->buckets = buckets;
    for (size_t place = 0; place < timers->by_expiry.count; place++) {
        ll_timer_list *list = list_at(timers, place);
        list->next_in_bucket = NULL;
        *link_to(timers, list->duration) = list;
    }
}

static ll_timer_list *create_list(ll_loop *loop, ll_time duration) {
    ll_node_timers *timers = &ll_node_of(loop)->timers;
    if (timers->by_expiry.count >= timers->buckets) {
        make_room(loop);
    }
    ll_timer_list *list = ll_alloc(1, sizeof *list);
    list->opening = list->closing = (ll_job){.name = "timer list", .unref = true};
    list->closing.release = release_cleared_list;
    list->loop = loop;
    list->duration = duration;
    *link_to(timers, duration) = list;
    link_before(loop, &list->opening, NULL);
    link_before(loop, &list->closing, NULL);
    return list;
}

// The list also becomes the youngest, and so loses ties.
static void set_expiry(ll_loop *loop, ll_timer_list *list, ll_time expiry) {
    ll_heap *heap = &ll_node_of(loop)->timers.by_expiry;
    if (list->place.heap_slot) {
        ll_heap_remove(heap, &list->place);
    }
    ll_heap_insert(heap, (ll_heap_entry){expiry, ++loop->last_order, &list->place});
}

static ll_time update_loop_time(ll_node_timers *timers, ll_time now) {
    if (now - timers->loop_time >= SAME_START || timers->by_expiry.count == 0) {
        timers->loop_time = now;
    }
    return timers->loop_time;
}

static void insert(ll_loop *loop, ll_job *timer, ll_time start, ll_time set_at) {
    if (ll_job_is_pending(timer)) {
        ll_core_remove(loop, timer);
    }
    timer->queued_at = set_at;
    timer->ready_at = ll_time_after(start, timer->period);
    timer->order = ++loop->last_order;
    ll_timer_list *list = find_list(&ll_node_of(loop)->timers, timer->period);
    if (!list) {
        list = create_list(loop, timer->period);
    }
    if (!first_timer(list)) {
        set_expiry(loop, list, timer->ready_at);
        list->slack = 0;
    }
    list->slack = ll_time_max(list->slack, set_at - start);
    link_before(loop, timer, &list->closing);
    ll_core_wake(loop);
    ll_core_notify(loop, LL_JOB_WAITS, timer);
}

static void start_timer(ll_loop *loop, ll_job *timer, ll_time delay, bool repeats) {
    ll_time now = ll_loop_now(loop);
    ll_core_lock(loop);
    // Refreshing an interval from its own callback does nothing: it is about to be set again.
    bool will_rearm = repeats && timer == all_timers(loop)->first;
    timer->repeats = repeats;
    timer->period = ll_time_max(LL_MS, delay - delay % LL_MS);
    if (!will_rearm) {
        insert(loop, timer, update_loop_time(&ll_node_of(loop)->timers, now), now);
    }
    ll_core_unlock(loop);
}

void ll_node_set_timeout(ll_loop *loop, ll_job *job, ll_time delay) {
    start_timer(loop, job, delay, false);
}

void ll_node_set_interval(ll_loop *loop, ll_job *job, ll_time period) {
    start_timer(loop, job, period, true);
}

void ll_node_rearm(ll_loop *loop) {
    ll_job *interval = all_timers(loop)->first;
    if (interval && interval->run && !interval->running) {
        ll_core_lock(loop);
        insert(loop, interval, ll_node_of(loop)->timers.rearm_from,
               ll_node_of(loop)->timers.rearm_set_at);
        ll_core_unlock(loop);
    }
}

static int compare_lists(const void *a, const void *b) {
    return ll_heap_before(a, b) ? -1 : ll_heap_before(b, a);
}

// For an observer, a timer is queued from the start of the phase that will run it.
static void announce_due(const ll_loop *loop) {
    const ll_node_timers *timers = &ll_node_of(loop)->timers;
    ll_heap_entry *due = ll_alloc(timers->by_expiry.count, sizeof *due);
    size_t count = 0;
    for (size_t place = 0; place < timers->by_expiry.count; place++) {
        due[count] = timers->by_expiry.entries[place];
        count += due[count].due <= timers->due_by;
    }
    qsort(due, count, sizeof *due, compare_lists);
    for (size_t i = 0; i < count; i++) {
        for (ll_job *timer = first_timer((ll_timer_list *)due[i].job);
             timer && timer->run && timer->ready_at <= timers->due_by; timer = timer->next) {
            timer->queue = LL_QUEUE_TIMER;
            ll_core_notify(loop, LL_JOB_QUEUED, timer);
            timer->queue = LL_QUEUE_TIMER_LISTS;
        }
    }
    free(due);
}

void ll_node_begin_timers(ll_loop *loop, ll_time now) {
    ll_node_timers *timers = &ll_node_of(loop)->timers;
    if (now >= timers->not_before) {
        timers->due_by = now;
    }
    timers->checked = loop->last_order;
    if (loop->observer && due_list(timers)) {
        announce_due(loop);
    }
}

static ll_job *take(ll_loop *loop, ll_job *timer, ll_time now) {
    ll_node_timers *timers = &ll_node_of(loop)->timers;
    ll_core_remove(loop, timer);
    if (timer->repeats) {
        link_before(loop, timer, all_timers(loop)->first);
        timers->rearm_from = update_loop_time(timers, now);
        timers->rearm_set_at = now;
    } else {
        timer->queue = LL_QUEUE_TIMER;
    }
    return timer;
}

// processTimers() and listOnTimeout(). A list keeps its expiry until it has been served, even if
// the timer that gave it was cancelled or refreshed.
ll_job *ll_node_take_timer(ll_loop *loop, ll_time now) {
    ll_node_timers *timers = &ll_node_of(loop)->timers;
    for (ll_timer_list *list = due_list(timers); list; list = due_list(timers)) {
        ll_job *timer = first_timer(list);
        if (!timer) {
            drop_list(loop, list);
        } else if (timer->ready_at > timers->due_by) {
            set_expiry(loop, list, timer->ready_at);
        } else {
            return take(loop, timer, now);
        }
    }
    // Environment::RunTimers() asks libuv for at least 1 ms, though a list may be overdue by now.
    if (ll_heap_soonest(&timers->by_expiry) <= timers->loop_time && now >= timers->not_before) {
        timers->not_before = timers->loop_time + LL_MS;
    }
    return NULL;
}

ll_time ll_node_timers_wake(ll_loop *loop) {
    ll_node_timers *timers = &ll_node_of(loop)->timers;
    while (timers->by_expiry.count > 0) {
        ll_timer_list *list = list_at(timers, 0);
        if (first_timer(list)) {
            ll_time expiry = ll_heap_soonest(&timers->by_expiry);
            return ll_time_max(ll_time_after(expiry, list->slack), timers->not_before);
        }
        drop_list(loop, list);
    }
    return LL_NEVER;
}

const ll_job *ll_node_oldest_timer(const ll_loop *loop, ll_time duration) {
    const ll_timer_list *list = find_list(&ll_node_of(loop)->timers, duration);
    return list ? first_timer(list) : NULL;
}

const ll_job *ll_node_newest_timer(const ll_loop *loop, ll_time duration) {
    const ll_timer_list *list = find_list(&ll_node_of(loop)->timers, duration);
    return list && first_timer(list) ? list->closing.previous : NULL;
}

const ll_job *ll_node_timer_at(const ll_loop *loop, size_t place) {
    const ll_node_timers *timers = &ll_node_of(loop)->timers;
    return place < timers->by_expiry.count ? first_timer(list_at(timers, place)) : NULL;
}
