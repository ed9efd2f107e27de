// Compiling and running sources: classic scripts, function bodies, and modules with their imports.
#include <stdlib.h>
#include <string.h>

#include "app/script/common/url.h"
#include "app/script/engine/files.h"
#include "app/script/engine/internal.h"
#include "app/script/source.h"
#include "app/script/stepping/stepper.h"
#include "loop/memory.h"

// Keeps the text for the errors that will point into it.
static void remember(engine *engine, const script_source *source, int indent) {
    size_t at = 0;
    while (at < engine->source_count &&
           strcmp(engine->sources[at].source->name, source->name) != 0) {
        at++;
    }
    script_source *copy = source_copy(source);
    if (at == engine->source_count) {
        engine->sources = ll_reserve(engine->sources, &engine->source_capacity,
                                     ++engine->source_count, sizeof *engine->sources);
        engine->sources[at] = (known_source){copy, indent};
    } else {
        // Places may point to the old one.
        script_source old = *engine->sources[at].source;
        *engine->sources[at].source = *copy;
        *copy = old;
        script_free(copy);
    }
    if (strstr(source->text, "for await")) {
        language_watch_async_loops(engine, source->text);
    }
    if (strstr(source->text, "scheduler") && strstr(source->text, "yield")) {
        context_follow_promises(engine);
    }
}

void sources_destroy(engine *engine) {
    for (size_t i = 0; i < engine->source_count; i++) {
        script_free(engine->sources[i].source);
    }
    free(engine->sources);
}

// The source as it is to be compiled. It borrows its text.
static script_source prepared(engine *engine, const script_source *source) {
    return engine->stepper ? stepper_probe(engine->stepper, source) : *source;
}

char *run_wrap(const script_source *source, const char *parameters, int *indent) {
    *indent = (int)(strlen("(function () {") + strlen(parameters));
    return ll_format("(function (%s) {%s\n})", parameters, source->text);
}

JSValue engine_compile_function(engine *engine, const script_source *source,
                                const char *parameters) {
    int indent = 0;
    script_source body = prepared(engine, source);
    char *text = run_wrap(&body, parameters, &indent);
    remember(engine, source, indent);
    JSValue function = JS_Eval(engine->js, text, strlen(text), source->name, JS_EVAL_TYPE_GLOBAL);
    free(text);
    return function;
}

// ---- Modules. The engine knows each by its source's name, which is what stack traces show.

static const script_source *source_named(const engine *engine, const char *name) {
    for (size_t i = 0; i < engine->source_count; i++) {
        if (strcmp(engine->sources[i].source->name, name) == 0) {
            return engine->sources[i].source;
        }
    }
    return NULL;
}

static JSValue compile_module(engine *engine, const script_source *source) {
    JSContext *js = engine->js;
    remember(engine, source, 0);
    script_source code = prepared(engine, source);
    JSValue module = JS_Eval(js, code.text, code.length, source->name,
                             JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    JSValue meta = JS_IsException(module) ? module : JS_GetImportMeta(js, JS_VALUE_GET_PTR(module));
    if (!JS_IsException(meta)) {
        char *address = url_of_file(source->path ? source->path : source->name);
        bind_put(js, meta, "url", JS_NewString(js, address));
        free(address);
        if (engine->options.host->describe_module) {
            engine->options.host->describe_module(engine, meta, source);
        }
    }
    JS_FreeValue(js, meta);
    return module;
}

char *engine_resolve_file(engine *engine, const char *importer, const char *specifier) {
    const script_source *page = engine->options.source;
    const script_source *from = source_named(engine, importer);
    char *base = from && from->path ? source_folder_of(from->path) : NULL;
    char *path = strncmp(specifier, "file://", 7) == 0 ? url_decode(specifier + 7, NULL)
                                                       : ll_strdup(specifier);
    char *error = NULL;
    char *name = files_name_script(page, base, path, &error);
    if (!name) {
        JS_ThrowTypeError(engine->js, "%s", error);
    }
    free(error);
    free(path);
    free(base);
    return name;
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
        bind_put(js, meta, "value", JS_DupValue(js, value));
        JS_FreeValue(js, meta);
        JS_AddModuleExport(js, module, "default");
    }
    JS_FreeValue(js, value);
    return module;
}

