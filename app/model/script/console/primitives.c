// Strings in quotes, numbers, and the keys of properties.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/console/walk.h"

void walk_styled(const walk *w, strbuf *out, walk_style style, const char *text) {
    if (w->options.colors && style != STYLE_PLAIN) {
        strbuf_printf(out, "\x1b[%dm%s\x1b[%dm", (int)style, text, style == STYLE_NULL ? 22 : 39);
    } else {
        strbuf_add(out, text);
    }
}

static void add_escaped(strbuf *out, const char *text, size_t length, char quote) {
    static const char *const short_forms[] = {
        ['\b'] = "\\b", ['\t'] = "\\t", ['\n'] = "\\n", ['\f'] = "\\f", ['\r'] = "\\r"};
    size_t plain_from = 0;
    for (size_t at = 0; at < length;) {
        size_t start = at;
        uint32_t point = strbuf_next(text, &at);
        bool is_control = point < 32 || (point > 126 && point < 160);
        bool is_surrogate = point >= 0xd800 && point <= 0xdfff;
        if (!is_control && !is_surrogate && point != '\\' && point != (uint32_t)quote) {
            continue;
        }
        strbuf_append(out, text + plain_from, start - plain_from);
        plain_from = at;
        if (point <= '\r' && short_forms[point]) {
            strbuf_add(out, short_forms[point]);
        } else if (is_control || is_surrogate) {
            strbuf_printf(out, is_control ? "\\x%02X" : "\\u%x", point);
        } else {
            strbuf_printf(out, "\\%c", point);
        }
    }
    strbuf_append(out, text + plain_from, length - plain_from);
}

// The first kind of quote that needs no escape.
static const char *quote_for(const char *text, size_t length) {
    if (!memchr(text, '\'', length)) {
        return "'";
    }
    if (!memchr(text, '"', length)) {
        return "\"";
    }
    return memchr(text, '`', length) || memmem(text, length, "${", 2) ? "'" : "`";
}

static void add_quoted(const walk *w, strbuf *out, const char *text, size_t length) {
    const char *quote = quote_for(text, length);
    strbuf quoted = {0};
    strbuf_add(&quoted, quote);
    add_escaped(&quoted, text, length, quote[0]);
    strbuf_add(&quoted, quote);
    walk_styled(w, out, STYLE_STRING, strbuf_text(&quoted));
    strbuf_free(&quoted);
}

static void add_string(const walk *w, strbuf *out, const char *text, size_t whole) {
    size_t length = 0;
    size_t units = 0;
    size_t cut = 0;
    for (size_t at = 0; at < whole;) {
        size_t size = strbuf_next(text, &at) > 0xffff ? 2 : 1;
        if ((double)units < w->options.max_string_length) {
            length = at;
            units += size;
        } else {
            cut += size;
        }
    }
    bool by_lines = !w->options.dense && units > 16 &&
                    (double)(units + w->indent + 4) > w->options.break_length;
    const char *newline = NULL;
    while (by_lines && (newline = memchr(text, '\n', length)) && newline + 1 < text + length) {
        size_t line = (size_t)(newline + 1 - text);
        add_quoted(w, out, text, line);
        strbuf_add(out, " +\n");
        strbuf_repeat(out, " ", w->indent + 2);
        text += line;
        length -= line;
    }
    add_quoted(w, out, text, length);
    if (cut > 0) {
        strbuf_printf(out, "... %zu more character%s", cut, cut > 1 ? "s" : "");
    }
}

// Digits in threes, counted outwards from the point.
static const char *separate_digits(scope *s, const char *text) {
    size_t first = text[0] == '-';
    size_t point = strcspn(text, ".");
    strbuf *result = scope_buffer(s);
    for (size_t i = 0; text[i]; i++) {
        if ((i > first && i < point && (point - i) % 3 == 0) ||
            (i > point + 1 && (i - point) % 3 == 1)) {
            strbuf_add(result, "_");
        }
        strbuf_append(result, text + i, 1);
    }
    return strbuf_text(result);
}

static walk_style style_of_word(JSValueConst value) {
    if (JS_IsUndefined(value) || JS_IsNull(value)) {
        return JS_IsNull(value) ? STYLE_NULL : STYLE_ABSENT;
    }
    return JS_IsBool(value) ? STYLE_NUMBER : STYLE_STRING;
}

void walk_primitive(walk *w, strbuf *out, JSValueConst value) {
    scope *s = w->s;
    size_t length = 0;
    const char *text = scope_text(s, value, &length);
    bool is_big = JS_IsBigInt(s->js, value);
    if (JS_IsString(value)) {
        add_string(w, out, text, length);
    } else if (JS_IsNumber(value) || is_big) {
        if (!is_big && strcmp(text, "0") == 0 && signbit(scope_number(s, value))) {
            text = "-0";
        }
        if (w->options.numeric_separator && !strpbrk(text, "eIN")) {
            text = separate_digits(s, text);
        }
        walk_styled(w, out, STYLE_NUMBER, is_big ? scope_printf(s, "%sn", text) : text);
    } else {
        walk_styled(w, out, style_of_word(value), text);
    }
}

void walk_key(walk *w, strbuf *out, JSAtom key) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    JSValueConst value = scope_key_value(w->s, key);
    size_t length = 0;
    const char *name = scope_text(w->s, value, &length);
    if (JS_IsSymbol(value)) {
        strbuf *escaped = scope_buffer(w->s);
        add_escaped(escaped, name, length, '\'');
        walk_styled(w, out, STYLE_STRING, strbuf_text(escaped));
    } else if (name[0] > '9' && strspn(name, letters) == length) {
        strbuf_add(out, strcmp(name, "__proto__") == 0 ? "['__proto__']" : name);
    } else {
        add_quoted(w, out, name, length);
    }
}

int64_t walk_index_of(walk *w, JSAtom key) {
    size_t length = 0;
    const char *digits = scope_text(w->s, scope_key_value(w->s, key), &length);
    bool canonical = length > 0 && length <= 10 && strspn(digits, "0123456789") == length &&
                     (digits[0] != '0' || length == 1);
    int64_t index = canonical ? strtoll(digits, NULL, 10) : -1;
    return index < UINT32_MAX ? index : -1;
}
