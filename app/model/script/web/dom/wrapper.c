// One wrapper for each node that a script has seen, kept in a tree that mirrors the real one.
#include <assert.h>

#include "app/model/script/web/dom/activation.h"

static event_target *event_parent(event_target *target, const event *event) {
    (void)event;
    const node_object *self = (node_object *)target;
    if (dom_kind_of(self->node) == DOM_DOCUMENT) {
        return web_window(target->object.engine);
    }
    return (event_target *)self->parent;
}

static void attach(scope *s, node_object *self, node_object *parent) {
    assert(!self->parent && dom_parent(self->node) == parent->node);
    self->parent = parent;
    scope_store(s, &self->parent_value, value_of(parent));
    self->index = parent->children.count;
    held_add(&parent->children, self);
}

static void detach(scope *s, node_object *self) {
    held_list *siblings = &self->parent->children;
    assert(siblings->items[self->index].object == self);
    held_remove(s, siblings, self->index);
    if (self->index < siblings->count) {
        ((node_object *)siblings->items[self->index].object)->index = self->index;
    }
    self->parent = NULL;
    scope_take(s, &self->parent_value);
}

static const bind_class *class_of(const dom_node *node) {
    static const bind_class *const classes[] = {
        [DOM_TEXT] = &text_class,
        [DOM_COMMENT] = &comment_class,
        [DOM_DOCUMENT] = &html_document_class,
        [DOM_DOCTYPE] = &doctype_class,
        [DOM_FRAGMENT] = &fragment_class,
    };
    return dom_kind_of(node) == DOM_ELEMENT ? tags_class_of(node) : classes[dom_kind_of(node)];
}

void wrapper_adopt(node_object *self, dom_node *node) {
    static const event_target_hooks hooks = {event_parent, handlers_note_if_never_fired,
                                             activation_dispatch};
    assert(!dom_wrapper(node));
    self->target.hooks = &hooks;
    self->node = dom_retain(node);
    dom_set_wrapper(node, self);
}

node_object *wrap_object(scope *s, dom_node *node) {
    if (!node || s->failed) {
        return NULL;
    }
    node_object *self = dom_wrapper(node);
    if (self) {
        scope_keep(s, value_of(self));
        return self;
    }
    node_object *parent = wrap_object(s, dom_parent(node));
    self = class_new(s, class_of(node));
    if (self) {
        wrapper_adopt(self, node);
    }
    if (self && parent) {
        attach(s, self, parent);
    }
    return self;
}

JSValueConst wrap_new(scope *s, dom_node *node) {
    JSValueConst value = wrap(s, node);
    process_new_nodes(s, node);
    dom_release(node);
    CHANGE_TREE(s, node ? DOM_OK : dom_refusal(dom_of(s)->document));
    return value;
}

void *new_part(scope *s, node_object *owner, const bind_class *type) {
    node_part *part = class_new(s, type);
    if (part) {
        part->owner = owner;
        scope_store(s, &part->owner_value, value_of(owner));
    }
    return part;
}

JSValueConst wrap_part(scope *s, node_part_kind kind, const bind_class *type) {
    node_object *owner = s->data;
    if (!JS_IsObject(owner->parts[kind])) {
        scope_store(s, &owner->parts[kind], value_of(new_part(s, owner, type)));
    }
    return owner->parts[kind];
}

static void follow_children(scope *s, dom_bindings *dom, const dom_mutation *mutation) {
    if (mutation->removed.count > 0 && dom_wrapper(mutation->target)) {
        held_add(&dom->in_transit, dom_wrapper(mutation->target));
    }
    for (size_t i = 0; i < mutation->removed.count; i++) {
        node_object *child = dom_wrapper(mutation->removed.items[i]);
        if (child && child->parent) {
            held_add(&dom->in_transit, child);
            detach(s, child);
        }
    }
    for (size_t i = 0; i < mutation->added.count; i++) {
        dom_node *node = mutation->added.items[i];
        node_object *child = dom_wrapper(node) ? wrap_object(s, node) : NULL;
        node_object *parent = child ? wrap_object(s, mutation->target) : NULL;
        if (parent && !child->parent) {
            attach(s, child, parent);
        }
    }
}

static bool any_is_wrapped(dom_nodes nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        if (dom_wrapper(nodes.items[i])) {
            return true;
        }
    }
    return false;
}

void wrapper_follow_tree(void *context, const dom_mutation *mutation) {
    dom_bindings *dom = context;
    bool may_load = dom->loading.watches_insertions && mutation->added.count > 0;
    if (mutation->kind != DOM_SCROLLED && dom->observer_count == 0 && !may_load &&
        !any_is_wrapped(mutation->removed) && !any_is_wrapped(mutation->added)) {
        return;
    }
    scope s;
    scope_begin(&s, dom->engine);
    if (mutation->kind == DOM_SCROLLED) {
        node_object *object = wrap_object(&s, mutation->target);
        if (object && !object->scrolled) {
            object->scrolled = true;
            held_add(&dom->scrolled, object);
        }
    } else {
        if (dom->observer_count > 0) {
            mutations_record(&s, mutation);
        }
        follow_children(&s, dom, mutation);
        resource_follow_tree(&s, mutation);
    }
    // Only a lack of memory fails it, and no script may run in the middle of a change.
    JSValueConst ignored = JS_UNDEFINED;
    scope_catch(&s, &ignored);
    scope_return(&s, JS_UNDEFINED);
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
