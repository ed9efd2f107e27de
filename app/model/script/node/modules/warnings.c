// The events of `process`, and warnings, which it emits from a tick.
#include "app/model/script/node/modules/events.h"

bool process_emit(scope *s, const char *event, int count, JSValueConst *arguments) {
    JSValueConst process = node_of(s)->process_object;
    return JS_IsObject(process) && emitter_emit(s, process, event, count, arguments);
}

static JSValueConst emit_warning_now(scope *s) {
    process_emit(s, "warning", ARGS(s->captured[0]));
    return JS_UNDEFINED;
}

static JSValueConst queue_warning(scope *s, JSValueConst name, JSValueConst warning) {
    modules_get(s, "process");
    if (JS_IsString(warning)) {
        warning = make_error(s, PLAIN_ERROR, NULL, warning);
        scope_hide(s, warning, "name", JS_IsString(name) ? name : scope_string(s, "Warning"));
    }
    tick_later(s, emit_warning_now, 0, ARGS(warning));
    return warning;
}

JSValueConst process_warn(scope *s, const char *name, JSValueConst message) {
    return queue_warning(s, scope_string(s, name), message);
}

JSValueConst process_emit_warning(scope *s) {
    JSValueConst type = scope_argument(s, 1);
    JSValueConst code = JS_IsObject(type) ? scope_get(s, type, "code") : scope_argument(s, 2);
    if (!JS_IsString(scope_argument(s, 0)) && scope_kind(s, scope_argument(s, 0)) != KIND_ERROR) {
        throw_type_error(s, "warning", "of type string or an instance of Error",
                         scope_argument(s, 0));
    }
    if (!JS_IsUndefined(type) && !JS_IsObject(type)) {
        expect_string(s, type, "type");
    }
    JSValueConst warning = queue_warning(s, JS_IsObject(type) ? scope_get(s, type, "type") : type,
                                         scope_argument(s, 0));
    if (JS_IsString(code)) {
        scope_set(s, warning, "code", code);
    }
    if (JS_IsString(scope_get(s, type, "detail"))) {
        scope_set(s, warning, "detail", scope_get(s, type, "detail"));
    }
    return JS_UNDEFINED;
}
