// The `on...` properties, and a note for a script that waits for an event which never comes.
#include "app/base/word_list.h"
#include "app/model/script/web/dom/ui_events.h"

static const char fired[] =
    "animationcancel animationend animationiteration animationstart "
    "beforeinput blur change click dblclick focus input invalid keydown keypress keyup mousedown "
    "mouseenter mouseleave mousemove mouseout mouseover mouseup pointerdown pointerenter "
    "pointerleave pointermove pointerout pointerover pointerup reset resize scroll submit "
    "transitioncancel transitionend transitionrun transitionstart wheel";

static const char never_fired[] =
    "abort auxclick beforematch "
    "beforetoggle beforexrselect cancel canplay canplaythrough close command "
    "contentvisibilityautostatechange contextlost contextmenu contextrestored copy cuechange "
    "cut drag dragend dragenter dragleave dragover dragstart drop durationchange emptied ended "
    "formdata gotpointercapture loadeddata loadedmetadata loadstart lostpointercapture "
    "mousewheel paste pause play playing pointercancel pointerrawupdate progress ratechange "
    "scrollend scrollsnapchange scrollsnapchanging securitypolicyviolation seeked seeking "
    "select selectionchange selectstart slotchange stalled suspend timeupdate toggle "
    "volumechange waiting webkitanimationend webkitanimationiteration webkitanimationstart "
    "webkittransitionend";

static const char never_fired_at_nodes[] = "error load";

static const char never_fired_at_window[] =
    "afterprint beforeprint beforeunload hashchange offline online pagehide pageshow popstate "
    "storage unload";

// The body's handlers for these are the window's.
static const char forwarded[] = "afterprint beforeprint beforeunload blur error focus hashchange "
                                "load message messageerror offline "
                                "online pagehide pageshow popstate rejectionhandled resize scroll "
                                "storage unhandledrejection unload";

// Chromium has handlers for these only on some targets, or only with a touch screen.
static const char never_fired_elsewhere[] =
    "freeze fullscreenchange resume touchcancel touchend touchmove "
    "touchstart webkitAnimationEnd webkitTransitionEnd";

// A framework listens for every event there is, in case it is asked for one, and that needs no
// note. So notes wait, to see how many there are.
enum { MOST_UNFIRED = 16, MOST_UNFIRED_NOTES = 64 };

static void queue_note(dom_bindings *dom, const char *type) {
    char *note = ll_format("looplab never fires \"%s\" events", type);
    bool is_wanted = dom->unfired.count - dom->unfired_flushed <= MOST_UNFIRED &&
                     dom->unfired.count < MOST_UNFIRED_NOTES;
    for (size_t i = 0; i < dom->unfired.count && is_wanted; i++) {
        is_wanted = !strstr(dom->unfired.items[i].data, note);
    }
    if (is_wanted) {
        const dom_parser *parser = dom->loading.reading_page;
        char *line = report_with_place(dom, parser ? dom_parser_offset(parser) : 0, note);
        strbuf kept = {0};
        strbuf_add(&kept, line);
        strbuf_list_push(&dom->unfired, kept);
        free(line);
    }
    free(note);
}

void handlers_flush_notes(dom_bindings *dom) {
    report_flush(dom, false);
    bool is_framework = dom->unfired.count - dom->unfired_flushed > MOST_UNFIRED;
    for (; dom->unfired_flushed < dom->unfired.count && !is_framework; dom->unfired_flushed++) {
        page_note(dom->page, "%s", dom->unfired.items[dom->unfired_flushed].data);
    }
}

void handlers_note_if_never_fired(event_target *target, JSAtom type, bool handler) {
    (void)handler;
    engine *engine = target->object.engine;
    const char *name = JS_AtomToCString(engine_js(engine), type);
    bool is_window = target == web_window(engine);
    bool loads = target->object.type != &html_document_class && !is_window &&
                 dom_has_tag_among(((node_object *)target)->node, "link script");
    if (name && !loads && !word_list_has(fired, name) &&
        (word_list_has(never_fired, name) || word_list_has(never_fired_elsewhere, name) ||
         word_list_has(is_window ? never_fired_at_window : never_fired_at_nodes, name))) {
        queue_note(dom_bindings_of(engine), name);
    }
    JS_FreeCString(engine_js(engine), name);
}

// Captured: the element, the handler's name and the error.
static JSValueConst throw_syntax_error(scope *s) {
    JSValueConst error = scope_keep(s, s->captured[2]);
    scope_set(s, s->captured[0], scope_text(s, s->captured[1], NULL), JS_NULL);
    return scope_throw(s, error);
}

// Names in a handler are looked up in the element, its form and the document.
#define HANDLER_HEAD "with (this[0]) with (this[1]) with (this[2]) return function %s(event) {"

