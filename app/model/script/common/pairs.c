#include "app/model/script/common/pairs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "loop/memory.h"

static ptrdiff_t weight_of(pair item) {
    return (ptrdiff_t)(strlen(item.name) + strlen(item.value) + 4 * sizeof item);
}

static void drop(pairs *list, pair item) {
    engine_account(list->object.engine, -weight_of(item));
    free(item.name);
    free(item.value);
}

static bool is_named(const pairs *list, size_t index, const char *name) {
    return (list->headers ? strcasecmp : strcmp)(list->items[index].name, name) == 0;
}

static size_t index_of(const pairs *list, const char *name) {
    size_t index = 0;
    while (index < list->count && !is_named(list, index, name)) {
        index++;
    }
    return index;
}

// Moves an item back past those whose names sort after its own.
static void sink(pairs *list, size_t index) {
    pair item = list->items[index];
    for (; index > 0 && strcmp(list->items[index - 1].name, item.name) > 0; index--) {
        list->items[index] = list->items[index - 1];
    }
    list->items[index] = item;
}

static void put(pairs *list, size_t index, pair item) {
    if (index < list->count) {
        drop(list, list->items[index]);
    } else {
        list->items = ll_reserve(list->items, &list->capacity, ++list->count, sizeof item);
    }
    for (char *at = item.name; list->headers && *at; at++) {
        *at = (char)tolower((uint8_t)*at);
    }
    list->items[index] = item;
    engine_account(list->object.engine, weight_of(item));
    if (list->headers) {
        sink(list, index);
    }
}

void pairs_append(pairs *list, const char *name, const char *value) {
    size_t index = list->headers ? index_of(list, name) : list->count;
    put(list, index,
        (pair){ll_strdup(name), index < list->count
                                    ? ll_format("%s, %s", list->items[index].value, value)
                                    : ll_strdup(value)});
}

void pairs_clear(pairs *list) {
    while (list->count > 0) {
        drop(list, list->items[--list->count]);
    }
}

void pairs_finalize(void *self) {
    pairs_clear(self);
    free(((pairs *)self)->items);
}

const char *pairs_get(const pairs *list, const char *name) {
    size_t index = index_of(list, name);
    return index < list->count ? list->items[index].value : NULL;
}

// Frees both values.
static bool append_values(pairs *list, JSValue name, JSValue value) {
    JSContext *js = engine_js(list->object.engine);
    pair item = {bind_string(js, name), NULL};
    item.value = item.name ? bind_string(js, value) : NULL;
    bool done = item.value != NULL;
    if (done) {
        pairs_append(list, item.name, item.value);
    }
    free(item.name);
    free(item.value);
    JS_FreeValue(js, name);
    JS_FreeValue(js, value);
    return done;
}

static bool fill_from_properties(pairs *list, JSValueConst object) {
    JSContext *js = engine_js(list->object.engine);
    JSPropertyEnum *keys = NULL;
    uint32_t count = 0;
    bool done = JS_GetOwnPropertyNames(js, &keys, &count, object,
                                       JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) == 0;
    for (uint32_t i = 0; i < count; i++) {
        done = done && append_values(list, JS_AtomToString(js, keys[i].atom),
                                     JS_GetProperty(js, object, keys[i].atom));
        JS_FreeAtom(js, keys[i].atom);
    }
    js_free(js, keys);
    return done;
}

bool pairs_fill(pairs *list, JSValueConst from) {
    engine *engine = list->object.engine;
    JSContext *js = engine_js(engine);
    value_kind kind = kind_of(engine_kinds(engine), from);
    if (kind == KIND_OBJECT && !bind_data(engine, from, NULL)) {
        return fill_from_properties(list, from);
    }
    uint32_t count = 0;
    JSValue entries = bind_list(engine, from, &count);
    bool done = !JS_IsException(entries);
    for (uint32_t i = 0; i < count && done; i++) {
        uint32_t length = 0;
        JSValue entry = JS_GetPropertyUint32(js, entries, i);
        bind_store(js, &entry, bind_list(engine, entry, &length));
        if (length != 2 && !JS_IsException(entry)) {
            JS_ThrowTypeError(js, "Each entry must be a pair of a name and a value.");
        }
        done = length == 2 && append_values(list, JS_GetPropertyUint32(js, entry, 0),
                                            JS_GetPropertyUint32(js, entry, 1));
        JS_FreeValue(js, entry);
    }
    JS_FreeValue(js, entries);
    return done;
}

static JSValue after_change(pairs *list, bool done) {
    if (list->changed) {
        list->changed(list);
    }
    return done ? JS_UNDEFINED : JS_EXCEPTION;
}

JSValue pairs_add(const bind_call *call) {
    return after_change(call->data,
                        append_values(call->data, JS_DupValue(call->js, call->arguments[0]),
                                      JS_DupValue(call->js, call->arguments[1])));
}

