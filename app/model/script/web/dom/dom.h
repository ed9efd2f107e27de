// The DOM, as scripts see it: bindings to the page's element tree. `self` is what
// web_dom_install() returned.
#pragma once

#include "app/model/script/engine/engine.h"

// After the window exists. Fills the body, and defines `document` and its classes.
void *web_dom_install(engine *engine);
// After the script has run: DOMContentLoaded, then load.
void web_dom_loaded(void *self);
void web_dom_input(void *self, const page_input *input, dom_node *target);
bool web_dom_render(void *self, ll_render_step step);
void web_dom_visibility_changed(void *self);
// After ll_loop_clear(), and before engine_destroy().
void web_dom_destroy(void *self);
