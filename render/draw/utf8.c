#include "render/draw/utf8.h"

#include <assert.h>
#include <utf8proc.h>

enum { REPLACEMENT = 0xfffd };

static int32_t decode(const char **text, const char *end) {
    assert(*text < end);
    int32_t code = 0;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*text, end - *text, &code);
    *text += length > 0 ? length : 1;
    return length > 0 ? code : REPLACEMENT;
}

uint32_t utf8_next_printable(const char **text, const char *end) {
    int32_t code = decode(text, end);
    utf8proc_category_t category = utf8proc_category(code);
    if ((code >= '\t' && code <= '\r') || category == UTF8PROC_CATEGORY_ZL ||
        category == UTF8PROC_CATEGORY_ZP) {
        return ' ';
    }
    if (category == UTF8PROC_CATEGORY_CC || code == 0xfffe || code == 0xffff) {
        return REPLACEMENT;
    }
    return (uint32_t)code;
}

size_t utf8_character_start(const char *text, size_t index) {
    while (index > 0 && utf8proc_utf8class[(uint8_t)text[index]] == 0) {
        index--;
    }
    return index;
}

size_t utf8_grapheme_length(const char *text, size_t length) {
    const char *end = text + length;
    const char *at = text;
    int32_t state = 0;
    int32_t before = decode(&at, end);
    for (const char *next = at; at < end; at = next) {
        int32_t code = decode(&next, end);
        if (utf8proc_grapheme_break_stateful(before, code, &state)) {
            break;
        }
        before = code;
    }
    return (size_t)(at - text);
}

bool utf8_is_right_to_left(const char *text, size_t length) {
    for (const char *at = text; at < text + length;) {
        int kind = utf8proc_get_property(decode(&at, text + length))->bidi_class;
        if (kind == UTF8PROC_BIDI_CLASS_R || kind == UTF8PROC_BIDI_CLASS_AL) {
            return true;
        }
        if (kind == UTF8PROC_BIDI_CLASS_L) {
            return false;
        }
    }
    return false;
}
