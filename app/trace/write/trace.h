// Writes a record in Chrome's trace format, for DevTools' Performance panel and Perfetto.
#pragma once

#include <stdio.h>

#include "loop/record.h"

typedef struct {
    ll_record *record; // may still be written to
    ll_time end;       // a task that runs at this time is cut off there
    const char *title; // the script's name, or any other for the page
} trace_source;

// Where a trace written now would begin: 0, unless the record has dropped its oldest entries.
ll_time trace_start(ll_record *record);

// Straight to the file's descriptor. Returns NULL, or why it failed, for the caller to free.
char *trace_write(FILE *file, bool gzipped, const trace_source *source);
