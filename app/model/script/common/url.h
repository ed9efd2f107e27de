// URLs, by the URL standard's rules for the schemes that scripts meet. Hosts are only lower-cased.
#pragma once

#include "app/model/script/bind/bind.h"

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
} url_part;

// Each part is without its punctuation, and NULL if it is absent. The scheme and path never are.
typedef struct {
    char *parts[URL_PARTS];
} url;

// `base` may be NULL. If it fails, there is nothing to free.
bool url_parse(url *result, const char *text, const char *base);
void url_free(url *url);

// These return strings to be freed.
char *url_text(const url *url);
char *url_origin(const url *url);
char *url_of_file(const char *path);
// Undoes percent-encoding. `length` may be NULL.
char *url_decode(const char *text, size_t *length);
// Percent-encodes control characters, all that is not ASCII, and those in `also`.
void url_encode(strbuf *out, const char *text, size_t length, const char *also);

extern const bind_class url_class;
extern const bind_class search_params_class;
// A `location`: a URL that cannot be changed.
extern const bind_class location_class;
JSValue url_new_location(engine *engine, const char *address);
