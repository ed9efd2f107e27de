// Scripts, as the rest of the program sees them. This links with or without QuickJS.
//
// Every `error` is a message for the user, without a final newline, which the caller frees.
#pragma once

#include "app/model/page/content.h"

enum { SCRIPT_MAX_BYTES = 16 << 20 };

typedef enum { SCRIPT_BROWSER, SCRIPT_NODE } script_rules;

// Once checked it never changes, so any number of pages may run it at once. It must outlive them.
typedef struct {
    char *name;   // for messages: the path as it was given
    char *path;   // absolute, without links; NULL if it came from no file
    char *folder; // all that it may read; NULL, and so nothing, if it came from no file
    char *text;   // UTF-8 without a byte order mark, with plain newlines
    size_t length;
    bool module;
} script_source;

// "-" is standard input. NULL, with `*error`, if it cannot be read or is not text.
script_source *script_load(const char *path, char **error);
script_source *script_from_text(const char *name, const char *text, size_t length, char **error);
void script_free(script_source *source);

// Compiles the source without running it, and finds out whether it is a module. Call it before the
// source is run. NULL if all is well; else `FILE:LINE:COLUMN: ...` with the line and a caret, or,
// in a build without QuickJS, how to get it.
char *script_check(script_source *source, script_rules rules);

// The content of a page that runs a script. Its `config` is the checked source.
// NULL in a build without QuickJS.
const page_content *script_content(script_rules rules);
