// Focus, and what a click does after its listeners have run: HTML's activation behaviour.
#include "app/model/script/web/dom/activation.h"

dom_node *activation_nearest(dom_node *node, const char *tags) {
    while (node && !dom_has_tag_among(node, tags)) {
        node = dom_parent(node);
    }
    return node;
}

// ---- Focus

void activation_forget_edit(world *world) {
    free(world->input.value_at_focus);
    world->input.value_at_focus = NULL;
}

void activation_commit_edit(world *world) {
    dom_node *field = dom_focused(world->document);
    const char *before = world->input.value_at_focus;
    bool changed = field && before && strcmp(before, dom_value(field)) != 0;
    activation_forget_edit(world);
    if (changed) {
        ui_event_fire_plain(world, field, "change", EVENT_BUBBLES);
    }
}

static void fire_focus(world *world, dom_node *target, const char *type, unsigned flags,
                       dom_node *related) {
    event *made = ui_event_create(world, &focus_event_class, type, flags | EVENT_COMPOSED);
    ui_event_set(made, UI_RELATED, made ? wrap(world, related) : JS_NULL);
    ui_event_fire(world, target, made);
}

// A listener may move the focus itself, and then has the last word.
static void move_focus(world *world, dom_node *from, dom_node *to) {
    dom_document *document = world->document;
    activation_commit_edit(world);
    if (dom_focused(document) != from) {
        return;
    }
    dom_set_focus(document, NULL);
    if (from) {
        fire_focus(world, from, "blur", 0, to);
        fire_focus(world, from, "focusout", EVENT_BUBBLES, to);
    }
    if (to && !dom_focused(document) && dom_is_focusable(to)) {
        dom_set_focus(document, to);
        fire_focus(world, to, "focus", 0, from);
        if (dom_focused(document) == to) {
            fire_focus(world, to, "focusin", EVENT_BUBBLES, from);
        }
    }
}

void activation_focus(world *world, dom_node *element) {
    dom_node *from = NULL;
    dom_node *to = NULL;
    input_hold(&from, dom_focused(world->document));
    input_hold(&to, element);
    if (from != to) {
        move_focus(world, from, to);
    }
    dom_release(from);
    dom_release(to);
}

// ---- Forms

dom_node *activation_check(dom_node *element, bool checked) {
    const char *name =
        checked && dom_input_is(element, "radio") ? dom_attribute(element, "name") : NULL;
    dom_node *form = activation_nearest(element, "form");
    dom_node *root = name ? (form ? form : dom_root(dom_owner(element))) : NULL;
    dom_node *cleared = NULL;
    for (dom_node *at = root; at; at = dom_following(at, root)) {
        const char *other = dom_input_is(at, "radio") ? dom_attribute(at, "name") : NULL;
        if (at != element && other && strcmp(name, other) == 0 && dom_is_checked(at)) {
            dom_set_checked(cleared = at, false);
        }
    }
    dom_set_checked(element, checked);
    return cleared;
}

void activation_submit(world *world, dom_node *form, dom_node *submitter) {
    if (!form || !dom_is_connected(form)) {
        return;
    }
    event *made = event_create(world->engine, &submit_event_class, "submit",
                               EVENT_BUBBLES | EVENT_CANCELABLE);
    ui_event_set(made, SUBMIT_SUBMITTER, made ? wrap(world, submitter) : JS_NULL);
    if (ui_event_fire(world, form, made)) {
        engine_note(world->engine,
                    "a browser would now submit the form and leave the page; looplab stays");
    }
}

static bool submits(dom_node *element) {
    const char *type = dom_attribute(element, "type");
    return dom_has_tag(element, "button") ? !type || strcmp(type, "submit") == 0
                                          : dom_input_is(element, "submit");
}

void activation_submit_from(world *world, dom_node *field) {
    dom_node *form = activation_nearest(field, "form");
    size_t fields = 0;
    for (dom_node *at = form; at; at = dom_following(at, form)) {
        if (submits(at)) {
            activation_click(world, at, CLICK_BY_KEY);
            return;
        }
        fields += dom_has_tag(at, "input") && dom_is_text_field(at);
    }
    activation_submit(world, fields == 1 ? form : NULL, NULL);
}

