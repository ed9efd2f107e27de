// A saved trace or profile as a subject: it has a record, and its time has ended.
#pragma once

#include "app/base/subject.h"

// It needs no setup.
subject_opener saved_trace_open;
