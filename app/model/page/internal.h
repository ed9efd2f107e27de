// The inside of a page, shared by the files of this folder.
#pragma once

#include "app/model/page/abandon.h"
#include "app/model/page/compositor.h"
#include "app/model/page/page.h"
#include "app/model/workload/workloads.h"

typedef struct page_thread page_thread;

// How far a virtual clock has fallen behind the work that was really done; see advance.c.
typedef struct {
    _Atomic ll_time unseen_work;
    ll_time seen_at; // on the clock
    ll_time behind;
    ll_time skipped; // in all
} page_lag;

struct page {
    page_setup setup;
    script_source *source; // a copy of the setup's
    ll_clock *clock;
    ll_record *record;
    ll_loop *loop;
    ll_display *display;
    compositor *compositor;
    workloads *workloads;
    _Atomic ll_time ended_at; // in wall time, by page_end(), whose first cause and status stand
    atomic_int status;
    atomic_bool over;
    _Atomic(const char *) trouble;
    page_lag lag;
    _Atomic double slowdown;

    // The setup's ruler and streams are used under this lock, until page_destroy() takes them back.
    pthread_mutex_t borrowing;
    text_ruler ruler; // measures with the setup's
    bool has_ruler;
    bool shows_progress;
    char *last_note; // for standard error, when the page ends; may be NULL

    pthread_mutex_t threads_lock;
    page_thread *workers;

    // The main thread's.
    void *self; // the content's state
    dom_document *document;
    ll_time forced_layout_time;
    bool before_paint; // in a rendering update, which will show a change without being asked

    // The compositor's.
    uint64_t last_gesture;
    uint64_t open_gestures[INPUT_KEY + 1]; // for each kind, the press that has no release yet
    bool hidden;
    pthread_t watchdog; // with `shares_thread`
};

// document.c. On the main thread: makes the document, and hooks it to the loop's rendering.
void page_open_document(page *page);
// Shows the page as its content has built it, as if it had loaded before time began.
void page_show_document(page *page);

// threads.c. As ll_loop_turn(), but if the turn is abandoned, it calls `end` with the page.
ll_time page_run_turn(page *page, void (*end)(void *context));
void page_interrupt_workers(page *page);

// watchdog.c. It ends when the loop quits.
bool page_start_watchdog(page *page);

// output.c. With `borrowing` held.
void page_close_streams(page *page);
