// Buffer: a Uint8Array that knows encodings.
#include <math.h>
#include <string.h>

#include "app/model/script/node/modules/bytes.h"
#include "app/model/script/node/modules/modules.h"

enum { INSPECT_MAX_BYTES = 50 };

JSValueConst buffer_constructor(scope *s) {
    JSValue *built = engine_slot(s->engine, &buffer_class);
    if (JS_IsUndefined(*built)) {
        modules_get(s, "buffer");
        scope_store(s, built, s->failed ? JS_UNDEFINED : class_constructor(s, &buffer_class));
    }
    return *built;
}

static JSValueConst new_buffer(scope *s, JSValueConst from, JSValueConst offset,
                               JSValueConst length) {
    JSValueConst target = buffer_constructor(s);
    JSValueConst parent = engine_builtin(s->engine, BUILTIN_UINT8_ARRAY);
    return s->failed ? JS_UNDEFINED
                     : scope_hold(s, JS_CallConstructor2(s->js, parent, target,
                                                         ARGS(from, offset, length)));
}

JSValueConst buffer_allocate(scope *s, size_t length, bytes *room) {
    JSValueConst buffer = new_buffer(s, number_value((double)length), JS_UNDEFINED, JS_UNDEFINED);
    if (room) {
        room->data = idl_bytes(s, buffer, &room->length);
    }
    return buffer;
}

JSValueConst buffer_copy_of(scope *s, const void *data, size_t length) {
    bytes room;
    JSValueConst buffer = buffer_allocate(s, length, &room);
    if (room.length > 0) {
        memcpy(room.data, data, room.length);
    }
    return buffer;
}

JSValueConst buffer_or_string(scope *s, bytes from, encoding kind) {
    return kind == ENCODING_NONE ? buffer_copy_of(s, from.data, from.length)
                                 : bytes_to_string(s, from, kind);
}

