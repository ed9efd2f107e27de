// perf_hooks: the loop's utilization and delay, beside the timeline that pages have too.
#include "app/model/script/common/timeline/timeline.h"
#include "app/model/script/node/modules/modules.h"

static double part_of(scope *s, JSValueConst reading, const char *name) {
    return JS_IsObject(reading) ? scope_number(s, scope_get(s, reading, name)) : 0;
}

static JSValueConst utilization(scope *s) {
    ll_utilization spent = ll_node_utilization(node_of(s)->loop);
    bool has_two = JS_IsObject(scope_argument(s, 1));
    JSValueConst since = scope_argument(s, has_two);
    double idle = has_two ? part_of(s, scope_argument(s, 0), "idle") : ll_time_to_ms(spent.idle);
    double active =
        has_two ? part_of(s, scope_argument(s, 0), "active") : ll_time_to_ms(spent.active);
    idle -= part_of(s, since, "idle");
    active -= part_of(s, since, "active");
    JSValueConst reading = scope_object(s);
    scope_put(s, reading, "idle", number_value(idle));
    scope_put(s, reading, "active", number_value(active));
    scope_put(s, reading, "utilization",
              number_value(idle + active > 0 ? active / (idle + active) : 0));
    return reading;
}

static const bind_member functions[] = {METHOD("eventLoopUtilization", utilization),
                                        METHOD("monitorEventLoopDelay", histogram_monitor),
                                        {0}};

static const bind_class performance_class = {
    .name = "Performance",
    .parent = &event_target_class,
    .members = performance_members,

};

static JSValueConst build(scope *s) {
    const bind_class *classes[] = {&observer_class, &entry_list_class, &entry_class,
                                   &entry_classes[ENTRY_MARK], &entry_classes[ENTRY_MEASURE]};
    JSValueConst exports = unmodelled_object(s, "perf_hooks");
    JSValueConst performance = class_instance(s, &performance_class);
    define_members(s, exports, functions);
    scope_hide(s, performance, "eventLoopUtilization",
               scope_get(s, exports, "eventLoopUtilization"));
    scope_put(s, exports, "performance", performance);
    for (size_t i = 0; i < LL_COUNT(classes); i++) {
        scope_put(s, exports, classes[i]->name, class_constructor(s, classes[i]));
    }
    return exports;
}

const node_module perf_hooks_module = {.name = "perf_hooks", .build = build};
