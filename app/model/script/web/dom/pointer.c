// Real mouse input, as the events that Chromium fires for it, in its order.
#include <stdio.h>

#include "app/model/script/web/dom/activation.h"

static const ll_time double_click_time = 500 * LL_MS;
static const float double_click_reach = 4;

typedef struct {
    unsigned flags;
    bool changes_button; // a press or a release
    int detail;
    dom_node *related;
} mouse_init;

static event *create(scope *s, const bind_class *kind, const char *type, mouse_init init) {
    const input_state *input = &dom_of(s)->input;
    bool precise = starts_with(type, "pointer");
    event *made = new_ui_event(s, kind, type, init.flags);
    point at = precise ? input->at : (point){floorf(input->at.x), floorf(input->at.y)};
    const double numbers[][2] = {
        {MOUSE_CLIENT_X, at.x},
        {MOUSE_CLIENT_Y, at.y},
        {MOUSE_SCREEN_X, at.x},
        {MOUSE_SCREEN_Y, at.y},
        {MOUSE_MOVEMENT_X, input->movement.x},
        {MOUSE_MOVEMENT_Y, input->movement.y},
        {MOUSE_BUTTON, precise && !init.changes_button ? -1 : 0},
        {MOUSE_BUTTONS, input->down},
        {UI_WHICH, init.changes_button || (input->down && !precise)},
        {UI_DETAIL, precise ? 0 : init.detail},
    };
    for (size_t i = 0; i < LL_COUNT(numbers); i++) {
        event_store(s, made, (unsigned)numbers[i][0], number_value(numbers[i][1]));
    }
    event_store(s, made, UI_RELATED, wrap(s, init.related));
    if (kind == &pointer_event_class) {
        event_store(s, made, POINTER_ID, number_value(MOUSE_POINTER_ID));
        event_store(s, made, POINTER_WIDTH, number_value(1));
        event_store(s, made, POINTER_HEIGHT, number_value(1));
        event_store(s, made, POINTER_PRESSURE, number_value(input->down ? 0.5 : 0));
        event_store(s, made, POINTER_TYPE, text_value(s, "mouse"));
        event_store(s, made, POINTER_PRIMARY, bool_value(precise));
    }
    return made;
}

static mouse_init button_init(scope *s) {
    return (mouse_init){
        .flags = UI_ORDINARY, .changes_button = true, .detail = dom_of(s)->input.clicks};
}

event *pointer_create_click(scope *s) {
    return create(s, &pointer_event_class, "click", button_init(s));
}

// Each event is fired twice: as "pointer..." and then as "mouse...".
static bool fire(scope *s, dom_node *target, bool pointer, const char *suffix, mouse_init init) {
    char type[16];
    snprintf(type, sizeof type, "%s%s", pointer ? "pointer" : "mouse", suffix);
    return fire_event(s, target,
                      create(s, pointer ? &pointer_event_class : &mouse_event_class, type, init));
}

// A node and its ancestors, up to the first that contains `other`. The scope keeps them.
static dom_nodes ancestors_below(scope *s, dom_node *node, const dom_node *other) {
    dom_node **items = scope_own(s, ll_alloc(DOM_MAX_DEPTH + 1, sizeof(dom_node *)));
    size_t count = 0;
    for (; node && !dom_contains(node, other); node = dom_parent(node)) {
        wrap(s, node);
        items[count++] = node;
    }
    return (dom_nodes){items, count};
}

static void fire_boundary_events(scope *s, dom_node *to) {
    dom_bindings *dom = dom_of(s);
    dom_node *from = dom->input.hovered;
    if (from == to) {
        return;
    }
    dom_node *left = from && dom_is_connected(from) ? from : NULL;
    wrap(s, left);
    dom_nodes leaving = ancestors_below(s, left, to);
    dom_nodes entering = ancestors_below(s, to, from && !left ? dom_body(dom->document) : left);
    input_hold(&dom->input.hovered, to);
    dom_set_hovered(dom->document, to);
    for (int pointer = 1; pointer >= 0; pointer--) {
        if (left) {
            fire(s, left, pointer, "out", (mouse_init){.flags = UI_ORDINARY, .related = to});
        }
        for (size_t i = 0; i < leaving.count; i++) {
            fire(s, leaving.items[i], pointer, "leave", (mouse_init){.related = to});
        }
        fire(s, to, pointer, "over", (mouse_init){.flags = UI_ORDINARY, .related = left});
        for (size_t i = entering.count; i-- > 0;) {
            fire(s, entering.items[i], pointer, "enter", (mouse_init){.related = left});
        }
    }
}

