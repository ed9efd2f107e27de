// A page's life.
#include <stdlib.h>

#include "app/base/background.h"
#include "app/model/page/internal.h"
#include "loop/memory.h"

bool page_renders(const page *page) {
    return page->setup.content->policy == &ll_browser_policy;
}

static void start_content(page *page) {
    const page_content *content = page->setup.content;
    if (content->check && !content->check(page, page->source)) {
        return;
    }
    if (page_renders(page)) {
        page_open_document(page);
    }
    page->self = content->start(page, page->source);
    if (page_renders(page)) {
        page_show_document(page);
    }
}

static void end_content(void *context) {
    page *page = context;
    ll_loop_quit(page->loop);
    workloads_end_worker(page->workloads);
    ll_loop_clear(page->loop);
    if (page->self) {
        page->setup.content->destroy(page->self);
    }
    if (page->document) {
        dom_document_destroy(page->document);
        page->document = NULL;
    }
    page->over = true;
}

static void run_main_thread(void *context) {
    page *page = context;
    start_content(page);
    page_run_loop(page, page->loop, end_content, page);
}

static void free_page(void *context) {
    page *page = context;
    if (page->display) {
        ll_display_destroy(page->display);
    }
    free(page->last_note);
    ll_loop_destroy(page->loop);
    workloads_destroy(page->workloads);
    compositor_destroy(page->compositor);
    ll_record_destroy(page->record);
    ll_clock_destroy(page->clock);
    script_free(page->source);
    pthread_mutex_destroy(&page->borrowing);
    pthread_mutex_destroy(&page->threads_lock);
    free(page);
}

static float measure_text(text_ruler *ruler, font font, const char *text, size_t length) {
    page *page = (struct page *)((char *)ruler - offsetof(struct page, ruler));
    pthread_mutex_lock(&page->borrowing);
    text_ruler *borrowed = page->setup.ruler;
    float width = borrowed ? borrowed->width(borrowed, font, text, length) : 0;
    pthread_mutex_unlock(&page->borrowing);
    return width;
}

static bool start_thread(page *page) {
    ll_seat *seat = ll_loop_seat(page->loop);
    if (!page->setup.shares_thread) {
        ll_clock_hold(page->clock);
        return ll_seat_spawn(seat, run_main_thread, page);
    }
    ll_seat_enter(seat);
    ll_seat_mind_alarm(seat);
    ll_clock_hold(page->clock);
    return page_start_watchdog(page);
}

page *page_create(const page_setup *setup) {
    page *page = ll_alloc(1, sizeof *page);
    page->setup = *setup;
    page->source = setup->config ? source_copy(setup->config) : NULL;
    page->ruler.width = measure_text;
    page->has_ruler = setup->ruler != NULL;
    pthread_mutex_init(&page->borrowing, NULL);
    pthread_mutex_init(&page->threads_lock, NULL);
    page->clock = ll_clock_create(LL_CLOCK_VIRTUAL);
    page->record = ll_record_create(LL_RECORD_LIVE);
    ll_track *track = ll_record_open_track(page->record, LL_TRACK_MAIN, "Main thread");
    page->loop = ll_loop_create(setup->content->policy, page->clock, track);
    page->compositor = compositor_create(setup->no_compositor);
    page->workloads = workloads_create(page->loop, page_renders(page));
    if (page_renders(page)) {
        page->display =
            ll_display_create(page->loop, setup->hz, compositor_vsync, page->compositor);
        ll_loop_hold(page->loop); // a web page stays open
    }
    if (!start_thread(page)) {
        free_page(page);
        return NULL;
    }
    return page;
}

static void await_main_thread(void *page) {
    ll_seat_join(ll_loop_seat(page_loop(page)), NULL);
}

static void free_when_ended(page *page) {
    if (page->setup.watcher) {
        await_main_thread(page);
        free_page(page);
    } else {
        background_release(background_start(await_main_thread, free_page, page));
    }
}

void page_destroy(page *page) {
    ll_loop_quit(page->loop);
    pthread_mutex_lock(&page->borrowing);
    page->setup.ruler = NULL;
    page_close_streams(page);
    pthread_mutex_unlock(&page->borrowing);
    // The threads need time to pass in order to end. On the real clock, vsync stays silent
    // meanwhile.
    ll_clock_release(page->clock, LL_CLOCK_REAL);
    if (!page->setup.shares_thread) {
        free_when_ended(page);
        return;
    }
    if (!page->over) {
        end_content(page);
    }
    ll_seat_leave(ll_loop_seat(page->loop));
    pthread_join(page->watchdog, NULL);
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
    if (!page->self && !ll_loop_is_quitting(page->loop)) {
        start_content(page);
    }
    return page_run_turn(page, end_content);
}

bool page_is_over(const page *page) {
    return page->over;
}

bool page_is_unattended(const page *page) {
    return page->setup.unattended;
}

bool page_has_real_date(const page *page) {
    return page->setup.has_real_date;
}

page_watcher *page_watched_by(const page *page) {
    return page->setup.watcher;
}
