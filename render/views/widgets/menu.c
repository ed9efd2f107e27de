#include "render/views/widgets/menu.h"

static const float ROW = 30, LEAST_COLUMN = 560, NAME_WIDTH = 190, TITLE_ROW = 46;

static void paint_title(painter *p, rect row, const menu *menu) {
    paint_word(p, &row, pen_of(FACE_SANS_BOLD, 22, p->theme->text), menu->title, MARGIN);
    pen quiet = pen_muted(p, TEXT_BODY);
    const char *keys = "↑ ↓ and Enter, or click. Esc goes back.";
    rect_cut_right(&row, paint_text(p, row, pen_aligned(quiet, ALIGN_RIGHT), keys) + MARGIN);
    if (*menu->filter) {
        paint_text(p, row, pen_of(FACE_MONO_BOLD, 20, paint_hue(p, HUE_INPUT).ink), menu->filter);
    } else {
        paint_text(p, row, quiet, "type to search");
    }
}

static void paint_item(painter *p, rect row, const menu_item *item, bool is_chosen) {
    if (is_chosen || rect_contains(row, p->pointer)) {
        draw_box(p->list, row, 6, is_chosen ? paint_hue(p, HUE_INPUT).tint : p->theme->well);
    }
    row = rect_inset(row, 10, 0);
    paint_text(p, rect_cut_left(&row, NAME_WIDTH), pen_of(FACE_MONO_BOLD, 16, p->theme->text),
               item->name.text);
    paint_text(p, row, pen_muted(p, TEXT_BODY), item->detail.text);
}

// Lays out one page from `first`, and paints it if `p` is given. Returns the item after its last.
static size_t paint_page(painter *p, rect room, const menu *menu, size_t first, size_t *hovered) {
    float width = floorf(room.w / fmaxf(1, floorf(room.w / LEAST_COLUMN)));
    rect column = {0};
    for (size_t i = first; i < menu->count; i++) {
        const menu_item *item = &menu->items[i];
        bool has_heading = i == first || item->group != item[-1].group;
        if (column.h < (has_heading ? 2 * ROW : ROW)) {
            if (room.w < width && i > first) {
                return i;
            }
            column = rect_cut_left(&room, width);
            has_heading = true;
        }
        rect heading = rect_inset(rect_cut_top(&column, has_heading ? ROW : 0), 10, 0);
        rect row = rect_cut_top(&column, ROW);
        if (!p) {
            continue;
        }
        if (has_heading) {
            paint_text(p, heading, pen_of(FACE_SANS_BOLD, TEXT_BODY, paint_hue(p, HUE_TASK).ink),
                       item->group);
        }
        paint_item(p, row, item, i == menu->chosen);
        if (rect_contains(row, p->pointer)) {
            *hovered = i;
        }
    }
    return menu->count;
}

size_t paint_menu(painter *p, rect area, const menu *menu) {
    rect room = paint_panel(p, rect_inset(area, MARGIN, MARGIN), NULL);
    paint_title(p, rect_inset(rect_cut_top(&room, TITLE_ROW), 10, 0), menu);
    rect footer = rect_cut_bottom(&room, 20);
    size_t first = 0;
    size_t end = paint_page(NULL, room, menu, 0, NULL);
    while (end <= menu->chosen && end < menu->count) {
        first = end;
        end = paint_page(NULL, room, menu, first, NULL);
    }
    size_t hovered = menu->count;
    paint_page(p, room, menu, first, &hovered);
    if (menu->count == 0) {
        paint_notice(p, room, "Nothing has that in its name or description");
    } else if (end < menu->count) {
        paint_text(p, footer, (pen){{FACE_SANS, TEXT_SMALL}, p->theme->muted, ALIGN_RIGHT},
                   label_of("%zu more ↓", menu->count - end).text);
    }
    return hovered;
}
