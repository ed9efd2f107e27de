// The call stack and the queues. An item that has moved since the step before glides to its place.
#include "render/views/steps/scene.h"
#include "render/views/timeline/names.h"

const char *const steps_place_titles[PLACE_COUNT] = {
    [PLACE_STACK] = "Call stack", [PLACE_WAITING] = "Waiting",       [PLACE_PROMISES] = "Promises",
    [PLACE_TICKS] = "Tick queue", [PLACE_MICROTASKS] = "Microtasks", [PLACE_TASKS] = "Tasks",
    [PLACE_FRAME] = "Next frame", [PLACE_IDLE] = "Idle callbacks",
};

static const float NESTING = 20;

typedef struct chip {
    const steps_item *item;
    rect rect;
    bool is_solid; // the top of the stack
    bool is_hollow;
} chip;

typedef struct {
    chip chips[PLACE_COUNT * STEPS_LISTED];
    size_t count;
    size_t hidden[PLACE_COUNT];
    rect stack_top;
    steps_item gap; // stands for the frames that there is no room for
    label gap_name;
} chip_set;

// A stack that is too deep fills its panel, with a count just above its bottom frame.
static const steps_item *stack_item(const steps_list *stack, size_t row, size_t rows,
                                    chip_set *set) {
    if (rows == stack->count || rows < 3 || row < rows - 2) {
        return &stack->items[row];
    }
    const steps_item *bottom = &stack->items[stack->listed - 1];
    set->hidden[PLACE_STACK] = 0;
    set->gap_name = label_count(stack->count - rows + 1, "more frame");
    set->gap = (steps_item){.id = UINT64_MAX, .hue = bottom->hue, .name = set->gap_name.text};
    return row == rows - 2 ? &set->gap : bottom;
}

static void place_list(const steps_layout *layout, const steps_list *list, steps_place place,
                       chip_set *set) {
    rect room = steps_panel_room(layout->places[place]);
    float pitch = steps_item_pitch(layout->item_size);
    size_t fit = rect_is_empty(room) ? 0 : (size_t)((room.h + 4) / pitch);
    size_t shown = list->listed < fit ? list->listed : fit;
    set->hidden[place] = list->count - shown;
    for (size_t i = 0; i < shown; i++) {
        rect box = {room.x, room.y + (float)i * pitch, room.w, pitch - 4};
        chip *chip = &set->chips[set->count++];
        if (place != PLACE_STACK) {
            const steps_item *item = &list->items[i];
            rect_cut_left(&box, item->is_nested ? NESTING : 0);
            *chip = (struct chip){item, box, false, place == PLACE_WAITING || item->is_nested};
            continue;
        }
        const steps_item *item = stack_item(list, i, shown, set);
        box.y = rect_bottom(room) - (float)(shown - i) * pitch + 4;
        *chip = (struct chip){item, box, i == 0, item == &set->gap};
        if (i == 0) {
            set->stack_top = box;
        }
    }
}

static void place_all(const steps_layout *layout, const steps_state *state, chip_set *set) {
    set->count = 0;
    set->stack_top = (rect){0};
    for (steps_place place = 0; place < PLACE_COUNT; place++) {
        place_list(layout, &state->lists[place], place, set);
    }
}

static const chip *find(const chip_set *set, uint64_t id) {
    for (const chip *chip = set->chips; chip < set->chips + set->count; chip++) {
        if (chip->item->id == id) {
            return chip;
        }
    }
    return NULL;
}

typedef struct {
    label name;
    const char *remark;
} chip_words;

// What gives way first is a function's opening, then the insides of its arguments, then the end of
// a long name, then the remark.
static chip_words words_that_fit(const painter *p, const steps_item *item, font name, font remark,
                                 float width) {
    float left = width - text_width(p, remark, item->remark.text) - 8;
    label text = label_of("%s", item->call.text[0] ? item->call.text : item->name);
    if (text_width(p, name, text.text) > left) {
        text = code_without_opening(text.text);
    }
    if (text_width(p, name, text.text) > left && item->call.text[0]) {
        if (text_width(p, name, text.text) <= width) { // the source marks its line anyway
            return (chip_words){text, ""};
        }
        text = call_in_outline(text.text);
    }
    bool has_room = left >= fminf(text_width(p, name, text.text), 16 * 0.6F * name.size);
    return (chip_words){text, has_room ? item->remark.text : item->brief_remark.text};
}