// The name, and the value if one is given. With an exception, the name is NULL.
static pair read_pair(const bind_call *call, bool with_value) {
    pair item = {bind_string(call->js, call->arguments[0]), NULL};
    if (item.name && with_value && !(item.value = bind_string(call->js, call->arguments[1]))) {
        free(item.name);
        item.name = NULL;
    }
    return item;
}

static bool matches(const pairs *list, size_t index, pair wanted) {
    return wanted.name && is_named(list, index, wanted.name) &&
           (!wanted.value || strcmp(list->items[index].value, wanted.value) == 0);
}

static void remove_from(pairs *list, size_t start, pair wanted) {
    size_t kept = start;
    for (size_t i = start; i < list->count; i++) {
        if (matches(list, i, wanted)) {
            drop(list, list->items[i]);
        } else {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

// Frees what was asked for.
static JSValue answer(JSContext *js, pair wanted, JSValue result) {
    if (!wanted.name) {
        bind_store(js, &result, JS_EXCEPTION);
    }
    free(wanted.name);
    free(wanted.value);
    return result;
}

JSValue pairs_delete(const bind_call *call) {
    pair wanted = read_pair(call, !JS_IsUndefined(bind_argument(call, 1)));
    remove_from(call->data, 0, wanted);
    return answer(call->js, wanted, after_change(call->data, true));
}

JSValue pairs_has(const bind_call *call) {
    const pairs *list = call->data;
    pair wanted = read_pair(call, !JS_IsUndefined(bind_argument(call, 1)));
    bool found = false;
    for (size_t i = 0; i < list->count && !found; i++) {
        found = matches(list, i, wanted);
    }
    return answer(call->js, wanted, JS_NewBool(call->js, found));
}

JSValue pairs_find(const bind_call *call) {
    pair wanted = read_pair(call, false);
    const char *value = wanted.name ? pairs_get(call->data, wanted.name) : NULL;
    return answer(call->js, wanted, value ? bind_decode(call->js, value, strlen(value)) : JS_NULL);
}

JSValue pairs_find_all(const bind_call *call) {
    const pairs *list = call->data;
    pair wanted = read_pair(call, false);
    JSValue values = JS_NewArray(call->js);
    for (size_t i = 0; i < list->count; i++) {
        if (matches(list, i, wanted)) {
            bind_push(call->js, &values, JS_NewString(call->js, list->items[i].value));
        }
    }
    return answer(call->js, wanted, values);
}

JSValue pairs_set(const bind_call *call) {
    pairs *list = call->data;
    pair item = read_pair(call, true);
    if (!item.name) {
        return JS_EXCEPTION;
    }
    size_t index = index_of(list, item.name);
    if (index < list->count) {
        remove_from(list, index + 1, (pair){item.name, NULL});
    }
    put(list, index, item);
    return after_change(list, true);
}

JSValue pairs_sort(const bind_call *call) {
    pairs *list = call->data;
    for (size_t i = 1; i < list->count && !engine_is_stopping(call->engine); i++) {
        sink(list, i);
    }
    return after_change(list, true);
}

JSValue pairs_for_each(const bind_call *call) {
    const pairs *list = call->data;
    JSValue result = bind_function_argument(call, 0) ? JS_UNDEFINED : JS_EXCEPTION;
    for (size_t i = 0; i < list->count && !JS_IsException(result); i++) {
        JSValue arguments[] = {JS_NewString(call->js, list->items[i].value),
                               JS_NewString(call->js, list->items[i].name), call->self};
        result = engine_try(call->engine, call->arguments[0], bind_argument(call, 1), 3, arguments);
        JS_FreeValue(call->js, result);
        JS_FreeValue(call->js, arguments[0]);
        JS_FreeValue(call->js, arguments[1]);
    }
    return JS_IsException(result) ? result : JS_UNDEFINED;
}

// Over a copy of the list as it is now.
JSValue pairs_iterate(const bind_call *call) {
    JSContext *js = call->js;
    const pairs *list = call->data;
    JSValue all = JS_NewArray(js);
    for (uint32_t i = 0; i < list->count; i++) {
        const pair *item = &list->items[i];
        JSValue entry = JS_NewString(js, call->magic == PAIRS_VALUES ? item->value : item->name);
        if (call->magic == PAIRS_ENTRIES) {
            JSValue name = entry;
            entry = JS_NewArray(js);
            bind_put_index(js, entry, 0, name);
            bind_put_index(js, entry, 1, JS_NewString(js, item->value));
        }
        bind_put_index(js, all, i, entry);
    }
    if (!JS_IsException(all)) {
        bind_store(js, &all, kind_call(engine_kinds(call->engine), all, "values"));
    }
    return all;
}

JSValue pairs_show(const bind_call *call) {
    const pairs *list = call->data;
    JSValue content = JS_NewObject(call->js);
    for (size_t i = 0; i < list->count; i++) {
        bind_put(call->js, content, list->items[i].name,
                 JS_NewString(call->js, list->items[i].value));
    }
    return bind_show_as(call, content);
}
