// A page's modules: files of its folder, and data: and Blob URLs. An import() takes a task.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/promise.h"
#include "app/model/script/web/apis.h"
#include "app/model/script/web/fetch/fetch.h"
#include "loop/memory.h"

static bool starts(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_inline(const char *specifier) {
    return starts(specifier, "data:") || starts(specifier, "blob:");
}

static bool is_relative(const char *specifier) {
    return starts(specifier, "./") || starts(specifier, "../");
}

char *web_resolve_module(engine *engine, const char *importer, const char *specifier) {
    JSContext *js = engine_js(engine);
    if (is_inline(specifier)) {
        return ll_strdup(specifier);
    }
    if (specifier[0] == '/') {
        return engine_resolve_file(engine, "", specifier + strspn(specifier, "/"));
    }
    if (is_relative(specifier) || starts(specifier, "file:")) {
        return engine_resolve_file(engine, importer, specifier);
    }
    if (starts(specifier, "node:")) {
        JS_ThrowTypeError(js, "'%s' belongs to Node: run the script with --node", specifier);
    } else {
        JS_ThrowTypeError(js,
                          "cannot import '%s': a page imports only files of its own folder, as "
                          "'./name.js'. For Node's modules, run the script with --node",
                          specifier);
    }
    return NULL;
}

JSModuleDef *web_load_module(engine *engine, const char *name) {
    if (!is_inline(name)) {
        return engine_load_module(engine, name);
    }
    scope s;
    scope_begin(&s, engine);
    url address;
    const blob *body = url_parse(&address, name, NULL) ? fetch_inline(&s, &address) : NULL;
    url_free(&address);
    char *error = NULL;
    script_source *source =
        body ? script_from_text(name, strbuf_text(&body->bytes), body->bytes.length, &error) : NULL;
    free(error);
    if (!source) {
        idl_throw(&s, "cannot import '%.100s': it holds no script", name);
    }
    if (JS_IsException(scope_return(&s, JS_UNDEFINED)) || !source) {
        return NULL;
    }
    source->module = true;
    JSModuleDef *module = engine_compile_module(engine, source);
    script_free(source);
    return module;
}

// The task's arguments are the promise's two functions, and the one that loads. The module's own
// microtasks all run before the importer hears of it.
static JSValueConst run_import(scope *s) {
    JSValueConst loading = scope_call(s, s->arguments[2], JS_UNDEFINED, NO_ARGS);
    if (s->failed) {
        promise_settle(s, s->arguments, loading);
        return JS_UNDEFINED;
    }
    ll_loop_checkpoint(engine_loop(s->engine));
    engine_enter(s->engine); // so that what the importer does next is timed as a script
    scope_hold(s, engine_then(s->engine, loading, s->arguments[0], s->arguments[1]));
    engine_leave(s->engine);
    return JS_UNDEFINED;
}

static JSValueConst start_import(scope *s, const char *specifier, JSValueConst load) {
    // A bare name is refused without a request.
    if (specifier[0] != '/' && !is_relative(specifier) && !strchr(specifier, ':')) {
        s->failed = !scope_own(s, web_resolve_module(s->engine, "", specifier));
        return promise_of(s, JS_UNDEFINED);
    }
    bool is_at_hand = starts(specifier, "data:") || engine_has_imported(s->engine, specifier);
    ll_loop *loop = engine_loop(s->engine);
    JSValueConst promise = JS_UNDEFINED;
    callback *task = callback_for_promise(s, sizeof *task, "import", run_import, load, &promise);
    if (task && is_at_hand) {
        ll_loop_post(loop, &task->job, LL_QUEUE_PLATFORM);
    } else if (task) {
        ll_loop_post_at(loop, &task->job, LL_QUEUE_PLATFORM,
                        ll_loop_now(loop) + FETCH_LOCAL_LATENCY);
    }
    return promise;
}

JSValue web_import_later(engine *engine, const char *specifier, JSValueConst load) {
    scope s;
    scope_begin(&s, engine);
    return scope_return(&s, start_import(&s, specifier, load));
}
