// The stops of a talk in columns, a chapter to each as far as it fits.
#include "render/views/talk/talk.h"

static const float ROW = 34, HEADING = 40, NARROWEST_COLUMN = 300;

// Where the column that starts with that entry ends.
static size_t column_end(const overview *overview, size_t first, size_t rows) {
    size_t end = first + 1;
    while (end < overview->count && end - first < rows && !overview->entries[end].chapter) {
        end++;
    }
    return end;
}

static void paint_entry(painter *p, rect row, const overview *overview, size_t index) {
    bool is_chosen = index == overview->chosen;
    hue_colors colors = paint_hue(p, HUE_TASK);
    if (is_chosen || index == overview->present) {
        draw_box(p->list, rect_inset(row, 0, 1), 7, is_chosen ? colors.fill : colors.tint);
    }
    row = rect_inset(row, 8, 0);
    paint_text(p, rect_cut_left(&row, 30),
               (pen){{FACE_SANS, 16}, is_chosen ? p->theme->on_fill : p->theme->muted, ALIGN_RIGHT},
               label_number(overview->entries[index].number).text);
    rect_cut_left(&row, 10);
    paint_text(p, row,
               pen_of(FACE_SANS, TEXT_LARGE, is_chosen ? p->theme->on_fill : p->theme->text),
               overview->entries[index].name);
}

size_t paint_overview(painter *p, rect area, const overview *overview) {
    rect room = paint_panel(p, rect_inset(area, MARGIN, MARGIN), NULL);
    paint_text(p, rect_cut_bottom(&room, 26), pen_muted(p, TEXT_BODY),
               "Choose a stop with the arrows or the mouse. Enter goes there, and Esc stays.");
    size_t rows = (size_t)fmaxf(1, (room.h - HEADING) / ROW);
    size_t most = (size_t)fmaxf(1, room.w / NARROWEST_COLUMN);
    size_t columns = 0;
    size_t page = 0; // its first entry
    for (size_t first = 0; first < overview->count; first = column_end(overview, first, rows)) {
        page = columns % most == 0 && first <= overview->chosen ? first : page;
        columns++;
    }
    columns = columns < most ? columns : most;
    float width = room.w / (float)columns;
    size_t pointed = overview->count;
    for (size_t first = page; columns-- > 0 && first < overview->count;) {
        rect column = rect_inset(rect_cut_left(&room, width), 4, 0);
        const char *chapter = overview->entries[first].chapter;
        paint_text(p, rect_inset(rect_cut_top(&column, HEADING), 8, 0),
                   pen_of(FACE_SANS_BOLD, 22, paint_hue(p, HUE_TASK).ink), chapter ? chapter : "");
        for (size_t end = column_end(overview, first, rows); first < end; first++) {
            rect row = rect_cut_top(&column, ROW);
            paint_entry(p, row, overview, first);
            pointed = rect_contains(row, p->pointer) ? first : pointed;
        }
    }
    return pointed;
}
