// XMLHttpRequest, over what answers fetch(). The headers come in one task, and the whole body in
// the next. A synchronous request holds the thread instead.
#include <string.h>

#include "app/model/script/bind/callback.h"
#include "app/model/script/common/events.h"
#include "app/model/script/web/fetch/fetch.h"

enum { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE };
enum { AS_DEFAULT, AS_TEXT, AS_JSON, AS_BUFFER, AS_BLOB, AS_DOCUMENT };
enum { PROGRESS_COMPUTABLE, PROGRESS_LOADED, PROGRESS_TOTAL };

static const char *const response_types[] = {"",     "text",     "json", "arraybuffer",
                                             "blob", "document", NULL};

typedef struct {
    event_target target;
    int state;
    int response_type;
    bool is_sent, is_synchronous, with_credentials;
    double timeout;
    double attempt;   // counts open() and abort(), which the tasks of an earlier one must notice
    JSValue request;  // a Request, from open() on
    JSValue response; // a Response, from HEADERS_RECEIVED on
    JSValue content;  // what `response` has given
} xhr;

static const bind_class xhr_class;

static const bind_class progress_event_class = {
    .name = "ProgressEvent",
    .parent = &event_class,
    EVENT_CONSTRUCTOR,
    .members =
        (const bind_member[]){EVENT_FIELD("lengthComputable", PROGRESS_COMPUTABLE, FIELD_BOOL),
                              EVENT_FIELD("loaded", PROGRESS_LOADED, FIELD_FINITE),
                              EVENT_FIELD("total", PROGRESS_TOTAL, FIELD_FINITE),
                              {0}},
};

static exchange *response_of(scope *s, const xhr *self) {
    return class_data(s, self->response, &response_class);
}

// NULL until it is loading.
static const blob *body_of(scope *s, const xhr *self) {
    const exchange *response = self->state >= LOADING ? response_of(s, self) : NULL;
    return response ? class_data(s, response->body, &blob_class) : NULL;
}

// ---- Events. Each returns whether the request goes on, which a listener may have ended.

static bool fire_progress(scope *s, xhr *self, const char *type, size_t size) {
    double attempt = self->attempt;
    event *made = event_new(s, &progress_event_class, type, 0);
    event_store(s, made, PROGRESS_COMPUTABLE, bool_value(size > 0));
    event_store(s, made, PROGRESS_LOADED, number_value((double)size));
    event_store(s, made, PROGRESS_TOTAL, number_value((double)size));
    event_dispatch(&self->target, made);
    return self->attempt == attempt;
}

static bool change_state(scope *s, xhr *self, int state) {
    double attempt = self->attempt;
    self->state = state;
    event_dispatch(&self->target, event_new(s, &event_class, "readystatechange", 0));
    return self->attempt == attempt;
}

static size_t size_of_body(scope *s, const xhr *self) {
    const blob *body = body_of(s, self);
    return body ? body->bytes.length : 0;
}

// `type` is that of the event which says how it ended.
static void end(scope *s, xhr *self, const char *type) {
    bool has_loaded = strcmp(type, "load") == 0;
    if (!has_loaded) {
        scope_take(s, &self->response);
    }
    self->is_sent = false;
    self->state = DONE;
    size_t size = size_of_body(s, self);
    if (change_state(s, self, DONE) || !has_loaded) {
        fire_progress(s, self, type, size);
        fire_progress(s, self, "loadend", size);
    }
}

// ---- Tasks. Their arguments are the object, its attempt, and the Response, or else what went
// wrong.

static xhr *request_of_task(scope *s) {
    xhr *self = class_data(s, s->arguments[0], &xhr_class);
    return self->attempt == scope_number(s, s->arguments[1]) ? self : NULL;
}

static JSValueConst receive_body(scope *s) {
    xhr *self = request_of_task(s);
    if (!self) {
        return JS_UNDEFINED;
    }
    self->state = LOADING;
    size_t size = size_of_body(s, self);
    if (size == 0 || (change_state(s, self, LOADING) && fire_progress(s, self, "progress", size))) {
        end(s, self, "load");
    }
    return JS_UNDEFINED;
}

static JSValueConst receive_headers(scope *s) {
    xhr *self = request_of_task(s);
    if (self && JS_IsString(s->arguments[2])) {
        end(s, self, scope_text(s, s->arguments[2], NULL));
    } else if (self) {
        scope_store(s, &self->response, s->arguments[2]);
        change_state(s, self, HEADERS_RECEIVED);
        callback_post(s, LL_QUEUE_PLATFORM, "XMLHttpRequest", receive_body, s->count, s->arguments);
    }
    return JS_UNDEFINED;
}

// ---- Methods

static JSValueConst new_request(scope *s, JSValueConst input, JSValueConst options) {
    return scope_construct(s, class_constructor(s, &request_class), ARGS(input, options));
}

