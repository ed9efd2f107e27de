// Sizes, rectangles and scrolling. Every read brings layout up to date first, as a browser must.
#include "app/model/script/web/dom/world.h"

typedef struct {
    bind_object object;
    double numbers[4]; // x, y, width, height
} rect_object;

typedef enum { X, Y, WIDTH, HEIGHT, TOP, RIGHT, BOTTOM, LEFT, RECT_FIELDS } rect_field;

static const char *const field_names[RECT_FIELDS] = {"x",   "y",     "width",  "height",
                                                     "top", "right", "bottom", "left"};

static double field_of(const rect_object *self, int field) {
    if (field <= HEIGHT) {
        return self->numbers[field];
    }
    int axis = field == TOP || field == BOTTOM ? Y : X;
    double start = self->numbers[axis];
    double end = start + self->numbers[WIDTH + axis];
    return field == TOP || field == LEFT ? fmin(start, end) : fmax(start, end);
}

static JSValue get_field(const bind_call *call) {
    return JS_NewFloat64(call->js, field_of(call->data, call->magic));
}

static JSValue set_field(const bind_call *call) {
    double *number = &((rect_object *)call->data)->numbers[call->magic];
    return JS_ToFloat64(call->js, number, bind_argument(call, 0)) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue to_json(const bind_call *call) {
    JSValue plain = JS_NewObject(call->js);
    for (int i = 0; i < RECT_FIELDS && !JS_IsException(plain); i++) {
        bind_put(call->js, plain, field_names[i], JS_NewFloat64(call->js, field_of(call->data, i)));
    }
    return plain;
}

static JSValue construct_rect(const bind_call *call) {
    for (int i = 0; i < call->count && i <= HEIGHT; i++) {
        if (JS_ToFloat64(call->js, &((rect_object *)call->data)->numbers[i], call->arguments[i]) <
            0) {
            return JS_EXCEPTION;
        }
    }
    return JS_UNDEFINED;
}

#define RECT_NUMBERS(set)                                                         \
    BIND_ACCESSOR("x", get_field, set, X), BIND_ACCESSOR("y", get_field, set, Y), \
        BIND_ACCESSOR("width", get_field, set, WIDTH),                            \
        BIND_ACCESSOR("height", get_field, set, HEIGHT)

static const bind_member read_only_members[] = {
    RECT_NUMBERS(NULL),
    BIND_ACCESSOR("top", get_field, NULL, TOP),
    BIND_ACCESSOR("right", get_field, NULL, RIGHT),
    BIND_ACCESSOR("bottom", get_field, NULL, BOTTOM),
    BIND_ACCESSOR("left", get_field, NULL, LEFT),
    BIND_METHOD("toJSON", 0, to_json),
    BIND_METHOD("@@" INSPECT_CUSTOM, 0, to_json),
    {0},
};
static const bind_member rect_members[] = {RECT_NUMBERS(set_field), {0}};

static const bind_class read_only_rect_class = {.name = "DOMRectReadOnly",
                                                .size = sizeof(rect_object),
                                                .construct = construct_rect,
                                                .members = read_only_members};
static const bind_class rect_class = {.name = "DOMRect",
                                      .parent = &read_only_rect_class,
                                      .construct = construct_rect,
                                      .members = rect_members};

JSValue geometry_new_rect(world *world, rect area, bool read_only) {
    rect_object *made = bind_new(world->engine, read_only ? &read_only_rect_class : &rect_class);
    if (!made) {
        return JS_EXCEPTION;
    }
    memcpy(made->numbers, (double[]){area.x, area.y, area.w, area.h}, sizeof made->numbers);
    return made->object.value;
}

static dom_node *laid_out(const bind_call *call) {
    if (dom_is_connected(node_of(call))) {
        page_force_layout(world_in(call)->page);
    }
    return node_of(call);
}

static JSValue get_bounding_rect(const bind_call *call) {
    return geometry_new_rect(world_in(call), dom_bounding_rect(laid_out(call)), false);
}

// Plus a rect_field up to HEIGHT.
enum { OFFSET = 0, CLIENT = 4, SCROLL = 8 };

static JSValue get_size(const bind_call *call) {
    dom_sizes sizes = dom_measure(laid_out(call));
    point at = dom_scroll_position(node_of(call));
    rect areas[] = {sizes.offset, sizes.client, {at.x, at.y, sizes.scroll.w, sizes.scroll.h}};
    rect area = areas[call->magic / 4];
    float numbers[] = {area.x, area.y, area.w, area.h};
    return JS_NewInt32(call->js, (int)floorf(clamp(numbers[call->magic % 4], -2e9F, 2e9F) + 0.5F));
}

static JSValue get_offset_parent(const bind_call *call) {
    return wrap(world_in(call), dom_measure(laid_out(call)).offset_parent);
}

static JSValue set_scroll(const bind_call *call) {
    double to = 0;
    if (JS_ToFloat64(call->js, &to, bind_argument(call, 0)) < 0) {
        return JS_EXCEPTION;
    }
    point at = dom_scroll_position(laid_out(call));
    dom_scroll_to(node_of(call),
                  call->magic == SCROLL + X ? (point){(float)to, at.y} : (point){at.x, (float)to});
    return JS_UNDEFINED;
}

// Reads the option that only changes the look.
static bool note_smoothness(const bind_call *call, JSValueConst options) {
    JSValue behavior =
        JS_IsObject(options) ? bind_option(call->js, options, "behavior") : JS_UNDEFINED;
    char *text = JS_IsException(behavior) ? NULL : bind_string(call->js, behavior);
    bool read = text != NULL;
    if (read && strcmp(text, "smooth") == 0) {
        outcome_report(world_of(call->engine), CSS_COSMETIC, "behavior: smooth");
    }
    free(text);
    JS_FreeValue(call->js, behavior);
    return read;
}

JSValue geometry_scroll(const bind_call *call, node_object *element, bool relative) {
    world *world = world_of(call->engine);
    JSValueConst first = bind_argument(call, 0);
    double x = NAN;
    double y = NAN;
    bool read = call->count >= 2 ? JS_ToFloat64(call->js, &x, first) == 0 &&
                                       JS_ToFloat64(call->js, &y, call->arguments[1]) == 0
                                 : note_smoothness(call, first) &&
                                       bind_number_option(call->js, first, "left", &x) &&
                                       bind_number_option(call->js, first, "top", &y);
    dom_node *node = element ? element->node : dom_html(world->document);
    if (read && node) {
        page_force_layout(world->page);
        point at = dom_scroll_position(node);
        point base = relative ? at : (point){0, 0};
        dom_scroll_to(node, (point){isnan(x) ? at.x : base.x + (float)x,
                                    isnan(y) ? at.y : base.y + (float)y});
    }
    return read ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue scroll(const bind_call *call) {
    return geometry_scroll(call, call->data, call->magic);
}

static JSValue scroll_into_view(const bind_call *call) {
    static const char *const blocks[] = {"start", "center", "end", "nearest", NULL};
    enum { START, CENTER, END, NEAREST };
    JSValueConst options = bind_argument(call, 0);
    JSValue given = JS_IsObject(options) ? bind_option(call->js, options, "block") : JS_UNDEFINED;
    int block = JS_IsBool(options) && !JS_ToBool(call->js, options) ? END : START;
    if (!JS_IsUndefined(given)) {
        block = JS_IsException(given) ? -1 : bind_choice(call->js, given, blocks, "block");
    }
    JS_FreeValue(call->js, given);
    if (block < 0 || !note_smoothness(call, options)) {
        return JS_EXCEPTION;
    }
    dom_node *element = laid_out(call);
    for (dom_node *at = dom_parent(element); at && dom_kind_of(at) == DOM_ELEMENT;
         at = dom_parent(at)) {
        rect area = dom_bounding_rect(element);
        rect client = dom_measure(at).client;
        float to_top =
            area.y - (at == dom_html(dom_owner(at)) ? 0 : dom_bounding_rect(at).y + client.y);
        float to_bottom = to_top + area.h - client.h;
        float by = block == NEAREST ? clamp(0, fminf(to_top, to_bottom), fmaxf(to_top, to_bottom))
                                    : to_top + (to_bottom - to_top) * (float)block / 2;
        point position = dom_scroll_position(at);
        dom_scroll_to(at, (point){position.x, position.y + by});
    }
    return JS_UNDEFINED;
}

#define SIZES(family, base, set)                                       \
    BIND_ACCESSOR(family "Left", get_size, set, (base) + X),           \
        BIND_ACCESSOR(family "Top", get_size, set, (base) + Y),        \
        BIND_ACCESSOR(family "Width", get_size, NULL, (base) + WIDTH), \
        BIND_ACCESSOR(family "Height", get_size, NULL, (base) + HEIGHT)

void geometry_install(world *world) {
    static const bind_member members[] = {
        SIZES("offset", OFFSET, NULL),
        SIZES("client", CLIENT, NULL),
        SIZES("scroll", SCROLL, set_scroll),
        BIND_GETTER("offsetParent", get_offset_parent),
        BIND_METHOD("getBoundingClientRect", 0, get_bounding_rect),
        BIND_METHOD("scroll", 0, scroll),
        BIND_METHOD("scrollTo", 0, scroll),
        BIND_METHOD_MAGIC("scrollBy", 0, scroll, true),
        BIND_METHOD("scrollIntoView", 0, scroll_into_view),
        {0},
    };
    world_extend(world, &element_class, members);
    bind_expose(world->engine,
                (const bind_class *const[]){&read_only_rect_class, &rect_class, NULL});
}
