// What the files of the web's APIs call in one another.
#pragma once

#include "app/model/script/bind/callback.h"
#include "app/model/script/web/realm/realm.h"

// apis.c. `options` lacks the host and its state.
void realm_open(realm *self, engine_options options, const bind_class *global_class);
void realm_close(realm *self);

// timers.c
enum { IDS_OF_TIMERS, IDS_OF_FRAMES, IDS_OF_IDLE_CALLBACKS };
// clearTimeout and its kin. The magic is the family of ids.
native timer_cancel;

// imports.c: hooks of the engine's host
char *web_resolve_module(engine *engine, const char *importer, const char *specifier);
JSModuleDef *web_load_module(engine *engine, const char *name);
JSValue web_import_later(engine *engine, const char *specifier, JSValueConst load);

// scheduler.c: what scheduler.yield() inherits in an idle callback
JSValueConst scheduler_background_state(scope *s);

// ports.c: postMessage(value, transfer). The end is read after the value, whose getters may set it
// to NULL.
JSValueConst ports_post(scope *s, channel_end *const *end);

// worker.c, worker_scope.c
typedef struct {
    engine_options options;
    script_source *script;
    char *name;
    char *address;
    realm realm; // the worker thread's
} worker_plan;

void workers_end(realm *realm);
// NULL with `*error`, which the scope holds, or else with the scope failed.
script_source *worker_load_script(scope *s, JSValueConst given, char **error);
// A worker's thread. It closes both ends, `errors` last of all.
void worker_main(void *plan);

// window.c
extern const page_content web_content;
