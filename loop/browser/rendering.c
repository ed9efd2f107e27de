// "Update the rendering" (HTML 8.1.7.3): a task that vsync queues when the page has something to
// show. It carries the standard's step numbers:
// https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering
#include "loop/browser/state.h"

// What the document's steps cost on the virtual clock: about what Chromium spends on a small page.
#define STYLE_COST (60 * LL_US)
#define LAYOUT_COST (80 * LL_US)
#define PAINT_COST (160 * LL_US)

#define HIDDEN_TIMER_GRAIN LL_SECOND

void ll_set_document(ll_loop *loop, const ll_document_hooks *hooks) {
    ll_browser_of(loop)->document = *hooks;
}

ll_time ll_frame_time(const ll_loop *loop) {
    return ll_browser_of(loop)->frame_time;
}

ll_time ll_style_time(const ll_loop *loop) {
    return ll_browser_of(loop)->style_time;
}

bool ll_browser_wants_frame(const ll_loop *loop) {
    const ll_browser_state *state = ll_browser_of(loop);
    return (state->dirty || loop->queues[LL_QUEUE_FRAME].first) && state->display &&
           !state->hidden && !state->render_blocked;
}

bool ll_frame_is_coming(ll_loop *loop) {
    ll_core_lock(loop);
    bool coming = ll_browser_wants_frame(loop) ||
                  (ll_browser_of(loop)->owes_frame && !ll_browser_of(loop)->hidden);
    ll_core_unlock(loop);
    return coming;
}

void ll_browser_ask_for_vsync(ll_loop *loop, ll_time now) {
    if (ll_browser_wants_frame(loop)) {
        ll_display_start(ll_browser_of(loop)->display, now);
    }
}

void ll_request_animation_frame(ll_loop *loop, ll_job *job) {
    ll_time now = ll_loop_now(loop);
    ll_core_lock(loop);
    ll_core_enqueue(loop, job, LL_QUEUE_FRAME, now);
    ll_browser_ask_for_vsync(loop, now);
    ll_core_unlock(loop);
}

void ll_request_rendering(ll_loop *loop) {
    ll_core_lock(loop);
    ll_browser_of(loop)->dirty = true;
    ll_browser_ask_for_vsync(loop, ll_loop_now(loop));
    ll_core_unlock(loop);
}

void ll_set_render_blocked(ll_loop *loop, bool blocked) {
    ll_core_lock(loop);
    ll_browser_of(loop)->render_blocked = blocked;
    ll_browser_ask_for_vsync(loop, ll_loop_now(loop));
    ll_core_unlock(loop);
}

void ll_set_hidden(ll_loop *loop, bool hidden) {
    ll_core_lock(loop);
    ll_browser_of(loop)->hidden = hidden;
    loop->timer_grain = hidden ? HIDDEN_TIMER_GRAIN : 0;
    ll_browser_ask_for_vsync(loop, ll_loop_now(loop));
    ll_core_wake(loop);
    ll_core_unlock(loop);
}

static bool document_step(ll_loop *loop, ll_render_step step) {
    const ll_document_hooks *document = &ll_browser_of(loop)->document;
    return document->render && document->render(document->context, step);
}

static void timed_step(ll_loop *loop, ll_render_step step, ll_span_kind kind, const char *name,
                       ll_time cost) {
    ll_loop_begin_span(loop, kind, name);
    document_step(loop, step);
    ll_loop_charge(loop, cost);
    ll_loop_end_span(loop);
}

static uint64_t newest_order(ll_loop *loop) {
    ll_core_lock(loop);
    uint64_t order = loop->last_order;
    ll_core_unlock(loop);
    return order;
}

static bool take_up_to(ll_loop *loop, ll_queue queue, uint64_t order, ll_span_kind kind,
                       ll_browser_task *task) {
    ll_time now = ll_loop_now(loop);
    ll_core_lock(loop);
    const ll_job *first = loop->queues[queue].first;
    bool taken = first && first->order <= order && !loop->quitting;
    if (taken) {
        ll_browser_take_task(loop, queue, kind, now, task);
    }
    ll_core_unlock(loop);
    return taken;
}

// Runs the jobs that are in the queue now. One that is queued meanwhile waits for the next frame.
static void run_callbacks(ll_loop *loop, ll_queue queue, ll_span_kind kind) {
    ll_browser_task callback;
    for (uint64_t last = newest_order(loop); take_up_to(loop, queue, last, kind, &callback);) {
        ll_browser_record_start(loop, &callback);
        ll_core_run(loop, callback.job);
        ll_loop_checkpoint(loop);
        ll_browser_record_end(loop, &callback);
    }
}

