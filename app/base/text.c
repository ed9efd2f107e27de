#include "app/base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <strings.h>
#include <utf8proc.h>

#include "loop/memory.h"

bool take_word(const char **text, const char *word, const char *separators) {
    size_t length = strlen(word);
    if (strncasecmp(*text, word, length) != 0 || !strchr(separators, (*text)[length])) {
        return false;
    }
    *text += length + strspn(*text + length, separators);
    return true;
}

const char *after_last(const char *text, const char *part) {
    const char *rest = NULL;
    for (const char *at = text; (at = strstr(at, part)); at += strlen(part)) {
        rest = at + strlen(part);
    }
    return rest;
}

size_t utf8_valid_length(const char *text) {
    size_t length = 0;
    while (text[length]) {
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text + length, -1, &(int32_t){0});
        if (size < 0) {
            break;
        }
        length += (size_t)size;
    }
    return length;
}

char *url_decode(const char *text, size_t *length) {
    char *bytes = ll_alloc(strlen(text) + 1, 1);
    size_t count = 0;
    while (*text) {
        if (text[0] == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2])) {
            bytes[count++] = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
            text += 3;
        } else {
            bytes[count++] = *text++;
        }
    }
    if (length) {
        *length = count;
    }
    return bytes;
}
