// What a window makes of a global that is not defined.
#include "app/base/word_list.h"
#include "app/model/script/web/realm/realm.h"

const bind_class web_window_class = {.name = "Window", .parent = &event_target_class};

char *realm_explain_global(engine *engine, const char *name) {
    if (word_list_has("require process module exports __dirname __filename Buffer global "
                      "setImmediate clearImmediate",
                      name)) {
        return ll_format("%s is not defined. It belongs to Node: run the script with --node", name);
    }
    (void)engine;
    return NULL;
}

static JSValueConst find_element(scope *s, const char *name) {
    const realm *self = realm_of(s->engine);
    return self->find_element ? self->find_element(s, name) : JS_UNINITIALIZED;
}

static const bind_class named_globals_class = {
    .name = "WindowProperties",
    .parent = &event_target_class,
    .properties = &(const named_properties){.get = find_element},
};

// As in browsers, by an object among the window's prototypes.
void realm_add_named_globals(scope *s) {
    JSValueConst named = class_instance(s, &named_globals_class);
    scope_inherit(s, named, class_prototype(s, &event_target_class));
    scope_inherit(s, class_prototype(s, &web_window_class), named);
}
