// The actions that change what the room sees, and those that save it.

#include "app/session/internal.h"
#include "app/session/saving.h"
#include "loop/memory.h"

static const view *next_view(session *session) {
    const view *next = session->settings.view;
    do {
        next = views[view_index(next) + 1];
        next = next ? next : views[0];
    } while (view_refusal(next, session));
    return next;
}

static void set_view(session *session, const action *action) {
    const view *next = action->text ? views[action->choice] : next_view(session);
    if (view_refusal(next, session)) {
        session_complain(session, "%s", view_refusal(next, session));
    } else if (next != session->settings.view) {
        session->settings.view = next;
        session->settings.panel = 0;
    }
}

static void set_panel(session *session, const action *action) {
    const view *view = session->settings.view;
    size_t *panel = &session->settings.panel;
    if (!action->text) {
        *panel = view->panels[*panel + 1] ? *panel + 1 : 0;
    } else if (!view_find_panel(view, action->text, panel)) {
        session_complain(session, "the %s view has no panel \"%s\"", view->name, action->text);
    }
}

static const char *check_panel(const char *text) {
    size_t panel = 0;
    for (size_t i = 0; views[i]; i++) {
        if (view_find_panel(views[i], text, &panel)) {
            return NULL;
        }
    }
    return "no view has such a panel; looplab --help lists them";
}

static void set_theme(session *session, const action *action) {
    bool light = action->text ? action->choice : session->settings.theme == &theme_dark;
    session->settings.theme = light ? &theme_light : &theme_dark;
}

static void set_text_size(session *session, const action *action) {
    static const double sizes[] = {0.75, 0.85, 1, 1.12, 1.25, 1.5};
    double *size = &session->settings.text_size;
    *size = action->row->variant ? action_step(sizes, LL_COUNT(sizes), *size, action->choice)
                                 : action->number;
}

static void restore_defaults(session *session, const action *action) {
    (void)action;
    settings_restore(session, false);
}

enum { BLANK, HELP, FULL_SCREEN, QUIT };

static void toggle(session *session, const action *action) {
    window_state *window = &session->window;
    bool *const flags[] = {&window->blank, &window->shows_help, &window->full_screen,
                           &window->quit};
    *flags[action->row->variant] = !*flags[action->row->variant];
}

static const char *const themes[] = {"dark", "light", NULL};

static const action_row rows[] = {
    {"view", "the next view", set_view, ACTION_SETTING | ACTION_OPTIONAL, 0, ARGUMENT_CHOICE,
     .choice_at = view_name_at, .keys = {{"Tab", NULL}}, .brief = "view"},
    {"panel", "one panel alone", set_panel, ACTION_SETTING | ACTION_OPTIONAL, 0, ARGUMENT_TEXT,
     "NAME", .check = check_panel, .keys = {{"p", NULL}}},
    {"theme", "dark or light", set_theme, ACTION_SETTING | ACTION_LASTS | ACTION_OPTIONAL, 0,
     ARGUMENT_CHOICE, .choices = themes, .keys = {{"d", NULL}}},
    {"text-size", "the size of everything: 1 is usual", set_text_size,
     ACTION_SETTING | ACTION_LASTS, 0, ARGUMENT_NUMBER, .least = 0.75, .most = 1.5},
    {"change-text-size", "larger or smaller text", set_text_size, ACTION_SETTING | ACTION_LASTS, 1,
     ARGUMENT_CHOICE, .choices = action_directions,
     .keys = {{"+", "more"}, {"=", "more"}, {"-", "less"}}, .key_label = "+ -"},
    {"defaults", "all settings as at first, but for theme and text size", restore_defaults,
     .flags = ACTION_SETTING},
    {"full-screen", "full screen", toggle, 0, FULL_SCREEN, .keys = {{"f", NULL}, {"F11", NULL}}},
    {"blank", "blank the screen", toggle, 0, BLANK, .keys = {{"b", NULL}, {".", NULL}},
     .key_label = "B ."},
    {"shot", "save a screenshot", saving_shot, ACTION_OPTIONAL, 0, ARGUMENT_TEXT, "FILE",
     .keys = {{"s", NULL}}, .brief = "screenshot"},
    {"save-trace", "save a trace and statistics", saving_trace, .keys = {{"e", NULL}}},
    {"help", "all keys", toggle, 0, HELP, .keys = {{"?", NULL}, {"/", NULL}, {"F1", NULL}},
     .brief = "all keys"},
    {"quit", "quit", toggle, 0, QUIT, .keys = {{"Ctrl+q", NULL}}},
};

const action_group stage_actions = {"Stage", rows, LL_COUNT(rows)};
