// How a script hears of what the tree refuses or does not draw: an exception by name for what
// would make it behave differently, and one note for what only looks different.
#include "app/model/script/web/dom/world.h"

static const char unmodelled_tags[] =
    "area audio base canvas col colgroup datalist details dialog embed font frame frameset "
    "iframe link map marquee math meter object optgroup option script select slot source "
    "svg template track video";
static const char unmodelled_inputs[] =
    "color date datetime-local file image month range time week";

// Once for each property, whatever values it is given.
static bool is_first_mention(world *world, const char *what) {
    const char *value = strstr(what, ": ");
    size_t length = value ? (size_t)(value - what) : strlen(what);
    for (size_t i = 0; i < world->noted_count; i++) {
        if (strncmp(world->noted[i], what, length) == 0 && !world->noted[i][length]) {
            return false;
        }
    }
    if (world->noted_count == MAX_NOTED) {
        return false;
    }
    world->noted[world->noted_count++] = ll_strndup(what, length);
    return true;
}

static const char *consequence(css_outcome outcome, const char *what) {
    if (outcome == CSS_IGNORED) {
        return "is ignored: it is not CSS that looplab knows";
    }
    if (strstr(what, "gradient(")) {
        return "is not drawn by looplab as a gradient";
    }
    bool moves = strncmp(what, "transition", 10) == 0 || strncmp(what, "animation", 9) == 0;
    return moves ? "is not played by looplab, and fires no events" : "has no effect in looplab";
}

void outcome_report(void *context, css_outcome outcome, const char *what) {
    world *world = context;
    if (outcome == CSS_TOO_LARGE) {
        char *cause = ll_format("more CSS than looplab's page can take, at \"%s\"", what);
        engine_exceed(world->engine, cause);
        free(cause);
    } else if (outcome == CSS_UNMODELLED) {
        world->refused = world->refused ? world->refused : ll_format("\"%s\"", what);
    } else if (is_first_mention(world, what)) {
        engine_note(world->engine, "\"%s\" %s", what, consequence(outcome, what));
    }
}

// A detached tree that is garbage holds nodes, and the collector cannot feel their weight.
static void relieve_pressure(world *world) {
    const double least_step = 0.02;
    double fullness = dom_fullness(world->document);
    if (fullness > world->collect_at) {
        JS_RunGC(JS_GetRuntime(world->js));
        fullness = dom_fullness(world->document);
        world->collect_at = 1;
    }
    world->collect_at = fmin(world->collect_at, fullness + fmax((1 - fullness) / 4, least_step));
}

JSValue outcome_of(world *world, dom_status status) {
    held_clear(world->js, &world->in_transit);
    relieve_pressure(world);
    char *refused = world->refused;
    world->refused = NULL;
    JSValue result = JS_UNDEFINED;
    if (status == DOM_BAD_HIERARCHY || status == DOM_NOT_A_CHILD) {
        result = bind_throw(world->engine,
                            status == DOM_NOT_A_CHILD ? "NotFoundError" : "HierarchyRequestError",
                            "%s", dom_status_text(status));
    } else if (status == DOM_FOREIGN_MARKUP) {
        result = bind_unmodelled(world->engine, dom_status_text(status));
    } else if (status != DOM_OK) {
        engine_exceed(world->engine, dom_status_text(status));
        result = JS_ThrowRangeError(world->js, "the page is too large");
    } else if (refused) {
        result = bind_unmodelled(world->engine, refused);
    }
    free(refused);
    return result;
}

static void compile_handler(world *world, dom_node *element, const char *name) {
    JSContext *js = world->js;
    JSAtom key = JS_NewAtom(js, name);
    if (JS_HasProperty(js, bind_prototype(world->engine, &html_element_class), key) > 0) {
        const char *body = dom_attribute(element, name);
        JSValue parts[] = {JS_NewString(js, "event"), string_or_null(js, body)};
        JSValue object = wrap(world, element);
        if (!JS_IsException(object)) {
            held_add(&world->in_transit, dom_wrapper(element));
        }
        JSValue handler =
            body ? engine_call(world->engine, world->function_constructor, JS_UNDEFINED, 2, parts)
                 : JS_NULL;
        if (JS_IsException(object) ||
            JS_SetProperty(js, object, key,
                           JS_IsException(handler) ? JS_NULL : JS_DupValue(js, handler)) < 0) {
            engine_report_exception(world->engine);
        }
        JS_FreeValue(js, handler);
        JS_FreeValue(js, object);
        JS_FreeValue(js, parts[0]);
        JS_FreeValue(js, parts[1]);
    }
    JS_FreeAtom(js, key);
}

static void report_element(world *world, css_outcome outcome, const char *tag, const char *type) {
    char *what = ll_format("<%s%s%s>", tag, *type ? " type=" : "", type);
    outcome_report(world, outcome, what);
    free(what);
}

void outcome_admit_attribute(world *world, dom_node *element, const char *name) {
    if (strncmp(name, "on", 2) == 0) {
        compile_handler(world, element, name);
    } else if (strcmp(name, "type") == 0 && dom_input_is(element, unmodelled_inputs)) {
        report_element(world, CSS_UNMODELLED, "input", dom_attribute(element, "type"));
    } else if (strcmp(name, "contenteditable") == 0 || strcmp(name, "draggable") == 0 ||
               strcmp(name, "autofocus") == 0) {
        outcome_report(world, CSS_COSMETIC, name);
    }
}

// A syntax error in a handler is reported to script, which may move the nodes, so they are listed
// first.
void outcome_admit(world *world, dom_node *top) {
    dom_node **later = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (dom_node *at = top; at; at = dom_following(at, top)) {
        if (dom_has_tag(at, "img") || dom_has_tag_among(at, unmodelled_tags)) {
            report_element(world, dom_has_tag(at, "img") ? CSS_COSMETIC : CSS_UNMODELLED,
                           dom_tag(at), "");
        }
        if (dom_attribute_name(at, 0)) {
            later = ll_reserve(later, &capacity, count + 1, sizeof(dom_node *));
            later[count++] = dom_retain(at);
        }
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; dom_attribute_name(later[i], j); j++) {
            char *name = ll_strdup(dom_attribute_name(later[i], j));
            outcome_admit_attribute(world, later[i], name);
            free(name);
        }
        dom_release(later[i]);
    }
    free(later);
}
