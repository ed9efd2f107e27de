// HTML 2.7: StructuredSerializeWithTransfer.
#include <string.h>

#include "app/base/table.h"
#include "app/model/script/common/message.h"
#include "loop/memory.h"

enum { DEEPEST = 2500 };
// Besides its bytes: the message itself, its first buffer, and the task that delivers it.
enum { FIRST_BYTES = 128, MESSAGE_WEIGHT = 360 };
enum { MOST_UNWEIGHED = 64 << 10 };

typedef struct {
    scope *s;
    message *message;
    table numbers; // from an object's address to its number, plus one
    JSValue held;  // every numbered object, so that no address is used twice
    uint32_t count;
    size_t weighed; // of the message's bytes
    int depth;
    JSClassID ordinary_class;
} writer;

static void write_value(writer *out, JSValueConst value);

static void weigh(writer *out, size_t bytes) {
    out->message->weight += (int64_t)bytes;
    engine_account(out->s->engine, (ptrdiff_t)bytes);
}

static void weigh_bytes(writer *out) {
    weigh(out, out->message->length - out->weighed);
    out->weighed = out->message->length;
}

static inline void put(writer *out, const void *bytes, size_t length) {
    message *message = out->message;
    size_t at = message->length;
    message->length += length;
    if (message->length > message->capacity) {
        size_t needed = message->length > FIRST_BYTES ? message->length : FIRST_BYTES;
        message->bytes = ll_reserve(message->bytes, &message->capacity, needed, 1);
    }
    memcpy(message->bytes + at, bytes, length);
    if (message->length - out->weighed > MOST_UNWEIGHED) {
        weigh_bytes(out);
    }
}

static void put_tag(writer *out, message_tag tag) {
    put(out, &(uint8_t){(uint8_t)tag}, 1);
}

static void put_number(writer *out, int64_t number) {
    put(out, &number, sizeof number);
}

static void put_bytes(writer *out, message_tag tag, const void *bytes, size_t length) {
    put_tag(out, tag);
    put_number(out, (int64_t)length);
    put(out, bytes, length);
}

static void put_parcel(writer *out, message_tag tag, const clone_hooks *hooks, void *content) {
    message *message = out->message;
    message->parcels = ll_reserve(message->parcels, &message->parcel_capacity,
                                  message->parcel_count + 1, sizeof *message->parcels);
    message->parcels[message->parcel_count] = (message_parcel){hooks, content};
    weigh(out, hooks && hooks->weigh ? hooks->weigh(content) : 0);
    put_tag(out, tag);
    put_number(out, (int64_t)message->parcel_count++);
}

static void write_text(writer *out, message_tag tag, JSValueConst value) {
    size_t length = 0;
    const char *text = scope_text(out->s, value, &length);
    put_bytes(out, tag, text, length);
}

// What the language's own getter or method gives, whatever the script has put in its place.
static void write_part(writer *out, JSValueConst object, const char *member) {
    write_value(out, scope_call_original(out->s, object, member));
}

static void refuse(scope *s, JSValueConst value) {
    const bind_object *bound = bind_data(s->engine, value, NULL);
    const char *what = scope_kind(s, value) == KIND_PROMISE ? "#<Promise>" : "#<Object>";
    if (bound) {
        what = scope_printf(s, "%s object", bound->type->name);
    } else if (scope_is_function(s, value) || JS_IsSymbol(value)) {
        what = scope_text(s, value, NULL);
    }
    idl_throw_dom(s, "DataCloneError", "%.200s could not be cloned.", what);
}

// An element's key is mostly its place among the keys, and then need not be spelled out.
static void write_key(writer *out, JSAtom key, uint32_t place) {
    JSContext *js = out->s->js;
    JSAtom index = JS_NewAtomUInt32(js, place);
    if (key == index) {
        put_tag(out, TAG_INDEX);
        put_number(out, place);
    } else {
        write_text(out, TAG_STRING, scope_hold(out->s, JS_AtomToString(js, key)));
    }
    JS_FreeAtom(js, index);
}

