// One wrapper for each node that a script has seen, kept in a tree that mirrors the real one.
#include "app/model/script/web/dom/activation.h"

world *world_of(engine *engine) {
    return engine_state(engine, &node_class, sizeof(world), NULL);
}

static JSValue event_parent(event_target *target, const event *event) {
    (void)event;
    node_object *self = (node_object *)target;
    return self == self->world->root ? bind_value(web_window(self->world->engine))
                                     : JS_DupValue(self->world->js, self->parent_value);
}

static const event_target_hooks node_hooks = {event_parent, handlers_note_if_never_fired,
                                              activation_dispatch};

static void attach(node_object *self, node_object *parent) {
    self->parent = parent;
    self->parent_value = bind_value(parent);
    self->place = parent->children.count;
    held_add(&parent->children, self);
}

static void detach(node_object *self) {
    JSContext *js = self->world->js;
    held_list *siblings = &self->parent->children;
    JSValue own = held_remove(siblings, self->place);
    if (self->place < siblings->count) {
        ((node_object *)siblings->items[self->place].object)->place = self->place;
    }
    self->parent = NULL;
    bind_store(js, &self->parent_value, JS_UNDEFINED);
    JS_FreeValue(js, own);
}

static const bind_class *class_of(const dom_node *node) {
    switch (dom_kind_of(node)) {
    case DOM_ELEMENT:
        return tags_class_of(node);
    case DOM_TEXT:
        return &text_class;
    case DOM_COMMENT:
        return &comment_class;
    case DOM_DOCUMENT:
        return &document_class;
    default:
        return &fragment_class;
    }
}

void wrapper_adopt(world *world, node_object *self, dom_node *node) {
    self->target.hooks = &node_hooks;
    self->world = world;
    self->node = dom_retain(node);
    dom_set_wrapper(node, self);
}

node_object *wrap_object(world *world, dom_node *node) {
    node_object *self = dom_wrapper(node);
    if (self) {
        bind_value(self);
        return self;
    }
    node_object *parent = dom_parent(node) ? wrap_object(world, dom_parent(node)) : NULL;
    self = parent || !dom_parent(node) ? bind_new(world->engine, class_of(node)) : NULL;
    if (self) {
        wrapper_adopt(world, self, node);
    }
    if (self && parent) {
        attach(self, parent);
    }
    if (parent) {
        bind_release(parent);
    }
    return self;
}

JSValue wrap(world *world, dom_node *node) {
    node_object *self = node ? wrap_object(world, node) : NULL;
    return self ? self->target.object.value : node ? JS_EXCEPTION : JS_NULL;
}

JSValue wrap_new(world *world, dom_node *node) {
    if (node) {
        outcome_admit(world, node);
    }
    JSValue value = wrap(world, node);
    if (JS_IsException(outcome_of(world, node ? DOM_OK : dom_refusal(world->document)))) {
        bind_store(world->js, &value, JS_EXCEPTION);
    }
    dom_release(node);
    return value;
}

void node_part_trace(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((node_part *)self)->owner_value);
}

void *new_part(node_object *owner, const bind_class *type) {
    node_part *part = bind_new(owner->world->engine, type);
    if (part) {
        part->owner = owner;
        part->owner_value = bind_value(owner);
    }
    return part;
}

JSValue wrap_part(node_object *owner, node_part_kind kind, const bind_class *type) {
    if (JS_IsUndefined(owner->parts[kind])) {
        node_part *part = new_part(owner, type);
        if (!part) {
            return JS_EXCEPTION;
        }
        owner->parts[kind] = part->object.value;
    }
    return JS_DupValue(owner->world->js, owner->parts[kind]);
}

static void follow_children(world *world, const dom_mutation *mutation) {
    if (mutation->removed.count > 0 && dom_wrapper(mutation->target)) {
        held_add(&world->in_transit, dom_wrapper(mutation->target));
    }
    for (size_t i = 0; i < mutation->removed.count; i++) {
        node_object *child = dom_wrapper(mutation->removed.items[i]);
        if (child && child->parent) {
            held_add(&world->in_transit, child);
            detach(child);
        }
    }
    for (size_t i = 0; i < mutation->added.count; i++) {
        dom_node *node = mutation->added.items[i];
        node_object *parent = dom_wrapper(node) ? wrap_object(world, mutation->target) : NULL;
        // Making the parent's may have set off a collection, which took the child's.
        node_object *child = dom_wrapper(node);
        if (parent && child && !child->parent) {
            attach(child, parent);
        }
        if (parent) {
            bind_release(parent);
        } else if (child) {
            bind_drop_exception(world->js);
        }
    }
}

static void note_scrolling(world *world, dom_node *element) {
    node_object *object = wrap_object(world, element);
    if (!object) {
        bind_drop_exception(world->js);
        return;
    }
    if (!object->scrolled) {
        object->scrolled = true;
        held_add(&world->scrolled, object);
    }
    bind_release(object);
}

void wrapper_follow_tree(void *context, const dom_mutation *mutation) {
    world *world = context;
    if (mutation->kind == DOM_SCROLLED) {
        note_scrolling(world, mutation->target);
        return;
    }
    if (world->observes_mutations) {
        mutations_record(world, mutation);
    }
    follow_children(world, mutation);
}

void wrapper_trace(void *data, bind_tracer *tracer) {
    node_object *self = data;
    bind_trace(tracer, &self->parent_value);
    held_trace(&self->children, tracer);
    for (size_t i = 0; i < PART_COUNT; i++) {
        bind_trace(tracer, &self->parts[i]);
    }
    mutations_trace(self->registrations, tracer);
}

void wrapper_finalize(void *data) {
    node_object *self = data;
    free(self->children.items);
    mutations_free(self->registrations);
    if (self->node) {
        dom_set_wrapper(self->node, NULL);
        dom_release(self->node);
    }
}