static JSValueConst handler_scopes(scope *s, dom_node *element) {
    dom_node *form =
        dom_has_tag_among(element, "button input select textarea") ? dom_form_owner(element) : NULL;
    return scope_array(s, ARGS(value_of(dom_of(s)->root),
                               form ? wrap(s, form) : scope_dictionary(s), wrap(s, element)));
}

// One of the page's own, compiled at its place in the file when it is first called. Captured: the
// element, the handler's name, its text or the function, and its offset.
static JSValueConst call_page_handler(scope *s) {
    if (JS_IsString(s->captured[2])) {
        script_source source = resource_inline_source(
            s, (size_t)scope_number(s, s->captured[3]),
            scope_printf(s, HANDLER_HEAD, scope_text(s, s->captured[1], NULL)),
            scope_printf(s, "%s\n}", scope_text(s, s->captured[2], NULL)));
        JSValueConst maker = scope_hold(s, engine_compile_function(s->engine, &source, ""));
        JSValueConst handler = scope_call(s, maker, handler_scopes(s, node_of(s)), NO_ARGS);
        scope_store(s, (JSValue *)&s->captured[2], handler);
    }
    bool is_sound = s->failed || scope_is_function(s, s->captured[2]);
    return is_sound ? scope_call(s, s->captured[2], s->self, REST(s, 0)) : JS_UNDEFINED;
}

// A mistake in it is reported only when it would run.
static JSValueConst compile(scope *s, dom_node *element, const char *name, const char *body) {
    dom_bindings *dom = dom_of(s);
    if (dom->loading.reading_page) {
        size_t offset = dom_parser_attribute_offset(dom->loading.reading_page, name);
        return define_closure(s, call_page_handler, 0,
                              ARGS(wrap(s, element), text_value(s, name), text_value(s, body),
                                   number_value((double)offset)));
    }
    JSValueConst source = scope_format(s, HANDLER_HEAD "\n%s\n}", name, body);
    JSValueConst maker = scope_call(s, dom->function_constructor, JS_UNDEFINED, ARGS(source));
    JSValueConst error = JS_UNDEFINED;
    if (scope_catch(s, &error)) {
        return define_closure(s, throw_syntax_error, 0,
                              ARGS(wrap(s, element), text_value(s, name), error));
    }
    return scope_call(s, maker, handler_scopes(s, element), NO_ARGS);
}

void handlers_compile(scope *s, dom_node *element, const char *name) {
    const char *type = name + strlen("on");
    bool of_window = dom_has_tag(element, "body") && word_list_has(forwarded, type);
    if (of_window || word_list_has(fired, type) || word_list_has(never_fired, type) ||
        word_list_has(never_fired_at_nodes, type)) {
        node_object *object = wrap_object(s, element);
        const char *body = dom_attribute(element, name);
        if (object) {
            held_add(&dom_of(s)->in_transit, object);
            name = scope_own(s, ll_strdup(name));
            scope_set(s, value_of(object), name, body ? compile(s, element, name, body) : JS_NULL);
        }
    } else if (word_list_has("focusin focusout", type)) {
        report_outcome(dom_of(s), CSS_COSMETIC, name);
    }
}

static JSValueConst forward_to_window(scope *s) {
    if (s->count > 0) {
        scope_set(s, engine_global(s->engine), s->member->name, s->arguments[0]);
    }
    return scope_global(s, s->member->name);
}

static const bind_member *handlers_for(scope *s, const char *types) {
    return members_named(s, "on", types, (bind_member)EVENT_HANDLER(NULL));
}

void handlers_install(scope *s) {
    static const event_target_hooks window_hooks = {.changed = handlers_note_if_never_fired};
    // In a handler attribute, these names mean the script's own functions.
    JSValueConst unscopables = scope_dictionary(s);
    char word[WORD_BYTES];
    for (const char *rest = "after append before prepend remove replaceChildren replaceWith";
         word_list_next(&rest, word);) {
        scope_define(s, unscopables, text_value(s, word), JS_TRUE, JS_PROP_C_W_E);
    }
    scope_define(s, class_prototype(s, &node_class), scope_symbol(s, "unscopables"), unscopables,
                 JS_PROP_CONFIGURABLE);
    const char *const shared[] = {fired, never_fired};
    for (size_t i = 0; i < LL_COUNT(shared); i++) {
        extend_class(s, &html_element_class, handlers_for(s, shared[i]));
        extend_class(s, &document_class, handlers_for(s, shared[i]));
        extend_window(s, handlers_for(s, shared[i]));
    }
    extend_class(s, &html_element_class, handlers_for(s, never_fired_at_nodes));
    extend_class(s, &document_class, handlers_for(s, never_fired_at_nodes));
    extend_window(s, handlers_for(s, never_fired_at_window));
    extend_class(
        s, tags_class_of(dom_body(dom_of(s)->document)),
        members_named(s, "on", forwarded, (bind_member)ACCESSOR(NULL, forward_to_window, 0)));
    web_window(s->engine)->hooks = &window_hooks;
}
