// What a talk has beside the views: slides, myths, the overview, and the speaker's notes.
#pragma once

#include "render/views/widgets/paint.h"

enum { SLIDE_LINES = 8, SLIDE_LINE_BYTES = 241 };

// A line that starts with "- " is a bullet, and one between backticks is code.
typedef struct {
    char title[SLIDE_LINE_BYTES];
    char lines[SLIDE_LINES][SLIDE_LINE_BYTES];
    size_t line_count;
} slide_text;

// The picture may be NULL.
void paint_slide(painter *p, rect area, const slide_text *text, bitmap *picture);
// In the place of a caption. Either may be empty.
void paint_myth(painter *p, rect area, const char *myth, const char *fact, const char *place);

typedef struct {
    const char *chapter; // that begins here, or NULL
    const char *name;
    size_t number;
} overview_entry;

typedef struct {
    const overview_entry *entries;
    size_t count;
    size_t present, chosen;
} overview;

// Returns the entry that the pointer is on, or `count`.
size_t paint_overview(painter *p, rect area, const overview *overview);

typedef struct {
    label place;   // "7 / 31 · Jank and its cures"
    label elapsed; // "12:04"
    label clock;   // the time of day
    const char *name;
    const char *const *notes; // paragraphs
    size_t note_count;
    const char *next_title; // "Next stop", "Next click"; NULL at the end
    const char *next;
} speaker_notes;

void paint_notes(painter *p, rect area, const speaker_notes *notes);
