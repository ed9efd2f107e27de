// Times a view's frames in software: session_draw() and canvas_draw(). Prints, as JSON, the median
// milliseconds of a frame that is painted whole, and of one that follows the frame before it. If
// the actions open the editor, each frame begins with a key.
//
//   bench_drawing WIDTH HEIGHT SCRIPT|demo SECONDS [ACTION[=VALUE]]...
#include <stdlib.h>
#include <string.h>

#include "app/base/background.h"
#include "app/session/editing.h"
#include "render/backend/canvas.h"

enum { FRAMES = 121, FIRST_ACTION = 5 };

static int compare_times(const void *a, const void *b) {
    ll_time difference = *(const ll_time *)a - *(const ll_time *)b;
    return (difference > 0) - (difference < 0);
}

static double median_frame(session *session, bool whole, size_t *items) {
    canvas *canvas = canvas_create(session_fonts(session));
    draw_list list = {0};
    ll_time times[FRAMES];
    const view *view = session_settings(session)->view;
    while (view->is_ready && !view->is_ready(session_view_state(session, view), session)) {
        doze(BACKGROUND_POLL_INTERVAL, LL_NEVER);
    }
    for (size_t i = 0; i < FRAMES; i++) {
        session_advance(session, session_run_time(session) + LL_SECOND / 60, LL_NEVER);
        ll_time start = ll_wall_now();
        if (editing_has_keys(session)) {
            editing_type(session, "x");
        }
        session_draw(session, &list, false);
        list.background.b ^= whole && i % 2; // which changes every tile
        canvas_draw(canvas, &list, session_window(session)->pixels);
        times[i] = ll_wall_now() - start;
    }
    *items = list.count;
    draw_list_free(&list);
    canvas_destroy(canvas);
    qsort(times, FRAMES, sizeof *times, compare_times);
    return ll_time_to_ms(times[FRAMES / 2]);
}

static void perform(session *session, char *action) {
    char *value = strchr(action, '=');
    if (value) {
        *value++ = '\0';
    }
    session_do(session, action, value);
}

int main(int count, char **arguments) {
    if (count < FIRST_ACTION) {
        fprintf(stderr, "usage: %s WIDTH HEIGHT SCRIPT|demo SECONDS [ACTION]...\n", arguments[0]);
        return 2;
    }
    extent size = {strtof(arguments[1], NULL), strtof(arguments[2], NULL)};
    session_setup setup = {.subject = strcmp(arguments[3], "demo") == 0 ? NULL : arguments[3],
                           .clock = LL_CLOCK_VIRTUAL,
                           .hz = 60,
                           .duration = LL_NEVER,
                           .in_window = true,
                           .is_seen = true,
                           .size = size,
                           .pixels = {(int)size.w, (int)size.h},
                           .err = stderr};
    char *error = NULL;
    session *session = session_create(&setup, &error);
    if (!session) {
        fprintf(stderr, "%s\n", error);
        free(error);
        return 1;
    }
    session_start_clock(session);
    for (int i = FIRST_ACTION; i < count; i++) {
        perform(session, arguments[i]);
    }
    session_advance(session, ll_time_from_ms(strtod(arguments[4], NULL) * 1000), LL_NEVER);
    uint64_t tasks = ll_track_tasks(ll_record_main_track(session_record(session)));
    size_t items = 0;
    double whole = median_frame(session, true, &items);
    double next = median_frame(session, false, &items);
    printf("{\"tasks\": %.0f, \"items\": %zu, \"whole\": %.3f, \"next\": %.3f}\n", (double)tasks,
           items, whole, next);
    session_destroy(session);
    return 0;
}
