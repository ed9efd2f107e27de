// Watches one page on the virtual clock: its loop's jobs, its console and its paints. The script's
// engine tells it the rest; see app/model/script/stepping. The clock lets one thread run at a time,
// so there is no lock.
#pragma once

#include <pthread.h>

#include "app/model/page/page.h"
#include "app/model/steps/reference_run.h"
#include "app/model/steps/writer.h"

typedef enum {
    RECORD_REFERENCE, // changes nothing in the engine, and writes no steps
    RECORD_PROBES,
    RECORD_HOST_CALLS, // for a script that probes would change
} record_level;

// An item that waits for a promise, and the step from which it does.
typedef struct {
    journal_item item;
    uint32_t since; // STAY_FOR_GOOD if it never waited
} pending_item;

// A job that is running. Its step is held back until it is known what it is.
typedef struct {
    journal_item item;
    uint8_t lane;
    bool has_step;
    uint32_t queued; // for a microtask, the step
} running_job;

enum { RECORDER_NESTING = 8 };

typedef struct {
    page_watcher watcher;
    record_level level;
    writer writer;
    const char *script_name;
    ll_time horizon; // see recorder_count_task()

    // Why recording has ended; NULL until then. Any thread may set it.
    _Atomic(const char *) ending;
    ll_time ended_at;
    bool diverged; // from the reference run
    reference_run *reference;
    atomic_size_t events; // of the reference run, that this one has matched
    uint64_t history;
    ll_time skew; // the reference run's time less this run's
    ll_time worst_skew;
    uint64_t tasks, microtasks, engine_steps;
    unsigned weight; // of each of those against its limit

    ll_clock *clock; // set before the page first runs
    ll_loop *loop;
    pthread_t thread;
    table jobs; // that the loop holds, by address
    size_t runnable;
    running_job running[RECORDER_NESTING];
    size_t nesting;
    uint32_t last_id;
    uint64_t last_order;
    ll_time idle_since;

    // The engine's. Called as a step begins, unless a fold takes it in.
    void (*step_began)(void *engine, bool starts_microtask);
    void *engine;
} recorder;

// The endings that are no limit.
extern const char RECORDER_DONE[], RECORDER_TIME_IS_UP[];
// The limits that whoever drives the page watches.
extern const char RECORDER_TOO_SLOW[], RECORDER_STALLED[], RECORDER_REAL_TIME_IS_UP[];

bool recorder_was_too_slow(const char *ending);

// On the thread that drives the page.
void recorder_open(recorder *self, record_level level, reference_run *reference);
// After the page is gone. NULL for a reference run, and for a run that went otherwise than the
// reference run.
journal *recorder_close(recorder *self, int status);
// The first reason stands.
void recorder_end(recorder *self, const char *reason);

// ---- On the page's main thread

// NULL for a page that is not being recorded.
recorder *recorder_of(const page *page);
void recorder_attach(recorder *self, ll_loop *loop);
bool recorder_is_on(recorder *self);
void recorder_count_engine_steps(recorder *self, unsigned count);

// writer_begin(), after the step that starts the running job, if that is still to come.
bool recorder_step(recorder *self, step_kind kind, uint32_t line, const char *name);
// Gives the running job its step, under the name that it has by now.
void recorder_show_job(recorder *self);
// An item that begins to wait in the present step.
pending_item recorder_begin_wait(recorder *self, const char *name, const char *kind, uint32_t line);
// For one that leaves otherwise than through the microtask queue, or STAY_FOR_GOOD, never.
void recorder_end_wait(recorder *self, pending_item *pending, uint32_t step);

// The engine is about to run its oldest job, which was queued in that step. Nothing is known of it
// until it shows itself, and it may turn out to be none of the script's.
void recorder_expect_microtask(recorder *self, uint32_t queued);
bool recorder_awaits_name(const recorder *self);
// Gives the expected microtask its step, and ends its wait.
void recorder_name_microtask(recorder *self, pending_item *pending);
void recorder_end_microtask(recorder *self, bool was_real);

// ---- Between recorder.c and jobs.c

// Compares an event with the reference run, or adds it. Returns the reference run's, if there is
// one.
const reference_event *recorder_check_event(recorder *self, const char *text, size_t length);
void recorder_count_task(recorder *self, const ll_job *job);
void recorder_enter(recorder *self, running_job job);
void recorder_leave(recorder *self);
bool recorder_writes(recorder *self);
ll_time recorder_now(const recorder *self);
void jobs_observe(void *context, ll_job_event event, const ll_job *job);
// What the loop still holds stays for good.
void jobs_close(recorder *self);
