#include "app/session/idle_subject.h"

#include <stdlib.h>

#include "loop/clock.h"
#include "loop/memory.h"

typedef struct {
    subject subject;
    ll_clock *clock;
    char *name;
    double hz;
} idle_subject;

static ll_clock *clock_of(subject *subject) {
    return ((idle_subject *)subject)->clock;
}

static subject_state state(subject *subject) {
    return (subject_state){.now = ll_clock_now(clock_of(subject)),
                           .hz = ((idle_subject *)subject)->hz,
                           .is_quiet = true};
}

static void destroy(subject *subject) {
    ll_record_destroy(subject->record);
    ll_clock_destroy(clock_of(subject));
    free(((idle_subject *)subject)->name);
    free(subject);
}

static subject *start_again(subject *subject, const subject_setup *setup, char **error) {
    (void)error;
    return idle_subject_open(subject->name, setup->hz, 0);
}

static void adjust(subject *subject, const subject_conditions *conditions) {
    bool is_real = ll_clock_kind_of(clock_of(subject)) == LL_CLOCK_REAL;
    if (conditions->pace == PACE_REAL && !is_real) {
        ll_clock_release(clock_of(subject), LL_CLOCK_REAL);
    } else if (conditions->pace != PACE_REAL && is_real) {
        ll_clock_hold(clock_of(subject));
    }
}

static bool advance(subject *subject, ll_time until, ll_time patience) {
    return until == LL_NEVER || ll_clock_advance(clock_of(subject), until, patience);
}

static const char *perform(subject *subject, const subject_command *command) {
    (void)subject;
    (void)command;
    return NULL;
}

static const subject_type idle_type = {.state = state,
                                       .destroy = destroy,
                                       .start_again = start_again,
                                       .adjust = adjust,
                                       .advance = advance,
                                       .perform = perform};

subject *idle_subject_open(const char *name, double hz, ll_time start) {
    idle_subject *self = ll_alloc(1, sizeof *self);
    self->clock = ll_clock_create(LL_CLOCK_VIRTUAL);
    ll_clock_advance(self->clock, start, LL_NEVER);
    self->name = ll_strdup_or_null(name);
    self->hz = hz;
    self->subject = (subject){.type = &idle_type,
                              .abilities = SUBJECT_RUNS | SUBJECT_VIRTUAL_TIME,
                              .name = self->name,
                              .record = ll_record_create(LL_RECORD_LIVE)};
    ll_record_open_track(self->subject.record, LL_TRACK_MAIN, "Main thread");
    return &self->subject;
}

bool subject_is_idle(const subject *subject) {
    return subject->type == &idle_type;
}