// Left out: 6 and 7 (revealing, autofocus), 12 and 13 (full screen, lost contexts), and 17 to 19
// (focus fix-up, view transitions, intersections).
static void render(ll_loop *loop) {
    // Not in HTML: Chromium delivers pointer moves here, once a frame.
    run_callbacks(loop, LL_QUEUE_INPUT, LL_SPAN_INPUT);

    // 8 to 11: the resize steps, the scroll steps, media queries, and animations.
    document_step(loop, LL_STEP_RESIZE);
    document_step(loop, LL_STEP_SCROLL);
    document_step(loop, LL_STEP_MEDIA_QUERIES);
    document_step(loop, LL_STEP_ANIMATIONS);

    // 14: run the animation frame callbacks, each followed by a microtask checkpoint.
    run_callbacks(loop, LL_QUEUE_FRAME, LL_SPAN_FRAME_CALLBACK);

    // 15 and 16: recalculate styles and update layout, until the resize observers are quiet.
    ll_browser_of(loop)->style_time = ll_loop_now(loop);
    do {
        timed_step(loop, LL_STEP_STYLE, LL_SPAN_STYLE, "style", STYLE_COST);
        timed_step(loop, LL_STEP_LAYOUT, LL_SPAN_LAYOUT, "layout", LAYOUT_COST);
    } while (!loop->interrupted && document_step(loop, LL_STEP_RESIZE_OBSERVERS));

    // 22: update the rendering of the document.
    timed_step(loop, LL_STEP_PAINT, LL_SPAN_PAINT, "paint", PAINT_COST);
}

static void offer_frame(ll_loop *loop, ll_time now);

// Returns false for a hidden page, which still wants its frame.
static bool begin_frame(ll_loop *loop) {
    ll_browser_state *state = ll_browser_of(loop);
    ll_core_lock(loop);
    bool visible = !state->hidden && !state->render_blocked;
    state->dirty = !visible;
    ll_core_unlock(loop);
    return visible;
}

static void end_frame(ll_loop *loop, bool painted) {
    ll_browser_state *state = ll_browser_of(loop);
    ll_time now = ll_loop_now(loop);
    state->last_frame_end = now;
    state->idle_end = now;
    state->input_awaits_frame = false;
    ll_core_lock(loop);
    state->owes_frame = false;
    if (painted) {
        if (!state->committed) {
            state->committed_at = now;
        }
        state->committed = true;
        ll_record_commit(ll_track_record(loop->track));
    }
    // Vsyncs that passed meanwhile are skipped, except that, as in Chromium, the present interval
    // may still have its frame.
    if (state->last_vsync > state->frame_time) {
        offer_frame(loop, now);
    }
    ll_core_unlock(loop);
}

static void update_the_rendering(ll_loop *loop, ll_job *job) {
    (void)job;
    // 3: a hidden document is not rendered.
    bool visible = begin_frame(loop);
    if (visible) {
        render(loop);
    }
    end_frame(loop, visible);
}

// 1 and 4: the frame's timestamp is its vsync's, and a frame that would change nothing is skipped.
static void offer_frame(ll_loop *loop, ll_time now) {
    ll_browser_state *state = ll_browser_of(loop);
    if (!state->owes_frame && ll_browser_wants_frame(loop)) {
        state->owes_frame = true;
        state->frame_time = state->last_vsync;
        state->rendering.run = update_the_rendering;
        state->rendering.name = "rendering";
        ll_core_enqueue(loop, &state->rendering, LL_QUEUE_RENDERING, now);
    }
}

ll_frame_outcome ll_browser_vsync(ll_loop *loop, ll_time vsync) {
    ll_browser_state *state = ll_browser_of(loop);
    ll_frame_outcome outcome = LL_FRAME_IDLE;
    if (state->committed) {
        // A compositor that comes late may find a frame that was not there at the vsync.
        state->committed = state->committed_at > vsync;
        outcome = state->committed ? LL_FRAME_DROPPED : LL_FRAME_PRESENTED;
    } else if (state->owes_frame && !state->hidden) {
        // A loop that is still asleep has not been given a processor; its page is not to blame.
        outcome = loop->asleep ? LL_FRAME_MISSED : LL_FRAME_DROPPED;
    }
    state->last_vsync = vsync;
    offer_frame(loop, vsync);
    return outcome;
}
