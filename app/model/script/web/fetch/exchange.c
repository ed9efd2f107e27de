// Headers, Request and Response. A body is whole from the start, and is read in a task.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/common/abort.h"
#include "app/model/script/web/fetch/fetch.h"
#include "app/model/script/web/realm.h"
#include "loop/memory.h"

static JSValue construct_headers(const bind_call *call) {
    pairs *self = call->data;
    self->headers = true;
    return JS_IsUndefined(bind_argument(call, 0)) || pairs_fill(self, call->arguments[0])
               ? JS_UNDEFINED
               : JS_EXCEPTION;
}

const bind_class headers_class = {
    .name = "Headers",
    .size = sizeof(pairs),
    .construct = construct_headers,
    .members = (const bind_member[]){PAIRS_MEMBERS, {0}},
    .finalize = pairs_finalize,
};

static bool begin(exchange *self) {
    pairs *headers = bind_new(self->object.engine, &headers_class);
    if (headers) {
        headers->headers = true;
        self->headers = headers->object.value;
        self->status = 200;
        self->type = "default";
    }
    return headers != NULL;
}

exchange *exchange_create(engine *engine, const bind_class *type) {
    exchange *made = bind_new(engine, type);
    if (made && !begin(made)) {
        bind_release(made);
        return NULL;
    }
    return made;
}

pairs *exchange_headers(const exchange *self) {
    return bind_data(self->object.engine, self->headers, &headers_class);
}

void exchange_set_body(exchange *self, blob *body) {
    bind_store(engine_js(self->object.engine), &self->body, body->object.value);
    if (*body->type && !pairs_get(exchange_headers(self), "content-type")) {
        pairs_append(exchange_headers(self), "content-type", body->type);
    }
}

static bool read_body(exchange *self, JSValueConst value, const char *type) {
    engine *engine = self->object.engine;
    if (JS_IsUndefined(value) || JS_IsNull(value) || JS_IsException(value)) {
        return !JS_IsException(value);
    }
    const blob *given = bind_data(engine, value, &blob_class);
    if (!type) {
        type = given ? given->type
               : bind_data(engine, value, &search_params_class)
                   ? "application/x-www-form-urlencoded;charset=UTF-8"
               : JS_IsObject(value) ? ""
                                    : "text/plain;charset=UTF-8";
    }
    blob *body = blob_create(engine, "", 0, type);
    if (body) {
        exchange_set_body(self, body);
    }
    return body && blob_append(body, value);
}

static bool read_headers(exchange *self, JSValueConst options) {
    JSContext *js = engine_js(self->object.engine);
    JSValue given = bind_option(js, options, "headers");
    bool done = !JS_IsException(given);
    if (done && !JS_IsUndefined(given)) {
        pairs_clear(exchange_headers(self));
        done = pairs_fill(exchange_headers(self), given);
    }
    JS_FreeValue(js, given);
    return done;
}

// Replaces the text, if the option is there.
static bool read_text(JSContext *js, JSValueConst options, const char *name, char **text) {
    JSValue given = bind_option(js, options, name);
    char *read = JS_IsUndefined(given) ? NULL : bind_string(js, given);
    if (read) {
        free(*text);
        *text = read;
    }
    JS_FreeValue(js, given);
    return read || JS_IsUndefined(given);
}

static void copy_from(exchange *self, const exchange *other) {
    JSContext *js = engine_js(self->object.engine);
    const pairs *headers = exchange_headers(other);
    for (size_t i = 0; i < headers->count; i++) {
        pairs_append(exchange_headers(self), headers->items[i].name, headers->items[i].value);
    }
    self->body = JS_DupValue(js, other->body);
    self->signal = JS_DupValue(js, other->signal);
    self->url = ll_strdup(other->url ? other->url : "");
    self->method = ll_strdup(other->method ? other->method : "");
    self->status_text = ll_strdup(other->status_text ? other->status_text : "");
    self->status = other->status;
    self->type = other->type;
}

bool exchange_read_request(exchange *self, const bind_call *call) {
    JSContext *js = call->js;
    JSValueConst options = bind_argument(call, 1);
    const exchange *other = bind_data(call->engine, bind_argument(call, 0), &request_class);
    url address;
    if (other) {
        copy_from(self, other);
    } else if (realm_parse_url(call->engine, bind_argument(call, 0), &address)) {
        self->url = url_text(&address);
        self->method = ll_strdup("GET");
        url_free(&address);
    }
    if (!self->url || !read_text(js, options, "method", &self->method) ||
        !read_headers(self, options)) {
        return false;
    }
    for (char *at = self->method; *at; at++) {
        *at = (char)toupper((uint8_t)*at);
    }
    JSValue body = bind_option(js, options, "body");
    bool done = read_body(self, body, NULL);
    JS_FreeValue(js, body);
    if (done && JS_IsObject(self->body) &&
        (strcmp(self->method, "GET") == 0 || strcmp(self->method, "HEAD") == 0)) {
        JS_ThrowTypeError(js, "Request with GET/HEAD method cannot have body.");
        return false;
    }
    JSValue signal = done ? bind_option(js, options, "signal") : JS_EXCEPTION;
    if (!JS_IsException(signal) && !JS_IsUndefined(signal) && !JS_IsNull(signal)) {
        bind_store(js, &signal, abort_signal_option(call->engine, options));
        bind_store(js, &self->signal, JS_DupValue(js, signal));
    }
    JS_FreeValue(js, signal);
    return !JS_IsException(signal);
}

