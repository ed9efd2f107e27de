// Deep equality, as `assert` and util.isDeepStrictEqual() have it.
#include <string.h>

#include "app/model/script/common/url.h"
#include "app/model/script/node/modules/bytes.h"
#include "app/model/script/node/modules/modules.h"

enum { MAX_NESTING = 500 };

// The pairs that are being compared, innermost first. One that is met again counts as equal.
typedef struct pair {
    JSValueConst a, b;
    const struct pair *outer;
    int depth;
    bool strict;
} pair;

static bool equal(scope *s, JSValueConst a, JSValueConst b, const pair *outer);

bool loosely_equal(scope *s, JSValueConst a, JSValueConst b) {
    if (is_nullish(a) || is_nullish(b)) {
        return is_nullish(a) && is_nullish(b);
    }
    if (JS_SameValueZero(s->js, a, b)) {
        return true;
    }
    if ((JS_IsObject(a) && JS_IsObject(b)) || JS_IsSymbol(a) || JS_IsSymbol(b)) {
        return false;
    }
    JSValueConst both[] = {a, b};
    for (size_t i = 0; i < LL_COUNT(both); i++) {
        if (JS_IsObject(both[i])) {
            both[i] = scope_invoke(s, both[i], "valueOf", NO_ARGS);
        }
        if (JS_IsObject(both[i]) || JS_IsBigInt(s->js, both[i])) {
            both[i] = scope_string(s, scope_text(s, both[i], NULL));
        }
    }
    if (JS_IsString(both[0]) && JS_IsString(both[1])) {
        return scope_same(s, both[0], both[1]);
    }
    double first = scope_number(s, both[0]);
    return first == scope_number(s, both[1]);
}

static bool same_answer(scope *s, const pair *p, const char *method) {
    return JS_SameValue(s->js, scope_call_original(s, p->a, method),
                        scope_call_original(s, p->b, method));
}

static bool same_property(scope *s, const pair *p, const char *name) {
    return equal(s, scope_get(s, p->a, name), scope_get(s, p->b, name), p);
}

// Whether an entry of one has a match among those of the other that are still unmatched.
static bool remove_match(scope *s, const pair *p, JSValueConst entry, JSValueConst others) {
    for (uint32_t i = scope_length(s, others); i-- > 0 && scope_goes_on(s);) {
        size_t mark = s->held_count;
        bool matches = equal(s, entry, scope_at(s, others, i), p);
        scope_rewind(s, mark);
        if (matches) {
            scope_invoke(s, others, "splice", ARGS(number_value(i), number_value(1)));
            return true;
        }
    }
    return false;
}

// Whether the second collection has the very key of this entry, with an equal value.
static bool has_entry(scope *s, const pair *p, JSValueConst entry, bool is_map) {
    JSValueConst key = is_map ? scope_at(s, entry, 0) : entry;
    return scope_truth(s, scope_invoke(s, p->b, "has", ARGS(key))) &&
           (!is_map || equal(s, scope_at(s, entry, 1), scope_invoke(s, p->b, "get", ARGS(key)), p));
}

static bool same_entries(scope *s, const pair *p, bool is_map) {
    if (!same_answer(s, p, "size") || s->failed) {
        return false;
    }
    JSValueConst entries = scope_entries(s, p->a, SIZE_MAX);
    JSValueConst others = scope_entries(s, p->b, SIZE_MAX);
    bool same = true;
    size_t mark = s->held_count;
    // Loosely, 1 may match "1", but no search is needed if every key has its twin.
    for (uint32_t i = 0; !p->strict && has_entry(s, p, scope_at(s, entries, i), is_map);
         i++, scope_rewind(s, mark)) {
        if (i + 1 >= scope_length(s, entries)) {
            return true;
        }
    }
    // From the end, so that collections in the same order cost one comparison an entry.
    for (uint32_t i = scope_length(s, entries); i-- > 0 && same; scope_rewind(s, mark)) {
        JSValueConst entry = scope_at(s, entries, i);
        JSValueConst key = is_map ? scope_at(s, entry, 0) : entry;
        if (JS_IsObject(key) || !p->strict) {
            same = remove_match(s, p, entry, others);
        } else {
            same = has_entry(s, p, entry, is_map);
        }
    }
    return same;
}

