// MutationObserver, after DOM section 4.3. Nodes hold their observers and not the other way round:
// to end a registration, the observer moves on to a new epoch, and the node drops it when it next
// looks.
#include <stddef.h>

#include "app/model/dom/selector.h"
#include "app/model/script/web/dom/world.h"

enum {
    WATCH_CHILDREN = 1 << DOM_CHILDREN_CHANGED,
    WATCH_ATTRIBUTES = 1 << DOM_ATTRIBUTE_CHANGES,
    WATCH_DATA = 1 << DOM_DATA_CHANGES,
    OLD_SHIFT = 3, // from watching something to wanting its old value
    WATCH_SUBTREE = 1 << 6,
};

typedef struct {
    observer base;
    held_list records;
    uint64_t epoch;      // grows on disconnect()
    uint64_t deliveries; // a transient registration lasts until the next
    uint64_t told_of;    // the last mutation that it was told of
} mutation_observer;

struct registration {
    registration *next;
    JSValue value;
    mutation_observer *observer;
    uint64_t epoch, delivery;
    bool transient; // on a node that was removed from a watched subtree
    unsigned watches;
    char *filter; // names of attributes, or NULL
};

enum { TARGET, ADDED, REMOVED, PREVIOUS, NEXT, ATTRIBUTE, OLD_VALUE, RECORD_FIELDS };

typedef struct {
    bind_object object;
    const char *type;
    JSValue fields[RECORD_FIELDS]; // undefined for null, or for an empty list
} record;

void mutations_trace(registration *first, bind_tracer *tracer) {
    for (; first; first = first->next) {
        bind_trace(tracer, &first->value);
    }
}

void mutations_free(registration *first) {
    for (registration *next = NULL; first; first = next) {
        next = first->next;
        free(first->filter);
        free(first);
    }
}

// Also drops the lasting registration of `replaced`, which may be NULL.
static void drop_ended(node_object *node, const mutation_observer *replaced) {
    for (registration **link = &node->registrations; *link;) {
        registration *at = *link;
        if (at->epoch == at->observer->epoch &&
            (at->transient ? at->delivery == at->observer->deliveries : at->observer != replaced)) {
            link = &at->next;
            continue;
        }
        *link = at->next;
        at->next = NULL;
        JS_FreeValue(node->world->js, at->value);
        mutations_free(at);
    }
}

static void add_registration(node_object *node, registration model) {
    registration *added = ll_alloc(1, sizeof *added);
    *added = model;
    added->next = node->registrations;
    added->value = bind_value(model.observer);
    added->epoch = model.observer->epoch;
    added->delivery = model.observer->deliveries;
    added->filter = model.filter ? ll_strdup(model.filter) : NULL;
    node->registrations = added;
}

// ---- Delivery

static world *world_of_job(ll_job *job) {
    return (world *)((char *)job - offsetof(world, mutation_microtask));
}

static void deliver(ll_loop *loop, ll_job *job) {
    (void)loop;
    world *world = world_of_job(job);
    world->mutation_microtask_queued = false;
    held_list due = observer_take_sorted(&world->mutation_observers);
    for (size_t i = 0; i < due.count; i++) {
        mutation_observer *self = due.items[i].object;
        self->deliveries++;
        observer_call(&self->base, &self->records);
    }
    held_clear(world->js, &due);
}

static void release_job(ll_job *job) {
    world_of_job(job)->mutation_microtask_queued = false;
}

static void schedule(mutation_observer *self) {
    world *world = self->base.world;
    observer_list(&self->base, &world->mutation_observers);
    if (!world->mutation_microtask_queued) {
        world->mutation_microtask_queued = true;
        world->mutation_microtask.run = deliver;
        world->mutation_microtask.release = release_job;
        world->mutation_microtask.name = "MutationObserver";
        ll_loop_queue_microtask(engine_loop(world->engine), &world->mutation_microtask);
    }
}

// ---- Records

// Out of memory, a field is left empty.
static void fill(world *world, record *made, int field, JSValue value) {
    if (JS_IsException(value)) {
        bind_drop_exception(world->js);
    } else {
        bind_store(world->js, &made->fields[field], value);
    }
}

