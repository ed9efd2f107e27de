// Nothing is kept: each use looks through the rules, from the element upwards. Only pages that have
// variables pay for them.
#include "app/model/dom/style/variables.h"

#include <string.h>

#include "app/model/dom/css/property.h"
#include "app/model/dom/tree/tree.h"

enum { MAX_USES = 64 }; // in one value, which also ends a cycle

static const css_declaration *own_winner(dom_node *element, css_span name) {
    const css_sheet *sheet = &element->document->sheet;
    const css_declaration *winner = css_block_find(&element->inline_style, name);
    uint64_t best = winner ? css_weight(winner, CSS_INLINE) : 0;
    for (size_t i = 0; i < sheet->count && css_may_test(element->document); i++) {
        const css_declaration *offered = css_block_find(&sheet->rules[i].block, name);
        uint32_t match = offered ? dom_selector_match(sheet->rules[i].selector, element, NULL) : 0;
        if (match > 0 && css_weight(offered, match) >= best) {
            best = css_weight(offered, match);
            winner = offered;
        }
    }
    return winner;
}

// Moves `*element` up to where the declaration is.
static const css_declaration *look_up(dom_node **element, css_span name) {
    for (; *element && (*element)->kind == DOM_ELEMENT; *element = (*element)->parent) {
        const css_declaration *winner = own_winner(*element, name);
        if (winner ? strcmp(winner->text, "inherit") != 0 : !css_is_custom(name)) {
            return winner;
        }
    }
    return NULL;
}

const css_declaration *css_cascaded(dom_node *element, const char *name) {
    return look_up(&element, css_span_of(name));
}

// A variable that has no value is left as it is, and may then be one of the theme's.
static void substitute(dom_node *element, css_span text, size_t *uses, css_writer *out) {
    for (const char *at; (at = css_find_variable(text)) && ++*uses <= MAX_USES;) {
        const char *end = text.start + text.length;
        css_write(out, "%.*s", (int)(at - text.start), text.start);
        text = (css_span){at + 4, (size_t)(end - at) - 4};
        css_span fallback = css_take(&text, ")");
        css_span name = css_take(&fallback, ",");
        dom_node *owner = element;
        const css_declaration *declared = css_is_custom(name) ? look_up(&owner, name) : NULL;
        if (declared && !css_span_is(css_span_of(declared->text), "initial")) {
            substitute(owner, css_span_of(declared->text), uses, out);
        } else if (fallback.length > 0) {
            substitute(element, css_trim(fallback), uses, out);
        } else {
            css_write(out, "var(%.*s)", (int)name.length, name.start);
        }
    }
    css_write_span(out, text);
}

void css_substitute(dom_node *element, css_span text, css_writer *out) {
    size_t uses = 0;
    css_write_begin(out);
    substitute(element, text, &uses, out);
}

// The longhand's part of a shorthand's text.
static css_outcome read_part(const css_shorthand *shorthand, css_span text, css_declaration *into,
                             css_writer *out) {
    css_expansion expansion;
    css_outcome outcome = css_expand(shorthand, text, &expansion);
    size_t i = 0;
    while (shorthand->longhands[i] != into->property) {
        i++;
    }
    bool given =
        (outcome == CSS_APPLIED || outcome == CSS_COSMETIC) && expansion.texts[i].length > 0;
    css_parse_value(into->property, given ? expansion.texts[i] : css_span_of("initial"),
                    &into->value, out);
    return outcome;
}

css_declaration css_resolve(dom_node *element, const css_declaration *declaration,
                            css_writer *out) {
    css_writer whole;
    css_substitute(element, css_span_of(declaration->text), &whole);
    css_span text = css_trim(css_span_of(whole.text));
    css_property property = declaration->property;
    const css_shorthand *shorthand =
        declaration->value.kind == VALUE_PENDING ? declaration->value.part_of : NULL;
    css_declaration resolved = {.property = property, .text = out->text};
    css_outcome outcome = CSS_IGNORED;
    if (text.length > 0 && !whole.overflowed) {
        outcome = shorthand ? read_part(shorthand, text, &resolved, out)
                            : css_parse_value(property, text, &resolved.value, out);
    }
    if (outcome != CSS_APPLIED && outcome != CSS_COSMETIC) {
        css_parse_value(property, css_span_of("unset"), &resolved.value, out);
    }
    // The style pass has no caller to throw to, so this can only be a note.
    tree_report(element->document, outcome == CSS_UNMODELLED ? CSS_COSMETIC : outcome,
                css_span_of(shorthand ? shorthand->name : css_properties[property].name), text);
    return resolved;
}

css_timing_list css_timing_list_of(dom_node *element, const css_declaration *winner,
                                   css_writer *room) {
    if (winner && winner->value.kind == VALUE_INHERIT) {
        winner = css_cascaded(dom_parent(element), css_declaration_name(winner));
    }
    if (winner && winner->value.kind == VALUE_PENDING) {
        return css_resolve(element, winner, room).value.kind == VALUE_TEXT ? room->text : NULL;
    }
    return winner && winner->value.kind == VALUE_TEXT ? winner->text : NULL;
}
