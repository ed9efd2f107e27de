// IntersectionObserver. Intersections are found after a frame's layout, and told in a task after
// it.
#include <math.h>

#include "app/base/word_list.h"
#include "app/model/dom/visible.h"
#include "app/model/script/bind/callback.h"
#include "app/model/script/common/clock.h"
#include "app/model/script/web/dom/element_observer.h"
#include "app/model/script/web/dom/frame_steps.h"

enum { SIDES = 4, NEVER_TOLD = -1 };

typedef struct {
    double length;
    bool is_percentage;
} margin;

typedef struct {
    element_observer targets;
    JSValue root, thresholds, records;
    margin margins[SIDES]; // from the top, clockwise
} intersection_observer;

typedef struct {
    bind_object object;
    JSValue target, bounds, intersection, root_bounds;
    double time, ratio;
    bool is_intersecting;
} entry;

typedef struct {
    held_list observers; // those that observe anything, or have records
    bool is_delivery_queued;
} registry;

static const bind_class observer_class, entry_class;

static void release_registry(engine *engine, void *state) {
    scope s;
    scope_begin(&s, engine);
    held_take(&s, &((registry *)state)->observers);
    scope_end(&s);
}

static registry *registry_of(const scope *s) {
    return engine_state(s->engine, &observer_class, sizeof(registry), release_registry);
}

// ---- Geometry

// Rectangles that only touch still intersect.
static bool cut(rect *area, rect clip) {
    float left = fmaxf(area->x, clip.x);
    float top = fmaxf(area->y, clip.y);
    *area = (rect){left, top, fminf(rect_right(*area), rect_right(clip)) - left,
                   fminf(rect_bottom(*area), rect_bottom(clip)) - top};
    return area->w >= 0 && area->h >= 0;
}

static rect bounds_of_root(scope *s, const intersection_observer *self, const dom_node *root) {
    extent viewport = dom_viewport(dom_of(s)->document);
    rect area = {0, 0, viewport.w, viewport.h};
    if (root && !dom_clip_rect(root, &area)) {
        area = dom_bounding_rect(root);
    }
    float by[SIDES];
    for (int side = 0; side < SIDES; side++) {
        float whole = side % 2 ? area.w : area.h;
        const margin *given = &self->margins[side];
        by[side] = truncf((float)given->length * (given->is_percentage ? whole / 100 : 1));
    }
    return (rect){area.x - by[3], area.y - by[0], area.w + by[1] + by[3], area.h + by[0] + by[2]};
}

// False if it is cut off altogether, or is not inside the root.
static bool find_visible_part(const dom_node *element, const dom_node *root, rect root_bounds,
                              rect *area) {
    if (!dom_has_box(element)) {
        return false;
    }
    bool is_visible = true;
    const dom_node *above = dom_container_of(element);
    for (; above && above != root; above = dom_container_of(above)) {
        rect clip;
        is_visible &= !dom_clip_rect(above, &clip) || cut(area, clip);
    }
    return above == root && is_visible && cut(area, root_bounds);
}

// ---- Frames

static void check(scope *s, intersection_observer *self, observation *at, const dom_node *root,
                  rect root_bounds) {
    rect bounds = dom_bounding_rect(at->element->node);
    rect part = bounds;
    bool intersects = find_visible_part(at->element->node, root, root_bounds, &part);
    double whole = (double)bounds.w * bounds.h;
    double ratio = intersects && whole > 0 ? fmin(1, (double)part.w * part.h / whole) : intersects;
    int reached = 0;
    for (uint32_t i = 0; intersects && i < scope_length(s, self->thresholds); i++) {
        reached += scope_number(s, scope_at(s, self->thresholds, i)) <= ratio;
    }
    entry *made = reached != at->reached ? class_new(s, &entry_class) : NULL;
    if (made) {
        at->reached = reached;
        made->time = page_moment_ms(ll_loop_now(engine_loop(s->engine)));
        made->ratio = (float)ratio;
        made->is_intersecting = reached > 0;
        scope_store(s, &made->target, at->value);
        scope_store(s, &made->bounds, geometry_new_rect(s, bounds, true));
        scope_store(s, &made->intersection,
                    geometry_new_rect(s, intersects ? part : (rect){0}, true));
        scope_store(s, &made->root_bounds, geometry_new_rect(s, root_bounds, true));
        scope_append(s, &self->records, value_of(made));
    }
}

static JSValueConst deliver(scope *s) {
    registry *all = registry_of(s);
    all->is_delivery_queued = false;
    // Only a frame takes observers off the list.
    for (size_t i = 0; i < all->observers.count; i++) {
        intersection_observer *each = all->observers.items[i].object;
        JSValueConst records = scope_take(s, &each->records);
        if (JS_IsObject(records)) {
            engine_invoke(s->engine, each->targets.base.callback, value_of(each),
                          ARGS(records, value_of(each)));
        }
    }
    return JS_UNDEFINED;
}

void intersections_update(scope *s) {
    registry *all = registry_of(s);
    held_list observers = observer_take_sorted(s, &all->observers);
    for (size_t i = 0; i < observers.count; i++) {
        intersection_observer *self = observers.items[i].object;
        const node_object *given = class_data(s, self->root, &element_class);
        const dom_node *root = given ? given->node : NULL;
        rect root_bounds = bounds_of_root(s, self, root);
        observations_compact(&self->targets);
        size_t mark = s->held_count;
        for (size_t j = 0; j < self->targets.count; j++) {
            check(s, self, &self->targets.items[j], root, root_bounds);
            scope_rewind(s, mark);
        }
        if (self->targets.count > 0 || JS_IsObject(self->records)) {
            observer_list(&self->targets.base, &all->observers);
        }
        if (JS_IsObject(self->records) && !all->is_delivery_queued) {
            callback_post(s, LL_QUEUE_PLATFORM, "IntersectionObserver", deliver, NO_ARGS);
            all->is_delivery_queued = !s->failed;
        }
    }
}

