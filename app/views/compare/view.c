// The compare view: eight ways to do the same work, or two subjects with the same actions.
#include <stdlib.h>

#include "app/views/compare/comparison.h"
#include "loop/memory.h"

#define WINDOW_PATIENCE (2 * LL_MS)

// The sets are on the heap, since a trial's session points at its cues.
typedef struct {
    trial_set *finished;
    trial_set *coming; // under way, while what is finished is out of date
} compare;

static const comparison_kind *kind_of(session *session) {
    return session_setup_of(session)->second_subject ? &pair_comparison : &ways_comparison;
}

static void discard(trial_set **set) {
    if (*set) {
        trials_free((*set)->trials, (*set)->count);
        free(*set);
        *set = NULL;
    }
}

static void release(void *state) {
    compare *self = state;
    discard(&self->finished);
    discard(&self->coming);
}

static void report_failures(const trial_set *set, session *session) {
    for (const trial *trial = set->trials; trial < set->trials + set->count; trial++) {
        if (trial->error) {
            session_complain(session, "%s", trial->error);
            return;
        }
        if (!session_setup_of(session)->in_window) {
            session_fail(session, session_status(trial->session));
        }
    }
}

// Returns the set to show.
static const trial_set *update(compare *self, session *session, ll_time patience) {
    const comparison_kind *kind = kind_of(session);
    uint64_t key = kind->key(session);
    session_set_aside(session);
    if (self->coming && self->coming->key != key) {
        discard(&self->coming);
    }
    if (self->finished && self->finished->key == key) {
        return self->finished;
    }
    if (!self->coming) {
        self->coming = ll_alloc(1, sizeof *self->coming);
        self->coming->key = key;
        kind->plan(self->coming, session);
    }
    if (trials_run(self->coming->trials, self->coming->count, session, patience)) {
        discard(&self->finished);
        self->finished = self->coming;
        self->coming = NULL;
        report_failures(self->finished, session);
    }
    // The model's runs are over in a moment, so the old picture stays. A real engine's are watched.
    bool is_slow = session_settings(session)->engine == ENGINE_REAL;
    return self->coming && (is_slow || !self->finished) ? self->coming : self->finished;
}

// A window that closes finishes the model's runs for its outputs. A real engine's take too long.
static bool may_wait(session *session) {
    return !session_setup_of(session)->in_window ||
           (session_window(session)->quit && session_settings(session)->engine != ENGINE_REAL);
}

static void draw(void *self, session *session, painter *p, rect area, bool wait) {
    ll_time patience = wait && may_wait(session) ? LL_NEVER : WINDOW_PATIENCE;
    kind_of(session)->draw(update(self, session, patience), session, p, area);
}

static bool act(void *state, session *session, const action *action) {
    compare *self = state;
    // A real engine is not left running behind another view. Backspace measures again.
    if (action_is(action, "view") || action_is(action, "reset")) {
        discard(&self->coming);
    }
    if (action_is(action, "reset") && self->finished && !session_is_replaying(session)) {
        self->finished->key++;
    }
    return false;
}

static bool is_at_rest(void *state, session *session) {
    const compare *self = state;
    return self->finished && self->finished->key == kind_of(session)->key(session);
}

static bool is_ready(void *self, session *session) {
    update(self, session, WINDOW_PATIENCE);
    return is_at_rest(self, session);
}

static void add_stats(void *self, session *session, json_t *stats) {
    if (!may_wait(session) && !is_at_rest(self, session)) {
        json_object_set_new(stats, "compare", json_null());
        return;
    }
    json_t *rows = json_array();
    kind_of(session)->add_stats(update(self, session, LL_NEVER), rows);
    // The figures of a pair are those of the second, which is the one that counts.
    if (kind_of(session) == &pair_comparison) {
        json_object_update(stats, json_array_get(rows, 1));
    }
    json_object_set_new(stats, "compare", rows);
}

static void summarise(void *self, session *session, FILE *out) {
    kind_of(session)->summarise(update(self, session, LL_NEVER), out);
}

static const char *const *key_bar(session *session) {
    return kind_of(session)->key_bar;
}

static const char *const panels[] = {"all", "timeline", NULL};

const view compare_view = {.name = "compare",
                           .panels = panels,
                           .key_bar = key_bar,
                           .state_size = sizeof(compare),
                           .release = release,
                           .is_ready = is_ready,
                           .draw = draw,
                           .is_at_rest = is_at_rest,
                           .act = act,
                           .has_own_runs = true,
                           .takes_pair = true,
                           .add_stats = add_stats,
                           .summarise = summarise};
