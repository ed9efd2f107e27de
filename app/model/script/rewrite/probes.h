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
#define PROBE_FRAME "$looplab_frame"

typedef enum {
    SITE_FUNCTION, // gives the frame
    SITE_ARGUMENT, // is given a parameter
    SITE_STATEMENT,
    SITE_VARIABLE, // on what a call gives to a variable, which may be a promise
    SITE_CALL,     // on the last argument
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

#define NO_SITE UINT32_MAX

typedef struct {
    site_kind kind;
    uint32_t line;
    // What is called or awaited; a variable or a parameter; a function's name, or without one all
    // of it.
    text_span text;
    text_span whole;   // of a function; of a method's call, what the method is called on
    uint32_t function; // the site of the one that it is in, or NO_SITE
    bool is_return;
    bool is_constructor;
    bool is_executor;  // written inside `new Promise(...)`
    bool has_no_frame; // in a parameter list or a field's initializer
    bool is_left_out;
    bool is_top_level; // in no function that has a probe
    // For the user of the probes to fill in.
    const char *name;
    struct probed_script *script;
} probe_site;

typedef struct {
    char *text;
    probe_site *sites;
    size_t count, capacity;
    size_t first; // the number that the first site has in the text
} probed_source;

// Sees each site, in the order of the text, and says whether it is to have its probe.
typedef bool site_filter(void *context, probe_site *site, uint32_t at);

// `probed` is zeroed, but for `first`. False if the text nests too deep, or is not understood.
bool probes_insert(const char *text, bool is_module, site_filter *filter, void *context,
                   probed_source *probed);
// Only the sites.
void probes_find_sites(const char *text, bool is_module, probed_source *probed);
void probes_free(probed_source *probed);

// The places that quickjs/source_rewrite.c rewrites.
typedef enum {
    BEFORE_AWAIT_LOOP, // and before its labels
    BEFORE_ITERABLE,
    AFTER_ITERABLE,
    AFTER_AWAIT_LOOP,
    BEFORE_IMPORT_CALL,
    BEFORE_SPECIFIER,
    BEFORE_FOR_HEAD, // its parenthesis
    BEFORE_LOOP_CONDITION,
    BEFORE_IF_CONDITION,
    BEFORE_COMPUTED_KEY,
    // Around what has its `message` or its `stack` read. They come together.
    BEFORE_POSSIBLE_ERROR,
    AFTER_POSSIBLE_ERROR,
    // Of a `for...of`. The first three come together, once its head has been read.
    BEFORE_ITEMS,
    AFTER_ITEMS,
    BEFORE_ITEM_BODY,
    AFTER_ITEM_BODY,
    // Of a `while`, or a `for` with a condition. They come together, once its body has been read.
    START_OF_LOOP_TEST,
    START_OF_LOOP_BODY,
    END_OF_LOOP_BODY,
} landmark;
typedef void landmark_visit(void *visitor, landmark which, uint32_t at);
// Visits them all. The text may have probes. False if it is not understood.
bool probes_find_landmarks(const char *text, bool is_module, landmark_visit *visit, void *visitor);

// Takes all that was put in, which may nest, out of any part of a text, in place.
void probes_remove(char *text);
