// CommonJS: finding a file under the script's folder, and running it once as a function.
#include <string.h>

#include "app/base/file_name.h"
#include "app/base/source.h"
#include "app/base/word_list.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/node/host/node.h"

const char *require_folder_of(scope *s, const char *path) {
    return path && path[0] == '/' ? scope_own(s, source_folder_of(path)) : path_cwd(s);
}

static void free_resolver(engine *engine, void *state) {
    (void)engine;
    resolver_free(state);
}

resolver *require_resolver(scope *s, const char *conditions) {
    static const char key;
    resolver *self = engine_state(s->engine, &key, sizeof(resolver), free_resolver);
    self->page = node_of(s)->process->source;
    self->conditions = conditions;
    self->is_builtin = modules_include;
    return self;
}

const char *require_resolved(scope *s, const resolver *asked, const char *result) {
    if (!result) {
        throw_error(s, resolve_is_type_error(asked->error_code) ? TYPE_ERROR : PLAIN_ERROR,
                    asked->error_code, "%s", asked->error);
    }
    return scope_own(s, ll_strdup(result ? result : ""));
}

// What the file's extension or its package says that it is: "module", "commonjs" or neither.
static const char *declared_type(scope *s, const char *path) {
    if (name_has_extension(path, ".mjs")) {
        return "module";
    }
    if (name_has_extension(path, ".cjs") || name_has_extension(path, ".json")) {
        return "commonjs";
    }
    resolver *asked = require_resolver(s, "");
    return require_resolved(s, asked, resolve_package_type(asked, require_folder_of(s, path)));
}

bool require_is_module(scope *s, script_source *source) {
    const char *type = source->path ? declared_type(s, source->path) : "";
    if (word_list_has("module commonjs", type)) {
        return strcmp(type, "module") == 0;
    }
    // The thread's own script has been checked, and most others cannot be modules.
    if (strcmp(source->name, node_of(s)->source->name) != 0 &&
        (strstr(source->text, "import") || strstr(source->text, "export") ||
         strstr(source->text, "await"))) {
        engine_detect_module(s->engine, source);
    }
    return source->module;
}

static const char *find_required(scope *s, const char *specifier, const char *folder,
                                 const char *conditions) {
    resolver *asked = require_resolver(s, conditions);
    return require_resolved(s, asked, resolve_require(asked, specifier, folder));
}

// "module-sync" offers an ES module to a require() that can load one. This one cannot, so it takes
// the package's fallback if there is one.
static const char *find_loadable(scope *s, const char *specifier, const char *folder) {
    const char *path = find_required(s, specifier, folder, NODE_CONDITIONS " module-sync require");
    if (path[0] != '/' || strcmp(declared_type(s, path), "module") != 0) {
        return path;
    }
    const char *fallback =
        resolve_require(require_resolver(s, NODE_CONDITIONS " require"), specifier, folder);
    if (!fallback || strcmp(fallback, path) == 0) {
        return path;
    }
    engine_note(s->engine,
                "require() of an ES module is not modelled by looplab, so '%s' is loaded without "
                "its \"module-sync\" condition",
                specifier);
    return scope_own(s, ll_strdup(fallback));
}

// Captured: the folder, and the module that requires. With a true magic it is require.resolve().
static JSValueConst require(scope *s) {
    const char *specifier = expect_string(s, scope_argument(s, 0), "id");
    if (modules_include(specifier) || starts_with(specifier, "node:")) {
        return s->magic ? scope_argument(s, 0) : modules_get(s, specifier);
    }
    if (!*specifier) {
        return throw_error(s, TYPE_ERROR, "ERR_INVALID_ARG_VALUE",
                           "The argument 'id' must be a non-empty string. Received ''");
    }
    const char *path = find_loadable(s, specifier, scope_text(s, s->captured[0], NULL));
    if (s->magic) {
        refuse_options(s, scope_argument(s, 1), "require.resolve", "paths");
        return scope_string(s, path);
    }
    return require_file(s, path, s->captured[1]);
}

static JSValueConst make_require(scope *s, const char *path, JSValueConst module) {
    JSValueConst folder = scope_string(s, require_folder_of(s, path));
    JSValueConst function =
        define_name(s, define_closure(s, require, false, ARGS(folder, module)), "require");
    scope_put(s, function, "resolve", define_closure(s, require, true, ARGS(folder, module)));
    scope_put(s, function, "main", node_of(s)->main_module);
    scope_put(s, function, "cache", node_of(s)->files);
    unmodelled_watch(s, function, "require");
    return function;
}

static const bind_class module_class = {.name = "Module", .style = CLASS_FUNCTION};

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
    scope_put(s, node_of(s)->files, path, module);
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
    scope_store(s, &node_of(s)->main_module, new_module(s, ".", path, JS_NULL));
    run_module(s, node_of(s)->main_module, source, path);
}

static void load_into(scope *s, JSValueConst module, script_source *source) {
    if (name_has_extension(source->name, ".json")) {
        JSValue parsed = s->failed
                             ? JS_UNDEFINED
                             : JS_ParseJSON(s->js, source->text, source->length, source->name);
        scope_set(s, module, "exports", scope_hold(s, parsed));
        scope_set(s, module, "loaded", JS_TRUE);
    } else if (require_is_module(s, source)) {
        throw_unmodelled(s, "require() of an ES module");
    } else {
        run_module(s, module, source, source->path);
    }
}

JSValueConst require_file(scope *s, const char *path, JSValueConst parent) {
    JSValueConst module = scope_get(s, node_of(s)->files, path);
    if (!JS_IsUndefined(module) || s->failed) {
        return scope_get(s, module, "exports");
    }
    char *problem = NULL;
    script_source *source = files_load_script(node_of(s)->process->source, NULL, path, &problem);
    if (!source) {
        return throw_error(s, PLAIN_ERROR, "MODULE_NOT_FOUND", "Cannot find module: %s",
                           (char *)scope_own(s, problem));
    }
    module = new_module(s, path, path, parent);
    load_into(s, module, scope_own_source(s, source));
    JSValueConst error = JS_UNDEFINED;
    if (scope_catch(s, &error)) {
        scope_delete(s, node_of(s)->files, scope_string(s, path));
        scope_throw(s, error);
    }
    return scope_get(s, module, "exports");
}

static JSValueConst create_require(scope *s) {
    JSValueConst from = scope_argument(s, 0);
    if (JS_IsString(from) && starts_with(scope_text(s, from, NULL), "file:")) {
        from = scope_construct(s, scope_global(s, "URL"), ARGS(from));
    }
    const char *path = path_argument(s, from);
    if (path[0] != '/') {
        throw_error(s, TYPE_ERROR, "ERR_INVALID_ARG_VALUE",
                    "The argument 'filename' must be a file URL object, file URL string, or "
                    "absolute path string");
    }
    return make_require(s, path, JS_NULL);
}

static JSValueConst is_builtin(scope *s) {
    return bool_value(modules_include(scope_text(s, scope_argument(s, 0), NULL)));
}

static const bind_member members[] = {
    METHOD("createRequire", create_require), METHOD("isBuiltin", is_builtin), {0}};

static JSValueConst build(scope *s) {
    JSValueConst exports = unmodelled_object(s, "module");
    define_members(s, exports, members);
    return exports;
}

const node_module module_module = {.name = "module", .build = build};
