// Keeps declarations in the order they were first set, as CSSOM does.
#include "app/model/dom/css/block.h"

#include <stdlib.h>
#include <string.h>

#include "app/model/dom/css/property.h"
#include "loop/memory.h"

enum { DECLARATION_COST = 16 }; // also the room for its punctuation and "!important"

static size_t cost(const css_declaration *declaration) {
    return DECLARATION_COST + strlen(declaration->text) +
           (declaration->name ? strlen(declaration->name) : 0);
}

const char *css_declaration_name(const css_declaration *declaration) {
    return declaration->name ? declaration->name : css_properties[declaration->property].name;
}

// Whether it is written out, and not left to its shorthand.
static bool is_listed(const css_declaration *declaration) {
    return declaration->name || !declaration->origin;
}

static bool is_named(const css_declaration *item, css_span name) {
    return css_span_is(name, item->name) &&
           (!css_is_custom(name) || css_span_equals(name, item->name));
}

static css_declaration *find(const css_block *block, css_property property, css_span name) {
    for (size_t i = 0; i < block->count; i++) {
        css_declaration *item = &block->items[i];
        if (item->property == property && (!item->name || is_named(item, name))) {
            return item;
        }
    }
    return NULL;
}

static css_declaration *find_longhand(const css_block *block, css_property property) {
    return find(block, property, css_span_of(""));
}

static void begin_change(css_edit *edit) {
    if (edit->before_change) {
        edit->before_change(edit->context);
        edit->before_change = NULL;
    }
}

static void erase(css_edit *edit, css_declaration *item) {
    if (!item) {
        return;
    }
    css_block *block = edit->block;
    begin_change(edit);
    block->bytes -= cost(item);
    free(item->name);
    free(item->text);
    block->count--;
    memmove(item, item + 1, (size_t)(block->items + block->count - item) * sizeof *item);
}

// Before a longhand changes: the shorthand that set it is out of date, and is removed.
static void detach(css_edit *edit, css_property property) {
    const css_declaration *item = find_longhand(edit->block, property);
    const css_shorthand *origin = item ? item->origin : NULL;
    if (!origin) {
        return;
    }
    erase(edit, find(edit->block, CSS_PROPERTY_COUNT, css_span_of(origin->name)));
    for (size_t i = 0; i < edit->block->count; i++) {
        if (edit->block->items[i].origin == origin) {
            edit->block->items[i].origin = NULL;
        }
    }
}

static css_declaration *store(css_edit *edit, css_property property, css_span name, css_span text) {
    css_block *block = edit->block;
    begin_change(edit);
    css_declaration *item = find(block, property, name);
    if (item) {
        block->bytes -= cost(item);
        free(item->text);
    } else {
        LL_PUSH(block, (css_declaration){.property = property});
        item = &block->items[block->count - 1];
        item->name = property == CSS_PROPERTY_COUNT ? ll_strndup(name.start, name.length) : NULL;
        if (item->name && !css_is_custom(name)) {
            css_to_lower(item->name);
        }
    }
    item->important = edit->important;
    item->text = ll_strndup(text.start, text.length);
    block->bytes += cost(item);
    return item;
}

// Whether setting it would change nothing.
static bool holds(const css_edit *edit, const css_declaration *item, css_span text) {
    if (!item || item->important != edit->important) {
        return item && item->important && edit->keeps_important;
    }
    return css_span_equals(text, item->text);
}

void css_block_put(css_edit *edit, css_property property, css_value value, const char *text) {
    css_span span = css_span_of(text);
    if (!holds(edit, find_longhand(edit->block, property), span)) {
        detach(edit, property);
        store(edit, property, css_span_of(""), span)->value = value;
    }
}

static void put_pending(css_edit *edit, css_property property, css_span text,
                        const css_shorthand *part_of) {
    char *copy = ll_strndup(text.start, text.length);
    css_block_put(edit, property, (css_value){.kind = VALUE_PENDING, .part_of = part_of}, copy);
    free(copy);
}

static void remove_longhand(css_edit *edit, css_property property) {
    detach(edit, property);
    erase(edit, find_longhand(edit->block, property));
}

css_outcome css_block_set_longhand(css_edit *edit, css_property property, css_span text) {
    if (text.length == 0) {
        remove_longhand(edit, property);
        return CSS_APPLIED;
    }
    css_value value;
    css_writer normal;
    css_outcome outcome = css_parse_value(property, text, &value, &normal);
    if ((outcome != CSS_APPLIED || value.kind == VALUE_TEXT) && css_find_variable(text)) {
        put_pending(edit, property, text, NULL);
        return CSS_APPLIED;
    }
    if (outcome == CSS_APPLIED || outcome == CSS_COSMETIC) {
        css_block_put(edit, property, value, normal.text);
    }
    return outcome;
}

