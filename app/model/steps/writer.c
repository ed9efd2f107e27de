#include "app/model/steps/writer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "render/draw/hash.h"

// With the limit on steps, these keep a journal under 200 MB.
enum {
    MOST_UNFINISHED_STEPS = 4 * WRITER_MOST_STEPS,
    MOST_FRAMES = 1000000,
    MOST_STAYS = 500000,
    MOST_TEXTS = 200000,
    MOST_LINES = 500000,
    MOST_OUTPUT_BYTES = 16 << 20,
    MOST_PICTURE_ITEMS = 400000,
};

#define APPEND(writer, array, count)                                                 \
    ((writer)->journal->array =                                                      \
         ll_reserve((writer)->journal->array, &(writer)->capacity.array,             \
                    (writer)->journal->count + 1, sizeof *(writer)->journal->array), \
     &(writer)->journal->array[(writer)->journal->count++])

static void limit(writer *writer, bool reached, const char *what) {
    if (reached && !writer->full) {
        writer->full = what;
    }
}

const char *writer_text(writer *writer, const char *text) {
    uint64_t key = hash_bytes(0, text, strlen(text));
    char *copy = table_get(&writer->pool, key);
    while (copy && strcmp(copy, text) != 0) {
        copy = table_get(&writer->pool, ++key);
    }
    if (!copy) {
        copy = *APPEND(writer, texts, text_count) = ll_strdup(text);
        table_put(&writer->pool, key, copy);
        limit(writer, writer->journal->text_count >= MOST_TEXTS, "200,000 different names");
    }
    return copy;
}

// ---- The stack

void writer_push(writer *writer, live_frame frame) {
    LL_APPEND(writer->stack, writer->depth, writer->stack_capacity, frame);
}

void writer_pop(writer *writer) {
    assert(writer->depth > 0);
    writer->depth--;
    writer->written_depth -= writer->written_depth > writer->depth;
}

static uint32_t write_stack(writer *writer) {
    for (size_t i = writer->written_depth; i < writer->depth; i++) {
        live_frame *live = &writer->stack[i];
        uint32_t caller = i > 0 ? live[-1].frame : 0;
        journal_frame under = writer->journal->frames[caller];
        bool repeats = under.name == live->name && under.line == live->line;
        live->frame = (uint32_t)writer->journal->frame_count;
        *APPEND(writer, frames, frame_count) = (journal_frame){
            .name = live->name,
            .caller = caller,
            .line = live->line,
            .depth = under.depth + 1,
            .repeats = repeats ? under.repeats + 1 : 1,
            .below = repeats ? under.below : caller,
            .is_host = live->is_host,
            .is_library = live->is_library,
            .arguments = live->arguments,
        };
    }
    writer->written_depth = writer->depth;
    limit(writer, writer->journal->frame_count >= MOST_FRAMES, "a million stack frames");
    return writer->depth ? writer_top(writer)->frame : 0;
}

// ---- Steps

static bool in_fold(const writer *writer) {
    return step_is_fold(writer->step);
}

static void end_step(writer *writer) {
    journal_step *step = writer->step;
    if (in_fold(writer)) {
        step->time = writer->latest.time;
        step->line = writer->latest.line;
        step->item = writer->latest.item;
        step->promise = writer->latest.promise;
        step->lane = writer->latest.lane;
        step->phase = writer->latest.phase;
    }
    step->frame = write_stack(writer);
    step->logged = (uint32_t)writer->journal->line_count;
    step->picture = (uint32_t)writer->journal->picture_count;
}

static void add_step(writer *writer) {
    writer->step = APPEND(writer, steps, step_count);
    *writer->step = writer->latest;
    writer->kept_steps++;
    limit(writer,
          writer->kept_steps >= WRITER_MOST_STEPS ||
              writer->journal->step_count >= MOST_UNFINISHED_STEPS,
          "250,000 steps");
}

void writer_open(writer *writer) {
    *writer = (struct writer){.journal = ll_alloc(1, sizeof(journal))};
    writer->now.name = writer->now.detail = writer_text(writer, "");
    writer->latest = writer->now;
    *APPEND(writer, frames, frame_count) = (journal_frame){0};
    add_step(writer);
}

bool writer_begin(writer *writer, step_kind kind, uint32_t line, const char *name) {
    uint32_t hash = fold_hash(kind, line, name);
    bool folds = fold_takes(writer, kind, hash);
    if (!folds) {
        end_step(writer);
    }
    writer->latest = writer->now;
    writer->latest.kind = (uint8_t)kind;
    writer->latest.line = line;
    writer->latest.name = name ? name : writer->now.name;
    if (!folds) {
        add_step(writer);
        fold_consider(writer, hash);
    }
    return !folds;
}

void writer_set_line(writer *writer, uint32_t line) {
    live_frame *top = writer_top(writer);
    writer->latest.line = writer->step->line = line;
    if (top && top->line != line) {
        top->line = line;
        writer->written_depth -= writer->written_depth == writer->depth;
    }
}

void writer_set_detail(writer *writer, const char *detail) {
    if (!in_fold(writer)) {
        writer->step->detail = writer_text(writer, detail);
    }
}

void writer_make_optional(writer *writer) {
    if (!in_fold(writer) && writer->step->fate == FATE_KEPT) {
        writer->step->fate = FATE_OPTIONAL;
        writer->kept_steps--;
    }
}

void writer_break_busy_fold(writer *writer) {
    writer->fold.uneventful = 0;
    if (writer->step->kind == STEP_BUSY) {
        end_step(writer);
        add_step(writer);
    }
}

// ---- What steps do

