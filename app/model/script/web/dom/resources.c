// Script elements and linked style sheets: when each is fetched, and what is done with it.
// https://html.spec.whatwg.org/multipage/scripting.html#prepare-the-script-element
#include "app/base/word_list.h"
#include "app/model/dom/css/value.h"
#include "app/model/script/bind/callback.h"
#include "app/model/script/bind/unmodelled.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/web/dom/dom.h"
#include "app/model/script/web/dom/ui_events.h"
#include "app/model/script/web/fetch/fetch.h"

// An inline script is compiled with as many lines as stand above it, so their cost is quadratic.
enum { MAX_PAGE_PARTS = 5000 };

typedef enum { TYPE_DATA, TYPE_CLASSIC, TYPE_MODULE, TYPE_IMPORT_MAP } script_type;

// In lower case, with one space between its words; "" if it is absent.
static const char *attribute_words(scope *s, dom_node *element, const char *name) {
    const char *value = dom_attribute(element, name);
    return scope_own(s, css_to_lower(text_collapse_space(value ? value : "")));
}

static script_type type_of(scope *s, dom_node *script) {
    const char *type = attribute_words(s, script, "type");
    if (!*type || word_list_has("text/javascript application/javascript text/ecmascript "
                                "application/ecmascript application/x-javascript",
                                type)) {
        return TYPE_CLASSIC;
    }
    if (strcmp(type, "module") == 0) {
        return TYPE_MODULE;
    }
    return strcmp(type, "importmap") == 0 ? TYPE_IMPORT_MAP : TYPE_DATA;
}

script_source resource_inline_source(scope *s, size_t offset, const char *before,
                                     const char *text) {
    const script_source *page = engine_setup(s->engine)->source;
    static char unplaced[] = "inserted script";
    script_source source = {.name = unplaced, .folder = page->folder};
    strbuf padded = {0};
    strbuf_add(&padded, before);
    if (offset > 0 && ++dom_of(s)->loading.page_parts > MAX_PAGE_PARTS) {
        engine_exceed(s->engine, "a page runs at most 5,000 inline scripts and handlers");
    } else if (offset > 0) {
        engine_place place = engine_place_at(page, page->text + offset);
        strbuf_repeat(&padded, "\n", (size_t)place.line - 1);
        strbuf_repeat(&padded, " ", (size_t)place.column - 1);
        source.name = page->name;
        source.path = page->path;
    }
    strbuf_add(&padded, text);
    source.length = padded.length;
    source.text = scope_own(s, strbuf_take(&padded));
    return source;
}

// ---- Fetching

// The text at an address, to be freed. NULL with `*error`, which the scope owns.
static script_source *fetch_text(scope *s, const char *given, const char **error) {
    const script_source *page = engine_setup(s->engine)->source;
    url address;
    if (!*given || !url_parse(&address, given, realm_of(s->engine)->address)) {
        *error = scope_printf(s, "cannot load '%.200s': it is no URL", given);
        return NULL;
    }
    const blob *body = fetch_inline(s, &address);
    const char *path = body ? NULL : scope_own(s, realm_path_of(&address));
    char *problem = NULL;
    script_source *source = NULL;
    if (body) {
        source = script_from_text(scope_printf(s, "%.40s", given), strbuf_text(&body->bytes),
                                  body->bytes.length, &problem);
    } else if (path) {
        source = files_load_script(page, NULL, path, &problem);
    } else {
        problem = ll_format("cannot load '%.200s': " NO_OTHER_HOSTS, given);
    }
    url_free(&address);
    *error = scope_own(s, problem);
    return source;
}

static void request(scope *s, const char *name, native *steps, ll_time when, int count,
                    JSValueConst *arguments) {
    callback *task = callback_new(s, sizeof *task, name, JS_UNDEFINED, count, arguments);
    if (task) {
        task->steps = steps;
        dom_of(s)->loading.requests++;
        ll_loop_post_at(engine_loop(s->engine), &task->job, LL_QUEUE_PLATFORM, when);
    }
}

