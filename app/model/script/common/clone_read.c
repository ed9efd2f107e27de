// HTML 2.7: StructuredDeserializeWithTransfer. The bytes are clone_write.c's, so they are trusted.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/common/message.h"

typedef struct {
    engine *engine;
    JSContext *js;
    message *message;
    const char *at;
    JSValue objects; // by number
    uint32_t count;
} reader;

static JSValue read_value(reader *in);

static const void *take(reader *in, size_t length) {
    in->at += length;
    return in->at - length;
}

static int64_t take_number(reader *in) {
    int64_t number = 0;
    memcpy(&number, take(in, sizeof number), sizeof number);
    return number;
}

static bool take_end(reader *in) {
    bool ended = *in->at == TAG_END;
    in->at += ended;
    return ended;
}

// Lets later values refer to the object.
static JSValue enlist(reader *in, uint32_t number, JSValue object) {
    if (JS_IsUndefined(in->objects)) {
        in->objects = JS_NewArray(in->js);
    }
    bind_put_index(in->js, in->objects, number, JS_DupValue(in->js, object));
    return object;
}

static JSValue construct(reader *in, builtin constructor) {
    return JS_CallConstructor(in->js, engine_builtin(in->engine, constructor), 0, NULL);
}

// Reads `count` values. If one fails, so do the rest.
static bool read_values(reader *in, JSValue *values, int count) {
    bool done = true;
    for (int i = 0; i < count; i++) {
        values[i] = done ? read_value(in) : JS_UNDEFINED;
        done = done && !JS_IsException(values[i]);
    }
    return done;
}

static void free_values(reader *in, JSValue *values, int count) {
    for (int i = 0; i < count; i++) {
        JS_FreeValue(in->js, values[i]);
    }
}

static JSValue fill(reader *in, JSValue object, message_tag tag) {
    JSContext *js = in->js;
    int count = tag == TAG_SET ? 1 : 2;
    while (!JS_IsException(object) && !take_end(in)) {
        JSValue pair[2] = {JS_UNDEFINED, JS_UNDEFINED};
        bool done = read_values(in, pair, count);
        if (done && (tag == TAG_MAP || tag == TAG_SET)) {
            builtin add = tag == TAG_MAP ? BUILTIN_MAP_SET : BUILTIN_SET_ADD;
            JSValue result = JS_Call(js, engine_builtin(in->engine, add), object, count, pair);
            done = !JS_IsException(result);
            JS_FreeValue(js, result);
        } else if (done) {
            JSAtom key = JS_ValueToAtom(js, pair[0]);
            int flags = JS_PROP_C_W_E & ~(tag == TAG_ERROR ? JS_PROP_ENUMERABLE : 0);
            done = JS_DefinePropertyValue(js, object, key, JS_DupValue(js, pair[1]), flags) >= 0;
            JS_FreeAtom(js, key);
        }
        free_values(in, pair, count);
        if (!done) {
            bind_store(js, &object, JS_EXCEPTION);
        }
    }
    return object;
}

static JSValue read_array(reader *in, uint32_t number) {
    int64_t length = take_number(in);
    JSValue array = fill(in, enlist(in, number, JS_NewArray(in->js)), TAG_ARRAY);
    if (!JS_IsException(array)) {
        JS_SetPropertyStr(in->js, array, "length", JS_NewInt64(in->js, length));
    }
    return array;
}

// What a constructor makes of the next values. A typed array has no builtin, but a type.
static JSValue read_made(reader *in, builtin constructor, int count, int64_t type) {
    JSValue parts[3];
    JSValue made = JS_EXCEPTION;
    if (read_values(in, parts, count)) {
        JSValueConst maker = engine_builtin(in->engine, constructor);
        made = type >= 0 ? JS_NewTypedArray(in->js, count, parts, (JSTypedArrayEnum)type)
               : constructor == BUILTIN_OBJECT ? JS_Call(in->js, maker, JS_UNDEFINED, count, parts)
                                               : JS_CallConstructor(in->js, maker, count, parts);
    }
    free_values(in, parts, count);
    return made;
}

static JSValue read_parcel(reader *in) {
    message_parcel *parcel = &in->message->parcels[take_number(in)];
    if (!parcel->hooks) {
        return JS_NewArrayBuffer(in->js, parcel->content, (size_t)take_number(in), NULL, NULL,
                                 true);
    }
    void *content = parcel->content;
    parcel->content = NULL;
    return parcel->hooks->unpack(in->engine, content);
}

