// Structured cloning. A message is a value written out, which belongs to no engine or thread.
#pragma once

#include "app/model/script/bind/bind.h"

typedef struct message message;

// How the objects of a bound class travel: by `copy` if they are cloned, by `detach` if they are
// transferred. Either gives a parcel, or NULL with an exception.
typedef struct clone_hooks {
    void *(*copy)(void *self);
    void *(*detach)(void *self);
    bool (*is_detached)(const void *self); // with `detach`
    size_t (*weigh)(const void *parcel);   // may be NULL, for a parcel that is always small
    // Each takes the parcel over: one makes an object of it, the other is for an unread message.
    JSValue (*unpack)(engine *engine, void *parcel);
    void (*discard)(void *parcel);
    bool is_plain; // in place of all these: it is cloned as an ordinary object is
} clone_hooks;

// `transfer` is undefined, a list, or a dictionary with a `transfer` list. NULL with an exception.
message *message_write(engine *engine, JSValueConst value, JSValueConst transfer);
// Reads the message and frees it. `ports`, if given, gets an array of the bound objects that were
// transferred, or undefined if there were none.
JSValue message_read(engine *engine, message *message, JSValue *ports);
// Any thread, while the page's first engine lasts.
void message_free(message *message);
bool message_carries(const message *message, const void *parcel);
// For a queue of messages.
message **message_next(message *message);

bind_native clone_structured; // structuredClone()
