// The classes of UI events.
#include "app/model/script/web/dom/ui_events.h"

event *new_ui_event(scope *s, const bind_class *kind, const char *type, unsigned flags) {
    event *made = event_new(s, kind, type, flags);
    const input_state *input = &dom_of(s)->input;
    // So a listener can tell how long the input waited.
    if (made && input->arrival && kind != &focus_event_class && kind != &input_event_class) {
        made->time_stamp = ll_time_to_ms(input->arrival->at - input->arrival->at % LL_US);
    }
    event_store(s, made, UI_VIEW, engine_global(s->engine));
    for (unsigned i = 0; i < 4; i++) { // in the order of MODIFIER_SHIFT and the rest
        event_store(s, made, UI_SHIFT + i, bool_value(input->modifiers >> i & 1));
    }
    return made;
}

bool fire_at_target(scope *s, event_target *target, event *event) {
    return !s->failed && event_dispatch(target, event) && !engine_is_stopping(s->engine);
}

bool fire_event(scope *s, dom_node *target, event *event) {
    return fire_at_target(s, (event_target *)wrap_object(s, target), event);
}

bool fire_plain_event(scope *s, dom_node *target, const char *type, unsigned flags) {
    return fire_event(s, target, event_new(s, &event_class, type, flags));
}

static double number_field(scope *s, unsigned slot) {
    JSValueConst value = event_field(s->data, slot);
    return JS_IsUndefined(value) ? 0 : scope_number(s, value);
}

typedef enum { FROM_VIEWPORT = 0, FROM_PAGE = 2, FROM_TARGET = 4 } origin; // plus 1 for y

static JSValueConst get_position(scope *s) {
    const event *self = s->data;
    dom_bindings *dom = dom_of(s);
    unsigned vertical = (unsigned)s->magic & 1;
    double position = number_field(s, MOUSE_CLIENT_X + vertical);
    const node_object *target = bind_data(s->engine, self->target, &element_class);
    point shift = {0, 0};
    if (s->magic & FROM_TARGET && target) {
        page_force_layout(dom->page);
        rect outer = dom_bounding_rect(target->node);
        rect inner = dom_measure(target->node).client;
        shift = (point){-roundf(outer.x + inner.x), -roundf(outer.y + inner.y)};
    } else if (s->magic & FROM_PAGE && dom_html(dom->document)) {
        shift = dom_scroll_position(dom_html(dom->document));
    }
    return number_value(position + (vertical ? shift.y : shift.x));
}

#define NUMBER(name, slot) EVENT_FIELD(name, slot, FIELD_FINITE)
#define INTEGER(name, slot) EVENT_FIELD(name, slot, FIELD_INTEGER)
#define MODIFIERS                                                                                  \
    EVENT_FIELD("shiftKey", UI_SHIFT, FIELD_BOOL), EVENT_FIELD("ctrlKey", UI_CONTROL, FIELD_BOOL), \
        EVENT_FIELD("altKey", UI_ALT, FIELD_BOOL), EVENT_FIELD("metaKey", UI_META, FIELD_BOOL)
#define RELATED EVENT_FIELD("relatedTarget", UI_RELATED, FIELD_ANY)
#define POSITION(x, y, from) \
    GETTER(x, get_position, .magic = (from)), GETTER(y, get_position, .magic = (from) + 1)

static const bind_member ui_members[] = {
    EVENT_FIELD("view", UI_VIEW, FIELD_ANY),
    INTEGER("detail", UI_DETAIL),
    INTEGER("which", UI_WHICH),
    {0},
};
static const bind_member mouse_members[] = {
    NUMBER("clientX", MOUSE_CLIENT_X),
    NUMBER("clientY", MOUSE_CLIENT_Y),
    NUMBER("screenX", MOUSE_SCREEN_X),
    NUMBER("screenY", MOUSE_SCREEN_Y),
    INTEGER("movementX", MOUSE_MOVEMENT_X),
    INTEGER("movementY", MOUSE_MOVEMENT_Y),
    INTEGER("button", MOUSE_BUTTON),
    INTEGER("buttons", MOUSE_BUTTONS),
    POSITION("x", "y", FROM_VIEWPORT),
    POSITION("pageX", "pageY", FROM_PAGE),
    POSITION("offsetX", "offsetY", FROM_TARGET),
    MODIFIERS,
    RELATED,
    {0},
};
static const bind_member pointer_members[] = {
    INTEGER("pointerId", POINTER_ID),
    EVENT_FIELD("pointerType", POINTER_TYPE, FIELD_STRING),
    EVENT_FIELD("isPrimary", POINTER_PRIMARY, FIELD_BOOL),
    NUMBER("width", POINTER_WIDTH),
    NUMBER("height", POINTER_HEIGHT),
    NUMBER("pressure", POINTER_PRESSURE),
    {0},
};
static const bind_member wheel_members[] = {
    NUMBER("deltaX", WHEEL_X),
    NUMBER("deltaY", WHEEL_Y),
    NUMBER("deltaZ", WHEEL_Z),
    INTEGER("deltaMode", WHEEL_MODE),
    {0},
};
static const bind_member keyboard_members[] = {
    EVENT_FIELD("key", KEY_KEY, FIELD_STRING),
    EVENT_FIELD("code", KEY_CODE, FIELD_STRING),
    INTEGER("keyCode", KEY_KEY_CODE),
    INTEGER("charCode", KEY_CHAR_CODE),
    INTEGER("location", KEY_LOCATION),
    EVENT_FIELD("repeat", KEY_REPEAT, FIELD_BOOL),
    EVENT_FIELD("isComposing", KEY_COMPOSING, FIELD_BOOL),
    MODIFIERS,
    {0},
};
static const bind_member focus_members[] = {RELATED, {0}};
static const bind_member input_members[] = {
    EVENT_FIELD("data", EDIT_DATA, FIELD_ANY),
    EVENT_FIELD("inputType", EDIT_TYPE, FIELD_STRING),
    EVENT_FIELD("isComposing", EDIT_COMPOSING, FIELD_BOOL),
    {0},
};
static const bind_member submit_members[] = {EVENT_FIELD("submitter", SUBMIT_SUBMITTER, FIELD_ANY),
                                             {0}};

