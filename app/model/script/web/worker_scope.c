// A worker, from inside: its thread, and its global scope.
#include <stdlib.h>

#include "app/model/script/bind/callback.h"
#include "app/model/script/web/realm.h"

// What starting a worker takes on the virtual clock.
#define START_COST (5 * LL_MS)

static JSValue post_message(const bind_call *call) {
    return ports_post(call, &realm_of(call->engine)->to_parent);
}

static void quit(ll_loop *loop, ll_job *job) {
    (void)job;
    ll_loop_quit(loop);
}

// The running task and its microtasks finish.
static JSValue close_scope(const bind_call *call) {
    callback_post(call->engine, LL_QUEUE_CONTROL, "close", quit, 0, NULL);
    return JS_UNDEFINED;
}

static JSValue import_scripts(const bind_call *call) {
    JSValue result = JS_UNDEFINED;
    for (int i = 0; i < call->count && !JS_IsException(result); i++) {
        char *error = NULL;
        script_source *script = worker_load_script(call->engine, call->arguments[i], &error);
        result = script  ? engine_evaluate(call->engine, script)
                 : error ? bind_throw(call->engine, "NetworkError", "%s", error)
                         : JS_EXCEPTION;
        script_free(script);
        free(error);
    }
    return result;
}

static const bind_member members[] = {
    BIND_METHOD("postMessage", 1, post_message),
    BIND_METHOD("close", 0, close_scope),
    BIND_METHOD("importScripts", 0, import_scripts),
    {0},
};

static const bind_class abstract_class = {.name = "WorkerGlobalScope",
                                          .parent = &event_target_class};
static const bind_class global_class = {.name = "DedicatedWorkerGlobalScope",
                                        .parent = &abstract_class};

static void receive(void *context) {
    realm *self = context;
    message *next = channel_take(self->to_parent);
    if (next) {
        event_fire(self->global, channel_event_for(self->engine, next));
    }
}

typedef struct {
    ll_job job;
    worker_plan *plan;
} first_task;

// Messages wait until the script has run.
static void run_script(ll_loop *loop, ll_job *job) {
    worker_plan *plan = ((first_task *)job)->plan;
    engine_run(plan->realm.engine, plan->script);
    channel_listen(plan->realm.to_parent,
                   &(channel_listener){loop, LL_QUEUE_MESSAGE, "message", receive, &plan->realm});
}

void worker_main(void *plan) {
    worker_plan *own = plan;
    realm *self = &own->realm;
    ll_loop *loop = own->options.loop;
    ll_loop_charge(loop, START_COST);
    realm_open(self, own->options, &global_class);
    JSContext *js = engine_js(self->engine);
    bind_expose(self->engine, (const bind_class *const[]){&abstract_class, NULL});
    bind_define(self->engine, engine_global(self->engine), NULL, members);
    bind_put(js, engine_global(self->engine), "name", JS_NewString(js, own->name));

    first_task start = {{.run = run_script, .name = "script"}, own};
    ll_loop_post(loop, &start.job, LL_QUEUE_PLATFORM);
    ll_loop_hold(loop);
    ll_loop_run(loop);

    channel_close(self->to_parent);
    realm_close(self);
    channel_close(self->errors);
}
