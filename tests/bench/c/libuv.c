// The work of work.h on libuv.
#include <stdlib.h>
#include <uv.h>

#include "loop/memory.h"
#include "tests/bench/c/work.h"

static void fire(uv_timer_t *timer) {
    ++*(size_t *)timer->data;
}

// The handles are not closed, which would add to libuv's time.
static size_t timers(void) {
    size_t fired = 0;
    uv_timer_t *timers = ll_alloc(WORK_JOBS, sizeof *timers);
    for (size_t i = 0; i < WORK_JOBS; i++) {
        uv_timer_init(uv_default_loop(), &timers[i]);
        timers[i].data = &fired;
        uv_timer_start(&timers[i], fire, work_delay_ms(i), 0);
    }
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    free(timers);
    return fired;
}

static void take_turn(uv_idle_t *idle) {
    if (++*(size_t *)idle->data == WORK_JOBS) {
        uv_idle_stop(idle);
    }
}

// An idle handle is libuv's cheapest callback a turn. The turn also polls for I/O.
static size_t turns(void) {
    size_t taken = 0;
    uv_idle_t idle = {.data = &taken};
    uv_idle_init(uv_default_loop(), &idle);
    uv_idle_start(&idle, take_turn);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    return taken;
}

static void post_again(uv_async_t *async) {
    if (++*(size_t *)async->data < WORK_JOBS) {
        uv_async_send(async);
    } else {
        uv_stop(async->loop);
    }
}

// Like ll_loop_post(), and unlike an idle handle, this may be called from any thread.
static size_t posts(void) {
    size_t taken = 0;
    uv_async_t async = {.data = &taken};
    uv_async_init(uv_default_loop(), &async, post_again);
    uv_async_send(&async);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    return taken;
}

int main(int count, char **arguments) {
    const work kinds[] = {{"timers", timers}, {"turns", turns}, {"posts", posts}, {0}};
    return work_main(count, arguments, kinds);
}
