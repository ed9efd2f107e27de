// Shared by editing.c (which draft is on show), editing_input.c and editing_draw.c.
#pragma once

#include "app/session/editing.h"
#include "app/session/open_menu.h"
#include "render/views/widgets/source_edit.h"

struct editing {
    draft **drafts; // the one on show, and the unsaved
    size_t count, capacity;
    open_menu *menu; // or NULL
    ll_time first_run;

    draft *shown;    // or NULL
    bool is_running; // the subject is a version of it
    bool has_focus, is_dragging;
    bool has_just_run; // and has not been touched since
    label composing;
    unsigned tried_version; // of its text, to which an error's line refers

    // To notice changes by.
    size_t stop, menu_opened_at;
    char *subject_text, *error;
    label real_error;

    source_panel panel;
    bool is_beside_view;
    float view_scale;     // while it is
    indexed_source index; // of `indexed_text`
    strbuf indexed_text;
    unsigned indexed_version;
};

// Catches up with the subject and the talk. Call it before using any of the above.
editing *editing_follow(session *session);
// The subject's own text. False if it has none that can be edited.
bool editing_show_subject(session *session);
// Whether the draft on show is of the file that a real engine runs.
bool editing_is_real(const session *session);
void editing_hide(session *session);
void editing_focus(session *session);
void editing_choose(session *session, size_t menu_index);
void editing_close_menu(editing *self);

// The subject's error, if it is in the text on show. Its message is the rest of that line.
const char *editing_find_error(session *session, size_t *place);
