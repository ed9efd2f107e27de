// Strings on their way between scripts and the tree.
#include <ctype.h>

#include "app/model/dom/css/value.h"
#include "app/model/script/web/dom/bindings.h"

const char *text_argument(scope *s, int index) {
    return JS_IsNull(scope_argument(s, index)) ? "" : idl_string_argument(s, index);
}

const char *lower_case_argument(scope *s, int index) {
    const char *given = idl_string_argument(s, index);
    const char *capital = given;
    while (*capital && (*capital < 'A' || *capital > 'Z')) {
        capital++;
    }
    return *capital ? scope_own(s, css_to_lower(ll_strdup(given))) : given;
}

char *text_collapse_space(const char *text) {
    strbuf words = {0};
    for (; *(text += strspn(text, DOM_SPACE)); text += strcspn(text, DOM_SPACE)) {
        strbuf_add(&words, words.length > 0 ? " " : "");
        strbuf_append(&words, text, strcspn(text, DOM_SPACE));
    }
    return strbuf_take(&words);
}

JSValueConst text_value(scope *s, const char *text) {
    return text && !s->failed ? scope_hold(s, JS_NewString(s->js, text)) : JS_NULL;
}

const char *text_dashed(scope *s, const char *prefix, const char *camel) {
    char *dashed = scope_own(s, ll_alloc(strlen(prefix) + 2 * strlen(camel) + 1, 1));
    for (char *out = stpcpy(dashed, prefix); *camel; camel++) {
        if (isupper((unsigned char)*camel)) {
            *out++ = '-';
        }
        *out++ = (char)tolower((unsigned char)*camel);
    }
    return dashed;
}

const char *text_camel(scope *s, const char *dashed) {
    char *camel = scope_own(s, ll_alloc(strlen(dashed) + 1, 1));
    for (char *out = camel; *dashed; dashed++) {
        bool joins = *dashed == '-' && islower((unsigned char)dashed[1]);
        dashed += joins;
        *out++ = (char)(joins ? toupper((unsigned char)*dashed) : *dashed);
    }
    return camel;
}

long text_index(const char *name) {
    size_t digits = strspn(name, "0123456789");
    bool plain = digits > 0 && digits < 10 && !name[digits] && (name[0] != '0' || digits == 1);
    return plain ? strtol(name, NULL, 10) : -1;
}
