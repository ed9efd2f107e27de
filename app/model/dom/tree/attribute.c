// Attributes, with the index of ids and the inline style.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/dom/css/property.h"
#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

// Most names differ at once, and every change to an attribute makes a dozen of these tests.
static bool is_name(const char *name, const char *other) {
    return name[0] == other[0] && strcmp(name, other) == 0;
}

static size_t bucket_of(const char *id) {
    size_t hash = 0;
    for (; *id; id++) {
        hash = hash * 31 + (unsigned char)*id;
    }
    return hash % ID_BUCKETS;
}

void tree_index_id(dom_node *element) {
    if (element->id && element->connected) {
        dom_node **bucket = &element->document->ids[bucket_of(element->id)];
        element->id_previous = NULL;
        element->id_next = *bucket;
        if (*bucket) {
            (*bucket)->id_previous = element;
        }
        *bucket = element;
    }
}

void tree_unindex_id(dom_node *element) {
    if (element->id && element->connected) {
        dom_node **bucket = &element->document->ids[bucket_of(element->id)];
        if (element->id_previous) {
            element->id_previous->id_next = element->id_next;
        } else {
            assert(*bucket == element);
            *bucket = element->id_next;
        }
        if (element->id_next) {
            element->id_next->id_previous = element->id_previous;
        }
    }
}

dom_node *dom_find_id(const dom_document *document, const char *id) {
    dom_node *found = NULL;
    size_t count = 0;
    for (dom_node *at = document->ids[bucket_of(id)]; *id && at && count < 2; at = at->id_next) {
        if (strcmp(at->id, id) == 0) {
            found = at;
            count++;
        }
    }
    if (count > 1) { // the first in the tree wins
        for (found = document->root; strcmp(dom_id(found), id) != 0;) {
            found = dom_following(found, document->root);
        }
    }
    return found;
}

const char *dom_id(const dom_node *element) {
    return element->id ? element->id : "";
}

static dom_attribute_entry *find(const dom_node *element, const char *name) {
    for (size_t i = 0; i < element->attribute_count; i++) {
        if (is_name(element->attributes[i].name, name)) {
            return &element->attributes[i];
        }
    }
    return NULL;
}

static void free_entries(const dom_node *element) {
    if (element->attributes) {
        pool_give_back(&element->document->memory, element->attributes,
                       element->attribute_capacity * sizeof *element->attributes);
    }
}

static dom_attribute_entry *append(dom_node *element, const char *name) {
    if (element->attribute_count == element->attribute_capacity) {
        uint32_t capacity = 2 * element->attribute_capacity + 1;
        dom_attribute_entry *entries =
            pool_take(&element->document->memory, capacity * sizeof *entries);
        for (size_t i = 0; i < element->attribute_count; i++) {
            entries[i] = element->attributes[i];
        }
        free_entries(element);
        element->attributes = entries;
        element->attribute_capacity = capacity;
    }
    dom_attribute_entry *entry = &element->attributes[element->attribute_count++];
    *entry = (dom_attribute_entry){0};
    tree_store(element->document, &entry->name, name);
    return entry;
}

const char *dom_attribute(dom_node *element, const char *name) {
    dom_attribute_entry *entry = find(element, name);
    if (entry && !entry->value) {
        char *text = css_block_text(&element->inline_style);
        tree_store(element->document, &entry->value, text);
        free(text);
    }
    return entry ? entry->value : NULL;
}

bool dom_is_named(dom_node *element, const char *name) {
    const char *own = dom_attribute(element, "name");
    return strcmp(dom_id(element), name) == 0 || (own && strcmp(own, name) == 0);
}

bool dom_integer_attribute(dom_node *element, const char *name, long *number) {
    const char *text = dom_attribute(element, name);
    char *end = NULL;
    *number = text ? strtol(text, &end, 10) : 0;
    return text && end > text && labs(*number) <= INT32_MAX;
}

const char *dom_attribute_name(const dom_node *element, size_t index) {
    return index < element->attribute_count ? element->attributes[index].name : NULL;
}

