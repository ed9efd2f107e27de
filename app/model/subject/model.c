#include "app/model/subject/model.h"
#include "app/model/page/pace.h"

#include <stdlib.h>

#include "app/model/page/demo.h"
#include "app/model/page/page.h"
#include "app/model/script/script.h"
#include "loop/memory.h"
#include "render/backend/fonts.h"
#include "render/views/widgets/label.h"

// Real time runs after this at the latest, however long the script takes to compile.
#define LONGEST_SET_UP (100 * LL_MS)

typedef struct {
    subject subject;
    page *page;
    script_source *script;
    fonts *fonts; // the page's own, since it measures text on its thread
    bool in_window;
    extent viewport;
    const theme *theme;
    subject_pace pace;
    ll_time set_up_until; // in wall time; 0 once the page is set up
} model;

static page *page_of(subject *subject) {
    return ((model *)subject)->page;
}

static subject_state state(subject *subject) {
    page *page = page_of(subject);
    return (subject_state){.now = ll_clock_now(page_clock(page)),
                           .hz = page_hz(page),
                           .status = page_status(page),
                           .is_over = page_is_over(page),
                           .is_quiet = subject->source && ll_clock_is_quiet(page_clock(page)),
                           .is_typing = page_is_typing(page),
                           .is_stopping = page_is_stopping(page),
                           .slowdown = page_slowdown(page),
                           .trouble = page_trouble(page)};
}

static void destroy(subject *subject) {
    model *self = (model *)subject;
    page_destroy(self->page);
    script_free(self->script);
    fonts_destroy(self->fonts);
    free(self);
}

static subject *start_again(subject *subject, const subject_setup *setup, char **error) {
    return model_open(subject->source, setup, error);
}

// The clock is held until then, so that no cue overtakes the script.
static bool is_set_up(model *self, ll_time patience) {
    ll_span open[LL_TRACK_DEPTH];
    if (self->set_up_until &&
        (page_advance(self->page, 1, patience) || ll_wall_now() > self->set_up_until ||
         ll_track_open_spans(ll_record_main_track(self->subject.record), 0, open) > 0)) {
        self->set_up_until = 0;
    }
    return !self->set_up_until;
}

static void follow_pace(model *self) {
    ll_clock *clock = page_clock(self->page);
    bool is_real = ll_clock_kind_of(clock) == LL_CLOCK_REAL;
    if (self->pace == PACE_REAL && !is_real && is_set_up(self, 0)) {
        ll_clock_release(clock, LL_CLOCK_REAL);
    } else if (self->pace == PACE_PAUSED || (self->pace == PACE_DRIVEN && is_real)) {
        ll_clock_hold(clock);
    }
}

static void adjust(subject *subject, const subject_conditions *wanted) {
    model *self = (model *)subject;
    if (wanted->viewport.w != self->viewport.w || wanted->viewport.h != self->viewport.h ||
        wanted->theme != self->theme) {
        self->viewport = wanted->viewport;
        self->theme = wanted->theme;
        page_set_look(self->page, self->viewport, self->theme);
    }
    page_set_hidden(self->page, wanted->hidden);
    self->pace = wanted->pace;
    follow_pace(self);
}

static bool advance(subject *subject, ll_time until, ll_time patience) {
    model *self = (model *)subject;
    if (self->pace == PACE_REAL && ll_clock_kind_of(page_clock(self->page)) != LL_CLOCK_REAL) {
        ll_time give_up = ll_time_after(ll_wall_now(), patience);
        while (!is_set_up(self, ll_time_min(patience, LL_MS))) {
            patience = give_up - ll_wall_now();
            if (patience <= 0) {
                return false;
            }
        }
        follow_pace(self);
    }
    // The script's first task comes before a cue for the very start.
    bool reached =
        page_advance(self->page, ll_time_max(until, self->set_up_until ? 1 : 0), patience);
    self->set_up_until = reached ? 0 : self->set_up_until;
    return reached;
}

