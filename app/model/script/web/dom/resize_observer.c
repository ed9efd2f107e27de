// ResizeObserver. Within a frame, each round reaches only elements deeper than the shallowest of
// the round before, so the loop ends; what is left over is an error, and waits for the next frame.
#include "app/model/script/web/dom/element_observer.h"

typedef struct {
    bind_object object;
    JSValue target, content_rect, content_size, border_size;
} entry;

static extent observed_size(const observation *at) {
    dom_sizes sizes = dom_measure(at->element->node);
    rect box = at->border_box ? sizes.border : sizes.content;
    return (extent){box.w, box.h};
}

typedef struct {
    size_t shallowest; // of what is active; SIZE_MAX if nothing is
    bool skipped;
} gathering;

static void gather(element_observer *self, size_t least_depth, gathering *found) {
    observations_compact(self);
    for (observation *at = self->items; at < self->items + self->count; at++) {
        extent size = observed_size(at);
        bool changed = size.w != at->reported.w || size.h != at->reported.h;
        size_t depth = changed ? 1 + dom_depth(at->element->node) : 0;
        at->active = changed && depth > least_depth;
        found->skipped |= changed && !at->active;
        found->shallowest = at->active && depth < found->shallowest ? depth : found->shallowest;
    }
}

static JSValueConst new_sizes(scope *s, rect box) {
    JSValueConst size = scope_object(s);
    scope_put(s, size, "inlineSize", number_value(box.w));
    scope_put(s, size, "blockSize", number_value(box.h));
    return scope_array(s, ARGS(size));
}

static const bind_class entry_class;

static void broadcast(scope *s, element_observer *self) {
    held_list entries = {0};
    for (observation *at = self->items; at < self->items + self->count; at++) {
        entry *made = at->element && at->active ? class_new(s, &entry_class) : NULL;
        if (made) {
            dom_sizes sizes = dom_measure(at->element->node);
            at->reported = observed_size(at);
            scope_store(s, &made->target, at->value);
            scope_store(s, &made->content_rect, geometry_new_rect(s, sizes.content, true));
            scope_store(s, &made->content_size, new_sizes(s, sizes.content));
            scope_store(s, &made->border_size, new_sizes(s, sizes.border));
            held_add(&entries, made);
        }
    }
    observer_call(&self->base, &entries);
}

bool resizes_deliver(scope *s) {
    held_list all = observer_take_sorted(s, &dom_of(s)->resize_observers);
    gathering found = {SIZE_MAX, false};
    for (size_t i = 0; i < all.count; i++) {
        element_observer *self = all.items[i].object;
        gather(self, dom_of(s)->resize_depth, &found);
        if (self->count > 0) {
            observer_list(&self->base, &dom_of(s)->resize_observers);
        }
    }
    dom_of(s)->resize_depth = found.shallowest;
    for (size_t i = 0; i < all.count && found.shallowest != SIZE_MAX; i++) {
        broadcast(s, all.items[i].object);
    }
    if (found.shallowest == SIZE_MAX && found.skipped) {
        web_report_message(s->engine,
                           "ResizeObserver loop completed with undelivered notifications.");
        ll_request_rendering(engine_loop(s->engine));
    }
    return found.shallowest != SIZE_MAX;
}

static JSValueConst observe(scope *s) {
    static const char *const boxes[] = {"content-box", "border-box", "device-pixel-content-box",
                                        NULL};
    element_observer *self = s->data;
    node_object *element = idl_data_argument(s, 0, &element_class);
    JSValueConst given = idl_option(s, scope_argument(s, 1), "box");
    int box = JS_IsUndefined(given) ? 0 : idl_choice(s, given, boxes, "ResizeObserverBoxOptions");
    if (s->failed) {
        return JS_UNDEFINED;
    }
    observation *old = observation_find(self, element);
    if (old && old->border_box == (box == 1)) {
        return JS_UNDEFINED;
    }
    observation_forget(s, self, old);
    observation_add(
        s, self, &dom_of(s)->resize_observers,
        (observation){.element = element, .reported = {-1, -1}, .border_box = box == 1});
    return JS_UNDEFINED;
}

static const bind_member entry_members[] = {
    FIELD_GETTER("target", entry, target),
    FIELD_GETTER("contentRect", entry, content_rect),
    FIELD_GETTER("contentBoxSize", entry, content_size),
    FIELD_GETTER("borderBoxSize", entry, border_size),
    FIELD_GETTER("devicePixelContentBoxSize", entry, content_size),
    {0},
};

static const bind_class entry_class = {
    .name = "ResizeObserverEntry",
    .shown = "target contentRect contentBoxSize borderBoxSize devicePixelContentBoxSize",
    .size = sizeof(entry),
    .members = entry_members,
    .held = HELD(entry, target, border_size)};

static const bind_member observer_members[] = {
    METHOD("observe", observe, .required = 1),
    METHOD("unobserve", element_observer_unobserve, .required = 1),
    METHOD("disconnect", element_observer_disconnect),
    {0},
};

static const bind_class observer_class = {
    .name = "ResizeObserver",
    .size = sizeof(element_observer),
    .constructor = observer_construct,
    .required = 1,
    .members = observer_members,
    .trace = element_observer_trace,
    .finalize = element_observer_finalize,
};

void resize_observer_install(scope *s) {
    define_classes(s, CLASSES(&observer_class, &entry_class));
}
