// Takes a session's pictures and words into a handout, as `run` goes through it.
#pragma once

#include "app/export/handout/handout.h"
#include "app/session/session.h"

// Zero it for none.
typedef struct {
    handout *handout;
    session *session;
    draw_list list;
    ll_time shown, next_frame; // as a viewer of the stop counts time, also in slow motion
} handout_maker;

void handout_maker_open(handout_maker *self, session *session);
// Before a stop's time passes.
void handout_maker_enter_stop(handout_maker *self);
// Whether the present moment is worth a frame of motion.
bool handout_maker_films(const handout_maker *self);
// The screen has been refreshed, that long after the last time.
void handout_maker_add_frame(handout_maker *self, ll_time elapsed);
// After it: the stop's last picture, and one for each press of the clicker that its view keeps.
void handout_maker_finish_stop(handout_maker *self);
// Saves it, unless `path` is NULL, and frees it. Returns an error as output.h does.
char *handout_maker_close(handout_maker *self, const char *path);
