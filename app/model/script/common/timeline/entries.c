// PerformanceEntry, and searching a list of them.
#include <stdlib.h>
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/script/common/timeline/timeline.h"
#include "app/model/script/console/inspect.h"
#include "loop/memory.h"

const char *const entry_type_names[] = {
    "event", "first-input", "long-animation-frame", "longtask", "mark", "measure", NULL};

// Chromium's and Node's others.
static const char unmodelled_types[] =
    "dns element function gc http http2 interaction-contentful-paint largest-contentful-paint "
    "layout-shift navigation net paint resource soft-navigation visibility-state";

entry_type entry_first_type(const engine *engine) {
    return engine_is_web(engine) && !engine_setup(engine)->parent ? ENTRY_EVENT : ENTRY_MARK;
}

static entry_type find_type(const char *name) {
    entry_type type = 0;
    while (type < ENTRY_TYPES && strcmp(name, entry_type_names[type]) != 0) {
        type++;
    }
    return type;
}

entry_type entry_type_named(scope *s, const char *name) {
    if (word_list_has(unmodelled_types, name)) {
        unmodelled_note(s->engine, scope_printf(s, "the '%s' performance entry", name));
    }
    entry_type type = find_type(name);
    return type >= entry_first_type(s->engine) ? type : ENTRY_TYPES;
}

JSValueConst entry_get_field(scope *s) {
    return scope_get(s, ((entry *)s->data)->fields, s->member->name);
}

// Its ancestors' come first.
static void copy_fields(scope *s, const bind_class *type, JSValueConst copy, const char *left_out) {
    if (type->parent) {
        copy_fields(s, type->parent, copy, left_out);
    }
    for (const bind_member *row = type->members; row->name; row++) {
        if (row->kind == BIND_KIND_ACCESSOR && !word_list_has(left_out, row->name)) {
            scope_put(s, copy, row->name, scope_get(s, s->self, row->name));
        }
    }
}

static JSValueConst to_json(scope *s) {
    JSValueConst copy = scope_object(s);
    copy_fields(s, ((entry *)s->data)->object.type, copy,
                engine_is_web(s->engine) ? "target detail" : "");
    return copy;
}

static JSValueConst show(scope *s) {
    JSValueConst copy = scope_object(s);
    copy_fields(s, ((entry *)s->data)->object.type, copy, "");
    return show_as(s, copy);
}

static const bind_member members[] = {
    FIELD_GETTER("name", entry, name),
    FIELD_GETTER("entryType", entry, type_name),
    FIELD_GETTER("startTime", entry, start),
    FIELD_GETTER("duration", entry, duration),
    METHOD("toJSON", to_json),
    SHOW(show),
    {0},
};

const bind_class entry_class = {
    .name = "PerformanceEntry",
    .size = sizeof(entry),
    .members = members,
    .held = HELD(entry, name, fields),
};

void entry_put(scope *s, entry *self, const char *field, JSValueConst value) {
    if (self) {
        scope_put(s, self->fields, field, value);
    }
}

void entry_fill_in(scope *s, entry *self, const char *type, JSValueConst name, double start,
                   double duration) {
    self->type = find_type(type);
    self->type_name = type;
    self->start = start;
    self->duration = duration;
    scope_store(s, &self->name, name);
    scope_store(s, &self->fields, scope_object(s));
}

entry *entry_create(scope *s, const bind_class *kind, const char *type, JSValueConst name,
                    double start, double duration) {
    entry *made = class_new(s, kind);
    if (made) {
        entry_fill_in(s, made, type, name, start, duration);
    }
    return made;
}

entry *entry_at(scope *s, JSValueConst list, uint32_t index) {
    return class_data(s, scope_at(s, list, index), &entry_class);
}

typedef struct {
    entry *entry;
    uint32_t index;
} match;

static int by_start(const void *a, const void *b) {
    const match *left = a;
    const match *right = b;
    if (left->entry->start != right->entry->start) {
        return left->entry->start < right->entry->start ? -1 : 1;
    }
    return left->index < right->index ? -1 : 1;
}

JSValueConst entries_find(scope *s, JSValueConst list) {
    bool by_name = s->magic == FIND_BY_NAME;
    JSValueConst name = by_name ? idl_to_string(s, s->arguments[0]) : JS_UNDEFINED;
    bool by_type = s->magic == FIND_BY_TYPE || (by_name && !is_nullish(scope_argument(s, 1)));
    entry_type type = by_type ? entry_type_named(s, idl_string_argument(s, by_name)) : ENTRY_TYPES;
    uint32_t count = scope_length(s, list);
    match *matches = scope_own(s, ll_alloc(count, sizeof *matches));
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        entry *each = entry_at(s, list, i);
        if (each && (!by_type || each->type == type) &&
            (!by_name || scope_same(s, name, each->name))) {
            matches[found++] = (match){each, i};
        }
    }
    qsort(matches, found, sizeof *matches, by_start);
    JSValueConst result = scope_array(s, NO_ARGS);
    for (uint32_t i = 0; i < found; i++) {
        scope_put_at(s, result, i, value_of(matches[i].entry));
    }
    return result;
}
