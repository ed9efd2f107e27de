#include "app/model/script/common/blob.h"

#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/callback.h"
#include "app/model/script/common/clone.h"
#include "app/model/script/common/common.h"
#include "loop/memory.h"

static void add_bytes(blob *to, const void *bytes, size_t length) {
    engine_account(to->object.engine, (ptrdiff_t)length);
    if (engine_is_stopping(to->object.engine)) {
        engine_account(to->object.engine, -(ptrdiff_t)length);
    } else {
        strbuf_append(&to->bytes, bytes, length);
    }
}

blob *blob_create(engine *engine, const char *bytes, size_t length, const char *type) {
    blob *made = bind_new(engine, &blob_class);
    if (made) {
        add_bytes(made, bytes, length);
        made->type = ll_strdup(type ? type : "");
    }
    return made;
}

bool blob_append(blob *to, JSValueConst part) {
    engine *engine = to->object.engine;
    const blob *other = bind_data(engine, part, &blob_class);
    value_kind kind = kind_of(engine_kinds(engine), part);
    size_t length = other ? other->bytes.length : 0;
    bool binary = kind == KIND_ARRAY_BUFFER || kind == KIND_TYPED_ARRAY || kind == KIND_DATA_VIEW;
    const char *text = other || binary ? NULL : JS_ToCStringLen(engine_js(engine), &length, part);
    const void *bytes = other    ? strbuf_text(&other->bytes)
                        : binary ? (const char *)bind_bytes(engine, part, &length)
                                 : text;
    if (bytes) {
        add_bytes(to, bytes, length);
    }
    JS_FreeCString(engine_js(engine), text);
    return bytes != NULL;
}

