// What each tag is by default: a browser's own style sheet, in the theme's colours.
#pragma once

#include <stddef.h>

#include "render/draw/geometry.h"

typedef enum {
    ROLE_PLAIN,
    ROLE_BUTTON,
    ROLE_FIELD,
    ROLE_CHECKBOX,
    ROLE_PUSH_INPUT, // an input that is a button, labelled by its value
    ROLE_PROGRESS,
    ROLE_BREAK,
} tag_role;

typedef struct {
    const char *tags; // separated by spaces
    const char *css;
    tag_role role;
    extent natural; // of the content of a control, whose children are not laid out
} tag_defaults;

// Rows for states, which come first. The row of a tag that is not listed is TAG_UNKNOWN.
enum { TAG_UNKNOWN, TAG_HIDDEN, TAG_EMPTY_BUTTON, TAG_CHECKBOX, TAG_RADIO, TAG_PUSH_INPUT };

extern const tag_defaults tag_table[];
extern const size_t tag_table_count;

size_t tag_find(const char *tag);
