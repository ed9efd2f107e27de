// fetch(), which never touches the network, and the objects around it.
#pragma once

#include "app/model/script/common/blob.h"
#include "app/model/script/common/pairs.h"
#include "app/model/script/common/url.h"

// Of a file or a Blob URL.
#define FETCH_LOCAL_LATENCY (2 * LL_MS)

// A Request or a Response.
typedef struct {
    bind_object object;
    JSValue headers;
    JSValue body;   // a Blob, or undefined
    JSValue signal; // a request's
    bool used;
    char *url;
    char *method; // a request's
    // A response's.
    int status;
    char *status_text;
    const char *type;
} exchange;

extern const bind_class headers_class;
extern const bind_class request_class;
extern const bind_class response_class;

// With empty headers and no body. NULL if the scope has failed.
exchange *exchange_create(scope *s, const bind_class *type);
pairs *exchange_headers(const exchange *self);
// Also sets the content type from it, unless there is one.
void exchange_set_body(scope *s, exchange *self, const blob *body);
// From the arguments of fetch() and of `new Request()`.
void exchange_read_request(scope *s, exchange *self);

// What a data: or blob: URL holds; NULL if it is neither, or is broken.
blob *fetch_inline(scope *s, const url *address);
// The Response to a request, or undefined for a network error. `*modelled` is set if it is made up.
JSValueConst fetch_respond(scope *s, const exchange *request, bool *modelled);
// How long that takes to come, and a task for then.
ll_time fetch_latency(const exchange *request, bool modelled);
void fetch_post(engine *engine, ll_job *job, ll_time latency);
