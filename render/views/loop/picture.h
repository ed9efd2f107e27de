// The loop as a picture for the back row: the ring, the queues that feed it, and the call stack.
#pragma once

#include "render/views/loop/ring.h"

enum { LOOP_MOVING_CARDS = LOOP_LANE_COUNT * LOOP_LANE_CARDS + LOOP_STACK_CARDS };

typedef struct {
    uint64_t key;
    rect box;
} moving_card;

// Where things were in the last picture. Zero it to start.
typedef struct {
    ring_motion ring;
    moving_card cards[LOOP_MOVING_CARDS];
    size_t card_count;
} loop_motion;

typedef struct {
    const loop_state *state;
    ll_record *record;
    bool has_queues; // a real engine cannot tell them
    float seconds;   // since the last picture; 0 puts everything in its place at once
    loop_motion *motion;
    label pace; // unless time runs as usual
    bool takes_clicks;
} loop_picture;

// Scaled to fit the area.
void paint_loop_picture(painter *p, rect area, const loop_picture *picture);
