// What the compositor asks of the main thread. Each request travels as a job.
#include <stdlib.h>

#include "app/model/page/internal.h"
#include "loop/memory.h"

// Without a compositor nobody could stop endless work, so it ends by itself.
#define UNSTOPPABLE_LIMIT (3 * LL_SECOND)

typedef struct {
    ll_job job;
    page *page;
    uint64_t injected; // how many workloads a stop applies to
    bool hidden;
    extent viewport;
    const theme *theme;
} errand;

static errand *new_errand(page *page, void (*run)(ll_loop *, ll_job *), const char *name) {
    errand *errand = ll_alloc(1, sizeof *errand);
    errand->job = (ll_job){.run = run, .release = ll_job_free, .name = name, .unref = true};
    errand->page = page;
    return errand;
}

const char *page_inject(page *page, way way, ll_time amount, ll_time slice) {
    if (amount == LL_NEVER && page->setup.no_compositor) {
        amount = UNSTOPPABLE_LIMIT;
    }
    return workloads_inject(page->workloads, way, amount, slice);
}

static void finish_stop(ll_loop *loop, ll_job *job) {
    (void)loop;
    const errand *stop = (errand *)job;
    page *page = stop->page;
    workloads_cancel(page->workloads, stop->injected);
    if (page->setup.content->stopped) {
        page->setup.content->stopped(page->self);
    }
}

void page_stop(page *page) {
    errand *stop = new_errand(page, finish_stop, "stop");
    stop->injected = workloads_stop(page->workloads);
    if (page->setup.no_compositor) {
        ll_loop_post(page->loop, &stop->job, LL_QUEUE_CONTROL);
    } else {
        ll_loop_interrupt(page->loop, &stop->job);
    }
}

static void tell_visibility(ll_loop *loop, ll_job *job) {
    (void)loop;
    const errand *change = (errand *)job;
    change->page->setup.content->visibility_changed(change->page->self, change->hidden);
}

void page_set_hidden(page *page, bool hidden) {
    if (!page->display || hidden == page->hidden) {
        return;
    }
    page->hidden = hidden;
    ll_set_hidden(page->loop, hidden);
    if (page->setup.content->visibility_changed) {
        errand *change = new_errand(page, tell_visibility, "visibilitychange");
        change->hidden = hidden;
        ll_loop_post(page->loop, &change->job, LL_QUEUE_PLATFORM);
    }
}

static void change_look(ll_loop *loop, ll_job *job) {
    const errand *change = (errand *)job;
    dom_set_viewport(change->page->document, change->viewport);
    dom_set_theme(change->page->document, change->theme);
    ll_request_rendering(loop);
}

void page_set_look(page *page, extent viewport, const theme *theme) {
    if (page->display) {
        errand *change = new_errand(page, change_look, "resize");
        change->viewport = viewport;
        change->theme = theme;
        ll_loop_post(page->loop, &change->job, LL_QUEUE_CONTROL);
    }
}
