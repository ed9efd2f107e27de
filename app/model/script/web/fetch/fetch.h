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
    JSValue body; // a Blob, or undefined
    bool used;
    char *url;
    // A request's.
    char *method;
    JSValue signal;
    // A response's.
    int status;
    char *status_text;
    const char *type;
} exchange;

extern const bind_class headers_class;
extern const bind_class request_class;
extern const bind_class response_class;

// With empty headers and no body. NULL with an exception.
exchange *exchange_create(engine *engine, const bind_class *type);
pairs *exchange_headers(const exchange *self);
// Takes the blob over, and sets the content type from it unless there is one.
void exchange_set_body(exchange *self, blob *body);
// From the arguments of fetch() and of `new Request()`. False with an exception.
bool exchange_read_request(exchange *self, const bind_call *call);

void fetch_install(engine *engine);
// What a data: or blob: URL holds, as a new reference; NULL if it is neither, or is broken.
blob *fetch_inline(engine *engine, const url *address);