static void forget_response(scope *s, xhr *self) {
    self->attempt++;
    scope_take(s, &self->response);
    scope_take(s, &self->content);
}

static JSValueConst open_request(scope *s) {
    xhr *self = s->data;
    JSValueConst options = scope_dictionary(s);
    scope_put(s, options, "method", idl_to_string(s, s->arguments[0]));
    JSValueConst address = idl_to_string(s, s->arguments[1]);
    if (s->failed) {
        return JS_UNDEFINED;
    }
    JSValueConst request = new_request(s, address, options);
    JSValueConst error = JS_UNDEFINED;
    if (scope_catch(s, &error) || s->failed) {
        return idl_throw_dom(s, "SyntaxError", "Invalid method or URL");
    }
    forget_response(s, self);
    scope_store(s, &self->request, request);
    self->is_synchronous = s->count > 2 && !scope_truth(s, s->arguments[2]);
    self->is_sent = false;
    if (self->state != OPENED) {
        change_state(s, self, OPENED);
    }
    return JS_UNDEFINED;
}

// NULL, with an exception, unless it is open and not yet sent.
static exchange *unsent_request(scope *s) {
    const xhr *self = s->data;
    if (self->state != OPENED || self->is_sent) {
        idl_throw_dom(s, "InvalidStateError", "The object's state must be OPENED.");
    }
    return s->failed ? NULL : class_data(s, scope_keep(s, self->request), &request_class);
}

static JSValueConst set_request_header(scope *s) {
    const exchange *request = unsent_request(s);
    s->data = request ? exchange_headers(request) : NULL;
    return request ? pairs_add(s) : JS_UNDEFINED;
}

static void wait_for_response(scope *s, JSValueConst response, ll_time latency) {
    xhr *self = s->data;
    ll_loop *loop = engine_loop(s->engine);
    ll_time deadline = ll_loop_now(loop) + latency;
    while (ll_loop_now(loop) < deadline && !ll_loop_interrupted(loop)) {
        ll_seat_wait(ll_loop_seat(loop), deadline);
    }
    self->is_sent = false;
    self->state = DONE;
    if (JS_IsUndefined(response)) {
        idl_throw_dom(s, "NetworkError", "Failed to load.");
    } else if (scope_goes_on(s)) {
        scope_store(s, &self->response, response);
        end(s, self, "load");
    }
}

// No server is there to read the body.
static JSValueConst send_request(scope *s) {
    xhr *self = s->data;
    const exchange *request = unsent_request(s);
    if (!request) {
        return JS_UNDEFINED;
    }
    self->is_sent = true;
    if (!self->is_synchronous && !fire_progress(s, self, "loadstart", 0)) {
        return JS_UNDEFINED;
    }
    bool modelled = false;
    JSValueConst outcome = fetch_respond(s, request, &modelled);
    ll_time latency = fetch_latency(request, modelled);
    if (self->is_synchronous) {
        wait_for_response(s, outcome, latency);
        return JS_UNDEFINED;
    }
    if (self->timeout > 0 && ll_time_from_ms(self->timeout) < latency) {
        latency = ll_time_from_ms(self->timeout);
        outcome = scope_string(s, "timeout");
    } else if (JS_IsUndefined(outcome)) {
        outcome = scope_string(s, "error");
    }
    callback *task = callback_new(s, sizeof *task, "XMLHttpRequest", JS_UNDEFINED,
                                  ARGS(s->self, number_value(self->attempt), outcome));
    if (task) {
        task->steps = receive_headers;
        fetch_post(s->engine, &task->job, latency);
    }
    return JS_UNDEFINED;
}

static JSValueConst abort_request(scope *s) {
    xhr *self = s->data;
    forget_response(s, self);
    if (self->is_sent) {
        end(s, self, "abort");
    }
    if (self->state == DONE) {
        self->state = UNSENT;
    }
    return JS_UNDEFINED;
}

static JSValueConst get_response_header(scope *s) {
    const exchange *response = response_of(s, s->data);
    if (!pairs_is_token(idl_string_argument(s, 0)) || !response) {
        return JS_NULL;
    }
    s->data = exchange_headers(response);
    return pairs_find(s);
}

static JSValueConst get_all_response_headers(scope *s) {
    const exchange *response = response_of(s, s->data);
    const pairs *headers = response ? exchange_headers(response) : NULL;
    strbuf text = {0};
    for (size_t i = 0; headers && i < headers->count; i++) {
        strbuf_printf(&text, "%s: %s\r\n", headers->items[i].name.data,
                      strbuf_text(&headers->items[i].value));
    }
    return scope_string_from(s, &text);
}

// ---- Attributes

