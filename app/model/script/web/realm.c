// What a window and a worker have in common, and HTML's way with errors and rejections (8.1.4.6-7).
#include "app/model/script/web/realm.h"

#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/callback.h"
#include "app/model/script/common/common.h"
#include "app/model/script/web/fetch/fetch.h"
#include "app/model/script/web/performance.h"
#include "loop/memory.h"

event_target *web_window(engine *engine) {
    return realm_of(engine)->global;
}

bool web_is_hidden(engine *engine) {
    return realm_of(engine)->hidden;
}

void web_set_named_globals(engine *engine,
                           JSValue (*find)(struct engine *engine, const char *name)) {
    realm_of(engine)->find_named = find;
}

// ---- Errors

static void log_failure(engine *engine, const char *text) {
    engine_log(engine, LL_LOG_ERROR, text, strlen(text));
    if (!engine_is_stopping(engine)) {
        page_set_status(engine_setup(engine)->page, STATUS_FAILED);
    }
}

static bool fire_error(realm *realm, event_target *target, JSValueConst fields[ERROR_FIELDS]) {
    event *event = event_create(realm->engine, &error_event_class, "error", EVENT_CANCELABLE);
    for (unsigned i = 0; event && i < ERROR_FIELDS; i++) {
        event_set(event, i, JS_DupValue(engine_js(realm->engine), fields[i]));
    }
    return event_fire(target, event);
}

static void pass_to_parent(realm *realm, JSValueConst fields[ERROR_FIELDS], JSValueConst text) {
    JSContext *js = engine_js(realm->engine);
    JSValue list = JS_UNDEFINED;
    for (unsigned i = 0; i < ERROR_FIELDS; i++) {
        bind_push(js, &list, JS_DupValue(js, i == ERROR_VALUE ? text : fields[i]));
    }
    message *report = message_write(realm->engine, list, JS_UNDEFINED);
    if (report) {
        channel_send(realm->errors, report);
    }
    JS_FreeValue(js, list);
}

void realm_report(realm *realm, event_target *target, JSValueConst fields[ERROR_FIELDS],
                  JSValueConst text) {
    bool unhandled = target == realm->global || fire_error(realm, target, fields);
    if (unhandled && !realm->reporting) {
        realm->reporting = true;
        unhandled = fire_error(realm, realm->global, fields);
        realm->reporting = false;
    }
    if (unhandled && realm->errors) {
        pass_to_parent(realm, fields, text);
    } else if (unhandled) {
        char *lines = bind_string(engine_js(realm->engine), text);
        log_failure(realm->engine, lines ? lines : "");
        free(lines);
    }
}

// An object that is no error is only turned into a string, where the console would show its parts.
static char *describe_for_event(engine *engine, JSValueConst error) {
    JSContext *js = engine_js(engine);
    bool plain =
        kind_of(engine_kinds(engine), error) == KIND_OBJECT && !bind_data(engine, error, NULL);
    char *text = plain ? bind_string(js, error) : NULL;
    if (plain && !text) {
        bind_drop_exception(js);
    }
    return text ? text : engine_describe_error(engine, error);
}

static void report_uncaught(engine *engine, JSValueConst error) {
    JSContext *js = engine_js(engine);
    engine_place place = engine_place_of(engine, error);
    char *description = describe_for_event(engine, error);
    char *message = ll_format("Uncaught %s", description);
    char *lines = engine_format_error(engine, "Uncaught", error);
    JSValue text = JS_NewString(js, lines);
    JSValue fields[ERROR_FIELDS] = {
        JS_NewString(js, message), JS_NewString(js, place.source ? place.source->name : ""),
        JS_NewInt32(js, place.line), JS_NewInt32(js, place.column), error};
    realm_report(realm_of(engine), web_window(engine), fields, text);
    JS_FreeValue(js, fields[ERROR_MESSAGE]);
    JS_FreeValue(js, fields[ERROR_FILE]);
    JS_FreeValue(js, text);
    free(lines);
    free(message);
    free(description);
}

