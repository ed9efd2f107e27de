// Why an item runs now: each sentence names the rule, and what else was in line if anything was.
#include <string.h>

#include "app/views/steps/phrasing.h"

static bool is_kind(const step_context *s, const char *kind) {
    return strcmp(s->step->detail, kind) == 0;
}

static label own_name(const step_context *s) {
    const journal_stay *stay = NULL;
    journal_departures(s->journal, s->step->lane, s->index, &stay);
    return describe_function(s, s->step->name, stay ? stay->item.line : 0);
}

static label name_of(const step_context *s, const journal_stay *stay) {
    return describe_function(s, stay->item.name, stay->item.line);
}

// What a microtask does, where that is not just to call a function.
static const char *hidden_work(const step_context *s) {
    static const char *const works[][2] = {
        {"skipped", "The promise settled the other way, so this handler is skipped. Passing the "
                    "result on still takes a microtask."},
        {"adopt", "A promise was resolved with another promise. Subscribing to that one takes a "
                  "microtask of its own."},
        {"adopted", "The inner promise has settled, and this microtask hands its result to the "
                    "outer one."},
    };
    for (size_t i = 0; i < LL_COUNT(works); i++) {
        if (is_kind(s, works[i][0])) {
            return works[i][1];
        }
    }
    return NULL;
}

static headline start_microtask(const step_context *s) {
    const journal_step *before = s->step - (s->step[-1].kind == STEP_ARRIVAL ? 2 : 1);
    bool goes_on = before->lane == LL_QUEUE_MICROTASK;
    const char *title = goes_on ? "Next microtask" : "Microtask checkpoint";
    const char *verb = is_kind(s, "await") ? "resumes" : "runs";
    const journal_stay *tick = first_in_place(s, PLACE_TICKS);
    const journal_stay *task = first_in_place(s, PLACE_TASKS);
    label name = own_name(s);
    if (hidden_work(s)) {
        return SAY(HUE_MICROTASK, title, "%s", hidden_work(s));
    }
    if (strncmp(s->step->detail, "Promise.", 8) == 0) {
        return SAY(HUE_MICROTASK, title,
                   "One of the promises given to %s has settled, and this "
                   "microtask takes note.",
                   s->step->detail);
    }
    const journal_stay *own = NULL;
    journal_departures(s->journal, LL_QUEUE_MICROTASK, s->index, &own);
    if (is_kind(s, "await") && own && own->item.settlement == SETTLED_REJECTED) {
        return SAY(
            HUE_MICROTASK, title,
            "The promise was rejected, so %s resumes with an exception, which its await throws.",
            name.text);
    }
    if (tick && goes_on) {
        return SAY(HUE_MICROTASK, title,
                   "Node empties the microtask queue before it looks at ticks "
                   "again, so %s %s first.",
                   name.text, verb);
    }
    if (tick) {
        return SAY(HUE_MICROTASK, title,
                   "An ES module is itself run from a microtask, so %s %s "
                   "before any tick.",
                   name.text, verb);
    }
    if (task) {
        return SAY(HUE_MICROTASK, title, "%s, so %s %s before %s, though that is ready too.",
                   goes_on ? "Every microtask comes before any task" : "The stack is empty",
                   name.text, verb,
                   task->lane == LL_QUEUE_RENDERING ? "the frame" : "the next task");
    }
    if (goes_on) {
        return SAY(HUE_MICROTASK, title,
                   "The checkpoint goes on until the queue is empty: "
                   "%s is the oldest, and %s.",
                   name.text, verb);
    }
    return SAY(HUE_MICROTASK, title,
               "The stack is empty, so microtasks run, the oldest "
               "first: %s %s.",
               name.text, verb);
}

static headline start_tick(const step_context *s) {
    const char *rival =
        first_in_place(s, PLACE_MICROTASKS) ? "ahead of the microtasks" : "before the loop goes on";
    return SAY(lane_hue(LL_QUEUE_TICK), "Next tick",
               "The stack is empty, and Node serves the tick queue %s: %s runs.", rival,
               own_name(s).text);
}

// A task that was queued earlier and is still there.
static const journal_stay *overtaken(const step_context *s) {
    const journal_stay *own = NULL;
    journal_departures(s->journal, s->step->lane, s->index, &own);
    place_contents tasks = place_list(s->journal, PLACE_TASKS, s->index, PLACE_MOST_LISTED);
    for (size_t i = 0; own && i < tasks.listed; i++) {
        if (tasks.stays[i]->order < own->order) {
            return tasks.stays[i];
        }
    }
    return NULL;
}

