// The inside of a session, for this folder alone. Each part belongs to one file.
#pragma once

#include "app/base/loaded_file.h"
#include "app/export/saver.h"
#include "app/session/session.h"

typedef struct model_trial model_trial;
typedef struct talk_reload talk_reload;

// opening.c and subject.c
typedef struct {
    subject *subject;
    char *error;   // why the file, as it is now, does not run
    char *watched; // the file to open again when it is saved
    // What is to take the subject's place, if it proves good: a script on trial, or a saved trace.
    model_trial *trial;
    subject *next_trace;
    char *next_name; // NULL for pasted text
    bool told_trouble;
    bool stale;
    bool hidden;
    extent viewport;
    const char **targets; // as in subject_setup
} session_subject_slot;

// Where a list of cues has got to.
typedef struct {
    const cue_list *list;
    size_t next, end;
    ll_time origin; // in run time
} cue_cursor;

enum { CURSOR_REPLAY, CURSOR_STOP, CURSOR_OPTIONS, CURSOR_COUNT };

// time.c
typedef struct {
    bool started, paused;
    ll_time subject_origin; // in play time
    ll_time skew;           // run time less play time
    cue_cursor cursors[CURSOR_COUNT];
    ll_time cue_time;    // in run time: of the cue being performed, else LL_NEVER
    ll_time last_action; // in run time
} session_clock;

// The state in which a stop of the talk was left.
typedef struct {
    size_t logged;
    ll_time play_time;
    bool paused;
    unsigned improvised;
    bool is_set; // not for a stop that has been jumped over
} stop_mark;

// A talk that was loaded again. The older ones stay, since a subject may hold their strings.
typedef struct reloaded_talk {
    talk talk;
    struct reloaded_talk *older;
} reloaded_talk;

// stops.c, overview.c and talk_file.c
typedef struct {
    const talk *talk;
    talk_reload *reload; // under way
    reloaded_talk *reloaded;
    size_t first, present, end; // all of the talk's stops, or one chapter's
    stop_mark *marks;
    int queued;       // `next`s that came during a replay
    ll_time began_at; // in wall time: the first click, or 0
    bool shows_overview;
    size_t chosen;  // there, from 0
    size_t pointed; // from 1; 0 for none
} session_stops;

enum { NAMES_SUBJECT = ACTION_SETTING | ACTION_OPENS_PAGE };
enum { MOST_NOTES = 24 };

// history.c
typedef struct {
    cue_list log;
    bool log_overflowed;
    bool is_planned;      // the action being performed comes from the talk or the options
    unsigned improvised;  // the flags of the other actions, since the stop was entered
    size_t opening_count; // of the first entries, which come from the options

    bool restoring; // settings are being repeated, which may not all fit the present subject
    bool replaying;
    bool enters_stop;   // when the replay ends
    ll_time replay_end; // in run time
} session_history_state;

// pending.c
typedef struct {
    ll_time loading_since; // in wall time; 0 unless something is being loaded or tried
    cue_list postponed;
    const view *view; // that they wait for
    bool holds_cues;  // one of them is a cue, which the next may count on
} session_pending;

typedef struct {
    char text[1024];
    hue hue;
    ll_time until; // in wall time
} session_toast;

struct session {
    session_setup setup;
    settings settings;
    window_state window;
    int status;

    session_subject_slot open;
    session_clock clock;
    session_history_state history;
    session_stops stops;
    session_pending pending;
    bool was_drawn_unsettled; // so it must be drawn again, even in a pause
    session_toast toast;
    loaded_file *slide_picture;
    void **view_states; // in the order of the table
    struct editing *editing;
    fonts *fonts;
    saver *saver;
    bool is_starting; // inside session_create()
};

// session.c. The theme, the size of text, the rules and the engine stay, unless `wholly`.
void settings_restore(session *session, bool wholly);
// Gives the action to the view, or else runs it. It is not logged.
void session_carry_out(session *session, const action *action);
// Whether the caller may be kept waiting, as it may until a window has something to draw.
bool session_may_wait(const session *session);

// pending.c
// Notes what is still being loaded. Without a window it waits for that.
void pending_look(session *session);
// Takes up what has arrived, and tries the postponed actions again.
void pending_follow(session *session);
bool pending_holds_cues(const session *session);

// opening.c
// Errors are the caller's to free.
char *opening_refuse_engine(const session_setup *setup, subject_engine engine);
// Whether it could be opened with those settings, as far as that can be told without running it.
char *opening_check(const session_setup *setup, const char *name, const settings *settings);
// Two subjects are the view's to run, so neither is opened.
void opening_leave_to_view(session *session);
// Opens the subject that was set aside.
void opening_take_up(session *session);
void opening_drop_next(session *session);
void opening_follow(session *session);
// Takes the error, which is shown over the view; NULL puts it away.
void opening_set_error(session *session, char *error);

// subject.c
subject_setup slot_setup(session *session, script_rules rules, unsigned abilities, bool is_demo);
// What the cues aim at. The caller frees the array.
const char **slot_list_targets(const session *session);
void slot_adopt(session *session, subject *subject);
void slot_adjust(session *session);
void slot_close(session *session);

// time.c. On the subject's clock: when the action that is being performed was meant for.
ll_time clock_action_time(const session *session);

// history.c
void history_add(session *session, const action *action);
// Opens again the subject that was last named.
void history_repeat_subject(session *session);
stop_mark history_mark(const session *session);
// These two may start a replay, at whose end stops_end_replay() is called.
void history_return_to(session *session, stop_mark mark);
void history_undo_improvisation(session *session, bool needs_page);
// Gives the settings and the subject that the options and then those cues give.
void history_start_afresh(session *session, const cue_list *cues);
void history_end_replay(session *session);

// stops.c
void stops_enter(session *session);
void stops_go_to(session *session, size_t stop);
void stops_play_again(session *session);
void stops_end_replay(session *session, bool enters_stop);

// talk_file.c
void stops_take_talk(session *session, const talk *talk);
void stops_follow_reload(session *session);
void stops_free(session *session);

// overview.c
label overview_place(const session *session);
bool overview_find(const session *session, const char *name, size_t *stop);
void overview_toggle(session *session);
void overview_draw(session *session, painter *p, rect area);
void overview_point(session *session, const pointer_event *event);
bool overview_press_key(session *session, const char *key);

// views.c
void *views_shown_state(session *session);
void views_close_subject(session *session);
void views_reset(session *session);
void views_destroy(session *session);