// ---- IntersectionObserver

static void read_margins(scope *s, margin margins[SIDES], const char *text) {
    char word[WORD_BYTES];
    int count = 0;
    for (; word_list_next(&text, word); count++) {
        char *unit = NULL;
        double length = strtod(word, &unit);
        if (count == SIDES || unit == word || !isfinite(length) || !word_list_has("px %", unit)) {
            idl_throw_dom(s, "SyntaxError", "rootMargin must be specified in pixels or percent.");
            return;
        }
        margins[count] = (margin){length, *unit == '%'};
    }
    for (; count > 0 && count < SIDES; count++) {
        margins[count] = margins[count == 3 ? 1 : 0];
    }
}

static int by_size(const void *a, const void *b) {
    return LL_COMPARE(*(const double *)a, *(const double *)b);
}

static JSValueConst read_thresholds(scope *s, JSValueConst given) {
    JSValueConst list = JS_IsObject(given) ? idl_sequence(s, given)
                                           : scope_array(s, !JS_IsUndefined(given), &given);
    uint32_t count = scope_length(s, list);
    double *numbers = scope_own(s, ll_alloc(count + 1, sizeof *numbers));
    for (uint32_t i = 0; i < count && !s->failed; i++) {
        numbers[i] = idl_double(s, scope_at(s, list, i));
        if (numbers[i] < 0 || numbers[i] > 1) {
            scope_hold(
                s, JS_ThrowRangeError(s->js, "Threshold values must be numbers between 0 and 1"));
        }
    }
    qsort(numbers, count, sizeof *numbers, by_size);
    for (uint32_t i = 0; i < count || i == 0; i++) {
        scope_put_at(s, list, i, number_value(numbers[i]));
    }
    return scope_freeze(s, list);
}

static JSValueConst construct(scope *s) {
    intersection_observer *self = s->data;
    JSValueConst options = scope_argument(s, 1);
    observer_construct(s);
    JSValueConst root = idl_option(s, options, "root");
    if (!is_nullish(root) && !class_data(s, root, &element_class) &&
        !class_data(s, root, &document_class)) {
        idl_throw(s, "The root is not of type '(Document or Element)'.");
    }
    scope_store(s, &self->root, is_nullish(root) ? JS_NULL : root);
    read_margins(s, self->margins, idl_string_option(s, options, "rootMargin", ""));
    scope_store(s, &self->thresholds, read_thresholds(s, idl_option(s, options, "threshold")));
    if (idl_bool_option(s, options, "trackVisibility", false) ||
        idl_bool_option(s, options, "scrollMargin", false)) {
        throw_unmodelled(s, "IntersectionObserver's trackVisibility or scrollMargin");
    }
    return JS_UNDEFINED;
}

static JSValueConst observe(scope *s) {
    node_object *element = idl_data_argument(s, 0, &element_class);
    if (element && !observation_find(s->data, element)) {
        observation_add(s, s->data, &registry_of(s)->observers,
                        (observation){.element = element, .reached = NEVER_TOLD});
    }
    return JS_UNDEFINED;
}

static JSValueConst disconnect(scope *s) {
    scope_take(s, &((intersection_observer *)s->data)->records);
    return element_observer_disconnect(s);
}

static JSValueConst take_records(scope *s) {
    JSValueConst records = scope_take(s, &((intersection_observer *)s->data)->records);
    return JS_IsObject(records) ? records : scope_array(s, NO_ARGS);
}

static JSValueConst get_root_margin(scope *s) {
    const margin *margins = ((intersection_observer *)s->data)->margins;
    strbuf text = {0};
    for (int side = 0; side < SIDES; side++) {
        strbuf_printf(&text, "%s%g%s", side > 0 ? " " : "", margins[side].length,
                      margins[side].is_percentage ? "%" : "px");
    }
    return scope_string_from(s, &text);
}

static const bind_member observer_members[] = {
    FIELD_GETTER("root", intersection_observer, root),
    FIELD_GETTER("thresholds", intersection_observer, thresholds),
    GETTER("rootMargin", get_root_margin),
    METHOD("observe", observe, .required = 1),
    METHOD("unobserve", element_observer_unobserve, .required = 1),
    METHOD("disconnect", disconnect),
    METHOD("takeRecords", take_records),
    {0},
};

static const bind_class observer_class = {
    .name = "IntersectionObserver",
    .size = sizeof(intersection_observer),
    .constructor = construct,
    .required = 1,
    .members = observer_members,
    .held = HELD(intersection_observer, root, records),
    .trace = element_observer_trace,
    .finalize = element_observer_finalize,
};

static const bind_member entry_members[] = {
    FIELD_GETTER("target", entry, target),
    FIELD_GETTER("time", entry, time),
    FIELD_GETTER("isIntersecting", entry, is_intersecting),
    FIELD_GETTER("intersectionRatio", entry, ratio),
    FIELD_GETTER("boundingClientRect", entry, bounds),
    FIELD_GETTER("intersectionRect", entry, intersection),
    FIELD_GETTER("rootBounds", entry, root_bounds),
    {0},
};

static const bind_class entry_class = {
    .name = "IntersectionObserverEntry",
    .shown = "target isIntersecting intersectionRatio",
    .size = sizeof(entry),
    .members = entry_members,
    .held = HELD(entry, target, root_bounds),
};

void intersection_observer_install(scope *s) {
    define_classes(s, CLASSES(&observer_class, &entry_class));
}
