// Focus, and the state of buttons, text fields and checkboxes.
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"
#include "render/draw/hash.h"
#include "render/draw/utf8.h"

bool dom_input_is(dom_node *element, const char *types) {
    const char *type = dom_has_tag(element, "input") ? dom_attribute(element, "type") : NULL;
    return type && css_span_among(css_span_of(type), types);
}

dom_node *dom_form_owner(dom_node *control) {
    const char *id = control->connected ? dom_attribute(control, "form") : NULL;
    if (!id) {
        return dom_closest(control, "form");
    }
    dom_node *form = dom_find_id(control->document, id);
    return form && dom_has_tag(form, "form") ? form : NULL;
}

bool dom_is_disabled(dom_node *element) {
    if (!dom_has_tag_among(element, "button fieldset input select textarea")) {
        return false;
    }
    for (dom_node *at = element; at->parent; at = at->parent) {
        if (dom_has_tag(at->parent, "fieldset") && dom_attribute(at->parent, "disabled") &&
            !dom_has_tag(at, "legend")) {
            return true;
        }
    }
    return dom_attribute(element, "disabled") != NULL;
}

bool dom_is_text_field(dom_node *element) {
    return tag_table[element->tag_row].role == ROLE_FIELD &&
           !dom_input_is(element, "button submit reset checkbox radio hidden");
}

static void state_changed(dom_document *document) {
    document->restyle_all |= document->sheet.depends_on_state;
    tree_invalidate_paint(document);
}

