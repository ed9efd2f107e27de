// Searching a journal. Each lane has its stays in order, and again by when they came and went.
#include "app/model/steps/journal.h"

#include <assert.h>
#include <stdlib.h>

#include "loop/memory.h"

// A block of stays that are all past, or all still to come, is skipped whole.
enum { BLOCK = 128 };

typedef struct {
    uint32_t step;
    uint32_t stay;
} lane_event;

typedef struct {
    uint32_t from, to;
} step_range;

struct lane_index {
    const journal_stay *stays;
    size_t count;
    size_t peak;
    lane_event *arrivals;
    lane_event *departures;
    step_range *blocks;
};

static int compare_stays(const void *left, const void *right) {
    const journal_stay *a = left;
    const journal_stay *b = right;
    if (a->lane != b->lane) {
        return LL_COMPARE(a->lane, b->lane);
    }
    return a->order != b->order ? LL_COMPARE(a->order, b->order)
                                : LL_COMPARE(a->item.id, b->item.id);
}

static int compare_events(const void *left, const void *right) {
    const lane_event *a = left;
    const lane_event *b = right;
    return a->step != b->step ? LL_COMPARE(a->step, b->step) : LL_COMPARE(a->stay, b->stay);
}

static void index_lane(lane_index *lane) {
    lane->arrivals = ll_alloc(lane->count, sizeof *lane->arrivals);
    lane->departures = ll_alloc(lane->count, sizeof *lane->departures);
    lane->blocks = ll_alloc(lane->count / BLOCK + 1, sizeof *lane->blocks);
    for (uint32_t i = 0; i < lane->count; i++) {
        const journal_stay *stay = &lane->stays[i];
        step_range *block = &lane->blocks[i / BLOCK];
        lane->arrivals[i] = (lane_event){stay->from, i};
        lane->departures[i] = (lane_event){stay->to, i};
        assert(stay->from < stay->to);
        if (i % BLOCK == 0 || stay->from < block->from) {
            block->from = stay->from;
        }
        block->to = stay->to > block->to ? stay->to : block->to;
    }
    qsort(lane->arrivals, lane->count, sizeof *lane->arrivals, compare_events);
    qsort(lane->departures, lane->count, sizeof *lane->departures, compare_events);
    for (size_t come = 0, gone = 0; come < lane->count; come++) {
        while (lane->departures[gone].step <= lane->arrivals[come].step) {
            gone++;
        }
        if (come + 1 - gone > lane->peak) {
            lane->peak = come + 1 - gone;
        }
    }
}

// What arrives between two microtasks is not their task taking another turn.
static bool begins_turn(const journal_step *step, const journal_step *turn) {
    bool is_aside = step->kind == STEP_ARRIVAL && step->item != 0;
    return step->kind == STEP_START || (step->item != turn->item && !is_aside) ||
           (step->kind == STEP_REPEAT && step->detail[0]);
}

static void find_turns(journal *journal) {
    size_t capacity = 0;
    for (uint32_t i = 0, first = 0; i < journal->step_count; i++) {
        if (i == 0 || begins_turn(&journal->steps[i], &journal->steps[first])) {
            first = i;
            LL_APPEND(journal->turns, journal->turn_count, capacity, (journal_turn){i, 0});
        }
        journal->turns[journal->turn_count - 1].count++;
    }
}

void journal_seal(journal *journal) {
    journal->lanes = ll_alloc(LANE_COUNT, sizeof *journal->lanes);
    if (journal->stay_count > 0) {
        qsort(journal->stays, journal->stay_count, sizeof *journal->stays, compare_stays);
    }
    for (size_t i = journal->stay_count; i-- > 0;) {
        lane_index *lane = &journal->lanes[journal->stays[i].lane];
        lane->stays = &journal->stays[i];
        lane->count++;
    }
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        index_lane(&journal->lanes[lane]);
    }
    find_turns(journal);
    for (size_t i = 0; i < journal->file_count; i++) {
        journal->files[i].source = source_index(journal->files[i].text);
    }
}

void journal_destroy(journal *journal) {
    if (!journal) {
        return;
    }
    for (size_t lane = 0; journal->lanes && lane < LANE_COUNT; lane++) {
        free(journal->lanes[lane].arrivals);
        free(journal->lanes[lane].departures);
        free(journal->lanes[lane].blocks);
    }
    for (size_t i = 0; i < journal->picture_count; i++) {
        draw_list_free(&journal->pictures[i]);
    }
    for (size_t i = 0; i < journal->text_count; i++) {
        free(journal->texts[i]);
    }
    for (size_t i = 0; i < journal->file_count; i++) {
        source_free(&journal->files[i].source);
        free(journal->files[i].text);
    }
    free(journal->files);
    free(journal->promises);
    free(journal->lanes);
    free(journal->steps);
    free(journal->frames);
    free(journal->stays);
    free(journal->lines);
    free(journal->turns);
    free(journal->pictures);
    free(journal->output);
    free(journal->texts);
    free(journal);
}

static size_t events_before(const lane_event *events, size_t count, size_t step) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (events[middle].step < step) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

size_t journal_peak(const journal *journal, unsigned lane) {
    return journal->lanes[lane].peak;
}

size_t journal_list(const journal *journal, unsigned lane, size_t step, const journal_stay **listed,
                    size_t room) {
    const lane_index *index = &journal->lanes[lane];
    size_t count = events_before(index->arrivals, index->count, step + 1) -
                   events_before(index->departures, index->count, step + 1);
    for (size_t i = 0, found = 0; found < count && found < room; i++) {
        step_range block = index->blocks[i / BLOCK];
        const journal_stay *stay = &index->stays[i];
        if (block.from > step || block.to <= step) {
            i |= BLOCK - 1;
        } else if (stay->from <= step && step < stay->to) {
            listed[found++] = stay;
        }
    }
    return count;
}

static size_t events_at(const lane_index *index, const lane_event *events, size_t step,
                        const journal_stay **first) {
    size_t start = events_before(events, index->count, step);
    size_t count = events_before(events, index->count, step + 1) - start;
    if (count > 0) {
        *first = &index->stays[events[start].stay];
    }
    return count;
}

size_t journal_arrivals(const journal *journal, unsigned lane, size_t step,
                        const journal_stay **first) {
    return events_at(&journal->lanes[lane], journal->lanes[lane].arrivals, step, first);
}

size_t journal_departures(const journal *journal, unsigned lane, size_t step,
                          const journal_stay **first) {
    return events_at(&journal->lanes[lane], journal->lanes[lane].departures, step, first);
}

settlement journal_settlement(const journal *journal, size_t step) {
    const lane_index *lane = &journal->lanes[LL_QUEUE_MICROTASK];
    size_t first = events_before(lane->arrivals, lane->count, step);
    size_t end = events_before(lane->arrivals, lane->count, step + 1);
    settlement all = SETTLED_UNKNOWN;
    for (size_t i = first; i < end; i++) {
        settlement own = lane->stays[lane->arrivals[i].stay].item.settlement;
        if (i > first && own != all) {
            return SETTLED_UNKNOWN;
        }
        all = own;
    }
    return all;
}

ll_phase journal_phase_of(unsigned lane) {
    switch (lane) {
    case LL_QUEUE_TIMER:
        return LL_PHASE_TIMERS;
    case LL_QUEUE_PENDING:
        return LL_PHASE_PENDING;
    case LL_QUEUE_CHECK:
        return LL_PHASE_CHECK;
    case LL_QUEUE_CLOSE:
        return LL_PHASE_CLOSE;
    default:
        return LL_PHASE_POLL;
    }
}
