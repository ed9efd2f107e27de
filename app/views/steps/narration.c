#include <string.h>

#include "app/base/text.h"
#include "app/base/word_list.h"
#include "app/views/steps/phrasing.h"

// In bytes, so that every sentence fits its label.
enum { LONGEST_NAME = 24, LONGEST_TITLE = 30 };

hue lane_hue(unsigned lane) {
    switch (lane) {
    case LL_QUEUE_CONTROL:
    case LANE_WORK:
    case LANE_TIME:
    case LANE_PROMISE:
        return HUE_NEUTRAL;
    case LL_QUEUE_MICROTASK:
        return HUE_MICROTASK;
    case LL_QUEUE_TICK:
        return HUE_LAYOUT;
    case LL_QUEUE_INPUT:
        return HUE_INPUT;
    case LL_QUEUE_RENDERING:
    case LL_QUEUE_FRAME:
        return HUE_RENDERING;
    case LL_QUEUE_IDLE:
        return HUE_GOOD;
    default:
        return HUE_TASK;
    }
}

// A function without a name goes by its text.
static bool is_quotable(const char *name) {
    bool is_text = strstr(name, "=>") || (strstr(name, "function") && strchr(name, '('));
    return !is_text && strlen(name) <= LONGEST_NAME;
}

label describe_function(const step_context *s, const char *name, uint32_t line) {
    if (is_quotable(name)) {
        return label_of("“%s”", name);
    }
    if (starts_with(name, "async ")) {
        return label_of("the async function");
    }
    if (!line) {
        return label_of("the function");
    }
    label place = place_of_line(s->journal, line);
    if (strlen(place.text) > LONGEST_NAME) {
        return label_of("the callback");
    }
    return label_of("the callback from %s", place.text);
}

const journal_stay *first_in_place(const step_context *s, steps_place place) {
    return place_list(s->journal, place, s->index, 1).stays[0];
}

static label step_name(const step_context *s) {
    return describe_function(s, s->step->name, 0);
}

ll_time step_duration(const step_context *s) {
    if (step_is_fold(s->step)) {
        return s->step->time - s->step[-1].time;
    }
    bool is_followed = s->step->kind != STEP_END && !step_is_fold(s->step + 1);
    return is_followed ? s->step[1].time - s->step->time : 0;
}

uint32_t stack_depth(const step_context *s) {
    return s->journal->frames[s->step->frame].depth;
}

arrival step_arrival(const step_context *s) {
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        const journal_stay *stay = NULL;
        size_t count = journal_arrivals(s->journal, lane, s->index, &stay);
        if (count > 0) {
            return (arrival){stay,
                             count > 1 ? label_count(count, "callback")
                                       : describe_function(s, stay->item.name, stay->item.line),
                             count == 1};
        }
    }
    return (arrival){0};
}

static label joining(const arrival *arrived) {
    if (arrived->is_one && strcmp(arrived->stay->item.kind, "adopt") == 0) {
        return label_of("a microtask is queued to tie it to the promise it was given");
    }
    return label_of("%s %s the microtask queue", arrived->name.text,
                    arrived->is_one ? "joins" : "join");
}

static bool joins_microtasks(const arrival *arrived) {
    return arrived->stay && arrived->stay->lane == LL_QUEUE_MICROTASK;
}

// What the step has done to the promise whose microtasks it has queued.
static const char *settled(const step_context *s, const arrival *arrived) {
    settlement how = journal_settlement(s->journal, s->index);
    if (how == SETTLED_REJECTED) {
        return "rejected";
    }
    // These two are the jobs that subscribe to a promise, or to another object with a `then`.
    const journal_item *job = &arrived->stay->item;
    bool calls_then = strcmp(job->kind, "promise job") == 0 && job->name != job->kind;
    bool adopts = arrived->is_one && (calls_then || strcmp(job->kind, "adopt") == 0);
    return how == SETTLED_FULFILLED || adopts ? "resolved" : "settled";
}

