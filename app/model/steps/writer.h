// Writes a journal as a run goes on. A step lasts from one writer_begin() to the next, and all that
// changes meanwhile is its doing. Steps that repeat, or that go on and on without effect, are
// folded.
#pragma once

#include "app/base/table.h"
#include "app/model/steps/journal.h"

enum { WRITER_MOST_STEPS = 250000 };

typedef enum {
    FATE_KEPT,
    FATE_OPTIONAL, // kept only if something turns out to have happened in it
    FATE_FOLDED,   // into the fold that follows
} step_fate;

enum { FOLD_LONGEST_ROUND = 128, FOLD_SET_SLOTS = 4 * FOLD_LONGEST_ROUND };

// What has been seen of repetition. Steps are compared by a hash of their kind, line and name.
typedef struct {
    uint32_t history[FOLD_LONGEST_ROUND]; // the latest first
    uint32_t matched[FOLD_LONGEST_ROUND]; // how many in a row were the same as that many before
    uint32_t members[FOLD_SET_SLOTS];     // of the round that is being folded
    uint32_t lead;                        // its first step
    uint32_t leads_a_round, leads;
    uint32_t uneventful; // steps since something was last queued, logged or started
} fold_state;

typedef struct {
    const char *name;
    uint32_t line;
    uint32_t frame; // in the journal, once a step has needed it
    bool is_host, is_library;
    const char *arguments;
    const char *callback; // what a call to the host was given
    void *owner;          // the caller's
} live_frame;

typedef struct writer {
    journal *journal;
    journal_step now;    // the state for the next step: its `time`, `item`, `lane` and `phase`
    journal_step *step;  // the one that is open, which may be a fold
    journal_step latest; // what was last begun, even if a fold took it in
    const char *full;    // the limit that has been reached, or NULL

    live_frame *stack;
    size_t depth, stack_capacity;
    size_t written_depth; // the frames below this have their `frame`

    fold_state fold;
    table pool;
    size_t kept_steps, output_length, picture_items;
    struct {
        size_t steps, frames, stays, lines, pictures, output, texts, promises, files;
    } capacity;
} writer;

void writer_open(writer *writer);
// Drops the steps that came to nothing, and hands over the journal.
journal *writer_close(writer *writer);

// A copy that lasts as the journal does. Equal texts get the same copy.
const char *writer_text(writer *writer, const char *text);

// Call it before changing the stack. False if a fold has taken the step in.
bool writer_begin(writer *writer, step_kind kind, uint32_t line, const char *name);
// For what is learnt of the latest step after it began.
void writer_set_line(writer *writer, uint32_t line);
void writer_set_detail(writer *writer, const char *detail);
void writer_make_optional(writer *writer);
// Something that is worth a step is about to happen: ends a fold of uneventful ones.
void writer_break_busy_fold(writer *writer);

static inline uint32_t writer_index(const writer *writer) {
    return (uint32_t)writer->journal->step_count - 1;
}

void writer_push(writer *writer, live_frame frame);
void writer_pop(writer *writer);

static inline live_frame *writer_top(const writer *writer) {
    return writer->depth ? &writer->stack[writer->depth - 1] : NULL;
}

// One that began and ended in the same step is left out.
void writer_add_stay(writer *writer, const journal_stay *stay);
void writer_log(writer *writer, ll_log_level level, const char *text, size_t length);
// These return its number. That of a file is past JOURNAL_MOST_FILES if there is no room for it.
uint32_t writer_add_promise(writer *writer, const char *name);
uint32_t writer_add_file(writer *writer, const char *name, const char *text);
void writer_add_picture(writer *writer, const draw_list *picture);

// ---- fold.c

uint32_t fold_hash(step_kind kind, uint32_t line, const char *name);
// Whether the open step is a fold that this one belongs in. If so, it is counted there.
bool fold_takes(writer *writer, step_kind kind, uint32_t hash);
// Turns the step that has just begun into a fold, if it is time for one.
void fold_consider(writer *writer, uint32_t hash);
