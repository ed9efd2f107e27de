// A file that takes long to load, so that it is loaded on a thread of its own. All who ask for the
// same unchanged file share what was loaded. Any thread may call these.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "loop/time.h"

typedef struct loaded_file loaded_file;

typedef struct {
    // NULL, with `*error`, if it cannot. `*bytes` is the memory that it takes, if that is known.
    void *(*load)(const char *path, size_t *bytes, char **error);
    void (*release)(void *content);
} file_loader;

// Neither of these waits. The file may be NULL for the second.
loaded_file *loaded_file_open(const file_loader *loader, const char *path);
void loaded_file_close(loaded_file *self);

// Returns whether it has been loaded, or has failed.
bool loaded_file_wait(const loaded_file *self, ll_time patience);
// Both are NULL until then.
void *loaded_file_content(const loaded_file *self);
const char *loaded_file_error(const loaded_file *self);

// Loads it now, and keeps it for later, within 512 MB in all. Returns NULL, or an error for the
// caller to free.
char *loaded_file_preload(const file_loader *loader, const char *path);
