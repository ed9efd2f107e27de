// Blob, the URLs that stand for one, and reading bytes in the ways that a Blob and a Response
// share.
#pragma once

#include "app/model/script/bind/bind.h"

typedef struct {
    bind_object object;
    strbuf bytes;
    char *type;
} blob;

extern const bind_class blob_class;

// NULL with an exception.
blob *blob_create(engine *engine, const char *bytes, size_t length, const char *type);
// Appends a Blob, the bytes of a buffer or a view, or any other value as a string.
bool blob_append(blob *to, JSValueConst part);
// The blob behind a URL that this engine made, borrowed; or NULL.
blob *blob_at(engine *engine, const char *address);

typedef enum { READ_TEXT, READ_JSON, READ_BUFFER, READ_BYTES, READ_BLOB } blob_reading;
JSValue blob_content(blob *source, blob_reading how);
// A promise of the content, which a task of that name settles; in a browser, after the delay.
JSValue blob_read(blob *source, blob_reading how, const char *name, ll_time delay);

bind_native blob_create_url, blob_revoke_url;
