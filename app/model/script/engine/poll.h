// QuickJS calls its interrupt handler once in 10,000 steps (calls and jumps), and has no way to ask
// for it sooner. When each step is a slow operator, that is minutes away.
//
// But any call is a step, and a call to an object of a class with a `call` hook does nothing else.
// So the steps up to the next poll can be used up from outside, in a fraction of a millisecond.
#pragma once

#include <quickjs/quickjs.h>
#include <stdbool.h>

enum { STEPS_PER_POLL = 10000 };

typedef struct {
    void *context;
    bool (*poll)(void *context);  // returns true to interrupt the script
    void (*pause)(void *context); // for poller_pause()
} poller_hooks;

typedef struct {
    poller_hooks hooks;
    JSContext *js;
    JSValue empty_step;
    int steps_left; // before the poll that a pause has come ahead of; 0 if none is asked for
} poller;

void poller_start(poller *self, JSContext *js, const poller_hooks *hooks);
void poller_end(poller *self);

// Any thread. Makes the script's next step a poll. It may miss if the script takes steps meanwhile.
void poller_hurry(poller *self);
// Puts the next poll a whole period away, so that a run repeats however it was hurried.
void poller_restart(poller *self);
// Calls `pause` at the script's next step, and leaves the polls where they were.
void poller_pause(poller *self);
