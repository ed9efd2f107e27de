// Work that can be left in the middle, for code that never asks whether to go on.
//
// An abandoned thread calls `end` from where it stands, on top of the frames that it will never
// return to, so that whatever points into them stays valid. Then it jumps back to
// abandonable_run().
// What only those frames hold of malloc()'s memory is lost, so a page spares one that holds much.
// What they have given to a scope is not.
#pragma once

#include <pthread.h>
#include <stdbool.h>

#include "loop/time.h"

// The sanitizers slow everything down, and what is merely slow must not be taken as stuck.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { SANITIZER_SLOWDOWN = 6 };
#else
enum { SANITIZER_SLOWDOWN = 1 };
#endif

typedef struct {
    void *context;
    void (*work)(void *context);
    bool (*can_abandon)(void *context); // may be NULL; it is called in a signal handler
    void (*end)(void *context);         // only if the work is abandoned
} abandonable;

// Returns false if the work was abandoned. Calls do not nest.
bool abandonable_run(const abandonable *task);

// Abandons the calling thread's work. It returns only if that cannot be done now.
void abandon_here(void);
// Makes that thread call abandon_here(), if it is in the program's own code, where it holds no
// library's lock. Otherwise nothing happens, so the caller tries again.
void abandon_thread(pthread_t thread);

// Around code that holds a lock, or leaves what `end` needs in disorder. They nest.
void abandon_forbid(void);
void abandon_allow(void);

// How long a living thread has been on a processor.
ll_time thread_processor_time(pthread_t thread);