static css_outcome set_shorthand(css_edit *edit, const css_shorthand *shorthand, css_span text) {
    if (text.length == 0) {
        for (size_t i = 0; i < shorthand->count; i++) {
            remove_longhand(edit, shorthand->longhands[i]);
        }
        return CSS_APPLIED;
    }
    css_expansion expansion;
    css_outcome outcome = css_expand(shorthand, text, &expansion);
    css_span name = css_span_of(shorthand->name);
    bool pending = outcome != CSS_APPLIED && css_find_variable(text);
    css_span normal = pending ? text : css_span_of(expansion.normal.text);
    outcome = pending ? CSS_APPLIED : outcome;
    if ((outcome != CSS_APPLIED && outcome != CSS_COSMETIC) ||
        holds(edit, find(edit->block, CSS_PROPERTY_COUNT, name), normal)) {
        return outcome;
    }
    for (size_t i = 0; i < shorthand->count; i++) {
        detach(edit, shorthand->longhands[i]);
    }
    store(edit, CSS_PROPERTY_COUNT, name, normal)->origin = shorthand;
    for (size_t i = 0; i < shorthand->count; i++) {
        css_property property = shorthand->longhands[i];
        if (pending) {
            put_pending(edit, property, text, shorthand);
        } else if (expansion.texts[i].length == 0 ||
                   css_block_set_longhand(edit, property, expansion.texts[i]) != CSS_APPLIED) {
            css_block_set_longhand(edit, property, css_span_of("initial"));
        }
        css_declaration *longhand = find_longhand(edit->block, property);
        longhand->origin = longhand->important == edit->important ? shorthand : NULL;
    }
    return outcome;
}

css_outcome css_block_set(css_edit *edit, css_span name, css_span text) {
    text = css_trim(text);
    name = css_unprefixed(name);
    css_property property = css_find_property(name);
    if (property < CSS_PROPERTY_COUNT) {
        return css_block_set_longhand(edit, property, text);
    }
    const css_shorthand *shorthand = css_find_shorthand(name);
    if (shorthand) {
        return set_shorthand(edit, shorthand, text);
    }
    css_declaration *old = find(edit->block, property, name);
    edit->set_custom |= css_is_custom(name);
    if (text.length == 0) {
        erase(edit, old);
        return CSS_APPLIED;
    }
    if (!old && edit->block->count >= DOM_MAX_ATTRIBUTES) {
        return CSS_TOO_LARGE;
    }
    css_outcome outcome = css_classify_other(name);
    if ((outcome == CSS_APPLIED || outcome == CSS_COSMETIC) && !holds(edit, old, text)) {
        store(edit, property, name, text);
    }
    // Turning off what is never drawn loses nothing.
    return outcome == CSS_COSMETIC && css_span_among(text, "none normal") ? CSS_APPLIED : outcome;
}

css_outcome css_block_parse(css_edit *edit, css_span text, css_reporter *report, void *context) {
    css_outcome worst = CSS_APPLIED;
    edit->keeps_important = true;
    for (css_span rest; (rest = css_take(&text, ";")).length > 0;) {
        css_span name = css_take(&rest, ":");
        css_span value = css_take(&rest, "!");
        edit->important = css_span_is(css_trim(rest), "important");
        css_outcome outcome = CSS_IGNORED;
        if (value.length > 0 && (edit->important || rest.length == 0)) {
            outcome = css_block_set(edit, name, value);
        }
        if (report && outcome != CSS_APPLIED) {
            report(context, outcome, name, value);
        }
        worst = outcome > worst ? outcome : worst;
    }
    return worst;
}

void css_block_clear(css_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        free(block->items[i].name);
        free(block->items[i].text);
    }
    free(block->items);
    *block = (css_block){0};
}

void css_block_copy(css_block *copy, const css_block *block) {
    *copy = (css_block){.count = block->count, .capacity = block->count, .bytes = block->bytes};
    copy->items = block->count > 0 ? ll_alloc(block->count, sizeof *copy->items) : NULL;
    for (size_t i = 0; i < block->count; i++) {
        css_declaration item = block->items[i];
        item.name = ll_strdup_or_null(item.name);
        item.text = ll_strdup(item.text);
        copy->items[i] = item;
    }
}

const css_declaration *css_block_find(const css_block *block, css_span name) {
    name = css_unprefixed(name);
    return find(block, css_find_property(name), name);
}

char *css_block_get(const css_block *block, css_span name) {
    const css_declaration *item = css_block_find(block, name);
    const css_shorthand *shorthand = item ? NULL : css_find_shorthand(css_unprefixed(name));
    if (!shorthand) {
        return ll_strdup(item ? item->text : "");
    }
    const char *texts[CSS_MAX_LONGHANDS];
    for (size_t i = 0; i < shorthand->count; i++) {
        item = find_longhand(block, shorthand->longhands[i]);
        if (!item) {
            return ll_strdup("");
        }
        texts[i] = item->text;
    }
    css_writer out;
    css_write_begin(&out);
    if (css_shorthand_can_express(shorthand, texts)) {
        css_write_shorthand(&out, shorthand, texts);
    }
    return ll_strdup(out.text);
}

char *css_block_text(const css_block *block) {
    size_t size = 1;
    for (size_t i = 0; i < block->count; i++) {
        size += strlen(css_declaration_name(&block->items[i])) + cost(&block->items[i]);
    }
    char *text = ll_alloc(size, 1);
    char *end = text;
    for (size_t i = 0; i < block->count; i++) {
        const css_declaration *item = &block->items[i];
        if (is_listed(item)) {
            end = stpcpy(stpcpy(end, end > text ? " " : ""), css_declaration_name(item));
            end = stpcpy(stpcpy(stpcpy(end, ": "), item->text),
                         item->important ? " !important;" : ";");
        }
    }
    return text;
}
