// Text that is being edited: its caret and selection, and the history of changes. Places are byte
// offsets, always between characters. The text is UTF-8 with plain newlines.
#pragma once

#include "app/base/strbuf.h"

enum { EDITOR_MAX_BYTES = 1 << 20 };

typedef struct editor_change editor_change;

// Read its fields, and change them only by the functions below.
typedef struct {
    strbuf text;
    size_t caret, anchor; // the selection is between them
    unsigned version;     // changes whenever the text does

    editor_change *changes; // those before `applied` can be undone, and the rest redone
    size_t change_count, change_capacity, applied;
    size_t history_bytes;
    bool is_typing;     // so the next character joins the last change
    size_t goal_column; // from 1, while the caret moves up and down; else 0
} editor;

typedef enum {
    MOTION_LEFT,
    MOTION_RIGHT,
    MOTION_WORD_LEFT,
    MOTION_WORD_RIGHT,
    MOTION_UP,
    MOTION_DOWN,
    MOTION_LINE_START, // the end of the indentation, and from there the margin
    MOTION_LINE_END,
    MOTION_TEXT_START,
    MOTION_TEXT_END,
    MOTION_COUNT,
} editor_motion;

typedef struct {
    size_t from, to;
} editor_range;

// False, with an empty editor, if editor_insert() would refuse the text. Free it either way.
bool editor_init(editor *self, const char *text);
void editor_free(editor *self);
const char *editor_text(const editor *self);
editor_range editor_selection(const editor *self);

// Both count from 1, and stop at the end of what there is.
size_t editor_place_of(const editor *self, size_t line, size_t column);

void editor_move(editor *self, editor_motion motion, bool selects);
// A place inside a character, or past the end, is taken for the one before it.
void editor_select(editor *self, size_t anchor, size_t caret);
void editor_select_word(editor *self);
// All of each line that the selection touches.
void editor_select_lines(editor *self);

// Each of these is one step to undo, but for typing, which goes by words. One that would take the
// text past its limit, or is given what is not UTF-8, does nothing and returns false.

// In the selection's place. Any kind of line end becomes a newline.
bool editor_insert(editor *self, const char *text);
// The same for a key. A closing bracket that starts a line goes under the line that opened it.
bool editor_type(editor *self, const char *text);
// The new line is indented as this one is, or further after an opening bracket.
bool editor_break_line(editor *self);
// At the caret, or each of the selected lines.
bool editor_indent(editor *self);
bool editor_outdent(editor *self);
bool editor_toggle_comment(editor *self);
// The selection, or else from the caret to where the motion leads.
void editor_delete(editor *self, editor_motion motion);

// False if there is nothing to undo or redo.
bool editor_undo(editor *self);
bool editor_redo(editor *self);
