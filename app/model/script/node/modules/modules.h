// Node's modules. Each function builds one's exports, when a script first asks for them.
#pragma once

#include "app/model/script/node/core/promise.h"
#include "app/model/script/node/host/node.h"

#define PROMISIFY_CUSTOM "nodejs.util.promisify.custom"

native assert_module, buffer_module, crypto_module, events_module, fs_module, module_module,
    os_module, path_module, perf_hooks_module, process_module, stream_module, timers_module,
    timers_promises_module, url_module, util_module, worker_threads_module, zlib_module;

// ---- What they use of each other

// process.emit(). False if nothing listens.
bool process_emit(scope *s, const char *event, int count, JSValueConst *arguments);
// A new process.env.
JSValueConst process_environment(scope *s);
// process.emitWarning(). Gives the warning, which is emitted from a tick.
JSValueConst process_warn(scope *s, const char *name, JSValueConst message);

// process.nextTick().
void tick_queue(scope *s, JSValueConst function, int count, JSValueConst *arguments);
// A tick that calls a closure over the values.
void tick_later(scope *s, native *call, int magic, int count, JSValueConst *captured);

typedef enum { TIMER_ONCE, TIMER_REPEATING, TIMER_IMMEDIATE } timer_kind;

// A Timeout or an Immediate, which has been set.
JSValueConst timer_start(scope *s, timer_kind kind, JSValueConst function, JSValueConst delay,
                         int count, JSValueConst *arguments);
// Returns whether it had yet to run.
bool timer_clear(scope *s, JSValueConst value);
void timer_unref(scope *s, JSValueConst value);
void timers_install(scope *s);
// The names that process.getActiveResourcesInfo() gives to timers.
JSValueConst timers_active(scope *s);

// `a == b`, where NaN equals itself.
bool loosely_equal(scope *s, JSValueConst a, JSValueConst b);
// util.isDeepStrictEqual(), or its looser ancestor.
bool deep_equal(scope *s, JSValueConst a, JSValueConst b, bool strict);
// The message of a failed comparison. `operator` is the assertion's name; `message` is the
// script's own, or undefined.
JSValueConst assert_message(scope *s, const char *operator, JSValueConst actual,
                            JSValueConst expected, JSValueConst message);

// A string, or the path of a file: URL.
const char *path_argument(scope *s, JSValueConst value);
// What process.cwd() is: the script's folder.
const char *path_cwd(const scope *s);

native os_navigator;      // the global `navigator`
native histogram_monitor; // monitorEventLoopDelay()
