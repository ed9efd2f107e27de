// A list to choose from, over the whole picture.
#pragma once

#include "render/views/widgets/paint.h"

typedef struct {
    label name;
    label detail;
    const char *group; // the items of one stand together
} menu_item;

typedef struct {
    const char *title;
    const char *filter; // what has been typed
    const menu_item *items;
    size_t count, chosen;
} menu;

// It shows the page that has the chosen item. Returns the item under the pointer, or `count`.
size_t paint_menu(painter *p, rect area, const menu *menu);
