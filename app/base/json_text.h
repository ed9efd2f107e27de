// Picks values out of JSON without building it. Traces and source maps are tens of megabytes of
// which little is wanted, and jansson takes twenty times as long to build all of that. Only quotes
// and brackets are followed in what is skipped.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// The text of one value. A zeroed one stands for a value that is missing.
typedef struct {
    const char *start;
    size_t length;
} json_text;

// As jansson's.
enum { JSON_TEXT_DEPTH = 2048 };

const char *json_text_skip_space(const char *at, const char *end);
// Where the value at `at` ends. NULL if that is past `end`, or if it nests deeper than `depth`.
const char *json_text_skip(const char *at, const char *end, size_t depth);

// Walks an object or an array. Afterwards, `closed` says whether its closing bracket was reached.
typedef struct {
    const char *at, *end;
    bool closed;
    json_text key; // of an object's member, with its quotes
    json_text value;
} json_cursor;

// The text may go on past the end of the object or array. Any other value has no members or items.
json_cursor json_members(json_text object);
json_cursor json_items(json_text array);
bool json_next_member(json_cursor *cursor);
bool json_next_item(json_cursor *cursor);

json_text json_member(json_text object, const char *key);

// Whether it is that string, written without escapes.
static inline bool json_text_is(json_text text, const char *string) {
    size_t length = strlen(string);
    return text.length == length + 2 && text.start[0] == '"' &&
           memcmp(text.start + 1, string, length) == 0;
}

static inline bool json_text_is_true(json_text text) {
    return text.length > 0 && text.start[0] == 't';
}

static inline bool json_text_is_false(json_text text) {
    return text.length > 0 && text.start[0] == 'f';
}

// Within ±4e15, and 0 for anything but a number, quoted or not. The value must be a member or an
// item.
double json_text_number(json_text text);
// Valid UTF-8 for the caller to free; "" for anything but a well-formed string.
char *json_text_string(json_text text);
