// The threads of a page that run script: how a stop reaches them all, and how one is given up.
#include "app/model/page/internal.h"
#include "loop/memory.h"

// A function of the host that has taken a large buffer gets this long to return, and so to free it.
#define TIME_TO_RETURN (2 * LL_SECOND * SANITIZER_SLOWDOWN)
#define LONGEST_SPARED (5 * TIME_TO_RETURN)

struct page_thread {
    page *page;
    ll_loop *loop;
    void (*end)(void *context);
    void *context;
    ll_time next_work; // after a single turn
    ll_time spared_at; // in its processor time: when it was first to be abandoned, or 0
    page_thread *next;
};

static void run_loop(void *context) {
    ll_loop_run(((page_thread *)context)->loop);
}

static void run_turn(void *context) {
    page_thread *thread = context;
    thread->next_work = ll_loop_turn(thread->loop);
}

static bool can_abandon(void *context) {
    page_thread *thread = context;
    if (ll_work_since_large_allocation() < TIME_TO_RETURN) {
        ll_time now = thread_processor_time(pthread_self());
        thread->spared_at = thread->spared_at ? thread->spared_at : now;
        if (now - thread->spared_at < LONGEST_SPARED) {
            return false;
        }
    }
    return ll_loop_can_abandon(thread->loop);
}

static void add_worker(page_thread *thread) {
    page *page = thread->page;
    pthread_mutex_lock(&page->threads_lock);
    thread->next = page->workers;
    page->workers = thread;
    pthread_mutex_unlock(&page->threads_lock);
}

static void remove_worker(page_thread *thread) {
    page *page = thread->page;
    pthread_mutex_lock(&page->threads_lock);
    page_thread **link = &page->workers;
    while (*link != thread) {
        link = &(*link)->next;
    }
    *link = thread->next;
    pthread_mutex_unlock(&page->threads_lock);
}

static void end_thread(page_thread *thread) {
    if (thread->loop != thread->page->loop) {
        remove_worker(thread);
    }
    thread->end(thread->context);
}

static void end_abandoned(void *context) {
    page_thread *thread = context;
    ll_loop_abandon(thread->loop);
    end_thread(thread);
}

void page_run_loop(page *page, ll_loop *loop, void (*end)(void *context), void *context) {
    page_thread thread = {.page = page, .loop = loop, .end = end, .context = context};
    if (loop != page->loop) {
        add_worker(&thread);
    }
    if (abandonable_run(&(abandonable){&thread, run_loop, can_abandon, end_abandoned})) {
        end_thread(&thread);
    }
}

ll_time page_run_turn(page *page, void (*end)(void *context)) {
    page_thread thread = {
        .page = page, .loop = page->loop, .end = end, .context = page, .next_work = LL_NEVER};
    abandonable_run(&(abandonable){&thread, run_turn, can_abandon, end_abandoned});
    return thread.next_work;
}

void page_interrupt_workers(page *page) {
    pthread_mutex_lock(&page->threads_lock);
    for (page_thread *worker = page->workers; worker; worker = worker->next) {
        ll_loop_interrupt(worker->loop, NULL);
    }
    pthread_mutex_unlock(&page->threads_lock);
}

static bool is_stopping(const ll_loop *loop) {
    return ll_loop_interrupted(loop) && !ll_loop_is_quitting(loop);
}

bool page_is_stopping(page *page) {
    bool stopping = is_stopping(page->loop);
    pthread_mutex_lock(&page->threads_lock);
    for (page_thread *worker = page->workers; worker; worker = worker->next) {
        stopping |= is_stopping(worker->loop);
    }
    pthread_mutex_unlock(&page->threads_lock);
    // In a pause nothing runs, and what was interrupted returns as soon as time moves.
    return stopping && ll_clock_is_busy(page->clock);
}

void page_give_up(page *page, ll_loop *loop) {
    if (loop == page->loop) {
        page->trouble = "The script could not be interrupted, so it was given up";
        page_end(page, STATUS_LIMIT, page->trouble);
        return;
    }
    page->trouble = "A worker could not be interrupted, so it was given up";
    page_note(page, "%s", page->trouble);
    page_set_status(page, STATUS_LIMIT);
    ll_loop_quit(loop);
}

const char *page_trouble(const page *page) {
    return page->trouble;
}
