#include "app/real/chromium/http.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#include "app/base/process.h"
#include "app/base/strbuf.h"
#include "loop/memory.h"

enum { MOST_CONNECTIONS = 64, REQUEST_BYTES = 64 << 10, PIECE_BYTES = 64 << 10 };

typedef struct {
    int socket; // -1 in a free slot
    uint64_t number;
    bool is_answering;
    strbuf bytes; // the request so far, and then what is next to send
    size_t sent;
    int file;
    off_t next, end; // in the file
} connection;

struct http_server {
    int listener;
    int quit[2];
    http_handler *handler;
    void *context;
    pthread_t thread;
    uint64_t accepted;
    connection connections[MOST_CONNECTIONS];
};

bool http_header(const http_request *request, const char *name, char *value, size_t size) {
    size_t length = strlen(name);
    for (const char *line = request->headers; (line = strchr(line, '\n'));) {
        line++;
        if (strncasecmp(line, name, length) == 0 && line[length] == ':') {
            line += length + 1 + strspn(line + length + 1, " \t");
            snprintf(value, size, "%.*s", (int)strcspn(line, "\r\n"), line);
            return true;
        }
    }
    return false;
}

static void hang_up(connection *client) {
    if (client->socket >= 0) {
        close(client->socket);
    }
    if (client->file >= 0) {
        close(client->file);
    }
    strbuf_free(&client->bytes);
    *client = (connection){.socket = -1, .file = -1};
}

// Media elements ask for "bytes=FIRST-" or "bytes=FIRST-LAST". Any other range gets the whole.
static bool read_range(const http_request *request, connection *client) {
    char range[64];
    if (!http_header(request, "Range", range, sizeof range) || !starts_with(range, "bytes=")) {
        return false;
    }
    char *rest = NULL;
    long long first = strtoll(range + 6, &rest, 10);
    if (first < 0 || first >= client->end || *rest++ != '-') {
        return false;
    }
    long long last = *rest ? strtoll(rest, &rest, 10) : client->end - 1;
    if (*rest || last < first) {
        return false;
    }
    client->next = first;
    if (last < client->end) {
        client->end = last + 1;
    }
    return true;
}

static strbuf write_head(connection *client, const http_request *request, http_response response) {
    long long length = response.text ? (long long)strlen(response.text) : 0;
    bool is_part = false;
    if (response.status == 200 && !response.text) {
        client->file = response.file;
        client->end = response.size;
        is_part = read_range(request, client);
        length = client->end - client->next;
    }
    strbuf head = {0};
    strbuf_printf(&head,
                  "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %lld\r\n"
                  "Accept-Ranges: bytes\r\nCache-Control: no-store\r\nConnection: close\r\n"
                  "Cross-Origin-Resource-Policy: same-origin\r\n",
                  is_part ? 206 : response.status, response.status == 200 ? "OK" : "Not served",
                  response.type, length);
    if (is_part) {
        strbuf_printf(&head, "Content-Range: bytes %lld-%lld/%lld\r\n", (long long)client->next,
                      (long long)client->end - 1, (long long)response.size);
    }
    strbuf_add(&head, "\r\n");
    return head;
}

static void answer(http_server *self, connection *client) {
    char *rest = client->bytes.data;
    const char *method = strsep(&rest, " ");
    const char *target = strsep(&rest, " ");
    http_request request = {target, rest};
    http_response response = {.status = 404, .type = "text/plain", .text = "Not served\n"};
    bool wants_body = strcmp(method, "GET") == 0;
    if (!rest) {
        response.status = 400;
    } else if (wants_body || strcmp(method, "HEAD") == 0) {
        self->handler(self->context, &request, &response);
    } else {
        response.status = 405;
    }
    strbuf reply = write_head(client, &request, response);
    if (!wants_body) {
        client->end = client->next;
    } else if (response.text) {
        strbuf_add(&reply, response.text);
    }
    strbuf_free(&client->bytes);
    client->bytes = reply;
    client->is_answering = true;
}

// These two return false when the connection is over.

static bool receive(http_server *self, connection *client) {
    char piece[4096];
    ssize_t length = read(client->socket, piece, sizeof piece);
    if (length <= 0) {
        return length < 0 && errno == EAGAIN;
    }
    strbuf_append(&client->bytes, piece, (size_t)length);
    if (strstr(client->bytes.data, "\r\n\r\n")) {
        answer(self, client);
        return true;
    }
    return client->bytes.length < REQUEST_BYTES;
}

