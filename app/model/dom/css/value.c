// Splitting CSS text, and reading numbers, lengths and angles from it.
#include "app/model/dom/css/value.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "app/base/word_list.h"
#include "loop/memory.h"

// About where browsers saturate, and far enough from FLT_MAX that sums stay finite.
static const float largest = 33554400;

enum { MAX_CALC_DEPTH = 16 };

#define KEYWORD_NAME(id, name) name,
const char *const css_keyword_names[KW_COUNT] = {CSS_KEYWORDS(KEYWORD_NAME)};

void css_write_begin(css_writer *out) {
    out->text[0] = '\0';
    out->length = 0;
    out->overflowed = false;
}

void css_write(css_writer *out, const char *format, ...) {
    if (!out || out->overflowed) {
        return;
    }
    size_t room = sizeof out->text - out->length;
    va_list arguments;
    va_start(arguments, format);
    size_t wanted = (size_t)vsnprintf(out->text + out->length, room, format, arguments);
    va_end(arguments);
    out->overflowed = wanted >= room;
    out->length += out->overflowed ? 0 : wanted;
}

void css_write_text(css_writer *out, const char *text) {
    if (!out || out->overflowed) {
        return;
    }
    size_t length = out->length;
    while (*text && length < sizeof out->text - 1) {
        out->text[length++] = *text++;
    }
    out->text[length] = '\0';
    out->length = length;
    out->overflowed = *text != '\0';
}

void css_write_span(css_writer *out, css_span span) {
    css_write(out, "%.*s", (int)span.length, span.start);
}

// As "%g" would, which is most of the cost of an animation's write to a style.
static void write_dimension(css_writer *out, float number, const char *unit) {
    double scaled = fabsf(number);
    if (!out || scaled >= 999999 || (scaled < 0.001 && scaled > 0)) {
        css_write(out, "%g%s", number, unit);
        return;
    }
    int decimals = 0;
    for (; scaled < 1e5 && scaled != (int)scaled; decimals++) {
        scaled *= 10;
    }
    long digits = lrint(scaled);
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char text[16] = {0};
    char *start = &text[sizeof text - 1];
    for (; digits > 0 || decimals >= 0; digits /= 10) {
        *--start = (char)('0' + digits % 10);
        if (--decimals == 0) {
            *--start = '.';
        }
    }
    css_write_text(out, number < 0 ? "-" : "");
    css_write_text(out, start);
    css_write_text(out, unit);
}

