#include "app/real/load/http_clients.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "app/real/libcurl.h"
#include "loop/clock.h"
#include "loop/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <unistd.h>

// For each request libcurl searches all the connections of its multi handle, so they get several.
enum { CLIENTS_IN_A_GROUP = 32 };

typedef struct group group;

struct http_client {
    group *group;
    CURL *curl;
    struct curl_slist *headers;
    void *owner;
    bool was_sent;
    int connected; // a socket that libcurl has yet to take, or -1
};

struct group {
    http_clients *all;
    group *older;
    CURLM *multi;
    ll_time deadline; // in wall time
    http_client clients[CLIENTS_IN_A_GROUP];
    size_t count;
};

typedef struct {
    group *group; // NULL if libcurl does not wait on it
    short events;
} socket_watch;

struct http_clients {
    http_callback *on_end;
    void *context;
    group *newest;
    socket_watch *watches; // by descriptor
    size_t watch_count, watch_capacity;
    struct pollfd *waits;
    size_t wait_capacity;
};

http_clients *http_clients_create(http_callback *on_end, void *context) {

    http_clients *self = ll_alloc(1, sizeof *self);
    *self = (http_clients){on_end, context};
    return self;
}

void http_clients_destroy(http_clients *self) {
    while (self->newest) {
        group *freed = self->newest;
        self->newest = freed->older;
        for (http_client *each = freed->clients; each < freed->clients + freed->count; each++) {
            http_client_cancel(each);
            libcurl.easy_cleanup(each->curl);
            libcurl.slist_free_all(each->headers);
            if (each->connected >= 0) {
                close(each->connected);
            }
        }
        libcurl.multi_cleanup(freed->multi);
        free(freed);
    }
    free(self->watches);
    free(self->waits);
    free(self);
}

// ---- What libcurl waits for

static int on_socket(CURL *curl, curl_socket_t socket, int what, void *context, void *assigned) {
    (void)curl;
    (void)assigned;
    group *asking = context;
    http_clients *all = asking->all;
    all->watches =
        ll_reserve(all->watches, &all->watch_capacity, (size_t)socket + 1, sizeof *all->watches);
    while (all->watch_count <= (size_t)socket) {
        all->watches[all->watch_count++] = (socket_watch){0};
    }
    int events = (what & CURL_POLL_IN ? POLLIN : 0) | (what & CURL_POLL_OUT ? POLLOUT : 0);
    all->watches[socket] = (socket_watch){what == CURL_POLL_REMOVE ? NULL : asking, (short)events};
    return 0;
}

static int on_timer(CURLM *multi, long milliseconds, void *context) {
    (void)multi;
    ((group *)context)->deadline =
        milliseconds < 0 ? LL_NEVER : ll_wall_now() + milliseconds * LL_MS;
    return 0;
}

static void act(group *self, curl_socket_t socket, int events) {
    int left = 0;
    libcurl.multi_socket_action(self->multi, socket, events, &left);
    for (const CURLMsg *done = NULL; (done = libcurl.multi_info_read(self->multi, &left));) {
        void *data = NULL;
        long status = HTTP_DROPPED;
        libcurl.easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &data);
        if (done->data.result == CURLE_OK) {
            libcurl.easy_getinfo(done->easy_handle, CURLINFO_RESPONSE_CODE, &status);
        }
        http_client *client = data;
        http_client_cancel(client);
        self->all->on_end(self->all->context, client->owner, (int)status);
    }
}

// A request that leaves up to a millisecond late would have that in its latency.
static void wait_for(struct pollfd *waits, size_t count, ll_time patience) {
#ifdef __linux__
    ppoll(waits, count, &(struct timespec){patience / LL_SECOND, patience % LL_SECOND}, NULL);
#else
    poll(waits, (nfds_t)count, (int)(patience / LL_MS));
#endif
}

// Returns when the next timer is due.
static ll_time run_timers(http_clients *self) {
    ll_time next = LL_NEVER;
    ll_time now = ll_wall_now();
    for (group *each = self->newest; each; each = each->older) {
        if (each->deadline <= now) {
            each->deadline = LL_NEVER;
            act(each, CURL_SOCKET_TIMEOUT, 0);
        }
        next = ll_time_min(next, each->deadline);
    }
    return next;
}

void http_clients_turn(http_clients *self, ll_time patience, int wake) {
    ll_time until = ll_time_after(ll_wall_now(), patience);
    until = ll_time_min(until, run_timers(self));
    self->waits =
        ll_reserve(self->waits, &self->wait_capacity, self->watch_count + 1, sizeof *self->waits);
    size_t count = 0;
    self->waits[count++] = (struct pollfd){wake, POLLIN, 0};
    for (size_t socket = 0; socket < self->watch_count; socket++) {
        if (self->watches[socket].group) {
            self->waits[count++] = (struct pollfd){(int)socket, self->watches[socket].events, 0};
        }
    }
    wait_for(self->waits, count, ll_time_max(0, until - ll_wall_now()));
    for (const struct pollfd *each = self->waits + 1; each < self->waits + count; each++) {
        group *waiting = self->watches[each->fd].group;
        if (each->revents && waiting) {
            act(waiting, each->fd,
                (each->revents & ~POLLOUT ? CURL_CSELECT_IN : 0) |
                    (each->revents & POLLOUT ? CURL_CSELECT_OUT : 0));
        }
    }
}

