// Reads style sheets. Only rules whose @media holds now are kept, so a new viewport or theme has
// them read again.
#include <stdlib.h>
#include <string.h>

#include "app/model/dom/media.h"
#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

enum { MAX_RULES = 4096, MAX_NESTING = 8 };

// Takes "head { body }" off `rest`, or a statement such as "@import x;", whose body is empty.
static bool take_rule(css_span *rest, css_span *head, css_span *body) {
    *rest = css_trim(*rest);
    size_t open = css_piece_length(*rest, rest->length > 0 && rest->start[0] == '@' ? "{;" : "{");
    if (open == rest->length) {
        return false;
    }
    *head = css_trim((css_span){rest->start, open});
    css_span after = {rest->start + open + 1, rest->length - open - 1};
    bool has_body = rest->start[open] == '{';
    *body = (css_span){after.start, has_body ? css_piece_length(after, "}") : 0};
    size_t taken = body->length + (has_body && body->length < after.length);
    *rest = (css_span){after.start + taken, after.length - taken};
    return true;
}

static void add_rule(dom_document *document, css_span head, css_span body) {
    css_sheet *sheet = &document->sheet;
    bool unmodelled = false;
    dom_selector *selector = dom_selector_parse(head.start, head.length, &unmodelled);
    css_span others = head;
    css_span first = css_take(&others, ",");
    if (!selector && unmodelled && others.length > 0) { // the rest of a list still counts
        for (; first.length > 0 && sheet->count < MAX_RULES; first = css_take(&others, ",")) {
            add_rule(document, first, body);
        }
        return;
    }
    if (!selector) {
        tree_report(document, unmodelled ? CSS_COSMETIC : CSS_IGNORED, head, css_span_of(""));
        return;
    }
    if (css_piece_length(body, "{") < body.length) {
        tree_report(document, CSS_UNMODELLED, css_span_of("a rule inside a rule"), css_span_of(""));
    }
    LL_APPEND(sheet->rules, sheet->count, sheet->capacity, (css_rule){.selector = selector});
    css_edit edit = {.block = &sheet->rules[sheet->count - 1].block};
    css_block_parse(&edit, body, tree_report, document);
    document->has_variables |= edit.set_custom;
    sheet->depends_on_siblings |= selector->depends_on_siblings;
    sheet->depends_on_state |= selector->depends_on_state;
}

static bool parse_offset(css_span text, double *offset) {
    float percent = css_span_is(text, "to") ? 100 : 0;
    css_span unit;
    bool valid = css_span_among(text, "from to") ||
                 (css_parse_dimension(text, &percent, &unit) && css_span_is(unit, "%"));
    *offset = percent / 100.0;
    return valid && percent >= 0 && percent <= 100;
}

static void add_keyframe(dom_document *document, css_keyframes *list, double offset,
                         css_span body) {
    css_keyframe *frame = css_keyframes_add(list, offset);
    css_block_parse(&(css_edit){.block = &frame->block}, body, tree_report, document);
    const css_declaration *easing =
        css_block_find(&frame->block, css_span_of("animation-timing-function"));
    frame->has_easing = easing && css_parse_easing(css_span_of(easing->text), &frame->easing, NULL);
}

static void add_keyframes_rule(dom_document *document, css_span name, css_span text) {
    css_sheet *sheet = &document->sheet;
    LL_APPEND(sheet->keyframes_rules, sheet->keyframes_count, sheet->keyframes_capacity,
              (css_keyframes_rule){.name = ll_strndup(name.start, name.length)});
    css_keyframes_rule *rule = &sheet->keyframes_rules[sheet->keyframes_count - 1];
    css_span head;
    css_span body;
    while (take_rule(&text, &head, &body)) {
        for (css_span each; (each = css_take(&head, ",")).length > 0;) {
            double offset = 0;
            if (rule->keyframes.count == MAX_KEYFRAMES) {
                tree_report(document, CSS_TOO_LARGE, name, css_span_of("over 1,024 keyframes"));
                return;
            }
            if (parse_offset(each, &offset)) {
                add_keyframe(document, &rule->keyframes, offset, body);
            }
        }
    }
}

const css_keyframes *css_sheet_keyframes(const css_sheet *sheet, css_span name) {
    for (size_t i = sheet->keyframes_count; i-- > 0;) {
        const css_keyframes_rule *rule = &sheet->keyframes_rules[i];
        if (css_span_equals(name, rule->name)) {
            return &rule->keyframes;
        }
    }
    return NULL;
}

