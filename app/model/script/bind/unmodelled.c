// QuickJS asks an exotic object about each property that it does not have. Prototypes, constructors
// and modules are made exotic for that alone: the answer is always that there is none.
#include "app/model/script/bind/unmodelled.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/script/bind/internal.h"

// Each line is the name of an object, and some of its members.
static const char *const chromium_lines[] = {
#include "app/model/script/bind/chromium_members.inc"
    NULL};
static const char *const node_lines[] = {
#include "app/model/script/bind/node_members.inc"
    NULL};

// ---- The real engines' names

static void add_real_names(const engine *engine, strbuf *out, const char *owner) {
    size_t length = strlen(owner);
    for (const char *const *line = engine_is_web(engine) ? chromium_lines : node_lines; *line;
         line++) {
        if (strncmp(*line, owner, length) == 0 && (*line)[length] == ' ') {
            strbuf_add(out, *line + length);
        }
    }
}

JSValueConst unmodelled_real_names(scope *s, const char *name) {
    strbuf text = {0};
    add_real_names(s->engine, &text, name);
    JSValueConst names = scope_array(s, NO_ARGS);
    char word[WORD_BYTES];
    for (const char *rest = strbuf_text(&text); word_list_next(&rest, word);) {
        scope_push(s, names, scope_string(s, word));
    }
    strbuf_free(&text);
    return names;
}

static void load_real_keys(watched *self) {
    char word[WORD_BYTES];
    snprintf(word, sizeof word, "%s%s", self->name, self->is_prototype ? ".prototype" : "");
    strbuf text = {0};
    add_real_names(self->engine, &text, word);
    self->is_loaded = true;
    memset(self->filter, 0, sizeof self->filter);
    for (const char *rest = strbuf_text(&text); word_list_next(&rest, word);) {
        JSAtom key = bind_key(self->engine, word);
        table_put(&self->real_keys, key, self);
        self->filter[key / 64 % FILTER_WORDS] |= UINT64_C(1) << key % 64;
    }
    strbuf_free(&text);
}

// ---- Looking for what is absent

static bool is_inherited(engine *engine, JSValueConst object, JSAtom key) {
    JSValue parent = JS_GetPrototype(engine_js(engine), object);
    bindings_of(engine)->is_checking = true;
    bool found = JS_IsObject(parent) && JS_HasProperty(engine_js(engine), parent, key) > 0;
    bindings_of(engine)->is_checking = false;
    JS_FreeValue(engine_js(engine), parent);
    return found;
}

void unmodelled_note(engine *engine, const char *what) {
    bindings *all = bindings_of(engine);
    for (size_t i = 0; i < all->missed.count; i++) {
        if (strbuf_is(&all->missed.items[i], what)) {
            return;
        }
    }
    bool is_noted = unmodelled_note_for_library(engine, what);
    if (is_noted) {
        unmodelled_flush(engine);
        all->missed_noted++;
    } else if (all->missed.count == all->missed_noted) {
        engine_add_place(&all->missed_place, engine_here(engine));
    }
    strbuf label = {0};
    strbuf_add(&label, what);
    strbuf_list_push(&all->missed, label);
}

static bool is_global(const watched *self) {
    const bind_object *global = bindings_of(self->engine)->global;
    if (global && self->is_prototype) {
        return self->name == global->type->name;
    }
    return strcmp(self->name, "globalThis") == 0;
}

static void note_missed(const watched *self, JSAtom key) {
    scope s;
    scope_begin(&s, self->engine);
    const char *member = scope_text(&s, scope_hold(&s, JS_AtomToString(s.js, key)), NULL);
    if (!s.failed) {
        unmodelled_note(s.engine, is_global(self)
                                      ? member
                                      : scope_own(&s, ll_format("%s.%s", self->name, member)));
    }
    scope_end(&s);
}

static bool may_be_real(const watched *self, JSAtom key) {
    return self->filter[key / 64 % FILTER_WORDS] >> key % 64 & 1;
}

// Kept out of line, as every inherited lookup passes through its callers.
__attribute__((noinline)) static void look_for(watched *self, JSValueConst object, JSAtom key) {
    if (!self->is_loaded) {
        load_real_keys(self);
    }
    const bindings *all = bindings_of(self->engine);
    if (all->is_checking || all->own_key == key || !table_take(&self->real_keys, key)) {
        return;
    }
    if (!is_inherited(self->engine, object, key)) {
        note_missed(self, key);
    }
    JS_FreeAtom(all->js, key); // the table's reference
}

static int get_own_property(JSContext *js, JSPropertyDescriptor *found, JSValueConst object,
                            JSAtom key) {
    (void)js;
    (void)found;
    watched *self = JS_GetOpaque(object, WATCHED_CLASS_ID);
    self = self ? self : JS_GetOpaque(object, CONSTRUCTOR_CLASS_ID);
    if (may_be_real(self, key)) {
        look_for(self, object, key);
    }
    return 0;
}

JSValueConst watched_create(scope *s, JSClassID id, JSValueConst prototype, watched fields) {
    if (s->failed) {
        return JS_UNDEFINED;
    }
    JSValueConst object = scope_hold(s, JS_NewObjectProtoClass(s->js, prototype, id));
    if (!s->failed) {
        watched *self = ll_alloc(1, sizeof *self);
        *self = fields;
        self->engine = s->engine;
        memset(self->filter, 0xff, sizeof self->filter); // until it is loaded
        self->older = s->bindings->newest_watched;
        s->bindings->newest_watched = self;
        JS_SetOpaque(object, self);
    }
    return object;
}

