// The work of work.h on looplab's loop, set up as a page's is: a thread of its own, the real clock,
// and a live record.
#include <stdlib.h>

#include "loop/browser.h"
#include "loop/memory.h"
#include "tests/bench/c/work.h"

static void run_loop(void *loop) {
    ll_loop_run(loop);
}

// Returns how many tasks were recorded.
static size_t run_from(ll_job *first) {
    ll_clock *clock = ll_clock_create(LL_CLOCK_REAL);
    ll_record *record = ll_record_create(LL_RECORD_LIVE);
    ll_track *track = ll_record_open_track(record, LL_TRACK_MAIN, "main");
    ll_loop *loop = ll_loop_create(&ll_browser_policy, clock, track);
    ll_loop_post(loop, first, LL_QUEUE_MESSAGE);
    if (ll_seat_spawn(ll_loop_seat(loop), run_loop, loop)) {
        ll_seat_join(ll_loop_seat(loop), NULL);
    }
    size_t tasks = ll_track_tasks(track);
    ll_loop_destroy(loop);
    ll_record_destroy(record);
    ll_clock_destroy(clock);
    return tasks;
}

typedef struct {
    ll_job job;
    ll_job *timers;
} setter;

static void fire(ll_loop *loop, ll_job *job) {
    (void)loop;
    (void)job;
}

static void set_timers(ll_loop *loop, ll_job *job) {
    ll_job *timers = ((setter *)job)->timers;
    for (size_t i = 0; i < WORK_JOBS; i++) {
        timers[i] = (ll_job){.run = fire, .name = "timer"};
        ll_set_timeout(loop, &timers[i], (ll_time)work_delay_ms(i) * LL_MS);
    }
}

static size_t timers(void) {
    setter setter = {{.run = set_timers, .name = "set"}, ll_alloc(WORK_JOBS, sizeof(ll_job))};
    size_t fired = run_from(&setter.job) - 1;
    free(setter.timers);
    return fired;
}

typedef struct {
    ll_job job;
    size_t turns;
} chain;

static void take_turn(ll_loop *loop, ll_job *job) {
    if (++((chain *)job)->turns < WORK_JOBS) {
        ll_loop_post(loop, job, LL_QUEUE_MESSAGE);
    }
}

static size_t turns(void) {
    chain chain = {{.run = take_turn, .name = "turn"}, 0};
    return run_from(&chain.job);
}

int main(int count, char **arguments) {
    const work kinds[] = {{"timers", timers}, {"turns", turns}, {0}};
    return work_main(count, arguments, kinds);
}
