// The step view: draws the player's step, and gives next, back, pause and speed its own meanings.

#include "app/views/steps/choice.h"
#include "app/views/steps/narration.h"
#include "app/views/steps/outputs.h"
#include "app/views/steps/player.h"
#include "app/views/steps/scene.h"
#include "loop/memory.h"

#define GLIDE_TIME (380 * LL_MS)
// Most scripts are recorded within this, and so never show the notice.
#define NOTICE_DELAY (300 * LL_MS)

static void subject_closes(void *self) {
    player_forget(self);
}

static void reset(void *self) {
    ((player *)self)->pace = 1;
}

static void init(void *self) {
    reset(self);
    player_forget(self);
}

// A stop in this view is left from its last step.
static void replay_ended(void *self, session *session) {
    if (!session_settings(session)->stop.quiz) {
        ((player *)self)->seeks = SEEKS_LAST;
    }
}

static const char *refusal(session *session) {
    if (!session_subject(session)->source) {
        return "the step view needs a script: name one, or drop one on the window";
    }
    return session_can(session, SUBJECT_VIRTUAL_TIME)
               ? NULL
               : "a real engine cannot be stepped; the model can";
}

static float glide_of(const player *self, session *session, bool for_saving) {
    if (for_saving &&
        (session_setup_of(session)->in_window || session_setup_of(session)->is_still)) {
        return 1;
    }
    double length = fmin(GLIDE_TIME, self->plays ? 0.7 * LL_SECOND / self->pace : INFINITY);
    double share = (double)(player_now(session) - self->moved_at) / length;
    return self->shown_from == self->step || self->scrubs ? 1 : clamp((float)share, 0, 1);
}

// A picture of a whole run or stop, with no word of which step, is of its end, as in the other
// views. That of a question must not give the answer away.
static bool shows_end(const player *self, session *session) {
    bool is_question = session_settings(session)->predicts && session_stop_count(session) > 1;
    return session_setup_of(session)->is_still && !session_setup_of(session)->in_window &&
           !self->has_moved && !is_question && !session_is_cued(session);
}

// Recording can take many seconds, so in an open window a screenshot is of what is on the screen.
static const journal *journal_to_draw(player *self, session *session, bool for_saving) {
    if (!for_saving) {
        return player_update(self, session, 0);
    }
    if (session_window(session)->quit && !self->journal) {
        return player_final_journal(self, session);
    }
    return player_journal(self, session);
}

static bool is_ready(void *self, session *session) {
    return player_update(self, session, 0) != NULL;
}

static void draw(void *state, session *session, painter *p, rect area, bool wait) {
    player *self = state;
    const journal *journal = journal_to_draw(self, session, wait);
    if (!journal) {
        bool is_slow = ll_wall_now() - self->recording_since >= NOTICE_DELAY;
        paint_notice(p, area, is_slow ? "Running the script, to record its steps…" : "");
        return;
    }
    player_follow_time(self, session);
    quiz quiz;
    if (player_quiz(self, session, &quiz)) {
        self->quiz_layout = paint_quiz(p, area, &quiz, self->run.title, &self->source);
        self->is_settled = !self->recording;
        return;
    }
    steps_scene *scene = &self->scene;
    size_t step = self->step;
    if (shows_end(self, session)) {
        size_t last = choice_find(session_settings(session)->stop.steps, journal,
                                  journal->step_count - 1, false);
        step = last == SIZE_MAX ? step : last;
    }
    scene_fill_step(journal, step, self->shown_from, scene);
    scene->run = &self->run;
    scene->glide = glide_of(self, session, wait);
    scene->scroll = self->scroll;
    scene->hides_future = session_settings(session)->predicts;
    scene->pace = self->plays ? label_of("%g a second", self->pace) : (label){""};
    if (self->asks && session_settings(session)->predicts) {
        scene->headline = (headline){HUE_NEUTRAL, label_of("What runs next?"),
                                     label_of("The stack is empty. Which item does the loop take, "
                                              "and why?")};
    }
    if (self->is_preview && step + 1 == journal->step_count) {
        scene->headline = (headline){
            HUE_NEUTRAL, label_of("And so on"),
            label_of("The script goes on, and more of its steps are still being recorded.")};
    }
    self->layout = steps_arrange(&self->run, area, (steps_panel)session_settings(session)->panel);
    paint_steps(p, scene, &self->layout);
    self->is_settled |= !wait && scene->glide >= 1 && !self->recording;
    self->is_settled &= !self->recording;
}

// The first click tells the answer. The second goes on to the steps, or in a talk that has chosen
// none, to the next stop.
static bool leave_quiz(player *self, session *session, bool forwards) {
    stop_content *stop = &session_settings(session)->stop;
    self->is_settled = false;
    if (forwards != (self->answer > 0)) {
        self->answer = forwards ? QUIZ_MOST_CHOICES + 1 : 0;
        return true;
    }
    if (session_stop_count(session) > 1 && stop->quiz && (!forwards || !stop->steps[0])) {
        return session_is_replaying(session);
    }
    if (stop->quiz == QUIZ_PRINT) {
        self->seeks = SEEKS_FIRST;
    } else {
        player_go(self, session, forwards ? self->step + 1 : self->step);
    }
    stop->quiz = QUIZ_NONE;
    self->answer = 0;
    return true;
}

