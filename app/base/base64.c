#include "app/base/base64.h"

#include <openssl/evp.h>
#include <string.h>

enum { BLOCK_BYTES = 3 << 10, BLOCK_DIGITS = 4 << 10 };

bool base64_decode(strbuf *out, const char *text, size_t length) {
    while (length > 0 && text[length - 1] == '=') {
        length--;
    }
    for (size_t at = 0; at < length; at += BLOCK_DIGITS) {
        size_t count = length - at < BLOCK_DIGITS ? length - at : BLOCK_DIGITS;
        unsigned char digits[BLOCK_DIGITS + 3];
        memcpy(digits, text + at, count);
        memset(digits + count, 'A', 3); // libcrypto takes only whole groups of four
        unsigned char bytes[BLOCK_BYTES];
        size_t groups = (count + 3) / 4;
        if (EVP_DecodeBlock(bytes, digits, (int)groups * 4) != (int)groups * 3) {
            return false;
        }
        strbuf_append(out, (const char *)bytes, count * 3 / 4);
    }
    return true;
}

void base64_encode(strbuf *out, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += BLOCK_BYTES) {
        unsigned char digits[BLOCK_DIGITS + 1];
        size_t count = size - at < BLOCK_BYTES ? size - at : BLOCK_BYTES;
        int length = EVP_EncodeBlock(digits, (const unsigned char *)bytes + at, (int)count);
        strbuf_append(out, (const char *)digits, (size_t)length);
    }
}
