#include "render/views/loop/state.h"

#include <stdlib.h>
#include <string.h>

#include "loop/calls.h"
#include "render/draw/hash.h"
#include "render/views/timeline/names.h"
#include "render/views/timeline/rows.h"

#define WINDOW LL_SECOND

// A nameless function goes by its code, which must leave room for other cards, or for a time.
static label brief_name(const char *name, size_t bytes) {
    label brief = label_of("%s", name ? name : "task");
    if (strlen(brief.text) > bytes && strpbrk(brief.text, " ([=")) {
        utf8_end_in_ellipsis(brief.text, bytes + sizeof "…" - 1);
    }
    return brief;
}

// ---- Where the loop is

loop_station loop_station_of_phase(ll_phase phase) {
    bool is_in_round = phase >= LL_PHASE_TIMERS && phase <= LL_PHASE_CLOSE;
    return is_in_round ? STATION_TIMERS + (phase - LL_PHASE_TIMERS) : STATION_OUTSIDE;
}

static loop_lane_name lane_of_queue(ll_queue queue, bool is_node) {
    static const uint8_t lanes[LL_QUEUE_COUNT] = {
        [LL_QUEUE_CONTROL] = LOOP_LANE_COUNT,
        [LL_QUEUE_INPUT] = LANE_OF_INPUT,
        [LL_QUEUE_RENDERING] = LOOP_LANE_COUNT,
        [LL_QUEUE_BLOCKING_CONTINUATION] = LANE_OF_POSTED_TASKS,
        [LL_QUEUE_BLOCKING] = LANE_OF_POSTED_TASKS,
        [LL_QUEUE_VISIBLE_CONTINUATION] = LANE_OF_POSTED_TASKS,
        [LL_QUEUE_VISIBLE] = LANE_OF_POSTED_TASKS,
        [LL_QUEUE_BACKGROUND_CONTINUATION] = LANE_OF_POSTED_TASKS,
        [LL_QUEUE_BACKGROUND] = LANE_OF_POSTED_TASKS,
        [LL_QUEUE_ZERO_TIMER] = LANE_OF_TIMERS,
        [LL_QUEUE_TIMER] = LANE_OF_TIMERS,
        [LL_QUEUE_MESSAGE] = LANE_OF_MESSAGES,
        [LL_QUEUE_PLATFORM] = LANE_OF_OTHER_TASKS,
        [LL_QUEUE_IDLE] = LANE_OF_IDLE_CALLBACKS,
        [LL_QUEUE_FRAME] = LANE_OF_FRAME_CALLBACKS,
        [LL_QUEUE_MICROTASK] = LANE_OF_MICROTASKS,
        [LL_QUEUE_TICK] = LANE_OF_TICKS,
        [LL_QUEUE_PENDING] = LANE_OF_PENDING,
        [LL_QUEUE_POLL] = LANE_OF_POLL,
        [LL_QUEUE_CHECK] = LANE_OF_CHECK,
        [LL_QUEUE_CLOSE] = LANE_OF_CLOSE,
        [LL_QUEUE_TIMER_LISTS] = LOOP_LANE_COUNT};
    bool is_polled = queue == LL_QUEUE_MESSAGE || queue == LL_QUEUE_PLATFORM;
    return is_node && is_polled ? LANE_OF_POLL : lanes[queue];
}

// LOOP_LANE_COUNT for a queue that no lane stands for.
static loop_lane_name shown_lane(const loop_state *state, ll_queue queue) {
    loop_lane_name lane = lane_of_queue(queue, state->ring.is_node);
    return lane == LOOP_LANE_COUNT || state->shown & lane_bit(lane) ? lane : LANE_OF_OTHER_TASKS;
}

static loop_station station_of_task(const ll_span *task, bool is_node) {
    if (!is_node) {
        return task->kind == LL_SPAN_RENDERING ? STATION_FRAME_CALLBACKS : STATION_TASK;
    }
    switch (lane_of_queue(task->queue, true)) {
    case LANE_OF_TIMERS:
        return STATION_TIMERS;
    case LANE_OF_PENDING:
        return STATION_PENDING;
    case LANE_OF_CHECK:
        return STATION_CHECK;
    case LANE_OF_CLOSE:
        return STATION_CLOSE;
    default:
        return STATION_POLL;
    }
}

// Layout that a script forces is part of that script's time.
static loop_station station_of_part(const ll_span *part, const ll_span *task, loop_station outer) {
    if (part->kind == LL_SPAN_MICROTASKS && outer <= STATION_PAINT) {
        return STATION_MICROTASKS;
    }
    bool is_step = task->kind == LL_SPAN_RENDERING && part->kind >= LL_SPAN_STYLE;
    if (is_step && !ll_span_is_forced(part)) {
        return (loop_station)(STATION_STYLE + part->kind - LL_SPAN_STYLE);
    }
    return outer;
}

