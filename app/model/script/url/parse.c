// The URL standard's parser and setters. The standard moves through states a character at a time;
// this cuts the text into its parts, and reads each.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/model/script/url/internal.h"
#include "loop/memory.h"

typedef struct {
    const char *text;
    size_t length;
} span;

static bool starts_with_any(span rest, const char *characters) {
    return rest.length > 0 && rest.text[0] && strchr(characters, rest.text[0]);
}

static span take(span *rest, size_t length) {
    span taken = {rest->text, length};
    *rest = (span){rest->text + length, rest->length - length};
    return taken;
}

static span take_until(span *rest, const char *stops) {
    span after = *rest;
    while (after.length > 0 && !starts_with_any(after, stops)) {
        take(&after, 1);
    }
    return take(rest, rest->length - after.length);
}

// Moves past one of the characters, if one is next.
static bool skip(span *rest, const char *characters) {
    return take(rest, starts_with_any(*rest, characters)).length > 0;
}

static bool equals(span text, const char *other) {
    return text.length == strlen(other) && strncasecmp(text.text, other, text.length) == 0;
}

int url_default_port(const char *scheme) {
    static const struct {
        const char *scheme;
        int port;
    } special[] = {{"http", 80}, {"https", 443}, {"ws", 80},
                   {"wss", 443}, {"ftp", 21},    {"file", 0}};
    for (size_t i = 0; i < LL_COUNT(special); i++) {
        if (strcmp(scheme, special[i].scheme) == 0) {
            return special[i].port;
        }
    }
    return NOT_SPECIAL;
}

static bool is_special(const url *self) {
    return url_default_port(self->parts[URL_SCHEME]) != NOT_SPECIAL;
}

static bool is_file(const url *self) {
    return strcmp(self->parts[URL_SCHEME], "file") == 0;
}

static bool has_opaque_path(const url *self) {
    return !self->parts[URL_HOST] && self->parts[URL_PATH][0] != '/';
}

static const char *slashes_of(const url *self) {
    return is_special(self) ? "/\\" : "/";
}

// Takes the text over.
static void replace(url *self, url_part part, char *text) {
    free(self->parts[part]);
    self->parts[part] = text;
}

static void inherit(url *self, const url *base, url_part first, url_part last) {
    for (url_part part = first; part <= last; part++) {
        replace(self, part, base->parts[part] ? ll_strdup(base->parts[part]) : NULL);
    }
}

static char *text_or_empty(strbuf text) {
    return strbuf_take(&text);
}

static char *encoded(span text, const char *set) {
    strbuf out = {0};
    url_encode(&out, text.text, text.length, set);
    return text_or_empty(out);
}

// ---- The parts

// In lower case, and to be freed. NULL, with nothing taken, if the text starts with no scheme.
static char *take_scheme(span *rest) {
    span after = *rest;
    span name = take_until(&after, ":");
    char *scheme = ll_strndup(name.text, name.length);
    size_t length = 0;
    for (; isalnum((uint8_t)scheme[length]) || (scheme[length] && strchr("+-.", scheme[length]));
         length++) {
        scheme[length] = (char)tolower((uint8_t)scheme[length]);
    }
    if (length < name.length || !isalpha((uint8_t)scheme[0]) || !skip(&after, ":")) {
        free(scheme);
        return NULL;
    }
    *rest = after;
    return scheme;
}

static void set_credential(url *self, url_part part, span text) {
    replace(self, part, text.length > 0 ? encoded(text, ENCODED_IN_USER) : NULL);
}

// A colon between brackets belongs to an IPv6 address.
static span take_host(span *rest) {
    size_t length = 0;
    for (bool in_brackets = false; length < rest->length; length++) {
        char next = rest->text[length];
        if (next == ':' && !in_brackets) {
            break;
        }
        in_brackets = next == '[' || (in_brackets && next != ']');
    }
    return take(rest, length);
}

