// How a script learns what the tree refuses or does not draw: an exception by name for what would
// make it behave differently, and one note for what only looks different.
#include "app/base/word_list.h"
#include "app/model/script/bind/unmodelled.h"
#include "app/model/script/web/dom/bindings.h"

enum { MAX_NOTES = 64 };

// The tags that need more than a place in the tree.
enum { TAGS_LOADED, TAGS_INERT, TAGS_INERT_IF_CONNECTED, TAGS_UNMODELLED };
static const char *const special_tags[] = {
    [TAGS_LOADED] = "link script",
    [TAGS_INERT] = "img math svg",
    [TAGS_INERT_IF_CONNECTED] = "base col",
    [TAGS_UNMODELLED] = ("area audio canvas datalist details dialog embed font frame frameset "
                         "iframe map marquee meter object slot source track video"),
};
static const char unmodelled_inputs[] =
    "color date datetime-local file image month range time week";

// Once for each property, whatever values it is given.
static bool is_first_mention(dom_bindings *dom, const char *what) {
    const char *value = strstr(what, ": ");
    size_t length = value ? (size_t)(value - what) : strlen(what);
    for (size_t i = 0; i < dom->noted.count; i++) {
        const strbuf *noted = &dom->noted.items[i];
        if (noted->length == length && memcmp(strbuf_text(noted), what, length) == 0) {
            return false;
        }
    }
    if (dom->noted.count == MAX_NOTES) {
        return false;
    }
    strbuf name = {0};
    strbuf_append(&name, what, length);
    strbuf_list_push(&dom->noted, name);
    return true;
}

static const char NO_EFFECT[] = "has no effect in looplab";

static const char *consequence(css_outcome outcome, const char *what) {
    if (outcome == CSS_IGNORED) {
        return "is ignored: it is not CSS that looplab knows";
    }
    if (what[0] == '<') {
        return "is left out by looplab" UNMODELLED_ADVICE;
    }
    if (strstr(what, "gradient(")) {
        return "is not drawn by looplab as a gradient";
    }
    bool moves = starts_with(what, "transition") || starts_with(what, "animation");
    return moves ? "is not played by looplab, and fires no events" : NO_EFFECT;
}

char *report_with_place(dom_bindings *dom, size_t offset, const char *text) {
    const script_source *page = engine_setup(dom->engine)->source;
    strbuf line = {0};
    if (dom->loading.reading_sheet) {
        strbuf_printf(&line, "%s: ", dom->loading.reading_sheet);
    } else if (offset > 0) {
        engine_add_place(&line, engine_place_at(page, page->text + offset));
    } else {
        engine_place here = engine_here(dom->engine);
        engine_add_place(&line, here.source ? here : (engine_place){page, 0, 0});
    }
    strbuf_add(&line, text);
    return line.data;
}

void report_note(dom_bindings *dom, size_t offset, const char *text) {
    char *line = report_with_place(dom, offset, text);
    page_note(dom->page, "%s", line);
    free(line);
}

void report_error(dom_bindings *dom, size_t offset, const char *text) {
    char *message = report_with_place(dom, offset, text);
    char *line = ll_format("%s\n", message);
    engine_log(dom->engine, LL_LOG_ERROR, line, strlen(line));
    page_set_status(dom->page, STATUS_FAILED);
    free(line);
    free(message);
}

static void add_to_batch(dom_bindings *dom, size_t offset, bool is_cosmetic, const char *what) {
    note_batch *batch = &dom->batches[dom->loading.reading_sheet != NULL][is_cosmetic];
    char *lead = batch->count++ == 0 ? report_with_place(dom, offset, "\"") : ll_strdup(", \"");
    int length = (int)(is_cosmetic && strstr(what, ": ") ? strcspn(what, ":") : strlen(what));
    strbuf_printf(&batch->line, "%s%.*s\"", lead, length, what);
    free(lead);
}

void report_flush(dom_bindings *dom, bool of_sheet) {
    for (int is_cosmetic = 0; is_cosmetic < 2; is_cosmetic++) {
        note_batch *batch = &dom->batches[of_sheet][is_cosmetic];
        if (batch->count > 0) {
            page_note(dom->page, "%.900s %s %s", batch->line.data, batch->count > 1 ? "are" : "is",
                      is_cosmetic ? "not drawn by looplab"
                                  : "not modelled by looplab, and passed over" UNMODELLED_ADVICE);
        }
        strbuf_free(&batch->line);
        *batch = (note_batch){0};
    }
}

static void note_outcome(dom_bindings *dom, css_outcome outcome, const char *what) {
    const dom_parser *parser = dom->loading.reading_page;
    size_t offset = parser ? dom_parser_offset(parser) : 0;
    const char *text = consequence(outcome, what);
    if ((parser || dom->loading.reading_sheet) &&
        (outcome == CSS_UNMODELLED || text == NO_EFFECT)) {
        add_to_batch(dom, offset, outcome != CSS_UNMODELLED, what);
    } else if (!unmodelled_note_for_library(dom->engine, what)) {
        char *note = ll_format("\"%s\" %s", what, text);
        report_note(dom, offset, note);
        free(note);
    }
}

