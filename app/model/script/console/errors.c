// An error shows as its stack, under the name of its class.
#include <string.h>

#include "app/base/text.h"
#include "app/model/script/console/walk.h"

#define FRAME "    at "

// V8 starts a stack with "Name: message". QuickJS's own errors may have the frames alone.
static strbuf *read_stack(scope *s, JSValueConst error, const char *name, const char *message) {
    JSValueConst value = scope_get(s, error, "stack");
    const char *stack = JS_IsString(value) ? scope_text(s, value, NULL) : "";
    strbuf *out = scope_buffer(s);
    if (!*stack || starts_with(stack, FRAME)) {
        strbuf_printf(out, "%s%s%s%s", name, *name && *message ? ": " : "", message,
                      *stack ? "\n" : "");
    }
    size_t length = strlen(stack);
    strbuf_append(out, stack, length - (strstr(stack, FRAME) && stack[length - 1] == '\n'));
    return out;
}

static const char *read_part(scope *s, JSValueConst error, const char *key, const char *otherwise) {
    JSValueConst value = scope_get(s, error, key);
    return JS_IsUndefined(value) ? otherwise : scope_text(s, value, NULL);
}

// An error's own list of keys, without those that its stack has said, and with its causes.
static key_list choose_keys(const walk *w, const outline *o, bool says_name, bool says_message) {
    scope *s = w->s;
    JSAtom causes[] = {SCOPE_KEY(s, "cause"), SCOPE_KEY(s, "errors")};
    JSAtom *chosen = scope_own(s, ll_alloc(o->keys.count + LL_COUNT(causes), sizeof(JSAtom)));
    size_t count = 0;
    for (size_t i = 0; i < o->keys.count; i++) {
        JSAtom key = o->keys.items[i];
        bool is_said = key == SCOPE_KEY(s, "stack") || (says_name && key == SCOPE_KEY(s, "name")) ||
                       (says_message && key == SCOPE_KEY(s, "message"));
        if (!is_said || w->options.show_hidden) {
            chosen[count++] = key;
        }
    }
    for (size_t i = 0; i < LL_COUNT(causes) && !w->options.show_hidden; i++) {
        JSPropertyDescriptor found;
        if (scope_descriptor(s, o->value, causes[i], &found) &&
            !(found.flags & JS_PROP_ENUMERABLE)) {
            chosen[count++] = causes[i];
        }
    }
    return (key_list){chosen, count};
}

// A subclass that kept the name "Error" is shown under its own.
static void name_by_class(walk *w, const outline *o, strbuf *stack, const char *name) {
    size_t length = strlen(name);
    if (length >= 5 && strcmp(name + length - 5, "Error") == 0 &&
        starts_with(strbuf_text(stack), name) && strchr(":\n", stack->data[length])) {
        const char *label = outline_prefix(w, o, name, "");
        strbuf_splice(stack, 0, length,
                      strstr(label, name) ? label : scope_printf(w->s, "%s [%s]", label, name));
    }
}

void outline_error(walk *w, outline *o) {
    scope *s = w->s;
    engine_reword_error(s->engine, o->value);
    const char *name = read_part(s, o->value, "name", "Error");
    const char *message = read_part(s, o->value, "message", "");
    strbuf *stack = read_stack(s, o->value, name, message);
    o->keys =
        choose_keys(w, o, strstr(strbuf_text(stack), name), strstr(strbuf_text(stack), message));
    name_by_class(w, o, stack, name);

    bool has_frames = strstr(strbuf_text(stack), "\n" FRAME) != NULL;
    strbuf_add(&o->base, has_frames ? "" : "[");
    strbuf_add_indented(&o->base, stack, w->indent);
    strbuf_add(&o->base, has_frames ? "" : "]");
}
