// A run's figures, from the times of its requests and the records of its loops.
#include <stdlib.h>

#include "app/model/server/instance.h"
#include "loop/memory.h"

void server_measure_loop(server_run *run, ll_loop *loop) {
    ll_track *track = ll_loop_track(loop);
    ll_time now = ll_loop_now(loop);
    server_spread delay = {.p50 = ll_track_delay(track, 0.5, now),
                           .p99 = ll_track_delay(track, 0.99, now),
                           .max = ll_track_delay(track, 1, now)};
    if (delay.p99 >= run->loop_delay.p99) {
        run->loop_delay = delay;
    }
    run->duration = ll_time_max(run->duration, now + SERVER_NETWORK);
    run->utilization +=
        (double)ll_node_utilization(loop).active / (double)(now + 1) / run->setup.instances;

    size_t threads = 0;
    for (size_t i = 0; (track = ll_record_track(ll_track_record(ll_loop_track(loop)), i)); i++) {
        threads += ll_track_role_of(track) == LL_TRACK_POOL;
    }
    run->pool_threads = threads > run->pool_threads ? threads : run->pool_threads;
}

static int compare_times(const void *a, const void *b) {
    return LL_COMPARE(*(const ll_time *)a, *(const ll_time *)b);
}

static int compare_requests(const void *a, const void *b) {
    const server_request *first = a;
    const server_request *second = b;
    int by_time = compare_times(&first->sent, &second->sent);
    return by_time ? by_time : (int)first->client - (int)second->client;
}

// Percentiles are by nearest rank. Sorts the times.
static server_spread spread_of(ll_time *times, size_t count) {
    if (count == 0) {
        return (server_spread){0};
    }
    qsort(times, count, sizeof *times, compare_times);
    ll_time sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += times[i];
    }
    return (server_spread){sum / (ll_time)count, times[(count - 1) / 2],
                           times[(count * 99 - 1) / 100], times[count - 1]};
}

static void measure_endpoint(server_endpoint *endpoint, ll_time duration) {
    // Requests that were planned for after the load had ended were never sent.
    size_t count = 0;
    for (size_t i = 0; i < endpoint->count; i++) {
        endpoint->items[count] = endpoint->items[i];
        count += endpoint->items[i].answered != LL_NEVER;
    }
    endpoint->count = count;
    qsort(endpoint->items, count, sizeof *endpoint->items, compare_requests);

    ll_time *latencies = ll_alloc(2 * count + 1, sizeof *latencies);
    ll_time *first_bytes = latencies + count;
    ll_time held_in_all = 0;
    for (size_t i = 0; i < count; i++) {
        const server_request *request = &endpoint->items[i];
        latencies[i] = request->answered - request->sent;
        first_bytes[i] = request->first_byte - request->sent;
        ll_time wait = request->read - request->sent - SERVER_NETWORK;
        if (wait > LL_MS) {
            endpoint->held++;
            held_in_all += wait;
        }
    }
    endpoint->held_wait = endpoint->held ? held_in_all / (ll_time)endpoint->held : 0;
    endpoint->latency = spread_of(latencies, count);
    endpoint->first_byte = spread_of(first_bytes, count);
    endpoint->per_second = (double)count * (double)LL_SECOND / (double)duration;
    free(latencies);
}

void server_measure_requests(server_run *run) {
    measure_endpoint(&run->exports, run->duration);
    measure_endpoint(&run->checks, run->duration);
}