static void add_record(mutation_observer *self, const dom_mutation *mutation) {
    static const char *const types[] = {"childList", "attributes", "characterData"};
    world *world = self->base.world;
    record *made = bind_new(world->engine, &mutation_record_class);
    if (!made) {
        bind_drop_exception(world->js);
        return;
    }
    made->type = types[mutation->kind];
    fill(world, made, TARGET, wrap(world, mutation->target));
    fill(world, made, PREVIOUS, wrap(world, mutation->previous));
    fill(world, made, NEXT, wrap(world, mutation->next));
    fill(world, made, ATTRIBUTE, string_or_null(world->js, mutation->attribute));
    fill(world, made, ADDED,
         mutation->added.count ? list_of_nodes(world, mutation->added) : JS_UNDEFINED);
    fill(world, made, REMOVED,
         mutation->removed.count ? list_of_nodes(world, mutation->removed) : JS_UNDEFINED);
    held_add(&self->records, made);
    bind_release(made);
    schedule(self);
}

static void tell(const registration *at, const dom_mutation *mutation, uint64_t number) {
    mutation_observer *self = at->observer;
    world *world = self->base.world;
    unsigned kind = 1U << mutation->kind;
    if (!(at->watches & kind) || (mutation->attribute && at->filter &&
                                  !dom_words_include(at->filter, mutation->attribute))) {
        return;
    }
    if (self->told_of != number) {
        self->told_of = number;
        add_record(self, mutation);
    }
    if (at->watches & kind << OLD_SHIFT && self->records.count > 0) {
        const char *old = mutation->attribute ? dom_attribute(mutation->target, mutation->attribute)
                                              : dom_data(mutation->target);
        fill(world, self->records.items[self->records.count - 1].object, OLD_VALUE,
             string_or_null(world->js, old));
    }
}

static bool has_transient(const node_object *node, const registration *like) {
    for (const registration *at = node->registrations; at; at = at->next) {
        if (at->transient && at->observer == like->observer && at->watches == like->watches) {
            return true;
        }
    }
    return false;
}

// What leaves a watched subtree is watched until the observer has been told.
static void follow_removed(registration model, dom_nodes removed) {
    world *world = model.observer->base.world;
    model.transient = true;
    for (size_t i = 0; i < removed.count; i++) {
        node_object *node = wrap_object(world, removed.items[i]);
        if (!node) {
            bind_drop_exception(world->js);
            return;
        }
        drop_ended(node, NULL);
        if (!has_transient(node, &model)) {
            add_registration(node, model);
        }
        bind_release(node);
        schedule(model.observer);
    }
}

void mutations_record(world *world, const dom_mutation *mutation) {
    dom_node *nearest = mutation->target;
    while (nearest && !dom_wrapper(nearest)) {
        nearest = dom_parent(nearest);
    }
    // Holding one wrapper holds all that lie above it, whatever a collection does meanwhile.
    JSValue held = bind_value(nearest ? dom_wrapper(nearest) : NULL);
    uint64_t number = ++world->mutations_seen;
    for (node_object *node = nearest ? dom_wrapper(nearest) : NULL; node; node = node->parent) {
        drop_ended(node, NULL);
        for (const registration *at = node->registrations; at; at = at->next) {
            if (node->node == mutation->target || at->watches & WATCH_SUBTREE) {
                tell(at, mutation, number);
            }
            if (at->watches & WATCH_SUBTREE) {
                follow_removed(*at, mutation->removed);
            }
        }
    }
    JS_FreeValue(world->js, held);
}

static JSValue get_field(const bind_call *call) {
    record *self = call->data;
    JSValue *field = &self->fields[call->magic];
    if (JS_IsUndefined(*field) && (call->magic == ADDED || call->magic == REMOVED)) {
        world *world = world_of(call->engine);
        fill(world, self, call->magic, list_of_nodes(world, (dom_nodes){0}));
    }
    return JS_IsUndefined(*field) ? JS_NULL : JS_DupValue(call->js, *field);
}

static void trace_record(void *self, bind_tracer *tracer) {
    for (size_t i = 0; i < RECORD_FIELDS; i++) {
        bind_trace(tracer, &((record *)self)->fields[i]);
    }
}

static const bind_member record_members[] = {
    BIND_FIELD("type", record, type),
    BIND_ACCESSOR("target", get_field, NULL, TARGET),
    BIND_ACCESSOR("addedNodes", get_field, NULL, ADDED),
    BIND_ACCESSOR("removedNodes", get_field, NULL, REMOVED),
    BIND_ACCESSOR("previousSibling", get_field, NULL, PREVIOUS),
    BIND_ACCESSOR("nextSibling", get_field, NULL, NEXT),
    BIND_ACCESSOR("attributeName", get_field, NULL, ATTRIBUTE),
    BIND_ACCESSOR("oldValue", get_field, NULL, OLD_VALUE),
    BIND_METHOD("@@" INSPECT_CUSTOM, 0, observer_describe_entry),
    {0},
};

