// `performance`: the clock, and User Timing's marks and measures.
#include <math.h>

#include "app/base/word_list.h"
#include "app/model/script/common/clone.h"
#include "app/model/script/common/timeline/timeline.h"

// A window's own marks. The model's page is there at once, so those of its loading are all at 0.
static const char loading_marks[] =
    "navigationStart fetchStart domainLookupStart domainLookupEnd "
    "connectStart connectEnd requestStart responseStart responseEnd domLoading";
static const char unmodelled_marks[] =
    "domInteractive domContentLoadedEventStart domContentLoadedEventEnd domComplete loadEventStart "
    "loadEventEnd";
static const char unreached_marks[] =
    "unloadEventStart unloadEventEnd redirectStart redirectEnd secureConnectionStart";

static bool is_window_mark(const scope *s, const char *list, const char *name) {
    return entry_first_type(s->engine) == ENTRY_EVENT && word_list_has(list, name);
}

static double read_now(engine *engine) {
    return script_moment_ms(engine, engine_read_clock(engine));
}

static JSValueConst now(scope *s) {
    return number_value(read_now(s->engine));
}

static JSValueConst get_time_origin(scope *s) {
    return number_value(engine_time_origin(s->engine));
}

static JSValueConst copy_detail(scope *s, JSValueConst options) {
    JSValueConst detail = scope_get(s, options, "detail");
    return JS_IsUndefined(detail) ? JS_NULL : message_clone(s, detail, JS_UNDEFINED);
}

static double read_time_stamp(scope *s, JSValueConst value) {
    double time = idl_double(s, value);
    if (time < 0) {
        idl_throw(s, "A time stamp cannot be negative.");
    }
    return time;
}

// ---- Marks

static void fill_in_mark(scope *s, entry *self) {
    JSValueConst name = idl_to_string(s, s->arguments[0]);
    JSValueConst given = idl_option(s, scope_argument(s, 1), "startTime");
    double start = JS_IsUndefined(given) ? read_now(s->engine) : read_time_stamp(s, given);
    const char *text = scope_text(s, name, NULL);
    if (is_window_mark(s, loading_marks, text) || is_window_mark(s, unmodelled_marks, text) ||
        is_window_mark(s, unreached_marks, text)) {
        idl_throw_dom(
            s, "SyntaxError",
            "'%s' is part of the PerformanceTiming interface, and cannot be used as a mark name.",
            text);
    }
    if (!s->failed) {
        entry_fill_in(s, self, "mark", name, start, 0);
        entry_put(s, self, "detail", copy_detail(s, scope_argument(s, 1)));
    }
}

static JSValueConst construct_mark(scope *s) {
    fill_in_mark(s, s->data);
    return JS_UNDEFINED;
}

static const bind_member detail_members[] = {ENTRY_FIELD("detail"), {0}};

const bind_class entry_classes[] = {
    [ENTRY_MARK] = {.name = "PerformanceMark",
                    .parent = &entry_class,
                    .constructor = construct_mark,
                    .required = 1,
                    .members = detail_members},
    [ENTRY_MEASURE] = {.name = "PerformanceMeasure",
                       .parent = &entry_class,
                       .members = detail_members},
};

static JSValueConst mark(scope *s) {
    entry *made = class_new(s, &entry_classes[ENTRY_MARK]);
    fill_in_mark(s, made);
    timeline_add(s, made);
    return value_of(made);
}

// ---- Measures. A time that is not given is NAN.

static double time_of_mark(scope *s, JSValueConst value) {
    if (JS_IsUndefined(value)) {
        return NAN;
    }
    JSValueConst name = idl_to_string(s, value);
    JSValueConst marks = timeline_kept(s, ENTRY_MARK, name);
    const entry *latest = entry_at(s, marks, scope_length(s, marks) - 1);
    if (latest) {
        return latest->start;
    }
    const char *text = scope_text(s, name, NULL);
    if (is_window_mark(s, unmodelled_marks, text)) {
        throw_unmodelled(s, scope_printf(s, "The time of %s", text));
    } else if (is_window_mark(s, unreached_marks, text)) {
        idl_throw_dom(s, "InvalidAccessError", "'%s' is empty: the event has not happened.", text);
    } else if (!is_window_mark(s, loading_marks, text)) {
        idl_throw_dom(s, "SyntaxError",
                      engine_is_web(s->engine) ? "The mark '%s' does not exist."
                                               : "The \"%s\" performance mark has not been set",
                      text);
    }
    return 0;
}

