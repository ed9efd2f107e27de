#include "app/model/script/bind/names.h"

#include <string.h>

JSAtom names_literal(name_cache *self, JSContext *js, const char *text) {
    JSAtom atom = (JSAtom)(uintptr_t)table_get(&self->literals, (uintptr_t)text);
    if (atom == JS_ATOM_NULL && (atom = JS_NewAtom(js, text)) != JS_ATOM_NULL) {
        // NOLINTNEXTLINE(*-int-to-ptr)
        table_put(&self->literals, (uintptr_t)text, (void *)(uintptr_t)atom);
    }
    return atom;
}

// A name's place goes by its address, and its text says whether it is still the same.
JSAtom names_atom(name_cache *self, JSContext *js, const char *text) {
    size_t place = (size_t)((uintptr_t)text * UINT64_C(0x9e3779b97f4a7c15) >> 32) % NAMES_KEPT;
    JSAtom *atom = &self->kept[place].atom;
    if (*atom == JS_ATOM_NULL || strcmp(self->kept[place].text, text) != 0) {
        size_t size = strlen(text) + 1;
        if (size > NAME_SIZE) {
            return JS_NewAtom(js, text);
        }
        JS_FreeAtom(js, *atom);
        *atom = JS_NewAtom(js, text);
        memcpy(self->kept[place].text, text, size);
    }
    return JS_DupAtom(js, *atom);
}

void names_clear(name_cache *self, JSContext *js) {
    for (size_t i = 0; i < self->literals.capacity; i++) {
        JS_FreeAtom(js, (JSAtom)(uintptr_t)self->literals.slots[i].value);
    }
    table_clear(&self->literals);
    for (size_t place = 0; place < NAMES_KEPT; place++) {
        JS_FreeAtom(js, self->kept[place].atom);
        self->kept[place].atom = JS_ATOM_NULL;
    }
}
