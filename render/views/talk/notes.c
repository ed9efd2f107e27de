// The speaker's own window.
#include "render/views/talk/talk.h"

static const float LEADING = 1.35F;

static float notes_height(const painter *p, const speaker_notes *notes, float size, float width) {
    float height = 0;
    for (size_t i = 0; i < notes->note_count; i++) {
        size_t lines = text_line_count(p, (font){FACE_SANS, size}, notes->notes[i], width);
        height += (float)lines * floorf(size * LEADING) + size / 2;
    }
    return height;
}

static void paint_paragraphs(painter *p, rect panel, const speaker_notes *notes) {
    rect room = paint_panel(p, panel, NULL);
    paint_text(p, rect_cut_top(&room, 30), pen_of(FACE_SANS_BOLD, 22, paint_hue(p, HUE_TASK).ink),
               notes->name);
    rect_cut_top(&room, 8);
    float size = 28;
    while (size > TEXT_SMALL && notes_height(p, notes, size, room.w) > room.h) {
        size--;
    }
    if (notes->note_count == 0) {
        paint_notice(p, room, "This stop has no note= lines");
    }
    for (size_t i = 0; i < notes->note_count; i++) {
        paint_paragraph(p, &room, pen_of(FACE_SANS, size, p->theme->text), floorf(size * LEADING),
                        notes->notes[i]);
        rect_cut_top(&room, size / 2);
    }
}

void paint_notes(painter *p, rect area, const speaker_notes *notes) {
    area = rect_inset(area, MARGIN, PANEL_GAP);
    rect top = rect_cut_top(&area, 56);
    paint_word(p, &top, pen_of(FACE_MONO_BOLD, 40, p->theme->text), notes->elapsed.text, 24);
    pen quiet = pen_muted(p, 22);
    rect_cut_right(&top,
                   paint_text(p, top, pen_aligned(quiet, ALIGN_RIGHT), notes->clock.text) + MARGIN);
    paint_text(p, top, quiet, notes->place.text);

    rect next = paint_panel(p, rect_cut_bottom(&area, 112),
                            notes->next_title ? notes->next_title : "The end");
    paint_paragraph(p, &next, pen_of(FACE_SANS, 21, p->theme->text), 28,
                    notes->next_title ? notes->next : "");
    rect_cut_bottom(&area, PANEL_GAP);
    paint_paragraphs(p, area, notes);
}
