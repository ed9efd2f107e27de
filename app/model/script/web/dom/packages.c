#include "app/model/script/web/dom/packages.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "app/model/script/bind/bind.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/engine/modules.h"
#include "app/model/script/packages/packages.h"

static void free_resolver(engine *engine, void *state) {
    (void)engine;
    resolver_free(state);
}

static resolver *resolver_for(engine *engine, const char *conditions) {
    static const char key;
    resolver *self = engine_state(engine, &key, sizeof(resolver), free_resolver);
    self->page = engine_setup(engine)->source;
    self->conditions = conditions;
    return self;
}

static void throw_unresolved(JSContext *js, const resolver *asked, const char *specifier) {
    if (strstr(asked->error_code, "MODULE_NOT_FOUND")) {
        JS_ThrowTypeError(js,
                          "cannot import '%.60s': it is in no import map, nor in node_modules in "
                          "the script's folder. Install it there with npm; for Node's own modules, "
                          "run the script with --node",
                          specifier);
    } else {
        JS_ThrowTypeError(js, "cannot import '%.60s': %s", specifier, asked->error);
    }
}

char *packages_resolve(engine *engine, const char *folder, const char *specifier) {
    resolver *asked = resolver_for(engine, "browser development import");
    const char *address = resolve_import(asked, specifier, folder, true);
    if (!address) {
        throw_unresolved(engine_js(engine), asked, specifier);
        return NULL;
    }
    return engine_resolve_file(engine, "", address);
}

// In place, so that no column moves.
static void replace_environment(script_source *source) {
    static const char name[] = "process.env.NODE_ENV";
    static const char value[] = "\"development\"       ";
    _Static_assert(sizeof name == sizeof value, "the text keeps its length");
    for (char *at = source->text; (at = strstr(at, name)); at++) {
        bool is_expression = at == source->text || !strchr(".\"'`", at[-1]);
        if (is_expression) {
            memcpy(at, value, sizeof value - 1);
        }
    }
}

// ---- CommonJS

static JSValueConst require_file(scope *s, const char *path);

// Captured: the folder of the module whose `require` it is.
static JSValueConst require(scope *s) {
    const char *specifier = idl_string_argument(s, 0);
    resolver *asked = resolver_for(s->engine, "browser development require");
    const char *path = resolve_require(asked, specifier, scope_text(s, s->captured[0], NULL));
    if (!path) {
        throw_unresolved(s->js, asked, specifier);
        return scope_hold(s, JS_EXCEPTION);
    }
    return require_file(s, scope_own(s, ll_strdup(path)));
}

static void run_commonjs(scope *s, script_source *source, JSValueConst module) {
    if (name_has_extension(source->path, ".json")) {
        JSValue value = JS_ParseJSON(s->js, source->text, source->length, source->name);
        scope_put(s, module, "exports", scope_hold(s, value));
        return;
    }
    replace_environment(source);
    JSValueConst folder = scope_string(s, scope_own(s, source_folder_of(source->path)));
    JSValueConst exports = scope_object(s);
    scope_put(s, module, "exports", exports);
    JSValueConst body =
        scope_hold(s, engine_compile_function(s->engine, source, "exports, require, module"));
    scope_call(s, body, exports,
               ARGS(exports, define_closure(s, require, 0, ARGS(folder)), module));
}

static JSValueConst require_file(scope *s, const char *path) {
    static const char key;
    JSValueConst cache = scope_dictionary_in(s, engine_slot(s->engine, &key));
    JSValueConst module = scope_get(s, cache, path);
    if (!s->failed && !JS_IsObject(module)) {
        char *error = NULL;
        script_source *source =
            files_load_script(engine_setup(s->engine)->source, NULL, path, &error);
        if (!source) {
            return idl_throw(s, "%s", (char *)scope_own(s, error));
        }
        module = scope_object(s);
        scope_put(s, cache, path, module);
        run_commonjs(s, source, module);
        script_free(source);
    }
    return scope_get(s, module, "exports");
}

static int export_all(JSContext *js, JSModuleDef *module) {
    scope s;
    scope_begin(&s, engine_of(js));
    JSValueConst values = scope_get(&s, scope_hold(&s, JS_GetImportMeta(js, module)), "values");
    JSValueConst names = scope_keys(&s, values, JS_GPN_STRING_MASK);
    for (uint32_t i = 0; i < scope_length(&s, names); i++) {
        const char *name = scope_text(&s, scope_at(&s, names, i), NULL);
        JS_SetModuleExport(js, module, name, JS_DupValue(js, scope_get(&s, values, name)));
    }
    return JS_IsException(scope_return(&s, JS_UNDEFINED)) ? -1 : 0;
}

// It runs as it is loaded, since only then are the names of its exports known.
static JSModuleDef *import_commonjs(scope *s, const script_source *source) {
    JSValueConst exports = require_file(s, source->path);
    JSValueConst values = scope_dictionary(s);
    scope_put(s, values, "default", exports);
    JSValueConst names = JS_IsObject(exports)
                             ? scope_keys(s, exports, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY)
                             : JS_UNDEFINED;
    for (uint32_t i = 0; i < scope_length(s, names); i++) {
        const char *name = scope_text(s, scope_at(s, names, i), NULL);
        scope_put(s, values, name, scope_get(s, exports, name));
    }
    names = scope_keys(s, values, JS_GPN_STRING_MASK);
    JSModuleDef *module = s->failed ? NULL : JS_NewCModule(s->js, source->name, export_all);
    if (module) {
        scope_put(s, scope_hold(s, JS_GetImportMeta(s->js, module)), "values", values);
    }
    for (uint32_t i = 0; module && i < scope_length(s, names); i++) {
        JS_AddModuleExport(s->js, module, scope_text(s, scope_at(s, names, i), NULL));
    }
    return module;
}

// By Node's rule, a package's file is CommonJS unless it says otherwise or compiles only as a
// module.
static bool is_commonjs(engine *engine, script_source *source) {
    char *folder = source_folder_of(source->path);
    const char *type = resolve_package_type(resolver_for(engine, ""), folder);
    bool is_declared = type && strcmp(type, "module") == 0;
    free(folder);
    if (name_has_extension(source->path, ".cjs")) {
        return true;
    }
    if (!source->module && !is_declared) {
        engine_detect_module(engine, source);
    }
    return !source->module && !is_declared;
}

JSModuleDef *packages_load(engine *engine, const char *name) {
    if (!strstr(name, "node_modules/") || name_has_extension(name, ".json")) {
        return engine_load_module(engine, name);
    }
    script_source *source = engine_read_module(engine, name);
    if (!source) {
        return NULL;
    }
    JSModuleDef *module = NULL;
    if (is_commonjs(engine, source)) {
        scope s;
        scope_begin(&s, engine);
        module = import_commonjs(&s, source);
        module = JS_IsException(scope_return(&s, JS_UNDEFINED)) ? NULL : module;
    } else {
        replace_environment(source);
        source->module = true;
        module = engine_compile_module(engine, source);
    }
    script_free(source);
    return module;
}
