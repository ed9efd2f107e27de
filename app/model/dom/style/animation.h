// Starts and cancels animations as the `animation` properties change, and applies their keyframes.
#pragma once

#include "app/model/dom/tree/tree.h"

enum { ANIMATION_LONGHANDS = 8 };

// For each longhand, the declaration that wins: itself, or the shorthand. Zero it to start.
typedef struct {
    const css_declaration *winners[ANIMATION_LONGHANDS];
    uint64_t weights[ANIMATION_LONGHANDS];
} animation_cascade;

// For a declaration that is kept as text. Any but these is passed over.
void animation_cascade_add(animation_cascade *self, const css_declaration *declaration,
                           uint64_t weight);
// False if the name is none of the longhands.
bool css_write_computed_animation(dom_node *element, const char *name, css_writer *out);
void css_update_animations(dom_node *element, const animation_cascade *cascade, bool is_rendered);

// What a declaration would compute to for the element.
typedef style_value keyframe_computer(void *context, const css_declaration *declaration);
// Writes the present values of the element's animations into a style that has none of them.
void css_apply_animations(dom_node *element, computed_style *style, keyframe_computer *compute,
                          void *context);
