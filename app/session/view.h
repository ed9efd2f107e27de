// A view turns the session into a scene for render/views to draw. Each has a folder under
// app/views, and a row in app/views/table.c.
#pragma once

#include <jansson.h>

#include "app/session/cues/action.h"
#include "render/views/widgets/paint.h"

struct quiz;

// The mouse, in the view's logical units.
typedef struct {
    enum { POINTER_MOVE, POINTER_PRESS, POINTER_RELEASE, POINTER_WHEEL } kind;
    point at;
    float wheel; // notches away from the user
    unsigned modifiers;
} pointer_event;

// Only `name`, `panels`, `key_bar` and `draw` are required. `self` is the view's state:
// `state_size` zeroed bytes, made when they are first needed.
typedef struct {
    const char *name;
    const char *const *panels; // "all", and then those that can stand alone; ends in NULL
    const action_group *actions;
    // Names of actions; ends in NULL.
    const char *const *(*key_bar)(session *session);

    size_t state_size;
    void (*init)(void *self);
    void (*release)(void *self);
    // The subject is about to be replaced.
    void (*subject_closes)(void *self);
    // Its own settings go back to what they were at first.
    void (*reset)(void *self);
    // Going back a cue has restored a stop that was left in this view.
    void (*replay_ended)(void *self, session *session);

    // Why it cannot be shown now, or NULL.
    const char *(*refusal)(session *session);
    // Whether what it computes has arrived, so that a window can save its picture or figures.
    bool (*is_ready)(void *self, session *session);
    // With `wait`, for a picture that is saved, it waits for what it computes, but never in an open
    // window. The header is the view's to draw, unless one panel stands alone.
    void (*draw)(void *self, session *session, painter *p, rect area, bool wait);
    // Whether its picture stays as it is until the user acts, so that the window can sleep.
    bool (*is_at_rest)(void *self, session *session);
    // What one panel alone needs at the usual text size, if that is less than the whole view does.
    extent panel_size;

    // While it is shown, it sees each action first, and returns true to keep it for itself.
    bool (*act)(void *self, session *session, const action *action);
    void (*pointer)(void *self, session *session, const pointer_event *event);

    // It shows the subject as it runs: keys can go to the page, and slow motion waits at phases.
    bool is_live;
    // It shows runs of its own, so the subject's trace is not what is seen.
    bool has_own_runs;
    // With those: whether it shows the subject's run after all, for the moment.
    bool (*shows_subject)(session *session);
    // It takes a second subject from the command line.
    bool takes_pair;
    // The size of a page with those abilities. Without it, the first view's holds.
    extent (*page_size)(session *session, unsigned abilities, bool is_demo);

    // ---- Without a window

    // The question that it is asking, or has just answered, if any. `answer=N` answers it.
    bool (*quiz)(void *self, session *session, struct quiz *quiz);
    // Adds its figures to the statistics.
    void (*add_stats)(void *self, session *session, json_t *stats);
    // Prints its figures, in place of the subject's, when `run` is asked for no output.
    void (*summarise)(void *self, session *session, FILE *out);
    // For a name with %d: shows its slide of that index. False past the last, or with `*error`.
    bool (*show_slide)(void *self, session *session, size_t index, char **error);
    // Writes the file of the option that has the view's name. Returns NULL, or why not.
    char *(*save)(void *self, session *session, const char *path);
    // The time on the subject's clock past which it has nothing to show; LL_NEVER if there is none.
    ll_time (*find_limit)(void *self, session *session);
    // Says on standard error that a run has met that limit.
    void (*report_limit)(void *self, session *session);
} view;

// Ends in NULL. The first is shown at the start, and is never refused.
extern const view *const views[];

// NULL if there is none.
const view *view_named(const char *name);
// NULL past the last.
const char *view_name_at(size_t index);
// The view whose group has the row, or NULL.
const view *view_of_action(const action_row *row);
size_t view_index(const view *view);
const char *view_refusal(const view *view, session *session);
bool view_find_panel(const view *view, const char *name, size_t *panel);
