// Visits what is displayed, from back to front, for painting and for hit testing.
#pragma once

#include "app/model/dom/tree/tree.h"

// How a node appears on screen.
typedef struct {
    affine matrix;        // from the document to the viewport
    affine untransformed; // without its own transform
    rect clip;
    float zoom; // of the whole picture, which the matrices and the clip include
    float opacity;
    color backdrop;            // what lies behind it
    bool backdrop_is_authored; // the page chose that colour, not the theme
    bool inside_transform;     // inside a transform, where fixed boxes scroll with the rest
} view;

typedef struct {
    void *context;
    // For elements and text. What it returns is handed to `leave`, which may be NULL.
    size_t (*enter)(void *context, dom_node *node, const view *view);
    void (*leave)(void *context, const dom_node *element, size_t token);
} walk_visitor;

// In the picture's coordinates.
void walk_document(dom_document *document, const walk_visitor *visitor);
// In the viewport's.
view walk_view_of(const dom_node *element);
// The view that an element gives its content.
view walk_inner_view(const dom_node *element, view own);

// The element whose background fills the viewport.
const dom_node *walk_canvas_source(const dom_document *document);
// About its origin, for a box that lies there.
affine walk_transform_within(const computed_style *style, rect area);
color walk_background(const dom_node *element);

// Of looplab's own labels, in the one face whose width needs no ruler.
static inline float walk_mono_width(font font, size_t length) {
    return (float)length * font.size * 0.6F;
}

// What is drawn for an element that would otherwise be too small, or too plain, to see.
typedef struct {
    bool exists;
    rect area;
    affine matrix;
} placeholder;

placeholder walk_placeholder(const dom_node *element, const view *view);
