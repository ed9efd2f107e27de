// One use of the program, in a window or without: the page, the settings, the cues, and the views.
// It belongs to the compositor's thread. The window and `run` only drive its time and show its
// picture.
//
// There are three times. A page's clock starts at 0. *Play time* adds up those of successive pages,
// and stamps the log. *Run time*, which `--at` and `--for` speak of, also goes on during a pause.
#pragma once

#include "app/export/saver.h"
#include "app/model/page/page.h"
#include "app/session/cues/talk.h"
#include "app/session/view.h"
#include "app/trace/read/profile.h"
#include "render/backend/shape.h"

typedef struct {
    const char *subject; // a script, an example or a saved trace; NULL for the demo
    script_rules rules;
    ll_clock_kind clock;
    double hz;
    ll_time duration; // from --for, or LL_NEVER
    bool in_window;
    bool single_thread;
    bool shares_thread; // that, in a window
    bool unattended;    // nothing but its own end would end it
    bool is_seen;       // some picture will be made
    bool is_still;      // and it is no moving one, so the timeline may as well show everything
    bool transparent;
    extent size; // of the window or image; only its shape matters
    pixel_size pixels;
    FILE *out, *err;
    const cue_list *opening; // options that stand for actions
    const cue_list *cues;    // from --at
    const talk *talk;
} session_setup;

enum { CAPTION_BYTES = 601 };

// What ACTION_SETTING actions change, and going back a cue restores.
typedef struct {
    size_t view;
    size_t panel; // 0 is all
    const theme *theme;
    double text_size;
    ll_time work, slice;
    double speed;
    ll_time timeline_span; // 0 leaves it to the view
    ll_time timeline_end;  // LL_NEVER follows the present
    script_rules rules;
    bool predicts; // the step view hides what is to come
    char caption[CAPTION_BYTES];
} settings;

// Where a list of cues has got to.
typedef struct {
    const cue_list *list;
    size_t next, end;
    ll_time origin; // in run time
} cue_cursor;

enum { CURSOR_REPLAY, CURSOR_STOP, CURSOR_OPTIONS, CURSOR_COUNT };

// The state in which a stop of the talk was left.
typedef struct {
    size_t logged;
    ll_time play_time;
    bool paused;
} stop_mark;

struct session {
    session_setup setup;
    settings settings;
    bool paused, hidden, blank, shows_help, full_screen, quit;
    bool minimised;
    bool input_is_late; // it may have waited for a frozen window
    bool clock_started;
    bool record_is_lent; // to a trace that may still be on its way to the disk
    int status;

    // ---- subject.c. There is a page, or else a saved trace.
    page *page;
    script_source *script; // NULL for the demo
    script_rules script_rules;
    bool stale;         // what runs is older than the file
    char *script_error; // why the file, as it is now, does not run
    char *watched;      // the file to reload; NULL if there is none
    profile profile;
    extent viewport;
    const theme *page_theme;
    fonts *page_fonts;

    // ---- time.c
    ll_time page_origin; // in play time
    ll_time skew;        // run time less play time
    cue_cursor cursors[CURSOR_COUNT];
    ll_time cue_time;    // in run time: of the cue being performed, else LL_NEVER
    ll_time last_action; // in run time

    // ---- stops.c
    size_t stop;
    stop_mark *marks;
    cue_list log;
    bool log_overflowed;
    bool replaying;
    ll_time replay_end; // in run time
    int queued_stops;   // `next`s that came during a replay

    // ---- draw.c
    fonts *fonts;
    void *view_states[VIEW_COUNT];
    point pointer;
    char toast[1024];
    hue toast_hue;
    ll_time toast_until; // in wall time

    // ---- saving.c
    saver *saver;
};

// ---- session.c

// Returns NULL, with `*error` for the caller to free, if the subject cannot be opened.
session *session_create(const session_setup *setup, char **error);
void session_destroy(session *session);
settings session_first_settings(const session *session);

// Does an action now, and logs it.
void session_perform(session *session, const action *action);
// The same by name, for code. It must be a valid action.
void session_do(session *session, const char *name, const char *argument);
// The mouse does something where `pointer` is.
void session_point(session *session, pointer_event event);
// Only logs one: for input that has reached the page by another way.
void session_log(session *session, const char *name, const char *argument);
// Brings the page and its clock into line with the settings. Actions do this by themselves.
void session_sync(session *session);

// A passing message in the window.
void session_say(session *session, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Something was refused or failed. Without a window it goes to standard error, and fails the run.
void session_complain(session *session, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
int session_status(const session *session);

// ---- subject.c

// A script, an example or a saved trace; NULL is the demo. If it cannot be opened, what runs stays.
void session_open(session *session, const char *name);
void session_open_text(session *session, const char *name, const char *text);
void session_restart_page(session *session);
void session_close_page(session *session);
// The page's, or the saved trace's.
ll_record *session_record(const session *session);
ll_time session_record_time(const session *session);
// Whether a script has nothing left to do, unless input comes.
bool session_script_is_done(const session *session);
double session_hz(const session *session);
// The script's or trace's, without its folder; NULL for the demo.
const char *session_subject_name(const session *session);

// ---- trial.c

// Runs a script's first task aside. Returns the error that it ends in, for the caller to free, or
// NULL.
char *session_try_script(session *session, const script_source *script, script_rules rules);

// ---- time.c

// Until then the page waits at its start, also on the real clock.
void session_start_clock(session *session);
ll_time session_play_time(const session *session);
ll_time session_run_time(const session *session);
// On the page's clock: when the action that is being performed was meant for.
ll_time session_action_time(const session *session);
// In run time; LL_NEVER if there is none.
ll_time session_next_cue(const session *session);
// Lets the page run, and performs the cues, up to that run time. As ll_clock_advance().
bool session_advance(session *session, ll_time until, ll_time patience);
bool session_runs_in_real_time(const session *session);

// ---- stops.c

void session_enter_stop(session *session);
void session_next_stop(session *session);
void session_previous_stop(session *session);
void session_end_replay(session *session);
size_t session_stop_count(const session *session);

// ---- draw.c

// The list's size: at least 1280x720 at the usual text size, in the shape of the window.
extent session_logical_size(const session *session);
// What is left for the view.
rect session_view_area(const session *session, bool panel_alone);
// A picture `for_saving` has no pointer or passing message, and is never blank or unfinished.
void session_draw(session *session, draw_list *list, bool for_saving);
bool session_is_at_rest(session *session);
// The view's own state, made now if need be.
void *session_view_state(session *session, size_t index);
