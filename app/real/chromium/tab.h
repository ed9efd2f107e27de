// The browser's one tab, as the files of this folder share it.
//
// A thread of its own, the driver, speaks to the browser and alone writes the record. The window's
// thread meets it only in `shared`, so a browser that hangs or floods cannot hold the window up.
#pragma once

#include <pthread.h>

#include "app/base/process.h"
#include "app/base/subject.h"
#include "app/real/chromium/site.h"
#include "app/real/devtools.h"

// Without a window, Chromium has no display to follow.
#define TAB_HZ 60
#define TAB_INTERVAL (LL_SECOND / TAB_HZ)

// In a window, time goes on as soon as the record is exact. Figures that young still count as such.
#define TAB_STILL_EXACT (250 * LL_MS)

enum { TAB_ID_BYTES = 64, TAB_MOST_COMMANDS = 1024, TAB_MOST_WORKS = 64, TAB_MOST_WORKERS = 64 };

typedef struct {
    subject_command items[TAB_MOST_COMMANDS];
    size_t count;
} command_list;

typedef struct {
    strbuf jpeg;     // the newest, until it is decoded
    bitmap *decoded; // NULL before the first
    float scale;
} tab_picture;

typedef enum {
    REST_NOT_YET,
    REST_QUIET,
    REST_NEVER,   // a page that goes on animating or polling, as most do
    REST_OVERDUE, // a script that does so, or a page that is frozen or has not loaded
} tab_rest;

// How long after the last command those two are declared.
enum { REST_NEVER_S = 5, REST_OVERDUE_S = 10 };

// Under `lock`.
typedef struct {
    // From the window's thread.
    subject_conditions conditions;
    command_list commands;
    bool wants_time; // it has been advanced, or given PACE_REAL
    bool is_settling;
    bool quits;

    // The subject's clock. See tab_update_clock().
    bool has_begun;
    bool clock_runs;
    ll_time origin;   // the wall time that is time 0, while it runs
    ll_time stood_at; // while it does not
    uint64_t stands;  // how often it has stopped

    // From the driver.
    ll_record *next_record; // to take the place of the subject's
    uint64_t settled_stands;
    ll_time settled_at;
    ll_time exact_from, exact_to;
    tab_picture picture;
    page_dialog dialog;
    size_t works;
    ll_status_queue inputs;
    int status;
    tab_rest rest;
    bool is_over, is_typing, is_playing;
    ll_time stopping_since; // in wall time, while a task is being ended; else 0
    char engine[64];
    char trouble[400];
} tab_shared;

typedef struct {
    char session[TAB_ID_BYTES]; // empty in a free slot
    bool is_asked;              // whether it is quiet, and has not answered
    bool is_stopping;           // and has not shown that it is between tasks
} worker_target;

// Each part's own state, private to its file.
typedef struct tab_heartbeat tab_heartbeat;
typedef struct tab_frames tab_frames;
typedef struct tab_input tab_input;
typedef struct tab_work tab_work;
typedef struct tab_tracing tab_tracing;

typedef enum {
    STAGE_LAUNCHING,
    STAGE_READY, // on a blank page, until time is wanted
    STAGE_NAVIGATING,
    STAGE_LOADING,
    STAGE_LOADED,
} tab_stage;

typedef struct {
    // These never change.
    subject_setup setup;
    char *name;
    char *address;
    site *site;            // NULL for a page from elsewhere
    script_source *script; // NULL unless it is a bare script, or the demo
    char *script_address;
    bool is_demo;

    pthread_mutex_t lock;
    tab_shared shared;

    // The driver's.
    process *browser;
    devtools devtools;
    ll_record *record;
    bool is_over;
    bool time_runs; // as the parts were last told
    subject_conditions conditions;
    tab_stage stage;
    ll_time stage_since; // in wall time, like the next
    ll_time files_polled_at;
    bool must_reload;
    char target[TAB_ID_BYTES]; // also the id of its top frame
    char session[TAB_ID_BYTES];
    char world[TAB_ID_BYTES]; // where our scripts run; empty between two documents
    worker_target workers[TAB_MOST_WORKERS];
    strbuf newest_jpeg; // until it is shown
    struct {
        ll_time animating_since, last_picture_at; // in wall time
        double newest_timestamp;                  // in seconds since 1970
    } screencast;
    struct {
        strbuf jpeg;
        ll_time taken_at, due_at;
    } screenshot; // the next for the filmstrip
    struct {
        size_t count;    // in the task that runs
        ll_time last_at; // in wall time
    } dismissals;
    json_t *held_events; // of the console, while time stands
    struct {
        ll_time since, commanded_at, asked_at; // in wall time
        bool is_asked;
        size_t calm_answers;
        table requests; // in flight
    } quiet;
    tab_heartbeat *heartbeat;
    tab_frames *frames;
    tab_input *input;
    tab_work *work;
    tab_tracing *tracing;
} tab;