static JSValue construct_request(const bind_call *call) {
    exchange *self = call->data;
    if (!begin(self) || !exchange_read_request(self, call)) {
        return JS_EXCEPTION;
    }
    if (JS_IsUndefined(self->signal)) {
        self->signal = bind_instance(call->engine, &abort_signal_class);
    }
    return JS_IsException(self->signal) ? JS_EXCEPTION : JS_UNDEFINED;
}

static bool read_response(exchange *self, JSValueConst body, const char *type,
                          JSValueConst options) {
    JSContext *js = engine_js(self->object.engine);
    double status = 200;
    if (!bind_number_option(js, options, "status", &status)) {
        return false;
    }
    if (!(status >= 200 && status < 600)) {
        JS_ThrowRangeError(js, "The status is outside the range [200, 599].");
        return false;
    }
    self->status = (int)status;
    return read_text(js, options, "statusText", &self->status_text) &&
           read_headers(self, options) && read_body(self, body, type);
}

static JSValue construct_response(const bind_call *call) {
    return begin(call->data) &&
                   read_response(call->data, bind_argument(call, 0), NULL, bind_argument(call, 1))
               ? JS_UNDEFINED
               : JS_EXCEPTION;
}

static JSValue json_response(const bind_call *call) {
    JSValue text = JS_JSONStringify(call->js, call->arguments[0], JS_UNDEFINED, JS_UNDEFINED);
    exchange *made = JS_IsException(text) ? NULL : exchange_create(call->engine, &response_class);
    JSValue result = made ? made->object.value : JS_EXCEPTION;
    if (made && !read_response(made, text, "application/json", bind_argument(call, 1))) {
        bind_store(call->js, &result, JS_EXCEPTION);
    }
    JS_FreeValue(call->js, text);
    return result;
}

static JSValue already_read(JSContext *js) {
    return JS_ThrowTypeError(js, "body stream already read");
}

static JSValue consume(const bind_call *call) {
    exchange *self = call->data;
    const abort_signal *signal = bind_data(call->engine, self->signal, &abort_signal_class);
    if (self->used) {
        return bind_promise_of(call->js, already_read(call->js));
    }
    if (signal && signal->aborted) {
        return bind_promise_of(call->js, JS_Throw(call->js, JS_DupValue(call->js, signal->reason)));
    }
    self->used = JS_IsObject(self->body);
    if (self->used) {
        return blob_read(bind_data(call->engine, self->body, &blob_class),
                         (blob_reading)call->magic, "read body", 0);
    }
    blob *empty = blob_create(call->engine, "", 0, "");
    if (!empty) {
        return JS_EXCEPTION;
    }
    JSValue content = blob_content(empty, (blob_reading)call->magic);
    bind_release(empty);
    return bind_promise_of(call->js, content);
}

static JSValue clone_exchange(const bind_call *call) {
    const exchange *self = call->data;
    if (self->used) {
        return already_read(call->js);
    }
    exchange *copy = exchange_create(call->engine, self->object.type);
    if (copy) {
        copy_from(copy, self);
    }
    return copy ? copy->object.value : JS_EXCEPTION;
}

static JSValue get_ok(const bind_call *call) {
    return JS_NewBool(call->js, ((exchange *)call->data)->status / 100 == 2);
}

static JSValue get_redirected(const bind_call *call) {
    return JS_NewBool(call->js, false);
}

static void trace(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((exchange *)self)->headers);
    bind_trace(tracer, &((exchange *)self)->body);
    bind_trace(tracer, &((exchange *)self)->signal);
}

static void finalize(void *self) {
    free(((exchange *)self)->url);
    free(((exchange *)self)->method);
    free(((exchange *)self)->status_text);
}

#define BODY_MEMBERS                                                                     \
    BIND_FIELD("url", exchange, url), BIND_FIELD("headers", exchange, headers),          \
        BIND_FIELD("bodyUsed", exchange, used), BIND_METHOD("clone", 0, clone_exchange), \
        BIND_METHOD_MAGIC("text", 0, consume, READ_TEXT),                                \
        BIND_METHOD_MAGIC("json", 0, consume, READ_JSON),                                \
        BIND_METHOD_MAGIC("arrayBuffer", 0, consume, READ_BUFFER),                       \
        BIND_METHOD_MAGIC("bytes", 0, consume, READ_BYTES),                              \
        BIND_METHOD_MAGIC("blob", 0, consume, READ_BLOB)

static const bind_member request_members[] = {
    BODY_MEMBERS,
    BIND_FIELD("method", exchange, method),
    BIND_FIELD("signal", exchange, signal),
    {0},
};

const bind_class request_class = {
    .name = "Request",
    .shown = "method url headers",
    .size = sizeof(exchange),
    .construct = construct_request,
    .required = 1,
    .members = request_members,
    .unmodelled = "body formData",
    .trace = trace,
    .finalize = finalize,
};

static const bind_member response_members[] = {
    BODY_MEMBERS,
    BIND_FIELD("status", exchange, status),
    BIND_FIELD("statusText", exchange, status_text),
    BIND_FIELD("type", exchange, type),
    BIND_GETTER("ok", get_ok),
    BIND_GETTER("redirected", get_redirected),
    {0},
};

const bind_class response_class = {
    .name = "Response",
    .shown = "status statusText headers bodyUsed ok url",
    .size = sizeof(exchange),
    .construct = construct_response,
    .members = response_members,
    .statics = (const bind_member[]){BIND_METHOD("json", 1, json_response), {0}},
    .unmodelled = "body formData",
    .trace = trace,
    .finalize = finalize,
};
