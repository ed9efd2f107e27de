// A running page: a clock, a record, a loop on its own thread, and the content that runs there.
// This is the compositor's side of it; content.h is the main thread's.
#pragma once

#include "app/base/ways.h"
#include "app/model/page/content.h"
#include "loop/display.h"
#include "render/draw/picture.h"

typedef struct {
    const page_content *content;
    const script_source *config; // the content's; it is copied, and may be NULL
    double hz;
    extent viewport;
    const theme *theme;
    // For the main thread alone. Without one there is no style, layout or paint, which suits a demo
    // that nobody looks at.
    text_ruler *ruler;
    FILE *out, *err;       // where the console goes besides the record; may be NULL
    page_watcher *watcher; // may be NULL
    bool unattended;
    bool has_real_date; // else it is the same in every run
    bool in_window;     // so someone is there to answer a dialog
    bool no_compositor; // as browsers once were: animations and the stop need the main thread
    bool shares_thread; // with the caller, who must call page_take_turn(), on the real clock
} page_setup;

// The page's clock is held at 0: advance or release it. NULL if no thread can be had.
page *page_create(const page_setup *setup);
// Ends whatever is running, without waiting for it. The ruler and the streams are not used again.
// Only a page with a watcher is waited for, since that is used to the last.
void page_destroy(page *page);

ll_clock *page_clock(const page *page);
double page_hz(const page *page);
// NULL for a page that does not render.
ll_display *page_display(const page *page);
// As ll_clock_advance(), but a time always comes, even if a script never lets the clock move.
bool page_advance(page *page, ll_time until, ll_time patience);
// Lets a new page run to its first charge, or until its first task has long worked without one.
void page_await_first_charge(page *page);
// page_advance()'s two halves: the advance that skips no time, and whether the script has really
// worked for so long, uncharged, that page_advance() would skip to that time.
bool page_keep_pace(page *page, ll_time until, ll_time patience);
bool page_has_worked_until(const page *page, ll_time until);
// With `shares_thread`. As ll_loop_turn().
ll_time page_take_turn(page *page);

// Whether the content has come to its end, as a Node script does.
bool page_is_over(const page *page);
int page_status(const page *page);

// `at` is when it arrived, or, if `unmeasured`, when it was noticed.
void page_post_input(page *page, const page_input *input, ll_time at, bool unmeasured);
// The id of the topmost element that has one, at that place in the frame that is on screen.
bool page_element_at(page *page, point at, char id[64]);
// Whether keys go to a text field.
bool page_is_typing(page *page);

// Returns NULL, or the reason why not.
const char *page_inject(page *page, way way, ll_time amount, ll_time slice);
// Ends the running task of each thread, and all injected work.
void page_stop(page *page);
// After that: a short note, to be made only once the main thread has stopped.
void page_note_when_stopped(page *page, const char *note);
// Whether a thread is still at the work that page_stop() is to end.
bool page_is_stopping(page *page);
// NULL, or a sentence on the thread that did not stop and was given up.
const char *page_trouble(const page *page);
void page_set_hidden(page *page, bool hidden);
void page_set_look(page *page, extent viewport, const theme *theme);

void page_present(page *page, const theme *theme, page_picture *picture);
