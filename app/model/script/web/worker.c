// Worker, as the thread that starts one sees it. Two channels join them: one for messages, and one
// for errors, which the worker closes as its last act.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/callback.h"
#include "app/model/script/common/blob.h"
#include "app/model/script/common/common.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/web/fetch/fetch.h"
#include "app/model/script/web/realm.h"
#include "loop/memory.h"

enum { MOST_WORKERS = 64 }; // of a page, at one time

// Until its thread is joined, it is in its scope's list, which holds a reference to it.
struct worker {
    event_target target;
    worker_plan plan;
    channel_end *messages;
    channel_end *errors;
    bool terminated;
    worker *next;
};

static void join(worker *self) {
    engine *engine = self->target.object.engine;
    worker **link = &realm_of(engine)->workers;
    while (*link != self) {
        link = &(*link)->next;
    }
    *link = self->next;
    ll_loop *loop = self->plan.options.loop;
    ll_seat_join(ll_loop_seat(loop), ll_loop_seat(engine_loop(engine)));
    ll_loop_destroy(loop);
    self->plan.options.loop = NULL;
    --*realm_of(engine)->workers_alive;
    channel_close(self->messages);
    channel_close(self->errors);
    self->messages = self->errors = NULL;
    bind_release(self);
}

static void receive_message(void *context) {
    worker *self = context;
    message *next = channel_take(self->messages);
    if (next && self->terminated) {
        message_free(next);
    } else if (next) {
        event_fire(&self->target, channel_event_for(self->target.object.engine, next));
    }
}

// A report is ErrorEvent's fields, with the text for the console in the place of the error.
static void receive_error(void *context) {
    worker *self = context;
    engine *engine = self->target.object.engine;
    JSContext *js = engine_js(engine);
    message *next = channel_take(self->errors);
    if (!next) {
        if (channel_is_finished(self->errors)) {
            join(self);
        }
        return;
    }
    JSValue report = message_read(engine, next, NULL);
    JSValue fields[ERROR_FIELDS];
    for (unsigned i = 0; i < ERROR_FIELDS; i++) {
        fields[i] = JS_IsObject(report) ? JS_GetPropertyUint32(js, report, i) : JS_UNDEFINED;
    }
    JSValue text = fields[ERROR_VALUE];
    fields[ERROR_VALUE] = JS_NULL;
    if (!self->terminated) {
        realm_report(realm_of(engine), &self->target, fields, text);
    }
    for (unsigned i = 0; i < ERROR_FIELDS; i++) {
        JS_FreeValue(js, fields[i]);
    }
    JS_FreeValue(js, text);
    JS_FreeValue(js, report);
}

script_source *worker_load_script(engine *engine, JSValueConst given, char **error) {
    url address;
    *error = NULL;
    if (!realm_parse_url(engine, given, &address)) {
        return NULL;
    }
    char *path = realm_path_of(&address);
    blob *body = path ? NULL : fetch_inline(engine, &address);
    script_source *script = NULL;
    if (path) {
        script = files_load_script(engine_setup(engine)->source, NULL, path, error);
    } else if (body) {
        script = script_from_text("<worker>", strbuf_text(&body->bytes), body->bytes.length, error);
        bind_release(body);
    } else {
        char *text = url_text(&address);
        *error = ll_format("cannot load '%.200s': it is no file of the script's folder, and no "
                           "Blob or data URL that works",
                           text);
        free(text);
    }
    free(path);
    url_free(&address);
    return script;
}

static void announce_failure(ll_loop *loop, ll_job *job) {
    (void)loop;
    const callback *task = (callback *)job;
    event_fire(bind_data(task->engine, task->arguments[0], &worker_class),
               event_create(task->engine, &event_class, "error", EVENT_CANCELABLE));
}

static bool start_thread(worker *self) {
    engine *engine = self->target.object.engine;
    realm *parent = realm_of(engine);
    worker_plan *plan = &self->plan;
    ll_loop *own = engine_loop(engine);
    plan->options = *engine_setup(engine);
    plan->options.parent = engine;
    plan->realm.address = plan->address ? plan->address : parent->address;
    plan->realm.workers_alive = parent->workers_alive;
    ll_track *track =
        ll_record_open_track(page_record(plan->options.page), LL_TRACK_WORKER, "Worker");
    plan->options.loop = ll_loop_create(&ll_browser_policy, ll_loop_clock(own), track);
    channel_create(&self->messages, &plan->realm.to_parent);
    channel_create(&self->errors, &plan->realm.errors);
    bool started = ll_seat_spawn(ll_loop_seat(plan->options.loop), worker_main, plan);
    if (!started) {
        channel_close(plan->realm.to_parent);
        channel_close(plan->realm.errors);
    }
    channel_listen(self->messages, &(channel_listener){own, LL_QUEUE_MESSAGE, "worker message",
                                                       receive_message, self});
    channel_listen(self->errors, &(channel_listener){own, LL_QUEUE_MESSAGE, "worker ends or fails",
                                                     receive_error, self});
    bind_value(self);
    self->next = parent->workers;
    parent->workers = self;
    return started;
}