// Frees the key.
static void write_property(writer *out, JSValueConst object, JSAtom key, uint32_t place) {
    scope *s = out->s;
    size_t mark = s->held_count;
    // A getter may have deleted it.
    if (!s->failed && JS_GetOwnProperty(s->js, NULL, object, key) > 0) {
        write_key(out, key, place);
        write_value(out, scope_hold(s, JS_GetProperty(s->js, object, key)));
    }
    scope_rewind(s, mark);
    JS_FreeAtom(s->js, key);
}

static void write_properties(writer *out, JSValueConst object) {
    scope *s = out->s;
    JSPropertyEnum *keys = NULL;
    uint32_t count = 0;
    s->failed = s->failed || JS_GetOwnPropertyNames(s->js, &keys, &count, object,
                                                    JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) < 0;
    for (uint32_t i = 0; i < count; i++) {
        write_property(out, object, keys[i].atom, i);
    }
    js_free(s->js, keys);
    put_tag(out, TAG_END);
}

static void write_entries(writer *out, JSValueConst collection, bool is_map) {
    scope *s = out->s;
    JSValueConst entries = scope_entries(s, collection, SIZE_MAX);
    put_tag(out, is_map ? TAG_MAP : TAG_SET);
    size_t mark = s->held_count;
    for (uint32_t i = 0, count = scope_length(s, entries); i < count && !s->failed; i++) {
        JSValueConst entry = scope_at(s, entries, i);
        if (is_map) {
            write_value(out, scope_at(s, entry, 0));
        }
        write_value(out, is_map ? scope_at(s, entry, 1) : entry);
        scope_rewind(s, mark);
    }
    put_tag(out, TAG_END);
}

static builtin error_constructor(const char *name) {
    static const char *const names[] = {
        [BUILTIN_EVAL_ERROR] = "EvalError",           [BUILTIN_RANGE_ERROR] = "RangeError",
        [BUILTIN_REFERENCE_ERROR] = "ReferenceError", [BUILTIN_SYNTAX_ERROR] = "SyntaxError",
        [BUILTIN_TYPE_ERROR] = "TypeError",           [BUILTIN_URI_ERROR] = "URIError",
    };
    for (size_t i = 0; i < LL_COUNT(names); i++) {
        if (names[i] && strcmp(names[i], name) == 0) {
            return (builtin)i;
        }
    }
    return BUILTIN_ERROR;
}

static void write_error(writer *out, JSValueConst error) {
    scope *s = out->s;
    engine_reword_error(s->engine, error);
    put_tag(out, TAG_ERROR);
    put_number(out, error_constructor(scope_text(s, scope_get(s, error, "name"), NULL)));
    if (scope_has_own(s, error, scope_string(s, "message"))) {
        write_value(out, scope_string(s, "message"));
        write_text(out, TAG_STRING, scope_get(s, error, "message"));
    }
    write_property(out, error, JS_NewAtom(s->js, "stack"), 0);
    write_property(out, error, JS_NewAtom(s->js, "cause"), 0);
    put_tag(out, TAG_END);
}

// NULL if it is detached.
static uint8_t *bytes_of_buffer(scope *s, JSValueConst buffer, size_t *length) {
    uint8_t *bytes = JS_GetArrayBuffer(s->js, length, buffer);
    if (!bytes) {
        value_drop_exception(s->js);
    }
    return bytes;
}

static void write_buffer(writer *out, JSValueConst buffer, bool shared) {
    size_t length = 0;
    uint8_t *bytes = bytes_of_buffer(out->s, buffer, &length);
    if (!bytes) {
        idl_throw_dom(out->s, "DataCloneError",
                      "An ArrayBuffer is detached and could not be cloned.");
    } else if (shared) {
        engine_hold_shared(bytes);
        put_parcel(out, TAG_SHARED, NULL, bytes);
        put_number(out, (int64_t)length);
    } else {
        put_bytes(out, TAG_BUFFER, bytes, length);
    }
}

static void write_view(writer *out, JSValueConst view, bool typed) {
    // QuickJS numbers the classes of typed arrays in the order of JSTypedArrayEnum.
    JSClassID of_bytes = JS_GetClassID(scope_bytes(out->s, "", 0));
    put_tag(out, TAG_VIEW);
    put_number(out, typed ? (int64_t)JS_GetClassID(view) - of_bytes + JS_TYPED_ARRAY_UINT8 : -1);
    write_part(out, view, "buffer");
    write_part(out, view, "byteOffset");
    write_part(out, view, typed ? "length" : "byteLength");
}

