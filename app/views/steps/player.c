#include "app/views/steps/player.h"

#include <stdlib.h>
#include <string.h>

#include "app/model/script/script.h"
#include "app/session/actions/input.h"
#include "app/views/steps/choice.h"
#include "app/views/steps/narration.h"
#include "app/views/steps/questions.h"
#include "app/views/steps/scene.h"
#include "loop/memory.h"

#define QUIT_PATIENCE (500 * LL_MS)
#define PREVIEW_TIME (200 * LL_MS)
// A click after the end comes this much later, as one by hand would.
#define CLICK_DELAY (100 * LL_MS)

ll_time player_now(session *session) {
    return session_setup_of(session)->in_window ? ll_wall_now() : session_run_time(session);
}

// ---- The run's inputs: what the page has been given, what cues are yet to give it, and clicks
// here

static void add_input(input_list *list, ll_time at, const page_input *input) {
    list->items = ll_reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    size_t place = list->count++;
    for (; place > 0 && list->items[place - 1].at > at; place--) {
        list->items[place] = list->items[place - 1];
    }
    list->items[place] = (timed_input){ll_time_max(0, at), *input};
}

typedef struct {
    input_list *list;
    extent viewport;
} input_gatherer;

static void add_if_input(void *context, ll_time at, const action *action) {
    const input_gatherer *gatherer = context;
    page_input input;
    if (action_as_input(action, gatherer->viewport, &input)) {
        add_input(gatherer->list, at, &input);
    }
}

static input_list gather_inputs(const player *self, session *session) {
    input_list list = {0};
    session_visit_cues(session, add_if_input, &(input_gatherer){&list, self->viewport});
    for (size_t i = 0; i < self->added.count; i++) {
        add_input(&list, self->added.items[i].at, &self->added.items[i].input);
    }
    return list;
}

// On the real clock a cue is done a little after its time, which is no reason to record again.
static bool are_alike(const input_list *a, const input_list *b) {
    bool alike = a->count == b->count;
    for (size_t i = 0; alike && i < a->count; i++) {
        alike = llabs(a->items[i].at - b->items[i].at) < 50 * LL_MS;
    }
    return alike;
}

// ---- The journal

static void stop_recording(player *self) {
    if (self->recording) {
        journal_destroy(recording_finish(self->recording));
        self->recording = NULL;
    }
}

static void record(player *self, session *session, bool is_preview) {
    ll_time end = session_setup_of(session)->duration;
    ll_time origin = session_play_time(session) - session_state(session).now;
    bool has_end = !session_setup_of(session)->in_window && end != LL_NEVER && end > origin;
    self->records_preview = is_preview;
    self->recording_since = ll_wall_now();
    script_rules rules = session_subject(session)->rules;
    self->recording =
        recording_start(&(recording_setup){.source = session_subject(session)->source,
                                           .rules = rules,
                                           .content = script_content(rules),
                                           .hz = session_window(session)->hz,
                                           .viewport = self->viewport,
                                           .theme = self->theme,
                                           .inputs = self->inputs.items,
                                           .input_count = self->inputs.count,
                                           .duration = has_end ? end - origin : LL_NEVER,
                                           .wall_limit = is_preview ? PREVIEW_TIME : 0,
                                           .is_preview = is_preview});
}

static void record_if_stale(player *self, session *session) {
    bool is_first = !self->journal && !self->recording;
    if (is_first) {
        self->viewport = session_viewport(session);
    }
    input_list inputs = gather_inputs(self, session);
    bool needs_colours =
        self->theme != session_settings(session)->theme && self->journal && self->journal->has_page;
    if (!is_first && !needs_colours && are_alike(&inputs, &self->inputs)) {
        free(inputs.items);
        return;
    }
    stop_recording(self);
    free(self->inputs.items);
    self->inputs = inputs;
    self->theme = session_settings(session)->theme;
    record(self, session, session_setup_of(session)->in_window && !self->journal);
}

static size_t arrival_of_input(const journal *journal, ll_time at, size_t otherwise) {
    for (size_t i = 0; i < journal->stay_count; i++) {
        const journal_stay *stay = &journal->stays[i];
        if (stay->lane == LL_QUEUE_INPUT && journal->steps[stay->from].time >= at) {
            return stay->from;
        }
    }
    return otherwise;
}

// Many steps can share one instant, and those before the click are not to be skipped.
static void meet_input(player *self, session *session) {
    size_t arrival = arrival_of_input(self->journal, self->seeks_input, self->step);
    if (arrival <= self->step + 2) {
        player_go(self, session, arrival);
        self->shown_from = self->step - (self->step > 0);
    } else {
        session_say(session, "The click arrives at step %zu", arrival + 1);
    }
    self->seeks_input = LL_NEVER;
}

static void take_journal(player *self, session *session) {
    journal_destroy(self->journal);
    self->journal = recording_finish(self->recording);
    self->recording = NULL;
    if (!self->source.lines) {
        self->source = source_index(session_subject(session)->source->text);
    }
    self->run.title = session_subject_name(session);
    self->run.source = &self->source;
    scene_fill_run(self->journal, &self->run);
    size_t last = self->journal->step_count - 1;
    self->is_preview = self->records_preview && *journal_limit(self->journal);
    if (self->is_preview) {
        self->journal->steps[last].detail = "the time that there was to record it";
        record(self, session, false);
    }
    self->step = self->wanted < last ? self->wanted : last;
    self->shown_from = self->step;
    if (self->seeks_input != LL_NEVER && !self->is_preview) {
        meet_input(self, session);
    }
}

