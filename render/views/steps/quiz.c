#include "render/views/steps/quiz.h"

#include <stdlib.h>

#include "loop/memory.h"
#include "render/syntax/highlight.h"
#include "render/views/widgets/frame.h"

static const float LEADING = 1.3F, KEY = 44, VERDICT_HEIGHT = 150;

static float fitting_size(const painter *p, font font, const char *text, rect room) {
    while (font.size > TEXT_SMALL &&
           (float)text_line_count(p, font, text, room.w) * floorf(font.size * LEADING) > room.h) {
        font.size--;
    }
    return font.size;
}

static void paint_middle(painter *p, rect room, pen pen, const char *text) {
    paint_paragraph_in_middle(p, room, pen, floorf(pen.font.size * LEADING), text);
}

static rect text_room(rect card) {
    rect room = rect_inset(card, 12, 4);
    rect_cut_left(&room, KEY + 12);
    return room;
}

static void paint_choice(painter *p, rect card, const quiz *quiz, size_t index, float size) {
    bool is_right = quiz->is_answered && index == quiz->correct;
    bool is_wrong = quiz->is_answered && index == quiz->answer && !is_right;
    hue_colors colors = paint_hue(p, is_right ? HUE_GOOD : HUE_BAD);
    bool is_marked = is_right || is_wrong;
    draw_box(p->list, card, 10, is_marked ? colors.tint : p->theme->panel);
    if (is_marked) {
        draw_outline(p->list, card, 10, 3, colors.fill);
    }
    rect key = rect_middle((rect){card.x + 12, card.y, KEY, card.h}, fminf(KEY, card.h - 8));
    draw_box(p->list, key, 8, is_marked ? colors.fill : p->theme->control);
    point center = rect_center(key);
    if (is_wrong) {
        paint_cross(p, center, 9, p->theme->on_fill);
    } else if (is_right) {
        point low = {center.x - 3, center.y + 8};
        draw_line(p->list, (point){center.x - 11, center.y}, low, 4, p->theme->on_fill);
        draw_line(p->list, low, (point){center.x + 11, center.y - 8}, 4, p->theme->on_fill);
    } else {
        paint_text(p, key, (pen){{FACE_SANS_BOLD, 26}, p->theme->text, ALIGN_CENTER},
                   label_number(index + 1).text);
    }
    color ink = quiz->is_answered && !is_marked ? p->theme->muted : p->theme->text;
    paint_middle(p, text_room(card), pen_of(FACE_MONO, size, ink), quiz->choices[index]);
}

static void paint_verdict(painter *p, rect area, const quiz *quiz) {
    const char *text = quiz->is_answered ? quiz->explanation : quiz->hint.text;
    rect room = rect_inset(area, 4, 4);
    pen pen = pen_of(FACE_SANS, 26, quiz->is_answered ? p->theme->text : p->theme->muted);
    pen.font.size = fitting_size(p, pen.font, text, room);
    paint_middle(p, room, pen, text);
}

static headline headline_of(const quiz *quiz) {
    label question = label_of("%s", quiz->question);
    if (!quiz->is_answered || quiz->answer == quiz->count) {
        return (headline){HUE_TASK, question, {""}};
    }
    bool is_right = quiz->answer == quiz->correct;
    return (headline){is_right ? HUE_GOOD : HUE_BAD, label_of(is_right ? "Right" : "Not quite"),
                      question};
}

// Comments often say what a script prints, so they are blank until the answer is out.
static void paint_code_to_read(painter *p, rect room, const quiz *quiz,
                               const indexed_source *source) {
    char *text = ll_strdup(source->text);
    for (size_t i = 0; text[i] && !quiz->is_answered; i++) {
        if (source->kinds[i] == SYNTAX_COMMENT && text[i] != '\n') {
            text[i] = ' ';
        }
    }
    indexed_source shown = *source;
    shown.text = text;
    source_mark mark = {quiz->line, HUE_NEUTRAL, MARK_CALLER};
    paint_source(p, room, &shown,
                 &(source_look){.focus = quiz->line, .marks = &mark, .mark_count = quiz->line > 0});
    free(text);
}

quiz_layout paint_quiz(painter *p, rect area, const quiz *quiz, const char *title,
                       const indexed_source *source) {
    headline headline = headline_of(quiz);
    paint_header(p, rect_cut_top(&area, HEADER_HEIGHT), &headline, NULL, 0);
    rect column = rect_cut_right(&area, floorf(area.w * 0.44F));
    rect_cut_right(&area, PANEL_GAP);
    paint_code_to_read(p, paint_panel(p, area, title), quiz, source);

    paint_verdict(p, rect_cut_bottom(&column, fminf(VERDICT_HEIGHT, column.h * 0.28F)), quiz);
    quiz_layout layout = {0};
    float pitch = floorf(fminf(130, column.h / (float)quiz->count));
    // One size for all, since a longer choice must not stand out.
    float size = 28;
    for (size_t i = 0; i < quiz->count; i++) {
        layout.choices[i] = rect_cut_top(&column, pitch - 8);
        rect_cut_top(&column, 8);
        size = fitting_size(p, (font){FACE_MONO, size}, quiz->choices[i],
                            text_room(layout.choices[i]));
    }
    for (size_t i = 0; i < quiz->count; i++) {
        paint_choice(p, layout.choices[i], quiz, i, size);
    }
    return layout;
}
