// Sizes, rectangles and scrolling. Every read brings layout up to date first, as a browser must.
#include "app/model/script/web/dom/bindings.h"

typedef struct {
    bind_object object;
    double numbers[4]; // x, y, width, height
} rect_object;

typedef enum { X, Y, WIDTH, HEIGHT, TOP, RIGHT, BOTTOM, LEFT, RECT_FIELDS } rect_field;

static double field_of(const rect_object *self, int field) {
    if (field <= HEIGHT) {
        return self->numbers[field];
    }
    int axis = field == TOP || field == BOTTOM ? Y : X;
    double start = self->numbers[axis];
    double end = start + self->numbers[WIDTH + axis];
    return field == TOP || field == LEFT ? fmin(start, end) : fmax(start, end);
}

static JSValueConst get_field(scope *s) {
    return number_value(field_of(s->data, s->magic));
}

static JSValueConst set_number(scope *s) {
    ((rect_object *)s->data)->numbers[s->magic] = scope_number(s, scope_argument(s, 0));
    return JS_UNDEFINED;
}

static JSValueConst to_json(scope *s) {
    static const char *const names[RECT_FIELDS] = {"x",   "y",     "width",  "height",
                                                   "top", "right", "bottom", "left"};
    JSValueConst plain = scope_object(s);
    for (int i = 0; i < RECT_FIELDS; i++) {
        scope_put(s, plain, names[i], number_value(field_of(s->data, i)));
    }
    return plain;
}

static JSValueConst construct_rect(scope *s) {
    for (int i = X; i <= HEIGHT; i++) {
        JSValueConst given = scope_argument(s, i);
        ((rect_object *)s->data)->numbers[i] = JS_IsUndefined(given) ? 0 : scope_number(s, given);
    }
    return JS_UNDEFINED;
}

#define RECT_FIELD(name, field, set) ATTRIBUTE(name, get_field, set, .magic = (field))
#define RECT_NUMBERS(set)                                                              \
    RECT_FIELD("x", X, set), RECT_FIELD("y", Y, set), RECT_FIELD("width", WIDTH, set), \
        RECT_FIELD("height", HEIGHT, set)

static const bind_member read_only_members[] = {
    RECT_NUMBERS(NULL),
    RECT_FIELD("top", TOP, NULL),
    RECT_FIELD("right", RIGHT, NULL),
    RECT_FIELD("bottom", BOTTOM, NULL),
    RECT_FIELD("left", LEFT, NULL),
    METHOD("toJSON", to_json),
    SHOW(to_json),
    {0},
};
static const bind_member rect_members[] = {RECT_NUMBERS(set_number), {0}};

static const bind_class read_only_rect_class = {.name = "DOMRectReadOnly",
                                                .size = sizeof(rect_object),
                                                .constructor = construct_rect,
                                                .members = read_only_members};
static const bind_class rect_class = {.name = "DOMRect",
                                      .parent = &read_only_rect_class,
                                      .constructor = construct_rect,
                                      .members = rect_members};

JSValueConst geometry_new_rect(scope *s, rect area, bool read_only) {
    rect_object *made = class_new(s, read_only ? &read_only_rect_class : &rect_class);
    if (made) {
        memcpy(made->numbers, (double[]){area.x, area.y, area.w, area.h}, sizeof made->numbers);
    }
    return value_of(made);
}

static dom_node *laid_out(const scope *s) {
    if (dom_is_connected(node_of(s))) {
        page_force_layout(dom_of(s)->page);
        engine_count(s->engine, COST_MEASUREMENT, 1);
    }
    return node_of(s);
}

static JSValueConst get_bounding_rect(scope *s) {
    return geometry_new_rect(s, dom_bounding_rect(laid_out(s)), false);
}

// An array, where a browser has a DOMRectList.
static JSValueConst get_client_rects(scope *s) {
    JSValueConst whole = get_bounding_rect(s);
    return scope_array(s, dom_has_box(node_of(s)), &whole);
}

// Plus a rect_field up to HEIGHT.
enum { OFFSET = 0, CLIENT = 4, SCROLL = 8 };

