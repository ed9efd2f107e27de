// The client's side of the DevTools protocol, over the pipes of --remote-debugging-pipe: calls with
// their replies, and events. Nothing here waits. For one thread.
#pragma once

#include <jansson.h>

#include "app/base/table.h"
#include "app/real/message_pipe.h"

typedef struct {
    json_t *result;    // NULL if it failed
    const char *error; // NULL unless it failed
    uint64_t tag;      // as given with the call
} devtools_reply;

typedef void devtools_callback(void *context, const devtools_reply *reply);

typedef struct {
    void *context;
    // Sees each message first, as text. Returns true if it has dealt with it, which spares the
    // parsing of bulky ones.
    bool (*intercept)(void *context, char *message, size_t length);
    // `session` is "" for the browser's own.
    void (*event)(void *context, const char *session, const char *method, json_t *params);
    // A message was lost, for that reason.
    void (*lost)(void *context, const char *reason);
} devtools_listener;

typedef struct {
    message_pipe pipe;
    devtools_listener listener;
    uint64_t last_id;
    table calls; // that wait for their replies
} devtools;

// False with errno. It needs devtools_close() either way.
bool devtools_open(devtools *self, const devtools_listener *listener);
void devtools_close(devtools *self);

// Takes over `params`. It, `session` and `callback` may be NULL.
void devtools_call(devtools *self, const char *session, const char *method, json_t *params,
                   devtools_callback *callback, uint64_t tag);
// As message_pipe_exchange().
bool devtools_exchange(devtools *self);

// The member at a path such as "frame.url". What is missing reads as NULL, "" or 0.
json_t *json_at(json_t *object, const char *path);
const char *json_text_at(json_t *object, const char *path);
double json_number_at(json_t *object, const char *path);
