#include "app/base/editor.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "render/draw/utf8.h"

// Past this, the oldest changes are forgotten.
enum { MOST_HISTORY_BYTES = 32 << 20 };

struct editor_change {
    size_t at;
    strbuf removed, inserted;
    size_t anchor_before, caret_before;
    size_t anchor_after, caret_after;
};

const char *editor_text(const editor *self) {
    return strbuf_text(&self->text);
}

editor_range editor_selection(const editor *self) {
    if (self->anchor < self->caret) {
        return (editor_range){self->anchor, self->caret};
    }
    return (editor_range){self->caret, self->anchor};
}

// ---- Places

static size_t line_start(const editor *self, size_t at) {
    while (at > 0 && self->text.data[at - 1] != '\n') {
        at--;
    }
    return at;
}

static size_t line_end(const editor *self, size_t at) {
    return at + strcspn(editor_text(self) + at, "\n");
}

static size_t indentation_end(const editor *self, size_t start) {
    return start + strspn(editor_text(self) + start, " \t");
}

// By what a reader takes for one character: a letter with its marks, or an emoji sequence.
static size_t next_place(const editor *self, size_t at) {
    if (at == self->text.length) {
        return at;
    }
    return at + utf8_grapheme_length(self->text.data + at, self->text.length - at);
}

static size_t previous_place(const editor *self, size_t at) {
    // Such characters can only be found going forwards, and an ASCII byte is a safe place to start.
    size_t place = at > 0 ? at - 1 : 0;
    while (place > 0 && !isascii(self->text.data[place])) {
        place--;
    }
    for (size_t next = 0; (next = next_place(self, place)) < at;) {
        place = next;
    }
    return place;
}

typedef enum { CLASS_SPACE, CLASS_WORD, CLASS_SIGN } character_class;

static character_class class_at(const editor *self, size_t at) {
    unsigned char byte = (unsigned char)editor_text(self)[at];
    if (!isascii(byte) || isalnum(byte) || byte == '_' || byte == '$') {
        return CLASS_WORD;
    }
    return isspace(byte) ? CLASS_SPACE : CLASS_SIGN;
}

static size_t skip_left(const editor *self, size_t at, character_class class) {
    while (at > 0 && class_at(self, at - 1) == class) {
        at--;
    }
    return at;
}

static size_t skip_right(const editor *self, size_t at, character_class class) {
    while (at < self->text.length && class_at(self, at) == class) {
        at++;
    }
    return at;
}

static size_t column_of(const editor *self, size_t at) {
    size_t column = 1;
    for (size_t place = line_start(self, at); place < at; place = next_place(self, place)) {
        column++;
    }
    return column;
}

static size_t place_in_line(const editor *self, size_t line, size_t column) {
    size_t at = line_start(self, line);
    for (size_t end = line_end(self, at); column > 1 && at < end; column--) {
        at = next_place(self, at);
    }
    return at;
}

size_t editor_place_of(const editor *self, size_t line, size_t column) {
    size_t at = 0;
    for (; line > 1 && line_end(self, at) < self->text.length; line--) {
        at = line_end(self, at) + 1;
    }
    return place_in_line(self, at, column);
}

static size_t destination(const editor *self, editor_motion motion) {
    size_t at = self->caret;
    size_t start = line_start(self, at);
    size_t end = line_end(self, at);
    switch (motion) {
    case MOTION_LEFT:
        return previous_place(self, at);
    case MOTION_RIGHT:
        return next_place(self, at);
    case MOTION_WORD_LEFT:
        at = skip_left(self, at, CLASS_SPACE);
        return at > 0 ? skip_left(self, at, class_at(self, at - 1)) : 0;
    case MOTION_WORD_RIGHT:
        at = skip_right(self, at, CLASS_SPACE);
        return skip_right(self, at, class_at(self, at));
    case MOTION_UP:
        return start > 0 ? place_in_line(self, start - 1, self->goal_column) : 0;
    case MOTION_DOWN:
        return end < self->text.length ? place_in_line(self, end + 1, self->goal_column) : end;
    case MOTION_LINE_START:
        return at == indentation_end(self, start) ? start : indentation_end(self, start);
    case MOTION_LINE_END:
        return end;
    case MOTION_TEXT_START:
        return 0;
    default:
        return self->text.length;
    }
}

