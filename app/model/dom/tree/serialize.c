// Writes a tree as markup, or as the text that it shows.
#include <string.h>

#include "app/base/strbuf.h"
#include "app/model/dom/markup.h"
#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

static const char void_tags[] = "area base basefont bgsound br col embed frame hr img input keygen "
                                "link meta param source track wbr";
static const char raw_text_tags[] = "iframe noembed noframes plaintext script style xmp";

static void add_escaped(strbuf *out, const char *text, bool in_attribute) {
    static const char *const entities[][2] = {
        {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\u00a0", "&nbsp;"}, {"\"", "&quot;"}};
    size_t count = LL_COUNT(entities) - !in_attribute;
    while (*text) {
        size_t row = 0;
        while (row < count && !starts_with(text, entities[row][0])) {
            row++;
        }
        if (row < count) {
            strbuf_add(out, entities[row][1]);
            text += strlen(entities[row][0]);
        } else {
            size_t plain = 1 + strcspn(text + 1, "&<>\"\u00a0");
            strbuf_append(out, text, plain);
            text += plain;
        }
    }
}

static void add_node(strbuf *out, dom_node *node, dom_markup_kind kind);

static void add_children(strbuf *out, const dom_node *parent) {
    parent = parent->content ? parent->content : parent;
    for (dom_node *child = parent->first; child; child = child->next) {
        add_node(out, child, MARKUP_OUTER);
    }
}

static void add_element(strbuf *out, dom_node *element, dom_markup_kind kind) {
    strbuf_printf(out, "<%s", element->data);
    for (size_t i = 0; i < element->attribute_count; i++) {
        strbuf_printf(out, " %s=\"", element->attributes[i].name);
        add_escaped(out, dom_attribute(element, element->attributes[i].name), true);
        strbuf_add(out, "\"");
    }
    strbuf_add(out, ">");
    if (dom_has_tag_among(element, void_tags)) {
        return;
    }
    if (kind == MARKUP_OUTLINE && element->element_count > 0) {
        strbuf_add(out, "…");
    } else {
        add_children(out, element);
    }
    strbuf_printf(out, "</%s>", element->data);
}

static void add_node(strbuf *out, dom_node *node, dom_markup_kind kind) {
    if (node->kind == DOM_ELEMENT) {
        add_element(out, node, kind);
    } else if (node->kind == DOM_DOCTYPE) {
        strbuf_printf(out, "<!DOCTYPE %s>", node->data);
    } else if (node->kind == DOM_COMMENT) {
        strbuf_printf(out, "<!--%s-->", node->data);
    } else if (node->parent && dom_has_tag_among(node->parent, raw_text_tags)) {
        strbuf_add(out, node->data);
    } else {
        add_escaped(out, node->data, false);
    }
}

char *dom_markup(dom_node *node, dom_markup_kind kind) {
    strbuf out = {0};
    if (kind != MARKUP_INNER) {
        add_node(&out, node, kind);
    } else if (!dom_has_tag_among(node, void_tags)) {
        add_children(&out, node);
    }
    return strbuf_take(&out);
}

// ---- innerText

typedef struct {
    strbuf text;
    // Written before the next character, if there is one.
    size_t pending_newlines;
    bool pending_space;
} text_collector;

static void collect_character(text_collector *out, char c) {
    strbuf *text = &out->text;
    bool starts_line = text->length == 0 || strchr("\n\t", text->data[text->length - 1]);
    if (out->pending_newlines > 0 && text->length > 0) {
        strbuf_repeat(text, "\n", out->pending_newlines);
    } else if (out->pending_space && !starts_line && c != '\n' && c != '\t') {
        strbuf_add(text, " ");
    }
    strbuf_append(text, &c, 1);
    out->pending_newlines = 0;
    out->pending_space = false;
}

static void collect_text(text_collector *out, const char *text, css_keyword mode) {
    for (; *text; text++) {
        if (mode == KW_PRE || mode == KW_PRE_WRAP || !strchr(DOM_SPACE, *text) ||
            (mode == KW_PRE_LINE && *text == '\n')) {
            collect_character(out, *text);
        } else {
            out->pending_space = true;
        }
    }
}

static void require_newlines(text_collector *out, const dom_node *element) {
    css_keyword display = style_keyword(element->style, CSS_DISPLAY);
    bool is_inline =
        display == KW_INLINE || display == KW_INLINE_BLOCK || display == KW_INLINE_FLEX;
    size_t count = dom_has_tag(element, "p") ? 2 : !is_inline;
    if (count > out->pending_newlines) {
        out->pending_newlines = count;
    }
}

static void collect_children(text_collector *out, const dom_node *parent) {
    for (const dom_node *child = parent->first; child; child = child->next) {
        if (child->kind == DOM_TEXT && style_keyword(parent->style, CSS_VISIBILITY) == KW_VISIBLE) {
            collect_text(out, child->data, style_keyword(parent->style, CSS_WHITE_SPACE));
        } else if (tree_is_displayed(child) && tree_role(child) == ROLE_BREAK) {
            collect_character(out, '\n');
        } else if (tree_is_displayed(child) && dom_has_tag_among(child, "td th")) {
            collect_children(out, child);
            if (dom_element_from(child->next)) {
                collect_character(out, '\t');
            }
        } else if (tree_is_displayed(child)) {
            require_newlines(out, child);
            collect_children(out, child);
            require_newlines(out, child);
        }
    }
}

char *dom_rendered_text(const dom_node *element) {
    if (!tree_is_displayed(element)) {
        return dom_text(element);
    }
    text_collector out = {0};
    collect_children(&out, element);
    return strbuf_take(&out.text);
}
