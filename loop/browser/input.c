// Real input: one queue, in the order of arrival, timed from arrival to paint.
#include "loop/core/internal.h"

// How long other tasks are held for the frame that answers a click or key (Chromium).
#define LONGEST_HOLD (50 * LL_MS)

void ll_post_input(ll_loop *loop, ll_input *input) {
    ll_record *record = ll_track_record(loop->track);
    ll_core_lock(loop);
    ll_input *last = (ll_input *)loop->queues[LL_QUEUE_INPUT].last;
    bool absorbed =
        last && last->continuous == input->continuous && last->absorb && last->absorb(last, input);
    if (absorbed && !last->continuous) {
        ll_record_rename_input(record, last->interaction, last->job.name);
    } else if (!absorbed) {
        if (!input->continuous) {
            ll_interaction interaction = {.name = input->job.name,
                                          .gesture = input->gesture,
                                          .at = input->at,
                                          .unmeasured = input->unmeasured};
            input->interaction = ll_record_add_input(record, &interaction);
            loop->browser.discrete_inputs++;
        }
        ll_core_enqueue(loop, &input->job, LL_QUEUE_INPUT, input->at);
        if (input->continuous) {
            loop->browser.dirty = true;
            ll_browser_ask_for_vsync(loop, ll_loop_now(loop));
        }
    }
    ll_core_unlock(loop);
    if (absorbed && input->job.release) {
        input->job.release(&input->job);
    }
}

ll_job *ll_browser_take_input(ll_loop *loop) {
    ll_job *job = ll_core_take(loop, LL_QUEUE_INPUT);
    if (job && !((ll_input *)job)->continuous) {
        loop->browser.discrete_inputs--;
    }
    return job;
}

void ll_browser_run_input(ll_loop *loop, ll_job *job, ll_span *span) {
    if (((ll_input *)job)->continuous) {
        ll_core_run_task(loop, job, span);
        return;
    }
    ll_browser_state *state = &loop->browser;
    ll_record *record = ll_track_record(loop->track);
    uint64_t interaction = ((ll_input *)job)->interaction;
    ll_record_start_input(record, interaction, span->start);
    ll_core_run_task(loop, job, span);

    bool needs_frame = ll_frame_is_coming(loop);
    ll_record_finish_input(record, interaction, span->end, needs_frame);
    if (needs_frame && !state->input_awaits_frame) {
        state->input_awaits_frame = true;
        state->held_until = span->end + LONGEST_HOLD;
    }
}
