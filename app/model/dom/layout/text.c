// Cuts a text node into measured words, which are kept until its text or font changes.
#include <string.h>
#include <utf8proc.h>

#include "app/model/dom/layout/layout.h"
#include "loop/memory.h"
#include "render/draw/utf8.h"

// Longer words are cut into pieces, so that what lies off screen is never drawn.
enum { LONGEST_WORD = 200, LONGEST_LABEL = 400, TAB_SIZE = 4 };

typedef struct {
    text_layout *out;
    text_ruler *ruler;
    size_t length, word_capacity;
    size_t word_start;
    word_gap gap;
} word_splitter;

static void end_word(word_splitter *c, word_gap next_gap) {
    text_layout *out = c->out;
    size_t length = c->length - c->word_start;
    if (length > 0 || c->gap != GAP_NONE) {
        LL_APPEND(out->words, out->word_count, c->word_capacity,
                  (text_word){
                      .start = (uint32_t)c->word_start,
                      .length = (uint16_t)length,
                      .gap = (uint8_t)c->gap,
                      .width = length > 0 ? c->ruler->width(c->ruler, out->font,
                                                            out->text + c->word_start, length)
                                          : 0,
                  });
    }
    if (next_gap == GAP_SPACE) {
        out->text[c->length++] = ' ';
    }
    c->gap = next_gap;
    c->word_start = c->length;
}

static void add_byte(word_splitter *c, char byte) {
    size_t length = c->length - c->word_start;
    if (length >= LONGEST_WORD + 4 ||
        (length >= LONGEST_WORD && utf8proc_utf8class[(uint8_t)byte] > 0)) {
        end_word(c, GAP_NONE);
    }
    c->out->text[c->length++] = byte;
}

static void split_words(word_splitter *c, const char *text) {
    css_keyword mode = c->out->white_space;
    bool keeps_spaces = mode == KW_PRE || mode == KW_PRE_WRAP;
    bool keeps_newlines = keeps_spaces || mode == KW_PRE_LINE;
    for (; *text; text++) {
        bool in_word = c->length > c->word_start;
        if (*text == '\n' && keeps_newlines) {
            end_word(c, GAP_NEWLINE);
        } else if (!strchr(DOM_SPACE, *text)) {
            add_byte(c, *text);
        } else if (!keeps_spaces) {
            if (in_word || c->gap == GAP_NONE) {
                end_word(c, GAP_SPACE);
            }
        } else if (*text == ' ' && mode == KW_PRE_WRAP && in_word && text[-1] != ' ') {
            end_word(c, GAP_SPACE);
        } else {
            for (int count = *text == '\t' ? TAB_SIZE : *text == ' '; count > 0; count--) {
                add_byte(c, ' ');
            }
        }
    }
    end_word(c, GAP_NONE);
}

text_layout *layout_words(layout *pass, dom_node *text) {
    const computed_style *style = text->parent->style;
    css_keyword mode = style_keyword(style, CSS_WHITE_SPACE);
    text_layout *out = text->text;
    if (out && out->font.face == style->font.face && out->font.size == style->font.size &&
        out->white_space == mode) {
        return out;
    }
    text_layout_free(out);
    out = text->text = ll_alloc(1, sizeof *out);
    out->font = style->font;
    out->white_space = mode;
    out->text = ll_alloc(strlen(text->data) + 1, strchr(text->data, '\t') ? TAB_SIZE : 1);
    split_words(&(word_splitter){.out = out, .ruler = pass->ruler}, text->data);
    meter_add(&text->document->meter, COST_WORD, out->word_count);
    if (strchr(out->text, ' ')) {
        out->space_width = pass->ruler->width(pass->ruler, out->font, " ", 1);
    }
    return out;
}

const char *layout_label(dom_node *control) {
    tag_role role = tree_role(control);
    const char *label = role == ROLE_FIELD || role == ROLE_PUSH_INPUT ? dom_value(control) : "";
    if (dom_has_tag(control, "select")) {
        const dom_node *option = dom_selected_option(control);
        label =
            option && option->first && option->first->kind == DOM_TEXT ? option->first->data : "";
        label += strspn(label, DOM_SPACE);
    }
    if (!*label && role == ROLE_FIELD && dom_attribute(control, "placeholder")) {
        label = dom_attribute(control, "placeholder");
    }
    size_t length = strlen(label);
    return length > LONGEST_LABEL ? label + utf8_character_start(label, length - LONGEST_LABEL)
                                  : label;
}
