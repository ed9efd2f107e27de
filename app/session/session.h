// One use of the program, in a window or without: the subject, the settings, the cues, and the
// views. It belongs to the compositor's thread. The window and `run` only drive its time and show
// its picture.
//
// There are three times. A subject's clock starts at 0. *Play time* adds up those of successive
// subjects, and stamps the log. *Run time*, which `--at` and `--for` speak of, also goes on during
// a pause.
#pragma once

#include "app/base/subject.h"
#include "app/session/cues/talk.h"
#include "app/session/view.h"
#include "render/backend/fonts.h"
#include "render/backend/shape.h"
#include "render/views/talk/talk.h"
#include "render/views/widgets/line_ranges.h"

typedef struct {
    const char *subject; // a script, an example, an address or a saved trace; NULL for the demo
    const char *second_subject; // to compare it with; may be NULL
    script_rules rules;
    subject_engine engine;        // at first
    bool allows_real;             // only the command line can allow a real engine
    double cpu_slowdown;          // of real Chromium; 0 for none
    const char *const *arguments; // of a program in real Node; ends in NULL, or is NULL
    ll_clock_kind clock;
    double hz;
    ll_time duration; // from --for, or LL_NEVER
    bool in_window;
    bool is_nested; // a view makes it, while the window is drawing
    bool single_thread;
    bool shares_thread; // that, in a window
    bool unattended;    // nothing but its own end would end it
    bool is_seen;       // some picture will be made
    bool is_still;      // and it is no moving one, so the timeline may as well show everything
    bool transparent;
    extent size; // of the window or image, at first; only its shape matters
    pixel_size pixels;
    FILE *out, *err;
    const cue_list *opening; // options that stand for actions
    const cue_list *cues;    // from --at
    const talk *talk;
    const char *chapter; // the only one to give; may be NULL
    bool watches_talk;   // it is the user's own file
} session_setup;

enum { CAPTION_BYTES = 601 };

// The settings that last until the next stop of a talk.
typedef struct {
    slide_text slide;
    bool has_picture, has_own_caption;
    char myth[SLIDE_LINE_BYTES], fact[SLIDE_LINE_BYTES];
    line_ranges lines; // of the source, to highlight
    size_t rows;       // of a comparison, to show; 0 is all
    char steps[64];    // those that the clicker visits; empty for all
    enum { QUIZ_NONE, QUIZ_PRINT, QUIZ_NEXT } quiz;
} stop_content;

// What ACTION_SETTING actions change, and going back a cue restores.
typedef struct {
    const view *view;
    size_t panel; // 0 is all
    const theme *theme;
    double text_size;
    ll_time work, slice;
    double speed;
    ll_time timeline_span; // 0 leaves it to the view
    ll_time timeline_end;  // LL_NEVER follows the present
    script_rules rules;
    subject_engine engine;
    bool predicts; // what is to come is hidden
    char caption[CAPTION_BYTES];
    stop_content stop;
} settings;

// What a session and its driver share about the window, or the image that stands for one.
typedef struct {
    extent size;
    pixel_size pixels;
    double hz; // for the next subject
    point pointer;
    bool blank, shows_help, shows_notes, full_screen, minimised, quit;
    bool input_is_late; // it may have waited for a frozen window
} window_state;

// ---- session.c

// Returns NULL, with `*error` for the caller to free, if the subject cannot be opened.
session *session_create(const session_setup *setup, char **error);
void session_destroy(session *session);

const session_setup *session_setup_of(const session *session);
settings *session_settings(session *session);
window_state *session_window(session *session);
fonts *session_fonts(const session *session);

// Does an action now, and logs it.
void session_perform(session *session, const action *action);
// The same by name, for code. It must be a valid action.
void session_do(session *session, const char *name, const char *argument);
// Only logs one: for input that has reached the page by another way.
void session_log(session *session, const char *name, const char *argument);
// Brings the subject into line with the settings and the window. Actions do this by themselves.
void session_sync(session *session);

