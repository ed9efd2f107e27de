// Describes an object: its name, then what it holds and its properties, down to a depth.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/console/walk.h"
#include "loop/memory.h"

// Past this much text, whatever is left shows by its name alone.
enum { TEXT_BUDGET = 1 << 26, LARGEST_WITH_KEYS = 1 << 20 };

void walk_inner(walk *w, strbuf *out, JSValueConst value, int level) {
    w->indent += 2;
    walk_value(w, out, value, level);
    w->indent -= 2;
}

static void add_accessor(walk *w, strbuf *out, const outline *o, JSPropertyDescriptor *found) {
    bool gets = JS_IsObject(found->getter);
    bool sets = JS_IsObject(found->setter);
    const char *label = gets ? "[Getter]" : "[Setter]";
    if (gets && sets) {
        label = "[Getter/Setter]";
    }
    inspect_getters wanted = w->options.getters;
    if (!gets ||
        (wanted != GETTERS_ALL && wanted != (sets ? GETTERS_WRITABLE : GETTERS_READ_ONLY))) {
        walk_styled(w, out, STYLE_SPECIAL, label);
        return;
    }
    JSValueConst value = walk_hold(w, JS_Call(w->ctx, found->getter, o->value, 0, NULL));
    bool is_object = JS_IsObject(value);
    strbuf_printf(out, "%.*s%s ", (int)strlen(label) - 1, label, is_object ? "]" : ":");
    walk_inner(w, out, value, o->level);
    strbuf_add(out, is_object ? "" : "]");
}

void walk_property(walk *w, outline *o, JSAtom key, bool is_element) {
    JSPropertyDescriptor found;
    if (!walk_own(w, o->value, key, &found)) {
        return;
    }
    strbuf entry = {0};
    if (!is_element) {
        bool is_hidden = !(found.flags & JS_PROP_ENUMERABLE);
        strbuf_add(&entry, is_hidden ? "[" : "");
        walk_key(w, &entry, key);
        strbuf_add(&entry, is_hidden ? "]: " : ": ");
    }
    if (JS_IsObject(found.getter) || JS_IsObject(found.setter)) {
        add_accessor(w, &entry, o, &found);
    } else if (w->options.dense && !o->is_list) {
        strbuf value = {0};
        w->indent += 3;
        walk_value(w, &value, found.value, o->level);
        if ((double)strbuf_columns(&value) > w->options.break_length) {
            strbuf_splice(&entry, entry.length - 1, 1, "\n");
            strbuf_repeat(&entry, " ", w->indent);
        }
        w->indent -= 3;
        strbuf_join(&entry, &value);
        strbuf_free(&value);
    } else {
        walk_inner(w, &entry, found.value, o->level);
    }
    strbuf_list_push(&o->entries, entry);
}

