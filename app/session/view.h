// The table of views. A view turns the session into a scene for render/views to draw.
#pragma once

#include <jansson.h>

#include "app/session/actions/action.h"
#include "render/views/widgets/paint.h"

// The mouse, in the view's logical units.
typedef struct {
    enum { POINTER_MOVE, POINTER_PRESS, POINTER_RELEASE, POINTER_WHEEL } kind;
    point at;
    float wheel; // notches away from the user
    unsigned modifiers;

} pointer_event;

// Only `panels`, `key_bar` and `draw` are required. Each function gets the state that `create`
// made.
typedef struct {
    const char *const *panels; // "all", and then those that can stand alone; ends in NULL
    // Names of actions; ends in NULL.
    const char *const *(*key_bar)(const session *session);
    // When it is first needed.
    void *(*create)(session *session);
    void (*destroy)(void *self);
    // Why it cannot be shown now, or NULL.
    const char *(*refusal)(const session *session);
    // With `wait`, for a picture that is saved, it waits for what it computes. Otherwise it must
    // not. The header is the view's to draw, unless one panel stands alone.
    void (*draw)(void *self, session *session, painter *p, rect area, bool wait);
    // While it is shown, it sees each action first, and returns true to keep it for itself.
    bool (*act)(void *self, session *session, const action *action);
    void (*pointer)(void *self, session *session, const pointer_event *event);
    // Whether its picture stays as it is until the user acts, so that the window can sleep.
    bool (*is_at_rest)(void *self, const session *session);
    // The page is about to be replaced, and `session->script` maybe freed.
    void (*page_closes)(void *self);
    // Adds its figures to the statistics.
    void (*add_stats)(void *self, session *session, json_t *stats);
    // Prints its figures, in place of the page's, when `run` is asked for no output.
    void (*summarise)(void *self, session *session, FILE *out);
} view;

enum { VIEW_LIVE, VIEW_COMPARE, VIEW_STEPS, VIEW_SERVER, VIEW_COUNT };

extern const view *const views[VIEW_COUNT];
extern const char *const view_names[VIEW_COUNT + 1];

const char *view_refusal(size_t index, const session *session);
bool view_find_panel(const view *view, const char *name, size_t *panel);
