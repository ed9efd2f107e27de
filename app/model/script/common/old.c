// For natives that free values by hand.
#include "app/model/script/common/blob.h"
#include "app/model/script/common/channel.h"

void bind_push(JSContext *js, JSValue *array, JSValue value) {
    scope s;
    scope_begin(&s, engine_of(js));
    scope_append(&s, array, scope_hold(&s, value));
    scope_end(&s);
}

event *event_create(engine *engine, const bind_class *kind, const char *type, unsigned flags) {
    scope s;
    scope_begin(&s, engine);
    event *made = event_new(&s, kind, type, flags);
    return JS_IsException(scope_return(&s, value_of(made))) ? NULL : made;
}

event *channel_event_for(engine *engine, message *message) {
    scope s;
    scope_begin(&s, engine);
    event *made = channel_event(&s, message);
    return JS_IsException(scope_return(&s, value_of(made))) ? NULL : made;
}

bool event_fire(event_target *target, event *event) {
    if (!event) {
        value_drop_exception(engine_js(target->object.engine));
        return true;
    }
    bool allowed = event_dispatch(target, event);
    bind_release(event);
    return allowed;
}

message *message_write(engine *engine, JSValueConst value, JSValueConst transfer) {
    scope s;
    scope_begin(&s, engine);
    message *made = message_serialize(&s, value, message_transfer_list(&s, transfer));
    scope_return(&s, JS_UNDEFINED);
    return made;
}

JSValue message_read(engine *engine, message *message, JSValue *ports) {
    scope s;
    scope_begin(&s, engine);
    JSValueConst value = message_deserialize(&s, message, ports);
    if (ports) {
        JS_DupValue(s.js, *ports);
    }
    return scope_return(&s, value);
}
