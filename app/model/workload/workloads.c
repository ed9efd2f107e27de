#include "app/model/workload/workloads.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "loop/browser.h"
#include "loop/memory.h"

enum { MOST_AT_ONCE = 64 };

#define STARVE_SLICE (10 * LL_US)
#define PROGRESS_STEP (5 * LL_MS)

typedef struct workload workload;
struct workload {
    ll_job job;
    workloads *all;
    workload *next;
    way way;
    uint64_t row; // in the record, which numbers them from 0
    ll_time left;
    ll_time piece;
    bool started;
};

struct workloads {
    ll_loop *loop;
    ll_record *record;
    bool is_browser;
    uint64_t injected;
    _Atomic uint64_t stopped; // workloads before this one have been told to stop

    pthread_mutex_t lock;
    workload *active;
    size_t active_count;
    ll_loop *worker; // started when first needed
    bool ended;
};

workloads *workloads_create(ll_loop *loop, bool is_browser) {
    workloads *all = ll_alloc(1, sizeof *all);
    all->loop = loop;
    all->record = ll_track_record(ll_loop_track(loop));
    all->is_browser = is_browser;
    pthread_mutex_init(&all->lock, NULL);
    return all;
}

void workloads_destroy(workloads *all) {
    pthread_mutex_destroy(&all->lock);
    free(all);
}

static ll_queue message_queue(const workloads *all) {
    return all->is_browser ? LL_QUEUE_MESSAGE : LL_QUEUE_POLL;
}

static void receive_answer(ll_loop *loop, ll_job *job) {
    (void)loop;
    (void)job;
}

static void answer_main_thread(const workloads *all) {
    ll_job *answer = ll_alloc(1, sizeof *answer);
    *answer = (ll_job){.run = receive_answer, .release = ll_job_free, .name = "onmessage"};
    ll_loop_post(all->loop, answer, message_queue(all));
}

static void queue_next_piece(ll_loop *loop, workload *work) {
    ll_job *job = &work->job;
    switch (work->way) {
    case WAY_TIMEOUT:
        ll_set_timeout(loop, job, 0);
        break;
    case WAY_MESSAGE:
        ll_loop_post(loop, job, LL_QUEUE_MESSAGE);
        break;
    case WAY_YIELD:
        ll_post_continuation(loop, job, LL_USER_VISIBLE);
        break;
    case WAY_BACKGROUND:
        ll_post_task(loop, job, LL_BACKGROUND, 0);
        break;
    case WAY_IDLE:
        ll_request_idle(loop, job, 0);
        break;
    case WAY_HEAVY_FRAMES:
        ll_request_animation_frame(loop, job);
        break;
    default:
        ll_loop_queue_microtask(loop, job);
    }
}

static bool is_stopped(const workload *work) {
    return work->row < work->all->stopped;
}

// Works in steps, so that the progress of one long piece shows. False if it was cut short.
static bool work_for(ll_loop *loop, workload *work, ll_time duration) {
    ll_time now = ll_loop_now(loop);
    for (ll_time end = ll_time_after(now, duration); now < end;) {
        ll_time step = ll_time_min(end - now, PROGRESS_STEP);
        bool cut_short = !ll_loop_spend(loop, step);
        ll_time before = now;
        now = ll_loop_now(loop);
        ll_record_add_progress(work->all->record, work->row, ll_time_min(now, end) - before);
        if (cut_short || (work->way == WAY_WORKER && is_stopped(work))) {
            return false;
        }
    }
    return true;
}

static void run_piece(ll_loop *loop, ll_job *job) {
    workload *work = (workload *)job;
    if (is_stopped(work) && !work->started) {
        return;
    }
    if (!work->started) {
        work->started = true;
        ll_record_start_work(work->all->record, work->row, ll_loop_now(loop));
    }
    ll_time piece = ll_time_min(work->piece, work->left);
    if (!work_for(loop, work, piece)) {
        return;
    }
    if (work->left != LL_NEVER) {
        work->left -= piece;
    }
    if (work->left > 0) {
        queue_next_piece(loop, work);
    } else if (work->way == WAY_WORKER) {
        answer_main_thread(work->all);
    }
}

