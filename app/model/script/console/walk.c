#include "app/model/script/console/walk.h"

#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

void walk_begin(walk *w, inspector *self, const inspect_options *options) {
    // `open` is large, and written before it is read.
    memset(w, 0, offsetof(walk, open));
    w->inspector = self;
    w->ctx = self->ctx;
    w->kinds = self->kinds;
    w->options = options ? *options : self->defaults;
    w->circular = NULL;
    w->circular_count = w->circular_capacity = 0;
}

bool walk_end(walk *w) {
    for (size_t i = 0; i < w->circular_count; i++) {
        JS_FreeValue(w->ctx, w->circular[i]);
    }
    walk_rewind(w, 0);
    free(w->held);
    free(w->circular);
    return !w->failed;
}

JSValueConst walk_hold(walk *w, JSValue value) {
    if (JS_IsException(value)) {
        w->failed = true;
        return JS_UNDEFINED;
    }
    if (JS_VALUE_HAS_REF_COUNT(value)) {
        LL_APPEND(w->held, w->held_count, w->held_capacity, value);
    }
    return value;
}

void walk_rewind(walk *w, size_t mark) {
    while (w->held_count > mark) {
        JS_FreeValue(w->ctx, w->held[--w->held_count]);
    }
}

JSValueConst walk_call(walk *w, JSValueConst object, const char *member) {
    return w->failed ? JS_UNDEFINED : walk_hold(w, kind_call(w->kinds, object, member));
}

static bool can_read(const walk *w, JSValueConst object) {
    return !w->failed && JS_IsObject(object);
}

JSValueConst walk_get(walk *w, JSValueConst object, const char *name) {
    return can_read(w, object) ? walk_hold(w, JS_GetPropertyStr(w->ctx, object, name))
                               : JS_UNDEFINED;
}

JSValueConst walk_get_atom(walk *w, JSValueConst object, JSAtom key) {
    return can_read(w, object) ? walk_hold(w, JS_GetProperty(w->ctx, object, key)) : JS_UNDEFINED;
}

JSValueConst walk_at(walk *w, JSValueConst object, uint32_t index) {
    return can_read(w, object) ? walk_hold(w, JS_GetPropertyUint32(w->ctx, object, index))
                               : JS_UNDEFINED;
}

JSValueConst walk_prototype(walk *w, JSValueConst object) {
    return can_read(w, object) ? walk_hold(w, JS_GetPrototype(w->ctx, object)) : JS_UNDEFINED;
}

bool walk_own(walk *w, JSValueConst object, JSAtom key, JSPropertyDescriptor *found) {
    int result = can_read(w, object) ? JS_GetOwnProperty(w->ctx, found, object, key) : 0;
    w->failed |= result < 0;
    if (result > 0 && found) {
        walk_hold(w, found->value);
        walk_hold(w, found->getter);
        walk_hold(w, found->setter);
    }
    return result > 0;
}

bool walk_has_own(walk *w, JSValueConst object, JSAtom key) {
    return walk_own(w, object, key, NULL);
}

void walk_add_text(walk *w, strbuf *out, JSValueConst value) {
    w->failed = w->failed || !inspect_string_of(w->ctx, out, value);
}

double walk_number(walk *w, JSValueConst value) {
    double number = 0;
    w->failed = w->failed || JS_ToFloat64(w->ctx, &number, value) < 0;
    return w->failed ? 0 : number;
}

key_list walk_keys(walk *w, JSValueConst object, int flags) {
    JSPropertyEnum *found = NULL;
    uint32_t count = 0;
    key_list keys = {0};
    if (!can_read(w, object)) {
        return keys;
    }
    if (JS_GetOwnPropertyNames(w->ctx, &found, &count, object, flags) < 0) {
        w->failed = true;
        return keys;
    }
    keys.items = ll_reserve(NULL, &keys.capacity, (size_t)count + 1, sizeof(JSAtom));
    for (; keys.count < count; keys.count++) {
        keys.items[keys.count] = found[keys.count].atom;
    }
    js_free(w->ctx, found);
    return keys;
}

void walk_free_keys(walk *w, key_list *keys) {
    for (size_t i = 0; i < keys->count; i++) {
        JS_FreeAtom(w->ctx, keys->items[i]);
    }
    free(keys->items);
    *keys = (key_list){0};
}

int64_t walk_index_of(walk *w, JSAtom key) {
    JSValueConst name = walk_hold(w, JS_AtomToValue(w->ctx, key));
    strbuf text = {0};
    walk_add_text(w, &text, name);
    const char *digits = strbuf_text(&text);
    bool canonical = text.length > 0 && text.length <= 10 &&
                     strspn(digits, "0123456789") == text.length &&
                     (digits[0] != '0' || text.length == 1);
    int64_t index = canonical ? strtoll(digits, NULL, 10) : -1;
    strbuf_free(&text);
    return index < UINT32_MAX ? index : -1;
}

void walk_styled(const walk *w, strbuf *out, walk_style style, const char *text) {
    if (w->options.colors && style != STYLE_PLAIN) {
        strbuf_printf(out, "\x1b[%dm%s\x1b[%dm", (int)style, text, style == STYLE_NULL ? 22 : 39);
    } else {
        strbuf_add(out, text);
    }
}