static headline say_queued(const step_context *s, const arrival *arrived, hue hue,
                           const char *title) {
    const char *name = arrived->name.text;
    switch (arrived->stay->lane) {
    case LANE_TIME:
        if (!starts_with(arrived->stay->item.kind, "set")) {
            return SAY(hue, title, "The script goes on, while %s waits outside every queue for %s.",
                       name, label_duration((ll_time)arrived->stay->order - s->step->time).text);
        }
        return SAY(hue, title,
                   "The host starts a timer of %s. Until it is over, %s waits outside "
                   "every queue.",
                   label_duration((ll_time)arrived->stay->order - s->step->time).text, name);
    case LANE_WORK:
        return SAY(hue, title,
                   "The work goes to the thread pool, and the script goes on without it.");
    case LANE_PROMISE:
        return SAY(hue, title,
                   "The promise is still pending, so nothing is queued yet: %s waits "
                   "for it.",
                   name);
    case LL_QUEUE_MICROTASK:
        if (word_list_has("then catch finally", s->step->name)) {
            return SAY(hue, title,
                       "The promise has already settled, so %s at once. It does not run yet.",
                       joining(arrived).text);
        }
        return SAY(hue, title, "Now %s, to run as soon as the stack is empty.",
                   joining(arrived).text);
    case LL_QUEUE_TICK:
        return SAY(hue, title,
                   "Now %s is in the tick queue, which Node serves as soon as the stack "
                   "is empty.",
                   name);
    case LL_QUEUE_FRAME:
        return SAY(hue, title,
                   "This is no task: %s waits for the next frame, to run just before "
                   "its paint.",
                   name);
    case LL_QUEUE_IDLE:
        return SAY(hue, title, "Now %s waits until the loop has nothing better to do.", name);
    case LL_QUEUE_ZERO_TIMER:
        return SAY(hue, title,
                   "With no delay, %s is a task at once. It still cannot run until the "
                   "stack is empty.",
                   name);
    case LL_QUEUE_CHECK:
        return SAY(hue, title, "Now %s waits for the check phase, which follows the poll phase.",
                   name);
    default:
        return SAY(hue, title,
                   "This queues a task. It cannot run until the stack and the microtask "
                   "queue are empty.");
    }
}

static const journal_stay *withdrawn(const step_context *s) {
    const journal_stay *stay = NULL;
    for (unsigned lane = 0; lane < LANE_PROMISE && !stay; lane++) {
        journal_departures(s->journal, lane, s->index, &stay);
    }
    return stay;
}

static bool adds_listener(const char *call) {
    const char *member = strrchr(call, '.') ? strrchr(call, '.') + 1 : call;
    return strcmp(member, "addEventListener") == 0 || strcmp(member, "on") == 0 ||
           strcmp(member, "once") == 0 || starts_with(member, "set on");
}

static headline say_api(const step_context *s, hue hue) {
    arrival arrived = step_arrival(s);
    const journal_stay *gone = withdrawn(s);
    const char *title = strlen(s->step->name) <= LONGEST_TITLE ? s->step->name : "Call";
    if (arrived.stay && starts_with(title, "Promise.") &&
        arrived.stay->item.name == s->step->name) {
        return SAY(hue, title, "It subscribes to each of its promises. This one %s.",
                   joins_microtasks(&arrived) ? "has already settled, so a microtask is queued"
                                              : "is still pending");
    }
    if (arrived.stay) {
        return say_queued(s, &arrived, hue, title);
    }
    if (gone) {
        return SAY(hue, title, "This cancels %s, which will never run.",
                   describe_function(s, gone->item.name, gone->item.line).text);
    }
    if (s->step->logged > s->step[-1].logged) {
        return SAY(hue, title,
                   "The call is synchronous: the line is written now, and no queue is "
                   "involved.");
    }
    if (adds_listener(title)) {
        return SAY(hue, title,
                   "The listener is only stored. Nothing is queued until the event "
                   "happens.");
    }
    if (starts_with(title, "set ") && s->journal->has_page) {
        return SAY(hue, title,
                   "The change is made at once, but the screen shows none until the next "
                   "frame is painted.");
    }
    if (step_duration(s) >= NOTABLE) {
        return SAY(hue, title, "The call is synchronous, and holds the stack for %s.",
                   label_duration(step_duration(s)).text);
    }
    return SAY(hue, title, "The call is synchronous: it runs now, on top of its caller.");
}

