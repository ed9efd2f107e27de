// The driver's loop: it hands the window's commands and the browser's messages to the parts, and
// gives each part its turn.
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/real/chromium/launch.h"
#include "app/real/chromium/tab.h"
#include "loop/clock.h"
#include "loop/memory.h"

enum { TICK_MS = 4, MOST_HELD_EVENTS = 10000 };

typedef struct {
    const char *name;
    void (*handle)(tab *self, json_t *params);
    enum {
        FROM_PAGE, // its own session, or the browser's
        FROM_ANY,  // its workers and frames too
        CONSOLE,   // from any, and held back while time stands
    } scope;
} handler;

static void on_yield(tab *self, json_t *report) {
    (void)report;
    heartbeat_note_boundary(self, tab_now(self));
}

static void on_animation_frame(tab *self, json_t *report) {
    (void)report;
    frames_note_animation_frame(self);
}

// From the scripts in assets/chromium, by their `type`.
static const handler reports[] = {
    {"frame", on_animation_frame},     {"yield", on_yield},
    {"work-task", workload_on_task},   {"work-progress", workload_on_progress},
    {"work-start", workload_on_start}, {"work-end", workload_on_end},
    {"input", input_on_start},         {"picker", dialog_on_picker},
    {"focus", input_on_focus},         {"blur", input_on_blur},
    {"document", document_on_start},   {"load", document_on_load},
    {"script", document_on_script},
};

static const handler *find_handler(const handler *handlers, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(handlers[i].name, name) == 0) {
            return &handlers[i];
        }
    }
    return NULL;
}

static void on_report(tab *self, json_t *params) {
    json_t *report = json_loads(json_text_at(params, "payload"), 0, NULL);
    const handler *found = find_handler(reports, LL_COUNT(reports), json_text_at(report, "type"));
    if (found) {
        found->handle(self, report);
    }
    json_decref(report);
}

static const handler events[] = {
    {"Runtime.bindingCalled", on_report, FROM_ANY},
    {"Runtime.consoleAPICalled", console_on_call, CONSOLE},
    {"Runtime.exceptionThrown", console_on_exception, CONSOLE},
    {"Log.entryAdded", console_on_browser_log, CONSOLE},
    {"Runtime.executionContextCreated", document_on_context},
    {"Runtime.executionContextsCleared", document_on_contexts_cleared},
    {"Page.frameNavigated", document_on_navigated},
    {"Inspector.targetCrashed", document_on_crash},
    {"Page.javascriptDialogOpening", dialog_on_opening},
    {"Page.javascriptDialogClosed", dialog_on_closed},
    {"Page.fileChooserOpened", dialog_on_picker, FROM_ANY},
    {"Page.windowOpen", targets_on_window_open},
    {"Target.targetCreated", targets_on_created},
    {"Target.attachedToTarget", targets_on_attached, FROM_ANY},
    {"Target.detachedFromTarget", targets_on_detached, FROM_ANY},
    {"Network.requestWillBeSent", quiet_on_request, FROM_ANY},
    {"Network.loadingFinished", quiet_on_request_end, FROM_ANY},
    {"Network.loadingFailed", quiet_on_request_end, FROM_ANY},
    {"Tracing.tracingComplete", tracing_on_complete, FROM_ANY},
};

static bool time_stands(tab *self) {
    pthread_mutex_lock(&self->lock);
    bool stands = self->shared.has_begun && !self->shared.clock_runs;
    pthread_mutex_unlock(&self->lock);
    return stands;
}

static void on_event(void *context, const char *session, const char *method, json_t *params) {
    tab *self = context;
    const handler *found = find_handler(events, LL_COUNT(events), method);
    if (!found || self->is_over ||
        (found->scope == FROM_PAGE && session[0] && strcmp(session, self->session) != 0)) {
        return;
    }
    size_t held = json_array_size(self->held_events);
    if (found->scope != CONSOLE || (held == 0 && !time_stands(self))) {
        found->handle(self, params);
    } else if (held < MOST_HELD_EVENTS) {
        json_array_append_new(self->held_events, json_pack("[sO?]", method, params));
    }
}

static void release_held_events(tab *self) {
    size_t count = json_array_size(self->held_events);
    for (size_t i = 0; i < count; i++) {
        json_t *event = json_array_get(self->held_events, i);
        find_handler(events, LL_COUNT(events), json_string_value(json_array_get(event, 0)))
            ->handle(self, json_array_get(event, 1));
    }
    if (count == MOST_HELD_EVENTS) {
        tab_note(self, "of what was printed during the pause, only the first %d lines were kept",
                 MOST_HELD_EVENTS);
    }
    json_array_clear(self->held_events);
}

static bool intercept(void *context, char *message, size_t length) {
    return appearance_take_picture(context, message, length) ||
           tracing_take_events(context, message, length);
}

static void on_lost(void *context, const char *reason) {
    tab_note(context, "a message from the browser was lost: %s", reason);
    tab_set_status(context, STATUS_FAILED);
    tracing_note_loss(context);
}

