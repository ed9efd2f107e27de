#include "app/base/base64.h"

bool base64_decode(strbuf *out, const char *text, size_t length) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256] = {0}; // 1 more than each digit's
    for (uint8_t i = 0; i < 64; i++) {
        values[(uint8_t)digits[i]] = i + 1;
    }
    while (length > 0 && text[length - 1] == '=') {
        length--;
    }
    char bytes[4096];
    size_t count = 0;
    uint32_t bits = 0;
    for (size_t i = 0; i < length; i++) {
        uint32_t value = values[(uint8_t)text[i]];
        if (value == 0) {
            return false;
        }
        bits = bits << 6 | (value - 1);
        if (i % 4 > 0) {
            bytes[count++] = (char)(bits >> (6 - 2 * (i % 4)));
        }
        if (count == sizeof bytes) {
            strbuf_append(out, bytes, count);
            count = 0;
        }
    }
    strbuf_append(out, bytes, count);
    return true;
}
