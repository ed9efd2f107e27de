// What an object is called: its constructor and tag, and the labels of functions and boxed values.
#include <ctype.h>
#include <string.h>

#include "app/base/text.h"
#include "app/model/script/console/walk.h"

static bool is_instance(scope *s, JSValueConst value, JSValueConst constructor) {
    JSValueConst wanted = scope_get(s, constructor, "prototype");
    JSValueConst proto = scope_prototype(s, value);
    for (int steps = 0; JS_IsObject(proto) && !scope_same(s, proto, wanted); steps++) {
        proto = steps < WALK_MAX_NESTING ? scope_prototype(s, proto) : JS_NULL;
    }
    return JS_IsObject(proto);
}

// The first named constructor along the prototype chain that could have made the value, or NULL.
static const char *find_constructor(scope *s, JSValueConst value) {
    JSValueConst holder = value;
    const char *name = "";
    for (int steps = 0; JS_IsObject(holder) && !*name && steps < WALK_MAX_NESTING; steps++) {
        JSPropertyDescriptor found;
        if (scope_descriptor(s, holder, SCOPE_KEY(s, "constructor"), &found)) {
            if (scope_is_function(s, found.value) && is_instance(s, value, found.value)) {
                name = scope_text(s, scope_get(s, found.value, "name"), NULL);
            } else if (steps > 0 && JS_IsObject(found.getter) &&
                       scope_kind(s, value) == KIND_PROMISE) {
                name = "Promise"; // the host watches `await` through this accessor
            }
        }
        holder = scope_prototype(s, holder);
    }
    return *name ? name : NULL;
}

void outline_identify(walk *w, outline *o) {
    scope *s = w->s;
    o->constructor = find_constructor(s, o->value);
    JSValueConst proto = o->constructor ? JS_NULL : scope_prototype(s, o->value);
    if (JS_IsObject(proto)) {
        inspect_options brief = w->options;
        brief.custom = false;
        brief.depth = -1;
        bool is_nested = brief.depth == w->options.depth;
        o->constructor = scope_printf(
            s, "Object <%s>", is_nested ? "Complex prototype" : scope_inspect(s, proto, &brief));
    }

    JSAtom key = scope_key(s, scope_symbol(s, "toStringTag"));
    JSValueConst tag = scope_get_key(s, o->value, key);
    JSPropertyDescriptor own;
    bool is_listed = JS_IsString(tag) && scope_descriptor(s, o->value, key, &own) &&
                     (w->options.show_hidden || (own.flags & JS_PROP_ENUMERABLE));
    o->tag = JS_IsString(tag) && !is_listed ? scope_text(s, tag, NULL) : "";
}

const char *outline_prefix(walk *w, const outline *o, const char *fallback, const char *size) {
    bool tag_is_news = *o->tag && strcmp(o->tag, fallback) != 0;
    if (o->constructor) {
        const char *within = strstr(o->constructor, o->tag);
        const char *after = within ? within + strlen(o->tag) : "?";
        tag_is_news = *o->tag && *after && !isupper((unsigned char)*after);
    }
    const char *name = o->constructor
                           ? scope_printf(w->s, "%s%s", o->constructor, size)
                           : scope_printf(w->s, "[%s%s: null prototype]", fallback, size);
    return tag_is_news ? scope_printf(w->s, "%s [%s]", name, o->tag) : name;
}

static void add_tag(outline *o) {
    if (*o->tag && !is_made_by(o, o->tag)) {
        strbuf_printf(&o->base, " [%s]", o->tag);
    }
}

static void label_class(scope *s, outline *o, const char *name) {
    bool is_named = *name && scope_descriptor(s, o->value, SCOPE_KEY(s, "name"), NULL);
    strbuf_printf(&o->base, "[class %s", is_named ? name : "(anonymous)");
    if (o->constructor && !is_made_by(o, "Function")) {
        strbuf_printf(&o->base, " [%s]", o->constructor);
    }
    add_tag(o);
    JSValueConst parent_name = scope_get(s, scope_prototype(s, o->value), "name");
    if (!o->constructor) {
        strbuf_add(&o->base, " extends [null prototype]");
    } else if (scope_truth(s, parent_name)) {
        strbuf_printf(&o->base, " extends %s", scope_text(s, parent_name, NULL));
    }
    strbuf_add(&o->base, "]");
}

void outline_function(walk *w, outline *o) {
    static const char *const types[KIND_PROXY + 1] = {
        [KIND_ASYNC_FUNCTION] = "AsyncFunction",
        [KIND_GENERATOR_FUNCTION] = "GeneratorFunction",
        [KIND_ASYNC_GENERATOR_FUNCTION] = "AsyncGeneratorFunction"};
    scope *s = w->s;
    const char *type = types[o->kind] ? types[o->kind] : "Function";
    const char *name = scope_text(s, scope_get(s, o->value, "name"), NULL);
    if (JS_IsConstructor(s->js, o->value) &&
        starts_with(scope_text(s, scope_call_original(s, o->value, "toString"), NULL), "class")) {
        label_class(s, o, name);
        return;
    }
    strbuf_printf(&o->base, "[%s%s%s%s]", type, o->constructor ? "" : " (null prototype)",
                  *name ? ": " : " (anonymous)", name);
    if (o->constructor && !is_made_by(o, type)) {
        strbuf_printf(&o->base, " %s", o->constructor);
    }
    add_tag(o);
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
    JSValueConst inner = scope_call_original(w->s, o->value, "valueOf");
    const char *type = type_of_boxed(inner);
    strbuf_printf(&o->base, "[%s", type);
    if (!is_made_by(o, type)) {
        strbuf_printf(&o->base, " (%s)", o->constructor ? o->constructor : "null prototype");
    }
    strbuf_add(&o->base, ": ");
    bool colors = w->options.colors;
    w->options.colors = false;
    walk_primitive(w, &o->base, inner);
    w->options.colors = colors;
    strbuf_add(&o->base, "]");
    add_tag(o);
}
