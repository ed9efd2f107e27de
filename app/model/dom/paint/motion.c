// A painted frame takes along a copy of its transitions and animations of transform and opacity, so
// that another thread can move and fade its items. What was not painted, being invisible then,
// stays unseen.
#include "app/model/dom/paint/motion.h"

#include <stdlib.h>
#include <string.h>

#include "app/model/dom/paint/brush.h"
#include "loop/memory.h"

enum { MAX_MOTIONS = 1024 };

typedef struct {
    const dom_node *element; // only while it is being painted
    size_t first, end;       // its items
    affine outer;
    rect area, clip;
    computed_style style;
    css_transition transition;
    css_track track; // of an animation, in the place of the transition; it owns its stops
    css_clock clock;
} motion;

// An element comes before those inside it.
struct dom_motions {
    double time;
    motion *items;
    size_t count, capacity;
};

void dom_marks_free(dom_marks *marks) {
    if (marks->motions) {
        motion_forget(marks);
        free(marks->motions->items);
        free(marks->motions);
    }
}

void motion_forget(dom_marks *marks) {
    while (marks->motions && marks->motions->count > 0) {
        free(marks->motions->items[--marks->motions->count].track.stops);
    }
}

static bool is_composited(const dom_node *element, css_property property) {
    return property == CSS_OPACITY ||
           (property == CSS_TRANSFORM && style_keyword(element->style, CSS_DISPLAY) != KW_INLINE);
}

// A later one of the same property takes its place. NULL past the limit.
static motion *add_motion(dom_marks *marks, const motion *model, css_property property) {
    if (!marks->motions) {
        marks->motions = ll_alloc(1, sizeof *marks->motions);
    }
    struct dom_motions *all = marks->motions;
    all->time = model->element->document->timeline.now;
    size_t place = all->count;
    for (size_t i = all->count; i-- > 0 && all->items[i].element == model->element;) {
        place = all->items[i].track.property == property ? i : place;
    }
    if (place == MAX_MOTIONS) {
        return NULL;
    }
    if (place == all->count) {
        all->items = ll_reserve(all->items, &all->capacity, ++all->count, sizeof *all->items);
    } else {
        free(all->items[place].track.stops);
    }
    all->items[place] = *model;
    all->items[place].track.property = property;
    return &all->items[place];
}

// As in Chromium, an animation that also changes anything else is the main thread's.
static void add_animation(dom_marks *marks, const motion *model, const dom_animation *animation) {
    const css_track *end = animation->tracks + animation->track_count;
    for (const css_track *track = animation->tracks; track < end; track++) {
        if (!is_composited(model->element, track->property)) {
            return;
        }
    }
    for (const css_track *track = animation->tracks; track < end; track++) {
        motion *added = add_motion(marks, model, track->property);
        if (added) {
            added->clock = animation->clock;
            added->track.count = track->count;
            added->track.stops = memcpy(ll_alloc(track->count, sizeof(css_stop)), track->stops,
                                        track->count * sizeof(css_stop));
        }
    }
}

void motion_begin(dom_marks *marks, const dom_node *element, const view *view, rect area,
                  size_t first) {
    const dom_animation *animation = css_animations_of(element);
    if (!element->transitions && !animation) {
        return;
    }
    motion model = {
        element, first, first, view->untransformed, area, view->clip, .style = *element->style};
    for (const css_transition *at = element->transitions; at; at = at->next) {
        motion *added =
            is_composited(element, at->property) ? add_motion(marks, &model, at->property) : NULL;
        if (added) {
            added->transition = *at;
        }
    }
    for (; animation; animation = animation->next) {
        if (animation->track_count > 0) {
            add_animation(marks, &model, animation);
        }
    }
}

void motion_end(dom_marks *marks, const dom_node *element, size_t end) {
    bool moves = element->transitions || css_animations_of(element);
    size_t count = moves && marks->motions ? marks->motions->count : 0;
    for (size_t i = 0; i < count; i++) {
        if (marks->motions->items[i].element == element) {
            marks->motions->items[i].end = end;
        }
    }
}

static void move_item(draw_item *item, affine by) {
    affine turn = {
        cosf(item->angle), sinf(item->angle), -sinf(item->angle), cosf(item->angle), 0, 0};
    pose p = affine_pose(affine_multiply(by, turn));
    float scale = fminf(p.x, p.y);
    if (item->kind == DRAW_TEXT) {
        point start = affine_apply(by, (point){item->rect.x, item->rect.y});
        item->rect = (rect){start.x, start.y, item->rect.w * scale, item->rect.h * scale};
        item->font.size *= scale;
    } else {
        item->rect = affine_place(by, p, item->rect);
    }
    item->angle = p.angle;
    item->radius *= scale;
    item->stroke *= scale;
}

static bool can_be_drawn(const draw_item *item) {
    rect area = item->rect;
    return fabsf(area.x) + fabsf(area.y) + area.w + area.h < 1e7F &&
           (item->kind != DRAW_TEXT || brush_can_draw(item->font));
}

static void move(const motion *m, const computed_style *later, draw_item *items) {
    affine was = affine_multiply(m->outer, walk_transform_within(&m->style, m->area));
    affine is = affine_multiply(m->outer, walk_transform_within(later, m->area));
    affine by = affine_multiply(is, affine_invert(was));
    for (size_t i = m->first; i < m->end; i++) {
        draw_item moved = items[i];
        move_item(&moved, by);
        if (moved.clip.w < m->clip.w || moved.clip.h < m->clip.h) { // made inside, so it goes along
            moved.clip = rect_intersect(m->clip, affine_bounds(by, moved.clip));
        }
        if (can_be_drawn(&moved)) {
            items[i] = moved;
        } else {
            items[i].color.a = 0;
        }
    }
}

static void fade(const motion *m, float opacity, draw_item *items) {
    for (size_t i = m->first; i < m->end && m->style.opacity > 0; i++) {
        items[i].color.a =
            (uint8_t)fminf(0xff, (float)items[i].color.a * opacity / m->style.opacity);
    }
}

// An animation that ends meanwhile stays at its end, until the main thread takes it away.
static style_value value_at(const motion *m, double time) {
    blend_context context = {.size = {m->area.w, m->area.h}};
    if (!m->track.stops) {
        return css_transition_value(&m->transition, time, &context);
    }
    css_clock clock = m->clock;
    clock.timing.fill = FILL_FORWARDS | FILL_BACKWARDS;
    return css_track_value(&m->track, css_clock_position(&clock, time).progress, &context);
}

void dom_carry_on(const dom_marks *marks, draw_list *copy, double time) {
    const struct dom_motions *all = marks->motions;
    for (size_t i = all && time > all->time ? all->count : 0; i-- > 0;) {
        const motion *m = &all->items[i];
        computed_style later = m->style;
        style_value value = value_at(m, time);
        blend_write(&later, m->track.property, &value);
        if (m->track.property == CSS_OPACITY) {
            fade(m, later.opacity, copy->items);
        } else {
            move(m, &later, copy->items);
        }
    }
}
