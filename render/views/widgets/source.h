// A script's source, with the line that is running.
#pragma once

#include "render/views/widgets/code.h"

typedef struct {
    uint32_t start, length;
    uint32_t columns;
} source_line;

// It borrows the text.
typedef struct {
    const char *text;
    uint8_t *kinds; // see syntax_highlight()
    source_line *lines;
    size_t count;
    uint32_t columns; // of the longest line
} indexed_source;

indexed_source source_index(const char *text);
void source_free(indexed_source *source);
// About what all of it takes at that width, at a size that reads well.
float source_height(const indexed_source *source, float width);

// Lines count from 1, and 0 is none.
typedef struct {
    uint32_t line;
    hue hue;
    enum { MARK_RUNNING, MARK_CALLER, MARK_QUEUED } kind;
} source_mark;

typedef struct {
    uint32_t focus;
    int scroll;
    const source_mark *marks;
    size_t mark_count;
} source_look;

// The text is as large as lets all of it fit. If none does, it is scrolled to the focus.
void paint_source(painter *p, rect area, const indexed_source *source, const source_look *look);
