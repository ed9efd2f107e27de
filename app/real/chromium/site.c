#include "app/real/chromium/site.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/file_name.h"
#include "app/base/file_watch.h"
#include "app/base/strbuf.h"
#include "app/real/chromium/http.h"
#include "loop/memory.h"

struct site {
    site_content content;
    char *folder;
    char host[80]; // with its port
    char *origin;  // with a slash after it
    http_server *server;
    file_watch *watch;
};

static const struct {
    const char *extension, *type;
} types[] = {
    {".html", "text/html; charset=utf-8"},
    {".htm", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
    {".cjs", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".txt", "text/plain; charset=utf-8"},
    {".csv", "text/csv; charset=utf-8"},
    {".json", "application/json"},
    {".map", "application/json"},
    {".wasm", "application/wasm"},
    {".xml", "application/xml"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"},
    {".gif", "image/gif"},
    {".webp", "image/webp"},
    {".avif", "image/avif"},
    {".woff2", "font/woff2"},
    {".mp4", "video/mp4"},
    {".webm", "video/webm"},
    {".mp3", "audio/mpeg"},
};

static const char *type_of(const char *path) {
    for (size_t i = 0; i < LL_COUNT(types); i++) {
        if (name_has_extension(path, types[i].extension)) {
            return types[i].type;
        }
    }
    return "application/octet-stream";
}

// The path of a request's target, with its escapes undone. The caller frees.
static char *decode_path(const char *target) {
    char *escaped = ll_strndup(target, strcspn(target, "?#"));
    // A zero would cut the path short.
    char *path = strstr(escaped, "%00") ? ll_strdup(escaped) : url_decode(escaped, NULL);
    free(escaped);
    return path;
}

// Where links lead is checked as well as what was asked for. Package managers keep their real
// files in hidden folders of node_modules, so a link may lead there.
static bool may_serve(const site *self, const char *real_path) {
    size_t length = strcmp(self->folder, "/") == 0 ? 0 : strlen(self->folder);
    if (strncmp(real_path, self->folder, length) != 0 || real_path[length] != '/') {
        return false;
    }
    const char *hidden = strstr(real_path + length, "/.");
    const char *packages = strstr(real_path + length, "/node_modules/");
    return !hidden || (packages && packages < hidden);
}

// Where the file would be, whether or not it is. NULL for a hidden one; ".." is hidden too.
static char *place_of(const site *self, const char *path) {
    if (!self->folder || path[0] != '/' || strstr(path, "/.")) {
        return NULL;
    }
    bool is_folder = path[strlen(path) - 1] == '/';
    return ll_format("%s%s%s", self->folder, path, is_folder ? "index.html" : "");
}

static char *resolve(const site *self, const char *place) {
    char *real_path = place ? realpath(place, NULL) : NULL;
    if (real_path && !may_serve(self, real_path)) {
        free(real_path);
        return NULL;
    }
    return real_path;
}

// A page is taken for UTF-8, as editors save it, unless it says what it is. A header would overrule
// that.
static bool declares_encoding(int file) {
    char start[1025] = "";
    return pread(file, start, sizeof start - 1, 0) > 0 && strcasestr(start, "<meta") &&
           strcasestr(strcasestr(start, "<meta"), "charset");
}

static void answer_with_file(site *self, const char *path, http_response *response) {
    char *place = place_of(self, path);
    if (place) {
        file_watch_add(self->watch, place);
    }
    char *real_path = resolve(self, place);
    // Opening a named pipe would wait for its writer.
    int file = real_path ? open(real_path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    struct stat about;
    if (file >= 0 && fstat(file, &about) == 0 && S_ISREG(about.st_mode)) {
        *response = (http_response){200, type_of(place), .file = file, .size = about.st_size};
        if (strcmp(response->type, type_of("index.html")) == 0 && declares_encoding(file)) {
            response->type = "text/html";
        }
    } else if (file >= 0) {
        close(file);
    }
    free(real_path);
    free(place);
}

// A page of another site may link to ours, or lead back to it, but not embed or read it.
static bool is_from_our_page(const site *self, const http_request *request) {
    char value[sizeof self->host];
    if (!http_header(request, "Host", value, sizeof value) || strcmp(value, self->host) != 0) {
        return false;
    }
    if (!http_header(request, "Sec-Fetch-Site", value, sizeof value) ||
        strcmp(value, "same-origin") == 0) {
        return true;
    }
    return http_header(request, "Sec-Fetch-Dest", value, sizeof value) &&
           strcmp(value, "document") == 0;
}

static void answer(void *context, const http_request *request, http_response *response) {
    site *self = context;
    const site_content *content = &self->content;
    char *path = decode_path(request->target);
    if (!is_from_our_page(self, request)) {
        response->status = 403;
    } else if (content->index && strcmp(path, "/") == 0) {
        *response = (http_response){200, type_of("index.html"), .text = content->index};
    } else if (content->script_name && path[0] && strcmp(path + 1, content->script_name) == 0) {
        if (content->script) {
            *response = (http_response){200, .text = content->script};
        } else {
            answer_with_file(self, path, response);
        }
        response->type = type_of("script.js"); // whatever it is called
    } else {
        answer_with_file(self, path, response);
    }
    free(path);
}

site *site_open(const site_content *content, char **error) {
    site *self = ll_alloc(1, sizeof *self);
    self->content = *content;
    self->folder = ll_strdup_or_null(content->folder);
    self->watch = file_watch_create();
    uint64_t secret[2];
    int port = 0;
    if (getentropy(secret, sizeof secret) != 0 || !(self->server = http_listen(&port))) {
        *error = ll_format("cannot serve the page on this machine: %s", strerror(errno));
        site_close(self);
        return NULL;
    }
    snprintf(self->host, sizeof self->host, "%016llx%016llx" SITE_DOMAIN ":%d",
             (unsigned long long)secret[0], (unsigned long long)secret[1], port);
    self->origin = ll_format("http://%s/", self->host);
    if (!http_serve(self->server, answer, self)) {
        *error = ll_strdup("no thread could be started to serve the page");
        site_close(self);
        return NULL;
    }
    return self;
}

void site_close(site *self) {
    if (self->server) {
        http_close(self->server);
    }
    file_watch_destroy(self->watch);
    free(self->origin);
    free(self->folder);
    free(self);
}

char *site_address(const site *self, const char *name) {
    strbuf address = {0};
    strbuf_add(&address, self->origin);
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++) {
        bool is_plain = *byte < 0x80 && (isalnum(*byte) || strchr("-._~", *byte));
        strbuf_printf(&address, is_plain ? "%c" : "%%%02X", *byte);
    }
    return address.data;
}

const char *site_relative(const site *self, const char *address) {
    size_t length = strlen(self->origin);
    return strncmp(address, self->origin, length) == 0 ? address + length : NULL;
}

char *site_path(const site *self, const char *address) {
    const char *relative = site_relative(self, address);
    return relative ? decode_path(relative - 1) : NULL;
}

char *site_file(const site *self, const char *address) {
    char *path = site_path(self, address);
    if (!path) {
        return NULL;
    }
    char *place = place_of(self, path);
    char *real_path = resolve(self, place);
    free(place);
    free(path);
    return real_path;
}

bool site_has_changed(site *self) {
    return file_watch_poll(self->watch);
}
