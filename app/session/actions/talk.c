// The actions that drive a talk.
#include "app/session/saving.h"
#include "app/session/session.h"
#include "loop/memory.h"

static void next(session *session, const action *action) {
    (void)action;
    session_next_stop(session);
}

static void back(session *session, const action *action) {
    (void)action;
    session_previous_stop(session);
}

static void set_caption(session *session, const action *action) {
    snprintf(session_settings(session)->caption, CAPTION_BYTES, "%s",
             action->text ? action->text : "");
}

static const char *check_caption(const char *text) {
    return strlen(text) < CAPTION_BYTES ? NULL : "a caption can have 600 bytes at most";
}

static void save_cues(session *session, const action *action) {
    saving_cues(session, action->text);
}

static const action_row rows[] = {
    {"next", "the next step or cue", next, ACTION_REPEATS,
     .keys = {{"ArrowRight", NULL}, {"PageDown", NULL}}, .key_label = "→", .brief = "next"},
    {"back", "the one before", back, ACTION_REPEATS,
     .keys = {{"ArrowLeft", NULL}, {"PageUp", NULL}}, .key_label = "←", .brief = "back"},
    {"caption", "words below the view; bare, none", set_caption, ACTION_SETTING | ACTION_OPTIONAL,
     0, ARGUMENT_TEXT, "TEXT", .check = check_caption},
    {"save-cues", "save this run as a cue file", save_cues, ACTION_OPTIONAL, 0, ARGUMENT_TEXT,
     "FILE", .keys = {{"u", NULL}}},
};

const action_group talk_actions = {"Talk", rows, LL_COUNT(rows)};
