// The subject's interface, on the window's thread. program.h says how it meets the driver.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/base/background.h"
#include "app/real/node/program.h"
#include "app/real/node/real_node.h"
#include "app/real/node/stats.h"
#include "loop/memory.h"

enum { FIRST_CLIENTS = 10 };

typedef struct {
    subject subject;
    program program;
    pthread_t driver;
    int wake[2];
    bool has_told_rest;
    char engine[sizeof((program_shared *)NULL)->engine];
    char trouble[sizeof((program_shared *)NULL)->trouble];
} real_node;

static program_shared *lock(subject *base) {
    return program_lock(&((real_node *)base)->program);
}

static void unlock(subject *base) {
    program_unlock(&((real_node *)base)->program);
}

static void unlock_and_wake(subject *base) {
    unlock(base);
    (void)!write(((real_node *)base)->wake[1], "", 1); // a full pipe wakes it just as well
}

static bool is_settled(const program_shared *shared) {
    return shared->wants_time || shared->is_settled || shared->quits;
}

static subject_state state(subject *base) {
    real_node *self = (real_node *)base;
    const program_shared *shared = lock(base);
    memcpy(self->engine, shared->engine, sizeof self->engine);
    memcpy(self->trouble, shared->trouble, sizeof self->trouble);
    subject_state state = {.now = program_clock_read(&shared->clock),
                           .hz = self->program.setup.hz,
                           .status = shared->status,
                           .is_over = shared->is_over,
                           .is_quiet = shared->is_over || shared->is_at_rest,
                           .is_stopping = shared->is_stopping,
                           .is_settling = !is_settled(shared),
                           .has_report = shared->report.count > 0,
                           .engine = self->engine,
                           .trouble = *self->trouble ? self->trouble : NULL};
    unlock(base);
    return state;
}

static void want_time(subject *base, bool wants) {
    program_shared *shared = lock(base);
    if (shared->wants_time == wants) {
        unlock(base);
        return;
    }
    shared->wants_time = wants;
    unlock_and_wake(base);
}

static void adjust(subject *base, const subject_conditions *conditions) {
    want_time(base, conditions->pace == PACE_REAL);
}

// A run that is cut off says so, unless it has a load's figures to show. For a server it is no
// failure.
static void tell_of_rest(real_node *self) {
    program_shared *shared = lock(&self->subject);
    bool tells = !shared->is_over && !self->has_told_rest && shared->report.count == 0;
    if (tells && !shared->report.port && shared->status == STATUS_DONE) {
        shared->status = STATUS_LIMIT;
    }
    label length = label_of("%.0f s", (double)program_clock_read(&shared->clock) / LL_SECOND);
    unlock(&self->subject);
    self->has_told_rest = true;
    if (tells && self->program.setup.err) {
        fprintf(
            self->program.setup.err,
            "looplab: the program was still running after %s, so the run ends there; --for TIME "
            "sets its length\n",
            length.text);
    }
}

static bool advance(subject *base, ll_time until, ll_time patience) {
    real_node *self = (real_node *)base;
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    if (until > 0) {
        want_time(base, true);
    }
    for (;;) {
        subject_state now = state(base);
        if (until == LL_NEVER && now.is_quiet) {
            tell_of_rest(self);
            return true;
        }
        if (now.now >= until || (now.is_over && !self->program.setup.in_window)) {
            return true;
        }
        if (!doze(until - now.now, give_up)) {
            return false;
        }
    }
}

static bool settle(subject *base, ll_time patience) {
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    bool is_done = false;
    do {
        is_done = is_settled(lock(base));
        unlock(base);
    } while (!is_done && doze(LL_NEVER, give_up));
    return is_done;
}

static const char *add_work(program_shared *shared, const subject_command *command) {
    if (shared->is_over) {
        return "the program has ended";
    }
    if (ways[command->way].browser_only) {
        return "that is a browser's way to schedule work, and this program runs in Node";
    }
    if (shared->works_going == PROGRAM_MOST_WORKS) {
        return "64 workloads are waiting already";
    }
    shared->works[shared->work_count++] = *command;
    shared->works_going++;
    return NULL;
}

static const char *perform(subject *base, const subject_command *command) {
    program_shared *shared = lock(base);
    const char *refusal = NULL;
    if (command->kind == COMMAND_WORK) {
        refusal = add_work(shared, command);
    } else if (command->kind == COMMAND_STOP) {
        shared->wants_stop = true;
    }
    unlock_and_wake(base);
    return refusal;
}

static ll_phase phase_of(const ll_status *status) {
    switch (status->depth > 0 ? status->open[0].queue : LL_QUEUE_POLL) {
    case LL_QUEUE_PLATFORM:
        return LL_PHASE_SCRIPT;
    case LL_QUEUE_TIMER:
        return LL_PHASE_TIMERS;
    case LL_QUEUE_CHECK:
        return LL_PHASE_CHECK;
    default:
        return LL_PHASE_POLL;
    }
}

