// UTF-8 text that grows. A zeroed one is empty, and its owner ends it with strbuf_free().
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "app/base/text.h"
#include "loop/memory.h"

typedef struct {
    char *data; // ends in a zero, and may hold more of them; NULL while empty
    size_t length;
    size_t capacity;
} strbuf;

void strbuf_free(strbuf *text);
// Never NULL.
const char *strbuf_text(const strbuf *text);
// The same, for the caller to free in place of strbuf_free().
static inline char *strbuf_take(strbuf *text) {
    return text->data ? text->data : ll_strdup("");
}
void strbuf_truncate(strbuf *text, size_t length);

void strbuf_append(strbuf *text, const char *bytes, size_t length);
void strbuf_add(strbuf *text, const char *more);
void strbuf_join(strbuf *text, const strbuf *more);
void strbuf_printf(strbuf *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void strbuf_repeat(strbuf *text, const char *unit, size_t times);
// Appends `lines`, with that many spaces after each newline.
void strbuf_add_indented(strbuf *text, const strbuf *lines, size_t spaces);
// Puts `with` in the place of `length` bytes at `at`.
void strbuf_splice(strbuf *text, size_t at, size_t length, const char *with);

bool strbuf_is(const strbuf *text, const char *other);
bool strbuf_has_newline(const strbuf *text);

// Reads the character at `*at` and moves past it. The text must be well formed, as the engine's is.
uint32_t strbuf_next(const char *bytes, size_t *at);
// The length that JavaScript sees, and the columns that a terminal gives. Colours count for
// nothing.
size_t strbuf_units(const strbuf *text);
size_t strbuf_columns(const strbuf *text);

typedef struct {
    strbuf *items;
    size_t count;
    size_t capacity;
} strbuf_list;

// The list takes the text over.
void strbuf_list_push(strbuf_list *list, strbuf text);
void strbuf_list_free(strbuf_list *list);

// QuickJS writes half a surrogate pair as if it were a character, which is no UTF-8. This makes
// each U+FFFD, as a browser and Node do when text leaves them.
void utf8_replace_surrogates(char *text, size_t length);

// The length of the character, or of the malformed run, that the bytes start with.
typedef enum { UTF8_WHOLE, UTF8_MALFORMED, UTF8_CUT_SHORT } utf8_state;
size_t utf8_step(const uint8_t *bytes, size_t length, utf8_state *state);