static JSValueConst get_size(scope *s) {
    dom_sizes sizes = dom_measure(laid_out(s));
    point at = dom_scroll_position(node_of(s));
    rect areas[] = {sizes.offset, sizes.client, {at.x, at.y, sizes.scroll.w, sizes.scroll.h}};
    rect area = areas[s->magic / 4];
    float numbers[] = {area.x, area.y, area.w, area.h};
    return number_value((int)floorf(clamp(numbers[s->magic % 4], -2e9F, 2e9F) + 0.5F));
}

static JSValueConst get_offset_parent(scope *s) {
    return wrap(s, dom_measure(laid_out(s)).offset_parent);
}

static JSValueConst set_scroll(scope *s) {
    float to = (float)scope_number(s, scope_argument(s, 0));
    point at = dom_scroll_position(laid_out(s));
    if (!s->failed) {
        dom_scroll_to(node_of(s), s->magic == SCROLL + X ? (point){to, at.y} : (point){at.x, to});
    }
    return JS_UNDEFINED;
}

static void note_smooth_scrolling(scope *s, JSValueConst options) {
    if (strcmp(idl_string_option(s, options, "behavior", ""), "smooth") == 0) {
        report_outcome(dom_of(s), CSS_COSMETIC, "behavior: smooth");
    }
}

JSValueConst geometry_scroll(scope *s) {
    JSValueConst first = scope_argument(s, 0);
    bool has_options = s->count < 2;
    if (has_options) {
        note_smooth_scrolling(s, first);
    }
    double x = has_options ? idl_number_option(s, first, "left", NAN) : scope_number(s, first);
    double y =
        has_options ? idl_number_option(s, first, "top", NAN) : scope_number(s, s->arguments[1]);
    dom_bindings *dom = dom_of(s);
    dom_node *node = s->type == &element_class ? node_of(s) : dom_html(dom->document);
    if (node && !s->failed) {
        page_force_layout(dom->page);
        point at = dom_scroll_position(node);
        point base = s->magic ? at : (point){0, 0};
        dom_scroll_to(node, (point){isnan(x) ? at.x : base.x + (float)x,
                                    isnan(y) ? at.y : base.y + (float)y});
    }
    return JS_UNDEFINED;
}

static JSValueConst scroll_into_view(scope *s) {
    static const char *const blocks[] = {"start", "center", "end", "nearest", NULL};
    enum { START, CENTER, END, NEAREST };
    JSValueConst options = scope_argument(s, 0);
    int block = is_nullish(options) || scope_truth(s, options) ? START : END;
    if (JS_IsObject(options)) {
        note_smooth_scrolling(s, options);
        JSValueConst given = scope_get(s, options, "block");
        block =
            JS_IsUndefined(given) ? START : idl_choice(s, given, blocks, "ScrollLogicalPosition");
    }
    dom_node *element = laid_out(s);
    for (dom_node *at = dom_parent(element); at && dom_kind_of(at) == DOM_ELEMENT && !s->failed;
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

#define SIZES(family, base, set)                                     \
    ATTRIBUTE(family "Left", get_size, set, .magic = (base) + X),    \
        ATTRIBUTE(family "Top", get_size, set, .magic = (base) + Y), \
        GETTER(family "Width", get_size, .magic = (base) + WIDTH),   \
        GETTER(family "Height", get_size, .magic = (base) + HEIGHT)

void geometry_install(scope *s) {
    static const bind_member elements[] = {
        SIZES("client", CLIENT, NULL),
        SIZES("scroll", SCROLL, set_scroll),
        METHOD("getBoundingClientRect", get_bounding_rect),
        METHOD("getClientRects", get_client_rects),
        METHOD("scroll", geometry_scroll),
        METHOD("scrollTo", geometry_scroll),
        METHOD_AS("scrollBy", geometry_scroll, true),
        METHOD("scrollIntoView", scroll_into_view),
        {0},
    };
    static const bind_member html_elements[] = {
        SIZES("offset", OFFSET, NULL), GETTER("offsetParent", get_offset_parent), {0}};
    extend_class(s, &element_class, elements);
    extend_class(s, &html_element_class, html_elements);
    define_classes(s, CLASSES(&read_only_rect_class, &rect_class));
}
