// A program in real Node. A driver thread runs it, reads what the probe in assets/node reports, and
// fills the record. The subject's interface, on the window's thread, sees only `shared`.
#pragma once

#include <pthread.h>

#include "app/base/file_watch.h"
#include "app/base/json_text.h"
#include "app/base/process.h"
#include "app/base/subject.h"
#include "app/real/load/load.h"
#include "app/real/message_pipe.h"
#include "app/trace/read/functions.h"
#include "loop/clock.h"

enum { PROGRAM_MOST_WORKS = 64, PROGRAM_MOST_PORTS = 16 };

// The subject's time is the wall's less `offset`, or `stood_at` while it does not run.
typedef struct {
    bool runs;
    ll_time offset, stood_at;
    ll_time resumed_at, offset_before; // in wall time, and until the last pause
} program_clock;

static inline ll_time program_clock_read(const program_clock *clock) {
    return clock->runs ? ll_wall_now() - clock->offset : clock->stood_at;
}

typedef struct {
    // From the subject.
    bool wants_time, wants_stop, quits;
    subject_command works[PROGRAM_MOST_WORKS]; // that the driver has yet to take
    size_t work_count;
    load_plan plan;
    uint64_t plan_version;

    // From the driver.
    program_clock clock;
    bool is_settled; // time stands, and the record has all up to then
    bool is_over, is_stopping;
    bool is_at_rest; // it would go on for ever, and a run without --for has seen enough
    size_t works_going;
    uint64_t rounds;
    int status;
    ll_time gc_time;
    char engine[32], trouble[240];
    server_report report;
} program_shared;

typedef struct program_marks program_marks;
typedef struct program_measure program_measure;

typedef struct {
    uint64_t id, row; // the probe's name for it, and the record's
} program_work;

// One start of the program.
typedef struct {
    process *process; // NULL while there is none
    message_pipe probe;
    bool is_probe_open;
    int outputs[2];      // its standard output and error; -1 once they have closed
    strbuf lines[2];     // that have yet to end
    ll_time launched_at; // in wall time, like the next two
    ll_time origin;      // of the probe's times; 0 until the probe is ready
    ll_time stop_deadline;
    ll_time sample_interval;
    load_target ports[PROGRAM_MOST_PORTS];
    size_t port_count;
    ll_time listened_at;
    uint64_t accepted; // connections
    bool has_children;
    program_marks *marks;
    function_resolver *functions;
} program_run;

typedef struct {
    pthread_mutex_t lock;
    program_shared shared;

    // Constant.
    subject_setup setup;
    char *node; // its path
    script_source *script;
    ll_record *record;

    // The driver's own.
    program_clock clock;
    program_run run;
    unsigned version; // of the files, from 1
    file_watch *files;
    program_work works[PROGRAM_MOST_WORKS];
    size_t work_count;
    uint64_t last_work_id;
    ll_time flush_deadline; // in wall time; 0 unless time has just stopped
    program_measure *measure;
} program;

static inline program_shared *program_lock(program *self) {
    pthread_mutex_lock(&self->lock);
    return &self->shared;
}

static inline void program_unlock(program *self) {
    pthread_mutex_unlock(&self->lock);
}

static inline ll_time program_now(const program *self) {
    return program_clock_read(&self->clock);
}

// ---- driver.c

void program_quit(program *self);
// Until that is called. `wake` is readable when `shared` has changed.
void program_drive(program *self, int wake);

// ---- run.c

// Returns NULL, or why it cannot, which the caller frees.
char *run_launch(program *self);
// Kills what is left of it, after reading what it has written.
void run_close(program *self);
void run_read_output(program *self);
// Takes the message over.
void run_send(program *self, json_t *message);
// The subject's time of one that the probe gave, in nanoseconds.
ll_time run_time_of(const program *self, ll_time probe_time);
void program_note(program *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

// ---- marks.c: from the probe's marks to tracks

// `tasks` lists each kind's name and phase.
program_marks *marks_create(program *owner, json_text tasks);
// Ends whatever is open at that time.
void marks_destroy(program_marks *self, ll_time now);
void marks_read(program_marks *self, json_text message);
// Shows a task that has lasted long, though it has not ended.
void marks_tick(program_marks *self, ll_time now);
// When the main thread's present task began; LL_NEVER if it has none.
ll_time marks_task_start(const program_marks *self);

// ---- samples.c: from its CPU profiles to stacks

void samples_read(program *self, json_text text);

// ---- work.c

void work_inject(program *self, const subject_command *command);
typedef enum { WORK_STARTED, WORK_PROGRESSED, WORK_ENDED, WORK_STOPPED } work_news;
void work_report(program *self, uint64_t id, work_news news, ll_time at, ll_time done);
void work_stop_all(program *self);

// ---- measure.c: the load, and the rows of the report

program_measure *measure_create(program *owner);
void measure_destroy(program_measure *self);
// Starts, changes or ends the load, as the plan and the program's ports now ask.
void measure_follow(program_measure *self);
void measure_follow_clock(program_measure *self);
// Ends the load, and keeps its row. With `stays_off`, only a new plan starts another.
void measure_end(program_measure *self, bool stays_off);
// Brings the shared report up to date.
void measure_publish(program_measure *self);
// How long the present load has run; -1 if there is none.
ll_time measure_duration(const program_measure *self);
// Whether a request of each of its routes has ended, in whichever way.
bool measure_has_outcome(const program_measure *self);
// Where the present row's account is kept.
struct account *measure_account(program_measure *self);
