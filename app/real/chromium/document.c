// Takes the tab from the browser's start to a loaded page, and through each later navigation.

#include "app/real/chromium/scripts.h"
#include "app/real/chromium/tab.h"
#include "loop/clock.h"
#include "loop/memory.h"

enum { LAUNCH_PATIENCE_S = 30, ANSWER_PATIENCE_S = 15 };

#define FILE_POLL_PERIOD (100 * LL_MS)

static void enter(tab *self, tab_stage stage) {
    self->stage = stage;
    self->stage_since = ll_wall_now();
}

static void on_version(void *context, const devtools_reply *reply) {
    tab *self = context;
    // As "Chrome/156.0.8078.159", whichever member of the family it is.
    const char *number = strchr(json_text_at(reply->result, "product"), '/');
    pthread_mutex_lock(&self->lock);
    snprintf(self->shared.engine, sizeof self->shared.engine, "Chromium %.40s",
             number ? number + 1 : "");
    pthread_mutex_unlock(&self->lock);
}

static void on_prepared(void *context, const devtools_reply *reply) {
    (void)reply;
    enter(context, STAGE_READY);
}

static void on_attached(void *context, const devtools_reply *reply) {
    tab *self = context;
    snprintf(self->session, sizeof self->session, "%s", json_text_at(reply->result, "sessionId"));
    if (!self->session[0]) {
        tab_trouble(self, "the browser refused to be driven: %s", reply->error ? reply->error : "");
        tab_end(self);
        return;
    }
    static const char *const domains[] = {"Inspector.enable", "Runtime.enable", "Log.enable",
                                          "Performance.enable"};
    for (size_t i = 0; i < LL_COUNT(domains); i++) {
        tab_call(self, domains[i], NULL, NULL, 0);
    }
    if (self->setup.unattended) {
        tab_call(self, "Network.enable", NULL, NULL, 0);
    }
    // Or else each new Error would cost a walk of the whole stack.
    tab_call(self, "Runtime.setMaxCallStackSizeToCapture", json_pack("{si}", "size", 10), NULL, 0);
    targets_observe_frames(self, self->session);
    if (self->setup.cpu_slowdown > 1) {
        tab_call(self, "Emulation.setCPUThrottlingRate",
                 json_pack("{sf}", "rate", self->setup.cpu_slowdown), NULL, 0);
    }
    appearance_start(self);
    // A navigation would overtake the scripts, so it waits until the page has taken them in.
    tab_call(self, "Runtime.getIsolateId", NULL, on_prepared, 0);
}

void document_on_first_page(tab *self, const char *target) {
    snprintf(self->target, sizeof self->target, "%s", target);
    devtools_call(&self->devtools, NULL, "Target.attachToTarget",
                  json_pack("{ss sb}", "targetId", target, "flatten", true), on_attached, 0);
}

void document_attach(tab *self) {
    devtools_call(&self->devtools, NULL, "Browser.getVersion", NULL, on_version, 0);
    devtools_call(&self->devtools, NULL, "Browser.setDownloadBehavior",
                  json_pack("{ss}", "behavior", "deny"), NULL, 0);
    devtools_call(&self->devtools, NULL, "Target.setDiscoverTargets",
                  json_pack("{sb}", "discover", true), NULL, 0);
}

static const char *explain_failure(const char *code) {
    static const struct {
        const char *code, *words;
    } known[] = {
        {"ERR_CONNECTION_REFUSED", "nothing listens there. Is its server running?"},
        {"ERR_NAME_NOT_RESOLVED", "no such host was found"},
        {"ERR_INTERNET_DISCONNECTED", "this machine is offline"},
        {"ERR_EMPTY_RESPONSE", "the server hung up without an answer"},
        {"ERR_HTTP_RESPONSE_CODE_FAILURE", "the server answered with an error"},
        {"ERR_CERT_", "its certificate is not trusted"},
        {"ERR_INVALID_AUTH", "it asks for a password"},
        {"ERR_TOO_MANY_REDIRECTS", "it redirects without end"},
        {"ERR_UNSAFE_PORT", "browsers refuse that port"},
        {"ERR_ABORTED", "the answer is not a page"},
    };
    for (size_t i = 0; i < LL_COUNT(known); i++) {
        if (strstr(code, known[i].code)) {
            return known[i].words;
        }
    }
    return code;
}

static void on_navigation_answered(void *context, const devtools_reply *reply) {
    tab *self = context;
    const char *failure = reply->error ? reply->error : json_text_at(reply->result, "errorText");
    if (failure[0]) {
        tab_clear_trouble(self);
        tab_trouble(self, "cannot load %s: %s", self->name, explain_failure(failure));
        enter(self, STAGE_LOADED);
    }
}

static void navigate(tab *self) {
    enter(self, STAGE_NAVIGATING);
    appearance_start_screencast(self); // not before, as filming the blank page slows the start
    tab_call(self, "Page.navigate", json_pack("{ss}", "url", self->address), on_navigation_answered,
             0);
}

static void reload_if_saved(tab *self) {
    // Only once the page is free: while it navigates, the browser holds back even a stop.
    if (self->must_reload && !workload_is_stopping(self)) {
        self->must_reload = false;
        self->world[0] = '\0';
        tab_call(self, "Page.reload", NULL, NULL, 0);
    }
    if (ll_wall_now() - self->files_polled_at < FILE_POLL_PERIOD) {
        return;
    }
    self->files_polled_at = ll_wall_now();
    if (site_has_changed(self->site)) {
        dialog_dismiss(self);
        workload_stop(self);
        tab_set_status(self, STATUS_DONE);
        tab_clear_trouble(self);
        tab_note(self, "a file was saved, so the page starts anew");
        self->must_reload = true;
    }
}

