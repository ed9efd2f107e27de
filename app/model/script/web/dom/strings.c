// Strings on their way between scripts and the tree.
#include <ctype.h>

#include "app/model/script/web/dom/world.h"

char *string_argument(const bind_call *call, int index) {
    return bind_string(call->js, bind_argument(call, index));
}

char *text_argument(const bind_call *call, int index) {
    return JS_IsNull(bind_argument(call, index)) ? ll_strdup("") : string_argument(call, index);
}

char *lower_case_argument(const bind_call *call, int index) {
    char *text = string_argument(call, index);
    for (char *c = text; c && *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return text;
}

JSValue string_or_null(JSContext *js, const char *text) {
    return text ? JS_NewString(js, text) : JS_NULL;
}

JSValue string_taking(JSContext *js, char *text) {
    JSValue value = string_or_null(js, text);
    free(text);
    return value;
}

char *string_dashed(const char *prefix, const char *camel) {
    char *dashed = ll_alloc(strlen(prefix) + 2 * strlen(camel) + 1, 1);
    for (char *out = stpcpy(dashed, prefix); *camel; camel++) {
        if (isupper((unsigned char)*camel)) {
            *out++ = '-';
        }
        *out++ = (char)tolower((unsigned char)*camel);
    }
    return dashed;
}

char *string_camel(const char *dashed) {
    char *camel = ll_alloc(strlen(dashed) + 1, 1);
    for (char *out = camel; *dashed; dashed++) {
        bool joins = *dashed == '-' && islower((unsigned char)dashed[1]);
        dashed += joins;
        *out++ = (char)(joins ? toupper((unsigned char)*dashed) : *dashed);
    }
    return camel;
}

long string_index(const char *name) {
    size_t digits = strspn(name, "0123456789");
    bool plain = digits > 0 && digits < 10 && !name[digits] && (name[0] != '0' || digits == 1);
    return plain ? strtol(name, NULL, 10) : -1;
}
