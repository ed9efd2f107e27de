// toLocaleString and its kin, in en-US. QuickJS has no Intl, and tutorials print times with them.
#include <math.h>
#include <string.h>

#include "app/model/script/quickjs/workarounds.h"

int locale_count_unknown(scope *s, int locale_index, int options_followed) {
    JSValueConst locale = scope_argument(s, locale_index);
    JSValueConst options = scope_argument(s, locale_index + 1);
    int unknown = JS_IsString(locale) && !scope_is_string(s, locale, "en-US") &&
                  !scope_is_string(s, locale, "en");
    if (JS_IsObject(options)) {
        JSValueConst keys = scope_keys(s, options, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY);
        int count = (int)scope_length(s, keys);
        unknown += count > options_followed ? count - options_followed : 0;
    }
    return unknown;
}

// ---- Numbers

static double number_option(scope *s, const char *name, double otherwise) {
    JSValueConst value = scope_get(s, scope_argument(s, 1), name);
    return JS_IsUndefined(value) ? otherwise : scope_number(s, value);
}

static void add_number(strbuf *text, double number, size_t least, int most) {
    // Halves round away from zero, where printf would round them to even.
    double magnitude = fabs(number);
    if (most < 10 && magnitude < 1e5) {
        magnitude = nextafter(magnitude, INFINITY);
    }
    char digits[512];
    size_t end = (size_t)snprintf(digits, sizeof digits, "%.*f", most, magnitude);
    size_t whole = strspn(digits, "0123456789");
    while (end > whole + 1 + least && digits[end - 1] == '0') {
        end--;
    }
    for (size_t i = 0; i < whole; i++) {
        strbuf_printf(text, i > 0 && (whole - i) % 3 == 0 ? ",%c" : "%c", digits[i]);
    }
    if (end > whole + 1) {
        strbuf_printf(text, ".%.*s", (int)(end - whole - 1), digits + whole + 1);
    }
}

static JSValueConst format_number(scope *s) {
    double number = scope_number(s, s->self);
    double least = number_option(s, "minimumFractionDigits", 0);
    double most = number_option(s, "maximumFractionDigits", fmax(least, 3));
    JSValueConst style = scope_get(s, scope_argument(s, 1), "style");
    if (s->failed) {
        return JS_UNDEFINED;
    }
    if (!(least >= 0 && least <= most && most <= 100)) {
        return scope_hold(
            s, JS_ThrowRangeError(s->js, "The number of fraction digits is out of range."));
    }
    if (!JS_IsUndefined(scope_argument(s, 0)) || !JS_IsUndefined(style)) {
        engine_note(s->engine, "toLocaleString writes plain numbers in en-US only");
    }
    engine_count(s->engine, COST_LOCAL_FORMAT, 1);
    if (isnan(number)) {
        return scope_string(s, "NaN");
    }
    strbuf text = {0};
    strbuf_add(&text, signbit(number) ? "-" : "");
    if (isinf(number)) {
        strbuf_add(&text, "∞");
    } else {
        add_number(&text, number, (size_t)least, (int)most);
    }
    return scope_string_from(s, &text);
}

// ---- Dates

enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, FIELDS };
enum { WITH_DAY = 1, WITH_TIME = 2 };

// False for an invalid date.
static bool read_fields(scope *s, int fields[FIELDS]) {
    static const char *const getters[FIELDS] = {"getFullYear", "getMonth",   "getDate",
                                                "getHours",    "getMinutes", "getSeconds"};
    for (int i = 0; i < FIELDS; i++) {
        double number = NAN;
        JS_ToFloat64(s->js, &number, kind_call(engine_kinds(s->engine), s->self, getters[i]));
        if (isnan(number)) {
            return false;
        }
        fields[i] = (int)number;
    }
    return true;
}

// Of the options, only `hour12` is followed.
static bool wants_twelve_hours(scope *s) {
    JSValueConst hour12 = scope_get(s, scope_argument(s, 1), "hour12");
    bool wanted = JS_IsUndefined(hour12) || scope_truth(s, hour12);
    if (locale_count_unknown(s, 0, !wanted) > 0 && !s->failed) {
        engine_note(s->engine, "%s writes in en-US only, with no option but hour12",
                    s->member->name);
    }
    return wanted;
}

static JSValueConst format_date(scope *s) {
    if (scope_kind(s, s->self) != KIND_DATE) {
        return scope_hold(s, JS_ThrowTypeError(s->js, "this is not a Date object."));
    }
    engine_count(s->engine, COST_LOCAL_FORMAT, 1);
    bool has_twelve_hours = wants_twelve_hours(s);
    int at[FIELDS];
    if (s->failed || !read_fields(s, at)) {
        return scope_string(s, "Invalid Date");
    }
    strbuf text = {0};
    if (s->magic & WITH_DAY) {
        strbuf_printf(&text, "%d/%d/%d%s", at[MONTH] + 1, at[DAY], at[YEAR],
                      s->magic & WITH_TIME ? ", " : "");
    }
    if (s->magic & WITH_TIME && has_twelve_hours) {
        strbuf_printf(&text, "%d:%02d:%02d %s", (at[HOUR] + 11) % 12 + 1, at[MINUTE], at[SECOND],
                      at[HOUR] < 12 ? "AM" : "PM");
    } else if (s->magic & WITH_TIME) {
        strbuf_printf(&text, "%02d:%02d:%02d", at[HOUR], at[MINUTE], at[SECOND]);
    }
    return scope_string_from(s, &text);
}

void locale_install(scope *s) {
    static const bind_member number[] = {METHOD("toLocaleString", format_number), {0}};
    static const bind_member date[] = {
        METHOD("toLocaleString", format_date, .magic = WITH_DAY | WITH_TIME),
        METHOD("toLocaleDateString", format_date, .magic = WITH_DAY),
        METHOD("toLocaleTimeString", format_date, .magic = WITH_TIME),
        {0},
    };
    define_hidden_members(s, prototype_of_global(s, "Date"), date);
    define_hidden_members(s, prototype_of_global(s, "Number"), number);
    wrap_method(s, prototype_of_global(s, "String"), "localeCompare", locale_compare);
}
