#include "app/model/script/common/common.h"

#include "app/model/script/common/abort.h"
#include "app/model/script/common/blob.h"
#include "app/model/script/common/clone.h"
#include "app/model/script/common/url.h"

static JSValue queue_microtask(const bind_call *call) {
    if (!bind_function_argument(call, 0)) {
        return JS_EXCEPTION;
    }
    engine_queue_microtask(call->engine, call->arguments[0]);
    return JS_UNDEFINED;
}

// ---- crypto. It draws on Math.random()'s generator, so it repeats with the run and keeps no
// secret.

void common_add_uuid(engine *engine, strbuf *out) {
    for (const char *form = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx"; *form; form++) {
        unsigned digit = (unsigned)(engine_random(engine) >> 60);
        if (*form == 'x' || *form == 'y') {
            strbuf_printf(out, "%x", *form == 'x' ? digit : 8 | (digit & 3));
        } else {
            strbuf_append(out, form, 1);
        }
    }
}

static JSValue random_uuid(const bind_call *call) {
    strbuf text = {0};
    common_add_uuid(call->engine, &text);
    return inspect_result(call->js, &text, true);
}

static JSValue get_random_values(const bind_call *call) {
    size_t length = 0;
    uint8_t *bytes = bind_bytes(call->engine, call->arguments[0], &length);
    if (bytes && length > 65536) {
        return bind_throw(call->engine, "QuotaExceededError", "At most 65536 bytes can be filled.");
    }
    for (size_t i = 0; bytes && i < length; i++) {
        bytes[i] = (uint8_t)engine_random(call->engine);
    }
    return bytes ? JS_DupValue(call->js, call->arguments[0]) : JS_EXCEPTION;
}

static const bind_class crypto_class = {
    .name = "Crypto",
    .members = (const bind_member[]){BIND_METHOD("randomUUID", 0, random_uuid),
                                     BIND_METHOD("getRandomValues", 1, get_random_values),
                                     {0}},
    .unmodelled = "subtle",
};

void common_install(engine *engine) {
    static const bind_class *const classes[] = {&event_target_class,
                                                &event_class,
                                                &custom_event_class,
                                                &message_event_class,
                                                &abort_signal_class,
                                                &abort_controller_class,
                                                &dom_exception_class,
                                                &text_encoder_class,
                                                &text_decoder_class,
                                                &url_class,
                                                &search_params_class,
                                                &blob_class,
                                                NULL};
    static const bind_member functions[] = {
        BIND_METHOD("queueMicrotask", 1, queue_microtask),
        BIND_METHOD("structuredClone", 1, clone_structured),
        BIND_METHOD("atob", 1, encoding_atob),
        BIND_METHOD("btoa", 1, encoding_btoa),
        {0},
    };
    JSContext *js = engine_js(engine);
    bind_expose(engine, classes);
    bind_define(engine, engine_global(engine), NULL, functions);
    bind_put(js, engine_global(engine), "crypto", bind_instance(engine, &crypto_class));

    JSValue errors = JS_GetPropertyStr(js, engine_builtin(engine, BUILTIN_ERROR), "prototype");
    JS_SetPrototype(js, bind_prototype(engine, &dom_exception_class), errors);
    JS_FreeValue(js, errors);
}
