// What the browser makes besides our page. Workers and other sites' frames are joined before they
// run, for their consoles. A new window is shown in our one tab instead.
#include <stdlib.h>

#include "app/base/word_list.h"
#include "app/real/chromium/scripts.h"
#include "app/real/chromium/tab.h"
#include "loop/memory.h"

static void call_child(tab *self, const char *session, const char *method, json_t *params) {
    devtools_call(&self->devtools, session, method, params, NULL, 0);
}

// The script that runs among the page's own. The caller frees.
static char *page_script(const tab *self) {
    return ll_format("(() => {\n%s%s%sreplaceConsole();\nwatchActivity(%d);\n})();\n"
                     "//# sourceURL=looplab:probe",
                     chromium_inspect_js, chromium_console_js, chromium_activity_js,
                     self->setup.unattended);
}

static void add_script(tab *self, const char *session, const char *source, const char *world) {
    // A frame that asks no server for its document has begun before it is joined.
    bool is_frame = strcmp(session, self->session) != 0;
    call_child(
        self, session, "Page.addScriptToEvaluateOnNewDocument",
        json_pack("{ss ss* sb}", "source", source, "worldName", world, "runImmediately", is_frame));
}

static void add_binding(tab *self, const char *session) {
    call_child(self, session, "Runtime.addBinding", json_pack("{ss}", "name", SCRIPTS_BINDING));
}

static void join_children(tab *self, const char *session) {
    call_child(self, session, "Target.setAutoAttach",
               json_pack("{sb sb sb}", "autoAttach", true, "waitForDebuggerOnStart", true,
                         "flatten", true));
}

void targets_observe_frames(tab *self, const char *session) {
    call_child(self, session, "Page.enable", NULL);
    call_child(self, session, "Page.setInterceptFileChooserDialog",
               json_pack("{sb sb}", "enabled", true, "cancel", true));
    add_binding(self, session);
    char *script = page_script(self);
    add_script(self, session, script, NULL);
    free(script);
    add_script(self, session, chromium_work_js, SCRIPTS_WORLD);
    add_script(self, session, chromium_observer_js, SCRIPTS_WORLD);
    add_script(self, session, chromium_pickers_js, SCRIPTS_WORLD);
    join_children(self, session);
}

void targets_on_created(tab *self, json_t *params) {
    const char *target = json_text_at(params, "targetInfo.targetId");
    if (strcmp(json_text_at(params, "targetInfo.type"), "page") != 0) {
        return;
    }
    if (!self->target[0]) {
        document_on_first_page(self, target);
    } else if (strcmp(target, self->target) != 0) {
        devtools_call(&self->devtools, NULL, "Target.closeTarget",
                      json_pack("{ss}", "targetId", target), NULL, 0);
    }
}

void targets_on_window_open(tab *self, json_t *params) {
    const char *address = json_text_at(params, "url");
    if (json_is_true(json_at(params, "userGesture")) && subject_is_address(address)) {
        tab_run(self, "location.assign", json_pack("[s]", address), NULL, 0);
    } else {
        tab_note(self, "the page opened a window, which is not shown");
    }
}

static worker_target *find_worker(tab *self, const char *session) {
    for (size_t i = 0; i < LL_COUNT(self->workers); i++) {
        if (strcmp(self->workers[i].session, session) == 0) {
            return &self->workers[i];
        }
    }
    return NULL;
}

void targets_on_attached(tab *self, json_t *params) {
    const char *session = json_text_at(params, "sessionId");
    const char *type = json_text_at(params, "targetInfo.type");
    if (strcmp(type, "page") == 0 || !session[0]) {
        return;
    }
    call_child(self, session, "Runtime.enable", NULL);
    if (self->setup.unattended) {
        call_child(self, session, "Network.enable", NULL);
    }
    if (strcmp(type, "iframe") == 0) {
        targets_observe_frames(self, session);
    } else if (strcmp(type, "worker") == 0) {
        char *script = page_script(self);
        if (starts_with(json_text_at(params, "targetInfo.title"), "looplab")) {
            add_binding(self, session);
        }
        call_child(self, session, "Runtime.evaluate", json_pack("{ss}", "expression", script));
        join_children(self, session);
        free(script);
    }
    worker_target *slot = find_worker(self, "");
    if (slot && word_list_has("iframe worker", type)) {
        snprintf(slot->session, sizeof slot->session, "%s", session);
    }
    call_child(self, session, "Runtime.runIfWaitingForDebugger", NULL);
}

void targets_on_detached(tab *self, json_t *params) {
    const char *session = json_text_at(params, "sessionId");
    worker_target *worker = find_worker(self, session);
    if (!session[0]) {
        return;
    }
    if (worker) {
        *worker = (worker_target){0};
    } else if (strcmp(session, self->session) == 0) {
        tab_trouble(self, "the page has closed itself");
        tab_end(self);
    }
}
