// Keys and the mouse, in the editor and the menu.
#include <string.h>

#include "app/base/input.h"
#include "app/session/editing_state.h"
#include "app/session/internal.h"
#include "loop/memory.h"

enum { COMMAND = MODIFIER_CONTROL | MODIFIER_META };
#ifdef __APPLE__
enum { BY_WORD = MODIFIER_ALT };
#else
enum { BY_WORD = MODIFIER_CONTROL };
#endif

// Shift with any of them selects.
static const struct {
    const char *key;
    unsigned modifiers;
    editor_motion motion;
    bool deletes;
} motions[] = {
    {"ArrowLeft", 0, MOTION_LEFT},
    {"ArrowRight", 0, MOTION_RIGHT},
    {"ArrowUp", 0, MOTION_UP},
    {"ArrowDown", 0, MOTION_DOWN},
    {"Home", 0, MOTION_LINE_START},
    {"End", 0, MOTION_LINE_END},
    {"ArrowLeft", BY_WORD, MOTION_WORD_LEFT},
    {"ArrowRight", BY_WORD, MOTION_WORD_RIGHT},
    {"Home", MODIFIER_CONTROL, MOTION_TEXT_START},
    {"End", MODIFIER_CONTROL, MOTION_TEXT_END},
    {"ArrowLeft", MODIFIER_META, MOTION_LINE_START},
    {"ArrowRight", MODIFIER_META, MOTION_LINE_END},
    {"ArrowUp", MODIFIER_META, MOTION_TEXT_START},
    {"ArrowDown", MODIFIER_META, MOTION_TEXT_END},
    {"Backspace", 0, MOTION_LEFT, true},
    {"Delete", 0, MOTION_RIGHT, true},
    {"Backspace", BY_WORD, MOTION_WORD_LEFT, true},
    {"Delete", BY_WORD, MOTION_WORD_RIGHT, true},
};

// NULL unless it has the focus.
static editor *focused_editor(session *session) {
    editing *self = editing_follow(session);
    return self->has_focus && !self->menu ? &self->shown->editor : NULL;
}

static bool is_covered(const session *session) {
    bool shows_overview = session->stops.shows_overview && !session->editing->menu;
    return session->window.blank || session->window.shows_help || shows_overview;
}

bool editing_has_keys(session *session) {
    return !is_covered(session) && (focused_editor(session) || session->editing->menu);
}

bool editing_lends_clicker_keys(session *session) {
    bool has_next = session_stop_count(session) > 1 || session->settings.view->show_slide;
    return has_next && focused_editor(session) && session->editing->has_just_run &&
           !session->open.error;
}

static void after_change(session *session, bool fitted) {
    editing *self = session->editing;
    self->has_just_run = false;
    self->panel.follows_caret = true;
    if (self->shown->editor.version != self->tried_version) {
        opening_set_error(session, NULL);
    }
    if (!fitted) {
        session_complain(session, "a script that is edited here must be UTF-8, and at most %d MB",
                         EDITOR_MAX_BYTES >> 20);
    }
}

static bool key_in_menu(session *session, const char *name) {
    enum { PAGE = 10 };
    editing *self = session->editing;
    int by_row = (strcmp(name, "ArrowDown") == 0) - (strcmp(name, "ArrowUp") == 0);
    int by_page = (strcmp(name, "ArrowRight") == 0) - (strcmp(name, "ArrowLeft") == 0);
    if (by_row || by_page) {
        open_menu_move(self->menu, by_row + PAGE * by_page);
    } else if (strcmp(name, "Backspace") == 0) {
        open_menu_type(self->menu, "");
    } else if (strcmp(name, "Enter") == 0) {
        editing_choose(session, self->menu->chosen);
    } else if (strcmp(name, "Escape") == 0) {
        editing_close_menu(self);
    } else {
        return false;
    }
    return true;
}

static bool key_moves(editor *editor, const char *name, unsigned modifiers) {
    for (size_t i = 0; i < LL_COUNT(motions); i++) {
        if (strcmp(name, motions[i].key) != 0 ||
            (modifiers & ~(unsigned)MODIFIER_SHIFT) != motions[i].modifiers) {
            continue;
        }
        if (motions[i].deletes) {
            editor_delete(editor, motions[i].motion);
        } else {
            editor_move(editor, motions[i].motion, modifiers & MODIFIER_SHIFT);
        }
        return true;
    }
    return false;
}

static bool key_in_editor(editor *editor, const char *name, unsigned modifiers, bool *fitted) {
    bool shifted = modifiers & MODIFIER_SHIFT;
    bool is_plain = !(modifiers & (COMMAND | MODIFIER_ALT));
    int letter = modifiers & COMMAND && !name[1] ? name[0] : 0;
    if (is_plain && strcmp(name, "Enter") == 0) {
        *fitted = editor_break_line(editor);
    } else if (is_plain && strcmp(name, "Tab") == 0) {
        *fitted = shifted ? editor_outdent(editor) : editor_indent(editor);
    } else if (letter == 'a') {
        editor_select(editor, 0, editor->text.length);
    } else if (letter == 'y' || (letter == 'z' && shifted)) {
        editor_redo(editor);
    } else if (letter == 'z') {
        editor_undo(editor);
    } else if (letter == '/') {
        *fitted = editor_toggle_comment(editor);
    } else {
        return key_moves(editor, name, modifiers);
    }
    return true;
}

