// Forwards a stream to the terminal on a thread of its own, so that a reader that has
// stalled or gone (a pager, Ctrl-S, `| head`) can neither hold up the page nor end it.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct relay {
    FILE *stream; // to write to
    FILE *target;
    int reading_end; // of the pipe behind `stream`
    pthread_t thread;
    bool has_thread; // false if `stream` is simply the target
    bool has_lost;   // some text found no reader; valid after relay_finish()
} relay;

// It must stay at its address. A target that is NULL gives a NULL stream.
void relay_start(relay *relay, FILE *target);
// Delivers the rest. From then on the stream writes straight to the target, or to nowhere if that
// was not being read.
void relay_finish(relay *relay);
void relay_close(relay *relay);

// Whether two streams go to one place. They then need one relay, to stay in order.
bool relay_can_share(FILE *a, FILE *b);
