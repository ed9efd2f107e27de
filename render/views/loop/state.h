// What a picture of the loop shows: where the loop is, where its time goes, and what waits. All of
// it comes from the record and the loop's status.
#pragma once

#include "loop/record.h"
#include "loop/status.h"
#include "render/draw/theme.h"
#include "render/views/widgets/label.h"

// At full speed, whatever lasts less than this would only flicker.
#define LOOP_NOTICEABLE (120 * LL_MS)

// In the order in which the loop passes them.
typedef enum {
    STATION_SLEEP,
    STATION_TASK,
    STATION_MICROTASKS,
    STATION_FRAME_CALLBACKS,
    STATION_STYLE,
    STATION_LAYOUT,
    STATION_PAINT,
    // Node's.
    STATION_OUTSIDE, // its main script, and its exit
    STATION_TIMERS,
    STATION_PENDING,
    STATION_POLL,
    STATION_CHECK,
    STATION_CLOSE,
    STATION_COUNT,
} loop_station;

typedef struct {
    loop_station station;
    bool in_checkpoint; // in the microtasks that follow one of the station's callbacks
    int64_t turn;       // differs from one task to the next
} loop_place;

// All that the ring needs.
typedef struct {
    bool is_node;
    loop_place place;
    bool is_asleep;
    bool frame_is_due;
    bool is_stuck; // in a long task
    bool circles;  // in microtasks that keep queueing more
    // It runs too fast to follow, so `place` is where most of its time goes.
    bool is_blurred;
    float shares[STATION_COUNT]; // of the last second, from 0 to 1, if it is blurred
} ring_state;

typedef enum {
    LANE_OF_MICROTASKS,
    LANE_OF_INPUT,
    LANE_OF_TIMERS,
    LANE_OF_MESSAGES,
    LANE_OF_POSTED_TASKS,
    LANE_OF_OTHER_TASKS,
    LANE_OF_IDLE_CALLBACKS,
    LANE_OF_FRAME_CALLBACKS,
    // Node has these, and those of microtasks and timers.
    LANE_OF_TICKS,
    LANE_OF_PENDING,
    LANE_OF_POLL,
    LANE_OF_CHECK,
    LANE_OF_CLOSE,
    LANE_OF_WAITING, // for their time, in no queue yet
    LOOP_LANE_COUNT,
} loop_lane_name;

// The lanes that a picture has. A browser's tasks from any other count under "Other tasks".
typedef unsigned lane_set;

static inline lane_set lane_bit(loop_lane_name lane) {
    return 1U << lane;
}

enum {
    ALL_LANES = (1 << LOOP_LANE_COUNT) - 1,
    USUAL_LANES = ALL_LANES & ~(1 << LANE_OF_MESSAGES | 1 << LANE_OF_POSTED_TASKS |
                                1 << LANE_OF_IDLE_CALLBACKS),
};

typedef struct {
    uint64_t key; // the same for a job while it waits, is queued and runs
    hue hue;
    label text;
} loop_card;

enum { LOOP_LANE_CARDS = 6, LOOP_STACK_CARDS = 4 };

typedef struct {
    const char *title;
    hue hue;
    size_t count, listed;
    loop_card cards[LOOP_LANE_CARDS]; // the next to run is the first
    label traffic, rate; // "tick, 60 a second" and its end, in place of cards that would flicker
} loop_lane;

typedef struct {
    ring_state ring;
    ll_time now;
    lane_set shown;
    loop_lane lanes[LOOP_LANE_COUNT];
    loop_card stack[LOOP_STACK_CARDS]; // from the bottom; of a deeper one, the middle is left out
    size_t stack_count;
    ll_time busy;            // how long the running task has lasted
    uint64_t frames_missed;  // in the present freeze
    bool compositor_goes_on; // so they count as frozen, and not as dropped
    uint64_t turns;          // in the last second, if it is blurred
    float asleep;            // the share of that second
} loop_state;

typedef enum {
    LOOP_EXACT,   // paused, or in slow motion
    LOOP_STILL,   // one picture of a loop at full speed
    LOOP_RUNNING, // one of many
} loop_pace;

void loop_describe(loop_state *state, ll_record *record, const ll_status *status, bool is_node,
                   loop_pace pace, lane_set shown);

loop_station loop_station_of_phase(ll_phase phase);
