// A file that appears whole or not at all. It is written with no name, and gets one only when it is
// complete: whatever ends the process before then leaves the old file, and nothing else, behind.
//
// "-" is standard output. That, a pipe or a device gets all its bytes at the end. A symbolic link
// is followed, and a replaced file keeps its permissions. A user's recording, script or talk is
// never replaced (see user_file.h).
//
// Throughout app/export, a returned `char *` is NULL on success, or else one line for the user,
// which the caller frees.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *file; // write here: errors are noticed at the end. It can seek
    char *path;
} output;

// Whether the path could be written. Leaves no trace.
char *output_check(const char *path);

// The whole of it at once.
char *output_save(const char *path, const char *text);

// After success, end with one of the last three. The second is for saving the user's own script.
char *output_open(output *output, const char *path);
char *output_open_unguarded(output *output, const char *path);
char *output_commit(output *output);
// Takes the path as a pattern (see file_name.h), and uses the first number from 1 that names no
// file. On success, the caller frees `*chosen`.
char *output_commit_new(output *output, char **chosen);
void output_discard(output *output);

// After files 1 to `count` of a pattern have been written: a note on those with higher numbers that
// were there before, or NULL. The caller frees.
char *output_find_leftovers(const char *pattern, unsigned count);

// "cannot write PATH: REASON"
char *output_error(const char *path, const char *reason);

// Writes all of it, and returns 0 or an errno. A closed pipe raises no signal.
int output_send(int descriptor, const void *bytes, size_t length);
