#include "app/real/load/load.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "app/base/process.h"
#include "app/base/source.h"
#include "app/real/libcurl.h"
#include "app/real/load/histogram.h"
#include "app/real/load/http_clients.h"
#include "loop/clock.h"
#include "loop/memory.h"

// How often timeouts are looked for. A client whose connection failed rests until then, or a
// server that refuses them all would be hammered.
#define SWEEP (20 * LL_MS)
// The requests that are listed begin at least this far apart, so that they cover some seconds.
#define LISTED_APART (3 * LL_MS)

enum { MOST_CONNECTED_AHEAD = 100, SPARE_DESCRIPTORS = 512, FIRST_BAD_STATUS = 400 };

typedef struct route route;

typedef struct {
    route *route;
    http_client *http; // NULL until it is first needed
    ll_time due;       // LL_NEVER while it has no request
    uint64_t listed;   // its request's number among those that are listed, from 1; or 0
    bool rests;
} client;

struct route {
    http_request request;
    char *url;
    unsigned rate; // 0 if each client asks again at once
    uint64_t issued;
    client *clients;
    size_t count;
    // The first few were connected ahead, and take turns, so that the server keeps them open.
    size_t ahead_count, next_ahead;
    client *
        *idle; // of the others. The last to be used is the next, so that few connections are needed
    size_t idle_count;

    // The lock guards these, and each client's `due`.
    route_figures figures;
    histogram latency;
    uint64_t answers;
    route_request listed[ROUTE_RECENT];
    uint64_t listed_count;
};

struct load {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t resumed;
    bool is_paused, quits;
    _Atomic ll_time clock_offset;
    int wake[2];
    load_target target;
    ll_time start;
    char *headers, *probe_headers, *body, method[sizeof((load_plan *)NULL)->method];
    http_clients *http;
    route routes[ROUTE_COUNT];
};

bool load_target_is_loopback(const load_target *target) {
    return strcmp(target->host, "::1") == 0 || (strncmp(target->host, "127.", 4) == 0 &&
                                                !target->host[strspn(target->host, "0123456789.")]);
}

static ll_time now_of(const load *self) {
    return ll_wall_now() - self->clock_offset;
}

// ---- The thread

static ll_time due_time(const load *self, const route *route, uint64_t number) {
    return self->start + (ll_time)((double)number * LL_SECOND / route->rate);
}

// NULL if all are busy.
static client *take_idle(route *route) {
    for (size_t i = 0; i < route->ahead_count; i++) {
        client *next = &route->clients[route->next_ahead++ % route->ahead_count];
        if (next->due == LL_NEVER && !next->rests) {
            return next;
        }
    }
    return route->idle_count > 0 ? route->idle[--route->idle_count] : NULL;
}

static void make_idle(client *self) {
    route *route = self->route;
    self->rests = false;
    if (self >= route->clients + route->ahead_count) {
        route->idle[route->idle_count++] = self;
    }
}

static void send_request(load *self, client *sender, ll_time due) {
    route *route = sender->route;
    if (!sender->http) {
        sender->http = http_client_create(self->http, &route->request, sender);
    }
    pthread_mutex_lock(&self->lock);
    sender->due = due;
    sender->listed = 0;
    route->issued++;
    const route_request *last = &route->listed[(route->listed_count - 1) % ROUTE_RECENT];
    if (route->listed_count == 0 || due - last->due >= LISTED_APART) {
        route->listed[route->listed_count++ % ROUTE_RECENT] = (route_request){due, LL_NEVER};
        sender->listed = route->listed_count;
    }
    pthread_mutex_unlock(&self->lock);
    http_client_send(sender->http);
}

// With the lock.
static void end_request(client *sender, ll_time now, bool failed) {
    route *route = sender->route;
    if (sender->listed && route->listed_count - sender->listed < ROUTE_RECENT) {
        route->listed[(sender->listed - 1) % ROUTE_RECENT] =
            (route_request){sender->due, now, failed};
    }
    route->figures.requests++;
    sender->due = LL_NEVER;
    if (!sender->rests) {
        make_idle(sender);
    }
}

static void on_answer(void *context, void *owner, int status) {
    load *self = context;
    client *sender = owner;
    route *route = sender->route;
    ll_time now = now_of(self);
    pthread_mutex_lock(&self->lock);
    if (status == HTTP_DROPPED) {
        route->figures.dropped++;
        sender->rests = !route->rate;
    } else {
        route->answers++;
        histogram_add(&route->latency, now - sender->due);
    }
    if (status >= FIRST_BAD_STATUS) {
        route->figures.bad_statuses++;
        route->figures.last_bad_status = status;
    }
    end_request(sender, now, status == HTTP_DROPPED || status >= FIRST_BAD_STATUS);
    pthread_mutex_unlock(&self->lock);
}

