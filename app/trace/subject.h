// A saved trace or profile as a subject: it has a record, and its time has ended.
#pragma once

#include "app/base/subject.h"

// Its record is empty until it has settled. If the file cannot be read, that is its trouble.
subject *saved_trace_open(const char *path);
// As loaded_file_preload().
char *saved_trace_preload(const char *path);