const bind_class mutation_record_class = {.name = "MutationRecord",
                                          .size = sizeof(record),
                                          .members = record_members,
                                          .trace = trace_record};

// ---- The observer

static bool read_filter(const bind_call *call, char **filter) {
    JSValue given = bind_option(call->js, bind_argument(call, 1), "attributeFilter");
    if (JS_IsUndefined(given) || JS_IsException(given)) {
        return !JS_IsException(given);
    }
    uint32_t length = 0;
    JSValue list = bind_list(call->engine, given, &length);
    strbuf names = {0};
    bool read = !JS_IsException(list);
    for (uint32_t i = 0; read && i < length; i++) {
        JSValue item = JS_GetPropertyUint32(call->js, list, i);
        char *name = bind_string(call->js, item);
        read = name != NULL;
        strbuf_printf(&names, "%s ", read ? name : "");
        free(name);
        JS_FreeValue(call->js, item);
    }
    *filter = ll_strdup(strbuf_text(&names));
    strbuf_free(&names);
    JS_FreeValue(call->js, list);
    JS_FreeValue(call->js, given);
    return read;
}

// Asking for an old value, or giving a filter, implies watching the thing itself.
static bool read_options(const bind_call *call, registration *model) {
    static const struct {
        const char *name;
        unsigned flag;
    } options[] = {
        {"attributeOldValue", WATCH_ATTRIBUTES << OLD_SHIFT},
        {"characterDataOldValue", WATCH_DATA << OLD_SHIFT},
        {"attributes", WATCH_ATTRIBUTES},
        {"characterData", WATCH_DATA},
        {"childList", WATCH_CHILDREN},
        {"subtree", WATCH_SUBTREE},
    };
    if (!read_filter(call, &model->filter)) {
        return false;
    }
    unsigned implied = model->filter ? WATCH_ATTRIBUTES : 0;
    for (size_t i = 0; i < LL_COUNT(options); i++) {
        bool on = implied & options[i].flag;
        if (!bind_bool_option(call->js, bind_argument(call, 1), options[i].name, &on)) {
            return false;
        }
        model->watches |= on ? options[i].flag : 0;
        implied |= model->watches >> OLD_SHIFT & (WATCH_ATTRIBUTES | WATCH_DATA);
    }
    if (implied & ~model->watches ||
        !(model->watches & (WATCH_CHILDREN | WATCH_ATTRIBUTES | WATCH_DATA))) {
        JS_ThrowTypeError(call->js, "The options must set 'attributes', 'characterData' or "
                                    "'childList' to true, and not contradict each other.");
        return false;
    }
    return true;
}

static JSValue observe(const bind_call *call) {
    node_object *node = bind_data_argument(call, 0, &node_class);
    registration model = {.observer = call->data};
    bool read = node && read_options(call, &model);
    if (read) {
        node->world->observes_mutations = true;
        drop_ended(node, model.observer);
        add_registration(node, model);
    }
    free(model.filter);
    return read ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue take_records(const bind_call *call) {
    return held_to_array(call->js, &((mutation_observer *)call->data)->records);
}

static JSValue disconnect(const bind_call *call) {
    mutation_observer *self = call->data;
    self->epoch++;
    held_clear(call->js, &self->records);
    return JS_UNDEFINED;
}

static void trace_observer(void *data, bind_tracer *tracer) {
    mutation_observer *self = data;
    bind_trace(tracer, &self->base.callback);
    held_trace(&self->records, tracer);
}

static void finalize_observer(void *self) {
    free(((mutation_observer *)self)->records.items);
}

static const bind_member observer_members[] = {
    BIND_METHOD("observe", 1, observe),
    BIND_METHOD("takeRecords", 0, take_records),
    BIND_METHOD("disconnect", 0, disconnect),
    {0},
};

const bind_class mutation_observer_class = {
    .name = "MutationObserver",
    .size = sizeof(mutation_observer),
    .construct = observer_construct,
    .required = 1,
    .members = observer_members,
    .trace = trace_observer,
    .finalize = finalize_observer,
};
