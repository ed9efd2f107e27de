// ResizeObserver. Within a frame, each round reaches only elements deeper than the shallowest of
// the round before, so the loop ends; what is left over is an error, and waits for the next frame.
#include "app/base/table.h"
#include "app/model/script/web/dom/dom.h"
#include "app/model/script/web/dom/world.h"

typedef struct {
    JSValue value;
    node_object *element; // NULL once it is no longer observed
    extent reported;
    bool border_box;
    bool active;
} observation;

typedef struct {
    observer base;
    observation *items;
    size_t count, capacity;
    table indices; // from a node to its place in `items`, counted from 1
} resize_observer;

typedef struct {
    bind_object object;
    JSValue target, content_rect, content_size, border_size;
} entry;

static size_t depth_of(const dom_node *node) {
    size_t depth = 0;
    for (; node; node = dom_parent(node)) {
        depth++;
    }
    return depth;
}

static extent observed_size(const observation *at) {
    dom_sizes sizes = dom_measure(at->element->node);
    rect box = at->border_box ? sizes.border : sizes.content;
    return (extent){box.w, box.h};
}

static void index_at(resize_observer *self, size_t index) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table only keeps it
    table_put(&self->indices, (uintptr_t)self->items[index].element, (void *)(index + 1));
}

static void compact(resize_observer *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i].element && kept++ != i) {
            self->items[kept - 1] = self->items[i];
            index_at(self, kept - 1);
        }
    }
    self->count = kept;
}

typedef struct {
    size_t shallowest; // of what is active; SIZE_MAX if nothing is
    bool skipped;
} gathering;

static void gather(resize_observer *self, gathering *found) {
    compact(self);
    for (observation *at = self->items; at < self->items + self->count; at++) {
        extent size = observed_size(at);
        bool changed = size.w != at->reported.w || size.h != at->reported.h;
        size_t depth = changed ? depth_of(at->element->node) : 0;
        at->active = changed && depth > self->base.world->resize_depth;
        found->skipped |= changed && !at->active;
        found->shallowest = at->active && depth < found->shallowest ? depth : found->shallowest;
    }
}

static JSValue new_sizes(JSContext *js, rect box) {
    JSValue size = JS_NewObject(js);
    JSValue list = JS_UNDEFINED;
    if (!JS_IsException(size)) {
        bind_put(js, size, "inlineSize", JS_NewFloat64(js, box.w));
        bind_put(js, size, "blockSize", JS_NewFloat64(js, box.h));
        bind_push(js, &list, size);
    }
    return list;
}

static void broadcast(resize_observer *self) {
    world *world = self->base.world;
    held_list entries = {0};
    for (observation *at = self->items; at < self->items + self->count; at++) {
        entry *made =
            at->element && at->active ? bind_new(world->engine, &resize_entry_class) : NULL;
        if (made) {
            dom_sizes sizes = dom_measure(at->element->node);
            JSValue content = geometry_new_rect(world, sizes.content, true);
            at->reported = observed_size(at);
            made->target = bind_value(at->element);
            made->content_rect = JS_IsException(content) ? JS_NULL : content;
            made->content_size = new_sizes(world->js, sizes.content);
            made->border_size = new_sizes(world->js, sizes.border);
            held_add(&entries, made);
            bind_release(made);
        }
    }
    observer_call(&self->base, &entries);
}

bool resizes_deliver(world *world) {
    held_list all = observer_take_sorted(&world->resize_observers);
    gathering found = {SIZE_MAX, false};
    for (size_t i = 0; i < all.count; i++) {
        resize_observer *self = all.items[i].object;
        gather(self, &found);
        if (self->count > 0) {
            observer_list(&self->base, &world->resize_observers);
        }
    }
    world->resize_depth = found.shallowest;
    for (size_t i = 0; i < all.count && found.shallowest != SIZE_MAX; i++) {
        broadcast(all.items[i].object);
    }
    held_clear(world->js, &all);
    if (found.shallowest == SIZE_MAX && found.skipped) {
        web_report_message(world->engine,
                           "ResizeObserver loop completed with undelivered notifications.");
        ll_request_rendering(engine_loop(world->engine));
    }
    return found.shallowest != SIZE_MAX;
}

