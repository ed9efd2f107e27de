// Loads a page: parses it, stopping for each script, and fires the events of its loading.
// https://html.spec.whatwg.org/multipage/parsing.html#the-end
//
// As Chromium's does, the parser yields to wait for a file, and after a script if it has run long.

#include "app/model/script/bind/callback.h"
#include "app/model/script/web/dom/dom.h"
#include "app/model/script/web/dom/ui_events.h"
#include "app/model/script/web/fetch/fetch.h"

enum { MAX_PARSERS = 1000 };

#define PARSING_BUDGET (10 * LL_MS)

static void post(scope *s, const char *name, native *steps, ll_time delay) {
    ll_loop *loop = engine_loop(s->engine);
    scope fresh; // `s` has failed if a stop has ended a script, and loading goes on after that
    scope_begin(&fresh, s->engine);
    callback *task = callback_new(&fresh, sizeof *task, name, JS_UNDEFINED, NO_ARGS);
    if (task) {
        task->steps = steps;
        ll_loop_post_at(loop, &task->job, LL_QUEUE_PLATFORM, ll_loop_now(loop) + delay);
    }
    scope_end(&fresh);
}

// ---- The end

static void set_ready_state(scope *s, const char *state) {
    dom_of(s)->ready_state = state;
    fire_plain_event(s, dom_root(dom_of(s)->document), "readystatechange", 0);
}

static JSValueConst complete(scope *s) {
    dom_bindings *dom = dom_of(s);
    handlers_flush_notes(dom);
    dom->loading.awaits_requests = dom->loading.requests > 0;
    if (!dom->loading.awaits_requests) {
        dom_update_style(dom->document); // as Chromium does, so a transition can start on load
        set_ready_state(s, "complete");
        fire_at_target(s, web_window(s->engine), event_new(s, &event_class, "load", 0));
    }
    return JS_UNDEFINED;
}

void loading_end_request(scope *s) {
    loading_state *loading = &dom_of(s)->loading;
    if (--loading->requests == 0 && loading->awaits_requests) {
        loading->awaits_requests = false;
        post(s, "load", complete, 0);
    }
}

static JSValueConst run_deferred(scope *s) {
    dom_bindings *dom = dom_of(s);
    while (dom->loading.deferred_done < dom->loading.deferred.count) {
        resource_run_script(s, dom->loading.deferred.items[dom->loading.deferred_done++].object);
        if (engine_is_stopping(s->engine)) {
            post(s, "script", run_deferred, 0);
            return JS_UNDEFINED;
        }
    }
    fire_plain_event(s, dom_root(dom->document), "DOMContentLoaded", EVENT_BUBBLES);
    return complete(s);
}

static void finish_parsing(scope *s) {
    const loading_state *loading = &dom_of(s)->loading;
    set_ready_state(s, "interactive");
    if (loading->deferred.count == 0) {
        run_deferred(s);
        return;
    }
    ll_time delay = loading->blocking_sheets > 0 ? FETCH_LOCAL_LATENCY : 0;
    for (size_t i = 0; i < loading->deferred.count && delay == 0; i++) {
        delay = resource_latency(s, ((node_object *)loading->deferred.items[i].object)->node);
    }
    post(s, "script", run_deferred, delay);
}

// ---- Parsing

// Gives DOM_OK, or why the markup is refused.
static dom_status open_parser(loading_state *loading, dom_node *parent, const char *markup) {
    const char *context = loading->parser_count > 0 ? dom_tag(parent) : NULL;
    dom_parser *parser = dom_parser_open(parent, context, markup);
    if (!parser) {
        return dom_refusal(dom_owner(parent));
    }
    loading->parsers = ll_reserve(loading->parsers, &loading->parser_capacity,
                                  loading->parser_count + 1, sizeof(dom_parser *));
    for (size_t i = loading->parser_count++; i > loading->insertion_point; i--) {
        loading->parsers[i] = loading->parsers[i - 1];
    }
    loading->parsers[loading->insertion_point] = parser;
    return DOM_OK;
}

static void run_in_place(scope *s, node_object *script) {
    loading_state *loading = &dom_of(s)->loading;
    size_t outer = loading->insertion_point;
    dom_node *outer_parent = loading->writing_in;
    loading->insertion_point = loading->parser_count;
    loading->writing_in = script->parent ? script->parent->node : NULL;
    wrap(s, loading->writing_in);
    resource_run_script(s, script);
    loading->writing_in = outer_parent;
    loading->insertion_point = outer;
}

