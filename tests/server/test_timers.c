// Node's timer lists: named edges, and random programs against what must always hold.
#include <stdlib.h>

#include "loop/memory.h"
#include "tests/server/fixture.h"

// As Node 24 orders the same programs.
static void orders_timers_as_node_does(void **state) {
    (void)state;
    static const ordering orderings[] = {
        {"zero is one, and fractions are cut", "timeout 1.9 a timeout 0 b timeout 1 c", "abc"},
        {"a list is served whole", "timeout 20 a timeout 30 b work 20 timeout 20 c work 40", "acb"},
        {"but only as far as it is due", "timeout 40 a timeout 45 b work 30 timeout 40 c work 20",
         "abc"},
        {"a list keeps a cleared timer's expiry",
         "timeout 20 a timeout 30 b work 20 timeout 20 c clear a work 40", "cb"},
        {"unless it was emptied", "timeout 20 a timeout 30 b work 20 clear a timeout 20 c work 40",
         "bc"},
        {"the phase goes by the time at its start",
         "timeout 1 a { immediate b work 40 } timeout 30 c", "abc"},
        {"a timer may clear the next", "timeout 5 a { clear b } timeout 5 b timeout 5 c", "ac"},
        {"refresh starts over", "timeout 40 a timeout 50 b timeout 25 c { refresh a }", "cba"},
        {"refresh revives", "timeout 5 a timeout 30 b { refresh a }", "aba"},
        {"refresh from inside repeats", "timeout 40 a { refresh a } timeout 100 b { clear a }",
         "aab"},
        {"an interval may clear itself", "interval 5 a { clear a }", "a"},
        {"or from its tick", "interval 5 a { tick b { clear a } }", "ab"},
        {"an interval counts from its callback's start",
         "interval 40 a { work 30 } timeout 140 b { clear a }", "aaab"},
        {"and has no backlog", "interval 40 a timeout 190 b { clear a } work 130", "aab"},
        {"and queues behind its callback's timers", "interval 10 a { timeout 10 b { clear a } }",
         "ab"},
        {"an unref'd timer runs while others live", "timeout 5 a unref a timeout 30 b", "ab"},
        {"and not after", "timeout 5 a interval 50 b unref b", "a"},
        {"ref undoes that", "timeout 20 a unref a ref a", "a"},
    };
    check_orderings(orderings, LL_COUNT(orderings));
}

static void sleeps_for_the_whole_delay(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    fixture_run(f, "timeout 5 a work 0.3 timeout 10 b timeout 2147483647 c");
    assert_int_equal(f->callbacks['a'].ran_at, 5 * LL_MS);
    assert_int_equal(f->callbacks['b'].ran_at, 10300 * LL_US);
    assert_int_equal(f->callbacks['c'].ran_at, 2147483647 * LL_MS + 300 * LL_US);
    fixture_destroy(f);
}

static void keeps_no_lists_for_cleared_timers(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    fixture_do(f, "timeout 1 a");
    ll_job timer = {.run = f->callbacks['a'].work.done.run};
    for (ll_time delay = 2; delay < 10000; delay++) {
        ll_node_set_timeout(f->loop, &timer, delay * LL_MS);
        ll_loop_cancel(f->loop, &timer);
    }
    assert_in_range(ll_loop_backlog(f->loop), 1, 64);
    assert_string_equal(fixture_run(f, ""), "a");
    fixture_destroy(f);
}

enum { JOBS = 200, ACTIONS = 3000 };

typedef enum { TIMEOUT, INTERVAL, IMMEDIATE, TICK, IO, KINDS } job_kind;

typedef struct trial trial;

typedef struct {
    ll_job job;
    trial *trial;
    job_kind kind;
    bool held;
    ll_time set_at;
    size_t number; // of the action that set it
} random_job;

struct trial {
    random_job jobs[JOBS];
    unsigned short random[3];
    size_t actions;
    uint64_t digest;
};

static size_t below(trial *t, size_t limit) {
    return (size_t)nrand48(t->random) % limit;
}

