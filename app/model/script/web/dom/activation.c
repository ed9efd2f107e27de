// Focus, and what a click does after its listeners have run: HTML's activation behaviour.
#include "app/model/script/web/dom/activation.h"

#include <strings.h>

#include "app/base/word_list.h"

// ---- Focus

void activation_forget_edit(scope *s) {
    free(dom_of(s)->input.value_at_focus);
    dom_of(s)->input.value_at_focus = NULL;
}

void activation_commit_edit(scope *s) {
    dom_node *field = dom_focused(dom_of(s)->document);
    const char *before = dom_of(s)->input.value_at_focus;
    bool changed = field && before && strcmp(before, dom_value(field)) != 0;
    activation_forget_edit(s);
    if (changed) {
        fire_plain_event(s, field, "change", EVENT_BUBBLES);
    }
}

static void fire_focus(scope *s, dom_node *target, const char *type, unsigned flags,
                       dom_node *related) {
    event *made = new_ui_event(s, &focus_event_class, type, flags | EVENT_COMPOSED);
    event_store(s, made, UI_RELATED, wrap(s, related));
    fire_event(s, target, made);
}

// A listener may move the focus itself, and then this stops.
void activation_focus(scope *s, dom_node *to) {
    dom_document *document = dom_of(s)->document;
    dom_node *from = dom_focused(document);
    wrap(s, from);
    wrap(s, to);
    if (s->failed || from == to) {
        return;
    }
    activation_commit_edit(s);
    if (dom_focused(document) != from) {
        return;
    }
    dom_set_focus(document, NULL);
    if (from) {
        fire_focus(s, from, "blur", 0, to);
        fire_focus(s, from, "focusout", EVENT_BUBBLES, to);
    }
    if (to && !dom_focused(document) && dom_is_focusable(to)) {
        dom_set_focus(document, to);
        fire_focus(s, to, "focus", 0, from);
        if (dom_focused(document) == to) {
            fire_focus(s, to, "focusin", EVENT_BUBBLES, from);
        }
    }
}

// ---- Forms

// The scope keeps them.
static dom_nodes controls_of(scope *s, dom_node *form) {
    dom_node *root = dom_root_of(form);
    dom_node **items = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (dom_node *at = root; at; at = dom_following(at, root)) {
        if (dom_has_tag_among(at, "button input select textarea") && dom_form_owner(at) == form) {
            wrap(s, at);
            LL_APPEND(items, count, capacity, at);
        }
    }
    return (dom_nodes){scope_own(s, items), s->failed ? 0 : count};
}

const char *activation_button_type(dom_node *element) {
    static const char *const types[] = {"button", "reset", "submit"};
    const char *type = dom_attribute(element, "type");
    for (size_t i = 0; type && i < LL_COUNT(types) && dom_has_tag_among(element, "button input");
         i++) {
        if (strcasecmp(type, types[i]) == 0) {
            return types[i];
        }
    }
    return dom_has_tag(element, "button") ? "submit" : NULL;
}

static bool is_button_of_type(dom_node *element, const char *type) {
    const char *own = activation_button_type(element);
    return own && strcmp(own, type) == 0;
}

// Of the constraints, only `required` is checked, and not for a radio button.
static bool validate(scope *s, dom_node *form) {
    dom_nodes controls = controls_of(s, form);
    bool valid = true;
    for (size_t i = 0; i < controls.count; i++) {
        dom_node *control = controls.items[i];
        bool required = dom_attribute(control, "required");
        if (dom_is_disabled(control) || dom_attribute(control, "readonly")) {
            continue;
        }
        if (dom_attribute(control, "pattern") || dom_attribute(control, "minlength") ||
            dom_input_is(control, required ? "email number radio url" : "email number url")) {
            engine_note(s->engine, "looplab checks only that a form's required fields are filled");
        }
        bool empty = dom_input_is(control, "checkbox")
                         ? !dom_is_checked(control)
                         : dom_is_text_field(control) && !*dom_value(control);
        if (required && empty) {
            valid = false;
            fire_plain_event(s, control, "invalid", EVENT_CANCELABLE);
        }
    }
    return valid;
}

void activation_submit(scope *s, dom_node *form, dom_node *submitter) {
    node_object *object = wrap_object(s, form);
    if (!object || !dom_is_connected(form) || object->submitting) {
        return;
    }
    object->submitting = true;
    event *made = event_new(s, &submit_event_class, "submit", EVENT_BUBBLES | EVENT_CANCELABLE);
    event_store(s, made, SUBMIT_SUBMITTER, wrap(s, submitter));
    bool unchecked = dom_attribute(form, "novalidate") ||
                     (submitter && dom_attribute(submitter, "formnovalidate"));
    if ((unchecked || validate(s, form)) && fire_event(s, form, made)) {
        engine_note(s->engine,
                    "a browser would now submit the form and leave the page; looplab stays");
    }
    object->submitting = false;
}

void activation_submit_from(scope *s, dom_node *field) {
    dom_node *form = dom_form_owner(field);
    dom_nodes controls = form ? controls_of(s, form) : (dom_nodes){0};
    size_t fields = 0;
    for (size_t i = 0; i < controls.count; i++) {
        if (is_button_of_type(controls.items[i], "submit")) {
            activation_click(s, controls.items[i], CLICK_BY_KEY);
            return;
        }
        fields += dom_has_tag(controls.items[i], "input") && dom_is_text_field(controls.items[i]);
    }
    activation_submit(s, fields == 1 ? form : NULL, NULL);
}

