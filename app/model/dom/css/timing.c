// Reads and writes the `transition` properties. They stay text until a value changes.
#include "app/model/dom/css/timing.h"

#include <ctype.h>
#include <string.h>

#include "app/model/dom/css/property.h"

static const char *const initial_items[TIMING_LISTS] = {"all", "0s", "ease", "0s"};

static css_span list_or_initial(const char *list, int which) {
    return css_span_of(list && strcmp(list, "initial") != 0 ? list : initial_items[which]);
}

bool css_parse_time(css_span span, double *ms, css_writer *out) {
    float number = 0;
    css_span unit;
    if (!css_parse_dimension(span, &number, &unit) || !css_span_among(unit, "s ms")) {
        return false;
    }
    // To the microsecond, so that 0.3s reads back as 0.3.
    *ms = round((double)number * (unit.length == 1 ? 1e6 : 1e3)) / 1e3;
    css_write(out, "%g%s", number, unit.length == 1 ? "s" : "ms");
    return true;
}

static bool parse_name(css_span span, css_writer *out) {
    for (size_t i = 0; i < span.length; i++) {
        int c = (unsigned char)span.start[i];
        bool starts_number = i == 0 || (i == 1 && span.start[0] == '-');
        if (!isalpha(c) && c != '-' && c != '_' && (!isdigit(c) || starts_number)) {
            return false;
        }
        css_write_text(out, (char[]){(char)(span.start[0] == '-' ? c : tolower(c)), '\0'});
    }
    return span.length > 0 && !css_span_among(span, "inherit initial unset allow-discrete");
}

static bool parse_item(int which, css_span item, css_writer *out) {
    css_easing easing;
    double ms = 0;
    switch (which) {
    case TIMING_PROPERTY:
        return parse_name(item, out);
    case TIMING_EASING:
        return css_parse_easing(item, &easing, out);
    default:
        return css_parse_time(item, &ms, out) && (ms >= 0 || which == TIMING_DELAY);
    }
}

bool css_parse_timing_list(css_property property, css_span text, css_writer *out) {
    bool valid = text.length > 0 && text.start[text.length - 1] != ',';
    css_span rest = text;
    for (css_span item; valid && (item = css_take(&rest, ",")).length > 0;) {
        css_write_text(out, item.start > text.start ? ", " : "");
        valid = parse_item((int)property - CSS_TRANSITION_PROPERTY, item, out) &&
                (!css_span_is(item, "none") || item.length == text.length);
    }
    return valid;
}

void css_write_computed_timing_list(css_property property, css_timing_list list, css_writer *out) {
    css_span rest = list_or_initial(list, (int)property - CSS_TRANSITION_PROPERTY);
    for (css_span item; (item = css_take(&rest, ",")).length > 0;) {
        double ms = 0;
        if (css_parse_time(item, &ms, NULL)) {
            css_write(out, "%gs", ms / 1000);
        } else {
            css_write_span(out, item);
        }
        css_write_text(out, rest.length > 0 ? ", " : "");
    }
}

// Goes through the lists side by side. The list of properties leads, and shorter ones repeat.
typedef struct {
    const char *const *lists;
    css_span rests[TIMING_LISTS], items[TIMING_LISTS];
    size_t rows;
} row_reader;

static bool next_row(row_reader *reader) {
    if (reader->rows++ > 0 && reader->rests[TIMING_PROPERTY].length == 0) {
        return false;
    }
    for (int which = 0; which < TIMING_LISTS; which++) {
        if (reader->rests[which].length == 0) {
            reader->rests[which] = list_or_initial(reader->lists[which], which);
        }
        reader->items[which] = css_take(&reader->rests[which], ",");
    }
    return true;
}

static bool covers(css_span name, css_property property) {
    name = css_unprefixed(name);
    if (css_span_is(name, "all") || css_span_is(name, css_properties[property].name)) {
        return true;
    }
    const css_shorthand *shorthand = css_find_shorthand(name);
    for (size_t i = 0; shorthand && i < shorthand->count; i++) {
        if (shorthand->longhands[i] == property) {
            return true;
        }
    }
    return false;
}

bool css_find_timing(const css_timing_list lists[TIMING_LISTS], css_property property,
                     css_timing *timing) {
    bool found = false;
    for (row_reader reader = {.lists = lists}; next_row(&reader);) {
        if (covers(reader.items[TIMING_PROPERTY], property)) {
            found = css_parse_time(reader.items[TIMING_DURATION], &timing->duration, NULL) &&
                    css_parse_time(reader.items[TIMING_DELAY], &timing->delay, NULL) &&
                    css_parse_easing(reader.items[TIMING_EASING], &timing->easing, NULL);
        }
    }
    return found;
}

// Each word goes to the first place that takes it. Any word could name a property, so that is last.
static bool assign_words(css_span rest, css_span items[TIMING_LISTS]) {
    for (css_span word; (word = css_take(&rest, DOM_SPACE)).length > 0;) {
        int turn = 1;
        while (turn <= TIMING_LISTS && (items[turn % TIMING_LISTS].length > 0 ||
                                        !parse_item(turn % TIMING_LISTS, word, NULL))) {
            turn++;
        }
        if (turn > TIMING_LISTS) {
            return false;
        }
        items[turn % TIMING_LISTS] = word;
    }
    return true;
}

css_outcome css_expand_transition(const css_shorthand *shorthand, css_span text,
                                  css_expansion *into) {
    css_span lists[TIMING_LISTS];
    css_writer *out = &into->composed;
    bool valid = text.start[text.length - 1] != ',';
    css_write_begin(out);
    for (int which = 0; which < TIMING_LISTS && valid; which++) {
        size_t start = out->length;
        for (css_span rest = text, row; valid && (row = css_take(&rest, ",")).length > 0;) {
            css_span items[TIMING_LISTS] = {{0}};
            valid = assign_words(row, items);
            css_span item = items[which].length > 0 ? items[which] : list_or_initial(NULL, which);
            css_write(out, "%s%.*s", out->length > start ? "," : "", (int)item.length, item.start);
        }
        lists[which] = (css_span){out->text + start, out->length - start};
        valid = valid && css_parse_timing_list(shorthand->longhands[which], lists[which], NULL);
    }
    if (!valid || out->overflowed) {
        bool possible = out->overflowed || css_may_be_valid(shorthand->longhands[0], text);
        return possible ? CSS_COSMETIC : CSS_IGNORED;
    }
    memcpy(into->texts, lists, sizeof lists);
    return CSS_APPLIED;
}

void css_write_transition(css_writer *out, const char *const lists[TIMING_LISTS]) {
    for (row_reader reader = {.lists = lists}; next_row(&reader);) {
        css_write_text(out, reader.rows > 1 ? ", " : "");
        size_t start = out->length;
        for (int which = 0; which < TIMING_LISTS; which++) {
            css_span item = reader.items[which];
            // A delay alone would be taken for the duration.
            css_span delay = reader.items[TIMING_DELAY];
            bool needed = which == TIMING_DURATION && !css_span_is(delay, "0s");
            if (needed || !css_span_is(item, initial_items[which])) {
                css_write(out, "%s%.*s", out->length > start ? " " : "", (int)item.length,
                          item.start);
            }
        }
        css_write_text(out, out->length > start ? "" : "all");
    }
}
