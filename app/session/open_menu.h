// What can be opened from the window: an empty page, unsaved text, and the examples.
#pragma once

#include "app/session/draft.h"
#include "render/views/widgets/menu.h"

typedef struct {
    menu_item item;
    enum { OPEN_EMPTY, OPEN_DRAFT, OPEN_RECOVERED, OPEN_EXAMPLE } kind;
    script_rules rules;
    draft *draft;
    char *file; // a path, or an example's name
} open_choice;

typedef struct {
    open_choice *choices;
    size_t count, capacity;
    strbuf filter;
    size_t chosen; // among those that the filter leaves, as is `hovered`
    size_t hovered;
} open_menu;

open_menu *open_menu_create(draft *const *drafts, size_t count);
void open_menu_destroy(open_menu *self);
void open_menu_move(open_menu *self, int steps);
// "" takes back a character.
void open_menu_type(open_menu *self, const char *text);
// NULL if there is no such choice.
const open_choice *open_menu_choice(const open_menu *self, size_t index);
void open_menu_draw(open_menu *self, painter *p, rect area);
