// Writes a tree as markup, or as the text that it shows.
#include <string.h>

#include "app/model/dom/markup.h"
#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

typedef struct {
    char *text;
    size_t length, capacity;
} writer;

static void put_bytes(writer *out, const char *bytes, size_t length) {
    out->text = ll_reserve(out->text, &out->capacity, out->length + length + 1, 1);
    memcpy(out->text + out->length, bytes, length);
    out->text[out->length += length] = '\0';
}

static void put(writer *out, const char *before, const char *text, const char *after) {
    put_bytes(out, before, strlen(before));
    put_bytes(out, text, strlen(text));
    put_bytes(out, after, strlen(after));
}

static const struct {
    const char *name, *text;
} entities[] = {
    {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&nbsp;", "\u00a0"}, {"&quot;", "\""}};

// Escapes the first `count` entities.
static void put_escaped(writer *out, const char *text, size_t count) {
    while (*text) {
        size_t row = 0;
        while (row < count && strncmp(text, entities[row].text, strlen(entities[row].text)) != 0) {
            row++;
        }
        size_t length =
            row < count ? strlen(entities[row].text) : 1 + strcspn(text + 1, "&<>\"\xc2");
        put_bytes(out, row < count ? entities[row].name : text,
                  row < count ? strlen(entities[row].name) : length);
        text += length;
    }
}

static void put_node(writer *out, dom_node *node, dom_markup_kind kind) {
    bool itself = kind != MARKUP_INNER;
    if (itself && node->kind == DOM_TEXT) {
        put_escaped(out, node->data, node->parent && dom_holds_raw_text(node->parent) ? 0 : 4);
    } else if (itself && node->kind == DOM_COMMENT) {
        put(out, "<!--", node->data, "-->");
    }
    itself &= node->kind == DOM_ELEMENT;
    if (itself) {
        put(out, "<", node->data, "");
        for (size_t i = 0; i < node->attribute_count; i++) {
            put(out, " ", node->attributes[i].name, "=\"");
            put_escaped(out, dom_attribute(node, node->attributes[i].name), 5);
            put(out, "\"", "", "");
        }
        put(out, ">", "", "");
    }
    if (tree_is_void(node)) {
        return;
    }
    bool elided = kind == MARKUP_OUTLINE && node->element_count > 0;
    put(out, elided ? "…" : "", "", "");
    for (dom_node *child = node->first; child && !elided; child = child->next) {
        put_node(out, child, MARKUP_OUTER);
    }
    if (itself) {
        put(out, "</", node->data, ">");
    }
}

char *dom_markup(dom_node *node, dom_markup_kind kind) {
    writer out = {0};
    put_bytes(&out, "", 0);
    put_node(&out, node, kind);
    return out.text;
}

typedef struct {
    writer out;
    int newlines; // owed before the next character, if there is one
    bool space;   // likewise
} reading;

static void read_character(reading *r, char c) {
    bool starts_line = r->out.length == 0 || r->out.text[r->out.length - 1] == '\n';
    if (r->newlines > 0 && r->out.length > 0) {
        put_bytes(&r->out, "\n\n", (size_t)r->newlines);
    } else if (r->space && !starts_line && c != '\n') {
        put_bytes(&r->out, " ", 1);
    }
    put_bytes(&r->out, &c, 1);
    r->newlines = 0;
    r->space = false;
}

static void read_words(reading *r, const char *text, css_keyword mode) {
    for (; *text; text++) {
        if (mode == KW_PRE || mode == KW_PRE_WRAP || !strchr(CSS_SPACE, *text) ||
            (mode == KW_PRE_LINE && *text == '\n')) {
            read_character(r, *text);
        } else {
            r->space = true;
        }
    }
}

static void read_children(reading *r, const dom_node *parent) {
    for (const dom_node *child = parent->first; child; child = child->next) {
        if (child->kind == DOM_TEXT && style_keyword(parent->style, CSS_VISIBILITY) == KW_VISIBLE) {
            read_words(r, child->data, style_keyword(parent->style, CSS_WHITE_SPACE));
        } else if (tree_is_displayed(child) && tree_role(child) == ROLE_BREAK) {
            read_character(r, '\n');
        } else if (tree_is_displayed(child)) {
            css_keyword display = style_keyword(child->style, CSS_DISPLAY);
            bool in_line =
                display == KW_INLINE || display == KW_INLINE_BLOCK || display == KW_INLINE_FLEX;
            int around = dom_has_tag(child, "p") ? 2 : !in_line;
            r->newlines = around > r->newlines ? around : r->newlines;
            read_children(r, child);
            r->newlines = around > r->newlines ? around : r->newlines;
        }
    }
}

char *dom_rendered_text(const dom_node *element) {
    if (!tree_is_displayed(element)) {
        return dom_text(element);
    }
    reading r = {0};
    put_bytes(&r.out, "", 0);
    read_children(&r, element);
    return r.out.text;
}
