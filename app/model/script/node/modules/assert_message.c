// What a failed comparison says: both values, and for the strict ones a difference by lines.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/node/modules/modules.h"

enum { SHORT_PAIR = 12, CONTEXT_LINES = 5, MAX_LINES = 2000 };

typedef struct {
    const char *text;
    int length;
} line;

typedef struct {
    line items[MAX_LINES];
    size_t count;
} lines;

static const char *show(scope *s, JSValueConst value) {
    inspect_options options = {.depth = 1000,
                               .max_array_length = INFINITY,
                               .max_string_length = 10000,
                               .break_length = 80,
                               .sorted = true,
                               .getters = GETTERS_ALL};
    return scope_inspect(s, value, &options);
}

static lines *split(const char *text) {
    lines *all = ll_alloc(1, sizeof(*all));
    do {
        size_t length = strcspn(text, "\n");
        all->items[all->count++] = (line){text, (int)length};
        text += length;
    } while (*text++ && all->count < MAX_LINES);
    return all;
}

// A comma at the end only says that another line follows.
static bool same_line(line a, line b) {
    a.length -= a.length > 0 && a.text[a.length - 1] == ',';
    b.length -= b.length > 0 && b.text[b.length - 1] == ',';
    return a.length == b.length && memcmp(a.text, b.text, (size_t)a.length) == 0;
}

static void add_line(strbuf *out, char sign, line text) {
    strbuf_printf(out, "\n%c %.*s", sign, text.length, text.text);
}

// A long run of common lines shows by its first few, and by its last if a change follows.
static bool add_common(strbuf *out, const line *run, size_t count, bool is_last) {
    bool skips = count > CONTEXT_LINES + 2 && !is_last;
    size_t shown = count > CONTEXT_LINES && (skips || is_last) ? CONTEXT_LINES : count;
    for (size_t i = 0; i < shown; i++) {
        add_line(out, ' ', run[i]);
    }
    if (skips) {
        strbuf_add(out, "\n...");
        add_line(out, ' ', run[count - 1]);
    }
    return skips;
}

// For each pair of places, how many lines the rests have in common.
static uint16_t *count_common(const lines *a, const lines *b) {
    size_t width = b->count + 1;
    uint16_t *common = ll_alloc((a->count + 1) * width, sizeof(*common));
    for (size_t i = a->count; i-- > 0;) {
        for (size_t j = b->count; j-- > 0;) {
            uint16_t *cell = &common[i * width + j];
            uint16_t without = cell[1] > cell[width] ? cell[1] : cell[width];
            *cell = same_line(a->items[i], b->items[j]) ? (uint16_t)(cell[width + 1] + 1) : without;
        }
    }
    return common;
}

// Returns whether it skipped any lines.
static bool add_difference(strbuf *out, lines *a, const lines *b) {
    uint16_t *common = count_common(a, b);
    size_t width = b->count + 1;
    bool skipped = false;
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        size_t first = i;
        for (; i < a->count && j < b->count && same_line(a->items[i], b->items[j]); i++, j++) {
            a->items[i] = b->items[j].length > a->items[i].length ? b->items[j] : a->items[i];
        }
        skipped |= add_common(out, a->items + first, i - first, i == a->count && j == b->count);
        if (i < a->count &&
            (j == b->count || common[(i + 1) * width + j] >= common[i * width + j + 1])) {
            add_line(out, '+', a->items[i++]);
        } else if (j < b->count) {
            add_line(out, '-', b->items[j++]);
        }
    }
    free(common);
    return skipped;
}

static void add_stacked(strbuf *out, const char *actual, const char *expected) {
    strbuf_printf(out, "\n+ actual - expected\n\n+ %s\n- %s", actual, expected);
    size_t same = 0;
    while (actual[same] && actual[same] == expected[same]) {
        same++;
    }
    if (same >= 3 && actual[same] && strlen(actual) + strlen(expected) <= 80) {
        strbuf_printf(out, "\n%*s^", (int)same + 2, "");
    }
}

static JSValueConst describe_inequality(scope *s, bool is_deep, JSValueConst actual,
                                        JSValueConst expected, JSValueConst message) {
    const char *a = show(s, actual);
    const char *b = show(s, expected);
    bool are_objects = JS_IsObject(actual) && JS_IsObject(expected);
    const char *title = "Expected values to be strictly equal:";
    if (is_deep) {
        title = "Expected values to be strictly deep-equal:";
    } else if (are_objects) {
        title = "Expected \"actual\" to be reference-equal to \"expected\":";
    }
    bool is_simple = !are_objects && !strchr(a, '\n') && !strchr(b, '\n');
    size_t quotes = 2 * (size_t)(JS_IsString(actual) + JS_IsString(expected));
    strbuf body = {0};
    if (is_simple && strlen(a) + strlen(b) <= SHORT_PAIR + quotes &&
        !scope_same(s, actual, expected)) {
        strbuf_printf(&body, "\n\n%s !== %s", a, b);
    } else if (is_simple) {
        add_stacked(&body, a, b);
    } else if (strcmp(a, b) == 0) {
        title = "Values have same structure but are not reference-equal:";
        strbuf_printf(&body, "\n\n%s", a);
    } else {
        lines *actual_lines = split(a);
        lines *expected_lines = split(b);
        bool skipped = add_difference(&body, actual_lines, expected_lines);
        strbuf_splice(&body, 0, 0,
                      skipped ? "\n+ actual - expected\n... Skipped lines\n"
                              : "\n+ actual - expected\n");
        free(actual_lines);
        free(expected_lines);
    }
    strbuf_splice(&body, 0, 0, scope_truth(s, message) ? scope_text(s, message, NULL) : title);
    strbuf_add(&body, "\n");
    return scope_string_from(s, &body);
}

static JSValueConst describe_equality(scope *s, bool is_deep, JSValueConst actual) {
    const char *title = "Expected \"actual\" to be strictly unequal to:";
    if (is_deep) {
        title = "Expected \"actual\" not to be strictly deep-equal to:";
    } else if (JS_IsObject(actual)) {
        title = "Expected \"actual\" not to be reference-equal to \"expected\":";
    }
    const char *text = show(s, actual);
    bool has_lines = strchr(text, '\n') != NULL;
    return scope_format(s, "%s%s%s%s", title, has_lines || strlen(text) > 5 ? "\n\n" : " ", text,
                        has_lines ? "\n" : "");
}

JSValueConst assert_message(scope *s, const char *operator, JSValueConst actual,
                            JSValueConst expected, JSValueConst message) {
    if (strcmp(operator, "strictEqual") == 0 || strcmp(operator, "deepStrictEqual") == 0) {
        return describe_inequality(s, operator[0] == 'd', actual, expected, message);
    }
    if (!is_nullish(message)) {
        return message;
    }
    if (strstr(operator, "Strict")) {
        return describe_equality(s, strstr(operator, "Deep"), actual);
    }
    const char *a = show(s, actual);
    const char *b = show(s, expected);
    if (strcmp(operator, "notDeepEqual") == 0) {
        return scope_format(s, "Expected \"actual\" not to be loosely deep-equal to:\n\n%s", a);
    }
    if (strcmp(operator, "deepEqual") == 0) {
        return scope_format(
            s, "Expected values to be loosely deep-equal:\n\n%s\n\nshould loosely deep-equal\n\n%s",
            a, b);
    }
    return scope_format(s, "%s %s %s", a, operator, b);
}
