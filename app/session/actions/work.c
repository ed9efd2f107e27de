// The actions that give the page work.
#include "app/session/internal.h"
#include "loop/memory.h"

#define MOST_WORK_MS 600e3

static void inject(session *session, const action *action) {
    subject_command work = {COMMAND_WORK, .way = (way)action->row->variant,
                            .amount = session->settings.work, .slice = session->settings.slice};
    if (action->row->argument == ARGUMENT_NONE) {
        work.amount = LL_NEVER;
    } else if (action->text) {
        work.amount = action->time;
    }
    const char *refusal = session_command(session, work);
    if (refusal) {
        session_complain(session, "%s: %s", action->row->name, refusal);
    }
}

static void announce(session *session) {
    session_say(session, "%s of work, in %s slices", label_duration(session->settings.work).text,
                label_duration(session->settings.slice).text);
}

static ll_time *setting_of(session *session, const action *action) {
    return action->row->variant ? &session->settings.slice : &session->settings.work;
}

static void set_amount(session *session, const action *action) {
    *setting_of(session, action) = action->time;
}

static void step_amount(session *session, const action *action) {
    static const double amounts[] = {50, 100, 200, 300, 600, 1000, 2000, 3000, 5000};
    static const double slices[] = {0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 50, 100};
    ll_time *setting = setting_of(session, action);
    double ms = ll_time_to_ms(*setting);
    *setting = ll_time_from_ms(action->row->variant
                                   ? action_step(slices, LL_COUNT(slices), ms, action->choice)
                                   : action_step(amounts, LL_COUNT(amounts), ms, action->choice));
    announce(session);
}

enum {
    GIVES_WORK = ACTION_ON_PAGE | ACTION_GIVES_WORK | ACTION_SHAPES_RUN,
    SIZES_WORK = ACTION_SETTING | ACTION_SHAPES_RUN
};

#define WORK(way) \
    .run = inject, .variant = (way), .argument = ARGUMENT_TIME, .least = 0.001, .most = MOST_WORK_MS
#define SLICED(way) WORK(way), .flags = GIVES_WORK | ACTION_OPTIONAL

static const action_row rows[] = {
    {"long", "one long task", WORK(WAY_LONG), .flags = GIVES_WORK,
     .keys = {{"1", "40ms"}, {"2", "100ms"}, {"3", "250ms"}, {"4", "1000ms"}, {"5", "3000ms"}},
     .key_label = "1-5", .brief = "long task"},
    {"microtasks", "slices, by microtasks", SLICED(WAY_MICROTASKS), .keys = {{"m", NULL}},
     .brief = "microtasks"},
    {"timeout", "slices, by setTimeout(0)", SLICED(WAY_TIMEOUT), .keys = {{"t", NULL}},
     .brief = "setTimeout"},
    {"message", "slices, by MessageChannel", SLICED(WAY_MESSAGE), .keys = {{"c", NULL}}},
    {"yield", "slices, by scheduler.yield()", SLICED(WAY_YIELD), .keys = {{"y", NULL}},
     .brief = "yield"},
    {"background", "slices, by background postTask", SLICED(WAY_BACKGROUND), .keys = {{"g", NULL}}},
    {"idle", "slices, by idle callbacks", SLICED(WAY_IDLE), .keys = {{"i", NULL}}, .brief = "idle"},
    {"worker", "the work in a worker", SLICED(WAY_WORKER), .keys = {{"w", NULL}},
     .brief = "worker"},
    {"heavy-frames", "work in every frame", WORK(WAY_HEAVY_FRAMES), .flags = GIVES_WORK,
     .keys = {{"r", "25ms"}}},
    {"spin", "a task that never ends", inject, GIVES_WORK, WAY_SPIN, .keys = {{"l", NULL}}},
    {"starve", "microtasks that never end", inject, GIVES_WORK, WAY_STARVE, .keys = {{"x", NULL}}},
    {"work", "how much work the keys inject", set_amount, SIZES_WORK, 0, ARGUMENT_TIME,
     .least = 0.001, .most = MOST_WORK_MS},
    {"slice", "how long a slice is", set_amount, SIZES_WORK, 1, ARGUMENT_TIME, .least = 0.05,
     .most = MOST_WORK_MS},
    {"change-work", "less or more work", step_amount, SIZES_WORK | ACTION_REPEATS, 0,
     ARGUMENT_CHOICE, .choices = action_directions, .keys = {{"[", "less"}, {"]", "more"}},
     .key_label = "[ ]", .brief = "work"},
    {"change-slice", "shorter or longer slices", step_amount, SIZES_WORK | ACTION_REPEATS, 1,
     ARGUMENT_CHOICE, .choices = action_directions, .keys = {{"9", "less"}, {"0", "more"}},
     .key_label = "9 0", .brief = "slice"},
};

const action_group work_actions = {"Work", rows, LL_COUNT(rows)};
