// What runs in a page: the built-in demo, or a script.
// Every function here is called on the page's main thread.
#pragma once

#include <stdio.h>

#include "app/base/input.h"
#include "app/base/source.h"
#include "app/base/status.h"
#include "loop/browser.h"
#include "render/draw/list.h"
#include "render/draw/picture.h"
#include "render/draw/theme.h"

typedef struct page page;
typedef struct dom_document dom_document;
typedef struct dom_node dom_node;

// Only `policy`, `start` and `destroy` are required.
typedef struct {
    const ll_policy *policy; // with the browser's, the page has a document and a display
    // Before `start`, on the page's own copy of its source. If it says false, it has ended the
    // page.
    bool (*check)(page *page, script_source *source);
    // Before the first turn, so it queues its work and runs none. Returns its state, `self`.
    void *(*start)(page *page, const void *config);
    // In an input task. `target` is the element under the pointer, or the one with the focus.
    void (*input)(void *self, const page_input *input, dom_node *target);
    // The steps of a rendering update that run script; style, layout and paint are the page's.
    bool (*render)(void *self, ll_render_step step);
    void (*task_ended)(void *self, const ll_span *task);
    // In a task of its own.
    void (*visibility_changed)(void *self, bool hidden);
    // After ll_loop_clear(). Ends and joins the content's own threads.
    void (*destroy)(void *self);
} page_content;

// ---- What the page offers its content.

ll_loop *page_loop(const page *page);
ll_record *page_record(const page *page);
// Whether it has the browser's policy.
bool page_renders(const page *page);
// NULL unless it renders. A change to it asks for a frame by itself.
dom_document *page_document(const page *page);
// Brings style and layout up to date now, and shows that on the timeline if there was work to do.
void page_force_layout(page *page);
// How long that has taken, in all.
ll_time page_forced_layout_time(const page *page);

// For a worker's thread, in place of ll_loop_run(), so that a stop reaches it. It then calls `end`,
// which frees what the thread holds. If the thread is abandoned, that is from inside the running
// job.
void page_run_loop(page *page, ll_loop *loop, void (*end)(void *context), void *context);
// Any thread. Tells the user that the thread of this loop does not stop, and quits the loop.
void page_give_up(page *page, ll_loop *loop);
// Any thread. A thread of the page has been on a processor for so much longer.
void page_count_work(page *page, ll_time worked);

// An element whose presented positions the compositor shows as a trail. Add them in painting order.
typedef struct {
    const char *id;
    hue hue;
    // If given, the compositor itself moves the element this far to the right, as it does for a CSS
    // animation of a transform. Called on the compositor's thread.
    float (*animate)(ll_time time, extent viewport);
} page_tracer;

void page_add_tracer(page *page, const page_tracer *tracer);

// Hears what a page logs and paints, on the thread that does it. `picture` is NULL if the paint
// changed nothing.
typedef struct page_watcher page_watcher;
struct page_watcher {
    void (*logged)(page_watcher *self, ll_log_level level, const char *text, size_t length);
    void (*painted)(page_watcher *self, const draw_list *picture);
};

// NULL if nobody watches.
page_watcher *page_watched_by(const page *page);

// Shows a dialog, and holds the thread until it is answered or the task is stopped. Returns whether
// it was accepted. Where nobody is there to answer, it is, after PAGE_ANSWER_TIME.
bool page_ask(page *page, page_dialog *dialog);
bool page_waits_for_answers(const page *page);
#define PAGE_ANSWER_TIME (300 * LL_MS)

// Whether nothing but the content's own limits would end an endless run: `run` without `--for`.
bool page_is_unattended(const page *page);
bool page_has_real_date(const page *page);

// Any thread of the page. Writes to the console panel, and to standard output or error in `run`.
// The text is written as it is, so a whole line ends in a newline.
void page_log(page *page, ll_log_level level, const char *text, size_t length);
// Any thread of the page. One line of looplab's own, on standard error and in the console panel.
void page_note(page *page, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Any thread of the page. One for standard error alone, when the page ends. It replaces the last.
void page_note_at_end(page *page, const char *line);
// Any thread of the page. Sets the exit status, and lets the page go on.
void page_set_status(page *page, int status);
// Any thread of the page. Sets the exit status and ends the page. `cause` is one line, or NULL.
void page_end(page *page, int status, const char *cause);
