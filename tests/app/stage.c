#include "tests/app/stage.h"

#include <string.h>

session *stage_open(extent size) {
    session_setup setup = {.clock = LL_CLOCK_VIRTUAL,
                           .hz = 60,
                           .in_window = true,
                           .is_seen = true,
                           .size = size,
                           .pixels = {320, 180}};
    char *error = NULL;
    session *opened = session_create(&setup, &error);
    assert_non_null(opened);
    session_start_clock(opened);
    return opened;
}

void stage_wait(session *session, double ms) {
    assert_true(
        session_advance(session, session_run_time(session) + ll_time_from_ms(ms), LL_NEVER));
}

const draw_item *stage_find_text(const draw_list *list, const char *start) {
    for (const draw_item *item = list->items; item < list->items + list->count; item++) {
        if (item->kind == DRAW_TEXT &&
            strncmp(draw_item_text(list, item), start, strlen(start)) == 0) {
            return item;
        }
    }
    return NULL;
}
