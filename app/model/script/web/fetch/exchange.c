// Headers, Request and Response. A body is whole from the start, and is read in a task.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/script/bind/promise.h"
#include "app/model/script/common/abort.h"
#include "app/model/script/web/fetch/fetch.h"
#include "app/model/script/web/realm/realm.h"
#include "loop/memory.h"

static JSValueConst construct_headers(scope *s) {
    pairs *self = s->data;
    self->headers = true;
    if (!JS_IsUndefined(scope_argument(s, 0))) {
        pairs_fill(s, self, s->arguments[0]);
    }
    return JS_UNDEFINED;
}

const bind_class headers_class = {
    .name = "Headers",
    .size = sizeof(pairs),
    .constructor = construct_headers,
    .members = (const bind_member[]){PAIRS_MEMBERS, {0}},
    .finalize = pairs_finalize,
};

static void begin(scope *s, exchange *self) {
    pairs *headers = class_new(s, &headers_class);
    if (headers) {
        headers->headers = true;
        scope_store(s, &self->headers, value_of(headers));
        self->status = 200;
        self->type = "default";
    }
}

exchange *exchange_create(scope *s, const bind_class *type) {
    exchange *made = class_new(s, type);
    begin(s, made);
    return s->failed ? NULL : made;
}

pairs *exchange_headers(const exchange *self) {
    return bind_data(self->object.engine, self->headers, &headers_class);
}

void exchange_set_body(scope *s, exchange *self, const blob *body) {
    scope_store(s, &self->body, value_of(body));
    if (*body->type && !pairs_get(exchange_headers(self), "content-type")) {
        pairs_append(exchange_headers(self), "content-type", body->type);
    }
}

static const char *type_of_body(scope *s, JSValueConst value) {
    const blob *given = class_data(s, value, &blob_class);
    if (given) {
        return given->type;
    }
    if (class_data(s, value, &search_params_class)) {
        return "application/x-www-form-urlencoded;charset=UTF-8";
    }
    return blob_is_binary(s, value) ? "" : "text/plain;charset=UTF-8";
}

static void read_body(scope *s, exchange *self, JSValueConst value, const char *type) {
    if (is_nullish(value)) {
        return;
    }
    blob *body = blob_create_body(s, "", 0, type);
    blob_append(s, body, value);
    if (!s->failed) {
        exchange_set_body(s, self, body);
    }
}

static void read_headers(scope *s, exchange *self, JSValueConst options) {
    JSValueConst given = idl_option(s, options, "headers");
    if (!JS_IsUndefined(given)) {
        pairs_clear(exchange_headers(self));
        pairs_fill(s, exchange_headers(self), given);
    }
}

static char *copy_text(const char *text) {
    return ll_strdup(text ? text : "");
}

static void copy_from(scope *s, exchange *self, const exchange *other) {
    const pairs *headers = exchange_headers(other);
    for (size_t i = 0; i < headers->count; i++) {
        pairs_append(exchange_headers(self), strbuf_text(&headers->items[i].name),
                     strbuf_text(&headers->items[i].value));
    }
    scope_store(s, &self->body, other->body);
    scope_store(s, &self->signal, other->signal);
    self->url = copy_text(other->url);
    self->method = copy_text(other->method);
    self->status_text = copy_text(other->status_text);
    self->status = other->status;
    self->type = other->type;
}

// ---- Request

// Only the usual methods are put in upper case.
static void read_method(scope *s, exchange *self, JSValueConst options) {
    const char *given =
        idl_string_option(s, options, "method", self->method ? self->method : "GET");
    char *upper = scope_own(s, ll_strdup(given));
    for (char *at = upper; *at; at++) {
        *at = (char)toupper((uint8_t)*at);
    }
    if (!pairs_is_token(given)) {
        idl_throw(s, "'%s' is not a valid HTTP method.", given);
    } else if (word_list_has("CONNECT TRACE TRACK", upper)) {
        idl_throw(s, "'%s' HTTP method is unsupported.", given);
    }
    scope_own(s, self->method);
    self->method =
        ll_strdup(word_list_has("DELETE GET HEAD OPTIONS POST PUT", upper) ? upper : given);
}

void exchange_read_request(scope *s, exchange *self) {
    JSValueConst options = scope_argument(s, 1);
    exchange *other = class_data(s, scope_argument(s, 0), &request_class);
    url address;
    if (other) {
        copy_from(s, self, other);
    } else if (realm_parse_url(s, scope_argument(s, 0), &address)) {
        self->url = url_text(&address);
        const char *user = address.parts[URL_USER];
        const char *password = address.parts[URL_PASSWORD];
        if ((user && *user) || (password && *password)) {
            idl_throw(s, "Request cannot be constructed from a URL that includes credentials");
        }
        url_free(&address);
    }
    read_method(s, self, options);
    read_headers(s, self, options);
    JSValueConst body = idl_option(s, options, "body");
    read_body(s, self, body, type_of_body(s, body));
    if (JS_IsObject(self->body) && word_list_has("GET HEAD", self->method)) {
        idl_throw(s, "Request with GET/HEAD method cannot have body.");
    }
    JSValueConst signal = idl_option(s, options, "signal");
    if (!JS_IsUndefined(signal)) {
        scope_store(s, &self->signal,
                    JS_IsNull(signal) ? signal : value_of(abort_signal_option(s, options)));
    }
    // The other request's body is taken over.
    if (other && is_nullish(body) && JS_IsObject(other->body)) {
        if (other->used) {
            idl_throw(
                s, "Cannot construct a Request with a Request object that has already been used.");
        }
        other->used |= !s->failed;
    }
}

