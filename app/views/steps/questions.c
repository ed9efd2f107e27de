#include "app/views/steps/questions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/views/steps/narration.h"
#include "app/views/steps/places.h"
#include "render/draw/hash.h"
#include "render/views/timeline/names.h"

// More would not fit a choice, nor a head.
enum { MOST_LINES = 9, LONGEST_LINE = 36 };

static void take_answer(quiz *quiz, size_t answer) {
    quiz->is_answered = answer != NOT_ANSWERED;
    quiz->answer = answer < quiz->count ? answer : quiz->count;
    quiz->hint = label_of("Answer with 1 to %zu, or a click. → tells.", quiz->count);
}

// ---- What does this print?

typedef struct {
    char text[LONGEST_LINE + 4];
    uint32_t source_line;
    size_t start;  // the step at which its callback began
    size_t queued; // the step at which that was asked for
    enum { FROM_SCRIPT, FROM_MICROTASK, FROM_TASK } origin;
} printed_line;

typedef struct {
    printed_line lines[MOST_LINES];
    size_t count;
    bool goes_on;
    const char *note; // looplab's own, such as one on a race
} printout;

// The lines in some order, by their places in the true one.
typedef struct {
    size_t places[MOST_LINES];
} order;

static size_t first_queued(const journal *journal, uint32_t item, size_t otherwise) {
    for (size_t i = 0; i < journal->stay_count && journal->stays[i].from < otherwise; i++) {
        if (journal->stays[i].item.id == item) {
            return journal->stays[i].from;
        }
    }
    return otherwise;
}

static printed_line describe_line(const journal *journal, size_t index, size_t step, size_t start) {
    const journal_step *began = &journal->steps[start];
    printed_line line = {.source_line = journal->steps[step].line,
                         .start = start,
                         .queued = first_queued(journal, began->item, start),
                         .origin = FROM_TASK};
    if (strcmp(began->detail, "script") == 0) {
        line.origin = FROM_SCRIPT;
    } else if (began->lane == LL_QUEUE_MICROTASK || began->lane == LL_QUEUE_TICK) {
        line.origin = FROM_MICROTASK;
    }
    if (snprintf(line.text, LONGEST_LINE, "%s", journal_line_text(journal, index)) >=
        LONGEST_LINE) {
        utf8_end_in_ellipsis(line.text, LONGEST_LINE);
    }
    return line;
}

static printout read_printout(const journal *journal) {
    printout out = {0};
    size_t start = 0;
    size_t seen = 0;
    for (size_t step = 0; step < journal->step_count && !out.goes_on; step++) {
        start = journal->steps[step].kind == STEP_START ? step : start;
        for (; seen < journal->steps[step].logged && !out.goes_on; seen++) {
            if (journal->lines[seen].level == LL_LOG_NOTE) {
                out.note = journal_line_text(journal, seen);
            } else if (out.count < MOST_LINES) {
                out.lines[out.count++] = describe_line(journal, seen, step, start);
            } else {
                out.goes_on = true;
            }
        }
    }
    return out;
}

// The wrong choices are what the usual mistakes would print.
typedef enum { AS_WRITTEN, ONE_QUEUE, TASKS_FIRST, MICROTASKS_AT_ONCE, MISTAKE_COUNT } mistake;

static size_t rank_under(mistake mistake, const printed_line *line) {
    switch (mistake) {
    case AS_WRITTEN:
        return line->source_line;
    case ONE_QUEUE:
        return line->origin == FROM_SCRIPT ? 0 : line->queued + 1;
    case TASKS_FIRST:
        return line->origin == FROM_MICROTASK ? FROM_TASK + 1 : line->origin;
    default:
        return line->origin == FROM_TASK ? SIZE_MAX : line->source_line;
    }
}

static order true_order(void) {
    order order;
    for (size_t i = 0; i < MOST_LINES; i++) {
        order.places[i] = i;
    }
    return order;
}

static void swap_with_next(order *order, size_t at) {
    size_t first = order->places[at];
    order->places[at] = order->places[at + 1];
    order->places[at + 1] = first;
}

static order order_under(const printout *out, mistake mistake) {
    order order = true_order();
    for (size_t end = 1; end < out->count; end++) {
        for (size_t i = end; i > 0 && rank_under(mistake, &out->lines[order.places[i]]) <
                                          rank_under(mistake, &out->lines[order.places[i - 1]]);
             i--) {
            swap_with_next(&order, i - 1);
        }
    }
    return order;
}

static void add_order(quiz *quiz, order orders[QUIZ_MOST_CHOICES], const printout *out,
                      order order) {
    if (quiz->count == QUIZ_MOST_CHOICES) {
        return;
    }
    char *text = quiz->choices[quiz->count];
    int length = 0;
    for (size_t i = 0; i < out->count; i++) {
        const char *after = i + 1 < out->count ? ", " : "";
        length +=
            snprintf(text + length, QUIZ_CHOICE_BYTES - (size_t)length, "%s%s",
                     out->lines[order.places[i]].text, *after || !out->goes_on ? after : ", …");
    }
    for (size_t i = 0; i < quiz->count; i++) {
        if (strcmp(quiz->choices[i], text) == 0) {
            return;
        }
    }
    orders[quiz->count++] = order;
}

