// CommonJS: finding a file under the script's folder, and running it once as a function.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/base/source.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/node/modules/modules.h"

static const char *own_text(scope *s, char *text) {
    const char *kept = scope_text(s, scope_string(s, text ? text : ""), NULL);
    free(text);
    return kept;
}

const char *require_folder_of(scope *s, const char *path) {
    return path && path[0] == '/' ? own_text(s, source_folder_of(path)) : path_cwd(s);
}

static JSValueConst find_file(scope *s, const char *path, const char *ending) {
    const char *whole = own_text(s, ll_format("%s%s", path, ending));
    const char *real = own_text(s, files_resolve(s->node->process->source, NULL, whole));
    struct stat status;
    return stat(real, &status) == 0 && S_ISREG(status.st_mode) ? scope_string(s, real)
                                                               : JS_UNDEFINED;
}

// A field of the package.json in that very folder; null if there is no such file.
static JSValueConst package_field(scope *s, const char *folder, const char *field) {
    JSValueConst path = find_file(s, folder, "/package.json");
    return JS_IsUndefined(path)
               ? JS_NULL
               : scope_get(s, require_file(s, scope_text(s, path, NULL), JS_NULL), field);
}

static JSValueConst guess_file(scope *s, const char *path, bool reads_package) {
    static const char *const endings[] = {"", ".js", ".json", NULL, "/index.js", "/index.json"};
    JSValueConst found = JS_UNDEFINED;
    for (size_t i = 0; i < LL_COUNT(endings) && JS_IsUndefined(found); i++) {
        JSValueConst entry =
            endings[i] || !reads_package ? JS_NULL : package_field(s, path, "main");
        if (endings[i]) {
            found = find_file(s, path, endings[i]);
        } else if (JS_IsString(entry)) {
            found =
                guess_file(s, own_text(s, path_resolve(path, scope_text(s, entry, NULL))), false);
        }
    }
    return found;
}

// Up to the script's own folder, and then NULL.
static const char *parent_folder(scope *s, const char *folder) {
    return strlen(folder) > strlen(path_cwd(s)) ? require_folder_of(s, folder) : NULL;
}

JSValueConst require_resolve(scope *s, const char *folder, const char *specifier, bool guesses) {
    if (specifier[0] == '/' || specifier[0] == '.') {
        const char *path = own_text(s, path_resolve(folder, specifier));
        return guesses ? guess_file(s, path, true) : find_file(s, path, "");
    }
    JSValueConst found = JS_UNDEFINED;
    for (; folder && JS_IsUndefined(found) && !s->failed; folder = parent_folder(s, folder)) {
        found =
            guess_file(s, own_text(s, ll_format("%s/node_modules/%s", folder, specifier)), true);
    }
    return found;
}

static bool is_module_by_name(scope *s, const script_source *source) {
    if (!source->path || !source_has_extension(source->name, ".js")) {
        return source->module;
    }
    JSValueConst type = JS_NULL;
    for (const char *folder = require_folder_of(s, source->path); folder && JS_IsNull(type);
         folder = parent_folder(s, folder)) {
        type = package_field(s, folder, "type");
    }
    return scope_is_string(s, type, "module");
}

bool require_is_module(scope *s, script_source *source) {
    if (is_module_by_name(s, source)) {
        return true;
    }
    // The thread's own script has been checked, and most others cannot be modules.
    if (strcmp(source->name, s->node->source->name) != 0 &&
        (strstr(source->text, "import") || strstr(source->text, "export") ||
         strstr(source->text, "await"))) {
        free(script_check(source, SCRIPT_NODE));
    }
    return source->module;
}

// Captured: the folder, and the module that requires. With a true magic it is require.resolve().
static JSValueConst require(scope *s) {
    const char *specifier = expect_string(s, scope_argument(s, 0), "id");
    if (modules_include(specifier)) {
        return s->magic ? s->arguments[0] : modules_get(s, specifier);
    }
    JSValueConst path = require_resolve(s, scope_text(s, s->captured[0], NULL), specifier, true);
    if (JS_IsUndefined(path)) {
        return throw_error(
            s, PLAIN_ERROR, "MODULE_NOT_FOUND",
            "Cannot find module '%s'\nOnly files under the script's folder can be loaded.",
            specifier);
    }
    return s->magic ? path : require_file(s, scope_text(s, path, NULL), s->captured[1]);
}

