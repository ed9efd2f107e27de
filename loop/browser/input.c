// Real input: one queue, in the order of arrival, timed from arrival to paint.
#include "loop/browser/state.h"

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
            ll_browser_of(loop)->discrete_inputs++;
        }
        ll_core_enqueue(loop, &input->job, LL_QUEUE_INPUT, input->at);
        if (input->continuous) {
            ll_browser_of(loop)->dirty = true;
            ll_browser_ask_for_vsync(loop, ll_loop_now(loop));
        }
    }
    ll_core_unlock(loop);
    if (absorbed && input->job.release) {
        input->job.release(&input->job);
    }
}

void ll_browser_end_interaction(ll_loop *loop, const ll_browser_task *task) {
    ll_browser_state *state = ll_browser_of(loop);
    bool needs_frame = ll_frame_is_coming(loop);
    ll_record_finish_input(ll_track_record(loop->track), task->interaction, task->span.end,
                           needs_frame);
    if (needs_frame && !state->input_awaits_frame) {
        state->input_awaits_frame = true;
        state->held_until = task->span.end + LONGEST_HOLD;
    }
}
