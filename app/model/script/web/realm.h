// A global scope of the web, a window's or a worker's, and what the files here call in one another.
#pragma once

#include "app/model/script/common/channel.h"
#include "app/model/script/common/url.h"
#include "app/model/script/web/web.h"

typedef struct worker worker;

typedef struct {
    engine *engine;
    event_target *global;
    const char *address; // that relative ones start from
    bool hidden;
    bool reporting; // an error, so that one thrown by its listeners fires no other event
    JSValue (*find_named)(engine *engine, const char *name);
    worker *workers;           // those that it started, and that have yet to be joined
    atomic_int *workers_alive; // in the whole page
    // In a worker: where its messages go, and where its uncaught errors do.
    channel_end *to_parent;
    channel_end *errors;
} realm;

static inline realm *realm_of(const engine *engine) {
    return engine_setup(engine)->state;
}

// realm.c. `options` lacks the host and its state.
void realm_open(realm *realm, engine_options options, const bind_class *global_class);
void realm_close(realm *realm);
// Takes up an error that nothing caught: fires `error`, and unless that is canceled passes the
// error to the worker's parent, or else logs `text`. The fields are ErrorEvent's.
void realm_report(realm *realm, event_target *target, JSValueConst fields[ERROR_FIELDS],
                  JSValueConst text);
// Resolves an address against the scope's. False with a TypeError.
bool realm_parse_url(engine *engine, JSValueConst address, url *result);
// The path of the file that a URL would stand for, to be freed; NULL for any other site's.
char *realm_path_of(const url *address);

// timers.c, frames.c
extern const bind_member timer_members[];
extern const bind_member frame_members[];
enum { IDS_OF_TIMERS, IDS_OF_FRAMES, IDS_OF_IDLE_CALLBACKS };
// clearTimeout and its kin. The magic is the family of ids.
bind_native timer_cancel;

// imports.c: hooks of the engine's host
char *web_resolve_module(engine *engine, const char *importer, const char *specifier);
JSModuleDef *web_load_module(engine *engine, const char *name);
JSValue web_import_later(engine *engine, const char *specifier, JSValueConst load);

// scheduler.c
void scheduler_install(engine *engine);
// What scheduler.yield() inherits in an idle callback.
JSValue scheduler_background_state(engine *engine);

// ports.c
void ports_install(engine *engine);
// postMessage(value, transfer). The end is read after the value, whose getters may set it to NULL.
JSValue ports_post(const bind_call *call, channel_end *const *end);

// worker.c, worker_scope.c
extern const bind_class worker_class;
void workers_interrupt(realm *realm);
void workers_end(realm *realm);
typedef struct {
    engine_options options;
    script_source *script;
    char *name;
    char *address; // of its file; NULL without one
    realm realm;   // the worker thread's
} worker_plan;
// NULL with `*error`, or else with an exception.
script_source *worker_load_script(engine *engine, JSValueConst given, char **error);
// A worker's thread. It closes both ends, `errors` last of all.
void worker_main(void *plan);

// storage.c, unmodelled.c
void storage_install(engine *engine);
void unmodelled_install(engine *engine, const bind_class *global_class);
char *unmodelled_explain(engine *engine, const char *name);

// window.c
extern const page_content web_content;
