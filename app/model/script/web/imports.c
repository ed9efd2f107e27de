// A page's modules: files of its folder, and data: and Blob URLs. An import() takes a task.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/callback.h"
#include "app/model/script/web/fetch/fetch.h"
#include "app/model/script/web/realm.h"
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
    url address;
    blob *body = url_parse(&address, name, NULL) ? fetch_inline(engine, &address) : NULL;
    url_free(&address);
    char *error = NULL;
    script_source *source =
        body ? script_from_text(name, strbuf_text(&body->bytes), body->bytes.length, &error) : NULL;
    JSModuleDef *module = NULL;
    if (source) {
        source->module = true;
        module = engine_compile_module(engine, source);
    } else {
        JS_ThrowTypeError(engine_js(engine), "cannot import '%.100s': it holds no script", name);
    }
    if (body) {
        bind_release(body);
    }
    script_free(source);
    free(error);
    return module;
}

// The task's arguments are the promise's two functions, and the one that loads. The module's own
// microtasks all run before the importer hears of it.
static void run_import(ll_loop *loop, ll_job *job) {
    const callback *task = (callback *)job;
    engine *engine = task->engine;
    JSContext *js = engine_js(engine);
    JSValue loading = engine_try(engine, task->arguments[2], JS_UNDEFINED, 0, NULL);
    if (JS_IsException(loading)) {
        bind_settle(engine, task->arguments, loading);
        return;
    }
    ll_loop_checkpoint(loop);
    engine_enter(engine); // so that what the importer does next is timed as a script
    JSValue chained = bind_then(engine, loading, task->arguments[0], task->arguments[1]);
    if (JS_IsException(chained)) {
        engine_report_exception(engine);
    }
    engine_leave(engine);
    JS_FreeValue(js, chained);
    JS_FreeValue(js, loading);
}

JSValue web_import_later(engine *engine, const char *specifier, JSValueConst load) {
    // A bare name is refused without a request.
    if (specifier[0] != '/' && !is_relative(specifier) && !strchr(specifier, ':')) {
        web_resolve_module(engine, "", specifier);
        return bind_promise_of(engine_js(engine), JS_EXCEPTION);
    }
    bool is_at_hand = starts(specifier, "data:") || engine_has_imported(engine, specifier);
    JSValue promise;
    callback *task = callback_for_promise(engine, sizeof *task, "import", load, &promise);
    if (!task) {
        return promise;
    }
    ll_loop *loop = engine_loop(engine);
    task->job.run = run_import;
    if (is_at_hand) {
        ll_loop_post(loop, &task->job, LL_QUEUE_PLATFORM);
    } else {
        ll_loop_post_at(loop, &task->job, LL_QUEUE_PLATFORM,
                        ll_loop_now(loop) + FETCH_LOCAL_LATENCY);
    }
    return promise;
}
