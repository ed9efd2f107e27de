// What an object is called: its constructor and tag, and the labels of functions and boxed values.
#include <ctype.h>
#include <string.h>

#include "app/model/script/console/walk.h"

static bool is_instance(walk *w, JSValueConst value, JSValueConst constructor) {
    JSValueConst wanted = walk_get(w, constructor, "prototype");
    JSValueConst proto = walk_prototype(w, value);
    for (int steps = 0; JS_IsObject(proto) && !JS_StrictEq(w->ctx, proto, wanted); steps++) {
        proto = steps < WALK_MAX_NESTING ? walk_prototype(w, proto) : JS_NULL;
    }
    return JS_IsObject(proto);
}

// The first named constructor along the prototype chain that could have made the value.
static bool find_constructor(walk *w, JSValueConst value, strbuf *name) {
    JSValueConst holder = value;
    for (int steps = 0; JS_IsObject(holder) && !name->length && steps < WALK_MAX_NESTING; steps++) {
        JSPropertyDescriptor found;
        if (walk_own(w, holder, w->inspector->constructor, &found)) {
            if (JS_IsFunction(w->ctx, found.value) && is_instance(w, value, found.value)) {
                walk_add_text(w, name, walk_get_atom(w, found.value, w->inspector->name));
            } else if (steps > 0 && JS_IsObject(found.getter) &&
                       kind_of(w->kinds, value) == KIND_PROMISE) {
                strbuf_add(name, "Promise"); // the host watches `await` through this accessor
            }
        }
        holder = walk_prototype(w, holder);
    }
    return name->length > 0;
}

void outline_identify(walk *w, outline *o) {
    o->has_constructor = find_constructor(w, o->value, &o->constructor);
    JSValueConst proto = o->has_constructor ? JS_NULL : walk_prototype(w, o->value);
    if (JS_IsObject(proto)) {
        o->has_constructor = true;
        inspect_options brief = w->options;
        brief.custom = false;
        brief.depth = -1;
        strbuf_add(&o->constructor, "Object <");
        if (brief.depth == w->options.depth) {
            strbuf_add(&o->constructor, "Complex prototype");
        } else {
            w->failed = w->failed || !inspect_value(w->inspector, &o->constructor, proto, &brief);
        }
        strbuf_add(&o->constructor, ">");
    }

    JSValueConst tag = walk_get_atom(w, o->value, w->inspector->tag);
    JSPropertyDescriptor own;
    bool is_listed = false; // among the properties
    if (JS_IsString(tag) && walk_own(w, o->value, w->inspector->tag, &own)) {
        is_listed = w->options.show_hidden || (own.flags & JS_PROP_ENUMERABLE);
    }
    if (JS_IsString(tag) && !is_listed) {
        walk_add_text(w, &o->tag, tag);
    }
}

void outline_prefix(const outline *o, strbuf *out, const char *fallback, const char *size) {
    const char *tag = strbuf_text(&o->tag);
    bool tag_is_news = o->tag.length > 0;
    if (o->has_constructor) {
        strbuf_join(out, &o->constructor);
        strbuf_add(out, size);
        strbuf_add(out, " ");
        const char *within = strstr(strbuf_text(&o->constructor), tag);
        const char *after = within ? within + strlen(tag) : "?";
        tag_is_news &= *after && !isupper((unsigned char)*after);
    } else {
        strbuf_printf(out, "[%s%s: null prototype] ", fallback, size);
        tag_is_news &= strcmp(tag, fallback) != 0;
    }
    if (tag_is_news) {
        strbuf_printf(out, "[%s] ", tag);
    }
}

static void add_tag(const outline *o, strbuf *out) {
    if (o->tag.length > 0 && !strbuf_is(&o->constructor, o->tag.data)) {
        strbuf_printf(out, " [%s]", o->tag.data);
    }
}

static bool is_class(walk *w, JSValueConst function) {
    if (w->failed || !JS_IsConstructor(w->ctx, function)) {
        return false;
    }
    strbuf source = {0};
    walk_add_text(w, &source, walk_call(w, function, "toString"));
    bool found = starts_with(strbuf_text(&source), "class");
    strbuf_free(&source);
    return found;
}

static void label_class(walk *w, outline *o, const strbuf *name) {
    bool is_named = name->length > 0 && walk_has_own(w, o->value, w->inspector->name);
    strbuf_printf(&o->base, "[class %s", is_named ? name->data : "(anonymous)");
    if (o->has_constructor && !strbuf_is(&o->constructor, "Function")) {
        strbuf_printf(&o->base, " [%s]", strbuf_text(&o->constructor));
    }
    add_tag(o, &o->base);
    JSValueConst parent = walk_prototype(w, o->value);
    JSValueConst parent_name = walk_get_atom(w, parent, w->inspector->name);
    if (!o->has_constructor) {
        strbuf_add(&o->base, " extends [null prototype]");
    } else if (JS_ToBool(w->ctx, parent_name) > 0) {
        strbuf_add(&o->base, " extends ");
        walk_add_text(w, &o->base, parent_name);
    }
    strbuf_add(&o->base, "]");
}

void outline_function(walk *w, outline *o) {
    static const char *const types[KIND_PROXY + 1] = {
        [KIND_ASYNC_FUNCTION] = "AsyncFunction",
        [KIND_GENERATOR_FUNCTION] = "GeneratorFunction",
        [KIND_ASYNC_GENERATOR_FUNCTION] = "AsyncGeneratorFunction"};
    const char *type = types[o->kind] ? types[o->kind] : "Function";
    strbuf name = {0};
    walk_add_text(w, &name, walk_get_atom(w, o->value, w->inspector->name));
    if (is_class(w, o->value)) {
        label_class(w, o, &name);
    } else {
        strbuf_printf(&o->base, "[%s%s%s%s]", type, o->has_constructor ? "" : " (null prototype)",
                      name.length > 0 ? ": " : " (anonymous)", strbuf_text(&name));
        if (o->has_constructor && !strbuf_is(&o->constructor, type)) {
            strbuf_printf(&o->base, " %s", strbuf_text(&o->constructor));
        }
        add_tag(o, &o->base);
    }
    strbuf_free(&name);
}

static const char *type_of_boxed(JSValueConst inner) {
    if (JS_IsNumber(inner)) {
        return "Number";
    }
    if (JS_IsString(inner)) {
        return "String";
    }
    if (JS_IsBool(inner)) {
        return "Boolean";
    }
    return JS_IsSymbol(inner) ? "Symbol" : "BigInt";
}

void outline_boxed(walk *w, outline *o) {
    JSValueConst inner = walk_call(w, o->value, "valueOf");
    const char *type = type_of_boxed(inner);
    strbuf_printf(&o->base, "[%s", type);
    if (!strbuf_is(&o->constructor, type)) {
        strbuf_printf(&o->base, " (%s)",
                      o->has_constructor ? strbuf_text(&o->constructor) : "null prototype");
    }
    strbuf_add(&o->base, ": ");
    bool colors = w->options.colors;
    w->options.colors = false;
    walk_primitive(w, &o->base, inner);
    w->options.colors = colors;
    strbuf_add(&o->base, "]");
    add_tag(o, &o->base);
}
