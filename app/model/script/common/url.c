// URL and URLSearchParams. The parser is in script/url/.
#include "app/model/script/common/url.h"

#include <stdlib.h>
#include <string.h>

#include "app/model/script/common/blob.h"
#include "app/model/script/common/pairs.h"
#include "loop/memory.h"

typedef struct {
    bind_object object;
    url url;
    JSValue params; // undefined until it is asked for
} url_object;

typedef struct {
    pairs list;
    JSValue owner; // the URL whose query it is, or undefined
} search_params;

// Besides the url_parts.
enum { HREF = URL_HOST_AND_PORT + 1, ORIGIN };

// ---- URLSearchParams

static char *decode_form(const char *text, size_t length) {
    char *spaced = ll_strndup(text, length);
    for (char *at = spaced; (at = strchr(at, '+'));) {
        *at = ' ';
    }
    char *decoded = url_decode(spaced, NULL);
    free(spaced);
    return decoded;
}

static void read_query(pairs *list, const char *query) {
    pairs_clear(list);
    for (const char *at = query ? query : ""; *(at += strspn(at, "&")); at += strcspn(at, "&")) {
        size_t length = strcspn(at, "=&");
        const char *rest = at + length + (at[length] == '=');
        char *name = decode_form(at, length);
        char *value = decode_form(rest, strcspn(rest, "&"));
        pairs_append(list, name, value);
        free(name);
        free(value);
    }
}

static void encode_form(strbuf *out, const char *text) {
    for (size_t length = 0; *text; text += length + (text[length] == ' ')) {
        length = strcspn(text, " ");
        url_encode(out, text, length, "!\"#$%&'()+,/:;<=>?@[\\]^`{|}~");
        strbuf_add(out, text[length] ? "+" : "");
    }
}

static strbuf write_query(const pairs *list) {
    strbuf out = {0};
    for (size_t i = 0; i < list->count; i++) {
        strbuf_add(&out, i > 0 ? "&" : "");
        encode_form(&out, list->items[i].name);
        strbuf_add(&out, "=");
        encode_form(&out, list->items[i].value);
    }
    return out;
}

static void update_owner(pairs *list) {
    url_object *owner = bind_data(list->object.engine, ((search_params *)list)->owner, &url_class);
    free(owner->url.parts[URL_QUERY]);
    owner->url.parts[URL_QUERY] = write_query(list).data;
}

static JSValue construct_params(const bind_call *call) {
    JSValueConst from = bind_argument(call, 0);
    if (JS_IsObject(from) || JS_IsUndefined(from)) {
        return JS_IsUndefined(from) || pairs_fill(call->data, from) ? JS_UNDEFINED : JS_EXCEPTION;
    }
    char *query = bind_string(call->js, from);
    if (!query) {
        return JS_EXCEPTION;
    }
    read_query(call->data, query + (query[0] == '?'));
    free(query);
    return JS_UNDEFINED;
}

static JSValue params_to_string(const bind_call *call) {
    strbuf text = write_query(call->data);
    return inspect_result(call->js, &text, true);
}

static JSValue get_size(const bind_call *call) {
    return JS_NewInt64(call->js, (int64_t)((pairs *)call->data)->count);
}

static void trace_params(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((search_params *)self)->owner);
}

static const bind_member params_members[] = {
    PAIRS_MEMBERS,
    BIND_METHOD("getAll", 1, pairs_find_all),
    BIND_METHOD("sort", 0, pairs_sort),
    BIND_METHOD("toString", 0, params_to_string),
    BIND_GETTER("size", get_size),
    {0},
};

const bind_class search_params_class = {
    .name = "URLSearchParams",
    .size = sizeof(search_params),
    .construct = construct_params,
    .members = params_members,
    .trace = trace_params,
    .finalize = pairs_finalize,
};

// ---- URL

// String(value), with U+FFFD for half a surrogate pair. False with an exception.
static bool read_text(JSContext *js, JSValueConst value, strbuf *text) {
    size_t length = 0;
    const char *bytes = JS_ToCStringLen(js, &length, value);
    if (bytes) {
        strbuf_append(text, bytes, length);
        utf8_replace_surrogates(text->data, length);
    }
    JS_FreeCString(js, bytes);
    return bytes != NULL;
}

