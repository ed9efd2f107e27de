// Where a fetch is answered from: the URL itself, a file of the script's folder, or a model.
#include "app/model/script/web/fetch/fetch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/base/source.h"
#include "app/model/script/bind/callback.h"
#include "app/model/script/common/abort.h"
#include "app/model/script/common/common.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/web/realm.h"
#include "loop/memory.h"

enum { MODELLED_LATENCY_MS = 100 };

// "data:TYPE[;base64],CONTENT"
static blob *read_data_url(engine *engine, const url *address) {
    const char *query = address->parts[URL_QUERY];
    char *type =
        ll_format("%s%s%s", address->parts[URL_PATH], query ? "?" : "", query ? query : "");
    char *comma = strchr(type, ',');
    blob *made = NULL;
    if (comma) {
        *comma = '\0';
        size_t length = 0;
        char *bytes = url_decode(comma + 1, &length);
        char *last = strrchr(type, ';');
        bool packed = last && strcasecmp(last, ";base64") == 0;
        *(packed ? last : comma) = '\0';
        strbuf unpacked = {0};
        if (!packed || encoding_from_base64(&unpacked, bytes, length)) {
            made = blob_create(engine, packed ? strbuf_text(&unpacked) : bytes,
                               packed ? unpacked.length : length,
                               strchr(type, '/') ? type : "text/plain;charset=US-ASCII");
        }
        strbuf_free(&unpacked);
        free(bytes);
    }
    free(type);
    return made;
}

blob *fetch_inline(engine *engine, const url *address) {
    if (strcmp(address->parts[URL_SCHEME], "data") == 0) {
        return read_data_url(engine, address);
    }
    char *text = url_text(address);
    blob *found = blob_at(engine, text);
    free(text);
    bind_value(found);
    return found;
}

static const char *type_of_file(const char *path) {
    static const char *const types[][2] = {
        {".json", "application/json"}, {".txt", "text/plain"},      {".html", "text/html"},
        {".js", "text/javascript"},    {".mjs", "text/javascript"}, {".css", "text/css"},
        {".csv", "text/csv"},          {".svg", "image/svg+xml"},   {".png", "image/png"},
    };
    for (size_t i = 0; i < LL_COUNT(types); i++) {
        if (source_has_extension(path, types[i][0])) {
            return types[i][1];
        }
    }
    return "application/octet-stream";
}

static blob *model_answer(engine *engine, const exchange *request) {
    JSContext *js = engine_js(engine);
    engine_note(engine,
                "fetch: %.20s %.200s gets a modelled answer after %d ms; no network is used",
                request->method, request->url, MODELLED_LATENCY_MS);
    JSValue answer = JS_NewObjectProto(js, JS_NULL);
    bind_put(js, answer, "modelled", JS_TRUE);
    bind_put(js, answer, "method", JS_NewString(js, request->method));
    bind_put(js, answer, "url", JS_NewString(js, request->url));
    bind_store(js, &answer, JS_JSONStringify(js, answer, JS_UNDEFINED, JS_UNDEFINED));
    blob *made = blob_create(engine, "", 0, "application/json");
    if (made) {
        blob_append(made, answer);
    }
    JS_FreeValue(js, answer);
    return made;
}

// NULL for a network error.
static blob *find_body(engine *engine, const exchange *request, const url *address,
                       bool *modelled) {
    const script_source *source = engine_setup(engine)->source;
    const char *scheme = address->parts[URL_SCHEME];
    bool is_web = strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0;
    bool reads = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    char *path = reads ? realm_path_of(address) : NULL;
    if (!path) {
        *modelled = is_web;
        return is_web ? model_answer(engine, request) : fetch_inline(engine, address);
    }
    size_t length = 0;
    char *bytes = files_read(source, NULL, path, &length);
    int error = errno;
    *modelled = !bytes && is_web &&
                (!source->folder || error == ENOENT || error == ENOTDIR || error == EISDIR);
    blob *body = bytes       ? blob_create(engine, bytes, length, type_of_file(path))
                 : *modelled ? model_answer(engine, request)
                             : NULL;
    if (!bytes && !*modelled) {
        engine_note(engine, "fetch: cannot read '%.200s': %s", path, files_explain(source, error));
    }
    free(bytes);
    free(path);
    return body;
}

// The response, or else the error to reject with.
static JSValue respond(engine *engine, const exchange *request, bool *modelled) {
    JSContext *js = engine_js(engine);
    url address;
    bool valid = url_parse(&address, request->url, NULL);
    blob *body = valid ? find_body(engine, request, &address, modelled) : NULL;
    url_free(&address);
    exchange *response = body ? exchange_create(engine, &response_class) : NULL;
    if (!response) {
        JS_FreeValue(js, body ? body->object.value : JS_UNDEFINED);
        JS_ThrowTypeError(js, "Failed to fetch");
        return JS_GetException(js);
    }
    exchange_set_body(response, body);
    if (strcmp(request->method, "HEAD") == 0) {
        bind_store(js, &response->body, JS_UNDEFINED);
    }
    if (*modelled) {
        pairs_append(exchange_headers(response), "x-looplab-modelled", "true");
    }
    response->url = ll_strndup(request->url, strcspn(request->url, "#"));
    response->status_text = ll_strdup("OK");
    response->type = "basic";
    response->signal = JS_DupValue(js, request->signal);
    return response->object.value;
}

// The task's arguments are the promise's two functions, and the outcome.
static void settle(ll_loop *loop, ll_job *job) {
    (void)loop;
    callback *task = (callback *)job;
    JSContext *js = engine_js(task->engine);
    JSValue outcome = JS_DupValue(js, task->arguments[2]);
    bool answered = bind_data(task->engine, outcome, &response_class);
    bind_settle(task->engine, task->arguments, answered ? outcome : JS_Throw(js, outcome));
}

static JSValue start(engine *engine, const exchange *request) {
    JSValue promise;
    abortable_task *task =
        abort_task_create(engine, sizeof *task, "fetch", JS_UNDEFINED, request->signal, &promise);
    if (task) {
        bool modelled = false;
        ll_loop *loop = engine_loop(engine);
        ll_job *job = &task->callback.job;
        task->callback.arguments[2] = respond(engine, request, &modelled);
        job->run = settle;
        job->name = modelled ? "fetch (modelled)" : job->name;
        if (strncmp(request->url, "data:", 5) == 0) {
            ll_loop_post(loop, job, LL_QUEUE_PLATFORM);
        } else {
            ll_time latency = modelled ? MODELLED_LATENCY_MS * LL_MS : FETCH_LOCAL_LATENCY;
            ll_loop_post_at(loop, job, LL_QUEUE_PLATFORM, ll_loop_now(loop) + latency);
        }
    }
    return promise;
}

static JSValue fetch(const bind_call *call) {
    engine *engine = call->engine;
    JSContext *js = call->js;
    exchange *request = exchange_create(engine, &request_class);
    if (!request) {
        return JS_EXCEPTION;
    }
    bool valid = exchange_read_request(request, call);
    JSValue promise = valid ? start(engine, request) : bind_promise_of(js, JS_EXCEPTION);
    bind_release(request);
    return promise;
}

void fetch_install(engine *engine) {
    static const bind_member members[] = {BIND_METHOD("fetch", 1, fetch), {0}};
    bind_expose(engine,
                (const bind_class *const[]){&headers_class, &request_class, &response_class, NULL});
    bind_define(engine, engine_global(engine), NULL, members);
}
