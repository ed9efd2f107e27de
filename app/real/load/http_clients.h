// Many HTTP clients on one thread, by libcurl. Each has one request at a time, and its connection
// is kept open.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "loop/time.h"

typedef struct http_clients http_clients;
typedef struct http_client http_client;

// The strings must outlive the clients that use them.
typedef struct {
    const char *url;
    const char *method;  // "" for GET, or POST with a body
    const char *headers; // each ends in a newline
    const char *body;    // may be NULL
    size_t body_length;
} http_request;

enum { HTTP_DROPPED = 0 };
// `status` is HTTP_DROPPED if the connection failed before the whole answer had come.
typedef void http_callback(void *context, void *owner, int status);

// After libcurl_load().
http_clients *http_clients_create(http_callback *on_end, void *context);
void http_clients_destroy(http_clients *self);
// Does what is due, waiting up to `patience` for that or for `wake` to be readable.
void http_clients_turn(http_clients *self, ll_time patience, int wake);

// It lasts as long as the others, and always makes that request.
http_client *http_client_create(http_clients *all, const http_request *request, void *owner);
// Opens its connection before the first request, if it can. `host` is an IP address.
void http_client_connect(http_client *self, const char *host, unsigned port);
void http_client_send(http_client *self);
// Gives the request up, without the callback.
void http_client_cancel(http_client *self);