static headline say_line(const step_context *s, hue hue) {
    arrival arrived = step_arrival(s);
    label title = s->step->line ? label_of("Line %u", journal_line_number(s->step->line))
                                : label_of("Running");
    if (joins_microtasks(&arrived)) {
        return SAY(hue, title.text, "A promise is %s here, so %s.", settled(s, &arrived),
                   joining(&arrived).text);
    }
    if (arrived.stay) {
        return say_queued(s, &arrived, hue, title.text);
    }
    if (s->step->rejects) {
        return SAY(
            hue, title.text,
            "A promise is rejected here. It has no handler yet, so nothing is queued for it.");
    }
    if (step_duration(s) >= NOTABLE) {
        return SAY(hue, title.text, "This holds the stack for %s. Nothing else can run meanwhile.",
                   label_duration(step_duration(s)).text);
    }
    return SAY(hue, title.text,
               "Synchronous code runs on, one statement after another. No queue is "
               "looked at.");
}

static headline say_call(const step_context *s, hue hue) {
    const journal_frame *caller = &s->journal->frames[s->journal->frames[s->step->frame].caller];
    if (strcmp(s->step->name, "Promise executor") == 0) {
        return SAY(hue, "Call",
                   "A promise's executor is not queued: it runs at once, inside new "
                   "Promise.");
    }
    if (stack_depth(s) <= 1) {
        return SAY(hue, "Call", "This is still the same %s: the host now calls %s.",
                   s->step->lane == LL_QUEUE_MICROTASK ? "microtask" : "task", step_name(s).text);
    }
    if (caller->is_library) {
        return SAY(hue, "Call", "Library code, which the steps pass over, is running: %s calls %s.",
                   describe_function(s, caller->name, 0).text, step_name(s).text);
    }
    if (caller->is_host) {
        return SAY(hue, "Call",
                   "No queue is involved: %s calls %s at once, so the stack is not "
                   "empty in between.",
                   describe_function(s, caller->name, 0).text, step_name(s).text);
    }
    return SAY(hue, "Call",
               "A call puts %s on top of the stack. Its caller waits until it is done.",
               step_name(s).text);
}

static headline say_library(const step_context *s, hue hue) {
    arrival arrived = step_arrival(s);
    const journal_stay *gone = withdrawn(s);
    const char *title = strlen(s->step->name) <= LONGEST_TITLE ? s->step->name : "Library";
    bool is_its_own = arrived.is_one && (arrived.stay->item.name == s->step->name ||
                                         arrived.stay->item.name == arrived.stay->item.kind);
    if (is_its_own) {
        arrived.name = label_of("its own work");
    }
    if (joins_microtasks(&arrived)) {
        return SAY(hue, title, "The library puts something off until the stack is empty: %s.",
                   joining(&arrived).text);
    }
    if (arrived.stay) {
        return say_queued(s, &arrived, hue, title);
    }
    if (gone) {
        return SAY(hue, title, "The library cancels %s.",
                   describe_function(s, gone->item.name, gone->item.line).text);
    }
    if (s->step->logged == s->step[-1].logged) {
        return SAY(hue, title, "The library runs on, in code that the steps pass over.");
    }
    if (s->journal->lines[s->step->logged - 1].level == LL_LOG_NOTE) {
        return narrate_output(s, hue);
    }
    return SAY(hue, title, "The library, whose code the steps pass over, writes to the console.");
}

static headline say_return(const step_context *s, hue hue) {
    arrival arrived = step_arrival(s);
    const char *value = joins_microtasks(&arrived) ? "" : s->step->detail;
    const journal_frame *before = &s->journal->frames[s->step[-1].frame];
    bool is_library = before->is_library && before->name == s->step->name;
    label done = label_of("Now %s returns%s%s", step_name(s).text, *value ? " " : "", value);
    if (s->step->line == 0 && stack_depth(s) == 0 && !is_library) {
        done = label_of("The script has run to its end");
    }
    if (joins_microtasks(&arrived)) {
        return SAY(hue, "Return", "%s. A promise is %s, so %s.", done.text, settled(s, &arrived),
                   joining(&arrived).text);
    }
    if (s->step->rejects) {
        return SAY(hue, "Return", "%s. A promise is rejected, and has no handler yet.", done.text);
    }
    if (stack_depth(s) > 0) {
        return SAY(hue, "Return", "%s, and its frame leaves the stack.", done.text);
    }
    return SAY(hue, "Stack empty", "%s. Only with an empty stack can anything queued run.",
               done.text);
}

