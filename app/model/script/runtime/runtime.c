#include "app/model/script/runtime/runtime.h"

#include "app/model/script/bind/life.h"
#include "app/model/script/bind/unmodelled.h"
#include "app/model/script/quickjs/workarounds.h"
#include "app/model/script/stepping/stepper.h"

static void start(engine *engine) {
    static const bind_stepping stepping = {stepper_enter_call, stepper_leave};
    bind_open(engine, &stepping);
    workarounds_install(engine);
}

static const engine_extensions extensions = {
    .start = start,
    .end = bind_close,
    .drop_objects = bind_drop_objects,
    .rewrite = rewrite_source,
    .flush_notes = unmodelled_flush,
    .explain_error = unmodelled_explain_error,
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
