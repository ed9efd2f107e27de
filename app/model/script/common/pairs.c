#include "app/model/script/common/pairs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/promise.h"

static bool same_text(const strbuf *a, const strbuf *b) {
    return a->length == b->length && memcmp(strbuf_text(a), strbuf_text(b), a->length) == 0;
}

// In UTF-16, the characters from U+E000 to U+FFFF come after those that need surrogates.
static int utf16_rank(char byte) {
    return (uint8_t)byte == 0xee || (uint8_t)byte == 0xef ? (uint8_t)byte + 0x10 : (uint8_t)byte;
}

static int compare_names(const strbuf *a, const strbuf *b) {
    for (size_t i = 0; i < a->length && i < b->length; i++) {
        if (a->data[i] != b->data[i]) {
            return utf16_rank(a->data[i]) - utf16_rank(b->data[i]);
        }
    }
    return LL_COMPARE(a->length, b->length);
}

static ptrdiff_t weight_of(const pair *item) {
    return (ptrdiff_t)(item->name.length + item->value.length + 2 * sizeof *item);
}

static void free_pair(pair *item) {
    strbuf_free(&item->name);
    strbuf_free(&item->value);
}

static void drop(pairs *list, pair *item) {
    engine_account(list->object.engine, -weight_of(item));
    free_pair(item);
}

// The count if there is none.
static size_t index_of(const pairs *list, const strbuf *name) {
    size_t index = 0;
    while (index < list->count && !same_text(&list->items[index].name, name)) {
        index++;
    }
    return index;
}

void pairs_push(pairs *list, pair item) {
    size_t index = list->headers ? index_of(list, &item.name) : list->count;
    if (index < list->count) {
        engine_account(list->object.engine, (ptrdiff_t)(strlen(", ") + item.value.length));
        strbuf_printf(&list->items[index].value, ", %s", strbuf_text(&item.value));
        free_pair(&item);
        return;
    }
    list->items = ll_reserve(list->items, &list->capacity, ++list->count, sizeof item);
    for (;
         list->headers && index > 0 && compare_names(&list->items[index - 1].name, &item.name) > 0;
         index--) {
        list->items[index] = list->items[index - 1];
    }
    list->items[index] = item;
    engine_account(list->object.engine, weight_of(&item));
}

void pairs_append(pairs *list, const char *name, const char *value) {
    pair item = {0};
    strbuf_add(&item.name, name);
    strbuf_add(&item.value, value);
    pairs_push(list, item);
}

void pairs_clear(pairs *list) {
    while (list->count > 0) {
        drop(list, &list->items[--list->count]);
    }
}

void pairs_finalize(void *self) {
    pairs_clear(self);
    free(((pairs *)self)->items);
}

const char *pairs_get(const pairs *list, const char *name) {
    size_t index = index_of(list, &(strbuf){.data = (char *)name, .length = strlen(name)});
    return index < list->count ? strbuf_text(&list->items[index].value) : NULL;
}

bool pairs_is_token(const char *text) {
    const char *at = text;
    while (*at && (isalnum((uint8_t)*at) || strchr("!#$%&'*+-.^_`|~", *at))) {
        at++;
    }
    return at > text && !*at;
}

// ---- From script. The texts that these read are the scope's.

static strbuf read_text(scope *s, JSValueConst value) {
    strbuf text = {0};
    text.data = (char *)idl_utf8(s, value, &text.length);
    return text;
}

static strbuf read_name(scope *s, const pairs *list, JSValueConst value) {
    strbuf name = read_text(s, value);
    if (list->headers && (!pairs_is_token(name.data) || strlen(name.data) < name.length)) {
        idl_throw(s, "Invalid name");
    }
    for (size_t i = 0; list->headers && i < name.length; i++) {
        name.data[i] = (char)tolower((uint8_t)name.data[i]);
    }
    return name;
}

static strbuf read_header_value(scope *s, JSValueConst value) {
    static const char space[] = " \t\r\n";
    strbuf text = read_text(s, value);
    size_t leading = strspn(text.data, space);
    text.data += leading;
    text.length -= leading;
    while (text.length > 0 && memchr(space, text.data[text.length - 1], sizeof space - 1)) {
        text.length--;
    }
    for (size_t at = 0; at < text.length;) {
        uint32_t character = strbuf_next(text.data, &at);
        if (character > UINT8_MAX || character == '\0' || character == '\r' || character == '\n') {
            idl_throw(s, "Invalid value");
            break;
        }
    }
    return text;
}

