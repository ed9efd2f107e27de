// Errors as V8 has them: a stack trace opens with the error's name and message. That line is
// written when `stack` is first read, so it has the name that a subclass has set by then.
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

// What the accessor holds. FRAMES is undefined once there is a STACK, and MESSAGE if the error's
// own is to be read.
enum { STACK, FRAMES, MESSAGE };

static JSValueConst write_stack(scope *s) {
    JSValueConst message = s->captured[MESSAGE];
    JSValueConst parts = scope_dictionary(s);
    scope_put(s, parts, "name", scope_get(s, s->self, "name"));
    scope_put(s, parts, "message",
              JS_IsUndefined(message) ? scope_get(s, s->self, "message") : message);
    JSValueConst title = scope_call_builtin(s, BUILTIN_ERROR_TO_STRING, parts, NO_ARGS);
    strbuf text = {0};
    scope_add_text(s, &text, title);
    if (JS_IsString(s->captured[FRAMES])) { // unless a getter has set the stack meanwhile
        scope_add_text(s, &text, s->captured[FRAMES]);
    }
    return scope_string_from(s, &text);
}

// Both the getter and the setter.
static JSValueConst access_stack(scope *s) {
    if (s->count > 0 || !JS_IsUndefined(s->captured[FRAMES])) {
        JSValueConst stack = s->count > 0 ? s->arguments[0] : write_stack(s);
        if (!s->failed) {
            scope_store(s, &s->captured[STACK], stack);
            scope_store(s, &s->captured[FRAMES], JS_UNDEFINED);
        }
    }
    return scope_keep(s, s->captured[STACK]);
}

static void set_stack(scope *s, JSValueConst error, JSValueConst frames, JSValueConst maker,
                      JSValueConst message) {
    const char *callers = frames_below(s, scope_text(s, frames, NULL), maker);
    frames = scope_substring(s, callers, strlen(callers) - (*callers != '\0'));
    JSValueConst accessor = define_closure(s, access_stack, 0, ARGS(JS_UNDEFINED, frames, message));
    scope_define_accessor(s, error, SCOPE_KEY(s, "stack"), accessor, accessor,
                          JS_PROP_CONFIGURABLE | JS_PROP_THROW);
}

// Chromium keeps the message that an error was made with, where Node takes its latest.
static JSValueConst message_to_keep(scope *s, JSValueConst error) {
    if (!engine_is_web(s->engine)) {
        return JS_UNDEFINED;
    }
    JSValueConst message = scope_hold(s, value_own(s->js, error, SCOPE_KEY(s, "message")));
    return JS_IsString(message) ? message : scope_string(s, "");
}

static JSValueConst capture_stack_trace(scope *s) {
    if (!JS_IsObject(scope_argument(s, 0))) {
        return scope_hold(s, JS_ThrowTypeError(s->js, "Invalid argument"));
    }
    set_stack(s, s->arguments[0], scope_hold(s, engine_stack(s->engine)), scope_argument(s, 1),
              JS_UNDEFINED);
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
    scope_hold(&s, error);
    if (which == BUILTIN_AGGREGATE_ERROR && (count < 2 || JS_IsUndefined(arguments[1]))) {
        scope_hide(&s, error, "message", scope_string(&s, "")); // see errors_install()
    }
    set_stack(&s, error, scope_get(&s, error, "stack"), target, message_to_keep(&s, error));
    return scope_return(&s, error);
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
