// IntersectionObserver. Intersections are found after a frame's layout, and told in a task after
// it.
#include <math.h>

#include "app/base/table.h"
#include "app/base/word_list.h"
#include "app/model/dom/visible.h"
#include "app/model/script/bind/callback.h"
#include "app/model/script/common/clock.h"
#include "app/model/script/web/dom/frame_steps.h"

enum { SIDES = 4, NEVER_TOLD = -1 };

typedef struct {
    JSValue value;
    node_object *element; // NULL once it is no longer observed
    int reached;          // how many thresholds, when it was last told; 0 if it did not intersect
} observation;

typedef struct {
    double length;
    bool is_percentage;
} margin;

typedef struct {
    observer base;
    JSValue root, thresholds, records;
    margin margins[SIDES]; // from the top, clockwise
    observation *items;
    size_t count, capacity;
    table places; // from an element to its place in `items`, counted from 1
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

static void set_place(intersection_observer *self, size_t index) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table only keeps it
    table_put(&self->places, (uintptr_t)self->items[index].element, (void *)(index + 1));
}

static void compact(intersection_observer *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i].element && kept++ != i) {
            self->items[kept - 1] = self->items[i];
            set_place(self, kept - 1);
        }
    }
    self->count = kept;
}

static JSValueConst deliver(scope *s) {
    registry *all = registry_of(s);
    all->is_delivery_queued = false;
    // Only a frame takes observers off the list.
    for (size_t i = 0; i < all->observers.count; i++) {
        intersection_observer *each = all->observers.items[i].object;
        JSValueConst records = scope_take(s, &each->records);
        if (JS_IsObject(records)) {
            engine_invoke(s->engine, each->base.callback, value_of(each),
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
        compact(self);
        size_t mark = s->held_count;
        for (size_t j = 0; j < self->count; j++) {
            check(s, self, &self->items[j], root, root_bounds);
            scope_rewind(s, mark);
        }
        if (self->count > 0 || JS_IsObject(self->records)) {
            observer_list(&self->base, &all->observers);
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
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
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
    intersection_observer *self = s->data;
    node_object *element = idl_data_argument(s, 0, &element_class);
    if (!element || table_get(&self->places, (uintptr_t)element)) {
        return JS_UNDEFINED;
    }
    if (self->count > 2 * self->places.count) {
        compact(self);
    }
    self->items = ll_reserve(self->items, &self->capacity, self->count + 1, sizeof *self->items);
    self->items[self->count] = (observation){JS_UNDEFINED, element, NEVER_TOLD};
    scope_store(s, &self->items[self->count].value, value_of(element));
    set_place(self, self->count++);
    observer_list(&self->base, &registry_of(s)->observers);
    ll_request_rendering(engine_loop(s->engine));
    return JS_UNDEFINED;
}

static void forget(scope *s, intersection_observer *self, const node_object *element) {
    uintptr_t place = (uintptr_t)table_take(&self->places, (uintptr_t)element);
    if (place) {
        self->items[place - 1].element = NULL;
        scope_take(s, &self->items[place - 1].value);
    }
}

static JSValueConst unobserve(scope *s) {
    forget(s, s->data, idl_data_argument(s, 0, &element_class));
    return JS_UNDEFINED;
}

static JSValueConst disconnect(scope *s) {
    intersection_observer *self = s->data;
    for (size_t i = 0; i < self->count; i++) {
        forget(s, self, self->items[i].element);
    }
    scope_take(s, &self->records);
    return JS_UNDEFINED;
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

static void trace_observer(void *data, bind_tracer *tracer) {
    intersection_observer *self = data;
    bind_trace(tracer, &self->base.callback);
    bind_trace(tracer, &self->root);
    bind_trace(tracer, &self->thresholds);
    bind_trace(tracer, &self->records);
    for (size_t i = 0; i < self->count; i++) {
        bind_trace(tracer, &self->items[i].value);
    }
}

static void finalize_observer(void *data) {
    intersection_observer *self = data;
    free(self->items);
    table_clear(&self->places);
}

static const bind_member observer_members[] = {
    FIELD_GETTER("root", intersection_observer, root),
    FIELD_GETTER("thresholds", intersection_observer, thresholds),
    GETTER("rootMargin", get_root_margin),
    METHOD("observe", observe, .required = 1),
    METHOD("unobserve", unobserve, .required = 1),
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
    .trace = trace_observer,
    .finalize = finalize_observer,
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
