// Carries what a window says to the terminal, on threads of its own, so that a reader that has
// stalled or gone (a pager, Ctrl-S, `| head`) can neither hold up the page nor end it.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct echo {
    FILE *stream; // to write to
    FILE *target;
    int reading_end; // of the pipe behind `stream`
    pthread_t thread;
    bool is_relayed; // false if `stream` is simply the target
    bool has_lost;   // some text found no reader; valid after echo_finish()
} echo;

// It must stay at its address. A target that is NULL gives a NULL stream.
void echo_start(echo *echo, FILE *target);
// Delivers the rest. From then on the stream writes straight to the target, or to nowhere if that
// was not being read.
void echo_finish(echo *echo);
void echo_close(echo *echo);

// Whether two streams go to one place. They then need one echo, to stay in order.
bool echo_can_share(FILE *a, FILE *b);
