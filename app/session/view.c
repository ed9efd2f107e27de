#include "app/session/view.h"

#include <strings.h>

#include "app/session/session.h"
#include "app/views/server/view.h"

extern const view live_view, compare_view, steps_view;

const view *const views[VIEW_COUNT] = {
    [VIEW_LIVE] = &live_view,
    [VIEW_COMPARE] = &compare_view,
    [VIEW_STEPS] = &steps_view,
    [VIEW_SERVER] = &server_view,
};

const char *const view_names[VIEW_COUNT + 1] = {
    [VIEW_LIVE] = "live",
    [VIEW_COMPARE] = "compare",
    [VIEW_STEPS] = "steps",
    [VIEW_SERVER] = "server",
};

const char *view_refusal(size_t index, const session *session) {
    return views[index]->refusal ? views[index]->refusal(session) : NULL;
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

void *session_view_state(session *session, size_t index) {
    if (!session->view_states[index] && views[index]->create) {
        session->view_states[index] = views[index]->create(session);
    }
    return session->view_states[index];
}
