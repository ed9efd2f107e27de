// One run of ffmpeg. No shell is involved and it is never told a file's name: it gets open files,
// which its arguments call FFMPEG_FILE_0 and so on.
#pragma once

#include <stdio.h>

#include "app/base/process.h"

#define FFMPEG_FILE_0 "/dev/fd/3"
#define FFMPEG_FILE_1 "/dev/fd/4"
#define FFMPEG_FILE_2 "/dev/fd/1"
enum { FFMPEG_FILES = 3 };

// Zero it to start.
typedef struct {
    process *process; // NULL when none runs
    int input;        // a pipe to its standard input
    FILE *messages;
} ffmpeg;

// Each returns NULL, or the reason for a failure, which the caller frees.

// `arguments` are separated by spaces. Files that are not needed are NULL.
char *ffmpeg_start(ffmpeg *run, const char *arguments, FILE *const files[FFMPEG_FILES]);
// Ends its input and waits for it.
char *ffmpeg_finish(ffmpeg *run);

// Does nothing if none runs.
void ffmpeg_kill(ffmpeg *run);
