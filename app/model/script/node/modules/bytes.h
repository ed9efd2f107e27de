// Bytes, and the encodings that turn them into text and back.
#pragma once

#include "app/model/script/bind/bind.h"

typedef enum {
    ENCODING_NONE, // bytes stay bytes; where text is needed, UTF-8
    ENCODING_UTF8,
    ENCODING_HEX,
    ENCODING_BASE64,
    ENCODING_BASE64URL,
    ENCODING_LATIN1,
    ENCODING_ASCII,
    ENCODING_UTF16,
} encoding;

// Borrowed, and valid until script runs again. `data` is never NULL.
typedef struct {
    uint8_t *data;
    size_t length;
} bytes;

// ENCODING_NONE for an unknown name.
encoding encoding_find(scope *s, JSValueConst name);
// ENCODING_NONE for undefined, null and "buffer". An unknown name throws.
encoding encoding_expect(scope *s, JSValueConst name);
const char *encoding_name(encoding kind);

bool bytes_are(const scope *s, JSValueConst value);
// Of an ArrayBuffer or a view of one, or of a string in that encoding. Anything else throws.
bytes bytes_of(scope *s, JSValueConst value, encoding kind, const char *name);
JSValueConst bytes_to_string(scope *s, bytes from, encoding kind);

extern const bind_class buffer_class;
// Builds the module, if that has not been done.
JSValueConst buffer_constructor(scope *s);
// A Buffer of zeros. `room` may be NULL, and is empty if the scope has failed.
JSValueConst buffer_allocate(scope *s, size_t length, bytes *room);
JSValueConst buffer_copy_of(scope *s, const void *data, size_t length);
// A string in the encoding, or for ENCODING_NONE a Buffer.
JSValueConst buffer_or_string(scope *s, bytes from, encoding kind);
JSValueConst buffer_concat(scope *s, JSValueConst list, JSValueConst length);

// How many bytes at the end belong to something that is not complete yet.
size_t bytes_incomplete_tail(bytes text, encoding kind);

// Decodes text that comes in pieces, which may end in the middle of a character.
typedef struct {
    encoding kind;
    uint8_t pending[4];
    size_t pending_count;
} decoder;

JSValueConst decoder_write(scope *s, decoder *self, JSValueConst chunk);
JSValueConst decoder_end(scope *s, decoder *self);
