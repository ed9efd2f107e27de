// The step view's state: a journal of the session's script, kept up to date, and a place in it.
#pragma once

#include "app/model/steps/recording.h"
#include "app/session/session.h"
#include "render/views/steps/quiz.h"
#include "render/views/steps/scene.h"

typedef struct {
    timed_input *items;
    size_t count, capacity;
} input_list;

typedef struct {
    // The journal stays on show while another is being recorded for the same script.
    journal *journal;
    recording *recording;
    ll_time recording_since; // in wall time
    ll_time quit_at;
    bool records_preview, is_preview;
    bool was_reported; // on standard error
    input_list inputs; // of the latest recording
    input_list added;  // by clicks in this view
    const theme *theme;
    extent viewport;
    indexed_source source;
    steps_run run;

    size_t step;
    size_t wanted;     // may lie past the end of the journal that there is so far
    size_t shown_from; // the step before the last move
    bool has_moved;
    bool checks_quiz; // that it has a question, once there is a journal
    bool asks;        // predict mode has stopped before this step's successor
    size_t answer;    // to the question that is being asked: from 1, and 0 until there is one
    enum {
        SEEKS_NOTHING,
        SEEKS_FIRST,
        SEEKS_LAST
    } seeks;             // of the chosen steps, once there is a journal
    ll_time seeks_input; // when the click came that the next journal is to open at, or LL_NEVER
    ll_time moved_at;    // see player_now()
    bool plays;
    double pace; // steps a second
    int scroll;

    steps_scene scene;
    steps_layout layout; // as last drawn, which is what the pointer is on
    quiz_layout quiz_layout;
    bool scrubs;
    bool is_settled; // what was last drawn is final
} player;

extern const view steps_view;
extern const action_group steps_actions;

static inline player *player_of(session *session) {
    return session_view_state(session, &steps_view);
}

// The wall's time in a window, and the run's for a video.
ll_time player_now(session *session);
// Starts a recording if one is needed. NULL if there is no journal after that much wall time.
const journal *player_update(player *self, session *session, ll_time patience);
// Without a window, this waits for the whole journal. A window never waits.
const journal *player_journal(player *self, session *session);
// Postpones the action if a window has no journal yet, and returns whether it did.
bool player_postpones(player *self, session *session, const action *action);
// For the outputs. A window that is closing takes what there is after half a second.
const journal *player_final_journal(player *self, session *session);
// The script is about to go.
void player_forget(player *self);

// The question that is being asked. False if there is none, or no journal yet.
bool player_quiz(player *self, session *session, quiz *quiz);

void player_go(player *self, session *session, size_t step);
void player_play(player *self, session *session, bool plays);
// Takes the steps that are due while it plays.
void player_follow_time(player *self, session *session);
// Adds the input to the run, at the time of the present step, and goes to where it arrives.
void player_add_input(player *self, session *session, const page_input *input);
