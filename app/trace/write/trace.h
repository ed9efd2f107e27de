// Writes a record in Chrome's trace format, for DevTools' Performance panel and Perfetto. A name
// that ends in .gz is gzipped. Errors are as in output.h.
#pragma once

#include "app/export/saver.h"
#include "loop/record.h"

typedef struct {
    ll_record *record; // may still be written to
    ll_time end;       // a task that runs at this time is cut off there
    const char *title; // the script's name, or any other for the page
} trace_source;

// Where a trace written now would begin: 0, unless the record has dropped its oldest entries.
ll_time trace_start(ll_record *record);

char *trace_save(const char *path, const trace_source *source);

// The same in the background: the record must last until the saver has given the result. With a
// NULL path the file is looplab-001.trace.json, or the next such name that is free. False if the
// saver has too many jobs.
bool trace_save_later(saver *saver, const char *path, const trace_source *source);
