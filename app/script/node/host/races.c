// Where real Node races, the likelier order is taken, and a note says so.
//
// The loop lets the main script's immediate beat its zero timer, as Node nearly always does for a
// script that has printed nothing. Printing slows Node's start, and then the timer nearly always
// wins.
#include "app/script/node/modules/modules.h"

void races_note(void *context, ll_race race, const ll_job *first, const ll_job *second) {
    static const char *const reasons[] = {
        [LL_RACE_TIMER_IMMEDIATE] = "it depends on whether the timer's millisecond has passed",
        [LL_RACE_TIMER_IO] = "the I/O ends within a millisecond of the timer",
        [LL_RACE_TIMERS] = "the two are due within a millisecond of each other",
    };
    const node *self = context;
    page_note(self->process->page,
              "a race: %s runs before %s here, but real Node may take either order, since %s",
              first->name, second->name, reasons[race]);
}

static void let_timers_win(ll_loop *loop, ll_job *job) {
    node *self = (node *)((char *)job - offsetof(node, settling));
    ll_time left = self->short_timers_due - ll_loop_now(loop);
    bool has_immediate = timers_count(self->engine, TIMER_IMMEDIATE) > 0;
    if (!self->has_written || left <= 0 || !(has_immediate || self->process->pool)) {
        return;
    }
    races_note(self, has_immediate ? LL_RACE_TIMER_IMMEDIATE : LL_RACE_TIMER_IO,
               &(ll_job){.name = "setTimeout"},
               &(ll_job){.name = has_immediate ? "setImmediate" : "the pool's work"});
    ll_loop_spend(loop, left);
}

void races_after_script(node *self) {
    self->settling.run = let_timers_win;
    ll_loop_post(self->loop, &self->settling, LL_QUEUE_CONTROL);
}
