// The console, and values as text, exactly as Node's util.inspect and util.format write them.
#pragma once

#include "app/model/script/bind/class.h"

// The name of the registered symbol under which an object describes itself.
#define INSPECT_CUSTOM "nodejs.util.inspect.custom"

typedef enum { GETTERS_NONE, GETTERS_ALL, GETTERS_READ_ONLY, GETTERS_WRITABLE } inspect_getters;

// Limits may be INFINITY.
typedef struct {
    double depth;
    double max_array_length;
    double max_string_length;
    double break_length;
    double compact; // how many inner levels may share a line
    bool dense;     // `compact: true`, the old style
    bool show_hidden;
    bool colors;
    bool custom; // objects may describe themselves
    bool sorted;
    bool numeric_separator;
    inspect_getters getters;
} inspect_options;

// Makes the global `console`, the same in a page, a worker and Node.
void console_install(scope *s);

// The engine's own, which a script may change.
inspect_options *inspect_defaults(const scope *s);
// Overrides the options that the object names. Anything but an object changes nothing.
void inspect_read_options(scope *s, JSValueConst object, inspect_options *options);
JSValueConst inspect_options_object(scope *s, const inspect_options *options);
// util.inspect itself.
JSValueConst inspect_function(scope *s);

// These append to `out`. NULL options are the defaults.
void inspect_value(scope *s, strbuf *out, JSValueConst value, const inspect_options *options);
// What console.log makes of its arguments.
void inspect_format(scope *s, strbuf *out, int count, JSValueConst *arguments,
                    const inspect_options *options);
// The grid of console.table. `columns` is an array of keys, or undefined.
void inspect_table(scope *s, strbuf *out, JSValueConst data, JSValueConst columns);
// The first `shown` bytes in hexadecimal, and how many more there are.
void inspect_bytes(strbuf *out, const uint8_t *bytes, size_t size, size_t shown);
// inspect_value(), in a text that the scope owns.
const char *scope_inspect(scope *s, JSValueConst value, const inspect_options *options);

// A row that tells the console how to show an object, and what such a method returns: the name of
// the object's class, and then `content`.
#define SHOW(call) METHOD("@@" INSPECT_CUSTOM, call)
JSValueConst show_as(scope *s, JSValueConst content);
// For a class that lists the members to be `shown`.
extern const bind_member show_members[];
