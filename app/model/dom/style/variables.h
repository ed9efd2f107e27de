// Custom properties, and var(). A value that uses them stays text until the style pass.
#pragma once

#include "app/model/dom/css/timing.h"

// The declaration that decides a property which computed styles do not hold, or NULL.
const css_declaration *css_cascaded(dom_node *element, const char *name);
// Writes the text with the element's values in the place of each var().
void css_substitute(dom_node *element, css_span text, css_writer *out);
// What a longhand that mentions a variable comes to for an element. Its text is left in `out`.
css_declaration css_resolve(dom_node *element, const css_declaration *declaration, css_writer *out);
// From the declaration that wins for the element, if any. The list may be kept in `room`.
css_timing_list css_timing_list_of(dom_node *element, const css_declaration *winner,
                                   css_writer *room);