static JSValueConst get_status(scope *s) {
    const exchange *response = response_of(s, s->data);
    return number_value(response ? response->status : 0);
}

// With a true magic it is `responseURL`.
static JSValueConst get_status_text(scope *s) {
    const exchange *response = response_of(s, s->data);
    if (!response) {
        return scope_string(s, "");
    }
    return scope_string(s, s->magic ? response->url : response->status_text);
}

static JSValueConst get_response_text(scope *s) {
    const xhr *self = s->data;
    if (self->response_type > AS_TEXT) {
        return idl_throw_dom(s, "InvalidStateError", "The responseType is not '' or 'text'.");
    }
    const blob *body = body_of(s, self);
    return body ? blob_content(s, body, READ_TEXT) : scope_string(s, "");
}

// JSON that does not parse is null.
static JSValueConst get_response(scope *s) {
    static const blob_reading readings[] = {
        [AS_JSON] = READ_JSON, [AS_BUFFER] = READ_BUFFER, [AS_BLOB] = READ_BLOB};
    xhr *self = s->data;
    if (self->response_type <= AS_TEXT) {
        return get_response_text(s);
    }
    const blob *body = body_of(s, self);
    if (self->state != DONE || !body) {
        return JS_NULL;
    }
    if (JS_IsUndefined(self->content)) {
        JSValueConst content = blob_content(s, body, readings[self->response_type]);
        scope_store(s, &self->content, scope_catch(s, &content) ? JS_NULL : content);
    }
    return self->content;
}

// A type that is unknown is ignored.
static JSValueConst access_response_type(scope *s) {
    xhr *self = s->data;
    const char *given = s->count > 0 ? idl_string_argument(s, 0) : NULL;
    if (given && self->state >= LOADING) {
        idl_throw_dom(s, "InvalidStateError", "The state is LOADING or DONE.");
    } else if (given && strcmp(given, response_types[AS_DOCUMENT]) == 0) {
        throw_unmodelled(s, "The responseType 'document'");
    }
    for (int type = 0; given && !s->failed && response_types[type]; type++) {
        if (strcmp(given, response_types[type]) == 0) {
            self->response_type = type;
        }
    }
    return scope_string(s, response_types[self->response_type]);
}

static JSValueConst access_timeout(scope *s) {
    xhr *self = s->data;
    if (s->count > 0) {
        self->timeout = (uint32_t)idl_long(s, s->arguments[0]);
    }
    return number_value(self->timeout);
}

static JSValueConst access_with_credentials(scope *s) {
    xhr *self = s->data;
    if (s->count > 0) {
        self->with_credentials = scope_truth(s, s->arguments[0]);
    }
    return bool_value(self->with_credentials);
}

static const bind_member handlers[] = {
    EVENT_HANDLER("onloadstart"), EVENT_HANDLER("onprogress"),
    EVENT_HANDLER("onabort"),     EVENT_HANDLER("onerror"),
    EVENT_HANDLER("onload"),      EVENT_HANDLER("ontimeout"),
    EVENT_HANDLER("onloadend"),   {0},
};

static const bind_class target_class = {
    .name = "XMLHttpRequestEventTarget", .parent = &event_target_class, .members = handlers};

static const bind_member members[] = {
    EVENT_HANDLER("onreadystatechange"),
    FIELD_GETTER("readyState", xhr, state),
    GETTER("status", get_status),
    GETTER("statusText", get_status_text),
    GETTER("responseURL", get_status_text, .magic = true),
    GETTER("responseText", get_response_text),
    GETTER("response", get_response),
    ACCESSOR("responseType", access_response_type, 0),
    ACCESSOR("timeout", access_timeout, 0),
    ACCESSOR("withCredentials", access_with_credentials, 0),
    METHOD("open", open_request, .required = 2),
    METHOD("setRequestHeader", set_request_header, .required = 2),
    METHOD("send", send_request),
    METHOD("abort", abort_request),
    METHOD("getResponseHeader", get_response_header, .required = 1),
    METHOD("getAllResponseHeaders", get_all_response_headers),
    {0},
};

static const bind_member states[] = {
    CONSTANT("UNSENT", UNSENT),
    CONSTANT("OPENED", OPENED),
    CONSTANT("HEADERS_RECEIVED", HEADERS_RECEIVED),
    CONSTANT("LOADING", LOADING),
    CONSTANT("DONE", DONE),
    {0},
};

static const bind_class xhr_class = {
    .name = "XMLHttpRequest",
    .shown = "readyState status",
    .parent = &target_class,
    .size = sizeof(xhr),
    .constructor = return_nothing,
    .members = members,
    .statics = states,
    .held = HELD(xhr, request, content),
};

const bind_member xhr_api[] = {
    CLASS(&xhr_class), CLASS(&target_class), CLASS(&progress_event_class), {0}};
