// What the files of the DOM's bindings share.
//
// Converting an argument or dispatching an event runs script, which may change any tree. So
// arguments are converted before a tree is looked at, and a node is retained across a dispatch.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "app/model/dom/document.h"
#include "app/model/dom/markup.h"
#include "app/model/dom/mutation.h"
#include "app/model/dom/style.h"
#include "app/model/script/console/inspect.h"
#include "app/model/script/web/dom/held.h"
#include "app/model/script/web/web.h"
#include "loop/memory.h"

typedef struct world world;

// Objects that belong to a node, made when they are first asked for.
typedef enum {
    PART_STYLE,
    PART_CLASS_LIST,
    PART_DATASET,
    PART_CHILDREN,
    PART_CHILD_NODES,
    PART_COUNT,
} node_part_kind;

typedef struct registration registration;

// A node's wrapper. A wrapper and its parent's hold each other, so the collector sees a tree as it
// is: listeners and added properties last exactly as long as any node of it can be reached.
typedef struct node_object {
    event_target target;
    world *world;
    dom_node *node;
    JSValue parent_value;
    struct node_object *parent;
    size_t place; // among the parent's `children`
    held_list children;
    JSValue parts[PART_COUNT];
    registration *registrations; // of mutation observers
    bool clicking, scrolled;
} node_object;

typedef struct {
    bind_object object;
    JSValue owner_value;
    node_object *owner;
} node_part;

// The first member of both kinds of observer.
typedef struct {
    bind_object object;
    world *world;
    JSValue callback;
    uint64_t serial; // they are told in the order they were made
    bool listed;     // in the world
} observer;

// Nodes here are retained.
typedef struct {
    dom_node *hovered, *pressed, *captured;
    point at, movement;
    bool has_position, down;
    bool mouse_muted; // pointerdown was canceled
    unsigned modifiers;
    const ll_input *arrival; // of the input that is being delivered, or NULL
    int clicks;              // in quick succession
    point clicked_at;
    ll_time clicked_when;
    dom_node *space_pressed;
    char *value_at_focus; // while the user has edited the focused field
} input_state;

enum { MAX_NOTED = 64 };

struct world {
    engine *engine;
    JSContext *js;
    page *page;
    dom_document *document;
    node_object *root;
    const char *ready_state;
    JSValue function_constructor;

    // Wrappers that nothing else may hold until the present call has put their nodes in a tree.
    held_list in_transit;
    // What the tree has refused during the present call.
    char *refused;
    char *noted[MAX_NOTED];
    size_t noted_count;
    double collect_at; // a share of the tree's limits

    uint64_t observers_made;
    bool observes_mutations;
    uint64_t mutations_seen;
    held_list mutation_observers; // those with something to deliver
    ll_job mutation_microtask;
    bool mutation_microtask_queued;
    held_list resize_observers;
    size_t resize_depth;

    extent announced_viewport;
    held_list scrolled;
    held_list media_lists; // those with listeners
    input_state input;
};

extern const bind_class node_class, character_data_class, text_class, comment_class, fragment_class,
    document_class, element_class, html_element_class;
// Its `nodeName`, to be freed.
char *node_name(const dom_node *node);

// ---- wrapper.c

world *world_of(engine *engine);
// A new reference; null for NULL.
JSValue wrap(world *world, dom_node *node);
// The same as a struct, to be given up with bind_release(). NULL with an exception.
node_object *wrap_object(world *world, dom_node *node);
// For a node that was just made, or NULL if it was refused. Takes over the reference.
JSValue wrap_new(world *world, dom_node *node);
JSValue wrap_part(node_object *owner, node_part_kind kind, const bind_class *type);
// NULL with an exception.
void *new_part(node_object *owner, const bind_class *type);
dom_mutation_hook wrapper_follow_tree;
// Makes a new object the wrapper of a node that has no parent.
void wrapper_adopt(world *world, node_object *self, dom_node *node);
void wrapper_trace(void *data, bind_tracer *tracer);
void wrapper_finalize(void *data);
void node_part_trace(void *self, bind_tracer *tracer);

#define NODE_PART .size = sizeof(node_part), .trace = node_part_trace

static inline dom_node *node_of(const bind_call *call) {
    return ((node_object *)call->data)->node;
}

static inline world *world_in(const bind_call *call) {
    return ((node_object *)call->data)->world;
}