// A copy, to be pushed or freed.
static pair read_pair(scope *s, const pairs *list, JSValueConst name, JSValueConst value) {
    strbuf texts[] = {read_name(s, list, name), {0}};
    texts[1] = list->headers ? read_header_value(s, value) : read_text(s, value);
    pair item = {0};
    if (!s->failed) {
        strbuf_join(&item.name, &texts[0]);
        strbuf_join(&item.value, &texts[1]);
    }
    return item;
}

static void append_values(scope *s, pairs *list, JSValueConst name, JSValueConst value) {
    pair item = read_pair(s, list, name, value);
    if (!s->failed) {
        pairs_push(list, item);
    }
}

void pairs_fill(scope *s, pairs *list, JSValueConst from) {
    bool is_record =
        JS_IsObject(from) && is_nullish(scope_lookup(s, from, scope_symbol(s, "iterator")));
    JSValueConst items = is_record ? scope_keys(s, from, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY)
                                   : idl_sequence(s, from);
    size_t mark = s->held_count;
    for (uint32_t i = 0; i < scope_length(s, items) && scope_goes_on(s); i++) {
        JSValueConst item = scope_at(s, items, i);
        if (is_record) {
            append_values(s, list, item, scope_lookup(s, from, item));
        } else {
            item = idl_sequence(s, item);
            if (scope_length(s, item) != 2) {
                idl_throw(s, "Each entry must be a pair of a name and a value.");
            }
            append_values(s, list, scope_at(s, item, 0), scope_at(s, item, 1));
        }
        scope_rewind(s, mark);
    }
}

static pairs *list_to_change(scope *s) {
    pairs *list = s->data;
    if (list->is_immutable) {
        idl_throw(s, "Headers are immutable");
    }
    return list;
}

static JSValueConst after_change(pairs *list) {
    if (list->changed) {
        list->changed(list);
    }
    return JS_UNDEFINED;
}

JSValueConst pairs_add(scope *s) {
    append_values(s, list_to_change(s), s->arguments[0], s->arguments[1]);
    return after_change(s->data);
}

// A name, and for has() and delete() perhaps a value. Without one, its `data` is NULL.
static pair read_wanted(scope *s, bool may_have_value) {
    const pairs *list = s->data;
    pair wanted = {.name = read_name(s, list, s->arguments[0])};
    if (may_have_value && !list->headers && !JS_IsUndefined(scope_argument(s, 1))) {
        wanted.value = read_text(s, s->arguments[1]);
    }
    return wanted;
}

static bool matches(const pair *item, const pair *wanted) {
    return same_text(&item->name, &wanted->name) &&
           (!wanted->value.data || same_text(&item->value, &wanted->value));
}

