// The page's panel: what the compositor presents, with the inspector's remarks on top.
#include <string.h>

#include "render/views/live/scene.h"

// The word stands above the box's track, where no trail can run into it, and clear of its title.
static void mark_frozen_boxes(painter *p, point corner, float scale, const live_scene *scene) {
    const page_picture *picture = scene->picture;
    hue_colors bad = paint_hue(p, HUE_BAD);
    pen pen = {{FACE_SANS_BOLD, TEXT_BODY * scale}, bad.ink, ALIGN_RIGHT};
    for (size_t i = 0; i < picture->tracer_count; i++) {
        if (scene->status.now - picture->tracers[i].moved_at > LL_LONG_TASK) {
            rect box = picture->tracers[i].rect;
            rect word = {0, box.y - 26, clamp(rect_right(box) + 4, 240, picture->list.size.w), 20};
            draw_outline(p->list, rect_place(rect_inset(box, -2, -2), corner, scale), 9 * scale,
                         2.5F * scale, bad.fill);
            paint_text(p, rect_place(word, corner, scale), pen, "frozen");
        }
    }
}

static label unhandled_input(const ll_status_queue *queue) {
    size_t clicks = 0;
    size_t keys = 0;
    for (size_t i = 0; i < queue->listed; i++) {
        clicks += strcmp(queue->jobs[i].name, "click") == 0;
        keys += strncmp(queue->jobs[i].name, "key", 3) == 0;
    }
    size_t count = queue->count > queue->listed ? queue->count : clicks + keys;
    const char *noun = count == keys ? "key" : "input";
    if (count == clicks) {
        noun = "click";
    }
    return count ? label_of("%s not handled yet", label_count(count, noun).text) : (label){""};
}

static void paint_remark(painter *p, rect panel, const live_scene *scene) {
    rect row = panel_title_row(panel);
    rect_cut_left(&row, 50);
    pen pen = {{FACE_SANS_BOLD, TEXT_BODY}, paint_hue(p, HUE_INPUT).ink, ALIGN_RIGHT};
    if (scene->picture->is_settling) {
        pen.color = p->theme->muted;
        paint_text(p, row, pen, "reading the browser's trace…");
    } else if (scene_busy(scene) > LL_LONG_TASK) {
        paint_text(p, row, pen, unhandled_input(&scene->status.queues[LL_QUEUE_INPUT]).text);
    } else if (scene->picture->has_keys) {
        paint_text(p, row, pen, "keys go to the page until Esc");
    } else if (scene->no_compositor) {
        pen.color = p->theme->muted;
        paint_text(p, row, pen, "one thread for everything");
    }
}

static void paint_button(painter *p, rect area, color fill, color ink, const char *text) {
    draw_box(p->list, area, 8, fill);
    paint_text(p, area, (pen){{FACE_SANS_BOLD, TEXT_BODY}, ink, ALIGN_CENTER}, text);
}

static void paint_dialog(painter *p, rect viewport, const page_dialog *dialog) {
    const theme *theme = p->theme;
    dialog_layout layout = page_dialog_layout(dialog, (extent){viewport.w, viewport.h});
    point corner = {viewport.x, viewport.y};
    rect box = rect_place(layout.box, corner, 1);
    rect message = rect_place(layout.message, corner, 1);
    pen text = pen_of(FACE_SANS, TEXT_BODY, theme->text);
    draw_box(p->list, viewport, 0, color_fade(theme->background, 0.6F));
    draw_box(p->list, box, 12, theme->panel);
    draw_outline(p->list, box, 12, 2, theme->rule);
    paint_paragraph(p, &message, text, 22, dialog->message);
    paint_button(p, rect_place(layout.accept, corner, 1), paint_hue(p, HUE_RENDERING).fill,
                 theme->on_fill, "OK");
    if (dialog->kind != DIALOG_ALERT) {
        paint_button(p, rect_place(layout.cancel, corner, 1), theme->control, theme->text,
                     "Cancel");
    }
    if (dialog->kind == DIALOG_PROMPT) {
        rect field = rect_place(layout.field, corner, 1);
        draw_box(p->list, field, 8, theme->well);
        draw_outline(p->list, field, 8, 2, paint_hue(p, HUE_RENDERING).fill);
        field = rect_inset(field, 10, 0);
        float caret = field.x + paint_text(p, field, text, dialog->answer) + 1;
        draw_box(p->list, rect_middle((rect){caret, field.y, 1.5F, field.h}, 20), 0, theme->text);
    }
}

void paint_page_panel(painter *p, const live_layout *layout, const live_scene *scene) {
    rect panel = layout->page;
    rect viewport = layout->viewport;
    rect room = paint_panel(p, panel, "Page");
    if (!scene->picture) {
        paint_notice(p, room, "Node has no page");
        return;
    }
    paint_remark(p, panel, scene);
    const draw_list *page = &scene->picture->list;
    float scale = layout->page_scale;
    point corner = {viewport.x, viewport.y};
    rect outer = draw_clip(p->list, room);
    // Nor can it follow a change of theme, and its text reads only on the ground it was painted
    // for.
    if (memcmp(&page->background, &p->theme->panel, sizeof(color)) != 0) {
        draw_box(p->list, room, 0, page->background);
    }
    draw_list_append(p->list, page, 0, page->count, corner, scale);
    if (scene->picture->is_starting) {
        paint_notice(p, room, "Starting the browser");
    } else if (scene->picture->dialog.kind != DIALOG_NONE) {
        paint_dialog(p, viewport, &scene->picture->dialog);
    } else if (scene->status.hidden) {
        draw_box(p->list, room, 0, color_fade(p->theme->panel, 0.85F));
        paint_text(p, room, (pen){{FACE_SANS_BOLD, TEXT_TITLE}, p->theme->text, ALIGN_CENTER},
                   "Hidden");
    } else if (scene_busy(scene) > LL_LONG_TASK) {
        mark_frozen_boxes(p, corner, scale, scene);
    }
    p->list->clip = outer;
}
