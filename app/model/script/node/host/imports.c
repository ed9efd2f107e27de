// ES modules. Node's own modules and CommonJS files are imported through a wrapper module, whose
// default export is the whole of their exports.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "app/base/source.h"
#include "app/base/word_list.h"
#include "app/model/script/bind/promise.h"
#include "app/model/script/engine/modules.h"
#include "app/model/script/node/host/node.h"

// The URL that the specifier means to the script of that name.
static const char *find_import(scope *s, const char *importer, const char *specifier,
                               bool must_exist) {
    char *folder = engine_folder_of(s->engine, importer);
    resolver *asked = require_resolver(s, NODE_CONDITIONS " module-sync import");
    const char *address = resolve_import(asked, specifier, folder, must_exist);
    free(folder);
    return require_resolved(s, asked, address);
}

static size_t identifier_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$') {
        length++;
    }
    return length;
}

// An import of a member that is not modelled gives undefined, and nothing sees the script use it.
// So the names that the statement lists, or the whole text after `import *`, are looked for here.
static void note_absent_imports(scope *s, JSValueConst exports, const char *importer,
                                const char *specifier) {
    const script_source *source = NULL;
    const char *end = engine_find_specifier(s->engine, importer, specifier, &source);
    const char *at = end;
    while (at && at > source->text && !starts_with(at, "import") && !starts_with(at, "export")) {
        at--;
    }
    if (!at || (at += strcspn(at, "{*(")) >= end) {
        return;
    }
    if (*at != '{') {
        at = source->text;
        end = at + source->length;
    }
    for (; at < end && !s->failed; at++) {
        size_t length = identifier_length(at);
        if (length > 0) {
            JSAtom name = JS_NewAtomLen(s->js, at, length);
            s->failed = JS_HasProperty(s->js, exports, name) < 0;
            JS_FreeAtom(s->js, name);
        }
        at += length;
    }
}

char *imports_resolve(engine *engine, const char *importer, const char *specifier) {
    scope s;
    scope_begin(&s, engine);
    const char *address = find_import(&s, importer, specifier, true);
    char *name = NULL;
    if (starts_with(address, "file:")) {
        name = engine_resolve_file(engine, importer, address);
    } else if (starts_with(address, "node:")) {
        // It fails here, if at all, where the importer is known.
        note_absent_imports(&s, modules_get(&s, address), importer, specifier);
        name = s.failed ? NULL : ll_strdup(address);
    } else if (starts_with(address, "data:")) {
        throw_unmodelled(&s, "Importing a data: URL in Node");
    } else {
        throw_error(&s, PLAIN_ERROR, "ERR_UNSUPPORTED_ESM_URL_SCHEME",
                    "Only URLs with a scheme in: file, data, and node are supported by the default "
                    "ESM loader. Received protocol '%.*s:'",
                    (int)strcspn(address, ":"), address);
    }
    scope_return(&s, JS_UNDEFINED);
    return name;
}

static void add_name(scope *s, JSValueConst names, const char *text) {
    text += strspn(text, " \t\n");
    scope_define(s, names, scope_format(s, "%.*s", (int)identifier_length(text), text), JS_TRUE,
                 JS_PROP_C_W_E);
}

// A file's exports must be named before it runs. Like Node, this goes by the look of its text:
// `exports.name`, and the keys in `module.exports = {...}`.
static JSValueConst names_in_text(scope *s, const char *text) {
    JSValueConst names = scope_dictionary(s);
    size_t mark = s->held_count;
    while ((text = strstr(text, "exports")) && !s->failed) {
        text += strlen("exports");
        if (*text == '.') {
            add_name(s, names, text + 1);
        }
        text += strspn(text, " =");
        int depth = 0;
        for (bool is_open = *text == '{'; is_open && *text; text++) {
            depth += (strchr("{[(", *text) != NULL) - (strchr("}])", *text) != NULL);
            if (depth == 1 && (*text == '{' || *text == ',')) {
                add_name(s, names, text + 1);
            }
            is_open = depth > 0;
            scope_rewind(s, mark);
        }
    }
    return names;
}

// Those of the real module, whether or not they are modelled.
static JSValueConst names_in_module(scope *s, const char *name) {
    JSValueConst names = scope_dictionary(s);
    JSValueConst keys =
        scope_invoke(s, scope_keys(s, modules_get(s, name), JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY),
                     "concat", ARGS(unmodelled_real_names(s, modules_bare_name(name))));
    for (uint32_t i = 0; i < scope_length(s, keys); i++) {
        scope_define(s, names, scope_at(s, keys, i), JS_TRUE, JS_PROP_C_W_E);
    }
    return names;
}

