#include "app/session/talk_file.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/background.h"
#include "app/base/strbuf.h"
#include "app/session/internal.h"
#include "app/session/picture_file.h"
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
    } else if (action_is(action, "picture")) {
        return loaded_file_preload(&picture_loader, action->text);
    } else if (action_is(action, "text") && ++settings->stop.slide.line_count > SLIDE_LINES) {
        return ll_format("a slide can have %d lines of text at most", SLIDE_LINES);
    } else if (action_is(action, "clear")) {
        settings->stop.slide.line_count = 0;
    }
    return NULL;
}

static char *check_chapter(const talk *talk, const char *name) {
    size_t stop = talk_find(talk, name);
    if (stop < talk->count && talk_line(talk, stop, "chapter")) {
        return NULL;
    }
    strbuf text = {0};
    strbuf_printf(&text, "looplab: there is no chapter \"%s\"", name);
    const char *lead = "; there are ";
    for (stop = 0; stop < talk->count; stop++) {
        if (talk_line(talk, stop, "chapter")) {
            strbuf_printf(&text, "%s\"%s\"", lead, talk_line(talk, stop, "chapter"));
            lead = ", ";
        }
    }
    return text.data;
}

char *talk_check(const talk *talk, const session_setup *setup) {
    settings settings = {.rules = setup->rules, .engine = setup->engine};
    for (const cue_list *stop = talk->stops; stop < talk->stops + talk->count; stop++) {
        if (!talk_continues(talk, (size_t)(stop - talk->stops))) {
            settings.stop.slide.line_count = 0;
        }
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
    return setup->chapter ? check_chapter(talk, setup->chapter) : NULL;
}

subject_engine talk_first_engine(const talk *talk, subject_engine given) {
    for (size_t stop = 0; stop < talk->count; stop++) {
        const action *engine = cue_list_find(&talk->stops[stop], "engine");
        if (engine) {
            return engine->choice == ENGINE_REAL ? ENGINE_MODEL : given;
        }
    }
    return given;
}

// The view that an action asks for, or that it belongs to; NULL if there is none.
static const view *view_of(const action *action) {
    if (action_is(action, "view")) {
        return action->text ? views[action->choice] : NULL;
    }
    const view *owner = view_of_action(action->row);
    return owner && !owner->is_live ? owner : NULL;
}

// Later stops may count on the settings of one that is dropped.
static bool outlasts_its_script(const action *action) {
    unsigned kind = action->row->flags & (ACTION_SETTING | ACTION_OF_STOP | ACTION_OPENS_PAGE);
    const view *view = view_of(action);
    return kind == ACTION_SETTING && !(view && view->refusal) && !action_is(action, "panel");
}

size_t talk_drop_scripts(talk *talk) {
    size_t kept = 0;
    bool has_script = false;
    bool is_dropped = false;
    const view *shown = views[0];
    cue_list carried = {0};
    for (cue_list *stop = talk->stops; stop < talk->stops + talk->count; stop++) {
        for (size_t i = 0; i < stop->count; i++) {
            const action *action = &stop->items[i].action;
            has_script = action_is(action, "script") || (has_script && !action_is(action, "demo"));
            shown = view_of(action) ? view_of(action) : shown;
        }
        size_t index = (size_t)(stop - talk->stops);
        bool is_slide = talk_line(talk, index, "title") || talk_line(talk, index, "text");
        if (!talk_continues(talk, index)) {
            is_dropped = has_script && !shown->has_own_runs && !is_slide;
        }
        for (size_t i = 0; i < stop->count; i++) {
            const cue *cue = &stop->items[i];
            if (is_dropped ? outlasts_its_script(&cue->action)
                           : !action_is(&cue->action, "script")) {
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

// ---- In a session

void stops_take_talk(session *session, const talk *talk) {
    session_stops *stops = &session->stops;
    free(stops->marks);
    stops->talk = talk;
    stops->first = 0;
    stops->end = talk ? talk->count : 0;
    stops->marks = ll_alloc(stops->end, sizeof *stops->marks);
    if (talk && session->setup.chapter) {
        stops->first = talk_find(talk, session->setup.chapter);
        stops->end = stops->first + 1;
        while (stops->end < talk->count && !talk_line(talk, stops->end, "chapter")) {
            stops->end++;
        }
    }
}

// Checking it compiles its scripts, and loads its traces and pictures.
struct talk_reload {
    background *background;
    char *path;
    session_setup setup;
    talk talk;
    char *error;
};

static void load_and_check(void *context) {
    talk_reload *reload = context;
    reload->error = talk_load(&reload->talk, reload->path);
    if (!reload->error) {
        reload->error = talk_check(&reload->talk, &reload->setup);
    }
}

static void free_reload(void *context) {
    talk_reload *reload = context;
    talk_free(&reload->talk);
    free(reload->error);
    free(reload->path);
    free(reload);
}

static void drop_reload(session_stops *stops) {
    if (stops->reload) {
        background_release(stops->reload->background);
        stops->reload = NULL;
    }
}

void stops_free(session *session) {
    drop_reload(&session->stops);
    free(session->stops.marks);
    while (session->stops.reloaded) {
        reloaded_talk *newest = session->stops.reloaded;
        session->stops.reloaded = newest->older;
        talk_free(&newest->talk);
        free(newest);
    }
}

const char *session_talk_file(const session *session) {
    return session->setup.watches_talk ? session->stops.talk->name : NULL;
}

// The stop that says the same, if stops have been added or removed before it; else the one there.
static size_t find_again(const talk *old, size_t stop, const session_stops *stops) {
    const char *name = talk_stop_name(old, stop);
    size_t nearest = stop < stops->end ? stop : stops->end - 1;
    size_t distance = SIZE_MAX;
    for (size_t i = stops->first; i < stops->end && *name; i++) {
        size_t apart = i > stop ? i - stop : stop - i;
        if (apart < distance && strcmp(talk_stop_name(stops->talk, i), name) == 0) {
            nearest = i;
            distance = apart;
        }
    }
    return nearest > stops->first ? nearest : stops->first;
}

void session_reload_talk(session *session) {
    drop_reload(&session->stops);
    talk_reload *reload = session->stops.reload = ll_alloc(1, sizeof *reload);
    reload->path = ll_strdup(session->stops.talk->name);
    reload->setup = session->setup;
    reload->background = background_start(load_and_check, free_reload, reload);
    session_sync(session);
}

void stops_follow_reload(session *session) {
    session_stops *stops = &session->stops;
    if (!stops->reload || !background_wait(stops->reload->background, 0)) {
        return;
    }
    if (stops->reload->error) {
        opening_set_error(session, ll_strdup(stops->reload->error));
        drop_reload(stops);
        return;
    }
    opening_set_error(session, NULL);
    const talk *old = stops->talk;
    reloaded_talk *kept = ll_alloc(1, sizeof *kept);
    *kept = (reloaded_talk){stops->reload->talk, stops->reloaded};
    stops->reloaded = kept;
    stops->reload->talk = (talk){0};
    drop_reload(stops);
    size_t head = talk_head(old, stops->present);
    stops_take_talk(session, &kept->talk);
    stops->shows_overview = false;
    stops_go_to(session, find_again(old, head, stops));
}
