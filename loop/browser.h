// The browser's turn: HTML's processing model, with Chromium's choices where it leaves them open.
// docs/model.md says which is which. A worker's loop is the same, without a display.
#pragma once

#include "loop/loop.h"

extern const ll_policy ll_browser_policy;

// ---- Timers. Cancel them, like every job, with ll_loop_cancel().

void ll_set_timeout(ll_loop *loop, ll_job *job, ll_time delay);
void ll_set_interval(ll_loop *loop, ll_job *job, ll_time period);

// ---- Prioritised tasks

typedef enum { LL_USER_BLOCKING, LL_USER_VISIBLE, LL_BACKGROUND } ll_priority;

// scheduler.postTask().
void ll_post_task(ll_loop *loop, ll_job *job, ll_priority priority, ll_time delay);
// scheduler.yield(): ahead of the tasks of its priority.
void ll_post_continuation(ll_loop *loop, ll_job *job, ll_priority priority);
// Moves a pending task or continuation, which keeps its age.
void ll_set_priority(ll_loop *loop, ll_job *job, ll_priority priority);

// ---- Idle callbacks

// With a timeout of 0, it waits for an idle period however long that takes.
void ll_request_idle(ll_loop *loop, ll_job *job, ll_time timeout);
// When the present idle period ends; a time in the past outside one.
ll_time ll_idle_deadline(ll_loop *loop);

// ---- Rendering

void ll_request_animation_frame(ll_loop *loop, ll_job *job);
// Any thread. Asks for a rendering update without a callback, as a changed document does.
void ll_request_rendering(ll_loop *loop);
// Whether a rendering update has been asked for, and is still to come.
bool ll_frame_is_coming(ll_loop *loop);
// The vsync of the frame that is being rendered, which all of its callbacks share.
ll_time ll_frame_time(const ll_loop *loop);
// When the latest frame's callbacks were done, and its style and layout began.
ll_time ll_style_time(const ll_loop *loop);
// Any thread. A hidden page gets no frames, and its timers wake once a second.
void ll_set_hidden(ll_loop *loop, bool hidden);
// A page gets no frames either while its head is being parsed.
void ll_set_render_blocked(ll_loop *loop, bool blocked);

// The document's part in "update the rendering", in order. Frame callbacks run before STYLE.
typedef enum {
    LL_STEP_RESIZE,
    LL_STEP_SCROLL,
    LL_STEP_MEDIA_QUERIES,
    LL_STEP_ANIMATIONS,
    LL_STEP_STYLE,
    LL_STEP_LAYOUT,
    LL_STEP_RESIZE_OBSERVERS, // returns true if it delivered any, to go back to STYLE
    LL_STEP_PAINT,
} ll_render_step;

typedef struct {
    void *context;
    bool (*render)(void *context, ll_render_step step); // may be NULL
    // After each task and its checkpoint, for performance observers. May be NULL.
    void (*task_ended)(void *context, const ll_span *task);
} ll_document_hooks;

void ll_set_document(ll_loop *loop, const ll_document_hooks *hooks);

// ---- Input

typedef struct ll_input ll_input;
struct ll_input {
    ll_job job;
    ll_time at;
    uint64_t gesture; // not 0; see ll_interaction
    bool continuous;  // a pointer move or a wheel turn: it waits for the next frame
    bool unmeasured;
    // Called, with the loop locked, if this is still the last in line when `next` arrives. Returns
    // true if it has taken `next` in, which is then released. May be NULL.
    bool (*absorb)(ll_input *input, const ll_input *next);
    uint64_t interaction; // the loop's
};

// Any thread.
void ll_post_input(ll_loop *loop, ll_input *input);
