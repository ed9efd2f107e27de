// A script as the content of a page: its window, and what the page tells it.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/common/common.h"
#include "app/model/script/web/apis.h"
#include "app/model/script/web/dom/dom.h"
#include "app/model/script/web/slowness.h"
#include "loop/memory.h"

typedef struct window window;

typedef struct {
    ll_job job;
    window *window;
} loading_task;

struct window {
    realm realm;
    void *dom;
    atomic_int workers_alive;
    loading_task script, loaded;
};

// ---- postMessage, to itself

typedef struct {
    callback callback;
    message *message;
} posted_message;

static JSValueConst deliver(scope *s) {
    posted_message *task = s->data;
    event *event = channel_event(s, task->message);
    task->message = NULL;
    event_store(s, event, MESSAGE_ORIGIN, scope_string(s, PAGE_ORIGIN));
    event_store(s, event, MESSAGE_SOURCE, engine_global(s->engine));
    event_dispatch(web_window(s->engine), event);
    return JS_UNDEFINED;
}

static void release_message(ll_job *task) {
    if (((posted_message *)task)->message) {
        message_free(((posted_message *)task)->message);
    }
    callback_release(task);
}

static bool is_own_origin(scope *s, const char *target) {
    if (strcmp(target, "*") == 0 || strcmp(target, "/") == 0) {
        return true;
    }
    url address;
    if (!url_parse(&address, target, NULL)) {
        idl_throw_dom(s, "SyntaxError", "Invalid target origin '%s' in a call to 'postMessage'.",
                      target);
        return false;
    }
    const char *origin = scope_own(s, url_origin(&address));
    url_free(&address);
    return strcmp(origin, PAGE_ORIGIN) == 0;
}

// postMessage(value, origin, transfer), or postMessage(value, options).
static JSValueConst post_message(scope *s) {
    JSValueConst second = scope_argument(s, 1);
    bool has_options = s->count < 3 && (JS_IsObject(second) || is_nullish(second));
    JSValueConst transfer = has_options ? idl_option(s, second, "transfer") : scope_argument(s, 2);
    transfer = JS_IsUndefined(transfer) ? transfer : idl_sequence(s, transfer);
    const char *target =
        has_options ? idl_string_option(s, second, "targetOrigin", "/") : idl_string(s, second);
    bool is_own = is_own_origin(s, target);
    message *written = message_serialize(s, s->arguments[0], transfer);
    posted_message *task =
        is_own ? callback_new(s, sizeof *task, "postMessage", JS_UNDEFINED, NO_ARGS) : NULL;
    if (task) {
        task->callback.steps = deliver;
        task->callback.job.release = release_message;
        task->message = written;
        ll_loop_post(engine_loop(s->engine), &task->callback.job, LL_QUEUE_MESSAGE);
    } else if (written) {
        message_free(written);
    }
    return JS_UNDEFINED;
}

// ---- The window

static JSValueConst get_event(scope *s) {
    const event *current = event_current(s->engine);
    return current ? value_of(current) : JS_UNDEFINED;
}

// A script may use the name for itself.
static JSValueConst replace_event(scope *s) {
    scope_put(s, s->self, "event", scope_argument(s, 0));
    return JS_UNDEFINED;
}

// `name` and `status` hold strings, even for a script that declares them with `var`.
static JSValueConst access_text(scope *s) {
    JSValue *text = engine_slot(s->engine, s->member);
    if (s->count > 0) {
        scope_store(s, text, idl_to_string(s, s->arguments[0]));
    }
    return JS_IsString(*text) ? *text : scope_string(s, "");
}

const bind_member window_api[] = {
    CLASS(&web_window_class),
    CLASS(&location_class),
    VALUE("window", return_self),
    VALUE("top", return_self),
    VALUE("parent", return_self),
    VALUE("frames", return_self),
    ACCESSOR("name", access_text, 0),
    ACCESSOR("status", access_text, 0),
    ATTRIBUTE("event", get_event, replace_event),
    METHOD("postMessage", post_message, .required = 1),
    EVENT_HANDLER("onload"),
    {0},
};

// ---- Loading. The script stands at the end of the body, so two events follow it.

static void finish_loading(ll_loop *loop, ll_job *job) {
    (void)loop;
    web_dom_loaded(((loading_task *)job)->window->dom);
}

static bool awaits_loading(engine *engine) {
    static const char *const types[] = {"DOMContentLoaded", "load", "readystatechange"};
    JSValueConst document = *engine_slot(engine, &web_window_class);
    size_t count = 0;
    for (size_t i = 0; i < LL_COUNT(types); i++) {
        count += event_count_listeners(web_window(engine), types[i]);
        count += event_count_listeners(bind_data(engine, document, &event_target_class), types[i]);
    }
    return count > 0;
}

// If nobody listens for the events, their task is left off the timeline.
static void run_script(ll_loop *loop, ll_job *job) {
    window *self = ((loading_task *)job)->window;
    engine *engine = self->realm.engine;
    if (engine_setup(engine)->source->page) {
        web_dom_load_page(self->dom);
        return;
    }
    ll_loop_post(loop, &self->loaded.job, LL_QUEUE_PLATFORM);
    engine_run(engine, engine_setup(engine)->source);
    if (!awaits_loading(engine)) {
        ll_loop_cancel(loop, &self->loaded.job);
        web_dom_loaded(self->dom);
    }
}

static void *start(page *page, const void *config) {
    window *self = ll_alloc(1, sizeof *self);
    self->realm.address = PAGE_ORIGIN "/";
    self->realm.workers_alive = &self->workers_alive;
    realm_open(&self->realm,
               (engine_options){.page = page, .loop = page_loop(page), .source = config},
               &web_window_class);
    engine *engine = self->realm.engine;
    self->dom = web_dom_install(engine);
    *engine_slot(engine, &web_window_class) =
        JS_GetPropertyStr(engine_js(engine), engine_global(engine), "document");
    self->script = (loading_task){{.run = run_script, .name = "script"}, self};
    self->loaded = (loading_task){{.run = finish_loading, .name = "load"}, self};
    ll_loop_post(page_loop(page), &self->script.job, LL_QUEUE_PLATFORM);
    return self;
}

static void take_input(void *self, const page_input *input, dom_node *target) {
    web_dom_input(((window *)self)->dom, input, target);
}

static bool render(void *self, ll_render_step step) {
    return web_dom_render(((window *)self)->dom, step);
}

static void task_ended(void *self, const ll_span *task) {
    slowness_note_task(((window *)self)->realm.engine, task);
}

static void visibility_changed(void *self, bool hidden) {
    ((window *)self)->realm.hidden = hidden;
    web_dom_visibility_changed(((window *)self)->dom);
}

static void destroy(void *self) {
    web_dom_destroy(((window *)self)->dom);
    realm_close(&((window *)self)->realm);
    free(self);
}

const page_content web_content = {
    .policy = &ll_browser_policy,
    .start = start,
    .input = take_input,
    .render = render,
    .task_ended = task_ended,
    .visibility_changed = visibility_changed,
    .destroy = destroy,
};
