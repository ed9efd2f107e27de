#include "app/cli/frame_queue.h"

#include <stdlib.h>

#include "loop/memory.h"

// Each may hold a picture of the page: some 2 MB at 1280x720.
enum { MOST_WAITING = 360 };

draw_list *frame_queue_add(frame_queue *queue, size_t repeats) {
    LL_PUSH(queue, (queued_frame){.repeats = repeats});
    return &queue->items[queue->count - 1].list;
}

bool frame_queue_encode(frame_queue *queue, video *video, bool may_wait) {
    bool is_good = true;
    while (is_good && queue->count - queue->first > (may_wait ? MOST_WAITING : 0)) {
        queued_frame *frame = &queue->items[queue->first++];
        for (size_t i = 0; i < frame->repeats && is_good; i++) {
            is_good = video_add(video, &frame->list);
        }
        draw_list_free(&frame->list);
    }
    if (queue->first == queue->count) {
        queue->first = queue->count = 0;
    }
    return is_good;
}

void frame_queue_free(frame_queue *queue) {
    for (size_t i = queue->first; i < queue->count; i++) {
        draw_list_free(&queue->items[i].list);
    }
    free(queue->items);
}