static JSValue construct(const bind_call *call) {
    blob *self = call->data;
    uint32_t count = 0;
    JSValue parts = JS_IsUndefined(bind_argument(call, 0))
                        ? JS_UNDEFINED
                        : bind_list(call->engine, call->arguments[0], &count);
    bool done = !JS_IsException(parts);
    for (uint32_t i = 0; i < count && done; i++) {
        JSValue part = JS_GetPropertyUint32(call->js, parts, i);
        done = blob_append(self, part);
        JS_FreeValue(call->js, part);
    }
    JS_FreeValue(call->js, parts);
    JSValue type = done ? bind_option(call->js, bind_argument(call, 1), "type") : JS_EXCEPTION;
    self->type = JS_IsUndefined(type) ? ll_strdup("") : bind_string(call->js, type);
    JS_FreeValue(call->js, type);
    return self->type ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue get_size(const bind_call *call) {
    return JS_NewInt64(call->js, (int64_t)((blob *)call->data)->bytes.length);
}

static JSValue slice(const bind_call *call) {
    const strbuf *bytes = &((blob *)call->data)->bytes;
    int64_t size = (int64_t)bytes->length;
    int64_t bounds[] = {0, size};
    for (int i = 0; i < 2; i++) {
        if (!JS_IsUndefined(bind_argument(call, i)) &&
            JS_ToInt64(call->js, &bounds[i], call->arguments[i]) < 0) {
            return JS_EXCEPTION;
        }
        bounds[i] += bounds[i] < 0 ? size : 0;
        bounds[i] = bounds[i] < 0 ? 0 : bounds[i] > size ? size : bounds[i];
    }
    char *type = call->count > 2 ? bind_string(call->js, call->arguments[2]) : ll_strdup("");
    size_t length = bounds[1] > bounds[0] ? (size_t)(bounds[1] - bounds[0]) : 0;
    blob *part =
        type ? blob_create(call->engine, strbuf_text(bytes) + bounds[0], length, type) : NULL;
    free(type);
    return part ? part->object.value : JS_EXCEPTION;
}

JSValue blob_content(blob *source, blob_reading how) {
    JSContext *js = engine_js(source->object.engine);
    const char *bytes = strbuf_text(&source->bytes);
    size_t length = source->bytes.length;
    size_t mark = strncmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    switch (how) {
    case READ_TEXT:
        return bind_decode(js, bytes + mark, length - mark);
    case READ_JSON:
        return JS_ParseJSON(js, bytes + mark, length - mark, "<response>");
    case READ_BUFFER:
        return JS_NewArrayBufferCopy(js, (const uint8_t *)bytes, length);
    case READ_BYTES:
        return bind_new_bytes(js, bytes, length);
    default:
        return bind_value(source);
    }
}

typedef struct {
    callback callback; // its arguments are the promise's two functions, and the blob
    blob_reading how;
} reading;

static void finish_reading(ll_loop *loop, ll_job *job) {
    (void)loop;
    reading *self = (reading *)job;
    callback *task = &self->callback;
    blob *source = bind_data(task->engine, task->arguments[2], &blob_class);
    bind_settle(task->engine, task->arguments, blob_content(source, self->how));
}

JSValue blob_read(blob *source, blob_reading how, const char *name, ll_time delay) {
    engine *engine = source->object.engine;
    JSValue promise;
    reading *task =
        (reading *)callback_for_promise(engine, sizeof *task, name, source->object.value, &promise);
    if (task) {
        task->how = how;
        task->callback.job.run = finish_reading;
        ll_loop *loop = engine_loop(engine);
        ll_job *job = &task->callback.job;
        if (!engine_is_web(engine)) {
            ll_loop_post(loop, job, LL_QUEUE_POLL);
        } else if (delay > 0) {
            ll_loop_post_at(loop, job, LL_QUEUE_PLATFORM, ll_loop_now(loop) + delay);
        } else {
            ll_loop_post(loop, job, LL_QUEUE_PLATFORM);
        }
    }
    return promise;
}

// A browser keeps blobs in another process.
static JSValue read_blob(const bind_call *call) {
    return blob_read(call->data, (blob_reading)call->magic, "read blob", LL_MS);
}

static void finalize(void *self) {
    blob *ended = self;
    engine_account(ended->object.engine, -(ptrdiff_t)ended->bytes.length);
    strbuf_free(&ended->bytes);
    free(ended->type);
}

// A parcel is the type, a zero, and the bytes.
static void *copy(void *self) {
    const blob *source = self;
    strbuf *parcel = ll_alloc(1, sizeof *parcel);
    strbuf_append(parcel, source->type, strlen(source->type) + 1);
    strbuf_join(parcel, &source->bytes);
    return parcel;
}

static size_t weigh(const void *parcel) {
    return ((const strbuf *)parcel)->length;
}

static void discard(void *parcel) {
    strbuf_free(parcel);
    free(parcel);
}

static JSValue unpack(engine *engine, void *parcel) {
    const strbuf *text = parcel;
    size_t start = strlen(text->data) + 1;
    blob *made = blob_create(engine, text->data + start, text->length - start, text->data);
    discard(parcel);
    return made ? made->object.value : JS_EXCEPTION;
}

static const bind_member members[] = {
    BIND_GETTER("size", get_size),
    BIND_FIELD("type", blob, type),
    BIND_METHOD("slice", 0, slice),
    BIND_METHOD_MAGIC("text", 0, read_blob, READ_TEXT),
    BIND_METHOD_MAGIC("arrayBuffer", 0, read_blob, READ_BUFFER),
    BIND_METHOD_MAGIC("bytes", 0, read_blob, READ_BYTES),
    {0},
};

const bind_class blob_class = {
    .name = "Blob",
    .shown = "size type",
    .size = sizeof(blob),
    .construct = construct,
    .members = members,
    .unmodelled = "stream",
    .finalize = finalize,
    .clone =
        &(const clone_hooks){.copy = copy, .weigh = weigh, .unpack = unpack, .discard = discard},
};

// ---- Blob URLs, kept as the properties of an object that no script sees

static JSValueConst registry(engine *engine) {
    JSValue *object = engine_slot(engine, &blob_class);
    if (JS_IsUndefined(*object)) {
        *object = JS_NewObjectProto(engine_js(engine), JS_NULL);
    }
    return *object;
}

blob *blob_at(engine *engine, const char *address) {
    JSValue value = JS_GetPropertyStr(engine_js(engine), registry(engine), address);
    blob *found = bind_data(engine, value, &blob_class);
    JS_FreeValue(engine_js(engine), value);
    return found;
}

JSValue blob_create_url(const bind_call *call) {
    if (!bind_data_argument(call, 0, &blob_class)) {
        return JS_EXCEPTION;
    }
    strbuf address = {0};
    strbuf_add(&address, "blob:" PAGE_ORIGIN "/");
    common_add_uuid(call->engine, &address);
    bind_put(call->js, registry(call->engine), address.data,
             JS_DupValue(call->js, call->arguments[0]));
    return inspect_result(call->js, &address, true);
}

JSValue blob_revoke_url(const bind_call *call) {
    JSAtom address = JS_ValueToAtom(call->js, call->arguments[0]);
    if (address == JS_ATOM_NULL) {
        return JS_EXCEPTION;
    }
    JS_DeleteProperty(call->js, registry(call->engine), address, 0);
    JS_FreeAtom(call->js, address);
    return JS_UNDEFINED;
}
