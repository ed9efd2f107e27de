// Saves a record as a trace. Errors are as in output.h.
#pragma once

#include "app/export/saver.h"
#include "app/trace/write/trace.h"

// A name that ends in .gz is gzipped.
char *trace_save(const char *path, const trace_source *source);

// The same in the background: the record must last until the saver has given the result. With a
// NULL path the file is looplab-001.trace.json, or the next such name that is free. False if the
// saver has too many jobs.
bool trace_save_later(saver *saver, const char *path, const trace_source *source);
