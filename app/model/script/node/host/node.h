// One thread of a Node process: the main thread or a worker, with its loop and its engine.
#pragma once

#include <pthread.h>

#include "app/model/script/bind/bind.h"
#include "app/model/script/node/core/errors.h"
#include "app/model/script/packages/packages.h"
#include "loop/node.h"
#include "loop/pool.h"

typedef struct node node;
typedef struct worker_thread worker_thread;
typedef struct port port;
typedef struct waiter waiter;

// One of Node's modules. Its exports are built when a script first asks for them.
typedef struct {
    const char *name;
    native *build;
    const char *submodule; // a property of the exports that is a module too, as "fs/promises" is
} node_module;

// What the threads of a process share.
typedef struct {
    page *page;
    const script_source *source;
    const node_module *const *modules; // ends with NULL
    void (*install_globals)(scope *s);
    _Atomic(ll_pool *) pool; // made when it is first needed, so that the script can still size it
    atomic_int last_thread_id;
    atomic_int workers;
    pthread_mutex_t lock;
    waiter *waiters; // in Atomics.wait(), oldest first
    ll_time slept;   // by those that have returned from it
} node_process;

struct node {
    ll_job start;
    node_process *process;
    worker_thread *worker; // NULL on the main thread
    const script_source *source;
    ll_loop *loop;
    engine *engine;

    JSValue modules;        // those of Node's that have been built, by name
    JSValue files;          // require.cache
    JSValue main_module;    // require.main
    JSValue process_object; // undefined until it is first used, and so has no listeners
    JSValue streams[2];     // process.stdout and process.stderr, likewise
    JSValue handled_late;   // an array of promises for "rejectionHandled", or undefined
    JSValue descriptors;    // the files that fs.open() has opened, or undefined
    double descriptors_made;
    JSValue exit_code;
    bool is_exiting;

    bool has_written;
    uint64_t ticks;

    ll_job wake; // delivers the ports' messages
    struct {
        port *first, *last;
    } ports;
    worker_thread *children;
};

static inline node *node_of(const scope *s) {
    return engine_setup(s->engine)->state;
}

// ---- ticks.c

// process.nextTick().
void tick_queue(scope *s, JSValueConst function, int count, JSValueConst *arguments);
// A tick that calls a closure over the values.
void tick_later(scope *s, native *call, int magic, int count, JSValueConst *captured);

// ---- paths.c

// What process.cwd() is: the script's folder.
const char *path_cwd(const scope *s);
// url.fileURLToPath().
JSValueConst path_of_url(scope *s, JSValueConst given);
// A string, or the path of a file: URL.
const char *path_argument(scope *s, JSValueConst value);

// ---- require.c and imports.c

// Runs the source as the main CommonJS module.
void require_main(scope *s, const script_source *source);
// The exports of a CommonJS or JSON file, which is run if it has not been.
JSValueConst require_file(scope *s, const char *path, JSValueConst parent);
// The conditions of a package's "exports" that hold for both require and import.
#define NODE_CONDITIONS "node node-addons"
// The thread's resolver, set to these conditions.
resolver *require_resolver(scope *s, const char *conditions);
// Keeps what it gave for as long as the scope's values. For NULL, throws its error and gives "".
const char *require_resolved(scope *s, const resolver *asked, const char *result);
// Whether the file is an ES module, by its name, its package.json or its syntax.
bool require_is_module(scope *s, script_source *source);
// The folder of a script's file, or the current one if it has none.
const char *require_folder_of(scope *s, const char *path);

char *imports_resolve(engine *engine, const char *importer, const char *specifier);
JSModuleDef *imports_load(engine *engine, const char *name);
JSValue imports_later(engine *engine, const char *specifier, JSValueConst load);
void imports_describe(engine *engine, JSValueConst meta, const script_source *source);

// ---- registry.c

// Whether this is one of Node's modules, modelled or not. "node:" may lead the name.
bool modules_include(const char *name);
const char *modules_bare_name(const char *name);
JSValueConst modules_get(scope *s, const char *name);
