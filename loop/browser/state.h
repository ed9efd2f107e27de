// What the browser's policy keeps in a loop, and what its files call in one another.
#pragma once

#include "loop/browser.h"
#include "loop/core/internal.h"
#include "loop/display.h"

typedef struct {
    // Under the loop's lock.
    ll_display *display;
    bool hidden;
    bool render_blocked;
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

static inline ll_browser_state *ll_browser_of(const ll_loop *loop) {
    assert(loop->policy == &ll_browser_policy);
    return (ll_browser_state *)loop->policy_state;
}

// A task that has been taken from its queue. Its job may be gone once it has run.
typedef struct {
    ll_job *job;
    ll_span span;
    bool is_interaction; // a click or a key
    uint64_t interaction;
} ll_browser_task;

// With the loop locked.
ll_queue ll_browser_choose(ll_loop *loop, ll_time now);
void ll_browser_sort_queues(ll_loop *loop);
// Of a timer that was just taken: its task has its nesting level, and an interval is set again.
void ll_browser_fire_timer(ll_loop *loop, ll_job *job, ll_time now);
bool ll_browser_idle_ready(ll_loop *loop, ll_time now);
ll_time ll_browser_idle_wake(const ll_loop *loop);
bool ll_browser_wants_frame(const ll_loop *loop);
// Starts the display if the page wants a frame.
void ll_browser_ask_for_vsync(ll_loop *loop, ll_time now);
// Gives the page a rendering opportunity, and judges the interval that ends there.
ll_frame_outcome ll_browser_vsync(ll_loop *loop, ll_time vsync);
void ll_display_start(ll_display *display, ll_time now);

// Without the lock. After a click's or a key's task and its checkpoint.
void ll_browser_end_interaction(ll_loop *loop, const ll_browser_task *task);

// With the loop locked. Takes the oldest job of a queue that has one.
static inline void ll_browser_take_task(ll_loop *loop, ll_queue queue, ll_span_kind kind,
                                        ll_time now, ll_browser_task *task) {
    task->job = ll_core_take(loop, queue);
    ll_core_describe(&task->span, task->job, kind, now);
    const ll_input *input = (ll_input *)task->job;
    task->is_interaction = queue == LL_QUEUE_INPUT && !input->continuous;
    if (task->is_interaction) {
        task->interaction = input->interaction;
        ll_browser_of(loop)->discrete_inputs--;
    }
}

static inline void ll_browser_record_start(ll_loop *loop, const ll_browser_task *task) {
    if (task->is_interaction) {
        ll_record_start_input(ll_track_record(loop->track), task->interaction, task->span.start);
    }
    ll_track_begin(loop->track, &task->span);
}

static inline void ll_browser_record_end(ll_loop *loop, ll_browser_task *task) {
    ll_core_end_task(loop, &task->span);
    if (task->is_interaction) {
        ll_browser_end_interaction(loop, task);
    }
}
