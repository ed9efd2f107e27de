// HTML's way with errors and rejections that nothing has handled (8.1.4.6-7).
#include <string.h>

#include "app/model/script/bind/callback.h"
#include "app/model/script/web/realm/realm.h"

// ---- Errors

static void log_failure(engine *engine, const char *text) {
    engine_log(engine, LL_LOG_ERROR, text, strlen(text));
    if (!engine_is_stopping(engine)) {
        page_set_status(engine_setup(engine)->page, STATUS_FAILED);
    }
}

static bool fire_error(scope *s, event_target *target, JSValueConst fields) {
    event *event = event_new(s, &error_event_class, "error", EVENT_CANCELABLE);
    for (unsigned i = 0; i < ERROR_FIELDS; i++) {
        event_store(s, event, i, scope_at(s, fields, i));
    }
    return event_dispatch(target, event);
}

void realm_report(scope *s, event_target *target, JSValueConst fields, JSValueConst text) {
    realm *self = realm_of(s->engine);
    bool unhandled = target == self->global || fire_error(s, target, fields);
    if (unhandled && !self->reporting) {
        self->reporting = true;
        unhandled = fire_error(s, self->global, fields);
        self->reporting = false;
    }
    if (unhandled && self->errors) {
        scope_put_at(s, fields, ERROR_VALUE, text);
        message *report = message_serialize(s, fields, JS_UNDEFINED);
        if (report) {
            channel_send(self->errors, report);
        }
    } else if (unhandled) {
        log_failure(s->engine, scope_text(s, text, NULL));
    }
}

// An object that is no error is only turned into a string, where the console would show its parts.
static const char *describe_for_event(scope *s, JSValueConst error) {
    if (scope_kind(s, error) == KIND_OBJECT && !bind_data(s->engine, error, NULL)) {
        const char *text = scope_text(s, error, NULL);
        JSValueConst ignored = JS_UNDEFINED;
        if (!scope_catch(s, &ignored)) {
            return text;
        }
    }
    return scope_own(s, engine_describe_error(s->engine, error));
}

// A script with no file stands in the page itself. A timer's string is nowhere.
static JSValueConst file_name_of(scope *s, const script_source *source) {
    if (!source || strcmp(source->name, "<timer>") == 0) {
        return scope_string(s, "");
    }
    const char *address = scope_own(s, realm_address_of(source));
    return scope_string(s, address ? address : realm_of(s->engine)->address);
}

static void report_at(scope *s, engine_place place, JSValueConst message, JSValueConst error,
                      JSValueConst text) {
    JSValueConst fields =
        scope_array(s, ARGS(message, file_name_of(s, place.source), number_value(place.line),
                            number_value(place.column), error));
    realm_report(s, web_window(s->engine), fields, text);
}

static void report_value(scope *s, JSValueConst error, engine_place place) {
    JSValueConst message = scope_format(s, "Uncaught %s", describe_for_event(s, error));
    const char *text = scope_own(s, engine_format_error(s->engine, "Uncaught", error));
    report_at(s, place, message, error, scope_string(s, text));
}

void realm_uncaught(engine *engine, JSValueConst error) {
    scope s;
    scope_begin(&s, engine);
    report_value(&s, error, engine_place_of(engine, error));
    // Reporting a failure to report could go on for ever.
    if (JS_IsException(scope_return(&s, JS_UNDEFINED))) {
        value_drop_exception(engine_js(engine));
    }
}

void web_report_message(engine *engine, const char *message) {
    scope s;
    scope_begin(&s, engine);
    const script_source *source = engine_setup(engine)->source;
    report_at(&s, (engine_place){source, 0, 0}, scope_string(&s, message), JS_NULL,
              scope_format(&s, "%s: %s\n", source->name, message));
    scope_end(&s);
}

// What is no error has no place of its own, so it gets the call's.
static JSValueConst report_error(scope *s) {
    JSValueConst error = s->arguments[0];
    bool is_error = JS_IsError(s->js, error);
    report_value(s, error, is_error ? engine_place_of(s->engine, error) : engine_here(s->engine));
    return JS_UNDEFINED;
}

// ---- Rejections

enum { REJECTION_PROMISE, REJECTION_REASON };

static const bind_class rejection_event_class = {
    .name = "PromiseRejectionEvent",
    .shown = "reason",
    .parent = &event_class,
    .constructor = event_constructor,
    .required = 2,
    .members = (const bind_member[]){EVENT_FIELD("promise", REJECTION_PROMISE, FIELD_REQUIRED),
                                     EVENT_FIELD("reason", REJECTION_REASON, FIELD_OPTIONAL),
                                     {0}},
};

static JSValueConst reason_of(scope *s, JSValueConst promise) {
    return scope_hold(s, JS_PromiseResult(s->js, promise));
}

static bool fire_rejection(scope *s, const char *type, unsigned flags, JSValueConst promise) {
    event *event = event_new(s, &rejection_event_class, type, flags);
    event_store(s, event, REJECTION_PROMISE, promise);
    event_store(s, event, REJECTION_REASON, reason_of(s, promise));
    return event_dispatch(web_window(s->engine), event);
}

// The promise whose `unhandledrejection` is being fired. A handler added then gets no second event.
static JSValue *announced(engine *engine) {
    return engine_slot(engine, &rejection_event_class);
}

static JSValueConst announce_rejections(scope *s) {
    uint64_t last = (uint64_t)scope_number(s, s->arguments[0]);
    JSValue *promise = announced(s->engine);
    while (scope_goes_on(s) && engine_take_rejection(s->engine, last, promise)) {
        if (fire_rejection(s, "unhandledrejection", EVENT_CANCELABLE, *promise)) {
            char *text =
                engine_format_error(s->engine, "Uncaught (in promise)", reason_of(s, *promise));
            log_failure(s->engine, scope_own(s, text));
        }
        scope_take(s, promise);
        scope_rewind(s, 0);
    }
    return JS_UNDEFINED;
}

static JSValueConst announce_handled(scope *s) {
    fire_rejection(s, "rejectionhandled", 0, s->arguments[0]);
    return JS_UNDEFINED;
}

static void queue_announcement(engine *engine, const char *type, native *announce,
                               JSValueConst value) {
    scope s;
    scope_begin(&s, engine);
    callback_post(&s, LL_QUEUE_PLATFORM, type, announce, ARGS(value));
    scope_end(&s);
}

void realm_rejections(engine *engine) {
    JSValueConst last = number_value((double)engine_last_rejection(engine));
    queue_announcement(engine, "unhandledrejection", announce_rejections, last);
}

void realm_rejection_handled(engine *engine, JSValueConst promise) {
    if (!JS_StrictEq(engine_js(engine), promise, *announced(engine))) {
        queue_announcement(engine, "rejectionhandled", announce_handled, promise);
    }
}

const bind_member error_api[] = {
    CLASS(&error_event_class),
    CLASS(&rejection_event_class),
    METHOD("reportError", report_error, .required = 1),
    EVENT_HANDLER("onerror"),
    EVENT_HANDLER("onunhandledrejection"),
    EVENT_HANDLER("onrejectionhandled"),
    {0},
};
