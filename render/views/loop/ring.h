// The loop as a track that a marker travels clockwise. A browser's is a circle, with a longer way
// round through the rendering that opens when a frame is due; Node's is a circle of its phases.
// Microtasks are small loops off the track, which the marker must finish before it goes on.
#pragma once

#include "render/views/loop/state.h"
#include "render/views/widgets/paint.h"

typedef struct {
    point center; // of the circle
    float radius;
    float stretch;   // how much further right the way through the rendering runs
    float text_size; // 0 for no names
} ring_shape;

// A place on the track. From 0 at the bottom, `along` reaches 1 at the top and 2 after a whole lap.
typedef struct {
    float along;
    bool takes_long_way;
    float curl; // how far it is round the small loop there, in turns
} ring_marker;

// A marker that follows the loop from one picture to the next. Zero it to start.
typedef struct {
    bool has_started;
    loop_place place;
    ring_marker now;
    float goal, curl_goal;
    float seconds_elsewhere; // for which a blurred loop has spent most of its time at another place
    bool long_way_ahead;     // on the lap of `goal`
} ring_motion;

// With no time elapsed, as for a still picture, it is at its place at once.
ring_marker ring_follow(ring_motion *motion, const ring_state *state, float seconds);
bool ring_has_arrived(const ring_motion *motion);
// On its way from one place to the next, with `glide` from 0 to 1.
ring_marker ring_between(loop_place from, loop_place to, float glide);

// The middle of a station, moved that far outwards.
point ring_station_point(const ring_shape *shape, loop_station station, float outwards);
// Where a station's name stands.
rect ring_label_box(const painter *p, const ring_shape *shape, loop_station station);
float ring_band(const ring_shape *shape);

void paint_ring(painter *p, const ring_shape *shape, const ring_state *state, ring_marker marker);
// As large as fits the area, with its names if there is room for them.
void paint_compact_ring(painter *p, rect area, const ring_state *state, ring_marker marker);
// An arrowhead that points along `direction`, which has length 1.
void paint_chevron(painter *p, point tip, point direction, float size, color color);
