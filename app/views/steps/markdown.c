#include "app/views/steps/markdown.h"

#include <string.h>

#include "app/views/steps/narration.h"
#include "app/views/steps/places.h"

// Of a longer list, a cell has the first few and how many are left.
enum { CELL_ITEMS = 8 };

// Whatever could be read as Markdown, HTML or the end of a cell is escaped. A terminal's control
// characters become their pictures.
static void write_text(FILE *file, const char *text) {
    for (const char *at = text; *at; at++) {
        bool is_padding = *at == ' ' && (at == text || at[1] == ' ' || !at[1]);
        if ((unsigned char)*at < ' ') {
            fprintf(file, "&#%d;", *at == '\t' ? '\t' : 0x2400 + *at);
        } else if (is_padding) {
            fputs("&nbsp;", file);
        } else {
            if (strchr("\\`*_[]<>|&~$", *at)) {
                putc('\\', file);
            }
            putc(*at, file);
        }
    }
}

static void write_stack(const journal *journal, uint32_t top, FILE *file) {
    for (size_t listed = 0; top; listed++) {
        const journal_frame *frame = &journal->frames[top];
        fputs(listed ? "<br>" : "", file);
        if (listed == CELL_ITEMS) {
            fprintf(file, "%s more", label_number(frame->depth).text);
            return;
        }
        write_text(file, place_call(frame).text);
        bool folds = frame->repeats > 3;
        if (folds) {
            fprintf(file, " × %s", label_number(frame->repeats).text);
        }
        top = folds ? frame->below : frame->caller;
    }
}

static void write_place(const journal *journal, steps_place place, size_t step, FILE *file) {
    place_contents contents = place_list(journal, place, step, CELL_ITEMS);
    for (size_t i = 0; i < contents.listed; i++) {
        label remark = place_remark(journal, contents.stays[i], step, false);
        fputs(i ? "<br>" : "", file);
        write_text(file, contents.stays[i]->item.name);
        if (remark.text[0]) {
            putc(' ', file);
            write_text(file, label_of("(%s)", remark.text).text);
        }
    }
    if (contents.count > contents.listed) {
        fprintf(file, "<br>%s more", label_number(contents.count - contents.listed).text);
    }
}

static void write_promises(const journal *journal, size_t step, FILE *file) {
    promise_list list = place_promises(journal, step);
    for (size_t i = 0; i < list.listed && i < CELL_ITEMS; i++) {
        const journal_promise *promise = journal_promise_of(journal, list.numbers[i]);
        fputs(i ? "<br>" : "", file);
        write_text(file, label_of("%s is %s", promise->name,
                                  place_promise_state(promise, step, false).text)
                             .text);
    }
    if (list.count > CELL_ITEMS) {
        fprintf(file, "<br>%s more", label_number(list.count - CELL_ITEMS).text);
    }
}

static void write_row(const journal *journal, size_t index, const bool *columns, FILE *file) {
    const journal_step *step = &journal->steps[index];
    headline words = narrate_step(journal, index);
    fprintf(file, "| %zu | %.1f ms | ", index + 1, ll_time_to_ms(step->time));
    if (journal_file_of(journal, step->line)) {
        write_text(file, place_of_line(journal, step->line).text);
    } else if (step->line) {
        fprintf(file, "%u", step->line);
    }
    fputs(" | **", file);
    write_text(file, words.title.text);
    fputs("**: ", file);
    write_text(file, words.detail.text);
    fputs(" | ", file);
    write_stack(journal, step->frame, file);
    for (steps_place place = 0; place < PLACE_COUNT; place++) {
        fputs(columns[place] ? " | " : "", file);
        if (columns[place] && place == PLACE_PROMISES) {
            write_promises(journal, index, file);
        } else if (columns[place]) {
            write_place(journal, place, index, file);
        }
    }
    fputs(" | ", file);
    for (uint32_t first = index ? step[-1].logged : 0, line = first; line < step->logged; line++) {
        fputs(line > first ? "<br>" : "", file);
        write_text(file, journal_line_text(journal, line));
    }
    fputs(" |\n", file);
}

void markdown_write_steps(const journal *journal, FILE *file) {
    bool columns[PLACE_COUNT];
    size_t count = 0;
    fputs("| Step | Time | Line | What happens | Stack |", file);
    for (steps_place place = 0; place < PLACE_COUNT; place++) {
        columns[place] = place != PLACE_STACK && place_is_shown(journal, place);
        if (columns[place]) {
            fprintf(file, " %s |", steps_place_titles[place]);
            count++;
        }
    }
    fputs(" Output |\n|--:|--:|--:|---|---|---|", file);
    while (count-- > 0) {
        fputs("---|", file);
    }
    putc('\n', file);
    for (size_t step = 0; step < journal->step_count; step++) {
        write_row(journal, step, columns, file);
    }
}
