// localeCompare, in English: by letters first, then accents, then case. QuickJS goes by code
// points, which puts "Zoe" before "adam".
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/internal.h"
#include "app/model/script/engine/language/language.h"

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
    return !*at ? 0 : known ? 1 + (int)(known - table) : 0x100 + (uint8_t)at[level == BY_ACCENT];
}

// Moves both past their digits.
static int compare_numbers(const char **a, const char **b) {
    const char *left = *a + strspn(*a, "0");
    const char *right = *b + strspn(*b, "0");
    size_t left_digits = strspn(left, "0123456789");
    size_t right_digits = strspn(right, "0123456789");
    *a = left + left_digits;
    *b = right + right_digits;
    return left_digits == right_digits  ? memcmp(left, right, left_digits)
           : left_digits < right_digits ? -1
                                        : 1;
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

static bool is_ascii(const char *text) {
    while (*text && (uint8_t)*text < 0x80) {
        text++;
    }
    return !*text;
}

// To be freed; NULL with an exception.
static char *decompose(JSContext *js, JSValueConst value) {
    char *plain = bind_string(js, value);
    if (!plain || is_ascii(plain)) {
        return plain;
    }
    JSValue text = JS_NewString(js, plain);
    JSValue form = JS_NewString(js, "NFD");
    JSAtom normalize = JS_NewAtom(js, "normalize");
    if (!JS_IsException(text)) {
        bind_store(js, &text, JS_Invoke(js, text, normalize, 1, &form));
    }
    char *decomposed = JS_IsException(text) ? NULL : bind_string(js, text);
    JS_FreeAtom(js, normalize);
    JS_FreeValue(js, form);
    JS_FreeValue(js, text);
    free(plain);
    return decomposed;
}

// False with an exception.
static bool read_options(const bind_call *call, collation *self) {
    JSValueConst options = bind_argument(call, 2);
    JSValue given = bind_option(call->js, options, "sensitivity");
    char *name =
        JS_IsUndefined(given) || JS_IsException(given) ? NULL : bind_string(call->js, given);
    const char *sensitivity = name ? name : "variant";
    bool is_variant = strcmp(sensitivity, "variant") == 0;
    self->counts[BY_LETTER] = true;
    self->counts[BY_ACCENT] = is_variant || strcmp(sensitivity, "accent") == 0;
    self->counts[BY_CASE] = is_variant || strcmp(sensitivity, "case") == 0;
    bool done = (name || JS_IsUndefined(given)) &&
                bind_bool_option(call->js, options, "numeric", &self->numeric);
    int others = done ? locale_count_unknown(call, 1, (name != NULL) + self->numeric) : -1;
    self->is_guess = others > 0;
    free(name);
    JS_FreeValue(call->js, given);
    return others >= 0;
}

JSValue locale_compare(const bind_call *call) {
    collation self = {0};
    char *a = decompose(call->js, call->self);
    char *b = a ? decompose(call->js, bind_argument(call, 0)) : NULL;
    bool done = b && read_options(call, &self);
    int order = 0;
    for (level level = BY_LETTER; done && level < LEVELS && order == 0; level++) {
        order = self.counts[level] ? compare_at(&self, a, b, level) : 0;
    }
    if (self.is_guess) {
        engine_note(call->engine, "localeCompare knows only English: A to Z with accents, and the "
                                  "options numeric and sensitivity");
    }
    free(a);
    free(b);
    return done ? JS_NewInt32(call->js, (order > 0) - (order < 0)) : JS_EXCEPTION;
}
