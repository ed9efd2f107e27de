// What an object holds apart from its properties: elements, entries, bytes, a promise's outcome.
#include <math.h>

#include "app/model/script/console/walk.h"

double outline_size(walk *w, const outline *o) {
    if (o->kind == KIND_ARRAY) {
        return scope_number(w->s, scope_get(w->s, o->value, "length"));
    }
    const char *accessor = o->kind == KIND_TYPED_ARRAY ? "length" : "size";
    return scope_number(w->s, scope_call_original(w->s, o->value, accessor));
}

static size_t shown_of(const walk *w, double size) {
    return (size_t)fmin(fmax(w->options.max_array_length, 0), size);
}

static void add_note(walk *w, outline *o, walk_style style, const char *format, double count) {
    strbuf entry = {0};
    walk_styled(w, &entry, style, scope_printf(w->s, format, count, count > 1 ? "s" : ""));
    strbuf_list_push(&o->entries, entry);
}

static void add_rest(walk *w, outline *o, double count) {
    if (count > 0) {
        add_note(w, o, STYLE_PLAIN, "... %.0f more item%s", count);
    }
}

// The first index from `from` on that has an element, or the length.
static double skip_holes(walk *w, const key_list *keys, size_t *cursor, double from,
                         double length) {
    for (; *cursor < keys->count; ++*cursor) {
        double index = (double)walk_index_of(w, keys->items[*cursor]);
        if (index < 0) {
            break;
        }
        if (index > from) {
            return fmin(index, length);
        }
    }
    return length;
}

static void add_elements(walk *w, outline *o) {
    double length = outline_size(w, o);
    size_t shown = shown_of(w, length);
    key_list keys = {0}; // only a sparse array needs them
    size_t cursor = 0;
    double next = 0;
    while (next < length && o->entries.count < shown && !w->s->failed) {
        JSAtom key = scope_key(w->s, number_value(next));
        if (scope_descriptor(w->s, o->value, key, NULL)) {
            walk_property(w, o, key, true);
            next++;
        } else {
            if (!keys.items) {
                keys = scope_own_keys(w->s, o->value, JS_GPN_STRING_MASK);
            }
            double end = skip_holes(w, &keys, &cursor, next, length);
            add_note(w, o, STYLE_ABSENT, "<%.0f empty item%s>", end - next);
            next = end;
        }
    }
    add_rest(w, o, length - next);
}

static void add_entries(walk *w, outline *o) {
    double size = outline_size(w, o);
    size_t shown = shown_of(w, size);
    JSValueConst entries = scope_entries(w->s, o->value, shown);
    for (uint32_t i = 0; i < shown && !w->s->failed; i++) {
        JSValueConst item = scope_at(w->s, entries, i);
        strbuf entry = {0};
        if (o->kind == KIND_MAP) {
            walk_inner(w, &entry, scope_get(w->s, item, "0"), o->level);
            strbuf_add(&entry, " => ");
            walk_inner(w, &entry, scope_get(w->s, item, "1"), o->level);
        } else {
            walk_inner(w, &entry, item, o->level);
        }
        strbuf_list_push(&o->entries, entry);
    }
    add_rest(w, o, size - (double)shown);
}

static void add_slot(walk *w, outline *o, const char *label, const char *accessor) {
    strbuf entry = {0};
    walk_styled(w, &entry, STYLE_STRING, label);
    strbuf_add(&entry, ": ");
    walk_inner(w, &entry, scope_call_original(w->s, o->value, accessor), o->level);
    strbuf_list_push(&o->entries, entry);
}

static void add_bytes(walk *w, outline *o) {
    size_t size = 0;
    strbuf entry = {0};
    const uint8_t *bytes = JS_GetArrayBuffer(w->s->js, &size, o->value);
    if (!bytes) {
        value_drop_exception(w->s->js);
        walk_styled(w, &entry, STYLE_SPECIAL, "(detached)");
    } else {
        size_t shown = shown_of(w, (double)size);
        walk_styled(w, &entry, STYLE_SPECIAL, "[Uint8Contents]");
        strbuf_add(&entry, ": <");
        inspect_bytes(&entry, bytes, size, shown);
        strbuf_add(&entry, ">");
    }
    strbuf_list_push(&o->entries, entry);
    add_slot(w, o, "[byteLength]", "byteLength");
}

void inspect_bytes(strbuf *out, const uint8_t *bytes, size_t size, size_t shown) {
    for (size_t i = 0; i < size && i < shown; i++) {
        strbuf_printf(out, i > 0 ? " %02x" : "%02x", bytes[i]);
    }
    if (size > shown) {
        strbuf_printf(out, " ... %zu more byte%s", size - shown, size - shown > 1 ? "s" : "");
    }
}

static void add_outcome(walk *w, outline *o) {
    JSPromiseStateEnum state = JS_PromiseState(w->s->js, o->value);
    strbuf entry = {0};
    if (state == JS_PROMISE_PENDING) {
        walk_styled(w, &entry, STYLE_SPECIAL, "<pending>");
    } else {
        if (state == JS_PROMISE_REJECTED) {
            walk_styled(w, &entry, STYLE_SPECIAL, "<rejected>");
            strbuf_add(&entry, " ");
        }
        walk_inner(w, &entry, scope_hold(w->s, JS_PromiseResult(w->s->js, o->value)), o->level);
    }
    strbuf_list_push(&o->entries, entry);
}

void outline_contents(walk *w, outline *o) {
    if (w->s->failed) {
        return;
    }
    switch (o->kind) {
    case KIND_ARRAY:
    case KIND_TYPED_ARRAY:
        add_elements(w, o);
        break;
    case KIND_MAP:
    case KIND_SET:
        add_entries(w, o);
        break;
    case KIND_ARRAY_BUFFER:
    case KIND_SHARED_ARRAY_BUFFER:
        add_bytes(w, o);
        break;
    case KIND_DATA_VIEW:
        add_slot(w, o, "[byteLength]", "byteLength");
        add_slot(w, o, "[byteOffset]", "byteOffset");
        add_slot(w, o, "[buffer]", "buffer");
        break;
    case KIND_PROMISE:
        add_outcome(w, o);
        break;
    // Looking into an iterator would use it up.
    case KIND_MAP_ITERATOR:
    case KIND_SET_ITERATOR:
    case KIND_WEAK_MAP:
    case KIND_WEAK_SET:
        add_note(w, o, STYLE_SPECIAL, "<items unknown>", 0);
        break;
    default:
        break;
    }
}