static bool move_by_one(player *self, session *session, bool forwards) {
    const journal *journal = player_journal(self, session);
    player_follow_time(self, session);
    self->plays = false;
    quiz quiz;
    if (player_quiz(self, session, &quiz)) {
        return leave_quiz(self, session, forwards);
    }
    if (session_settings(session)->predicts && forwards != self->asks &&
        step_has_question(journal, self->step)) {
        self->asks = forwards;
        return true;
    }
    const char *chosen = session_settings(session)->stop.steps;
    size_t step =
        choice_find(chosen, journal, forwards ? self->step + 1 : self->step - 1, forwards);
    if (step == SIZE_MAX && forwards && self->is_preview) {
        step = self->step + 1;
    }
    bool can_move = step != SIZE_MAX;
    if (can_move) {
        player_go(self, session, step);
    }
    return can_move || session_is_replaying(session);
}

static bool act(void *state, session *session, const action *action) {
    static const double paces[] = {0.25, 0.5, 1, 2, 4, 8, 16, 60, 250, 1000};
    player *self = state;
    const action_row *row = action->row;
    if (row == action_named("next") || row == action_named("back")) {
        return player_postpones(self, session, action) ||
               move_by_one(self, session, row == action_named("next"));
    }
    if (row == action_named("pause")) {
        action_named("play")->run(session, action);
        return true;
    }
    if (row == action_named("change-speed")) {
        player_follow_time(self, session);
        self->pace = action_step(paces, LL_COUNT(paces), self->pace, action->choice);
        session_say(session, "%g step%s a second", self->pace, self->pace == 1 ? "" : "s");
        return true;
    }
    if (row == action_named("span") && !session_is_cued(session) &&
        !session_is_replaying(session)) {
        session_do(session, "step", "end"); // the End key
    }
    if (row == action_named("panel") && !action->text && !self->run.has_page) {
        session_settings(session)->panel += session_settings(session)->panel + 1 == STEPS_PAGE;
    }
    self->plays &= row != action_named("stop");
    return false;
}

static void turn_wheel(player *self, session *session, const pointer_event *event) {
    int notches = (int)(event->wheel > 0 ? ceilf(event->wheel) : floorf(event->wheel));
    if (rect_contains(self->layout.source, event->at)) {
        float lines = (float)(self->scene.source ? self->scene.source : &self->source)->count;
        float focus = (float)self->scene.focus_line;
        self->scroll = (int)clamp((float)(self->scroll - 3 * notches), -focus, lines - focus);
    } else if ((int64_t)self->step - notches >= 0) {
        session_do(session, "step", label_of("%zu", self->step + 1 - (size_t)notches).text);
    }
}

static void pointer(void *state, session *session, const pointer_event *event) {
    player *self = state;
    const steps_layout *layout = &self->layout;
    if (!self->journal) {
        return;
    }
    quiz quiz;
    if (player_quiz(self, session, &quiz)) {
        for (size_t i = 0; i < quiz.count && event->kind == POINTER_PRESS; i++) {
            if (rect_contains(self->quiz_layout.choices[i], event->at)) {
                session_do(session, "answer", label_of("%zu", i + 1).text);
            }
        }
        return;
    }
    if (event->kind == POINTER_WHEEL) {
        turn_wheel(self, session, event);
        return;
    }
    bool presses = event->kind == POINTER_PRESS;
    self->scrubs = presses ? rect_contains(layout->timeline, event->at)
                           : self->scrubs && event->kind == POINTER_MOVE;
    size_t step = self->scrubs ? steps_at(&self->run, layout, event->at.x) : self->step;
    if (step != self->step) {
        session_do(session, "step", label_of("%zu", step + 1).text);
        self->shown_from = self->step;
    }
    if (presses && self->scene.page && rect_contains(layout->viewport, event->at)) {
        float x = (event->at.x - layout->viewport.x) / layout->page_scale / self->viewport.w;
        float y = (event->at.y - layout->viewport.y) / layout->page_scale / self->viewport.h;
        session_do(session, "click-now", label_of("%.2f%%,%.2f%%", x * 100, y * 100).text);
    }
}

static bool is_at_rest(void *state, session *session) {
    (void)session;
    const player *self = state;
    return self->is_settled && !self->plays && self->seeks == SEEKS_NOTHING;
}

static const char *const panels[] = {[STEPS_ALL] = "all",           [STEPS_SOURCE] = "source",
                                     [STEPS_STACK] = "stack",       [STEPS_QUEUES] = "queues",
                                     [STEPS_CONSOLE] = "console",   [STEPS_PAGE] = "page",
                                     [STEPS_TIMELINE] = "timeline", NULL};

static const char *const *key_bar(session *session) {
    static const char *const names[] = {"back",         "next", "restart", "play",
                                        "change-speed", "jump", "predict", "quiz",
                                        "view",         "shot", "help",    NULL};
    (void)session;
    return names;
}

static bool current_quiz(void *self, session *session, quiz *quiz) {
    player_journal(self, session);
    return player_quiz(self, session, quiz);
}

const view steps_view = {.name = "steps",
                         .panels = panels,
                         .actions = &steps_actions,
                         .key_bar = key_bar,
                         .state_size = sizeof(player),
                         .init = init,
                         .release = subject_closes,
                         .subject_closes = subject_closes,
                         .reset = reset,
                         .replay_ended = replay_ended,
                         .refusal = refusal,
                         .is_ready = is_ready,
                         .draw = draw,
                         .is_at_rest = is_at_rest,
                         .act = act,
                         .pointer = pointer,
                         .quiz = current_quiz,
                         .show_slide = steps_show_slide,
                         .save = steps_save_table,
                         .find_limit = steps_find_limit,
                         .report_limit = steps_report};
