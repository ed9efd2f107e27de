// MutationObserver, after DOM section 4.3. Nodes hold their observers and not the other way round:
// to end a registration, the observer moves on to a new epoch, and the node drops it when it next
// looks.
#include <stddef.h>

#include "app/base/word_list.h"
#include "app/model/script/web/dom/bindings.h"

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
    uint64_t epoch;         // grows on disconnect()
    uint64_t deliveries;    // a transient registration lasts until the next
    uint64_t last_mutation; // that it has a record of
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

enum { TARGET, ADDED, REMOVED, PREVIOUS, NEXT, NAME, NAMESPACE, OLD_VALUE, RECORD_FIELDS };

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
static void drop_ended(scope *s, node_object *node, const mutation_observer *replaced) {
    for (registration **link = &node->registrations; *link;) {
        registration *at = *link;
        if (at->epoch == at->observer->epoch &&
            (at->transient ? at->delivery == at->observer->deliveries : at->observer != replaced)) {
            link = &at->next;
            continue;
        }
        *link = at->next;
        at->next = NULL;
        scope_take(s, &at->value);
        mutations_free(at);
    }
}

static void add_registration(scope *s, node_object *node, registration model) {
    registration *added = ll_alloc(1, sizeof *added);
    *added = model;
    added->next = node->registrations;
    added->value = JS_DupValue(s->js, value_of(model.observer));
    added->epoch = model.observer->epoch;
    added->delivery = model.observer->deliveries;
    added->filter = ll_strdup_or_null(model.filter);
    node->registrations = added;
}

// ---- Delivery

static dom_bindings *owner_of_job(ll_job *job) {
    return (dom_bindings *)((char *)job - offsetof(dom_bindings, mutation_microtask));
}

static void release_job(ll_job *job) {
    owner_of_job(job)->mutation_microtask_queued = false;
}

static void deliver(ll_loop *loop, ll_job *job) {
    (void)loop;
    dom_bindings *dom = owner_of_job(job);
    dom->mutation_microtask_queued = false;
    scope s;
    scope_begin(&s, dom->engine);
    held_list due = observer_take_sorted(&s, &dom->mutation_observers);
    for (size_t i = 0; i < due.count; i++) {
        mutation_observer *self = due.items[i].object;
        self->deliveries++;
        observer_call(&self->base, &self->records);
    }
    scope_end(&s);
}

static void schedule(scope *s, mutation_observer *self) {
    dom_bindings *dom = dom_of(s);
    observer_list(&self->base, &dom->mutation_observers);
    if (!dom->mutation_microtask_queued) {
        dom->mutation_microtask_queued = true;
        dom->mutation_microtask.run = deliver;
        dom->mutation_microtask.release = release_job;
        dom->mutation_microtask.name = "MutationObserver";
        ll_loop_queue_microtask(engine_loop(s->engine), &dom->mutation_microtask);
    }
}

// ---- Records

static const bind_class record_class;

static void add_record(scope *s, mutation_observer *self, const dom_mutation *mutation) {
    static const char *const types[] = {"childList", "attributes", "characterData"};
    record *made = class_new(s, &record_class);
    if (!made) {
        return;
    }
    made->type = types[mutation->kind];
    scope_store(s, &made->fields[TARGET], wrap(s, mutation->target));
    scope_store(s, &made->fields[PREVIOUS], wrap(s, mutation->previous));
    scope_store(s, &made->fields[NEXT], wrap(s, mutation->next));
    scope_store(s, &made->fields[NAME], text_value(s, mutation->attribute));
    if (mutation->added.count > 0) {
        scope_store(s, &made->fields[ADDED], list_of_nodes(s, mutation->added));
    }
    if (mutation->removed.count > 0) {
        scope_store(s, &made->fields[REMOVED], list_of_nodes(s, mutation->removed));
    }
    held_add(&self->records, made);
    schedule(s, self);
}

