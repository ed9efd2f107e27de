#include "app/views/server/stats.h"

#include "app/model/server/run.h"
#include "app/session/stats.h"
#include "loop/memory.h"

static json_t *spread_stats(const server_spread *spread) {
    return json_pack("{so so so so}", "mean", stats_ms(spread->mean), "p50", stats_ms(spread->p50),
                     "p99", stats_ms(spread->p99), "max", stats_ms(spread->max));
}

static double rounded(double value) {
    return round(value * 1000) / 1000;
}

static json_t *endpoint_stats(const server_endpoint *endpoint) {
    return json_pack("{sI sf so so sI so}", "requests", (json_int_t)endpoint->count, "per_second",
                     rounded(endpoint->per_second), "latency_ms", spread_stats(&endpoint->latency),
                     "first_byte_ms", spread_stats(&endpoint->first_byte), "held",
                     (json_int_t)endpoint->held, "held_wait_ms", stats_ms(endpoint->held_wait));
}

static json_t *run_stats(const server_run *run) {
    const server_setup *setup = &run->setup;
    json_t *delay = spread_stats(&run->loop_delay);
    json_object_del(delay, "mean");
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"handler", json_string(server_handler_names[setup->handler])},
        {"clients", setup->rate ? json_null() : json_integer(setup->clients)},
        {"rate", setup->rate ? json_integer(setup->rate) : json_null()},
        {"pool_size", json_integer(setup->pool_size)},
        {"instances", json_integer(setup->instances)},
        {"seed", json_integer(setup->seed)},
        {"query_ms", stats_ms(SERVER_QUERY)},
        {"work_ms", stats_ms(SERVER_WORK)},
        {"health_rate", json_integer(SERVER_CHECKS_A_SECOND)},
        {"load_ms", stats_ms(SERVER_LOAD_TIME)},
        {"duration_ms", stats_ms(run->duration)},
        {"export", endpoint_stats(&run->exports)},
        {"health", endpoint_stats(&run->checks)},
        {"loop_delay_ms", delay},
        {"utilization", json_real(rounded(run->utilization))},
        {"pool_threads_used", json_integer((json_int_t)run->pool_threads)},
    };
    json_t *stats = json_object();
    for (size_t i = 0; i < LL_COUNT(members); i++) {
        json_object_set_new(stats, members[i].name, members[i].value);
    }
    return stats;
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
