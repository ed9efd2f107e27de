#include "app/views/live/needs.h"

#include <string.h>

#include "loop/memory.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool mentions(const script_source *source, const char *const *words) {
    while (*words && !strstr(source->text, *words)) {
        words++;
    }
    return *words != NULL;
}

static lane_set lanes_of(const script_source *source) {
    const struct {
        loop_lane_name lane;
        const char *const *words;
    } sources[] = {{LANE_OF_MESSAGES, WORDS("postMessage", "onmessage")},
                   {LANE_OF_POSTED_TASKS, WORDS("scheduler")},
                   {LANE_OF_IDLE_CALLBACKS, WORDS("requestIdleCallback")}};
    lane_set lanes = USUAL_LANES;
    for (size_t i = 0; i < LL_COUNT(sources); i++) {
        lanes |= mentions(source, sources[i].words) ? lane_bit(sources[i].lane) : 0;
    }
    return lanes;
}

static run_needs needs_of(const subject *subject) {
    const script_source *source = subject->source;
    if (!subject->name) { // the demo's work keys use every task source but the platform's
        return (run_needs){.draws = true, .lanes = ALL_LANES & ~lane_bit(LANE_OF_OTHER_TASKS)};
    }
    const char *const *loads_more = subject->rules == SCRIPT_NODE
                                        ? WORDS("'./", "\"./", "'../", "\"../")
                                        : WORDS("import ", "import(", "import{", "src=");
    if (!source || mentions(source, loads_more)) {
        return (run_needs){
            .draws = true, .logs = true, .computes = source != NULL, .lanes = ALL_LANES};
    }
    bool draws = mentions(source, WORDS("style", "textContent", "innerText", "HTML", "append",
                                        "createElement", "classList", "className", "Attribute",
                                        "animate(", "alert(", "confirm(", "prompt("));
    bool has_dom = mentions(
        source, WORDS("document", "box", "button", "outer", "alert(", "confirm(", "prompt("));
    return (run_needs){
        .draws = source->page || (draws && has_dom),
        .logs = mentions(source, WORDS("console", "stdout", "stderr", "throw", "reject", "Worker")),
        .computes = mentions(source, WORDS("while", "Sync(", ".sort(", "e5;", "e6;", "e7;", "e8;",
                                           "e9;", "000;", "now() <")),
        .has_worker = mentions(source, WORDS("new Worker")),
        .measures = mentions(source, WORDS(".measure(")),
        .lanes = lanes_of(source)};
}

void needs_apply(run_needs *known, const subject *subject, live_scene *scene) {
    if (!known->lanes) {
        *known = needs_of(subject);
    }
    scene->needs = *known;
    scene->timeline.expects_stacks = known->computes;
    scene->timeline.expects_measures = known->measures;
    scene->timeline.expects_worker = known->has_worker;
}
