// A global scope of the web, a window's or a worker's.
#pragma once

#include "app/model/script/common/channel.h"
#include "app/model/script/common/url.h"

typedef struct worker worker;

typedef struct {
    engine *engine;
    event_target *global;     // which ends the path of an event
    const char *address;      // that relative ones start from
    struct dom_bindings *dom; // NULL in a worker
    bool hidden;
    bool reporting; // an error, so that one thrown by its listeners fires no other event
    // The element whose id is a global of that name, or JS_UNINITIALIZED. May be NULL.
    JSValueConst (*find_element)(scope *s, const char *name);
    worker *workers;           // those that it started, and that have yet to be joined
    atomic_int *workers_alive; // in the whole page
    // In a worker: where its messages go, and where its uncaught errors do.
    channel_end *to_parent;
    channel_end *errors;
} realm;

static inline realm *realm_of(const engine *engine) {
    return engine_setup(engine)->state;
}

static inline event_target *web_window(const engine *engine) {
    return realm_of(engine)->global;
}

static inline bool web_is_hidden(const engine *engine) {
    return realm_of(engine)->hidden;
}

// globals.c
extern const bind_class web_window_class;
// Makes the ids of elements globals of a window.
void realm_add_named_globals(scope *s);
char *realm_explain_global(engine *engine, const char *name);

// errors.c, with hooks of the engine's host
extern const bind_member error_api[];
void realm_uncaught(engine *engine, JSValueConst error);
void realm_rejections(engine *engine);
void realm_rejection_handled(engine *engine, JSValueConst promise);
// Takes up an error that nothing caught: fires `error`, and unless that is canceled passes the
// error to the worker's parent, or else logs `text`. `fields` is an array of ErrorEvent's.
void realm_report(scope *s, event_target *target, JSValueConst fields, JSValueConst text);
// The same for a message with no error.
void web_report_message(engine *engine, const char *message);

// addresses.c
// Resolves an address against the realm's. False, with a TypeError, if it is no URL.
bool realm_parse_url(scope *s, JSValueConst address, url *result);
// The path of the file that a URL would stand for, to be freed; NULL for any other site's.
char *realm_path_of(const url *address);
// The URL of a script's file, to be freed; NULL without one.
char *realm_address_of(const script_source *script);
