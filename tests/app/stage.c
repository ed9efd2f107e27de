#include "tests/app/stage.h"

#include <string.h>

#include "app/base/background.h"

static session *open_session(extent size, bool in_window) {
    session_setup setup = {.clock = LL_CLOCK_VIRTUAL,
                           .hz = 60,
                           .in_window = in_window,
                           .is_seen = true,
                           .size = size,
                           .pixels = {320, 180}};
    char *error = NULL;
    session *opened = session_create(&setup, &error);
    assert_non_null(opened);
    session_start_clock(opened);
    return opened;
}

session *stage_open(extent size) {
    return open_session(size, true);
}

session *stage_open_headless(extent size) {
    return open_session(size, false);
}

void stage_wait(session *session, double ms) {
    assert_true(
        session_advance(session, session_run_time(session) + ll_time_from_ms(ms), LL_NEVER));
}

void stage_await_view(session *session) {
    const view *view = session_settings(session)->view;
    while (view->is_ready && !view->is_ready(session_view_state(session, view), session)) {
        doze(BACKGROUND_POLL_INTERVAL, LL_NEVER);
    }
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

static rect ink_of(const draw_item *text) {
    return (rect){text->rect.x, text->rect.y - 0.7F * text->font.size, text->rect.w,
                  0.8F * text->font.size};
}

void stage_check_text(const draw_list *list, const draw_item *item, bool may_shorten) {
    const char *text = draw_item_text(list, item);
    rect ink = ink_of(item);
    rect seen = rect_intersect(ink, item->clip);
    bool shortened = item->text_length > 3 && strcmp(text + item->text_length - 3, "…") == 0;
    // A name on a timeline's bar may be cut to fit its bar.
    bool on_bar = item->font.face == FACE_MONO_BOLD;
    if (item->font.size < 14 || seen.w < ink.w - 0.5F || seen.h < ink.h - 0.5F ||
        (shortened && !on_bar && !may_shorten)) {
        fail_msg("\"%s\" is small or cut at %gx%g", text, list->size.w, list->size.h);
    }
    for (const draw_item *other = list->items; other < item; other++) {
        if (other->kind == DRAW_TEXT &&
            !rect_is_empty(rect_intersect(rect_inset(ink, 0.1F, 0), ink_of(other)))) {
            fail_msg("\"%s\" collides with \"%s\" at %gx%g", text, draw_item_text(list, other),
                     list->size.w, list->size.h);
        }
    }
}
