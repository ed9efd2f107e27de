// CSS values: their types, and the reading and writing of their text.
#pragma once

#include "app/model/dom/style.h"
#include "render/draw/theme.h"

// clang-format off
#define CSS_KEYWORDS(ROW) \
    ROW(KW_AUTO, "auto") \
    ROW(KW_NONE, "none") \
    ROW(KW_NORMAL, "normal") \
    ROW(KW_BLOCK, "block") \
    ROW(KW_INLINE, "inline") \
    ROW(KW_INLINE_BLOCK, "inline-block") \
    ROW(KW_LIST_ITEM, "list-item") \
    ROW(KW_FLOW_ROOT, "flow-root") \
    ROW(KW_FLEX, "flex") \
    ROW(KW_INLINE_FLEX, "inline-flex") \
    ROW(KW_STATIC, "static") \
    ROW(KW_RELATIVE, "relative") \
    ROW(KW_ABSOLUTE, "absolute") \
    ROW(KW_FIXED, "fixed") \
    ROW(KW_CONTENT_BOX, "content-box") \
    ROW(KW_BORDER_BOX, "border-box") \
    ROW(KW_VISIBLE, "visible") \
    ROW(KW_HIDDEN, "hidden") \
    ROW(KW_CLIP, "clip") \
    ROW(KW_SCROLL, "scroll") \
    ROW(KW_ROW, "row") \
    ROW(KW_COLUMN, "column") \
    ROW(KW_NOWRAP, "nowrap") \
    ROW(KW_WRAP, "wrap") \
    ROW(KW_START, "start") \
    ROW(KW_END, "end") \
    ROW(KW_FLEX_START, "flex-start") \
    ROW(KW_FLEX_END, "flex-end") \
    ROW(KW_CENTER, "center") \
    ROW(KW_STRETCH, "stretch") \
    ROW(KW_SPACE_BETWEEN, "space-between") \
    ROW(KW_SPACE_AROUND, "space-around") \
    ROW(KW_SPACE_EVENLY, "space-evenly") \
    ROW(KW_LEFT, "left") \
    ROW(KW_RIGHT, "right") \
    ROW(KW_TOP, "top") \
    ROW(KW_BOTTOM, "bottom") \
    ROW(KW_PRE, "pre") \
    ROW(KW_PRE_WRAP, "pre-wrap") \
    ROW(KW_PRE_LINE, "pre-line") \
    ROW(KW_SOLID, "solid") \
    ROW(KW_DASHED, "dashed") \
    ROW(KW_DOTTED, "dotted") \
    ROW(KW_BOLD, "bold") \
    ROW(KW_BOLDER, "bolder") \
    ROW(KW_LIGHTER, "lighter") \
    ROW(KW_SMALL, "small") \
    ROW(KW_MEDIUM, "medium") \
    ROW(KW_LARGE, "large") \
    ROW(KW_X_LARGE, "x-large") \
    ROW(KW_XX_LARGE, "xx-large") \
    ROW(KW_SMALLER, "smaller") \
    ROW(KW_LARGER, "larger") \
    ROW(KW_THIN, "thin") \
    ROW(KW_THICK, "thick") \
    ROW(KW_DISC, "disc") \
    ROW(KW_DECIMAL, "decimal") \
    ROW(KW_FIT_CONTENT, "fit-content") \
    ROW(KW_ALL, "all")
// clang-format on

#define KEYWORD_ID(id, name) id,
typedef enum { CSS_KEYWORDS(KEYWORD_ID) KW_COUNT } css_keyword;

extern const char *const css_keyword_names[KW_COUNT];

// A sum of units, which is all that calc() can make.
typedef enum { UNIT_PX, UNIT_PERCENT, UNIT_EM, UNIT_REM, UNIT_VW, UNIT_VH, UNIT_COUNT } css_unit;

typedef struct {
    float of[UNIT_COUNT];
} css_length;

typedef struct {
    float em, rem;
    extent viewport;
} css_scale;

typedef enum {
    COLOR_LITERAL,
    COLOR_THEMED,
    COLOR_CURRENT,
    COLOR_READABLE, // the default for text: whatever reads on its backdrop
} css_color_source;

typedef struct {
    color rgba;
    uint16_t source; // a css_color_source
    uint16_t offset; // in the theme
} css_color;

typedef enum {
    VALUE_INITIAL,
    VALUE_INHERIT,
    VALUE_KEYWORD,
    VALUE_NUMBER,
    VALUE_LENGTH,
    VALUE_COLOR,
    VALUE_TEXT,    // a transform or a font family, read from the declaration's text
    VALUE_PENDING, // its text mentions a variable
} css_value_kind;

typedef struct {
    css_value_kind kind;
    union {
        css_keyword keyword;
        float number;
        css_length length;
        css_color color;
        const struct css_shorthand *part_of; // if pending, and the text is that shorthand's
    };
} css_value;

// ---- Text

typedef struct {
    const char *start;
    size_t length;
} css_span;

// A value in its normal form. What does not fit sets `overflowed`.
typedef struct {
    char text[1024];
    size_t length;
    bool overflowed;
} css_writer;

void css_write_begin(css_writer *out);
// These do nothing to a NULL writer.
void css_write_text(css_writer *out, const char *text);
void css_write_span(css_writer *out, css_span span);
void css_write(css_writer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

css_span css_span_of(const char *text);
css_span css_trim(css_span span);
// Of ASCII letters, in place. Returns the text.
char *css_to_lower(char *text);
// Puts spaces in the place of comments.
void css_blank_comments(char *text);
bool css_span_equals(css_span span, const char *text);
// Ignores case.
bool css_span_is(css_span span, const char *word);
// Whether it is one of these lower-case words, separated by spaces.
bool css_span_among(css_span span, const char *words);
// Up to the first of `stops` outside brackets and quotes.
size_t css_piece_length(css_span span, const char *stops);
// Takes such a piece off `rest`. Empty ones are passed over, so an empty result is the end.
css_span css_take(css_span *rest, const char *stops);
// Whether it names a custom property.
bool css_is_custom(css_span name);
// Where its first var() starts, or NULL.
const char *css_find_variable(css_span text);
// Splits "name(arguments)".
bool css_split_call(css_span span, css_span *name, css_span *arguments);

// ---- Parsers. Each reads the whole span, and writes the normal form to `out`.

// Leaves the unit in `unit`.
bool css_parse_dimension(css_span span, float *number, css_span *unit);
bool css_parse_number(css_span span, float *number, css_writer *out);
// A number, or a percentage of 1.
bool css_parse_factor(css_span span, float *number, css_writer *out);
bool css_parse_length(css_span span, css_length *length, css_writer *out);
bool css_parse_angle(css_span span, double *radians, css_writer *out);
bool css_parse_color(css_span span, css_color *parsed, css_writer *out);

// All but its percentage.
float css_length_px(css_length length, const css_scale *scale);
// For any but the current colour. The default for text is a browser's black.
color css_color_in(css_color value, const theme *theme);
void css_write_color(css_writer *out, color value);
