// A subject is whatever fills the record: the model, a real engine, or a saved trace. The session
// and the views know it only through this interface.
//
// All of it is for the compositor's thread, and none of it may wait for the subject's own work,
// except `advance` for as long as its patience lasts.
#pragma once

#include <jansson.h>
#include <stdio.h>
#include <strings.h>

#include "app/base/input.h"
#include "app/base/source.h"
#include "app/base/status.h"
#include "app/base/ways.h"
#include "loop/display.h"
#include "loop/record.h"
#include "loop/status.h"
#include "render/draw/picture.h"
#include "render/draw/theme.h"

typedef struct subject subject;
struct load_plan;
struct server_report;

typedef enum { ENGINE_MODEL, ENGINE_REAL } subject_engine;

// What every kind of subject is started with. The strings outlive it.
typedef struct {
    script_rules rules;
    double hz;
    extent viewport; // the page's, in CSS pixels
    float scale;     // the screen's pixels for each of those
    const theme *theme;
    FILE *out, *err;    // where the console goes besides the record; may be NULL
    bool unattended;    // nothing but its own limits would end an endless run
    bool is_real_time;  // the session is on the real clock
    bool is_seen;       // some picture will be made
    bool in_window;     // so nothing may keep the caller waiting
    bool no_compositor; // as browsers once were: animations and the stop need the main thread
    bool shares_thread; // with the caller, who gives it turns

    // For real engines.
    double cpu_slowdown; // 1 is full speed
    // What the cues will click, so that it is found before a freeze. Ends in NULL, or is NULL.
    const char *const *targets;
    const char *const *arguments; // the program's own; ends in NULL, or is NULL
} subject_setup;

// What a subject can do or tell. Views leave out what it cannot.
enum {
    SUBJECT_RUNS = 1,         // its time passes; a saved trace's has ended
    SUBJECT_HAS_PAGE = 2,     // it has a picture, and takes input
    SUBJECT_VIRTUAL_TIME = 4, // it repeats exactly, so it can be slowed, replayed and stepped
    SUBJECT_SHOWS_QUEUES = 8,
};

typedef enum {
    PACE_DRIVEN, // its time passes only in `advance`: the virtual clock, slow motion, a replay
    PACE_PAUSED,
    PACE_REAL,
} subject_pace;

// How the session wants the subject to be. It is given again whenever it may have changed.
typedef struct {
    subject_pace pace;
    extent viewport;
    float scale;
    const theme *theme;
    bool hidden;
} subject_conditions;

typedef struct {
    enum { COMMAND_INPUT, COMMAND_WORK, COMMAND_STOP } kind;
    ll_time at; // on the subject's clock: when it was meant for

    page_input input;
    bool unmeasured; // the input came some unknown time before `at`

    way way;
    ll_time amount; // LL_NEVER for work without end
    ll_time slice;
} subject_command;

// How things stand now. Its strings last until the next call to the subject.
typedef struct {
    ll_time now;
    double hz;
    int status;          // the exit status so far
    bool is_over;        // it has come to its end, as a Node script does
    bool is_quiet;       // it has nothing left to do, unless input comes
    bool is_stopping;    // it has been told to stop, and has not yet
    bool is_settling;    // it is paused, and its record is yet to become exact
    bool is_typing;      // keys go to a text field
    bool is_playing;     // and so do letters and Space, as to a game; digits still act
    bool has_report;     // a load has been measured, so there are figures besides its console
    double slowdown;     // how many times as long as in V8 its latest long task took; 0 if unknown
    const char *engine;  // "Chromium 156.0"; NULL for the model
    const char *trouble; // what the user must be told: it crashed, or was given up. May be NULL
} subject_state;

// Only `state`, `perform` and `destroy` are required, and `advance` if it runs.
typedef struct {
    subject_state (*state)(subject *self);
    // Ends whatever is running, and frees the record.
    void (*destroy)(subject *self);
    // Ends a real engine, without waiting, and keeps the record and the figures as they are.
    void (*finish)(subject *self);
    // Another of the same, from the start, as a subject_opener gives. This one is destroyed next.
    subject *(*start_again)(subject *self, const subject_setup *setup, char **error);
    void (*adjust)(subject *self, const subject_conditions *conditions);
    // As ll_clock_advance(). A subject's time starts at 0, and stands until this or PACE_REAL.
    bool (*advance)(subject *self, ll_time until, ll_time patience);
    // With `shares_thread`. As ll_loop_turn().
    ll_time (*take_turn)(subject *self);
    // Returns NULL, or why it cannot.
    const char *(*perform)(subject *self, const subject_command *command);
    // Brings the record up to date and makes it exact, for figures that are about to be saved.
    // Returns false if `patience` runs out first; it then goes on by itself.
    bool (*settle)(subject *self, ll_time patience);

    // The page as it is on screen.
    void (*present)(subject *self, const theme *theme, page_picture *picture);
    // The id of the topmost element that has one, at that place in the picture.
    bool (*element_at)(subject *self, point at, char id[ELEMENT_ID_BYTES]);
    // What runs and what waits, as far as the subject can tell.
    void (*loop_status)(subject *self, ll_status *status);
    // Adds its own figures to the statistics, and puts null for those it cannot know.
    void (*add_stats)(subject *self, json_t *stats);

    // For a program that may be a server: the requests that it is to get, and what came of them.
    void (*read_load)(subject *self, struct load_plan *plan);
    void (*set_load)(subject *self, const struct load_plan *plan);
    void (*read_report)(subject *self, struct server_report *report);
} subject_type;

// The first member of each subject's own struct.
struct subject {
    const subject_type *type;
    unsigned abilities;
    const char *name;            // of its file or address; NULL for the demo
    const script_source *source; // NULL if there is none to show
    script_rules rules;
    // It may be replaced during a call to the subject, so it is not kept across one.
    ll_record *record;
    ll_display *display; // its vsync, which the window keeps in step with; may be NULL
};

// Starts one. NULL, with `*error` for the caller to free, if it cannot.
typedef subject *subject_opener(const char *name, const subject_setup *setup, char **error);

static inline bool subject_is_address(const char *name) {
    return strncasecmp(name, "http://", 7) == 0 || strncasecmp(name, "https://", 8) == 0;
}

static inline bool subject_can(const subject *subject, unsigned abilities) {
    return (subject->abilities & abilities) == abilities;
}

static inline subject_state subject_state_of(subject *subject) {
    return subject->type->state(subject);
}
