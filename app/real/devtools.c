#include "app/real/devtools.h"

#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

typedef struct {
    devtools_callback *callback;
    uint64_t tag;
} waiting_call;

json_t *json_at(json_t *object, const char *path) {
    while (*path) {
        char name[64];
        int length = (int)strcspn(path, ".");
        snprintf(name, sizeof name, "%.*s", length, path);
        object = json_object_get(object, name);
        path += length + (path[length] == '.');
    }
    return object;
}

const char *json_text_at(json_t *object, const char *path) {
    const char *text = json_string_value(json_at(object, path));
    return text ? text : "";
}

double json_number_at(json_t *object, const char *path) {
    return json_number_value(json_at(object, path));
}

bool devtools_open(devtools *self, const devtools_listener *listener) {
    *self = (devtools){.listener = *listener};
    return message_pipe_open(&self->pipe, '\0');
}

void devtools_close(devtools *self) {
    table_release(&self->calls, free);
    message_pipe_close(&self->pipe);
}

void devtools_call(devtools *self, const char *session, const char *method, json_t *params,
                   devtools_callback *callback, uint64_t tag) {
    json_t *call = json_pack("{sI ss so* ss*}", "id", (json_int_t)++self->last_id, "method", method,
                             "params", params, "sessionId", session);
    char *text = json_dumps(call, JSON_COMPACT);
    message_pipe_send(&self->pipe, text, strlen(text));
    free(text);
    json_decref(call);
    if (callback) {
        waiting_call *waiting = ll_alloc(1, sizeof *waiting);
        *waiting = (waiting_call){callback, tag};
        table_put(&self->calls, self->last_id, waiting);
    }
}

// Which half of a surrogate pair the escape at `at` stands for: 1, 2, or 0 for neither.
static int surrogate_half(const char *at) {
    if (at[0] != '\\' || at[1] != 'u' || (at[2] | 0x20) != 'd' || strnlen(at, 6) < 6 ||
        at[3] < '8') {
        return 0;
    }
    return (at[3] | 0x20) < 'c' ? 1 : 2;
}

// A JavaScript string may hold half a pair, which the JSON parser refuses.
static void replace_lone_surrogates(char *text) {
    while ((text = strchr(text, '\\')) && text[1]) {
        int half = surrogate_half(text);
        if (half == 1 && surrogate_half(text + 6) == 2) {
            text += 12;
        } else if (half) {
            memset(text + 2, 'f', 3);
            text[5] = 'd';
        } else {
            text += 2;
        }
    }
}

static void deliver_reply(devtools *self, json_t *message) {
    waiting_call *call =
        table_take(&self->calls, (uint64_t)json_integer_value(json_at(message, "id")));
    if (!call) {
        return;
    }
    devtools_reply reply = {json_at(message, "result"), NULL, call->tag};
    if (!reply.result) {
        reply.error = json_text_at(message, "error.message");
    }
    call->callback(self->listener.context, &reply);
    free(call);
}

static void read_message(void *context, char *text, size_t length) {
    devtools *self = context;
    const devtools_listener *listener = &self->listener;
    if (!text) {
        char *reason = ll_format("it was over the limit of %d MB", MESSAGE_PIPE_MEGABYTES);
        listener->lost(listener->context, reason);
        free(reason);
        return;
    }
    if (listener->intercept(listener->context, text, length)) {
        return;
    }
    replace_lone_surrogates(text);
    json_t *message = json_loadb(text, length, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
    if (!json_is_object(message)) {
        listener->lost(listener->context, "it could not be read as JSON");
    } else if (json_at(message, "id")) {
        deliver_reply(self, message);
    } else {
        listener->event(listener->context, json_text_at(message, "sessionId"),
                        json_text_at(message, "method"), json_at(message, "params"));
    }
    json_decref(message);
}

bool devtools_exchange(devtools *self) {
    return message_pipe_exchange(&self->pipe, read_message, self);
}
