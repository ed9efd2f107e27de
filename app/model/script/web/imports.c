// A page's modules: files of its folder, packages, and data: and Blob URLs.
// An import() takes a task.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/promise.h"
#include "app/model/script/common/common.h"
#include "app/model/script/engine/modules.h"
#include "app/model/script/web/apis.h"
#include "app/model/script/web/dom/dom.h"
#include "app/model/script/web/dom/packages.h"
#include "app/model/script/web/fetch/fetch.h"
#include "loop/memory.h"

static bool is_inline(const char *specifier) {
    return starts_with(specifier, "data:") || starts_with(specifier, "blob:");
}

static bool is_relative(const char *specifier) {
    return starts_with(specifier, "./") || starts_with(specifier, "../");
}

// The address of an absolute folder, to be freed.
static char *address_of_folder(const script_source *page, const char *folder) {
    const char *inside = page->folder ? folder + strlen(page->folder) : "";
    inside += *inside == '/';
    strbuf address = {0};
    strbuf_add(&address, PAGE_ORIGIN "/");
    url_encode(&address, inside, strlen(inside), "%?#\\");
    strbuf_add(&address, *inside ? "/" : "");
    return address.data;
}

static char *resolve_mapped(engine *engine, const char *importer, const char *folder,
                            const char *specifier) {
    if (is_inline(specifier)) {
        return ll_strdup(specifier);
    }
    if (starts_with(specifier, PAGE_ORIGIN "/")) {
        specifier += strlen(PAGE_ORIGIN);
    }
    if (starts_with(specifier, "http:") || starts_with(specifier, "https:") ||
        starts_with(specifier, "//")) {
        JS_ThrowTypeError(engine_js(engine), "cannot import '%.120s': " NO_OTHER_HOSTS, specifier);
        return NULL;
    }
    if (specifier[0] == '/') {
        return engine_resolve_file(engine, "", specifier + 1);
    }
    if (is_relative(specifier) || starts_with(specifier, "file:")) {
        return engine_resolve_file(engine, importer, specifier);
    }
    if (starts_with(specifier, "node:")) {
        JS_ThrowTypeError(engine_js(engine), "'%s' belongs to Node: run the script with --node",
                          specifier);
        return NULL;
    }
    return packages_resolve(engine, folder, specifier);
}

char *web_resolve_module(engine *engine, const char *importer, const char *specifier) {
    char *folder = engine_folder_of(engine, importer);
    char *address = address_of_folder(engine_setup(engine)->source, folder);
    char *mapped = web_dom_map_import(engine, address, specifier);
    char *name = resolve_mapped(engine, importer, folder, mapped ? mapped : specifier);
    free(mapped);
    free(address);
    free(folder);
    return name;
}

JSModuleDef *web_load_module(engine *engine, const char *name) {
    if (!is_inline(name)) {
        return packages_load(engine, name);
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
    // A bare name that means nothing is refused without a request.
    if (specifier[0] != '/' && !is_relative(specifier) && !strchr(specifier, ':')) {
        const script_source *importer = engine_here(s->engine).source;
        s->failed =
            !scope_own(s, web_resolve_module(s->engine, importer ? importer->name : "", specifier));
        if (s->failed) {
            return promise_of(s, JS_UNDEFINED);
        }
    }
    bool is_at_hand = starts_with(specifier, "data:") || engine_has_imported(s->engine, specifier);
    JSValueConst promise = JS_UNDEFINED;
    callback *task = callback_for_promise(s, sizeof *task, "import", run_import, load, &promise);
    if (task) {
        fetch_post(s->engine, &task->job, is_at_hand ? 0 : FETCH_LOCAL_LATENCY);
    }
    return promise;
}

JSValue web_import_later(engine *engine, const char *specifier, JSValueConst load) {
    scope s;
    scope_begin(&s, engine);
    return scope_return(&s, start_import(&s, specifier, load));
}
