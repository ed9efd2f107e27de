// process.env, which makes a string of whatever it is given. It holds nothing of the real machine's
// environment but the size of the pool.
#include <stdlib.h>

#include "app/model/script/common/clone.h"
#include "app/model/script/node/threads/threads.h"

typedef struct {
    bind_object object;
    JSValue values; // a dictionary
} environment;

static JSValue get_variable(void *data, const char *name) {
    const environment *self = data;
    JSValue value = JS_GetPropertyStr(engine_js(self->object.engine), self->values, name);
    return JS_IsUndefined(value) ? JS_UNINITIALIZED : value;
}

static bool set_variable(void *data, const char *name, JSValueConst value) {
    const environment *self = data;
    JSContext *js = engine_js(self->object.engine);
    JSValue text = JS_ToString(js, value);
    return !JS_IsException(text) && JS_SetPropertyStr(js, self->values, name, text) >= 0;
}

static void remove_variable(void *data, const char *name) {
    const environment *self = data;
    scope s;
    scope_begin(&s, self->object.engine);
    scope_delete(&s, self->values, scope_string(&s, name));
    scope_end(&s);
}

static JSValue list_variables(void *data) {
    const environment *self = data;
    scope s;
    scope_begin(&s, self->object.engine);
    return scope_return(&s, scope_keys(&s, self->values, JS_GPN_STRING_MASK));
}

static void trace(void *data, bind_tracer *tracer) {
    bind_trace(tracer, &((environment *)data)->values);
}

static const node_class environment_class = {
    .bound = {.name = "Object",
              .size = sizeof(environment),
              .named =
                  &(const bind_named){get_variable, set_variable, remove_variable, list_variables},
              .trace = trace,
              .clone = &(const clone_hooks){.is_plain = true}},
};

JSValueConst process_environment(scope *s) {
    environment *self = class_new(s, &environment_class);
    if (!self) {
        return JS_UNDEFINED;
    }
    scope_inherit(s, value_of(self), scope_prototype(s, scope_object(s)));
    scope_store(s, &self->values, scope_dictionary(s));
    const char *pool_size = getenv("UV_THREADPOOL_SIZE");
    if (s->node->worker) {
        scope_store(s, &self->values, worker_given(s, "env"));
        scope_inherit(s, self->values, JS_NULL);
    } else if (pool_size) {
        scope_put(s, self->values, "UV_THREADPOOL_SIZE", scope_string(s, pool_size));
    }
    return value_of(self);
}
