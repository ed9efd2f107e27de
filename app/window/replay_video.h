// A window's --video: when it has closed, its log is played again on the virtual clock and
// recorded.
#pragma once

#include "app/cli/options.h"
#include "app/session/session.h"

// Before the window opens. Returns why there could be no video, for the caller to free, or NULL.
char *replay_video_check(const options *options, const session_setup *setup);

// The log names scripts and does not hold them. So the video ends at `first_text_at`, when code
// came that was in no file, and shows files as they are now. It says so where that matters.
void replay_video_write(const options *options, session *live, ll_time first_text_at,
                        bool was_reloaded);
