#include "app/model/page/demo.h"

#include <stdlib.h>

#include "app/model/dom/document.h"
#include "app/model/dom/style.h"
#include "loop/memory.h"

// What the callbacks cost on the virtual clock.
#define ANIMATE_COST (200 * LL_US)
#define TIMER_COST (100 * LL_US)
#define HANDLER_COST (300 * LL_US)

#define TIMER_DELAY (16 * LL_MS)
#define ROUND_TRIP (2 * LL_SECOND)

enum { FRAME_LANE, TIMER_LANE, COMPOSITOR_LANE, LANE_COUNT };

static const float BOX = 40, TRACK = 44, LABEL = 23, CONTROL = 44, BUTTON = 156, HANDLE = 76,
                   GAP = 12;

typedef struct demo demo;

typedef struct {
    ll_job job;
    demo *demo;
} callback;

struct demo {
    ll_loop *loop;
    dom_document *document;
    struct {
        dom_node *label, *track, *box;
    } lanes[LANE_COUNT];
    dom_node *button, *field, *handle;
    callback animate, move_box;
    extent laid_out_for;
    unsigned long clicks;
    dom_node *pressed;
    point grip;  // where the drag began, less the offset that the handle had then
    point moved; // the handle, from its place
};

// All three boxes follow this one path, so any difference between them is the loop's doing.
static float box_shift(ll_time time, extent viewport) {
    float phase = (float)(time % ROUND_TRIP) / (float)ROUND_TRIP;
    return (viewport.w - TRACK) * (1 - fabsf(2 * phase - 1));
}

static const struct {
    const char *label;
    const char *css;
    page_tracer tracer;
} lanes[LANE_COUNT] = {
    {"requestAnimationFrame", "background: var(--rendering)", {"frame-box", HUE_RENDERING, NULL}},
    {"setTimeout(…, 16)", "background: var(--task)", {"timer-box", HUE_TASK, NULL}},
    {"CSS transform, on the compositor",
     "background: var(--good)",
     {"css-box", HUE_GOOD, box_shift}},
};

static void move_box(demo *demo, size_t lane, ll_time time) {
    point shift = {box_shift(time, dom_viewport(demo->document)), 0};
    dom_style_set_translate(demo->lanes[lane].box, shift);
}

static void on_frame(ll_loop *loop, ll_job *job) {
    move_box(((callback *)job)->demo, FRAME_LANE, ll_frame_time(loop));
    ll_request_animation_frame(loop, job);
    ll_loop_charge(loop, ANIMATE_COST);
}

static void on_timer(ll_loop *loop, ll_job *job) {
    move_box(((callback *)job)->demo, TIMER_LANE, ll_loop_now(loop));
    ll_loop_charge(loop, TIMER_COST);
    ll_set_timeout(loop, job, TIMER_DELAY);
}

static void place(dom_node *element, rect area) {
    dom_style_set_px(element, CSS_LEFT, area.x);
    dom_style_set_px(element, CSS_TOP, area.y);
    dom_style_set_px(element, CSS_WIDTH, area.w);
    dom_style_set_px(element, CSS_HEIGHT, area.h);
}

static rect handle_home(extent viewport) {
    float height = floorf(clamp(viewport.h / 6, 26, CONTROL));
    return (rect){viewport.w - HANDLE, viewport.h - height, HANDLE, height};
}

static void drag_handle(demo *demo, point by) {
    extent viewport = dom_viewport(demo->document);
    rect home = handle_home(viewport);
    demo->moved = (point){clamp(by.x, -home.x, 0), clamp(by.y, -home.y, 0)};
    dom_style_set_translate(demo->handle, demo->moved);
}

static void arrange(demo *demo) {
    extent viewport = demo->laid_out_for = dom_viewport(demo->document);
    rect area = {0, 0, viewport.w, viewport.h};
    rect controls = rect_cut_bottom(&area, handle_home(viewport).h);
    float pitch = floorf(area.h / LANE_COUNT);
    float track = floorf(clamp((pitch - LABEL) * 0.8F, 8, TRACK));
    for (size_t i = 0; i < LANE_COUNT; i++) {
        rect lane = rect_cut_top(&area, pitch);
        place(demo->lanes[i].label, rect_cut_top(&lane, LABEL));
        place(demo->lanes[i].track, rect_cut_top(&lane, track));
        place(demo->lanes[i].box, (rect){2, lane.y - track + 2, BOX, track - 4});
    }
    place(demo->button, rect_cut_left(&controls, BUTTON));
    rect_cut_right(&controls, HANDLE);
    place(demo->field, rect_inset(controls, GAP, 0));
    place(demo->handle, handle_home(viewport));
    dom_style_set_px(demo->handle, CSS_LINE_HEIGHT, controls.h);
    drag_handle(demo, demo->moved);
}

