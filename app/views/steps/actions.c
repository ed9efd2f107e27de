// The actions of the step view. Each brings that view up if another is shown.
#include <stdlib.h>
#include <strings.h>

#include "app/session/actions/input.h"
#include "app/views/steps/choice.h"
#include "app/views/steps/narration.h"
#include "app/views/steps/player.h"
#include "loop/memory.h"

// NULL if the view cannot be shown.
static player *bring_up(session *session) {
    if (!session_is_replaying(session)) {
        session_show(session, &steps_view);
    }
    return session_settings(session)->view == &steps_view ? player_of(session) : NULL;
}

// From 0. SIZE_MAX is the end.
static bool read_step(const char *text, size_t *step) {
    char *end = NULL;
    *step = strtoul(text, &end, 10) - 1;
    return strcasecmp(text, "end") == 0 || (*text > '0' && *text <= '9' && !*end);
}

static const char *check_step(const char *text) {
    size_t step = 0;
    return read_step(text, &step) ? NULL : "give the number of a step, from 1, or \"end\"";
}

static void go_to(session *session, const action *action) {
    player *player = bring_up(session);
    size_t step = 0;
    if (player && !player_postpones(player, session, action) &&
        (!action->text || read_step(action->text, &step))) {
        player->plays = false;
        player_go(player, session, step);
    }
}

static void jump(session *session, const action *action) {
    player *player = bring_up(session);
    if (!player || player_postpones(player, session, action)) {
        return;
    }
    const journal *journal = player_journal(player, session);
    player_follow_time(player, session);
    bool forwards = action->choice == 0;
    size_t step = player->step;
    while (forwards ? step + 1 < journal->step_count : step > 0) {
        step = forwards ? step + 1 : step - 1;
        if (journal->steps[step].kind == STEP_START) {
            break;
        }
    }
    // In predict mode it stops short, to ask.
    bool asks = session_settings(session)->predicts && !player->asks && forwards &&
                step > player->step && step_has_question(journal, step - 1);
    player->plays = false;
    player_go(player, session, step - asks);
    player->asks = asks;
}

static void play(session *session, const action *action) {
    player *player = bring_up(session);
    if (player && !player_postpones(player, session, action)) {
        player_journal(player, session);
        player_follow_time(player, session);
        player_play(player, session, !player->plays);
    }
}

static void set_pace(session *session, const action *action) {
    player_follow_time(player_of(session), session);
    player_of(session)->pace = action->number;
}

static void predict(session *session, const action *action) {
    session_settings(session)->predicts =
        action->text ? action->choice : !session_settings(session)->predicts;
    session_say(session, session_settings(session)->predicts
                             ? "Predict mode: what is to come is hidden"
                             : "Predict mode is off");
}

static const char *check_choice(const char *text) {
    bool fits = strlen(text) < sizeof((stop_content){0}).steps && choice_is_valid(text);
    return fits ? NULL : "give task, log, end, numbers or ranges, as in 2,5-9,end";
}

static void choose_steps(session *session, const action *action) {
    player *player = bring_up(session);
    stop_content *stop = &session_settings(session)->stop;
    snprintf(stop->steps, sizeof stop->steps, "%s", action->text);
    if (player) {
        player->seeks = SEEKS_FIRST;
    }
}

static void ask(session *session, const action *action) {
    player *player = bring_up(session);
    stop_content *stop = &session_settings(session)->stop;
    if (!player) {
        return;
    }
    if (action->text) {
        stop->quiz = (unsigned)action->choice;
    } else {
        stop->quiz = stop->quiz ? QUIZ_NONE : QUIZ_PRINT;
    }
    player->plays = player->is_settled = false;
    player->answer = 0;
    player->seeks = stop->quiz == QUIZ_NEXT ? SEEKS_FIRST : player->seeks;
    player->checks_quiz = stop->quiz != QUIZ_NONE;
    if (player->checks_quiz) {
        player_journal(player, session);
    }
}

static bool is_asking(session *session) {
    quiz quiz;
    return session_settings(session)->view == &steps_view && !session_shows_slide(session) &&
           player_quiz(player_of(session), session, &quiz);
}

static void answer(session *session, const action *action) {
    player *player = player_of(session);
    quiz quiz;
    if (!player_journal(player, session) && session_settings(session)->stop.quiz) {
        player->answer = (size_t)action->number;
    } else if (!player_quiz(player, session, &quiz)) {
        session_complain(session, "no question is being asked");
    } else if (action->number <= (double)quiz.count) {
        player->answer = (size_t)action->number;
        player->is_settled = false;
    }
}

static void click_now(session *session, const action *given) {
    player *player = bring_up(session);
    action click = *given;
    click.row = action_named("click");
    page_input input;
    if (!player || player_postpones(player, session, given) || !player_journal(player, session)) {
        return;
    }
    if (player->journal->is_node) {
        session_complain(session, "there is no page to take input");
    } else if (action_as_input(&click, player->viewport, &input)) {
        player_add_input(player, session, &input);
    }
}

static const char *check_place(const char *text) {
    return action_named("click")->check(text);
}

static const char *const sides[] = {"next", "back", NULL};
static const char *const quizzes[] = {
    [QUIZ_NONE] = "off", [QUIZ_PRINT] = "print", [QUIZ_NEXT] = "next", NULL};
static const char *const switches[] = {"off", "on", NULL};

static const action_row rows[] = {
    {"step", "go to a step: its number, or end", go_to, ACTION_ON_PAGE, 0, ARGUMENT_TEXT, "N|end",
     .check = check_step},
    {"restart", "the first step", go_to, ACTION_ON_PAGE, .keys = {{"Home", NULL}},
     .brief = "restart"},
    {"jump", "the next task; with Shift, the last", jump, ACTION_ON_PAGE | ACTION_REPEATS, 0,
     ARGUMENT_CHOICE, .choices = sides, .keys = {{"n", "next"}, {"Shift+n", "back"}},
     .brief = "next task"},
    {"play", "play the steps, or pause", play, ACTION_ON_PAGE, .key_label = "Space",
     .brief = "play"},
    {"pace", "steps a second, when they play", set_pace, ACTION_SETTING, 0, ARGUMENT_NUMBER,
     .least = 0.1, .most = 1000},
    {"predict", "hide what is to come, for a guess", predict, ACTION_SETTING | ACTION_OPTIONAL, 0,
     ARGUMENT_CHOICE, .choices = switches, .keys = {{"q", NULL}}, .brief = "predict"},
    {"steps", "the steps that the clicker visits", choose_steps, ACTION_SETTING | ACTION_OF_STOP, 0,
     ARGUMENT_TEXT, "task|log|2,5-9", .check = check_choice},
    {"quiz", "ask what it prints, or runs next", ask,
     ACTION_SETTING | ACTION_OF_STOP | ACTION_OPTIONAL, 0, ARGUMENT_CHOICE, .choices = quizzes,
     .keys = {{"Shift+q", NULL}}, .brief = "quiz"},
    {"answer", "answer a quiz", answer, ACTION_SETTING | ACTION_OF_STOP, 0, ARGUMENT_WHOLE,
     .least = 1, .most = QUIZ_MOST_CHOICES,
     .keys = {{"1", "1"}, {"2", "2"}, {"3", "3"}, {"4", "4"}}, .claims_keys = is_asking,
     .key_label = "1-4"},
    {"click-now", "add a click to the run, at this step", click_now,
     ACTION_ON_PAGE | ACTION_OPTIONAL, 0, ARGUMENT_TEXT, "ID", .check = check_place},
};

const action_group steps_actions = {"Steps", rows, LL_COUNT(rows)};
