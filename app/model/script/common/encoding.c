// Text and bytes: TextEncoder, TextDecoder for UTF-8, atob and btoa.
#include <ctype.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "app/base/base64.h"
#include "app/base/word_list.h"
#include "app/model/script/common/common.h"
#include "loop/memory.h"

static JSValueConst get_encoding(scope *s) {
    return scope_string(s, "utf-8");
}

static JSValueConst encode(scope *s) {
    size_t length = 0;
    const char *text =
        JS_IsUndefined(scope_argument(s, 0)) ? "" : idl_utf8(s, s->arguments[0], &length);
    return scope_bytes(s, text, length);
}

static const bind_class text_encoder_class = {
    .name = "TextEncoder",
    .constructor = return_nothing,
    .members =
        (const bind_member[]){GETTER("encoding", get_encoding), METHOD("encode", encode), {0}},
};

typedef struct {
    bind_object object;
    bool fatal;
    bool keeps_mark;
    bool begun;
    char unfinished[4]; // the start of a character, from the last chunk of a stream
} text_decoder;

size_t encoding_mark_length(const char *text) {
    return starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
}

static JSValueConst construct_decoder(scope *s) {
    text_decoder *self = s->data;
    const char *given = JS_IsUndefined(scope_argument(s, 0)) ? "utf-8" : idl_string_argument(s, 0);
    char label[WORD_BYTES];
    word_list_next(&given, label);
    for (char *at = label; *at; at++) {
        *at = (char)tolower((uint8_t)*at);
    }
    self->fatal = idl_bool_option(s, scope_argument(s, 1), "fatal", false);
    self->keeps_mark = idl_bool_option(s, scope_argument(s, 1), "ignoreBOM", false);
    if (!word_list_has("utf-8 utf8 unicode-1-1-utf-8", label)) {
        throw_unmodelled(s, "A TextDecoder for anything but UTF-8");
    }
    return JS_UNDEFINED;
}

static JSValueConst decode(scope *s) {
    text_decoder *self = s->data;
    bool stream = idl_bool_option(s, scope_argument(s, 1), "stream", false);
    strbuf all = {0};
    strbuf_add(&all, self->unfinished);
    if (!JS_IsUndefined(scope_argument(s, 0))) {
        size_t length = 0;
        const uint8_t *bytes = idl_bytes(s, s->arguments[0], &length);
        strbuf_append(&all, (const char *)bytes, length);
    }
    scope_own(s, all.data);
    const char *text = strbuf_text(&all);
    size_t end = 0;
    while (end < all.length && !s->failed) {
        utf8_state state;
        size_t step = utf8_step((const uint8_t *)text + end, all.length - end, &state);
        if (state == UTF8_CUT_SHORT && stream) {
            break;
        }
        if (state != UTF8_WHOLE && self->fatal) {
            idl_throw(s, "The encoded data was not valid.");
        }
        end += step;
    }
    snprintf(self->unfinished, sizeof self->unfinished, "%s", s->failed ? "" : text + end);
    size_t mark = self->begun || self->keeps_mark || s->failed ? 0 : encoding_mark_length(text);
    self->begun = stream && (self->begun || end > 0);
    return scope_decode(s, text + mark, end - mark);
}

static const bind_member decoder_members[] = {
    GETTER("encoding", get_encoding),
    FIELD_GETTER("fatal", text_decoder, fatal),
    FIELD_GETTER("ignoreBOM", text_decoder, keeps_mark),
    METHOD("decode", decode),
    {0},
};

static const bind_class text_decoder_class = {
    .name = "TextDecoder",
    .size = sizeof(text_decoder),
    .constructor = construct_decoder,
    .members = decoder_members,
};

bool encoding_from_base64(strbuf *out, const char *text, size_t length) {
    unsigned char *packed = ll_alloc(length + 4, 1);
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        if (!text[i] || !strchr(" \t\n\f\r", text[i])) {
            packed[count++] = (unsigned char)text[i];
        }
    }
    for (size_t padding = count % 4 == 0 ? 2 : 0; padding && count && packed[count - 1] == '=';
         padding--) {
        count--;
    }
    bool valid = count % 4 != 1 && !memchr(packed, '=', count) && !memchr(packed, '-', count);
    valid = valid && base64_decode(out, (char *)packed, count);
    free(packed);
    return valid;
}

static JSValueConst from_base64(scope *s) {
    size_t length = 0;
    const char *text = idl_utf8(s, s->arguments[0], &length);
    strbuf bytes = {0};
    if (!encoding_from_base64(&bytes, text, length)) {
        idl_throw_dom(s, "InvalidCharacterError",
                      "The string to be decoded is not correctly encoded.");
    }
    scope_own(s, bytes.data);
    uint8_t *latin = scope_own(s, ll_alloc(bytes.length + 1, 2));
    size_t size = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        size += (size_t)utf8proc_encode_char((uint8_t)bytes.data[i], latin + size);
    }
    return scope_substring(s, (const char *)latin, size);
}

static JSValueConst to_base64(scope *s) {
    size_t length = 0;
    const char *text = idl_utf8(s, s->arguments[0], &length);
    unsigned char *bytes = scope_own(s, ll_alloc(length + 1, 1));
    size_t count = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character = strbuf_next(text, &at);
        if (character > UINT8_MAX) {
            return idl_throw_dom(
                s, "InvalidCharacterError",
                "The string to be encoded contains characters outside of the Latin1 range.");
        }
        bytes[count++] = (unsigned char)character;
    }
    unsigned char *packed = scope_own(s, ll_alloc(count / 3 * 4 + 5, 1));
    return scope_substring(s, (char *)packed, (size_t)EVP_EncodeBlock(packed, bytes, (int)count));
}

const bind_member encoding_api[] = {
    CLASS(&text_encoder_class),
    CLASS(&text_decoder_class),
    METHOD("atob", from_base64, .required = 1),
    METHOD("btoa", to_base64, .required = 1),
    {0},
};
