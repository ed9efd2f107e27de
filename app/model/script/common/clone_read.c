// HTML 2.7: StructuredDeserializeWithTransfer. The bytes are clone_write.c's, so they are trusted.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/common/message.h"

typedef struct {
    scope *s;
    message *message;
    const char *at;
    JSValueConst objects; // by number
    uint32_t count;
} reader;

static JSValueConst read_value(reader *in);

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
static JSValueConst remember(reader *in, uint32_t number, JSValueConst object) {
    scope_put_at(in->s, in->objects, number, object);
    return object;
}

static JSValueConst construct(reader *in, builtin constructor, int count, JSValueConst *arguments) {
    return scope_construct(in->s, engine_builtin(in->s->engine, constructor), count, arguments);
}

static JSValueConst new_container(reader *in, message_tag tag) {
    switch (tag) {
    case TAG_OBJECT:
        return scope_object(in->s);
    case TAG_ARRAY:
        return scope_array(in->s, NO_ARGS);
    case TAG_ERROR:
        return construct(in, (builtin)take_number(in), NO_ARGS);
    default:
        return construct(in, tag == TAG_MAP ? BUILTIN_MAP : BUILTIN_SET, NO_ARGS);
    }
}

static JSValueConst read_container(reader *in, message_tag tag, uint32_t number) {
    scope *s = in->s;
    int64_t length = tag == TAG_ARRAY ? take_number(in) : 0;
    JSValueConst object = remember(in, number, new_container(in, tag));
    for (size_t mark = s->held_count; !s->failed && !take_end(in); scope_rewind(s, mark)) {
        JSValueConst key = read_value(in);
        if (tag == TAG_SET) {
            scope_call_builtin(s, BUILTIN_SET_ADD, object, ARGS(key));
            continue;
        }
        JSValueConst value = read_value(in);
        if (tag == TAG_MAP) {
            scope_call_builtin(s, BUILTIN_MAP_SET, object, ARGS(key, value));
        } else {
            int flags = tag == TAG_ERROR ? JS_PROP_C_W_E & ~JS_PROP_ENUMERABLE : JS_PROP_C_W_E;
            scope_define(s, object, key, value, flags);
        }
    }
    if (tag == TAG_ARRAY) {
        scope_set(s, object, "length", number_value((double)length));
    }
    return object;
}

static JSValueConst read_view(reader *in) {
    int64_t type = take_number(in);
    JSValue parts[3];
    for (size_t i = 0; i < LL_COUNT(parts); i++) {
        parts[i] = read_value(in);
    }
    if (type < 0 || in->s->failed) {
        return construct(in, BUILTIN_DATA_VIEW, LL_COUNT(parts), parts);
    }
    return scope_hold(in->s,
                      JS_NewTypedArray(in->s->js, LL_COUNT(parts), parts, (JSTypedArrayEnum)type));
}

static JSValueConst read_parcel(reader *in) {
    scope *s = in->s;
    message_parcel *parcel = &in->message->parcels[take_number(in)];
    void *content = parcel->content;
    if (!parcel->hooks) {
        size_t length = (size_t)take_number(in);
        return scope_hold(s, JS_NewArrayBuffer(s->js, content, length, NULL, NULL, true));
    }
    parcel->content = NULL;
    return parcel->hooks->deserialize(s, content);
}

// An object that cannot refer to itself.
static JSValueConst read_leaf(reader *in, message_tag tag) {
    scope *s = in->s;
    switch (tag) {
    case TAG_BOXED:
        return construct(in, BUILTIN_OBJECT, 1, (JSValue[]){read_value(in)});
    case TAG_DATE:
        return construct(in, BUILTIN_DATE, 1, (JSValue[]){read_value(in)});
    case TAG_REGEXP: {
        JSValueConst source = read_value(in);
        return construct(in, BUILTIN_REGEXP, 2, (JSValue[]){source, read_value(in)});
    }
    case TAG_VIEW:
        return read_view(in);
    case TAG_BUFFER: {
        size_t length = (size_t)take_number(in);
        return scope_hold(s, JS_NewArrayBufferCopy(s->js, take(in, length), length));
    }
    default:
        return read_parcel(in);
    }
}

static JSValueConst read_text(reader *in) {
    size_t length = (size_t)take_number(in);
    return scope_substring(in->s, take(in, length), length);
}

static JSValueConst read_value(reader *in) {
    scope *s = in->s;
    if (s->failed) {
        return JS_UNDEFINED;
    }
    message_tag tag = (message_tag)*in->at++;
    JSValue plain;
    switch (tag) {
    case TAG_PLAIN:
        memcpy(&plain, take(in, sizeof plain), sizeof plain);
        return plain;
    case TAG_INDEX:
        return JS_NewInt64(s->js, take_number(in));
    case TAG_STRING:
        return read_text(in);
    case TAG_BIGINT:
        return scope_hold(s, kind_call_global(engine_kinds(s->engine), "BigInt", read_text(in)));
    case TAG_KNOWN:
        return scope_at(s, in->objects, (uint32_t)take_number(in));
    default:
        break;
    }
    uint32_t number = in->count++;
    if (tag >= TAG_OBJECT && tag <= TAG_ERROR) {
        return read_container(in, tag, number);
    }
    return remember(in, number, read_leaf(in, tag));
}

static JSValueConst read_message(scope *s, message *message, JSValueConst *ports) {
    reader in = {.s = s, .message = message, .at = message->bytes + message->transfers_at};
    in.objects = message->has_objects ? scope_array(s, NO_ARGS) : JS_UNDEFINED;
    JSValueConst bound = message->transferred > 0 ? scope_array(s, NO_ARGS) : JS_UNDEFINED;
    for (uint32_t i = 0; i < message->transferred; i++) {
        JSValueConst object = read_value(&in);
        if (bind_data(s->engine, object, NULL)) {
            scope_push(s, bound, object);
        }
    }
    if (ports) {
        *ports = bound;
    }
    engine_charge(s->engine, (ll_time)message->transfers_at * MESSAGE_BYTE_COST);
    in.at = message->bytes;
    return read_value(&in);
}

JSValueConst message_deserialize(scope *s, message *message, JSValueConst *ports) {
    if (ports) {
        *ports = JS_UNDEFINED;
    }
    JSValueConst value = message->bytes ? read_message(s, message, ports) : message->plain;
    engine_account(s->engine, (ptrdiff_t)-message->weight);
    message->weight = 0;
    message_free(message);
    return value;
}

JSValueConst message_clone(scope *s, JSValueConst value, JSValueConst transfer) {
    message *copy = message_serialize(s, value, transfer);
    return copy ? message_deserialize(s, copy, NULL) : JS_UNDEFINED;
}

void message_free(message *message) {
    for (size_t i = 0; i < message->parcel_count; i++) {
        const message_parcel *parcel = &message->parcels[i];
        if (parcel->content && parcel->hooks) {
            parcel->hooks->discard(parcel->content);
        } else if (parcel->content) {
            engine_release_shared(parcel->content);
        }
    }
    if (message->weight) {
        *message->memory -= message->weight;
    }
    free(message->bytes);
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
