// Values as text, exactly as Node's util.inspect and util.format write them.
// A function that returns false has left an exception pending, from a getter or the like.
#pragma once

#include "app/base/strbuf.h"
#include "app/model/script/console/kind.h"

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

// One for each context, destroyed before it.
typedef struct {
    JSContext *ctx;
    kinds *kinds;
    inspect_options defaults;
    JSValue function; // util.inspect, which objects that describe themselves are handed
    JSAtom custom, tag, constructor, name; // looked up on first use
} inspector;

// `function` is taken over. It should call inspect_from_script().
inspector *inspector_create(JSContext *ctx, JSValue function);
void inspector_destroy(inspector *self);

// Overrides the options that the object names. Anything but an object changes nothing.
bool inspect_read_options(inspector *self, JSValueConst object, inspect_options *options);
JSValue inspect_options_object(inspector *self, const inspect_options *options);

// These append to `out`. NULL options are the defaults.
bool inspect_value(inspector *self, strbuf *out, JSValueConst value,
                   const inspect_options *options);
// What console.log makes of its arguments.
bool inspect_format(inspector *self, strbuf *out, int argc, JSValueConst *argv,
                    const inspect_options *options);
// The grid of console.table. `columns` is an array of keys, or undefined.
bool inspect_table(inspector *self, strbuf *out, JSValueConst data, JSValueConst columns);
// The first `shown` bytes in hexadecimal, and how many more there are.
void inspect_bytes(strbuf *out, const uint8_t *bytes, size_t size, size_t shown);
// String(value).
bool inspect_string_of(JSContext *ctx, strbuf *out, JSValueConst value);

// util.inspect(value, options), and its older form with four arguments.
JSValue inspect_from_script(inspector *self, int argc, JSValueConst *argv);
// Frees the text. With `ok` false, the result is the pending exception.
JSValue inspect_result(JSContext *ctx, strbuf *text, bool ok);
