// The classes of UI events.
#include "app/model/script/web/dom/ui_events.h"

event *ui_event_create(world *world, const bind_class *kind, const char *type, unsigned flags) {
    event *made = event_create(world->engine, kind, type, flags);
    const ll_input *arrival = world->input.arrival;
    // So a listener can tell how long the input waited.
    if (made && arrival && kind != &focus_event_class && kind != &input_event_class) {
        made->time_stamp = ll_time_to_ms(arrival->at - arrival->at % LL_US);
    }
    ui_event_set(made, UI_VIEW, bind_value(web_window(world->engine)));
    for (unsigned i = 0; i < 4; i++) { // in the order of MODIFIER_SHIFT and the rest
        ui_event_set(made, UI_SHIFT + i,
                     JS_NewBool(world->js, (world->input.modifiers >> i & 1) != 0));
    }
    return made;
}

void ui_event_set(event *event, unsigned slot, JSValue value) {
    if (event) {
        event_set(event, slot, JS_IsException(value) ? JS_NULL : value);
    }
}

void ui_event_set_number(event *event, unsigned slot, double number) {
    if (event) {
        event_set(event, slot, JS_NewFloat64(engine_js(event->object.engine), number));
    }
}

bool ui_event_fire(world *world, dom_node *target, event *event) {
    node_object *object = event ? wrap_object(world, target) : NULL;
    if (!object) {
        engine_report_exception(world->engine);
        if (event) {
            bind_release(event);
        }
        return false;
    }
    bool proceeds = event_fire(&object->target, event);
    bind_release(object);
    return proceeds && !engine_is_stopping(world->engine);
}

bool ui_event_fire_plain(world *world, dom_node *target, const char *type, unsigned flags) {
    return ui_event_fire(world, target, event_create(world->engine, &event_class, type, flags));
}

typedef enum { FROM_VIEWPORT = 0, FROM_PAGE = 2, FROM_TARGET = 4 } origin; // plus 1 for y

static JSValue get_position(const bind_call *call) {
    const event *self = call->data;
    world *world = world_of(call->engine);
    unsigned vertical = (unsigned)call->magic & 1;
    unsigned slot = MOUSE_CLIENT_X + vertical;
    double position = 0;
    if (self->filled >> slot & 1 && JS_ToFloat64(call->js, &position, self->slots[slot]) < 0) {
        return JS_EXCEPTION;
    }
    const node_object *target = bind_data(call->engine, self->target, &element_class);
    point shift = {0, 0};
    if (call->magic & FROM_TARGET && target) {
        page_force_layout(world->page);
        rect outer = dom_bounding_rect(target->node);
        rect inner = dom_measure(target->node).client;
        shift = (point){-roundf(outer.x + inner.x), -roundf(outer.y + inner.y)};
    } else if (call->magic & FROM_PAGE && dom_html(world->document)) {
        shift = dom_scroll_position(dom_html(world->document));
    }
    return JS_NewFloat64(call->js, position + (vertical ? shift.y : shift.x));
}

#define NUMBER(name, slot) EVENT_FIELD(name, slot, FIELD_NUMBER)
#define MODIFIERS                                                                                  \
    EVENT_FIELD("shiftKey", UI_SHIFT, FIELD_BOOL), EVENT_FIELD("ctrlKey", UI_CONTROL, FIELD_BOOL), \
        EVENT_FIELD("altKey", UI_ALT, FIELD_BOOL), EVENT_FIELD("metaKey", UI_META, FIELD_BOOL)
#define RELATED EVENT_FIELD("relatedTarget", UI_RELATED, FIELD_ANY)
#define POSITION(x, y, from) \
    BIND_ACCESSOR(x, get_position, NULL, from), BIND_ACCESSOR(y, get_position, NULL, (from) + 1)