static url_status set_host(url *self, span text) {
    strbuf host = {0};
    url_status status = URL_VALID;
    if (text.length > 0 || !is_file(self)) {
        status = url_read_host(&host, text.text, text.length, is_special(self));
    }
    if (status == URL_VALID) {
        bool is_local = is_file(self) && strbuf_is(&host, "localhost");
        replace(self, URL_HOST, ll_strdup(is_local ? "" : strbuf_text(&host)));
    }
    strbuf_free(&host);
    return status;
}

// Takes the digits that come next. Without any, the port stays. False if they are too many.
static bool take_port(url *self, span *rest) {
    int port = -1;
    while (starts_with_any(*rest, "0123456789") && port <= UINT16_MAX) {
        port = 10 * (port < 0 ? 0 : port) + (*take(rest, 1).text - '0');
    }
    if (port >= 0 && port <= UINT16_MAX) {
        bool is_default = port == url_default_port(self->parts[URL_SCHEME]);
        replace(self, URL_PORT, is_default ? NULL : ll_format("%d", port));
    }
    return port <= UINT16_MAX;
}

static url_status read_authority(url *self, span rest) {
    size_t host_start = rest.length;
    while (host_start > 0 && rest.text[host_start - 1] != '@') {
        host_start--;
    }
    if (host_start > 0) {
        span credentials = take(&rest, host_start - 1);
        set_credential(self, URL_USER, take_until(&credentials, ":"));
        skip(&credentials, ":");
        set_credential(self, URL_PASSWORD, credentials);
        skip(&rest, "@");
    }
    span host = take_host(&rest);
    bool has_port = skip(&rest, ":");
    if ((host.length == 0 && (has_port || host_start > 0)) || !take_port(self, &rest) ||
        rest.length > 0) {
        return URL_INVALID;
    }
    return set_host(self, host);
}

// Whether the first segment is a Windows drive, such as "C:", which ".." never leaves.
static bool starts_with_drive(span path) {
    span first = take_until(&path, "/\\");
    return first.length == 2 && isalpha((uint8_t)first.text[0]) &&
           (first.text[1] == ':' || first.text[1] == '|');
}

static bool is_on_drive(const url *self, const char *path) {
    return is_file(self) && *path && starts_with_drive((span){path + 1, strnlen(path + 1, 3)});
}

static void drop_last_segment(const url *self, strbuf *path) {
    size_t length = path->length;
    if (length == strlen("/C:") && is_on_drive(self, path->data)) {
        return;
    }
    while (length > 0 && path->data[--length] != '/') {
    }
    strbuf_truncate(path, length);
}

// Sets the path to `path`, which it takes over, followed by the segments of `rest`.
static void set_segments(url *self, strbuf path, span rest) {
    const char *slashes = slashes_of(self);
    for (bool has_more = true; has_more;) {
        span segment = take_until(&rest, slashes);
        has_more = skip(&rest, slashes);
        bool goes_up = equals(segment, "..") || equals(segment, ".%2e") ||
                       equals(segment, "%2e.") || equals(segment, "%2e%2e");
        if (goes_up) {
            drop_last_segment(self, &path);
        }
        if (goes_up || equals(segment, ".") || equals(segment, "%2e")) {
            strbuf_add(&path, has_more ? "" : "/");
        } else if (path.length == 0 && is_file(self) && starts_with_drive(segment)) {
            strbuf_printf(&path, "/%c:", segment.text[0]);
        } else {
            strbuf_add(&path, "/");
            url_encode(&path, segment.text, segment.length, ENCODED_IN_PATH);
        }
    }
    replace(self, URL_PATH, text_or_empty(path));
}

static void set_path(url *self, span rest) {
    if (rest.length == 0 && !is_special(self) && self->parts[URL_HOST]) {
        replace(self, URL_PATH, ll_strdup(""));
    } else {
        skip(&rest, slashes_of(self));
        set_segments(self, (strbuf){0}, rest);
    }
}

