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
} traits;

static event *create(world *world, const bind_class *kind, const char *type, traits traits) {
    const input_state *input = &world->input;
    bool precise = strncmp(type, "pointer", 7) == 0;
    event *made = ui_event_create(world, kind, type, traits.flags);
    if (!made) {
        return NULL;
    }
    point at = precise ? input->at : (point){floorf(input->at.x), floorf(input->at.y)};
    const double numbers[][2] = {
        {MOUSE_CLIENT_X, at.x},
        {MOUSE_CLIENT_Y, at.y},
        {MOUSE_SCREEN_X, at.x},
        {MOUSE_SCREEN_Y, at.y},
        {MOUSE_MOVEMENT_X, input->movement.x},
        {MOUSE_MOVEMENT_Y, input->movement.y},
        {MOUSE_BUTTON, precise && !traits.changes_button ? -1 : 0},
        {MOUSE_BUTTONS, input->down},
        {UI_WHICH, traits.changes_button || (input->down && !precise)},
        {UI_DETAIL, precise ? 0 : traits.detail},
    };
    for (size_t i = 0; i < LL_COUNT(numbers); i++) {
        ui_event_set_number(made, (unsigned)numbers[i][0], numbers[i][1]);
    }
    ui_event_set(made, UI_RELATED, wrap(world, traits.related));
    if (kind == &pointer_event_class) {
        ui_event_set_number(made, POINTER_ID, 1);
        ui_event_set_number(made, POINTER_WIDTH, 1);
        ui_event_set_number(made, POINTER_HEIGHT, 1);
        ui_event_set_number(made, POINTER_PRESSURE, input->down ? 0.5 : 0);
        ui_event_set(made, POINTER_TYPE, JS_NewString(world->js, "mouse"));
        ui_event_set(made, POINTER_PRIMARY, JS_NewBool(world->js, precise));
    }
    return made;
}

static traits button_traits(const world *world) {
    return (traits){.flags = UI_ORDINARY, .changes_button = true, .detail = world->input.clicks};
}

event *pointer_create_click(world *world) {
    return create(world, &pointer_event_class, "click", button_traits(world));
}

// Each happening comes in two families: "pointer" and then "mouse".
static bool fire(world *world, dom_node *target, bool pointer, const char *happening,
                 traits traits) {
    char type[16];
    snprintf(type, sizeof type, "%s%s", pointer ? "pointer" : "mouse", happening);
    return ui_event_fire(
        world, target,
        create(world, pointer ? &pointer_event_class : &mouse_event_class, type, traits));
}

// A node and its ancestors, retained, up to the first that holds `other`.
typedef struct {
    dom_node *items[DOM_MAX_DEPTH + 1];
    size_t count;
} chain;

static void chain_fill(chain *chain, dom_node *node, const dom_node *other) {
    for (chain->count = 0; node && !dom_contains(node, other); node = dom_parent(node)) {
        chain->items[chain->count++] = dom_retain(node);
    }
}

static void chain_release(chain *chain) {
    while (chain->count > 0) {
        dom_release(chain->items[--chain->count]);
    }
}

static void cross_over(world *world, dom_node *to) {
    dom_node *from = world->input.hovered;
    if (from == to) {
        return;
    }
    world->input.hovered = dom_retain(to);
    dom_set_hovered(world->document, to);
    dom_node *left = from && dom_is_connected(from) ? from : NULL;
    chain leaving;
    chain entering;
    chain_fill(&leaving, left, to);
    chain_fill(&entering, to, from && !left ? dom_body(world->document) : left);
    for (int pointer = 1; pointer >= 0; pointer--) {
        if (left) {
            fire(world, left, pointer, "out", (traits){.flags = UI_ORDINARY, .related = to});
        }
        for (size_t i = 0; i < leaving.count; i++) {
            fire(world, leaving.items[i], pointer, "leave", (traits){.related = to});
        }
        fire(world, to, pointer, "over", (traits){.flags = UI_ORDINARY, .related = left});
        for (size_t i = entering.count; i-- > 0;) {
            fire(world, entering.items[i], pointer, "enter", (traits){.related = left});
        }
    }
    chain_release(&leaving);
    chain_release(&entering);
    dom_release(from);
}

