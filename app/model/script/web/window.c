// A script as the content of a page: its window, and what the page tells it.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/callback.h"
#include "app/model/script/common/common.h"
#include "app/model/script/web/dom/dom.h"
#include "app/model/script/web/performance.h"
#include "app/model/script/web/realm.h"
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

static void deliver(ll_loop *loop, ll_job *job) {
    (void)loop;
    posted_message *task = (posted_message *)job;
    engine *engine = task->callback.engine;
    event *event = channel_event_for(engine, task->message);
    task->message = NULL;
    if (event) {
        event_set(event, MESSAGE_ORIGIN, JS_NewString(engine_js(engine), PAGE_ORIGIN));
        event_set(event, MESSAGE_SOURCE, bind_value(web_window(engine)));
    }
    event_fire(web_window(engine), event);
}

static void drop_message(callback *task) {
    if (((posted_message *)task)->message) {
        message_free(((posted_message *)task)->message);
    }
}

// 1 if the target origin is the page's, 0 if it is another, and -1 with an exception.
static int is_addressed_here(const bind_call *call) {
    JSValueConst second = bind_argument(call, 1);
    JSValue given = JS_IsObject(second) ? bind_option(call->js, second, "targetOrigin")
                                        : JS_DupValue(call->js, second);
    char *text = JS_IsUndefined(given) ? ll_strdup("/") : bind_string(call->js, given);
    JS_FreeValue(call->js, given);
    int here = text ? strcmp(text, "*") == 0 || strcmp(text, "/") == 0 : -1;
    url target;
    if (here == 0 && url_parse(&target, text, NULL)) {
        char *origin = url_origin(&target);
        here = strcmp(origin, PAGE_ORIGIN) == 0;
        free(origin);
        url_free(&target);
    } else if (here == 0) {
        bind_throw(call->engine, "SyntaxError", "Invalid target origin '%s'.", text);
        here = -1;
    }
    free(text);
    return here;
}

static JSValue post_message(const bind_call *call) {
    int here = is_addressed_here(call);
    JSValueConst transfer = bind_argument(call, JS_IsObject(bind_argument(call, 1)) ? 1 : 2);
    posted_message *task =
        here < 0 ? NULL
                 : (posted_message *)callback_create(call->engine, sizeof *task, "postMessage",
                                                     JS_UNDEFINED, 0, NULL);
    if (!task) {
        return JS_EXCEPTION;
    }
    task->callback.job.run = deliver;
    task->callback.finish = drop_message;
    task->message = message_write(call->engine, call->arguments[0], transfer);
    JSValue result = task->message ? JS_UNDEFINED : JS_EXCEPTION;
    if (task->message && here) {
        ll_loop_post(engine_loop(call->engine), &task->callback.job, LL_QUEUE_MESSAGE);
    } else {
        callback_release(&task->callback.job);
    }
    return result;
}

// ---- The window

static JSValue alert(const bind_call *call) {
    char *text = call->count ? bind_string(call->js, call->arguments[0]) : ll_strdup("");
    if (!text) {
        return JS_EXCEPTION;
    }
    engine_note(call->engine, "alert() is logged; a browser would block until it is dismissed");
    char *line = ll_format("%s\n", text);
    utf8_replace_surrogates(line, strlen(line));
    engine_log(call->engine, LL_LOG_OUTPUT, line, strlen(line));
    free(line);
    free(text);
    return JS_UNDEFINED;
}

// A script may use the name for itself.
static JSValue replace_event(const bind_call *call) {
    bind_put(call->js, call->self, "event", JS_DupValue(call->js, bind_argument(call, 0)));
    return JS_UNDEFINED;
}

// `name` and `status` hold strings, even for a script that declares them with `var`.
static JSValue get_text(const bind_call *call) {
    JSValueConst text = *engine_slot(call->engine, call->member);
    return JS_IsString(text) ? JS_DupValue(call->js, text) : JS_NewString(call->js, "");
}

static JSValue set_text(const bind_call *call) {
    JSValue text = JS_ToString(call->js, bind_argument(call, 0));
    if (JS_IsException(text)) {
        return text;
    }
    bind_store(call->js, engine_slot(call->engine, call->member), text);
    return JS_UNDEFINED;
}

static const bind_member members[] = {
    BIND_ACCESSOR("name", get_text, set_text, 0),
    BIND_ACCESSOR("status", get_text, set_text, 0),
    BIND_ACCESSOR("event", event_get_current, replace_event, 0),
    BIND_METHOD("postMessage", 1, post_message),
    BIND_METHOD("alert", 0, alert),
    EVENT_HANDLER("onload"),
    {0},
};

const bind_class web_window_class = {.name = "Window", .parent = &event_target_class};

// ---- Loading. The script stands at the end of the body, so two events follow it.

static void finish_loading(ll_loop *loop, ll_job *job) {
    (void)loop;
    web_dom_loaded(((loading_task *)job)->window->dom);
}

static bool awaits_loading(engine *engine) {
    static const char *const types[] = {"DOMContentLoaded", "load", "readystatechange"};
    JSValueConst document = *engine_slot(engine, &web_window_class);
    const event_target *targets[] = {web_window(engine),
                                     bind_data(engine, document, &event_target_class)};
    size_t count = 0;
    for (size_t i = 0; i < LL_COUNT(types) * LL_COUNT(targets); i++) {
        count +=
            event_count_listeners(targets[i % LL_COUNT(targets)], types[i / LL_COUNT(targets)]);
    }
    return count > 0;
}

// If nobody listens for the events, their task is left off the timeline.
static void run_script(ll_loop *loop, ll_job *job) {
    window *self = ((loading_task *)job)->window;
    engine *engine = self->realm.engine;
    ll_loop_post(loop, &self->loaded.job, LL_QUEUE_PLATFORM);
    engine_run(engine, engine_setup(engine)->source);
    if (!awaits_loading(engine)) {
        ll_loop_cancel(loop, &self->loaded.job);
        web_dom_loaded(self->dom);
    }
}

static void *start(page *page, const void *config) {
    static const char *const own_names[] = {"window", "top", "parent", "frames"};
    window *self = ll_alloc(1, sizeof *self);
    self->realm.address = PAGE_ORIGIN "/";
    self->realm.workers_alive = &self->workers_alive;
    realm_open(&self->realm,
               (engine_options){.page = page, .loop = page_loop(page), .source = config},
               &web_window_class);
    engine *engine = self->realm.engine;
    JSContext *js = engine_js(engine);
    JSValueConst global = engine_global(engine);
    bind_define(engine, global, &web_window_class, members);
    bind_define(engine, global, NULL, frame_members);
    for (size_t i = 0; i < LL_COUNT(own_names); i++) {
        bind_put(js, global, own_names[i], JS_DupValue(js, global));
    }
    storage_install(engine);
    self->dom = web_dom_install(engine);

    *engine_slot(engine, &web_window_class) = JS_GetPropertyStr(js, global, "document");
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

static void stopped(void *self) {
    workers_interrupt(&((window *)self)->realm);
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
    .stopped = stopped,
    .destroy = destroy,
};
