#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/common/url.h"
#include "loop/memory.h"

#define IN_FRAGMENT " \"<>`"
#define IN_QUERY " \"#<>'"
#define IN_PATH " \"#<>?^`{}"
#define IN_USER IN_PATH "/:;=@[\\]|"

// The default port of a special scheme: 0 for file, and -1 for any that is not special.
static int default_port(const char *scheme) {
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
    return -1;
}

void url_encode(strbuf *out, const char *text, size_t length, const char *also) {
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte < ' ' || byte > '~' || strchr(also, byte)) {
            strbuf_printf(out, "%%%02X", byte);
        } else {
            strbuf_append(out, &text[i], 1);
        }
    }
}

char *url_decode(const char *text, size_t *length) {
    char *bytes = ll_alloc(strlen(text) + 1, 1);
    size_t count = 0;
    for (; *text; text++) {
        bool escaped = text[0] == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2]);
        bytes[count++] = (char)(escaped ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : *text);
        text += escaped ? 2 : 0;
    }
    if (length) {
        *length = count;
    }
    return bytes;
}

static char *encoded(const char *text, size_t length, const char *also) {
    strbuf out = {0};
    url_encode(&out, text, length, also);
    return out.data ? out.data : ll_strdup("");
}

static char *lower_case(const char *text, size_t length) {
    char *copy = ll_strndup(text, length);
    for (char *at = copy; *at; at++) {
        *at = (char)tolower((uint8_t)*at);
    }
    return copy;
}

// Cuts what follows `mark` off the text, and returns it.
static char *cut_off(char *text, char mark, const char *also) {
    char *found = strchr(text, mark);
    if (!found) {
        return NULL;
    }
    *found = '\0';
    return encoded(found + 1, strlen(found + 1), also);
}

static bool read_authority(url *result, char *text) {
    char **parts = result->parts;
    char *at_sign = strrchr(text, '@');
    if (at_sign) {
        *at_sign = '\0';
        parts[URL_PASSWORD] = cut_off(text, ':', IN_USER);
        parts[URL_USER] = encoded(text, strlen(text), IN_USER);
        text = at_sign + 1;
    }
    char *bracket = text[0] == '[' ? strchr(text, ']') : NULL;
    char *port = cut_off(bracket ? bracket : text, ':', "");
    long number = port && *port ? strtol(port, NULL, 10) : default_port(parts[URL_SCHEME]);
    bool valid = (!port || !port[strspn(port, "0123456789")]) && number <= UINT16_MAX;
    free(port);
    if (number != default_port(parts[URL_SCHEME])) {
        parts[URL_PORT] = ll_format("%ld", number);
    }
    parts[URL_HOST] = lower_case(text, strlen(text));
    return valid && !strpbrk(text, bracket ? " <>^|" : " <>^|[]") &&
           (*text || default_port(parts[URL_SCHEME]) <= 0);
}

// Joins a path to the directory of another, and resolves its dots.
static char *join_paths(const char *base, const char *path) {
    const char *slash = path[0] == '/' ? NULL : strrchr(base, '/');
    strbuf out = {0};
    strbuf_append(&out, base, slash ? (size_t)(slash - base) : 0);
    for (const char *at = path + (path[0] == '/');; at++) {
        size_t length = strcspn(at, "/");
        bool dots = length <= 2 && length > 0 && strspn(at, ".") == length;
        const char *last = dots && length == 2 ? strrchr(strbuf_text(&out), '/') : NULL;
        if (last) {
            strbuf_truncate(&out, (size_t)(last - out.data));
        }
        if (!dots || !at[length]) {
            strbuf_add(&out, "/");
            url_encode(&out, at, dots ? 0 : length, IN_PATH);
        }
        at += length;
        if (!*at) {
            return out.data;
        }
    }
}

static char *copy_of(const char *part) {
    return part ? ll_strdup(part) : NULL;
}