static ll_time from_now(const scope *s, ll_time delay) {
    return ll_loop_now(engine_loop(s->engine)) + delay;
}

// ---- Scripts

ll_time resource_latency(scope *s, dom_node *script) {
    bool fetches = dom_attribute(script, "src") || strstr(scope_own(s, dom_text(script)), "import");
    return fetches ? FETCH_LOCAL_LATENCY : 0;
}

static void run_source(scope *s, node_object *script, script_source *source) {
    loading_state *loading = &dom_of(s)->loading;
    node_object *outer = loading->running;
    source->module = type_of(s, script->node) == TYPE_MODULE;
    source->page = false;
    // It is still the current script in its microtasks.
    loading->running = source->module ? NULL : script;
    engine_run(s->engine, source);
    loading->running = outer;
}

static bool has_run_as_module(scope *s, const script_source *source) {
    return source->path && engine_has_imported(s->engine, scope_own(s, url_of_file(source->path)));
}

static void run_external(scope *s, node_object *script, const char *address) {
    const char *error = NULL;
    script_source *source = scope_own_source(s, fetch_text(s, address, &error));
    if (!source) {
        // A page that listens for the error has expected it.
        bool is_expected = event_count_listeners(&script->target, "error") > 0;
        (is_expected ? report_note : report_error)(dom_of(s), script->page_offset, error);
    } else if (type_of(s, script->node) != TYPE_MODULE || !has_run_as_module(s, source)) {
        run_source(s, script, source);
    }
    fire_plain_event(s, script->node, source ? "load" : "error", 0);
}

void resource_run_script(scope *s, node_object *script) {
    scope_keep(s, value_of(script));
    const char *address = dom_attribute(script->node, "src");
    if (address) {
        run_external(s, script, address);
        return;
    }
    const char *text = scope_own(s, dom_text(script->node));
    script_source source = resource_inline_source(s, script->page_offset, "", text);
    run_source(s, script, &source);
}

static JSValueConst run_fetched(scope *s) {
    resource_run_script(s, bind_data(s->engine, s->arguments[0], &node_class));
    loading_end_request(s);
    return JS_UNDEFINED;
}

static void run_later(scope *s, node_object *script) {
    loading_state *loading = &dom_of(s)->loading;
    ll_time when = from_now(s, resource_latency(s, script->node));
    if (script->keeps_order && !dom_attribute(script->node, "async")) {
        when = ll_time_max(when, loading->last_in_order);
        loading->last_in_order = when;
    }
    request(s, "script", run_fetched, when, ARGS(value_of(script)));
}

static void add_import_map(scope *s, node_object *script) {
    const char *error = dom_attribute(script->node, "src")
                            ? "an import map must be inline"
                            : import_map_add(s, scope_own(s, dom_text(script->node)));
    if (error) {
        report_error(dom_of(s), script->page_offset, error);
    }
}

script_timing resource_prepare_script(scope *s, node_object *script, bool by_parser) {
    dom_node *element = script->node;
    bool is_external = dom_attribute(element, "src") != NULL;
    script_type type = type_of(s, element);
    const char *language = attribute_words(s, element, "type");
    if (by_parser && word_list_has("text/babel text/jsx text/typescript", language)) {
        report_note(dom_of(s), script->page_offset,
                    scope_printf(s,
                                 "a script of type %s runs only if the page loads a "
                                 "compiler for it" UNMODELLED_ADVICE,
                                 language));
    }
    if (dom_has_started(element) || !dom_is_connected(element) || type == TYPE_DATA ||
        (!is_external && !dom_first_child(element))) {
        return RUNS_NEVER;
    }
    dom_set_started(element, true);
    if (type == TYPE_IMPORT_MAP) {
        add_import_map(s, script);
        return RUNS_NEVER;
    }
    if (type == TYPE_CLASSIC && dom_attribute(element, "nomodule")) {
        return RUNS_NEVER;
    }
    if (type == TYPE_CLASSIC && !is_external) {
        return RUNS_NOW;
    }
    if (!by_parser || dom_attribute(element, "async")) {
        run_later(s, script);
        return RUNS_LATER;
    }
    bool is_deferred = type == TYPE_MODULE || dom_attribute(element, "defer");
    return is_deferred ? RUNS_AFTER_PARSING : RUNS_WHEN_FETCHED;
}