enum { CSS_EVENT_NAME, CSS_EVENT_ELAPSED, CSS_EVENT_PSEUDO };

static const bind_member transition_members[] = {
    EVENT_FIELD("propertyName", CSS_EVENT_NAME, FIELD_STRING),
    NUMBER("elapsedTime", CSS_EVENT_ELAPSED),
    EVENT_FIELD("pseudoElement", CSS_EVENT_PSEUDO, FIELD_STRING),
    {0},
};

static const bind_member animation_members[] = {
    EVENT_FIELD("animationName", CSS_EVENT_NAME, FIELD_STRING),
    NUMBER("elapsedTime", CSS_EVENT_ELAPSED),
    EVENT_FIELD("pseudoElement", CSS_EVENT_PSEUDO, FIELD_STRING),
    {0},
};

static void check_field(scope *s, unsigned slot, const bind_class *type) {
    JSValueConst value = event_field(s->data, slot);
    if (!is_nullish(value) && !bind_data(s->engine, value, type)) {
        idl_throw(s, "Failed to convert value to '%s'.", type->name);
    }
}

// Adds the rules that Chromium's dictionaries have beyond their members' types.
static JSValueConst construct(scope *s) {
    event_constructor(s);
    event *self = s->data;
    if (s->type == &submit_event_class) {
        check_field(s, SUBMIT_SUBMITTER, &html_element_class);
        return JS_UNDEFINED;
    }
    check_field(s, UI_VIEW, &web_window_class);
    check_field(s, UI_RELATED, &event_target_class);
    if (s->type == &keyboard_event_class) {
        event_store(s, self, UI_WHICH, number_value(number_field(s, KEY_KEY_CODE)));
    } else if (s->type == &input_event_class && !is_nullish(event_field(self, EDIT_DATA))) {
        event_store(s, self, EDIT_DATA, idl_to_string(s, event_field(self, EDIT_DATA)));
    } else if (bind_data(s->engine, s->self, &mouse_event_class)) {
        event_store(s, self, UI_WHICH, number_value(number_field(s, MOUSE_BUTTON) + 1));
        for (unsigned slot = MOUSE_CLIENT_X;
             slot <= MOUSE_SCREEN_Y && s->type != &pointer_event_class; slot++) {
            event_store(s, self, slot, number_value(floor(number_field(s, slot))));
        }
    }
    for (unsigned slot = POINTER_WIDTH; slot <= POINTER_HEIGHT && s->type == &pointer_event_class;
         slot++) {
        if (JS_IsUndefined(event_field(self, slot))) {
            event_store(s, self, slot, number_value(1));
        }
    }
    return JS_UNDEFINED;
}

#define KIND(title, base, table, make) \
    { .name = (title), .parent = &(base), .constructor = (make), .required = 1, .members = (table) }

static const bind_class ui_event_class = KIND("UIEvent", event_class, ui_members, construct);
const bind_class mouse_event_class = KIND("MouseEvent", ui_event_class, mouse_members, construct);
const bind_class pointer_event_class =
    KIND("PointerEvent", mouse_event_class, pointer_members, construct);
const bind_class wheel_event_class =
    KIND("WheelEvent", mouse_event_class, wheel_members, construct);
const bind_class keyboard_event_class =
    KIND("KeyboardEvent", ui_event_class, keyboard_members, construct);
const bind_class focus_event_class = KIND("FocusEvent", ui_event_class, focus_members, construct);
const bind_class input_event_class = KIND("InputEvent", ui_event_class, input_members, construct);
const bind_class submit_event_class = KIND("SubmitEvent", event_class, submit_members, construct);

static const bind_class transition_event_class =
    KIND("TransitionEvent", event_class, transition_members, event_constructor);
static const bind_class animation_event_class =
    KIND("AnimationEvent", event_class, animation_members, event_constructor);

void fire_css_event(void *context, const dom_transition_event *happened) {
    scope *s = context;
    size_t mark = s->held_count;
    const bind_class *kind =
        starts_with(happened->type, "animation") ? &animation_event_class : &transition_event_class;
    event *made = event_new(s, kind, happened->type, EVENT_BUBBLES | EVENT_CANCELABLE);
    event_store(s, made, CSS_EVENT_NAME, scope_string(s, happened->property));
    event_store(s, made, CSS_EVENT_ELAPSED, number_value(happened->elapsed));
    fire_event(s, happened->element, made);
    scope_rewind(s, mark);
}

void ui_events_install(scope *s) {
    define_classes(s, CLASSES(&ui_event_class, &mouse_event_class, &pointer_event_class,
                              &wheel_event_class, &keyboard_event_class, &focus_event_class,
                              &input_event_class, &submit_event_class, &transition_event_class,
                              &animation_event_class));
}
