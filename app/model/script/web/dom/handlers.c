// The `on...` properties, and a note for a script that waits for an event which never comes.
#include "app/model/dom/selector.h"
#include "app/model/script/web/dom/ui_events.h"

static const char fired[] =
    "beforeinput blur change click dblclick focus input keydown keypress keyup mousedown "
    "mouseenter mouseleave mousemove mouseout mouseover mouseup pointerdown pointerenter "
    "pointerleave pointermove pointerout pointerover pointerup resize scroll submit "
    "transitioncancel transitionend transitionrun transitionstart wheel";

static const char never_fired[] =
    "abort animationcancel animationend animationiteration animationstart auxclick beforematch "
    "beforetoggle beforexrselect cancel canplay canplaythrough close command "
    "contentvisibilityautostatechange contextlost contextmenu contextrestored copy cuechange "
    "cut drag dragend dragenter dragleave dragover dragstart drop durationchange emptied ended "
    "formdata gotpointercapture invalid loadeddata loadedmetadata loadstart lostpointercapture "
    "mousewheel paste pause play playing pointercancel pointerrawupdate progress ratechange "
    "reset scrollend scrollsnapchange scrollsnapchanging securitypolicyviolation seeked seeking "
    "select selectionchange selectstart slotchange stalled suspend timeupdate toggle "
    "volumechange waiting webkitanimationend webkitanimationiteration webkitanimationstart "
    "webkittransitionend";

static const char never_fired_at_nodes[] = "error load";

static const char never_fired_at_window[] =
    "afterprint beforeprint beforeunload hashchange offline online pagehide pageshow popstate "
    "storage unload";

// Chromium has handlers for these only on some targets, or only with a touch screen.
static const char never_fired_elsewhere[] =
    "compositionend compositionstart freeze fullscreenchange resume touchcancel touchend touchmove "
    "touchstart webkitAnimationEnd webkitTransitionEnd";

void handlers_note_if_never_fired(event_target *target, JSAtom type, bool handler) {
    (void)handler;
    engine *engine = target->object.engine;
    const char *name = JS_AtomToCString(engine_js(engine), type);
    bool is_window = target == web_window(engine);
    if (name && !dom_words_include(fired, name) &&
        (dom_words_include(never_fired, name) || dom_words_include(never_fired_elsewhere, name) ||
         dom_words_include(is_window ? never_fired_at_window : never_fired_at_nodes, name))) {
        engine_note(engine, "looplab never fires \"%s\" events", name);
    }
    JS_FreeCString(engine_js(engine), name);
}

static const bind_member *handlers_for(world *world, const char *types) {
    return world_members_from(world, "on", types, (bind_member)EVENT_HANDLER(NULL));
}

void handlers_install(world *world) {
    static const event_target_hooks window_hooks = {.changed = handlers_note_if_never_fired};
    const char *const shared[] = {fired, never_fired};
    for (size_t i = 0; i < LL_COUNT(shared); i++) {
        world_extend(world, &html_element_class, handlers_for(world, shared[i]));
        world_extend(world, &document_class, handlers_for(world, shared[i]));
        world_extend_window(world, handlers_for(world, shared[i]));
    }
    world_extend(world, &html_element_class, handlers_for(world, never_fired_at_nodes));
    world_extend(world, &document_class, handlers_for(world, never_fired_at_nodes));
    world_extend_window(world, handlers_for(world, never_fired_at_window));
    web_window(world->engine)->hooks = &window_hooks;
}
