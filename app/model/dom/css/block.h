// A block of declarations: an inline style, or the body of a rule.
#pragma once

#include "app/model/dom/css/shorthand.h"

// A shorthand is kept as its longhands, and, until one of them changes, as itself too.
typedef struct {
    css_property property; // CSS_PROPERTY_COUNT for a shorthand, or what is kept only as text
    bool important;
    css_value value;
    char *name; // only without a property
    char *text;
    const css_shorthand *origin; // the whole shorthand that this is, or is part of
} css_declaration;

// Zero it to start.
typedef struct {
    css_declaration *items;
    size_t count, capacity;
    size_t bytes; // counted against DOM_MAX_TEXT
} css_block;

// Told of each declaration that is not CSS_APPLIED.
typedef void css_reporter(void *context, css_outcome outcome, css_span name, css_span value);

// `before_change` is called once, before the first change, and not if the value is already there.
typedef struct {
    css_block *block;
    void (*before_change)(void *context);
    void *context;
    bool important;       // of what is set next
    bool keeps_important; // against a later declaration that is not, as in one block of text
    bool set_custom;      // a custom property has been set or removed
} css_edit;

#define CSS_INLINE UINT32_MAX

// `match` is 0 for a tag's defaults, what dom_selector_match() gave, or CSS_INLINE.
static inline uint64_t css_weight(const css_declaration *declaration, uint32_t match) {
    return (uint64_t)declaration->important << 32 | match;
}

void css_block_clear(css_block *block);
void css_block_copy(css_block *copy, const css_block *block);
// An empty value removes the property.
css_outcome css_block_set(css_edit *edit, css_span name, css_span text);
css_outcome css_block_set_longhand(css_edit *edit, css_property property, css_span text);
// Takes a value that is already read, with its normal form.
void css_block_put(css_edit *edit, css_property property, css_value value, const char *text);
// Reads "name: value; ...", and returns the worst outcome. The reporter may be NULL.
css_outcome css_block_parse(css_edit *edit, css_span text, css_reporter *report, void *context);

// NULL if the block does not set it.
const css_declaration *css_block_find(const css_block *block, css_span name);
const char *css_declaration_name(const css_declaration *declaration);
// The caller frees these.
char *css_block_get(const css_block *block, css_span name);
char *css_block_text(const css_block *block);
