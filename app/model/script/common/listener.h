// A target's listeners, which target.c keeps and dispatch.c calls.
#pragma once

#include "app/model/script/common/abort.h"

struct event_listener {
    abort_watch watch;
    event_target *target; // NULL once it is removed
    event_listener *previous;
    event_listener *next;
    uint64_t key; // in the index
    event_listener *same_key;
    JSAtom type;
    JSValue callback;
    bool capture, once, passive, handler;
    bool gives_data; // of a MessageEvent, in place of the event, as Node's port.on() does
    int holders;     // the list, and each dispatch that is about to call it
};

void listener_remove(event_listener *listener);
void listener_release(JSRuntime *runtime, event_listener *listener);
