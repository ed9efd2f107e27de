// The views, in the order in which Tab goes through them.
#include "app/session/view.h"

extern const view live_view, compare_view, steps_view, server_view, loop_view;

const view *const views[] = {&live_view,   &compare_view, &steps_view,
                             &server_view, &loop_view,    NULL};
