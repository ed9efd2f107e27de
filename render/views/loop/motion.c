// How the marker gets from one place to the next: forwards, and never more than a lap behind.
#include "render/views/loop/stations.h"

// The marker covers all but a third of what is left in this time.
#define EASING_SECONDS 0.1F
#define SETTLING_SECONDS 0.4F
#define CIRCLING_TURNS_A_SECOND 1.3F

static bool curls(loop_place place) {
    return place.in_checkpoint || place.station == STATION_MICROTASKS;
}

static bool is_on_long_way(loop_place place) {
    return place.station >= STATION_FRAME_CALLBACKS && place.station <= STATION_PAINT;
}

static float distance(loop_place from, loop_place to) {
    float ahead = station_middle(to.station) - station_middle(from.station);
    bool is_same_turn = from.turn == to.turn && from.turn != 0;
    if (is_same_turn) { // as when a resize observer makes layout run again
        return ahead;
    }
    // Node's phases run many callbacks; a browser goes round for each task.
    bool goes_round = to.station == STATION_TASK && to.turn != 0;
    return ahead < 0 || (ahead == 0 && goes_round) ? ahead + 2 : ahead;
}

static ring_marker at_rest(loop_place place) {
    return (ring_marker){station_middle(place.station), is_on_long_way(place),
                         curls(place) ? 0.5F : 0};
}

static void aim(ring_motion *motion, loop_place to) {
    loop_place from = motion->place;
    bool moves = from.station != to.station || from.turn != to.turn;
    if (moves) {
        float lap = floorf(motion->goal / 2);
        motion->goal += distance(from, to);
        motion->long_way_ahead = is_on_long_way(to);
        if (floorf(motion->goal / 2) == floorf(motion->now.along / 2) && is_on_long_way(to)) {
            motion->now.takes_long_way = true;
        }
        if (lap >= 1 && floorf(motion->goal / 2) > lap) { // it would be two laps behind
            motion->goal -= 2;
        }
    }
    if (curls(from) && (moves || !curls(to))) {
        motion->curl_goal = ceilf(motion->now.curl);
    }
    motion->place = to;
}

static void ease(ring_motion *motion, const ring_state *state, float seconds) {
    ring_marker *now = &motion->now;
    // A freeze may be over before the marker would get there.
    float share = 1 - expf(-seconds / (state->is_stuck ? EASING_SECONDS / 3 : EASING_SECONDS));
    bool has_arrived = fabsf(motion->goal - now->along) < 0.02F;
    if (has_arrived && curls(motion->place) && state->circles) {
        motion->curl_goal = now->curl += CIRCLING_TURNS_A_SECOND * seconds;
    } else if (has_arrived && curls(motion->place)) {
        motion->curl_goal = floorf(now->curl + 0.02F) + 0.5F;
    }
    now->curl += (motion->curl_goal - now->curl) * fminf(1, 2 * share);
    // It leaves a small loop before it goes on.
    if (has_arrived || motion->curl_goal - now->curl < 0.05F) {
        now->along += (motion->goal - now->along) * share;
    }
    if (now->along >= 2) {
        now->along -= 2;
        motion->goal -= 2;
        now->takes_long_way = motion->long_way_ahead;
    }
    float turns = floorf(now->curl);
    now->curl -= turns;
    motion->curl_goal -= turns;
}

ring_marker ring_follow(ring_motion *motion, const ring_state *state, float seconds) {
    bool has_other_rules = (motion->place.station >= STATION_OUTSIDE) != state->is_node;
    if (!motion->has_started || seconds <= 0 || has_other_rules) {
        ring_marker marker = at_rest(state->place);
        *motion =
            (ring_motion){true,         state->place, marker,
                          marker.along, marker.curl,  .long_way_ahead = marker.takes_long_way};
        return marker;
    }
    // Two stations with nearly equal shares must not send it to and fro.
    bool may_waver = state->is_blurred && motion->place.turn == 0 &&
                     state->place.station != motion->place.station;
    motion->seconds_elsewhere = may_waver ? motion->seconds_elsewhere + seconds : 0;
    if (!may_waver || motion->seconds_elsewhere > SETTLING_SECONDS) {
        aim(motion, state->place);
    }
    ease(motion, state, seconds);
    return motion->now;
}

bool ring_has_arrived(const ring_motion *motion) {
    return fabsf(motion->goal - motion->now.along) + fabsf(motion->curl_goal - motion->now.curl) <
           0.002F;
}

// The first quarter is for leaving a small loop, and the last for entering one.
ring_marker ring_between(loop_place from, loop_place to, float glide) {
    bool stays = from.station == to.station && from.turn == to.turn;
    if (glide >= 1 || (stays && curls(from) == curls(to))) {
        return at_rest(to);
    }
    float leaving = curls(from) ? 0.25F : 0;
    float entering = curls(to) ? 0.75F : 1;
    float way = clamp((glide - leaving) / (entering - leaving), 0, 1);
    float along = station_middle(from.station) + (stays ? 0 : distance(from, to)) * way;
    ring_marker marker = {fmodf(along, 2), is_on_long_way(from) || is_on_long_way(to), 0};
    if (glide < leaving) {
        marker.curl = 0.5F + 0.5F * glide / leaving;
    } else if (glide > entering) {
        marker.curl = 0.5F * (glide - entering) / (1 - entering);
    }
    return marker;
}
