// DOMException (Web IDL 4.4), and throwing it.
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/common/clone.h"
#include "app/model/script/common/common.h"
#include "loop/memory.h"

typedef struct {
    char *name;
    char *message;
} exception_text;

typedef struct {
    bind_object object;
    exception_text text;
} dom_exception;

static void add_stack(dom_exception *exception) {
    engine *engine = exception->object.engine;
    JS_DefinePropertyValueStr(engine_js(engine), exception->object.value, "stack",
                              engine_stack(engine), JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
}

JSValue bind_new_exception(engine *engine, const char *name, const char *message) {
    dom_exception *exception = bind_new(engine, &dom_exception_class);
    if (!exception) {
        return JS_EXCEPTION;
    }
    exception->text = (exception_text){ll_strdup(name), ll_strdup(message)};
    add_stack(exception);
    return exception->object.value;
}

JSValue bind_throw(engine *engine, const char *name, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    JSValue exception = bind_new_exception(engine, name, message);
    return JS_IsException(exception) ? exception : JS_Throw(engine_js(engine), exception);
}

JSValue bind_unmodelled(engine *engine, const char *what) {
    engine_note(engine, "%s is not modelled by looplab", what);
    return bind_throw(engine, "NotSupportedError", "%s is not modelled by looplab", what);
}

static JSValue construct(const bind_call *call) {
    dom_exception *exception = call->data;
    char **parts[] = {&exception->text.message, &exception->text.name};
    for (int i = 0; i < 2; i++) {
        JSValueConst given = bind_argument(call, i);
        *parts[i] =
            JS_IsUndefined(given) ? ll_strdup(i ? "Error" : "") : bind_string(call->js, given);
        if (!*parts[i]) {
            return JS_EXCEPTION;
        }
    }
    add_stack(exception);
    return JS_UNDEFINED;
}

static JSValue get_code(const bind_call *call) {
    static const char *const by_code[] = {
        [1] = "IndexSizeError",
        [3] = "HierarchyRequestError",
        [4] = "WrongDocumentError",
        [5] = "InvalidCharacterError",
        [7] = "NoModificationAllowedError",
        [8] = "NotFoundError",
        [9] = "NotSupportedError",
        [10] = "InUseAttributeError",
        [11] = "InvalidStateError",
        [12] = "SyntaxError",
        [13] = "InvalidModificationError",
        [14] = "NamespaceError",
        [15] = "InvalidAccessError",
        [17] = "TypeMismatchError",
        [18] = "SecurityError",
        [19] = "NetworkError",
        [20] = "AbortError",
        [21] = "URLMismatchError",
        [22] = "QuotaExceededError",
        [23] = "TimeoutError",
        [24] = "InvalidNodeTypeError",
        [25] = "DataCloneError",
    };
    const char *name = ((dom_exception *)call->data)->text.name;
    int code = LL_COUNT(by_code) - 1;
    while (code > 0 && !(by_code[code] && strcmp(by_code[code], name) == 0)) {
        code--;
    }
    return JS_NewInt32(call->js, code);
}

static void finalize(void *self) {
    free(((dom_exception *)self)->text.name);
    free(((dom_exception *)self)->text.message);
}

static void *copy(void *self) {
    const exception_text *text = &((dom_exception *)self)->text;
    exception_text *parcel = ll_alloc(1, sizeof *parcel);
    *parcel = (exception_text){ll_strdup(text->name), ll_strdup(text->message)};
    return parcel;
}

static void discard(void *parcel) {
    free(((exception_text *)parcel)->name);
    free(((exception_text *)parcel)->message);
    free(parcel);
}

static JSValue unpack(engine *engine, void *parcel) {
    const exception_text *text = parcel;
    JSValue exception = bind_new_exception(engine, text->name, text->message);
    discard(parcel);
    return exception;
}

static const bind_member members[] = {
    BIND_FIELD("name", dom_exception, text.name),
    BIND_FIELD("message", dom_exception, text.message),
    BIND_GETTER("code", get_code),
    {0},
};

static const bind_member statics[] = {
    BIND_CONSTANT("NOT_FOUND_ERR", 8),
    BIND_CONSTANT("NOT_SUPPORTED_ERR", 9),
    BIND_CONSTANT("INVALID_STATE_ERR", 11),
    BIND_CONSTANT("ABORT_ERR", 20),
    BIND_CONSTANT("TIMEOUT_ERR", 23),
    BIND_CONSTANT("DATA_CLONE_ERR", 25),
    {0},
};

const bind_class dom_exception_class = {
    .name = "DOMException",
    .size = sizeof(dom_exception),
    .construct = construct,
    .members = members,
    .statics = statics,
    .finalize = finalize,
    .clone = &(const clone_hooks){.copy = copy, .unpack = unpack, .discard = discard},
};
