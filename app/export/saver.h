// Writes files on a thread of low priority, so that saving from the live window drops no frame.
// One thread owns a saver. Its own thread starts with the first job.
#pragma once

#include "app/export/output.h"
#include "render/backend/fonts.h"

typedef struct saver saver;

// Jobs that wait, run or have a result that nobody has taken.
enum { SAVER_MOST_JOBS = 8 };

typedef struct {
    const char *path; // copied; a pattern gets the first number that is free
    // On the saver's thread, with its fonts. Returns an error as in output.h.
    char *(*write)(void *data, output *output, fonts *fonts);
    void (*release)(void *data); // called once, also if the job is refused
    void *data;
} saver_job;

// One of the two is set. The caller frees it.
typedef struct {
    char *path;
    char *error;
} saver_result;

saver *saver_create(void);
// Finishes the jobs first, and forgets their results.
void saver_destroy(saver *saver);

// False if there are too many already, as when a key is held down.
bool saver_add(saver *saver, const saver_job *job);

// Takes the oldest result, if there is one. Never blocks on the writing.
bool saver_poll(saver *saver, saver_result *result);
// The same, but waits for it: false only when no job is left.
bool saver_wait(saver *saver, saver_result *result);