static size_t nearest_place(const editor *self, size_t at) {
    return at < self->text.length ? utf8_character_start(self->text.data, at) : self->text.length;
}

void editor_select(editor *self, size_t anchor, size_t caret) {
    self->anchor = nearest_place(self, anchor);
    self->caret = nearest_place(self, caret);
    self->is_typing = false;
    self->goal_column = 0;
}

void editor_move(editor *self, editor_motion motion, bool selects) {
    bool is_vertical = motion == MOTION_UP || motion == MOTION_DOWN;
    if (is_vertical && self->goal_column == 0) {
        self->goal_column = column_of(self, self->caret);
    }
    size_t goal_column = self->goal_column;
    size_t to = destination(self, motion);
    bool drops_selection = !selects && self->anchor != self->caret;
    if (drops_selection && motion == MOTION_LEFT) {
        to = editor_selection(self).from;
    } else if (drops_selection && motion == MOTION_RIGHT) {
        to = editor_selection(self).to;
    }
    editor_select(self, selects ? self->anchor : to, to);
    self->goal_column = is_vertical ? goal_column : 0;
}

void editor_select_word(editor *self) {
    size_t at = self->caret;
    bool follows_word = at > 0 && class_at(self, at - 1) == CLASS_WORD;
    character_class class = follows_word ? CLASS_WORD : class_at(self, at);
    editor_select(self, skip_left(self, at, class), skip_right(self, at, class));
}

// Without the last newline. A selection that ends at the margin does not touch that line.
static editor_range selected_lines(const editor *self) {
    editor_range range = editor_selection(self);
    if (range.to > range.from && self->text.data[range.to - 1] == '\n') {
        range.to--;
    }
    return (editor_range){line_start(self, range.from), line_end(self, range.to)};
}

void editor_select_lines(editor *self) {
    editor_range lines = selected_lines(self);
    editor_select(self, lines.from, lines.to + 1);
}

// ---- The history

static size_t change_bytes(const editor_change *change) {
    return sizeof *change + change->removed.length + change->inserted.length;
}

static void forget_changes(editor *self, size_t first, size_t end) {
    for (editor_change *change = self->changes + first; first < end && change < self->changes + end;
         change++) {
        self->history_bytes -= change_bytes(change);
        strbuf_free(&change->removed);
        strbuf_free(&change->inserted);
    }
    if (first < end) {
        memmove(self->changes + first, self->changes + end,
                (self->change_count - end) * sizeof *self->changes);
        self->change_count -= end - first;
    }
}

static void splice(editor *self, size_t at, size_t length, const char *text) {
    assert(at + length <= self->text.length);
    strbuf_splice(&self->text, at, length, text);
    self->version++;
}

static editor_change *begin_change(editor *self, editor_range range) {
    forget_changes(self, self->applied, self->change_count);
    while (self->history_bytes > MOST_HISTORY_BYTES) {
        forget_changes(self, 0, self->change_count / 4 + 1);
    }
    self->changes = ll_reserve(self->changes, &self->change_capacity, self->change_count + 1,
                               sizeof *self->changes);
    editor_change *change = &self->changes[self->change_count++];
    self->applied = self->change_count;
    *change =
        (editor_change){range.from, .anchor_before = self->anchor, .caret_before = self->caret};
    strbuf_append(&change->removed, editor_text(self) + range.from, range.to - range.from);
    self->history_bytes += change_bytes(change);
    return change;
}

// Every change goes through here. `after` is the selection that it leaves, anchor first.
static bool replace(editor *self, editor_range range, const char *text, editor_range after) {
    size_t length = strlen(text);
    size_t removed = range.to - range.from;
    if (self->text.length - removed + length > EDITOR_MAX_BYTES) {
        return false;
    }
    if (removed == length && strncmp(editor_text(self) + range.from, text, length) == 0) {
        editor_select(self, after.from, after.to);
        return true;
    }
    bool joins = self->is_typing && removed == 0;
    editor_change *change = joins ? &self->changes[self->applied - 1] : begin_change(self, range);
    assert(change->at + change->inserted.length == range.from);
    strbuf_add(&change->inserted, text);
    self->history_bytes += length;
    splice(self, range.from, removed, text);
    editor_select(self, after.from, after.to);
    change->anchor_after = self->anchor;
    change->caret_after = self->caret;
    return true;
}

