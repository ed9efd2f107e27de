// The subject's interface, on the window's thread. tab.h says how it meets the driver.
#include "app/real/chromium/chromium.h"
#include "app/base/background.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "app/real/chromium/tab.h"
#include "loop/clock.h"
#include "loop/memory.h"

// A window says so after this. The run only fails if the page goes on ignoring the stop.
#define SLOW_STOP (450 * LL_MS)

typedef struct {
    subject subject;
    tab tab;
    pthread_t driver;
    int wake[2];
    ll_record *retired; // the one before, which a view may still be drawing from
    bool has_told_rest;
    char engine[sizeof((tab_shared *)NULL)->engine];
    char trouble[sizeof((tab_shared *)NULL)->trouble];
} chromium;

static tab_shared *lock(chromium *self) {
    pthread_mutex_lock(&self->tab.lock);
    return &self->tab.shared;
}

static void unlock(chromium *self) {
    pthread_mutex_unlock(&self->tab.lock);
}

static void wake_driver(chromium *self) {
    // A full pipe will wake it just as well.
    (void)!write(self->wake[1], "", 1);
}

static bool is_settled(const tab_shared *shared) {
    return shared->is_over || shared->clock_runs || shared->settled_stands == shared->stands;
}

static subject_state state(subject *base) {
    chromium *self = (chromium *)base;
    tab_shared *shared = lock(self);
    ll_record *finished = NULL;
    if (shared->next_record) {
        finished = self->retired;
        self->retired = base->record;
        base->record = shared->next_record;
        shared->next_record = NULL;
    }
    memcpy(self->engine, shared->engine, sizeof self->engine);
    memcpy(self->trouble, shared->trouble, sizeof self->trouble);
    subject_state state = {
        .now = tab_read_clock(shared),
        .hz = TAB_HZ,
        .status = shared->status,
        .is_over = shared->is_over,
        .is_quiet = shared->is_over || (shared->rest != REST_NOT_YET && !shared->commands.count),
        .is_settling = !is_settled(shared),
        .is_typing = shared->is_typing || shared->dialog.kind != DIALOG_NONE,
        .is_playing = shared->is_playing,
        .engine = self->engine,
        .trouble = self->trouble[0] ? self->trouble : NULL,
    };
    if (shared->stopping_since && !shared->is_over && !state.trouble) {
        state.is_stopping = ll_wall_now() - shared->stopping_since < SLOW_STOP;
        if (!state.is_stopping && self->tab.setup.in_window) {
            state.trouble = "The page cannot be interrupted now. Backspace starts it anew";
        }
    }
    unlock(self);
    if (finished) {
        ll_record_destroy(finished);
    }
    return state;
}

static void adjust(subject *base, const subject_conditions *conditions) {
    chromium *self = (chromium *)base;
    tab_shared *shared = lock(self);
    if (conditions->pace == PACE_REAL && shared->conditions.pace != PACE_REAL) {
        shared->wants_time = true;
    }
    // Nobody watches a run, so however short its pause is, the trace is waited for.
    if (conditions->pace == PACE_PAUSED && shared->clock_runs && !self->tab.setup.in_window) {
        shared->is_settling = true;
    }
    if (conditions->hidden != shared->conditions.hidden) {
        shared->rest = REST_NOT_YET;
    }
    shared->conditions = *conditions;
    if (!(conditions->scale > 0)) {
        shared->conditions.scale = 1;
    }
    tab_update_clock(shared);
    unlock(self);
}

// A run that is cut off says so, once it is clear that the caller has stopped for that reason.
static void tell_if_restless(chromium *self) {
    tab_shared *shared = lock(self);
    tab_rest rest = self->has_told_rest ? REST_NOT_YET : shared->rest;
    if (rest == REST_OVERDUE && shared->status == STATUS_DONE) {
        shared->status = STATUS_LIMIT;
    }
    unlock(self);
    if (rest >= REST_NEVER && self->tab.setup.err) {
        self->has_told_rest = true;
        fprintf(self->tab.setup.err,
                "looplab: the page had not come to rest after %d s, so the run ends there; "
                "--for TIME sets its length\n",
                rest == REST_NEVER ? REST_NEVER_S : REST_OVERDUE_S);
    }
}

