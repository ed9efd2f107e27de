// HTML 2.7: StructuredSerializeWithTransfer.
#include <stdlib.h>
#include <string.h>

#include "app/base/table.h"
#include "app/model/script/common/message.h"
#include "loop/memory.h"

enum { DEEPEST = 2500 };
// Besides its bytes: the message itself, its first buffer, and the task that delivers it.
enum { FIRST_BYTES = 64, MESSAGE_WEIGHT = 320 };

typedef struct {
    engine *engine;
    JSContext *js;
    message *message;
    table numbers; // from an object's address to an allocation that holds its number
    JSValue held;  // every numbered object, so that no address is used twice
    uint32_t count;
    int depth;
    JSClassID ordinary_class;
} writer;

static bool write_value(writer *out, JSValueConst value);

static void weigh(writer *out, size_t bytes) {
    out->message->weight += (int64_t)bytes;
    engine_account(out->engine, (ptrdiff_t)bytes);
}

static void put(writer *out, const void *bytes, size_t length) {
    strbuf_append(&out->message->bytes, bytes, length);
    weigh(out, length);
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

static bool put_parcel(writer *out, message_tag tag, const clone_hooks *hooks, void *content) {
    message *message = out->message;
    message->parcels = ll_reserve(message->parcels, &message->parcel_capacity,
                                  message->parcel_count + 1, sizeof *message->parcels);
    message->parcels[message->parcel_count] = (message_parcel){hooks, content};
    weigh(out, content && hooks && hooks->weigh ? hooks->weigh(content) : 0);
    put_tag(out, tag);
    put_number(out, (int64_t)message->parcel_count++);
    return content != NULL;
}

static bool write_text(writer *out, message_tag tag, JSValueConst value) {
    size_t length = 0;
    const char *text = JS_ToCStringLen(out->js, &length, value);
    if (text) {
        put_bytes(out, tag, text, length);
    }
    JS_FreeCString(out->js, text);
    return text != NULL;
}

// Writes a value and frees it.
static bool write_taken(writer *out, JSValue value) {
    bool done = !JS_IsException(value) && write_value(out, value);
    JS_FreeValue(out->js, value);
    return done;
}

static bool refuse(writer *out, JSValueConst value) {
    const bind_object *bound = bind_data(out->engine, value, NULL);
    strbuf what = {0};
    if (bound) {
        strbuf_printf(&what, "%s object", bound->type->name);
    } else if (JS_IsFunction(out->js, value) || JS_IsSymbol(value)) {
        inspect_string_of(out->js, &what, value);
    } else {
        bool promise = kind_of(engine_kinds(out->engine), value) == KIND_PROMISE;
        strbuf_add(&what, promise ? "#<Promise>" : "#<Object>");
    }
    bind_throw(out->engine, "DataCloneError", "%.200s could not be cloned.", strbuf_text(&what));
    strbuf_free(&what);
    return false;
}

static bool write_properties(writer *out, JSValueConst object) {
    JSPropertyEnum *keys = NULL;
    uint32_t count = 0;
    if (JS_GetOwnPropertyNames(out->js, &keys, &count, object,
                               JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) < 0) {
        return false;
    }
    bool done = true;
    for (uint32_t i = 0; i < count; i++) {
        // A getter may have deleted it.
        if (done && JS_GetOwnProperty(out->js, NULL, object, keys[i].atom) > 0) {
            done = write_taken(out, JS_AtomToString(out->js, keys[i].atom)) &&
                   write_taken(out, JS_GetProperty(out->js, object, keys[i].atom));
        }
        JS_FreeAtom(out->js, keys[i].atom);
    }
    js_free(out->js, keys);
    put_tag(out, TAG_END);
    return done;
}

static bool write_entries(writer *out, JSValueConst collection, bool is_map) {
    JSValue entries = kind_entries(engine_kinds(out->engine), collection, SIZE_MAX);
    bool done = !JS_IsException(entries);
    put_tag(out, is_map ? TAG_MAP : TAG_SET);
    for (uint32_t i = 0, count = bind_length(out->js, entries); i < count && done; i++) {
        JSValue entry = JS_GetPropertyUint32(out->js, entries, i);
        done = is_map ? write_taken(out, JS_GetPropertyUint32(out->js, entry, 0)) &&
                            write_taken(out, JS_GetPropertyUint32(out->js, entry, 1))
                      : write_value(out, entry);
        JS_FreeValue(out->js, entry);
    }
    put_tag(out, TAG_END);
    JS_FreeValue(out->js, entries);
    return done;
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

static bool write_error(writer *out, JSValueConst error) {
    static const char *const kept[] = {"message", "stack", "cause"};
    JSValue value = JS_GetPropertyStr(out->js, error, "name");
    char *name = bind_string(out->js, value);
    JS_FreeValue(out->js, value);
    bool done = name != NULL;
    put_tag(out, TAG_ERROR);
    put_number(out, error_constructor(name ? name : ""));
    free(name);
    for (size_t i = 0; i < LL_COUNT(kept) && done; i++) {
        JSAtom key = JS_NewAtom(out->js, kept[i]);
        if (JS_GetOwnProperty(out->js, NULL, error, key) > 0) {
            put_bytes(out, TAG_STRING, kept[i], strlen(kept[i]));
            done = write_taken(out, JS_GetProperty(out->js, error, key));
        }
        JS_FreeAtom(out->js, key);
    }
    put_tag(out, TAG_END);
    return done;
}

static uint8_t *buffer_bytes(writer *out, JSValueConst buffer, size_t *length) {
    uint8_t *bytes = JS_GetArrayBuffer(out->js, length, buffer);
    if (!bytes) {
        bind_throw(out->engine, "DataCloneError",
                   "An ArrayBuffer is detached and could not be cloned.");
    }
    return bytes;
}

static bool write_buffer(writer *out, JSValueConst buffer, bool shared) {
    size_t length = 0;
    uint8_t *bytes = buffer_bytes(out, buffer, &length);
    if (bytes && shared) {
        engine_hold_shared(bytes);
        put_parcel(out, TAG_SHARED, NULL, bytes);
        put_number(out, (int64_t)length);
    } else if (bytes) {
        put_bytes(out, TAG_BUFFER, bytes, length);
    }
    return bytes != NULL;
}

static bool write_view(writer *out, JSValueConst view, bool typed) {
    kinds *kinds = engine_kinds(out->engine);
    // QuickJS numbers the classes of typed arrays in the order of JSTypedArrayEnum.
    JSValue sample = bind_new_bytes(out->js, "", 0);
    int64_t type = (int64_t)JS_GetClassID(view) - JS_GetClassID(sample) + JS_TYPED_ARRAY_UINT8;
    JS_FreeValue(out->js, sample);
    put_tag(out, TAG_VIEW);
    put_number(out, typed ? type : -1);
    return !JS_IsException(sample) && write_taken(out, kind_call(kinds, view, "buffer")) &&
           write_taken(out, kind_call(kinds, view, "byteOffset")) &&
           write_taken(out, kind_call(kinds, view, typed ? "length" : "byteLength"));
}

static const clone_hooks *hooks_of(const bind_object *object) {
    const bind_class *type = object ? object->type : NULL;
    while (type && !type->clone) {
        type = type->parent;
    }
    return type ? type->clone : NULL;
}

static bool write_bound(writer *out, bind_object *object) {
    const clone_hooks *hooks = hooks_of(object);
    if (hooks && hooks->is_plain) {
        put_tag(out, TAG_OBJECT);
        return write_properties(out, object->value);
    }
    if (hooks && hooks->copy) {
        return put_parcel(out, TAG_PARCEL, hooks, hooks->copy(object));
    }
    if (!hooks) {
        return refuse(out, object->value);
    }
    bind_throw(out->engine, "DataCloneError",
               "A %s could not be cloned because it was not transferred.", object->type->name);
    return false;
}

// Of what has no kind of its own, only ordinary objects can be cloned: not a WeakRef or an
// iterator.
static bool is_ordinary(writer *out, JSValueConst object) {
    if (!out->ordinary_class) {
        JSValue sample = JS_NewObject(out->js);
        out->ordinary_class = JS_GetClassID(sample);
        JS_FreeValue(out->js, sample);
    }
    return JS_GetClassID(object) == out->ordinary_class;
}

static bool write_object(writer *out, JSValueConst object) {
    kinds *kinds = engine_kinds(out->engine);
    value_kind kind = kind_of(kinds, object);
    switch (kind) {
    case KIND_ARRAY:
        put_tag(out, TAG_ARRAY);
        put_number(out, bind_length(out->js, object));
        return write_properties(out, object);
    case KIND_MAP:
    case KIND_SET:
        return write_entries(out, object, kind == KIND_MAP);
    case KIND_BOXED:
    case KIND_DATE:
        put_tag(out, kind == KIND_DATE ? TAG_DATE : TAG_BOXED);
        return write_taken(out, kind_call(kinds, object, "valueOf"));
    case KIND_REGEXP:
        put_tag(out, TAG_REGEXP);
        return write_taken(out, kind_call(kinds, object, "source")) &&
               write_taken(out, kind_call(kinds, object, "flags"));
    case KIND_ERROR:
        return write_error(out, object);
    case KIND_ARRAY_BUFFER:
    case KIND_SHARED_ARRAY_BUFFER:
        return write_buffer(out, object, kind == KIND_SHARED_ARRAY_BUFFER);
    case KIND_TYPED_ARRAY:
    case KIND_DATA_VIEW:
        return write_view(out, object, kind == KIND_TYPED_ARRAY);
    default:
        put_tag(out, TAG_OBJECT);
        return is_ordinary(out, object) ? write_properties(out, object) : refuse(out, object);
    }
}

static const uint32_t *number_of(const writer *out, JSValueConst object) {
    return table_get(&out->numbers, (uintptr_t)JS_VALUE_GET_PTR(object));
}

static void give_number(writer *out, JSValueConst object) {
    uint32_t *number = ll_alloc(1, sizeof *number);
    *number = out->count++;
    table_put(&out->numbers, (uintptr_t)JS_VALUE_GET_PTR(object), number);
    bind_push(out->js, &out->held, JS_DupValue(out->js, object));
}

static bool write_value(writer *out, JSValueConst value) {
    if (engine_is_stopping(out->engine) || out->depth >= DEEPEST) {
        JS_ThrowRangeError(out->js, "Maximum call stack size exceeded");
        return false;
    }
    if (JS_IsString(value) || JS_IsBigInt(out->js, value)) {
        return write_text(out, JS_IsString(value) ? TAG_STRING : TAG_BIGINT, value);
    }
    if (!JS_VALUE_HAS_REF_COUNT(value)) {
        put_tag(out, TAG_PLAIN);
        put(out, &value, sizeof value);
        return true;
    }
    if (!JS_IsObject(value)) {
        return refuse(out, value);
    }
    const uint32_t *number = number_of(out, value);
    if (number) {
        put_tag(out, TAG_KNOWN);
        put_number(out, *number);
        return true;
    }
    give_number(out, value);
    bind_object *bound = bind_data(out->engine, value, NULL);
    out->depth++;
    bool done = bound ? write_bound(out, bound)
                : JS_StrictEq(out->js, value, engine_global(out->engine))
                    ? refuse(out, value)
                    : write_object(out, value);
    out->depth--;
    return done;
}

// ---- Transfer

static JSValue transfer_list(engine *engine, JSValueConst transfer, uint32_t *count) {
    JSContext *js = engine_js(engine);
    JSValue list = JS_IsArray(js, transfer) > 0 ? JS_DupValue(js, transfer)
                                                : bind_option(js, transfer, "transfer");
    if (!JS_IsUndefined(list) && !JS_IsException(list)) {
        bind_store(js, &list, bind_list(engine, list, count));
    }
    return list;
}

static const char *transfer_fault(writer *out, JSValueConst item) {
    bind_object *bound = bind_data(out->engine, item, NULL);
    const clone_hooks *hooks = hooks_of(bound);
    if (hooks && hooks->detach) {
        return hooks->is_detached(bound) ? "is already detached" : NULL;
    }
    if (kind_of(engine_kinds(out->engine), item) != KIND_ARRAY_BUFFER) {
        return "does not have a transferable type";
    }
    size_t length = 0;
    return JS_GetArrayBuffer(out->js, &length, item) ? NULL : "is already detached";
}

typedef enum { NUMBER_THEM, CHECK_THEM, DETACH_THEM } transfer_pass;

static bool pass_over(writer *out, JSValueConst list, transfer_pass pass) {
    bool done = true;
    for (uint32_t i = 0; i < out->message->transferred && done; i++) {
        JSValue item = JS_GetPropertyUint32(out->js, list, i);
        bind_object *bound = bind_data(out->engine, item, NULL);
        const char *fault = transfer_fault(out, item);
        if (!fault && pass == NUMBER_THEM && number_of(out, item)) {
            fault = "is a duplicate of an earlier one";
        }
        if (fault) {
            bind_throw(out->engine, "DataCloneError", "Value at index %u %s.", i, fault);
            done = false;
        } else if (pass == NUMBER_THEM) {
            give_number(out, item);
        } else if (pass == DETACH_THEM && bound) {
            done = put_parcel(out, TAG_PARCEL, hooks_of(bound), hooks_of(bound)->detach(bound));
        } else if (pass == DETACH_THEM) {
            done = write_buffer(out, item, false);
            JS_DetachArrayBuffer(out->js, item);
        }
        JS_FreeValue(out->js, item);
    }
    return done;
}

message *message_write(engine *engine, JSValueConst value, JSValueConst transfer) {
    message *made = ll_alloc(1, sizeof *made);
    made->memory = engine_memory_count(engine);
    writer out = {engine, engine_js(engine), made, .held = JS_UNDEFINED};
    made->bytes = (strbuf){.data = ll_alloc(1, FIRST_BYTES), .capacity = FIRST_BYTES};
    weigh(&out, MESSAGE_WEIGHT);
    JSValue list =
        JS_IsUndefined(transfer) ? transfer : transfer_list(engine, transfer, &made->transferred);
    bool done = !JS_IsException(list) && pass_over(&out, list, NUMBER_THEM) &&
                write_value(&out, value) && pass_over(&out, list, CHECK_THEM);
    made->transfers_at = made->bytes.length;
    engine_charge(engine, (ll_time)made->transfers_at * MESSAGE_BYTE_COST);
    done = done && pass_over(&out, list, DETACH_THEM);
    for (size_t i = 0; i < out.numbers.capacity; i++) {
        free(out.numbers.slots[i].value);
    }
    table_clear(&out.numbers);
    JS_FreeValue(out.js, out.held);
    JS_FreeValue(out.js, list);
    if (!done) {
        message_free(made);
    }
    return done ? made : NULL;
}
