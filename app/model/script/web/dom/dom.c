// Sets up the DOM's bindings, and passes the page's loading, input and frames on to them.
#include "app/model/script/web/dom/dom.h"

#include "app/base/word_list.h"
#include "app/model/script/web/dom/activation.h"
#include "app/model/script/web/dom/frame_steps.h"

static dom_installer *const installers[] = {
    node_install,
    document_install,
    element_install,
    attributes_install,
    traversal_install,
    insertion_install,
    lists_install,
    tokens_install,
    style_install,
    geometry_install,
    tags_install,
    form_data_install,
    window_install,
    ui_events_install,
    handlers_install,
    mutation_observer_install,
    resize_observer_install,
    intersection_observer_install,
    animation_install,
};

static JSValueConst find_global(scope *s, const char *name) {
    dom_bindings *dom = dom_of(s);
    dom_node *element = dom->root ? dom_find_id(dom->document, name) : NULL;
    return element ? wrap(s, element) : JS_UNINITIALIZED;
}

const bind_member *members_named(scope *s, const char *prefix, const char *words,
                                 bind_member model) {
    char word[WORD_BYTES];
    size_t count = 0;
    for (const char *rest = words; word_list_next(&rest, word);) {
        count++;
    }
    size_t size = (count + 1) * sizeof model + count * strlen(prefix) + strlen(words) + 1;
    bind_member *members = engine_state(s->engine, words, size, NULL);
    char *name = (char *)&members[count + 1];
    for (bind_member *member = members; word_list_next(&words, word); member++) {
        *member = model;
        member->name = name;
        name = stpcpy(stpcpy(name, prefix), word) + 1;
    }
    return members;
}

static void fill_document(dom_document *document) {
    dom_node *doctype = dom_create(document, DOM_DOCTYPE, "html");
    dom_insert(dom_root(document), doctype, dom_html(document));
    dom_release(doctype);
    dom_add(dom_add(dom_body(document), "div", "outer", NULL), "button", "button", NULL);
    dom_add(dom_body(document), "div", "box", NULL);
    // As in a console, the script meets a page that has a style already, to transition from.
    dom_update_style(document);
}

void *web_dom_install(engine *engine) {
    scope s;
    scope_begin(&s, engine);
    dom_bindings *dom = engine_state(engine, &node_class, sizeof *dom, NULL);
    realm_of(engine)->dom = dom;
    dom->engine = engine;
    dom->page = engine_setup(engine)->page;
    dom->document = page_document(dom->page);
    dom->ready_state = "loading";
    dom->collect_at = 1;
    dom->function_constructor = JS_DupValue(s.js, scope_global(&s, "Function"));
    fill_document(dom->document);
    dom_allow_overview(dom->document);
    dom_on_mutation(dom->document, wrapper_follow_tree, dom);
    dom_on_report(dom->document, report_outcome, dom);
    for (size_t i = 0; i < LL_COUNT(installers); i++) {
        installers[i](&s);
    }
    if (engine_setup(engine)->source->page) {
        dom_replace_children(dom_root(dom->document), NULL);
    }
    // The global, which cannot be deleted, keeps it.
    dom->root = wrap_object(&s, dom_root(dom->document));
    scope_define(&s, engine_global(engine), scope_string(&s, "document"), value_of(dom->root),
                 JS_PROP_ENUMERABLE);
    realm_of(engine)->find_element = find_global;
    scope_end(&s);
    return dom;
}

void web_dom_input(void *self, const page_input *input, dom_node *target) {
    dom_bindings *dom = self;
    scope s;
    scope_begin(&s, dom->engine);
    dom->input.modifiers = input->modifiers;
    dom->input.arrival = (const ll_input *)ll_loop_current(engine_loop(s.engine));
    if (input->kind == INPUT_KEY) {
        keyboard_deliver(&s, input);
    } else {
        pointer_deliver(&s, input, target ? target : dom_root(dom->document));
    }
    dom->input.modifiers = 0;
    dom->input.arrival = NULL;
    scope_end(&s);
}

bool web_dom_render(void *self, ll_render_step step) {
    dom_bindings *dom = self;
    ll_loop *loop = engine_loop(dom->engine);
    bool needs_frame = false;
    bool needs_layout = false;
    scope s;
    scope_begin(&s, dom->engine);
    if (step == LL_STEP_RESIZE) {
        handlers_flush_notes(dom);
        dom->resize_depth = 0;
        window_run_resize_steps(&s);
    } else if (step == LL_STEP_SCROLL) {
        window_run_scroll_steps(&s);
    } else if (step == LL_STEP_MEDIA_QUERIES) {
        window_evaluate_media_queries(&s);
    } else if (step == LL_STEP_ANIMATIONS) {
        double now = ll_time_to_ms(ll_frame_time(loop));
        needs_frame = animations_update(&s, now);
    } else if (step == LL_STEP_RESIZE_OBSERVERS) {
        needs_layout = resizes_deliver(&s);
        if (!needs_layout) {
            intersections_update(&s);
        }
        // Anything that scrolled since LL_STEP_SCROLL was too late for this frame.
        needs_frame = !needs_layout && (animations_commit(&s) || dom->scrolled.count > 0);
    }
    if (needs_frame) {
        ll_request_rendering(loop);
    }
    scope_end(&s);
    return needs_layout;
}

void web_dom_visibility_changed(void *self) {
    dom_bindings *dom = self;
    scope s;
    scope_begin(&s, dom->engine);
    fire_plain_event(&s, dom_root(dom->document), "visibilitychange", EVENT_BUBBLES);
    scope_end(&s);
}

void web_dom_destroy(void *self) {
    dom_bindings *dom = self;
    dom_on_mutation(dom->document, NULL, NULL);
    dom_on_report(dom->document, NULL, NULL);
    dom_release(dom->input.hovered);
    dom_release(dom->input.pressed);
    dom_release(dom->input.captured);
    dom_release(dom->input.space_pressed);
    free(dom->input.value_at_focus);
    free(dom->refused);
    strbuf_list_free(&dom->noted);
    handlers_flush_notes(dom);
    strbuf_list_free(&dom->unfired);
    dom->root = NULL;
    scope s;
    scope_begin(&s, dom->engine);
    loading_free(&s);
    held_take(&s, &dom->mutation_observers);
    held_take(&s, &dom->resize_observers);
    held_take(&s, &dom->scrolled);
    held_take(&s, &dom->in_transit);
    held_take(&s, &dom->media_lists);
    scope_take(&s, &dom->function_constructor);
    scope_end(&s);
}