static void remove_from(pairs *list, size_t start, const pair *wanted) {
    size_t kept = start;
    for (size_t i = start; i < list->count; i++) {
        if (matches(&list->items[i], wanted)) {
            drop(list, &list->items[i]);
        } else {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

JSValueConst pairs_delete(scope *s) {
    pairs *list = list_to_change(s);
    pair wanted = read_wanted(s, true);
    if (!s->failed) {
        remove_from(list, 0, &wanted);
    }
    return after_change(list);
}

JSValueConst pairs_set(scope *s) {
    pairs *list = list_to_change(s);
    pair item = read_pair(s, list, s->arguments[0], s->arguments[1]);
    if (s->failed) {
        return JS_UNDEFINED;
    }
    size_t index = index_of(list, &item.name);
    if (index == list->count) {
        pairs_push(list, item);
        return after_change(list);
    }
    remove_from(list, index + 1, &(pair){.name = item.name});
    drop(list, &list->items[index]);
    list->items[index] = item;
    engine_account(s->engine, weight_of(&item));
    return after_change(list);
}

JSValueConst pairs_has(scope *s) {
    const pairs *list = s->data;
    pair wanted = read_wanted(s, true);
    for (size_t i = 0; i < list->count; i++) {
        if (matches(&list->items[i], &wanted)) {
            return JS_TRUE;
        }
    }
    return JS_FALSE;
}

static JSValueConst string_of(scope *s, const strbuf *text) {
    return scope_substring(s, strbuf_text(text), text->length);
}

JSValueConst pairs_find(scope *s) {
    const pairs *list = s->data;
    pair wanted = read_wanted(s, false);
    size_t index = index_of(list, &wanted.name);
    return index < list->count ? string_of(s, &list->items[index].value) : JS_NULL;
}

JSValueConst pairs_find_all(scope *s) {
    const pairs *list = s->data;
    pair wanted = read_wanted(s, false);
    JSValueConst values = scope_array(s, NO_ARGS);
    for (size_t i = 0; i < list->count; i++) {
        if (matches(&list->items[i], &wanted)) {
            scope_push(s, values, string_of(s, &list->items[i].value));
        }
    }
    return values;
}

typedef struct {
    pair item;
    size_t index; // to keep the sort stable
} placed_pair;

static int by_name(const void *a, const void *b) {
    const placed_pair *left = a;
    const placed_pair *right = b;
    int order = compare_names(&left->item.name, &right->item.name);
    return order != 0 ? order : LL_COMPARE(left->index, right->index);
}

JSValueConst pairs_sort(scope *s) {
    pairs *list = s->data;
    placed_pair *placed = scope_own(s, ll_alloc(list->count, sizeof *placed));
    for (size_t i = 0; i < list->count; i++) {
        placed[i] = (placed_pair){list->items[i], i};
    }
    qsort(placed, list->count, sizeof *placed, by_name);
    for (size_t i = 0; i < list->count; i++) {
        list->items[i] = placed[i].item;
    }
    return after_change(list);
}

// ---- Going through the list, which may change meanwhile

JSValueConst pairs_for_each(scope *s) {
    const pairs *list = s->data;
    JSValueConst function = idl_function_argument(s, 0);
    for (size_t i = 0; i < list->count && scope_goes_on(s); i++) {
        const pair *item = &list->items[i];
        scope_call(s, function, scope_argument(s, 1),
                   ARGS(string_of(s, &item->value), string_of(s, &item->name), s->self));
        scope_rewind(s, 0);
    }
    return JS_UNDEFINED;
}

typedef struct {
    bind_object object;
    JSValue list;
    size_t index;
    int gives;
} pairs_iterator;

static JSValueConst next(scope *s) {
    pairs_iterator *self = s->data;
    const pairs *list = bind_data(s->engine, self->list, NULL);
    if (self->index >= list->count) {
        return iterator_result(s, JS_UNDEFINED, true);
    }
    const pair *item = &list->items[self->index++];
    JSValue parts[] = {
        [PAIRS_KEYS] = string_of(s, &item->name), [PAIRS_VALUES] = string_of(s, &item->value)};
    return iterator_result(
        s, self->gives == PAIRS_ENTRIES ? scope_array(s, 2, parts) : parts[self->gives], false);
}

static const bind_class iterator_class = {
    .name = "Iterator",
    .size = sizeof(pairs_iterator),
    .members = (const bind_member[]){METHOD("next", next), {0}},
    .held = HELD(pairs_iterator, list, list),
};

JSValueConst pairs_iterate(scope *s) {
    pairs_iterator *made = class_new(s, &iterator_class);
    if (made) {
        made->gives = s->magic;
        scope_store(s, &made->list, s->self);
        // The language's own iterators' ancestor, which has Symbol.iterator and the helpers.
        JSValueConst sample = scope_call_original(s, scope_array(s, NO_ARGS), "values");
        scope_inherit(s, class_prototype(s, &iterator_class),
                      scope_prototype(s, scope_prototype(s, sample)));
    }
    return value_of(made);
}

// As Node shows them: headers as an object, and parameters as a map in which a name may repeat.
JSValueConst pairs_show(scope *s) {
    const pairs *list = s->data;
    JSValueConst object = scope_object(s);
    strbuf text = {0};
    for (size_t i = 0; i < list->count; i++) {
        JSValueConst name = string_of(s, &list->items[i].name);
        JSValueConst value = string_of(s, &list->items[i].value);
        scope_define(s, object, name, value, JS_PROP_C_W_E);
        strbuf_printf(&text, "%s %s => %s", i > 0 ? "," : "", scope_inspect(s, name, NULL),
                      scope_inspect(s, value, NULL));
    }
    scope_own(s, text.data);
    if (list->headers || list->count == 0) {
        return show_as(s, object);
    }
    return scope_format(s, "%s {%s }", list->object.type->name, text.data);
}
