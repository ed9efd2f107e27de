// A script's source, with the line that is running.
#pragma once

#include "render/views/widgets/code.h"
#include "render/views/widgets/line_ranges.h"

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
    uint32_t columns;    // of the longest line
    size_t lines_before; // if it is an excerpt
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

enum { SOURCE_MOST_ROWS = 96, SOURCE_ROW_BYTES = 512 };

typedef struct {
    rect area;
    uint32_t start, length; // in the whole text
    bool ends_line;
    char text[SOURCE_ROW_BYTES]; // cut short if need be
} source_row;

// A painter that has one notes in it where source is painted, so that it can be clicked, and paints
// highlights, or an edit in the source's place, whichever view asks.
typedef struct source_panel {
    const line_ranges *highlights; // the other lines are dimmed; may be NULL
    const indexed_source *edited;  // or NULL
    bool keeps_marks;              // since it is the same text
    bool follows_caret;
    size_t caret;
    float most_size; // so that the text does not grow while it is typed; 0 for any

    rect area;
    float size;
    size_t first_line; // from 0; an edit is scrolled by setting it
    source_row rows[SOURCE_MOST_ROWS];
    size_t row_count;
} source_panel;

// The text is as large as lets all of it fit. If none does, it is scrolled to the focus.
void paint_source(painter *p, rect area, const indexed_source *source, const source_look *look);