static headline say_throw(const step_context *s) {
    arrival arrived = step_arrival(s);
    if (joins_microtasks(&arrived)) {
        return SAY(HUE_BAD, "Throw", "An exception ends %s and rejects a promise, so %s.",
                   step_name(s).text, joining(&arrived).text);
    }
    if (s->step->rejects) {
        return SAY(HUE_BAD, "Throw",
                   "An exception ends %s and rejects a promise, which has no handler yet.",
                   step_name(s).text);
    }
    return SAY(HUE_BAD, "Throw", "An exception that %s does not catch takes %s off the stack.",
               step_name(s).text, label_count(s->step->count, "frame").text);
}

static headline say_await(const step_context *s, hue hue) {
    const char *then = stack_depth(s) ? ", and its caller goes on" : "";
    const journal_stay *stay = NULL;
    if (journal_arrivals(s->journal, LANE_PROMISE, s->index, &stay) > 0) {
        return SAY(hue, "await", "The promise is pending, so %s leaves the stack to wait for it%s.",
                   step_name(s).text, then);
    }
    bool is_rejected = journal_settlement(s->journal, s->index) == SETTLED_REJECTED;
    return SAY(hue, "await", "Even a %s suspends %s: the rest of it is queued as a microtask%s.",
               is_rejected ? "rejected promise" : "ready value", step_name(s).text, then);
}

headline narrate_step(const journal *journal, size_t step) {
    const step_context *s = &(step_context){journal, step, &journal->steps[step]};
    hue hue = lane_hue(s->step->lane);
    switch ((step_kind)s->step->kind) {
    case STEP_READY:
        if (journal->is_html) {
            return SAY(HUE_NEUTRAL, "Ready",
                       "Nothing has run yet. Reading the page waits as a task.");
        }
        return SAY(HUE_NEUTRAL, "Ready", "Nothing has run yet. The script itself waits as a task.");
    case STEP_START:
        return narrate_start(s);
    case STEP_LINE:
        return say_line(s, hue);
    case STEP_CALL:
        return say_call(s, hue);
    case STEP_SCRIPT:
        if (journal->is_html && stack_depth(s) == 1) {
            return SAY(hue, "Script",
                       "The page's next script runs, in the same task and to its end.");
        }
        return SAY(hue, "Script",
                   "Now %s runs, from its top to its end, with no turn of the loop in between.",
                   strlen(s->step->name) <= LONGEST_NAME ? step_name(s).text : "another script");
    case STEP_LIBRARY:
        return say_library(s, hue);
    case STEP_API:
        return say_api(s, hue);
    case STEP_RETURN:
        return say_return(s, hue);
    case STEP_THROW:
        return say_throw(s);
    case STEP_AWAIT:
        return say_await(s, hue);
    case STEP_YIELD:
        return SAY(hue, "yield", "Now %s leaves the stack, until it is asked for its next value.",
                   step_name(s).text);
    case STEP_RESUME:
        return SAY(hue, "Resume", "Asked for more, %s is back on the stack where it left off.",
                   step_name(s).text);
    case STEP_OUTPUT:
        return narrate_output(s, hue);
    case STEP_IDLE:
        return SAY(HUE_NEUTRAL, "Idle", "Nothing can run, so the loop sleeps%s for %s.",
                   journal->is_node ? " in the poll phase" : "",
                   label_duration(step_duration(s)).text);
    case STEP_ARRIVAL:
        return narrate_arrival(s);
    case STEP_PAINT:
        return SAY(HUE_RENDERING, "Paint",
                   "Style, layout and paint: only now does the screen show "
                   "what the script has changed.");
    case STEP_REPEAT:
        return narrate_repeat(s, hue);
    case STEP_BUSY:
        return SAY(hue, "Busy",
                   "The script computes for %s, in steps too many to show. The stack is "
                   "never empty.",
                   label_duration(step_duration(s)).text);
    default:
        return narrate_end(s);
    }
}

bool step_has_question(const journal *journal, size_t step) {
    return step > 0 && step + 1 < journal->step_count &&
           journal->steps[step + 1].kind == STEP_START;
}
