#include "app/model/script/node/core/define.h"

#include <string.h>

#include "app/model/script/node/core/errors.h"

typedef struct {
    bool is_made;
    JSValue constructor;
    JSValue prototype;
} class_values;

void *node_class_data(scope *s, JSValueConst value, const node_class *type) {
    if (type->state) {
        return bind_data(s->engine, scope_get(s, value, DEFINE_STATE), &type->state->bound);
    }
    return bind_data(s->engine, value, &type->bound);
}

// An address travels with a closure as two integers.
static void pack_address(JSValue halves[2], const void *address, size_t size) {
    int32_t bits[2] = {0};
    memcpy(bits, address, size);
    halves[0] = JS_NewInt32(NULL, bits[0]);
    halves[1] = JS_NewInt32(NULL, bits[1]);
}

static void unpack_address(const JSValue halves[2], void *address, size_t size) {
    int32_t bits[2] = {JS_VALUE_GET_INT(halves[0]), JS_VALUE_GET_INT(halves[1])};
    memcpy(address, bits, size);
}

static JSValueConst refuse(scope *s) {
    return throw_unmodelled(s, scope_text(s, s->captured[0], NULL));
}

void define_unmodelled(scope *s, JSValueConst object, const char *owner, const char *names) {
    for (const char *name = names; name && *name && !s->failed;) {
        size_t mark = s->held_count;
        int length = (int)strcspn(name, "= ");
        JSValueConst key = scope_hold(s, JS_NewStringLen(s->js, name, (size_t)length));
        JSValueConst label = scope_format(s, "%s%s%.*s", owner, *owner ? "." : "", length, name);
        JSValueConst function = define_closure(s, refuse, 0, ARGS(label));
        if (name[length] == '=') {
            define_accessor(s, object, key, function, JS_PROP_CONFIGURABLE);
        } else {
            JS_SetConstructorBit(s->js, function, true);
            scope_define(s, object, key, function, JS_PROP_CONFIGURABLE | JS_PROP_WRITABLE);
        }
        scope_rewind(s, mark);
        name += length;
        name += strspn(name, "= ");
    }
}

// Under `new`, `this` is the constructor that was named.
static JSValueConst construct(scope *s) {
    const node_class *type = NULL;
    unpack_address(s->captured, (void *)&type, sizeof(const node_class *));
    if (!type->construct) {
        return throw_error(s, TYPE_ERROR, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
    }
    JSValueConst target = s->self;
    bool is_new = JS_IsConstructor(s->js, target);
    if (is_new || type->bound.size > 0 || !JS_IsObject(target) ||
        (type->state && !scope_is_instance(s, target, class_constructor(s, type)))) {
        s->self = class_instance(s, type);
        scope_inherit(s, s->self, is_new ? scope_get(s, target, "prototype") : JS_UNDEFINED);
        s->data = bind_data(s->engine, s->self, NULL);
    }
    JSValueConst result = s->failed ? JS_UNDEFINED : type->construct(s);
    return JS_IsObject(result) ? result : s->self;
}

static void release_class(engine *engine, void *state) {
    class_values *values = state;
    JS_FreeValue(engine_js(engine), values->constructor);
    JS_FreeValue(engine_js(engine), values->prototype);
}

static void make_class(scope *s, const node_class *type, class_values *values) {
    bool is_struct = type->bound.size > 0;
    JSValue address[2];
    pack_address(address, (const void *)&type, sizeof(const node_class *));
    JSValueConst constructor = define_closure(s, construct, 0, 2, address);
    JSValueConst prototype = is_struct ? bind_prototype(s->engine, &type->bound) : scope_object(s);
    JS_SetConstructorBit(s->js, define_name(s, constructor, type->bound.name), true);
    scope_hide(s, constructor, "prototype", prototype);
    scope_hide(s, prototype, "constructor", constructor);
    if (type->parent) {
        scope_inherit(s, prototype, class_prototype(s, type->parent));
        scope_inherit(s, constructor, class_constructor(s, type->parent));
    }
    bind_class *checked = engine_state(s->engine, &type->state, sizeof *checked, NULL);
    *checked =
        (bind_class){.name = type->bound.name, .state = type->state ? &type->state->bound : NULL};
    define_members_of(s, prototype,
                      is_struct     ? &type->bound
                      : type->state ? checked
                                    : NULL,
                      type->members);
    for (const member *m = type->members; m && m->name; m++) {
        if (is_struct || (type->state && m->kind == BIND_KIND_ACCESSOR)) {
            JSAtom key = bind_key(s->engine, m->name);
            JS_DefineProperty(s->js, prototype, key, JS_UNDEFINED, JS_UNDEFINED, JS_UNDEFINED,
                              JS_PROP_HAS_ENUMERABLE);
            JS_FreeAtom(s->js, key);
        }
    }
    define_members(s, constructor, type->statics);
    define_unmodelled(s, prototype, type->bound.name, type->unmodelled);
    if (!s->failed) {
        *values =
            (class_values){true, JS_DupValue(s->js, constructor), JS_DupValue(s->js, prototype)};
    }
}

static const class_values *values_of(scope *s, const node_class *type) {
    class_values *values = engine_state(s->engine, &type->parent, sizeof(*values), release_class);
    if (!values->is_made && !s->failed) {
        make_class(s, type, values);
    }
    return values;
}

JSValueConst node_class_constructor(scope *s, const node_class *type) {
    return values_of(s, type)->constructor;
}

JSValueConst node_class_prototype(scope *s, const node_class *type) {
    return values_of(s, type)->prototype;
}

void *node_class_new(scope *s, const node_class *type) {
    if (type->members) {
        values_of(s, type);
    }
    void *data = s->failed ? NULL : bind_new(s->engine, &type->bound);
    scope_hold(s, data ? value_of(data) : JS_EXCEPTION);
    return data;
}

JSValueConst node_class_instance(scope *s, const node_class *type) {
    if (type->bound.size > 0) {
        void *data = class_new(s, type);
        return data ? value_of(data) : JS_UNDEFINED;
    }
    JSValueConst prototype = class_prototype(s, type);
    return s->failed ? JS_UNDEFINED : scope_hold(s, JS_NewObjectProto(s->js, prototype));
}
