// The compositor's timekeeping: vsync, and the verdict on each refresh interval.
// It rings as the clock's alarm, and only while the page wants frames, so an idle page costs
// nothing.
#pragma once

#include "loop/loop.h"

typedef struct ll_display ll_display;

// Called at each vsync with its verdict, on the thread that rings the alarm.
typedef void ll_vsync_hook(void *context, ll_time vsync, ll_frame_outcome outcome);

// For a loop with the browser's policy, before it starts. The hook may be NULL.
ll_display *ll_display_create(ll_loop *loop, double hz, ll_vsync_hook *hook, void *context);
// After the loop's thread has ended, and before the loop is destroyed.
void ll_display_destroy(ll_display *display);

// Any thread. The first vsync at or after that time.
ll_time ll_display_next_vsync(ll_display *display, ll_time time);
// Any thread. A real screen refreshed at that time: if one of the page's vsyncs lies within
// `tolerance`, they all shift so that it falls there.
void ll_display_align(ll_display *display, ll_time refresh, ll_time tolerance);
