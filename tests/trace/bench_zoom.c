// Opens a trace, and zooms in and out of it at 1920x1080 in software. Prints, as JSON, the time and
// the memory that opening took, and the processor time of a frame.
//
//   bench_zoom TRACE FRAMES
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "app/views/live/range.h"
#include "loop/memory.h"
#include "render/backend/canvas.h"

static double cpu_ms(void) {
    return 1000.0 * (double)clock() / CLOCKS_PER_SEC;
}

// getrusage() would give the peak of the process that started this one, if that is higher.
static double peak_megabytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    double kilobytes = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);) {
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0) {
            kilobytes = strtod(line + strlen("VmHWM:"), NULL);
        }
    }
    if (status) {
        fclose(status);
    }
    return kilobytes / 1024;
}

static int compare_times(const void *a, const void *b) {
    return LL_COMPARE(*(const double *)a, *(const double *)b);
}

// In for a hundred frames and out again, each time at another place.
static void time_frames(session *session, double *times, size_t count) {
    canvas *canvas = canvas_create(session_fonts(session));
    draw_list list = {0};
    for (size_t i = 0; i < count; i++) {
        size_t round = i / 200;
        double start = cpu_ms();
        live_zoom(session, i % 200 < 100 ? 1 / 1.1 : 1.1, 0.2 + 0.3 * (double)(round % 3));
        session_draw(session, &list, false);
        canvas_draw(canvas, &list, session_window(session)->pixels);
        times[i] = cpu_ms() - start;
    }
    draw_list_free(&list);
    canvas_destroy(canvas);
    qsort(times, count, sizeof *times, compare_times);
}

int main(int count, char **arguments) {
    if (count != 3) {
        fprintf(stderr, "usage: %s TRACE FRAMES\n", arguments[0]);
        return 2;
    }
    session_setup setup = {.subject = arguments[1],
                           .clock = LL_CLOCK_VIRTUAL,
                           .hz = 60,
                           .duration = LL_NEVER,
                           .is_seen = true,
                           .size = {1920, 1080},
                           .pixels = {1920, 1080},
                           .err = stderr};
    char *error = NULL;
    session *session = session_create(&setup, &error);
    if (!session) {
        fprintf(stderr, "%s\n", error);
        free(error);
        return 1;
    }
    printf("{\"open\": %.0f, \"megabytes\": %.1f", cpu_ms(), peak_megabytes());
    size_t frames = strtoul(arguments[2], NULL, 10);
    if (frames > 0) {
        double *times = ll_alloc(frames, sizeof *times);
        time_frames(session, times, frames);
        printf(", \"median\": %.1f, \"p99\": %.1f", times[frames / 2], times[frames * 99 / 100]);
        free(times);
    }
    puts("}");
    session_destroy(session);
    return 0;
}