static bool same_bytes(scope *s, const pair *p) {
    bytes a = bytes_of(s, p->a, ENCODING_NONE, "actual");
    bytes b = bytes_of(s, p->b, ENCODING_NONE, "expected");
    return JS_GetClassID(p->a) == JS_GetClassID(p->b) && a.length == b.length &&
           memcmp(a.data, b.data, a.length) == 0;
}

static bool same_properties(scope *s, const pair *p) {
    int flags = JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY | (p->strict ? JS_GPN_SYMBOL_MASK : 0);
    JSValueConst keys = scope_keys(s, p->a, flags);
    uint32_t count = scope_length(s, keys);
    bool same = count == scope_length(s, scope_keys(s, p->b, flags));
    size_t mark = s->held_count;
    for (uint32_t i = 0; i < count && same; i++, scope_rewind(s, mark)) {
        JSValueConst key = scope_at(s, keys, i);
        same = scope_has_own(s, p->b, key) &&
               equal(s, scope_lookup(s, p->a, key), scope_lookup(s, p->b, key), p);
    }
    return same;
}

static bool same_contents(scope *s, const pair *p, value_kind kind) {
    switch (kind) {
    case KIND_ARRAY:
        return same_property(s, p, "length");
    case KIND_DATE:
    case KIND_BOXED:
        return same_answer(s, p, "valueOf");
    case KIND_REGEXP:
        return same_answer(s, p, "toString") && same_property(s, p, "lastIndex");
    case KIND_ERROR:
        return same_property(s, p, "message") && same_property(s, p, "name") &&
               same_property(s, p, "cause") && same_property(s, p, "errors");
    case KIND_MAP:
    case KIND_SET:
        return same_entries(s, p, kind == KIND_MAP);
    case KIND_WEAK_MAP:
    case KIND_WEAK_SET:
    case KIND_PROMISE:
        return false;
    default:
        return !scope_is_function(s, p->a);
    }
}

static value_kind kind_behind(scope *s, JSValueConst value) {
    return scope_kind(s, kind_unwrap(engine_kinds(s->engine), value));
}

static bool equal(scope *s, JSValueConst a, JSValueConst b, const pair *outer) {
    if (!scope_goes_on(s)) {
        return false;
    }
    if (!JS_IsObject(a) || !JS_IsObject(b) || scope_same(s, a, b)) {
        if (outer->strict) {
            return JS_SameValue(s->js, a, b);
        }
        return JS_IsObject(a) == JS_IsObject(b) && loosely_equal(s, a, b);
    }
    for (const pair *open = outer; open; open = open->outer) {
        if (scope_same(s, open->a, a) && scope_same(s, open->b, b)) {
            return true;
        }
    }
    if (outer->depth == MAX_NESTING) {
        throw_error(s, RANGE_ERROR, NULL, "Maximum call stack size exceeded");
    }
    pair p = {a, b, outer, outer->depth + 1, outer->strict};
    value_kind kind = kind_behind(s, a);
    if (kind != kind_behind(s, b) ||
        (p.strict && !scope_same(s, scope_prototype(s, a), scope_prototype(s, b)))) {
        return false;
    }
    if (bytes_are(s, a)) {
        return same_bytes(s, &p);
    }

    if (class_data(s, a, &url_class) && !same_property(s, &p, "href")) {
        return false;
    }
    return same_contents(s, &p, kind) && same_properties(s, &p);
}

bool deep_equal(scope *s, JSValueConst a, JSValueConst b, bool strict) {
    return equal(s, a, b, &(pair){JS_UNDEFINED, JS_UNDEFINED, NULL, 0, strict});
}
