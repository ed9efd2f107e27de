// Two entangled ends that carry messages between loops, or within one. It lies under MessagePort
// and Worker. An end is used by one thread at a time, and keeps what arrives until it is taken.
#pragma once

#include "app/model/script/common/clone.h"
#include "app/model/script/common/events.h"

typedef struct channel_end channel_end;

typedef struct {
    ll_loop *loop;
    ll_queue queue;
    const char *name; // of the tasks
    // A task for each message, and one when the other end has closed. There may be nothing to take.
    void (*ready)(void *context);
    void *context;
} channel_listener;

void channel_create(channel_end **one, channel_end **other);
// The same, and quicker, for ends that stay on this thread until channel_transfer() is called.
void channel_create_local(channel_end **one, channel_end **other);
// Call it before an end is handed on in a message.
void channel_transfer(channel_end *end);
// For a new channel that is to work as Chromium's ports do: only the first message queues a task as
// it is sent. Those that follow it get theirs when a task of that end has run.
void channel_pipe(channel_end *end);
// To the other end. If that has closed, the message is freed.
void channel_send(channel_end *end, message *message);
// NULL stops the listening, as before a transfer. That must happen before the loop is destroyed.
void channel_listen(channel_end *end, const channel_listener *listener);
// How many messages there are to take.
size_t channel_waiting(channel_end *end);
// The oldest message, or NULL.
message *channel_take(channel_end *end);
// The `message` event for a message, which it takes over. NULL if the scope has failed.
event *channel_event(scope *s, message *message);
// Fires that event, from the loop.
void channel_deliver(event_target *target, message *message);
// Whether the other end has closed, and all that it sent has been taken.
bool channel_is_finished(channel_end *end);
// Gives the end up, with what it has not taken.
void channel_close(channel_end *end);
