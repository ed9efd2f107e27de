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

size_t editing_hints(key_hint *hints) {
    static const key_hint all[] = {
        {{"Ctrl+Enter"}, "run"},
        {{"Ctrl+S"}, "save"},
        {{"Ctrl+Z"}, "undo"},
        {{"Ctrl+/"}, "comment"},
        {{"PageDown"}, "next"},
        {{"Alt"}, "with a key acts"},
        {{"Esc"}, "stops, and leaves the editor"},
    };
    memcpy(hints, all, sizeof all);
    return sizeof all / sizeof *all;
}

static void index_draft(editing *self) {
    const editor *editor = &self->shown->editor;
    // The index leaves out an empty last line, which is needed once the caret is there.
    size_t length = editor->text.length;
    bool shows_last =
        length > 0 && editor->text.data[length - 1] == '\n' && editor->caret == length;
    if (self->index.lines && self->indexed_version == editor->version &&
        self->indexed_text.length == length + shows_last) {
        return;
    }
    source_free(&self->index);
    strbuf_truncate(&self->indexed_text, 0);
    strbuf_join(&self->indexed_text, &editor->text);
    strbuf_add(&self->indexed_text, shows_last ? "\n" : "");
    self->index = source_index(strbuf_text(&self->indexed_text));
    self->indexed_version = editor->version;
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

static void draw_beside_view(session *session, painter *p, rect area, bool wait) {
    editing *self = session->editing;
    float narrowest = session->settings.panel == 0 ? NARROWEST_VIEW : NARROWEST_PANEL;
    rect column = area;
    column =
        rect_cut_right(&column, clamp(area.w - narrowest - PANEL_GAP, NARROWEST_DRAFT, area.w / 2));
    if (area.w - column.w - PANEL_GAP >= narrowest) {
        rect_cut_right(&area, column.w + PANEL_GAP);
    }
    rect_cut_top(&column, session->settings.panel == 0 ? PANEL_GAP : 0);
    p->source_panel = NULL;
    draw_view(session, p, area, wait);
    draw_box(p->list, rect_inset(column, -PANEL_GAP, -PANEL_GAP / 2), 0, p->list->background);
    p->source_panel = &self->panel;
    paint_source(p, paint_panel(p, column, draft_title(self->shown)), &self->index,
                 &(source_look){0});
}

// A view sizes its source panel for the text that runs, which may have been a single line.
static bool has_room(const editing *self) {
    static const float AMPLE = 240, READABLE_ROW = 27;
    rect area = self->panel.area;
    bool fits = self->shown->path && (float)self->index.count * READABLE_ROW <= area.h;
    return !rect_is_empty(area) && (area.h >= AMPLE || fits || !self->panel.edited);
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
    source_edit edit = {editor->caret, editor->anchor, self->has_focus, self->composing.text};
    const char *error = editing_find_error(session, &edit.error_at);
    label message = label_of("%.*s", error ? (int)strcspn(error, "\n") : 0, error ? error : "");
    edit.error = error ? message.text : NULL;
    if (!is_what_runs && (self->is_running || draft_is_unsaved(self->shown))) {
        edit.state = error ? "the last good run stays" : "not run yet";
    } else if (draft_is_unsaved(self->shown)) {
        edit.state = "unsaved";
    }
    panel->caret = editor->caret;
    panel->keeps_marks = is_what_runs;
    if (self->has_focus || !is_what_runs || error) {
        panel->edited = &self->index;
    }
    draw_with_draft(session, p, area, wait);
    paint_source_edit(p, panel, &edit);
    return error != NULL;
}