// The wrapper module's own import.meta, which no script sees, remembers its names.
static int run_wrapper_module(JSContext *js, JSModuleDef *module) {
    scope s;
    scope_begin(&s, engine_of(js));
    JSValueConst meta = scope_hold(&s, JS_GetImportMeta(js, module));
    JSValueConst names = scope_get(&s, meta, "names");
    const char *source = scope_text(&s, scope_get(&s, meta, "source"), NULL);
    JSValueConst exports =
        source[0] == '/' ? require_file(&s, source, JS_UNDEFINED) : modules_get(&s, source);
    for (uint32_t i = 0; i < scope_length(&s, names); i++) {
        const char *name = scope_text(&s, scope_at(&s, names, i), NULL);
        JSValueConst value = strcmp(name, "default") == 0 ? exports : scope_get(&s, exports, name);
        s.failed = s.failed || JS_SetModuleExport(js, module, name, JS_DupValue(js, value)) < 0;
    }
    return JS_IsException(scope_return(&s, JS_UNDEFINED)) ? -1 : 0;
}

static JSModuleDef *make_wrapper_module(scope *s, const char *name, const char *source,
                                        JSValueConst names) {
    scope_put(s, names, "default", JS_TRUE);
    scope_delete(s, names, scope_string(s, ""));
    names = scope_keys(s, names, JS_GPN_STRING_MASK);
    JSModuleDef *module = s->failed ? NULL : JS_NewCModule(s->js, name, run_wrapper_module);
    if (!module) {
        return NULL;
    }
    JSValueConst meta = scope_hold(s, JS_GetImportMeta(s->js, module));
    scope_put(s, meta, "names", names);
    scope_put(s, meta, "source", scope_string(s, source));
    for (uint32_t i = 0; i < scope_length(s, names); i++) {
        JS_AddModuleExport(s->js, module, scope_text(s, scope_at(s, names, i), NULL));
    }
    return s->failed ? NULL : module;
}

static JSModuleDef *load_file(scope *s, const char *name) {
    script_source *source = engine_read_module(s->engine, name);
    if (!source) {
        return NULL;
    }
    const char *extension = strrchr(strrchr(source->path, '/') + 2, '.');
    JSModuleDef *module = NULL;
    if (extension && !word_list_has(".js .mjs .cjs .json", extension)) {
        throw_error(s, TYPE_ERROR, "ERR_UNKNOWN_FILE_EXTENSION",
                    "Unknown file extension \"%s\" for %s", extension, source->path);
    } else if (!name_has_extension(source->path, ".json") && !require_is_module(s, source)) {
        module = make_wrapper_module(s, name, source->path, names_in_text(s, source->text));
    } else if (!s->failed) {
        module = engine_load_module(s->engine, name);
    }
    script_free(source);
    return module;
}

JSModuleDef *imports_load(engine *engine, const char *name) {
    scope s;
    scope_begin(&s, engine);
    JSModuleDef *module = starts_with(name, "node:")
                              ? make_wrapper_module(&s, name, name, names_in_module(&s, name))
                              : load_file(&s, name);
    scope_return(&s, JS_UNDEFINED);
    return module;
}

// Node's loader reads files at once, but goes through async functions before a module runs and
// after.
enum { TICKS_TO_RUN = 3, TICKS_TO_SETTLE = 3 };

static JSValueConst delayed(scope *s, JSValueConst value, int ticks) {
    for (; ticks > 0; ticks--) {
        value = promise_then(s, value, JS_UNDEFINED, JS_UNDEFINED);
    }
    return value;
}

// Captured: the function that loads, the resolve and the reject.
static JSValueConst load_now(scope *s) {
    JSValueConst loaded = promise_of(s, scope_call(s, s->captured[0], JS_UNDEFINED, NO_ARGS));
    promise_then(s, delayed(s, loaded, TICKS_TO_SETTLE), s->captured[1], s->captured[2]);
    return JS_UNDEFINED;
}

JSValue imports_later(engine *engine, const char *specifier, JSValueConst load) {
    scope s;
    scope_begin(&s, engine);
    int ticks = engine_has_imported(engine, specifier) ? 0 : TICKS_TO_RUN;
    deferred result = promise_defer(&s);
    promise_await(&s, delayed(&s, JS_UNDEFINED, ticks), load_now,
                  ARGS(load, result.resolve, result.reject));
    return scope_return(&s, result.promise);
}

// import.meta.resolve(). Captured: the module's name.
static JSValueConst resolve_specifier(scope *s) {
    const char *specifier = scope_text(s, scope_argument(s, 0), NULL);
    return scope_string(s, find_import(s, scope_text(s, s->captured[0], NULL), specifier, false));
}

void imports_describe(engine *engine, JSValueConst meta, const script_source *source) {
    scope s;
    scope_begin(&s, engine);
    scope_put(&s, meta, "dirname", scope_string(&s, require_folder_of(&s, source->path)));
    scope_put(&s, meta, "filename", scope_string(&s, source->path ? source->path : source->name));
    scope_put(&s, meta, "main", bool_value(strcmp(source->name, node_of(&s)->source->name) == 0));
    scope_put(&s, meta, "resolve",
              define_closure(&s, resolve_specifier, 0, ARGS(scope_string(&s, source->name))));
    scope_end(&s);
}
