// What the files of the DOM's bindings share.
//
// Converting an argument or dispatching an event runs script, which may change any tree. So
// arguments are converted before a tree is looked at, and a node is wrapped, which keeps it until
// the scope ends, before an event is dispatched.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "app/model/dom/document.h"
#include "app/model/dom/markup.h"
#include "app/model/dom/mutation.h"
#include "app/model/dom/style.h"
#include "app/model/page/abandon.h"
#include "app/model/script/console/inspect.h"
#include "app/model/script/web/dom/held.h"
#include "app/model/script/web/realm/realm.h"

typedef struct dom_bindings dom_bindings;
typedef struct registration registration;

// Objects that belong to a node, made when they are first asked for.
typedef enum {
    PART_STYLE,
    PART_CLASS_LIST,
    PART_DATASET,
    PART_CHILDREN,
    PART_CHILD_NODES,
    PART_CONTENT, // a template's, or a document's `implementation`
    PART_ATTRIBUTES,
    PART_COUNT,
} node_part_kind;

// A node's wrapper. A wrapper and its parent's hold each other, so the collector sees a tree as it
// is: listeners and added properties last exactly as long as any node of it can be reached.
typedef struct node_object {
    event_target target;
    dom_node *node;
    JSValue parent_value;
    struct node_object *parent;
    size_t index; // among the parent's `children`
    held_list children;
    JSValue parts[PART_COUNT];
    registration *registrations; // of mutation observers
    bool clicking, submitting, resetting, scrolled;
    bool keeps_order;   // a script that the parser made, or whose `async` has been set
    size_t page_offset; // of an inline script's text in the page's file, or 0
} node_object;

typedef struct {
    bind_object object;
    JSValue owner_value;
    node_object *owner;
} node_part;
#define NODE_PART_HELD HELD(node_part, owner_value, owner_value)

