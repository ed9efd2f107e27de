#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/base/file_name.h"
#include "app/session/editing_state.h"
#include "app/session/internal.h"
#include "app/session/open_source.h"
#include "loop/memory.h"

editing *editing_create(void) {
    editing *self = ll_alloc(1, sizeof *self);
    self->first_run = LL_NEVER;
    return self;
}

void editing_destroy(editing *self) {
    for (size_t i = 0; i < self->count; i++) {
        draft_free(self->drafts[i]);
    }
    free((void *)self->drafts);
    open_menu_destroy(self->menu);
    free(self->subject_text);
    free(self->error);
    source_free(&self->index);
    strbuf_free(&self->indexed_text);
    free(self);
}

bool editing_has_unsaved(const session *session) {
    bool has_any = false;
    for (size_t i = 0; i < session->editing->count; i++) {
        has_any |= draft_is_unsaved(session->editing->drafts[i]);
    }
    return has_any;
}

void editing_keep_unsaved(session *session, FILE *err) {
    for (size_t i = 0; i < session->editing->count; i++) {
        if (draft_is_unsaved(session->editing->drafts[i])) {
            draft_keep_for_recovery(session->editing->drafts[i], err);
        }
    }
}

ll_time editing_first_run(const session *session) {
    return session->editing->first_run;
}

// ---- Which draft is on show

static const script_source *subject_source(const session *session) {
    return session->open.subject->source;
}

// Returns whether the copy has changed. Either may be NULL.
static bool update_copy(char **copy, const char *text) {
    if (*copy && text ? strcmp(*copy, text) == 0 : *copy == text) {
        return false;
    }
    free(*copy);
    *copy = ll_strdup_or_null(text);
    return true;
}

void editing_hide(session *session) {
    editing *self = session->editing;
    self->shown = NULL;
    self->has_focus = false;
    self->is_dragging = false;
    self->composing = (label){""};
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (draft_is_unsaved(self->drafts[i])) {
            self->drafts[kept++] = self->drafts[i];
        } else {
            draft_free(self->drafts[i]);
        }
    }
    self->count = kept;
}

// Takes a new draft, or an unsaved one.
static void show(session *session, draft *draft) {
    editing *self = session->editing;
    editing_hide(session);
    size_t index = 0;
    while (index < self->count && self->drafts[index] != draft) {
        index++;
    }
    if (index == self->count) {
        self->drafts = ll_reserve((void *)self->drafts, &self->capacity, index + 1, sizeof(void *));
        self->drafts[self->count++] = draft;
    }
    const script_source *source = subject_source(session);
    self->shown = draft;
    self->is_running = draft_is_of(draft, source);
    self->tried_version = 0;
    self->panel.most_size = 0;
    self->panel.follows_caret = !self->is_running || draft_is_unsaved(draft);
    self->stop = session_stop(session);
    update_copy(&self->subject_text, source ? source->text : NULL);
    update_copy(&self->error, session->open.error);
    source_free(&self->index);
}

void editing_focus(session *session) {
    editing *self = session->editing;
    assert(self->shown);
    // A talk has a caption in the key bar's place.
    if (!self->has_focus && session_stop_count(session) > 1) {
        session_say(session, "Ctrl+Enter runs it. Esc leaves the editor.");
    }
    // Behind a blank screen, each letter that is typed would be an action.
    session->window.blank = false;
    self->has_focus = true;
    self->has_just_run = false;
}

// Either may be NULL. Frees the error.
static bool show_or_complain(session *session, draft *draft, char *error) {
    if (draft) {
        show(session, draft);
    } else if (error) {
        session_complain(session, "%s", error);
    }
    free(error);
    return draft != NULL;
}

// For a subject with no source: a real page's file, or a script that failed, for which the demo
// stands in. NULL if there is none.
static const char *subject_file(const session *session) {
    const char *name = session->open.watched;
    if (!name && session_is_real(session)) {
        name = session->open.subject->name;
    }
    bool has_one = !subject_source(session) && session_can(session, SUBJECT_RUNS) && name;
    return has_one && access(name, R_OK) == 0 ? name : NULL;
}

bool editing_show_subject(session *session) {
    editing *self = session->editing;
    const script_source *source = subject_source(session);
    script_source file = {0};
    if (subject_file(session)) {
        file.path = realpath(subject_file(session), NULL);
        source = file.path ? &file : NULL;
    }
    draft *found = NULL;
    for (size_t i = 0; i < self->count; i++) {
        if (draft_is_unsaved(self->drafts[i]) && draft_is_of(self->drafts[i], source)) {
            found = self->drafts[i];
        }
    }
    char *error = NULL;
    if (!found && file.path) {
        found = draft_from_file(subject_file(session), session->settings.rules, &error);
    } else if (!found && source) {
        found = draft_from_source(source, session->open.subject->rules, &error);
    }
    free(file.path);
    return show_or_complain(session, found, error);
}

