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
    JSValue params;      // undefined until it is asked for
    bool is_query_stale; // `params` has changed. Writing it out each time would be quadratic.
} url_object;

typedef struct {
    pairs list;
    JSValue owner; // the URL whose query it is, or undefined
} search_params;

// Besides the url_parts.
enum { HREF = URL_HOST_AND_PORT + 1, ORIGIN };

// ---- URLSearchParams

static strbuf decode_form(scope *s, const char *text, size_t length) {
    char *spaced = scope_own(s, ll_strndup(text, length));
    for (char *at = spaced; (at = strchr(at, '+'));) {
        *at = ' ';
    }
    const char *bytes = scope_own(s, url_decode(spaced, &length));
    const char *well_formed = scope_text(s, scope_decode(s, bytes, length), &length);
    strbuf decoded = {0};
    strbuf_append(&decoded, well_formed, length);
    return decoded;
}

static void read_query(scope *s, pairs *list, const char *query) {
    pairs_clear(list);
    size_t mark = s->held_count;
    for (const char *at = query ? query : ""; *(at += strspn(at, "&")); at += strcspn(at, "&")) {
        size_t length = strcspn(at, "=&");
        const char *rest = at + length + (at[length] == '=');
        pairs_push(list,
                   (pair){decode_form(s, at, length), decode_form(s, rest, strcspn(rest, "&"))});
        scope_rewind(s, mark);
    }
}

static void encode_form(strbuf *out, const strbuf *text) {
    for (size_t i = 0; i < text->length; i++) {
        if (text->data[i] == ' ') {
            strbuf_add(out, "+");
        } else {
            url_encode(out, &text->data[i], 1, "!\"#$%&'()+,/:;<=>?@[\\]^`{|}~");
        }
    }
}

static strbuf write_query(const pairs *list) {
    strbuf out = {0};
    for (size_t i = 0; i < list->count; i++) {
        strbuf_add(&out, i > 0 ? "&" : "");
        encode_form(&out, &list->items[i].name);
        strbuf_add(&out, "=");
        encode_form(&out, &list->items[i].value);
    }
    return out;
}

static void mark_owner_stale(pairs *list) {
    url_object *owner = bind_data(list->object.engine, ((search_params *)list)->owner, &url_class);
    owner->is_query_stale = true;
}

static JSValueConst construct_params(scope *s) {
    JSValueConst from = scope_argument(s, 0);
    if (JS_IsObject(from)) {
        pairs_fill(s, s->data, from);
    } else if (!JS_IsUndefined(from)) {
        size_t length = 0;
        const char *text = idl_utf8(s, from, &length);
        strbuf query = {0};
        url_encode(&query, text, length, ""); // so that a zero does not end it
        read_query(s, s->data, strbuf_text(&query) + (text[0] == '?'));
        strbuf_free(&query);
    }
    return JS_UNDEFINED;
}

static JSValueConst params_to_string(scope *s) {
    strbuf text = write_query(s->data);
    return scope_string_from(s, &text);
}

static JSValueConst get_size(scope *s) {
    return number_value((double)((const pairs *)s->data)->count);
}

static const bind_member params_members[] = {
    PAIRS_MEMBERS,
    METHOD("getAll", pairs_find_all, .required = 1),
    METHOD("sort", pairs_sort),
    METHOD("toString", params_to_string),
    GETTER("size", get_size),
    {0},
};

const bind_class search_params_class = {
    .name = "URLSearchParams",
    .size = sizeof(search_params),
    .constructor = construct_params,
    .members = params_members,
    .held = HELD(search_params, owner, owner),
    .finalize = pairs_finalize,
};

// ---- URL

static bool is_valid(scope *s, url_status status) {
    if (status == URL_NEEDS_IDNA) {
        throw_unmodelled(s, "An international domain name (IDNA)");
    }
    return status == URL_VALID;
}

// Whether the arguments, a text and perhaps a base, are a URL. If so, `result` is to be freed.
static bool parse_arguments(scope *s, url *result) {
    bool has_base = !JS_IsUndefined(scope_argument(s, 1));
    size_t length = 0;
    size_t base_length = 0;
    const char *text = idl_utf8(s, scope_argument(s, 0), &length);
    const char *base_text = has_base ? idl_utf8(s, s->arguments[1], &base_length) : "";
    url base = {0};
    bool is_url = !s->failed &&
                  (!has_base || is_valid(s, url_read(&base, base_text, base_length, NULL))) &&
                  is_valid(s, url_read(result, text, length, has_base ? &base : NULL));
    url_free(&base);
    return is_url;
}

// The constructor, and the setter of `href`.
static JSValueConst replace_url(scope *s) {
    url_object *self = s->data;
    url parsed;
    if (parse_arguments(s, &parsed)) {
        url_free(&self->url);
        self->url = parsed;
        self->is_query_stale = false;
        return JS_UNDEFINED;
    }
    if (engine_is_web(s->engine)) {
        return idl_throw(s, "Invalid URL");
    }
    JSValueConst error = scope_construct(s, engine_builtin(s->engine, BUILTIN_TYPE_ERROR),
                                         ARGS(scope_string(s, "Invalid URL")));
    scope_put(s, error, "code", scope_string(s, "ERR_INVALID_URL"));
    scope_put(s, error, "input", scope_argument(s, 0));
    return scope_throw(s, error);
}

