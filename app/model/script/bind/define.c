// From tables to functions and prototypes, and the ways from script into a member and a
// constructor.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/internal.h"
#include "loop/slow_path.h"

enum { HIDDEN = JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE };

// ---- Calls

static inline JSValueConst run_native(scope *s, native *run) {
    stepper *stepper = engine_stepper(s->engine);
    if (!stepper) {
        return run(s);
    }
    engine_call_mark entered = s->bindings->stepping->enter(stepper, s);
    JSValueConst result = run(s);
    s->bindings->stepping->leave(stepper, entered);
    return result;
}

// Node's errors have a code, where a browser's have none.
static void throw_misuse(scope *s, const char *code, JSValueConst message) {
    JSValueConst error =
        scope_construct(s, engine_builtin(s->engine, BUILTIN_TYPE_ERROR), ARGS(message));
    if (!engine_is_web(s->engine)) {
        scope_put(s, error, "code", scope_string(s, code));
    }
    scope_throw(s, error);
}

static void throw_wrong_this(scope *s) {
    throw_misuse(s, "ERR_INVALID_THIS",
                 engine_is_web(s->engine)
                     ? scope_string(s, "Illegal invocation")
                     : scope_format(s, "Value of \"this\" must be of type %s", s->type->name));
}

static void throw_too_few(scope *s, int required) {
    JSValueConst error = JS_UNDEFINED;
    idl_throw(s, "%d argument%s required, but only %d present.", required, required == 1 ? "" : "s",
              s->count);
    if (scope_catch(s, &error)) {
        throw_misuse(s, "ERR_MISSING_ARGS", scope_get(s, error, "message"));
    }
}

static bool has_struct(const bind_class *type) {
    return type->style != CLASS_FUNCTION || type->size > 0;
}

static JSValue call_member(JSContext *js, JSValueConst self, int count, JSValueConst *arguments,
                           int index) {
    scope s;
    scope_open(&s, JS_GetContextOpaque(js));
    function_entry entry = s.bindings->entries[index];
    s.member = entry.member;
    s.type = entry.type;
    s.self = self;
    s.count = count;
    s.arguments = arguments;
    s.magic = entry.member->magic;
    if (s.type) {
        s.self = is_nullish(self) ? engine_global(s.engine) : self;
        s.data =
            s.type->state ? class_data(&s, s.self, s.type) : bind_data(s.engine, s.self, s.type);
        if (!s.data) {
            throw_wrong_this(&s);
        }
    }
    if (count < entry.member->required) {
        throw_too_few(&s, entry.member->required);
    }
    JSValueConst result = s.failed ? JS_UNDEFINED : run_native(&s, entry.call);
    engine_settle(s.engine);
    return scope_close(&s, result);
}

static JSValueConst new_instance(scope *s, const bind_class *type, JSValueConst prototype) {
    if (!JS_IsObject(prototype)) {
        prototype = class_prototype(s, type);
    }
    if (s->failed) {
        return JS_UNDEFINED;
    }
    if (!has_struct(type)) {
        return scope_hold(s, JS_NewObjectProto(s->js, prototype));
    }
    const bind_object *object = objects_create(s->bindings, type, prototype);
    return scope_hold(s, object ? object->value : JS_EXCEPTION);
}

// Whether an old-style function was called to set up an object that exists, as a subclass does.
static bool is_called_on_object(scope *s, JSValueConst constructor) {
    if (has_struct(s->type) || !JS_IsObject(s->self)) {
        return false;
    }
    return !s->type->state || scope_is_instance(s, s->self, constructor);
}

// Under `new`, `self` is the constructor that was named.
static JSValueConst construct(scope *s, JSValueConst constructor, bool is_new) {
    const bind_class *type = s->type;
    if (!type->constructor) {
        throw_misuse(s, "ERR_ILLEGAL_CONSTRUCTOR", scope_string(s, "Illegal constructor"));
        return JS_UNDEFINED;
    }
    if (!is_new && type->style != CLASS_FUNCTION) {
        idl_throw(s,
                  engine_is_web(s->engine) ? "Please use the 'new' operator, this DOM object "
                                             "constructor cannot be called as a function."
                                           : "Class constructor %s cannot be invoked without 'new'",
                  type->name);
    } else if (s->count < type->required) {
        throw_too_few(s, type->required);
    }
    if (is_new || !is_called_on_object(s, constructor)) {
        s->self = new_instance(s, type, is_new ? scope_get(s, s->self, "prototype") : JS_UNDEFINED);
        s->data = bind_data(s->engine, s->self, NULL);
    }
    if (s->failed) {
        return JS_UNDEFINED;
    }
    JSValueConst result = run_native(s, type->constructor);
    return JS_IsObject(result) ? result : s->self;
}