static void release_workload(ll_job *job) {
    workload *work = (workload *)job;
    workloads *all = work->all;
    ll_record_end_work(all->record, work->row, ll_loop_now(all->loop), work->left > 0);
    if (work->way == WAY_WORKER) {
        ll_loop_unhold(all->loop);
    }
    pthread_mutex_lock(&all->lock);
    workload **link = &all->active;
    while (*link != work) {
        link = &(*link)->next;
    }
    *link = work->next;
    all->active_count--;
    pthread_mutex_unlock(&all->lock);
    free(work);
}

static void run_worker(void *loop) {
    ll_loop_run(loop);
}

static bool start_worker(workloads *all) {
    ll_track *track = ll_record_open_track(all->record, LL_TRACK_WORKER, "Worker");
    all->worker = ll_loop_create(&ll_browser_policy, ll_loop_clock(all->loop), track);
    ll_loop_hold(all->worker);
    if (!ll_seat_spawn(ll_loop_seat(all->worker), run_worker, all->worker)) {
        ll_loop_destroy(all->worker);
        all->worker = NULL;
    }
    return all->worker != NULL;
}

static const char *name_of(ll_record *record, const workload *work) {
    if (work->way == WAY_SPIN || work->way == WAY_STARVE) {
        return ways[work->way].name;
    }
    char name[40];
    snprintf(name, sizeof name, "busy(%g)", ll_time_to_ms(ll_time_min(work->piece, work->left)));
    return ll_record_intern(record, name);
}

static void launch(workloads *all, way way, ll_time amount, ll_time slice) {
    workload *work = ll_alloc(1, sizeof *work);
    *work =
        (workload){.all = all, .next = all->active, .way = way, .left = amount, .piece = amount};
    if (way == WAY_STARVE) {
        work->piece = STARVE_SLICE;
    } else if (ways[way].sliced) {
        work->piece = slice;
    }
    if (way == WAY_HEAVY_FRAMES) {
        work->left = LL_NEVER;
    }
    work->job = (ll_job){.run = run_piece, .release = release_workload};
    work->job.name = name_of(all->record, work);
    ll_work row = {.how = ways[way].name,
                   .amount = work->left,
                   .slice = ll_time_min(work->piece, work->left),
                   .start = ll_loop_now(all->loop)};
    work->row = ll_record_add_work(all->record, &row);
    all->injected = work->row + 1;
    all->active = work;
    all->active_count++;

    if (way == WAY_WORKER) {
        ll_loop_hold(all->loop);
        ll_loop_post(all->worker, &work->job, LL_QUEUE_MESSAGE);
    } else if (way == WAY_HEAVY_FRAMES) {
        ll_request_animation_frame(all->loop, &work->job);
    } else {
        ll_loop_post(all->loop, &work->job, all->is_browser ? LL_QUEUE_PLATFORM : LL_QUEUE_POLL);
    }
}

const char *workloads_inject(workloads *all, way way, ll_time amount, ll_time slice) {
    const char *refusal = NULL;
    pthread_mutex_lock(&all->lock);
    if (all->ended) {
        refusal = "the script has ended";
    } else if (ways[way].browser_only && !all->is_browser) {
        refusal = "that is a browser's way to schedule work, and this script runs by Node's rules";
    } else if (all->active_count == MOST_AT_ONCE) {
        refusal = "64 workloads are waiting already";
    } else if (way == WAY_WORKER && !all->worker && !start_worker(all)) {
        refusal = "no thread could be started";
    } else {
        launch(all, way, amount, slice);
    }
    pthread_mutex_unlock(&all->lock);
    return refusal;
}

uint64_t workloads_stop(workloads *all) {
    all->stopped = all->injected;
    return all->injected;
}

void workloads_cancel(workloads *all, uint64_t injected) {
    for (;;) {
        pthread_mutex_lock(&all->lock);
        workload *work = all->active;
        while (work && (work->row >= injected || work->way == WAY_WORKER)) {
            work = work->next;
        }
        pthread_mutex_unlock(&all->lock);
        if (!work) {
            return;
        }
        ll_loop_cancel(all->loop, &work->job);
    }
}

void workloads_end_worker(workloads *all) {
    pthread_mutex_lock(&all->lock);
    all->ended = true;
    pthread_mutex_unlock(&all->lock);
    if (all->worker) {
        ll_loop_quit(all->worker);
        ll_seat_join(ll_loop_seat(all->worker), ll_loop_seat(all->loop));
        ll_loop_destroy(all->worker);
    }
}
