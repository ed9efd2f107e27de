#include "app/model/script/node/modules/bytes.h"

#include <ctype.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "app/model/script/node/host/node.h"

enum { MAX_TEXT_BYTES = 256 << 20 };

static const struct {
    const char *name;
    encoding kind;
} names[] = {
    {"utf8", ENCODING_UTF8},      {"utf-8", ENCODING_UTF8},          {"hex", ENCODING_HEX},
    {"base64", ENCODING_BASE64},  {"base64url", ENCODING_BASE64URL}, {"latin1", ENCODING_LATIN1},
    {"binary", ENCODING_LATIN1},  {"ascii", ENCODING_ASCII},         {"utf16le", ENCODING_UTF16},
    {"utf-16le", ENCODING_UTF16}, {"ucs2", ENCODING_UTF16},          {"ucs-2", ENCODING_UTF16},
};

encoding encoding_find(scope *s, JSValueConst name) {
    const char *text = JS_IsString(name) && !s->failed ? JS_ToCString(s->js, name) : NULL;
    encoding kind = ENCODING_NONE;
    for (size_t i = 0; text && kind == ENCODING_NONE && i < LL_COUNT(names); i++) {
        bool is_it = (text[0] | 0x20) == names[i].name[0] && strcasecmp(text, names[i].name) == 0;
        kind = is_it ? names[i].kind : kind;
    }
    JS_FreeCString(s->js, text);
    return kind;
}

encoding encoding_expect(scope *s, JSValueConst name) {
    encoding kind = encoding_find(s, name);
    if (kind == ENCODING_NONE && scope_truth(s, name) && !scope_is_string(s, name, "buffer")) {
        throw_error(s, TYPE_ERROR, "ERR_UNKNOWN_ENCODING", "Unknown encoding: %s",
                    scope_text(s, name, NULL));
    }
    return kind;
}

const char *encoding_name(encoding kind) {
    for (size_t i = 0; i < LL_COUNT(names); i++) {
        if (names[i].kind == kind) {
            return names[i].name;
        }
    }
    return "buffer";
}

// ---- From text. Each function writes at most two bytes for each that it reads, and three more.

static size_t from_utf8(uint8_t *out, const char *text, size_t length) {
    memcpy(out, text, length);
    utf8_replace_surrogates((char *)out, length);
    return length;
}

static size_t from_hex(uint8_t *out, const char *text) {
    size_t count = 0;
    for (; isxdigit((uint8_t)text[0]) && isxdigit((uint8_t)text[1]); text += 2) {
        out[count++] = (uint8_t)(OPENSSL_hexchar2int((uint8_t)text[0]) << 4 |
                                 OPENSSL_hexchar2int((uint8_t)text[1]));
    }
    return count;
}

// Node takes both alphabets, and skips whatever is in neither.
static size_t from_base64(uint8_t *out, const char *text, size_t length) {
    uint8_t *digits = ll_alloc(length + 4, 1);
    size_t count = 0;
    for (size_t i = 0; i < length && text[i] != '='; i++) {
        if (text[i] == '-' || text[i] == '_') {
            digits[count++] = text[i] == '-' ? '+' : '/';
        } else if (text[i] == '+' || text[i] == '/' || isalnum((uint8_t)text[i])) {
            digits[count++] = (uint8_t)text[i];
        }
    }
    memset(digits + count, 'A', 3);
    EVP_DecodeBlock(out, digits, (int)((count + 3) / 4 * 4));
    free(digits);
    return count * 3 / 4;
}

static size_t from_units(uint8_t *out, const char *text, size_t length, bool wide) {
    size_t count = 0;
    for (size_t at = 0; at < length;) {
        uint32_t unit = strbuf_next(text, &at);
        out[count++] = (uint8_t)unit;
        if (wide) {
            out[count++] = (uint8_t)(unit >> 8);
        }
    }
    return count;
}

static bytes encode(scope *s, JSValueConst string, encoding kind, bytes none) {
    size_t length = 0;
    bool by_units = kind >= ENCODING_LATIN1;
    const char *text = JS_ToCStringLen2(s->js, &length, string, by_units);
    if (!text) {
        s->failed = true;
        return none;
    }
    bytes room = {scope_own(s, ll_alloc(length + 3, kind == ENCODING_UTF16 ? 2 : 1)), 0};
    if (kind <= ENCODING_UTF8) {
        room.length = from_utf8(room.data, text, length);
    } else if (kind == ENCODING_HEX) {
        room.length = from_hex(room.data, text);
    } else if (by_units) {
        room.length = from_units(room.data, text, length, kind == ENCODING_UTF16);
    } else {
        room.length = from_base64(room.data, text, length);
    }
    JS_FreeCString(s->js, text);
    return room;
}

