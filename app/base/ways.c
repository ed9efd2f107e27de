#include "app/base/ways.h"

#include <string.h>

#define SLICED(pause) "while (workLeft()) {\n  busy(%s);\n" pause "\n}"

const way_info ways[WAY_COUNT] = {
    [WAY_LONG] = {"long", "One task", "nothing else runs until it returns",
                  "function task() {\n  busy(%s);\n}", false, false},
    [WAY_MICROTASKS] = {"microtasks", "Microtasks", "the checkpoint drains before anything else",
                        SLICED("  await null;"), true, false},
    [WAY_TIMEOUT] = {"timeout", "setTimeout(0)", "nested timers wait 4 ms each",
                     SLICED("  await new Promise(go =>\n    setTimeout(go, 0));"), true, true},
    [WAY_MESSAGE] = {"message", "MessageChannel", "frames get in, and no timer delays it",
                     SLICED("  await new Promise(go => {\n    port1.onmessage = go;\n"
                            "    port2.postMessage(0);\n  });"),
                     true, true},
    [WAY_YIELD] = {"yield", "scheduler.yield()", "input gets in at once, frames every 100 ms",
                   SLICED("  await scheduler.yield();"), true, true},
    [WAY_BACKGROUND] = {"background", "Background postTask", "everything else goes first",
                        "while (workLeft()) {\n  await scheduler.postTask(\n    () => busy(%s),\n"
                        "    {priority: 'background'});\n}",
                        true, true},
    [WAY_IDLE] = {"idle", "Idle callbacks", "one slice after each frame",
                  SLICED("  await new Promise(\n    requestIdleCallback);"), true, true},
    [WAY_WORKER] =
        {"worker", "A worker", "the main thread stays free",
         "// In worker.js:\nonmessage = () => {\n  busy(%s);\n  postMessage('done');\n};", false,
         false},
    [WAY_HEAVY_FRAMES] = {"heavy-frames", "Heavy frames", "work in every animation frame",
                          "function frame() {\n  requestAnimationFrame(frame);\n  busy(%s);\n}",
                          false, true},
    [WAY_SPIN] = {"spin", "An endless task", "it never returns", "while (true) {}", false, false},
    [WAY_STARVE] = {"starve", "Endless microtasks", "the checkpoint never ends",
                    "function starve() {\n  queueMicrotask(starve);\n}", false, false},
};

way way_named(const char *name) {
    way found = WAY_LONG;
    while (found < WAY_COUNT - 1 && strcmp(ways[found].name, name) != 0) {
        found++;
    }
    return found;
}