static loop_place exact_place(const ll_status *status, bool is_node) {
    loop_place place = {is_node ? loop_station_of_phase(status->phase) : STATION_SLEEP};
    if (is_node && status->phase == LL_PHASE_NONE) { // a real one, which tells only what runs
        place.station = status->depth > 0 ? station_of_task(status->open, true) : STATION_POLL;
    }
    if (status->depth == 0) {
        return place;
    }
    const ll_span *task = status->open;
    place.turn = task->start + 1;
    if (!is_node) {
        place.station = station_of_task(task, false);
    }
    for (size_t depth = 0; depth < status->depth; depth++) {
        const ll_span *span = &status->open[depth];
        // Another listener or frame callback may follow these microtasks.
        bool returns = is_node || task->kind == LL_SPAN_INPUT || task->kind == LL_SPAN_RENDERING;
        if (span->kind == LL_SPAN_MICROTASKS && returns) {
            place.in_checkpoint = true;
        } else if (!place.in_checkpoint) {
            place.station = station_of_part(span, task, place.station);
        }
    }
    return place;
}

// ---- Where its time goes

typedef struct {
    uint64_t count;
    const char *name; // of all of them, or NULL
} traffic;

static void add_traffic(const loop_state *state, traffic *lanes, const ll_span *span) {
    loop_lane_name lane = shown_lane(state, span->queue);
    if (span->kind == LL_SPAN_MICROTASKS) {
        lane = LANE_OF_MICROTASKS;
    } else if (span->kind > LL_SPAN_FRAME_CALLBACK || lane == LOOP_LANE_COUNT) {
        return;
    }
    bool has_one_name = lanes[lane].count == 0 || lanes[lane].name == span->name;
    lanes[lane].name = has_one_name && lane != LANE_OF_MICROTASKS ? span->name : NULL;
    // Of one that began more than a second ago, only a part counts.
    double inside =
        (double)(span->end - (state->now - WINDOW)) / (double)(span->end - span->start + 1);
    lanes[lane].count += (uint64_t)ceil(span->count * fmin(inside, 1));
}

static float share_of(const ll_span *span, ll_range range) {
    ll_time inside = ll_time_min(span->busy, span->end - range.from);
    return (float)inside / (float)ll_time_max(1, range.to - range.from);
}

// A part's time moves from its task's station to its own.
static void add_parts(loop_state *state, ll_spans tasks, ll_spans parts, ll_range range,
                      traffic *lanes) {
    float *shares = state->ring.shares;
    size_t index = 0;
    for (size_t i = 0; i < parts.count && tasks.count > 0; i++) {
        const ll_span *part = &parts.items[i];
        while (index + 1 < tasks.count && tasks.items[index + 1].start <= part->start) {
            index++;
        }
        loop_station outer = station_of_task(&tasks.items[index], state->ring.is_node);
        shares[outer] -= share_of(part, range);
        shares[station_of_part(part, &tasks.items[index], outer)] += share_of(part, range);
        add_traffic(state, lanes, part);
    }
}

// A live record folds a flood as it is written, so a second of it is never much to read.
static void describe_last_second(loop_state *state, ll_track *track) {
    ring_state *ring = &state->ring;
    ll_range range = {ll_time_max(0, state->now - WINDOW), state->now, state->now, 0};
    traffic lanes[LOOP_LANE_COUNT] = {{0}};
    ll_spans tasks = ll_track_read(track, 0, range);
    state->asleep = 1;
    for (size_t i = 0; i < tasks.count; i++) {
        const ll_span *task = &tasks.items[i];
        ring->shares[station_of_task(task, ring->is_node)] += share_of(task, range);
        state->asleep -= share_of(task, range);
        state->turns += task->count;
        ring->frame_is_due |=
            task->kind == LL_SPAN_RENDERING && state->now - task->end < LOOP_NOTICEABLE;
        add_traffic(state, lanes, task);
    }
    for (size_t depth = 1; depth <= 2; depth++) {
        ll_spans parts = ll_track_read(track, depth, range);
        add_parts(state, tasks, parts, range, lanes);
        free(parts.items);
    }
    free(tasks.items);

    state->asleep = fmaxf(0, state->asleep);
    ring->is_asleep = true;
    ring->place = (loop_place){ring->is_node ? STATION_POLL : STATION_SLEEP};
    float most = state->asleep;
    for (loop_station station = 0; station < STATION_COUNT; station++) {
        if (ring->shares[station] > most) {
            most = ring->shares[station];
            ring->place.station = station;
            ring->is_asleep = false;
        }
    }
    for (size_t i = 0; i < LOOP_LANE_COUNT; i++) {
        label rate = label_of("%s %s", label_number(lanes[i].count).text,
                              state->now < WINDOW ? "so far" : "a second");
        if (lanes[i].count > 0) {
            state->lanes[i].rate = rate;
            state->lanes[i].traffic =
                lanes[i].name ? label_of("%s, %s", brief_name(lanes[i].name, 14).text, rate.text)
                              : rate;
        }
    }
}

