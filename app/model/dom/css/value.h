// CSS values: their types, and the reading and writing of their text.
#pragma once

#include "app/model/dom/style.h"
#include "render/draw/theme.h"

typedef enum {
    KW_AUTO,
    KW_NONE,
    KW_NORMAL,
    KW_BLOCK,
    KW_INLINE,
    KW_INLINE_BLOCK,
    KW_LIST_ITEM,
    KW_FLOW_ROOT,
    KW_FLEX,
    KW_INLINE_FLEX,
    KW_STATIC,
    KW_RELATIVE,
    KW_ABSOLUTE,
    KW_FIXED,
    KW_CONTENT_BOX,
    KW_BORDER_BOX,
    KW_VISIBLE,
    KW_HIDDEN,
    KW_CLIP,
    KW_SCROLL,
    KW_ROW,
    KW_COLUMN,
    KW_NOWRAP,
    KW_WRAP,
    KW_START,
    KW_END,
    KW_FLEX_START,
    KW_FLEX_END,
    KW_CENTER,
    KW_STRETCH,
    KW_SPACE_BETWEEN,
    KW_SPACE_AROUND,
    KW_SPACE_EVENLY,
    KW_LEFT,
    KW_RIGHT,
    KW_TOP,
    KW_BOTTOM,
    KW_PRE,
    KW_PRE_WRAP,
    KW_PRE_LINE,
    KW_SOLID,
    KW_DASHED,
    KW_DOTTED,
    KW_BOLD,
    KW_BOLDER,
    KW_LIGHTER,
    KW_SMALL,
    KW_MEDIUM,
    KW_LARGE,
    KW_X_LARGE,
    KW_XX_LARGE,
    KW_SMALLER,
    KW_LARGER,
    KW_THIN,
    KW_THICK,
    KW_DISC,
    KW_DECIMAL,
    KW_FIT_CONTENT,
    KW_ALL,
    KW_COUNT,
} css_keyword;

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
void css_write(css_writer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

css_span css_span_of(const char *text);
css_span css_trim(css_span span);
// Of ASCII letters, in place. Returns the text.
char *css_to_lower(char *text);
// Puts spaces in the place of comments.
void css_blank_comments(char *text);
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
