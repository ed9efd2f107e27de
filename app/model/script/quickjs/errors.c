// Errors as V8 has them: a stack trace opens with the error's name and message.
#include <string.h>

#include "app/model/script/quickjs/workarounds.h"

// The newline before the frames to show. Those up to the function's are left out; or, if it has
// none, the first, which is that of the native function that is running.
static const char *frames_below(scope *s, const char *lines, JSValueConst function) {
    const char *name = scope_own(s, value_text_property(s->js, function, "name"));
    const char *found = NULL;
    if (name && *name) {
        found = strstr(lines, scope_printf(s, "    at %s (", name));
    }
    const char *last_left_out = found ? found : lines;
    return last_left_out + strcspn(last_left_out, "\n");
}

static void set_stack(scope *s, JSValueConst error, JSValueConst frames, JSValueConst maker) {
    const char *lines = scope_text(s, frames, NULL);
    JSValueConst title =
        scope_call(s, engine_builtin(s->engine, BUILTIN_ERROR_TO_STRING), error, NO_ARGS);
    if (s->failed) {
        return;
    }
    const char *callers = frames_below(s, lines, maker);
    strbuf text = {0};
    scope_add_text(s, &text, title);
    strbuf_append(&text, callers, strlen(callers) - (*callers != '\0'));
    scope_define(s, error, scope_string(s, "stack"), scope_string_from(s, &text),
                 JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE | JS_PROP_THROW);
}

static JSValueConst capture_stack_trace(scope *s) {
    if (!JS_IsObject(scope_argument(s, 0))) {
        return scope_hold(s, JS_ThrowTypeError(s->js, "Invalid argument"));
    }
    set_stack(s, s->arguments[0], scope_hold(s, engine_stack(s->engine)), scope_argument(s, 1));
    return JS_UNDEFINED;
}

static JSValue construct_error(JSContext *js, JSValueConst target, int count,
                               JSValueConst *arguments, int which) {
    JSValueConst original = engine_builtin(engine_of(js), (builtin)which);
    JSValue error = JS_CallConstructor2(js, original, JS_IsUndefined(target) ? original : target,
                                        count, arguments);
    if (JS_IsException(error)) {
        return error;
    }
    engine_count(engine_of(js), COST_ERROR, 1);
    scope s;
    scope_begin(&s, engine_of(js));
    if (which == BUILTIN_AGGREGATE_ERROR && (count < 2 || JS_IsUndefined(arguments[1]))) {
        scope_hide(&s, error, "message", scope_string(&s, "")); // see errors_install()
    }
    set_stack(&s, error, scope_get(&s, error, "stack"), target);
    if (JS_IsException(scope_return(&s, JS_UNDEFINED))) {
        value_drop_exception(js); // a subclass's `name` may not be ready yet
    }
    return error;
}

static void replace_constructors(scope *s) {
    static const char *const names[] = {"Error",       "EvalError", "RangeError", "ReferenceError",
                                        "SyntaxError", "TypeError", "URIError",   "AggregateError"};
    for (int which = BUILTIN_ERROR; which <= BUILTIN_AGGREGATE_ERROR; which++) {
        const char *name = names[which - BUILTIN_ERROR];
        int length = which == BUILTIN_AGGREGATE_ERROR ? 2 : 1;
        JSValueConst constructor =
            scope_hold(s, JS_NewCFunctionMagic(s->js, construct_error, name, length,
                                               JS_CFUNC_constructor_or_func_magic, which));
        if (which != BUILTIN_ERROR) {
            scope_inherit(s, constructor, scope_global(s, "Error"));
        }
        replace_constructor(s, name, constructor);
    }
}

void errors_install(scope *s) {
    static const bind_member statics[] = {METHOD("captureStackTrace", capture_stack_trace), {0}};
    replace_constructors(s);
    define_hidden_members(s, scope_global(s, "Error"), statics);

    // QuickJS throws these for a stack overflow and for a string that is too long.
    JSValueConst internal = prototype_of_global(s, "InternalError");
    scope_inherit(s, internal, prototype_of_global(s, "RangeError"));
    copy_members(s, internal, prototype_of_global(s, "RangeError"));
    scope_delete(s, engine_global(s->engine), scope_string(s, "InternalError"));

    // It gives the error of Promise.any no message, so that inherits V8's.
    scope_hide(s, prototype_of_global(s, "AggregateError"), "message",
               scope_string(s, "All promises were rejected"));
}