// Before such a function QuickJS does not check the stack, and so misses a stop.
static JSValue call_constructor(JSContext *js, JSValueConst function, JSValueConst self, int count,
                                JSValueConst *arguments, int flags) {
    scope s;
    scope_open(&s, bindings_of(engine_of(js)));
    s.type = ((const watched *)JS_GetOpaque(function, CONSTRUCTOR_CLASS_ID))->type;
    s.self = self;
    s.count = count;
    s.arguments = arguments;
    bool is_new = flags & JS_CALL_FLAG_CONSTRUCTOR;
    return scope_close(&s, scope_goes_on(&s) ? construct(&s, function, is_new) : JS_UNDEFINED);
}

// ---- Functions

JSValueConst define_name(scope *s, JSValueConst function, const char *name) {
    scope_define_key(s, function, SCOPE_KEY(s, "name"), scope_string(s, name),
                     JS_PROP_CONFIGURABLE);
    return function;
}

// Each row has two entries: for its `call`, and for its `set`. Rows that are defined on many
// objects share them, as a magic number has only 16 bits.
static int entries_for(bindings *all, const bind_member *rows, size_t count,
                       const bind_class *type) {
    uintptr_t known = (uintptr_t)table_get(&all->first_entries, (uintptr_t)rows);
    if (known && all->entries[known - 1].type == type) {
        return (int)known - 1;
    }
    size_t first = all->entry_count;
    all->entries =
        ll_reserve(all->entries, &all->entry_capacity, first + 2 * count, sizeof *all->entries);
    for (const bind_member *row = rows; row < rows + count; row++) {
        all->entries[all->entry_count++] = (function_entry){row, type, row->function};
        all->entries[all->entry_count++] = (function_entry){row, type, row->setter};
    }
    assert(all->entry_count <= INT16_MAX);
    table_put(&all->first_entries, (uintptr_t)rows, (void *)(first + 1)); // NOLINT(*-int-to-ptr)
    return (int)first;
}

// Undefined if the row lacks that function.
static JSValue new_function(scope *s, int index, const char *prefix, int length) {
    const function_entry *entry = &s->bindings->entries[index];
    if (!entry->call) {
        return JS_UNDEFINED;
    }
    char name[96];
    strncat(strcpy(name, prefix), entry->member->name, sizeof name - sizeof "get "); // NOLINT
    return JS_NewCFunctionMagic(s->js, call_member, name, length, JS_CFUNC_generic_magic, index);
}

static int length_of(const bind_member *method) {
    return method->length > method->required ? method->length : method->required;
}

JSValueConst define_function_of(scope *s, const bind_class *type, const bind_member *method) {
    int index = entries_for(s->bindings, method, 1, type);
    return s->failed ? JS_UNDEFINED : scope_hold(s, new_function(s, index, "", length_of(method)));
}

// ---- Properties

JSAtom bind_key(engine *engine, const char *name) {
    if (!starts_with(name, "@@")) {
        return JS_NewAtom(engine_js(engine), name);
    }
    scope s;
    scope_begin(&s, engine);
    JSAtom key = JS_ValueToAtom(s.js, scope_well_known(&s, name + 2));
    scope_end(&s);
    return key;
}

static JSValue value_of_row(scope *s, JSValueConst object, int index) {
    const bind_member *row = s->bindings->entries[index].member;
    switch (row->kind) {
    case BIND_KIND_METHOD:
        return new_function(s, index, "", length_of(row));
    case BIND_KIND_CONSTANT:
        return number_value(row->magic);
    case BIND_KIND_ALIAS:
        return JS_GetPropertyStr(s->js, object, row->original);
    case BIND_KIND_CLASS:
        return JS_DupValue(s->js, class_constructor(s, row->type));
    default:
        break;
    }
    scope inner;
    scope_begin(&inner, s->engine);
    inner.member = row;
    inner.self = object;
    inner.magic = row->magic;
    return scope_return(&inner, row->function(&inner));
}