static ll_time take_turn(subject *subject) {
    return page_take_turn(page_of(subject));
}

static void stop(model *self) {
    ll_span open[LL_TRACK_DEPTH];
    size_t depth = ll_track_open_spans(ll_record_main_track(self->subject.record),
                                       ll_clock_now(page_clock(self->page)), open);
    page_stop(self->page);
    if (self->script && self->in_window && depth > 0 && open[0].busy > LL_LONG_TASK) {
        label busy = label_duration(open[0].busy);
        page_note_when_stopped(self->page, label_of("stopped a task after %s", busy.text).text);
    }
}

static const char *perform(subject *subject, const subject_command *command) {
    page *page = page_of(subject);
    switch (command->kind) {
    case COMMAND_INPUT:
        if (!page_display(page)) {
            return "there is no page to take input";
        }
        page_post_input(page, &command->input, command->at, command->unmeasured);
        return NULL;
    case COMMAND_WORK:
        return page_inject(page, command->way, command->amount, command->slice);
    default:
        stop((model *)subject);
        return NULL;
    }
}

static void present(subject *subject, const theme *theme, page_picture *picture) {
    page_present(page_of(subject), theme, picture);
}

static bool element_at(subject *subject, point at, char id[ELEMENT_ID_BYTES]) {
    return page_element_at(page_of(subject), at, id);
}

static void loop_status(subject *subject, ll_status *status) {
    ll_loop_status(page_loop(page_of(subject)), status);
}

static const subject_type model_type = {.state = state,
                                        .destroy = destroy,
                                        .start_again = start_again,
                                        .adjust = adjust,
                                        .advance = advance,
                                        .take_turn = take_turn,
                                        .perform = perform,
                                        .present = present,
                                        .element_at = element_at,
                                        .loop_status = loop_status};

unsigned model_abilities(script_rules rules) {
    unsigned abilities = SUBJECT_RUNS | SUBJECT_VIRTUAL_TIME | SUBJECT_SHOWS_QUEUES;
    return rules == SCRIPT_BROWSER ? abilities | SUBJECT_HAS_PAGE : abilities;
}

subject *model_open(const script_source *script, const subject_setup *setup, char **error) {
    model *self = ll_alloc(1, sizeof *self);
    *self = (model){.script = script ? source_copy(script) : NULL,
                    .fonts = fonts_create(),
                    .in_window = setup->in_window,
                    .viewport = setup->viewport,
                    .theme = setup->theme,
                    .set_up_until = setup->shares_thread ? 0 : ll_wall_now() + LONGEST_SET_UP};
    self->page = page_create(&(page_setup){
        .content = script ? script_content(setup->rules) : &demo_content,
        .config = self->script,
        .hz = setup->hz,
        .viewport = setup->viewport,
        .theme = setup->theme,
        .ruler = script || setup->is_seen ? fonts_ruler(self->fonts) : NULL,
        .out = setup->out,
        .err = setup->err,
        .unattended = setup->unattended,
        .has_real_date = setup->is_real_time,
        .in_window = setup->in_window,
        .no_compositor = setup->no_compositor,
        .shares_thread = setup->shares_thread,
    });
    if (!self->page) {
        *error = ll_strdup("no thread could be started for the page");
        script_free(self->script);
        fonts_destroy(self->fonts);
        free(self);
        return NULL;
    }
    self->subject = (subject){.type = &model_type,
                              .abilities = model_abilities(setup->rules),
                              .name = script ? self->script->name : NULL,
                              .source = self->script,
                              .rules = setup->rules,
                              .record = page_record(self->page),
                              .display = page_display(self->page)};
    // No option may overtake the script, or the run would not repeat exactly.
    if (!setup->in_window && !setup->is_real_time) {
        page_await_first_charge(self->page);
    }
    return &self->subject;
}