static void queue_random(ll_loop *loop, random_job *job) {
    trial *t = job->trial;
    ll_time delay = (ll_time)below(t, below(t, 4) ? 6 : 60) * LL_MS;
    job->held = true;
    job->set_at = ll_loop_now(loop);
    job->number = t->actions;
    if (job->kind <= INTERVAL) {
        (job->kind == TIMEOUT ? ll_node_set_timeout : ll_node_set_interval)(loop, &job->job, delay);
    } else if (job->kind == IO) {
        ll_loop_post_at(loop, &job->job, LL_QUEUE_POLL, job->set_at + delay);
    } else {
        (job->kind == TICK ? ll_node_next_tick : ll_node_set_immediate)(loop, &job->job);
    }
}

static void act_at_random(ll_loop *loop, trial *t) {
    random_job *job = &t->jobs[below(t, JOBS)];
    size_t choice = below(t, 8);
    t->actions++;
    if (choice == 0) {
        ll_loop_cancel(loop, &job->job);
    } else if (choice == 1) {
        ll_loop_spend(loop, (ll_time)below(t, 3000) * LL_US);
    } else if (!job->held || job->kind == TIMEOUT) {
        queue_random(loop, job);
    }
}

// Nothing runs early, ahead of a tick, or ahead of an older job of its own list.
static void check_turn(ll_loop *loop, const random_job *job) {
    if (job->kind <= INTERVAL) {
        assert_true(ll_loop_now(loop) > job->set_at + job->job.period - LL_MS / 2);
    }
    for (const random_job *other = job->trial->jobs; other < job->trial->jobs + JOBS; other++) {
        if (other == job || !ll_job_is_pending(&other->job)) {
            continue;
        }
        assert_true(other->kind != TICK || job->kind == TICK);
        bool same_list = other->kind == job->kind && other->job.period == job->job.period;
        assert_true(!same_list || job->kind == IO || job->kind == INTERVAL ||
                    other->number > job->number);
    }
}

static void run_random(ll_loop *loop, ll_job *base) {
    random_job *job = (random_job *)base;
    trial *t = job->trial;
    check_turn(loop, job);
    job->set_at = ll_loop_now(loop);
    t->digest = t->digest * 31 + (uint64_t)(job - t->jobs) + (uint64_t)job->set_at;
    for (size_t left = below(t, 5); left > 0 && t->actions < ACTIONS; left--) {
        act_at_random(loop, t);
    }
    if (job->kind == INTERVAL && below(t, 3) == 0) {
        ll_loop_cancel(loop, base);
    }
}

static void release_random(ll_job *job) {
    assert_true(((random_job *)job)->held);
    ((random_job *)job)->held = false;
}

// Cut short, the trial leaves its jobs for the loop's destruction to release.
static uint64_t run_trial(unsigned short seed, bool cut_short) {
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    trial *t = ll_alloc(1, sizeof *t);
    t->random[1] = seed;
    for (size_t i = 0; i < JOBS; i++) {
        t->jobs[i] = (random_job){
            {.run = run_random, .release = release_random}, t, (job_kind)(i % KINDS), false, 0, 0};
    }
    while (t->actions < JOBS) {
        act_at_random(f->loop, t);
    }
    if (!cut_short) {
        ll_loop_run(f->loop);
    }
    for (size_t i = 0; i < JOBS && !cut_short; i++) {
        assert_false(t->jobs[i].held);
    }
    fixture_destroy(f);
    for (size_t i = 0; i < JOBS; i++) {
        assert_false(t->jobs[i].held);
    }
    uint64_t digest = t->digest;
    free(t);
    return digest;
}

static void random_programs_keep_the_rules_and_repeat(void **state) {
    (void)state;
    for (unsigned short seed = 1; seed <= 40; seed++) {
        uint64_t digest = run_trial(seed, false);
        assert_int_not_equal(digest, 0);
        assert_int_equal(run_trial(seed, false), digest);
        run_trial(seed, true);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orders_timers_as_node_does),
        cmocka_unit_test(sleeps_for_the_whole_delay),
        cmocka_unit_test(keeps_no_lists_for_cleared_timers),
        cmocka_unit_test(random_programs_keep_the_rules_and_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
