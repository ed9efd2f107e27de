// Structured cloning. A message is a value written out, which belongs to no engine or thread.
#pragma once

#include "app/model/script/bind/bind.h"

typedef struct message message;

// The array that postMessage()'s second argument stands for, or undefined: that is a list, or a
// dictionary with a `transfer` list.
JSValueConst message_transfer_list(scope *s, JSValueConst given);
// `transfer` is an array, or undefined. NULL if the scope has failed.
message *message_serialize(scope *s, JSValueConst value, JSValueConst transfer);
// Reads the message and frees it. `ports`, if given, gets an array of the bound objects that were
// transferred, or undefined if nothing was.
JSValueConst message_deserialize(scope *s, message *message, JSValueConst *ports);
// Both at once.
JSValueConst message_clone(scope *s, JSValueConst value, JSValueConst transfer);
// Any thread, while the page's first engine lasts.
void message_free(message *message);
bool message_carries(const message *message, const void *parcel);
// For a queue of messages.
message **message_next(message *message);