// Where that order first goes wrong, and why.
static void explain_order(const journal *journal, const printout *out, const order *wrong,
                          quiz *quiz) {
    size_t at = 0;
    while (strcmp(out->lines[wrong->places[at]].text, out->lines[at].text) == 0) {
        at++;
    }
    const printed_line *early = &out->lines[at];
    const printed_line *late = &out->lines[wrong->places[at]];
    label why = narrate_step(journal, early->start).detail;
    if (early->start == late->start) {
        why = label_of("Both come from one run of the stack, in the order of its calls.");
    }
    snprintf(quiz->explanation, sizeof quiz->explanation, "“%s” comes before “%s”. %s", early->text,
             late->text, out->note ? out->note : why.text);
}

bool question_on_output(const journal *journal, size_t answer, quiz *quiz) {
    printout out = read_printout(journal);
    order orders[QUIZ_MOST_CHOICES];
    memset(quiz, 0, sizeof *quiz);
    quiz->question = "What does this print?";
    add_order(quiz, orders, &out, true_order());
    for (mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
        add_order(quiz, orders, &out, order_under(&out, mistake));
    }
    for (size_t i = out.count; i > 1; i--) {
        order near_miss = true_order();
        swap_with_next(&near_miss, i - 2);
        add_order(quiz, orders, &out, near_miss);
    }
    if (quiz->count < 2) {
        return false;
    }
    // The right one's place depends on the script alone, so a rehearsal holds.
    uint64_t hash = journal->step_count;
    for (const char *c = quiz->choices[0]; *c; c++) {
        hash = hash_mix(hash, (unsigned char)*c);
    }
    quiz->correct = hash % quiz->count;
    char right[QUIZ_CHOICE_BYTES];
    memcpy(right, quiz->choices[0], sizeof right);
    memmove(quiz->choices[0], quiz->choices[1], quiz->correct * sizeof right);
    memcpy(quiz->choices[quiz->correct], right, sizeof right);

    take_answer(quiz, answer);
    size_t explained = 1;
    if (quiz->answer < quiz->count && quiz->answer != quiz->correct) {
        explained = quiz->answer < quiz->correct ? quiz->answer + 1 : quiz->answer;
    }
    explain_order(journal, &out, &orders[explained], quiz);
    return true;
}

// ---- What runs next?

static int by_source_line(const void *a, const void *b) {
    const journal_item *left = &(*(const journal_stay *const *)a)->item;
    const journal_item *right = &(*(const journal_stay *const *)b)->item;
    if (left->line != right->line) {
        return left->line < right->line ? -1 : 1;
    }
    return strcmp(left->name, right->name);
}

static label choice_for(const journal_stay *stay) {
    const journal_item *item = &stay->item;
    label what = code_without_opening(item->name);
    if (strcmp(item->name, item->kind) != 0) {
        what = label_of("%s (%s)", what.text, item->kind);
    }
    return item->line ? label_of("line %u: %s", item->line, what.text) : what;
}

static bool is_offered(const journal_stay *const *stays, size_t count, const journal_stay *stay) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(choice_for(stays[i]).text, choice_for(stay).text) == 0) {
            return true;
        }
    }
    return false;
}

bool question_on_next(const journal *journal, size_t step, size_t answer, quiz *quiz) {
    static const steps_place places[] = {PLACE_TICKS, PLACE_MICROTASKS, PLACE_TASKS,
                                         PLACE_FRAME, PLACE_IDLE,       PLACE_WAITING};
    const journal_stay *stays[QUIZ_MOST_CHOICES] = {0};
    if (!step_has_question(journal, step) ||
        !journal_departures(journal, journal->steps[step + 1].lane, step + 1, &stays[0])) {
        return false;
    }
    const journal_stay *right = stays[0];
    size_t count = 1;
    // The first of each queue, and then the second, and so on.
    for (size_t rank = 0; rank < QUIZ_MOST_CHOICES; rank++) {
        for (size_t i = 0; i < LL_COUNT(places) && count < QUIZ_MOST_CHOICES; i++) {
            place_contents waiting = place_list(journal, places[i], step, QUIZ_MOST_CHOICES);
            if (rank < waiting.listed && !is_offered(stays, count, waiting.stays[rank])) {
                stays[count++] = waiting.stays[rank];
            }
        }
    }
    qsort((void *)stays, count, sizeof(const journal_stay *), by_source_line);
    memset(quiz, 0, sizeof *quiz);
    quiz->question = "What runs next?";
    quiz->line = journal->steps[step].line;
    quiz->count = count;
    for (size_t i = 0; i < count; i++) {
        snprintf(quiz->choices[i], QUIZ_CHOICE_BYTES, "%s", choice_for(stays[i]).text);
        quiz->correct = stays[i] == right ? i : quiz->correct;
    }
    take_answer(quiz, answer);
    quiz->hint = label_of("The stack is empty, and these wait. %s", quiz->hint.text);
    snprintf(quiz->explanation, sizeof quiz->explanation, "%s",
             narrate_step(journal, step + 1).detail.text);
    return count >= 2;
}
