#include "app/base/json_text.h"

#include <jansson.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "loop/memory.h"

// Beyond this, microseconds would not fit in an ll_time with room to add two.
#define LARGEST_NUMBER 4e15

const char *json_text_skip_space(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) {
        at++;
    }
    return at;
}

static inline const char *skip_string(const char *opening, const char *end) {
    for (const char *at = opening + 1; (at = memchr(at, '"', (size_t)(end - at))); at++) {
        const char *before = at - 1;
        while (*before == '\\') {
            before--;
        }
        if ((at - before) % 2 == 1) { // an even number of backslashes
            return at + 1;
        }
    }
    return NULL;
}

static const char *skip_nested(const char *at, const char *end, size_t most_depth) {
    enum { OTHER, QUOTE, OPENING, CLOSING };
    static const uint8_t kinds[256] = {
        ['"'] = QUOTE, ['{'] = OPENING, ['['] = OPENING, ['}'] = CLOSING, [']'] = CLOSING};
    for (size_t depth = 0; at && at < end;) {
        uint8_t kind = kinds[(uint8_t)*at];
        if (kind == QUOTE) {
            at = skip_string(at, end);
            continue;
        }
        at++;
        if (kind == OPENING && ++depth > most_depth) {
            break;
        }
        if (kind == CLOSING && --depth == 0) {
            return at;
        }
    }
    return NULL;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || c == '.' || c == '-' || c == '+' || c == 'E';
}

const char *json_text_skip(const char *at, const char *end, size_t depth) {
    if (at == end) {
        return NULL;
    }
    if (*at == '"') {
        return skip_string(at, end);
    }
    if (*at == '{' || *at == '[') {
        return skip_nested(at, end, depth);
    }
    if (!is_digit(*at) && *at != '-' && *at != 't' && *at != 'f' && *at != 'n') {
        return at;
    }
    while (at < end && is_in_word(*at)) {
        at++;
    }
    return at < end ? at : NULL;
}

static json_cursor enter(json_text text, char opening, char closing) {
    if (text.length < 2 || text.start[0] != opening) {
        return (json_cursor){0};
    }
    json_cursor cursor = {.end = text.start + text.length};
    cursor.at = json_text_skip_space(text.start + 1, cursor.end);
    cursor.closed = cursor.at < cursor.end && *cursor.at == closing;
    cursor.at += cursor.closed;
    return cursor;
}

json_cursor json_members(json_text object) {
    return enter(object, '{', '}');
}

json_cursor json_items(json_text array) {
    return enter(array, '[', ']');
}

// Takes a value and the character after it, which it returns; 0 if there is no such pair.
static inline char take(json_cursor *cursor, json_text *value) {
    const char *start = json_text_skip_space(cursor->at, cursor->end);
    const char *end = json_text_skip(start, cursor->end, JSON_TEXT_DEPTH);
    if (!end || end == start) {
        return '\0';
    }
    *value = (json_text){start, (size_t)(end - start)};
    cursor->at = json_text_skip_space(end, cursor->end);
    return (char)(cursor->at < cursor->end ? *cursor->at++ : '\0');
}

static inline bool take_value(json_cursor *cursor, char closing) {
    char after = take(cursor, &cursor->value);
    cursor->closed = after == closing;
    return cursor->closed || after == ',';
}

bool json_next_member(json_cursor *cursor) {
    return !cursor->closed && take(cursor, &cursor->key) == ':' && take_value(cursor, '}');
}

bool json_next_item(json_cursor *cursor) {
    return !cursor->closed && take_value(cursor, ']');
}

json_text json_member(json_text object, const char *key) {
    for (json_cursor member = json_members(object); json_next_member(&member);) {
        if (json_text_is(member.key, key)) {
            return member.value;
        }
    }
    return (json_text){0};
}

double json_text_number(json_text text) {
    if (text.length > 2 && text.start[0] == '"') { // some writers quote their large numbers
        text = (json_text){text.start + 1, text.length - 2};
    }
    // Nearly all are short whole numbers, for which strtod() is slow.
    int64_t whole = 0;
    size_t digits = 0;
    for (; digits < text.length && digits < 15 && is_digit(text.start[digits]); digits++) {
        whole = whole * 10 + (text.start[digits] - '0');
    }
    if (digits == text.length) {
        return (double)whole;
    }
    if (digits == 0 && text.start[0] != '-') {
        return 0;
    }
    return fmax(-LARGEST_NUMBER, fmin(strtod(text.start, NULL), LARGEST_NUMBER));
}

char *json_text_string(json_text text) {
    if (text.length < 2 || text.start[0] != '"') {
        return ll_strdup("");
    }
    size_t plain = 1;
    while (plain < text.length && text.start[plain] != '\\' &&
           (signed char)text.start[plain] >= ' ') {
        plain++;
    }
    if (plain == text.length) {
        return ll_strndup(text.start + 1, text.length - 2);
    }
    json_t *string = json_loadb(text.start, text.length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    char *copy = ll_strdup(string ? json_string_value(string) : "");
    json_decref(string);
    return copy;
}
