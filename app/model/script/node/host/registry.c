// Node's modules by name.
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/script/node/host/node.h"

// Those that Node has, modelled or not. The last few must be asked for with "node:".
static const char real_names[] =
    "assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram "
    "diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector "
    "inspector/promises module net os path path/posix path/win32 perf_hooks process punycode "
    "querystring readline readline/promises repl stream stream/consumers stream/promises "
    "stream/web string_decoder sys timers timers/promises tls trace_events tty url util util/types "
    "v8 vm wasi worker_threads zlib node:sea node:sqlite node:test node:test/reporters";

const char *modules_bare_name(const char *name) {
    return starts_with(name, "node:") ? name + 5 : name;
}

bool modules_include(const char *name) {
    return word_list_has(real_names, modules_bare_name(name)) || word_list_has(real_names, name);
}

static JSValueConst build_module(scope *s, const char *name) {
    for (const node_module *const *row = node_of(s)->process->modules; *row; row++) {
        const node_module *module = *row;
        size_t length = strlen(module->name);
        if (strcmp(name, module->name) == 0) {
            return module->build(s);
        }
        if (module->submodule && strncmp(name, module->name, length) == 0 && name[length] == '/' &&
            strcmp(name + length + 1, module->submodule) == 0) {
            return scope_get(s, modules_get(s, module->name), module->submodule);
        }
    }
    return throw_unmodelled(s, scope_printf(s, "The module node:%s", name));
}

JSValueConst modules_get(scope *s, const char *name) {
    JSValueConst exports = scope_get(s, node_of(s)->modules, modules_bare_name(name));
    if (s->failed || !JS_IsUndefined(exports)) {
        return exports;
    }
    if (!modules_include(name)) {
        return throw_error(s, PLAIN_ERROR, "ERR_UNKNOWN_BUILTIN_MODULE",
                           "No such built-in module: %s", name);
    }
    exports = build_module(s, modules_bare_name(name));
    scope_put(s, node_of(s)->modules, modules_bare_name(name), exports);
    return exports;
}