// Indices come first among an object's keys.
static void drop_indices(walk *w, key_list *keys) {
    size_t low = 0;
    for (size_t high = keys->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (walk_index_of(w, keys->items[middle]) >= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (size_t i = 0; i < low; i++) {
        JS_FreeAtom(w->ctx, keys->items[i]);
    }
    if (low > 0) {
        keys->count -= low;
        memmove(keys->items, keys->items + low, keys->count * sizeof(JSAtom));
    }
}

static void find_keys(walk *w, outline *o) {
    if (o->kind == KIND_TYPED_ARRAY && outline_size(w, o) > LARGEST_WITH_KEYS) {
        return; // listing every index would take more memory than the array
    }
    int flags = JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK;
    o->keys = walk_keys(w, o->value, w->options.show_hidden ? flags : flags | JS_GPN_ENUM_ONLY);
    if (o->is_list || o->kind == KIND_BOXED) {
        drop_indices(w, &o->keys);
    }
}

// What an object with no prototype is called.
static const char *class_name(const outline *o) {
    static const char *const names[KIND_PROXY + 1] = {
        [KIND_ARRAY] = "Array",     [KIND_MAP] = "Map",          [KIND_SET] = "Set",
        [KIND_DATE] = "Date",       [KIND_REGEXP] = "RegExp",    [KIND_ERROR] = "Error",
        [KIND_PROMISE] = "Promise", [KIND_FUNCTION] = "Function"};
    if (names[o->kind]) {
        return names[o->kind];
    }
    return strbuf_is(&o->tag, "Module") ? "Module" : "Object";
}

// Opens a list, a map or a set. Returns whether it holds anything.
static bool open_sized(walk *w, outline *o) {
    double size = outline_size(w, o);
    if (o->kind != KIND_ARRAY || !strbuf_is(&o->constructor, "Array") || o->tag.length > 0) {
        char text[32];
        snprintf(text, sizeof(text), "(%.0f)", size);
        outline_prefix(o, &o->open, class_name(o), text);
    }
    strbuf_add(&o->open, o->is_list ? "[" : "{");
    return size > 0;
}

static void label_with(walk *w, outline *o, const char *method) {
    outline_prefix(o, &o->base, class_name(o), "");
    if (strbuf_is(&o->constructor, class_name(o)) && o->tag.length == 0) {
        strbuf_truncate(&o->base, 0);
    }
    walk_add_text(w, &o->base, walk_call(w, o->value, method));
}

// Errors that were not made by `new Error`, such as a DOMException, count too.
static bool inherits_from_error(walk *w, const outline *o) {
    if (o->kind != KIND_OBJECT || strbuf_is(&o->constructor, "Object") || w->failed) {
        return false;
    }
    JSValueConst global = walk_hold(w, JS_GetGlobalObject(w->ctx));
    JSValueConst constructor = walk_get(w, global, "Error");
    int found =
        JS_IsFunction(w->ctx, constructor) ? JS_IsInstanceOf(w->ctx, o->value, constructor) : 0;
    w->failed |= found < 0;
    return found > 0;
}

// Gives the object its label, if it is of a kind that has one, and the style of that label.
static bool add_label(walk *w, outline *o, walk_style *style) {
    if (JS_IsFunction(w->ctx, o->value)) {
        outline_function(w, o);
        *style = STYLE_SPECIAL;
    } else if (o->kind == KIND_REGEXP) {
        label_with(w, o, "toString");
        *style = STYLE_REGEXP;
    } else if (o->kind == KIND_DATE) {
        bool is_valid = !isnan(walk_number(w, walk_call(w, o->value, "getTime")));
        label_with(w, o, is_valid ? "toISOString" : "toString");
        *style = STYLE_DATE;
    } else if (o->kind == KIND_BOXED) {
        outline_boxed(w, o);
        *style = STYLE_NUMBER;
    } else if (o->kind == KIND_ERROR || inherits_from_error(w, o)) {
        outline_error(w, o);
    } else {
        return false;
    }
    strbuf_add(&o->open, "{");
    return true;
}

// Opens an object that has no label. Returns whether it holds anything besides its properties.
static bool open_braces(walk *w, outline *o) {
    if (o->is_list || o->kind == KIND_MAP || o->kind == KIND_SET) {
        return open_sized(w, o);
    }
    if (o->kind == KIND_ARGUMENTS) {
        strbuf_add(&o->open, "[Arguments] ");
    } else if (o->kind == KIND_MAP_ITERATOR || o->kind == KIND_SET_ITERATOR) {
        strbuf_printf(&o->open, "[%s] ", strbuf_text(&o->tag));
    } else if (!strbuf_is(&o->constructor, "Object") || o->tag.length > 0) {
        outline_prefix(o, &o->open, class_name(o), "");
    }
    strbuf_add(&o->open, "{");
    return o->kind >= KIND_PROMISE && o->kind <= KIND_DATA_VIEW;
}

static void add_name_alone(walk *w, strbuf *out, const outline *o) {
    strbuf name = {0};
    strbuf_add(&name, o->has_constructor ? "[" : "");
    outline_prefix(o, &name, class_name(o), "");
    strbuf_truncate(&name, name.length - 1);
    strbuf_add(&name, o->has_constructor ? "]" : "");
    walk_styled(w, out, STYLE_SPECIAL, strbuf_text(&name));
    strbuf_free(&name);
}

// The number that stands for an object inside itself, or 0 if it has none.
static size_t circular_number(const walk *w, JSValueConst value) {
    for (size_t i = 0; i < w->circular_count; i++) {
        if (JS_VALUE_GET_PTR(w->circular[i]) == JS_VALUE_GET_PTR(value)) {
            return i + 1;
        }
    }
    return 0;
}

static void add_numbered(const walk *w, strbuf *out, const char *format, size_t number) {
    char text[48];
    snprintf(text, sizeof(text), format, number);
    walk_styled(w, out, STYLE_SPECIAL, text);
}

static void mark_reference(const walk *w, outline *o) {
    size_t number = circular_number(w, o->value);
    strbuf *marked = w->options.dense ? &o->open : &o->base;
    if (number > 0) {
        strbuf mark = {0};
        add_numbered(w, &mark, "<ref *%zu>", number);
        strbuf_add(&mark, marked->length > 0 ? " " : "");
        strbuf_splice(marked, 0, 0, strbuf_text(&mark));
        strbuf_free(&mark);
    }
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(strbuf_text(a), strbuf_text(b));
}

static void add_whole(walk *w, strbuf *out, outline *o) {
    w->last_level = ++o->level;
    w->open[w->nesting++] = JS_VALUE_GET_PTR(o->value);
    outline_contents(w, o);
    size_t unsorted = o->is_list ? o->entries.count : 0;
    for (size_t i = 0; i < o->keys.count; i++) {
        walk_property(w, o, o->keys.items[i], false);
    }
    w->nesting--;
    if (w->options.sorted && o->entries.count > unsorted) {
        qsort(o->entries.items + unsorted, o->entries.count - unsorted, sizeof(strbuf),
              compare_entries);
    }
    mark_reference(w, o);
    size_t before = out->length;
    outline_lay_out(w, o, out);
    w->written += out->length - before;
}

static void add_object(walk *w, strbuf *out, JSValueConst value, int level) {
    outline o = {.value = value, .kind = kind_of(w->kinds, value), .level = level};
    o.is_list = o.kind == KIND_ARRAY || o.kind == KIND_TYPED_ARRAY;
    o.close = o.is_list ? "]" : "}";
    outline_identify(w, &o);
    find_keys(w, &o);
    walk_style style = STYLE_PLAIN;
    bool has_label = add_label(w, &o, &style);
    bool has_contents = !has_label && open_braces(w, &o);
    bool too_deep =
        level > w->options.depth || w->nesting == WALK_MAX_NESTING || w->written > TEXT_BUDGET;
    if (has_label && (o.keys.count == 0 || (too_deep && o.kind == KIND_REGEXP))) {
        walk_styled(w, out, style, strbuf_text(&o.base));
    } else if (!has_contents && o.keys.count == 0) {
        strbuf_join(out, &o.open);
        strbuf_add(out, o.close);
    } else if (too_deep) {
        add_name_alone(w, out, &o);
    } else {
        add_whole(w, out, &o);
    }
    walk_free_keys(w, &o.keys);
    strbuf_list_free(&o.entries);
    strbuf_free(&o.constructor);
    strbuf_free(&o.tag);
    strbuf_free(&o.base);
    strbuf_free(&o.open);
}

static JSValue stylize(JSContext *ctx, JSValueConst this, int argc, JSValueConst *argv) {
    (void)this;
    return argc > 0 ? JS_ToString(ctx, argv[0]) : JS_UNDEFINED;
}

// A class's prototype has the method too, but is no instance for it to describe.
static bool is_prototype(walk *w, JSValueConst value) {
    JSPropertyDescriptor found;
    if (!walk_own(w, value, w->inspector->constructor, &found)) {
        return false;
    }
    return JS_StrictEq(w->ctx, walk_get(w, found.value, "prototype"), value);
}

// Lets an object describe itself. Returns false if it does not.
static bool add_custom(walk *w, strbuf *out, JSValueConst value, JSValueConst target, int level) {
    JSContext *ctx = w->ctx;
    JSValueConst method = walk_get_atom(w, target, w->inspector->custom);
    if (!JS_IsFunction(ctx, method) || JS_StrictEq(ctx, method, w->inspector->function) ||
        is_prototype(w, target) || w->nesting == WALK_MAX_NESTING) {
        return false;
    }
    JSValueConst options = walk_hold(w, inspect_options_object(w->inspector, &w->options));
    if (w->failed) {
        return true;
    }
    JS_DefinePropertyValueStr(ctx, options, "stylize", JS_NewCFunction(ctx, stylize, "stylize", 2),
                              JS_PROP_C_W_E);
    JSValue arguments[] = {JS_NewFloat64(ctx, w->options.depth - level), options,
                           w->inspector->function};
    JSValueConst result = walk_hold(w, JS_Call(ctx, method, value, 3, arguments));
    bool described = !JS_StrictEq(ctx, result, value);
    if (JS_IsString(result)) {
        strbuf text = {0};
        walk_add_text(w, &text, result);
        strbuf_add_indented(out, &text, w->indent);
        strbuf_free(&text);
    } else if (described) {
        w->open[w->nesting++] = NULL;
        walk_value(w, out, result, level);
        w->nesting--;
    }
    return described;
}

static bool add_circular(walk *w, strbuf *out, JSValueConst value) {
    size_t at = 0;
    while (at < w->nesting && w->open[at] != JS_VALUE_GET_PTR(value)) {
        at++;
    }
    if (at == w->nesting) {
        return false;
    }
    if (circular_number(w, value) == 0) {
        LL_APPEND(w->circular, w->circular_count, w->circular_capacity, JS_DupValue(w->ctx, value));
    }
    add_numbered(w, out, "[Circular *%zu]", circular_number(w, value));
    return true;
}

static void look_up_keys(inspector *self) {
    if (self->constructor == JS_ATOM_NULL) {
        self->constructor = JS_NewAtom(self->ctx, "constructor");
        self->name = JS_NewAtom(self->ctx, "name");
        self->custom = kind_symbol(self->kinds, INSPECT_CUSTOM);
        self->tag = kind_symbol(self->kinds, "toStringTag");
    }
}

void walk_value(walk *w, strbuf *out, JSValueConst value, int level) {
    if (w->failed) {
        return;
    }
    if (!JS_IsObject(value)) {
        walk_primitive(w, out, value);
        return;
    }
    look_up_keys(w->inspector);
    size_t mark = w->held_count;
    JSValueConst target = kind_unwrap(w->kinds, value);
    if (!(w->options.custom && add_custom(w, out, value, target, level)) &&
        !add_circular(w, out, target)) {
        add_object(w, out, target, level);
    }
    walk_rewind(w, mark);
}
