// "Update the rendering" (HTML 8.1.7.3): a task that vsync queues when the page has something to
// show.
#include "loop/core/internal.h"

// What the document's steps cost on the virtual clock: about what Chromium spends on a small page.
#define STYLE_COST (60 * LL_US)
#define LAYOUT_COST (80 * LL_US)
#define PAINT_COST (160 * LL_US)

#define HIDDEN_TIMER_GRAIN LL_SECOND

void ll_set_document(ll_loop *loop, const ll_document_hooks *hooks) {
    loop->browser.document = *hooks;
}

ll_time ll_frame_time(const ll_loop *loop) {
    return loop->browser.frame_time;
}

ll_time ll_style_time(const ll_loop *loop) {
    return loop->browser.style_time;
}

bool ll_browser_wants_frame(const ll_loop *loop) {
    const ll_browser_state *state = &loop->browser;
    return (state->dirty || loop->queues[LL_QUEUE_FRAME].first) && state->display && !state->hidden;
}

bool ll_frame_is_coming(ll_loop *loop) {
    ll_core_lock(loop);
    bool coming =
        ll_browser_wants_frame(loop) || (loop->browser.owes_frame && !loop->browser.hidden);
    ll_core_unlock(loop);
    return coming;
}

void ll_browser_ask_for_vsync(ll_loop *loop, ll_time now) {
    if (ll_browser_wants_frame(loop)) {
        ll_display_start(loop->browser.display, now);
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
    loop->browser.dirty = true;
    ll_browser_ask_for_vsync(loop, ll_loop_now(loop));
    ll_core_unlock(loop);
}

void ll_set_hidden(ll_loop *loop, bool hidden) {
    ll_core_lock(loop);
    loop->browser.hidden = hidden;
    loop->timer_grain = hidden ? HIDDEN_TIMER_GRAIN : 0;
    ll_browser_ask_for_vsync(loop, ll_loop_now(loop));
    ll_core_stir(loop);
    ll_core_unlock(loop);
}

static bool document_step(ll_loop *loop, ll_render_step step) {
    const ll_document_hooks *document = &loop->browser.document;
    return document->render && document->render(document->context, step);
}

static void timed_step(ll_loop *loop, ll_render_step step, ll_span_kind kind, const char *name,
                       ll_time cost) {
    ll_loop_begin_span(loop, kind, name);
    document_step(loop, step);
    ll_loop_charge(loop, cost);
    ll_loop_end_span(loop);
}

// Runs the jobs that are in the queue now. One that is queued meanwhile waits for the next frame.
static void run_batch(ll_loop *loop, ll_queue queue) {
    bool is_input = queue == LL_QUEUE_INPUT;
    ll_core_lock(loop);
    uint64_t fence = loop->last_order;
    for (const ll_list *list = &loop->queues[queue];
         list->first && list->first->order <= fence && !loop->quitting;) {
        ll_job *job = is_input ? ll_browser_take_input(loop) : ll_core_take(loop, queue);
        ll_core_unlock(loop);
        ll_span span =
            ll_core_span(job, is_input ? LL_SPAN_INPUT : LL_SPAN_FRAME_CALLBACK, ll_loop_now(loop));
        (is_input ? ll_browser_run_input : ll_core_run_task)(loop, job, &span);
        ll_core_lock(loop);
    }
    ll_core_unlock(loop);
}

static void render(ll_loop *loop) {
    run_batch(loop, LL_QUEUE_INPUT); // Chromium delivers pointer moves here, once a frame
    document_step(loop, LL_STEP_RESIZE);
    document_step(loop, LL_STEP_SCROLL);
    document_step(loop, LL_STEP_MEDIA_QUERIES);
    document_step(loop, LL_STEP_ANIMATIONS);
    run_batch(loop, LL_QUEUE_FRAME);
    loop->browser.style_time = ll_loop_now(loop);
    do {
        timed_step(loop, LL_STEP_STYLE, LL_SPAN_STYLE, "style", STYLE_COST);
        timed_step(loop, LL_STEP_LAYOUT, LL_SPAN_LAYOUT, "layout", LAYOUT_COST);
    } while (!loop->interrupted && document_step(loop, LL_STEP_RESIZE_OBSERVERS));
    timed_step(loop, LL_STEP_PAINT, LL_SPAN_PAINT, "paint", PAINT_COST);
}

static void offer_frame(ll_loop *loop, ll_time now);

static void update_the_rendering(ll_loop *loop, ll_job *job) {
    (void)job;
    ll_browser_state *state = &loop->browser;
    ll_core_lock(loop);
    bool visible = !state->hidden;
    state->dirty = !visible;
    ll_core_unlock(loop);

    if (visible) {
        render(loop);
    }

    ll_time now = ll_loop_now(loop);
    state->last_frame_end = now;
    state->idle_end = now;
    state->input_awaits_frame = false;
    ll_core_lock(loop);
    state->owes_frame = false;
    if (visible) {
        state->committed_at = state->committed ? state->committed_at : now;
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

static void offer_frame(ll_loop *loop, ll_time now) {
    ll_browser_state *state = &loop->browser;
    if (!state->owes_frame && ll_browser_wants_frame(loop)) {
        state->owes_frame = true;
        state->frame_time = state->last_vsync;
        state->rendering.run = update_the_rendering;
        state->rendering.name = "rendering";
        ll_core_enqueue(loop, &state->rendering, LL_QUEUE_RENDERING, now);
    }
}

ll_frame_outcome ll_browser_vsync(ll_loop *loop, ll_time vsync) {
    ll_browser_state *state = &loop->browser;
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