// ---- Style sheets

// Whether it was found.
static bool read_sheet(scope *s, node_object *link) {
    dom_bindings *dom = dom_of(s);
    const char *address = dom_attribute(link->node, "href");
    const char *error = NULL;
    script_source *sheet = fetch_text(s, address ? address : "", &error);
    if (!sheet) {
        report_note(dom, link->page_offset, error);
        return false;
    }
    dom->loading.reading_sheet = sheet->name;
    CHANGE_TREE(s, dom_set_sheet(link->node, sheet->text));
    report_flush(dom, true);
    dom->loading.reading_sheet = NULL;
    script_free(sheet);
    return true;
}

static JSValueConst end_sheet_request(scope *s, bool is_found) {
    const node_object *link = bind_data(s->engine, s->arguments[0], &node_class);
    fire_plain_event(s, link->node, is_found ? "load" : "error", 0);
    loading_end_request(s);
    return JS_UNDEFINED;
}

static JSValueConst receive_sheet(scope *s) {
    return end_sheet_request(s, read_sheet(s, bind_data(s->engine, s->arguments[0], &node_class)));
}

static JSValueConst receive_blocking_sheet(scope *s) {
    dom_of(s)->loading.blocking_sheets--;
    return end_sheet_request(s, scope_truth(s, s->arguments[1]));
}

// A browser draws nothing and runs none of the parser's scripts until the parser's sheets have
// come. Reading one at once has the same effect: no frame, and no transition, starts without it.
void resource_load_sheet(scope *s, node_object *link, bool by_parser) {
    const char *relations = attribute_words(s, link->node, "rel");
    if (!dom_is_connected(link->node) || !dom_attribute(link->node, "href") ||
        dom_attribute(link->node, "disabled") || !word_list_has(relations, "stylesheet") ||
        word_list_has(relations, "alternate")) {
        return;
    }
    ll_time when = from_now(s, FETCH_LOCAL_LATENCY);
    if (by_parser) {
        JSValueConst is_found = bool_value(read_sheet(s, link));
        dom_of(s)->loading.blocking_sheets++;
        request(s, "style sheet", receive_blocking_sheet, when, ARGS(value_of(link), is_found));
    } else {
        request(s, "style sheet", receive_sheet, when, ARGS(value_of(link)));
    }
}

// ---- Those that scripts insert

static void note_if_resource(scope *s, dom_node *node) {
    bool is_resource = dom_has_tag(node, "script") || dom_has_tag(node, "link");
    node_object *object = is_resource ? wrap_object(s, node) : NULL;
    if (object) {
        held_add(&dom_of(s)->loading.inserted, object);
    }
}

void resource_follow_tree(scope *s, const dom_mutation *mutation) {
    const loading_state *loading = &dom_of(s)->loading;
    if (!loading->watches_insertions || loading->is_parsing || mutation->added.count == 0 ||
        !dom_is_connected(mutation->target)) {
        return;
    }
    if (dom_has_tag(mutation->target, "script")) {
        note_if_resource(s, mutation->target);
    }
    for (size_t i = 0; i < mutation->added.count; i++) {
        dom_node *top = mutation->added.items[i];
        for (dom_node *at = top; at; at = dom_following(at, top)) {
            note_if_resource(s, at);
        }
    }
}

void resource_start_inserted(scope *s) {
    held_list inserted = held_take(s, &dom_of(s)->loading.inserted);
    for (size_t i = 0; i < inserted.count && scope_goes_on(s); i++) {
        node_object *element = inserted.items[i].object;
        if (dom_has_tag(element->node, "link")) {
            resource_load_sheet(s, element, false);
        } else if (resource_prepare_script(s, element, false) == RUNS_NOW) {
            element->page_offset = 0;
            resource_run_script(s, element);
        }
    }
}
