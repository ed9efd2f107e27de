// For natives that free values by hand.
#include "app/model/script/common/blob.h"
#include "app/model/script/common/channel.h"

static JSValue run(const bind_call *call, native *function) {
    scope s;
    scope_begin(&s, call->engine);
    s.self = call->self;
    s.data = call->data;
    s.count = call->count;
    s.arguments = call->arguments;
    s.member = call->member;
    return scope_return(&s, function(&s));
}

JSValue event_construct(const bind_call *call) {
    return call->count ? run(call, event_constructor) : JS_ThrowTypeError(call->js, "no type");
}

JSValue event_get_handler(const bind_call *call) {
    return run(call, event_handler_get);
}

JSValue event_set_handler(const bind_call *call) {
    return run(call, event_handler_set);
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

void event_set(event *event, unsigned slot, JSValue value) {
    if (event) {
        scope s;
        scope_begin(&s, event->object.engine);
        event_store(&s, event, slot, scope_hold(&s, value));
        scope_return(&s, JS_UNDEFINED);
    }
}

bool event_fire(event_target *target, event *event) {
    if (!event) {
        bind_drop_exception(engine_js(target->object.engine));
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
