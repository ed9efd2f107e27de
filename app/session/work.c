#include "app/session/work.h"

#include <stdlib.h>

// Nobody waits longer than this after work has ended.
#define RECENT (10 * LL_SECOND)

work_state session_work(const session *session) {
    work_state state = {.last_end = session_last_action(session)};
    ll_time now = session_state(session).now;
    ll_works works =
        ll_record_works(session_record(session), (ll_range){now - RECENT, now, now, 0});
    for (const ll_work *work = works.items; work < works.items + works.count; work++) {
        if (work->end != LL_NEVER) {
            state.last_end =
                ll_time_max(state.last_end, session_subject_origin(session) + work->end);
            continue;
        }
        state.busy = true;
        if (work->amount == LL_NEVER) {
            state.endless = work->how;
        }
    }
    free(works.items);
    return state;
}