static void loop_status(subject *base, ll_status *status) {
    const program_shared *shared = lock(base);
    *status = (ll_status){.now = program_clock_read(&shared->clock), .rounds = shared->rounds};
    bool is_over = shared->is_over;
    unlock(base);
    status->depth =
        ll_track_open_spans(ll_record_main_track(base->record), status->now, status->open);
    status->phase = is_over ? LL_PHASE_EXIT : phase_of(status);
}

static void read_load(subject *base, load_plan *plan) {
    *plan = lock(base)->plan;
    unlock(base);
}

static void set_load(subject *base, const load_plan *plan) {
    program_shared *shared = lock(base);
    shared->plan = *plan;
    shared->plan_version++;
    unlock_and_wake(base);
}

static void read_report(subject *base, server_report *report) {
    *report = lock(base)->report;
    unlock(base);
}

static void add_stats(subject *base, json_t *stats) {
    server_report *report = ll_alloc(1, sizeof *report);
    read_report(base, report);
    const program_shared *shared = lock(base);
    ll_time now = program_clock_read(&shared->clock);
    ll_time gc_time = shared->gc_time;
    unlock(base);
    real_node_add_stats(stats, report, ll_track_busy(ll_record_main_track(base->record), now),
                        gc_time, now);
    free(report);
}

static void finish(subject *base) {
    program_quit(&((real_node *)base)->program);
    lock(base);
    unlock_and_wake(base);
}

static void release(real_node *self) {
    close(self->wake[0]);
    close(self->wake[1]);
    file_watch_destroy(self->program.files);
    ll_record_destroy(self->program.record);
    script_free(self->program.script);
    free(self->program.node);
    pthread_mutex_destroy(&self->program.lock);
    free(self);
}

static void destroy(subject *base) {
    finish(base);
    pthread_join(((real_node *)base)->driver, NULL);
    release((real_node *)base);
}

static subject *open_script(script_source *script, const subject_setup *setup, char **error);

// The load goes on, with a new table.
static subject *start_again(subject *base, const subject_setup *setup, char **error) {
    const script_source *old = base->source;
    // Standard input cannot be read twice.
    subject *fresh = old->path ? real_node_open(old->name, setup, error)
                               : open_script(source_copy(old), setup, error);
    if (fresh) {
        load_plan plan;
        read_load(base, &plan);
        set_load(fresh, &plan);
    }
    return fresh;
}

static const subject_type real_node_type = {
    .state = state,
    .destroy = destroy,
    .finish = finish,
    .start_again = start_again,
    .adjust = adjust,
    .advance = advance,
    .perform = perform,
    .settle = settle,
    .loop_status = loop_status,
    .add_stats = add_stats,
    .read_load = read_load,
    .set_load = set_load,
    .read_report = read_report,
};

static void *drive(void *context) {
    real_node *self = context;
    program_drive(&self->program, self->wake[0]);
    return NULL;
}

// Takes the script over. The program starts with the subject's time, when the last one's port is
// free.
static subject *open_script(script_source *script, const subject_setup *setup, char **error) {
    real_node *self = ll_alloc(1, sizeof *self);
    program *program = &self->program;
    pthread_mutex_init(&program->lock, NULL);
    program->setup = *setup;
    program->script = script;
    program->node = process_find("node");
    program->record = ll_record_create(LL_RECORD_LIVE);
    ll_record_open_track(program->record, LL_TRACK_MAIN, "Main thread");
    program->files = file_watch_create();
    if (script->path) {
        file_watch_add(program->files, script->path);
    }
    program->shared =
        (program_shared){.is_settled = true, .engine = "Node", .plan.clients = FIRST_CLIENTS};
    self->subject = (subject){.type = &real_node_type,
                              .abilities = SUBJECT_RUNS,
                              .name = script->name,
                              .source = script,
                              .rules = SCRIPT_NODE,
                              .record = program->record};
    self->wake[0] = self->wake[1] = -1;
    if (!program->node) {
        *error =
            ll_format("%s: --engine real needs Node 22 or newer, and there is no `node` on PATH",
                      script->name);
    } else if (!process_pipe(self->wake) || fcntl(self->wake[1], F_SETFL, O_NONBLOCK) != 0 ||
               pthread_create(&self->driver, NULL, drive, self) != 0) {
        *error = ll_format("no thread could be started to drive Node: %s", strerror(errno));
    } else {
        return &self->subject;
    }
    release(self);
    return NULL;
}

subject *real_node_open(const char *name, const subject_setup *setup, char **error) {
    script_source *script = script_load(name, error);
    return script ? open_script(script, setup, error) : NULL;
}
