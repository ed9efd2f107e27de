// A script's text, and where it came from.
//
// Every `error` is a message for the user, without a final newline, which the caller frees.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "app/base/file_watch.h"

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
    bool page;      // it is HTML, with any scripts inside it
    bool unchecked; // script_check() ran out of time, and left the rest to the page that runs it
    // Gets the scripts and style sheets that it loads. Copies share it. May be NULL.
    file_watch *dependencies;
} script_source;

// "-" is standard input. NULL, with `*error`, if it cannot be read or is not text.
script_source *script_load(const char *path, char **error);
script_source *script_from_text(const char *name, const char *text, size_t length, char **error);
void script_free(script_source *source);

// The rest of a file, and a zero after it. NULL with errno, which is EFBIG past `at_most`.
char *source_read_all(FILE *file, size_t at_most, size_t *length);
// The same for a whole file.
char *source_read_file(const char *path, size_t at_most, size_t *length);
// Likewise, but NULL for a pipe or a device, whose opening could wait for ever.
char *source_read_regular_file(const char *path, size_t at_most, size_t *length);
script_source *source_copy(const script_source *source);
// The directory of an absolute path, to be freed.
char *source_folder_of(const char *path);
