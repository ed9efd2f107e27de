// Describes an object: its name, then what it holds and its properties, down to a depth.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/idl.h"
#include "app/model/script/console/walk.h"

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
    JSValueConst value = scope_call_aside(w->s, found->getter, o->value, NO_ARGS);
    bool is_object = JS_IsObject(value);
    strbuf_printf(out, "%.*s%s ", (int)strlen(label) - 1, label, is_object ? "]" : ":");
    walk_inner(w, out, value, o->level);
    strbuf_add(out, is_object ? "" : "]");
}

void walk_property(walk *w, outline *o, JSAtom key, bool is_element) {
    JSPropertyDescriptor found;
    if (!scope_descriptor(w->s, o->value, key, &found)) {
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
    keys->items += low;
    keys->count -= low;
}

static void find_keys(walk *w, outline *o) {
    if (o->kind == KIND_TYPED_ARRAY && outline_size(w, o) > LARGEST_WITH_KEYS) {
        return; // listing every index would take more memory than the array
    }
    int flags = JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK;
    o->keys =
        scope_own_keys(w->s, o->value, w->options.show_hidden ? flags : flags | JS_GPN_ENUM_ONLY);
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
    return strcmp(o->tag, "Module") == 0 ? "Module" : "Object";
}

// Opens a list, a map or a set. Returns whether it holds anything.
static bool open_sized(walk *w, outline *o) {
    double size = outline_size(w, o);
    if (o->kind != KIND_ARRAY || !is_made_by(o, "Array") || *o->tag) {
        const char *count = scope_printf(w->s, "(%.0f)", size);
        strbuf_printf(&o->open, "%s ", outline_prefix(w, o, class_name(o), count));
    }
    strbuf_add(&o->open, o->is_list ? "[" : "{");
    return size > 0;
}

static void label_with(walk *w, outline *o, const char *method) {
    if (!is_made_by(o, class_name(o)) || *o->tag) {
        strbuf_printf(&o->base, "%s ", outline_prefix(w, o, class_name(o), ""));
    }
    scope_add_text(w->s, &o->base, scope_call_original(w->s, o->value, method));
}

// Errors that were not made by `new Error`, such as a DOMException, count too.
static bool inherits_from_error(scope *s, const outline *o) {
    return o->kind == KIND_OBJECT && !is_made_by(o, "Object") &&
           scope_is_instance(s, o->value, engine_builtin(s->engine, BUILTIN_ERROR));
}

// Gives the object its label, if it is of a kind that has one, and the style of that label.
static bool add_label(walk *w, outline *o, walk_style *style) {
    if (scope_is_function(w->s, o->value)) {
        outline_function(w, o);
        *style = STYLE_SPECIAL;
    } else if (o->kind == KIND_REGEXP) {
        label_with(w, o, "toString");
        *style = STYLE_REGEXP;
    } else if (o->kind == KIND_DATE) {
        bool is_valid = !isnan(scope_number(w->s, scope_call_original(w->s, o->value, "getTime")));
        label_with(w, o, is_valid ? "toISOString" : "toString");
        *style = STYLE_DATE;
    } else if (o->kind == KIND_BOXED) {
        outline_boxed(w, o);
        *style = STYLE_NUMBER;
    } else if (o->kind == KIND_ERROR || inherits_from_error(w->s, o)) {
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
        strbuf_printf(&o->open, "[%s] ", o->tag);
    } else if (!is_made_by(o, "Object") || *o->tag) {
        strbuf_printf(&o->open, "%s ", outline_prefix(w, o, class_name(o), ""));
    }
    strbuf_add(&o->open, "{");
    return o->kind >= KIND_PROMISE && o->kind <= KIND_DATA_VIEW;
}

// The number that stands for an object inside itself, or 0 if it has none.
static size_t circular_number(const walk *w, JSValueConst value) {
    return (uintptr_t)table_get(&w->numbers, engine_key_of(value));
}

static void mark_reference(const walk *w, outline *o) {
    size_t number = circular_number(w, o->value);
    strbuf *marked = w->options.dense ? &o->open : &o->base;
    if (number > 0) {
        strbuf *mark = scope_buffer(w->s);
        walk_styled(w, mark, STYLE_SPECIAL, scope_printf(w->s, "<ref *%zu>", number));
        strbuf_add(mark, marked->length > 0 ? " " : "");
        strbuf_splice(marked, 0, 0, strbuf_text(mark));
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
    outline o = {.value = value, .kind = scope_kind(w->s, value), .level = level};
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
        const char *name = outline_prefix(w, &o, class_name(&o), "");
        walk_styled(w, out, STYLE_SPECIAL, o.constructor ? scope_printf(w->s, "[%s]", name) : name);
    } else {
        add_whole(w, out, &o);
    }
    strbuf_list_free(&o.entries);
    strbuf_free(&o.base);
    strbuf_free(&o.open);
}

static JSValueConst stylize(scope *s) {
    return s->count > 0 ? idl_to_string(s, s->arguments[0]) : JS_UNDEFINED;
}

// A class's prototype has the method too, but is no instance for it to describe.
static bool is_prototype(walk *w, JSValueConst value) {
    JSPropertyDescriptor found;
    if (!scope_descriptor(w->s, value, SCOPE_KEY(w->s, "constructor"), &found)) {
        return false;
    }
    return scope_same(w->s, scope_get(w->s, found.value, "prototype"), value);
}

// Lets an object describe itself. Returns false if it does not.
static bool add_custom(walk *w, strbuf *out, JSValueConst value, JSValueConst target, int level) {
    scope *s = w->s;
    JSValueConst method = scope_lookup(s, target, scope_symbol(s, INSPECT_CUSTOM));
    if (!scope_is_function(s, method) || scope_same(s, method, inspect_function(s)) ||
        is_prototype(w, target) || w->nesting == WALK_MAX_NESTING) {
        return false;
    }
    JSValueConst options = inspect_options_object(s, &w->options);
    scope_put(s, options, "stylize",
              define_name(s, define_closure(s, stylize, 0, NO_ARGS), "stylize"));
    JSValueConst result = scope_call_aside(
        s, method, value,
        ARGS(number_value(w->options.depth - level), options, inspect_function(s)));
    bool described = !scope_same(s, result, value);
    if (JS_IsString(result)) {
        strbuf *text = scope_buffer(s);
        scope_add_text(s, text, result);
        strbuf_add_indented(out, text, w->indent);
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
        // NOLINTNEXTLINE(*-int-to-ptr)
        table_put(&w->numbers, engine_key_of(value), (void *)(w->numbers.count + 1));
        scope_append(w->s, &w->numbered, value);
    }
    walk_styled(w, out, STYLE_SPECIAL,
                scope_printf(w->s, "[Circular *%zu]", circular_number(w, value)));
    return true;
}

void walk_value(walk *w, strbuf *out, JSValueConst value, int level) {
    if (w->s->failed) {
        return;
    }
    size_t mark = w->s->held_count;
    JSValueConst target = kind_unwrap(engine_kinds(w->s->engine), value);
    if (!JS_IsObject(value)) {
        walk_primitive(w, out, value);
    } else if (!(w->options.custom && add_custom(w, out, value, target, level)) &&
               !add_circular(w, out, target)) {
        add_object(w, out, target, level);
    }
    scope_rewind(w->s, mark);
}

void inspect_value(scope *s, strbuf *out, JSValueConst value, const inspect_options *options) {
    walk w = {
        .s = s, .options = options ? *options : *inspect_defaults(s), .numbered = JS_UNDEFINED};
    walk_value(&w, out, value, 0);
    table_clear(&w.numbers);
    scope_take(s, &w.numbered);
}

const char *scope_inspect(scope *s, JSValueConst value, const inspect_options *options) {
    strbuf *text = scope_buffer(s);
    inspect_value(s, text, value, options);
    return s->failed ? "" : strbuf_text(text);
}