static void read_rules(dom_document *document, css_span text, size_t nesting) {
    css_span head;
    css_span body;
    while (take_rule(&text, &head, &body)) {
        if (document->sheet.count + document->sheet.keyframes_count >= MAX_RULES ||
            nesting == MAX_NESTING) {
            document->sheet.is_cut_short = nesting < MAX_NESTING;
            tree_report(document, CSS_TOO_LARGE, head, css_span_of(""));
            return;
        }
        css_span keyword = {head.start, css_piece_length(head, "(" DOM_SPACE)};
        css_span query = {head.start + keyword.length, head.length - keyword.length};
        if (keyword.length == 0 || keyword.start[0] != '@') {
            add_rule(document, head, body);
            continue;
        }
        if (css_span_among(keyword, "@keyframes @-webkit-keyframes")) {
            add_keyframes_rule(document, css_trim(query), body);
            continue;
        }
        dom_media_answer answer = css_span_is(keyword, "@media")
                                      ? dom_media_matches(document, query.start, query.length)
                                      : MEDIA_UNMODELLED;
        if (answer == MEDIA_YES) {
            read_rules(document, body, nesting + 1);
        } else if (answer == MEDIA_UNMODELLED && !css_span_is(keyword, "@charset")) {
            bool cosmetic = css_span_is(keyword, "@font-face");
            tree_report(document, cosmetic ? CSS_COSMETIC : CSS_UNMODELLED, head, css_span_of(""));
        }
    }
}

static void read_style_element(dom_node *element) {
    dom_document *document = element->document;
    const char *type = dom_attribute(element, "type");
    const char *media = dom_attribute(element, "media");
    dom_media_answer answer = media ? dom_media_matches(document, media, strlen(media)) : MEDIA_YES;
    if (answer == MEDIA_UNMODELLED) {
        tree_report(document, CSS_UNMODELLED, css_span_of("media"), css_span_of(media));
    } else if (answer == MEDIA_YES &&
               (!type || !*type || css_span_is(css_span_of(type), "text/css"))) {
        char *text = element->value ? ll_strdup(element->value) : tree_gather_text(element, true);
        css_blank_comments(text);
        read_rules(document, css_span_of(text), 0);
        free(text);
    }
}

void css_sheet_invalidate(dom_document *document) {
    document->sheet.stale = true;
    document->restyle_all = true;
    tree_invalidate_paint(document);
}

void css_sheet_source_changed(dom_node *element) {
    dom_document *document = element->document;
    if (element->connected && !element->sheet_is_reported) {
        css_sheet whole = document->sheet;
        document->sheet = (css_sheet){0};
        read_style_element(element);
        css_sheet_clear(&document->sheet);
        document->sheet = whole;
        element->sheet_is_reported = true;
    }
    css_sheet_invalidate(document);
}

void css_sheet_refresh(dom_document *document) {
    css_sheet *sheet = &document->sheet;
    if (!sheet->stale) {
        return;
    }
    css_sheet_clear(sheet);
    dom_reporter *report = document->report;
    document->report = NULL;
    for (dom_node *at = document->root; at; at = dom_following(at, document->root)) {
        if (tree_holds_sheet(at)) {
            read_style_element(at);
            sheet->sources++;
        }
    }
    document->report = report;
    if (sheet->is_cut_short) {
        tree_report(document, CSS_TOO_LARGE, css_span_of("style"), css_span_of("over 4,096 rules"));
    }
}

dom_status dom_set_sheet(dom_node *link, const char *css) {
    dom_document *document = link->document;
    if (css && !tree_has_room(document, strlen(css))) {
        return DOM_TOO_MUCH_TEXT;
    }
    tree_store(document, &link->value, css);
    link->sheet_is_reported = false;
    css_sheet_source_changed(link);
    return DOM_OK;
}

void css_sheet_clear(css_sheet *sheet) {
    for (size_t i = 0; i < sheet->count; i++) {
        dom_selector_free(sheet->rules[i].selector);
        css_block_clear(&sheet->rules[i].block);
    }
    for (size_t i = 0; i < sheet->keyframes_count; i++) {
        free(sheet->keyframes_rules[i].name);
        css_keyframes_clear(&sheet->keyframes_rules[i].keyframes);
    }
    free(sheet->keyframes_rules);
    free(sheet->rules);
    *sheet = (css_sheet){0};
}