JSValueConst unmodelled_object(scope *s, const char *name) {
    JSValueConst prototype = scope_prototype(s, scope_object(s));
    return watched_create(s, WATCHED_CLASS_ID, prototype, (watched){.name = name});
}

void unmodelled_watch(scope *s, JSValueConst object, const char *name) {
    JSValueConst prototype = scope_prototype(s, object);
    scope_inherit(s, object,
                  watched_create(s, WATCHED_CLASS_ID, prototype, (watched){.name = name}));
}

// ---- Telling the user

JSValueConst throw_unmodelled(scope *s, const char *what) {
    const char *message = scope_printf(s, "%s is not modelled by looplab", what);
    if (!s->failed && !unmodelled_note_for_library(s->engine, what)) {
        engine_note(s->engine, "%s" UNMODELLED_ADVICE, message);
    }
    return scope_throw(s, exception_new(s, "NotSupportedError", message));
}

// Writes as many as fit in a note, and gives how many that is.
static size_t note_some(engine *engine, const char *place, const strbuf *labels, size_t count) {
    enum { NOTE_BYTES = 600 };
    size_t fitting = 0;
    for (size_t bytes = 0; fitting < count && bytes < NOTE_BYTES; fitting++) {
        bytes += labels[fitting].length + strlen(", ");
    }
    strbuf list = {0};
    for (size_t i = 0; i < fitting; i++) {
        if (i > 0) {
            strbuf_add(&list, i + 1 == fitting ? " and " : ", ");
        }
        strbuf_join(&list, &labels[i]);
    }
    page_note(engine_setup(engine)->page, "%s%s %s not modelled by looplab" UNMODELLED_ADVICE,
              place, list.data, fitting == 1 ? "is" : "are");
    strbuf_free(&list);
    return fitting;
}

void unmodelled_flush(engine *engine) {
    bindings *all = bindings_of(engine);
    while (all->missed_noted < all->missed.count) {
        all->missed_noted +=
            note_some(engine, strbuf_text(&all->missed_place),
                      all->missed.items + all->missed_noted, all->missed.count - all->missed_noted);
        strbuf_truncate(&all->missed_place, 0);
    }
}

// The label of the latest member of this name that was missed, or NULL.
static const char *find_missed(const bindings *all, const char *name, size_t length) {
    for (size_t i = all->missed.count; i-- > 0;) {
        const char *label = all->missed.items[i].data;
        const char *dot = strrchr(label, '.');
        const char *member = dot ? dot + 1 : label;
        if (strlen(member) == length && strncmp(member, name, length) == 0) {
            return label;
        }
    }
    return NULL;
}

// QuickJS does not say what was undefined, but places the error just after its name.
static const char *find_missed_before(const bindings *all, engine_place place) {
    const char *text = place.source->text;
    const char *end = engine_character_at(place);
    while (end > text && strchr(" \t\n.", end[-1])) {
        end--;
    }
    const char *start = end;
    while (start > text && is_name_character(start[-1])) {
        start--;
    }
    return find_missed(all, start, (size_t)(end - start));
}

// For the errors that it places somewhere in the statement.
static const char *find_missed_in_line(const bindings *all, engine_place place) {
    const char *at = engine_character_at((engine_place){place.source, place.line, 1});
    const char *label = NULL;
    while (!label && *at && *at != '\n') {
        size_t length = 0;
        while (is_name_character(at[length])) {
            length++;
        }
        label = length > 0 ? find_missed(all, at, length) : NULL;
        at += length > 0 ? length : 1;
    }
    return label;
}

static const char *find_cause(const bindings *all, const char *message, engine_place place) {
    size_t first_word = strcspn(message, " ");
    if (strcmp(message + first_word, " is not defined") == 0) {
        const char *label = find_missed(all, message, first_word);
        return label && !strchr(label, '.') ? label : NULL;
    }
    if (!place.source) {
        return NULL;
    }
    if (strstr(message, "iterator' of undefined") || strstr(message, "'instanceof' right") ||
        strstr(message, "parent class must") || strstr(message, "cannot convert to object")) {
        return find_missed_in_line(all, place);
    }
    if (starts_with(message, "not a ") || starts_with(message + first_word, " is not a function") ||
        strstr(message, " of undefined")) {
        return find_missed_before(all, place);
    }
    return NULL;
}

char *unmodelled_explain_error(engine *engine, const char *message, engine_place place) {
    const char *label = find_cause(bindings_of(engine), message, place);
    return label ? ll_format("%s is not modelled by looplab" UNMODELLED_ADVICE, label) : NULL;
}

// ---- Life

void unmodelled_start(engine *engine, JSClassCall *call_constructor) {
    static const JSClassExoticMethods hooks = {.get_own_property = get_own_property};
    JSClassDef definition = {.class_name = "Object", .exotic = (JSClassExoticMethods *)&hooks};
    JS_NewClass(engine_runtime(engine), WATCHED_CLASS_ID, &definition);
    definition.class_name = "Function";
    definition.call = call_constructor;
    JS_NewClass(engine_runtime(engine), CONSTRUCTOR_CLASS_ID, &definition);
}

void unmodelled_destroy(engine *engine) {
    bindings *all = bindings_of(engine);
    unmodelled_flush(engine);
    strbuf_list_free(&all->missed);
    strbuf_free(&all->missed_place);
    while (all->newest_watched) {
        watched *self = all->newest_watched;
        all->newest_watched = self->older;
        for (size_t i = 0; i < self->real_keys.capacity; i++) {
            if (self->real_keys.slots[i].value) {
                JS_FreeAtom(engine_js(engine), (JSAtom)self->real_keys.slots[i].key);
            }
        }
        table_clear(&self->real_keys);
        free(self);
    }
}
