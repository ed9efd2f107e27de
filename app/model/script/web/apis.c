// The globals of a window and of a worker. Each API is a table of them in a file of its own, and a
// row here.
#include "app/model/script/web/apis.h"

#include "app/model/script/common/common.h"
#include "app/model/script/runtime/runtime.h"
#include "app/model/script/web/slowness.h"

enum { IN_WINDOW = 1, IN_WORKER = 2, IN_BOTH = IN_WINDOW | IN_WORKER };

// clang-format off
#define APIS(ROW) \
    ROW(dialog_api, IN_WINDOW) \
    ROW(error_api, IN_BOTH) \
    ROW(fetch_api, IN_BOTH) \
    ROW(frame_api, IN_WINDOW) \
    ROW(navigator_api, IN_WINDOW) \
    ROW(performance_api, IN_BOTH) \
    ROW(port_api, IN_BOTH) \
    ROW(scheduler_api, IN_BOTH) \
    ROW(self_api, IN_BOTH) \
    ROW(slowness_api, IN_WINDOW) \
    ROW(storage_api, IN_WINDOW) \
    ROW(timer_api, IN_BOTH) \
    ROW(window_api, IN_WINDOW) \
    ROW(worker_api, IN_BOTH) \
    ROW(worker_navigator_api, IN_WORKER) \
    ROW(worker_scope_api, IN_WORKER) \
    ROW(xhr_api, IN_BOTH)
// clang-format on

#define DECLARE(api, where) extern const bind_member api[];
#define LIST(api, where) {api, where},

APIS(DECLARE)

static const struct {
    const bind_member *globals;
    int where;
} apis[] = {APIS(LIST)};

static const engine_host host = {
    .uncaught = realm_uncaught,
    .rejections = realm_rejections,
    .rejection_handled = realm_rejection_handled,
    .resolve_module = web_resolve_module,
    .load_module = web_load_module,
    .import_later = web_import_later,
    .explain_global = realm_explain_global,
    .dispatched = slowness_note_event,
    .entered = script_timing_begin,
    .checkpoint_ended = script_timing_end,
    .checkpoint_after_callback = true,
};

void realm_open(realm *self, engine_options options, const bind_class *global_class) {
    options.host = &host;
    options.state = self;
    self->engine = engine_create(&options);
    self->global = bind_global(self->engine, global_class);
    common_install(self->engine);
    scope s;
    scope_begin(&s, self->engine);
    int here = global_class == &web_window_class ? IN_WINDOW : IN_WORKER;
    for (size_t i = 0; i < LL_COUNT(apis); i++) {
        if (apis[i].where & here) {
            define_members_of(&s, value_of(self->global), global_class, apis[i].globals);
        }
    }
    if (here == IN_WINDOW) {
        realm_add_named_globals(&s);
    }
    unmodelled_watch(&s, scope_global(&s, "console"), "console");
    scope_end(&s);
}

void realm_close(realm *self) {
    workers_end(self);
    ll_loop_clear(engine_loop(self->engine));
    engine_destroy(self->engine);
}
