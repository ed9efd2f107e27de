// What functions and values are called in a journal. A function without a name goes by its text.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/stepping/internal.h"
#include "render/views/timeline/names.h"

const char *names_of_text(stepper *self, const char *text, size_t length) {
    label name = label_of_code(text, length);
    utf8_replace_surrogates(name.text, strlen(name.text));
    return writer_text(self->writer, name.text);
}

const char *names_of_span(stepper *self, const probe_site *site, text_span span) {
    return names_of_text(self, site->script->text + span.start, span.end - span.start);
}

const char *names_of_site(stepper *self, const probe_site *site) {
    probe_site *own = (probe_site *)site;
    if (own->name) {
        return own->name;
    }
    own->name = site->is_executor ? writer_text(self->writer, "Promise executor")
                                  : names_of_span(self, site, site->text);
    if (site->is_constructor) {
        own->name = writer_text(self->writer, label_of("new %s", own->name).text);
    }
    return own->name;
}

// With its probes.
static char *source_of(stepper *self, JSValueConst function) {
    JSValue value = stepper_call_uncharged(self, self->to_string, function, 0, NULL);
    char *text = JS_IsString(value) ? value_string(self->js, value) : NULL;
    JS_FreeValue(self->js, value);
    if (!text) {
        value_drop_exception(self->js);
        return NULL;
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
    char *text = values_own_text(self->js, function, "name");
    bool in_library = libraries_is_running(self);
    char *source = in_library || !text || !*text ? source_of(self, function) : NULL;
    const char *name = NULL;
    if (in_library && !(source && strstr(source, PROBE_FRAME))) {
        name = writer_top(self->writer)->name;
    } else if (text && *text) {
        name = names_of_text(self, text, strlen(text));
    } else if (source && !strstr(source, "[native code]")) {
        probes_remove(source);
        name = names_of_text(self, source, strlen(source));
    }
    free(source);
    free(text);
    return name;
}

// A script that reads its own text, as one does to start a worker, must not find probes there.
static JSValue function_to_string(JSContext *js, JSValueConst function, int count,
                                  JSValueConst *arguments, int magic, JSValue *original) {
    (void)count, (void)arguments, (void)magic;
    JSValue value = stepper_call_uncharged(stepper_of(js), *original, function, 0, NULL);
    char *text = JS_IsString(value) ? value_string(js, value) : NULL;
    if (text) {
        probes_remove(text);
        value_store(js, &value, JS_NewString(js, text));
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
        JSValue function = JS_GetPropertyStr(js, engine_global(self->engine), "Function");
        stepper_replace(self, function, "toString", 0, function_to_string);
        JS_FreeValue(js, function);
    }
}
