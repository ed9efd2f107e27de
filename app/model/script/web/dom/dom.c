// Sets up the DOM's bindings, and hands each of the page's occasions to the part that it concerns.
#include "app/model/script/web/dom/dom.h"

#include "app/model/script/web/dom/activation.h"

static JSValue find_global(engine *engine, const char *name) {
    world *world = world_of(engine);
    dom_node *element = world->root ? dom_find_id(world->document, name) : NULL;
    return element ? wrap(world, element) : JS_UNINITIALIZED;
}

const bind_member *world_members_from(world *world, const char *prefix, const char *words,
                                      bind_member model) {
    size_t count = 1;
    for (const char *at = words; (at = strchr(at, ' ')); at++) {
        count++;
    }
    size_t size = (count + 1) * sizeof model + count * strlen(prefix) + strlen(words) + 1;
    bind_member *members = engine_state(world->engine, words, size, NULL);
    char *name = (char *)&members[count + 1];
    for (size_t i = 0; i < count; i++) {
        size_t length = strcspn(words, " ");
        members[i] = model;
        members[i].name = name;
        name = stpncpy(stpcpy(name, prefix), words, length) + 1;
        words += length + 1;
    }
    return members;
}

void *web_dom_install(engine *engine) {
    world *world = world_of(engine);
    world->engine = engine;
    world->js = engine_js(engine);
    world->page = engine_setup(engine)->page;
    world->document = page_document(world->page);
    world->ready_state = "loading";
    world->collect_at = 1;
    world->function_constructor = JS_GetPropertyStr(world->js, engine_global(engine), "Function");

    dom_node *body = dom_body(world->document);
    dom_add(dom_add(body, "div", "outer", NULL), "button", "button", NULL);
    dom_add(body, "div", "box", NULL);
    // As in a console, the script meets a page that has a style already, to transition from.
    dom_update_style(world->document);
    dom_allow_overview(world->document);
    dom_on_mutation(world->document, wrapper_follow_tree, world);
    dom_on_report(world->document, outcome_report, world);

    node_install(world);
    element_install(world);
    insertion_install(world);
    lists_install(world);
    tokens_install(world);
    style_install(world);
    geometry_install(world);
    tags_install(world);
    window_install(world);
    ui_events_install(world);
    handlers_install(world);
    bind_expose(engine,
                (const bind_class *const[]){&mutation_observer_class, &mutation_record_class,
                                            &resize_observer_class, &resize_entry_class, NULL});
    world->root = wrap_object(world, dom_root(world->document));
    JS_DefinePropertyValueStr(world->js, engine_global(engine), "document", bind_value(world->root),
                              JS_PROP_ENUMERABLE);
    web_set_named_globals(engine, find_global);
    return world;
}

static void enter_state(world *world, const char *state) {
    world->ready_state = state;
    ui_event_fire_plain(world, world->root->node, "readystatechange", 0);
}

void web_dom_loaded(void *self) {
    world *world = self;
    enter_state(world, "interactive");
    ui_event_fire_plain(world, world->root->node, "DOMContentLoaded", EVENT_BUBBLES);
    dom_update_style(world->document); // as Chromium does, so a transition can start on load
    enter_state(world, "complete");
    event_fire(web_window(world->engine), event_create(world->engine, &event_class, "load", 0));
}

void web_dom_input(void *self, const page_input *input, dom_node *target) {
    world *world = self;
    world->input.modifiers = input->modifiers;
    world->input.arrival = (const ll_input *)ll_loop_current(engine_loop(world->engine));
    if (input->kind == INPUT_KEY) {
        keyboard_deliver(world, input);
    } else {
        pointer_deliver(world, input, target ? target : world->root->node);
    }
    world->input.modifiers = 0;
    world->input.arrival = NULL;
}

// The last step that runs script. Returns whether style and layout must run again.
static bool finish_frame(world *world) {
    if (resizes_deliver(world)) {
        return true;
    }
    // Anything that scrolled since LL_STEP_SCROLL was too late for this frame.
    if (dom_commit_transitions(world->document) || world->scrolled.count > 0) {
        ll_request_rendering(engine_loop(world->engine));
    }
    return false;
}

bool web_dom_render(void *self, ll_render_step step) {
    world *world = self;
    if (step == LL_STEP_RESIZE) {
        world->resize_depth = 0;
        window_announce_size(world);
    } else if (step == LL_STEP_SCROLL) {
        window_announce_scrolling(world);
    } else if (step == LL_STEP_MEDIA_QUERIES) {
        window_announce_media(world);
    } else if (step == LL_STEP_ANIMATIONS) {
        double now = ll_time_to_ms(ll_frame_time(engine_loop(world->engine)));
        if (dom_advance_transitions(world->document, now, ui_event_fire_transition, world)) {
            ll_request_rendering(engine_loop(world->engine));
        }
    }
    return step == LL_STEP_RESIZE_OBSERVERS && finish_frame(world);
}

void web_dom_visibility_changed(void *self) {
    world *world = self;
    ui_event_fire_plain(world, world->root->node, "visibilitychange", EVENT_BUBBLES);
}

void web_dom_destroy(void *self) {
    world *world = self;
    dom_on_mutation(world->document, NULL, NULL);
    dom_on_report(world->document, NULL, NULL);
    dom_release(world->input.hovered);
    dom_release(world->input.pressed);
    dom_release(world->input.captured);
    dom_release(world->input.space_pressed);
    activation_forget_edit(world);
    held_clear(world->js, &world->mutation_observers);
    held_clear(world->js, &world->resize_observers);
    held_clear(world->js, &world->scrolled);
    held_clear(world->js, &world->in_transit);
    held_clear(world->js, &world->media_lists);
    JS_FreeValue(world->js, world->function_constructor);
    bind_release(world->root);
    world->root = NULL;
    free(world->refused);
    for (size_t i = 0; i < world->noted_count; i++) {
        free(world->noted[i]);
    }
}
