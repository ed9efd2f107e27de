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

// NULL if the scope has failed, which blob_append() accepts.
blob *blob_create(scope *s, const char *bytes, size_t length, const char *type);
// The same for a body of fetch(), whose type keeps its case.
blob *blob_create_body(scope *s, const char *bytes, size_t length, const char *type);
// Appends a Blob, the bytes of a buffer or a view, or any other value as a string.
void blob_append(scope *s, blob *to, JSValueConst part);
bool blob_is_binary(const scope *s, JSValueConst part);
// The blob behind a URL that this engine made, or NULL.
blob *blob_at(scope *s, const char *address);

typedef enum { READ_TEXT, READ_JSON, READ_BUFFER, READ_BYTES, READ_BLOB } blob_reading;
JSValueConst blob_content(scope *s, const blob *source, blob_reading how);
// A promise of the content, which a task of that name settles; in a browser, after the delay.
JSValueConst blob_read(scope *s, blob *source, blob_reading how, const char *name, ll_time delay);

native blob_create_url, blob_revoke_url;
