#include "app/server/stats.h"

#include "app/server/run.h"

static json_t *spread_stats(const server_spread *spread) {
    return json_pack("{sf sf sf sf}", "mean", ll_time_to_ms(spread->mean), "p50",
                     ll_time_to_ms(spread->p50), "p99", ll_time_to_ms(spread->p99), "max",
                     ll_time_to_ms(spread->max));
}

static json_t *endpoint_stats(const server_endpoint *endpoint) {
    return json_pack("{sI sf so so sI sf}", "requests", (json_int_t)endpoint->count, "per_second",
                     endpoint->per_second, "latency_ms", spread_stats(&endpoint->latency),
                     "first_byte_ms", spread_stats(&endpoint->first_byte), "held",
                     (json_int_t)endpoint->held, "held_wait_ms",
                     ll_time_to_ms(endpoint->held_wait));
}

static json_t *run_stats(const server_run *run) {
    const server_setup *setup = &run->setup;
    json_t *delay = spread_stats(&run->loop_delay);
    json_object_del(delay, "mean");
    return json_pack("{ss so so si si sI sf sf si sf sf so so so sf si}", "handler",
                     server_handler_names[setup->handler], "clients",
                     setup->rate ? json_null() : json_integer(setup->clients), "rate",
                     setup->rate ? json_integer(setup->rate) : json_null(), "pool_size",
                     (int)setup->pool_size, "instances", (int)setup->instances, "seed",
                     (json_int_t)setup->seed, "query_ms", ll_time_to_ms(SERVER_QUERY), "work_ms",
                     ll_time_to_ms(SERVER_WORK), "health_rate", SERVER_CHECKS_A_SECOND, "load_ms",
                     ll_time_to_ms(ll_time_min(SERVER_LOAD_TIME, run->duration)), "duration_ms",
                     ll_time_to_ms(run->duration), "export", endpoint_stats(&run->exports),
                     "health", endpoint_stats(&run->checks), "loop_delay_ms", delay, "utilization",
                     run->utilization, "pool_threads_used", (int)run->pool_threads);
}

json_t *server_stats(const server_scene *scene) {
    if (scene->count == 0) {
        return json_null();
    }
    json_t *stats = run_stats(scene->runs[scene->chosen]);
    json_t *compared = json_array();
    for (size_t i = 0; i < scene->count; i++) {
        json_array_append_new(compared, run_stats(scene->runs[i]));
    }
    json_object_set_new(stats, "modelled_clients", json_true());
    json_object_set_new(stats, "compared", compared);
    return stats;
}
