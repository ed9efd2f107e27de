// Probes: reads and writes of a host object's properties, put into a source without moving a line.
//
//   function square(n) {          function square(n) {var $frame=$probe[1];
//     return multiply(n, n);        $frame[2];return $frame[3]=multiply(n, $frame[4]=n);
//   }                             }
//
// Unlike a call, such an access costs QuickJS no step, and so no virtual time, and shows in no
// stack trace. A write has the value that was written. `$frame` is a new object that nothing else
// holds, so its finalizer runs as the function ends, whether it returns or throws.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PROBE_GLOBAL "$looplab_probe"

typedef enum {
    SITE_FUNCTION, // gives the frame
    SITE_STATEMENT,
    SITE_CALL, // on the last argument
    SITE_RETURN,
    SITE_AWAIT,
    SITE_AWAIT_LOOP, // the head of a `for await`, whose waits cannot be probed
    SITE_YIELD,
    SITE_RESUME,
    SITE_CATCH, // where a rejected await goes on, even if the block is empty
    SITE_END,   // of the script
} site_kind;

typedef struct {
    uint32_t start, end;
} text_span;

typedef struct {
    site_kind kind;
    uint32_t line;
    text_span text; // what is called; a function's name, or without one all of it
    bool is_return;
    bool is_constructor;
    bool is_executor;  // written inside `new Promise(...)`
    bool has_no_frame; // in a parameter list or a field's initializer
    const char *name;  // for the user of the probes to fill in
} probe_site;

typedef struct {
    char *text;
    probe_site *sites;
    size_t count, capacity;
} probed_source;

// The source must compile. False if it cannot be probed: it nests too deep, or is not understood.
bool probes_insert(const char *text, bool is_module, probed_source *probed);
void probes_free(probed_source *probed);

// The places that engine/language/mend.c rewrites.
typedef enum {
    BEFORE_AWAIT_LOOP, // and before its labels
    BEFORE_ITERABLE,
    AFTER_ITERABLE,
    AFTER_AWAIT_LOOP,
    BEFORE_IMPORT_CALL,
    BEFORE_SPECIFIER,
} landmark;
typedef void landmark_visit(void *visitor, landmark which, uint32_t at);
// Visits them in the order of the text, which may have probes. False if it is not understood.
bool probes_find_landmarks(const char *text, bool is_module, landmark_visit *visit, void *visitor);

// Takes all that was put in, which may nest, out of any part of a text, in place.
void probes_remove(char *text);