static bool transmit(connection *client) {
    if (client->sent == client->bytes.length) {
        char piece[PIECE_BYTES];
        off_t left = client->end - client->next;
        size_t wanted = left < PIECE_BYTES ? (size_t)left : PIECE_BYTES;
        ssize_t length = wanted > 0 ? pread(client->file, piece, wanted, client->next) : 0;
        if (length <= 0) {
            return false;
        }
        client->next += length;
        client->sent = 0;
        strbuf_truncate(&client->bytes, 0);
        strbuf_append(&client->bytes, piece, (size_t)length);
    }
    ssize_t sent = send(client->socket, client->bytes.data + client->sent,
                        client->bytes.length - client->sent, MSG_NOSIGNAL);
    if (sent < 0) {
        return errno == EAGAIN;
    }
    client->sent += (size_t)sent;
    return true;
}

static bool set_flags(int socket) {
    return fcntl(socket, F_SETFD, FD_CLOEXEC) == 0 && fcntl(socket, F_SETFL, O_NONBLOCK) == 0;
}

// A browser opens six connections at most. If all are taken, the oldest gives way, so that idle
// ones cannot lock the browser out. A free slot has the number 0.
static void admit(http_server *self) {
    int socket = accept(self->listener, NULL, NULL);
    if (socket < 0) {
        return;
    }
    connection *slot = self->connections;
    for (size_t i = 1; i < MOST_CONNECTIONS; i++) {
        if (self->connections[i].number < slot->number) {
            slot = &self->connections[i];
        }
    }
    hang_up(slot);
    set_flags(socket);
    slot->socket = socket;
    slot->number = ++self->accepted;
}

static void *serve(void *context) {
    http_server *self = context;
    struct pollfd waits[MOST_CONNECTIONS + 2];
    struct pollfd *listener = &waits[MOST_CONNECTIONS];
    struct pollfd *quit = listener + 1;
    *listener = (struct pollfd){self->listener, POLLIN, 0};
    *quit = (struct pollfd){self->quit[0], POLLIN, 0};
    while (!quit->revents) {
        for (size_t i = 0; i < MOST_CONNECTIONS; i++) {
            const connection *client = &self->connections[i];
            waits[i] = (struct pollfd){client->socket, client->is_answering ? POLLOUT : POLLIN, 0};
        }
        if (poll(waits, LL_COUNT(waits), -1) < 0) {
            continue;
        }
        for (size_t i = 0; i < MOST_CONNECTIONS; i++) {
            connection *client = &self->connections[i];
            if (waits[i].revents &&
                !(client->is_answering ? transmit(client) : receive(self, client))) {
                hang_up(client);
            }
        }
        if (listener->revents) {
            admit(self);
        }
    }
    return NULL;
}

http_server *http_listen(int *port) {
    http_server *self = ll_alloc(1, sizeof *self);
    for (size_t i = 0; i < MOST_CONNECTIONS; i++) {
        self->connections[i] = (connection){.socket = -1, .file = -1};
    }
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    self->listener = socket(AF_INET, SOCK_STREAM, 0);
    if (self->listener >= 0 && set_flags(self->listener) &&
        bind(self->listener, (struct sockaddr *)&address, size) == 0 &&
        listen(self->listener, MOST_CONNECTIONS) == 0 &&
        getsockname(self->listener, (struct sockaddr *)&address, &size) == 0 &&
        process_pipe(self->quit)) {
        *port = ntohs(address.sin_port);
        return self;
    }
    int error = errno;
    close(self->listener);
    free(self);
    errno = error;
    return NULL;
}

bool http_serve(http_server *self, http_handler *handler, void *context) {
    self->handler = handler;
    self->context = context;
    if (pthread_create(&self->thread, NULL, serve, self) != 0) {
        self->handler = NULL;
    }
    return self->handler != NULL;
}

void http_close(http_server *self) {
    close(self->quit[1]);
    if (self->handler) {
        pthread_join(self->thread, NULL);
    }
    for (size_t i = 0; i < MOST_CONNECTIONS; i++) {
        hang_up(&self->connections[i]);
    }
    close(self->quit[0]);
    close(self->listener);
    free(self);
}
