// The steps that are no statement of the script: arrivals, reports, folds and the end.
#include <string.h>

#include "app/views/steps/phrasing.h"

static ll_time overdue_by(const step_context *s) {
    const journal_stay *timer = NULL;
    journal_departures(s->journal, LANE_TIME, s->index, &timer);
    return timer ? s->step->time - (ll_time)timer->order : 0;
}

headline narrate_arrival(const step_context *s) {
    arrival arrived = step_arrival(s);
    unsigned lane = arrived.stay ? arrived.stay->lane : LL_QUEUE_PLATFORM;
    const char *after = stack_depth(s) ? " It must wait: the stack is not empty." : "";
    const char *name = arrived.stay ? arrived.name.text : "a task";
    hue hue = lane_hue(lane);
    switch (lane) {
    case LL_QUEUE_TIMER:
        if (overdue_by(s) >= NOTABLE) {
            return SAY(hue, "Timer due",
                       "The delay was over %s ago, but the thread was busy. Only now can %s move "
                       "to the task queue.",
                       label_duration(overdue_by(s)).text, name);
        }
        return SAY(hue, "Timer due", "The delay is over, so %s can move to the task queue.%s", name,
                   after);
    case LL_QUEUE_INPUT:
        return SAY(hue, "Input", "Real input arrives, and is queued as a task.%s", after);
    case LL_QUEUE_RENDERING:
        return SAY(hue, "Frame due", "The display is ready for a frame, so rendering is queued.%s",
                   after);
    default:
        return SAY(hue, "Task queued",
                   "Something has finished outside the script, so %s can join "
                   "a queue.%s",
                   name, after);
    }
}

headline narrate_repeat(const step_context *s, hue hue) {
    label times = label_count(s->step->count, "more time");
    label length = label_duration(step_duration(s));
    bool is_checkpoint = s->step->lane == LL_QUEUE_MICROTASK || s->step->lane == LL_QUEUE_TICK;
    bool turns = s->step->detail[0];
    if (stack_depth(s) > s->journal->frames[s->step[-1].frame].depth + s->step->count / 2 + 2) {
        return SAY(hue, "Deeper", "The same call is made %s. The stack is now %s frames deep.",
                   times.text, label_number(stack_depth(s)).text);
    }
    if (turns && is_checkpoint && s->step[-1].lane == s->step->lane &&
        first_in_place(s, PLACE_TASKS)) {
        return SAY(HUE_BAD, "Starvation",
                   "The same happens %s, for %s. The queue never empties, so "
                   "no task gets its turn.",
                   times.text, length.text);
    }
    return SAY(hue, "Repeats", "The steps before happen %s, which takes %s.%s", times.text,
               length.text, turns || stack_depth(s) == 0 ? "" : " The stack is never empty.");
}

headline narrate_end(const step_context *s) {
    if (s->step->detail[0]) {
        return SAY(HUE_BAD, "And so on",
                   "Steps end here, since the script goes on past the limit of %s.",
                   s->step->detail);
    }
    if (s->step->count) {
        return SAY(HUE_NEUTRAL, "And so on",
                   "The script goes on, but steps end at the time asked for.");
    }
    if (first_in_place(s, PLACE_TASKS) || first_in_place(s, PLACE_MICROTASKS) ||
        first_in_place(s, PLACE_TICKS) || (s->journal->is_node && s->journal->status != 0)) {
        return SAY(s->journal->status ? HUE_BAD : HUE_NEUTRAL, "Exit",
                   "The process has ended with status %d. Nothing more will run.",
                   s->journal->status);
    }
    if (s->journal->is_node) {
        return SAY(HUE_GOOD, "Done", "Nothing is left that keeps the loop alive, so Node exits.");
    }
    return SAY(HUE_GOOD, "Done",
               "The stack and every queue are empty. The loop sleeps until "
               "something happens.");
}

static bool reports_rejection(const step_context *s) {
    return strstr(journal_line_text(s->journal, s->step[-1].logged), "Uncaught (in promise)");
}

headline narrate_output(const step_context *s, hue hue) {
    bool has_line = s->step->logged > s->step[-1].logged;
    ll_log_level level = has_line ? s->journal->lines[s->step->logged - 1].level : LL_LOG_OUTPUT;
    if (level == LL_LOG_ERROR && reports_rejection(s)) {
        return SAY(HUE_BAD, "Unhandled rejection",
                   "The microtasks are done, and a rejected promise still has no handler, so %s.",
                   s->journal->is_node ? "Node reports it and ends the process"
                                       : "the browser reports it and goes on");
    }
    if (level == LL_LOG_ERROR) {
        return SAY(HUE_BAD, "Error", "Nothing has handled this error, so the host reports it.");
    }
    if (level == LL_LOG_NOTE) {
        return SAY(hue, "Note", "This line of the console is looplab's own, not the script's.");
    }
    return SAY(hue, "Output", "This line is written by the host, or by another thread.");
}
