// The subject that a session holds: the conditions it runs in, and changing it for another.
#include <stdlib.h>
#include <string.h>

#include "app/base/background.h"
#include "app/base/file_name.h"
#include "app/session/idle_subject.h"
#include "app/session/internal.h"
#include "loop/memory.h"

subject *session_subject(const session *session) {
    return session->open.subject;
}

const char *session_subject_name(const session *session) {
    const char *name = session->open.subject->name;
    if (name && subject_is_address(name)) {
        return strstr(name, "//") + 2;
    }
    return name ? name_without_folder(name) : NULL;
}

extent session_viewport(const session *session) {
    return session->open.viewport;
}

const char *session_command(session *session, subject_command command) {
    subject *subject = session->open.subject;
    command.at = clock_action_time(session);
    command.unmeasured = session->window.input_is_late && !session_is_cued(session);
    return subject->type->perform(subject, &command);
}

bool session_settle(session *session, ll_time patience) {
    subject *subject = session->open.subject;
    return !subject->type->settle || subject->type->settle(subject, patience);
}

// ---- The conditions that a subject runs in

static extent page_size(session *session, unsigned abilities, bool is_demo) {
    const view *view = session->settings.view->page_size ? session->settings.view : views[0];
    return view->page_size(session, abilities, is_demo);
}

static void add_targets(const cue_list *cues, const char ***targets, size_t *count,
                        size_t *capacity) {
    for (size_t i = 0; cues && i < cues->count; i++) {
        const action *action = &cues->items[i].action;
        if (action->row->flags & ACTION_AIMS) {
            *targets = ll_reserve((void *)*targets, capacity, *count + 2, sizeof **targets);
            (*targets)[(*count)++] = action->text ? action->text : "button";
            (*targets)[*count] = NULL;
        }
    }
}

const char **slot_list_targets(const session *session) {
    const char **targets = NULL;
    size_t count = 0;
    size_t capacity = 0;
    add_targets(session->setup.cues, &targets, &count, &capacity);
    for (size_t i = session->stops.first; i < session->stops.end; i++) {
        add_targets(&session->stops.talk->stops[i], &targets, &count, &capacity);
    }
    return targets;
}

static float pixel_scale(const session *session) {
    return (float)session->window.pixels.width / session_logical_size(session).w;
}

subject_setup slot_setup(session *session, script_rules rules, unsigned abilities, bool is_demo) {
    const session_setup *setup = &session->setup;
    return (subject_setup){.rules = rules,
                           .hz = session->window.hz,
                           .viewport = page_size(session, abilities, is_demo),
                           .scale = pixel_scale(session),
                           .theme = session->settings.theme,
                           .out = setup->out,
                           .err = setup->err,
                           .unattended = setup->unattended,
                           .is_real_time = setup->clock == LL_CLOCK_REAL,
                           .is_seen = setup->is_seen,
                           .in_window = setup->in_window,
                           .no_compositor = setup->single_thread,
                           .shares_thread = setup->shares_thread,
                           .cpu_slowdown = fmax(1, setup->cpu_slowdown),
                           .targets = session->open.targets,
                           .arguments = setup->arguments};
}

void slot_adjust(session *session) {
    subject *subject = session->open.subject;
    session->open.viewport = page_size(session, subject->abilities, !subject->name);
    subject_conditions conditions = {.pace = PACE_DRIVEN,
                                     .viewport = session->open.viewport,
                                     .scale = pixel_scale(session),
                                     .theme = session->settings.theme,
                                     .hidden = session->open.hidden || session->window.minimised};
    if (session->clock.paused) {
        conditions.pace = PACE_PAUSED;
    } else if (session_runs_in_real_time(session)) {
        conditions.pace = PACE_REAL;
    }
    if (subject->type->adjust) {
        subject->type->adjust(subject, &conditions);
    }
}

// ---- Changing the subject

static void destroy_subject(void *context) {
    subject *subject = context;
    subject->type->destroy(subject);
}

// A real engine's driver may be in the middle of a trace.
static void dispose_of(const session *session, subject *subject) {
    if (session->setup.in_window && subject->type->finish) {
        subject->type->finish(subject);
        background_run(destroy_subject, subject);
    } else {
        destroy_subject(subject);
    }
}

void slot_close(session *session) {
    opening_drop_next(session);
    subject *subject = session->open.subject;
    if (!subject) {
        return;
    }
    views_close_subject(session);
    if (subject_can(subject, SUBJECT_RUNS)) {
        session->clock.subject_origin += clock_action_time(session);
    } else {
        session->settings.timeline_span = 0;
    }
    // In a window, an error that has been fixed since is no failure.
    if (!session->setup.in_window) {
        session->status = session_status(session);
    }
    dispose_of(session, subject);
    session->open.subject = NULL;
}

// It has been opened beside the old one, which stays if the new one cannot be.
void slot_adopt(session *session, subject *subject) {
    slot_close(session);
    session->open.subject = subject;
    session->open.hidden = false;
    session->open.told_trouble = false;
    session->open.viewport = page_size(session, subject->abilities, !subject->name);
    session->settings.timeline_end = LL_NEVER;
    if (!subject_can(subject, SUBJECT_RUNS)) {
        session->settings.timeline_span = 0;
    }
    // The script starts at once, even if time has yet to.
    if (subject_can(subject, SUBJECT_VIRTUAL_TIME) && !session->setup.shares_thread) {
        subject->type->advance(subject, 1, 0);
    }
}

void session_restart_subject(session *session) {
    subject *old = session->open.subject;
    if (!old->type->start_again) {
        return;
    }
    subject_setup setup = slot_setup(session, old->rules, old->abilities, !old->name);
    char *error = NULL;
    subject *fresh = old->type->start_again(old, &setup, &error);
    if (fresh) {
        slot_adopt(session, fresh);
    } else {
        session_complain(session, "%s", error);
        free(error);
    }
}

void session_set_aside(session *session) {
    subject *real = session->open.subject;
    if (session_is_real(session)) {
        // The log goes on as if the subject did.
        subject_state state = subject_state_of(real);
        ll_time origin = session->clock.subject_origin;
        slot_adopt(session, idle_subject_open(real->name, state.hz, state.now));
        session->clock.subject_origin = origin;
        session_sync(session);
    }
}