static void before_attribute_change(dom_node *element, const char *name) {
    tree_notify(
        &(dom_mutation){.kind = DOM_ATTRIBUTE_CHANGES, .target = element, .attribute = name});
    if (is_name(name, "style")) {
        tree_invalidate_style(element);
    } else {
        element->document->name_changes += is_name(name, "class") || is_name(name, "name");
        tree_invalidate_matches(element);
    }
}

static void variables_changed(dom_node *element) {
    element->document->has_variables = element->subtree_needs_style = true;
}

static void clear_style(dom_node *element) {
    element->document->text_bytes -= element->inline_style.bytes;
    css_block_clear(&element->inline_style);
}

static void parse_style(dom_node *element, const char *css) {
    dom_document *document = element->document;
    clear_style(element);
    css_edit edit = {.block = &element->inline_style};
    char *text = ll_strdup(css);
    css_blank_comments(text);
    css_block_parse(&edit, css_span_of(text), tree_report, document);
    free(text);
    if (edit.set_custom || document->has_variables) { // the old style may have set some
        variables_changed(element);
    }
    document->text_bytes += element->inline_style.bytes;
}

dom_status dom_set_attribute(dom_node *element, const char *name, const char *value) {
    assert(element->kind == DOM_ELEMENT);
    dom_attribute_entry *entry = find(element, name);
    if (!entry && (!value || element->attribute_count >= DOM_MAX_ATTRIBUTES)) {
        return value ? DOM_TOO_MANY_ATTRIBUTES : DOM_OK;
    }
    if (value && !tree_has_room(element->document, strlen(name) + strlen(value))) {
        return DOM_TOO_MUCH_TEXT;
    }
    before_attribute_change(element, name);
    tree_unindex_id(element);
    entry = entry ? entry : append(element, name);
    tree_store(element->document, &entry->value, value);
    if (is_name(name, "id")) {
        element->id = entry->value;
    } else if (is_name(name, "style")) {
        parse_style(element, value ? entry->value : "");
    } else if (is_name(name, "value") || is_name(name, "placeholder")) {
        tree_invalidate_layout(element);
    }
    tree_index_id(element);
    if (!value) {
        tree_store(element->document, &entry->name, NULL);
        size_t after = (size_t)(element->attributes + --element->attribute_count - entry);
        memmove(entry, entry + 1, after * sizeof *entry);
    }
    if (element->connected && tree_holds_sheet(element)) { // for `media` and `type`
        css_sheet_source_changed(element);
    }
    if (element->connected && dom_input_is(element, "radio")) {
        tree_regroup_radio(element);
    }
    return DOM_OK;
}

dom_status tree_copy_attributes(dom_node *copy, const dom_node *element) {
    dom_document *document = copy->document;
    for (size_t i = 0; i < element->attribute_count; i++) {
        dom_attribute_entry *entry = append(copy, element->attributes[i].name);
        tree_store(document, &entry->value, element->attributes[i].value);
        copy->id = is_name(entry->name, "id") ? entry->value : copy->id;
    }
    css_block_copy(&copy->inline_style, &element->inline_style);
    document->text_bytes += copy->inline_style.bytes;
    tree_store(document, &copy->value, element->value);
    copy->checked = element->checked;
    copy->checked_is_set = element->checked_is_set;
    return tree_has_room(document, 0) ? DOM_OK : DOM_TOO_MUCH_TEXT;
}

void tree_free_attributes(dom_node *element) {
    for (size_t i = 0; i < element->attribute_count; i++) {
        tree_store(element->document, &element->attributes[i].name, NULL);
        tree_store(element->document, &element->attributes[i].value, NULL);
    }
    free_entries(element);
    clear_style(element);
}

// ---- The inline style

static void before_style_change(void *context) {
    dom_node *element = context;
    before_attribute_change(element, "style");
    dom_attribute_entry *entry = find(element, "style");
    tree_store(element->document, &(entry ? entry : append(element, "style"))->value, NULL);
}

