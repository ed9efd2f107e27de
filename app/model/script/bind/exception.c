// DOMException (Web IDL 4.4).
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/idl.h"

typedef struct {
    char *name;
    char *message;
} exception_text;

typedef struct {
    bind_object object;
    exception_text text;
} dom_exception;

static void fill_in(scope *s, dom_exception *exception, const char *name, const char *message) {
    exception->text = (exception_text){ll_strdup(name), ll_strdup(message)};
    if (!s->failed) {
        scope_hide(s, value_of(exception), "stack", scope_hold(s, engine_stack(s->engine)));
    }
}

JSValueConst exception_new(scope *s, const char *name, const char *message) {
    dom_exception *exception = class_new(s, &dom_exception_class);
    if (exception) {
        fill_in(s, exception, name, message);
    }
    return value_of(exception);
}

static JSValueConst construct(scope *s) {
    const char *message = JS_IsUndefined(scope_argument(s, 0)) ? "" : idl_string_argument(s, 0);
    const char *name = JS_IsUndefined(scope_argument(s, 1)) ? "Error" : idl_string_argument(s, 1);
    fill_in(s, s->data, name, message);
    return JS_UNDEFINED;
}

// Each legacy code's constant, with the name that has that code as its `original`.
#define CODE(constant, code, error) \
    { .name = constant "_ERR", .kind = BIND_KIND_CONSTANT, .magic = (code), .original = (error) }

static const bind_member codes[] = {
    CODE("INDEX_SIZE", 1, "IndexSizeError"),
    CODE("DOMSTRING_SIZE", 2, NULL),
    CODE("HIERARCHY_REQUEST", 3, "HierarchyRequestError"),
    CODE("WRONG_DOCUMENT", 4, "WrongDocumentError"),
    CODE("INVALID_CHARACTER", 5, "InvalidCharacterError"),
    CODE("NO_DATA_ALLOWED", 6, NULL),
    CODE("NO_MODIFICATION_ALLOWED", 7, "NoModificationAllowedError"),
    CODE("NOT_FOUND", 8, "NotFoundError"),
    CODE("NOT_SUPPORTED", 9, "NotSupportedError"),
    CODE("INUSE_ATTRIBUTE", 10, "InUseAttributeError"),
    CODE("INVALID_STATE", 11, "InvalidStateError"),
    CODE("SYNTAX", 12, "SyntaxError"),
    CODE("INVALID_MODIFICATION", 13, "InvalidModificationError"),
    CODE("NAMESPACE", 14, "NamespaceError"),
    CODE("INVALID_ACCESS", 15, "InvalidAccessError"),
    CODE("VALIDATION", 16, NULL),
    CODE("TYPE_MISMATCH", 17, "TypeMismatchError"),
    CODE("SECURITY", 18, "SecurityError"),
    CODE("NETWORK", 19, "NetworkError"),
    CODE("ABORT", 20, "AbortError"),
    CODE("URL_MISMATCH", 21, "URLMismatchError"),
    CODE("QUOTA_EXCEEDED", 22, "QuotaExceededError"),
    CODE("TIMEOUT", 23, "TimeoutError"),
    CODE("INVALID_NODE_TYPE", 24, "InvalidNodeTypeError"),
    CODE("DATA_CLONE", 25, "DataCloneError"),
    {0},
};

static JSValueConst get_code(scope *s) {
    const bind_member *code = codes;
    const char *name = ((dom_exception *)s->data)->text.name;
    while (code->name && !(code->original && strcmp(code->original, name) == 0)) {
        code++;
    }
    return number_value(code->magic);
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

static JSValueConst deserialize(scope *s, void *parcel) {
    const exception_text *text = parcel;
    JSValueConst exception = exception_new(s, text->name, text->message);
    discard(parcel);
    return exception;
}

static const bind_member members[] = {
    FIELD_GETTER("name", dom_exception, text.name),
    FIELD_GETTER("message", dom_exception, text.message),
    GETTER("code", get_code),
    {0},
};

const bind_class dom_exception_class = {
    .name = "DOMException",
    .size = sizeof(dom_exception),
    .constructor = construct,
    .members = members,
    .statics = codes,
    .finalize = finalize,
    .clone = &(const clone_hooks){.copy = copy, .deserialize = deserialize, .discard = discard},
};
