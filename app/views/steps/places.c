#include "app/views/steps/places.h"

#include <string.h>

steps_place place_of(unsigned lane) {
    switch (lane) {
    case LL_QUEUE_CONTROL:
    case LL_QUEUE_TIMER_LISTS:
        return PLACE_COUNT;
    case LL_QUEUE_MICROTASK:
        return PLACE_MICROTASKS;
    case LL_QUEUE_TICK:
        return PLACE_TICKS;
    case LL_QUEUE_FRAME:
        return PLACE_FRAME;
    case LL_QUEUE_IDLE:
        return PLACE_IDLE;
    default:
        return lane < LL_QUEUE_COUNT ? PLACE_TASKS : PLACE_WAITING;
    }
}

bool place_is_shown(const journal *journal, steps_place place) {
    bool used = place == PLACE_STACK || place == PLACE_WAITING || place == PLACE_MICROTASKS ||
                place == PLACE_TASKS || (place == PLACE_TICKS && journal->is_node) ||
                (place == PLACE_PROMISES && journal->promise_count > 0);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        used |= place_of(lane) == place && journal_peak(journal, lane) > 0;
    }
    return used;
}

static unsigned browser_rank(unsigned lane) {
    if (lane == LL_QUEUE_BACKGROUND_CONTINUATION || lane == LL_QUEUE_BACKGROUND) {
        return LL_QUEUE_COUNT + lane;
    }
    return lane == LL_QUEUE_RENDERING || lane > LL_QUEUE_VISIBLE ? LL_QUEUE_VISIBLE : lane;
}

// Node's tasks have their phases in their order.
static unsigned rank_of(const journal *journal, const journal_stay *stay) {
    if (place_of(stay->lane) != PLACE_TASKS) {
        return stay->lane;
    }
    return journal->is_node ? 0 : browser_rank(stay->lane);
}

static bool goes_first(const journal *journal, const journal_stay *a, const journal_stay *b) {
    unsigned rank = rank_of(journal, a);
    unsigned other = rank_of(journal, b);
    return rank != other ? rank < other : a->order < b->order;
}

static void insert(const journal *journal, place_contents *contents, const journal_stay *stay,
                   size_t room) {
    size_t at = contents->listed;
    for (; at > 0 && goes_first(journal, stay, contents->stays[at - 1]); at--) {
        if (at < room) {
            contents->stays[at] = contents->stays[at - 1];
        }
    }
    if (at < room) {
        contents->stays[at] = stay;
    }
    contents->listed += contents->listed < room;
}

place_contents place_list(const journal *journal, steps_place place, size_t step, size_t room) {
    place_contents contents = {0};
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        const journal_stay *stays[PLACE_MOST_LISTED];
        size_t count = place_of(lane) == place ? journal_list(journal, lane, step, stays, room) : 0;
        for (size_t i = 0; i < count && i < room; i++) {
            insert(journal, &contents, stays[i], room);
        }
        contents.count += count;
    }
    return contents;
}

static const char *queue_word(const journal *journal, const journal_stay *stay) {
    static const char *const phases[] = {[LL_PHASE_TIMERS] = "timers",
                                         [LL_PHASE_PENDING] = "pending",
                                         [LL_PHASE_POLL] = "poll",
                                         [LL_PHASE_CHECK] = "check",
                                         [LL_PHASE_CLOSE] = "close"};
    static const char *const queues[LL_QUEUE_COUNT] = {
        [LL_QUEUE_INPUT] = "input",
        [LL_QUEUE_BLOCKING_CONTINUATION] = "user-blocking",
        [LL_QUEUE_BLOCKING] = "user-blocking",
        [LL_QUEUE_VISIBLE] = "user-visible",
        [LL_QUEUE_BACKGROUND_CONTINUATION] = "background",
        [LL_QUEUE_BACKGROUND] = "background",
        [LL_QUEUE_ZERO_TIMER] = "timer",
        [LL_QUEUE_TIMER] = "timer",
    };
    if (journal->is_node && strcmp(stay->item.kind, "script") != 0) {
        return phases[journal_phase_of(stay->lane)];
    }
    return queues[stay->lane] ? queues[stay->lane] : stay->item.kind;
}