static bool read_options(const bind_call *call, worker_plan *plan, bool *module) {
    static const char *const types[] = {"classic", "module", NULL};
    JSValue name = bind_option(call->js, bind_argument(call, 1), "name");
    plan->name = JS_IsUndefined(name) ? ll_strdup("") : bind_string(call->js, name);
    JS_FreeValue(call->js, name);
    JSValue type =
        plan->name ? bind_option(call->js, bind_argument(call, 1), "type") : JS_EXCEPTION;
    int choice = JS_IsUndefined(type) ? 0 : bind_choice(call->js, type, types, "WorkerType");
    JS_FreeValue(call->js, type);
    *module = choice == 1;
    return choice >= 0;
}

static char *address_of(const script_source *script) {
    if (!script->path) {
        return NULL;
    }
    const char *inside = script->path + strlen(script->folder);
    strbuf address = {0};
    strbuf_add(&address, PAGE_ORIGIN "/");
    inside += *inside == '/';
    url_encode(&address, inside, strlen(inside), "%?#\\");
    return address.data;
}

static JSValue construct(const bind_call *call) {
    worker *self = call->data;
    bool module = false;
    char *error = NULL;
    if (!read_options(call, &self->plan, &module)) {
        return JS_EXCEPTION;
    }
    self->plan.script = worker_load_script(call->engine, call->arguments[0], &error);
    if (error) {
        engine_note(call->engine, "Worker: %s", error);
        free(error);
        callback_post(call->engine, LL_QUEUE_PLATFORM, "error", announce_failure, 1,
                      (JSValue[]){call->self});
        return JS_UNDEFINED;
    }
    if (!self->plan.script) {
        return JS_EXCEPTION;
    }
    self->plan.script->module = module;
    self->plan.address = address_of(self->plan.script);
    if (++*realm_of(call->engine)->workers_alive > MOST_WORKERS || !start_thread(self)) {
        engine_exceed(call->engine, "too many workers (the limit is 64 at one time)");
        return JS_ThrowRangeError(call->js, "Too many workers");
    }
    return JS_UNDEFINED;
}

static JSValue post_message(const bind_call *call) {
    return ports_post(call, &((worker *)call->data)->messages);
}

static JSValue terminate(const bind_call *call) {
    worker *self = call->data;
    self->terminated = true;
    if (self->plan.options.loop) {
        ll_loop_quit(self->plan.options.loop);
    }
    return JS_UNDEFINED;
}

static void finalize(void *self) {
    script_free(((worker *)self)->plan.script);
    free(((worker *)self)->plan.name);
    free(((worker *)self)->plan.address);
}

static const bind_member members[] = {
    BIND_METHOD("postMessage", 1, post_message),
    BIND_METHOD("terminate", 0, terminate),
    EVENT_HANDLER("onmessage"),
    EVENT_HANDLER("onmessageerror"),
    EVENT_HANDLER("onerror"),
    {0},
};

const bind_class worker_class = {
    .name = "Worker",
    .parent = &event_target_class,
    .size = sizeof(worker),
    .construct = construct,
    .required = 1,
    .members = members,
    .finalize = finalize,
};

typedef struct {
    ll_job job;
    realm *realm;
} stop_errand;

static void pass_stop_on(ll_loop *loop, ll_job *job) {
    (void)loop;
    workers_interrupt(((stop_errand *)job)->realm);
}

void workers_interrupt(realm *realm) {
    for (worker *each = realm->workers; each; each = each->next) {
        stop_errand *errand = ll_alloc(1, sizeof *errand);
        *errand = (stop_errand){{.run = pass_stop_on, .release = ll_job_free}, &each->plan.realm};
        ll_loop_interrupt(each->plan.options.loop, &errand->job);
    }
}

void workers_end(realm *realm) {
    for (worker *each = realm->workers; each; each = each->next) {
        ll_loop_quit(each->plan.options.loop);
    }
    while (realm->workers) {
        join(realm->workers);
    }
}