static bool advance(subject *base, ll_time until, ll_time patience) {
    chromium *self = (chromium *)base;
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    tab_shared *shared = lock(self);
    shared->wants_time = true;
    tab_update_clock(shared);
    unlock(self);
    for (;;) {
        subject_state now = state(base);
        if (now.is_over && until != LL_NEVER && !self->tab.setup.in_window) {
            lock(self)->stood_at = ll_time_max(now.now, until); // there is nothing to wait for
            unlock(self);
            return true;
        }
        if (until == LL_NEVER && now.is_quiet) {
            tell_if_restless(self);
            return true;
        }
        if (now.now >= until) {
            return true;
        }
        if (!doze(until - now.now, give_up)) {
            return false;
        }
    }
}

static bool settle(subject *base, ll_time patience) {
    chromium *self = (chromium *)base;
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    bool in_window = self->tab.setup.in_window;
    tab_shared *shared = lock(self);
    if (!in_window) {
        shared->wants_time = false;
    } else if (shared->clock_runs &&
               (!shared->settled_stands ||
                tab_read_clock(shared) - shared->settled_at > TAB_STILL_EXACT)) {
        shared->is_settling = true;
    }
    tab_update_clock(shared);
    unlock(self);
    tell_if_restless(self);
    bool is_done = false;
    do {
        is_done = is_settled(lock(self));
        unlock(self);
    } while (!is_done && doze(LL_NEVER, give_up));
    state(base);
    return is_done;
}

static const char *enqueue(tab_shared *shared, const subject_command *command) {
    command_list *waiting = &shared->commands;
    subject_command *last = waiting->count ? &waiting->items[waiting->count - 1] : NULL;
    if (command->kind == COMMAND_INPUT && command->input.kind == INPUT_MOVE && last &&
        last->kind == COMMAND_INPUT && last->input.kind == INPUT_MOVE) {
        *last = *command;
        return NULL;
    }
    if (command->kind == COMMAND_WORK && shared->works == TAB_MOST_WORKS) {
        return "64 workloads are waiting already";
    }
    if (waiting->count == TAB_MOST_COMMANDS) {
        return "too much is waiting for the page already";
    }
    shared->works += command->kind == COMMAND_WORK;
    waiting->items[waiting->count++] = *command;
    return NULL;
}

// A stop overtakes what waits for a pause to end, so it takes the waiting work with it.
static void drop_waiting_work(tab_shared *shared) {
    command_list *waiting = &shared->commands;
    size_t kept = 0;
    for (size_t i = 0; i < waiting->count; i++) {
        if (waiting->items[i].kind != COMMAND_WORK) {
            waiting->items[kept++] = waiting->items[i];
        }
    }
    shared->works -= waiting->count - kept;
    waiting->count = kept;
}

static const char *perform(subject *base, const subject_command *command) {
    chromium *self = (chromium *)base;
    tab_shared *shared = lock(self);
    const char *refusal = NULL;
    if (shared->is_over) {
        refusal = command->kind == COMMAND_WORK ? "the page is gone" : NULL;
    } else {
        if (command->kind == COMMAND_STOP && !shared->clock_runs) {
            drop_waiting_work(shared);
        }
        refusal = enqueue(shared, command);
        shared->rest = REST_NOT_YET;
    }
    unlock(self);
    wake_driver(self);
    return refusal;
}

static void present(subject *base, const theme *theme, page_picture *picture) {
    chromium *self = (chromium *)base;
    float scale = 1;
    bitmap *shown = appearance_picture(&self->tab, &scale);
    tab_shared *shared = lock(self);
    extent size = shared->conditions.viewport;
    picture->dialog = shared->dialog;
    picture->is_settling = !is_settled(shared);
    picture->has_keys = shared->is_typing && self->tab.setup.in_window;
    picture->is_starting = !shown && !shared->trouble[0];
    unlock(self);
    if (shown) {
        size = (extent){(float)shown->width / scale, (float)shown->height / scale};
    }
    draw_list_begin(&picture->list, size, theme->panel);
    if (shown) {
        draw_bitmap(&picture->list, (rect){0, 0, size.w, size.h}, shown);
    }
    picture->tracer_count = 0;
    bitmap_release(shown);
}

static void loop_status(subject *base, ll_status *status) {
    chromium *self = (chromium *)base;
    tab_shared *shared = lock(self);
    *status = (ll_status){.now = tab_read_clock(shared), .hidden = shared->conditions.hidden};
    status->queues[LL_QUEUE_INPUT] = shared->inputs;
    unlock(self);
    status->depth =
        ll_track_open_spans(ll_record_main_track(base->record), status->now, status->open);
}