static void meet_script(scope *s, node_object *script) {
    loading_state *loading = &dom_of(s)->loading;
    if (loading->insertion_point == 0) {
        ll_loop_checkpoint(engine_loop(s->engine)); // observers hear of what has been parsed
    }
    script->keeps_order = true;
    dom_set_started(script->node, false);
    script_timing timing = resource_prepare_script(s, script, true);
    if (timing == RUNS_AFTER_PARSING) {
        held_add(&loading->deferred, script);
    } else if (timing == RUNS_NOW && loading->blocking_sheets == 0) {
        run_in_place(s, script);
    } else if (timing == RUNS_NOW || timing == RUNS_WHEN_FETCHED) {
        bind_retain(script);
        loading->blocking = script;
    }
}

static dom_status insert_next(scope *s, dom_parser *parser, dom_node **node) {
    loading_state *loading = &dom_of(s)->loading;
    loading->reading_page = loading->parser_count == 1 ? parser : NULL;
    loading->is_parsing = true;
    dom_status status = dom_parser_advance(parser, node);
    if (status == DOM_OK) {
        process_new_nodes(s, *node);
    }
    loading->is_parsing = false;
    loading->reading_page = NULL;
    return status;
}

// Until a script blocks it, or only so many parsers are left.
static void parse(scope *s, size_t remaining) {
    loading_state *loading = &dom_of(s)->loading;
    size_t mark = s->held_count;
    bool is_over_budget = false;
    while (loading->parser_count > remaining && !loading->blocking && !is_over_budget &&
           scope_goes_on(s)) {
        dom_parser *parser = loading->parsers[loading->parser_count - 1];
        dom_node *node = NULL;
        CHANGE_TREE(s, insert_next(s, parser, &node));
        bool is_resource = node && (dom_has_tag(node, "script") || dom_has_tag(node, "link"));
        node_object *resource = is_resource ? wrap_object(s, node) : NULL;
        if (!node) {
            dom_parser_close(loading->parsers[--loading->parser_count]);
        }
        dom_release(node);
        if (resource && loading->parser_count == 1) {
            resource->page_offset = dom_parser_content_offset(parser);
        }
        if (resource && dom_has_tag(resource->node, "script")) {
            meet_script(s, resource);
            is_over_budget =
                remaining == 0 && ll_loop_now(engine_loop(s->engine)) > loading->yield_at;
        } else if (resource) {
            resource_load_sheet(s, resource, true);
        }
        scope_rewind(s, mark);
    }
}

static JSValueConst resume(scope *s) {
    loading_state *loading = &dom_of(s)->loading;
    ll_loop *loop = engine_loop(s->engine);
    node_object *script = loading->blocking;
    if (script) {
        loading->blocking = NULL;
        scope_hold(s, value_of(script));
        run_in_place(s, script);
    }
    loading->yield_at = ll_loop_now(loop) + PARSING_BUDGET;
    parse(s, 0);
    ll_set_render_blocked(loop, loading->parser_count > 0 && !dom_body(dom_of(s)->document));
    if (loading->parser_count > 0) {
        post(s, "script", resume, loading->blocking ? FETCH_LOCAL_LATENCY : 0);
    } else {
        finish_parsing(s);
    }
    return JS_UNDEFINED;
}

JSValueConst loading_write(scope *s, const char *markup) {
    loading_state *loading = &dom_of(s)->loading;
    dom_node *parent = loading->writing_in;
    if (loading->insertion_point == 0 || !parent) {
        return throw_unmodelled(s, "Document.write, but from a script that the parser waits for,");
    }
    if (loading->parser_count == MAX_PARSERS) {
        engine_exceed(s->engine, "more than 1,000 calls of document.write() wait to be parsed");
        return JS_UNDEFINED;
    }
    CHANGE_TREE(s, open_parser(loading, parent, markup));
    parse(s, loading->insertion_point);
    return JS_UNDEFINED;
}

void web_dom_load_page(void *self) {
    dom_bindings *dom = self;
    const script_source *page = engine_setup(dom->engine)->source;
    scope s;
    scope_begin(&s, dom->engine);
    engine_enter(dom->engine); // its limits hold from the first call on
    engine_leave(dom->engine);
    size_t valid = utf8_valid_length(page->text);
    if (valid < page->length) {
        report_note(dom, valid, "this is not UTF-8, and is read as U+FFFD; save it as UTF-8");
    }
    CHANGE_TREE(&s, open_parser(&dom->loading, dom_root(dom->document), page->text));
    if (!s.failed) {
        resume(&s);
    }
    scope_end(&s);
}

void web_dom_loaded(void *self) {
    scope s;
    scope_begin(&s, ((dom_bindings *)self)->engine);
    finish_parsing(&s);
    scope_end(&s);
}

void loading_free(scope *s) {
    loading_state *loading = &dom_of(s)->loading;
    while (loading->parser_count > 0) {
        dom_parser_close(loading->parsers[--loading->parser_count]);
    }
    free(loading->parsers);
    if (loading->blocking) {
        bind_release(loading->blocking);
    }
    held_take(s, &loading->deferred);
    held_take(s, &loading->inserted);
}
