// Makes an MP4, WebM or GIF, by the name's extension, from one display list for each frame.
// Errors are as in output.h.
#pragma once

#include "render/backend/canvas.h"

typedef struct video video;

typedef struct {
    const char *path;
    pixel_size size;  // an odd side grows by a pixel in MP4 and WebM
    double fps;       // a GIF shows at most 50, so it keeps every second frame of 60
    uint64_t frames;  // how many to expect, for the progress bar; 0 if that is not known
    bool transparent; // the lists' background is; only WebM can keep that
} video_options;

// What is wrong with the request itself, whatever the machine.
char *video_check_format(const char *path, bool transparent, pixel_size size);

// Encodes one frame and throws it away, for a video that will be made only after a long talk.
char *video_check_encoder(const video_options *options, fonts *fonts);

// Checks the options and starts ffmpeg, so call it before any work is done. Sets `*opened` only on
// success. The fonts must outlive the video.
char *video_open(video **opened, const video_options *options, fonts *fonts);

// False once it has failed: video_finish() then says why.
bool video_add(video *video, const draw_list *list);

// Each frees the video. Discarding NULL does nothing.
char *video_finish(video *video);
void video_discard(video *video);