static bytes view_of(scope *s, JSValueConst value, const char *name) {
    if (scope_kind(s, value) != KIND_TYPED_ARRAY) {
        throw_type_error(s, name, "an instance of Buffer or Uint8Array", value);
    }
    bytes view;
    view.data = idl_bytes(s, value, &view.length);
    return view;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Offsets are read before the bytes are, since reading one may run script.
static size_t offset_argument(scope *s, int index, double otherwise) {
    return (size_t)scope_clamp(s, scope_argument(s, index), 0, INT32_MAX, otherwise);
}

// The same, for a method that refuses what lies outside 0 to `most`.
static size_t checked_offset(scope *s, int index, const char *name, double most, double otherwise) {
    return (size_t)optional_integer(s, scope_argument(s, index), name, 0, most, otherwise);
}

static bytes part_of(bytes whole, size_t start, size_t end) {
    end = smaller(end, whole.length);
    start = smaller(start, end);
    return (bytes){whole.data + start, end - start};
}

JSValueConst buffer_concat(scope *s, JSValueConst list, JSValueConst length) {
    if (scope_kind(s, list) != KIND_ARRAY) {
        return throw_type_error(s, "list", "an instance of Array", list);
    }
    uint32_t count = scope_length(s, list);
    size_t total = 0;
    size_t mark = s->held_count;
    for (uint32_t i = 0; i < count && !s->failed; i++) {
        total += view_of(s, scope_at(s, list, i), "list").length;
        scope_rewind(s, mark);
    }
    bytes room;
    total = (size_t)optional_integer(s, length, "length", 0, UINT32_MAX, (double)total);
    JSValueConst buffer = buffer_allocate(s, total, &room);
    mark = s->held_count;
    for (uint32_t i = 0; i < count && !s->failed; i++) {
        bytes piece = part_of(view_of(s, scope_at(s, list, i), "list"), 0, room.length);
        memcpy(room.data, piece.data, piece.length);
        room = part_of(room, piece.length, room.length);
        scope_rewind(s, mark);
    }
    return buffer;
}

static JSValueConst concat(scope *s) {
    return buffer_concat(s, scope_argument(s, 0), scope_argument(s, 1));
}

static JSValueConst from(scope *s) {
    JSValueConst value = scope_argument(s, 0);
    value_kind kind = scope_kind(s, value);
    if (kind == KIND_ARRAY_BUFFER) {
        return new_buffer(s, value, scope_argument(s, 1), scope_argument(s, 2));
    }
    if (kind == KIND_BOXED) {
        value = scope_invoke(s, value, "valueOf", NO_ARGS);
    }
    if (JS_IsString(value)) {
        JSValueConst name = JS_IsString(scope_argument(s, 1)) ? scope_argument(s, 1) : JS_UNDEFINED;
        bytes encoded = bytes_of(s, value, encoding_expect(s, name), "string");
        return buffer_copy_of(s, encoded.data, encoded.length);
    }
    if (scope_is_string(s, scope_get(s, value, "type"), "Buffer")) {
        value = scope_get(s, value, "data");
    }
    if (!bytes_are(s, value) && JS_IsUndefined(scope_get(s, value, "length"))) {
        return throw_type_error(
            s, "value", "of type string or an instance of Buffer, ArrayBuffer, or Array", value);
    }
    return new_buffer(s, value, scope_argument(s, 1), scope_argument(s, 2));
}

// A string, a byte or a view, as bytes that no script can change.
static bytes pattern_of(scope *s, JSValueConst value, JSValueConst encoding_name) {
    if (JS_IsString(value)) {
        return bytes_of(s, value, encoding_expect(s, encoding_name), "value");
    }
    uint8_t byte = 0;
    bytes given = {&byte, 1};
    if (bytes_are(s, value)) {
        given = bytes_of(s, value, encoding_expect(s, encoding_name), "value");
    } else {
        byte = (uint8_t)idl_long(s, value);
    }
    uint8_t *copy = scope_own(s, ll_alloc(given.length + 1, 1));
    return (bytes){memcpy(copy, given.data, given.length), given.length};
}

static void fill_with(scope *s, JSValueConst buffer, bytes pattern, size_t start, size_t end) {
    bytes room = part_of(view_of(s, buffer, "buffer"), start, end);
    size_t filled = smaller(pattern.length, room.length);
    memcpy(room.data, pattern.data, filled);
    for (; filled > 0 && filled < room.length; filled *= 2) {
        memcpy(room.data + filled, room.data, smaller(filled, room.length - filled));
    }
    if (filled == 0 && !s->failed) {
        memset(room.data, 0, room.length);
    }
}

// An encoding may stand in the place of any of the offsets that come before it.
static JSValueConst trailing_encoding(scope *s) {
    bool has_one = s->count > 1 && JS_IsString(s->arguments[s->count - 1]);
    return has_one ? s->arguments[--s->count] : JS_UNDEFINED;
}

static JSValueConst fill(scope *s) {
    bytes pattern = pattern_of(s, scope_argument(s, 0), trailing_encoding(s));
    double length = scope_length(s, s->self);
    size_t start = checked_offset(s, 1, "offset", INT32_MAX, 0);
    if (pattern.length == 0 && scope_truth(s, scope_argument(s, 0))) {
        throw_error(s, TYPE_ERROR, "ERR_INVALID_ARG_VALUE", "The argument 'value' is invalid");
    }
    fill_with(s, s->self, pattern, start, checked_offset(s, 2, "end", length, length));
    return s->self;
}

static JSValueConst allocate(scope *s) {
    JSValueConst size = scope_argument(s, 0);
    size = JS_IsNumber(size) ? number_value(trunc(scope_number(s, size))) : size;
    JSValueConst buffer =
        buffer_allocate(s, (size_t)expect_integer(s, size, "size", 0, 0x1p53 - 1), NULL);
    if (!JS_IsUndefined(scope_argument(s, 1))) {
        fill_with(s, buffer, pattern_of(s, scope_argument(s, 1), scope_argument(s, 2)), 0,
                  SIZE_MAX);
    }
    return buffer;
}

static JSValueConst construct(scope *s) {
    return JS_IsNumber(scope_argument(s, 0)) ? allocate(s) : from(s);
}

static JSValueConst byte_length(scope *s) {
    encoding kind = encoding_find(s, scope_argument(s, 1));
    return number_value((double)bytes_of(s, scope_argument(s, 0), kind, "string").length);
}

static JSValueConst is_buffer(scope *s) {
    return bool_value(
        scope_is_instance(s, scope_argument(s, 0), class_constructor(s, &buffer_class)));
}

static JSValueConst is_encoding(scope *s) {
    return bool_value(encoding_find(s, scope_argument(s, 0)) != ENCODING_NONE);
}

static JSValueConst to_string(scope *s) {
    encoding kind = encoding_expect(s, scope_argument(s, 0));
    size_t start = offset_argument(s, 1, 0);
    size_t end = offset_argument(s, 2, INT32_MAX);
    return bytes_to_string(s, part_of(view_of(s, s->self, "this"), start, end), kind);
}

static JSValueConst to_json(scope *s) {
    JSValueConst json = scope_object(s);
    scope_put(s, json, "type", scope_string(s, "Buffer"));
    scope_put(s, json, "data", scope_invoke(s, scope_global(s, "Array"), "from", ARGS(s->self)));
    return json;
}

static JSValueConst describe(scope *s) {
    bytes self = view_of(s, s->self, "this");
    strbuf text = {0};
    strbuf_add(&text, "<Buffer ");
    inspect_bytes(&text, self.data, self.length, INSPECT_MAX_BYTES);
    strbuf_add(&text, ">");
    return scope_string_from(s, &text);
}

static JSValueConst slice(scope *s) {
    return scope_invoke(s, s->self, "subarray", REST(s, 0));
}

enum { COMPARE_TWO, COMPARE_WITH_SELF, EQUALS };

static JSValueConst compare(scope *s) {
    bool has_two = s->magic == COMPARE_TWO;
    if (s->magic == COMPARE_WITH_SELF && s->count > 1) {
        throw_unmodelled(s, "Buffer.compare with offsets");
    }
    bytes a = view_of(s, has_two ? scope_argument(s, 0) : s->self, "buf1");
    bytes b = view_of(s, scope_argument(s, has_two), has_two ? "buf2" : "otherBuffer");
    int order = memcmp(a.data, b.data, smaller(a.length, b.length));
    if (order == 0) {
        order = LL_COMPARE(a.length, b.length);
    }
    return s->magic == EQUALS ? bool_value(order == 0) : number_value(LL_COMPARE(order, 0));
}

static JSValueConst move_bytes(bytes to, bytes from_bytes) {
    size_t count = smaller(to.length, from_bytes.length);
    memmove(to.data, from_bytes.data, count);
    return number_value((double)count);
}

static JSValueConst copy(scope *s) {
    size_t to = checked_offset(s, 1, "targetStart", 0x1p53, 0);
    size_t start = checked_offset(s, 2, "sourceStart", scope_length(s, s->self), 0);
    size_t end = checked_offset(s, 3, "sourceEnd", 0x1p53, INT32_MAX);
    bytes target = part_of(view_of(s, scope_argument(s, 0), "target"), to, SIZE_MAX);
    return move_bytes(target, part_of(view_of(s, s->self, "source"), start, end));
}

static JSValueConst write_text(scope *s) {
    expect_string(s, scope_argument(s, 0), "string");
    JSValueConst name = trailing_encoding(s);
    bytes encoded = pattern_of(s, scope_argument(s, 0), name);
    encoding kind = encoding_expect(s, name);
    double length = scope_length(s, s->self);
    size_t start = checked_offset(s, 1, "offset", length, 0);
    size_t end = start + checked_offset(s, 2, "length", length, length);
    bytes room = part_of(view_of(s, s->self, "this"), start, end);
    bytes text = part_of(encoded, 0, room.length);
    if (kind <= ENCODING_UTF8) {
        text.length -= bytes_incomplete_tail(text, ENCODING_UTF8);
    } else if (kind == ENCODING_UTF16) {
        text.length -= text.length % 2;
    }
    return move_bytes(room, text);
}

static JSValueConst index_of(scope *s) {
    JSValueConst value = scope_argument(s, 0);
    if (!JS_IsNumber(value) && !JS_IsString(value)) {
        view_of(s, value, "value");
    }
    bytes wanted = pattern_of(s, scope_argument(s, 0), trailing_encoding(s));
    double offset = scope_clamp(s, scope_argument(s, 1), INT32_MIN, INT32_MAX, 0);
    bytes self = view_of(s, s->self, "this");
    offset = offset < 0 ? fmax(offset + (double)self.length, 0) : offset;
    bytes rest = part_of(self, (size_t)offset, SIZE_MAX);
    const uint8_t *found = memmem(rest.data, rest.length, wanted.data, wanted.length);
    if (s->magic) {
        return bool_value(found);
    }
    return number_value(found ? (double)(found - self.data) : -1);
}

// ---- Numbers

typedef enum { NUMBER_UNSIGNED, NUMBER_SIGNED, NUMBER_FLOAT } number_kind;

typedef struct {
    const char *name;
    number_kind kind;
    int size;
} number_type;

static const number_type number_types[] = {
    {"UInt8", NUMBER_UNSIGNED, 1},     {"Uint8", NUMBER_UNSIGNED, 1},
    {"Int8", NUMBER_SIGNED, 1},        {"UInt16", NUMBER_UNSIGNED, 2},
    {"Uint16", NUMBER_UNSIGNED, 2},    {"Int16", NUMBER_SIGNED, 2},
    {"UInt32", NUMBER_UNSIGNED, 4},    {"Uint32", NUMBER_UNSIGNED, 4},
    {"Int32", NUMBER_SIGNED, 4},       {"Float", NUMBER_FLOAT, 4},
    {"Double", NUMBER_FLOAT, 8},       {"BigInt64", NUMBER_SIGNED, 8},
    {"BigUInt64", NUMBER_UNSIGNED, 8}, {"BigUint64", NUMBER_UNSIGNED, 8},
};

// A method's magic is four times its type's index, plus these.
enum { NUMBER_WRITES = 1, NUMBER_IS_LITTLE = 2, NUMBER_FORMS = 4 };

typedef union {
    double number;
    uint64_t bits;
} wide_float;

typedef union {
    float number;
    uint32_t bits;
} narrow_float;

static uint64_t bits_of(scope *s, JSValueConst value, const number_type *type) {
    if (type->kind != NUMBER_FLOAT && type->size == 8) {
        int64_t big = 0;
        s->failed = s->failed || JS_ToBigInt64(s->js, &big, value) < 0;
        return (uint64_t)big;
    }
    double number = scope_number(s, value);
    if (type->kind == NUMBER_FLOAT) {
        wide_float wide = {.number = number};
        narrow_float narrow = {.number = (float)number};
        return type->size == 8 ? wide.bits : narrow.bits;
    }
    double span = (double)(UINT64_C(1) << 8 * type->size);
    double low = type->kind == NUMBER_SIGNED ? -span / 2 : 0;
    if (number < low || number > low + span - 1) {
        throw_error(
            s, RANGE_ERROR, "ERR_OUT_OF_RANGE",
            "The value of \"value\" is out of range. It must be >= %.0f and <= %.0f. Received %s",
            low, low + span - 1, scope_inspect(s, number_value(number), NULL));
    }
    return (uint32_t)idl_long(s, number_value(number));
}

static JSValueConst number_of(scope *s, uint64_t bits, const number_type *type) {
    bool is_signed = type->kind == NUMBER_SIGNED;
    if (type->kind == NUMBER_FLOAT) {
        wide_float wide = {.bits = bits};
        narrow_float narrow = {.bits = (uint32_t)bits};
        return number_value(type->size == 8 ? wide.number : narrow.number);
    }
    if (type->size == 8) {
        return scope_hold(s, is_signed ? JS_NewBigInt64(s->js, (int64_t)bits)
                                       : JS_NewBigUint64(s->js, bits));
    }
    int64_t sign = is_signed ? INT64_C(1) << (8 * type->size - 1) : 0;
    return JS_NewInt64(s->js, ((int64_t)bits ^ sign) - sign);
}

static JSValueConst access_number(scope *s) {
    const number_type *type = &number_types[s->magic / NUMBER_FORMS];
    size_t size = (size_t)type->size;
    bool writes = s->magic & NUMBER_WRITES;
    bytes view = view_of(s, s->self, "this");
    if (view.length < size) {
        return throw_error(s, RANGE_ERROR, "ERR_BUFFER_OUT_OF_BOUNDS",
                           "Attempt to access memory outside buffer bounds");
    }
    size_t offset = checked_offset(s, writes, "offset", (double)(view.length - size), 0);
    uint64_t bits = writes ? bits_of(s, scope_argument(s, 0), type) : 0;
    if (writes && JS_IsObject(scope_argument(s, 0))) { // whose conversion has run script
        view = view_of(s, s->self, "this");
    }
    if (s->failed || offset + size > view.length) {
        return JS_UNDEFINED;
    }
    for (size_t i = 0; i < size; i++) {
        uint8_t *byte = view.data + offset + (s->magic & NUMBER_IS_LITTLE ? i : size - 1 - i);
        if (writes) {
            *byte = (uint8_t)(bits >> 8 * i);
        } else {
            bits |= (uint64_t)*byte << 8 * i;
        }
    }
    return writes ? JS_NewInt64(s->js, (int64_t)(offset + size)) : number_of(s, bits, type);
}

static void define_numbers(scope *s, JSValueConst prototype) {
    for (int magic = 0; magic < NUMBER_FORMS * (int)LL_COUNT(number_types); magic++) {
        const number_type *type = &number_types[magic / NUMBER_FORMS];
        const char *order = magic & NUMBER_IS_LITTLE ? "LE" : "BE";
        JSValueConst name = scope_format(s, "%s%s%s", magic & NUMBER_WRITES ? "write" : "read",
                                         type->name, type->size == 1 ? "" : order);
        scope_define(s, prototype, name, define_closure(s, access_number, magic, NO_ARGS),
                     JS_PROP_C_W_E);
    }
}

static const bind_member members[] = {
    METHOD("toString", to_string),
    ALIAS("toLocaleString", "toString"),
    METHOD("toJSON", to_json),
    METHOD("@@" INSPECT_CUSTOM, describe),
    METHOD("slice", slice),
    METHOD("fill", fill),
    METHOD("copy", copy),
    METHOD("write", write_text),
    METHOD_AS("compare", compare, COMPARE_WITH_SELF),
    METHOD_AS("equals", compare, EQUALS),
    METHOD_AS("indexOf", index_of, false),
    METHOD_AS("includes", index_of, true),
    {0},
};

static const bind_member statics[] = {
    METHOD("from", from),
    METHOD("alloc", allocate),
    METHOD("allocUnsafe", allocate),
    METHOD("allocUnsafeSlow", allocate),
    METHOD("concat", concat),
    METHOD("byteLength", byte_length),
    METHOD("isBuffer", is_buffer),
    METHOD("isEncoding", is_encoding),
    METHOD_AS("compare", compare, COMPARE_TWO),
    {0},
};

const bind_class buffer_class = {
    .name = "Buffer",
    .style = CLASS_FUNCTION,
    .constructor = construct,
    .members = members,
    .statics = statics,
};

static JSValueConst build(scope *s) {
    JSValueConst constructor = class_constructor(s, &buffer_class);
    JSValueConst parent = engine_builtin(s->engine, BUILTIN_UINT8_ARRAY);
    scope_inherit(s, constructor, parent);
    scope_inherit(s, class_prototype(s, &buffer_class), scope_get(s, parent, "prototype"));
    define_numbers(s, class_prototype(s, &buffer_class));
    JSValueConst exports = unmodelled_object(s, "buffer");
    scope_put(s, exports, "Buffer", constructor);
    static const char *const shared[] = {"atob", "btoa", "Blob"};
    for (size_t i = 0; i < LL_COUNT(shared); i++) {
        scope_put(s, exports, shared[i], scope_global(s, shared[i]));
    }
    return exports;
}

const node_module buffer_module = {.name = "buffer", .build = build};