css_span css_span_of(const char *text) {
    return (css_span){text, strlen(text)};
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

css_span css_trim(css_span span) {
    while (span.length > 0 && is_space(span.start[0])) {
        span = (css_span){span.start + 1, span.length - 1};
    }
    while (span.length > 0 && is_space(span.start[span.length - 1])) {
        span.length--;
    }
    return span;
}

// Of ASCII letters alone, whatever the locale.
static char lowered(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

char *css_to_lower(char *text) {
    for (char *c = text; *c; c++) {
        *c = lowered(*c);
    }
    return text;
}

void css_blank_comments(char *text) {
    for (char quote = 0; *text; text++) {
        if (*text == '\\' && text[1]) {
            text++;
        } else if (quote) {
            quote = *text == quote || *text == '\n' ? '\0' : quote;
        } else if (*text == '"' || *text == '\'') {
            quote = *text;
        } else if (text[0] == '/' && text[1] == '*') {
            const char *close = strstr(text + 2, "*/");
            memset(text, ' ', close ? (size_t)(close + 2 - text) : strlen(text));
        }
    }
}

bool css_span_equals(css_span span, const char *text) {
    return strncmp(text, span.start, span.length) == 0 && !text[span.length];
}

bool css_span_is(css_span span, const char *word) {
    size_t i = 0;
    while (i < span.length && word[i] && lowered(word[i]) == lowered(span.start[i])) {
        i++;
    }
    return i == span.length && !word[i];
}

bool css_span_among(css_span span, const char *words) {
    if (span.length == 0 || !strchr(words, lowered(span.start[0]))) {
        return false;
    }
    char word[WORD_BYTES] = "";
    for (size_t i = 0; i < span.length && span.length < sizeof word; i++) {
        word[i] = lowered(span.start[i]);
    }
    return word_list_has(words, word);
}

size_t css_piece_length(css_span span, const char *stops) {
    size_t depth = 0;
    char quote = 0;
    for (size_t i = 0; i < span.length; i++) {
        char c = span.start[i];
        if ((lowered(c) >= 'a' && lowered(c) <= 'z') || (c >= '0' && c <= '9')) {
            continue;
        }
        if (c == '\\') {
            i++;
        } else if (quote) {
            quote = c == quote || c == '\n' ? '\0' : quote;
        } else if (depth == 0 && strchr(stops, c)) {
            return i;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == '(' || c == '[' || c == '{') {
            depth++;
        } else if (depth > 0 && (c == ')' || c == ']' || c == '}')) {
            depth--;
        }
    }
    return span.length;
}

css_span css_take(css_span *rest, const char *stops) {
    css_span piece = {rest->start, 0};
    while (piece.length == 0 && rest->length > 0) {
        size_t length = css_piece_length(*rest, stops);
        piece = css_trim((css_span){rest->start, length});
        length += length < rest->length;
        *rest = (css_span){rest->start + length, rest->length - length};
    }
    return piece;
}

bool css_is_custom(css_span name) {
    return name.length > 2 && memcmp(name.start, "--", 2) == 0;
}

const char *css_find_variable(css_span text) {
    return memmem(text.start, text.length, "var(", 4);
}

bool css_split_call(css_span span, css_span *name, css_span *arguments) {
    const char *open = memchr(span.start, '(', span.length);
    if (!open || span.start[span.length - 1] != ')') {
        return false;
    }
    *name = (css_span){span.start, (size_t)(open - span.start)};
    *arguments = (css_span){open + 1, span.length - name->length - 2};
    return true;
}

// Adds the digits from `*at` on to the end of a number, and returns how many there were.
static size_t read_digits(css_span span, size_t *at, double *number) {
    size_t first = *at;
    for (; *at < span.length && span.start[*at] >= '0' && span.start[*at] <= '9'; ++*at) {
        *number = *number * 10 + (span.start[*at] - '0');
    }
    return *at - first;
}

static bool skip(css_span span, size_t *at, char wanted) {
    bool found = *at < span.length && lowered(span.start[*at]) == wanted;
    *at += found;
    return found;
}

static double read_sign(css_span span, size_t *at) {
    return !skip(span, at, '+') && skip(span, at, '-') ? -1 : 1;
}

// strtod() would also take hexadecimal, "inf" and "nan", and is slow.
bool css_parse_dimension(css_span span, float *number, css_span *unit) {
    enum { LONGEST = 64 };
    size_t end = 0;
    double value = 0;
    double sign = read_sign(span, &end);
    size_t whole = read_digits(span, &end, &value);
    bool has_point = skip(span, &end, '.');
    size_t decimals = read_digits(span, &end, &value);
    if ((has_point ? decimals : whole) == 0 || end >= LONGEST) {
        return false;
    }
    size_t after = end;
    double exponent = 0;
    double direction = skip(span, &after, 'e') ? read_sign(span, &after) : 0;
    end = direction != 0 && read_digits(span, &after, &exponent) > 0 ? after : end;
    double shift = direction * exponent - (double)decimals;
    value = shift == 0 || value == 0 ? value : value / pow(10, -shift);
    *number = (float)(sign * (value < largest ? value : largest)) + 0.0F;
    *unit = (css_span){span.start + end, span.length - end};
    return true;
}

bool css_parse_number(css_span span, float *number, css_writer *out) {
    css_span unit;
    if (!css_parse_dimension(span, number, &unit) || unit.length > 0) {
        return false;
    }
    write_dimension(out, *number, "");
    return true;
}

bool css_parse_factor(css_span span, float *number, css_writer *out) {
    bool percent = span.length > 0 && span.start[span.length - 1] == '%';
    if (!css_parse_number((css_span){span.start, span.length - percent}, number, NULL)) {
        return false;
    }
    *number /= percent ? 100 : 1;
    write_dimension(out, *number, "");
    return true;
}

static bool parse_plain_length(css_span span, css_length *length, css_writer *out) {
    static const struct {
        const char *name;
        css_unit unit;
        float factor;
    } units[] = {
        {"px", UNIT_PX, 1},          {"%", UNIT_PERCENT, 1},      {"em", UNIT_EM, 1},
        {"rem", UNIT_REM, 1},        {"vw", UNIT_VW, 1},          {"vh", UNIT_VH, 1},
        {"dvh", UNIT_VH, 1},         {"pt", UNIT_PX, 96 / 72.0F}, {"in", UNIT_PX, 96},
        {"cm", UNIT_PX, 96 / 2.54F}, {"mm", UNIT_PX, 96 / 25.4F}, {"ch", UNIT_EM, 0.6F},
    };
    float number = 0;
    css_span unit;
    if (!css_parse_dimension(span, &number, &unit)) {
        return false;
    }
    if (unit.length == 0 && number == 0) {
        unit = css_span_of("px");
    }
    for (size_t i = 0; i < LL_COUNT(units); i++) {
        if (css_span_is(unit, units[i].name)) {
            *length = (css_length){0};
            length->of[units[i].unit] = number * units[i].factor;
            write_dimension(out, number, units[i].name);
            return true;
        }
    }
    return false;
}

static bool parse_sum(css_span span, css_length *sum, int depth);

// A length, or a sum in brackets.
static bool parse_operand(css_span word, css_length *length, int depth) {
    css_span name;
    css_span inside;
    if (!css_split_call(word, &name, &inside)) {
        return parse_plain_length(word, length, NULL);
    }
    return (name.length == 0 || css_span_is(name, "calc")) && parse_sum(inside, length, depth + 1);
}

// Lengths and numbers joined by * and /, with exactly one length among them.
static bool parse_product(css_span *rest, css_length *length, float *factor, int depth) {
    size_t lengths = 0;
    bool divides = false;
    for (;;) {
        css_span word = css_take(rest, DOM_SPACE);
        float number = 0;
        if (css_parse_number(word, &number, NULL)) {
            *factor = clamp(divides ? *factor / number : *factor * number, -largest, largest);
        } else if (!divides && parse_operand(word, length, depth)) {
            lengths++;
        } else {
            return false;
        }
        css_span after = *rest;
        css_span sign = css_take(&after, DOM_SPACE);
        if (!css_span_among(sign, "* /")) {
            return lengths == 1;
        }
        divides = sign.start[0] == '/';
        *rest = after;
    }
}

static bool parse_sum(css_span span, css_length *sum, int depth) {
    *sum = (css_length){0};
    css_span sign = css_span_of("+");
    while (depth < MAX_CALC_DEPTH && css_span_among(sign, "+ -")) {
        css_length term = {0};
        float factor = sign.start[0] == '-' ? -1 : 1;
        if (!parse_product(&span, &term, &factor, depth)) {
            return false;
        }
        for (size_t i = 0; i < UNIT_COUNT; i++) {
            sum->of[i] = clamp(sum->of[i] + term.of[i] * factor, -largest, largest);
        }
        sign = css_take(&span, DOM_SPACE);
    }
    return sign.length == 0;
}

bool css_parse_length(css_span span, css_length *length, css_writer *out) {
    css_span name;
    css_span inside;
    if (!css_split_call(span, &name, &inside)) {
        return parse_plain_length(span, length, out);
    }
    if (!css_span_is(name, "calc") || !parse_sum(inside, length, 0)) {
        return false;
    }
    css_write_span(out, span);
    return true;
}

bool css_parse_angle(css_span span, double *radians, css_writer *out) {
    static const struct {
        const char *name;
        double radians;
    } units[] = {{"deg", M_PI / 180}, {"rad", 1}, {"turn", 2 * M_PI}, {"grad", M_PI / 200}};
    float number = 0;
    css_span unit;
    if (!css_parse_dimension(span, &number, &unit)) {
        return false;
    }
    for (size_t i = 0; i < LL_COUNT(units); i++) {
        if (css_span_is(unit, units[i].name) || (unit.length == 0 && number == 0)) {
            *radians = number * units[i].radians;
            write_dimension(out, number, units[i].name);
            return true;
        }
    }
    return false;
}

float css_length_px(css_length length, const css_scale *scale) {
    float viewport =
        length.of[UNIT_VW] * scale->viewport.w + length.of[UNIT_VH] * scale->viewport.h;
    return clamp(length.of[UNIT_PX] + length.of[UNIT_EM] * scale->em +
                     length.of[UNIT_REM] * scale->rem + viewport / 100,
                 -largest, largest);
}
