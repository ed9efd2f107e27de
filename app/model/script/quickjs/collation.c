// localeCompare, in English: by letters first, then accents, then case. QuickJS goes by code
// points, which puts "Zoe" before "adam".
#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#include "app/model/script/quickjs/workarounds.h"

typedef enum { BY_LETTER, BY_ACCENT, BY_CASE, LEVELS } level;

// ASCII, and the commonest combining accents, in the order of Unicode's root collation.
static const char characters[] = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789"
                                 "abcdefghijklmnopqrstuvwxyz";
static const char accents[] = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307"
                              "\u0327\u0328\u0304\u0309\u031b\u0323";
enum { ACCENT_BYTES = 2 };

typedef struct {
    bool numeric;
    bool counts[LEVELS];
    bool is_guess; // the order came from something that the tables lack
} collation;

// U+0300 to U+036F.
static bool is_accent(const char *at) {
    return (uint8_t)at[0] == 0xcc || ((uint8_t)at[0] == 0xcd && (uint8_t)at[1] < 0xb0);
}

static const char *past_accent(const char *at) {
    return is_accent(at) ? at + ACCENT_BYTES : at;
}

// The end of the text comes first.
static int weigh(collation *self, const char *at, level level) {
    if (level == BY_CASE) {
        return isupper((uint8_t)*at) != 0;
    }
    if (level == BY_ACCENT && !is_accent(at)) {
        return 0;
    }
    const char *table = level == BY_LETTER ? characters : accents;
    const char *known = level == BY_LETTER ? strchr(table, tolower((uint8_t)*at))
                                           : strstr(table, (char[]){at[0], at[1], '\0'});
    self->is_guess |= !known;
    if (!*at) {
        return 0;
    }
    return known ? 1 + (int)(known - table) : 0x100 + (uint8_t)at[level == BY_ACCENT];
}

// Moves both past their digits.
static int compare_numbers(const char **a, const char **b) {
    const char *left = *a + strspn(*a, "0");
    const char *right = *b + strspn(*b, "0");
    size_t left_digits = strspn(left, "0123456789");
    size_t right_digits = strspn(right, "0123456789");
    *a = left + left_digits;
    *b = right + right_digits;
    if (left_digits != right_digits) {
        return left_digits < right_digits ? -1 : 1;
    }
    return memcmp(left, right, left_digits);
}

// Both are decomposed, and the same at the levels before.
static int compare_at(collation *self, const char *a, const char *b, level level) {
    int order = 0;
    while (order == 0 && (*a || *b)) {
        if (self->numeric && isdigit((uint8_t)*a) && isdigit((uint8_t)*b)) {
            order = compare_numbers(&a, &b);
        } else if (is_accent(a) || is_accent(b)) {
            bool differ = level == BY_ACCENT && strncmp(a, b, ACCENT_BYTES) != 0;
            order = differ ? weigh(self, a, level) - weigh(self, b, level) : 0;
            a = past_accent(a);
            b = past_accent(b);
        } else {
            order = *a == *b ? 0 : weigh(self, a, level) - weigh(self, b, level);
            a += *a != '\0';
            b += *b != '\0';
        }
    }
    return order;
}

// A text with half a surrogate pair is compared as it is.
static const char *decompose(scope *s, JSValueConst value) {
    size_t length = 0;
    const char *text = scope_text(s, value, &length);
    size_t ascii = 0;
    while (ascii < length && isascii((uint8_t)text[ascii])) {
        ascii++;
    }
    const char *decomposed =
        ascii < length ? scope_own(s, utf8proc_NFD((const uint8_t *)text)) : NULL;
    return decomposed ? decomposed : text;
}

static collation read_options(scope *s) {
    JSValueConst options = scope_argument(s, 2);
    JSValueConst given = scope_get(s, options, "sensitivity");
    const char *sensitivity = JS_IsUndefined(given) ? "variant" : scope_text(s, given, NULL);
    bool is_variant = strcmp(sensitivity, "variant") == 0;
    collation self = {.numeric = scope_truth(s, scope_get(s, options, "numeric"))};
    self.counts[BY_LETTER] = true;
    self.counts[BY_ACCENT] = is_variant || strcmp(sensitivity, "accent") == 0;
    self.counts[BY_CASE] = is_variant || strcmp(sensitivity, "case") == 0;
    self.is_guess = locale_count_unknown(s, 1, !JS_IsUndefined(given) + self.numeric) > 0;
    return self;
}

JSValueConst locale_compare(scope *s) {
    engine_count(s->engine, COST_TEXT_COMPARISON, 1);
    const char *a = decompose(s, s->self);
    const char *b = decompose(s, scope_argument(s, 0));
    collation self = read_options(s);
    int order = 0;
    for (level level = BY_LETTER; level < LEVELS && order == 0; level++) {
        order = self.counts[level] ? compare_at(&self, a, b, level) : 0;
    }
    if (self.is_guess && !s->failed) {
        engine_note(s->engine, "localeCompare knows only English: A to Z with accents, and the "
                               "options numeric and sensitivity");
    }
    return number_value(LL_COMPARE(order, 0));
}
