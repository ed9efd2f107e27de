// Tells when any of a set of files has been saved. Any thread.
#pragma once

#include <stdbool.h>

typedef struct file_watch file_watch;

file_watch *file_watch_create(void);
// One more owner, who destroys it too. These two take NULL.
file_watch *file_watch_share(file_watch *self);
void file_watch_destroy(file_watch *self);

// The file need not exist yet. Past 4,096 files, it is not watched.
void file_watch_add(file_watch *self, const char *path);
// True once for each change, at the first call that finds the files at rest again: an editor may
// save in several steps, and a build writes several files.
bool file_watch_poll(file_watch *self);
