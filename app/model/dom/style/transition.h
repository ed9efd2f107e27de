// Starts transitions when a style changes.
#pragma once

#include "app/model/dom/tree/tree.h"

// `style` is about to replace the element's. Starts and cancels transitions for the difference, and
// writes their present values into it.
void css_update_transitions(dom_node *element, computed_style *style,
                            const css_timing_list lists[TIMING_LISTS]);
