// Where a fetch is answered from: the URL itself, a file of the script's folder, or a model.
#include "app/model/script/web/fetch/fetch.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "app/base/file_name.h"
#include "app/base/source.h"
#include "app/base/word_list.h"
#include "app/model/script/bind/promise.h"
#include "app/model/script/common/abort.h"
#include "app/model/script/common/common.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/web/realm/realm.h"
#include "loop/memory.h"

enum { MODELLED_LATENCY_MS = 100 };

// "data:TYPE[;base64],CONTENT"
static blob *read_data_url(scope *s, const url *address) {
    const char *query = address->parts[URL_QUERY];
    char *type = scope_own(
        s, ll_format("%s%s%s", address->parts[URL_PATH], query ? "?" : "", query ? query : ""));
    char *comma = strchr(type, ',');
    if (!comma) {
        return NULL;
    }
    *comma = '\0';
    size_t length = 0;
    const char *bytes = scope_own(s, url_decode(comma + 1, &length));
    char *last = strrchr(type, ';');
    if (last && strcasecmp(last, ";base64") == 0) {
        *last = '\0';
        strbuf unpacked = {0};
        bool valid = encoding_from_base64(&unpacked, bytes, length);
        scope_own(s, unpacked.data);
        if (!valid) {
            return NULL;
        }
        bytes = strbuf_text(&unpacked);
        length = unpacked.length;
    }
    return blob_create_body(s, bytes, length,
                            strchr(type, '/') ? type : "text/plain;charset=US-ASCII");
}

blob *fetch_inline(scope *s, const url *address) {
    if (strcmp(address->parts[URL_SCHEME], "data") == 0) {
        return read_data_url(s, address);
    }
    return blob_at(s, scope_own(s, url_text(address)));
}

static const char *type_of_file(const char *path) {
    static const char *const types[][2] = {
        {".json", "application/json"}, {".txt", "text/plain"},      {".html", "text/html"},
        {".js", "text/javascript"},    {".mjs", "text/javascript"}, {".css", "text/css"},
        {".csv", "text/csv"},          {".svg", "image/svg+xml"},   {".png", "image/png"},
    };
    for (size_t i = 0; i < LL_COUNT(types); i++) {
        if (name_has_extension(path, types[i][0])) {
            return types[i][1];
        }
    }
    return "application/octet-stream";
}

static blob *model_answer(scope *s, const exchange *request) {
    engine_note_instance(
        s->engine, "fetch: %.20s %.200s gets a modelled answer after %d ms; no network is used",
        request->method, request->url, MODELLED_LATENCY_MS);
    JSValueConst answer = scope_dictionary(s);
    scope_put(s, answer, "modelled", JS_TRUE);
    scope_put(s, answer, "method", scope_string(s, request->method));
    scope_put(s, answer, "url", scope_string(s, request->url));
    blob *made = blob_create(s, "", 0, "application/json");
    if (made) {
        blob_append(s, made,
                    scope_hold(s, JS_JSONStringify(s->js, answer, JS_UNDEFINED, JS_UNDEFINED)));
    }
    return made;
}

// NULL for a network error.
static blob *find_body(scope *s, const exchange *request, const url *address, bool *modelled) {
    const script_source *source = engine_setup(s->engine)->source;
    bool is_web = word_list_has("http https", address->parts[URL_SCHEME]);
    bool reads = word_list_has("GET HEAD", request->method);
    const char *path = reads ? scope_own(s, realm_path_of(address)) : NULL;
    if (strcmp(address->parts[URL_SCHEME], "blob") == 0 && strcmp(request->method, "GET") != 0) {
        return NULL;
    }
    if (!path) {
        *modelled = is_web;
        return is_web ? model_answer(s, request) : fetch_inline(s, address);
    }
    size_t length = 0;
    char *bytes = files_read(source, NULL, path, &length);
    int error = errno;
    if (bytes) {
        return blob_create(s, scope_own(s, bytes), length, type_of_file(path));
    }
    *modelled =
        is_web && (!source->folder || error == ENOENT || error == ENOTDIR || error == EISDIR);
    if (*modelled) {
        return model_answer(s, request);
    }
    engine_note_instance(s->engine, "fetch: cannot read '%.200s': %s", path,
                         files_explain(source, error));
    return NULL;
}

JSValueConst fetch_respond(scope *s, const exchange *request, bool *modelled) {
    url address;
    const blob *body =
        url_parse(&address, request->url, NULL) ? find_body(s, request, &address, modelled) : NULL;
    url_free(&address);
    exchange *response = body ? exchange_create(s, &response_class) : NULL;
    if (!response) {
        return JS_UNDEFINED;
    }
    exchange_set_body(s, response, body);
    if (strcmp(request->method, "HEAD") == 0) {
        scope_take(s, &response->body);
    }
    if (!starts_with(request->url, "data:")) {
        pairs_append(exchange_headers(response), "content-length",
                     scope_own(s, ll_format("%zu", body->bytes.length)));
    }
    if (*modelled) {
        pairs_append(exchange_headers(response), "x-looplab-modelled", "true");
    }
    exchange_headers(response)->is_immutable = true;
    response->url = ll_strndup(request->url, strcspn(request->url, "#"));
    response->status_text = ll_strdup("OK");
    response->type = "basic";
    scope_store(s, &response->signal, request->signal);
    return value_of(response);
}

ll_time fetch_latency(const exchange *request, bool modelled) {
    if (starts_with(request->url, "data:")) {
        return 0;
    }
    return modelled ? MODELLED_LATENCY_MS * LL_MS : FETCH_LOCAL_LATENCY;
}

void fetch_post(engine *engine, ll_job *job, ll_time latency) {
    ll_loop *loop = engine_loop(engine);
    if (latency == 0) {
        ll_loop_post(loop, job, LL_QUEUE_PLATFORM);
    } else {
        ll_loop_post_at(loop, job, LL_QUEUE_PLATFORM, ll_loop_now(loop) + latency);
    }
}

// The task's arguments are the promise's two functions, and the response or the error.
static JSValueConst settle(scope *s) {
    bool failed = !class_data(s, s->arguments[2], &response_class);
    return scope_call(s, s->arguments[failed], JS_UNDEFINED, ARGS(s->arguments[2]));
}

static JSValueConst fetch(scope *s) {
    exchange *request = exchange_create(s, &request_class);
    if (!request) {
        return JS_UNDEFINED;
    }
    if (s->count == 0) {
        idl_throw(s, "1 argument required, but only 0 present.");
    } else {
        exchange_read_request(s, request);
    }
    JSValueConst promise = JS_UNDEFINED;
    abortable_task *task = s->failed ? NULL
                                     : abort_task_create(s, sizeof *task, "fetch", settle,
                                                         JS_UNDEFINED, request->signal, &promise);
    if (!task) {
        return promise_of(s, promise);
    }
    bool modelled = false;
    JSValueConst outcome = fetch_respond(s, request, &modelled);
    if (JS_IsUndefined(outcome)) {
        outcome = scope_construct(s, engine_builtin(s->engine, BUILTIN_TYPE_ERROR),
                                  ARGS(scope_string(s, "Failed to fetch")));
    }
    scope_store(s, &callback_arguments(&task->callback)[2], outcome);
    ll_job *job = &task->callback.job;
    job->name = modelled ? "fetch (modelled)" : job->name;
    fetch_post(s->engine, job, fetch_latency(request, modelled));
    return promise;
}

const bind_member fetch_api[] = {
    CLASS(&headers_class),
    CLASS(&request_class),
    CLASS(&response_class),
    METHOD("fetch", fetch, .length = 1),
    {0},
};
