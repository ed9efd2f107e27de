#include "app/session/talk_check.h"

#include <stdlib.h>

#include "app/session/internal.h"
#include "loop/memory.h"

static char *check_cue(const cue *cue, const session_setup *setup, settings *settings) {
    const action *action = &cue->action;
    if (action_is(action, "rules")) {
        settings->rules = (script_rules)action->choice;
    } else if (action_is(action, "engine")) {
        settings->engine = (subject_engine)action->choice;
        return opening_refuse_engine(setup, settings->engine);
    } else if (action_is(action, "script")) {
        return opening_check(setup, action->text, settings);
    }
    return NULL;
}

char *talk_check(const talk *talk, const session_setup *setup) {
    settings settings = {.rules = setup->rules, .engine = setup->engine};
    for (const cue_list *stop = talk->stops; stop < talk->stops + talk->count; stop++) {
        for (size_t i = 0; i < stop->count; i++) {
            const cue *cue = &stop->items[i];
            char *detail = check_cue(cue, setup, &settings);
            if (detail) {
                char *error = ll_format("%s:%u:%u: %s", talk->name, cue->line, cue->column, detail);
                free(detail);
                return error;
            }
        }
    }
    return NULL;
}

subject_engine talk_first_engine(const talk *talk, subject_engine given) {
    for (size_t stop = 0; stop < talk->count; stop++) {
        for (size_t i = 0; i < talk->stops[stop].count; i++) {
            const action *action = &talk->stops[stop].items[i].action;
            if (action_is(action, "engine")) {
                return action->choice == ENGINE_REAL ? ENGINE_MODEL : given;
            }
        }
    }
    return given;
}

// The view that an action asks for, or that it belongs to; NULL if there is none.
static const view *view_of(const action *action) {
    if (action_is(action, "view")) {
        return action->text ? views[action->choice] : NULL;
    }
    for (const view *const *view = views; *view; view++) {
        const action_group *group = (*view)->actions;
        for (size_t i = 0; group && i < group->count; i++) {
            if (&group->rows[i] == action->row && !(*view)->is_live) {
                return *view;
            }
        }
    }
    return NULL;
}

size_t talk_drop_scripts(talk *talk) {
    size_t kept = 0;
    bool has_script = false;
    const view *shown = views[0];
    cue_list carried = {0};
    for (cue_list *stop = talk->stops; stop < talk->stops + talk->count; stop++) {
        for (size_t i = 0; i < stop->count; i++) {
            const action *action = &stop->items[i].action;
            has_script = action_is(action, "script") || (has_script && !action_is(action, "demo"));
            shown = view_of(action) ? view_of(action) : shown;
        }
        bool is_dropped = has_script && !shown->has_own_runs;
        // Later stops may count on the settings of one that is dropped.
        for (size_t i = 0; i < stop->count; i++) {
            const cue *cue = &stop->items[i];
            const view *view = view_of(&cue->action);
            bool needs_script = action_is(&cue->action, "script") || (view && view->refusal);
            if (!needs_script && (!is_dropped || cue->action.row->flags & ACTION_SETTING)) {
                cue_list_add(&carried, is_dropped ? 0 : cue->at, &cue->action);
            }
        }
        cue_list_free(stop);
        if (!is_dropped) {
            talk->stops[kept++] = carried;
            carried = (cue_list){0};
        }
    }
    cue_list_free(&carried);
    size_t dropped = talk->count - kept;
    talk->count = kept;
    return dropped;
}