void writer_add_stay(writer *writer, const journal_stay *stay) {
    if (stay->from < stay->to && writer->journal->stay_count < 2 * (size_t)MOST_STAYS) {
        *APPEND(writer, stays, stay_count) = *stay;
        limit(writer, writer->journal->stay_count >= MOST_STAYS, "500,000 queued items");
    }
}

void writer_log(writer *writer, ll_log_level level, const char *text, size_t length) {
    journal *journal = writer->journal;
    for (const char *end = text + length; text < end && journal->line_count < MOST_LINES;) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        size_t size = (size_t)((newline ? newline : end) - text);
        journal->output = ll_reserve(journal->output, &writer->capacity.output,
                                     writer->output_length + size + 1, 1);
        memcpy(journal->output + writer->output_length, text, size);
        journal->output[writer->output_length + size] = '\0';
        *APPEND(writer, lines, line_count) = (journal_line){writer->output_length, level};
        writer->output_length += size + 1;
        text += size + (newline != NULL);
    }
    limit(writer, journal->line_count >= MOST_LINES, "500,000 lines of output");
    limit(writer, writer->output_length >= MOST_OUTPUT_BYTES, "16 MB of output");
}

uint32_t writer_add_promise(writer *writer, const char *name) {
    *APPEND(writer, promises, promise_count) = (journal_promise){.name = name,
                                                                 .line = writer->latest.line,
                                                                 .seen = writer_index(writer),
                                                                 .settled = STAY_FOR_GOOD};
    return (uint32_t)writer->journal->promise_count;
}

uint32_t writer_add_file(writer *writer, const char *name, const char *text) {
    const journal *journal = writer->journal;
    name = writer_text(writer, name);
    for (uint32_t i = 0; i < journal->file_count; i++) {
        if (journal->files[i].name == name && strcmp(journal->files[i].text, text) == 0) {
            return i + 1;
        }
    }
    if (journal->file_count == JOURNAL_MOST_FILES) {
        return JOURNAL_MOST_FILES + 1;
    }
    *APPEND(writer, files, file_count) = (journal_file){name, ll_strdup(text)};
    return (uint32_t)journal->file_count;
}

// Of the paints in a fold, only the last is seen.
void writer_add_picture(writer *writer, const draw_list *picture) {
    journal *journal = writer->journal;
    if (journal->step_count == 1 || journal->picture_count == writer->step[-1].picture) {
        *APPEND(writer, pictures, picture_count) = (draw_list){0};
        writer->picture_items += picture->count + 16;
        limit(writer, writer->picture_items >= MOST_PICTURE_ITEMS, "400,000 painted boxes");
    }
    draw_list *copy = &journal->pictures[journal->picture_count - 1];
    draw_list_begin(copy, picture->size, picture->background);
    draw_list_append(copy, picture, 0, picture->count, (point){0, 0}, 1);
}

// ---- The end

static void keep_if_optional(journal *journal, uint32_t index) {
    if (index != STAY_FOR_GOOD && journal->steps[index].fate == FATE_OPTIONAL) {
        journal->steps[index].fate = FATE_KEPT;
    }
}

// Of what ends without a return to show, such as a handler that is the host's own function.
static void keep_emptied_stack(journal *journal, journal_step *step, const journal_step *shown) {
    bool is_over = step[1].kind == STEP_START || step[1].item != step->item;
    if (step->fate == FATE_OPTIONAL && step->frame == 0 && shown->frame != 0 && is_over) {
        step->fate = FATE_KEPT;
        step->kind = STEP_RETURN;
        for (uint32_t at = shown->frame; at; at = journal->frames[at].caller) {
            step->name = journal->frames[at].name;
        }
    }
}

// Returns, for each step as it was written, the step that is now in its place: itself, or the next.
static uint32_t *drop_steps(journal *journal) {
    uint32_t *places = ll_alloc(journal->step_count, sizeof *places);
    uint32_t kept = 0;
    uint32_t logged = 0;
    for (size_t i = 0; i < journal->step_count; i++) {
        if (kept > 0 && i + 1 < journal->step_count) {
            keep_emptied_stack(journal, &journal->steps[i], &journal->steps[kept - 1]);
        }
        journal_step step = journal->steps[i];
        bool has_logged = step.logged > logged && step.fate != FATE_FOLDED;
        logged = step.logged;
        places[i] = kept;
        if (has_logged || step.fate == FATE_KEPT) {
            journal->steps[kept++] = step;
        }
    }
    journal->step_count = kept;
    return places;
}

journal *writer_close(writer *writer) {
    journal *journal = writer->journal;
    end_step(writer);
    for (size_t i = 0; i < journal->stay_count; i++) {
        keep_if_optional(journal, journal->stays[i].from);
        keep_if_optional(journal, journal->stays[i].to);
    }
    uint32_t *places = drop_steps(journal);
    size_t kept = 0;
    for (size_t i = 0; i < journal->stay_count; i++) {
        journal_stay stay = journal->stays[i];
        stay.from = places[stay.from];
        stay.to = stay.to == STAY_FOR_GOOD ? stay.to : places[stay.to];
        journal->stays[kept] = stay;
        if (stay.item.promise) {
            journal_promise_of(journal, stay.item.promise)->has_reactions = true;
        }
        kept += stay.from < stay.to;
    }
    journal->stay_count = kept;
    for (size_t i = 0; i < journal->promise_count; i++) {
        journal_promise *promise = &journal->promises[i];
        promise->seen = places[promise->seen];
        if (promise->settled != STAY_FOR_GOOD) {
            promise->settled = places[promise->settled];
        }
    }
    free(places);
    free(writer->stack);
    table_clear(&writer->pool);
    journal_seal(journal);
    return journal;
}
