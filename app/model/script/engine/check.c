// Checking a source's syntax, in a runtime of its own that runs nothing.
#include <stdlib.h>
#include <string.h>

#include "app/base/source.h"
#include "app/model/script/engine/internal.h"
#include "loop/memory.h"

typedef enum { AS_SCRIPT, AS_FUNCTION, AS_MODULE } source_form;

typedef struct {
    char *message; // NULL if it compiled
    engine_place place;
} fault;

static int export_nothing(JSContext *js, JSModuleDef *module) {
    (void)js;
    (void)module;
    return 0;
}

// Imports are for the run to find.
static JSModuleDef *pretend_module(JSContext *js, const char *name, void *context) {
    (void)context;
    return JS_NewCModule(js, name, export_nothing);
}

static fault compile(JSContext *js, script_source *source, source_form form) {
    known_source known = {source, form == AS_FUNCTION ? run_wrap_indent("") : 0, NULL};
    char *wrapped = form == AS_FUNCTION ? run_wrap(source->text, "") : NULL;
    const char *text = wrapped ? wrapped : source->text;
    int flags = form == AS_MODULE ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL;
    JSValue code = JS_Eval(js, text, strlen(text), source->name, flags | JS_EVAL_FLAG_COMPILE_ONLY);
    free(wrapped);
    JS_FreeValue(js, code);
    if (!JS_IsException(code)) {
        return (fault){0};
    }
    JSValue error = JS_GetException(js);
    JSValue stack = JS_GetPropertyStr(js, error, "stack");
    char *frames = JS_IsString(stack) ? bind_string(js, stack) : NULL;
    char *message = bind_string(js, error);
    fault found = {message ? message : ll_strdup("out of memory"),
                   errors_parse_frame(&known, 1, frames ? frames : "")};
    found.place.source = source;
    free(frames);
    JS_FreeValue(js, stack);
    JS_FreeValue(js, error);
    return found;
}

static bool is_before(engine_place a, engine_place b) {
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

// What is no classic script may be a module, with imports or a top-level await. If it is neither,
// the reading that got further is the likelier to be meant.
static fault find_fault(JSContext *js, script_source *source, script_rules rules) {
    const char *fence = hints_opening_fence(source->text);
    if (fence) {
        return (fault){ll_strdup("SyntaxError: unexpected ```"), errors_place_at(source, fence)};
    }
    if (source->module) {
        return compile(js, source, AS_MODULE);
    }
    fault classic = compile(js, source, AS_SCRIPT);
    if (classic.message && rules == SCRIPT_NODE && strstr(classic.message, "return")) {
        free(classic.message);
        classic = compile(js, source, AS_FUNCTION);
    }
    if (!classic.message || source_has_extension(source->name, ".cjs")) {
        return classic;
    }
    fault module = compile(js, source, AS_MODULE);
    source->module = !module.message;
    bool meant = source->module || is_before(classic.place, module.place);
    free(meant ? classic.message : module.message);
    return meant ? module : classic;
}

char *script_check(script_source *source, script_rules rules) {
    JSRuntime *runtime = JS_NewRuntime();
    JS_SetModuleLoaderFunc(runtime, NULL, pretend_module, NULL);
    JSContext *js = JS_NewContext(runtime);
    fault found = find_fault(js, source, rules);
    JS_FreeContext(js);
    JS_FreeRuntime(runtime);
    strbuf text = {0};
    if (found.message) {
        errors_add_place(&text, found.place);
        strbuf_add(&text, found.message);
        const char *hint = hints_explain(found.place);
        if (hint) {
            strbuf_printf(&text, ". %s", hint);
        }
        errors_add_excerpt(&text, found.place);
    }
    free(found.message);
    return text.data;
}