// A run of long tasks is followed as it is, and not only through the end of each. The short ones
// that a freeze has held up are not.
static bool is_too_fast(const loop_state *state, ll_record *record, const ll_status *status,
                        loop_pace pace) {
    if (pace == LOOP_EXACT || (pace == LOOP_STILL && state->ring.is_stuck)) {
        return false;
    }
    ll_time since =
        pace == LOOP_STILL || state->busy == 0 ? state->now : state->now - LOOP_NOTICEABLE;
    ll_spans tasks = ll_record_long_tasks(record, (ll_range){since - 1, state->now, state->now, 0});
    bool is_slow = false;
    for (const ll_span *task = tasks.items; task < tasks.items + tasks.count; task++) {
        bool is_like_this = status->depth > 0 && task->name == status->open[0].name;
        is_slow |= task->busy > LOOP_NOTICEABLE && is_like_this;
    }
    free(tasks.items);
    return !is_slow &&
           state->now - ll_track_last_busy(ll_record_main_track(record), state->now) < WINDOW;
}

// ---- What waits, and what runs

static uint64_t key_of(const char *name, ll_time ready_at) {
    return hash_mix((uintptr_t)name, (uint64_t)ready_at);
}

static void add_card(loop_lane *lane, uint64_t key, label text) {
    if (lane->listed == lane->count && lane->listed < LOOP_LANE_CARDS) {
        // Jobs may be alike in name and time.
        for (size_t i = 0; i < lane->listed; i++) {
            key += lane->cards[i].key == key;
        }
        lane->cards[lane->listed++] = (loop_card){key, lane->hue, text};
    }
    lane->count++;
}

static void add_queue(loop_state *state, loop_lane *lane, const ll_status_queue *queue) {
    if (queue->listed > 0 && state->ring.is_blurred &&
        state->now - queue->jobs[0].ready_at < LOOP_NOTICEABLE) {
        return;
    }
    for (size_t i = 0; i < queue->listed; i++) {
        const ll_status_job *job = &queue->jobs[i];
        add_card(lane, key_of(job->name, job->ready_at), brief_name(job->name, 18));
    }
    lane->count += queue->count - queue->listed;
}

static void add_waiting(loop_state *state, const ll_status_queue *waiting) {
    loop_lane *lane = &state->lanes[LANE_OF_WAITING];
    for (size_t i = 0; i < waiting->listed; i++) {
        const ll_status_job *job = &waiting->jobs[i];
        label name = brief_name(job->name, 12);
        ll_time left = job->ready_at - state->now;
        label time = label_duration((left + LL_MS - 1) / LL_MS * LL_MS);
        if (!state->ring.is_blurred || left > LOOP_NOTICEABLE) {
            add_card(lane, key_of(job->name, job->ready_at),
                     left > 0 ? label_of("%s in %s", name.text, time.text)
                              : label_of("%s, held", name.text));
        }
    }
    lane->count += waiting->count - waiting->listed;
}

static void describe_lanes(loop_state *state, const ll_status *status) {
    static const struct {
        const char *title;
        hue hue;
    } looks[LOOP_LANE_COUNT] = {{"Microtasks", HUE_MICROTASK},
                                {"Input", HUE_INPUT},
                                {"Timers", HUE_TASK},
                                {"Messages", HUE_TASK},
                                {"postTask", HUE_TASK},
                                {"Other tasks", HUE_TASK},
                                {"When idle", HUE_TASK},
                                {"Next frame", HUE_RENDERING},
                                {"nextTick", HUE_MICROTASK},
                                {"Pending", HUE_TASK},
                                {"Poll", HUE_TASK},
                                {"Check", HUE_TASK},
                                {"Close", HUE_TASK},
                                {"Waiting", HUE_NEUTRAL}};
    for (size_t i = 0; i < LOOP_LANE_COUNT; i++) {
        state->lanes[i].title = looks[i].title;
        state->lanes[i].hue = looks[i].hue;
    }
    for (ll_queue queue = 0; queue < LL_QUEUE_COUNT; queue++) {
        loop_lane_name lane = shown_lane(state, queue);
        if (lane != LOOP_LANE_COUNT) {
            add_queue(state, &state->lanes[lane], &status->queues[queue]);
        }
    }
    if (status->engine_jobs && !state->ring.is_blurred) {
        add_card(&state->lanes[LANE_OF_MICROTASKS], 1, label_of("promise jobs"));
    }
    add_waiting(state, &status->waiting);
}

