// Cue files: a talk as plain text. docs/talks.md has the format.
#pragma once

#include <stdio.h>

#include "app/session/cues/cue.h"

// Each stop's times count from when it is reached. Zero it for no talk.
typedef struct talk {
    char *name; // of its file
    cue_list *stops;
    size_t count, capacity;
} talk;

// Errors start with FILE:LINE:COLUMN, and the caller frees them. Scripts are found relative to the
// cue file.
char *talk_load(talk *talk, const char *path);
// The same for text in memory, which it changes. Scripts are looked for in `folder`.
char *talk_parse(talk *talk, const char *name, const char *folder, char *text);
void talk_free(talk *talk);

// Writes cues as a file that talk_load() reads back. If it lies `elsewhere` than in the working
// folder, scripts are named by their whole paths.
void talk_write(FILE *file, const cue_list *cues, bool elsewhere);