static void set_query(url *self, span text) {
    replace(self, URL_QUERY,
            encoded(text, is_special(self) ? ENCODED_IN_QUERY "'" : ENCODED_IN_QUERY));
}

// ---- Whole URLs. `rest` is what lies between the scheme and the query.

static url_status read_from_host(url *self, span rest) {
    span after = rest;
    url_status status = URL_VALID;
    if (!is_file(self)) {
        while (is_special(self) && skip(&after, "/\\")) {
        }
        status = read_authority(self, take_until(&after, slashes_of(self)));
    } else if (!starts_with_drive(rest)) {
        status = set_host(self, take_until(&after, "/\\"));
    }
    set_path(self, after);
    return status;
}

// The text has no host, so it has that of `base`, and starts from its path.
static void read_relative(url *self, span rest, const url *base) {
    const char *base_path = base->parts[URL_PATH];
    inherit(self, base, URL_USER, rest.length == 0 ? URL_QUERY : URL_PORT);
    if (rest.length == 0) {
        return;
    }
    strbuf path = {0};
    bool is_absolute = skip(&rest, slashes_of(self));
    if (is_file(self) && starts_with_drive(rest)) {
        // It names a drive of its own.
    } else if (!is_absolute) {
        strbuf_add(&path, base_path);
        drop_last_segment(self, &path);
    } else if (is_on_drive(base, base_path)) {
        strbuf_append(&path, base_path, strlen("/C:"));
    }
    set_segments(self, path, rest);
}

// As in "mailto:a@b". A last space is encoded, so that it outlasts the query or fragment after it.
static void set_opaque_path(url *self, span rest) {
    bool ends_in_space = rest.length > 0 && rest.text[rest.length - 1] == ' ';
    strbuf path = {0};
    url_encode(&path, rest.text, rest.length - ends_in_space, "");
    strbuf_add(&path, ends_in_space ? "%20" : "");
    replace(self, URL_PATH, text_or_empty(path));
}

// `base`, if there is one, has the same scheme.
static url_status read_hierarchy(url *self, span rest, const url *base) {
    if (is_file(self)) {
        replace(self, URL_HOST, ll_strdup(""));
    }
    span after = rest;
    bool has_slash = skip(&after, slashes_of(self));
    if (has_slash && skip(&after, slashes_of(self))) {
        return read_from_host(self, after);
    }
    if (base) {
        read_relative(self, rest, base);
    } else if (is_special(self) && !is_file(self)) {
        return read_from_host(self, rest);
    } else if (has_slash || is_file(self)) {
        set_path(self, rest);
    } else {
        set_opaque_path(self, rest);
    }
    return URL_VALID;
}

static url_status read_whole(url *self, span rest, const url *base) {
    self->parts[URL_SCHEME] = take_scheme(&rest);
    if (!self->parts[URL_SCHEME]) {
        if (!base || (has_opaque_path(base) && !starts_with_any(rest, "#"))) {
            return URL_INVALID;
        }
        inherit(self, base, URL_SCHEME, URL_SCHEME);
    } else if (base && (!is_special(self) ||
                        strcmp(self->parts[URL_SCHEME], base->parts[URL_SCHEME]) != 0)) {
        base = NULL;
    }
    url_status status = read_hierarchy(self, take_until(&rest, "?#"), base);
    if (skip(&rest, "?")) {
        set_query(self, take_until(&rest, "#"));
    }
    if (skip(&rest, "#")) {
        replace(self, URL_FRAGMENT, encoded(rest, ENCODED_IN_FRAGMENT));
    }
    return status;
}

// The span is valid until `copy` is freed.
static span without_tabs_and_newlines(strbuf *copy, span rest) {
    while (rest.length > 0) {
        span piece = take_until(&rest, "\t\n\r");
        strbuf_append(copy, piece.text, piece.length);
        skip(&rest, "\t\n\r");
    }
    return (span){strbuf_text(copy), copy->length};
}