// ---- Clicks

static dom_node *labelled_by(dom_node *label) {
    const char *id = dom_attribute(label, "for");
    dom_node *control = id ? dom_find_id(dom_owner(label), id) : label;
    while (!id && control && !dom_has_tag_among(control, "button input textarea")) {
        control = dom_following(control, label);
    }
    return control;
}

static void follow_click(world *world, dom_node *actor, click_source source) {
    if (submits(actor)) {
        activation_submit(world, activation_nearest(actor, "form"), actor);
    } else if (dom_has_tag(actor, "label")) {
        dom_node *control = NULL;
        input_hold(&control, labelled_by(actor));
        page_force_layout(world->page);
        if (control && dom_is_focusable(control)) {
            activation_focus(world, control);
        }
        if (control && dom_has_tag_among(control, "button input textarea")) {
            activation_click(world, control, source);
        }
        dom_release(control);
    } else if (dom_has_tag(actor, "a") && dom_attribute(actor, "href") &&
               dom_attribute(actor, "href")[0] != '#') {
        engine_note(world->engine, "a browser would now follow the link; looplab stays");
    }
}

static event *create_click(world *world, click_source source) {
    event *made = source == CLICK_BY_POINTER
                      ? pointer_create_click(world)
                      : ui_event_create(world, &pointer_event_class, "click", UI_ORDINARY);
    if (made && source != CLICK_BY_POINTER) {
        made->trusted = source == CLICK_BY_KEY;
        ui_event_set_number(made, POINTER_ID, -1);
        ui_event_set_number(made, UI_WHICH, 1);
    }
    return made;
}

// A box is ticked before the listeners run, and unticked again if they cancel.
static void click_box(world *world, dom_node *box, event *click) {
    bool was = dom_is_checked(box);
    dom_node *cleared = NULL;
    input_hold(&cleared, activation_check(box, !was || dom_input_is(box, "radio")));
    bool changed = was != dom_is_checked(box);
    if (!ui_event_fire(world, box, click)) {
        activation_check(cleared ? cleared : box, cleared || was);
    } else if (changed && dom_is_connected(box)) {
        ui_event_fire_plain(world, box, "input", EVENT_BUBBLES | EVENT_COMPOSED);
        ui_event_fire_plain(world, box, "change", EVENT_BUBBLES);
    }
    dom_release(cleared);
}

static dom_node *actor_of(dom_node *target) {
    return activation_nearest(target, "a button input label textarea");
}

// Gives the event up.
static void activate(world *world, dom_node *target, event *click, click_source source) {
    dom_node *actor = NULL;
    input_hold(&actor, actor_of(target));
    bool reaches_actor = actor && click && (actor == target || click->flags & EVENT_BUBBLES);
    if (dom_input_is(target, "checkbox radio")) {
        click_box(world, target, click);
    } else if (ui_event_fire(world, target, click) && reaches_actor && !dom_is_disabled(actor)) {
        follow_click(world, actor, source);
    }
    dom_release(actor);
}

void activation_click(world *world, dom_node *target, click_source source) {
    node_object *object = wrap_object(world, target);
    if (!object) {
        engine_report_exception(world->engine);
        return;
    }
    dom_node *actor = actor_of(target);
    if (!object->clicking && !(actor && dom_is_disabled(actor))) {
        object->clicking = source != CLICK_BY_POINTER || dom_has_tag(target, "label");
        activate(world, target, create_click(world, source), source);
        object->clicking = false;
    }
    bind_release(object);
}

bool activation_dispatch(event_target *target, event *event) {
    engine *engine = target->object.engine;
    JSAtom click = JS_NewAtom(engine_js(engine), "click");
    bool is_click =
        event->type == click && bind_data(engine, event->object.value, &mouse_event_class);
    JS_FreeAtom(engine_js(engine), click);
    if (!is_click) {
        return event_dispatch(target, event);
    }
    bind_value(event);
    activate(world_of(engine), ((node_object *)target)->node, event, CLICK_BY_SCRIPT);
    return !event->canceled;
}
