// The system calls that `fs` is made of, each one trip to the pool, and all under the script's
// folder. No descriptor is kept between them: a file is known by its real path.
#pragma once

#include "app/model/script/node/pool/work.h"

typedef enum {
    DISK_OPEN, // gives the real path
    DISK_ACCESS,
    DISK_STAT, // gives a Stats
    DISK_LIST, // gives an array of names
    DISK_READ, // gives a Buffer, which is empty at the end
    DISK_CLOSE,
} disk_call;

// As work_run(). `path` is a string, a Buffer or a URL.
JSValueConst disk_run(scope *s, disk_call call, JSValueConst path, JSValueConst callback);
JSValueConst disk_read(scope *s, JSValueConst path, double offset, double length,
                       JSValueConst callback);

// A string is taken as the encoding.
JSValueConst fs_option(scope *s, JSValueConst options, const char *name);
// Refuses any flag but "r".
void fs_expect_reading(scope *s, JSValueConst flags);
// Gives an open file a descriptor, and takes it back.
JSValueConst fs_add_descriptor(scope *s, JSValueConst path);
void fs_remove_descriptor(scope *s, JSValueConst descriptor);

extern const bind_class read_stream_class;
