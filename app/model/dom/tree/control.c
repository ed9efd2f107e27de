// Focus, and the state of buttons, text fields and checkboxes.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

bool dom_input_is(dom_node *element, const char *types) {
    const char *type = dom_has_tag(element, "input") ? dom_attribute(element, "type") : NULL;
    return type && css_span_among(css_span_of(type), types);
}

bool dom_is_disabled(dom_node *element) {
    return dom_attribute(element, "disabled") &&
           dom_has_tag_among(element, "button input textarea");
}

bool dom_is_text_field(dom_node *element) {
    return tag_table[element->tag_row].role == ROLE_FIELD &&
           !dom_input_is(element, "button submit reset checkbox radio hidden");
}

static void state_changed(dom_document *document) {
    document->restyle_all |= document->sheet.sees_state;
    tree_invalidate_paint(document);
}

void dom_set_hovered(dom_document *document, dom_node *target) {
    target = target && target->connected ? target : NULL;
    if (target != document->hovered && document->sheet.sees_state) {
        state_changed(document);
    }
    document->hovered = target;
}

dom_node *dom_focused(const dom_document *document) {
    return document->focused;
}

void dom_set_focus(dom_document *document, dom_node *element) {
    if (element != document->focused && (!element || element->connected)) {
        document->focused = element;
        state_changed(document);
    }
}

bool dom_is_focusable(dom_node *element) {
    const computed_style *style = element->style;
    bool unseen = style && (!style->rendered || style_keyword(style, CSS_VISIBILITY) != KW_VISIBLE);
    return element->connected && !unseen && !dom_is_disabled(element) &&
           (dom_has_tag_among(element, "button input textarea") ||
            dom_attribute(element, "tabindex") ||
            (dom_has_tag(element, "a") && dom_attribute(element, "href")));
}

dom_node *dom_focus_target(dom_node *target) {
    while (target && !dom_is_focusable(target)) {
        target = target->parent;
    }
    return target;
}

void dom_set_pressed(dom_document *document, dom_node *target) {
    while (target && !dom_has_tag(target, "button") && !dom_input_is(target, "button submit")) {
        target = target->parent;
    }
    if (target && (!target->connected || dom_is_disabled(target))) {
        target = NULL;
    }
    if (target != document->pressed) {
        document->pressed = target;
        state_changed(document);
    }
}

const char *dom_value(dom_node *field) {
    if (!field->value && dom_has_tag(field, "textarea")) {
        return field->first && field->first->kind == DOM_TEXT ? field->first->data : "";
    }
    const char *value = field->value ? field->value : dom_attribute(field, "value");
    return value ? value : "";
}

dom_status dom_set_value(dom_node *field, const char *value) {
    if (!tree_has_room(field->document, strlen(value))) {
        return DOM_TOO_MUCH_TEXT;
    }
    tree_store(field->document, &field->value, value);
    tree_invalidate_layout(field);
    return DOM_OK;
}

bool dom_is_checked(dom_node *element) {
    return element->checked_is_set ? element->checked : dom_attribute(element, "checked") != NULL;
}

void dom_set_checked(dom_node *element, bool checked) {
    element->checked = checked;
    element->checked_is_set = true;
    tree_invalidate_matches(element);
}

dom_gauge dom_progress(dom_node *element) {
    const char *value = dom_attribute(element, "value");
    const char *max = dom_attribute(element, "max");
    double most = max && strtod(max, NULL) > 0 ? strtod(max, NULL) : 1;
    return (dom_gauge){fmin(fmax(value ? strtod(value, NULL) : 0, 0), most), most};
}

// `maxlength` counts UTF-16 code units.
static bool is_full(dom_node *field) {
    const char *limit = dom_attribute(field, "maxlength");
    if (!limit || !isdigit((unsigned char)*limit)) {
        return false;
    }
    long units = 0;
    for (const char *at = dom_value(field); *at; at++) {
        int bytes = utf8proc_utf8class[(uint8_t)*at]; // 0 inside a character
        units += (bytes > 0) + (bytes == 4);
    }
    return units >= strtol(limit, NULL, 10);
}

dom_edit dom_edit_for_key(dom_node *element, const char *key) {
    if (!element || !dom_is_text_field(element) || dom_is_disabled(element) ||
        dom_attribute(element, "readonly")) {
        return DOM_EDIT_NONE;
    }
    if (strcmp(key, "Backspace") == 0) {
        return *dom_value(element) ? DOM_EDIT_DELETE : DOM_EDIT_NONE;
    }
    // The names of keys are words that start with a capital.
    bool named = key[0] >= 'A' && key[0] <= 'Z' && key[1] > 0;
    return key[0] && !named && !is_full(element) ? DOM_EDIT_INSERT : DOM_EDIT_NONE;
}

bool dom_type_key(dom_node *element, const char *key) {
    dom_edit edit = dom_edit_for_key(element, key);
    if (edit == DOM_EDIT_NONE) {
        return false;
    }
    const char *old = dom_value(element);
    char *value = edit == DOM_EDIT_INSERT
                      ? ll_format("%s%s", old, key)
                      : ll_strndup(old, text_character_start(old, strlen(old) - 1));
    bool changed = dom_set_value(element, value) == DOM_OK;
    free(value);
    return changed;
}
