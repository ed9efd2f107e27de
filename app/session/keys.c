// What a key does, by its name.

#include "app/session/internal.h"

bool session_key_action(session *session, const char *key, action *found) {
    const action_row *row = NULL;
    for (size_t i = 0; (row = action_row_at(i)); i++) {
        if (row->claims_keys && action_of_row_for_key(row, key, found) &&
            row->claims_keys(session)) {
            return true;
        }
    }
    return action_for_key(key, found);
}

// In a talk, a key that would bring up another view is taken for a slip.
static const view *other_view_of(session *session, const action *action) {
    const view *shown = session->settings.view;
    const view *owner = view_of_action(action->row);
    if (action->row->flags & ACTION_GIVES_WORK && shown->has_own_runs) {
        owner = views[0];
    } else if (owner && owner->is_live) {
        owner = NULL; // its actions only change settings
    }
    return session_stop_count(session) > 1 && owner != shown ? owner : NULL;
}

bool session_press_key(session *session, const char *key, bool repeated) {
    window_state *window = &session->window;
    action action;
    if (session->stops.shows_overview && overview_press_key(session, key)) {
        return true;
    }
    if (!session_key_action(session, key, &action)) {
        return false;
    }
    if (repeated && !(action.row->flags & ACTION_REPEATS)) {
        return true;
    }
    // As with slides, the clicker first brings a blank screen back.
    if (window->blank && (action_is(&action, "next") || action_is(&action, "back"))) {
        window->blank = false;
        return true;
    }
    const view *other = other_view_of(session, &action);
    if (other) {
        session_say(session, "That key belongs to the %s view, which Tab leads to", other->name);
        return true;
    }
    window->shows_help &= action_is(&action, "help") || action_is(&action, "shot");
    bool gives_work = action.row->flags & ACTION_GIVES_WORK;
    if (session_shows_slide(session) && (gives_work || action_is(&action, "view"))) {
        session_do(session, "clear", NULL);
        if (!gives_work) {
            return true;
        }
    }
    // Work that is asked for is meant to be seen.
    if (gives_work) {
        session_set_paused(session, false);
    }
    session_perform(session, &action);
    return true;
}
