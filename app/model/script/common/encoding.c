// Text and bytes: TextEncoder, TextDecoder for UTF-8, atob and btoa.
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/model/script/common/common.h"
#include "loop/memory.h"

static JSValue get_encoding(const bind_call *call) {
    return JS_NewString(call->js, "utf-8");
}

static JSValue encode(const bind_call *call) {
    strbuf text = {0};
    size_t length = 0;
    const char *given = call->count && !JS_IsUndefined(call->arguments[0])
                            ? JS_ToCStringLen(call->js, &length, call->arguments[0])
                            : NULL;
    if (!given && !JS_IsUndefined(bind_argument(call, 0))) {
        return JS_EXCEPTION;
    }
    strbuf_append(&text, given ? given : "", length);
    JS_FreeCString(call->js, given);
    utf8_replace_surrogates(text.data, text.length);
    JSValue bytes = bind_new_bytes(call->js, text.data, text.length);
    strbuf_free(&text);
    return bytes;
}

const bind_class text_encoder_class = {
    .name = "TextEncoder",
    .construct = bind_nothing,
    .members = (const bind_member[]){BIND_GETTER("encoding", get_encoding),
                                     BIND_METHOD("encode", 0, encode),
                                     {0}},
    .unmodelled = "encodeInto",
};

typedef struct {
    bind_object object;
    bool fatal;
    bool keeps_mark;
    bool begun;
    char unfinished[4]; // the start of a character, from the last chunk of a stream
} text_decoder;

static JSValue construct_decoder(const bind_call *call) {
    text_decoder *self = call->data;
    char *label = JS_IsUndefined(bind_argument(call, 0))
                      ? ll_strdup("utf-8")
                      : bind_string(call->js, call->arguments[0]);
    bool done = label &&
                bind_bool_option(call->js, bind_argument(call, 1), "fatal", &self->fatal) &&
                bind_bool_option(call->js, bind_argument(call, 1), "ignoreBOM", &self->keeps_mark);
    if (done && strcasecmp(label, "utf-8") != 0 && strcasecmp(label, "utf8") != 0) {
        bind_unmodelled(call->engine, "A TextDecoder for anything but UTF-8");
        done = false;
    }
    free(label);
    return done ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue decode(const bind_call *call) {
    text_decoder *self = call->data;
    bool stream = false;
    size_t length = 0;
    if (!bind_bool_option(call->js, bind_argument(call, 1), "stream", &stream)) {
        return JS_EXCEPTION;
    }
    const void *bytes = JS_IsUndefined(bind_argument(call, 0))
                            ? (const void *)""
                            : bind_bytes(call->engine, call->arguments[0], &length);
    if (!bytes) {
        return JS_EXCEPTION;
    }
    strbuf all = {0};
    strbuf_add(&all, self->unfinished);
    strbuf_append(&all, bytes, length);
    const char *text = strbuf_text(&all);
    bool malformed = false;
    size_t end = 0;
    while (end < all.length) {
        utf8_state state;
        size_t step = bind_utf8_step((const uint8_t *)text + end, all.length - end, &state);
        if (state == UTF8_CUT_SHORT && stream) {
            break;
        }
        malformed |= state != UTF8_WHOLE;
        end += step;
    }
    snprintf(self->unfinished, sizeof self->unfinished, "%s", text + end);
    size_t mark =
        !self->begun && !self->keeps_mark && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    self->begun = stream && (self->begun || end > 0);
    JSValue result = malformed && self->fatal
                         ? JS_ThrowTypeError(call->js, "The encoded data was not valid.")
                         : bind_decode(call->js, text + mark, end - mark);
    strbuf_free(&all);
    return result;
}

static const bind_member decoder_members[] = {
    BIND_GETTER("encoding", get_encoding),
    BIND_FIELD("fatal", text_decoder, fatal),
    BIND_FIELD("ignoreBOM", text_decoder, keeps_mark),
    BIND_METHOD("decode", 0, decode),
    {0},
};

const bind_class text_decoder_class = {
    .name = "TextDecoder",
    .size = sizeof(text_decoder),
    .construct = construct_decoder,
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
    memset(packed + count, 'A', 3);
    unsigned char *bytes = ll_alloc(count + 4, 1);
    valid = valid && EVP_DecodeBlock(bytes, packed, (int)((count + 3) / 4 * 4)) >= 0;
    strbuf_append(out, (char *)bytes, valid ? count * 3 / 4 : 0);
    free(bytes);
    free(packed);
    return valid;
}

JSValue encoding_atob(const bind_call *call) {
    size_t length = 0;
    const char *text = JS_ToCStringLen(call->js, &length, call->arguments[0]);
    if (!text) {
        return JS_EXCEPTION;
    }
    strbuf bytes = {0};
    strbuf latin = {0};
    bool valid = encoding_from_base64(&bytes, text, length);
    for (size_t i = 0; i < bytes.length; i++) {
        uint8_t byte = (uint8_t)bytes.data[i];
        char wide[] = {(char)(0xc0 | byte >> 6), (char)(0x80 | (byte & 0x3f))};
        strbuf_append(&latin, byte < 0x80 ? &bytes.data[i] : wide, byte < 0x80 ? 1 : 2);
    }
    strbuf_free(&bytes);
    JS_FreeCString(call->js, text);
    if (!valid) {
        bind_throw(call->engine, "InvalidCharacterError",
                   "The string to be decoded is not correctly encoded.");
    }
    return inspect_result(call->js, &latin, valid);
}

JSValue encoding_btoa(const bind_call *call) {
    size_t length = 0;
    const char *text = JS_ToCStringLen(call->js, &length, call->arguments[0]);
    if (!text) {
        return JS_EXCEPTION;
    }
    unsigned char *bytes = ll_alloc(length, 1);
    size_t count = 0;
    uint32_t character = 0;
    for (size_t at = 0; at < length && character <= 0xff;) {
        character = strbuf_next(text, &at);
        bytes[count++] = (unsigned char)character;
    }
    unsigned char *packed = ll_alloc(count / 3 * 4 + 5, 1);
    EVP_EncodeBlock(packed, bytes, (int)count);
    JSValue result =
        character <= 0xff
            ? JS_NewString(call->js, (char *)packed)
            : bind_throw(call->engine, "InvalidCharacterError",
                         "The string contains characters outside of the Latin1 range.");
    free(packed);
    free(bytes);
    JS_FreeCString(call->js, text);
    return result;
}
