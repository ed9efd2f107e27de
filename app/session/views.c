// A session's dealings with its views.
#include <assert.h>
#include <stdlib.h>
#include <strings.h>

#include "app/session/editing.h"
#include "app/session/internal.h"
#include "loop/memory.h"

const view *view_named(const char *name) {
    const view *const *row = views;
    while (*row && strcasecmp((*row)->name, name) != 0) {
        row++;
    }
    return *row;
}

const char *view_name_at(size_t index) {
    return views[index] ? views[index]->name : NULL;
}

const view *view_of_action(const action_row *row) {
    for (const view *const *view = views; *view; view++) {
        const action_group *group = (*view)->actions;
        for (size_t i = 0; group && i < group->count; i++) {
            if (&group->rows[i] == row) {
                return *view;
            }
        }
    }
    return NULL;
}

size_t view_index(const view *view) {
    size_t index = 0;
    while (views[index] != view) {
        assert(views[index]);
        index++;
    }
    return index;
}

const char *view_refusal(const view *view, session *session) {
    return view->refusal ? view->refusal(session) : NULL;
}

bool view_find_panel(const view *view, const char *name, size_t *panel) {
    for (size_t i = 0; view->panels[i]; i++) {
        if (strcasecmp(view->panels[i], name) == 0) {
            *panel = i;
            return true;
        }
    }
    return false;
}

void *session_view_state(session *session, const view *view) {
    void **state = &session->view_states[view_index(view)];
    if (!*state && view->state_size > 0) {
        *state = ll_alloc(1, view->state_size);
        if (view->init) {
            view->init(*state);
        }
    }
    return *state;
}

void *views_shown_state(session *session) {
    return session_view_state(session, session->settings.view);
}

void views_close_subject(session *session) {
    for (size_t i = 0; views[i]; i++) {
        if (session->view_states[i] && views[i]->subject_closes) {
            views[i]->subject_closes(session->view_states[i]);
        }
    }
}

void views_reset(session *session) {
    for (size_t i = 0; views[i]; i++) {
        if (session->view_states[i] && views[i]->reset) {
            views[i]->reset(session->view_states[i]);
        }
    }
}

void views_destroy(session *session) {
    for (size_t i = 0; views[i]; i++) {
        if (session->view_states[i] && views[i]->release) {
            views[i]->release(session->view_states[i]);
        }
        free(session->view_states[i]);
    }
    free((void *)session->view_states);
}

void session_show(session *session, const view *view) {
    if (session->settings.view != view) {
        session_do(session, "view", view->name);
    }
}

static bool is_covered(const session *session) {
    return session->window.blank || session->window.shows_help || session->stops.shows_overview ||
           session_shows_slide(session);
}

void session_point(session *session, pointer_event event) {
    const view *view = session->settings.view;
    window_state *window = &session->window;
    event.at = window->pointer;
    bool covered = is_covered(session);
    if (session->stops.shows_overview) {
        overview_point(session, &event);
    }
    if (view->pointer && (!covered || event.kind == POINTER_RELEASE)) {
        event.at = editing_point_in_view(session, event.at);
        view->pointer(views_shown_state(session), session, &event);
    }
    if (event.kind == POINTER_PRESS) {
        window->shows_help = false;
    }
}

bool session_is_typing(session *session) {
    return session->settings.view->is_live && !session->stops.shows_overview &&
           !session_shows_slide(session) && session_state(session).is_typing;
}

bool session_is_at_rest(session *session) {
    const view *view = session->settings.view;
    if (session_is_pending(session) || session->was_drawn_unsettled) {
        return false;
    }
    if (is_covered(session) || !view->is_at_rest) {
        return true;
    }
    return view->is_at_rest(views_shown_state(session), session);
}