static void define_row(scope *s, JSValueConst object, int index, int visible) {
    const bind_member *row = s->bindings->entries[index].member;
    JSAtom key = bind_key(s->engine, row->kind == BIND_KIND_CLASS ? row->type->name : row->name);
    if (row->kind == BIND_KIND_ACCESSOR) {
        JSValue get = new_function(s, index, "get ", 0);
        JSValue set = new_function(s, index + 1, "set ", 1);
        int flags = JS_PROP_CONFIGURABLE | visible;
        s->failed = JS_DefinePropertyGetSet(s->js, object, key, get, set, flags) < 0;
    } else {
        JSValue value = value_of_row(s, object, index);
        int flags = row->kind == BIND_KIND_CONSTANT ? visible : HIDDEN | visible;
        s->failed |=
            JS_IsException(value) || JS_DefinePropertyValue(s->js, object, key, value, flags) < 0;
    }
    JS_FreeAtom(s->js, key);
}

// `visible` has a bit for each kind of row that is enumerable.
enum {
    SHOW_NONE = 0,
    SHOW_METHODS = ~(1 << BIND_KIND_ACCESSOR | 1 << BIND_KIND_CLASS),
    SHOW_ALL = ~(1 << BIND_KIND_CLASS)
};

static void define_rows(scope *s, JSValueConst object, const bind_class *type,
                        const bind_member *rows, int visible) {
    size_t count = 0;
    while (rows && rows[count].name) {
        count++;
    }
    if (count == 0 || !JS_IsObject(object)) {
        return;
    }
    int first = entries_for(s->bindings, rows, count, type);
    for (size_t i = 0; i < count && !s->failed; i++) {
        bool is_shown = (visible & 1 << rows[i].kind) && rows[i].name[0] != '@';
        define_row(s, object, first + 2 * (int)i, is_shown ? JS_PROP_ENUMERABLE : 0);
    }
}

void define_members(scope *s, JSValueConst object, const bind_member *members) {
    define_rows(s, object, NULL, members, SHOW_ALL);
}

void define_hidden_members(scope *s, JSValueConst object, const bind_member *members) {
    define_rows(s, object, NULL, members, SHOW_NONE);
}

void define_members_of(scope *s, JSValueConst object, const bind_class *type,
                       const bind_member *members) {
    define_rows(s, object, type, members, SHOW_ALL);
}

