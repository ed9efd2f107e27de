// An error shows as its stack, under the name of its class.
#include <string.h>

#include "app/model/script/console/walk.h"
#include "loop/memory.h"

#define FRAME "    at "

// Node writes a stack's first line when it is first read, so with the name that a subclass has set
// by then. Here that line is written as the error is made, and is dropped to be written afresh.
static void drop_early_heading(strbuf *stack, const strbuf *message) {
    const char *text = strbuf_text(stack);
    size_t name = strcspn(text, ": \n");
    strbuf rest = {0};
    strbuf_printf(&rest, "Error%s%s\n" FRAME, message->length > 0 ? ": " : "",
                  strbuf_text(message));
    size_t ending = strlen("Error");
    if (name >= ending && strncmp(text + name - ending, strbuf_text(&rest), rest.length) == 0) {
        strbuf_splice(stack, 0, name - ending + rest.length - strlen(FRAME), "");
    }
    strbuf_free(&rest);
}

// V8 starts a stack with "Name: message". QuickJS's own errors have the frames alone.
static void add_stack(walk *w, strbuf *out, JSValueConst error, const strbuf *name,
                      const strbuf *message) {
    JSValueConst value = walk_get(w, error, "stack");
    strbuf stack = {0};
    if (JS_IsString(value)) {
        walk_add_text(w, &stack, value);
    }
    drop_early_heading(&stack, message);
    if (stack.length == 0 || starts_with(stack.data, FRAME)) {
        strbuf_join(out, name);
        strbuf_add(out, name->length > 0 && message->length > 0 ? ": " : "");
        strbuf_join(out, message);
        strbuf_add(out, stack.length > 0 ? "\n" : "");
    }
    if (stack.length > 0 && stack.data[stack.length - 1] == '\n' && strstr(stack.data, FRAME)) {
        strbuf_truncate(&stack, stack.length - 1);
    }
    strbuf_join(out, &stack);
    strbuf_free(&stack);
}

static void read_part(walk *w, strbuf *out, JSValueConst error, const char *key,
                      const char *otherwise) {
    JSValueConst value = walk_get(w, error, key);
    if (JS_IsUndefined(value)) {
        strbuf_add(out, otherwise);
    } else {
        walk_add_text(w, out, value);
    }
}

static size_t find_key(const key_list *keys, JSAtom key) {
    size_t at = 0;
    while (at < keys->count && keys->items[at] != key) {
        at++;
    }
    return at;
}

static void hide_key(walk *w, key_list *keys, const char *name) {
    JSAtom key = JS_NewAtom(w->ctx, name);
    size_t at = find_key(keys, key);
    if (at < keys->count) {
        JS_FreeAtom(w->ctx, key);
        keys->count--;
        memmove(keys->items + at, keys->items + at + 1, (keys->count - at) * sizeof(JSAtom));
    }
    JS_FreeAtom(w->ctx, key);
}

static void show_key(walk *w, outline *o, const char *name) {
    JSAtom key = JS_NewAtom(w->ctx, name);
    key_list *keys = &o->keys;
    if (find_key(keys, key) == keys->count && walk_has_own(w, o->value, key)) {
        LL_PUSH(keys, JS_DupAtom(w->ctx, key));
    }
    JS_FreeAtom(w->ctx, key);
}

// A subclass that kept the name "Error" is shown under its own.
static void name_by_class(const outline *o, strbuf *stack, const strbuf *name) {
    size_t length = name->length;
    if (length < 5 || strcmp(name->data + length - 5, "Error") != 0 || stack->length < length ||
        memcmp(stack->data, name->data, length) != 0 || !strchr(":\n", stack->data[length])) {
        return;
    }
    strbuf label = {0};
    outline_prefix(o, &label, name->data, "");
    strbuf_truncate(&label, label.length - 1);
    if (!strstr(strbuf_text(&label), name->data)) {
        strbuf_printf(&label, " [%s]", name->data);
    }
    strbuf_splice(stack, 0, length, strbuf_text(&label));
    strbuf_free(&label);
}

void outline_error(walk *w, outline *o) {
    strbuf name = {0};
    strbuf message = {0};
    strbuf stack = {0};
    read_part(w, &name, o->value, "name", "Error");
    read_part(w, &message, o->value, "message", "");
    add_stack(w, &stack, o->value, &name, &message);
    if (!w->options.show_hidden) {
        hide_key(w, &o->keys, "stack");
        if (strstr(strbuf_text(&stack), strbuf_text(&name))) {
            hide_key(w, &o->keys, "name");
        }
        if (strstr(strbuf_text(&stack), strbuf_text(&message))) {
            hide_key(w, &o->keys, "message");
        }
    }
    show_key(w, o, "cause");
    show_key(w, o, "errors");
    name_by_class(o, &stack, &name);

    bool has_frames = strstr(strbuf_text(&stack), "\n" FRAME) != NULL;
    strbuf_add(&o->base, has_frames ? "" : "[");
    strbuf_add_indented(&o->base, &stack, w->indent);
    strbuf_add(&o->base, has_frames ? "" : "]");
    strbuf_free(&stack);
    strbuf_free(&message);
    strbuf_free(&name);
}