static headline start_in_phase(const step_context *s) {
    static const char *const phases[][2] = {
        [LL_PHASE_TIMERS] = {"Timers phase", "The loop has come to its timers, and one is due"},
        [LL_PHASE_PENDING] = {"Pending phase", "The loop serves the callbacks that were put off"},
        [LL_PHASE_POLL] = {"Poll phase", "The loop collects finished I/O and messages"},
        [LL_PHASE_CHECK] = {"Check phase", "Immediates come right after the poll phase"},
        [LL_PHASE_CLOSE] = {"Close phase", "Close callbacks come last in a round"},
    };
    if (s->step->phase == LL_PHASE_EXIT) {
        return SAY(HUE_TASK, "Exit", "Nothing keeps the loop alive, so Node emits '%s'.",
                   s->step->detail);
    }
    const char *const *words = phases[s->step->phase];
    const journal_stay *older = s->step->phase == LL_PHASE_CHECK ? overtaken(s) : NULL;
    if (older) {
        return SAY(
            HUE_TASK, words[0],
            "After an exception Node stays in this phase, so %s runs before %s, which is older.",
            own_name(s).text, name_of(s, older).text);
    }
    if (s->step->lane == LL_QUEUE_POLL && s->step->name == s->step->detail) {
        const journal_frame *top = &s->journal->frames[s->step->frame];
        return SAY(
            HUE_TASK, words[0], "%s: here, %s. %s.", words[1], own_name(s).text,
            top->depth
                ? label_of("So %s runs", describe_function(s, top->name, top->line).text).text
                : "Node's own code takes it from there");
    }
    const journal_stay *other = first_in_place(s, PLACE_TASKS);
    if (other && journal_phase_of(other->lane) != s->step->phase) {
        return SAY(HUE_TASK, words[0], "%s: %s runs, while %s waits for its phase.", words[1],
                   own_name(s).text, name_of(s, other).text);
    }
    return SAY(HUE_TASK, words[0], "%s: %s runs.", words[1], own_name(s).text);
}

static const char *reason_to_overtake(const step_context *s, const journal_stay *older) {
    if (older->lane == LL_QUEUE_BACKGROUND || older->lane == LL_QUEUE_BACKGROUND_CONTINUATION) {
        return "Background tasks wait for all others";
    }
    switch (s->step->lane) {
    case LL_QUEUE_INPUT:
        return "Input outranks every other task";
    case LL_QUEUE_RENDERING:
        return "The frame is urgent";
    case LL_QUEUE_BLOCKING:
        return "Its priority is higher";
    case LL_QUEUE_BLOCKING_CONTINUATION:
    case LL_QUEUE_VISIBLE_CONTINUATION:
        return "What has yielded is first in line";
    default:
        return "Due timers take turns with other tasks";
    }
}

static headline start_task(const step_context *s) {
    const journal_stay *older = overtaken(s);
    hue hue = lane_hue(s->step->lane);
    bool renders = s->step->lane == LL_QUEUE_RENDERING;
    const char *title = renders ? "Rendering" : "Next task";
    if (older) {
        return SAY(hue, title, "%s, so %s runs before %s, which is older.",
                   reason_to_overtake(s, older), own_name(s).text, name_of(s, older).text);
    }
    if (is_kind(s, "unhandledrejection")) {
        return SAY(hue, title,
                   "A promise was rejected with no handler, so this task looks whether it has got "
                   "one since.");
    }
    if (renders) {
        return SAY(hue, title,
                   "The stack is empty and a frame is due: first animation callbacks, "
                   "then style, layout and paint.");
    }
    return SAY(hue, title,
               "The stack is empty and no microtask is left, so the loop takes one task: "
               "%s.",
               own_name(s).text);
}

headline narrate_start(const step_context *s) {
    switch (s->step->lane) {
    case LL_QUEUE_MICROTASK:
        return start_microtask(s);
    case LL_QUEUE_TICK:
        return start_tick(s);
    case LL_QUEUE_FRAME:
        return SAY(
            HUE_RENDERING, "Animation frame",
            "The page is about to be painted, so %s, which asked for this frame, runs first.",
            own_name(s).text);
    case LL_QUEUE_IDLE:
        return SAY(lane_hue(LL_QUEUE_IDLE), "Idle period",
                   "No task can run, so there is time for %s.", own_name(s).text);
    default:
        break;
    }
    if (is_kind(s, "script") && s->journal->is_html) {
        return SAY(
            HUE_TASK, "Parsing",
            "Reading the page is a task. The parser %s, and runs each script whose turn has come.",
            s->index == 1 ? "starts at the top" : "goes on where it stopped");
    }
    if (is_kind(s, "script")) {
        return SAY(HUE_TASK, "Script",
                   "The script is the first task. Nothing else can run until "
                   "the stack is empty again.");
    }
    return s->journal->is_node ? start_in_phase(s) : start_task(s);
}
