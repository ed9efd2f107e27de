// `looplab run`: drives a session to its end with no window, and writes its outputs.
#pragma once

#include "app/cli/options.h"
#include "app/session/session.h"

void run_headless(const options *options, session *session);
// If a video is wanted of a window's session, which has ended: plays its log again, for the camera.
void run_film_again(const options *options, session *live);
