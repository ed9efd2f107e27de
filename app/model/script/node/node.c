// A Node process, and the table of its modules and globals.
#include "app/model/script/node/node.h"

#include <stdlib.h>

#include "app/model/script/node/threads/threads.h"

static JSValueConst find_console(scope *s) {
    return scope_global(s, "console");
}

const node_module console_module = {.name = "console", .build = find_console};

// A row for each NAME_module.
// clang-format off
#define MODULES(ROW) \
    ROW(assert) \
    ROW(buffer) \
    ROW(console) \
    ROW(crypto) \
    ROW(events) \
    ROW(fs) \
    ROW(module) \
    ROW(os) \
    ROW(path) \
    ROW(perf_hooks) \
    ROW(process) \
    ROW(stream) \
    ROW(timers) \
    ROW(timers_promises) \
    ROW(url) \
    ROW(util) \
    ROW(worker_threads) \
    ROW(zlib)
// clang-format on

#define DECLARE(name) extern const node_module name##_module;
#define ADDRESS(name) &name##_module,
MODULES(DECLARE)
static const node_module *const modules[] = {MODULES(ADDRESS) NULL};

// Exports that are globals too.
static const struct {
    const char *name, *module;
} globals[] = {
    {"Buffer", "buffer"},
    {"performance", "perf_hooks"},
    {"PerformanceEntry", "perf_hooks"},
    {"PerformanceMark", "perf_hooks"},
    {"PerformanceMeasure", "perf_hooks"},
    {"PerformanceObserver", "perf_hooks"},
    {"PerformanceObserverEntryList", "perf_hooks"},
    {"MessageChannel", "worker_threads"},
    {"MessagePort", "worker_threads"},
};

static JSValueConst make_global(scope *s) {
    return scope_get(s, modules_get(s, globals[s->magic].module), globals[s->magic].name);
}

static JSValueConst make_process(scope *s) {
    return modules_get(s, "process");
}

// QuickJS has no `using`, but scripts call a timer's Symbol.dispose by hand too.
static void add_symbol(scope *s, const char *name) {
    JSValueConst symbols = engine_builtin(s->engine, BUILTIN_SYMBOL);
    if (JS_IsUndefined(scope_get(s, symbols, name))) {
        JSValueConst symbol =
            scope_call(s, symbols, JS_UNDEFINED, ARGS(scope_format(s, "Symbol.%s", name)));
        scope_define(s, symbols, scope_string(s, name), symbol, 0);
    }
}

static void install_globals(scope *s) {
    JSValueConst global = engine_global(s->engine);
    scope_put(s, global, "global", global);
    add_symbol(s, "dispose");
    add_symbol(s, "asyncDispose");
    define_lazily(s, global, "navigator", os_navigator, 0);
    timers_install(s);
    define_lazily(s, global, "process", make_process, 0);
    for (size_t i = 0; i < LL_COUNT(globals); i++) {
        define_lazily(s, global, globals[i].name, make_global, (int)i);
    }
    unmodelled_watch(s, global, "globalThis");
}

static void *start(page *page, const void *config) {
    node_process *process = ll_alloc(1, sizeof(*process));
    process->page = page;
    process->source = config;
    process->modules = modules;
    process->install_globals = install_globals;
    pthread_mutex_init(&process->lock, NULL);
    return node_create(process, page_loop(page), config, NULL, NULL);
}

static void destroy(void *self) {
    node_process *process = ((node *)self)->process;
    node_destroy(self);
    if (process->pool) {
        ll_pool_destroy(process->pool, ll_loop_seat(page_loop(process->page)));
    }
    pthread_mutex_destroy(&process->lock);
    free(process);
}

const page_content node_content = {.policy = &ll_node_policy, .start = start, .destroy = destroy};