static void show_clicks(demo *demo) {
    char text[48];
    snprintf(text, sizeof text, "Clicked %lu time%s", demo->clicks, demo->clicks == 1 ? "" : "s");
    dom_set_text(demo->button, demo->clicks ? text : "Click me");
}

static dom_node *add(demo *demo, const char *tag, const char *id, const char *css) {
    dom_node *element = dom_add(dom_body(demo->document), tag, id, css);
    dom_style_add(element, "position: absolute; box-sizing: border-box; font-size: 15px");
    return element;
}

static void build(demo *demo) {
    for (size_t i = 0; i < LANE_COUNT; i++) {
        demo->lanes[i].label = add(demo, "div", NULL, "white-space: nowrap");
        dom_set_text(demo->lanes[i].label, lanes[i].label);
        demo->lanes[i].track =
            add(demo, "div", NULL, "background: var(--well); border-radius: 6px");
        demo->lanes[i].box = add(demo, "div", lanes[i].tracer.id, "border-radius: 7px");
        dom_style_add(demo->lanes[i].box, lanes[i].css);
    }
    demo->button =
        add(demo, "button", "button", "padding: 0; font-weight: bold; border-radius: 8px");
    demo->field = add(demo, "input", "field", "padding: 0 12px; border-radius: 8px");
    dom_set_attribute(demo->field, "placeholder", "Type here");
    demo->handle = add(demo, "div", "handle",
                       "background: var(--input); color: var(--on-fill); border-radius: 8px;"
                       "font-weight: bold; text-align: center");
    dom_set_text(demo->handle, "Drag");
    show_clicks(demo);
}

static void *start(page *page, const void *config) {
    (void)config;
    demo *demo = ll_alloc(1, sizeof *demo);
    demo->loop = page_loop(page);
    demo->document = page_document(page);
    build(demo);
    arrange(demo);
    for (size_t i = 0; i < LANE_COUNT; i++) {
        page_add_tracer(page, &lanes[i].tracer);
    }
    demo->animate = (callback){{.run = on_frame, .name = "animate"}, demo};
    demo->move_box = (callback){{.run = on_timer, .name = "moveBox"}, demo};
    ll_request_animation_frame(demo->loop, &demo->animate.job);
    ll_set_timeout(demo->loop, &demo->move_box.job, TIMER_DELAY);
    return demo;
}

static void on_button(demo *demo, const page_input *input, dom_node *target) {
    if (input->parts & INPUT_PRESS) {
        demo->pressed = target;
        demo->grip = (point){input->at.x - demo->moved.x, input->at.y - demo->moved.y};
        dom_set_focus(demo->document, target == demo->field ? target : NULL);
        dom_set_pressed(demo->document, target);
    }
    if (input->parts & INPUT_RELEASE) {
        if (target == demo->button && demo->pressed == target) {
            demo->clicks++;
            show_clicks(demo);
        }
        demo->pressed = NULL;
        dom_set_pressed(demo->document, NULL);
    }
}

static void on_input(void *self, const page_input *input, dom_node *target) {
    demo *demo = self;
    if (input->kind == INPUT_BUTTON) {
        on_button(demo, input, target);
    } else if (input->kind == INPUT_MOVE && demo->pressed == demo->handle) {
        drag_handle(demo, (point){input->at.x - demo->grip.x, input->at.y - demo->grip.y});
    } else if (input->kind == INPUT_KEY && input->parts & INPUT_PRESS) {
        dom_type_key(demo->field, input->key);
    }
    ll_loop_charge(demo->loop, HANDLER_COST);
}

static bool on_render(void *self, ll_render_step step) {
    demo *demo = self;
    extent viewport = dom_viewport(demo->document);
    if (step == LL_STEP_RESIZE &&
        (viewport.w != demo->laid_out_for.w || viewport.h != demo->laid_out_for.h)) {
        arrange(demo);
    }
    return false;
}

const page_content demo_content = {.policy = &ll_browser_policy,
                                   .start = start,
                                   .input = on_input,
                                   .render = on_render,
                                   .destroy = free};