// The first member of both kinds of observer.
typedef struct {
    bind_object object;
    JSValue callback;
    uint64_t serial; // they are called in the order they were made
    bool listed;     // in its list of the dom_bindings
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

typedef struct {
    dom_parser **parsers; // the page's, under those of document.write()
    size_t parser_count, parser_capacity;
    size_t insertion_point; // where the running script's go among them; 0 if it may not write
    node_object *blocking;  // retained: the script that the parser waits for
    node_object *running;   // the innermost script element that is running, or NULL
    dom_node *writing_in;   // that script's parent
    bool is_parsing;        // the present change is a parser's
    ll_time yield_at;
    held_list deferred;
    size_t deferred_done;
    held_list inserted;      // scripts and links that the present change has connected or altered
    bool watches_insertions; // one of those has been made
    size_t requests;         // which delay the load event
    size_t blocking_sheets;
    size_t page_parts;     // inline scripts and handlers that have been compiled
    ll_time last_in_order; // when the last inserted script that keeps its order will run
    bool awaits_requests;  // and nothing else, to fire the load event

    // While the page's own markup or a style sheet is read, when no script is there to be thrown
    // at.
    const dom_parser *reading_page;
    const char *reading_sheet;
} loading_state;

// Like notes on the page's own files, which become one line.
typedef struct {
    strbuf line; // the place of the first, and what each names
    size_t count;
} note_batch;

struct dom_bindings {
    engine *engine;
    page *page;
    dom_document *document;
    node_object *root;
    const char *ready_state;
    JSValue function_constructor;

    // Wrappers that nothing else may hold until the present call has put their nodes in a tree.
    held_list in_transit;
    char *refused;            // what the present call has used that is not modelled
    strbuf_list noted;        // what has had its note
    note_batch batches[2][2]; // by whether they are of a linked sheet, and only cosmetic
    size_t unfired_flushed;
    strbuf_list unfired; // notes that wait for handlers_flush_notes()
    bool has_named_forms;
    double collect_at; // a share of the tree's limits

    uint64_t observer_count, mutation_count;
    held_list mutation_observers; // those with something to deliver
    ll_job mutation_microtask;
    bool mutation_microtask_queued;
    held_list resize_observers;
    size_t resize_depth;

    extent last_viewport; // at the last `resize` event
    held_list scrolled;
    held_list media_lists; // those with listeners
    input_state input;
    loading_state loading;
};

extern const bind_class node_class, character_data_class, text_class, comment_class, doctype_class,
    fragment_class, document_class, html_document_class, element_class, html_element_class;

static inline dom_bindings *dom_bindings_of(engine *engine) {
    return realm_of(engine)->dom;
}

static inline dom_bindings *dom_of(const scope *s) {
    return dom_bindings_of(s->engine);
}

// The node that is `this`.
static inline dom_node *node_of(const scope *s) {
    return ((node_object *)s->data)->node;
}

// The node that `this` is a part of.
static inline dom_node *owner_of(const scope *s) {
    return ((node_part *)s->data)->owner->node;
}

// NULL with a TypeError.
static inline dom_node *node_argument(scope *s, int index, const bind_class *type) {
    node_object *object = idl_data_argument(s, index, type);
    return object ? object->node : NULL;
}

// The bits of compareDocumentPosition().
enum {
    POSITION_DISCONNECTED = 1,
    POSITION_PRECEDING = 2,
    POSITION_FOLLOWING = 4,
    POSITION_CONTAINS = 8,
    POSITION_CONTAINED_BY = 16,
    POSITION_ARBITRARY = 32,
};

// Its `nodeName`, to be freed.
char *node_name(const dom_node *node);
// An accessor, with a magic of 0.
native node_text_content;

// ---- wrapper.c

// NULL for NULL, or if the scope has failed.
node_object *wrap_object(scope *s, dom_node *node);

static inline JSValueConst wrap(scope *s, dom_node *node) {
    return value_of(wrap_object(s, node));
}

// For a node that was just made, or NULL if it was refused. Takes over the reference.
JSValueConst wrap_new(scope *s, dom_node *node);
// Makes a new object the wrapper of a node that has no parent.
void wrapper_adopt(node_object *self, dom_node *node);
// The part of `this`, which is a node.
JSValueConst wrap_part(scope *s, node_part_kind kind, const bind_class *type);
// NULL if the scope has failed.
void *new_part(scope *s, node_object *owner, const bind_class *type);
dom_mutation_hook wrapper_follow_tree;
void wrapper_trace(void *data, bind_tracer *tracer);
void wrapper_finalize(void *data);

// ---- report.c

// Its context is the dom_bindings.
dom_reporter report_outcome;
// Every change to a tree goes through this, unless the scope has failed. `change` is an expression
// that gives a dom_status, and it throws for what was refused. A thread that was abandoned in the
// middle would leave a tree that cannot be freed.
#define CHANGE_TREE(s, change) \
    ((s)->failed ? JS_UNDEFINED : (abandon_forbid(), finish_change(s, change)))
JSValueConst finish_change(scope *s, dom_status status);
// Reports the elements and attributes that are not modelled, and compiles those such as onclick.
void process_new_nodes(scope *s, dom_node *top);
void process_attribute(scope *s, dom_node *element, const char *name);
// Writes a note, or an error that fails the run, led by the place in the page's file. With an
// offset of 0, that is where the script is.
void report_note(dom_bindings *dom, size_t offset, const char *text);
// Such a line, to be freed.
char *report_with_place(dom_bindings *dom, size_t offset, const char *text);
void report_flush(dom_bindings *dom, bool of_sheet);
void report_error(dom_bindings *dom, size_t offset, const char *text);

// ---- loading.c

// document.write(), in a page that came as HTML.
JSValueConst loading_write(scope *s, const char *markup);
// One of the `requests` is over.
void loading_end_request(scope *s);
void loading_free(scope *s);

// ---- resources.c: scripts and style sheets

typedef enum {
    RUNS_NEVER,
    RUNS_NOW,
    RUNS_WHEN_FETCHED,
    RUNS_AFTER_PARSING,
    RUNS_LATER
} script_timing;

// HTML's "prepare the script element". It sees to one that RUNS_LATER itself.
script_timing resource_prepare_script(scope *s, node_object *script, bool by_parser);
// How long a script takes to arrive, with its imports.
ll_time resource_latency(scope *s, dom_node *script);
void resource_run_script(scope *s, node_object *script);
void resource_load_sheet(scope *s, node_object *link, bool by_parser);
// During a change, notes the scripts and links that it sets off; and after it, starts them.
void resource_follow_tree(scope *s, const dom_mutation *mutation);
void resource_start_inserted(scope *s);
// Text from that offset of the page's file, as a source in which it has the same line and column.
// `before` goes on the first line. The scope owns its text.
script_source resource_inline_source(scope *s, size_t offset, const char *before, const char *text);

// ---- import_map.c

// NULL, or what is wrong with it.
const char *import_map_add(scope *s, const char *text);

// ---- strings.c. The scope owns what they give.

// Null is the empty string.
const char *text_argument(scope *s, int index);
const char *lower_case_argument(scope *s, int index);
// With one space between its words, and none around them. The caller frees it.
char *text_collapse_space(const char *text);
// Null for NULL.
JSValueConst text_value(scope *s, const char *text);
// Between "fooBar" and `prefix` "foo-bar".
const char *text_dashed(scope *s, const char *prefix, const char *camel);
const char *text_camel(scope *s, const char *dashed);
// -1 if the name is not an array index.
long text_index(const char *name);

// ---- Each of these adds its classes and members, and is a row of the table in dom.c.

typedef void dom_installer(scope *s);
dom_installer node_install, document_install, attributes_install, traversal_install,
    element_install, insertion_install, lists_install, tokens_install, style_install,
    geometry_install, tags_install, window_install, ui_events_install, handlers_install,
    mutation_observer_install, resize_observer_install;

// A table of members like `model`, named by the prefix and each word of a constant list.
const bind_member *members_named(scope *s, const char *prefix, const char *words,
                                 bind_member model);

static inline void extend_class(scope *s, const bind_class *type, const bind_member *members) {
    define_members_of(s, class_prototype(s, type), type, members);
}

// The DOM standard's ParentNode.
static inline void extend_parent_nodes(scope *s, const bind_member *members) {
    extend_class(s, &element_class, members);
    extend_class(s, &document_class, members);
    extend_class(s, &fragment_class, members);
}

static inline void extend_window(scope *s, const bind_member *members) {
    define_members_of(s, engine_global(s->engine), &web_window_class, members);
}

#define CLASSES(...) ((const bind_class *const[]){__VA_ARGS__, NULL})

// ---- element.c, tags.c and handlers.c

const bind_class *tags_class_of(const dom_node *element);
// HTML's and SVG's.
void extend_styled_elements(scope *s, const bind_member *members);
// Accessors of the attribute that has the member's name. An integer's magic is its default.
native reflect_text, reflect_flag, reflect_integer;
#define REFLECT_TEXT(name) ACCESSOR(name, reflect_text, 0)
#define REFLECT_FLAG(name) ACCESSOR(name, reflect_flag, 0)
#define REFLECT_INTEGER(name, absent) ACCESSOR(name, reflect_integer, absent)
// Sets an attribute, or removes it for NULL, as a script's call does.
JSValueConst element_set_attribute(scope *s, dom_node *element, const char *name,
                                   const char *value);
// Throws if it is not valid.
void element_check_attribute_name(scope *s, const char *name);
// Sets the handler from the attribute of that name, if there is such a handler.
void handlers_compile(scope *s, dom_node *element, const char *name);

// A name as this element has it: in lower case, if it is HTML's.
const char *element_name_argument(scope *s, const dom_node *element, int index);
// As namespaceURI has them.
extern const char *const namespace_addresses[3];
// For what is about to leave the document: if the focus is on it, or with `inside_only` below it,
// takes the focus away with its events.
void element_blur_before_removal(scope *s, dom_node *node, bool inside_only);
// Writes the notes on listeners whose events never fire.
void handlers_flush_notes(dom_bindings *dom);

// ---- insertion.c

JSValueConst insertion_append_markup(scope *s, dom_node *parent, const char *markup);

// ---- lists.c

// A live HTMLCollection of what matches, under `this`.
JSValueConst list_matching(scope *s, const char *selector);
// A NodeList of those nodes.
JSValueConst list_of_nodes(scope *s, dom_nodes nodes);
// Makes a class with `length` and indices iterable.
void list_make_iterable(scope *s, const bind_class *type, bool with_for_each);
// For such a class: what the console shows, and the `names` of its properties.
native list_show, list_indices;

// ---- Observers

// The constructor of both kinds.
native observer_construct;
void observer_list(observer *self, held_list *list);
// As held_take(), in the order that the observers were made.
held_list observer_take_sorted(scope *s, held_list *list);
// Hands the entries to its callback, if there are any.
void observer_call(observer *self, held_list *entries);

void mutations_record(scope *s, const dom_mutation *mutation);
void mutations_trace(registration *first, bind_tracer *tracer);
void mutations_free(registration *first);
// One round. Returns whether it delivered anything.
bool resizes_deliver(scope *s);

// ---- geometry.c and window.c

JSValueConst geometry_new_rect(scope *s, rect area, bool read_only);
// scrollTo() of an element or the window, or scrollBy() if its magic is true.
native geometry_scroll;
// The steps of a frame that fire `resize`, `scroll`, and `change` at media queries.
void window_run_resize_steps(scope *s);
void window_run_scroll_steps(scope *s);
void window_evaluate_media_queries(scope *s);