void web_report_message(engine *engine, const char *message) {
    JSContext *js = engine_js(engine);
    const char *name = engine_setup(engine)->source->name;
    strbuf line = {0};
    strbuf_printf(&line, "%s: %s\n", name, message);
    JSValue text = inspect_result(js, &line, true);
    JSValue fields[ERROR_FIELDS] = {JS_NewString(js, message), JS_NewString(js, name),
                                    JS_NewInt32(js, 0), JS_NewInt32(js, 0), JS_NULL};
    realm_report(realm_of(engine), web_window(engine), fields, text);
    JS_FreeValue(js, fields[ERROR_MESSAGE]);
    JS_FreeValue(js, fields[ERROR_FILE]);
    JS_FreeValue(js, text);
}

static JSValue report_error(const bind_call *call) {
    report_uncaught(call->engine, call->arguments[0]);
    return JS_UNDEFINED;
}

// ---- Rejections

enum { REJECTION_PROMISE, REJECTION_REASON };

static const bind_class rejection_event_class = {
    .name = "PromiseRejectionEvent",
    .shown = "reason",
    .parent = &event_class,
    .construct = event_construct,
    .members = (const bind_member[]){EVENT_FIELD("promise", REJECTION_PROMISE, FIELD_ANY),
                                     EVENT_FIELD("reason", REJECTION_REASON, FIELD_OPTIONAL),
                                     {0}},
};

static bool fire_rejection(engine *engine, const char *type, unsigned flags, JSValueConst promise) {
    event *event = event_create(engine, &rejection_event_class, type, flags);
    if (event) {
        event_set(event, REJECTION_PROMISE, JS_DupValue(engine_js(engine), promise));
        event_set(event, REJECTION_REASON, JS_PromiseResult(engine_js(engine), promise));
    }
    return event_fire(web_window(engine), event);
}

// The promise whose `unhandledrejection` is being fired. A handler added then gets no second event.
static JSValue *announced(engine *engine) {
    return engine_slot(engine, &rejection_event_class);
}

static void announce_rejections(ll_loop *loop, ll_job *job) {
    (void)loop;
    engine *engine = ((callback *)job)->engine;
    JSContext *js = engine_js(engine);
    int64_t last = 0;
    JS_ToInt64(js, &last, ((callback *)job)->arguments[0]);
    JSValue *promise = announced(engine);
    while (!engine_is_stopping(engine) && engine_take_rejection(engine, (uint64_t)last, promise)) {
        if (fire_rejection(engine, "unhandledrejection", EVENT_CANCELABLE, *promise)) {
            JSValue reason = JS_PromiseResult(js, *promise);
            char *text = engine_format_error(engine, "Uncaught (in promise)", reason);
            log_failure(engine, text);
            free(text);
            JS_FreeValue(js, reason);
        }
        bind_store(js, promise, JS_UNDEFINED);
    }
}

static void queue_announcement(engine *engine) {
    JSValue last = JS_NewInt64(engine_js(engine), (int64_t)engine_last_rejection(engine));
    callback_post(engine, LL_QUEUE_PLATFORM, "unhandledrejection", announce_rejections, 1, &last);
}

static void announce_handled(ll_loop *loop, ll_job *job) {
    (void)loop;
    const callback *task = (callback *)job;
    fire_rejection(task->engine, "rejectionhandled", 0, task->arguments[0]);
}

static void rejection_handled(engine *engine, JSValueConst promise) {
    if (!JS_StrictEq(engine_js(engine), promise, *announced(engine))) {
        callback_post(engine, LL_QUEUE_PLATFORM, "rejectionhandled", announce_handled, 1, &promise);
    }
}

// ---- Addresses

bool realm_parse_url(engine *engine, JSValueConst address, url *result) {
    char *text = bind_string(engine_js(engine), address);
    bool valid = text && url_parse(result, text, realm_of(engine)->address);
    if (text && !valid) {
        JS_ThrowTypeError(engine_js(engine), "Failed to parse URL from %s", text);
    }
    free(text);
    return valid;
}