static css_edit begin_edit(dom_node *element) {
    element->document->text_bytes -= element->inline_style.bytes;
    return (css_edit){&element->inline_style, before_style_change, element};
}

static void end_edit(const css_edit *edit) {
    dom_node *element = edit->context;
    if (edit->set_custom && !edit->before_change) {
        variables_changed(element);
    }
    element->document->text_bytes += element->inline_style.bytes;
}

css_outcome dom_style_set(dom_node *element, const char *name, const char *value, bool important) {
    css_outcome outcome = CSS_TOO_LARGE;
    if (!*value || tree_has_room(element->document, strlen(name) + strlen(value))) {
        css_edit edit = begin_edit(element);
        edit.important = important;
        outcome = css_block_set(&edit, css_span_of(name), css_span_of(value));
        end_edit(&edit);
    }
    tree_report(element->document, outcome, css_span_of(name), css_span_of(value));
    return outcome;
}

void dom_style_set_longhand(dom_node *element, css_property property, const char *value) {
    css_span text = css_trim(css_span_of(value));
    css_outcome outcome = CSS_TOO_LARGE;
    if (text.length == 0 || tree_has_room(element->document, text.length)) {
        css_edit edit = begin_edit(element);
        outcome = css_block_set_longhand(&edit, property, text);
        end_edit(&edit);
    }
    if (outcome != CSS_APPLIED) {
        tree_report(element->document, outcome, css_span_of(dom_longhand_name(property)), text);
    }
}

const char *dom_longhand_name(css_property property) {
    return css_properties[property].name;
}

css_outcome dom_style_add(dom_node *element, const char *css) {
    dom_document *document = element->document;
    if (!tree_has_room(document, strlen(css))) {
        return CSS_TOO_LARGE;
    }
    css_edit edit = begin_edit(element);
    css_outcome outcome = css_block_parse(&edit, css_span_of(css), tree_report, document);
    end_edit(&edit);
    return outcome;
}

dom_status dom_style_replace(dom_node *element, const char *css) {
    dom_status status = dom_set_attribute(element, "style", css);
    if (status == DOM_OK) { // it now reads in its normal form
        tree_store(element->document, &find(element, "style")->value, NULL);
    }
    return status;
}

char *dom_style_text(const dom_node *element) {
    return css_block_text(&element->inline_style);
}

static void put(dom_node *element, css_property property, css_value value, const char *text) {
    css_edit edit = begin_edit(element);
    css_block_put(&edit, property, value, text);
    end_edit(&edit);
}

void dom_style_set_px(dom_node *element, css_property property, float px) {
    css_writer out;
    css_write_begin(&out);
    css_write(&out, "%gpx", px);
    put(element, property, (css_value){.kind = VALUE_LENGTH, .length.of[UNIT_PX] = px}, out.text);
}

void dom_style_set_translate(dom_node *element, point by) {
    css_writer out;
    css_write_begin(&out);
    css_write(&out, "translate(%gpx, %gpx)", by.x, by.y);
    put(element, CSS_TRANSFORM, (css_value){.kind = VALUE_TEXT}, out.text);
}

bool dom_style_knows(const char *name) {
    css_span span = css_span_of(name);
    return css_find_property(span) < CSS_PROPERTY_COUNT || css_find_shorthand(span) ||
           css_classify_other(span) != CSS_IGNORED;
}

char *dom_style_get(const dom_node *element, const char *name) {
    return css_block_get(&element->inline_style, css_span_of(name));
}

bool dom_style_is_important(const dom_node *element, const char *name) {
    const css_declaration *declared = css_block_find(&element->inline_style, css_span_of(name));
    return declared && declared->important;
}

const char *dom_style_name(const dom_node *element, size_t index) {
    const css_block *block = &element->inline_style;
    for (size_t i = 0; i < block->count; i++) {
        const css_declaration *item = &block->items[i];
        if (!(item->name && item->origin) && index-- == 0) {
            return css_declaration_name(item);
        }
    }
    return NULL;
}
