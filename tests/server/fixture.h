// A Node loop on the virtual clock, and a small language for what a script would ask of it:
//
//   timeout 10 a { immediate b  work 5 }  tick c  clear a
//
// A callback is a letter, which it logs as it starts, and may have a body. Times are milliseconds.
//   timeout MS | interval MS | io MS | pool MS | immediate | tick | micro | pending | close, LETTER
//   clear | refresh | unref | ref, LETTER;  work MS;  stall MS;  interrupt
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "loop/node.h"
#include "loop/pool.h"

enum { CALLBACKS = 128, LOG_LENGTH = 4096 };

typedef struct fixture fixture;

typedef struct {
    ll_pool_work work; // its `done` is the job, pool or no pool
    fixture *fixture;
    const char *body;
    char name[2];
    bool held;
    ll_time ran_at; // last
} callback;

struct fixture {
    ll_clock *clock;
    ll_record *record;
    ll_loop *loop;
    ll_pool *pool;
    callback callbacks[CALLBACKS]; // by letter
    char log[LOG_LENGTH];
    size_t logged;
};

fixture *fixture_create(ll_clock_kind kind);
// Fails the test if a callback has not been released.
void fixture_destroy(fixture *f);

void fixture_log(fixture *f, char letter);
// Does what the program says, up to its end or a closing brace.
void fixture_do(fixture *f, const char *program);
// Queues the program as the main script.
void fixture_post(fixture *f, const char *program);
// The same, and runs the loop until it ends. Returns the log.
const char *fixture_run(fixture *f, const char *program);

typedef struct {
    const char *rule;
    const char *program;
    const char *log;
} ordering;

void check_orderings(const ordering *orderings, size_t count);
