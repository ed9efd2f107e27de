#include "app/model/script/runtime/runtime.h"

#include "app/model/script/bind/life.h"
#include "app/model/script/bind/unmodelled.h"
#include "app/model/script/console/inspect.h"
#include "app/model/script/quickjs/workarounds.h"
#include "app/model/script/stepping/stepper.h"

static void start(engine *engine) {
    static const bind_stepping stepping = {stepper_enter_call, stepper_leave};
    bind_open(engine, &stepping, show_members);
    scope s;
    scope_begin(&s, engine);
    workarounds_install(&s);
    console_install(&s);
    scope_end(&s);
}

static void show(engine *engine, strbuf *out, JSValueConst value) {
    scope s;
    scope_begin(&s, engine);
    inspect_format(&s, out, 1, &value, NULL);
    if (JS_IsException(scope_return(&s, JS_UNDEFINED))) {
        value_drop_exception(s.js);
    }
}

static const engine_extensions extensions = {
    .start = start,
    .end = bind_close,
    .drop_objects = bind_drop_objects,
    .rewrite = rewrite_source,
    .flush_notes = unmodelled_flush,
    .reword_error = error_reword,
    .explain_error = unmodelled_explain_error,
    .show = show,
    .stepping = {.create = stepper_create,
                 .destroy = stepper_destroy,
                 .probe = stepper_probe,
                 .enter_console = stepper_enter_console,
                 .leave = stepper_leave,
                 .stack_is_empty = stepper_stack_is_empty,
                 .run_microtask = stepper_run_microtask,
                 .label_microtask = stepper_label_microtask,
                 .name_remains = stepper_name_remains,
                 .takes_poll = stepper_takes_poll,
                 .allocation_cost = stepper_allocation_cost},
};

engine *engine_create(const engine_options *options) {
    return engine_open(options, &extensions);
}