void activation_reset(scope *s, dom_node *form) {
    node_object *object = wrap_object(s, form);
    if (!object || object->resetting) {
        return;
    }
    object->resetting = true;
    if (fire_plain_event(s, form, "reset", EVENT_BUBBLES | EVENT_CANCELABLE)) {
        dom_nodes controls = controls_of(s, form);
        for (size_t i = 0; i < controls.count; i++) {
            dom_reset_control(controls.items[i]);
        }
    }
    object->resetting = false;
}

// ---- Clicks

static bool is_labelable(dom_node *node) {
    return dom_has_tag_among(node, "button input output progress select textarea") &&
           !dom_input_is(node, "hidden");
}

static void click_label(scope *s, dom_node *label, click_source source) {
    const char *id = dom_attribute(label, "for");
    dom_node *control = id ? dom_find_id(dom_owner(label), id) : label;
    while (!id && control && !is_labelable(control)) {
        control = dom_following(control, label);
    }
    if (!wrap_object(s, control) || !is_labelable(control)) {
        return;
    }
    page_force_layout(dom_of(s)->page);
    if (dom_is_focusable(control)) {
        activation_focus(s, control);
    }
    activation_click(s, control, source);
}

static void run_activation_behaviour(scope *s, dom_node *element, click_source source) {
    const char *href = dom_has_tag(element, "a") ? dom_attribute(element, "href") : NULL;
    if (is_button_of_type(element, "submit")) {
        activation_submit(s, dom_form_owner(element), element);
    } else if (is_button_of_type(element, "reset")) {
        activation_reset(s, dom_form_owner(element));
    } else if (dom_has_tag(element, "label")) {
        click_label(s, element, source);
    } else if (dom_has_tag(element, "select") && source == CLICK_BY_POINTER) {
        select_take_next(s, element);
    } else if (href && href[0] != '#') {
        engine_note(s->engine, "a browser would now follow the link; looplab stays");
    }
}

// A box is ticked before the listeners run, and unticked again if they cancel.
static void click_box(scope *s, dom_node *box, dom_node *target, event *click) {
    bool was = dom_is_checked(box);
    node_object *cleared = wrap_object(s, dom_set_checked(box, !was || dom_input_is(box, "radio")));
    bool changed = was != dom_is_checked(box);
    if (!fire_event(s, target, click)) {
        dom_set_checked(cleared ? cleared->node : box, cleared || was);
    } else if (changed && dom_is_connected(box)) {
        fire_plain_event(s, box, "input", EVENT_BUBBLES | EVENT_COMPOSED);
        fire_plain_event(s, box, "change", EVENT_BUBBLES);
    }
}

// The DOM standard's activation target, or NULL.
static dom_node *activation_target(dom_node *target, bool bubbles) {
    enum { CONTROL, LINK };
    static const char *const tags[] = {"button input label select textarea", "a"};
    for (dom_node *at = target; at; at = bubbles ? dom_parent(at) : NULL) {
        size_t kind = word_list_find_row(tags, LL_COUNT(tags), sizeof *tags, dom_tag(at));
        if (kind == CONTROL || (kind == LINK && dom_attribute(at, "href"))) {
            return at;
        }
    }
    return NULL;
}

static void dispatch_click(scope *s, dom_node *target, event *click, click_source source) {
    dom_node *element = activation_target(target, click && click->flags & EVENT_BUBBLES);
    wrap(s, element);
    if (element && dom_input_is(element, "checkbox radio") && !s->failed) {
        click_box(s, element, target, click);
    } else if (fire_event(s, target, click) && element && !dom_is_disabled(element)) {
        run_activation_behaviour(s, element, source);
    }
}

static event *create_click(scope *s, click_source source) {
    if (source == CLICK_BY_POINTER) {
        return pointer_create_click(s);
    }
    event *made = new_ui_event(s, &pointer_event_class, "click", UI_ORDINARY);
    if (made) {
        made->trusted = source == CLICK_BY_KEY;
    }
    event_store(s, made, POINTER_ID, number_value(-1));
    event_store(s, made, UI_WHICH, number_value(1));
    return made;
}

void activation_click(scope *s, dom_node *target, click_source source) {
    node_object *object = wrap_object(s, target);
    // A disabled control also swallows a person's click on what it contains.
    dom_node *control = activation_target(target, source == CLICK_BY_POINTER);
    if (object && !object->clicking && !(control && dom_is_disabled(control))) {
        object->clicking = source != CLICK_BY_POINTER || dom_has_tag(target, "label");
        dispatch_click(s, target, create_click(s, source), source);
        object->clicking = false;
    }
}

bool activation_dispatch(event_target *target, event *event) {
    scope s;
    scope_begin(&s, target->object.engine);
    if (bind_data(s.engine, value_of(event), &mouse_event_class) &&
        scope_is_string(&s, scope_hold(&s, JS_AtomToString(s.js, event->type)), "click")) {
        dispatch_click(&s, ((node_object *)target)->node, event, CLICK_BY_SCRIPT);
    } else {
        event_dispatch(target, event);
    }
    scope_end(&s);
    return !event->canceled;
}