static const clone_hooks *hooks_of(const bind_object *object) {
    const bind_class *type = object ? object->type : NULL;
    while (type && !type->clone) {
        type = type->parent;
    }
    return type ? type->clone : NULL;
}

static void write_bound(writer *out, bind_object *object) {
    const clone_hooks *hooks = hooks_of(object);
    if (!hooks) {
        refuse(out->s, object->value);
    } else if (hooks->is_plain) {
        put_tag(out, TAG_OBJECT);
        write_properties(out, object->value);
    } else if (hooks->copy) {
        put_parcel(out, TAG_PARCEL, hooks, hooks->copy(object));
    } else {
        idl_throw_dom(out->s, "DataCloneError",
                      "A %s could not be cloned because it was not transferred.",
                      object->type->name);
    }
}

// Of what has no kind of its own, only ordinary objects can be cloned: not a WeakRef, an iterator
// or the global object.
static bool is_ordinary(writer *out, JSValueConst object) {
    if (!out->ordinary_class) {
        out->ordinary_class = JS_GetClassID(scope_object(out->s));
    }
    return JS_GetClassID(object) == out->ordinary_class &&
           !scope_same(out->s, object, engine_global(out->s->engine));
}

static void write_object(writer *out, JSValueConst object) {
    value_kind kind = scope_kind(out->s, object);
    switch (kind) {
    case KIND_ARRAY:
        put_tag(out, TAG_ARRAY);
        put_number(out, scope_length(out->s, object));
        write_properties(out, object);
        break;
    case KIND_MAP:
    case KIND_SET:
        write_entries(out, object, kind == KIND_MAP);
        break;
    case KIND_BOXED:
    case KIND_DATE:
        put_tag(out, kind == KIND_DATE ? TAG_DATE : TAG_BOXED);
        write_part(out, object, "valueOf");
        break;
    case KIND_REGEXP:
        put_tag(out, TAG_REGEXP);
        write_part(out, object, "source");
        write_part(out, object, "flags");
        break;
    case KIND_ERROR:
        write_error(out, object);
        break;
    case KIND_ARRAY_BUFFER:
    case KIND_SHARED_ARRAY_BUFFER:
        write_buffer(out, object, kind == KIND_SHARED_ARRAY_BUFFER);
        break;
    case KIND_TYPED_ARRAY:
    case KIND_DATA_VIEW:
        write_view(out, object, kind == KIND_TYPED_ARRAY);
        break;
    default:
        if (!is_ordinary(out, object)) {
            refuse(out->s, object);
        }
        put_tag(out, TAG_OBJECT);
        write_properties(out, object);
    }
}

// -1 if it has none yet.
static int64_t number_of(const writer *out, JSValueConst object) {
    return (int64_t)(uintptr_t)table_get(&out->numbers, (uintptr_t)JS_VALUE_GET_PTR(object)) - 1;
}

static void give_number(writer *out, JSValueConst object) {
    if (out->count == 0) {
        scope_store(out->s, &out->held, scope_array(out->s, NO_ARGS));
    }
    scope_put_at(out->s, out->held, out->count++, object);
    void *number = (void *)(uintptr_t)out->count; // NOLINT(performance-no-int-to-ptr)
    table_put(&out->numbers, (uintptr_t)JS_VALUE_GET_PTR(object), number);
}

static void write_new_object(writer *out, JSValueConst object) {
    scope *s = out->s;
    if (out->depth >= DEEPEST) {
        scope_hold(s, JS_ThrowRangeError(s->js, "Maximum call stack size exceeded"));
        return;
    }
    give_number(out, object);
    bind_object *bound = bind_data(s->engine, object, NULL);
    out->depth++;
    if (bound) {
        write_bound(out, bound);
    } else {
        write_object(out, object);
    }
    out->depth--;
}

// Whether the value means the same in any engine.
static bool is_plain(const scope *s, JSValueConst value) {
    return !JS_VALUE_HAS_REF_COUNT(value) && !JS_IsBigInt(s->js, value);
}

