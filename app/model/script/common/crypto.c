// `crypto`. It draws on Math.random()'s generator, so it repeats with the run and keeps no secret.
#include "app/model/script/common/common.h"

enum { MOST_RANDOM_BYTES = 65536 };

void crypto_add_uuid(engine *engine, strbuf *out) {
    for (const char *form = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx"; *form; form++) {
        unsigned digit = (unsigned)(engine_random(engine) >> 60);
        if (*form == 'x' || *form == 'y') {
            strbuf_printf(out, "%x", *form == 'x' ? digit : 8 | (digit & 3));
        } else {
            strbuf_append(out, form, 1);
        }
    }
}

static JSValueConst random_uuid(scope *s) {
    strbuf text = {0};
    crypto_add_uuid(s->engine, &text);
    return scope_string_from(s, &text);
}

static JSValueConst get_random_values(scope *s) {
    JSValueConst array = s->arguments[0];
    value_kind kind = scope_kind(s, array);
    const char *type = scope_text(s, scope_lookup(s, array, scope_symbol(s, "toStringTag")), NULL);
    if (kind != KIND_TYPED_ARRAY && kind != KIND_DATA_VIEW) {
        idl_throw(s, "parameter 1 is not of type 'ArrayBufferView'.");
    } else if (kind == KIND_DATA_VIEW || type[0] == 'F') {
        idl_throw_dom(s, "TypeMismatchError", "A %s is not an integer array.", type);
    }
    size_t length = 0;
    uint8_t *bytes = idl_bytes(s, array, &length);
    if (length > MOST_RANDOM_BYTES) {
        return idl_throw_dom(s, "QuotaExceededError", "At most 65536 bytes can be filled.");
    }
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (uint8_t)engine_random(s->engine);
    }
    return array;
}

static const bind_member members[] = {
    METHOD("randomUUID", random_uuid),
    METHOD("getRandomValues", get_random_values, .required = 1),
    {0},
};

static const bind_class crypto_class = {.name = "Crypto", .members = members};

const bind_member crypto_api[] = {CLASS(&crypto_class), INSTANCE("crypto", &crypto_class), {0}};
