// The steps of one run of a script, as plain data. It never changes once it is made, and the state
// at any step is a few searches away: a step points at its call stack, whose frames are shared, and
// each item is kept once for each place it stayed in, with the steps at which it came and went.
#pragma once

#include <stddef.h>

#include "loop/record.h"
#include "loop/status.h"
#include "render/views/widgets/source.h"

// Where an item can be: in an ll_queue, or waiting for one of these.
typedef enum {
    LANE_TIME = LL_QUEUE_COUNT,
    LANE_WORK, // on another thread
    LANE_PROMISE,
    LANE_COUNT,
} journal_lane;

typedef enum {
    STEP_READY,   // before anything has run
    STEP_START,   // an item leaves its queue
    STEP_LINE,    // a statement that calls nothing
    STEP_CALL,    // of one of the script's functions
    STEP_SCRIPT,  // the top level of another file begins to run
    STEP_API,     // a call to the host, or `then`
    STEP_LIBRARY, // library code queues or logs something
    STEP_RETURN,  // `detail` is the value, if it is a simple one
    STEP_THROW,   // `count` frames are left by an exception
    STEP_AWAIT,   // a function leaves the stack, to go on later
    STEP_YIELD,
    STEP_RESUME,  // a generator is back on the stack
    STEP_OUTPUT,  // the host writes to the console, as for an uncaught error
    STEP_IDLE,    // nothing can run until the next step
    STEP_ARRIVAL, // items join a queue from outside
    STEP_PAINT,
    STEP_REPEAT, // `count` more rounds of the steps before, folded into one
    STEP_BUSY,   // `count` steps in which nothing was queued or logged, folded into one
    STEP_END,
} step_kind;

// The state after a step. Every text of a journal is in its pool, and none is NULL.
typedef struct {
    ll_time time;
    const char *name; // of the function or the item
    const char *detail;
    uint32_t line;  // 0 for none
    uint32_t frame; // the top of the stack; 0 if that is empty
    uint32_t count;
    uint32_t logged;  // lines of the console so far
    uint32_t picture; // counted from 1; 0 before the first paint
    uint32_t item;    // that is running, or 0
    uint32_t promise; // whose reaction that is, or 0
    uint8_t kind;     // a step_kind
    uint8_t lane;     // that the running item came from
    uint8_t phase;    // an ll_phase
    uint8_t fate;     // the writer's
    bool rejects;     // a promise that has no handler yet
} journal_step;

// A fold has the time and the state of the last step that it stands for.
static inline bool step_is_fold(const journal_step *step) {
    return step->kind == STEP_REPEAT || step->kind == STEP_BUSY;
}

typedef struct {
    const char *name;
    uint32_t caller;
    uint32_t line;
    uint32_t depth;   // from 1
    uint32_t repeats; // how many frames in a row end with this one and are the same
    uint32_t below;   // the frame under those
    bool is_host, is_library;
    const char *arguments; // NULL if it has none to show
} journal_frame;

// How the promise behind a microtask has settled.
typedef enum { SETTLED_UNKNOWN, SETTLED_FULFILLED, SETTLED_REJECTED } settlement;

// Something that waits to be run.
typedef struct {
    const char *name; // its function's, if it has one
    const char *kind; // "setTimeout", "then", "await", "click"
    uint32_t id;
    uint32_t line;         // that queued it; 0 if it came from outside
    settlement settlement; // in the microtask queue
    uint32_t promise;      // that it waits for, or 0
} journal_item;

enum { JOURNAL_MOST_PROMISES = 2000 };

typedef struct {
    const char *name; // of its variable, or else the text that made it
    const char *value;
    uint32_t line;
    uint32_t seen, settled; // the steps; STAY_FOR_GOOD if it never settles
    settlement settlement;
    bool is_named;
    bool has_reactions; // at any time
} journal_promise;

// A file besides the script's own, which is number 0.
typedef struct {
    const char *name;
    char *text;
    indexed_source source;
} journal_file;

// Every `line` in a journal holds a file's number above the line's.
enum { JOURNAL_LINE_BITS = 24, JOURNAL_MOST_FILES = 255 };

static inline uint32_t journal_line_in(uint32_t file, uint32_t number) {
    return file <= JOURNAL_MOST_FILES && number >> JOURNAL_LINE_BITS == 0
               ? file << JOURNAL_LINE_BITS | number
               : 0;
}

static inline uint32_t journal_file_number(uint32_t line) {
    return line >> JOURNAL_LINE_BITS;
}

static inline uint32_t journal_line_number(uint32_t line) {
    return line & ((1U << JOURNAL_LINE_BITS) - 1);
}

#define STAY_FOR_GOOD UINT32_MAX

// An item is in a lane from step `from`, and has left it at step `to`.
typedef struct {
    journal_item item;
    uint64_t order; // within the lane; when it is due, for LANE_TIME
    uint32_t from, to;
    uint8_t lane;
} journal_stay;

typedef struct {
    size_t start; // in `output`; the line ends in a NUL
    ll_log_level level;
} journal_line;

// Consecutive steps in which one item runs, or none does.
typedef struct {
    uint32_t first;
    uint32_t count;
} journal_turn;

typedef struct lane_index lane_index;

typedef struct {
    journal_step *steps;
    journal_frame *frames; // from 1
    journal_stay *stays;
    journal_line *lines;
    journal_turn *turns;
    draw_list *pictures;
    journal_promise *promises;
    journal_file *files;
    size_t promise_count, file_count;
    char *output;
    char **texts;
    size_t step_count, frame_count, stay_count, line_count, turn_count, picture_count, text_count;
    lane_index *lanes;

    bool is_node;
    bool is_html;
    bool has_page;
    bool sees_calls;    // if not, the stack is known only at calls to the host
    bool is_checked;    // its order and output were those of a plain run
    ll_time worst_skew; // between the two, which the times here have been cleared of
    int status;         // of the run
} journal;

// Makes the indexes. The writer's last act.
void journal_seal(journal *journal);
void journal_destroy(journal *journal);

// The most that are ever in a lane at once.
size_t journal_peak(const journal *journal, unsigned lane);
// How many items are in a lane at a step. Lists as many as there is `room` for, the first first.
size_t journal_list(const journal *journal, unsigned lane, size_t step, const journal_stay **listed,
                    size_t room);
// How many items came to the lane in that step, and one of them, the first in its order.
size_t journal_arrivals(const journal *journal, unsigned lane, size_t step,
                        const journal_stay **first);
size_t journal_departures(const journal *journal, unsigned lane, size_t step,
                          const journal_stay **first);
// Of the promises whose microtasks that step has queued. Unknown unless they all agree.
settlement journal_settlement(const journal *journal, size_t step);

// The phase in which Node serves a task queue.
ll_phase journal_phase_of(unsigned lane);

// Promises count from 1.
static inline journal_promise *journal_promise_of(const journal *journal, uint32_t number) {
    return &journal->promises[number - 1];
}

// NULL for a line of the script's own file.
static inline const journal_file *journal_file_of(const journal *journal, uint32_t line) {
    return journal_file_number(line) ? &journal->files[journal_file_number(line) - 1] : NULL;
}

static inline const journal_step *journal_end(const journal *journal) {
    return &journal->steps[journal->step_count - 1];
}

// The one that the steps end at, or "".
static inline const char *journal_limit(const journal *journal) {
    return journal_end(journal)->detail;
}

static inline const char *journal_line_text(const journal *journal, size_t line) {
    return journal->output + journal->lines[line].start;
}
