// The frames of a video on their way to the encoder. While a real engine runs they wait, as display
// lists, since encoding would take the processor from what is being measured.
#pragma once

#include "app/export/video.h"

typedef struct {
    draw_list list;
    size_t repeats;
} queued_frame;

// Zero it to start.
typedef struct {
    queued_frame *items;
    size_t first, count, capacity; // those before `first` have been encoded
} frame_queue;

// Gives the list to draw the frame in.
draw_list *frame_queue_add(frame_queue *queue, size_t repeats);
// Encodes all that wait, or if they `may_wait`, those past a bound. False if the video has failed.
bool frame_queue_encode(frame_queue *queue, video *video, bool may_wait);
void frame_queue_free(frame_queue *queue);