// Its signal is its own, which follows the one that it was given.
static JSValueConst construct_request(scope *s) {
    exchange *self = s->data;
    begin(s, self);
    if (!s->failed) {
        exchange_read_request(s, self);
    }
    abort_signal *signal = class_new(s, &abort_signal_class);
    abort_signal_follow(s, signal, scope_array(s, JS_IsObject(self->signal), &self->signal));
    scope_store(s, &self->signal, value_of(signal));
    return JS_UNDEFINED;
}

// ---- Response

static void read_response(scope *s, exchange *self, JSValueConst body, const char *type) {
    JSValueConst options = scope_argument(s, 1);
    JSValueConst given = idl_option(s, options, "status");
    int status = JS_IsUndefined(given) ? 200 : (uint16_t)idl_long(s, given);
    if (!s->failed && (status < 200 || status > 599)) {
        scope_hold(s,
                   JS_ThrowRangeError(
                       s->js, "The status provided (%d) is outside the range [200, 599].", status));
    } else if (!is_nullish(body) && (status == 204 || status == 205 || status == 304)) {
        idl_throw(s, "Response with null body status cannot have body");
    }
    if (s->failed) {
        return;
    }
    self->status = status;
    self->status_text = ll_strdup(idl_string_option(s, options, "statusText", ""));
    if (strpbrk(self->status_text, "\r\n")) {
        idl_throw(s, "Invalid statusText");
    }
    read_headers(s, self, options);
    read_body(s, self, body, type);
}

static JSValueConst construct_response(scope *s) {
    begin(s, s->data);
    read_response(s, s->data, scope_argument(s, 0), type_of_body(s, scope_argument(s, 0)));
    return JS_UNDEFINED;
}

static JSValueConst json_response(scope *s) {
    JSValueConst text =
        scope_hold(s, JS_JSONStringify(s->js, s->arguments[0], JS_UNDEFINED, JS_UNDEFINED));
    if (JS_IsUndefined(text)) {
        idl_throw(s, "The data is not JSON serializable");
    }
    exchange *made = exchange_create(s, &response_class);
    read_response(s, made, text, "application/json");
    return value_of(made);
}

// ---- Both

static JSValueConst consume(scope *s) {
    exchange *self = s->data;
    blob_reading how = (blob_reading)s->magic;
    const abort_signal *signal = class_data(s, self->signal, &abort_signal_class);
    if (self->used) {
        return promise_of(s, idl_throw(s, "body stream already read"));
    }
    if (signal && signal->aborted && self->object.type == &response_class) {
        return promise_of(s, scope_throw(s, signal->reason));
    }
    blob *body = class_data(s, self->body, &blob_class);
    self->used = body != NULL;
    if (how == READ_BLOB || !body) {
        const char *type = pairs_get(exchange_headers(self), "content-type");
        const strbuf *bytes = body ? &body->bytes : &(strbuf){0};
        body = blob_create(s, strbuf_text(bytes), bytes->length, type ? type : "");
    }
    if (!self->used) {
        return promise_of(s, blob_content(s, body, how));
    }
    return blob_read(s, body, how, "read body", 0);
}

static JSValueConst clone_exchange(scope *s) {
    const exchange *self = s->data;
    if (self->used) {
        return idl_throw(s, "%s body is already used", self->object.type->name);
    }
    exchange *copy = exchange_create(s, self->object.type);
    if (copy) {
        copy_from(s, copy, self);
    }
    return value_of(copy);
}

static JSValueConst get_ok(scope *s) {
    return bool_value(((exchange *)s->data)->status / 100 == 2);
}

static void finalize(void *self) {
    free(((exchange *)self)->url);
    free(((exchange *)self)->method);
    free(((exchange *)self)->status_text);
}

#define BODY_MEMBERS                                                                              \
    FIELD_GETTER("url", exchange, url), FIELD_GETTER("headers", exchange, headers),               \
        FIELD_GETTER("bodyUsed", exchange, used), METHOD("clone", clone_exchange),                \
        METHOD("text", consume, .magic = READ_TEXT), METHOD("json", consume, .magic = READ_JSON), \
        METHOD("arrayBuffer", consume, .magic = READ_BUFFER),                                     \
        METHOD("bytes", consume, .magic = READ_BYTES), METHOD("blob", consume, .magic = READ_BLOB)

static const bind_member request_members[] = {
    BODY_MEMBERS,
    FIELD_GETTER("method", exchange, method),
    FIELD_GETTER("signal", exchange, signal),
    {0},
};

const bind_class request_class = {
    .name = "Request",
    .shown = "method url headers",
    .size = sizeof(exchange),
    .constructor = construct_request,
    .required = 1,
    .members = request_members,
    .held = HELD(exchange, headers, signal),
    .finalize = finalize,
};

static const bind_member response_members[] = {
    BODY_MEMBERS,
    FIELD_GETTER("status", exchange, status),
    FIELD_GETTER("statusText", exchange, status_text),
    FIELD_GETTER("type", exchange, type),
    GETTER("ok", get_ok),
    GETTER("redirected", return_magic_bool, .magic = false),
    {0},
};

const bind_class response_class = {
    .name = "Response",
    .shown = "status statusText headers bodyUsed ok url",
    .size = sizeof(exchange),
    .constructor = construct_response,
    .members = response_members,
    .statics = (const bind_member[]){METHOD("json", json_response, .required = 1), {0}},
    .held = HELD(exchange, headers, signal),
    .finalize = finalize,
};
