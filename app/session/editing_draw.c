// Puts the draft on show into the picture.
#include <string.h>

#include "app/session/editing_state.h"
#include "app/session/internal.h"

// The views lay themselves out in this much, which is what the largest text size leaves them.
static const float NARROWEST_VIEW = 820, NARROWEST_PANEL = 540, NARROWEST_DRAFT = 400;

bool editing_shows_menu(session *session) {
    return editing_follow(session)->menu != NULL;
}

bool editing_draw_menu(session *session, painter *p, rect area) {
    editing *self = editing_follow(session);
    if (self->menu) {
        open_menu_draw(self->menu, p, area);
    }
    return self->menu != NULL;
}

size_t editing_hints(session *session, key_hint *hints) {
    enum { NEXT = 4 };
    static const key_hint all[] = {
        {{"Ctrl+Enter"}, "run"},
        {{"Ctrl+S"}, "save"},
        {{"Ctrl+Z"}, "undo"},
        {{"Ctrl+/"}, "comment"},
        [NEXT] = {{"PageDown"}, "next"},
        {{"Alt"}, "with a key acts"},
        {{"Esc"}, "stops, and leaves the editor"},
    };
    memcpy(hints, all, sizeof all);
    if (editing_lends_clicker_keys(session)) {
        hints[NEXT] = (key_hint){{"← →"}, "back, next"};
    }
    return sizeof all / sizeof *all;
}

// What an input method has yet to commit stands in the text, before the caret.
static void index_draft(editing *self) {
    const editor *editor = &self->shown->editor;
    // The index leaves out an empty last line, which is needed once the caret is there.
    size_t length = editor->text.length;
    bool shows_last = length > 0 && editor->text.data[length - 1] == '\n' &&
                      editor->caret == length && !*self->composing.text;
    if (self->index.lines && self->indexed_version == editor->version &&
        self->indexed_text.length == length + shows_last && !*self->composing.text) {
        return;
    }
    source_free(&self->index);
    strbuf_truncate(&self->indexed_text, 0);
    strbuf_append(&self->indexed_text, editor_text(editor), editor->caret);
    strbuf_add(&self->indexed_text, self->composing.text);
    strbuf_add(&self->indexed_text, editor_text(editor) + editor->caret);
    strbuf_add(&self->indexed_text, shows_last ? "\n" : "");
    self->index = source_index(strbuf_text(&self->indexed_text));
    self->indexed_version = *self->composing.text ? ~editor->version : editor->version;
}

static void draw_view(session *session, painter *p, rect area, bool wait) {
    const settings *settings = &session->settings;
    if (session_shows_slide(session)) {
        paint_slide(p, area, &settings->stop.slide,
                    settings->stop.has_picture ? loaded_file_content(session->slide_picture)
                                               : NULL);
    } else {
        settings->view->draw(views_shown_state(session), session, p, area, wait);
    }
}

// Where large text leaves the view less than it needs, it is drawn smaller.
static void draw_view_within(session *session, painter *p, rect area, float narrowest, bool wait) {
    editing *self = session->editing;
    float scale = self->view_scale = fminf(1, area.w / narrowest);
    draw_list list = {0};
    extent size = p->list->size;
    draw_list_begin(&list, (extent){size.w / scale, size.h / scale}, p->list->background);
    point pointer = {p->pointer.x / scale, p->pointer.y / scale};
    painter inner = {&list, p->ruler, p->theme, pointer, .is_bare = p->is_bare};
    draw_view(session, &inner, rect_place(area, (point){0, 0}, 1 / scale), wait);
    draw_list_append(p->list, &list, 0, list.count, (point){0, 0}, scale);
    draw_list_free(&list);
    p->tip = inner.tip;
}

static void draw_beside_view(session *session, painter *p, rect area, bool wait) {
    editing *self = session->editing;
    bool has_header = session->settings.panel == 0;
    float narrowest = has_header ? NARROWEST_VIEW : NARROWEST_PANEL;
    float least = fminf(NARROWEST_DRAFT, floorf(area.w * 0.42F));
    rect column = rect_cut_right(&area, clamp(area.w - narrowest - PANEL_GAP, least, area.w / 2));
    rect_cut_right(&area, PANEL_GAP);
    rect_cut_top(&column, has_header ? PANEL_GAP : 0);
    draw_view_within(session, p, area, narrowest, wait);
    paint_source(p, paint_panel(p, column, draft_title(self->shown)), &self->index,
                 &(source_look){0});
}

