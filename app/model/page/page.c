// A page's life, and what it says.
#include <stdarg.h>
#include <stdlib.h>

#include "app/model/page/internal.h"
#include "loop/memory.h"

static bool renders(const page *page) {
    return page->setup.content->policy == &ll_browser_policy;
}

static void start_content(page *page) {
    if (renders(page)) {
        page_open_document(page);
    }
    page->self = page->setup.content->start(page, page->setup.config);
    if (renders(page)) {
        page_show_document(page);
    }
}

static void end_content(page *page) {
    ll_loop_quit(page->loop);
    workloads_end_worker(page->workloads);
    ll_loop_clear(page->loop);
    page->setup.content->destroy(page->self);
    if (page->document) {
        dom_document_destroy(page->document);
        page->document = NULL;
    }
    page->over = true;
}

static void run_main_thread(void *context) {
    page *page = context;
    start_content(page);
    if (page->setup.content->run) {
        page->setup.content->run(page->self);
    } else {
        ll_loop_run(page->loop);
    }
    end_content(page);
}

static void free_page(page *page) {
    if (page->display) {
        ll_display_destroy(page->display);
    }
    ll_loop_destroy(page->loop);
    workloads_destroy(page->workloads);
    compositor_destroy(page->compositor);
    ll_record_destroy(page->record);
    ll_clock_destroy(page->clock);
    free(page);
}

page *page_create(const page_setup *setup) {
    page *page = ll_alloc(1, sizeof *page);
    page->setup = *setup;
    page->clock = ll_clock_create(LL_CLOCK_VIRTUAL);
    page->record = ll_record_create(LL_RECORD_LIVE);
    ll_track *track = ll_record_open_track(page->record, LL_TRACK_MAIN, "Main thread");
    page->loop = ll_loop_create(setup->content->policy, page->clock, track);
    page->compositor = compositor_create(setup->no_compositor);
    page->workloads = workloads_create(page->loop, renders(page));
    if (renders(page)) {
        page->display =
            ll_display_create(page->loop, setup->hz, compositor_vsync, page->compositor);
        ll_loop_hold(page->loop); // a web page stays open
    }
    if (setup->shares_thread) {
        ll_seat_enter(ll_loop_seat(page->loop));
        ll_seat_mind_alarm(ll_loop_seat(page->loop));
    }
    ll_clock_hold(page->clock);
    if (setup->shares_thread ? !page_start_watchdog(page)
                             : !ll_seat_spawn(ll_loop_seat(page->loop), run_main_thread, page)) {
        free_page(page);
        return NULL;
    }
    return page;
}

void page_destroy(page *page) {
    ll_loop_quit(page->loop);
    // The threads need time to pass in order to end. On the real clock, vsync stays silent
    // meanwhile.
    ll_clock_release(page->clock, LL_CLOCK_REAL);
    if (page->setup.shares_thread) {
        page_take_turn(page);
        end_content(page);
        ll_seat_leave(ll_loop_seat(page->loop));
        pthread_join(page->watchdog, NULL);
    } else {
        ll_seat_join(ll_loop_seat(page->loop), NULL);
    }
    free_page(page);
}

ll_clock *page_clock(const page *page) {
    return page->clock;
}

double page_hz(const page *page) {
    return page->setup.hz;
}

ll_display *page_display(const page *page) {
    return page->display;
}

ll_loop *page_loop(const page *page) {
    return page->loop;
}

ll_record *page_record(const page *page) {
    return page->record;
}

ll_time page_take_turn(page *page) {
    // The content starts only now, when the clock runs, since it may spend time.
    if (!page->self) {
        start_content(page);
    }
    return ll_loop_turn(page->loop);
}

bool page_is_over(const page *page) {
    return page->over;
}

bool page_is_unattended(const page *page) {
    return page->setup.unattended;
}

page_watcher *page_watched_by(const page *page) {
    return page->setup.watcher;
}

int page_status(const page *page) {
    return page->status;
}

void page_set_status(page *page, int status) {
    if (!page->ended) {
        page->status = status;
    }
}

void page_end(page *page, int status, const char *cause) {
    if (!atomic_exchange(&page->ended, true)) {
        page->status = status;
        if (cause) {
            page_note(page, "%s", cause);
        }
    }
    ll_loop_quit(page->loop);
}

void page_log(page *page, ll_log_level level, const char *text, size_t length) {
    ll_record_log(page->record, ll_clock_now(page->clock), level, text, length);
    if (page->setup.watcher) {
        page->setup.watcher->logged(page->setup.watcher, level, text, length);
    }
    FILE *stream = level == LL_LOG_OUTPUT ? page->setup.out : page->setup.err;
    if (!stream) {
        return;
    }
    // Keeps the two streams in order where they go to one place.
    if (stream != page->setup.out && page->setup.out) {
        fflush(page->setup.out);
    }
    if (level == LL_LOG_NOTE) {
        fprintf(stream, "looplab: %.*s", (int)length, text);
    } else if (fwrite(text, 1, length, stream) < length) {
        page_end(page, STATUS_FAILED, NULL); // nobody is reading; the host says why
    }
}

void page_note(page *page, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    line[length] = '\n';
    page_log(page, LL_LOG_NOTE, line, length + 1);
}
