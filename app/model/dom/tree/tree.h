// The inside of a document and its nodes, for app/model/dom alone.
#pragma once

#include "app/base/table.h"
#include "app/model/dom/css/block.h"
#include "app/model/dom/css/computed.h"
#include "app/model/dom/css/tags.h"
#include "app/model/dom/document.h"
#include "app/model/dom/mutation.h"
#include "app/model/dom/tree/box.h"
#include "app/model/dom/tree/pool.h"
#include "app/model/dom/tree/sheet.h"
#include "app/model/dom/tree/timeline.h"

typedef struct {
    char *name;
    char *value; // NULL for "style" until someone reads it
} dom_attribute_entry;

struct dom_node {
    dom_kind kind;
    unsigned references;
    dom_document *document;
    dom_node *parent, *first, *last, *previous, *next;
    void *wrapper;
    char *data; // the tag, or the text
    bool connected;
    bool needs_style, child_needs_style, subtree_needs_style;
    uint32_t child_count, element_count;
    uint64_t child_changes;

    text_layout *text;

    // Of an element.
    uint8_t tag_row;      // in tag_table
    uint8_t defaults_row; // the same, or the row for its state
    dom_namespace space;
    dom_node *content; // of a template, which holds a reference on it
    dom_node *host;    // of such content, while the template lasts
    bool started;
    bool sheet_is_reported;
    bool checked, checked_is_set;
    bool has_explicit_inherit; // for any property, so that it follows every change to its parent
    dom_attribute_entry *attributes;
    uint32_t attribute_count, attribute_capacity;
    const char *id;                  // its attribute's value, or NULL
    dom_node *id_previous, *id_next; // in its bucket, while it is connected
    char *value;                     // of a field, once it is set or typed; a link's sheet
    uint64_t arrival;                // among the elements, when it was first connected
    uint64_t radio_group;            // its key in `checked_radios`, or 0
    css_block inline_style;
    computed_style *style;       // from its first style pass on
    css_transition *transitions; // in the order of their events
    point scroll;
    layout_box box;
};

enum { ID_BUCKETS = 4096 };

struct dom_document {
    dom_node *root;
    size_t nodes; // the document's memory goes with the last of them
    size_t text_bytes;
    pool memory; // of its nodes, their attributes and their short strings
    cost_meter meter;
    uint64_t element_moves, name_changes, arrivals;
    css_sheet sheet;
    css_timeline timeline;
    uint64_t selector_tests; // in the present search
    dom_status refusal;
    dom_node *focused, *pressed, *hovered; // connected, or NULL
    extent viewport;
    bool allows_overview;
    float shown_width; // by the picture, if it is more than the viewport's
    const theme *theme;

    bool has_variables; // a custom property has been set, anywhere
    bool restyle_all, needs_layout, needs_paint;
    uint32_t layout_count; // a box that was placed by another layout than the last is not displayed
    css_block *defaults;   // for each row of tag_table, parsed when it is first needed
    computed_style initial_style; // all zero until the first style pass

    void (*dirty)(void *context);
    void *dirty_context;
    dom_mutation_hook *mutated;
    void *mutated_context;
    dom_reporter *report;
    void *report_context;

    table checked_radios; // of each group in the document
    dom_node *ids[ID_BUCKETS];
};

void tree_free_document(dom_document *document);
void tree_notify(const dom_mutation *mutation);
// Its context is the document.
css_reporter tree_report;

void tree_invalidate_style(dom_node *node);
// After a change that selectors can see.
void tree_invalidate_matches(dom_node *node);
void tree_invalidate_layout(dom_node *node);
void tree_invalidate_paint(dom_document *document);

// Whether that much more text is within DOM_MAX_TEXT.
bool tree_has_room(const dom_document *document, size_t bytes);
// Replaces a string that counts against it. Either may be NULL, and `text` may lie in the old one.
void tree_store(dom_document *document, char **slot, const char *text);

// The caller frees it.
char *tree_gather_text(const dom_node *node, bool children_only);

// After a radio button has come, gone or changed. If it is checked, it unchecks the rest of its
// group, and gives the one that was checked, or NULL.
dom_node *tree_regroup_radio(dom_node *radio);

void tree_index_id(dom_node *element);
void tree_unindex_id(dom_node *element);
dom_status tree_copy_attributes(dom_node *copy, const dom_node *element);
void tree_free_attributes(dom_node *element);

// From the viewport to the picture.
static inline float tree_zoom(const dom_document *document) {
    float width = document->viewport.w;
    return document->shown_width > width && width > 0 ? width / document->shown_width : 1;
}

static inline tag_role tree_role(const dom_node *element) {
    return tag_table[element->defaults_row].role;
}

// Whether the last layout gave the element a box.
static inline bool tree_is_displayed(const dom_node *element) {
    return element->connected && element->style &&
           element->box.placed_by == element->document->layout_count;
}

static inline bool tree_holds_sheet(const dom_node *node) {
    return dom_has_tag(node, "style") || (node->value && dom_has_tag(node, "link"));
}

static inline bool tree_is_html(const dom_node *node) {
    return node->parent && node->parent->kind == DOM_DOCUMENT;
}

// Whether it cuts off and scrolls its content. The overflow of html and body is the viewport's.
static inline bool tree_clips(const dom_node *element) {
    return style_clips(element->style) && style_keyword(element->style, CSS_DISPLAY) != KW_INLINE &&
           !tree_is_html(element) &&
           !(tree_is_html(element->parent) && dom_has_tag(element, "body"));
}

// In the document, like `box.page`.
static inline rect tree_padding_box(const dom_node *element) {
    const style_length *border = &element->style->lengths[CSS_BORDER_TOP_WIDTH];
    rect page = element->box.page;
    return (rect){page.x + border[SIDE_LEFT].px, page.y + border[SIDE_TOP].px,
                  page.w - border[SIDE_LEFT].px - border[SIDE_RIGHT].px,
                  page.h - border[SIDE_TOP].px - border[SIDE_BOTTOM].px};
}