char *realm_path_of(const url *address) {
    char *origin = url_origin(address);
    bool own = strcmp(origin, PAGE_ORIGIN) == 0;
    free(origin);
    return own || strcmp(address->parts[URL_SCHEME], "file") == 0
               ? url_decode(address->parts[URL_PATH] + own, NULL)
               : NULL;
}

// ---- Life

static const bind_class navigator_class = {
    .name = "Navigator",
    .unmodelled =
        "clipboard connection cookieEnabled credentials deviceMemory geolocation gpu "
        "languages locks maxTouchPoints mediaDevices permissions platform sendBeacon "
        "serviceWorker share storage userActivation userAgentData vendor vibrate wakeLock",
};

static JSValue is_input_pending(const bind_call *call) {
    ll_status status;
    engine_read_clock(call->engine);
    ll_loop_status(engine_loop(call->engine), &status);
    return JS_NewBool(call->js, status.queues[LL_QUEUE_INPUT].count > 0);
}

static JSValue new_navigator(engine *engine) {
    static const bind_member members[] = {BIND_METHOD("isInputPending", 0, is_input_pending), {0}};
    JSContext *js = engine_js(engine);
    JSValue navigator = bind_instance(engine, &navigator_class);
    JSValue scheduling = JS_NewObject(js);
    bind_define(engine, scheduling, NULL, members);
    bind_put(js, navigator, "scheduling", scheduling);
    bind_put(js, navigator, "userAgent", JS_NewString(js, "looplab/" LOOPLAB_VERSION));
    bind_put(js, navigator, "language", JS_NewString(js, "en-US"));
    bind_put(js, navigator, "onLine", JS_TRUE);
    bind_put(js, navigator, "hardwareConcurrency", JS_NewInt32(js, 4));
    return navigator;
}

static const bind_member members[] = {
    BIND_METHOD("reportError", 1, report_error),
    EVENT_HANDLER("onerror"),
    EVENT_HANDLER("onunhandledrejection"),
    EVENT_HANDLER("onrejectionhandled"),
    EVENT_HANDLER("onmessage"),
    EVENT_HANDLER("onmessageerror"),
    {0},
};

static const engine_host host = {
    .uncaught = report_uncaught,
    .rejections = queue_announcement,
    .rejection_handled = rejection_handled,
    .resolve_module = web_resolve_module,
    .load_module = web_load_module,
    .import_later = web_import_later,
    .explain_global = unmodelled_explain,
    .dispatched = slowness_note_event,
    .entered = script_timing_begin,
    .checkpoint_ended = script_timing_end,
    .checkpoint_after_callback = true,
};

void realm_open(realm *realm, engine_options options, const bind_class *global_class) {
    static const bind_class *const classes[] = {&error_event_class, &rejection_event_class,
                                                &worker_class, NULL};
    options.host = &host;
    options.state = realm;
    engine *engine = realm->engine = engine_create(&options);
    JSContext *js = engine_js(engine);
    JSValueConst global = engine_global(engine);
    realm->global = bind_global(engine, global_class);
    common_install(engine);
    bind_expose(engine, classes);
    bind_expose(engine, (const bind_class *const[]){global_class, NULL});
    bind_define(engine, global, global_class, members);
    bind_define(engine, global, NULL, timer_members);
    bind_put(js, global, "self", JS_DupValue(js, global));
    bind_put(js, global, "navigator", new_navigator(engine));
    bind_put(js, global, "location", url_new_location(engine, realm->address));
    bind_put(js, global, "origin", JS_NewString(js, PAGE_ORIGIN));
    bind_put(js, global, "isSecureContext", JS_TRUE);
    bind_put(js, global, "crossOriginIsolated", JS_FALSE);
    scheduler_install(engine);
    ports_install(engine);
    performance_install(engine);
    fetch_install(engine);
    unmodelled_install(engine, global_class);
}

void realm_close(realm *realm) {
    workers_end(realm);
    ll_loop_clear(engine_loop(realm->engine));
    engine_destroy(realm->engine);
}
