// Reads an action and its argument, or says what is wrong with them.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/session/cues/action.h"
#include "loop/memory.h"

#define LONGEST_TIME_MS (24 * 3600e3)

static const char BLANKS[] = " \t";

// Plain decimals only: strtod() alone would take "nan", "0x10" and "1e99".
static size_t read_decimal(const char *text, size_t length, double *value) {
    char digits[32] = "";
    size_t count = strspn(text, "0123456789.");
    count = count < length ? count : length;
    if (count >= sizeof digits) {
        return 0;
    }
    char *end = NULL;
    *value = strtod(memcpy(digits, text, count), &end);
    return end == digits + count ? count : 0;
}

const char *time_parse(const char *text, size_t length, ll_time *time) {
    static const struct {
        const char *name;
        double ms;
    } units[] = {{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"min", 60e3}, {"h", 3600e3}};
    double value = 0;
    size_t used = read_decimal(text, length, &value);
    double unit = used == length && value == 0 ? 1 : 0;
    size_t unit_start = used + (used < length && text[used] == ' ');
    for (size_t i = 0; i < LL_COUNT(units); i++) {
        if (strlen(units[i].name) == length - unit_start &&
            strncasecmp(text + unit_start, units[i].name, length - unit_start) == 0) {
            unit = units[i].ms;
        }
    }
    if (used == 0 || unit == 0) {
        return "a time needs a number and a unit, as in 250ms, 1.5s or 2m";
    }
    if (value * unit > LONGEST_TIME_MS) {
        return "a time can be 24h at most";
    }
    *time = ll_time_from_ms(value * unit);
    return NULL;
}

static bool read_ordinal(const char **text, uint32_t *number) {
    size_t digits = strspn(*text, "0123456789");
    *number = digits > 0 && digits <= 9 ? (uint32_t)strtoul(*text, NULL, 10) : 0;
    *text += digits + strspn(*text + digits, BLANKS);
    return *number > 0;
}

bool number_range_next(const char **text, number_range *range) {
    const char *at = *text;
    if (!read_ordinal(&at, &range->first)) {
        return false;
    }
    range->last = range->first;
    if (*at == '-' || strncmp(at, "..", 2) == 0) {
        at += strspn(at, "-. ");
        if (!read_ordinal(&at, &range->last) || range->last < range->first) {
            return false;
        }
    }
    *text = at + strspn(at, ", ");
    return true;
}

static char *bind_time(action *bound) {
    const action_row *row = bound->row;
    const char *wrong = time_parse(bound->text, strlen(bound->text), &bound->time);
    if (wrong) {
        return ll_strdup(wrong);
    }
    bool fits =
        bound->time >= ll_time_from_ms(row->least) && bound->time <= ll_time_from_ms(row->most);
    return fits ? NULL : ll_format("it must be from %gms to %gs", row->least, row->most / 1000);
}

static char *bind_number(action *bound) {
    const action_row *row = bound->row;
    size_t length = strlen(bound->text);
    bool whole = row->argument == ARGUMENT_WHOLE;
    bool fits = read_decimal(bound->text, length, &bound->number) == length &&
                bound->number >= row->least && bound->number <= row->most &&
                (!whole || bound->number == floor(bound->number));
    return fits ? NULL
                : ll_format("it must be a %snumber from %.10g to %.10g", whole ? "whole " : "",
                            row->least, row->most);
}

static char *bind_choice(action *bound) {
    for (size_t i = 0; action_choice(bound->row, i); i++) {
        if (strcasecmp(action_choice(bound->row, i), bound->text) == 0) {
            bound->choice = (int)i;
            return NULL;
        }
    }
    char *synopsis = action_synopsis(bound->row);
    char *error = ll_format("the choices are %s", synopsis);
    free(synopsis);
    return error;
}

static char *bind_argument(action *bound) {
    switch (bound->row->argument) {
    case ARGUMENT_NONE:
        return ll_strdup("it takes no value");
    case ARGUMENT_TIME:
        return bind_time(bound);
    case ARGUMENT_CHOICE:
        return bind_choice(bound);
    case ARGUMENT_TEXT: {
        const char *wrong = bound->row->check ? bound->row->check(bound->text) : NULL;
        return ll_strdup_or_null(wrong);
    }
    default:
        return bind_number(bound);
    }
}

char *action_bind(const action_row *row, const char *argument, action *bound) {
    *bound = (action){.row = row, .text = argument && *argument ? argument : NULL};
    if (!bound->text && (row->argument == ARGUMENT_NONE || row->flags & ACTION_OPTIONAL)) {
        return NULL;
    }
    char *detail = bound->text ? bind_argument(bound) : action_synopsis(row);
    char *error = NULL;
    if (detail) {
        error = bound->text ? ll_format("%s cannot be \"%.60s\": %s", row->name, argument, detail)
                            : ll_format("%s needs a value: %s", row->name, detail);
    }
    free(detail);
    return error;
}

char *action_parse(const char *text, action *parsed) {
    text += strspn(text, BLANKS);
    size_t length = strcspn(text, "= \t");
    char *name = ll_strndup(text, length);
    const action_row *row = action_named(name);
    free(name);
    if (!row) {
        return ll_format("there is no action \"%.*s\"; looplab --help lists them",
                         length < 60 ? (int)length : 60, text);
    }
    // Spaces may stand around the equals sign, or for it. One space alone is the space key.
    const char *argument = text + length + strspn(text + length, BLANKS);
    argument += *argument == '=';
    argument += strcmp(argument, " ") == 0 ? 0 : strspn(argument, BLANKS);
    return action_bind(row, argument, parsed);
}
