// An element's inline style: CSS text in, typed values kept. docs/dom.md lists the properties.
//
// A colour may be one of the theme's, and then follows it: var(--panel), --well, --control, --rule,
// --text, --muted, --on-fill, or a hue (--task, --microtask, --rendering, --layout, --good, --bad,
// --input, --neutral) alone for its fill, or followed by -ink or -tint.
#pragma once

#include "app/model/dom/node.h"
#include "render/draw/geometry.h"

// Sides run top, right, bottom, left.
typedef enum {
    CSS_TOP,
    CSS_RIGHT,
    CSS_BOTTOM,
    CSS_LEFT,
    CSS_MARGIN_TOP,
    CSS_MARGIN_RIGHT,
    CSS_MARGIN_BOTTOM,
    CSS_MARGIN_LEFT,
    CSS_PADDING_TOP,
    CSS_PADDING_RIGHT,
    CSS_PADDING_BOTTOM,
    CSS_PADDING_LEFT,
    CSS_BORDER_TOP_WIDTH,
    CSS_BORDER_RIGHT_WIDTH,
    CSS_BORDER_BOTTOM_WIDTH,
    CSS_BORDER_LEFT_WIDTH,
    CSS_WIDTH,
    CSS_HEIGHT,
    CSS_MIN_WIDTH,
    CSS_MIN_HEIGHT,
    CSS_MAX_WIDTH,
    CSS_MAX_HEIGHT,
    CSS_ROW_GAP,
    CSS_COLUMN_GAP,
    CSS_FLEX_BASIS,
    CSS_FLEX_GROW,
    CSS_FLEX_SHRINK,
    CSS_BORDER_TOP_STYLE,
    CSS_BORDER_RIGHT_STYLE,
    CSS_BORDER_BOTTOM_STYLE,
    CSS_BORDER_LEFT_STYLE,
    CSS_DISPLAY,
    CSS_POSITION,
    CSS_BOX_SIZING,
    CSS_OVERFLOW_X,
    CSS_OVERFLOW_Y,
    CSS_FLEX_DIRECTION,
    CSS_FLEX_WRAP,
    CSS_JUSTIFY_CONTENT,
    CSS_ALIGN_ITEMS,
    CSS_ALIGN_SELF,
    CSS_FONT_SIZE,
    CSS_FONT_WEIGHT,
    CSS_FONT_FAMILY,
    CSS_LINE_HEIGHT,
    CSS_TEXT_ALIGN,
    CSS_WHITE_SPACE,
    // From here on, a change needs no layout.
    CSS_COLOR,
    CSS_VISIBILITY,
    CSS_POINTER_EVENTS,
    CSS_LIST_STYLE_TYPE,
    CSS_BACKGROUND_COLOR,
    CSS_BORDER_TOP_COLOR,
    CSS_BORDER_RIGHT_COLOR,
    CSS_BORDER_BOTTOM_COLOR,
    CSS_BORDER_LEFT_COLOR,
    CSS_BORDER_RADIUS,
    CSS_OPACITY,
    CSS_Z_INDEX,
    CSS_TRANSFORM,
    CSS_ORIGIN_X,
    CSS_ORIGIN_Y,
    CSS_TRANSITION_PROPERTY,
    CSS_TRANSITION_DURATION,
    CSS_TRANSITION_TIMING_FUNCTION,
    CSS_TRANSITION_DELAY,
    CSS_PROPERTY_COUNT,
} css_property;

// In order of severity.
typedef enum {
    CSS_APPLIED,
    CSS_IGNORED,    // as a browser would: no such property, or no such value for it
    CSS_COSMETIC,   // kept, but not drawn
    CSS_UNMODELLED, // refused: it would change the layout in a way that is not modelled
    CSS_TOO_LARGE,  // refused: past DOM_MAX_TEXT or DOM_MAX_ATTRIBUTES
} css_outcome;

// Told of what was not simply applied, wherever it was written: in a style, a sheet or markup.
typedef void dom_reporter(void *context, css_outcome outcome, const char *what);
void dom_on_report(dom_document *document, dom_reporter *report, void *context);

// Names are CSS's own, such as "background-color". An empty value removes the property.
css_outcome dom_style_set(dom_node *element, const char *name, const char *value, bool important);
// The same without looking up a name.
void dom_style_set_longhand(dom_node *element, css_property property, const char *value);
// "" for those that a browser lacks.
const char *dom_longhand_name(css_property property);
// Adds "name: value; ..." to what is there, and returns the worst outcome.
css_outcome dom_style_add(dom_node *element, const char *css);

// As setting cssText.
dom_status dom_style_replace(dom_node *element, const char *css);

// For code that animates. Setting the value that is there changes nothing.
void dom_style_set_px(dom_node *element, css_property property, float px);
void dom_style_set_translate(dom_node *element, point by);

// Whether a browser has a property of this name.
bool dom_style_knows(const char *name);
// The value as it was set, or "". The caller frees it.
char *dom_style_get(const dom_node *element, const char *name);
bool dom_style_is_important(const dom_node *element, const char *name);
// As cssText. The caller frees it.
char *dom_style_text(const dom_node *element);
// The name of each property that is set; NULL past the last.
const char *dom_style_name(const dom_node *element, size_t index);
bool dom_style_depends_on_layout(const char *name);
// As getComputedStyle(), once style is up to date, and layout if the value depends on it. The
// caller frees it. NULL if not modelled.
char *dom_style_computed(dom_node *element, const char *name);
