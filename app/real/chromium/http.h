// As much of an HTTP server as a browser needs to load files from loopback: GET and HEAD, with
// ranges, one request to a connection.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef struct http_server http_server;

typedef struct {
    const char *target;
    const char *headers;
} http_request;

// It starts as a 404. With status 200 the body is `text`, or else `file`, which the server closes.
typedef struct {
    int status;
    const char *type;
    const char *text;
    int file;
    off_t size; // of the file
} http_response;

// Called on the server's thread.
typedef void http_handler(void *context, const http_request *request, http_response *response);

// On a free port of 127.0.0.1. NULL with errno.
http_server *http_listen(int *port);
// Starts its thread. False if it cannot.
bool http_serve(http_server *self, http_handler *handler, void *context);
void http_close(http_server *self);

// False if there is no such header. A long value is cut short.
bool http_header(const http_request *request, const char *name, char *value, size_t size);