void dom_set_hovered(dom_document *document, dom_node *target) {
    target = target && target->connected ? target : NULL;
    if (target != document->hovered && document->sheet.depends_on_state) {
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

static bool is_inert(dom_node *node) {
    while (node && !dom_attribute(node, "inert")) {
        node = node->parent;
    }
    return node != NULL;
}

bool dom_is_focusable(dom_node *element) {
    const computed_style *style = element->style;
    bool unseen = style && (!style->rendered || style_keyword(style, CSS_VISIBILITY) != KW_VISIBLE);
    long index = 0;
    bool takes_focus = dom_has_tag_among(element, "button input select textarea") ||
                       dom_integer_attribute(element, "tabindex", &index) ||
                       (dom_has_tag(element, "a") && dom_attribute(element, "href"));
    return takes_focus && element->connected && !unseen && !dom_is_disabled(element) &&
           !is_inert(element);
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

bool dom_is_dirty(const dom_node *field) {
    return field->value != NULL;
}

// As HTML has a number: strtod() would also take space, "+", hexadecimal and "inf".
static bool is_number(const char *text) {
    float number = 0;
    css_span unit;
    return *text != '+' && css_parse_dimension(css_span_of(text), &number, &unit) &&
           unit.length == 0;
}

// HTML's value sanitization algorithm, in place.
static void sanitize(dom_node *field, char *value) {
    bool keeps_lines = dom_has_tag(field, "textarea");
    char *out = value;
    for (const char *at = value; *at; at++) {
        if (*at != '\r' && *at != '\n') {
            *out++ = *at;
        } else if (keeps_lines && (*at == '\n' || at[1] != '\n')) {
            *out++ = '\n';
        }
    }
    *out = '\0';
    if (dom_input_is(field, "email url")) {
        css_span trimmed = css_trim(css_span_of(value));
        memmove(value, trimmed.start, trimmed.length);
        value[trimmed.length] = '\0';
    } else if (dom_input_is(field, "number") && !is_number(value)) {
        *value = '\0';
    }
}

static dom_status store_value(dom_node *field, const char *value) {
    if (!tree_has_room(field->document, strlen(value))) {
        return DOM_TOO_MUCH_TEXT;
    }
    tree_store(field->document, &field->value, value);
    tree_invalidate_layout(field);
    return DOM_OK;
}

dom_status dom_set_value(dom_node *field, const char *value) {
    if (!dom_is_text_field(field)) {
        return dom_set_attribute(field, "value", value);
    }
    char *clean = ll_strdup(value);
    sanitize(field, clean);
    dom_status status = store_value(field, clean);
    free(clean);
    return status;
}

void dom_reset_control(dom_node *control) {
    tree_store(control->document, &control->value, NULL);
    control->checked_is_set = false;
    tree_regroup_radio(control);
    for (dom_node *option = NULL; (option = dom_next_option(control, option));) {
        option->checked_is_set = false;
    }
    tree_invalidate_matches(control);
    tree_invalidate_layout(control);
}

bool dom_is_checked(dom_node *element) {
    return element->checked_is_set ? element->checked : dom_attribute(element, "checked") != NULL;
}

static void store_checked(dom_node *element, bool checked) {
    element->checked = checked;
    element->checked_is_set = true;
    tree_invalidate_matches(element);
}

static bool is_in_group_of(dom_node *other, dom_node *radio, const char *name) {
    const char *other_name = dom_input_is(other, "radio") ? dom_attribute(other, "name") : NULL;
    return other_name && strcmp(name, other_name) == 0 &&
           dom_form_owner(other) == dom_form_owner(radio);
}

// Outside the document there is no index.
static dom_node *find_checked_in_tree(dom_node *radio, const char *name) {
    dom_node *root = dom_root_of(radio);
    for (dom_node *at = root; at; at = dom_following(at, root)) {
        if (at != radio && dom_is_checked(at) && is_in_group_of(at, radio, name)) {
            return at;
        }
    }
    return NULL;
}

static dom_node *replace_in_index(dom_node *radio, const char *name) {
    table *index = &radio->document->checked_radios;
    radio->radio_group = hash_bytes((uintptr_t)dom_form_owner(radio), name, strlen(name)) | 1;
    dom_node *other = table_take(index, radio->radio_group);
    table_put(index, radio->radio_group, radio);
    if (other) {
        other->radio_group = 0;
    }
    return other && dom_is_checked(other) && is_in_group_of(other, radio, name) ? other : NULL;
}

dom_node *tree_regroup_radio(dom_node *radio) {
    if (radio->radio_group) {
        table_take(&radio->document->checked_radios, radio->radio_group);
        radio->radio_group = 0;
    }
    const char *name = dom_attribute(radio, "name");
    if (!radio->connected || !dom_is_checked(radio) || !dom_input_is(radio, "radio") || !name ||
        !*name) {
        return NULL;
    }
    dom_node *other = replace_in_index(radio, name);
    if (other) {
        store_checked(other, false);
    }
    return other;
}

dom_node *dom_set_checked(dom_node *element, bool checked) {
    store_checked(element, checked);
    const char *name = dom_attribute(element, "name");
    if (element->connected || !checked || !dom_input_is(element, "radio") || !name || !*name) {
        return tree_regroup_radio(element);
    }
    dom_node *cleared = NULL;
    for (dom_node *other; (other = find_checked_in_tree(element, name)); cleared = other) {
        store_checked(other, false);
    }
    return cleared;
}

// An option's `checked` is its selectedness. A select's `checked_is_set` says that it has none.
dom_node *dom_next_option(dom_node *select, const dom_node *option) {
    dom_node *at = dom_following(option ? option : select, select);
    while (at && !dom_has_tag(at, "option")) {
        at = dom_following(at, select);
    }
    return at;
}

dom_node *dom_selected_option(dom_node *select) {
    dom_node *selected = NULL;
    for (dom_node *at = NULL; (at = dom_next_option(select, at));) {
        bool is_default = !selected && !select->checked_is_set && !dom_attribute(at, "disabled");
        if (is_default ||
            (at->checked_is_set ? at->checked : dom_attribute(at, "selected") != NULL)) {
            selected = at;
        }
    }
    return selected;
}

void dom_select_option(dom_node *select, dom_node *option) {
    for (dom_node *at = NULL; (at = dom_next_option(select, at));) {
        store_checked(at, at == option);
    }
    select->checked_is_set = !option;
    tree_invalidate_layout(select);
}

void dom_set_selected(dom_node *option, bool selected) {
    dom_node *select = dom_closest(option, "select");
    if (select && selected) {
        dom_select_option(select, option);
    } else {
        store_checked(option, selected);
        tree_invalidate_layout(option);
    }
}

dom_progress_state dom_progress(dom_node *element) {
    const char *value = dom_attribute(element, "value");
    const char *max = dom_attribute(element, "max");
    double most = max && strtod(max, NULL) > 0 ? strtod(max, NULL) : 1;
    return (dom_progress_state){fmin(fmax(value ? strtod(value, NULL) : 0, 0), most), most};
}

// `maxlength` counts UTF-16 code units.
static bool is_full(dom_node *field) {
    long limit = 0;
    if (!dom_integer_attribute(field, "maxlength", &limit) || limit < 0) {
        return false;
    }
    long units = 0;
    for (const char *at = dom_value(field); *at; at++) {
        int bytes = (uint8_t)utf8proc_utf8class[(uint8_t)*at]; // 0 inside a character
        units += (bytes > 0) + (bytes == 4);
    }
    return units >= limit;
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
                      : ll_strndup(old, utf8_character_start(old, strlen(old) - 1));
    bool changed = store_value(element, value) == DOM_OK;
    free(value);
    return changed;
}
