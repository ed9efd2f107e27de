// Every colour of the program. Each `ink` reads on every ground at 4.5:1 or better.
#pragma once

#include "render/draw/geometry.h"

typedef enum {
    HUE_TASK,
    HUE_MICROTASK,
    HUE_RENDERING,
    HUE_LAYOUT,
    HUE_GOOD,
    HUE_BAD,
    HUE_INPUT,
    HUE_NEUTRAL,
    HUE_COUNT,
} hue;

typedef struct {
    color fill; // a solid shape; text on it is `on_fill`
    color ink;  // text and thin lines, on the grounds or on `tint`
    color tint; // a quiet shape
} hue_colors;

typedef struct {
    const char *name;
    // Grounds.
    color background;
    color panel;
    color well;    // sunk into a panel
    color control; // raised from it
    color rule;
    color text;
    color muted;
    color on_fill;
    hue_colors hues[HUE_COUNT];
} theme;

extern const theme theme_dark;
extern const theme theme_light;

// The CSS variables through which a page has the theme's colours. Ends in a row with no name.
typedef struct {
    const char *name;
    uint16_t offset; // of the colour in a theme
} theme_variable;
extern const theme_variable theme_variables[];