static void record_for(scope *s, const registration *at, const dom_mutation *mutation,
                       uint64_t number) {
    mutation_observer *self = at->observer;
    unsigned kind = 1U << mutation->kind;
    if (!(at->watches & kind) ||
        (mutation->attribute && at->filter && !word_list_has(at->filter, mutation->attribute))) {
        return;
    }
    if (self->last_mutation != number) {
        self->last_mutation = number;
        add_record(s, self, mutation);
    }
    if (at->watches & kind << OLD_SHIFT && !s->failed) {
        const char *old = mutation->attribute ? dom_attribute(mutation->target, mutation->attribute)
                                              : dom_data(mutation->target);
        record *latest = self->records.items[self->records.count - 1].object;
        scope_store(s, &latest->fields[OLD_VALUE], text_value(s, old));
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

// What leaves a watched subtree is watched until the observer has been called.
static void follow_removed(scope *s, registration model, dom_nodes removed) {
    model.transient = true;
    for (size_t i = 0; i < removed.count; i++) {
        node_object *node = wrap_object(s, removed.items[i]);
        if (!node) {
            return;
        }
        drop_ended(s, node, NULL);
        if (!has_transient(node, &model)) {
            add_registration(s, node, model);
        }
        schedule(s, model.observer);
    }
}

void mutations_record(scope *s, const dom_mutation *mutation) {
    dom_node *nearest = mutation->target;
    while (nearest && !dom_wrapper(nearest)) {
        nearest = dom_parent(nearest);
    }
    uint64_t number = ++dom_of(s)->mutation_count;
    // Holding one wrapper holds all that lie above it, whatever a collection does meanwhile.
    for (node_object *node = wrap_object(s, nearest); node; node = node->parent) {
        drop_ended(s, node, NULL);
        for (const registration *at = node->registrations; at; at = at->next) {
            if (node->node == mutation->target || at->watches & WATCH_SUBTREE) {
                record_for(s, at, mutation, number);
            }
            if (at->watches & WATCH_SUBTREE) {
                follow_removed(s, *at, mutation->removed);
            }
        }
    }
}

static JSValueConst get_field(scope *s) {
    JSValue *field = &((record *)s->data)->fields[s->magic];
    if (JS_IsUndefined(*field) && (s->magic == ADDED || s->magic == REMOVED)) {
        scope_store(s, field, list_of_nodes(s, (dom_nodes){0}));
    }
    return JS_IsUndefined(*field) ? JS_NULL : *field;
}

static const bind_member record_members[] = {
    FIELD_GETTER("type", record, type),
    GETTER("target", get_field, .magic = TARGET),
    GETTER("addedNodes", get_field, .magic = ADDED),
    GETTER("removedNodes", get_field, .magic = REMOVED),
    GETTER("previousSibling", get_field, .magic = PREVIOUS),
    GETTER("nextSibling", get_field, .magic = NEXT),
    GETTER("attributeName", get_field, .magic = NAME),
    GETTER("attributeNamespace", get_field, .magic = NAMESPACE),
    GETTER("oldValue", get_field, .magic = OLD_VALUE),
    {0},
};

static const bind_class record_class = {
    .name = "MutationRecord",
    .shown =
        "type target addedNodes removedNodes previousSibling nextSibling attributeName oldValue",
    .size = sizeof(record),
    .members = record_members,
    .held = HELD(record, fields, fields)};

// ---- The observer

// NULL if there is none.
static char *read_filter(scope *s) {
    JSValueConst given = idl_option(s, scope_argument(s, 1), "attributeFilter");
    if (JS_IsUndefined(given)) {
        return NULL;
    }
    JSValueConst list = idl_sequence(s, given);
    strbuf names = {0};
    strbuf_add(&names, " ");
    for (uint32_t i = 0, length = scope_length(s, list); i < length; i++) {
        const char *name = idl_string(s, scope_at(s, list, i));
        strbuf_printf(&names, "%s ", strpbrk(name, DOM_SPACE) ? "" : name);
    }
    return scope_own(s, names.data);
}

// Asking for an old value, or giving a filter, implies watching the thing itself.
static void read_options(scope *s, registration *model) {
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
    model->filter = read_filter(s);
    unsigned implied = model->filter ? WATCH_ATTRIBUTES : 0;
    for (size_t i = 0; i < LL_COUNT(options); i++) {
        if (idl_bool_option(s, scope_argument(s, 1), options[i].name, implied & options[i].flag)) {
            model->watches |= options[i].flag;
        }
        implied |= model->watches >> OLD_SHIFT & (WATCH_ATTRIBUTES | WATCH_DATA);
    }
    if (implied & ~model->watches ||
        !(model->watches & (WATCH_CHILDREN | WATCH_ATTRIBUTES | WATCH_DATA))) {
        idl_throw(s, "The options must set 'attributes', 'characterData' or 'childList' to true, "
                     "and not contradict each other.");
    }
}

static JSValueConst observe(scope *s) {
    node_object *node = idl_data_argument(s, 0, &node_class);
    registration model = {.observer = s->data};
    read_options(s, &model);
    if (!s->failed) {
        drop_ended(s, node, model.observer);
        add_registration(s, node, model);
    }
    return JS_UNDEFINED;
}

static JSValueConst take_records(scope *s) {
    return held_take_array(s, &((mutation_observer *)s->data)->records);
}

static JSValueConst disconnect(scope *s) {
    mutation_observer *self = s->data;
    self->epoch++;
    held_take(s, &self->records);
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
    METHOD("observe", observe, .required = 1),
    METHOD("takeRecords", take_records),
    METHOD("disconnect", disconnect),
    {0},
};

static const bind_class observer_class = {
    .name = "MutationObserver",
    .size = sizeof(mutation_observer),
    .constructor = observer_construct,
    .required = 1,
    .members = observer_members,
    .trace = trace_observer,
    .finalize = finalize_observer,
};

void mutation_observer_install(scope *s) {
    define_classes(s, CLASSES(&observer_class, &record_class));
}