static void move(scope *s, dom_node *target, point to, bool fires_move) {
    input_state *input = &dom_of(s)->input;
    point from = input->has_position ? input->at : to;
    input->at = to;
    input->has_position = true;
    fire_boundary_events(s, target);
    if (fires_move) {
        input->movement = (point){floorf(to.x) - floorf(from.x), floorf(to.y) - floorf(from.y)};
        fire(s, target, true, "move", (mouse_init){.flags = UI_ORDINARY});
        if (!input->mouse_muted) {
            fire(s, target, false, "move", (mouse_init){.flags = UI_ORDINARY});
        }
        input->movement = (point){0, 0};
    }
}

static bool takes_mouse(scope *s, dom_node *target) {
    dom_node *control = dom_closest(target, "button input select textarea");
    return !dom_of(s)->input.mouse_muted && !(control && dom_is_disabled(control));
}

// A click that names its target always stands alone.
static void press(scope *s, dom_node *target, bool named) {
    input_state *input = &dom_of(s)->input;
    ll_time now = ll_loop_now(engine_loop(s->engine));
    bool again = !named && input->clicks > 0 && now - input->clicked_when < double_click_time &&
                 hypotf(input->at.x - input->clicked_at.x, input->at.y - input->clicked_at.y) <
                     double_click_reach;
    input->clicks = again ? input->clicks + 1 : 1;
    input->clicked_when = now;
    input->clicked_at = input->at;
    input->down = true;
    input_hold(&input->pressed, target);
    dom_set_pressed(dom_of(s)->document, target);
    input->mouse_muted = !fire(s, target, true, "down", button_init(s));
    if (takes_mouse(s, target) && fire(s, target, false, "down", button_init(s))) {
        activation_focus(s, dom_focus_target(target));
    }
}

// The click goes to the nearest element that contains both the press and the release.
static void release(scope *s, dom_node *target) {
    input_state *input = &dom_of(s)->input;
    input->down = false;
    dom_set_pressed(dom_of(s)->document, NULL);
    fire(s, target, true, "up", button_init(s));
    if (takes_mouse(s, target)) {
        fire(s, target, false, "up", button_init(s));
    }
    input->mouse_muted = false;
    dom_node *common = input->pressed && dom_is_connected(input->pressed) ? target : NULL;
    while (common && !dom_contains(common, input->pressed)) {
        common = dom_parent(common);
    }
    input_hold(&input->pressed, common);
    if (common) {
        activation_click(s, common, CLICK_BY_POINTER);
        if (input->clicks == 2 && takes_mouse(s, common)) {
            fire_event(s, common, create(s, &mouse_event_class, "dblclick", button_init(s)));
        }
    }
    input_hold(&input->pressed, NULL);
    input_hold(&input->captured, NULL);
}

static void turn_wheel(scope *s, dom_node *target, float down) {
    event *made = create(s, &wheel_event_class, "wheel", (mouse_init){.flags = UI_ORDINARY});
    event_store(s, made, WHEEL_Y, number_value(down));
    if (fire_event(s, target, made)) {
        page_force_layout(dom_of(s)->page);
        dom_scroll_wheel(target, down);
    }
}

// The scope keeps it.
static dom_node *receiver(scope *s, dom_node *under) {
    dom_node *captured = dom_of(s)->input.captured;
    dom_node *target = captured && dom_is_connected(captured) ? captured : under;
    wrap(s, target);
    return target;
}

void pointer_deliver(scope *s, const page_input *input, dom_node *target) {
    const input_state *state = &dom_of(s)->input;
    target = receiver(s, target);
    bool moved = !state->has_position || state->at.x != input->at.x || state->at.y != input->at.y;
    move(s, target, input->at, input->kind == INPUT_MOVE || moved || input->target[0]);
    if (input->kind == INPUT_WHEEL) {
        turn_wheel(s, target, input->wheel);
    }
    if (input->kind == INPUT_BUTTON && input->parts & INPUT_PRESS) {
        press(s, target, input->target[0]);
    }
    if (input->kind == INPUT_BUTTON && input->parts & INPUT_RELEASE) {
        release(s, receiver(s, target));
    }
}