static JSValue throw_needs_idna(engine *engine) {
    return bind_unmodelled(engine, "An international domain name (IDNA)");
}

// Whether the arguments, a text and perhaps a base, are a URL. JS_EXCEPTION if that cannot be said.
static JSValue parse_arguments(const bind_call *call, url *result) {
    bool has_base = !JS_IsUndefined(bind_argument(call, 1));
    strbuf text = {0};
    strbuf base_text = {0};
    url base = {0};
    JSValue outcome = JS_EXCEPTION;
    if (read_text(call->js, bind_argument(call, 0), &text) &&
        (!has_base || read_text(call->js, call->arguments[1], &base_text))) {
        url_status status =
            has_base ? url_read(&base, strbuf_text(&base_text), base_text.length, NULL) : URL_VALID;
        if (status == URL_VALID) {
            status = url_read(result, strbuf_text(&text), text.length, has_base ? &base : NULL);
        }
        outcome = status == URL_NEEDS_IDNA ? throw_needs_idna(call->engine)
                                           : JS_NewBool(call->js, status == URL_VALID);
    }
    url_free(&base);
    strbuf_free(&base_text);
    strbuf_free(&text);
    return outcome;
}

static JSValue throw_invalid(const bind_call *call) {
    JSContext *js = call->js;
    JS_ThrowTypeError(js, "Invalid URL");
    JSValue error = JS_GetException(js);
    if (!engine_is_web(call->engine)) {
        bind_put(js, error, "code", JS_NewString(js, "ERR_INVALID_URL"));
        bind_put(js, error, "input", JS_DupValue(js, bind_argument(call, 0)));
    }
    return JS_Throw(js, error);
}

// The constructor, and the setter of `href`.
static JSValue replace_url(const bind_call *call) {
    url_object *self = call->data;
    url parsed;
    JSValue is_valid = parse_arguments(call, &parsed);
    if (JS_IsException(is_valid)) {
        return is_valid;
    }
    if (!JS_ToBool(call->js, is_valid)) {
        return throw_invalid(call);
    }
    url_free(&self->url);
    self->url = parsed;
    return JS_UNDEFINED;
}

// With a true magic it is canParse().
static JSValue parse_url(const bind_call *call) {
    url_object *made = bind_new(call->engine, &url_class);
    if (!made) {
        return JS_EXCEPTION;
    }
    JSValue is_valid = parse_arguments(call, &made->url);
    if (JS_IsException(is_valid) || call->magic) {
        bind_release(made);
        return is_valid;
    }
    if (!JS_ToBool(call->js, is_valid)) {
        bind_release(made);
        return JS_NULL;
    }
    return made->object.value;
}

// A blob: URL has the origin of the page that made it, which is its path.
static char *origin_of(const url *self) {
    url inner = {0};
    bool has_inner = strcmp(self->parts[URL_SCHEME], "blob") == 0 &&
                     url_parse(&inner, self->parts[URL_PATH], NULL) &&
                     strncmp(inner.parts[URL_SCHEME], "http", 4) == 0;
    char *origin = url_origin(has_inner ? &inner : self);
    url_free(&inner);
    return origin;
}

static char *text_of_part(const url *url, int which) {
    char *const *parts = url->parts;
    if (which == HREF || which == ORIGIN) {
        return which == HREF ? url_text(url) : origin_of(url);
    }
    const char *part = parts[which == URL_HOST_AND_PORT ? URL_HOST : which];
    if (!part || !*part) {
        return ll_strdup("");
    }
    if (which == URL_HOST_AND_PORT && parts[URL_PORT]) {
        return ll_format("%s:%s", part, parts[URL_PORT]);
    }
    if (which == URL_QUERY || which == URL_FRAGMENT) {
        return ll_format("%c%s", which == URL_QUERY ? '?' : '#', part);
    }
    return ll_format("%s%s", part, which == URL_SCHEME ? ":" : "");
}

