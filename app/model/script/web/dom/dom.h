// The DOM, as scripts see it: bindings to the page's element tree. `self` is what
// web_dom_install() returned.
#pragma once

#include "app/model/script/engine/engine.h"

#define NO_OTHER_HOSTS \
    "the model loads nothing from another host. Save it beside the page, or use --engine real"

// After the window exists. Fills the body, and defines `document` and its classes.
void *web_dom_install(engine *engine);
// Parses a source that is HTML, and runs its scripts, in this task and later ones.
void web_dom_load_page(void *self);
// The URL that the page's import maps make of a specifier, to be freed, or NULL. `folder` is the
// URL of the importer's.
char *web_dom_map_import(engine *engine, const char *folder, const char *specifier);
// After a lone script has run: DOMContentLoaded, then load.
void web_dom_loaded(void *self);
void web_dom_input(void *self, const page_input *input, dom_node *target);
bool web_dom_render(void *self, ll_render_step step);
void web_dom_visibility_changed(void *self);
// After ll_loop_clear(), and before engine_destroy().
void web_dom_destroy(void *self);