bool editing_is_real(const session *session) {
    const editing *self = session->editing;
    return session_is_real(session) && session->open.subject->name &&
           (self->is_running || name_is_same_file(self->shown->path, subject_file(session)));
}

// Another editor has saved the file, and there is nothing of ours to lose.
static void reload(session *session) {
    editing *self = session->editing;
    size_t caret = self->shown->editor.caret;
    bool had_focus = self->has_focus;
    editing_hide(session);
    if (editing_show_subject(session)) {
        editor_select(&self->shown->editor, caret, caret);
        self->has_focus = had_focus;
    }
}

static size_t progress(const session *session) {
    return session_history(session, &(bool){0})->count + session_stop(session);
}

editing *editing_follow(session *session) {
    editing *self = session->editing;
    // As the help does, the menu gives way to whatever else is done.
    if (self->menu && self->menu_opened_at != progress(session)) {
        editing_close_menu(self);
    }
    if (!self->shown) {
        return self;
    }
    const script_source *source = subject_source(session);
    bool is_new_subject = update_copy(&self->subject_text, source ? source->text : NULL);
    bool is_new_error = update_copy(&self->error, session->open.error) && self->error;
    if (is_new_subject) {
        self->is_running = draft_is_of(self->shown, source);
        self->panel.most_size = 0;
    }
    if (self->stop != session_stop(session) || (is_new_subject && !self->is_running)) {
        if (draft_is_unsaved(self->shown)) {
            session_say(session, "Your edit of %s is kept: Ctrl+O lists it",
                        draft_title(self->shown));
        }
        editing_hide(session);
        return self;
    }
    if ((is_new_subject || is_new_error) && !draft_is_unsaved(self->shown) &&
        draft_file_has_changed(self->shown)) {
        reload(session);
    }
    size_t place = 0;
    if (is_new_error && editing_find_error(session, &place)) {
        editor_select(&self->shown->editor, place, place);
        self->panel.follows_caret = true;
    }
    return self;
}

// As it dies, real Node prints "FILE:LINE", that line, a caret under the place, and the error.
static const char *find_real_error(session *session, size_t *place) {
    enum { LINES_SEARCHED = 40 };
    editing *self = session->editing;
    label prefix = label_of("/%s:", draft_title(self->shown));
    ll_log_lines lines = ll_record_last_lines(session_record(session), LINES_SEARCHED);
    const char *found = NULL;
    for (size_t i = 0; i + 4 < lines.count; i++) {
        const ll_log_line *line = &lines.items[i];
        const char *name = strstr(line->text, prefix.text);
        const char *caret = strchr(line[2].text, '^');
        if (name && caret && line->level != LL_LOG_OUTPUT) {
            *place =
                editor_place_of(&self->shown->editor, strtoul(name + strlen(prefix.text), NULL, 10),
                                (size_t)(caret - line[2].text) + 1);
            self->real_error = label_of("%s", *line[3].text ? line[3].text : line[4].text);
            found = self->real_error.text;
        }
    }
    free(lines.items);
    return found;
}

// An error begins with "FILE:LINE:COLUMN: ".
const char *editing_find_error(session *session, size_t *place) {
    const editing *self = session->editing;
    if (!self->shown || self->shown->editor.version != self->tried_version) {
        return NULL;
    }
    if (!session->open.error) {
        bool has_died = editing_is_real(session) && session_state(session).status == STATUS_FAILED;
        return has_died ? find_real_error(session, place) : NULL;
    }
    label prefix = label_of("%s:", draft_title(self->shown));
    const char *error = session->open.error;
    const char *name = strstr(error, prefix.text);
    if (!name || name > error + strcspn(error, "\n") || (name > error && name[-1] != '/')) {
        return NULL;
    }
    char *end = NULL;
    size_t line = strtoul(name + strlen(prefix.text), &end, 10);
    size_t column = *end == ':' ? strtoul(end + 1, &end, 10) : 1;
    if (line == 0 || *end != ':') {
        return NULL;
    }
    *place = editor_place_of(&self->shown->editor, line, column);
    return end + 1 + strspn(end + 1, " ");
}

// ---- Actions

static void run_shown(session *session) {
    editing *self = session->editing;
    char *error = NULL;
    script_source *script = draft_script(self->shown, &error);
    update_copy(&self->shown->last_run, script ? script->text : NULL);
    update_copy(&self->error, NULL);
    self->tried_version = self->shown->editor.version;
    self->first_run = ll_time_min(self->first_run, session_play_time(session));
    session_set_paused(session, false);
    opening_open_source(session, script, self->shown->rules, error);
    editing_follow(session);
}

static void begin(session *session, draft *draft) {
    show(session, draft);
    editing_focus(session);
    run_shown(session);
}

