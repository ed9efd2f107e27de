// The window's size, scrolling and media queries, whose events fire at the start of a frame.
#include "app/model/dom/media.h"
#include "app/model/script/web/dom/ui_events.h"

typedef struct {
    event_target target;
    char *media;
    bool matched; // at its last event
    bool listed;
} media_list;

enum { MEDIA_EVENT_MATCHES, MEDIA_EVENT_MEDIA };

static dom_media_answer evaluate(const media_list *self) {
    dom_document *document = dom_bindings_of(self->target.object.engine)->document;
    return dom_media_matches(document, self->media, strlen(self->media));
}

static JSValueConst get_matches(scope *s) {
    return bool_value(evaluate(s->data) == MEDIA_YES);
}

// addListener() and removeListener(), which older tutorials use.
static JSValueConst change_listener(scope *s) {
    const char *method = s->magic ? "addEventListener" : "removeEventListener";
    return scope_invoke(s, s->self, method, ARGS(scope_string(s, "change"), s->arguments[0]));
}

static void finalize_media(void *self) {
    free(((media_list *)self)->media);
}

static const bind_member media_members[] = {
    FIELD_GETTER("media", media_list, media),
    GETTER("matches", get_matches),
    METHOD("addListener", change_listener, .required = 1, .magic = true),
    METHOD("removeListener", change_listener, .required = 1, .magic = false),
    EVENT_HANDLER("onchange"),
    {0},
};
static const bind_class media_list_class = {.name = "MediaQueryList",
                                            .parent = &event_target_class,
                                            .size = sizeof(media_list),
                                            .members = media_members,
                                            .finalize = finalize_media};

static const bind_member media_event_members[] = {
    EVENT_FIELD("matches", MEDIA_EVENT_MATCHES, FIELD_BOOL),
    EVENT_FIELD("media", MEDIA_EVENT_MEDIA, FIELD_STRING),
    {0},
};
static const bind_class media_event_class = {.name = "MediaQueryListEvent",
                                             .parent = &event_class,
                                             EVENT_CONSTRUCTOR,
                                             .members = media_event_members};

// A list that has listeners is kept alive for them.
static void listeners_changed(event_target *target, JSAtom type, bool handler) {
    (void)type;
    (void)handler;
    media_list *self = (media_list *)target;
    if (!self->listed) {
        self->listed = true;
        self->matched = evaluate(self) == MEDIA_YES;
        held_add(&dom_bindings_of(target->object.engine)->media_lists, self);
    }
}

static JSValueConst match_media(scope *s) {
    static const event_target_hooks hooks = {.changed = listeners_changed};
    const char *media = idl_string_argument(s, 0);
    media_list *self = class_new(s, &media_list_class);
    if (self) {
        self->media = ll_strdup(media);
        self->target.hooks = &hooks;
    }
    if (self && evaluate(self) == MEDIA_UNMODELLED) {
        throw_unmodelled(s, scope_printf(s, "\"%s\"", media));
    }
    return value_of(self);
}

void window_evaluate_media_queries(scope *s) {
    for (size_t i = 0, count = dom_of(s)->media_lists.count; i < count; i++) {
        media_list *self = dom_of(s)->media_lists.items[i].object;
        if (self->matched == (evaluate(self) == MEDIA_YES)) {
            continue;
        }
        self->matched = !self->matched;
        event *made = event_new(s, &media_event_class, "change", 0);
        event_store(s, made, MEDIA_EVENT_MATCHES, bool_value(self->matched));
        event_store(s, made, MEDIA_EVENT_MEDIA, text_value(s, self->media));
        fire_at_target(s, &self->target, made);
    }
}

void window_run_resize_steps(scope *s) {
    extent size = dom_viewport(dom_of(s)->document);
    if (size.w != dom_of(s)->last_viewport.w || size.h != dom_of(s)->last_viewport.h) {
        dom_of(s)->last_viewport = size;
        fire_at_target(s, web_window(s->engine), event_new(s, &event_class, "resize", 0));
    }
}

void window_run_scroll_steps(scope *s) {
    held_list scrolled = held_take(s, &dom_of(s)->scrolled);
    for (size_t i = 0; i < scrolled.count; i++) {
        ((node_object *)scrolled.items[i].object)->scrolled = false;
    }
    for (size_t i = 0; i < scrolled.count; i++) {
        dom_node *element = ((node_object *)scrolled.items[i].object)->node;
        bool viewport = element == dom_html(dom_of(s)->document);
        fire_plain_event(s, viewport ? dom_of(s)->root->node : element, "scroll",
                         viewport ? EVENT_BUBBLES : 0);
    }
}

typedef enum { WIDTH, HEIGHT, SCROLL_X, SCROLL_Y, PIXEL_RATIO } measure;

static JSValueConst get_measure(scope *s) {
    extent size = dom_viewport(dom_of(s)->document);
    point at = {0, 0};
    if ((s->magic == SCROLL_X || s->magic == SCROLL_Y) && dom_html(dom_of(s)->document)) {
        page_force_layout(dom_of(s)->page);
        at = dom_scroll_position(dom_html(dom_of(s)->document));
    }
    float numbers[] = {size.w, size.h, at.x, at.y, 1};
    return number_value(roundf(numbers[s->magic]));
}

// As in a browser, a script may use these names for variables of its own.
static JSValueConst replace_measure(scope *s) {
    scope_put(s, s->self, s->member->name, scope_argument(s, 0));
    return JS_UNDEFINED;
}

#define MEASURE(name, which) ATTRIBUTE(name, get_measure, replace_measure, .magic = (which))

void window_install(scope *s) {
    static const bind_member members[] = {
        MEASURE("innerWidth", WIDTH),
        MEASURE("innerHeight", HEIGHT),
        MEASURE("scrollX", SCROLL_X),
        MEASURE("scrollY", SCROLL_Y),
        MEASURE("pageXOffset", SCROLL_X),
        MEASURE("pageYOffset", SCROLL_Y),
        MEASURE("devicePixelRatio", PIXEL_RATIO),
        METHOD("scroll", geometry_scroll),
        METHOD("scrollTo", geometry_scroll),
        METHOD("scrollBy", geometry_scroll, .magic = true),
        METHOD("matchMedia", match_media, .required = 1),
        {0},
    };
    dom_of(s)->last_viewport = dom_viewport(dom_of(s)->document);
    extend_window(s, members);
    define_classes(s, CLASSES(&media_list_class, &media_event_class));
}
