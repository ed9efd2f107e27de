// A child process that never outlives this program, however that ends. It runs in a process group
// of its own, so its children go with it, and so does its scratch folder.
//
// One thread at a time may use a process.
#pragma once

#include <stdbool.h>

typedef struct process process;

enum { PROCESS_DESCRIPTORS = 5 };

typedef struct {
    const char *const *arguments;   // the first is the program's path; ends in NULL
    const char *const *environment; // "NAME=value", set over our own; ends in NULL, or is NULL
    // What it gets as its descriptors 0 to 4; -1 for /dev/null. They stay the caller's.
    int descriptors[PROCESS_DESCRIPTORS];
} process_command;

// Makes the scratch folder, and runs nothing yet. NULL, with `*error` for the caller to free.
process *process_create(char **error);
// New, empty, and for this user only.
const char *process_folder(const process *self);
// Once. Returns NULL, or why it cannot, which the caller frees.
char *process_start(process *self, const process_command *command);

// Never waits. `*status` is as a shell gives it: 128 plus the number of a signal that ended it.
bool process_has_ended(process *self, int *status);
// To the process and its children.
void process_signal(process *self, int signal);
// Kills what is left of them, and removes the folder. Without `waits`, that finishes by itself.
void process_destroy(process *self, bool waits);

// The path of a program, which the caller frees, or NULL. A name with no slash is sought on PATH.
char *process_find(const char *name);
// As pipe(), but no child inherits the ends unless it is given them.
bool process_pipe(int ends[2]);