bool bytes_are(const scope *s, JSValueConst value) {
    value_kind kind = scope_kind(s, value);
    return kind >= KIND_ARRAY_BUFFER && kind <= KIND_DATA_VIEW;
}

bytes bytes_of(scope *s, JSValueConst value, encoding kind, const char *name) {
    bytes none = {(uint8_t *)s, 0};
    // Building it may run script, which must not happen while bytes are out.
    buffer_constructor(s);
    if (s->failed) {
        return none;
    }
    if (JS_IsString(value)) {
        return encode(s, value, kind, none);
    }
    if (!bytes_are(s, value)) {
        throw_type_error(s, name,
                         "of type string or an instance of Buffer, TypedArray, or DataView", value);
        return none;
    }
    bytes found = none;
    found.data = idl_bytes(s, value, &found.length);
    return found;
}

// ---- To text

static size_t to_base64(char *out, bytes from, bool for_urls) {
    size_t length = (size_t)EVP_EncodeBlock((uint8_t *)out, from.data, (int)from.length);
    for (char *at = out; for_urls && (at = strpbrk(at, "+/"));) {
        *at = *at == '+' ? '-' : '_';
    }
    return for_urls ? strcspn(out, "=") : length;
}

static size_t to_hex(char *out, bytes from) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < from.length; i++) {
        out[2 * i] = digits[from.data[i] >> 4];
        out[2 * i + 1] = digits[from.data[i] & 15];
    }
    return 2 * from.length;
}

// Each code unit is written as UTF-8 by itself, and the engine pairs the surrogates again.
static size_t to_units(char *out, bytes from, encoding kind) {
    size_t count = 0;
    size_t step = kind == ENCODING_UTF16 ? 2 : 1;
    for (size_t i = 0; i + step <= from.length; i += step) {
        unsigned unit = from.data[i] & (kind == ENCODING_ASCII ? 0x7fU : 0xffU);
        unit |= step == 2 ? (unsigned)from.data[i + 1] << 8 : 0;
        count += (size_t)utf8proc_encode_char((int32_t)unit, (uint8_t *)out + count);
    }
    return count;
}

JSValueConst bytes_to_string(scope *s, bytes from, encoding kind) {
    if (from.length > MAX_TEXT_BYTES) {
        throw_error(s, PLAIN_ERROR, "ERR_STRING_TOO_LONG", "Cannot create a string that long");
    }
    if (s->failed) {
        return JS_UNDEFINED;
    }
    if (kind <= ENCODING_UTF8) {
        return scope_decode(s, from.data, from.length);
    }
    char *text = js_malloc(s->js, 2 * from.length + 8);
    if (!text) {
        return scope_hold(s, JS_EXCEPTION);
    }
    size_t length = 0;
    if (kind == ENCODING_HEX) {
        length = to_hex(text, from);
    } else if (kind >= ENCODING_LATIN1) {
        length = to_units(text, from, kind);
    } else {
        length = to_base64(text, from, kind == ENCODING_BASE64URL);
    }
    JSValueConst string = scope_hold(s, JS_NewStringLen(s->js, text, length));
    js_free(s->js, text);
    return string;
}

size_t bytes_incomplete_tail(bytes text, encoding kind) {
    const uint8_t *end = text.data + text.length;
    if (kind == ENCODING_BASE64 || kind == ENCODING_BASE64URL) {
        return text.length % 3;
    }
    if (kind == ENCODING_UTF16) {
        size_t odd = text.length % 2;
        return text.length >= 2 && (*(end - odd - 1) & 0xfc) == 0xd8 ? odd + 2 : odd;
    }
    for (size_t back = 1; kind == ENCODING_UTF8 && back <= 3 && back <= text.length; back++) {
        utf8_state state = UTF8_WHOLE;
        if (utf8_step(end - back, back, &state) == back && state == UTF8_CUT_SHORT) {
            return back;
        }
    }
    return 0;
}

JSValueConst decoder_write(scope *s, decoder *self, JSValueConst chunk) {
    if (JS_IsString(chunk)) {
        return chunk;
    }
    if (self->pending_count > 0) {
        JSValueConst pending = buffer_copy_of(s, self->pending, self->pending_count);
        chunk = buffer_concat(s, scope_array(s, ARGS(pending, chunk)), JS_UNDEFINED);
    }
    bytes text = bytes_of(s, chunk, ENCODING_NONE, "buf");
    self->pending_count = bytes_incomplete_tail(text, self->kind);
    text.length -= self->pending_count;
    memcpy(self->pending, text.data + text.length, self->pending_count);
    return bytes_to_string(s, text, self->kind);
}

JSValueConst decoder_end(scope *s, decoder *self) {
    bytes rest = {self->pending, self->pending_count};
    self->pending_count = 0;
    return bytes_to_string(s, rest, self->kind);
}
