// A document, and the three passes that turn its tree into a display list.
// Points and rectangles are in the viewport, whose corner is (0, 0).
#pragma once

#include "app/base/costs.h"
#include "app/model/dom/node.h"
#include "render/draw/list.h"
#include "render/draw/theme.h"

// Holds html, head and an empty body.
dom_document *dom_document_create(extent viewport);
// References that others still hold stay valid, and the memory goes with the last of them.
void dom_document_destroy(dom_document *document);

// Counts the work done on it, for the virtual clock.
cost_meter *dom_meter(dom_document *document);

// The node above html.
dom_node *dom_root(const dom_document *document);
// Each is NULL if a script has removed it.
dom_node *dom_doctype(const dom_document *document);
dom_node *dom_html(const dom_document *document);
dom_node *dom_body(const dom_document *document);
dom_node *dom_find_id(const dom_document *document, const char *id);

extent dom_viewport(const dom_document *document);
void dom_set_viewport(dom_document *document, extent viewport);
// It starts as the dark one.
const theme *dom_theme(const dom_document *document);
void dom_set_theme(dom_document *document, const theme *theme);

// Called when a document that was painted as it is comes to need painting again.
// A new document needs painting from the start, and does not call it for that.
void dom_on_dirty(dom_document *document, void (*dirty)(void *context), void *context);
bool dom_needs_layout(const dom_document *document); // or style
bool dom_needs_paint(const dom_document *document);

// ---- The passes, in this order. Each returns false, and does nothing, if it is up to date.

bool dom_update_style(dom_document *document);
// The ruler is asked only about text, and must measure alike from call to call.
bool dom_update_layout(dom_document *document, text_ruler *ruler);

enum { DOM_MAX_MARKS = 64 };

// An element with an id, as it was painted.
typedef struct {
    char id[64];
    char tag[16];
    rect rect; // around its transformed border box, or its placeholder
    // Its items. Those of its descendants are among them, except positioned ones inside an
    // element that is not positioned itself.
    size_t first, count;
    bool editable; // a text field
    bool focused;
} dom_mark;

// The first elements with an id that are on screen, in painting order. Text fields are marked
// without an id too, and take the place of other elements if there is no room.
typedef struct {
    dom_mark items[DOM_MAX_MARKS];
    size_t count;
    struct dom_motions *motions; // see dom_carry_on()
} dom_marks;

void dom_marks_free(dom_marks *marks);

// Begins the list anew, at the viewport's size and transparent, to lie on the theme's `panel`.
bool dom_paint(dom_document *document, draw_list *list, dom_marks *marks);

// Lets the picture zoom out, when boxes lie beyond the viewport's right edge.
void dom_allow_overview(dom_document *document);
// From the picture to the viewport.
point dom_point_under(const dom_document *document, point in_picture);

// Any thread. A browser's compositor plays transitions of transform and opacity by itself, however
// busy the page is. This moves a copy of a painted list on to a later time, in milliseconds.
void dom_carry_on(const dom_marks *marks, draw_list *copy, double time);

// ---- Geometry, as of the last layout

// The topmost element there; html where there is no other.
dom_node *dom_hit_test(dom_document *document, point at);
bool dom_has_box(const dom_node *element);
// As getBoundingClientRect(): all zero for what is not displayed.
rect dom_bounding_rect(const dom_node *element);

typedef struct {
    dom_node *offset_parent;
    rect offset;          // the border box, from the padding edge of `offset_parent`
    rect client;          // the padding box, from the border edge
    rect border, content; // the content from the padding edge; both empty for an inline element
    extent scroll;        // of the content
} dom_sizes;

dom_sizes dom_measure(const dom_node *element);

// The viewport scrolls as html. The position is clamped to the content.
point dom_scroll_position(const dom_node *element);
void dom_scroll_to(dom_node *element, point position);
// A wheel's default action: scrolls the nearest of `target` and its ancestors that can move.
void dom_scroll_wheel(dom_node *target, float down);

// ---- Focus and controls

// NULL if nothing has the focus.
dom_node *dom_focused(const dom_document *document);
void dom_set_focus(dom_document *document, dom_node *element);
// As of the last style pass.
bool dom_is_focusable(dom_node *element);
// What a press on `target` gives the focus to, or NULL.
dom_node *dom_focus_target(dom_node *target);
// The button around `target`, if any, is drawn pressed. NULL lets go.
void dom_set_pressed(dom_document *document, dom_node *target);

void dom_set_hovered(dom_document *document, dom_node *target);

// Whether it is an input of one of these types, separated by spaces.
bool dom_input_is(dom_node *element, const char *types);
bool dom_is_disabled(dom_node *element);
bool dom_is_text_field(dom_node *element);
const char *dom_value(dom_node *field);
// Whether the value has been set or typed.
bool dom_is_dirty(const dom_node *field);
dom_status dom_set_value(dom_node *field, const char *value);
bool dom_is_checked(dom_node *element);
// Checking a radio button clears the others of its group. Returns the one that it cleared, or NULL.
dom_node *dom_set_checked(dom_node *element, bool checked);
// The option after that one, or with NULL the first. NULL past the last.
dom_node *dom_next_option(dom_node *select, const dom_node *option);
// NULL if there is none.
dom_node *dom_selected_option(dom_node *select);
void dom_select_option(dom_node *select, dom_node *option);
// An option's selectedness, whether or not it is in a select yet.
void dom_set_selected(dom_node *option, bool selected);
// Back to the value and the state that its attributes give.
void dom_reset_control(dom_node *control);
// NULL if it has none.
dom_node *dom_form_owner(dom_node *control);

typedef struct {
    double value, max;
} dom_progress_state;

// The value lies between 0 and the maximum, which is positive.
dom_progress_state dom_progress(dom_node *element);

typedef enum { DOM_EDIT_NONE, DOM_EDIT_INSERT, DOM_EDIT_DELETE } dom_edit;

// What a key, named as KeyboardEvent.key, would do to an element. The caret is always at the end.
dom_edit dom_edit_for_key(dom_node *element, const char *key);
// Does it, and returns whether the value changed. The element may be NULL.
bool dom_type_key(dom_node *element, const char *key);
