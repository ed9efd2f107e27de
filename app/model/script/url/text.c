// Writing URLs out, percent-encoding, and file: URLs.
#include <string.h>

#include "app/model/script/url/internal.h"
#include "loop/memory.h"

void url_encode(strbuf *out, const char *text, size_t length, const char *also) {
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = (uint8_t)text[i];
        if (byte < ' ' || byte > '~' || strchr(also, byte)) {
            strbuf_printf(out, "%%%02X", byte);
        } else {
            strbuf_append(out, &text[i], 1);
        }
    }
}

static void add_part(strbuf *out, const char *before, const char *part) {
    if (part) {
        strbuf_add(out, before);
        strbuf_add(out, part);
    }
}

char *url_text(const url *self) {
    char *const *parts = self->parts;
    strbuf out = {0};
    strbuf_printf(&out, "%s:", parts[URL_SCHEME]);
    if (parts[URL_HOST]) {
        strbuf_add(&out, "//");
        add_part(&out, "", parts[URL_USER]);
        add_part(&out, ":", parts[URL_PASSWORD]);
        add_part(&out, parts[URL_USER] || parts[URL_PASSWORD] ? "@" : "", parts[URL_HOST]);
        add_part(&out, ":", parts[URL_PORT]);
    } else if (starts_with(parts[URL_PATH], "//")) {
        strbuf_add(&out, "/."); // or the path would read as a host
    }
    add_part(&out, "", parts[URL_PATH]);
    add_part(&out, "?", parts[URL_QUERY]);
    add_part(&out, "#", parts[URL_FRAGMENT]);
    return out.data;
}

char *url_join(const char *text, const char *base) {
    url address;
    if (!url_parse(&address, text, base)) {
        return NULL;
    }
    char *resolved = url_text(&address);
    url_free(&address);
    return resolved;
}

char *url_origin(const url *self) {
    char *const *parts = self->parts;
    if (url_default_port(parts[URL_SCHEME]) <= 0) {
        return ll_strdup("null");
    }
    strbuf out = {0};
    strbuf_printf(&out, "%s://%s", parts[URL_SCHEME], parts[URL_HOST]);
    add_part(&out, ":", parts[URL_PORT]);
    return out.data;
}

char *url_of_file(const char *path) {
    strbuf out = {0};
    strbuf_add(&out, path[0] == '/' ? "file://" : "file:///");
    url_encode(&out, path, strlen(path), ENCODED_IN_PATH "%[\\]|~");
    return out.data;
}

char *url_file_path(const url *self) {
    const char *path = self->parts[URL_PATH];
    if (strcmp(self->parts[URL_SCHEME], "file") != 0 || *self->parts[URL_HOST] ||
        strstr(path, "%2f") || strstr(path, "%2F") || strstr(path, "%00")) {
        return NULL;
    }
    return url_decode(path, NULL);
}
