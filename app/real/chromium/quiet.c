// A page never exits, so a run without a length ends when it has gone quiet: it is loaded, no
// timer, request, animation, input or work is pending in it or its workers, and its thread has
// rested for a while.
#include "app/real/chromium/tab.h"
#include "loop/clock.h"

#define CALM (200 * LL_MS)
#define ASKING_PERIOD (50 * LL_MS)
// Our own questions keep the thread a little busy.
#define RESTING_LOAD 0.5

#define IS_ACTIVE "globalThis[Symbol.for('looplab.isActive')]?.(100)\n//# sourceURL=looplab:probe"

static void publish(tab *self, tab_rest rest) {
    pthread_mutex_lock(&self->lock);
    bool has_news = self->shared.conditions.hidden != self->conditions.hidden;
    self->shared.rest = has_news ? REST_NOT_YET : rest;
    pthread_mutex_unlock(&self->lock);
}

void quiet_note_activity(tab *self) {
    self->quiet.since = ll_wall_now();
    self->quiet.calm_answers = 0;
}

void quiet_disturb(tab *self) {
    quiet_note_activity(self);
    self->quiet.commanded_at = ll_wall_now();
    publish(self, REST_NOT_YET);
}

static uint64_t request_key(json_t *params) {
    uint64_t key = 0;
    for (const char *byte = json_text_at(params, "requestId"); *byte; byte++) {
        key = key * 131 + (unsigned char)*byte;
    }
    return key;
}

void quiet_on_request(tab *self, json_t *params) {
    table_put(&self->quiet.requests, request_key(params), self);
    quiet_note_activity(self);
}

void quiet_on_request_end(tab *self, json_t *params) {
    table_take(&self->quiet.requests, request_key(params));
    quiet_note_activity(self);
}

// The tag is 0 for the page, or 1 more than a worker's index.
static void on_answer(void *context, const devtools_reply *reply) {
    tab *self = context;
    if (reply->tag > 0) {
        self->workers[reply->tag - 1].is_asked = false;
    } else {
        self->quiet.is_asked = false;
        self->quiet.calm_answers++;
    }
    if (json_is_true(json_at(reply->result, "result.value"))) {
        quiet_note_activity(self);
    }
}

static void on_animations(void *context, const devtools_reply *reply) {
    if (json_is_true(json_at(reply->result, "result.value"))) {
        quiet_note_activity(context);
    }
}

static void ask(tab *self, const char *session, bool *is_asked, uint64_t tag) {
    if (*is_asked) {
        quiet_note_activity(self); // too busy to answer
        return;
    }
    *is_asked = true;
    devtools_call(&self->devtools, session, "Runtime.evaluate",
                  json_pack("{ss}", "expression", IS_ACTIVE), on_answer, tag);
}

static void ask_all(tab *self) {
    self->quiet.asked_at = ll_wall_now();
    if (!self->quiet.is_asked && self->world[0]) {
        tab_run(self, "isAnimating", json_array(), on_animations, 0);
    }
    ask(self, self->session, &self->quiet.is_asked, 0);
    for (size_t i = 0; i < TAB_MOST_WORKERS; i++) {
        if (self->workers[i].session[0]) {
            ask(self, self->workers[i].session, &self->workers[i].is_asked, i + 1);
        }
    }
}

static tab_rest judge(const tab *self, ll_time now) {
    // Counting the answers too keeps a stalled machine from passing for a quiet page.
    if (now - self->quiet.since > CALM && self->quiet.calm_answers >= 3) {
        return REST_QUIET;
    }
    ll_time waited = now - self->quiet.commanded_at;
    if (self->script || self->stage != STAGE_LOADED || workload_is_going(self) ||
        heartbeat_silence(self) > LL_SECOND) {
        return waited > REST_OVERDUE_S * LL_SECOND ? REST_OVERDUE : REST_NOT_YET;
    }
    return waited > REST_NEVER_S * LL_SECOND ? REST_NEVER : REST_NOT_YET;
}

void quiet_tick(tab *self) {
    if (!self->setup.unattended || !self->time_runs) {
        return;
    }
    ll_time now = ll_wall_now();
    if (self->stage != STAGE_LOADED || workload_is_going(self) || input_is_waiting(self) ||
        self->quiet.requests.count > 0 || heartbeat_load(self) > RESTING_LOAD ||
        heartbeat_silence(self) > LL_LONG_TASK) {
        quiet_note_activity(self);
    } else if (now - self->quiet.asked_at > ASKING_PERIOD) {
        ask_all(self);
    }
    tab_rest rest = judge(self, now);
    if (rest == REST_OVERDUE) {
        workload_abandon(self); // it has made no progress in all that time
    }
    publish(self, rest);
}