static JSValue read_object(reader *in, message_tag tag) {
    uint32_t number = in->count++;
    size_t length = 0;
    switch (tag) {
    case TAG_OBJECT:
        return fill(in, enlist(in, number, JS_NewObject(in->js)), tag);
    case TAG_ARRAY:
        return read_array(in, number);
    case TAG_MAP:
    case TAG_SET:
        return fill(
            in, enlist(in, number, construct(in, tag == TAG_MAP ? BUILTIN_MAP : BUILTIN_SET)), tag);
    case TAG_ERROR:
        return fill(in, enlist(in, number, construct(in, (builtin)take_number(in))), tag);
    case TAG_BOXED:
        return enlist(in, number, read_made(in, BUILTIN_OBJECT, 1, -1));
    case TAG_DATE:
        return enlist(in, number, read_made(in, BUILTIN_DATE, 1, -1));
    case TAG_REGEXP:
        return enlist(in, number, read_made(in, BUILTIN_REGEXP, 2, -1));
    case TAG_VIEW:
        return enlist(in, number, read_made(in, BUILTIN_DATA_VIEW, 3, take_number(in)));
    case TAG_BUFFER:
        length = (size_t)take_number(in);
        return enlist(in, number, JS_NewArrayBufferCopy(in->js, take(in, length), length));
    default:
        return enlist(in, number, read_parcel(in));
    }
}

static JSValue read_text(reader *in) {
    size_t length = (size_t)take_number(in);
    return JS_NewStringLen(in->js, take(in, length), length);
}

static JSValue read_value(reader *in) {
    message_tag tag = (message_tag)*in->at++;
    JSValue value;
    switch (tag) {
    case TAG_PLAIN:
        memcpy(&value, take(in, sizeof value), sizeof value);
        return value;
    case TAG_STRING:
        return read_text(in);
    case TAG_BIGINT:
        value = read_text(in);
        bind_store(in->js, &value, kind_call_global(engine_kinds(in->engine), "BigInt", value));
        return value;
    case TAG_KNOWN:
        return JS_GetPropertyUint32(in->js, in->objects, (uint32_t)take_number(in));
    default:
        return read_object(in, tag);
    }
}

JSValue message_read(engine *engine, message *message, JSValue *ports) {
    reader in = {engine,       engine_js(engine),
                 message,      message->bytes.data + message->transfers_at,
                 JS_UNDEFINED, 0};
    JSValue bound = JS_UNDEFINED;
    bool done = true;
    for (uint32_t i = 0; i < message->transferred && done; i++) {
        JSValue object = read_value(&in);
        done = !JS_IsException(object);
        if (bind_data(engine, object, NULL)) {
            bind_push(in.js, &bound, JS_DupValue(in.js, object));
        }
        JS_FreeValue(in.js, object);
    }
    engine_charge(engine, (ll_time)message->transfers_at * MESSAGE_BYTE_COST);
    in.at = message->bytes.data;
    JSValue value = done ? read_value(&in) : JS_EXCEPTION;
    if (ports) {
        *ports = JS_DupValue(in.js, bound);
    }
    JS_FreeValue(in.js, bound);
    JS_FreeValue(in.js, in.objects);
    engine_account(engine, (ptrdiff_t)-message->weight);
    message->weight = 0;
    message_free(message);
    return value;
}

void message_free(message *message) {
    for (size_t i = 0; i < message->parcel_count; i++) {
        const message_parcel *parcel = &message->parcels[i];
        if (parcel->content) {
            (parcel->hooks ? parcel->hooks->discard : engine_release_shared)(parcel->content);
        }
    }
    if (message->weight) {
        *message->memory -= message->weight;
    }
    strbuf_free(&message->bytes);
    free(message->parcels);
    free(message);
}

bool message_carries(const message *message, const void *parcel) {
    for (size_t i = 0; i < message->parcel_count; i++) {
        if (message->parcels[i].content == parcel) {
            return true;
        }
    }
    return false;
}

message **message_next(message *message) {
    return &message->next;
}

JSValue clone_structured(const bind_call *call) {
    JSValue transfer = bind_option(call->js, bind_argument(call, 1), "transfer");
    message *copy = JS_IsException(transfer)
                        ? NULL
                        : message_write(call->engine, bind_argument(call, 0), transfer);
    JS_FreeValue(call->js, transfer);
    return copy ? message_read(call->engine, copy, NULL) : JS_EXCEPTION;
}
