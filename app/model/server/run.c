// Instances share nothing but the load, so each runs in turn on a clock of its own.
#include <stdlib.h>

#include "app/model/server/instance.h"
#include "loop/memory.h"

const server_setup server_default_setup = {.handler = SERVER_BLOCKING,
                                           .clients = 200,
                                           .pool_size = LL_POOL_DEFAULT_SIZE,
                                           .instances = 1,
                                           .seed = 1};

const char *const server_handler_names[SERVER_HANDLER_COUNT + 1] = {
    [SERVER_BLOCKING] = "blocking", [SERVER_SLICES] = "slices",       [SERVER_POOL] = "pool",
    [SERVER_WORKERS] = "workers",   [SERVER_STREAMING] = "streaming",
};

static bool run_instance(server_run *run, unsigned number, const atomic_bool *stop) {
    ll_clock *clock = ll_clock_create(LL_CLOCK_VIRTUAL);
    ll_record *record = run->records[number] = ll_record_create(LL_RECORD_LIVE);
    server_instance instance = {
        .run = run,
        .number = number,
        .stop = stop,
        .loop = ll_loop_create(&ll_node_policy, clock,
                               ll_record_open_track(record, LL_TRACK_MAIN, "Event loop")),
        .pool = ll_pool_create(clock, record, run->setup.pool_size)};
    ll_seat *seat = ll_loop_seat(instance.loop);
    ll_seat_enter(seat);
    bool started = run->setup.handler != SERVER_WORKERS || server_workers_start(&instance, record);
    if (started) {
        server_clients_start(&instance);
        ll_loop_run(instance.loop);
        server_measure_loop(run, instance.loop);
    }
    server_workers_stop(&instance);
    ll_pool_withdraw(instance.pool, instance.loop, seat);
    ll_pool_destroy(instance.pool, seat);
    ll_seat_leave(seat);
    ll_loop_destroy(instance.loop);
    ll_clock_destroy(clock);
    free(instance.exchanges);
    return started && !*stop;
}

server_run *server_run_create(const server_setup *setup, const atomic_bool *stop) {
    server_run *run = ll_alloc(1, sizeof *run);
    run->setup = *setup;
    run->piece_count = server_piece_count(setup->handler);
    server_clients_reserve(run);
    for (unsigned number = 0; number < setup->instances; number++) {
        if (!run_instance(run, number, stop)) {
            server_run_destroy(run);
            return NULL;
        }
    }
    server_measure_requests(run);
    return run;
}

void server_run_destroy(server_run *run) {
    for (size_t i = 0; i < SERVER_MOST_INSTANCES && run->records[i]; i++) {
        ll_record_destroy(run->records[i]);
    }
    free(run->exports.items);
    free(run->checks.items);
    free(run->pieces);
    free(run);
}
