#include "tests/loop/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

static void run_loop(void *loop) {
    ll_loop_run(loop);
}

fixture *fixture_create(double hz) {
    fixture *w = ll_alloc(1, sizeof *w);
    w->clock = ll_clock_create(LL_CLOCK_VIRTUAL);
    w->record = ll_record_create(LL_RECORD_LIVE);
    w->loop = ll_loop_create(&ll_browser_policy, w->clock,
                             ll_record_open_track(w->record, LL_TRACK_MAIN, "main"));
    w->display = ll_display_create(w->loop, hz, NULL, NULL);
    ll_loop_hold(w->loop);
    ll_clock_hold(w->clock);
    assert_true(ll_seat_spawn(ll_loop_seat(w->loop), run_loop, w->loop));
    return w;
}

void fixture_destroy(fixture *w) {
    ll_loop_quit(w->loop);
    ll_clock_release(w->clock, LL_CLOCK_REAL);
    ll_seat_join(ll_loop_seat(w->loop), NULL);
    ll_display_destroy(w->display);
    ll_loop_destroy(w->loop);
    ll_record_destroy(w->record);
    ll_clock_destroy(w->clock);
    for (probe *next = NULL; w->probes; w->probes = next) {
        next = w->probes->next_made;
        assert_false(ll_job_is_pending(&w->probes->job));
        assert_true(w->probes->runs == 0 || w->probes->releases > 0);
        free(w->probes);
    }
    free(w);
}

int fixture_set_up(void **state) {
    *state = fixture_create(60);
    return 0;
}

int fixture_tear_down(void **state) {
    fixture_destroy(*state);
    return 0;
}

void fixture_note(fixture *w, const char *word) {
    size_t length = strlen(w->log);
    snprintf(w->log + length, sizeof w->log - length, length ? " %s" : "%s", word);
}

static void run_probe(ll_loop *loop, ll_job *job) {
    probe *self = (probe *)job;
    self->runs++;
    self->ran_at = ll_loop_now(loop);
    if (job->name[0]) {
        fixture_note(self->fixture, job->name);
    }
    if (ll_loop_spend(loop, self->cost) && self->then) {
        self->then(self);
    }
}

static void release_probe(ll_job *job) {
    ((probe *)job)->releases++;
}

probe *fixture_probe(fixture *w, const char *name, double cost_ms, void (*then)(probe *)) {
    probe *made = ll_alloc(1, sizeof *made);
    made->job = (ll_job){.run = run_probe, .release = release_probe, .name = name};
    made->fixture = w;
    made->cost = ll_time_from_ms(cost_ms);
    made->then = then;
    made->next_made = w->probes;
    return w->probes = made;
}

void fixture_run_to(fixture *w, double ms) {
    assert_true(ll_clock_advance(w->clock, ll_time_from_ms(ms), LL_NEVER));
}

probe *fixture_post(fixture *w, const char *name, double cost_ms, void (*then)(probe *)) {
    probe *task = fixture_probe(w, name, cost_ms, then);
    ll_loop_post(w->loop, &task->job, LL_QUEUE_PLATFORM);
    return task;
}

probe *fixture_input(fixture *w, const char *name, double cost_ms, void (*then)(probe *)) {
    probe *event = fixture_probe(w, name, cost_ms, then);
    event->input.at = ll_loop_now(w->loop);
    event->input.gesture = (uintptr_t)event;
    ll_post_input(w->loop, &event->input);
    return event;
}

static void request_again(probe *self) {
    ll_request_animation_frame(self->fixture->loop, &self->job);
}

probe *fixture_animate(fixture *w) {
    probe *callback = fixture_probe(w, "", 0, request_again);
    request_again(callback);
    return callback;
}

ll_metrics fixture_metrics(fixture *w) {
    return ll_record_metrics(w->record, ll_loop_now(w->loop));
}
