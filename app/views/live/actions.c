// The actions that move through time: zoom, pan and slow motion.
#include <string.h>

#include "app/session/session.h"
#include "app/views/live/range.h"
#include "loop/memory.h"

static void zoom(session *session, const action *action) {
    live_zoom(session, action->choice ? 2 : 0.5, 0.5);
}

static void pan(session *session, const action *action) {
    live_pan(session, action->choice ? 0.2 : -0.2);
}

// "FROM..TO", or a length that ends at the present.
static const char *read_span(const char *text, ll_time *length, ll_time *end) {
    const char *dots = strstr(text, "..");
    ll_time from = 0;
    const char *wrong = dots ? time_parse(text, (size_t)(dots - text), &from) : NULL;
    const char *last = dots ? dots + 2 : text;
    wrong = wrong ? wrong : time_parse(last, strlen(last), end);
    *length = *end - from;
    *end = dots ? *end : LL_NEVER;
    return wrong || *length >= LIVE_SHORTEST_SPAN
               ? wrong
               : "it must be at least 0.02ms long, as in 400ms..1.2s";
}

static const char *check_span(const char *text) {
    ll_time length = 0;
    ll_time end = 0;
    return read_span(text, &length, &end);
}

static void set_span(session *session, const action *action) {
    settings *settings = session_settings(session);
    settings->timeline_span = 0;
    settings->timeline_end = LL_NEVER;
    if (action->text) {
        read_span(action->text, &settings->timeline_span, &settings->timeline_end);
    }
}

static void set_speed(session *session, const action *action) {
    static const double speeds[] = {0.001, 0.003, 0.01, 0.03, 0.1, 0.25, 0.5, 1};
    if (session_setup_of(session)->shares_thread) {
        session_complain(session,
                         "slow motion needs a thread for the page: leave out --single-thread");
        return;
    }
    if (session_can(session, SUBJECT_RUNS) && !session_can(session, SUBJECT_VIRTUAL_TIME)) {
        if (action->row->variant || action->number != 1) {
            session_complain(session,
                             "a real engine runs at its own speed; slow motion is the model's");
        }
        return;
    }
    double *speed = &session_settings(session)->speed;
    *speed = action->row->variant ? action_step(speeds, LL_COUNT(speeds), *speed, action->choice)
                                  : action->number;
}

static const char *const zooms[] = {"in", "out", NULL};
static const char *const sides[] = {"left", "right", NULL};

static const action_row rows[] = {
    {"zoom", "zoom; the wheel does too", zoom, ACTION_SETTING | ACTION_REPEATS, 0, ARGUMENT_CHOICE,
     .choices = zooms, .keys = {{"ArrowUp", "in"}, {"ArrowDown", "out"}}, .key_label = "↑ ↓",
     .brief = "zoom"},
    {"pan", "pan; a drag does too", pan, ACTION_SETTING | ACTION_REPEATS, 0, ARGUMENT_CHOICE,
     .choices = sides, .keys = {{"Shift+ArrowLeft", "left"}, {"Shift+ArrowRight", "right"}},
     .key_label = "Shift+← →", .brief = "pan"},
    {"span", "the time shown; if none, the present", set_span, ACTION_SETTING | ACTION_OPTIONAL, 0,
     ARGUMENT_TEXT, "FROM..TO", .check = check_span, .keys = {{"End", NULL}}},
    {"speed", "slow motion: 1 is real time", set_speed, ACTION_SETTING, 0, ARGUMENT_NUMBER,
     .least = 0.001, .most = 1},
    {"change-speed", "slower, faster", set_speed, ACTION_SETTING, 1, ARGUMENT_CHOICE,
     .choices = action_directions, .keys = {{"j", "less"}, {"k", "more"}}, .key_label = "J K",
     .brief = "speed"},
};

const action_group timeline_actions = {"Timeline", rows, LL_COUNT(rows)};