static observation *find(resize_observer *self, const node_object *element) {
    uintptr_t place = (uintptr_t)table_get(&self->indices, (uintptr_t)element);
    return place ? &self->items[place - 1] : NULL;
}

static void forget(resize_observer *self, observation *at) {
    if (at && at->element) {
        table_take(&self->indices, (uintptr_t)at->element);
        at->element = NULL;
        bind_store(self->base.world->js, &at->value, JS_UNDEFINED);
    }
}

static JSValue observe(const bind_call *call) {
    static const char *const boxes[] = {"content-box", "border-box", "device-pixel-content-box",
                                        NULL};
    resize_observer *self = call->data;
    node_object *element = bind_data_argument(call, 0, &element_class);
    JSValue given = element ? bind_option(call->js, bind_argument(call, 1), "box") : JS_EXCEPTION;
    int box = JS_IsException(given)   ? -1
              : JS_IsUndefined(given) ? 0
                                      : bind_choice(call->js, given, boxes, "box");
    JS_FreeValue(call->js, given);
    if (box < 0) {
        return JS_EXCEPTION;
    }
    observation *old = find(self, element);
    if (old && old->border_box == (box == 1)) {
        return JS_UNDEFINED;
    }
    forget(self, old);
    if (self->count > 2 * self->indices.count) {
        compact(self);
    }
    self->items = ll_reserve(self->items, &self->capacity, self->count + 1, sizeof *self->items);
    self->items[self->count] =
        (observation){bind_value(element), element, {-1, -1}, box == 1, false};
    index_at(self, self->count++);
    observer_list(&self->base, &self->base.world->resize_observers);
    ll_request_rendering(engine_loop(call->engine));
    return JS_UNDEFINED;
}

static JSValue unobserve(const bind_call *call) {
    node_object *element = bind_data_argument(call, 0, &element_class);
    forget(call->data, element ? find(call->data, element) : NULL);
    return element ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue disconnect(const bind_call *call) {
    resize_observer *self = call->data;
    for (size_t i = 0; i < self->count; i++) {
        forget(self, &self->items[i]);
    }
    self->count = 0;
    return JS_UNDEFINED;
}

static void trace_observer(void *data, bind_tracer *tracer) {
    resize_observer *self = data;
    bind_trace(tracer, &self->base.callback);
    for (size_t i = 0; i < self->count; i++) {
        bind_trace(tracer, &self->items[i].value);
    }
}

static void finalize_observer(void *data) {
    resize_observer *self = data;
    free(self->items);
    table_clear(&self->indices);
}

static void trace_entry(void *data, bind_tracer *tracer) {
    entry *self = data;
    bind_trace(tracer, &self->target);
    bind_trace(tracer, &self->content_rect);
    bind_trace(tracer, &self->content_size);
    bind_trace(tracer, &self->border_size);
}

static const bind_member entry_members[] = {
    BIND_FIELD("target", entry, target),
    BIND_FIELD("contentRect", entry, content_rect),
    BIND_FIELD("contentBoxSize", entry, content_size),
    BIND_FIELD("borderBoxSize", entry, border_size),
    BIND_FIELD("devicePixelContentBoxSize", entry, content_size),
    BIND_METHOD("@@" INSPECT_CUSTOM, 0, observer_describe_entry),
    {0},
};

const bind_class resize_entry_class = {.name = "ResizeObserverEntry",
                                       .size = sizeof(entry),
                                       .members = entry_members,
                                       .trace = trace_entry};

static const bind_member observer_members[] = {
    BIND_METHOD("observe", 1, observe),
    BIND_METHOD("unobserve", 1, unobserve),
    BIND_METHOD("disconnect", 0, disconnect),
    {0},
};

const bind_class resize_observer_class = {
    .name = "ResizeObserver",
    .size = sizeof(resize_observer),
    .construct = observer_construct,
    .required = 1,
    .members = observer_members,
    .trace = trace_observer,
    .finalize = finalize_observer,
};