static void paint_chip_at(painter *p, const chip *chip, rect box, float size, float opacity) {
    const steps_item *item = chip->item;
    hue_colors colors = paint_hue(p, item->hue);
    color ground = chip->is_hollow ? p->theme->panel : colors.tint;
    if (chip->is_solid) {
        ground = colors.fill;
    }
    color ink = color_fade(chip->is_solid ? p->theme->on_fill : colors.ink, opacity);
    if (item->is_nested) { // an elbow from its promise
        point corner = {box.x - NESTING / 2, rect_center(box).y};
        color line = color_fade(p->theme->muted, opacity);
        draw_line(p->list, (point){corner.x, box.y - 2}, corner, 1.5F, line);
        draw_line(p->list, corner, (point){box.x - 2, corner.y}, 1.5F, line);
    }
    draw_box(p->list, box, 5, color_fade(ground, opacity));
    if (chip->is_hollow || (item->is_new && !chip->is_solid)) {
        draw_outline(p->list, box, 5, item->is_new ? 2 : 1,
                     color_fade(colors.fill, opacity * (item->is_new ? 1 : 0.55F)));
    }
    pen name = pen_of(chip->is_solid ? FACE_MONO_BOLD : FACE_MONO, size, ink);
    pen remark = {{FACE_SANS, fmaxf(TEXT_SMALL, size - 2)}, ink, ALIGN_RIGHT};
    rect row = rect_inset(box, 8, 0);
    chip_words words = words_that_fit(p, item, name.font, remark.font, row.w);
    rect for_remark = row;
    rect_cut_left(&for_remark, fminf(text_width(p, name.font, words.name.text) + 8, row.w / 3));
    rect_cut_right(&row, paint_text(p, for_remark, remark, words.remark) + (*words.remark ? 8 : 0));
    paint_text(p, row, name, words.name.text);
    if (paint_hover(p, box, item->call.text[0] ? item->call.text : item->name) &&
        item->remark.text[0]) {
        tooltip_add(p, item->remark);
    }
}

static rect between(rect from, rect to, float share) {
    return (rect){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                  from.w + (to.w - from.w) * share, from.h + (to.h - from.h) * share};
}

// What is new in a queue comes from the top of the stack, which has put it there, or, for an
// await, has become it.
static rect origin_of(const chip *chip, const chip_set *before, const chip_set *now, bool *fades) {
    *fades = false;
    if (find(before, chip->item->id)) {
        return find(before, chip->item->id)->rect;
    }
    *fades = true;
    bool has_left = rect_is_empty(now->stack_top) ||
                    (!rect_is_empty(before->stack_top) && before->stack_top.y < now->stack_top.y &&
                     chip->item->hue == HUE_MICROTASK);
    rect source = has_left ? before->stack_top : now->stack_top;
    bool was_put = chip->item->is_new && chip->item->line && !rect_is_empty(source);
    return was_put ? source : (rect){chip->rect.x, chip->rect.y - 10, chip->rect.w, chip->rect.h};
}

static void paint_frames(painter *p, const steps_scene *scene, const steps_layout *layout,
                         const chip_set *now) {
    for (steps_place place = 0; place < PLACE_COUNT; place++) {
        if (rect_is_empty(layout->places[place])) {
            continue;
        }
        label more = label_of("+%s more", label_number(now->hidden[place]).text);
        const char *note = place == PLACE_STACK ? scene->run->stack_note : NULL;
        rect room = paint_steps_panel(p, layout, layout->places[place], steps_place_titles[place],
                                      now->hidden[place] ? more.text : note);
        float height = steps_item_pitch(layout->item_size) - 4;
        bool was_empty = scene->glide >= 1 || scene->before.lists[place].count == 0;
        if (scene->now.lists[place].count == 0 && was_empty) {
            paint_text(p,
                       place == PLACE_STACK ? rect_cut_bottom(&room, height)
                                            : rect_cut_top(&room, height),
                       pen_of(FACE_SANS, layout->title_size - 1, p->theme->muted),
                       place == PLACE_WAITING || place == PLACE_PROMISES ? "nothing" : "empty");
        }
    }
}

void paint_places(painter *p, const steps_scene *scene, const steps_layout *layout) {
    chip_set now;
    chip_set before;
    place_all(layout, &scene->now, &now);
    place_all(layout, scene->glide < 1 ? &scene->before : &scene->now, &before);
    paint_frames(p, scene, layout, &now);
    float share = scene->glide * scene->glide * (3 - 2 * scene->glide);
    for (const chip *gone = before.chips; gone < before.chips + before.count; gone++) {
        if (!find(&now, gone->item->id)) {
            paint_chip_at(p, gone, gone->rect, layout->item_size, 1 - 2.5F * share);
        }
    }
    // Those that fly far are drawn last, over the rest.
    for (int far = 0; far < 2; far++) {
        for (const chip *chip = now.chips; chip < now.chips + now.count; chip++) {
            bool fades = false;
            rect from = origin_of(chip, &before, &now, &fades);
            if (far == (hypotf(from.x - chip->rect.x, from.y - chip->rect.y) > 2 * from.h)) {
                paint_chip_at(p, chip, between(from, chip->rect, share), layout->item_size,
                              fades ? 2.5F * share : 1);
            }
        }
    }
}