// A passing message in the window.
void session_say(session *session, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Something was refused or failed. Without a window it goes to standard error, and fails the run.
void session_complain(session *session, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Sets the exit status, unless the run has failed already.
void session_fail(session *session, int status);
// Whether that has happened, whatever the subject's own status is.
bool session_has_failed(const session *session);
int session_status(session *session);

// ---- opening.c and subject.c

// A script, an example or a saved trace; NULL is the demo. If it cannot be opened, what runs stays.
void session_open(session *session, const char *name);
void session_open_text(session *session, const char *name, const char *text);
void session_restart_subject(session *session);
// Closes a real engine, which would disturb a view's own runs. It is opened again when a view
// without such runs is shown.
void session_set_aside(session *session);

subject *session_subject(const session *session);
// The subject's name without its folder; NULL for the demo.
const char *session_subject_name(const session *session);
// The file to open again when it is saved; NULL if there is none.
const char *session_watched_file(const session *session);
// Whether that file has changed and no longer runs, so that what runs is older.
bool session_is_stale(const session *session);
extent session_viewport(const session *session);
// Sends the subject a command for the present moment. Returns NULL, or why it cannot.
const char *session_command(session *session, subject_command command);

// Makes the record exact, for figures that are about to be saved. See subject.h.
bool session_settle(session *session, ll_time patience);

static inline bool session_can(const session *session, unsigned abilities) {
    return subject_can(session_subject(session), abilities);
}

static inline bool session_is_real(const session *session) {
    return session_can(session, SUBJECT_RUNS) && !session_can(session, SUBJECT_VIRTUAL_TIME);
}

static inline subject_state session_state(const session *session) {
    return subject_state_of(session_subject(session));
}

// Whether it has nothing left to do, unless input comes.
static inline bool session_is_done(const session *session) {
    subject_state state = session_state(session);
    return state.is_over || state.is_quiet;
}

static inline ll_record *session_record(const session *session) {
    return session_subject(session)->record;
}

// ---- pending.c

// In a window, for an action that needs what has yet to arrive: it is done again, unlogged, at
// each frame, until it no longer calls this or the view is left.
void session_postpone(session *session, const action *action);
// Whether there is such an action, or something is being loaded or tried.
bool session_is_pending(const session *session);
// For a window that has closed. It waits for half a second at most.
void session_finish_postponed(session *session);

// ---- time.c

// Until then the subject waits at its start, also on the real clock.
void session_start_clock(session *session);
// Holds it where it is, so that all outputs are of one moment.
void session_stop_clock(session *session);
bool session_is_paused(const session *session);
void session_set_paused(session *session, bool paused);
bool session_runs_in_real_time(const session *session);

ll_time session_play_time(const session *session);
ll_time session_run_time(const session *session);
// In run time, as are the next two: when the subject's clock read 0.
ll_time session_subject_origin(const session *session);
ll_time session_last_action(const session *session);
// LL_NEVER if there is none.
ll_time session_next_cue(const session *session);
// Whether the action that is being performed comes from a cue, and not from a key or the mouse.
bool session_is_cued(const session *session);
// Lets the subject run, and performs the cues, up to that run time. As ll_clock_advance().
bool session_advance(session *session, ll_time until, ll_time patience);

// Visits what has been done to the subject, and what cues are yet to do to it, with times on its
// clock. Returns false if a cue is then going to open another.
typedef void cue_visitor(void *context, ll_time at, const action *action);
bool session_visit_cues(const session *session, cue_visitor *visit, void *context);

// ---- stops.c

// From 0, as the clicker counts them: a `wait` makes one too.
size_t session_stop(const session *session);
size_t session_stop_count(const session *session);
void session_next_stop(session *session);
void session_previous_stop(session *session);

// ---- talk_file.c

// The cue file to load again when it is saved; NULL if there is none.
const char *session_talk_file(const session *session);
// Once it has been checked, plays the same stop again. If the file is wrong now, the old talk
// stays.
void session_reload_talk(session *session);

// ---- history.c

// Whether the log is being played again, to restore a stop.
bool session_is_replaying(const session *session);
// Goes on with that, for at most so much wall time.
void session_continue_replay(session *session, ll_time patience);
// All that has been done, in play time. `*is_whole` is false if later actions were too many.
const cue_list *session_history(const session *session, bool *is_whole);

// ---- keys.c

// By a name as in key_binding. False if the key means nothing to looplab now.
bool session_press_key(session *session, const char *key, bool repeated);
bool session_key_action(session *session, const char *key, action *found);

// ---- views.c

// The view's own state, made now if need be.
void *session_view_state(session *session, const view *view);
// Brings the view up, if another is shown.
void session_show(session *session, const view *view);
// The mouse does something where the window's pointer is.
void session_point(session *session, pointer_event event);
// Whether keys go to a text field of the page.
bool session_is_typing(session *session);
bool session_is_at_rest(session *session);

// ---- draw.c

// The list's size: at least 1280x720 at the usual text size, in the shape of the window.
extent session_logical_size(const session *session);
// What is left for the view.
rect session_view_area(const session *session, bool panel_alone);
// A picture `for_saving` has no pointer or passing message, and is never blank or unfinished.
void session_draw(session *session, draw_list *list, bool for_saving);
// Whether a slide covers the view.
bool session_shows_slide(const session *session);
// The speaker's window, in that shape.
void session_draw_notes(session *session, draw_list *list, extent size);
// Whether a passing message was on show at that wall time.
bool session_had_message(const session *session, ll_time wall_time);
