#include "app/model/script/common/common.h"

#include "app/model/script/common/abort.h"
#include "app/model/script/common/blob.h"
#include "app/model/script/common/clone.h"
#include "app/model/script/common/url.h"

static JSValueConst queue_microtask(scope *s) {
    JSValueConst callback = idl_function_argument(s, 0);
    if (!s->failed) {
        engine_queue_microtask(s->engine, callback);
    }
    return JS_UNDEFINED;
}

static JSValueConst structured_clone(scope *s) {
    JSValueConst transfer = idl_option(s, scope_argument(s, 1), "transfer");
    return message_clone(s, s->arguments[0],
                         JS_IsUndefined(transfer) ? transfer : idl_sequence(s, transfer));
}

static const bind_member globals[] = {
    METHOD("queueMicrotask", queue_microtask, .required = 1),
    METHOD("structuredClone", structured_clone, .required = 1),
    CLASS(&event_target_class),
    CLASS(&event_class),
    CLASS(&custom_event_class),
    CLASS(&message_event_class),
    CLASS(&abort_signal_class),
    CLASS(&abort_controller_class),
    CLASS(&dom_exception_class),
    CLASS(&url_class),
    CLASS(&search_params_class),
    CLASS(&blob_class),
    {0},
};

static const bind_member *const apis[] = {globals, encoding_api, crypto_api};

void common_install(engine *engine) {
    scope s;
    scope_begin(&s, engine);
    for (size_t i = 0; i < LL_COUNT(apis); i++) {
        define_members(&s, engine_global(engine), apis[i]);
    }
    scope_inherit(&s, class_prototype(&s, &dom_exception_class),
                  scope_get(&s, engine_builtin(engine, BUILTIN_ERROR), "prototype"));
    if (engine_is_web(engine)) { // where each event has its own
        scope_delete(&s, class_prototype(&s, &event_class), scope_string(&s, "isTrusted"));
    }
    scope_end(&s);
}
