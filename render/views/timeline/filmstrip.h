// The page's screenshots along the time axis.
#pragma once

#include "render/views/timeline/axis.h"

enum { THUMBNAILS_KEPT = 64 };

// Decoded screenshots, kept from one picture to the next. Zero it to start.
typedef struct {
    struct {
        uint64_t key;
        bitmap *bitmap;
    } slots[THUMBNAILS_KEPT];
    size_t next; // to be replaced
} thumbnails;

void thumbnails_clear(thumbnails *cache);

// Each tile shows what was on screen at its middle. `cache` may be NULL.
void paint_filmstrip_row(painter *p, const time_axis *axis, rect row, ll_record *record,
                         thumbnails *cache);
