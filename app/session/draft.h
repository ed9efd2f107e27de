// A script as it is being edited, and the file behind it. Errors are the caller's to free.
#pragma once

#include "app/base/editor.h"
#include "app/base/source.h"
#include "app/base/ways.h"
#include "loop/time.h"

typedef struct {
    editor editor;
    script_rules rules;
    char *name, *path, *folder; // as in script_source
    strbuf file;                // its bytes, as they were last read or written
    char *saved;                // its text then; with no file, the text that editing began with
    char *last_run;             // or NULL
} draft;

// NULL, with `*error`, if it is no text or too long. A file is read anew, since it may have
// changed.
draft *draft_from_source(const script_source *source, script_rules rules, char **error);
draft *draft_from_file(const char *name, script_rules rules, char **error);
draft *draft_empty(script_rules rules);
// A whole page around the JavaScript that the work stands for.
draft *draft_from_way(way way, ll_time amount, ll_time slice);
void draft_free(draft *self);

// Its name without a folder.
const char *draft_title(const draft *self);
bool draft_is_of(const draft *self, const script_source *source);
bool draft_is_unsaved(const draft *self);
bool draft_file_has_changed(const draft *self);
// The text as a script that can read what the file could. It has not been checked.
script_source *draft_script(draft *self, char **error);

// To its file, with that file's line ends. If there is none, or it is an example or has changed
// meanwhile, a new file becomes the draft's, and `*why_new` says so.
char *draft_save(draft *self, const char **why_new);

// Where text that was still unsaved at the end is kept. The caller frees it.
char *draft_recovery_folder(script_rules rules);
// Writes it there, and says so.
void draft_keep_for_recovery(const draft *self, FILE *err);
