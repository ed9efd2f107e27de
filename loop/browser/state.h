// What the browser's policy keeps in a loop, and what its files call in one another.
#pragma once

#include "loop/browser.h"
#include "loop/display.h"

typedef struct {
    // Under the loop's lock.
    ll_display *display;
    bool hidden;
    bool dirty;      // the document has asked for a frame
    bool owes_frame; // the rendering task is queued or running
    bool committed;  // a frame that no vsync has presented yet
    ll_time committed_at;
    ll_time last_vsync; // of those that the page was told of
    ll_time next_vsync; // meaningful while the page wants frames
    ll_time frame_time;
    ll_job rendering;
    size_t discrete_inputs;
    uint32_t unsorted; // a bit for each queue that a change of priority left out of order

    // The loop's thread alone.
    ll_document_hooks document;
    uint8_t nesting; // the timer nesting level of the running task
    ll_time style_time;
    ll_time last_frame_end;
    bool input_awaits_frame;
    ll_time held_until; // while `input_awaits_frame`
    int timers_in_a_row;
    ll_time idle_end;
    uint64_t idle_fence; // idle callbacks with a later order wait for the next period
} ll_browser_state;

// With the loop locked.
ll_queue ll_browser_choose(ll_loop *loop, ll_time now);
void ll_browser_sort_queues(ll_loop *loop);
void ll_browser_repeat_timer(ll_loop *loop, ll_job *job, ll_time now);
bool ll_browser_idle_ready(ll_loop *loop, ll_time now);
ll_time ll_browser_idle_wake(const ll_loop *loop);
bool ll_browser_wants_frame(const ll_loop *loop);
// Starts the display if the page wants a frame.
void ll_browser_ask_for_vsync(ll_loop *loop, ll_time now);
// Gives the page a rendering opportunity, and judges the interval that ends there.
ll_frame_outcome ll_browser_vsync(ll_loop *loop, ll_time vsync);
void ll_display_start(ll_display *display, ll_time now);
ll_job *ll_browser_take_input(ll_loop *loop);

// Without the lock.
void ll_browser_run_input(ll_loop *loop, ll_job *job, ll_span *span);