// The first question from that step on; the step itself if there is none.
static size_t find_question(const journal *journal, size_t from) {
    quiz quiz;
    for (size_t step = from; step < journal->step_count; step++) {
        if (question_on_next(journal, step, NOT_ANSWERED, &quiz)) {
            return step;
        }
    }
    return from;
}

static void seek(player *self, session *session) {
    const stop_content *stop = &session_settings(session)->stop;
    bool forwards = self->seeks == SEEKS_FIRST;
    size_t step = choice_find(stop->steps, self->journal,
                              forwards ? 0 : self->journal->step_count - 1, forwards);
    if (step == SIZE_MAX) {
        session_complain(session, "steps=%s chooses none of the %zu steps", stop->steps,
                         self->journal->step_count);
        step = 0;
    }
    if (stop->quiz == QUIZ_NEXT) {
        step = find_question(self->journal, stop->steps[0] ? step : self->step);
    }
    size_t answer = self->answer;
    player_go(self, session, step);
    self->shown_from = self->step;
    self->answer = answer;
    // A still picture of a stop is of its last step, unless the speaker has moved.
    self->has_moved = !forwards;
}

bool player_quiz(player *self, session *session, quiz *quiz) {
    const settings *settings = session_settings(session);
    size_t answer = self->answer ? self->answer - 1 : NOT_ANSWERED;
    if (!self->journal || self->is_preview) {
        return false;
    }
    if (settings->stop.quiz == QUIZ_PRINT) {
        return question_on_output(self->journal, answer, quiz);
    }
    bool asks = settings->stop.quiz == QUIZ_NEXT || (self->asks && settings->predicts);
    return asks && question_on_next(self->journal, self->step, answer, quiz);
}

static void check_quiz(player *self, session *session) {
    stop_content *stop = &session_settings(session)->stop;
    quiz quiz;
    if (stop->quiz && !player_quiz(self, session, &quiz)) {
        session_complain(session, stop->quiz == QUIZ_PRINT
                                      ? "a quiz needs a script that prints two different lines"
                                      : "from here on, no two things wait at once");
        stop->quiz = QUIZ_NONE;
    }
    self->checks_quiz = false;
}

const journal *player_update(player *self, session *session, ll_time patience) {
    if (view_refusal(&steps_view, session)) {
        return NULL;
    }
    record_if_stale(self, session);
    ll_time give_up = ll_time_after(ll_wall_now(), ll_time_max(0, patience));
    while (self->recording && recording_wait(self->recording, give_up - ll_wall_now())) {
        take_journal(self, session);
    }
    if (self->seeks != SEEKS_NOTHING && self->journal && !self->is_preview) {
        seek(self, session);
    }
    if (self->checks_quiz && self->journal && !self->is_preview) {
        check_quiz(self, session);
    }
    return self->journal;
}

const journal *player_journal(player *self, session *session) {
    return player_update(self, session, session_setup_of(session)->in_window ? 0 : LL_NEVER);
}

bool player_postpones(player *self, session *session, const action *action) {
    bool postpones = session_setup_of(session)->in_window && !player_journal(self, session);
    if (postpones) {
        session_postpone(session, action);
    }
    return postpones;
}

const journal *player_final_journal(player *self, session *session) {
    if (!session_setup_of(session)->in_window) {
        return player_update(self, session, LL_NEVER);
    }
    if (!self->quit_at) {
        self->quit_at = ll_wall_now();
    }
    return player_update(self, session, self->quit_at + QUIT_PATIENCE - ll_wall_now());
}

void player_forget(player *self) {
    stop_recording(self);
    journal_destroy(self->journal);
    source_free(&self->source);
    free(self->inputs.items);
    free(self->added.items);
    double pace = self->pace;
    memset(self, 0, sizeof *self);
    self->pace = pace;
    self->seeks_input = LL_NEVER;
}

// ---- Moving

void player_go(player *self, session *session, size_t step) {
    size_t last = self->journal ? self->journal->step_count - 1 : SIZE_MAX;
    self->shown_from = self->step;
    self->wanted = step;
    self->step = step < last ? step : last;
    self->moved_at = player_now(session);
    self->has_moved = true;
    self->asks = false;
    self->answer = 0;
    self->seeks = SEEKS_NOTHING;
    self->scroll = 0;
    self->is_settled = false;
}

void player_play(player *self, session *session, bool plays) {
    bool is_at_end = self->journal && self->step + 1 == self->journal->step_count;
    if (plays) {
        player_go(self, session, is_at_end ? 0 : self->step + (self->journal != NULL));
    }
    self->plays = plays;
}

// In predict mode, playing stops at each question.
void player_follow_time(player *self, session *session) {
    ll_time interval = (ll_time)((double)LL_SECOND / self->pace);
    ll_time now = player_now(session);
    // A window that was away for a while does not catch up.
    ll_time due = self->moved_at + interval;
    if (session_setup_of(session)->in_window) {
        due = ll_time_max(due, now - 100 * LL_MS);
    }
    for (; self->plays && self->journal && due <= now; due += interval) {
        if (session_settings(session)->predicts && step_has_question(self->journal, self->step)) {
            self->asks = true;
        } else {
            player_go(self, session, self->step + 1);
            self->moved_at = due;
        }
        self->plays = !self->asks && self->step + 1 < self->journal->step_count;
    }
}

void player_add_input(player *self, session *session, const page_input *input) {
    const journal_step *step = &self->journal->steps[self->step];
    bool is_over = step->kind == STEP_END && !step->detail[0] && !step->count;
    self->seeks_input = step->time + (is_over ? CLICK_DELAY : 1);
    self->plays = false;
    self->is_settled = false;
    add_input(&self->added, self->seeks_input, input);
    player_journal(self, session);
}