url_status url_read(url *result, const char *text, size_t length, const url *base) {
    span given = {text, length};
    while (given.length > 0 && (uint8_t)given.text[given.length - 1] <= ' ') {
        given.length--;
    }
    while (given.length > 0 && (uint8_t)given.text[0] <= ' ') {
        take(&given, 1);
    }
    strbuf copy = {0};
    *result = (url){0};
    url_status status = read_whole(result, without_tabs_and_newlines(&copy, given), base);
    if (status != URL_VALID) {
        url_free(result);
    }
    strbuf_free(&copy);
    return status;
}

bool url_parse(url *result, const char *text, const char *base) {
    url from = {0};
    *result = from;
    bool is_valid = (!base || url_read(&from, base, strlen(base), NULL) == URL_VALID) &&
                    url_read(result, text, strlen(text), base ? &from : NULL) == URL_VALID;
    url_free(&from);
    return is_valid;
}

void url_free(url *self) {
    for (url_part part = 0; part < URL_PARTS; part++) {
        replace(self, part, NULL);
    }
}

// ---- Setters

static bool has_credentials_or_port(const url *self) {
    return self->parts[URL_USER] || self->parts[URL_PASSWORD] || self->parts[URL_PORT];
}

static bool can_have_credentials(const url *self) {
    return self->parts[URL_HOST] && *self->parts[URL_HOST] && !is_file(self);
}

// `text` ends with a colon.
static void change_scheme(url *self, span text) {
    char *scheme = take_scheme(&text);
    if (!scheme || is_special(self) != (url_default_port(scheme) != NOT_SPECIAL) ||
        (strcmp(scheme, "file") == 0 && has_credentials_or_port(self)) ||
        (is_file(self) && !*self->parts[URL_HOST])) {
        free(scheme);
        return;
    }
    replace(self, URL_SCHEME, scheme);
    const char *port = self->parts[URL_PORT];
    if (port) {
        take_port(self, &(span){port, strlen(port)}); // it may be the default now
    }
}

static url_status change_host(url *self, span text, bool with_port) {
    span rest = take_until(&text, is_special(self) ? "/\\?#" : "/?#");
    if (has_opaque_path(self)) {
        return URL_INVALID;
    }
    if (is_file(self)) {
        return set_host(self, rest);
    }
    span host = take_host(&rest);
    bool has_port = skip(&rest, ":");
    if ((has_port && !with_port) ||
        (host.length == 0 && (has_port || has_credentials_or_port(self)))) {
        return URL_INVALID;
    }
    url_status status = set_host(self, host);
    if (status == URL_VALID) {
        take_port(self, &rest);
    }
    return status;
}

url_status url_set(url *self, url_part part, const char *text, size_t length) {
    span given = {text, length};
    if (part == URL_QUERY || part == URL_FRAGMENT) {
        skip(&given, part == URL_QUERY ? "?" : "#");
    }
    strbuf copy = {0};
    span rest = without_tabs_and_newlines(&copy, given);
    url_status status = URL_VALID;
    if (length == 0 && (part == URL_PORT || part == URL_QUERY || part == URL_FRAGMENT)) {
        replace(self, part, NULL);
    } else if (part == URL_SCHEME) {
        strbuf_add(&copy, ":");
        change_scheme(self, (span){copy.data, copy.length});
    } else if ((part == URL_USER || part == URL_PASSWORD) && can_have_credentials(self)) {
        set_credential(self, part, given);
    } else if (part == URL_HOST || part == URL_HOST_AND_PORT) {
        status = change_host(self, rest, part == URL_HOST_AND_PORT);
    } else if (part == URL_PORT && can_have_credentials(self)) {
        take_port(self, &rest);
    } else if (part == URL_PATH && !has_opaque_path(self)) {
        set_path(self, rest);
    } else if (part == URL_QUERY) {
        set_query(self, rest);
    } else if (part == URL_FRAGMENT) {
        replace(self, part, encoded(rest, ENCODED_IN_FRAGMENT));
    }
    strbuf_free(&copy);
    return status;
}