// NULL with a TypeError.
static inline dom_node *node_argument(const bind_call *call, int index, const bind_class *type) {
    node_object *object = bind_data_argument(call, index, type);
    return object ? object->node : NULL;
}

// ---- outcome.c

dom_reporter outcome_report;
// Ends every call that changes a tree: undefined, or the exception for what was refused.
JSValue outcome_of(world *world, dom_status status);
// Looks at new elements: reports what is not modelled, and compiles attributes such as onclick.
void outcome_admit(world *world, dom_node *top);
void outcome_admit_attribute(world *world, dom_node *element, const char *name);

// ---- strings.c. Each gives NULL with an exception, or text to be freed.

char *string_argument(const bind_call *call, int index);
// Null is the empty string.
char *text_argument(const bind_call *call, int index);
char *lower_case_argument(const bind_call *call, int index);
// Frees the text. Null for NULL.
JSValue string_taking(JSContext *js, char *text);
JSValue string_or_null(JSContext *js, const char *text);
// Between "fooBar" and `prefix` "foo-bar".
char *string_dashed(const char *prefix, const char *camel);
char *string_camel(const char *dashed);
// -1 if the name is not an array index.
long string_index(const char *name);

// ---- Each of these adds its classes and members.

void node_install(world *world);
void element_install(world *world);
void insertion_install(world *world);
void lists_install(world *world);
void tokens_install(world *world);
void style_install(world *world);
void geometry_install(world *world);
void tags_install(world *world);
void window_install(world *world);
void ui_events_install(world *world);
void handlers_install(world *world);

// A table of members like `model`, named by the prefix and each word of a constant list.
const bind_member *world_members_from(world *world, const char *prefix, const char *words,
                                      bind_member model);

// Adds members to the prototype of a class.
static inline void world_extend(world *world, const bind_class *type, const bind_member *members) {
    bind_define(world->engine, bind_prototype(world->engine, type), type, members);
}

static inline void world_extend_parents(world *world, const bind_member *members) {
    world_extend(world, &element_class, members);
    world_extend(world, &document_class, members);
    world_extend(world, &fragment_class, members);
}

static inline void world_extend_window(world *world, const bind_member *members) {
    bind_define(world->engine, engine_global(world->engine), &web_window_class, members);
}

// ---- element.c and tags.c

const bind_class *tags_class_of(const dom_node *element);
// Getters and setters of the attribute that has the member's name.
bind_native reflect_get_text, reflect_set_text, reflect_get_flag, reflect_set_flag,
    reflect_get_number;
#define REFLECT_TEXT(name) BIND_ACCESSOR(name, reflect_get_text, reflect_set_text, 0)
#define REFLECT_FLAG(name) BIND_ACCESSOR(name, reflect_get_flag, reflect_set_flag, 0)
#define REFLECT_NUMBER(name, absent) \
    BIND_ACCESSOR(name, reflect_get_number, reflect_set_text, absent)
// Sets an attribute, or removes it for NULL, as a script's call does.
JSValue element_set_attribute(world *world, dom_node *element, const char *name, const char *value);

// ---- lists.c

// A NodeList of those nodes.
JSValue list_of_nodes(world *world, dom_nodes nodes);
// Makes a class with `length` and indices iterable.
void list_make_iterable(world *world, const bind_class *type, bool with_for_each);
// What the console shows of such a class.
bind_native list_describe;

// ---- observers

// The constructor of both kinds.
bind_native observer_construct;
void observer_list(observer *self, held_list *list);
// Takes the world's list, in the order that the observers were made.
held_list observer_take_sorted(held_list *list);
// Hands the entries to its callback, if there are any.
void observer_call(observer *self, held_list *entries);
// What the console shows of an entry: its class's getters, which come first among the members.
bind_native observer_describe_entry;

extern const bind_class mutation_observer_class, mutation_record_class, resize_observer_class,
    resize_entry_class;

void mutations_record(world *world, const dom_mutation *mutation);
void mutations_trace(registration *first, bind_tracer *tracer);
void mutations_free(registration *first);
// One round. Returns whether it delivered anything.
bool resizes_deliver(world *world);

// ---- geometry.c and window.c

JSValue geometry_new_rect(world *world, rect area, bool read_only);
// scrollTo(), or scrollBy() if `relative`. Without an element, for the viewport.
JSValue geometry_scroll(const bind_call *call, node_object *element, bool relative);
void window_announce_size(world *world);
void window_announce_scrolling(world *world);
void window_announce_media(world *world);
