#include "app/model/script/bind/labels.h"

#include <string.h>

#include "app/model/script/bind/internal.h"
#include "app/model/script/engine/values.h"
#include "app/model/script/rewrite/probes.h"
#include "loop/memory.h"
#include "render/views/timeline/names.h"

// So many callbacks in less than this time are a flood, which finding labels would slow down.
enum { FLOOD_CALLBACKS = 256 };
#define FLOOD_TIME (100 * LL_MS)

static bool is_flooded(label_state *self, ll_loop *loop) {
    if (++self->requests % FLOOD_CALLBACKS == 0) {
        ll_time now = ll_loop_now(loop);
        self->is_flooded = now - self->counted_since < FLOOD_TIME;
        self->counted_since = now;
    }
    return self->is_flooded;
}

// The engine's header names none of its classes.
static void learn_classes(scope *s, label_state *self) {
    JSValue resolvers[2] = {JS_UNDEFINED, JS_UNDEFINED};
    JSValueConst promise = scope_hold(s, JS_NewPromiseCapability(s->js, resolvers));
    self->resolve_class = JS_GetClassID(scope_hold(s, resolvers[0]));
    self->reject_class = JS_GetClassID(scope_hold(s, resolvers[1]));
    self->proxy_class = JS_GetClassID(
        scope_construct(s, engine_builtin(s->engine, BUILTIN_PROXY), ARGS(promise, promise)));
}

static label find_label(scope *s, const label_state *self, JSValueConst function) {
    JSClassID type = JS_GetClassID(function);
    if (type == self->resolve_class || type == self->reject_class) {
        return label_of(type == self->resolve_class ? "resolve" : "reject");
    }
    JSValueConst name = scope_hold(s, value_own_named(s->js, function, "name"));
    if (!JS_IsString(name)) { // toString() would call its getter
        return (label){""};
    }
    size_t length = 0;
    const char *text = scope_text(s, name, &length);
    if (length == 0) {
        JSValueConst source = scope_call_builtin(s, BUILTIN_FUNCTION_TO_STRING, function, NO_ARGS);
        char *written = scope_own(s, ll_strdup(scope_text(s, source, NULL)));
        probes_remove(written);
        text = written;
        length = strlen(written);
    }
    label code = label_of_code(text, length);
    utf8_replace_surrogates(code.text, strlen(code.text));
    return strstr(code.text, "[native code]") ? (label){""} : code_without_opening(code.text);
}

const char *label_of_callback(scope *s, JSValueConst function) {
    label_state *self = &s->bindings->labels;
    ll_loop *loop = engine_loop(s->engine);
    // The step recorder has names of its own.
    if (is_flooded(self, loop) || !JS_IsFunction(s->js, function) ||
        page_watched_by(engine_setup(s->engine)->page)) {
        return NULL;
    }
    if (!self->proxy_class) {
        learn_classes(s, self);
    }
    if (s->failed || JS_GetClassID(function) == self->proxy_class) {
        return NULL;
    }
    label found = find_label(s, self, function);
    return *found.text ? ll_record_intern(ll_track_record(ll_loop_track(loop)), found.text) : NULL;
}
