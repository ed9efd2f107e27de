// When steps fold. Short loops are shown whole, since their order is often the lesson; of a longer
// one, only the first rounds are.
#include <string.h>

#include "app/model/steps/writer.h"
#include "render/draw/hash.h"

enum { ROUNDS_UNFOLDED = 12, ROUNDS_SHOWN = 3 };
enum { UNEVENTFUL_UNFOLDED = 1000, UNEVENTFUL_SHOWN = 150 };

uint32_t fold_hash(step_kind kind, uint32_t line, const char *name) {
    // Names are pooled, so their addresses stand for them.
    return (uint32_t)hash_mix((uintptr_t)name, (uint64_t)line << 8 | kind) | 1U << 31;
}

static uint32_t *slot_for(fold_state *fold, uint32_t hash) {
    size_t slot = hash % FOLD_SET_SLOTS;
    while (fold->members[slot] && fold->members[slot] != hash) {
        slot = (slot + 1) % FOLD_SET_SLOTS;
    }
    return &fold->members[slot];
}

static bool is_uneventful(const writer *writer, step_kind kind) {
    bool is_inside =
        kind == STEP_LINE || kind == STEP_CALL || kind == STEP_API || kind == STEP_LIBRARY;
    bool is_leaving = kind == STEP_RETURN || kind == STEP_THROW || kind == STEP_YIELD;
    return (is_inside || kind == STEP_RESUME || is_leaving) && writer->depth > is_leaving;
}

bool fold_takes(writer *writer, step_kind kind, uint32_t hash) {
    fold_state *fold = &writer->fold;
    journal_step *step = writer->step;
    if (step->kind == STEP_BUSY && is_uneventful(writer, kind)) {
        step->count += step->count < UINT32_MAX;
        return true;
    }
    if (step->kind != STEP_REPEAT || !*slot_for(fold, hash)) {
        return false;
    }
    if (hash == fold->lead && ++fold->leads == fold->leads_a_round) {
        fold->leads = 0;
        step->count += step->count < UINT32_MAX;
    }
    return true;
}

static void begin_fold(writer *writer, step_kind kind, uint32_t count, uint32_t steps_back) {
    journal_step *step = writer->step;
    for (journal_step *before = step - steps_back; before < step; before++) {
        writer->kept_steps -= before->fate == FATE_KEPT;
        before->fate = FATE_FOLDED;
    }
    step->kind = (uint8_t)kind;
    step->count = count;
    memset(writer->fold.matched, 0, sizeof writer->fold.matched);
    writer->fold.uneventful = 0;
}

// How well a round begins with that step: best after a sleep, then with a task, then a microtask.
static int opening_rank(const journal_step *step) {
    if (step->kind == STEP_START) {
        return step->lane == LL_QUEUE_MICROTASK || step->lane == LL_QUEUE_FRAME ? 1 : 2;
    }
    return step->kind == STEP_IDLE ? 3 : 0;
}

// A fold that holds whole turns says so in its `detail`, with the name of one.
static void fold_rounds(writer *writer, uint32_t length) {
    fold_state *fold = &writer->fold;
    journal_step *step = writer->step;
    memset(fold->members, 0, sizeof fold->members);
    fold->lead = fold->history[0];
    fold->leads = fold->leads_a_round = 0;
    for (uint32_t i = 0; i < length; i++) {
        const journal_step *member = step - i;
        *slot_for(fold, fold->history[i]) = fold->history[i];
        fold->leads_a_round += fold->history[i] == fold->lead;
        if (member->kind == STEP_START && member->lane != LL_QUEUE_RENDERING) {
            step->detail = member->name;
        }
    }
    uint32_t hidden = ROUNDS_UNFOLDED - ROUNDS_SHOWN;
    uint32_t back = hidden * length;
    for (uint32_t earlier = back + 1; earlier < (hidden + 1) * length; earlier++) {
        if (opening_rank(step - earlier) > opening_rank(step - back)) {
            back = earlier;
        }
    }
    begin_fold(writer, STEP_REPEAT, hidden + 1, back);
}

void fold_consider(writer *writer, uint32_t hash) {
    fold_state *fold = &writer->fold;
    uint32_t round = 0;
    for (uint32_t length = FOLD_LONGEST_ROUND; length > 0; length--) {
        uint32_t *matched = &fold->matched[length - 1];
        *matched = fold->history[length - 1] == hash ? *matched + 1 : 0;
        if (*matched > (ROUNDS_UNFOLDED - 1) * length) {
            round = length;
        }
    }
    memmove(fold->history + 1, fold->history, sizeof fold->history - sizeof hash);
    fold->history[0] = hash;
    fold->uneventful = is_uneventful(writer, writer->step->kind) ? fold->uneventful + 1 : 0;
    if (round) {
        fold_rounds(writer, round);
    } else if (fold->uneventful > UNEVENTFUL_UNFOLDED) {
        uint32_t hidden = UNEVENTFUL_UNFOLDED - UNEVENTFUL_SHOWN;
        begin_fold(writer, STEP_BUSY, hidden + 1, hidden);
    }
}
