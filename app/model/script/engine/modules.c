// Modules and their imports. The engine knows each by its source's name, which is what stack traces
// show. A specifier is a URL, and each query or fragment of a file makes a module of its own.
#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "app/base/source.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/engine/internal.h"
#include "app/model/script/engine/modules.h"
#include "app/model/script/url/url.h"
#include "loop/memory.h"

// The URLs of the modules that have been resolved, by name.
static JSValueConst module_urls(engine *engine) {
    static const char key;
    JSValue *urls = engine_slot(engine, &key);
    if (!JS_IsObject(*urls)) {
        *urls = JS_NewObjectProto(engine->js, JS_NULL);
    }
    return *urls;
}

static char *url_of_module(engine *engine, const script_source *source) {
    char *resolved = value_text_property(engine->js, module_urls(engine), source->name);
    if (resolved) {
        return resolved;
    }
    if (source->path) {
        return url_of_file(source->path);
    }
    return strchr(source->name, ':') ? ll_strdup(source->name) : url_of_file(source->name);
}

static JSValue compile_module(engine *engine, const script_source *source) {
    JSContext *js = engine->js;
    const char *text = run_prepare(engine, source, 0);
    JSValue module = JS_Eval(js, text, strlen(text), source->name,
                             JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    JSValue meta = JS_IsException(module) ? module : JS_GetImportMeta(js, JS_VALUE_GET_PTR(module));
    if (!JS_IsException(meta)) {
        char *address = url_of_module(engine, source);
        value_put(js, meta, "url", JS_NewString(js, address));
        free(address);
        if (engine->options.host->describe_module) {
            engine->options.host->describe_module(engine, meta, source);
        }
    }
    JS_FreeValue(js, meta);
    return module;
}

char *engine_folder_of(engine *engine, const char *name) {
    const script_source *source = run_source_named(engine, name);
    if (source && source->path) {
        return source_folder_of(source->path);
    }
    return ll_strdup(engine->options.source->folder ? engine->options.source->folder : "/");
}

// Gives the name of the module at that real path, with the query and fragment of `address`.
static char *register_module(engine *engine, const char *real, const url *address) {
    strbuf suffix = {0};
    for (url_part part = URL_QUERY; part <= URL_FRAGMENT; part++) {
        if (address->parts[part] && *address->parts[part]) {
            strbuf_printf(&suffix, part == URL_QUERY ? "?%s" : "#%s", address->parts[part]);
        }
    }
    char *file_name = files_name_of(engine->options.source, real);
    char *file_url = url_of_file(real);
    char *name = ll_format("%s%s", file_name, strbuf_text(&suffix));
    strbuf_splice(&suffix, 0, 0, file_url);
    value_put(engine->js, module_urls(engine), name, JS_NewString(engine->js, suffix.data));
    strbuf_free(&suffix);
    free(file_url);
    free(file_name);
    return name;
}

char *engine_resolve_file(engine *engine, const char *importer, const char *specifier) {
    const script_source *page = engine->options.source;
    char *folder = engine_folder_of(engine, importer);
    char *folder_url = url_of_file(folder);
    char *base = ll_format("%s/", folder_url);
    url address;
    char *path = url_parse(&address, specifier, base) ? url_file_path(&address) : NULL;
    char *real = path ? files_resolve_script(page, NULL, path) : NULL;
    char *name = real ? register_module(engine, real, &address) : NULL;
    if (!name) {
        JS_ThrowTypeError(engine->js, "cannot load '%.120s': %s", specifier,
                          path ? files_explain(page, errno) : "it is not the URL of a file");
    }
    url_free(&address);
    free(real);
    free(path);
    free(base);
    free(folder_url);
    free(folder);
    return name;
}

script_source *engine_read_module(engine *engine, const char *name) {
    char *text = value_text_property(engine->js, module_urls(engine), name);
    url address = {0};
    char *path = text && url_parse(&address, text, NULL) ? url_file_path(&address) : NULL;
    char *error = NULL;
    script_source *source =
        path ? files_load_script(engine->options.source, NULL, path, &error) : NULL;
    if (source) {
        free(source->name);
        source->name = ll_strdup(name);
    } else {
        JS_ThrowTypeError(engine->js, "%s", error ? error : "out of memory");
    }
    url_free(&address);
    free(error);
    free(path);
    free(text);
    return source;
}

static int export_json(JSContext *js, JSModuleDef *module) {
    JSValue meta = JS_GetImportMeta(js, module);
    JSValue value = JS_GetPropertyStr(js, meta, "value");
    JS_FreeValue(js, meta);
    return JS_SetModuleExport(js, module, "default", value);
}

static JSModuleDef *load_json(JSContext *js, const script_source *source) {
    JSValue value = JS_ParseJSON(js, source->text, source->length, source->name);
    JSModuleDef *module =
        JS_IsException(value) ? NULL : JS_NewCModule(js, source->name, export_json);
    if (module) {
        JSValue meta = JS_GetImportMeta(js, module);
        value_put(js, meta, "value", JS_DupValue(js, value));
        JS_FreeValue(js, meta);
        JS_AddModuleExport(js, module, "default");
    }
    JS_FreeValue(js, value);
    return module;
}

JSModuleDef *engine_compile_module(engine *engine, const script_source *source) {
    JSValue module = compile_module(engine, source);
    JS_FreeValue(engine->js, module);
    return JS_IsException(module) ? NULL : JS_VALUE_GET_PTR(module);
}

JSModuleDef *engine_load_module(engine *engine, const char *name) {
    script_source *source = engine_read_module(engine, name);
    if (!source) {
        return NULL;
    }
    JSModuleDef *loaded = name_has_extension(source->path, ".json")
                              ? load_json(engine->js, source)
                              : engine_compile_module(engine, source);
    script_free(source);
    return loaded;
}

const char *engine_find_specifier(engine *engine, const char *importer, const char *specifier,
                                  const script_source **source) {
    *source = run_source_named(engine, importer);
    const char *text = *source ? (*source)->text : "";
    const char *found = strstr(text, specifier);
    while (found && *found && (found == text || !strchr("'\"`", found[-1]))) {
        found = strstr(found + 1, specifier);
    }
    return found && *found ? found : NULL;
}

// A static import fails before any script runs, so its error is given the place of its specifier.
static void blame_import(engine *engine, const char *importer, const char *specifier) {
    JSContext *js = engine->js;
    const script_source *source = NULL;
    const char *found = engine_find_specifier(engine, importer, specifier, &source);
    if (!found) {
        return;
    }
    engine_place place = engine_place_at(source, found - 1);
    JSValue error = JS_GetException(js);
    char *stack = ll_format("    at %s:%d:%d\n", importer, place.line, place.column);
    JS_DefinePropertyValueStr(js, error, "stack", JS_NewString(js, stack),
                              JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    free(stack);
    JS_Throw(js, error);
}

static char *resolve_name(engine *engine, const char *importer, const char *specifier) {
    const engine_host *host = engine->options.host;
    return (host->resolve_module ? host->resolve_module : engine_resolve_file)(engine, importer,
                                                                               specifier);
}

static char *resolve(JSContext *js, const char *importer, const char *specifier, void *context) {
    engine *engine = context;
    char *name = resolve_name(engine, importer, specifier);
    if (!name) {
        blame_import(engine, importer, specifier);
    }
    char *copy = name ? js_strdup(js, name) : NULL;
    free(name);
    return copy;
}

static JSModuleDef *load(JSContext *js, const char *name, void *context) {
    (void)js;
    engine *engine = context;
    const engine_host *host = engine->options.host;
    return (host->load_module ? host->load_module : engine_load_module)(engine, name);
}

void modules_start(engine *engine) {
    JS_SetModuleLoaderFunc(engine->runtime, resolve, load, engine);
}

// A module's body is an async function to QuickJS, whose own promise is rejected too.
static JSValue report_failure(JSContext *js, JSValueConst self, int count,
                              JSValueConst *arguments) {
    (void)self, (void)count;
    rejections_forget(engine_of(js), 0, arguments[0]);
    JS_Throw(js, JS_DupValue(js, arguments[0]));
    engine_report_exception(engine_of(js));
    return JS_UNDEFINED;
}

JSValue modules_run(engine *engine, const script_source *source) {
    JSContext *js = engine->js;
    JSValue module = compile_module(engine, source);
    JSValue promise = JS_IsException(module) ? module : JS_EvalFunction(js, module);
    if (JS_IsException(promise)) {
        return promise;
    }
    value_store(js, &engine->module_promise, promise);
    if (JS_PromiseState(js, promise) == JS_PROMISE_REJECTED) {
        JSValue error = JS_PromiseResult(js, promise);
        rejections_forget(engine, 0, error);
        return JS_Throw(js, error);
    }
    if (JS_PromiseState(js, promise) == JS_PROMISE_PENDING) {
        JSValue report = JS_NewCFunction(js, report_failure, "", 1);
        JS_FreeValue(js, engine_then(engine, promise, JS_UNDEFINED, report));
        JS_FreeValue(js, report);
    }
    return JS_UNDEFINED;
}

bool engine_module_is_pending(const engine *engine) {
    return JS_IsObject(engine->module_promise) &&
           JS_PromiseState(engine->js, engine->module_promise) == JS_PROMISE_PENDING;
}

// ---- import()

// The module's body has a rejected promise of its own, as in report_failure().
static JSValue forget_failure(JSContext *js, JSValueConst self, int count, JSValueConst *arguments,
                              int magic, JSValue *last_before) {
    (void)self, (void)count, (void)magic;
    int64_t after = 0;
    JS_ToInt64(js, &after, *last_before);
    rejections_forget(engine_of(js), (uint64_t)after, arguments[0]);
    return JS_UNDEFINED;
}

// Its values are the function that imports, and the specifier.
static JSValue load_now(JSContext *js, JSValueConst self, int count, JSValueConst *arguments,
                        int magic, JSValue *values) {
    (void)self, (void)count, (void)arguments, (void)magic;
    JSValue after = JS_NewInt64(js, (int64_t)engine_last_rejection(engine_of(js)));
    JSValue promise = JS_Call(js, values[0], JS_UNDEFINED, 1, &values[1]);
    if (!JS_IsException(promise)) {
        JSValue failed = JS_NewCFunctionData(js, forget_failure, 1, 0, 1, &after);
        JS_FreeValue(js, engine_then(engine_of(js), promise, JS_UNDEFINED, failed));
        JS_FreeValue(js, failed);
    }
    return promise;
}

JSValue engine_import(engine *engine, JSValueConst import_now, JSValueConst specifier) {
    JSContext *js = engine->js;
    char *text = value_string(js, specifier);
    if (!text) {
        return JS_EXCEPTION;
    }
    JSValue load = JS_NewCFunctionData(js, load_now, 0, 0, 2, (JSValue[]){import_now, specifier});
    JSValue promise = engine->options.host->import_later(engine, text, load);
    JS_FreeValue(js, load);
    free(text);
    return promise;
}

bool engine_has_imported(engine *engine, const char *specifier) {
    const script_source *importer = engine_here(engine).source;
    char *name = resolve_name(engine, importer ? importer->name : "", specifier);
    bool known = name && run_source_named(engine, name);
    if (!name) {
        value_drop_exception(engine->js);
    }
    free(name);
    return known;
}