void define_accessor(scope *s, JSValueConst object, JSValueConst key, JSValueConst function,
                     int flags) {
    scope_define_accessor(s, object, scope_key(s, key), function, function,
                          flags & ~JS_PROP_WRITABLE);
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

// ---- Classes

static void define_constants(scope *s, JSValueConst prototype, const bind_member *rows) {
    for (const bind_member *row = rows; row && row->name; row++) {
        if (row->kind == BIND_KIND_CONSTANT) {
            scope_define(s, prototype, scope_string(s, row->name), number_value(row->magic),
                         JS_PROP_ENUMERABLE);
        }
    }
}

static void fill_class(scope *s, const bind_class *type, JSValueConst constructor,
                       JSValueConst prototype) {
    static const int visible[] = {
        [CLASS_INTERFACE] = SHOW_ALL, [CLASS_SYNTAX] = SHOW_NONE, [CLASS_FUNCTION] = SHOW_METHODS};
    JS_SetConstructorBit(s->js, constructor, true);
    scope_define(s, constructor, scope_string(s, "length"), number_value(type->required),
                 JS_PROP_CONFIGURABLE);
    define_name(s, constructor, type->name);
    scope_define(s, constructor, scope_string(s, "prototype"), prototype,
                 type->style == CLASS_FUNCTION ? JS_PROP_WRITABLE : 0);
    scope_hide(s, prototype, "constructor", constructor);
    if (type->style == CLASS_INTERFACE) {
        scope_define(s, prototype, scope_symbol(s, "toStringTag"), scope_string(s, type->name),
                     JS_PROP_CONFIGURABLE);
    }
    const bind_class *checked = has_struct(type) || type->state ? type : NULL;
    define_rows(s, prototype, checked, type->members, visible[type->style]);
    define_rows(s, constructor, NULL, type->statics, visible[type->style]);
    define_constants(s, prototype, type->statics);
    define_members(s, prototype, type->shown ? s->bindings->show : NULL);
}

LL_SLOW_PATH static const class_objects *make_class(scope *s, const bind_class *type) {
    class_objects *made = NULL;
    JSValueConst object = engine_builtin(s->engine, BUILTIN_OBJECT);
    JSValueConst constructor = watched_create(s, CONSTRUCTOR_CLASS_ID,
                                              type->parent ? class_constructor(s, type->parent)
                                                           : scope_prototype(s, object),
                                              (watched){.name = type->name, .type = type});
    JSValueConst prototype = watched_create(s, WATCHED_CLASS_ID,
                                            type->parent ? class_prototype(s, type->parent)
                                                         : scope_get(s, object, "prototype"),
                                            (watched){.name = type->name, .is_prototype = true});
    fill_class(s, type, constructor, prototype);
    JSValueConst keeper =
        s->failed ? JS_UNDEFINED : scope_hold(s, JS_NewObjectProto(s->js, prototype));
    if (!s->failed) {
        made = ll_alloc(1, sizeof *made);
        *made = (class_objects){JS_DupValue(s->js, constructor), JS_DupValue(s->js, prototype),
                                JS_DupValue(s->js, keeper)};
        table_put(&s->bindings->classes, (uintptr_t)type, made);
    }
    return made;
}

// NULL if the scope has failed.
static const class_objects *set_up(scope *s, const bind_class *type) {
    const class_objects *made = table_get(&s->bindings->classes, (uintptr_t)type);
    return made || s->failed ? made : make_class(s, type);
}

JSValueConst class_constructor(scope *s, const bind_class *type) {
    const class_objects *made = set_up(s, type);
    return made ? made->constructor : JS_UNDEFINED;
}

JSValueConst class_prototype(scope *s, const bind_class *type) {
    const class_objects *made = set_up(s, type);
    return made ? made->prototype : JS_UNDEFINED;
}

JSValueConst class_instance(scope *s, const bind_class *type) {
    return new_instance(s, type, JS_UNDEFINED);
}

void *class_new(scope *s, const bind_class *type) {
    assert(has_struct(type));
    JSValueConst prototype = class_prototype(s, type);
    bind_object *object = s->failed ? NULL : objects_create(s->bindings, type, prototype);
    scope_hold(s, object ? object->value : JS_EXCEPTION);
    return object;
}

void *class_data(scope *s, JSValueConst value, const bind_class *type) {
    if (type->state) {
        return bind_data(s->engine, scope_get(s, value, CLASS_STATE), type->state);
    }
    return bind_data(s->engine, value, type);
}

void define_classes(scope *s, const bind_class *const *types) {
    for (; *types; types++) {
        scope_hide(s, engine_global(s->engine), (*types)->name, class_constructor(s, *types));
    }
}

// ---- Life

void bind_open(engine *engine, const bind_stepping *stepping, const bind_member *show) {
    bindings *all = objects_bindings(engine);
    all->engine = engine;
    all->js = engine_js(engine);
    all->stepping = stepping;
    all->show = show;
    all->global_holder = JS_UNDEFINED;
    JS_SetContextOpaque(all->js, all);
    objects_start(engine);
    closures_start(all);
    unmodelled_start(engine, call_constructor);
}

void bind_close(engine *engine) {
    bindings *all = bindings_of(engine);
    unmodelled_destroy(engine);
    for (size_t i = 0; i < all->classes.capacity; i++) {
        class_objects *made = all->classes.slots[i].value;
        if (made) {
            JS_FreeValue(all->js, made->constructor);
            JS_FreeValue(all->js, made->prototype);
            JS_FreeValue(all->js, made->shape_keeper);
            free(made);
        }
    }
    table_clear(&all->classes);
    table_clear(&all->first_entries);
    for (size_t i = 0; i < all->literal_keys.capacity; i++) {
        JS_FreeAtom(all->js, (JSAtom)(uintptr_t)all->literal_keys.slots[i].value);
    }
    table_clear(&all->literal_keys);
    JS_FreeValue(all->js, all->global_holder);
    JS_FreeValue(all->js, all->function_prototype);
    JS_FreeValue(all->js, all->closure_shape_keeper);
    free(all->entries);
    if (all->owned.count == 0) { // or else a finalizer may need them: see bind_drop_objects()
        owned_blocks_release(&all->owned);
    }
    callbacks_destroy(engine);
}
