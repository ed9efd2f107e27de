// Node's modules by name, and its globals. Each is built when a script first touches it.
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/script/node/modules/modules.h"

static JSValueConst console_module(scope *s) {
    return scope_global(s, "console");
}

// A module is built, or else is a property of another.
static const struct {
    const char *name;
    native *build;
    const char *owner, *property;
} modules[] = {
    {"assert", assert_module, NULL, NULL},
    {"assert/strict", NULL, "assert", "strict"},
    {"buffer", buffer_module, NULL, NULL},
    {"console", console_module, NULL, NULL},
    {"crypto", crypto_module, NULL, NULL},
    {"events", events_module, NULL, NULL},
    {"fs", fs_module, NULL, NULL},
    {"fs/promises", NULL, "fs", "promises"},
    {"module", module_module, NULL, NULL},
    {"os", os_module, NULL, NULL},
    {"path", path_module, NULL, NULL},
    {"path/posix", NULL, "path", "posix"},
    {"perf_hooks", perf_hooks_module, NULL, NULL},
    {"process", process_module, NULL, NULL},
    {"stream", stream_module, NULL, NULL},
    {"stream/promises", NULL, "stream", "promises"},
    {"timers", timers_module, NULL, NULL},
    {"timers/promises", timers_promises_module, NULL, NULL},
    {"url", url_module, NULL, NULL},
    {"util", util_module, NULL, NULL},
    {"util/types", NULL, "util", "types"},
    {"worker_threads", worker_threads_module, NULL, NULL},
    {"zlib", zlib_module, NULL, NULL},
};

static const char unmodelled[] =
    "async_hooks child_process cluster constants dgram diagnostics_channel dns dns/promises domain "
    "http http2 https inspector inspector/promises net path/win32 punycode querystring readline "
    "readline/promises repl stream/consumers stream/web string_decoder sys tls trace_events tty v8 "
    "vm wasi";

static const struct {
    const char *name, *module;
} globals[] = {
    {"Buffer", "buffer"},
    {"performance", "perf_hooks"},
    {"PerformanceEntry", "perf_hooks"},
    {"PerformanceMark", "perf_hooks"},
    {"PerformanceMeasure", "perf_hooks"},
    {"PerformanceObserver", "perf_hooks"},
    {"MessageChannel", "worker_threads"},
    {"MessagePort", "worker_threads"},
};

static size_t find(const char *name) {
    size_t at = 0;
    while (at < LL_COUNT(modules) && strcmp(modules[at].name, name) != 0) {
        at++;
    }
    return at;
}

bool modules_include(const char *name) {
    bool has_prefix = strncmp(name, "node:", 5) == 0;
    name += has_prefix ? 5 : 0;
    return find(name) < LL_COUNT(modules) || word_list_has(unmodelled, name) ||
           (has_prefix && word_list_has("sea sqlite test test/reporters", name));
}

JSValueConst modules_get(scope *s, const char *name) {
    if (!modules_include(name)) {
        return throw_error(s, PLAIN_ERROR, "ERR_UNKNOWN_BUILTIN_MODULE",
                           "No such built-in module: %s", name);
    }
    name += strncmp(name, "node:", 5) == 0 ? 5 : 0;
    JSValueConst exports = scope_get(s, s->node->modules, name);
    if (s->failed || !JS_IsUndefined(exports)) {
        return exports;
    }
    size_t at = find(name);
    if (at == LL_COUNT(modules)) {
        return throw_unmodelled(s,
                                scope_text(s, scope_format(s, "The module node:%s", name), NULL));
    }
    exports = modules[at].build
                  ? modules[at].build(s)
                  : scope_get(s, modules_get(s, modules[at].owner), modules[at].property);
    scope_put(s, s->node->modules, name, exports);
    return exports;
}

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

void modules_install_globals(scope *s) {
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
    define_unmodelled(s, global, "",
                      "fetch Headers Request Response FormData WebSocket BroadcastChannel "
                      "ReadableStream WritableStream "
                      "TransformStream ");
}