void report_outcome(void *context, css_outcome outcome, const char *what) {
    dom_bindings *dom = context;
    const dom_parser *parser = dom->loading.reading_page;
    if (outcome == CSS_TOO_LARGE) {
        char *cause = ll_format("more CSS than looplab's page can take, at \"%s\"", what);
        engine_exceed(dom->engine, cause);
        free(cause);
    } else if (outcome == CSS_UNMODELLED && !parser && !dom->loading.reading_sheet) {
        dom->refused = dom->refused ? dom->refused : ll_format("\"%s\"", what);
    } else if (is_first_mention(dom, what)) {
        note_outcome(dom, outcome, what);
    }
}

// The collector does not know how many nodes a detached tree holds, so the tree's fullness starts
// it.
static void collect_if_filling(scope *s, dom_bindings *dom) {
    const double least_step = 0.02;
    double fullness = dom_fullness(dom->document);
    if (fullness > dom->collect_at) {
        engine_collect_garbage(s->engine);
        fullness = dom_fullness(dom->document);
        dom->collect_at = 1;
    }
    double step = (1 - fullness) / 4;
    double next = fullness + (step > least_step ? step : least_step);
    dom->collect_at = next < dom->collect_at ? next : dom->collect_at;
}

JSValueConst finish_change(scope *s, dom_status status) {
    abandon_allow();
    dom_bindings *dom = dom_of(s);
    while (dom->in_transit.count > 0) {
        JS_FreeValue(s->js, dom->in_transit.items[--dom->in_transit.count].value);
    }
    collect_if_filling(s, dom);
    if (status == DOM_BAD_HIERARCHY || status == DOM_NOT_A_CHILD) {
        idl_throw_dom(s, status == DOM_NOT_A_CHILD ? "NotFoundError" : "HierarchyRequestError",
                      "%s", dom_status_text(status));
    } else if (status == DOM_FOREIGN_MARKUP) {
        throw_unmodelled(s, dom_status_text(status));
    } else if (status != DOM_OK) {
        engine_exceed(s->engine, dom_status_text(status));
        scope_hold(s, JS_ThrowRangeError(s->js, "the page is too large"));
    }
    if (dom->refused) {
        throw_unmodelled(s, scope_own(s, dom->refused));
        dom->refused = NULL;
    }
    if (dom->loading.inserted.count > 0) {
        resource_start_inserted(s);
    }
    return JS_UNDEFINED;
}

void process_attribute(scope *s, dom_node *element, const char *name) {
    enum { TYPE, ADDRESS, MULTIPLE, NAME, COSMETIC };
    static const char *const names[] = {"type", "href src", "multiple", "name",
                                        "autofocus contenteditable dir draggable is popover"};
    size_t kind = word_list_find_row(names, LL_COUNT(names), sizeof *names, name);
    if (name[0] == 'o' && name[1] == 'n') {
        handlers_compile(s, element, name);
    } else if (kind == TYPE && dom_input_is(element, unmodelled_inputs)) {
        const char *what = scope_printf(s, "<input type=%s>", dom_attribute(element, name));
        report_outcome(dom_of(s), CSS_UNMODELLED, what);
    } else if (kind == ADDRESS && dom_of(s)->loading.watches_insertions &&
               dom_is_connected(element) && !dom_of(s)->loading.is_parsing &&
               dom_has_tag(element, *name == 'h' ? "link" : "script")) {
        node_object *object = wrap_object(s, element);
        if (object) {
            held_add(&dom_of(s)->loading.inserted, object);
        }
    } else if (kind == MULTIPLE && dom_has_tag(element, "select")) {
        report_outcome(dom_of(s), CSS_UNMODELLED, "<select multiple>");
    } else if (kind == NAME) {
        dom_of(s)->has_named_forms |= dom_has_tag(element, "form");
    } else if (kind == COSMETIC) {
        report_outcome(dom_of(s), CSS_COSMETIC, name);
    }
}

void process_new_nodes(scope *s, dom_node *top) {
    for (dom_node *at = top; at; at = dom_following(at, top)) {
        if (dom_kind_of(at) != DOM_ELEMENT) {
            continue;
        }
        size_t kind = word_list_find_row(special_tags, LL_COUNT(special_tags), sizeof *special_tags,
                                         dom_tag(at));
        dom_of(s)->loading.watches_insertions |= kind == TAGS_LOADED;
        bool is_inert =
            kind == TAGS_INERT || (kind == TAGS_INERT_IF_CONNECTED && dom_is_connected(at));
        if (is_inert || (kind == TAGS_UNMODELLED && dom_namespace_of(at) == NAMESPACE_HTML)) {
            const char *what = scope_printf(s, "<%s>", dom_tag(at));
            report_outcome(dom_of(s), is_inert ? CSS_COSMETIC : CSS_UNMODELLED, what);
        }
        for (size_t i = 0; dom_attribute_name(at, i); i++) {
            process_attribute(s, at, dom_attribute_name(at, i));
        }
    }
}