// Leaves the caret after the text.
static bool put(editor *self, editor_range range, const char *text) {
    size_t end = range.from + strlen(text);
    return replace(self, range, text, (editor_range){end, end});
}

bool editor_undo(editor *self) {
    if (self->applied == 0) {
        return false;
    }
    const editor_change *change = &self->changes[--self->applied];
    splice(self, change->at, change->inserted.length, strbuf_text(&change->removed));
    editor_select(self, change->anchor_before, change->caret_before);
    return true;
}

bool editor_redo(editor *self) {
    if (self->applied == self->change_count) {
        return false;
    }
    const editor_change *change = &self->changes[self->applied++];
    splice(self, change->at, change->removed.length, strbuf_text(&change->inserted));
    editor_select(self, change->anchor_after, change->caret_after);
    return true;
}

// ---- Changes

static bool append_plain(strbuf *plain, const char *text) {
    for (const char *at = text; *at && plain->length <= EDITOR_MAX_BYTES; at++) {
        if (*at != '\r') {
            strbuf_append(plain, at, 1);
        } else if (at[1] != '\n') {
            strbuf_add(plain, "\n");
        }
    }
    return plain->length <= EDITOR_MAX_BYTES && !text[utf8_valid_length(text)];
}

bool editor_init(editor *self, const char *text) {
    *self = (editor){0};
    bool is_good = append_plain(&self->text, text);
    if (!is_good) {
        strbuf_free(&self->text);
    }
    return is_good;
}

void editor_free(editor *self) {
    forget_changes(self, 0, self->change_count);
    assert(self->history_bytes == 0);
    free(self->changes);
    strbuf_free(&self->text);
    *self = (editor){0};
}

static bool put_plain(editor *self, const char *text) {
    strbuf plain = {0};
    bool done =
        append_plain(&plain, text) && put(self, editor_selection(self), strbuf_text(&plain));
    strbuf_free(&plain);
    return done;
}

bool editor_insert(editor *self, const char *text) {
    self->is_typing = false;
    return put_plain(self, text);
}

// One level, as the text's first indented line has it.
static const char *indentation_unit(const editor *self) {
    for (const char *at = editor_text(self); (at = strchr(at, '\n')); at++) {
        size_t spaces = strspn(at + 1, " ");
        if (at[1] == '\t') {
            return "\t";
        }
        if (spaces >= 2) {
            return spaces == 4 ? "    " : "  ";
        }
    }
    return "  ";
}

// Brackets in strings and comments count too, which seldom matters. Returns `at` if none is open.
static size_t find_opening_bracket(const editor *self, size_t at) {
    int depth = 1;
    for (size_t place = at; place-- > 0;) {
        depth += strchr(")]}", self->text.data[place]) != NULL;
        depth -= strchr("([{", self->text.data[place]) != NULL;
        if (depth == 0) {
            return place;
        }
    }
    return at;
}

static void append_indentation(strbuf *text, const editor *self, size_t at) {
    size_t start = line_start(self, at);
    size_t end = indentation_end(self, start);
    strbuf_append(text, editor_text(self) + start, (end < at ? end : at) - start);
}

bool editor_type(editor *self, const char *text) {
    editor_range range = editor_selection(self);
    size_t start = line_start(self, range.from);
    if (strlen(text) == 1 && strchr(")]}", *text) && range.from <= indentation_end(self, start)) {
        strbuf line = {0};
        append_indentation(&line, self, find_opening_bracket(self, range.from));
        strbuf_add(&line, text);
        self->is_typing = false;
        bool done = put(self, (editor_range){start, range.to}, line.data);
        strbuf_free(&line);
        return done;
    }
    if (*text == ' ' && range.from > 0 && self->text.data[range.from - 1] != ' ') {
        self->is_typing = false;
    }
    unsigned version = self->version;
    bool done = put_plain(self, text);
    self->is_typing = self->version != version;
    return done;
}

