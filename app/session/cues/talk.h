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

// Whether the stop began with `wait`, and so goes on with the one before.
bool talk_continues(const talk *talk, size_t stop);
// The stop that it is, or that it continues.
size_t talk_head(const talk *talk, size_t stop);
// The argument of its first line with that action, or NULL.
const char *talk_line(const talk *talk, size_t stop, const char *action);
// Its name, or else the first words that it shows; may be empty.
const char *talk_stop_name(const talk *talk, size_t stop);
// By the name of a stop or a chapter, or some words of a chapter's; `count` if there is none.
size_t talk_find(const talk *talk, const char *name);

// Writes cues as a file that talk_load() reads back. If it lies `elsewhere` than in the working
// folder, scripts are named by their whole paths.
void talk_write(FILE *file, const cue_list *cues, bool elsewhere);
