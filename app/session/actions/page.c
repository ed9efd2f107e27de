// The actions that drive the page: input, stopping, pausing, and what it runs.
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "app/session/actions/input.h"
#include "app/session/internal.h"
#include "loop/memory.h"

static void post(session *session, const page_input *input) {
    const char *refusal =
        session_command(session, (subject_command){COMMAND_INPUT, .input = *input});
    if (refusal) {
        session_complain(session, "%s", refusal);
    }
}

static bool read_place(const char *text, point *share) {
    char *end = NULL;
    share->x = strtof(text, &end) / 100;
    if (end == text || strncmp(end, "%,", 2) != 0) {
        return false;
    }
    share->y = strtof(end + 2, &end) / 100;
    return strcmp(end, "%") == 0 && fabsf(share->x) <= 100 && fabsf(share->y) <= 100;
}

// A selector may hold a percent sign too, but cannot begin as a number does.
static bool is_place(const char *text) {
    return strchr(text, '%') && strchr("0123456789-", text[text[0] == '.']);
}

static const char *check_place(const char *text) {
    point share;
    bool fits =
        is_place(text) ? read_place(text, &share) : strlen(text) < sizeof((page_input){0}).target;
    return fits ? NULL
                : "give an element's id, a CSS selector, or a place in the page such as 50%,25%";
}

static page_input pointer_input(const action *action, extent viewport) {
    unsigned parts = (unsigned)action->row->variant;
    page_input input = {.kind = parts ? INPUT_BUTTON : INPUT_MOVE, .parts = parts};
    point share;
    if (action->text && read_place(action->text, &share)) {
        input.at = (point){share.x * viewport.w, share.y * viewport.h};
    } else {
        const char *id = action->text ? action->text : "button";
        id += id[0] == '#' && !strpbrk(id, " >+~.[:,");
        snprintf(input.target, sizeof input.target, "%s", id);
    }
    return input;
}

static void use_pointer(session *session, const action *action) {
    page_input input = pointer_input(action, session_viewport(session));
    post(session, &input);
}

// As KeyboardEvent.key, or NULL.
static const char *key_named(const char *text) {
    static const char *const names[] = {
        "Enter",     "Backspace",  "Tab",     "Escape",    "Delete", "Home",    "End",
        "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "PageUp", "PageDown"};
    for (size_t i = 0; i < LL_COUNT(names); i++) {
        if (strcasecmp(text, names[i]) == 0) {
            return names[i];
        }
    }
    if (strcasecmp(text, "Space") == 0) {
        return " ";
    }
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &character);
    return length > 0 && !text[length] ? text : NULL;
}

static const char *check_key(const char *text) {
    return key_named(text) ? NULL
                           : "give one character, or a name such as Enter, Space or ArrowLeft";
}

static page_input key_input(const action *action) {
    page_input input = {.kind = INPUT_KEY, .parts = INPUT_PRESS | INPUT_RELEASE};
    snprintf(input.key, sizeof input.key, "%s", key_named(action->text));
    return input;
}

static void press_key(session *session, const action *action) {
    page_input input = key_input(action);
    post(session, &input);
}

bool action_as_input(const action *action, extent viewport, page_input *input) {
    bool is_key = action->row->run == press_key;
    if (is_key || action->row->run == use_pointer) {
        *input = is_key ? key_input(action) : pointer_input(action, viewport);
        return true;
    }
    return false;
}

static void stop(session *session, const action *action) {
    (void)action;
    session->window.shows_help = false;
    opening_set_error(session, NULL);
    session_command(session, (subject_command){COMMAND_STOP});
}

static void reset(session *session, const action *action) {
    (void)action;
    session_restart_subject(session);
}

static void toggle_pause(session *session, const action *action) {
    (void)action;
    session_set_paused(session, !session_is_paused(session));
    if (!session_is_paused(session)) {
        session->settings.timeline_end = LL_NEVER;
    }
}

static void hide(session *session, const action *action) {
    (void)action;
    session->open.hidden = !session->open.hidden;
}

static void open_script(session *session, const action *action) {
    session_open(session, action->text);
}

static void set_rules(session *session, const action *action) {
    session->settings.rules = (script_rules)action->choice;
}

static void set_engine(session *session, const action *action) {
    char *refusal = opening_refuse_engine(&session->setup, (subject_engine)action->choice);
    if (refusal) {
        session_complain(session, "%s", refusal);
    } else {
        session->settings.engine = (subject_engine)action->choice;
    }
    free(refusal);
}

static const char *const engines[] = {[ENGINE_MODEL] = "model", [ENGINE_REAL] = "real", NULL};
static const char *const rules[] = {[SCRIPT_BROWSER] = "browser", [SCRIPT_NODE] = "node", NULL};

enum { FOR_SUBJECT = ACTION_ON_PAGE | ACTION_SHAPES_RUN };

#define POINTER(parts)                                                                          \
    .run = use_pointer, .variant = (parts), .argument = ARGUMENT_TEXT, .placeholder = "TARGET", \
    .check = check_place

static const action_row rows[] = {
    {"click", "a real click; the button, if no id or selector is given",
     POINTER(INPUT_PRESS | INPUT_RELEASE), .flags = FOR_SUBJECT | ACTION_AIMS | ACTION_OPTIONAL},
    {"press", "the mouse button goes down", POINTER(INPUT_PRESS),
     .flags = FOR_SUBJECT | ACTION_AIMS},
    {"move", "the pointer moves", POINTER(0), .flags = FOR_SUBJECT | ACTION_AIMS},
    {"release", "the mouse button comes up", POINTER(INPUT_RELEASE),
     .flags = FOR_SUBJECT | ACTION_AIMS},
    {"key", "a real key press", press_key, FOR_SUBJECT, 0, ARGUMENT_TEXT, "KEY",
     .check = check_key},
    {"stop", "stop the task and all work", stop, FOR_SUBJECT | ACTION_LASTS,
     .keys = {{"Escape", NULL}}, .key_label = "Esc", .brief = "stop"},
    {"reset", "start the page anew", reset, ACTION_ON_PAGE | ACTION_OPENS_PAGE,
     .keys = {{"Backspace", NULL}}, .brief = "reset"},
    {"pause", "pause, or go on", toggle_pause, .keys = {{" ", NULL}}, .key_label = "Space",
     .brief = "pause"},
    {"hide", "hide the page, or show it", hide, FOR_SUBJECT, .keys = {{"h", NULL}}},
    {"script", "run a script or an example", open_script,
     ACTION_SETTING | ACTION_OPENS_PAGE | ACTION_NAMES_FILE, 0, ARGUMENT_TEXT, "FILE"},
    {"demo", "run the built-in demo", open_script, ACTION_SETTING | ACTION_OPENS_PAGE,
     .keys = {{NULL, NULL}}},
    {"rules", "the rules for the next script", set_rules, ACTION_SETTING | ACTION_LASTS, 0,
     ARGUMENT_CHOICE, .choices = rules},
    {"engine", "the engine for the next script", set_engine, ACTION_SETTING | ACTION_LASTS, 0,
     ARGUMENT_CHOICE, .choices = engines},
};

const action_group page_actions = {"Page", rows, LL_COUNT(rows)};