point editing_point_in_view(const session *session, point at) {
    const editing *self = session->editing;
    float scale = self->is_beside_view ? self->view_scale : 1;
    return (point){at.x / scale, at.y / scale};
}

// A view sizes its source panel for the text that runs, which may have been a single line.
static bool has_room(const editing *self) {
    static const float AMPLE = 240, READABLE_ROW = 27, NARROWEST = 320;
    rect area = self->panel.area;
    bool fits = self->shown->path && (float)self->index.count * READABLE_ROW <= area.h;
    bool suits_editing = area.w >= NARROWEST && (area.h >= AMPLE || fits);
    return !rect_is_empty(area) && (suits_editing || !self->panel.edited);
}

// Only drawing the view tells whether it has room.
static void draw_with_draft(session *session, painter *p, rect area, bool wait) {
    editing *self = session->editing;
    source_panel *panel = &self->panel;
    bool was_beside_view = self->is_beside_view;
    float most_size = panel->most_size;
    size_t first_line = panel->first_line;
    if (self->is_running) {
        draw_view(session, p, area, wait);
    }
    self->is_beside_view = !has_room(self);
    if (self->is_beside_view) {
        draw_list_begin(p->list, p->list->size, p->list->background);
        p->tip.count = 0;
        panel->edited = &self->index;
        panel->most_size = was_beside_view ? most_size : 0;
        panel->first_line = first_line;
        draw_beside_view(session, p, area, wait);
    }
}

// The subject has its first two characters changed if they are "#!".
static bool is_subjects_text(const editing *self) {
    const char *text = editor_text(&self->shown->editor);
    const char *running = self->is_running ? self->subject_text : NULL;
    if (running && strncmp(text, "#!", 2) == 0 && strncmp(running, "//", 2) == 0) {
        return strcmp(text + 2, running + 2) == 0;
    }
    return running && strcmp(text, running) == 0;
}

bool editing_draw_view(session *session, painter *p, rect area, bool wait) {
    editing *self = editing_follow(session);
    source_panel *panel = &self->panel;
    panel->area = (rect){0};
    panel->row_count = 0;
    panel->edited = NULL;
    panel->highlights = &session->settings.stop.lines;
    p->source_panel = panel;
    if (!self->shown) {
        self->is_beside_view = false;
        panel->most_size = 0;
        draw_view(session, p, area, wait);
        if (rect_contains(panel->area, p->pointer) && p->tip.count == 0) {
            paint_source_edit(p, panel, &(source_edit){.state = "click to edit"});
        }
        return false;
    }
    index_draft(self);
    const editor *editor = &self->shown->editor;
    bool is_what_runs = is_subjects_text(self);
    source_edit edit = {editor->caret, editor->anchor, self->has_focus,
                        strlen(self->composing.text)};
    const char *error = editing_find_error(session, &edit.error_at);
    label message = label_of("%.*s", error ? (int)strcspn(error, "\n") : 0, error ? error : "");
    edit.error = error ? message.text : NULL;
    if (editing_is_real(session)) {
        edit.state = draft_is_unsaved(self->shown) ? "Ctrl+S runs it" : NULL;
    } else if (!is_what_runs && (self->is_running || draft_is_unsaved(self->shown))) {
        edit.state = error ? "the last good run stays" : "not run yet";
    } else if (draft_is_unsaved(self->shown)) {
        edit.state = "unsaved";
    }
    panel->caret = editor->caret + edit.composing;
    panel->keeps_marks = is_what_runs;
    // While the clicker steps through it, it scrolls to the running line and not to the caret.
    bool is_stepped = editing_lends_clicker_keys(session) && !self->is_beside_view;
    if ((self->has_focus && !is_stepped) || !is_what_runs || error) {
        panel->edited = &self->index;
    }
    draw_with_draft(session, p, area, wait);
    paint_source_edit(p, panel, &edit);
    return error != NULL;
}
