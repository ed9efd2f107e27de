#include "app/model/script/node/core/define.h"

#include <string.h>

#include "app/model/script/node/core/errors.h"

enum { MAX_CAPTURED = 6 };

typedef struct {
    bind_member bound;
    native *call;
    const node_class *owner; // which `this` must be of
} bound_member;

typedef struct {
    bool is_made;
    JSValue constructor;
    JSValue prototype;
} class_values;

JSValueConst return_self(scope *s) {
    return s->self;
}

void *class_data(scope *s, JSValueConst value, const node_class *type) {
    if (type->state) {
        return bind_data(s->engine, scope_get(s, value, DEFINE_STATE), &type->state->bound);
    }
    return bind_data(s->engine, value, &type->bound);
}

static JSValue call_member(const bind_call *call) {
    const bound_member *found = (const bound_member *)call->member;
    scope s;
    scope_begin(&s, call->engine);
    s.self = call->self;
    s.count = call->count;
    s.arguments = call->arguments;
    s.magic = call->magic;
    if (found->owner && !(s.data = class_data(&s, s.self, found->owner))) {
        throw_error(&s, TYPE_ERROR, "ERR_INVALID_THIS", "Value of \"this\" must be of type %s",
                    found->owner->bound.name);
    }
    return scope_return(&s, s.failed ? JS_UNDEFINED : found->call(&s));
}

void define_accessor(scope *s, JSValueConst object, JSValueConst key, JSValueConst function,
                     int flags) {
    if (!s->failed && JS_IsObject(object)) {
        JSAtom atom = JS_ValueToAtom(s->js, key);
        s->failed =
            JS_DefinePropertyGetSet(s->js, object, atom, JS_DupValue(s->js, function),
                                    JS_DupValue(s->js, function), flags & ~JS_PROP_WRITABLE) < 0;
        JS_FreeAtom(s->js, atom);
    }
}

static void define_all(scope *s, JSValueConst object, const member *members,
                       const node_class *owner, int flags) {
    size_t count = 0;
    while (members && members[count].name) {
        count++;
    }
    bound_member *bound =
        count ? engine_state(s->engine, members, count * sizeof(*bound), NULL) : NULL;
    for (size_t i = 0; i < count && !s->failed; i++) {
        const member *m = &members[i];
        size_t mark = s->held_count;
        bound[i] =
            (bound_member){BIND_METHOD_MAGIC(m->name, 0, call_member, m->magic), m->call, owner};
        JSValueConst function = scope_hold(s, bind_function(s->engine, &bound[i].bound));
        JSValueConst key =
            m->name[0] == '@' ? scope_symbol(s, m->name + 2) : scope_string(s, m->name);
        if (m->is_accessor) {
            define_accessor(s, object, key, function, owner ? JS_PROP_CONFIGURABLE : flags);
        } else {
            scope_define(s, object, key, function, flags);
        }
        scope_rewind(s, mark);
    }
}

void define_members(scope *s, JSValueConst object, const member *members) {
    define_all(s, object, members, NULL, JS_PROP_C_W_E);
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

static JSValue call_closure(JSContext *js, JSValueConst self, int count, JSValueConst *arguments,
                            int magic, JSValue *values) {
    native *call = NULL;
    unpack_address(values, (void *)&call, sizeof(call));
    scope s;
    scope_begin(&s, engine_of(js));
    s.self = self;
    s.count = count;
    s.arguments = arguments;
    s.magic = magic;
    s.captured = values + 2;
    s.data = bind_data(s.engine, s.captured[0], NULL);
    return scope_return(&s, scope_goes_on(&s) ? call(&s) : JS_UNDEFINED);
}

JSValueConst define_closure(scope *s, native *call, int magic, int count, JSValueConst *captured) {
    JSValue values[2 + MAX_CAPTURED] = {[2] = JS_UNDEFINED};
    pack_address(values, (const void *)&call, sizeof(call));
    for (int i = 0; i < count && i < MAX_CAPTURED; i++) {
        values[2 + i] = captured[i];
    }
    return s->failed ? JS_UNDEFINED
                     : scope_hold(s, bind_closure(s->engine, call_closure, magic,
                                                  2 + (count > 0 ? count : 1), values));
}

JSValueConst define_name(scope *s, JSValueConst function, const char *name) {
    scope_define(s, function, scope_string(s, "name"), scope_string(s, name), JS_PROP_CONFIGURABLE);
    return function;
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

// Captured: the object, the key and the function that makes the value.
static JSValueConst settle_lazy(scope *s) {
    JSValueConst object = scope_keep(s, s->captured[0]);
    JSValueConst key = scope_keep(s, s->captured[1]);
    JSValueConst value =
        s->count > 0 ? s->arguments[0] : scope_call(s, s->captured[2], JS_UNDEFINED, NO_ARGS);
    scope_define(s, object, key, value, JS_PROP_C_W_E);
    return value;
}

void define_lazily(scope *s, JSValueConst object, const char *name, native *make, int magic) {
    JSValueConst key = scope_string(s, name);
    JSValueConst maker = define_closure(s, make, magic, NO_ARGS);
    define_accessor(s, object, key, define_closure(s, settle_lazy, 0, ARGS(object, key, maker)),
                    JS_PROP_C_W_E);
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
    enum { HIDDEN = JS_PROP_CONFIGURABLE | JS_PROP_WRITABLE };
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
    define_all(s, prototype, type->members, is_struct || type->state ? type : NULL,
               is_struct ? HIDDEN : JS_PROP_C_W_E);
    define_all(s, constructor, type->statics, NULL, JS_PROP_C_W_E);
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

JSValueConst class_constructor(scope *s, const node_class *type) {
    return values_of(s, type)->constructor;
}

JSValueConst class_prototype(scope *s, const node_class *type) {
    return values_of(s, type)->prototype;
}

void *class_new(scope *s, const node_class *type) {
    if (type->members) {
        values_of(s, type);
    }
    void *data = s->failed ? NULL : bind_new(s->engine, &type->bound);
    scope_hold(s, data ? value_of(data) : JS_EXCEPTION);
    return data;
}

JSValueConst class_instance(scope *s, const node_class *type) {
    if (type->bound.size > 0) {
        void *data = class_new(s, type);
        return data ? value_of(data) : JS_UNDEFINED;
    }
    JSValueConst prototype = class_prototype(s, type);
    return s->failed ? JS_UNDEFINED : scope_hold(s, JS_NewObjectProto(s->js, prototype));
}
