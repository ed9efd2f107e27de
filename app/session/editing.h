// Editing on stage, and the menu of things to open. The draft on show stands in the view's source
// panel, or beside the view if that has none. Unsaved drafts outlive their showing.
#pragma once

#include "app/session/session.h"
#include "render/views/widgets/frame.h"

extern const action_group editing_actions;

// Whether keys go to the editor or the menu.
bool editing_has_keys(session *session);
// In a talk or in steps, from a run until the editor is next used, ← and → go back and on.
bool editing_lends_clicker_keys(session *session);
// A key as actions name it, but with its modifiers apart. False if it is not the editor's.
bool editing_key(session *session, const char *name, unsigned modifiers);
void editing_type(session *session, const char *text);
// What an input method shows before it commits; "" ends that.
void editing_compose(session *session, const char *text);
void editing_paste(session *session, const char *text);
// The selection, or else the caret's line, which the caller frees. NULL if nothing is being edited.
char *editing_copy(session *session, bool cuts);
// Before the view gets it. `clicks` is 2 for a double click. False leaves it to the view.
bool editing_point(session *session, pointer_event event, int clicks);
// As last drawn, for an input method's window; empty if there is none.
rect editing_caret(session *session);

bool editing_has_unsaved(const session *session);
// Writes each unsaved draft where the menu will find it.
void editing_keep_unsaved(session *session, FILE *err);
// In play time: when edited text first ran, which no log can repeat. LL_NEVER if none has.
ll_time editing_first_run(const session *session);

// ---- For the rest of the session

typedef struct editing editing;

editing *editing_create(void);
void editing_destroy(editing *self);
bool editing_shows_menu(session *session);
// False if it does not.
bool editing_draw_menu(session *session, painter *p, rect area);
// For the key bar. Returns how many.
size_t editing_hints(session *session, key_hint *hints);
// The view or the slide, with the draft. Returns whether the subject's error has been marked in it.
bool editing_draw_view(session *session, painter *p, rect area, bool wait);
// A view beside the draft may have been drawn smaller.
point editing_point_in_view(const session *session, point at);