static void count_timeout(route *route, ll_time waited) {
    route->figures.timeouts++;
    histogram_add(&route->latency, waited);
}

static void sweep(load *self, route *route, ll_time now) {
    pthread_mutex_lock(&self->lock);
    for (client *each = route->clients; each < route->clients + route->count; each++) {
        if (each->rests) {
            make_idle(each);
        } else if (now - each->due >= LOAD_TIMEOUT) {
            http_client_cancel(each->http);
            count_timeout(route, now - each->due);
            end_request(each, now, true);
        }
    }
    // Those that never found a free client.
    while (route->rate && now - due_time(self, route, route->issued) >= LOAD_TIMEOUT) {
        count_timeout(route, now - due_time(self, route, route->issued++));
        route->figures.requests++;
    }
    pthread_mutex_unlock(&self->lock);
}

// Returns when the next is due, unless that depends on an answer.
static ll_time send_due(load *self, route *route, ll_time now) {
    for (;;) {
        ll_time due = route->rate ? due_time(self, route, route->issued) : now;
        client *sender = due > now ? NULL : take_idle(route);
        if (!sender) {
            return due > now ? due : LL_NEVER;
        }
        send_request(self, sender, route->rate ? due : now_of(self));
    }
}

static void connect_ahead(load *self, route *route) {
    for (client *each = route->clients; each < route->clients + route->ahead_count; each++) {
        each->http = http_client_create(self->http, &route->request, each);
        http_client_connect(each->http, self->target.host, self->target.port);
    }
}

static bool may_go_on(load *self) {
    pthread_mutex_lock(&self->lock);
    while (self->is_paused && !self->quits) {
        pthread_cond_wait(&self->resumed, &self->lock);
    }
    bool goes_on = !self->quits;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

static void *run(void *context) {
    load *self = context;
    self->http = http_clients_create(on_answer, self);
    connect_ahead(self, &self->routes[ROUTE_LOAD]);
    connect_ahead(self, &self->routes[ROUTE_PROBE]);
    for (ll_time next_sweep = 0; may_go_on(self);) {
        ll_time now = now_of(self);
        bool sweeps = now >= next_sweep;
        ll_time next = next_sweep = sweeps ? now + SWEEP : next_sweep;
        for (route *each = self->routes; each < self->routes + ROUTE_COUNT; each++) {
            if (sweeps) {
                sweep(self, each, now);
            }
            next = ll_time_min(next, send_due(self, each, now));
        }
        http_clients_turn(self->http, ll_time_max(0, next - now_of(self)), self->wake[0]);
    }
    http_clients_destroy(self->http);
    return NULL;
}

// ---- Starting

static char *read_body(load *self, const char *given, size_t *length) {
    if (given[0] != '@') {
        self->body = *given ? ll_strdup(given) : NULL;
        *length = strlen(given);
        return NULL;
    }
    self->body = source_read_file(given + 1, (size_t)LOAD_BODY_MEGABYTES << 20, length);
    if (self->body) {
        return NULL;
    }
    return errno == EFBIG
               ? ll_format("%s: a body may be at most %d MB", given + 1, LOAD_BODY_MEGABYTES)
               : ll_format("%s: %s", given + 1, strerror(errno));
}

// libcurl would call any body a form.
static char *headers_for(const char *given, const char *body) {
    bool is_json =
        body && (body[strspn(body, " \t\r\n")] == '{' || body[strspn(body, " \t\r\n")] == '[');
    bool needs_type = is_json && !strcasestr(given, "content-type:");
    return ll_format("%s%s", given, needs_type ? "Content-Type: application/json\n" : "");
}

static char *allow_descriptors(size_t needed) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur >= needed) {
        return NULL;
    }
    limit.rlim_cur = needed;
    if (setrlimit(RLIMIT_NOFILE, &limit) == 0) {
        return NULL;
    }
    return ll_format("this load needs %zu open files, which is over the limit (ulimit -Hn)",
                     needed);
}

static void set_up_route(route *self, const load_target *target, const char *path, unsigned clients,
                         unsigned rate) {
    if (!*path) {
        return;
    }
    assert(path[0] == '/'); // or it could change the host
    self->url = ll_format(strchr(target->host, ':') ? "%s://[%s]:%u%s" : "%s://%s:%u%s",
                          target->tls ? "https" : "http", target->host, target->port, path);
    self->request.url = self->url;
    self->figures.path = label_of("%s", path);
    self->rate = rate;
    self->count = clients;
    if (rate) {
        self->count = (size_t)ll_time_min(rate * (LOAD_TIMEOUT / LL_SECOND) + 1, LOAD_MOST_CLIENTS);
    }
    // At a rate, each has its turn within two seconds. Node closes an idle connection after five.
    self->ahead_count = (size_t)ll_time_min(rate ? 2 * rate : clients, MOST_CONNECTED_AHEAD);
    self->clients = ll_alloc(self->count, sizeof *self->clients);
    self->idle = ll_alloc(self->count, sizeof(client *));
    for (client *each = self->clients; each < self->clients + self->count; each++) {
        *each = (client){self, .due = LL_NEVER};
        make_idle(each);
    }
}

