// QuickJS words its own errors otherwise than V8 does, and has no hook for when it makes one. So
// each is reworded when it is first looked at: by the host, by toString(), or by a script, whose
// source gets an addition that takes no step:
//
//   console.log(($error.is = error).message)
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/text.h"
#include "app/base/word_list.h"
#include "app/model/script/quickjs/workarounds.h"

#define ERROR_READER "$looplab_error"
#define FRAME "    at "

// A "*" stands for a name.
static const struct {
    const char *quickjs, *v8;
} wordings[] = {
    {"'*' is not defined", "* is not defined"},
    {"* is not initialized", "Cannot access '*' before initialization"},
    {"cannot read property '*' of undefined", "Cannot read properties of undefined (reading '*')"},
    {"cannot read property '*' of null", "Cannot read properties of null (reading '*')"},
    {"cannot set property '*' of undefined", "Cannot set properties of undefined (setting '*')"},
    {"cannot set property '*' of null", "Cannot set properties of null (setting '*')"},
    {"stack overflow", "Maximum call stack size exceeded"},
    {"promise self resolution", "Chaining cycle detected for promise #<Promise>"},
    {"cannot invoke a running generator", "Generator is already running"},
    {"invalid array length", "Invalid array length"},
    {"invalid string length", "Invalid string length"},
    {"string too long", "Invalid string length"},
    {"empty array", "Reduce of empty array with no initial value"},
    {"Date value is NaN", "Invalid time value"},
    {"cannot convert symbol to string", "Cannot convert a Symbol value to a string"},
};

// What stands in the message for the pattern's "*". NULL unless the two agree and that is a name.
static const char *name_in(scope *s, const char *message, const char *pattern) {
    size_t before = strcspn(pattern, "*");
    if (!pattern[before]) {
        return strcmp(message, pattern) == 0 ? "" : NULL;
    }
    if (strncmp(message, pattern, before) != 0) {
        return NULL;
    }
    const char *name = message + before;
    size_t length = 0;
    while (is_name_character(name[length])) {
        length++;
    }
    bool agrees = length > 0 && strcmp(name + length, pattern + before + 1) == 0;
    return agrees ? scope_printf(s, "%.*s", (int)length, name) : NULL;
}

// QuickJS places the error of a call at its parenthesis. NULL unless it is called by names alone.
static const char *callee_at(scope *s, engine_place place) {
    const char *text = place.source->text;
    const char *end = engine_character_at(place);
    const char *start = end;
    while (start > text && (is_name_character(start[-1]) || start[-1] == '.')) {
        start--;
    }
    bool is_named = *end == '(' && start < end && *start != '.' && end[-1] != '.';
    return is_named ? scope_printf(s, "%.*s", (int)(end - start), start) : NULL;
}

// QuickJS has the same words for a constant and for a frozen object's property.
static bool is_only_a_constant(scope *s, const char *name, const char *text) {
    const char *member = scope_printf(s, ".%s", name);
    for (const char *at = text; (at = strstr(at, member)); at++) {
        if (!is_name_character(at[strlen(member)])) {
            return false;
        }
    }
    return strstr(text, scope_printf(s, "const %s", name)) != NULL;
}

// NULL if they are not known. The place is that of the innermost frame.
static const char *words_of_v8(scope *s, const char *message, engine_place place) {
    for (size_t i = 0; i < LL_COUNT(wordings); i++) {
        const char *name = name_in(s, message, wordings[i].quickjs);
        const char *v8 = wordings[i].v8;
        const char *star = strchr(v8, '*');
        if (name && strcmp(name, "this") != 0) {
            return star ? scope_printf(s, "%.*s%s%s", (int)(star - v8), v8, name, star + 1) : v8;
        }
    }
    if (!place.source) {
        return NULL;
    }
    const char *constant = name_in(s, message, "'*' is read-only");
    if (constant && is_only_a_constant(s, constant, place.source->text)) {
        return "Assignment to constant variable.";
    }
    const char *callee = strcmp(message, "not a function") == 0 ? callee_at(s, place) : NULL;
    return callee ? scope_printf(s, "%s is not a function", callee) : NULL;
}

static const char *own_text(scope *s, JSValueConst object, const char *key) {
    JSValueConst value = scope_hold(s, value_own_named(s->js, object, key));
    return JS_IsString(value) ? scope_text(s, value, NULL) : NULL;
}

// The APIs' own errors have sentences for messages, or a code, or a type that the language does not
// throw.
static bool is_from_api(scope *s, JSValueConst error, const char *name, const char *message) {
    return isupper((unsigned char)*message) || own_text(s, error, "code") ||
           word_list_has("Error AggregateError", name);
}

static void reword(scope *s, JSValueConst error, bool is_for_script) {
    // Only one that no script has made, and that has not been reworded, has nothing but frames.
    const char *frames = own_text(s, error, "stack");
    const char *message = own_text(s, error, "message");
    const char *name = own_text(s, scope_prototype(s, error), "name");
    if (!frames || !message || !name || (*frames && !starts_with(frames, FRAME))) {
        return;
    }
    const char *words = words_of_v8(s, message, engine_parse_frame(s->engine, frames));
    if (words) {
        scope_hide(s, error, "message", scope_format(s, "%s", words));
    } else if (!is_for_script) {
        return; // so that a script is still told
    } else if (!is_from_api(s, error, name, message)) {
        engine_note(s->engine,
                    "this error's message is QuickJS's, and V8 has other words; try --engine real");
    }
    const char *code = own_text(s, error, "code");
    if (code && starts_with(code, "ERR_")) {
        name = scope_printf(s, "%s [%s]", name, code);
    }
    int length = (int)strlen(frames) - (*frames != '\0');
    scope_hide(s, error, "stack",
               scope_format(s, "%s: %s%s%.*s", name, words ? words : message, *frames ? "\n" : "",
                            length, frames));
}

static void reword_if_error(engine *engine, JSValueConst value, bool is_for_script) {
    if (!JS_IsError(engine_js(engine), value) || engine_is_stopping(engine)) {
        return;
    }
    scope s;
    scope_begin(&s, engine);
    reword(&s, value, is_for_script);
    if (JS_IsException(scope_return(&s, JS_UNDEFINED))) {
        value_drop_exception(s.js); // it is frozen
    }
}

void error_reword(engine *engine, JSValueConst value) {
    reword_if_error(engine, value, false);
}

static JSValueConst error_to_string(scope *s) {
    reword_if_error(s->engine, s->self, true);
    return call_wrapped(s);
}

void error_words_install(scope *s) {
    wrap_method(s, prototype_of_global(s, "Error"), "toString", error_to_string);
}

// ---- The addition

void error_reader_add(rewriter *rewriter, const char *start, const char *end) {
    rewriter_insert(rewriter, start, ll_strdup("(" ERROR_READER ".is="));
    rewriter_insert(rewriter, end, ll_strdup(")"));
}

static int read_error(JSContext *js, JSValueConst object, JSAtom name, JSValueConst value,
                      JSValueConst receiver, int flags) {
    (void)object, (void)name, (void)receiver, (void)flags;
    reword_if_error(engine_of(js), value, true);
    return true;
}

bool error_reader_install(scope *s) {
    static const JSClassExoticMethods hooks = {.set_property = read_error};
    JSValueConst reader = new_write_hook(s, ERROR_READER_CLASS_ID, &hooks);
    return engine_define_lexical(s->engine, ERROR_READER, reader);
}