static JSValueConst make_require(scope *s, const char *path, JSValueConst module) {
    JSValueConst folder = scope_string(s, require_folder_of(s, path));
    JSValueConst function =
        define_name(s, define_closure(s, require, false, ARGS(folder, module)), "require");
    scope_put(s, function, "resolve", define_closure(s, require, true, ARGS(folder, module)));
    scope_put(s, function, "main", s->node->main_module);
    scope_put(s, function, "cache", s->node->files);
    return function;
}

static const node_class module_class = {.bound = {.name = "Module"}};

static JSValueConst new_module(scope *s, const char *id, const char *path, JSValueConst parent) {
    JSValueConst module = class_instance(s, &module_class);
    scope_put(s, module, "id", scope_string(s, id));
    scope_put(s, module, "path", scope_string(s, require_folder_of(s, path)));
    scope_put(s, module, "exports", scope_object(s));
    scope_put(s, module, "filename", scope_string(s, path));
    scope_put(s, module, "loaded", JS_FALSE);
    scope_put(s, module, "children", scope_array(s, NO_ARGS));
    scope_push(s, scope_get(s, parent, "children"), module);
    scope_hide(s, module, "parent", parent);
    scope_put(s, s->node->files, path, module);
    return module;
}

static void run_module(scope *s, JSValueConst module, const script_source *source,
                       const char *path) {
    JSValueConst exports = scope_get(s, module, "exports");
    JSValue body = s->failed
                       ? JS_UNDEFINED
                       : engine_compile_function(s->engine, source,
                                                 "exports, require, module, __filename, __dirname");
    JSValueConst function = scope_hold(s, body);
    scope_call(s, function, exports,
               ARGS(exports, make_require(s, path, module), module, scope_string(s, path),
                    scope_get(s, module, "path")));
    scope_set(s, module, "loaded", JS_TRUE);
}

void require_main(scope *s, const script_source *source) {
    const char *path = source->path ? source->path : source->name;
    scope_store(s, &s->node->main_module, new_module(s, ".", path, JS_NULL));
    run_module(s, s->node->main_module, source, path);
}

static void load_into(scope *s, JSValueConst module, script_source *source) {
    if (source_has_extension(source->name, ".json")) {
        JSValue parsed = s->failed
                             ? JS_UNDEFINED
                             : JS_ParseJSON(s->js, source->text, source->length, source->name);
        scope_set(s, module, "exports", scope_hold(s, parsed));
    } else if (require_is_module(s, source)) {
        throw_unmodelled(s, "require() of an ES module");
    } else {
        run_module(s, module, source, source->path);
    }
}

JSValueConst require_file(scope *s, const char *path, JSValueConst parent) {
    JSValueConst module = scope_get(s, s->node->files, path);
    if (!JS_IsUndefined(module) || s->failed) {
        return scope_get(s, module, "exports");
    }
    char *problem = NULL;
    script_source *source = files_load_script(s->node->process->source, NULL, path, &problem);
    if (!source) {
        return throw_error(s, PLAIN_ERROR, "MODULE_NOT_FOUND", "Cannot find module: %s",
                           own_text(s, problem));
    }
    module = new_module(s, path, path, parent);
    load_into(s, module, source);
    script_free(source);
    JSValueConst error = JS_UNDEFINED;
    if (scope_catch(s, &error)) {
        scope_delete(s, s->node->files, scope_string(s, path));
        scope_throw(s, error);
    }
    return scope_get(s, module, "exports");
}

static JSValueConst create_require(scope *s) {
    JSValueConst from = scope_argument(s, 0);
    if (JS_IsString(from) && strncmp(scope_text(s, from, NULL), "file:", 5) == 0) {
        from = scope_construct(s, scope_global(s, "URL"), ARGS(from));
    }
    return make_require(s, path_argument(s, from), JS_NULL);
}

static JSValueConst is_builtin(scope *s) {
    return bool_value(modules_include(scope_text(s, scope_argument(s, 0), NULL)));
}

static const member members[] = {
    METHOD("createRequire", create_require), METHOD("isBuiltin", is_builtin), {0}};

JSValueConst module_module(scope *s) {
    JSValueConst exports = scope_object(s);
    define_members(s, exports, members);
    define_unmodelled(
        s, exports, "module",
        "Module register registerHooks syncBuiltinESMExports builtinModules= wrapper=");
    return exports;
}