static label what_it_is(const journal *journal, const journal_stay *stay, size_t step) {
    ll_time left = (ll_time)stay->order - journal->steps[step].time;
    switch (place_of(stay->lane)) {
    case PLACE_WAITING:
        if (stay->lane == LANE_TIME) {
            return left > 0 ? label_of("in %s", label_duration(left).text) : label_of("due");
        }
        return label_of("%s", stay->lane == LANE_WORK ? "thread pool" : "promise");
    case PLACE_TASKS:
        return label_of("%s", queue_word(journal, stay));
    case PLACE_MICROTASKS:
        return label_of("%s", strcmp(stay->item.kind, "queueMicrotask") ? stay->item.kind : "");
    default:
        return (label){""};
    }
}

label place_remark(const journal *journal, const journal_stay *stay, size_t step, bool brief) {
    label what = what_it_is(journal, stay, step);
    if (brief && stay->item.line) {
        bool has_delay = stay->lane == LANE_TIME && strncmp(what.text, "in ", 3) == 0;
        if (has_delay) {
            what = label_of("%s", what.text + strlen("in "));
        } else if (stay->lane != LANE_TIME) {
            what.text[0] = '\0';
        }
    }
    if (strcmp(what.text, stay->item.name) == 0) {
        what.text[0] = '\0';
    }
    if (!stay->item.line) {
        return what;
    }
    return label_of("%s%s%s", what.text, what.text[0] ? ", " : "",
                    place_of_line(journal, stay->item.line).text);
}

label place_of_line(const journal *journal, uint32_t line) {
    const journal_file *file = journal_file_of(journal, line);
    return file ? label_of("%s:%u", file->name, journal_line_number(line))
                : label_of("line %u", line);
}

label place_call(const journal_frame *frame) {
    if (!frame->arguments || strpbrk(frame->name, "(=") ||
        strcmp(frame->name, "Promise executor") == 0) {
        return label_of("%s", frame->name);
    }
    return label_of("%s(%s)", frame->name, frame->arguments);
}

// ---- Promises

static void mark_promises_in(const journal *journal, unsigned lane, size_t step, bool *marks) {
    const journal_stay *stays[PLACE_MOST_LISTED];
    size_t count = journal_list(journal, lane, step, stays, PLACE_MOST_LISTED);
    for (size_t i = 0; i < count && i < PLACE_MOST_LISTED; i++) {
        marks[stays[i]->item.promise] = true;
    }
}

static size_t start_of_turn(const journal *journal, size_t step) {
    size_t low = 0;
    for (size_t high = journal->turn_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (journal->turns[middle].first <= step) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return journal->turns[low].first;
}

promise_list place_promises(const journal *journal, size_t step) {
    promise_list list = {0};
    bool is_awaited[JOURNAL_MOST_PROMISES + 1] = {0};
    mark_promises_in(journal, LANE_PROMISE, step, is_awaited);
    mark_promises_in(journal, LL_QUEUE_MICROTASK, step, is_awaited);
    is_awaited[journal->steps[step].promise] = true;
    size_t turn = start_of_turn(journal, step);
    for (uint32_t number = 1; number <= journal->promise_count; number++) {
        const journal_promise *promise = journal_promise_of(journal, number);
        bool has_settled_now = promise->settled >= turn && promise->settled <= step;
        bool is_notable = promise->has_reactions || promise->settlement == SETTLED_REJECTED;
        bool matters = is_awaited[number] || (is_notable && has_settled_now) ||
                       (promise->is_named && promise->settled >= turn);
        if (promise->seen <= step && matters && list.count++ < PLACE_MOST_LISTED) {
            list.numbers[list.listed++] = number;
        }
    }
    return list;
}

label place_promise_state(const journal_promise *promise, size_t step, bool brief) {
    if (promise->settled > step) {
        return label_of("pending");
    }
    const char *state = promise->settlement == SETTLED_REJECTED ? "rejected" : "fulfilled";
    if (strcmp(promise->value, "undefined") == 0) {
        return label_of("%s", state);
    }
    return brief ? label_of("%s", promise->value) : label_of("%s: %s", state, promise->value);
}