static double time_option(scope *s, JSValueConst options, const char *name) {
    JSValueConst value = scope_get(s, options, name);
    return JS_IsNumber(value) ? read_time_stamp(s, value) : time_of_mark(s, value);
}

static JSValueConst measure(scope *s) {
    JSValueConst name = idl_to_string(s, s->arguments[0]);
    JSValueConst second = scope_argument(s, 1);
    JSValueConst detail = copy_detail(s, second);
    JSValueConst given_duration = scope_get(s, second, "duration");
    double duration = JS_IsUndefined(given_duration) ? NAN : idl_double(s, given_duration);
    double end = time_option(s, second, "end");
    double start = time_option(s, second, "start");
    bool has_bound = !isnan(start) || !isnan(end);
    bool has_options =
        has_bound || !isnan(duration) || (engine_is_web(s->engine) && !JS_IsNull(detail));
    if (!has_options) {
        start = time_of_mark(s, JS_IsObject(second) || JS_IsNull(second) ? JS_UNDEFINED : second);
        end = time_of_mark(s, scope_argument(s, 2));
    } else if (!JS_IsUndefined(scope_argument(s, 2))) {
        idl_throw(s, "With options, no end mark may be given.");
    } else if (!has_bound) {
        idl_throw(s, "The options must have a start or an end.");
    } else if (!isnan(start) && !isnan(end) && !isnan(duration)) {
        idl_throw(s, "The options cannot have all of start, duration and end.");
    }
    if (isnan(end)) {
        end = isnan(duration) ? read_now(s->engine) : start + duration;
    }
    if (isnan(start)) {
        start = isnan(duration) ? 0 : end - duration;
    }
    entry *made =
        entry_create(s, &entry_classes[ENTRY_MEASURE], "measure", name, start, end - start);
    entry_put(s, made, "detail", detail);
    timeline_add(s, made);
    const char *text = scope_text(s, name, NULL);
    if (!s->failed && start >= 0 && end >= start) {
        ll_record_add_measure(page_record(engine_setup(s->engine)->page), text,
                              ll_time_from_ms(start), ll_time_from_ms(end));
    }
    return value_of(made);
}

// ---- The entries that are kept

static JSValueConst clear(scope *s) {
    bool all = JS_IsUndefined(scope_argument(s, 0));
    JSValueConst name = all ? JS_UNDEFINED : idl_to_string(s, s->arguments[0]);
    if (!s->failed) {
        timeline_clear(s, (entry_type)s->magic, name);
    }
    return JS_UNDEFINED;
}

// Long tasks and events are for observers only.
static JSValueConst find(scope *s) {
    static const entry_type listed[] = {ENTRY_FIRST_INPUT, ENTRY_LONG_FRAME, ENTRY_MARK,
                                        ENTRY_MEASURE};
    JSValueConst all = scope_array(s, NO_ARGS);
    bool is_named = s->magic == FIND_BY_NAME && JS_IsString(s->arguments[0]);
    uint32_t total = 0;
    for (size_t type = 0; type < LL_COUNT(listed); type++) {
        JSValueConst kept =
            timeline_kept(s, listed[type], is_named ? s->arguments[0] : JS_UNDEFINED);
        for (uint32_t i = 0, count = scope_length(s, kept); i < count; i++) {
            scope_put_at(s, all, total++, scope_at(s, kept, i));
        }
    }
    return entries_find(s, all);
}

const bind_member performance_members[] = {
    METHOD("now", now),
    GETTER("timeOrigin", get_time_origin),
    METHOD("mark", mark, .required = 1),
    METHOD("measure", measure, .required = 1),
    METHOD("clearMarks", clear, .magic = ENTRY_MARK),
    METHOD("clearMeasures", clear, .magic = ENTRY_MEASURE),
    ENTRY_FINDERS(find),
    {0},
};
