#include "tests/server/fixture.h"

#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

static const char MAIN_SCRIPT = '$';

void fixture_log(fixture *f, char letter) {
    assert_true(f->logged + 1 < LOG_LENGTH);
    f->log[f->logged++] = letter;
}

static void run_callback(ll_loop *loop, ll_job *job) {
    callback *self = (callback *)job;
    self->ran_at = ll_loop_now(loop);
    if (self->name[0] != MAIN_SCRIPT) {
        fixture_log(self->fixture, self->name[0]);
    }
    fixture_do(self->fixture, self->body);
}

static void release_callback(ll_job *job) {
    assert_true(((callback *)job)->held);
    ((callback *)job)->held = false;
}

fixture *fixture_create(ll_clock_kind kind) {
    fixture *f = ll_alloc(1, sizeof *f);
    f->clock = ll_clock_create(kind);
    f->record = ll_record_create(LL_RECORD_LIVE);
    f->loop = ll_loop_create(&ll_node_policy, f->clock,
                             ll_record_open_track(f->record, LL_TRACK_MAIN, "main"));
    f->pool = ll_pool_create(f->clock, f->record, LL_POOL_DEFAULT_SIZE);
    for (int letter = 0; letter < CALLBACKS; letter++) {
        callback *each = &f->callbacks[letter];
        *each = (callback){.fixture = f, .body = "", .name = {(char)letter}};
        each->work.done =
            (ll_job){.run = run_callback, .release = release_callback, .name = each->name};
    }
    ll_seat_enter(ll_loop_seat(f->loop));
    return f;
}

void fixture_destroy(fixture *f) {
    ll_seat *seat = ll_loop_seat(f->loop);
    ll_pool_withdraw(f->pool, f->loop, seat);
    ll_pool_destroy(f->pool, seat);
    ll_seat_leave(seat);
    ll_loop_destroy(f->loop);
    for (int letter = 0; letter < CALLBACKS; letter++) {
        assert_false(f->callbacks[letter].held);
    }
    ll_record_destroy(f->record);
    ll_clock_destroy(f->clock);
    free(f);
}

static bool accept_word(const char **text, const char *word) {
    *text += strspn(*text, " ");
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static ll_time read_time(const char **text) {
    char *end = NULL;
    double ms = strtod(*text, &end);
    *text = end;
    return ll_time_from_ms(ms);
}

static callback *read_letter(fixture *f, const char **text) {
    *text += strspn(*text, " ");
    return &f->callbacks[(unsigned char)*(*text)++];
}

static callback *read_callback(fixture *f, const char **text) {
    callback *found = read_letter(f, text);
    found->held = true;
    if (accept_word(text, "{")) {
        found->body = *text;
        for (int depth = 1; depth > 0; (*text)++) {
            depth += (**text == '{') - (**text == '}');
        }
    }
    return found;
}

static bool do_delayed(fixture *f, const char **text) {
    enum { TIMEOUT, INTERVAL, IO, POOL, NONE };
    static const char *const words[] = {"timeout", "interval", "io", "pool"};
    size_t kind = TIMEOUT;
    while (kind < NONE && !accept_word(text, words[kind])) {
        kind++;
    }
    if (kind == NONE) {
        return false;
    }
    ll_time time = read_time(text);
    ll_pool_work *work = &read_callback(f, text)->work;
    if (kind == IO) {
        ll_loop_post_at(f->loop, &work->done, LL_QUEUE_POLL, ll_loop_now(f->loop) + time);
    } else if (kind == POOL) {
        work->cost = time;
        ll_pool_submit(f->pool, f->loop, work);
    } else {
        (kind == TIMEOUT ? ll_node_set_timeout : ll_node_set_interval)(f->loop, &work->done, time);
    }
    return true;
}

static bool do_queued(fixture *f, const char **text) {
    if (accept_word(text, "immediate")) {
        ll_node_set_immediate(f->loop, &read_callback(f, text)->work.done);
    } else if (accept_word(text, "tick")) {
        ll_node_next_tick(f->loop, &read_callback(f, text)->work.done);
    } else if (accept_word(text, "micro")) {
        ll_loop_queue_microtask(f->loop, &read_callback(f, text)->work.done);
    } else if (accept_word(text, "pending")) {
        ll_loop_post(f->loop, &read_callback(f, text)->work.done, LL_QUEUE_PENDING);
    } else if (accept_word(text, "close")) {
        ll_loop_post(f->loop, &read_callback(f, text)->work.done, LL_QUEUE_CLOSE);
    } else {
        return false;
    }
    return true;
}

static void do_other(fixture *f, const char **text) {
    if (accept_word(text, "clear")) {
        ll_loop_cancel(f->loop, &read_letter(f, text)->work.done);
    } else if (accept_word(text, "refresh")) {
        ll_job *timer = &read_callback(f, text)->work.done;
        (timer->repeats ? ll_node_set_interval : ll_node_set_timeout)(f->loop, timer,
                                                                      timer->period);
    } else if (accept_word(text, "unref")) {
        ll_loop_set_unref(f->loop, &read_letter(f, text)->work.done, true);
    } else if (accept_word(text, "ref")) {
        ll_loop_set_unref(f->loop, &read_letter(f, text)->work.done, false);
    } else if (accept_word(text, "stall")) {
        ll_node_may_stall(f->loop, read_time(text));
    } else if (accept_word(text, "work")) {
        ll_loop_spend(f->loop, read_time(text));
    } else {
        assert_true(accept_word(text, "interrupt"));
        ll_loop_interrupt(f->loop, NULL);
    }
}

void fixture_do(fixture *f, const char *program) {
    while (!accept_word(&program, "}") && *program) {
        if (!do_delayed(f, &program) && !do_queued(f, &program)) {
            do_other(f, &program);
        }
    }
}

void fixture_post(fixture *f, const char *program) {
    callback *script = &f->callbacks[(int)MAIN_SCRIPT];
    script->body = program;
    script->held = true;
    ll_loop_post(f->loop, &script->work.done, LL_QUEUE_PLATFORM);
}

const char *fixture_run(fixture *f, const char *program) {
    fixture_post(f, program);
    ll_loop_run(f->loop);
    return f->log;
}

void check_orderings(const ordering *orderings, size_t count) {
    for (const ordering *each = orderings; each < orderings + count; each++) {
        fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
        if (strcmp(fixture_run(f, each->program), each->log) != 0) {
            fail_msg("%s: %s, not %s", each->rule, f->log, each->log);
        }
        fixture_destroy(f);
    }
}
