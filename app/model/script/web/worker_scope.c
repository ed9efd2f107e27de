// A worker, from inside: its thread, and its global scope.
#include "app/model/script/web/apis.h"

static JSValueConst post_message(scope *s) {
    return ports_post(s, &realm_of(s->engine)->to_parent);
}

static JSValueConst quit(scope *s) {
    ll_loop_quit(engine_loop(s->engine));
    return JS_UNDEFINED;
}

// The running task and its microtasks finish.
static JSValueConst close_scope(scope *s) {
    callback_post(s, LL_QUEUE_CONTROL, "close", quit, NO_ARGS);
    return JS_UNDEFINED;
}

static JSValueConst import_scripts(scope *s) {
    for (int i = 0; i < s->count && !s->failed; i++) {
        char *error = NULL;
        script_source *script = scope_own_source(s, worker_load_script(s, s->arguments[i], &error));
        if (script) {
            scope_hold(s, engine_evaluate(s->engine, script));
        } else if (error) {
            idl_throw_dom(s, "NetworkError", "%s", error);
        }
    }
    return JS_UNDEFINED;
}

static JSValueConst get_name(scope *s) {
    const char *own_realm = (const char *)realm_of(s->engine);
    return scope_string(s, ((const worker_plan *)(own_realm - offsetof(worker_plan, realm)))->name);
}

static const bind_class abstract_class = {.name = "WorkerGlobalScope",
                                          .parent = &event_target_class};
static const bind_class global_class = {.name = "DedicatedWorkerGlobalScope",
                                        .parent = &abstract_class};

const bind_member worker_scope_api[] = {
    CLASS(&abstract_class),
    CLASS(&global_class),
    VALUE("name", get_name),
    METHOD("postMessage", post_message, .required = 1),
    METHOD("close", close_scope),
    METHOD("importScripts", import_scripts),
    {0},
};

static void receive(void *context) {
    realm *self = context;
    message *next = channel_take(self->to_parent);
    if (next) {
        channel_deliver(self->global, next);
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

static void end_worker(void *context) {
    realm *self = context;
    channel_close(self->to_parent);
    realm_close(self);
    channel_close(self->errors);
}

void worker_main(void *plan) {
    worker_plan *own = plan;
    realm *self = &own->realm;
    ll_loop *loop = own->options.loop;
    ll_loop_charge(loop, WEB_WORKER_START_COST);
    realm_open(self, own->options, &global_class);

    first_task start = {{.run = run_script, .name = "script"}, own};
    ll_loop_post(loop, &start.job, LL_QUEUE_PLATFORM);
    ll_loop_hold(loop);
    page_run_loop(own->options.page, loop, end_worker, self);
}