static bool time_is_wanted(tab *self) {
    pthread_mutex_lock(&self->lock);
    bool is_wanted = self->shared.wants_time;
    pthread_mutex_unlock(&self->lock);
    return is_wanted;
}

void document_tick(tab *self) {
    ll_time waited = ll_wall_now() - self->stage_since;
    if (self->stage == STAGE_LAUNCHING && waited > LAUNCH_PATIENCE_S * LL_SECOND) {
        tab_trouble(self, "the browser did not answer within %d s of its start", LAUNCH_PATIENCE_S);
        tab_end(self);
    } else if (self->stage == STAGE_READY && tracing_is_ready(self) && time_is_wanted(self)) {
        navigate(self);
    } else if (self->stage == STAGE_NAVIGATING && waited > ANSWER_PATIENCE_S * LL_SECOND) {
        tab_trouble(self, "%s has not answered in %d s", self->name, ANSWER_PATIENCE_S);
    } else if (self->site && self->setup.in_window && self->time_runs) {
        reload_if_saved(self);
    }
}

void document_on_contexts_cleared(tab *self, json_t *params) {
    (void)params;
    self->world[0] = '\0';
}

void document_on_context(tab *self, json_t *params) {
    if (strcmp(json_text_at(params, "context.name"), SCRIPTS_WORLD) == 0 &&
        strcmp(json_text_at(params, "context.auxData.frameId"), self->target) == 0) {
        snprintf(self->world, sizeof self->world, "%s", json_text_at(params, "context.uniqueId"));
    }
}

static const char *short_address(const tab *self, const char *address) {
    const char *relative = self->site ? site_relative(self->site, address) : NULL;
    return relative ? relative : address;
}

void document_on_navigated(tab *self, json_t *params) {
    const char *unreachable = json_text_at(params, "frame.unreachableUrl");
    if (json_at(params, "frame.parentId")) {
        return;
    }
    if (!unreachable[0]) {
        tab_clear_trouble(self);
    } else if (self->stage != STAGE_NAVIGATING) {
        tab_trouble(self, "cannot load %s", short_address(self, unreachable));
    }
}

static void begin_time_at(tab *self, double epoch_ms) {
    tab_begin_time(self, ll_time_from_ms(fmin(fmax(tab_epoch_ms() - epoch_ms, 0), 1000)));
}

// Whether this document is the body that looplab makes for a script.
static bool awaits_script(const tab *self, json_t *report) {
    return self->script && strcmp(json_text_at(report, "address"), self->address) == 0;
}

void document_on_start(tab *self, json_t *report) {
    if (self->stage < STAGE_NAVIGATING || json_is_true(json_at(report, "isError"))) {
        return;
    }
    enter(self, STAGE_LOADING);
    workload_abandon(self);
    heartbeat_restart(self);
    table_clear(&self->quiet.requests);
    input_on_focus(self, NULL);
    if (awaits_script(self, report)) {
        appearance_apply_theme(self);
    } else {
        begin_time_at(self, json_number_at(report, "at"));
    }
}

// Not before, or on a busy machine an action could overtake the script.
static void on_script_added(void *context, const devtools_reply *reply) {
    tab *self = context;
    if (!self->is_demo) {
        begin_time_at(self, json_number_at(reply->result, "result.value"));
    }
}

static void on_body_settled(void *context, const devtools_reply *reply) {
    tab *self = context;
    if (reply->error) {
        return; // another document has come since
    }
    input_find_targets(self);
    tab_run(self, "runScript", json_pack("[sb]", self->script_address, self->script->module),
            on_script_added, 0);
}

void document_on_load(tab *self, json_t *report) {
    if (self->stage != STAGE_LOADING) {
        return;
    }
    if (awaits_script(self, report)) {
        tab_run(self, "prepareScript",
                json_pack("[sb]", self->script_address, self->script->module), on_body_settled, 0);
        return;
    }
    enter(self, STAGE_LOADED);
    input_find_targets(self);
    double status = json_number_at(report, "status");
    if (status >= 400) {
        tab_trouble(self, "cannot load %s: the server answered with status %.0f",
                    short_address(self, json_text_at(report, "address")), status);
    }
}

static void on_demo_shown(void *context, const devtools_reply *reply) {
    (void)reply;
    tab_begin_time(context, 0);
}

void document_on_script(tab *self, json_t *report) {
    enter(self, STAGE_LOADED);
    input_find_targets(self);
    if (self->is_demo) {
        tab_run(self, "twoFrames", json_array(), on_demo_shown, 0);
    }
    if (!json_is_true(json_at(report, "ran"))) {
        tab_note(self, "%s, or a module that it imports, could not be loaded", self->name);
        tab_set_status(self, STATUS_FAILED);
    }
}

void document_on_crash(tab *self, json_t *params) {
    (void)params;
    self->world[0] = '\0';
    workload_abandon(self);
    heartbeat_restart(self);
    dialog_on_closed(self, NULL);
    input_on_focus(self, NULL);
    tab_clear_trouble(self);
    tab_trouble(self, "the page has crashed, as it does when it runs out of memory%s",
                self->setup.in_window ? ". Backspace starts it anew" : "");
}
