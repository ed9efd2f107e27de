#include "app/model/script/common/blob.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/callback.h"
#include "app/model/script/bind/promise.h"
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

// A type is in lower case, and is dropped unless it is all printable ASCII.
static void normalize_type(char *type) {
    for (char *at = type; *at; at++) {
        if ((uint8_t)*at < ' ' || (uint8_t)*at > '~') {
            type[0] = '\0';
            return;
        }
        *at = (char)tolower(*at);
    }
}

blob *blob_create_body(scope *s, const char *bytes, size_t length, const char *type) {
    blob *made = class_new(s, &blob_class);
    if (made) {
        add_bytes(made, bytes, length);
        made->type = ll_strdup(type);
    }
    return made;
}

blob *blob_create(scope *s, const char *bytes, size_t length, const char *type) {
    blob *made = blob_create_body(s, bytes, length, type);
    if (made) {
        normalize_type(made->type);
    }
    return made;
}

bool blob_is_binary(const scope *s, JSValueConst part) {
    value_kind kind = scope_kind(s, part);
    return kind == KIND_ARRAY_BUFFER || kind == KIND_TYPED_ARRAY || kind == KIND_DATA_VIEW;
}

void blob_append(scope *s, blob *to, JSValueConst part) {
    const blob *other = class_data(s, part, &blob_class);
    size_t length = other ? other->bytes.length : 0;
    const void *bytes = NULL;
    if (other) {
        bytes = strbuf_text(&other->bytes);
    } else if (blob_is_binary(s, part)) {
        bytes = idl_bytes(s, part, &length);
    } else {
        bytes = idl_utf8(s, part, &length);
    }
    if (!s->failed) {
        add_bytes(to, bytes, length);
    }
}

static JSValueConst construct(scope *s) {
    JSValueConst given = scope_argument(s, 0);
    JSValueConst parts = JS_IsUndefined(given) ? given : idl_sequence(s, given);
    size_t mark = s->held_count;
    for (uint32_t i = 0; i < scope_length(s, parts); i++) {
        blob_append(s, s->data, scope_at(s, parts, i));
        scope_rewind(s, mark);
    }
    JSValueConst endings = idl_option(s, scope_argument(s, 1), "endings");
    if (!JS_IsUndefined(endings) && !scope_is_string(s, endings, "transparent")) {
        idl_choice(s, endings, (const char *const[]){"native", NULL}, "EndingType");
        throw_unmodelled(s, "A Blob with native line endings");
    }
    blob *self = s->data;
    self->type = ll_strdup(idl_string_option(s, scope_argument(s, 1), "type", ""));
    normalize_type(self->type);
    return JS_UNDEFINED;
}

static JSValueConst get_size(scope *s) {
    return number_value((double)((blob *)s->data)->bytes.length);
}

// A negative one counts from the end.
static size_t read_bound(scope *s, JSValueConst value, size_t size, size_t otherwise) {
    if (JS_IsUndefined(value)) {
        return otherwise;
    }
    double bound = nearbyint(scope_number(s, value));
    return (size_t)fmin(fmax(bound < 0 ? bound + (double)size : bound, 0), (double)size);
}

static JSValueConst slice(scope *s) {
    const strbuf *bytes = &((blob *)s->data)->bytes;
    size_t start = read_bound(s, scope_argument(s, 0), bytes->length, 0);
    size_t end = read_bound(s, scope_argument(s, 1), bytes->length, bytes->length);
    const char *type = JS_IsUndefined(scope_argument(s, 2)) ? "" : idl_string_argument(s, 2);
    return value_of(
        blob_create(s, strbuf_text(bytes) + start, end > start ? end - start : 0, type));
}

