// The inside of a page, shared by the files of this folder.
#pragma once

#include <pthread.h>

#include "app/model/page/compositor.h"
#include "app/model/page/page.h"
#include "app/model/workload/workloads.h"

struct page {
    page_setup setup;
    ll_clock *clock;
    ll_record *record;
    ll_loop *loop;
    ll_display *display;
    compositor *compositor;
    workloads *workloads;
    atomic_bool over;
    atomic_bool ended; // by page_end(), whose first cause and status stand
    atomic_int status;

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

// On the main thread: makes the document, and hooks it to the loop's rendering.
void page_open_document(page *page);
// Shows the page as its content has built it, as if it had loaded before time began.
void page_show_document(page *page);
// It ends when the loop quits.
bool page_start_watchdog(page *page);