static JSValue get_part(const bind_call *call) {
    char *text = text_of_part(&((url_object *)call->data)->url, call->magic);
    JSValue value = JS_NewString(call->js, text);
    free(text);
    return value;
}

static JSValue set_part(const bind_call *call) {
    url_object *self = call->data;
    strbuf text = {0};
    JSValue result = JS_UNDEFINED;
    if (call->magic == HREF) {
        result = replace_url(call);
    } else if (!read_text(call->js, bind_argument(call, 0), &text)) {
        result = JS_EXCEPTION;
    } else if (url_set(&self->url, (url_part)call->magic, strbuf_text(&text), text.length) ==
               URL_NEEDS_IDNA) {
        result = throw_needs_idna(call->engine);
    }
    strbuf_free(&text);
    pairs *params = bind_data(call->engine, self->params, &search_params_class);
    if (params) {
        read_query(params, self->url.parts[URL_QUERY]);
    }
    return result;
}

static JSValue get_params(const bind_call *call) {
    url_object *self = call->data;
    if (JS_IsUndefined(self->params)) {
        search_params *params = bind_new(call->engine, &search_params_class);
        if (!params) {
            return JS_EXCEPTION;
        }
        read_query(&params->list, self->url.parts[URL_QUERY]);
        params->owner = bind_value(self);
        params->list.changed = update_owner;
        self->params = params->list.object.value;
    }
    return JS_DupValue(call->js, self->params);
}

static void trace_url(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((url_object *)self)->params);
}

static void finalize_url(void *self) {
    url_free(&((url_object *)self)->url);
}

#define URL_MEMBERS(set)                                                                         \
    BIND_ACCESSOR("href", get_part, set, HREF), BIND_ACCESSOR("origin", get_part, NULL, ORIGIN), \
        BIND_ACCESSOR("protocol", get_part, set, URL_SCHEME),                                    \
        BIND_ACCESSOR("host", get_part, set, URL_HOST_AND_PORT),                                 \
        BIND_ACCESSOR("hostname", get_part, set, URL_HOST),                                      \
        BIND_ACCESSOR("port", get_part, set, URL_PORT),                                          \
        BIND_ACCESSOR("pathname", get_part, set, URL_PATH),                                      \
        BIND_ACCESSOR("search", get_part, set, URL_QUERY),                                       \
        BIND_ACCESSOR("hash", get_part, set, URL_FRAGMENT),                                      \
        BIND_METHOD_MAGIC("toString", 0, get_part, HREF)

static const bind_member url_members[] = {
    URL_MEMBERS(set_part),
    BIND_ACCESSOR("username", get_part, set_part, URL_USER),
    BIND_ACCESSOR("password", get_part, set_part, URL_PASSWORD),
    BIND_GETTER("searchParams", get_params),
    BIND_METHOD_MAGIC("toJSON", 0, get_part, HREF),
    {0},
};

static const bind_member url_statics[] = {
    BIND_METHOD("parse", 1, parse_url),
    BIND_METHOD_MAGIC("canParse", 1, parse_url, true),
    BIND_METHOD("createObjectURL", 1, blob_create_url),
    BIND_METHOD("revokeObjectURL", 1, blob_revoke_url),
    {0},
};

const bind_class url_class = {
    .name = "URL",
    .shown = "href origin protocol username password host hostname port pathname search "
             "searchParams hash",
    .size = sizeof(url_object),
    .construct = replace_url,
    .required = 1,
    .members = url_members,
    .statics = url_statics,
    .trace = trace_url,
    .finalize = finalize_url,
};

static JSValue navigate(const bind_call *call) {
    return bind_unmodelled(call->engine, "Changing the location");
}

const bind_class location_class = {
    .name = "Location",
    .shown = "href",
    .size = sizeof(url_object),
    .members = (const bind_member[]){URL_MEMBERS(navigate), {0}},
    .unmodelled = "assign reload replace",
    .finalize = finalize_url,
};

JSValue url_new_location(engine *engine, const char *address) {
    url_object *made = bind_new(engine, &location_class);
    if (made && !url_parse(&made->url, address, NULL)) {
        url_parse(&made->url, "about:blank", NULL);
    }
    return made ? made->object.value : JS_EXCEPTION;
}
