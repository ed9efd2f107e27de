// Strings in quotes, numbers, and the keys of properties.
#include <math.h>
#include <string.h>

#include "app/model/script/console/walk.h"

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

static void add_string(const walk *w, strbuf *out, const strbuf *whole) {
    const char *text = strbuf_text(whole);
    size_t length = 0;
    size_t units = 0;
    size_t cut = 0;
    for (size_t at = 0; at < whole->length;) {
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
static void separate_digits(strbuf *number) {
    const char *text = strbuf_text(number);
    if (strpbrk(text, "eIN")) {
        return;
    }
    size_t first = text[0] == '-';
    size_t point = strcspn(text, ".");
    strbuf result = {0};
    for (size_t i = 0; i < number->length; i++) {
        if ((i > first && i < point && (point - i) % 3 == 0) ||
            (i > point + 1 && (i - point) % 3 == 1)) {
            strbuf_add(&result, "_");
        }
        strbuf_append(&result, text + i, 1);
    }
    strbuf_free(number);
    *number = result;
}

static walk_style style_of_word(JSValueConst value) {
    if (JS_IsUndefined(value) || JS_IsNull(value)) {
        return JS_IsNull(value) ? STYLE_NULL : STYLE_ABSENT;
    }
    return JS_IsBool(value) ? STYLE_NUMBER : STYLE_STRING;
}

void walk_primitive(walk *w, strbuf *out, JSValueConst value) {
    strbuf text = {0};
    bool is_big = JS_IsBigInt(w->ctx, value);
    walk_add_text(w, &text, value);
    if (JS_IsString(value)) {
        add_string(w, out, &text);
    } else if (JS_IsNumber(value) || is_big) {
        if (!is_big && strbuf_is(&text, "0") && signbit(walk_number(w, value))) {
            strbuf_splice(&text, 0, 0, "-");
        }
        if (w->options.numeric_separator) {
            separate_digits(&text);
        }
        strbuf_add(&text, is_big ? "n" : "");
        walk_styled(w, out, STYLE_NUMBER, strbuf_text(&text));
    } else {
        walk_styled(w, out, style_of_word(value), strbuf_text(&text));
    }
    strbuf_free(&text);
}

static bool is_identifier(const strbuf *name) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *text = strbuf_text(name);
    return name->length > 0 && text[0] > '9' && strspn(text, letters) == name->length;
}

void walk_key(walk *w, strbuf *out, JSAtom key) {
    JSValueConst value = walk_hold(w, JS_AtomToValue(w->ctx, key));
    bool is_symbol = JS_IsSymbol(value);
    strbuf name = {0};
    walk_add_text(w, &name, value);
    if (is_symbol) {
        strbuf escaped = {0};
        add_escaped(&escaped, strbuf_text(&name), name.length, '\'');
        walk_styled(w, out, STYLE_STRING, strbuf_text(&escaped));
        strbuf_free(&escaped);
    } else if (is_identifier(&name)) {
        strbuf_add(out, strbuf_is(&name, "__proto__") ? "['__proto__']" : name.data);
    } else {
        add_quoted(w, out, strbuf_text(&name), name.length);
    }
    strbuf_free(&name);
}