static void release(load *self) {
    for (route *each = self->routes; each < self->routes + ROUTE_COUNT; each++) {
        free(each->url);
        free(each->clients);
        free((void *)each->idle);
    }
    close(self->wake[0]);
    pthread_cond_destroy(&self->resumed);
    pthread_mutex_destroy(&self->lock);
    free(self->headers);
    free(self->probe_headers);
    free(self->body);
    free(self);
}

load *load_connect(const load_plan *plan, const load_target *target, char **error) {
    assert(load_target_is_loopback(target));
    if (!libcurl_load()) {
        *error = ll_strdup("it needs libcurl, which is not installed");
        return NULL;
    }
    load *self = ll_alloc(1, sizeof *self);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->resumed, NULL);
    self->wake[0] = self->wake[1] = -1;
    self->is_paused = true;
    self->target = *target;
    size_t length = 0;
    *error = read_body(self, plan->body, &length);
    self->headers = headers_for(plan->headers, self->body);
    self->probe_headers = ll_strdup(plan->headers);
    memcpy(self->method, plan->method, sizeof self->method);
    route *loaded = &self->routes[ROUTE_LOAD];
    route *probed = &self->routes[ROUTE_PROBE];
    loaded->request = (http_request){NULL, self->method, self->headers, self->body, length};
    probed->request = (http_request){NULL, "", self->probe_headers};
    set_up_route(loaded, target, plan->paths[ROUTE_LOAD], plan->clients, plan->rate);
    set_up_route(probed, target, plan->paths[ROUTE_PROBE], 0, PROBES_A_SECOND);
    if (!*error) {
        *error = allow_descriptors(loaded->count + probed->count + SPARE_DESCRIPTORS);
    }

    if (!*error &&
        (!process_pipe(self->wake) || pthread_create(&self->thread, NULL, run, self) != 0)) {
        *error = ll_strdup("no thread could be started for the load");
    }
    if (*error) {
        close(self->wake[1]);
        release(self);
        return NULL;
    }
    return self;
}

// ---- While it runs

size_t load_connected_ahead(const load *self) {
    return self->routes[ROUTE_LOAD].ahead_count + self->routes[ROUTE_PROBE].ahead_count;
}

void load_start(load *self, ll_time clock_offset) {
    self->start = ll_wall_now() - clock_offset;
    load_resume(self, clock_offset);
}

void load_pause(load *self) {
    pthread_mutex_lock(&self->lock);
    self->is_paused = true;
    pthread_mutex_unlock(&self->lock);
}

void load_resume(load *self, ll_time clock_offset) {
    pthread_mutex_lock(&self->lock);
    self->clock_offset = clock_offset;
    self->is_paused = false;
    pthread_cond_signal(&self->resumed);
    pthread_mutex_unlock(&self->lock);
}

static route_figures figures_of(const load *self, const route *route, ll_time now) {
    route_figures figures = route->figures;
    figures.latency = histogram_spread(&route->latency);
    figures.per_second =
        (double)route->answers * LL_SECOND / (double)ll_time_max(now - self->start, 1);
    for (const client *each = route->clients; each < route->clients + route->count; each++) {
        figures.waiting += each->due != LL_NEVER;
        figures.longest_wait = ll_time_max(figures.longest_wait, now - each->due);
    }
    if (route->rate && due_time(self, route, route->issued) < now) {
        figures.waiting +=
            (uint64_t)((now - due_time(self, route, route->issued)) * route->rate / LL_SECOND);
    }
    return figures;
}

void load_read(load *self, ll_time now, route_figures figures[ROUTE_COUNT],
               route_requests recent[ROUTE_COUNT]) {
    pthread_mutex_lock(&self->lock);
    for (route_role role = 0; role < ROUTE_COUNT; role++) {
        const route *route = &self->routes[role];
        figures[role] = figures_of(self, route, now);
        recent[role].count = 0;
        uint64_t first =
            route->listed_count > ROUTE_RECENT ? route->listed_count - ROUTE_RECENT : 0;
        for (uint64_t i = first; i < route->listed_count; i++) {
            recent[role].items[recent[role].count++] = route->listed[i % ROUTE_RECENT];
        }
    }
    pthread_mutex_unlock(&self->lock);
}

void load_destroy(load *self) {
    pthread_mutex_lock(&self->lock);
    self->quits = true;
    pthread_cond_signal(&self->resumed);
    pthread_mutex_unlock(&self->lock);
    close(self->wake[1]);
    pthread_join(self->thread, NULL);
    release(self);
}