static void add_stats(subject *base, json_t *stats) {
    chromium *self = (chromium *)base;
    tab_shared *shared = lock(self);
    json_object_set_new(stats, "cpu_slowdown", json_real(fmax(self->tab.setup.cpu_slowdown, 1)));
    // What comes before this, or all if it is null, is the live estimate.
    bool is_exact =
        shared->exact_to > 0 && tab_read_clock(shared) - shared->exact_to <= TAB_STILL_EXACT;
    json_object_set_new(stats, "exact_from_ms",
                        is_exact ? json_integer(shared->exact_from / LL_MS) : json_null());
    unlock(self);
}

static void release(void *context) {
    chromium *self = context;
    tab *tab = &self->tab;
    if (tab->site) {
        site_close(tab->site);
    }
    ll_record *records[] = {self->subject.record, self->retired, tab->shared.next_record};
    for (size_t i = 0; i < LL_COUNT(records); i++) {
        if (records[i]) {
            ll_record_destroy(records[i]);
        }
    }
    strbuf_free(&tab->shared.picture.jpeg);
    bitmap_release(tab->shared.picture.decoded);
    script_free(tab->script);
    free(tab->script_address);
    free(tab->address);
    free(tab->name);
    pthread_mutex_destroy(&tab->lock);
    free(self);
}

static void finish(subject *base) {
    chromium *self = (chromium *)base;
    tab_shared *shared = lock(self);
    shared->quits = shared->is_over = true;
    tab_update_clock(shared);
    unlock(self);
    wake_driver(self);
}

static void destroy(subject *base) {
    chromium *self = (chromium *)base;
    finish(base);
    pthread_join(self->driver, NULL);
    driver_close(&self->tab);
    close(self->wake[0]);
    close(self->wake[1]);
    release(self);
}

static subject *open_tab(const char *name, const script_source *script, const subject_setup *setup,
                         char **error);

static subject *start_again(subject *base, const subject_setup *setup, char **error) {
    // Standard input cannot be read twice.
    const script_source *piped = base->source && !base->source->path ? base->source : NULL;
    return open_tab(base->name, piped, setup, error);
}

static const subject_type chromium_type = {
    .start_again = start_again,
    .state = state,
    .destroy = destroy,
    .finish = finish,
    .adjust = adjust,
    .advance = advance,
    .perform = perform,
    .settle = settle,
    .present = present,
    .loop_status = loop_status,
    .add_stats = add_stats,
};

static void *drive(void *context) {
    chromium *self = context;
    driver_run(&self->tab, self->wake[0]);
    return NULL;
}

static char *start_driver(chromium *self) {
    char *error = driver_open(&self->tab);
    if (!error && !process_pipe(self->wake)) {
        error = ll_format("cannot make a pipe: %s", strerror(errno));
    } else if (!error) {
        fcntl(self->wake[1], F_SETFL, O_NONBLOCK);
        if (pthread_create(&self->driver, NULL, drive, self) != 0) {
            error = ll_strdup("no thread could be started to drive the browser");
            close(self->wake[0]);
            close(self->wake[1]);
        }
    }
    if (error) {
        driver_close(&self->tab);
    }
    return error;
}

static subject *open_tab(const char *name, const script_source *script, const subject_setup *setup,
                         char **error) {
    chromium *self = ll_alloc(1, sizeof *self);
    tab *tab = &self->tab;
    pthread_mutex_init(&tab->lock, NULL);
    tab->setup = *setup;
    tab->record = ll_record_create(LL_RECORD_LIVE);
    ll_record_open_track(tab->record, LL_TRACK_MAIN, "Main thread");
    self->subject = (subject){.type = &chromium_type,
                              .abilities = SUBJECT_RUNS | SUBJECT_HAS_PAGE,
                              .rules = SCRIPT_BROWSER,
                              .record = tab->record};
    snprintf(tab->shared.engine, sizeof tab->shared.engine, "Chromium");
    adjust(&self->subject,
           &(subject_conditions){PACE_DRIVEN, setup->viewport, setup->scale, setup->theme});
    *error = content_open(tab, name, script);
    if (*error || (*error = start_driver(self))) {
        background_run(release, self); // which waits for the site's server
        return NULL;
    }
    self->subject.name = name ? tab->name : NULL;
    self->subject.source = name ? tab->script : NULL;
    return &self->subject;
}

subject *chromium_open(const char *name, const subject_setup *setup, char **error) {
    return open_tab(name, NULL, setup, error);
}
