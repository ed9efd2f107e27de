// The modelled clients. They keep their connections open, and are dealt to the instances in turn.
// Health checks, and exports at a fixed rate, arrive at random whatever the server is doing.
#include <math.h>
#include <stdlib.h>

#include "app/model/server/instance.h"
#include "loop/memory.h"

// Between the first requests of two clients.
#define STAGGER (50 * LL_US)

// A Poisson process is as good as certain to stay under twice its mean.
enum { MOST_CHECKS = SERVER_LOAD_TIME / LL_SECOND * SERVER_CHECKS_A_SECOND * 2 };

typedef enum { STREAM_CHECKS, STREAM_EXPORTS } stream;

// POSIX fixes erand48()'s sequence, so a seed gives the same load everywhere.
typedef struct {
    unsigned short state[3];
    double rate;
    ll_time at;
} arrivals;

static arrivals arrivals_start(const server_setup *setup, stream stream, unsigned rate) {
    return (arrivals){
        {(unsigned short)(setup->seed >> 16), (unsigned short)setup->seed, (unsigned short)stream},
        rate,
        0};
}

static ll_time next_arrival(arrivals *arrivals) {
    double gap_us = -log(1 - erand48(arrivals->state)) / arrivals->rate * 1e6;
    return arrivals->at += (ll_time)gap_us * LL_US;
}

void server_clients_reserve(server_run *run) {
    run->checks.items = ll_alloc(MOST_CHECKS, sizeof *run->checks.items);
    run->exports.items = ll_alloc(SERVER_MOST_EXPORTS, sizeof *run->exports.items);
    run->pieces = ll_alloc(SERVER_MOST_EXPORTS * run->piece_count, sizeof *run->pieces);
}

static server_exchange *open_exchange(server_instance *instance, server_endpoint *endpoint,
                                      unsigned client, ll_time sent) {
    server_exchange *exchange = &instance->exchanges[instance->exchange_count++];
    exchange->instance = instance;
    exchange->request = &endpoint->items[endpoint->count++];
    *exchange->request = (server_request){
        .sent = sent, .answered = LL_NEVER, .client = client, .instance = instance->number};
    return exchange;
}

// Health checks end with the exports, so that none meets a server with nothing to do.
static void end_load(server_instance *instance, ll_time end) {
    for (size_t i = 0; i < instance->check_count; i++) {
        if (instance->exchanges[i].request->sent > end) {
            ll_loop_cancel(instance->loop, &instance->exchanges[i].job);
        }
    }
}

static void send_export(server_instance *instance, unsigned client, ll_time sent) {
    server_run *run = instance->run;
    if (sent >= SERVER_LOAD_TIME || instance->exports_left == 0) {
        return;
    }
    ll_time *pieces = run->pieces + run->exports.count * run->piece_count;
    server_exchange *exchange = open_exchange(instance, &run->exports, client, sent);
    exchange->request->pieces = pieces;
    server_receive_export(exchange, sent + SERVER_NETWORK);
    if (--instance->exports_left == 0) {
        end_load(instance, sent);
    }
}

void server_clients_start(server_instance *instance) {
    const server_setup *setup = &instance->run->setup;
    instance->exports_left = SERVER_MOST_EXPORTS / setup->instances;
    instance->exchanges = ll_alloc(MOST_CHECKS + instance->exports_left, sizeof(server_exchange));

    arrivals checks = arrivals_start(setup, STREAM_CHECKS, SERVER_CHECKS_A_SECOND);
    for (unsigned i = 0; i < MOST_CHECKS && next_arrival(&checks) < SERVER_LOAD_TIME; i++) {
        if (i % setup->instances == instance->number) {
            server_receive_check(open_exchange(instance, &instance->run->checks, i, checks.at),
                                 checks.at + SERVER_NETWORK);
            instance->check_count++;
        }
    }

    arrivals exports = arrivals_start(setup, STREAM_EXPORTS, setup->rate);
    for (unsigned i = 0; setup->rate ? exports.at < SERVER_LOAD_TIME : i < setup->clients; i++) {
        ll_time sent = setup->rate ? next_arrival(&exports) : i * STAGGER;
        if (i % setup->instances == instance->number) {
            send_export(instance, i, sent);
        }
    }
}

void server_clients_answer(server_exchange *exchange) {
    server_instance *instance = exchange->instance;
    server_request *request = exchange->request;
    request->answered = ll_loop_now(instance->loop) + SERVER_NETWORK;
    if (!request->first_byte) {
        request->first_byte = request->answered;
    }
    if (*instance->stop) {
        ll_loop_quit(instance->loop);
    } else if (request->pieces && !instance->run->setup.rate) {
        send_export(instance, request->client, request->answered);
    }
}
