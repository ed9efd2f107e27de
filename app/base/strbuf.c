#include "app/base/strbuf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

void strbuf_free(strbuf *text) {
    free(text->data);
    *text = (strbuf){0};
}

const char *strbuf_text(const strbuf *text) {
    return text->data ? text->data : "";
}

void strbuf_truncate(strbuf *text, size_t length) {
    if (length < text->length) {
        text->length = length;
        text->data[length] = '\0';
    }
}

// Lengthens the text, and returns where the new bytes go.
static char *extend(strbuf *text, size_t length) {
    text->data = ll_reserve(text->data, &text->capacity, text->length + length + 1, 1);
    text->length += length;
    text->data[text->length] = '\0';
    return text->data + text->length - length;
}

void strbuf_append(strbuf *text, const char *bytes, size_t length) {
    if (length > 0) {
        memcpy(extend(text, length), bytes, length);
    }
}

void strbuf_add(strbuf *text, const char *more) {
    strbuf_append(text, more, strlen(more));
}

void strbuf_join(strbuf *text, const strbuf *more) {
    strbuf_append(text, more->data, more->length);
}

void strbuf_printf(strbuf *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length > 0) {
        va_start(arguments, format);
        vsnprintf(extend(text, (size_t)length), (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}

void strbuf_repeat(strbuf *text, const char *unit, size_t times) {
    size_t length = strlen(unit);
    for (size_t i = 0; i < times; i++) {
        strbuf_append(text, unit, length);
    }
}

void strbuf_add_indented(strbuf *text, const strbuf *lines, size_t spaces) {
    const char *rest = strbuf_text(lines);
    const char *end = rest + lines->length;
    const char *newline = NULL;
    while (spaces > 0 && (newline = memchr(rest, '\n', (size_t)(end - rest)))) {
        strbuf_append(text, rest, (size_t)(newline + 1 - rest));
        strbuf_repeat(text, " ", spaces);
        rest = newline + 1;
    }
    strbuf_append(text, rest, (size_t)(end - rest));
}

void strbuf_splice(strbuf *text, size_t at, size_t length, const char *with) {
    strbuf result = {0};
    strbuf_append(&result, strbuf_text(text), at);
    strbuf_add(&result, with);
    strbuf_append(&result, strbuf_text(text) + at + length, text->length - at - length);
    strbuf_free(text);
    *text = result;
}

bool strbuf_is(const strbuf *text, const char *other) {
    return strcmp(strbuf_text(text), other) == 0;
}

bool strbuf_has_newline(const strbuf *text) {
    return memchr(strbuf_text(text), '\n', text->length) != NULL;
}

uint32_t strbuf_next(const char *bytes, size_t *at) {
    uint32_t point = (uint8_t)bytes[(*at)++];
    if (point < 0xc0) {
        return point;
    }
    int more = point >= 0xf0 ? 3 : point >= 0xe0 ? 2 : 1;
    point &= 0x3fU >> more;
    for (; more > 0 && ((uint8_t)bytes[*at] & 0xc0) == 0x80; more--) {
        point = point << 6 | ((uint8_t)bytes[(*at)++] & 0x3fU);
    }
    return point;
}

static size_t units_of(uint32_t point) {
    return point > 0xffff ? 2 : 1;
}

// wcwidth() would make the output depend on the locale.
static size_t columns_of(uint32_t point) {
    static const struct {
        uint32_t first, last, columns;
    } ranges[] = {
        {0x0000, 0x001f, 0},   {0x007f, 0x009f, 0},   {0x0300, 0x036f, 0},   {0x1100, 0x115f, 2},
        {0x200b, 0x200f, 0},   {0x20d0, 0x20ff, 0},   {0x231a, 0x231b, 2},   {0x23e9, 0x23ec, 2},
        {0x23f0, 0x23f0, 2},   {0x23f3, 0x23f3, 2},   {0x26a1, 0x26a1, 2},   {0x26aa, 0x26ab, 2},
        {0x26d4, 0x26d4, 2},   {0x2705, 0x2705, 2},   {0x2728, 0x2728, 2},   {0x274c, 0x274c, 2},
        {0x2753, 0x2755, 2},   {0x2757, 0x2757, 2},   {0x2b50, 0x2b50, 2},   {0x2e80, 0xa4c6, 2},
        {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2},   {0xfe00, 0xfe0f, 0},   {0xfe30, 0xfe6b, 2},
        {0xff01, 0xff60, 2},   {0xffe0, 0xffe6, 2},   {0x1f300, 0x1f64f, 2}, {0x1f680, 0x1f6ff, 2},
        {0x1f7e0, 0x1f7eb, 2}, {0x1f90c, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
    };
    for (size_t i = 0; i < LL_COUNT(ranges) && point >= ranges[i].first; i++) {
        if (point <= ranges[i].last) {
            return ranges[i].columns;
        }
    }
    return 1;
}

static size_t measure(const strbuf *text, size_t (*size_of)(uint32_t point)) {
    size_t size = 0;
    for (size_t at = 0; at < text->length;) {
        if (text->data[at] == '\x1b' && text->data[at + 1] == '[') {
            size_t end = at + 2 + strspn(text->data + at + 2, "0123456789;");
            if (text->data[end] == 'm') {
                at = end + 1;
                continue;
            }
        }
        size += size_of(strbuf_next(text->data, &at));
    }
    return size;
}

size_t strbuf_units(const strbuf *text) {
    return measure(text, units_of);
}

size_t strbuf_columns(const strbuf *text) {
    return measure(text, columns_of);
}

void strbuf_list_push(strbuf_list *list, strbuf text) {
    list->items = ll_reserve(list->items, &list->capacity, list->count + 1, sizeof(strbuf));
    list->items[list->count++] = text;
}

void strbuf_list_free(strbuf_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        strbuf_free(&list->items[i]);
    }
    free(list->items);
    *list = (strbuf_list){0};
}

void utf8_replace_surrogates(char *text, size_t length) {
    for (size_t i = 0; i + 2 < length; i++) {
        if ((unsigned char)text[i] == 0xed && (unsigned char)text[i + 1] >= 0xa0) {
            memcpy(text + i, (const unsigned char[]){0xef, 0xbf, 0xbd}, 3);
        }
    }
}
