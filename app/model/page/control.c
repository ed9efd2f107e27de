// What the compositor asks of the main thread. Each request travels as a job.

#include "app/model/page/internal.h"
#include "loop/memory.h"

// Without a compositor nobody could stop endless work, so it ends by itself.
#define UNSTOPPABLE_LIMIT (3 * LL_SECOND)

typedef struct {
    ll_job job;
    page *page;
    uint64_t injected; // how many workloads a stop applies to
    char note[64];
    bool hidden;
    extent viewport;
    const theme *theme;
} request;

static request *new_request(page *page, void (*run)(ll_loop *, ll_job *), const char *name) {
    request *request = ll_alloc(1, sizeof *request);
    request->job = (ll_job){.run = run, .release = ll_job_free, .name = name, .unref = true};
    request->page = page;
    return request;
}

const char *page_inject(page *page, way way, ll_time amount, ll_time slice) {
    if (amount == LL_NEVER && page->setup.no_compositor) {
        amount = UNSTOPPABLE_LIMIT;
    }
    return workloads_inject(page->workloads, way, amount, slice);
}

static void finish_stop(ll_loop *loop, ll_job *job) {
    (void)loop;
    const request *stop = (request *)job;
    page *page = stop->page;
    workloads_cancel(page->workloads, stop->injected);
    if (page->setup.no_compositor) {
        page_interrupt_workers(page);
    }
}

void page_stop(page *page) {
    request *stop = new_request(page, finish_stop, "stop");
    stop->injected = workloads_stop(page->workloads);
    if (page->setup.no_compositor) {
        ll_loop_post(page->loop, &stop->job, LL_QUEUE_CONTROL);
    } else {
        ll_loop_interrupt(page->loop, &stop->job);
        page_interrupt_workers(page);
        page->lag.behind = 0;
    }
}

static void make_note(ll_loop *loop, ll_job *job) {
    (void)loop;
    page_note(((request *)job)->page, "%s", ((request *)job)->note);
}

void page_note_when_stopped(page *page, const char *note) {
    request *later = new_request(page, make_note, "note");
    snprintf(later->note, sizeof later->note, "%s", note);
    ll_loop_post(page->loop, &later->job, LL_QUEUE_CONTROL);
}

static void tell_visibility(ll_loop *loop, ll_job *job) {
    (void)loop;
    const request *change = (request *)job;
    change->page->setup.content->visibility_changed(change->page->self, change->hidden);
}

void page_set_hidden(page *page, bool hidden) {
    if (!page->display || hidden == page->hidden) {
        return;
    }
    page->hidden = hidden;
    ll_set_hidden(page->loop, hidden);
    if (page->setup.content->visibility_changed) {
        request *change = new_request(page, tell_visibility, "visibilitychange");
        change->hidden = hidden;
        ll_loop_post(page->loop, &change->job, LL_QUEUE_PLATFORM);
    }
}

static void change_look(ll_loop *loop, ll_job *job) {
    const request *change = (request *)job;
    dom_set_viewport(change->page->document, change->viewport);
    dom_set_theme(change->page->document, change->theme);
    ll_request_rendering(loop);
}

void page_set_look(page *page, extent viewport, const theme *theme) {
    if (page->display) {
        request *change = new_request(page, change_look, "resize");
        change->viewport = viewport;
        change->theme = theme;
        ll_loop_post(page->loop, &change->job, LL_QUEUE_CONTROL);
    }
}