static JSValueConst parse_url(scope *s) {
    url_object *made = class_new(s, &url_class);
    return value_of(made && parse_arguments(s, &made->url) ? made : NULL);
}

static JSValueConst can_parse(scope *s) {
    return bool_value(JS_IsObject(parse_url(s)));
}

// The URL of the object that was called, with what its `searchParams` say.
static url *current_url(scope *s) {
    url_object *self = s->data;
    if (self->is_query_stale) {
        self->is_query_stale = false;
        free(self->url.parts[URL_QUERY]);
        self->url.parts[URL_QUERY] =
            write_query(class_data(s, self->params, &search_params_class)).data;
    }
    return &self->url;
}

// A blob: URL has the origin of the page that made it, which is its path.
static char *origin_of(const url *self) {
    url inner = {0};
    bool has_inner = strcmp(self->parts[URL_SCHEME], "blob") == 0 &&
                     url_parse(&inner, self->parts[URL_PATH], NULL) &&
                     starts_with(inner.parts[URL_SCHEME], "http");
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

static JSValueConst get_part(scope *s) {
    return scope_string(s, scope_own(s, text_of_part(current_url(s), s->magic)));
}

static JSValueConst set_part(scope *s) {
    if (s->magic == HREF) {
        replace_url(s);
    } else {
        size_t length = 0;
        const char *text = idl_utf8(s, scope_argument(s, 0), &length);
        if (!s->failed) {
            is_valid(s, url_set(current_url(s), (url_part)s->magic, text, length));
        }
    }
    pairs *params = class_data(s, ((url_object *)s->data)->params, &search_params_class);
    if (params && (s->magic == HREF || s->magic == URL_QUERY)) {
        read_query(s, params, current_url(s)->parts[URL_QUERY]);
    }
    return JS_UNDEFINED;
}

static JSValueConst get_params(scope *s) {
    url_object *self = s->data;
    search_params *params =
        JS_IsUndefined(self->params) ? class_new(s, &search_params_class) : NULL;
    if (params) {
        read_query(s, &params->list, self->url.parts[URL_QUERY]);
        params->list.changed = mark_owner_stale;
        scope_store(s, &params->owner, value_of(self));
        scope_store(s, &self->params, value_of(params));
    }
    return self->params;
}

static void finalize_url(void *self) {
    url_free(&((url_object *)self)->url);
}

#define PART(name, set, part) ATTRIBUTE(name, get_part, set, .magic = (part))
#define URL_MEMBERS(set)                                                                      \
    PART("href", set, HREF), PART("origin", NULL, ORIGIN), PART("protocol", set, URL_SCHEME), \
        PART("host", set, URL_HOST_AND_PORT), PART("hostname", set, URL_HOST),                \
        PART("port", set, URL_PORT), PART("pathname", set, URL_PATH),                         \
        PART("search", set, URL_QUERY), PART("hash", set, URL_FRAGMENT),                      \
        METHOD_AS("toString", get_part, HREF)

static const bind_member url_members[] = {
    URL_MEMBERS(set_part),
    PART("username", set_part, URL_USER),
    PART("password", set_part, URL_PASSWORD),
    GETTER("searchParams", get_params),
    METHOD_AS("toJSON", get_part, HREF),
    {0},
};

static const bind_member url_statics[] = {
    METHOD("parse", parse_url, .required = 1),
    METHOD("canParse", can_parse, .required = 1),
    METHOD("createObjectURL", blob_create_url, .required = 1),
    METHOD("revokeObjectURL", blob_revoke_url, .required = 1),
    {0},
};

const bind_class url_class = {
    .name = "URL",
    .shown = "href origin protocol username password host hostname port pathname search "
             "searchParams hash",
    .size = sizeof(url_object),
    .constructor = replace_url,
    .required = 1,
    .members = url_members,
    .statics = url_statics,
    .held = HELD(url_object, params, params),
    .finalize = finalize_url,
};

static JSValueConst navigate(scope *s) {
    return throw_unmodelled(s, "Changing the location");
}

const bind_class location_class = {
    .name = "Location",
    .shown = "href",
    .size = sizeof(url_object),
    .members = (const bind_member[]){URL_MEMBERS(navigate), {0}},
    .finalize = finalize_url,
};

JSValueConst url_new_location(scope *s, const char *address) {
    url_object *made = class_new(s, &location_class);
    if (made && !url_parse(&made->url, address, NULL)) {
        url_parse(&made->url, "about:blank", NULL);
    }
    return value_of(made);
}

bool url_resolve(scope *s, JSValueConst address, const char *base, url *result) {
    size_t length = 0;
    const char *text = idl_utf8(s, address, &length);
    url base_url = {0};
    url_parse(&base_url, base, NULL);
    if (!s->failed && !is_valid(s, url_read(result, text, length, &base_url))) {
        idl_throw(s, "Failed to parse URL from %s", text);
    }
    url_free(&base_url);
    return !s->failed;
}