// `rest` follows the scheme, and has lost its query and fragment. `base` has the same scheme.
static bool read_rest(url *result, char *rest, const url *base) {
    char **parts = result->parts;
    int port = default_port(parts[URL_SCHEME]);
    for (char *at = rest; port >= 0 && (at = strchr(at, '\\'));) {
        *at = '/';
    }
    if (strncmp(rest, "//", 2) == 0 || (port > 0 && !base)) {
        rest += port > 0 ? strspn(rest, "/") : 2;
        char *path = rest + strcspn(rest, "/");
        parts[URL_PATH] = *path || port >= 0 ? join_paths("", path) : ll_strdup("");
        *path = '\0';
        return read_authority(result, rest);
    }
    if (!base) {
        parts[URL_HOST] = port == 0 ? ll_strdup("") : NULL;
        parts[URL_PATH] =
            rest[0] == '/' || port == 0 ? join_paths("", rest) : encoded(rest, strlen(rest), "");
        return true;
    }
    for (url_part part = URL_USER; part <= URL_PORT; part++) {
        parts[part] = copy_of(base->parts[part]);
    }
    const char *from = base->parts[URL_PATH];
    parts[URL_PATH] = *rest ? join_paths(from, rest) : ll_strdup(from);
    if (!*rest && !parts[URL_QUERY]) {
        parts[URL_QUERY] = copy_of(base->parts[URL_QUERY]);
    }
    return !*rest || base->parts[URL_HOST] || from[0] == '/';
}

// Without the spaces around it, or tabs and newlines anywhere.
static char *cleaned(const char *text) {
    char *copy = ll_alloc(strlen(text) + 1, 1);
    size_t length = 0;
    for (; *text; text++) {
        if (!strchr("\t\n\r", *text) && (length > 0 || (uint8_t)*text > ' ')) {
            copy[length++] = *text;
        }
    }
    while (length > 0 && (uint8_t)copy[length - 1] <= ' ') {
        copy[--length] = '\0';
    }
    return copy;
}

static size_t scheme_length(const char *text) {
    size_t length = 0;
    while (isalnum((uint8_t)text[length]) || (text[length] && strchr("+-.", text[length]))) {
        length++;
    }
    return isalpha((uint8_t)text[0]) && text[length] == ':' ? length : 0;
}

bool url_parse(url *result, const char *text, const char *base) {
    url from = {0};
    *result = from;
    if (base && !url_parse(&from, base, NULL)) {
        return false;
    }
    char *input = cleaned(text);
    size_t length = scheme_length(input);
    char *scheme = length ? lower_case(input, length) : copy_of(from.parts[URL_SCHEME]);
    result->parts[URL_SCHEME] = scheme;
    result->parts[URL_FRAGMENT] = cut_off(input, '#', IN_FRAGMENT);
    result->parts[URL_QUERY] = cut_off(input, '?', IN_QUERY);
    bool relative =
        scheme && from.parts[URL_SCHEME] &&
        (!length || (default_port(scheme) >= 0 && strcmp(scheme, from.parts[URL_SCHEME]) == 0));
    bool valid =
        scheme && read_rest(result, input + length + (length > 0), relative ? &from : NULL);
    if (!valid) {
        url_free(result);
    }
    free(input);
    url_free(&from);
    return valid;
}

void url_free(url *url) {
    for (size_t i = 0; i < URL_PARTS; i++) {
        free(url->parts[i]);
        url->parts[i] = NULL;
    }
}

static void add_part(strbuf *out, const char *before, const char *part) {
    if (part) {
        strbuf_add(out, before);
        strbuf_add(out, part);
    }
}

char *url_text(const url *url) {
    char *const *parts = url->parts;
    const char *user = parts[URL_USER] ? parts[URL_USER] : "";
    const char *password = parts[URL_PASSWORD] && *parts[URL_PASSWORD] ? parts[URL_PASSWORD] : NULL;
    strbuf out = {0};
    strbuf_printf(&out, "%s:", parts[URL_SCHEME]);
    if (parts[URL_HOST]) {
        add_part(&out, "//", user);
        add_part(&out, ":", password);
        add_part(&out, *user || password ? "@" : "", parts[URL_HOST]);
        add_part(&out, ":", parts[URL_PORT]);
    }
    add_part(&out, "", parts[URL_PATH]);
    add_part(&out, "?", parts[URL_QUERY]);
    add_part(&out, "#", parts[URL_FRAGMENT]);
    return out.data;
}

char *url_origin(const url *url) {
    char *const *parts = url->parts;
    if (default_port(parts[URL_SCHEME]) <= 0) {
        return ll_strdup("null");
    }
    return ll_format("%s://%s%s%s", parts[URL_SCHEME], parts[URL_HOST], parts[URL_PORT] ? ":" : "",
                     parts[URL_PORT] ? parts[URL_PORT] : "");
}

char *url_of_file(const char *path) {
    strbuf out = {0};
    strbuf_add(&out, path[0] == '/' ? "file://" : "file:///");
    url_encode(&out, path, strlen(path), IN_PATH "%\\");
    return out.data;
}
