// With the page on the window's own thread, no key could stop a script that never returns. This
// does.
#include <time.h>

#include "app/model/page/internal.h"

#define LONGEST_TASK (5 * LL_SECOND)

static void *watch(void *context) {
    page *page = context;
    while (!ll_loop_is_quitting(page->loop)) {
        ll_span open[LL_TRACK_DEPTH];
        size_t depth =
            ll_track_open_spans(ll_loop_track(page->loop), ll_loop_now(page->loop), open);
        if (depth > 0 && open[0].busy > LONGEST_TASK && !ll_loop_interrupted(page->loop)) {
            page_note(page,
                      "a task was stopped after 5 s, since --single-thread leaves no other way");
            ll_loop_interrupt(page->loop, NULL);
        }
        nanosleep(&(struct timespec){0, 20 * LL_MS}, NULL);
    }
    return NULL;
}

bool page_start_watchdog(page *page) {
    return pthread_create(&page->watchdog, NULL, watch, page) == 0;
}
