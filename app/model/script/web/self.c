// What a window or a worker can learn of itself: its address, its browser and its clock.
#include "app/model/script/common/common.h"
#include "app/model/script/common/timeline/timeline.h"
#include "app/model/script/web/apis.h"

enum { PROCESSORS = 4 };

typedef enum { FACT_ORIGIN, FACT_USER_AGENT, FACT_LANGUAGE } fact;

static JSValueConst get_fact(scope *s) {
    static const char *const facts[] = {PAGE_ORIGIN, ("looplab/" LOOPLAB_VERSION), "en-US"};
    return scope_string(s, facts[s->magic]);
}

static JSValueConst get_processors(scope *s) {
    (void)s;
    return number_value(PROCESSORS);
}

static JSValueConst is_input_pending(scope *s) {
    ll_status status;
    engine_read_clock(s->engine);
    ll_loop_status(engine_loop(s->engine), &status);
    return bool_value(status.queues[LL_QUEUE_INPUT].count > 0);
}

static const bind_class scheduling_class = {
    .name = "Scheduling",
    .members = (const bind_member[]){METHOD("isInputPending", is_input_pending), {0}},
};

static const bind_member navigator_members[] = {
    INSTANCE("scheduling", &scheduling_class), // a worker's table starts after this row
    GETTER("userAgent", get_fact, .magic = FACT_USER_AGENT),
    GETTER("language", get_fact, .magic = FACT_LANGUAGE),
    GETTER("onLine", return_magic_bool, .magic = true),
    GETTER("hardwareConcurrency", get_processors),
    {0},
};

static const bind_class navigator_class = {
    .name = "Navigator",
    .shown = "userAgent language onLine hardwareConcurrency",
    .members = navigator_members,
};

static const bind_class worker_navigator_class = {
    .name = "WorkerNavigator",
    .shown = "userAgent language onLine hardwareConcurrency",
    .members = navigator_members + 1,
};

const bind_member navigator_api[] = {
    CLASS(&navigator_class),
    CLASS(&scheduling_class),
    INSTANCE("navigator", &navigator_class),
    {0},
};

const bind_member worker_navigator_api[] = {
    CLASS(&worker_navigator_class),
    INSTANCE("navigator", &worker_navigator_class),
    {0},
};

static JSValueConst new_location(scope *s) {
    return url_new_location(s, realm_of(s->engine)->address);
}

const bind_member self_api[] = {
    VALUE("self", return_self),
    VALUE("location", new_location),
    VALUE("origin", get_fact, .magic = FACT_ORIGIN),
    VALUE("isSecureContext", return_magic_bool, .magic = true),
    VALUE("crossOriginIsolated", return_magic_bool, .magic = false),
    EVENT_HANDLER("onmessage"),
    EVENT_HANDLER("onmessageerror"),
    {0},
};

static const bind_class performance_class = {
    .name = "Performance",
    .parent = &event_target_class,
    .members = performance_members,
};

const bind_member performance_api[] = {
    CLASS(&performance_class),
    CLASS(&entry_class),
    CLASS(&entry_classes[ENTRY_MARK]),
    CLASS(&entry_classes[ENTRY_MEASURE]),
    CLASS(&observer_class),
    CLASS(&entry_list_class),
    INSTANCE("performance", &performance_class),
    {0},
};
