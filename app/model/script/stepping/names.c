// What functions and values are called in a journal. A function without a name goes by its text.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/stepping/internal.h"
#include "render/views/widgets/label.h"

enum { LONGEST_NAME = 56 };

const char *names_of_text(stepper *self, const char *text, size_t length) {
    char name[LONGEST_NAME];
    size_t used = 0;
    const char *end = text + length;
    for (const char *at = text; at < end && used < sizeof name; at++) {
        // Most callbacks only log, and what they log is what tells them apart.
        if (at > text && end - at > 8 && strncmp(at, "console.", 8) == 0) {
            at += 7;
        } else if (!isspace((unsigned char)*at)) {
            name[used++] = *at;
        } else if (used > 0 && at + 1 < end && !isspace((unsigned char)at[1]) && at[1] != '.') {
            name[used++] = ' ';
        }
    }
    utf8_replace_surrogates(name, used);
    if (used == sizeof name) {
        utf8_end_in_ellipsis(name, sizeof name);
    } else {
        name[used] = '\0';
    }
    return writer_text(self->writer, name);
}

const char *names_of_site(stepper *self, const probe_site *site) {
    probe_site *own = &self->probed.sites[site - self->probed.sites];
    if (!own->name) {
        const char *text = self->engine->options.source->text + site->text.start;
        own->name = site->is_executor
                        ? writer_text(self->writer, "Promise executor")
                        : names_of_text(self, text, site->text.end - site->text.start);
        if (site->is_constructor) {
            char name[LONGEST_NAME + 4];
            snprintf(name, sizeof name, "new %s", own->name);
            own->name = writer_text(self->writer, name);
        }
    }
    return own->name;
}

// Without running a getter.
static char *own_name(JSContext *js, JSValueConst function) {
    JSAtom key = JS_NewAtom(js, "name");
    JSPropertyDescriptor found;
    char *name = NULL;
    if (JS_GetOwnProperty(js, &found, function, key) > 0) {
        name = JS_IsString(found.value) ? bind_string(js, found.value) : NULL;
        JS_FreeValue(js, found.value);
        JS_FreeValue(js, found.getter);
        JS_FreeValue(js, found.setter);
    }
    JS_FreeAtom(js, key);
    return name;
}

static char *source_of(stepper *self, JSValueConst function) {
    JSValue value = stepper_call_uncharged(self, self->to_string, function, 0, NULL);
    char *text = JS_IsString(value) ? bind_string(self->js, value) : NULL;
    JS_FreeValue(self->js, value);
    if (!text) {
        bind_drop_exception(self->js);
        return NULL;
    }
    probes_remove(text);
    if (strstr(text, "[native code]")) {
        text[0] = '\0';
    }
    return text;
}

const char *names_of_function(stepper *self, JSValueConst function) {
    if (!JS_IsFunction(self->js, function) ||
        kind_of(engine_kinds(self->engine), function) == KIND_PROXY) {
        return NULL;
    }
    JSClassID type = JS_GetClassID(function);
    if (type == self->resolve_class || type == self->reject_class) {
        return writer_text(self->writer, type == self->resolve_class ? "resolve" : "reject");
    }
    char *text = own_name(self->js, function);
    if (!text || !*text) {
        free(text);
        text = source_of(self, function);
    }
    const char *name = text && *text ? names_of_text(self, text, strlen(text)) : NULL;
    free(text);
    return name;
}

void names_of_value(stepper *self, JSValueConst value, char *text, size_t size) {
    bool is_string = JS_IsString(value);
    bool is_simple = is_string || JS_IsNumber(value) || JS_IsBool(value) || JS_IsNull(value);
    const char *plain = is_simple ? JS_ToCString(self->js, value) : NULL;
    const char *quote = is_string ? "'" : "";
    size_t line = plain ? strcspn(plain, "\n") : 0;
    int shown = (int)(line < size ? line : size);
    if ((size_t)snprintf(text, size, "%s%.*s%s", quote, shown, plain ? plain : "",
                         plain && plain[line] ? "…'" : quote) >= size) {
        utf8_end_in_ellipsis(text, size);
    }
    utf8_replace_surrogates(text, strlen(text));
    JS_FreeCString(self->js, plain);
}

// A script that reads its own text, as one does to start a worker, must not find probes there.
static JSValue function_to_string(JSContext *js, JSValueConst function, int count,
                                  JSValueConst *arguments, int magic, JSValue *original) {
    (void)count, (void)arguments, (void)magic;
    JSValue value = stepper_call_uncharged(stepper_of(js), *original, function, 0, NULL);
    char *text = JS_IsString(value) ? bind_string(js, value) : NULL;
    if (text) {
        probes_remove(text);
        bind_store(js, &value, JS_NewString(js, text));
    }
    free(text);
    return value;
}

void names_start(stepper *self) {
    JSContext *js = self->js;
    JSValue resolvers[2];
    self->steps_owed++; // for the promise's executor
    JS_FreeValue(js, JS_NewPromiseCapability(js, resolvers));
    self->resolve_class = JS_GetClassID(resolvers[0]);
    self->reject_class = JS_GetClassID(resolvers[1]);
    JS_FreeValue(js, resolvers[0]);
    JS_FreeValue(js, resolvers[1]);

    self->to_string = JS_GetPropertyStr(js, self->nothing, "toString");
    if (self->recorder->level == RECORD_PROBES) {
        JSValue function = JS_GetPropertyStr(js, self->engine->global, "Function");
        stepper_replace(self, function, "toString", 0, function_to_string);
        JS_FreeValue(js, function);
    }
}