char *driver_open(tab *self) {
    self->held_events = json_array();
    self->heartbeat = heartbeat_create();
    self->frames = frames_create();
    self->input = input_create(&self->setup);
    self->work = workload_create();
    self->tracing = tracing_create();
    self->stage_since = ll_wall_now();
    if (!devtools_open(&self->devtools, &(devtools_listener){self, intercept, on_event, on_lost})) {
        return ll_format("cannot make a pipe for the browser: %s", strerror(errno));
    }
    char *error = NULL;
    self->browser = launch_browser(&self->devtools.pipe, &error);
    return error;
}

void driver_close(tab *self) {
    if (self->browser) {
        process_destroy(self->browser, !self->setup.in_window);
    }
    devtools_close(&self->devtools);
    tracing_destroy(self->tracing);
    free(self->work);
    input_destroy(self->input);
    free(self->frames);
    free(self->heartbeat);
    table_clear(&self->quiet.requests);
    strbuf_free(&self->newest_jpeg);
    strbuf_free(&self->screenshot.jpeg);
    json_decref(self->held_events);
}

// Commands wait for time to run and for a document to run in. Only a stop cannot.
static bool take_command(tab *self, subject_command *taken) {
    pthread_mutex_lock(&self->lock);
    command_list *waiting = &self->shared.commands;
    bool takes_any =
        self->time_runs && self->world[0] && !self->must_reload && tracing_is_ready(self);
    size_t i = 0;
    while (i < waiting->count && !takes_any && waiting->items[i].kind != COMMAND_STOP) {
        i++;
    }
    bool has_one = i < waiting->count;
    if (has_one) {
        *taken = waiting->items[i];
        self->shared.rest = REST_NOT_YET;
        waiting->count--;
        memmove(waiting->items + i, waiting->items + i + 1, (waiting->count - i) * sizeof *taken);
    }
    pthread_mutex_unlock(&self->lock);
    return has_one;
}

static void perform(tab *self, const subject_command *command) {
    quiet_disturb(self);
    switch (command->kind) {
    case COMMAND_INPUT:
        if (!dialog_take_input(self, &command->input)) {
            input_add(self, command);
        }
        break;
    case COMMAND_WORK:
        workload_inject(self, command);
        break;
    case COMMAND_STOP:
        dialog_take_stop(self);
        break;
    }
}

static void follow_clock(tab *self, bool runs) {
    if (runs == self->time_runs) {
        return;
    }
    self->time_runs = runs;
    if (runs) {
        heartbeat_resume(self);
        frames_resume(self);
        quiet_disturb(self);
    } else {
        workload_pause(self);
    }
}

// False when it is time to quit.
static bool take_turn(tab *self) {
    pthread_mutex_lock(&self->lock);
    subject_conditions conditions = self->shared.conditions;
    bool runs = self->shared.clock_runs;
    bool quits = self->shared.quits;
    pthread_mutex_unlock(&self->lock);

    follow_clock(self, runs);
    if (runs) {
        release_held_events(self);
    }
    document_tick(self);
    if (self->stage == STAGE_LAUNCHING) {
        if (self->session[0]) {
            tracing_tick(self); // which takes as long to start as the page does to get ready
        } else {
            self->conditions = conditions;
        }
        return !quits;
    }
    if (conditions.pace != PACE_PAUSED) {
        appearance_adjust(self, &conditions);
    }
    for (subject_command command; take_command(self, &command);) {
        perform(self, &command);
    }
    appearance_tick(self);
    heartbeat_tick(self);
    input_tick(self);
    workload_tick(self);
    frames_tick(self);
    quiet_tick(self);
    tracing_tick(self);
    return !quits;
}

static void wait_for_news(tab *self, int wake) {
    struct pollfd waits[3] = {[2] = {wake, POLLIN, 0}};
    message_pipe_fill_poll(&self->devtools.pipe, waits);
    poll(waits, LL_COUNT(waits), TICK_MS);
    char bytes[256];
    if (waits[2].revents && read(wake, bytes, sizeof bytes) < 0) {
        return;
    }
    if (!devtools_exchange(&self->devtools)) {
        char *reason = launch_explain_end(self->browser);
        tab_clear_trouble(self);
        tab_trouble(self, "%s", reason);
        tab_end(self);
        free(reason);
    }
}

void driver_run(tab *self, int wake) {
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, NULL);

    document_attach(self);
    while (!self->is_over && take_turn(self)) {
        wait_for_news(self, wake);
    }
    workload_abandon(self);
    heartbeat_note_boundary(self, tab_now(self));
    process_signal(self->browser, SIGKILL);
    pthread_mutex_lock(&self->lock);
    self->shared.is_over = true;
    self->shared.is_typing = false;
    self->shared.dialog = (page_dialog){0};
    tab_update_clock(&self->shared);
    pthread_mutex_unlock(&self->lock);
}