static bool show_work(session *session, const char *name) {
    ll_time now = session_state(session).now;
    ll_works works = ll_record_works(session_record(session), (ll_range){0, now, now, 0});
    ll_work work = {
        .how = name, .amount = session->settings.work, .slice = session->settings.slice};
    if (name && way_named(name) == WAY_HEAVY_FRAMES) {
        work.slice = 25 * LL_MS;
    } else if (name && !ways[way_named(name)].sliced) {
        work.slice = work.amount;
    }
    for (size_t i = 0; i < works.count; i++) {
        if (!name || strcmp(works.items[i].how, name) == 0) {
            work = works.items[i];
        }
    }
    free(works.items);
    if (work.how) {
        show(session, draft_from_way(way_named(work.how), work.amount, work.slice));
    }
    return work.how != NULL;
}

static const char *way_name_at(size_t index) {
    return index < WAY_COUNT ? ways[index].name : NULL;
}

static void edit(session *session, const action *action) {
    editing *self = editing_follow(session);
    if (action->text) {
        show_work(session, ways[action->choice].name);
    } else if (!self->shown && (subject_source(session) || subject_file(session))) {
        editing_show_subject(session);
    } else if (!self->shown && session->open.subject->name) {
        session_complain(session, "this has no script to edit; Ctrl+N opens an empty page");
    } else if (!self->shown && !show_work(session, NULL)) {
        begin(session, draft_empty(session->settings.rules));
    }
    if (self->shown) {
        editing_focus(session);
    }
}

static void edit_new(session *session, const action *action) {
    (void)action;
    begin(session, draft_empty(session->open.subject->rules));
}

static bool find_shown(session *session) {
    if (!editing_follow(session)->shown) {
        session_complain(session, "nothing is being edited: click the source, or press Ctrl+E");
    }
    return session->editing->shown != NULL;
}

static void run_edit(session *session, const action *action) {
    (void)action;
    if (!find_shown(session)) {
        return;
    }
    if (editing_is_real(session)) {
        session_complain(session, "a real engine runs the file: Ctrl+S saves it and runs it");
    } else {
        run_shown(session);
        session->editing->has_just_run = true;
    }
}

static void save_edit(session *session, const action *action) {
    (void)action;
    if (!find_shown(session)) {
        return;
    }
    editing *self = session->editing;
    bool is_real = editing_is_real(session);
    const char *why_new = NULL;
    char *error = draft_save(self->shown, &why_new);
    if (error) {
        session_complain(session, "%s", error);
        free(error);
        return;
    }
    self->tried_version = self->shown->editor.version;
    // A watched file runs when it is saved, and a real engine watches its own.
    if (!is_real && !name_is_same_file(self->shown->path, session->open.watched)) {
        run_shown(session);
    }
    self->has_just_run = true;
    if (why_new && self->shown) {
        session_say(session, "%s, so this is saved as %s", why_new, draft_title(self->shown));
    } else if (self->shown) {
        session_say(session, "Saved %s", draft_title(self->shown));
    }
}

void editing_close_menu(editing *self) {
    open_menu_destroy(self->menu);
    self->menu = NULL;
}

static void toggle_menu(session *session, const action *action) {
    (void)action;
    editing *self = editing_follow(session);
    if (self->menu) {
        editing_close_menu(self);
    } else {
        self->menu = open_menu_create(self->drafts, self->count);
        self->menu_opened_at = progress(session);
    }
}

void editing_choose(session *session, size_t menu_index) {
    editing *self = session->editing;
    open_menu *menu = self->menu;
    const open_choice *choice = open_menu_choice(menu, menu_index);
    if (!choice) {
        return;
    }
    self->menu = NULL;
    char *error = NULL;
    if (choice->kind == OPEN_EXAMPLE) {
        editing_hide(session);
        session_do(session, "script", choice->file);
    } else if (choice->kind == OPEN_EMPTY) {
        begin(session, draft_empty(choice->rules));
    } else if (choice->kind == OPEN_DRAFT) {
        begin(session, choice->draft);
    } else {
        draft *recovered = draft_from_file(choice->file, choice->rules, &error);
        if (show_or_complain(session, recovered, error)) {
            editing_focus(session);
            run_shown(session);
        }
    }
    open_menu_destroy(menu);
}

static const action_row rows[] = {
    {"edit", "edit the code (or click it)", edit, ACTION_OPTIONAL, 0, ARGUMENT_CHOICE,
     .placeholder = "WAY", .choice_at = way_name_at, .keys = {{"Ctrl+e", NULL}}, .brief = "edit"},
    {"run-edit", "run the edit", run_edit, .keys = {{"Ctrl+Enter", NULL}}, .brief = "run"},
    {"save-edit", "save the edit", save_edit, .keys = {{"Ctrl+s", NULL}}, .brief = "save"},
    {"new", "an empty page", edit_new, .keys = {{"Ctrl+n", NULL}}},
    {"open", "the examples", toggle_menu, .keys = {{"Ctrl+o", NULL}}, .brief = "examples"},
};

const action_group editing_actions = {"Edit", rows, LL_COUNT(rows)};
