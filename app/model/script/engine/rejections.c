// Promises that were rejected with no handler, oldest first, until they get one or a host takes
// them.
#include <stdlib.h>

#include "app/model/script/engine/internal.h"
#include "loop/memory.h"

struct rejection {
    JSValue promise;
    engine_place place; // for a reason that has none of its own
    uint64_t number;
    rejection *older;
    rejection *newer;
};

// Either may be NULL, for an end of the list.
static void join(engine_rejections *all, rejection *older, rejection *newer) {
    if (older) {
        older->newer = newer;
    } else {
        all->oldest = newer;
    }
    if (newer) {
        newer->older = older;
    } else {
        all->newest = older;
    }
}

static JSValue remove_rejection(engine *engine, rejection *entry) {
    join(&engine->rejections, entry->older, entry->newer);
    JSValue promise = entry->promise;
    table_take(&engine->rejections.by_promise, engine_key_of(promise));
    free(entry);
    engine_account(engine, -(ptrdiff_t)(2 * sizeof *entry));
    return promise;
}

static void add_rejection(engine *engine, JSValueConst promise, JSValueConst reason) {
    engine_place place = JS_IsError(engine->js, reason) ? (engine_place){0} : engine_here(engine);
    rejection *entry = ll_alloc(1, sizeof *entry);
    *entry = (rejection){JS_DupValue(engine->js, promise), place, ++engine->rejections.count};
    join(&engine->rejections, engine->rejections.newest, entry);
    join(&engine->rejections, entry, NULL);
    engine->rejections.any_new = true;
    table_put(&engine->rejections.by_promise, engine_key_of(promise), entry);
    engine_account(engine, 2 * sizeof *entry); // with its share of the table
}

static void track(JSContext *js, JSValueConst promise, JSValueConst reason, JS_BOOL handled,
                  void *context) {
    engine *engine = context;
    rejection *entry = table_get(&engine->rejections.by_promise, engine_key_of(promise));
    if (engine_is_stopping(engine)) {
        limits_announce(engine, reason);
    } else if (!handled && !entry) {
        add_rejection(engine, promise, reason);
    } else if (handled && entry) {
        JS_FreeValue(js, remove_rejection(engine, entry));
    } else if (handled && engine->options.host->rejection_handled) {
        engine->rejections.handled_late = true;
        engine->options.host->rejection_handled(engine, promise);
    }
}

void rejections_start(engine *engine) {
    engine->rejections.taken_reason = JS_UNINITIALIZED;
    JS_SetHostPromiseRejectionTracker(engine->runtime, track, engine);
}

uint64_t engine_last_rejection(const engine *engine) {
    return engine->rejections.count;
}

void engine_mark_handled(engine *engine, JSValueConst promise) {
    JSValueConst harmless = engine->builtins[BUILTIN_OBJECT];
    JS_FreeValue(engine->js, engine_then(engine, promise, JS_UNDEFINED, harmless));
}

bool engine_take_rejection(engine *engine, uint64_t up_to, JSValue *promise) {
    rejection *entry = engine->rejections.oldest;
    if (!entry || entry->number > up_to) {
        return false;
    }
    engine->rejections.taken_place = entry->place;
    value_store(engine->js, &engine->rejections.taken_reason,
                JS_PromiseResult(engine->js, entry->promise));
    *promise = remove_rejection(engine, entry);
    return true;
}

void rejections_forget(engine *engine, uint64_t after, JSValueConst reason) {
    rejection *entry = engine->rejections.newest;
    while (entry && entry->number > after) {
        rejection *older = entry->older;
        JSValue result = JS_PromiseResult(engine->js, entry->promise);
        if (JS_SameValue(engine->js, result, reason)) {
            JS_FreeValue(engine->js, remove_rejection(engine, entry));
        }
        JS_FreeValue(engine->js, result);
        entry = older;
    }
}

void rejections_clear(engine *engine) {
    JSValue promise;
    while (engine_take_rejection(engine, UINT64_MAX, &promise)) {
        JS_FreeValue(engine->js, promise);
    }
    table_clear(&engine->rejections.by_promise);
    value_store(engine->js, &engine->rejections.taken_reason, JS_UNINITIALIZED);
}
