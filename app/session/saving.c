#include "app/session/saving.h"

#include <stdlib.h>

#include "app/base/file_name.h"
#include "app/export/screenshot.h"
#include "app/session/editing.h"
#include "app/session/internal.h"
#include "app/session/stats.h"

static void report(session *session, saver_result result) {
    if (result.error) {
        session_complain(session, "%s", result.error);
    } else {
        char *absolute = realpath(result.path, NULL);
        char *folder = source_folder_of(absolute ? absolute : "/");
        session_say(session, "Saved %s in %s/", name_without_folder(result.path),
                    name_without_folder(folder));
        free(folder);
        if (session->setup.in_window && session->setup.err) {
            fprintf(session->setup.err, "looplab: saved %s\n", result.path);
        }
        free(absolute);
    }
    free(result.path);
    free(result.error);
}

void saving_poll(session *session) {
    for (saver_result result; saver_poll(session->saver, &result);) {
        report(session, result);
    }
}

void saving_finish(session *session) {
    for (saver_result result; saver_wait(session->saver, &result);) {
        report(session, result);
    }
}

// Without a window nobody minds the wait, and then no file is ever refused.
static void follow_up(session *session, bool accepted) {
    if (!accepted) {
        session_complain(session, "still saving the files before this one");
    }
    if (!session->setup.in_window) {
        saving_finish(session);
    }
}

// Without a window, the view itself waits.
static bool is_view_ready(session *session) {
    const view *view = session->settings.view;
    if (!session->setup.in_window) {
        return true;
    }
    return !session->pending.loading_since &&
           (!view->is_ready || view->is_ready(views_shown_state(session), session));
}

void saving_shot(session *session, const action *action) {
    // A real engine's runs take many seconds, and what is seen meanwhile is worth a picture.
    bool is_watched = session->settings.engine == ENGINE_REAL && !session->pending.loading_since;
    if (!is_watched && !is_view_ready(session)) {
        session_postpone(session, action);
        return;
    }
    draw_list list = {0};
    session_draw(session, &list, true);
    follow_up(session,
              screenshot_take(session->saver, action->text, &list, session->window.pixels));
    draw_list_free(&list);
}

static char *write_text(void *text, output *output, fonts *fonts) {
    (void)fonts;
    fputs(text, output->file);
    return NULL;
}

// Takes the text, and frees it.
static bool save_text(session *session, const char *path, void *text) {
    return saver_add(session->saver, &(saver_job){path, write_text, free, text});
}

trace_source saving_trace_source(const session *session) {
    const char *name = session_subject_name(session);
    return (trace_source){session_record(session), session_state(session).now,
                          name ? name : "demo"};
}

void saving_trace(session *session, const action *action) {
    // A real engine's record is exact only once it is paused.
    if (session_is_real(session) && session->setup.in_window) {
        session_set_paused(session, true);
    }
    if (!session_settle(session, session->setup.in_window ? 0 : LL_NEVER) ||
        !is_view_ready(session)) {
        session_postpone(session, action);
        return;
    }
    trace_source source = saving_trace_source(session);
    follow_up(session, save_text(session, "looplab-%03d.stats.json", stats_text(session)) &&
                           trace_save_later(session->saver, NULL, &source));
}

void saving_cues(session *session, const char *path) {
    const script_source *script = session_subject(session)->source;
    if (session->history.log_overflowed) {
        session_complain(session, "this run has too many actions to be saved");
        return;
    }
    if (editing_first_run(session) != LL_NEVER) {
        session_complain(session,
                         "a cue file cannot hold edited code: save the script, and open it again");
        return;
    }
    if (script && !script->path) {
        session_complain(session, "a cue file can only name a script that is a file");
        return;
    }
    char *text = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&text, &length);
    if (memory) {
        talk_write(memory, &session->history.log, path && strchr(path, '/'));
        fclose(memory);
        follow_up(session, save_text(session, path ? path : "looplab-%03d.cues", text));
    }
}
