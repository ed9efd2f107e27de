// One process of the server with its share of the clients, and the parts that make it up.
#pragma once

#include "app/model/server/run.h"
#include "loop/node.h"
#include "loop/pool.h"

// Each way, between a client and the server.
#define SERVER_NETWORK (100 * LL_US)

enum { SERVER_WORKER_COUNT = 4 };

typedef struct server_instance server_instance;
typedef struct server_exchange server_exchange;

typedef struct {
    ll_job message;
    ll_loop *loop;
    server_exchange *exchange; // NULL while it is free
} server_worker;

// A request on its way. Its one job is whatever it waits for next.
struct server_exchange {
    union {
        ll_job job;
        ll_pool_work pool_work;
    };
    server_instance *instance;
    server_request *request;
    size_t pieces_done;
    server_worker *worker;
    server_exchange *next_in_line; // for a worker
};

struct server_instance {
    server_run *run;
    unsigned number;
    const atomic_bool *stop;
    ll_loop *loop;
    ll_pool *pool;

    // clients.c
    server_exchange *exchanges; // the health checks' first
    size_t exchange_count;
    size_t check_count;
    size_t exports_left;

    // workers.c
    server_worker workers[SERVER_WORKER_COUNT];
    size_t worker_count;
    server_exchange *first_in_line, *last_in_line;
};

// ---- clients.c

// Makes room in the run for every request that its setup can send.
void server_clients_reserve(server_run *run);
void server_clients_start(server_instance *instance);
// The client has the whole answer, or will once it has crossed the network.
void server_clients_answer(server_exchange *exchange);

// ---- handlers.c

size_t server_piece_count(server_handler handler);
// Each has the request arrive at the server at that time.
void server_receive_export(server_exchange *exchange, ll_time when);
void server_receive_check(server_exchange *exchange, ll_time when);
// Does the next piece of the export's work, on that loop.
void server_work(ll_loop *loop, server_exchange *exchange);
// A job that writes the answer.
void server_respond(ll_loop *loop, ll_job *job);

static inline ll_job *server_next_step(server_exchange *exchange, const char *name,
                                       void (*run)(ll_loop *, ll_job *)) {
    exchange->job.name = name;
    exchange->job.run = run;
    return &exchange->job;
}

// ---- workers.c

// False if there are no threads to be had.
bool server_workers_start(server_instance *instance, ll_record *record);
void server_workers_submit(server_exchange *exchange);
void server_workers_stop(server_instance *instance);

// ---- figures.c

// Adds an instance's loop, which has just ended.
void server_measure_loop(server_run *run, ll_loop *loop);
// Once every instance has ended.
void server_measure_requests(server_run *run);
