#include "app/model/script/web/performance.h"

static const bind_class performance_class = {
    .name = "Performance",
    .parent = &event_target_class,
    .members = performance_members,
    .unmodelled =
        "clearResourceTimings eventCounts interactionCount measureUserAgentSpecificMemory "
        "memory navigation setResourceTimingBufferSize timing",
};

void performance_install(engine *engine) {
    bind_expose(engine, (const bind_class *const[]){&performance_class, &entry_class,
                                                    &observer_class, &entry_list_class, NULL});
    for (size_t type = 0; type < ENTRY_TYPES; type++) {
        if (entry_classes[type].name) {
            bind_expose(engine, (const bind_class *const[]){&entry_classes[type], NULL});
        }
    }
    bind_put(engine_js(engine), engine_global(engine), "performance",
             bind_instance(engine, &performance_class));
}