JSValueConst blob_content(scope *s, const blob *source, blob_reading how) {
    if (s->failed) {
        return JS_UNDEFINED;
    }
    const char *bytes = strbuf_text(&source->bytes);
    size_t length = source->bytes.length;
    size_t mark = encoding_mark_length(bytes);
    switch (how) {
    case READ_TEXT:
        return scope_decode(s, bytes + mark, length - mark);
    case READ_JSON:
        bytes = scope_text(s, blob_content(s, source, READ_TEXT), &length);
        return s->failed ? JS_UNDEFINED
                         : scope_hold(s, JS_ParseJSON(s->js, bytes, length, "<response>"));
    case READ_BUFFER:
        return scope_hold(s, JS_NewArrayBufferCopy(s->js, (const uint8_t *)bytes, length));
    case READ_BYTES:
        return scope_bytes(s, bytes, length);
    default:
        return value_of(source);
    }
}

typedef struct {
    callback callback; // its arguments are the promise's two functions, and the blob
    blob_reading how;
} reading;

static JSValueConst finish_reading(scope *s) {
    const blob *source = class_data(s, s->arguments[2], &blob_class);
    promise_settle(s, s->arguments, blob_content(s, source, ((reading *)s->data)->how));
    return JS_UNDEFINED;
}

JSValueConst blob_read(scope *s, blob *source, blob_reading how, const char *name, ll_time delay) {
    JSValueConst promise = JS_UNDEFINED;
    reading *task =
        callback_for_promise(s, sizeof *task, name, finish_reading, value_of(source), &promise);
    if (!task) {
        return JS_UNDEFINED;
    }
    task->how = how;
    ll_loop *loop = engine_loop(s->engine);
    ll_job *job = &task->callback.job;
    if (!engine_is_web(s->engine)) {
        ll_loop_post(loop, job, LL_QUEUE_POLL);
    } else if (delay > 0) {
        ll_loop_post_at(loop, job, LL_QUEUE_PLATFORM, ll_loop_now(loop) + delay);
    } else {
        ll_loop_post(loop, job, LL_QUEUE_PLATFORM);
    }
    return promise;
}

// A browser keeps blobs in another process.
static JSValueConst read_blob(scope *s) {
    return blob_read(s, s->data, (blob_reading)s->magic, "read blob", LL_MS);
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

static JSValueConst deserialize(scope *s, void *parcel) {
    const strbuf *text = parcel;
    size_t start = strlen(text->data) + 1;
    blob *made = blob_create(s, text->data + start, text->length - start, text->data);
    discard(parcel);
    return value_of(made);
}

static const bind_member members[] = {
    GETTER("size", get_size),
    FIELD_GETTER("type", blob, type),
    METHOD("slice", slice),
    METHOD("text", read_blob, .magic = READ_TEXT),
    METHOD("arrayBuffer", read_blob, .magic = READ_BUFFER),
    METHOD("bytes", read_blob, .magic = READ_BYTES),
    {0},
};

const bind_class blob_class = {
    .name = "Blob",
    .shown = "size type",
    .size = sizeof(blob),
    .constructor = construct,
    .members = members,
    .finalize = finalize,
    .clone =
        &(const clone_hooks){
            .copy = copy, .weigh = weigh, .deserialize = deserialize, .discard = discard},
};

// ---- Blob URLs, kept as the properties of an object that no script sees

static JSValueConst registry(scope *s) {
    return scope_dictionary_in(s, engine_slot(s->engine, &blob_class));
}

blob *blob_at(scope *s, const char *address) {
    return class_data(s, scope_get(s, registry(s), address), &blob_class);
}

JSValueConst blob_create_url(scope *s) {
    idl_data_argument(s, 0, &blob_class);
    strbuf address = {0};
    strbuf_add(&address, "blob:" PAGE_ORIGIN "/");
    crypto_add_uuid(s->engine, &address);
    scope_put(s, registry(s), address.data, s->arguments[0]);
    return scope_string_from(s, &address);
}

JSValueConst blob_revoke_url(scope *s) {
    scope_delete(s, registry(s), idl_to_string(s, s->arguments[0]));
    return JS_UNDEFINED;
}