static void move(world *world, dom_node *target, point to, bool announced) {
    input_state *input = &world->input;
    point from = input->has_position ? input->at : to;
    input->at = to;
    input->has_position = true;
    cross_over(world, target);
    if (announced) {
        input->movement = (point){floorf(to.x) - floorf(from.x), floorf(to.y) - floorf(from.y)};
        fire(world, target, true, "move", (traits){.flags = UI_ORDINARY});
        if (!input->mouse_muted) {
            fire(world, target, false, "move", (traits){.flags = UI_ORDINARY});
        }
        input->movement = (point){0, 0};
    }
}

static bool takes_mouse(const world *world, dom_node *target) {
    dom_node *control = activation_nearest(target, "button input textarea");
    return !world->input.mouse_muted && !(control && dom_is_disabled(control));
}

// A click that names its target always stands alone.
static void press(world *world, dom_node *target, bool named) {
    input_state *input = &world->input;
    ll_time now = ll_loop_now(engine_loop(world->engine));
    bool again = !named && input->clicks > 0 && now - input->clicked_when < double_click_time &&
                 hypotf(input->at.x - input->clicked_at.x, input->at.y - input->clicked_at.y) <
                     double_click_reach;
    input->clicks = again ? input->clicks + 1 : 1;
    input->clicked_when = now;
    input->clicked_at = input->at;
    input->down = true;
    input_hold(&input->pressed, target);
    dom_set_pressed(world->document, target);
    input->mouse_muted = !fire(world, target, true, "down", button_traits(world));
    if (takes_mouse(world, target) && fire(world, target, false, "down", button_traits(world))) {
        activation_focus(world, dom_focus_target(target));
    }
}

// The click goes to the nearest element that holds both ends of it.
static void release(world *world, dom_node *target) {
    input_state *input = &world->input;
    input->down = false;
    dom_set_pressed(world->document, NULL);
    fire(world, target, true, "up", button_traits(world));
    if (takes_mouse(world, target)) {
        fire(world, target, false, "up", button_traits(world));
    }
    input->mouse_muted = false;
    dom_node *common = input->pressed && dom_is_connected(input->pressed) ? target : NULL;
    while (common && !dom_contains(common, input->pressed)) {
        common = dom_parent(common);
    }
    input_hold(&input->pressed, common);
    if (common) {
        activation_click(world, common, CLICK_BY_POINTER);
        if (input->clicks == 2 && takes_mouse(world, common)) {
            ui_event_fire(world, common,
                          create(world, &mouse_event_class, "dblclick", button_traits(world)));
        }
    }
    input_hold(&input->pressed, NULL);
    input_hold(&input->captured, NULL);
}

static void turn_wheel(world *world, dom_node *target, float down) {
    event *made = create(world, &wheel_event_class, "wheel", (traits){.flags = UI_ORDINARY});
    ui_event_set_number(made, WHEEL_Y, down);
    if (ui_event_fire(world, target, made)) {
        page_force_layout(world->page);
        dom_scroll_wheel(target, down);
    }
}

static dom_node *receiver(const world *world, dom_node *under) {
    dom_node *captured = world->input.captured;
    return captured && dom_is_connected(captured) ? captured : under;
}

void pointer_deliver(world *world, const page_input *input, dom_node *target) {
    const input_state *state = &world->input;
    dom_node *held = dom_retain(receiver(world, target));
    bool moved = !state->has_position || state->at.x != input->at.x || state->at.y != input->at.y;
    move(world, held, input->at, input->kind == INPUT_MOVE || moved || input->target[0]);
    if (input->kind == INPUT_WHEEL) {
        turn_wheel(world, held, input->wheel);
    }
    if (input->kind == INPUT_BUTTON && input->parts & INPUT_PRESS) {
        press(world, held, input->target[0]);
    }
    if (input->kind == INPUT_BUTTON && input->parts & INPUT_RELEASE) {
        input_hold(&held, receiver(world, held));
        release(world, held);
    }
    dom_release(held);
}
