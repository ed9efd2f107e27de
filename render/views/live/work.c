// The injected work: its progress, the JavaScript that it stands for, and what it cost.
#include <ctype.h>
#include <string.h>

#include "render/views/live/scene.h"
#include "render/views/widgets/code.h"

static const float LINE = 21;

static void paint_invitation(painter *p, rect area, bool mentions_tour) {
    static const struct {
        const char *key, *text;
    } steps[] = {
        {"4", "Freeze the page for a second, and click the button meanwhile."},
        {"Y", "Do work in slices instead. Try T, C, G, I and W too."},
        {"Tab", "Compare all the ways."},
    };
    for (size_t i = 0; i < LL_COUNT(steps) && area.h >= 3 * LINE; i++) {
        rect words = area;
        rect cap = rect_cut_left(&words, 52);
        cap.h = CHIP_HEIGHT;
        paint_key_cap(p, &cap, steps[i].key);
        rect_cut_top(&words, 1.5F);
        paint_paragraph(p, &words, pen_of(FACE_SANS, TEXT_BODY, p->theme->text), LINE,
                        steps[i].text);
        rect_cut_top(&area, words.y - area.y + 14);
    }
    if (mentions_tour && area.h >= 2 * LINE) {
        pen pen = pen_muted(p, TEXT_BODY);
        paint_text(p, rect_cut_top(&area, LINE), pen, "For a guided talk, start");
        paint_text(p, rect_cut_top(&area, LINE),
                   pen_of(FACE_MONO_BOLD, TEXT_BODY, paint_hue(p, HUE_TASK).ink), "looplab tour");
    }
}

static label progress_text(const ll_work *row) {
    if (!row->started) {
        return label_of(row->end == LL_NEVER ? "waiting for its turn" : "stopped before it began");
    }
    label done = label_duration(row->done);
    const char *state = row->stopped ? ", stopped" : "";
    if (row->amount == LL_NEVER) {
        return label_of("%s of work%s", done.text, row->end == LL_NEVER ? "; Esc stops it" : state);
    }
    return label_of("%s of %s%s", done.text, label_duration(row->amount).text, state);
}

static void paint_result(painter *p, rect area, const live_scene *scene) {
    const ll_work *row = &scene->work->row;
    ll_time took = ll_work_took(row, scene->status.now);
    const figure figures[] = {
        {label_duration(took), row->end == LL_NEVER ? "so far" : "took", HUE_NEUTRAL},
        {label_number(row->frames), row->frames == 1 ? "frame" : "frames", HUE_NEUTRAL},
        {label_duration(row->longest_gap), "longest gap",
         row->longest_gap > LL_LONG_TASK ? HUE_BAD : HUE_NEUTRAL},
    };
    const float shares[] = {0.38F, 0.28F, 0.34F};
    float width = area.w;
    for (size_t i = 0; i < (scene->picture ? 3 : 1); i++) {
        rect cell = rect_cut_left(&area, width * shares[i]);
        color ink = figures[i].hue == HUE_BAD ? paint_hue(p, HUE_BAD).ink : p->theme->text;
        paint_text(p, rect_cut_top(&cell, 24), pen_of(FACE_SANS_BOLD, TEXT_LARGE, ink),
                   figures[i].value.text);
        paint_text(p, cell, pen_muted(p, TEXT_SMALL), figures[i].name);
    }
}

// As large as its longest line and its height allow.
static void paint_listing(painter *p, rect *area, const char *code) {
    static const float PADDING = 8;
    float lines = 0;
    float columns = 24;
    for (const char *line = code; line; line = strchr(line + 1, '\n'), lines++) {
        columns = fmaxf(columns, (float)strcspn(line + 1, "\n") + 1);
    }
    float advance = text_width(p, (font){FACE_MONO, 1}, "0");
    float room = area->h - PADDING;
    float size =
        floorf(clamp(fminf(area->w / columns / advance, room / lines / 1.4F), TEXT_SMALL, 40));
    float line_height = floorf(clamp(room / lines, size * 1.15F, size * 1.45F));
    rect well = rect_inset(rect_cut_top(area, lines * line_height + PADDING), -PADDING, 0);
    draw_box(p->list, well, 6, p->theme->well);
    well = rect_inset(well, PADDING, PADDING / 2);
    paint_code(p, &well, size, line_height, code);
}

static void paint_work(painter *p, rect area, const live_scene *scene) {
    const work_card *work = scene->work;
    bool endless = work->row.amount == LL_NEVER;
    paint_progress(p, rect_cut_top(&area, 8),
                   endless && work->row.end == LL_NEVER ? HUE_BAD : HUE_TASK,
                   endless ? 1 : (float)work->row.done / (float)work->row.amount);
    paint_text(p, rect_cut_top(&area, 30), pen_muted(p, TEXT_SMALL),
               progress_text(&work->row).text);
    if (area.h > 180) {
        paint_result(p, rect_cut_bottom(&area, 42), scene);
        rect_cut_bottom(&area, 10);
    }
    paint_listing(p, &area, work->code.text);
    pen lesson = pen_of(FACE_SANS, TEXT_BODY, p->theme->text);
    label sentence = label_of("%c%s.", toupper((unsigned char)work->lesson[0]), work->lesson + 1);
    rect_cut_top(&area, 8);
    if ((float)text_line_count(p, lesson.font, sentence.text, area.w) * LINE <= area.h) {
        paint_paragraph(p, &area, lesson, LINE, sentence.text);
    }
}

void paint_work_panel(painter *p, rect panel, const live_scene *scene) {
    rect area = paint_panel(p, panel, scene->work ? scene->work->title : "Try this");
    if (!scene->script && area.h > 200) {
        rect row = rect_cut_bottom(&area, 28);
        row.y += 8;
        label setting = label_of("Next: %s in %s slices", label_duration(scene->next_amount).text,
                                 label_duration(scene->next_slice).text);
        paint_text(p, row, pen_muted(p, TEXT_SMALL), setting.text);
    }
    rect_cut_top(&area, 4);
    if (scene->work) {
        paint_work(p, area, scene);
    } else {
        paint_invitation(p, area, scene->offers_tour);
    }
}
