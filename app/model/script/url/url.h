// URLs as the URL standard parses, changes and writes them. Hosts that need IDNA are not modelled.
#pragma once

#include "app/base/strbuf.h"

typedef enum {
    URL_SCHEME,
    URL_USER,
    URL_PASSWORD,
    URL_HOST,
    URL_PORT,
    URL_PATH,
    URL_QUERY,
    URL_FRAGMENT,
    URL_PARTS,
    URL_HOST_AND_PORT = URL_PARTS, // for url_set()
} url_part;

// Each part is without its punctuation, and NULL if it is absent. The scheme and path never are.
typedef struct {
    char *parts[URL_PARTS];
} url;

typedef enum { URL_VALID, URL_INVALID, URL_NEEDS_IDNA } url_status;

// The text may hold zeros, and `base` may be NULL. Unless it is valid, there is nothing to free.
url_status url_read(url *result, const char *text, size_t length, const url *base);
// The same for two strings.
bool url_parse(url *result, const char *text, const char *base);
// The standard's setter of that part. What it cannot use leaves the URL as it was.
url_status url_set(url *self, url_part part, const char *text, size_t length);
void url_free(url *self);

// These return strings to be freed.
char *url_text(const url *self);
char *url_join(const char *text, const char *base); // as url_parse(); NULL if that fails
char *url_origin(const url *self);                  // "null" for blob: too
char *url_of_file(const char *path);
// The path that a file: URL names. NULL if it has a host, or an encoded slash or zero.
char *url_file_path(const url *self);
// Percent-encodes control characters, all that is not ASCII, and those in `also`.
void url_encode(strbuf *out, const char *text, size_t length, const char *also);