static const bind_member ui_members[] = {
    EVENT_FIELD("view", UI_VIEW, FIELD_ANY),
    NUMBER("detail", UI_DETAIL),
    NUMBER("which", UI_WHICH),
    {0},
};
static const bind_member mouse_members[] = {
    NUMBER("clientX", MOUSE_CLIENT_X),
    NUMBER("clientY", MOUSE_CLIENT_Y),
    NUMBER("screenX", MOUSE_SCREEN_X),
    NUMBER("screenY", MOUSE_SCREEN_Y),
    NUMBER("movementX", MOUSE_MOVEMENT_X),
    NUMBER("movementY", MOUSE_MOVEMENT_Y),
    NUMBER("button", MOUSE_BUTTON),
    NUMBER("buttons", MOUSE_BUTTONS),
    POSITION("x", "y", FROM_VIEWPORT),
    POSITION("pageX", "pageY", FROM_PAGE),
    POSITION("offsetX", "offsetY", FROM_TARGET),
    MODIFIERS,
    RELATED,
    {0},
};
static const bind_member pointer_members[] = {
    NUMBER("pointerId", POINTER_ID),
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
    NUMBER("deltaMode", WHEEL_MODE),
    {0},
};
static const bind_member keyboard_members[] = {
    EVENT_FIELD("key", KEY_KEY, FIELD_STRING),
    EVENT_FIELD("code", KEY_CODE, FIELD_STRING),
    NUMBER("keyCode", KEY_KEY_CODE),
    NUMBER("charCode", KEY_CHAR_CODE),
    NUMBER("location", KEY_LOCATION),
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

enum { TRANSITION_PROPERTY, TRANSITION_ELAPSED, TRANSITION_PSEUDO };

static const bind_member transition_members[] = {
    EVENT_FIELD("propertyName", TRANSITION_PROPERTY, FIELD_STRING),
    NUMBER("elapsedTime", TRANSITION_ELAPSED),
    EVENT_FIELD("pseudoElement", TRANSITION_PSEUDO, FIELD_STRING),
    {0},
};

#define KIND(title, base, table, missing)                                                \
    {                                                                                    \
        .name = (title), .parent = &(base), .construct = event_construct, .required = 1, \
        .members = (table), .unmodelled = (missing)                                      \
    }

static const bind_class ui_event_class =
    KIND("UIEvent", event_class, ui_members, "initUIEvent pseudoTarget sourceCapabilities");
const bind_class mouse_event_class =
    KIND("MouseEvent", ui_event_class, mouse_members,
         "fromElement getModifierState initMouseEvent layerX layerY toElement");
const bind_class pointer_event_class =
    KIND("PointerEvent", mouse_event_class, pointer_members,
         "altitudeAngle azimuthAngle getCoalescedEvents getPredictedEvents "
         "persistentDeviceId tangentialPressure tiltX tiltY twist");
const bind_class wheel_event_class =
    KIND("WheelEvent", mouse_event_class, wheel_members,
         "DOM_DELTA_LINE DOM_DELTA_PAGE DOM_DELTA_PIXEL momentum wheelDelta "
         "wheelDeltaX wheelDeltaY");
const bind_class keyboard_event_class =
    KIND("KeyboardEvent", ui_event_class, keyboard_members,
         "DOM_KEY_LOCATION_LEFT DOM_KEY_LOCATION_NUMPAD DOM_KEY_LOCATION_RIGHT "
         "DOM_KEY_LOCATION_STANDARD getModifierState initKeyboardEvent");
const bind_class focus_event_class = KIND("FocusEvent", ui_event_class, focus_members, NULL);
const bind_class input_event_class =
    KIND("InputEvent", ui_event_class, input_members, "dataTransfer getTargetRanges");
const bind_class submit_event_class = KIND("SubmitEvent", event_class, submit_members, NULL);

static const bind_class transition_event_class =
    KIND("TransitionEvent", event_class, transition_members, "animation pseudoTarget");

void ui_event_fire_transition(void *context, const dom_transition_event *happened) {
    world *world = context;
    event *made = event_create(world->engine, &transition_event_class, happened->type,
                               EVENT_BUBBLES | EVENT_CANCELABLE);
    ui_event_set(made, TRANSITION_PROPERTY,
                 made ? JS_NewString(world->js, happened->property) : JS_NULL);
    ui_event_set_number(made, TRANSITION_ELAPSED, happened->elapsed);
    ui_event_fire(world, happened->element, made);
}

void ui_events_install(world *world) {
    bind_expose(world->engine,
                (const bind_class *const[]){
                    &ui_event_class, &mouse_event_class, &pointer_event_class, &wheel_event_class,
                    &keyboard_event_class, &focus_event_class, &input_event_class,
                    &submit_event_class, &transition_event_class, NULL});
}
