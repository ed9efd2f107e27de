// What surrounds every view: the header, the footer, and the overlays.
#pragma once

#include "render/views/widgets/paint.h"

static const float HEADER_HEIGHT = 62, KEY_BAR_HEIGHT = 48, CAPTION_HEIGHT = 80;

// One plain sentence on what is happening.
typedef struct {
    hue hue;
    label title;
    label detail;
} headline;

typedef struct {
    label value;
    const char *name;
    hue hue; // HUE_NEUTRAL for plain text
} figure;

// Figures give way from the last if there is no room.
void paint_header(painter *p, rect area, const headline *headline, const figure *figures,
                  size_t count);

typedef struct {
    label key;
    const char *meaning;
    const char *group; // in the help
} key_hint;

// Those before the last give way from the end if there is no room.
void paint_key_bar(painter *p, rect area, const key_hint *hints, size_t count);
void paint_caption(painter *p, rect area, const char *caption, const char *place);
// The hints are in the order of their groups.
void paint_help(painter *p, rect area, const key_hint *hints, size_t count, const char *footnote);
// A passing message, at the bottom of the area.
void paint_toast(painter *p, rect area, hue hue, const char *message);
// An error with its source line, over the top of the area.
void paint_error(painter *p, rect area, const char *title, const char *message);
