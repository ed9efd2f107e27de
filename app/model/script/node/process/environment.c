// process.env, which makes a string of whatever it is given. It holds nothing of the real machine's
// environment but the size of the pool.
#include <stdlib.h>

#include "app/model/script/node/process/environment.h"
#include "app/model/script/node/threads/threads.h"

typedef struct {
    bind_object object;
    JSValue values; // a dictionary
} environment;

static JSValueConst variables_of(const scope *s) {
    return ((const environment *)s->data)->values;
}

static JSValueConst get_variable(scope *s, const char *name) {
    JSValueConst value = scope_get(s, variables_of(s), name);
    return JS_IsUndefined(value) ? JS_UNINITIALIZED : value;
}

static void set_variable(scope *s, const char *name, JSValueConst value) {
    scope_put(s, variables_of(s), name, scope_hold(s, JS_ToString(s->js, value)));
}

static void remove_variable(scope *s, const char *name) {
    scope_delete(s, variables_of(s), scope_string(s, name));
}

static JSValueConst list_variables(scope *s) {
    return scope_keys(s, variables_of(s), JS_GPN_STRING_MASK);
}

static const bind_class environment_class = {
    .name = "Object",
    .size = sizeof(environment),
    .properties =
        &(const named_properties){get_variable, set_variable, remove_variable, list_variables},
    .held = HELD(environment, values, values),
    .clone = &(const clone_hooks){.is_plain = true},
};

JSValueConst process_environment(scope *s) {
    environment *self = class_new(s, &environment_class);
    if (!self) {
        return JS_UNDEFINED;
    }
    scope_inherit(s, value_of(self), scope_prototype(s, scope_object(s)));
    scope_store(s, &self->values, scope_dictionary(s));
    const char *pool_size = getenv("UV_THREADPOOL_SIZE");
    if (node_of(s)->worker) {
        scope_store(s, &self->values, worker_start_value(s, "env"));
        scope_inherit(s, self->values, JS_NULL);
    } else if (pool_size) {
        scope_put(s, self->values, "UV_THREADPOOL_SIZE", scope_string(s, pool_size));
    }
    return value_of(self);
}
