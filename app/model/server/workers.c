// A few worker threads, each with a loop of its own, that take exports from one line.
#include <stdlib.h>

#include "app/model/server/instance.h"
#include "loop/memory.h"

// Copying the rows into a message, or the answer out of one. The main thread pays for both.
#define CLONE_COST (250 * LL_US)

static void send_next(server_instance *instance);

static void take_result(ll_loop *loop, ll_job *job) {
    server_exchange *exchange = (server_exchange *)job;
    exchange->worker->exchange = NULL;
    ll_loop_unhold(loop);
    send_next(exchange->instance);
    ll_loop_spend(loop, CLONE_COST);
    server_respond(loop, job);
}

static void work(ll_loop *loop, ll_job *job) {
    server_exchange *exchange = ((server_worker *)job)->exchange;
    server_work(loop, exchange);
    ll_loop_post(exchange->instance->loop, server_next_step(exchange, "message", take_result),
                 LL_QUEUE_POLL);
}

static void send_next(server_instance *instance) {
    for (size_t i = 0; i < instance->worker_count && instance->first_in_line; i++) {
        server_worker *worker = &instance->workers[i];
        if (!worker->exchange) {
            worker->exchange = instance->first_in_line;
            worker->exchange->worker = worker;
            instance->first_in_line = worker->exchange->next_in_line;
            ll_loop_hold(instance->loop);
            ll_loop_spend(instance->loop, CLONE_COST);
            ll_loop_post(worker->loop, &worker->message, LL_QUEUE_POLL);
        }
    }
}

void server_workers_submit(server_exchange *exchange) {
    server_instance *instance = exchange->instance;
    if (instance->first_in_line) {
        instance->last_in_line->next_in_line = exchange;
    } else {
        instance->first_in_line = exchange;
    }
    instance->last_in_line = exchange;
    send_next(instance);
}

static void run_worker(void *loop) {
    ll_loop_run(loop);
}

bool server_workers_start(server_instance *instance, ll_record *record) {
    while (instance->worker_count < SERVER_WORKER_COUNT) {
        char *name = ll_format("worker %zu", instance->worker_count + 1);
        ll_loop *loop = ll_loop_create(&ll_node_policy, ll_loop_clock(instance->loop),
                                       ll_record_open_track(record, LL_TRACK_WORKER, name));
        free(name);
        ll_loop_hold(loop);
        if (!ll_seat_spawn(ll_loop_seat(loop), run_worker, loop)) {
            ll_loop_destroy(loop);
            return false;
        }
        instance->workers[instance->worker_count++] =
            (server_worker){.message = {.run = work, .name = "toCsv"}, .loop = loop};
    }
    return true;
}

void server_workers_stop(server_instance *instance) {
    for (size_t i = 0; i < instance->worker_count; i++) {
        ll_loop *loop = instance->workers[i].loop;
        ll_loop_quit(loop);
        ll_seat_join(ll_loop_seat(loop), ll_loop_seat(instance->loop));
        ll_loop_destroy(loop);
    }
}
