// toLocaleString and its kin, in en-US. QuickJS has no Intl, and tutorials print times with them.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/internal.h"
#include "app/model/script/engine/language/language.h"

int locale_count_unknown(const bind_call *call, int locale_index, int options_followed) {
    JSValueConst locale = bind_argument(call, locale_index);
    JSValueConst options = bind_argument(call, locale_index + 1);
    char *name = JS_IsString(locale) ? bind_string(call->js, locale) : NULL;
    bool is_other = name && strcmp(name, "en-US") != 0 && strcmp(name, "en") != 0;
    free(name);
    JSValue keys = JS_IsObject(options) ? JS_Call(call->js, call->engine->builtins[BUILTIN_KEYS],
                                                  JS_UNDEFINED, 1, &options)
                                        : JS_UNDEFINED;
    int count = (int)bind_length(call->js, keys);
    JS_FreeValue(call->js, keys);
    return JS_IsException(keys)
               ? -1
               : is_other + (count > options_followed ? count - options_followed : 0);
}

// ---- Numbers

static bool read_digits(const bind_call *call, double *least, double *most) {
    JSValueConst options = bind_argument(call, 1);
    *least = 0;
    *most = NAN;
    if (!bind_number_option(call->js, options, "minimumFractionDigits", least) ||
        !bind_number_option(call->js, options, "maximumFractionDigits", most)) {
        return false;
    }
    *most = isnan(*most) ? fmax(*least, 3) : *most;
    if (!(*least >= 0 && *least <= *most && *most <= 100)) {
        JS_ThrowRangeError(call->js, "The number of fraction digits is out of range.");
        return false;
    }
    JSValue style = bind_option(call->js, options, "style");
    if (!JS_IsUndefined(bind_argument(call, 0)) || !JS_IsUndefined(style)) {
        engine_note(call->engine, "toLocaleString writes plain numbers in en-US only");
    }
    JS_FreeValue(call->js, style);
    return !JS_IsException(style);
}

JSValue locale_number(const bind_call *call) {
    double number = 0;
    double least = 0;
    double most = 0;
    if (JS_ToFloat64(call->js, &number, call->self) < 0 || !read_digits(call, &least, &most)) {
        return JS_EXCEPTION;
    }
    if (!isfinite(number)) {
        return JS_NewString(call->js, isnan(number) ? "NaN" : number < 0 ? "-∞" : "∞");
    }
    // Halves round away from zero, where printf would round them to even.
    char digits[512];
    double nudged =
        most < 10 && fabs(number) < 1e5 ? nextafter(fabs(number), INFINITY) : fabs(number);
    size_t end = (size_t)snprintf(digits, sizeof digits, "%.*f", (int)most, nudged);
    size_t whole = strspn(digits, "0123456789");
    while (end > whole + 1 + (size_t)least && digits[end - 1] == '0') {
        end--;
    }
    strbuf text = {0};
    strbuf_add(&text, signbit(number) ? "-" : "");
    for (size_t i = 0; i < whole; i++) {
        strbuf_printf(&text, i > 0 && (whole - i) % 3 == 0 ? ",%c" : "%c", digits[i]);
    }
    if (end > whole + 1) {
        strbuf_printf(&text, ".%.*s", (int)(end - whole - 1), digits + whole + 1);
    }
    return inspect_result(call->js, &text, true);
}

// ---- Dates

enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, FIELDS };

// False for an invalid date.
static bool read_fields(const bind_call *call, int fields[FIELDS]) {
    static const char *const getters[FIELDS] = {"getFullYear", "getMonth",   "getDate",
                                                "getHours",    "getMinutes", "getSeconds"};
    for (int i = 0; i < FIELDS; i++) {
        double number = NAN;
        JS_ToFloat64(call->js, &number,
                     kind_call(engine_kinds(call->engine), call->self, getters[i]));
        if (isnan(number)) {
            return false;
        }
        fields[i] = (int)number;
    }
    return true;
}

// Of the options, only `hour12` is followed. False with an exception.
static bool read_clock_style(const bind_call *call, bool *has_twelve_hours) {
    *has_twelve_hours = true;
    int others = bind_bool_option(call->js, bind_argument(call, 1), "hour12", has_twelve_hours)
                     ? locale_count_unknown(call, 0, !*has_twelve_hours)
                     : -1;
    if (others > 0) {
        engine_note(call->engine, "%s writes in en-US only, with no option but hour12",
                    call->member->name);
    }
    return others >= 0;
}

JSValue locale_date(const bind_call *call) {
    int at[FIELDS];
    bool has_twelve_hours = true;
    if (kind_of(engine_kinds(call->engine), call->self) != KIND_DATE) {
        return JS_ThrowTypeError(call->js, "this is not a Date object.");
    }
    if (!read_clock_style(call, &has_twelve_hours)) {
        return JS_EXCEPTION;
    }
    if (!read_fields(call, at)) {
        return JS_NewString(call->js, "Invalid Date");
    }
    strbuf text = {0};
    if (call->magic & LOCALE_DAY) {
        strbuf_printf(&text, "%d/%d/%d%s", at[MONTH] + 1, at[DAY], at[YEAR],
                      call->magic & LOCALE_TIME ? ", " : "");
    }
    if (call->magic & LOCALE_TIME && has_twelve_hours) {
        strbuf_printf(&text, "%d:%02d:%02d %s", (at[HOUR] + 11) % 12 + 1, at[MINUTE], at[SECOND],
                      at[HOUR] < 12 ? "AM" : "PM");
    } else if (call->magic & LOCALE_TIME) {
        strbuf_printf(&text, "%02d:%02d:%02d", at[HOUR], at[MINUTE], at[SECOND]);
    }
    return inspect_result(call->js, &text, true);
}