// ---- tab.c

// Any thread.
ll_time tab_now(tab *self);
// These two need the lock. Time runs once the page has begun, while it is wanted and not paused.
ll_time tab_read_clock(const tab_shared *shared);
void tab_update_clock(tab_shared *shared);

void tab_begin_time(tab *self, ll_time already_passed);
// For a time that the page gave as JavaScript's milliseconds since 1970.
ll_time tab_time_of_epoch(tab *self, double ms);
double tab_epoch_ms(void);

// To the page's session. As devtools_call().
void tab_call(tab *self, const char *method, json_t *params, devtools_callback *callback,
              uint64_t tag);
// Calls a function of observer.js or work.js. It takes over `arguments`, an array.
void tab_run(tab *self, const char *function, json_t *arguments, devtools_callback *callback,
             uint64_t tag);

// One line or more, without the last newline.
void tab_log(tab *self, ll_log_level level, const char *text, size_t length);
void tab_note(tab *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
void tab_set_status(tab *self, int status);
// Tells the user, and fails the run. In a window the page may yet recover; elsewhere it is over.
void tab_trouble(tab *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
void tab_clear_trouble(tab *self);
void tab_end(tab *self);

// ---- content.c

// Sets what never changes, from the subject's name, or from a script that has been read already.
// Returns NULL, or an error for the caller to free.
char *content_open(tab *self, const char *name, const script_source *script);

// ---- driver.c

// Starts the browser. Returns NULL, or an error for the caller to free.
char *driver_open(tab *self);
// Returns when `shared.quits`. A byte on `wake` makes it look at `shared` at once.
void driver_run(tab *self, int wake);
void driver_close(tab *self);

// ---- document.c: loading the page, and what surrounds it

void document_attach(tab *self);
void document_tick(tab *self);
void document_on_first_page(tab *self, const char *target);
void document_on_context(tab *self, json_t *params);
void document_on_contexts_cleared(tab *self, json_t *params);
void document_on_navigated(tab *self, json_t *params);
void document_on_start(tab *self, json_t *report);
void document_on_load(tab *self, json_t *report);
void document_on_script(tab *self, json_t *report);
void document_on_crash(tab *self, json_t *params);

// ---- targets.c: pages, workers and frames, as the browser makes them

// Has our scripts run in each document of that session: the page's, or that of another site's
// frame.
void targets_observe_frames(tab *self, const char *session);
void targets_on_created(tab *self, json_t *params);
void targets_on_window_open(tab *self, json_t *params);
void targets_on_attached(tab *self, json_t *params);
void targets_on_detached(tab *self, json_t *params);

// ---- appearance.c

void appearance_adjust(tab *self, const subject_conditions *conditions);
// For a new document.
void appearance_apply_theme(tab *self);
void appearance_start(tab *self);
void appearance_start_screencast(tab *self);
void appearance_tick(tab *self);
// As devtools_listener.intercept.
bool appearance_take_picture(tab *self, char *message, size_t length);
// Any thread. The caller releases it. NULL before the first.
bitmap *appearance_picture(tab *self, float *scale);

// ---- console.c

void console_on_call(tab *self, json_t *params);
void console_on_exception(tab *self, json_t *params);
void console_on_browser_log(tab *self, json_t *params);

// ---- dialog.c

void dialog_on_opening(tab *self, json_t *params);
void dialog_on_closed(tab *self, json_t *params);
void dialog_on_picker(tab *self, json_t *report);
// These two return false if no dialog is open.
bool dialog_take_input(tab *self, const page_input *input);
bool dialog_dismiss(tab *self);
// Dismisses the open dialog. Stops the page if there is none, or if its task keeps opening them.
void dialog_take_stop(tab *self);

// ---- quiet.c: when a run without a window is done

void quiet_tick(tab *self);
// A command or its progress, which also renews the limit on waiting; and anything that the page
// does.
void quiet_disturb(tab *self);
void quiet_note_activity(tab *self);
void quiet_on_request(tab *self, json_t *params);
void quiet_on_request_end(tab *self, json_t *params);

// ---- heartbeat.c: the main thread's track, live

tab_heartbeat *heartbeat_create(void);
void heartbeat_tick(tab *self);
// Answers from the last document will not come.
void heartbeat_restart(tab *self);
// The thread was between two tasks then.
void heartbeat_note_boundary(tab *self, ll_time at);
// A task that is known to be long begins. `inner` is a span to open inside it, or LL_SPAN_TASK.
void heartbeat_begin_task(tab *self, ll_time at, const char *name, ll_span_kind inner);
// Time goes on after it stood, perhaps in a new record.
void heartbeat_resume(tab *self);
// For how long the thread has not been between tasks, in wall time.
ll_time heartbeat_silence(const tab *self);
// Whether one task held the thread for all that time.
bool heartbeat_was_blocked(const tab *self, ll_time from, ll_time to);
// The share of the last few milliseconds that it spent in tasks.
double heartbeat_load(const tab *self);
// That the thread has had so far; LL_NEVER if it has not told since that wall time.
ll_time heartbeat_processor_time(const tab *self, ll_time since);
// The trace's clock less the wall clock; LL_NEVER until it is known.
ll_time heartbeat_clock_offset(const tab *self);

// ---- frames.c: the frames, live

tab_frames *frames_create(void);
void frames_tick(tab *self);
void frames_resume(tab *self);
void frames_note_picture(tab *self);
void frames_note_animation_frame(tab *self);

// ---- input.c

tab_input *input_create(const subject_setup *setup);
void input_destroy(tab_input *input);
void input_add(tab *self, const subject_command *command);
void input_tick(tab *self);
// Looks for the targets of later clicks, while the page can still answer.
void input_find_targets(tab *self);
bool input_is_waiting(const tab *self);
// The name for a long task: that of the input whose handlers run, or "task".
const char *input_running(const tab *self);
void input_note_frame(tab *self);
// The record has been replaced by one without the inputs that are under way.
void input_record_again(tab *self);
void input_on_start(tab *self, json_t *report);
void input_on_focus(tab *self, json_t *report);
void input_on_blur(tab *self, json_t *report);

// ---- workload.c

tab_work *workload_create(void);
void workload_inject(tab *self, const subject_command *command);
void workload_stop(tab *self);
void workload_tick(tab *self);
// The page that did the work is gone.
void workload_abandon(tab *self);
void workload_pause(tab *self);
// The record has been replaced by one whose ids are less by that.
void workload_renumber(tab *self, uint64_t dropped);
// Whether a work began after that time, which an earlier frame must not count for.
bool workload_began_since(const tab *self, ll_time time);
bool workload_is_stopping(const tab *self);
bool workload_is_going(const tab *self);
void workload_on_start(tab *self, json_t *report);
void workload_on_task(tab *self, json_t *report);
void workload_on_progress(tab *self, json_t *report);
void workload_on_end(tab *self, json_t *report);

// ---- tracing.c: the exact record

tab_tracing *tracing_create(void);
void tracing_destroy(tab_tracing *tracing);
void tracing_tick(tab *self);
// False for the moment that a trace takes to start, so that what is done next gets into it.
bool tracing_is_ready(const tab *self);
// Something has happened that the user may want to look into.
void tracing_note_event(tab *self);
bool tracing_take_events(tab *self, const char *message, size_t length);
void tracing_note_loss(tab *self);
void tracing_on_complete(tab *self, json_t *params);
