#include "app/base/strbuf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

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

static bool is_surrogate(const char *bytes) {
    return (uint8_t)bytes[0] == 0xed && (uint8_t)bytes[1] >= 0xa0;
}

uint32_t strbuf_next(const char *bytes, size_t *at) {
    const uint8_t *start = (const uint8_t *)bytes + *at;
    if (is_surrogate(bytes + *at) && start[2]) { // which utf8proc refuses
        *at += 3;
        return 0xd000U | (start[1] & 0x3fU) << 6 | (start[2] & 0x3fU);
    }
    int32_t point = 0;
    utf8proc_ssize_t size = utf8proc_iterate(start, -1, &point);
    *at += size > 0 ? (size_t)size : 1;
    return size > 0 ? (uint32_t)point : 0xfffd;
}

static size_t units_of(uint32_t point) {
    return point > 0xffff ? 2 : 1;
}

static size_t columns_of(uint32_t point) {
    return (size_t)utf8proc_charwidth((int32_t)point);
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
    LL_PUSH(list, text);
}

void strbuf_list_free(strbuf_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        strbuf_free(&list->items[i]);
    }
    free(list->items);
    *list = (strbuf_list){0};
}

void utf8_replace_surrogates(char *text, size_t length) {
    const char *end = text + length;
    for (char *at = text; end - at > 2 && (at = memchr(at, 0xed, (size_t)(end - at - 2))); at++) {
        if (is_surrogate(at)) {
            memcpy(at, (const unsigned char[]){0xef, 0xbf, 0xbd}, 3);
        }
    }
}

// utf8proc says only whether a character is whole, so one that is not is tried with ends added.
static bool starts_character(const uint8_t *bytes, size_t length) {
    uint8_t completed[] = {0, bytes[0] == 0xe0 || bytes[0] == 0xf0 ? 0xa0 : 0x80, 0x80, 0x80};
    memcpy(completed, bytes, length);
    int32_t point = 0;
    return utf8proc_iterate(completed, sizeof completed, &point) > (utf8proc_ssize_t)length;
}

size_t utf8_step(const uint8_t *bytes, size_t length, utf8_state *state) {
    int32_t point = 0;
    utf8proc_ssize_t size =
        bytes[0] < 0x80 ? 1 : utf8proc_iterate(bytes, (utf8proc_ssize_t)length, &point);
    if (size > 0) {
        *state = UTF8_WHOLE;
        return (size_t)size;
    }
    size_t taken = 0;
    while (taken < length && taken < 3 && starts_character(bytes, taken + 1)) {
        taken++;
    }
    *state = taken == length ? UTF8_CUT_SHORT : UTF8_MALFORMED;
    return taken > 0 ? taken : 1;
}
