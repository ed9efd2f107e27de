// Worker, as the thread that starts one sees it. Two channels join them: one for messages, and one
// for errors, which the worker closes as its last act.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/common/blob.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/web/apis.h"
#include "app/model/script/web/fetch/fetch.h"
#include "loop/memory.h"

enum { MOST_WORKERS = 64 }; // of a page, at one time

// Until its thread is joined, it is in its realm's list, which holds a reference to it.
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
        channel_deliver(&self->target, next);
    }
}

// A report is ErrorEvent's fields, with the text for the console in the place of the error.
static void receive_error(void *context) {
    worker *self = context;
    message *next = channel_take(self->errors);
    if (!next) {
        if (channel_is_finished(self->errors)) {
            join(self);
        }
        return;
    }
    scope s;
    scope_begin(&s, self->target.object.engine);
    JSValueConst fields = message_deserialize(&s, next, NULL);
    JSValueConst text = scope_at(&s, fields, ERROR_VALUE);
    scope_put_at(&s, fields, ERROR_VALUE, JS_NULL);
    if (!self->terminated) {
        realm_report(&s, &self->target, fields, text);
    }
    scope_end(&s);
}

script_source *worker_load_script(scope *s, JSValueConst given, char **error) {
    url address;
    *error = NULL;
    if (!realm_parse_url(s, given, &address)) {
        return NULL;
    }
    const char *path = scope_own(s, realm_path_of(&address));
    const blob *body = path ? NULL : fetch_inline(s, &address);
    script_source *script = NULL;
    if (path) {
        script = files_load_script(engine_setup(s->engine)->source, NULL, path, error);
    } else if (body) {
        script = script_from_text("<worker>", strbuf_text(&body->bytes), body->bytes.length, error);
    } else {
        *error = ll_format("cannot load '%.200s': it is no file of the script's folder, and no "
                           "Blob or data URL that works",
                           (char *)scope_own(s, url_text(&address)));
    }
    url_free(&address);
    scope_own(s, *error);
    return script;
}

static JSValueConst announce_failure(scope *s) {
    event_dispatch(class_data(s, s->arguments[0], &event_target_class),
                   event_new(s, &event_class, "error", EVENT_CANCELABLE));
    return JS_UNDEFINED;
}

static bool start_thread(worker *self) {
    engine *engine = self->target.object.engine;
    realm *parent = realm_of(engine);
    worker_plan *plan = &self->plan;
    ll_loop *own = engine_loop(engine);
    plan->options = *engine_setup(engine);
    plan->options.parent = engine;
    plan->realm.address = plan->address;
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
    bind_retain(self);
    self->next = parent->workers;
    parent->workers = self;
    return started;
}

static JSValueConst construct(scope *s) {
    static const char *const types[] = {"classic", "module", NULL};
    worker *self = s->data;
    JSValueConst address = idl_to_string(s, s->arguments[0]);
    self->plan.name = ll_strdup(idl_string_option(s, scope_argument(s, 1), "name", ""));
    JSValueConst type = idl_option(s, scope_argument(s, 1), "type");
    bool is_module = !JS_IsUndefined(type) && idl_choice(s, type, types, "WorkerType") == 1;
    char *error = NULL;
    self->plan.script = worker_load_script(s, address, &error);
    if (error) {
        engine_note(s->engine, "Worker: %s", error);
        callback_post(s, LL_QUEUE_PLATFORM, "error", announce_failure, ARGS(s->self));
    }
    if (!self->plan.script) {
        return JS_UNDEFINED;
    }
    self->plan.script->module = is_module;
    self->plan.address = realm_address_of(self->plan.script);
    if (!self->plan.address) { // a Blob or data URL, which no relative one can start from
        self->plan.address = ll_strdup(scope_text(s, address, NULL));
    }
    if (++*realm_of(s->engine)->workers_alive > MOST_WORKERS || !start_thread(self)) {
        engine_exceed(s->engine, "too many workers (the limit is 64 at one time)");
        scope_hold(s, JS_ThrowRangeError(s->js, "Too many workers"));
    }
    return JS_UNDEFINED;
}

static JSValueConst post_message(scope *s) {
    return ports_post(s, &((worker *)s->data)->messages);
}

static JSValueConst terminate(scope *s) {
    worker *self = s->data;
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
    METHOD("postMessage", post_message, .required = 1),
    METHOD("terminate", terminate),
    EVENT_HANDLER("onmessage"),
    EVENT_HANDLER("onerror"),
    {0},
};

static const bind_class worker_class = {
    .name = "Worker",
    .parent = &event_target_class,
    .size = sizeof(worker),
    .constructor = construct,
    .required = 1,
    .members = members,
    .finalize = finalize,
};

const bind_member worker_api[] = {CLASS(&worker_class), {0}};

void workers_end(realm *realm) {
    for (worker *each = realm->workers; each; each = each->next) {
        ll_loop_quit(each->plan.options.loop);
    }
    while (realm->workers) {
        join(realm->workers);
    }
}
