// Cuts a trace file into the text of its events, holding only a little of it at a time. It follows
// quotes and brackets and no more: most events are of no use here, and parsing them all would take
// ten times as long.
#pragma once

#include <stddef.h>

enum {
    PROFILE_MOST_MEGABYTES = 1024, // after unzipping
    PROFILE_VALUE_MEGABYTES = 256, // of one event, or of what is saved beside the events
};

typedef struct {
    const char *start;
    size_t length;
} text_range;

// Gets an event's JSON, and the inside of its "name" member, which is empty if there is none.
// Returns NULL to go on, or why the file is refused, which the splitter frees.
typedef char *event_reader(void *context, text_range event, text_range name);

// Returns NULL, or "PATH:LINE:COLUMN: REASON", or "PATH: REASON", which the caller frees.
char *profile_split(const char *path, event_reader *read_event, void *context);