bool editor_break_line(editor *self) {
    editor_range range = editor_selection(self);
    const char *text = editor_text(self);
    strbuf lines = {0};
    strbuf_add(&lines, "\n");
    append_indentation(&lines, self, range.from);
    bool opens = range.from > 0 && strchr("([{", text[range.from - 1]);
    if (opens) {
        strbuf_add(&lines, indentation_unit(self));
    }
    size_t caret = range.from + lines.length;
    if (opens && text[range.to] && strchr(")]}", text[range.to])) {
        strbuf_add(&lines, "\n");
        append_indentation(&lines, self, range.from);
    }
    self->is_typing = false;
    bool done = replace(self, range, lines.data, (editor_range){caret, caret});
    strbuf_free(&lines);
    return done;
}

// What happens near the start of one line.
typedef struct {
    size_t offset, removed;
    const char *inserted;
} line_edit;

typedef line_edit line_editor(const char *line, const char *argument);

static size_t shift_place(size_t place, size_t line, line_edit edit) {
    size_t at = line + edit.offset;
    if (place <= at) {
        return place;
    }
    return (place < at + edit.removed ? at : place - edit.removed) + strlen(edit.inserted);
}

static bool edit_lines(editor *self, line_editor *edit_line, const char *argument) {
    editor_range range = selected_lines(self);
    editor_range after = {self->anchor, self->caret};
    strbuf lines = {0};
    for (size_t start = range.from; start <= range.to; start = line_end(self, start) + 1) {
        const char *line = editor_text(self) + start;
        size_t length = strcspn(line, "\n");
        line_edit edit = edit_line(line, argument);
        size_t new_start = range.from + lines.length;
        after.from = shift_place(after.from, new_start, edit);
        after.to = shift_place(after.to, new_start, edit);
        size_t rest = edit.offset + edit.removed;
        strbuf_append(&lines, line, edit.offset);
        strbuf_add(&lines, edit.inserted);
        strbuf_append(&lines, line + rest, length - rest + (start + length < range.to));
    }
    self->is_typing = false;
    bool done = replace(self, range, strbuf_text(&lines), after);
    strbuf_free(&lines);
    return done;
}

static bool is_blank(const char *line) {
    char first = line[strspn(line, " \t")];
    return first == '\n' || first == '\0';
}

static line_edit indent_line(const char *line, const char *unit) {
    return (line_edit){0, 0, is_blank(line) ? "" : unit};
}

static line_edit outdent_line(const char *line, const char *unit) {
    size_t most = *unit == '\t' ? 2 : strlen(unit);
    size_t spaces = strspn(line, " ");
    if (*line == '\t') {
        return (line_edit){0, 1, ""};
    }
    return (line_edit){0, spaces < most ? spaces : most, ""};
}

static line_edit comment_line(const char *line, const char *sign) {
    return (line_edit){strspn(line, " \t"), 0, is_blank(line) ? "" : sign};
}

static line_edit uncomment_line(const char *line, const char *sign) {
    size_t offset = strspn(line, " \t");
    size_t length = 0;
    while (sign[length] && line[offset + length] == sign[length]) {
        length++;
    }
    return (line_edit){offset, length, ""};
}

bool editor_indent(editor *self) {
    if (self->anchor == self->caret) {
        return editor_insert(self, indentation_unit(self));
    }
    return edit_lines(self, indent_line, indentation_unit(self));
}

bool editor_outdent(editor *self) {
    return edit_lines(self, outdent_line, indentation_unit(self));
}

bool editor_toggle_comment(editor *self) {
    editor_range range = selected_lines(self);
    bool are_comments = true;
    for (size_t start = range.from; start <= range.to; start = line_end(self, start) + 1) {
        const char *code = editor_text(self) + indentation_end(self, start);
        are_comments &= is_blank(code) || starts_with(code, "//");
    }
    return edit_lines(self, are_comments ? uncomment_line : comment_line, "// ");
}

void editor_delete(editor *self, editor_motion motion) {
    editor_range range = editor_selection(self);
    if (range.from == range.to) {
        size_t to = destination(self, motion);
        range = to < range.from ? (editor_range){to, range.to} : (editor_range){range.from, to};
    }
    self->is_typing = false;
    put(self, range, "");
}