JSModuleDef *engine_load_module(engine *engine, const char *name) {
    const script_source *page = engine->options.source;
    char *error = NULL;
    script_source *source = files_load_script(page, NULL, files_path_of(page, name), &error);
    JSModuleDef *loaded = NULL;
    if (!source) {
        JS_ThrowTypeError(engine->js, "%s", error);
    } else if (source_has_extension(name, ".json")) {
        loaded = load_json(engine->js, source);
    } else {
        JSValue module = compile_module(engine, source);
        loaded = JS_IsException(module) ? NULL : JS_VALUE_GET_PTR(module);
        JS_FreeValue(engine->js, module);
    }
    script_free(source);
    free(error);
    return loaded;
}

// A static import fails before any script runs, so its error is given the place of its specifier.
static void blame_import(engine *engine, const char *importer, const char *specifier) {
    JSContext *js = engine->js;
    const script_source *source = source_named(engine, importer);
    const char *found = source ? strstr(source->text, specifier) : NULL;
    while (found && *found && (found == source->text || !strchr("'\"`", found[-1]))) {
        found = strstr(found + 1, specifier);
    }
    if (!found) {
        return;
    }
    engine_place place = errors_place_at(source, found - 1);
    JSValue error = JS_GetException(js);
    char *stack = ll_format("    at %s:%d:%d\n", importer, place.line, place.column);
    JS_DefinePropertyValueStr(js, error, "stack", JS_NewString(js, stack),
                              JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    free(stack);
    JS_Throw(js, error);
}

static char *resolve(JSContext *js, const char *importer, const char *specifier, void *context) {
    engine *engine = context;
    const engine_host *host = engine->options.host;
    char *name = (host->resolve_module ? host->resolve_module
                                       : engine_resolve_file)(engine, importer, specifier);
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
static JSValue report_failure(const bind_call *call) {
    rejections_forget(call->engine, 0, bind_argument(call, 0));
    JS_Throw(call->js, JS_DupValue(call->js, bind_argument(call, 0)));
    engine_report_exception(call->engine);
    return JS_UNDEFINED;
}

static JSValue run_module(engine *engine, const script_source *source) {
    JSContext *js = engine->js;
    JSValue module = compile_module(engine, source);
    JSValue promise = JS_IsException(module) ? module : JS_EvalFunction(js, module);
    if (JS_IsException(promise)) {
        return promise;
    }
    bind_store(js, &engine->module_promise, promise);
    if (JS_PromiseState(js, promise) == JS_PROMISE_REJECTED) {
        JSValue error = JS_PromiseResult(js, promise);
        rejections_forget(engine, 0, error);
        return JS_Throw(js, error);
    }
    if (JS_PromiseState(js, promise) == JS_PROMISE_PENDING) {
        JSValue report = bind_callback(engine, report_failure, 0, 0, NULL);
        JS_FreeValue(js, bind_then(engine, promise, JS_UNDEFINED, report));
        JS_FreeValue(js, report);
    }
    return JS_UNDEFINED;
}

JSValue engine_evaluate(engine *engine, const script_source *source) {
    engine->called = true;
    if (source->module) {
        return run_module(engine, source);
    }
    remember(engine, source, 0);
    script_source code = prepared(engine, source);
    JSValue result = JS_Eval(engine->js, code.text, code.length, source->name, JS_EVAL_TYPE_GLOBAL);
    JS_FreeValue(engine->js, result);
    return JS_IsException(result) ? result : JS_UNDEFINED;
}

void engine_run(engine *engine, const script_source *source) {
    engine_enter(engine);
    if (JS_IsException(engine_evaluate(engine, source))) {
        engine_report_exception(engine);
    }
    engine_leave(engine);
}

bool engine_module_is_pending(const engine *engine) {
    return JS_IsObject(engine->module_promise) &&
           JS_PromiseState(engine->js, engine->module_promise) == JS_PROMISE_PENDING;
}