static void write_value(writer *out, JSValueConst value) {
    if (!scope_goes_on(out->s)) {
        return;
    }
    if (JS_IsString(value)) {
        write_text(out, TAG_STRING, value);
    } else if (JS_IsBigInt(out->s->js, value)) {
        write_text(out, TAG_BIGINT, value);
    } else if (is_plain(out->s, value)) {
        put_tag(out, TAG_PLAIN);
        put(out, &value, sizeof value);
    } else if (!JS_IsObject(value)) {
        refuse(out->s, value);
    } else if (number_of(out, value) >= 0) {
        put_tag(out, TAG_KNOWN);
        put_number(out, number_of(out, value));
    } else {
        write_new_object(out, value);
    }
}

// ---- Transfer

JSValueConst message_transfer_list(scope *s, JSValueConst given) {
    if (is_nullish(given)) {
        return JS_UNDEFINED;
    }
    if (!scope_is_function(s, scope_lookup(s, given, scope_symbol(s, "iterator")))) {
        given = idl_option(s, given, "transfer");
    }
    return JS_IsUndefined(given) ? given : idl_sequence(s, given);
}

static void check_transferable(scope *s, JSValueConst item, uint32_t index) {
    const bind_object *bound = bind_data(s->engine, item, NULL);
    const clone_hooks *hooks = hooks_of(bound);
    bool is_buffer = scope_kind(s, item) == KIND_ARRAY_BUFFER;
    size_t length = 0;
    if (!JS_IsObject(item) && engine_is_web(s->engine)) {
        idl_throw(s, "Failed to convert value to 'object'.");
    } else if (!is_buffer && !(hooks && hooks->detach)) {
        idl_throw_dom(s, "DataCloneError", "Value at index %u does not have a transferable type.",
                      index);
    } else if (is_buffer ? !bytes_of_buffer(s, item, &length) : hooks->is_detached(bound)) {
        idl_throw_dom(s, "DataCloneError", "Value at index %u is already detached.", index);
    }
}

static void number_transferred(writer *out, JSValueConst item, uint32_t index) {
    check_transferable(out->s, item, index);
    if (out->s->failed) {
        return;
    }
    if (number_of(out, item) >= 0) {
        idl_throw_dom(out->s, "DataCloneError",
                      "Value at index %u is a duplicate of an earlier one.", index);
    }
    give_number(out, item);
}

static void detach(writer *out, JSValueConst item) {
    bind_object *bound = bind_data(out->s->engine, item, NULL);
    if (bound) {
        put_parcel(out, TAG_PARCEL, hooks_of(bound), hooks_of(bound)->detach(bound));
    } else {
        write_buffer(out, item, false);
        JS_DetachArrayBuffer(out->s->js, item);
    }
}

static void write_message(scope *s, message *made, JSValueConst value, JSValueConst transfer) {
    made->transferred = scope_length(s, transfer);
    writer out = {.s = s, .message = made, .held = JS_UNDEFINED};
    for (uint32_t i = 0; i < made->transferred && !s->failed; i++) {
        number_transferred(&out, scope_at(s, transfer, i), i);
    }
    write_value(&out, value);
    // A getter may have detached one meanwhile.
    for (uint32_t i = 0; i < made->transferred && !s->failed; i++) {
        check_transferable(s, scope_at(s, transfer, i), i);
    }
    made->transfers_at = made->length;
    made->has_objects = out.count > 0;
    engine_count(s->engine, COST_CLONED_OBJECT, (uint64_t)out.count);
    engine_charge(s->engine, (ll_time)made->transfers_at * MESSAGE_BYTE_COST);
    for (uint32_t i = 0; i < made->transferred && !s->failed; i++) {
        detach(&out, scope_at(s, transfer, i));
    }
    weigh_bytes(&out);
    table_clear(&out.numbers);
    scope_take(s, &out.held);
}

message *message_serialize(scope *s, JSValueConst value, JSValueConst transfer) {
    message *made = ll_alloc(1, sizeof *made);
    made->memory = engine_memory_count(s->engine);
    made->weight = MESSAGE_WEIGHT;
    engine_account(s->engine, MESSAGE_WEIGHT);
    if (is_plain(s, value) && JS_IsUndefined(transfer)) {
        made->plain = value;
    } else {
        write_message(s, made, value, transfer);
    }
    if (s->failed) {
        message_free(made);
        return NULL;
    }
    return made;
}
