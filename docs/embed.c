// The loop as a library: a timer, a microtask and a frame, on the virtual clock.
//   cc embed.c $(pkg-config --cflags --libs looplab)
#include <stdio.h>

#include <loop/browser.h>
#include <loop/display.h>

static void report(ll_loop *loop, ll_job *job) {
    printf("%s at %.0f ms\n", job->name, ll_time_to_ms(ll_loop_now(loop)));
}

static void main_task(ll_loop *loop, ll_job *job) {
    static ll_job timer = {.run = report, .name = "timer"};
    static ll_job microtask = {.run = report, .name = "microtask"};
    static ll_job frame = {.run = report, .name = "frame"};
    ll_loop_spend(loop, 5 * LL_MS);
    ll_set_timeout(loop, &timer, 100 * LL_MS);
    ll_request_animation_frame(loop, &frame);
    ll_loop_queue_microtask(loop, &microtask);
    report(loop, job);
}

int main(void) {
    ll_clock *clock = ll_clock_create(LL_CLOCK_VIRTUAL);
    ll_record *record = ll_record_create(LL_RECORD_LIVE);
    ll_loop *loop = ll_loop_create(&ll_browser_policy, clock,
                                   ll_record_open_track(record, LL_TRACK_MAIN, "main"));
    ll_display *display = ll_display_create(loop, 60, NULL, NULL);

    ll_job task = {.run = main_task, .name = "task"};
    ll_loop_post(loop, &task, LL_QUEUE_PLATFORM);
    ll_seat_enter(ll_loop_seat(loop));
    ll_loop_run(loop);
    ll_seat_leave(ll_loop_seat(loop));

    ll_display_destroy(display);
    ll_loop_destroy(loop);
    ll_record_destroy(record);
    ll_clock_destroy(clock);
    return 0;
}