static void push(loop_state *state, loop_card card) {
    if (state->stack_count == LOOP_STACK_CARDS) {
        memmove(&state->stack[1], &state->stack[2], (LOOP_STACK_CARDS - 2) * sizeof card);
        state->stack_count--;
    }
    state->stack[state->stack_count++] = card;
}

// The user's functions that the one on top has called.
static void push_calls(loop_state *state, const ll_stack *stack) {
    if (stack) {
        push_calls(state, stack->caller);
        const loop_card *top = &state->stack[state->stack_count - 1];
        label name = function_label(stack->function);
        if (stack->function->kind == LL_CODE_OWN && strcmp(name.text, top->text.text) != 0) {
            push(state, (loop_card){(uintptr_t)stack, top->hue, name});
        }
    }
}

static void describe_stack(loop_state *state, ll_track *track, const ll_status *status) {
    for (size_t depth = 0; depth < status->depth; depth++) {
        const ll_span *span = &status->open[depth];
        // A checkpoint runs on an empty stack, and the rendering is no call.
        if (span->kind == LL_SPAN_MICROTASKS ||
            (depth == 1 && status->open[0].kind == LL_SPAN_RENDERING)) {
            state->stack_count = 0;
        }
        ll_span one = *span; // however many microtasks have run, only one is on the stack
        one.count = 1;
        push(state, (loop_card){key_of(span->name, span->start - span->waited), span_hue(span),
                                span_name(&one)});
    }
    // The stacks of a long task are sampled, and so a little behind.
    ll_time lag = state->ring.is_stuck ? state->busy / 10 : 0;
    ll_samples samples = ll_track_samples(
        track, (ll_range){state->now - lag, state->now + 1, state->now + 1, lag / 16});
    const ll_stack *latest = NULL;
    for (size_t i = 0; i < samples.count; i++) {
        latest = samples.items[i].stack ? samples.items[i].stack : latest;
    }
    if (state->stack_count > 0) {
        push_calls(state, latest);
    }
    free(samples.items);
}

void loop_describe(loop_state *state, ll_record *record, const ll_status *status, bool is_node,
                   loop_pace pace, lane_set shown) {
    *state = (loop_state){
        .now = status->now, .shown = shown, .busy = status->depth ? status->open[0].busy : 0};
    ring_state *ring = &state->ring;
    ll_track *track = ll_record_main_track(record);
    ring->is_node = is_node;
    ring->is_stuck = state->busy > LL_LONG_TASK;
    ring->is_blurred = status->phase != LL_PHASE_EXIT && is_too_fast(state, record, status, pace);
    describe_lanes(state, status);
    if (ring->is_blurred) {
        ring->is_stuck = false;
        describe_last_second(state, track);
        ring->frame_is_due |=
            status->queues[LL_QUEUE_RENDERING].count > 0 && state->busy > LL_LONG_TASK;
        return;
    }
    ring->place = exact_place(status, is_node);
    ring->is_asleep = status->depth == 0 && ring->place.station != STATION_OUTSIDE;
    bool renders = status->depth > 0 && status->open[0].kind == LL_SPAN_RENDERING;
    ring->frame_is_due = renders || status->queues[LL_QUEUE_RENDERING].count > 0;
    if (status->depth > 0) {
        const ll_span *inner = &status->open[status->depth - 1];
        ring->circles = inner->kind == LL_SPAN_MICROTASKS && inner->count > 8;
    }
    if (ring->circles) {
        loop_lane *lane = &state->lanes[LANE_OF_MICROTASKS];
        lane->traffic = lane->rate = label_of("refills as fast as it drains");
    }
    describe_stack(state, track, status);
    ll_gaps gaps = ll_record_gaps(record, (ll_range){state->now - 1, state->now, state->now, 0});
    if (gaps.count > 0 && gaps.items[gaps.count - 1].open) {
        const ll_gap *gap = &gaps.items[gaps.count - 1];
        state->compositor_goes_on = gap->frozen > gap->dropped;
        state->frames_missed = state->compositor_goes_on ? gap->frozen : gap->dropped;
        ring->frame_is_due = true;
    }
    free(gaps.items);
}