// ---- One client

static group *group_with_room(http_clients *all) {
    if (all->newest && all->newest->count < CLIENTS_IN_A_GROUP) {
        return all->newest;
    }
    group *added = ll_alloc(1, sizeof *added);
    *added = (group){all, all->newest, libcurl.multi_init(), LL_NEVER};
    libcurl.multi_setopt(added->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    libcurl.multi_setopt(added->multi, CURLMOPT_SOCKETDATA, added);
    libcurl.multi_setopt(added->multi, CURLMOPT_TIMERFUNCTION, on_timer);
    libcurl.multi_setopt(added->multi, CURLMOPT_TIMERDATA, added);
    libcurl.multi_setopt(added->multi, CURLMOPT_MAXCONNECTS, (long)CLIENTS_IN_A_GROUP);
    return all->newest = added;
}

// NOLINTNEXTLINE(*-non-const-*)
static size_t discard(char *bytes, size_t size, size_t count, void *context) {
    (void)bytes;
    (void)context;
    return size * count;
}

// libcurl sends a request again if a connection that it reused is dropped, which would hide that.
// NOLINTNEXTLINE(*-non-const-*)
static int send_only_once(void *context, char *remote, char *local, int remote_port,
                          int local_port) {
    (void)remote;
    (void)local;
    (void)remote_port;
    (void)local_port;
    http_client *self = context;
    bool is_again = self->was_sent;
    self->was_sent = true;
    return is_again ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

// Without close-on-exec, the next start of the program would inherit it.
static int new_socket(int family) {
    int descriptor = socket(family, SOCK_STREAM, 0);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return descriptor;
}

static curl_socket_t open_socket(void *context, curlsocktype purpose,
                                 struct curl_sockaddr *address) {
    (void)purpose;
    const http_client *self = context;
    return self->connected >= 0 ? self->connected : new_socket(address->family);
}

static int prepare_socket(void *context, curl_socket_t socket, curlsocktype purpose) {
    (void)purpose;
    http_client *self = context;
    bool is_connected = socket == self->connected;
    self->connected = -1;
    return is_connected ? CURL_SOCKOPT_ALREADY_CONNECTED : CURL_SOCKOPT_OK;
}

static struct curl_slist *list_headers(const char *lines) {
    struct curl_slist *list = libcurl.slist_append(NULL, "Expect:"); // or a large body would wait
    for (size_t length = 0; *lines; lines += length + 1) {
        length = strcspn(lines, "\n");
        char *line = ll_strndup(lines, length);
        list = libcurl.slist_append(list, line);
        free(line);
    }
    return list;
}

http_client *http_client_create(http_clients *all, const http_request *request, void *owner) {
    group *home = group_with_room(all);
    http_client *self = &home->clients[home->count++];
    *self = (http_client){home, libcurl.easy_init(), list_headers(request->headers), owner,
                          .connected = -1};
    CURL *curl = self->curl;
    libcurl.easy_setopt(curl, CURLOPT_URL, request->url);
    libcurl.easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    libcurl.easy_setopt(curl, CURLOPT_PROXY, ""); // whatever the environment says
    libcurl.easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    // It is this program's own port on loopback, whose certificate is for some other name.
    libcurl.easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
    libcurl.easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
    libcurl.easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    libcurl.easy_setopt(curl, CURLOPT_HTTPHEADER, self->headers);
    libcurl.easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    libcurl.easy_setopt(curl, CURLOPT_PREREQFUNCTION, send_only_once);
    libcurl.easy_setopt(curl, CURLOPT_PREREQDATA, self);
    libcurl.easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    libcurl.easy_setopt(curl, CURLOPT_OPENSOCKETDATA, self);
    libcurl.easy_setopt(curl, CURLOPT_SOCKOPTFUNCTION, prepare_socket);
    libcurl.easy_setopt(curl, CURLOPT_SOCKOPTDATA, self);
    libcurl.easy_setopt(curl, CURLOPT_PRIVATE, self);
    if (request->body) {
        libcurl.easy_setopt(curl, CURLOPT_POSTFIELDSIZE, (long)request->body_length);
        libcurl.easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    }
    if (strcmp(request->method, "HEAD") == 0) {
        libcurl.easy_setopt(curl, CURLOPT_NOBODY, 1L);
    } else if (*request->method) {
        libcurl.easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    }
    return self;
}

void http_client_connect(http_client *self, const char *host, unsigned port) {
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    struct addrinfo wanted = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
                              .ai_socktype = SOCK_STREAM};
    struct addrinfo *address = NULL;
    if (getaddrinfo(host, service, &wanted, &address) != 0) {
        return;
    }
    int descriptor = new_socket(address->ai_family);
    if (descriptor >= 0 && fcntl(descriptor, F_SETFL, O_NONBLOCK) == 0 &&
        (connect(descriptor, address->ai_addr, address->ai_addrlen) == 0 || errno == EINPROGRESS)) {
        self->connected = descriptor;
    } else if (descriptor >= 0) {
        close(descriptor);
    }
    freeaddrinfo(address);
}

void http_client_send(http_client *self) {
    self->was_sent = false;
    libcurl.multi_add_handle(self->group->multi, self->curl);
}

void http_client_cancel(http_client *self) {
    libcurl.multi_remove_handle(self->group->multi, self->curl);
}
