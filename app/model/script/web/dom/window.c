// The window's size, scrolling and media queries, whose changes are told at the start of a frame.
#include "app/model/dom/media.h"
#include "app/model/script/web/dom/ui_events.h"

typedef struct {
    event_target target;
    char *media;
    bool announced; // what listeners were last told
    bool listed;
} media_list;

enum { MEDIA_EVENT_MATCHES, MEDIA_EVENT_MEDIA };

static dom_media_answer answer(const media_list *self) {
    return dom_media_matches(world_of(self->target.object.engine)->document, self->media,
                             strlen(self->media));
}

static JSValue get_matches(const bind_call *call) {
    return JS_NewBool(call->js, answer(call->data) == MEDIA_YES);
}

// addListener() and removeListener(), which older tutorials use.
static JSValue change_listener(const bind_call *call) {
    JSValue method = JS_GetPropertyStr(call->js, call->self,
                                       call->magic ? "addEventListener" : "removeEventListener");
    JSValue arguments[] = {JS_NewString(call->js, "change"), call->arguments[0]};
    JSValue result = JS_IsException(method)
                         ? method
                         : engine_try(call->engine, method, call->self, 2, arguments);
    JS_FreeValue(call->js, arguments[0]);
    JS_FreeValue(call->js, method);
    return result;
}

static void finalize_media(void *self) {
    free(((media_list *)self)->media);
}

static const bind_member media_members[] = {
    BIND_FIELD("media", media_list, media),
    BIND_GETTER("matches", get_matches),
    BIND_METHOD_MAGIC("addListener", 1, change_listener, true),
    BIND_METHOD_MAGIC("removeListener", 1, change_listener, false),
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
                                             .construct = event_construct,
                                             .required = 1,
                                             .members = media_event_members};

// A list that has listeners is kept alive for them.
static void listeners_changed(event_target *target, JSAtom type, bool handler) {
    (void)type;
    (void)handler;
    media_list *self = (media_list *)target;
    if (!self->listed) {
        self->listed = true;
        self->announced = answer(self) == MEDIA_YES;
        held_add(&world_of(target->object.engine)->media_lists, self);
    }
}

static JSValue match_media(const bind_call *call) {
    static const event_target_hooks hooks = {.changed = listeners_changed};
    char *media = string_argument(call, 0);
    media_list *self = media ? bind_new(call->engine, &media_list_class) : NULL;
    if (!self) {
        free(media);
        return JS_EXCEPTION;
    }
    self->media = media;
    self->target.hooks = &hooks;
    if (answer(self) == MEDIA_UNMODELLED) {
        outcome_report(world_of(call->engine), CSS_UNMODELLED, media);
        bind_release(self);
        return outcome_of(world_of(call->engine), DOM_OK);
    }
    return self->target.object.value;
}

void window_announce_media(world *world) {
    for (size_t i = 0, count = world->media_lists.count; i < count; i++) {
        media_list *self = world->media_lists.items[i].object;
        if (self->announced == (answer(self) == MEDIA_YES)) {
            continue;
        }
        self->announced = !self->announced;
        event *made = event_create(world->engine, &media_event_class, "change", 0);
        ui_event_set(made, MEDIA_EVENT_MATCHES, JS_NewBool(world->js, self->announced));
        ui_event_set(made, MEDIA_EVENT_MEDIA,
                     made ? JS_NewString(world->js, self->media) : JS_NULL);
        event_fire(&self->target, made);
    }
}

void window_announce_size(world *world) {
    extent size = dom_viewport(world->document);
    if (size.w != world->announced_viewport.w || size.h != world->announced_viewport.h) {
        world->announced_viewport = size;
        event_fire(web_window(world->engine),
                   event_create(world->engine, &event_class, "resize", 0));
    }
}

void window_announce_scrolling(world *world) {
    held_list scrolled = held_take(&world->scrolled);
    for (size_t i = 0; i < scrolled.count; i++) {
        ((node_object *)scrolled.items[i].object)->scrolled = false;
    }
    for (size_t i = 0; i < scrolled.count; i++) {
        dom_node *element = ((node_object *)scrolled.items[i].object)->node;
        bool viewport = element == dom_html(world->document);
        ui_event_fire_plain(world, viewport ? world->root->node : element, "scroll",
                            viewport ? EVENT_BUBBLES : 0);
    }
    held_clear(world->js, &scrolled);
}

typedef enum { WIDTH, HEIGHT, SCROLL_X, SCROLL_Y, PIXEL_RATIO } measure;

static JSValue get_measure(const bind_call *call) {
    world *world = world_of(call->engine);
    extent size = dom_viewport(world->document);
    point at = {0, 0};
    if ((call->magic == SCROLL_X || call->magic == SCROLL_Y) && dom_html(world->document)) {
        page_force_layout(world->page);
        at = dom_scroll_position(dom_html(world->document));
    }
    float numbers[] = {size.w, size.h, at.x, at.y, 1};
    return JS_NewInt32(call->js, (int)roundf(numbers[call->magic]));
}

// As in a browser, a script may use these names for variables of its own.
static JSValue replace_measure(const bind_call *call) {
    bind_put(call->js, call->self, call->member->name,
             JS_DupValue(call->js, bind_argument(call, 0)));
    return JS_UNDEFINED;
}

static JSValue scroll(const bind_call *call) {
    return geometry_scroll(call, NULL, call->magic);
}

#define MEASURE(name, which) BIND_ACCESSOR(name, get_measure, replace_measure, which)

void window_install(world *world) {
    static const bind_member members[] = {
        MEASURE("innerWidth", WIDTH),
        MEASURE("innerHeight", HEIGHT),
        MEASURE("scrollX", SCROLL_X),
        MEASURE("scrollY", SCROLL_Y),
        MEASURE("pageXOffset", SCROLL_X),
        MEASURE("pageYOffset", SCROLL_Y),
        MEASURE("devicePixelRatio", PIXEL_RATIO),
        BIND_METHOD("scroll", 0, scroll),
        BIND_METHOD("scrollTo", 0, scroll),
        BIND_METHOD_MAGIC("scrollBy", 0, scroll, true),
        BIND_METHOD("matchMedia", 1, match_media),
        {0},
    };
    world->announced_viewport = dom_viewport(world->document);
    world_extend_window(world, members);
    bind_expose(world->engine,
                (const bind_class *const[]){&media_list_class, &media_event_class, NULL});
}
