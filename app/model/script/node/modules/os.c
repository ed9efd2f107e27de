// os. The machine is a model, the same everywhere, so that a run repeats and gives nothing away.
#include "app/model/script/node/modules/modules.h"

enum { PROCESSORS = 4 };

static JSValueConst parallelism(scope *s) {
    (void)s;
    return number_value(PROCESSORS);
}

static JSValueConst processors(scope *s) {
    JSValueConst all = scope_array(s, NO_ARGS);
    for (int i = 0; i < PROCESSORS; i++) {
        JSValueConst one = unmodelled_object(s, "os.cpus()");
        scope_put(s, one, "model", scope_string(s, "looplab's modelled processor"));
        scope_push(s, all, one);
    }
    return all;
}

static JSValueConst fact(scope *s) {
    static const char *const facts[] = {"linux", "Linux", "x64", "LE", "localhost"};
    return scope_string(s, facts[s->magic]);
}

static const bind_member members[] = {
    METHOD("availableParallelism", parallelism),
    METHOD("cpus", processors),
    METHOD_AS("platform", fact, 0),
    METHOD_AS("type", fact, 1),
    METHOD_AS("arch", fact, 2),
    METHOD_AS("endianness", fact, 3),
    METHOD_AS("hostname", fact, 4),
    {0},
};

static const bind_class navigator_class = {.name = "Navigator", .style = CLASS_FUNCTION};

JSValueConst os_navigator(scope *s) {
    JSValueConst navigator = class_instance(s, &navigator_class);
    JSValueConst language = scope_string(s, "en-US");
    scope_hide(s, navigator, "hardwareConcurrency", number_value(PROCESSORS));
    scope_hide(s, navigator, "language", language);
    scope_hide(s, navigator, "languages", scope_array(s, ARGS(language)));
    scope_hide(s, navigator, "userAgent", scope_string(s, "Node.js/24"));
    scope_hide(s, navigator, "platform", scope_string(s, "Linux x86_64"));
    return navigator;
}

static JSValueConst build(scope *s) {
    JSValueConst exports = unmodelled_object(s, "os");
    define_members(s, exports, members);
    scope_put(s, exports, "EOL", scope_string(s, "\n"));
    return exports;
}

const node_module os_module = {.name = "os", .build = build};
