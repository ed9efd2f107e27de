// What Node's modules use of each other.
#pragma once

#include "app/model/script/node/core/forms.h"
#include "app/model/script/node/host/node.h"

#define PROMISIFY_CUSTOM "nodejs.util.promisify.custom"

// process.emit(). False if nothing listens.
bool process_emit(scope *s, const char *event, int count, JSValueConst *arguments);
// process.emitWarning(). Gives the warning, which is emitted from a tick.
JSValueConst process_warn(scope *s, const char *name, JSValueConst message);
native process_emit_warning;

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

native os_navigator;      // the global `navigator`
native histogram_monitor; // monitorEventLoopDelay()
