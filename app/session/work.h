// How the injected work stands, for those who wait for it to end.
#pragma once

#include "app/session/session.h"

typedef struct {
    bool busy;
    const char *endless; // the name of work that will never end
    ll_time last_end;    // in run time: of work, or else of the last action
} work_state;

work_state session_work(const session *session);