bool editing_key(session *session, const char *name, unsigned modifiers) {
    editing *self = editing_follow(session);
    if (is_covered(session)) {
        return false;
    }
    if (self->menu) {
        return key_in_menu(session, name);
    }
    // The input method has the keys until it commits.
    if (*self->composing.text) {
        return name[1] != '\0';
    }
    // It stops the page as well, which may be running the endless loop that was just typed.
    if (strcmp(name, "Escape") == 0) {
        if (!self->has_focus && self->is_beside_view) {
            editing_hide(session);
        }
        self->has_focus = false;
        return false;
    }
    bool fitted = true;
    if (!self->has_focus || !key_in_editor(&self->shown->editor, name, modifiers, &fitted)) {
        return false;
    }
    after_change(session, fitted);
    return true;
}

void editing_type(session *session, const char *text) {
    editor *editor = focused_editor(session);
    session->editing->composing = (label){""};
    if (editor) {
        after_change(session, editor_type(editor, text));
    } else if (session->editing->menu && *text) {
        open_menu_type(session->editing->menu, text);
    }
}

void editing_compose(session *session, const char *text) {
    editing *self = session->editing;
    self->composing = label_of("%s", focused_editor(session) ? text : "");
    if (*self->composing.text) {
        self->has_just_run = false;
        self->panel.follows_caret = true;
    }
}

void editing_paste(session *session, const char *text) {
    editor *editor = focused_editor(session);
    if (editor) {
        after_change(session, editor_insert(editor, text));
    }
}

char *editing_copy(session *session, bool cuts) {
    editor *editor = focused_editor(session);
    if (!editor) {
        return NULL;
    }
    if (editor->anchor == editor->caret) {
        editor_select_lines(editor);
    }
    editor_range range = editor_selection(editor);
    char *text = ll_format("%.*s", (int)(range.to - range.from), editor_text(editor) + range.from);
    if (cuts) {
        after_change(session, editor_insert(editor, ""));
    }
    return text;
}

// ---- The mouse

static painter ruler_of(session *session) {
    return (painter){.ruler = fonts_ruler(session->fonts)};
}

static size_t place_at(session *session, point at) {
    painter p = ruler_of(session);
    return source_place_at(&p, &session->editing->panel, at);
}

static void press(session *session, const pointer_event *event, int clicks) {
    editing *self = session->editing;
    size_t place = place_at(session, event->at);
    if (!self->shown) {
        editing_show_subject(session);
    }
    if (!self->shown) {
        return;
    }
    editor *editor = &self->shown->editor;
    bool extends = self->has_focus && event->modifiers & MODIFIER_SHIFT;
    editor_select(editor, extends ? editor->anchor : place, place);
    if (clicks == 2) {
        editor_select_word(editor);
    } else if (clicks > 2) {
        editor_select_lines(editor);
    }
    self->is_dragging = clicks < 2;
    editing_focus(session);
}

static void point_in_menu(session *session, const pointer_event *event) {
    open_menu *menu = session->editing->menu;
    if (event->kind == POINTER_PRESS) {
        editing_choose(session, menu->hovered);
    } else if (event->kind == POINTER_WHEEL) {
        open_menu_move(menu, (int)roundf(-event->wheel));
    }
}

bool editing_point(session *session, pointer_event event, int clicks) {
    editing *self = editing_follow(session);
    event.at = session->window.pointer;
    bool was_dragging = self->is_dragging;
    self->is_dragging &= event.kind != POINTER_RELEASE;
    if (is_covered(session)) {
        return false;
    }
    if (self->menu) {
        point_in_menu(session, &event);
        return true;
    }
    if (self->is_dragging && event.kind == POINTER_MOVE) {
        editor *editor = &self->shown->editor;
        editor_select(editor, editor->anchor, place_at(session, event.at));
        self->panel.follows_caret = true;
    }
    bool is_inside = rect_contains(self->panel.area, event.at);
    if (is_inside && event.kind == POINTER_PRESS) {
        press(session, &event, clicks);
        return true;
    }
    if (is_inside && event.kind == POINTER_WHEEL && self->panel.edited) {
        float first = (float)self->panel.first_line - roundf(3 * event.wheel);
        self->panel.first_line = (size_t)fmaxf(0, first);
        self->panel.follows_caret = false;
        return true;
    }
    self->has_focus &= event.kind != POINTER_PRESS;
    return was_dragging;
}

rect editing_caret(session *session) {
    const editing *self = session->editing;
    if (!self->has_focus) {
        return (rect){0};
    }
    painter p = ruler_of(session);
    return source_caret_at(&p, &self->panel, self->shown->editor.caret);
}
