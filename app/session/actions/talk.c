// The actions that drive a talk.
#include "app/session/internal.h"
#include "app/session/saving.h"
#include "loop/memory.h"

static void next(session *session, const action *action) {
    (void)action;
    if (!session->stops.began_at) {
        session->stops.began_at = ll_wall_now();
    }
    session_next_stop(session);
}

static void back(session *session, const action *action) {
    (void)action;
    session_previous_stop(session);
}

static void again(session *session, const action *action) {
    (void)action;
    stops_play_again(session);
}

static bool is_talk(session *session) {
    return session_stop_count(session) > 1;
}

static void go_to(session *session, const action *action) {
    size_t stop = 0;
    if (overview_find(session, action->text, &stop)) {
        stops_go_to(session, stop);
    } else {
        session_complain(session, "the talk has no stop or chapter \"%s\"", action->text);
    }
}

static void toggle_overview(session *session, const action *action) {
    (void)action;
    overview_toggle(session);
}

static void toggle_notes(session *session, const action *action) {
    (void)action;
    session->window.shows_notes = !session->window.shows_notes;
}

static void save_cues(session *session, const action *action) {
    saving_cues(session, action->text);
}

static const action_row rows[] = {
    {"next", "the next step or stop", next, ACTION_REPEATS,
     .keys = {{"ArrowRight", NULL}, {"PageDown", NULL}}, .key_label = "→", .brief = "next"},
    {"back", "the one before", back, ACTION_REPEATS,
     .keys = {{"ArrowLeft", NULL}, {"PageUp", NULL}}, .key_label = "←", .brief = "back"},
    {"again", "play this stop again", again, .keys = {{"Enter", NULL}}, .claims_keys = is_talk},
    {"overview", "all stops, to jump to", toggle_overview, .keys = {{"Shift+o", NULL}}},
    {"goto", "a stop or chapter, by name or number", go_to, 0, 0, ARGUMENT_TEXT,
     .placeholder = "NAME"},
    {"notes", "the speaker's window", toggle_notes, .keys = {{"Shift+p", NULL}}},
    {"save-cues", "save this run as a cue file", save_cues, ACTION_OPTIONAL, 0, ARGUMENT_TEXT,
     "FILE", .keys = {{"u", NULL}}},
};

const action_group talk_actions = {"Talk", rows, LL_COUNT(rows)};
