// Cutting a script short.
//
// QuickJS asks whether to go on once in 10,000 steps (calls and jumps). That is not enough: an
// async function turns the stop into a rejection that can be caught, and 10,000 calls of a slow
// built-in take minutes. So a stopped engine is also choked: its stack limit is set to nothing,
// which makes every call throw at once. A watchdog thread does that for a script that is slow to
// ask.
#include <stdlib.h>
#include <time.h>

#include "app/model/script/engine/internal.h"
#include "app/model/script/stepping/stepper.h"
#include "loop/memory.h"

enum { STEPS_PER_POLL = 10000 };
// What a step costs on the virtual clock.
#define STEP_COST 10

// A script may use this much of its thread's stack, which allows some 11,000 calls, as in a
// browser. The rest is for the C code that it calls.
enum { MOST_STACK = 17 << 20, STACK_MARGIN = 3 << 20 };

#define WATCH_INTERVAL (25 * LL_MS)
// For an unattended script that the counted limits have not caught.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define TIME_LIMIT (40 * LL_SECOND)
#define TIME_AMOUNT "40 s of running"
#else
#define TIME_LIMIT (7 * LL_SECOND)
#define TIME_AMOUNT "7 s of running"
#endif
#define TIME_GRACE (300 * LL_MS)

static void choke_locked(engine *engine) {
    engine->limits.choked = true;
    JS_SetMaxStackSize(engine->runtime, 1);
}

void stop_choke(engine *engine) {
    pthread_mutex_lock(&engine->limits.lock);
    choke_locked(engine);
    pthread_mutex_unlock(&engine->limits.lock);
}

bool engine_is_stopping(engine *engine) {
    if (engine->limits.overdue && !engine->limits.cause) {
        limits_run_out_of_time(engine, TIME_AMOUNT);
    }
    return engine->limits.cause || ll_loop_interrupted(engine->options.loop);
}

JSValue engine_throw_stop(engine *engine) {
    JS_ThrowInternalError(engine->js, "interrupted");
    stop_choke(engine);
    return JS_EXCEPTION;
}

static void *watch(void *context);

void stop_recover(engine *engine) {
    engine_limits *limits = &engine->limits;
    // Nothing is stopped before the first script runs, so that a host's set-up cannot fail.
    if (!limits->watched) {
        limits->watched = true;
        limits->thread = pthread_self();
        pthread_mutex_lock(&limits->lock);
        limits->dismissed = pthread_create(&limits->watchdog, NULL, watch, engine) != 0;
        pthread_mutex_unlock(&limits->lock);
    }
    if (engine_is_stopping(engine)) {
        stop_choke(engine);
    } else if (limits->choked) {
        pthread_mutex_lock(&limits->lock);
        limits->choked = false;
        JS_SetMaxStackSize(engine->runtime, limits->stack_bytes);
        pthread_mutex_unlock(&limits->lock);
    }
}

static void recover_in_errand(ll_loop *loop, ll_job *job) {
    (void)loop;
    stop_recover((engine *)((char *)job - offsetof(engine, limits.recovery)));
}

void stop_recover_later(engine *engine) {
    ll_job *job = &engine->limits.recovery;
    if (!ll_job_is_pending(job) && !ll_loop_is_quitting(engine->options.loop)) {
        job->run = recover_in_errand;
        ll_loop_post(engine->options.loop, job, LL_QUEUE_CONTROL);
    }
}

static int poll_script(JSRuntime *runtime, void *context) {
    (void)runtime;
    engine *engine = context;
    if (kinds_are_starting(engine_kinds(engine)) ||
        (engine->stepper && stepper_takes_poll(engine->stepper, STEPS_PER_POLL))) {
        return 0;
    }
    limits_use(engine, USE_STEPS, STEPS_PER_POLL);
    engine_show_microtasks(engine);
    ll_loop_charge(engine->options.loop, STEPS_PER_POLL * STEP_COST);
    if (!engine->limits.watched || !engine_is_stopping(engine)) {
        return 0;
    }
    stop_choke(engine);
    return 1;
}

// How long the engine's thread has been on a processor. macOS has no clock for another thread's.
static ll_time processor_time(const engine_limits *limits) {
#ifdef __APPLE__
    (void)limits;
    return ll_wall_now();
#else
    clockid_t clock;
    struct timespec used = {0};
    if (pthread_getcpuclockid(limits->thread, &clock) == 0) {
        clock_gettime(clock, &used);
    }
    return used.tv_sec * LL_SECOND + used.tv_nsec;
#endif
}

// On the virtual clock only the work of the page's own threads counts. So neither a busy machine,
// nor a video being drawn, nor a slow reader of the output changes how a run ends.
static ll_time count_running_time(engine *engine, ll_time passed, ll_time worked) {
    bool is_real = ll_clock_kind_of(ll_loop_clock(engine->options.loop)) == LL_CLOCK_REAL;
    ll_time share = !is_real ? worked : engine->options.parent ? 0 : passed;
    return atomic_fetch_add(&engine->limits.budget->running_time, share) + share;
}

static void inspect_engine(engine *engine, ll_time late) {
    engine_limits *limits = &engine->limits;
    if (limits->budget->unattended && late > 0) {
        limits->overdue = true;
    }
    // The flag goes up before the loop is asked. If the stop ends meanwhile, the engine sees the
    // flag as it next enters script, and waits for the lock.
    bool was_choked = atomic_exchange(&limits->choked, true);
    if (limits->overdue || ll_loop_interrupted(engine->options.loop)) {
        choke_locked(engine);
    } else {
        limits->choked = was_choked;
    }
    // It sleeps, or is inside one long built-in.
    if (limits->overdue && late > TIME_GRACE && !ll_loop_is_quitting(engine->options.loop)) {
        char *cause = ll_format("%s: stopped: it looks endless (the limit is " TIME_AMOUNT
                                "; --for lifts it)",
                                engine->options.source->name);
        page_end(engine->options.page, STATUS_LIMIT, cause);
        free(cause);
        ll_loop_quit(engine->options.loop);
    }
}

static void *watch(void *context) {
    engine *engine = context;
    engine_limits *limits = &engine->limits;
    pthread_mutex_lock(&limits->lock);
    for (ll_time last = ll_wall_now(), last_work = processor_time(limits); !limits->dismissed;) {
        ll_time now = ll_wall_now();
        ll_time work = processor_time(limits);
        inspect_engine(engine,
                       count_running_time(engine, now - last, work - last_work) - TIME_LIMIT);
        last = now;
        last_work = work;
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        ll_time nanoseconds = until.tv_nsec + WATCH_INTERVAL;
        until.tv_sec += nanoseconds / LL_SECOND;
        until.tv_nsec = nanoseconds % LL_SECOND;
        pthread_cond_timedwait(&limits->dismissal, &limits->lock, &until);
    }
    pthread_mutex_unlock(&limits->lock);
    return NULL;
}

static size_t thread_stack_bytes(void) {
#ifdef __APPLE__
    return pthread_get_stacksize_np(pthread_self());
#else
    size_t size = 0;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
    }
    return size ? size : JS_DEFAULT_STACK_SIZE;
#endif
}

void stop_start(engine *engine) {
    engine_limits *limits = &engine->limits;
    size_t stack = thread_stack_bytes();
    stack = stack > 2 * STACK_MARGIN ? stack - STACK_MARGIN : stack / 2;
    limits->stack_bytes = stack < MOST_STACK ? stack : MOST_STACK;
    JS_SetMaxStackSize(engine->runtime, limits->stack_bytes);
    // QuickJS asks at its very first step, which is taken here so that no script pays for it.
    JS_FreeValue(engine->js,
                 JS_Call(engine->js, engine->builtins[BUILTIN_OBJECT], JS_UNDEFINED, 0, NULL));
    JS_SetInterruptHandler(engine->runtime, poll_script, engine);
    pthread_mutex_init(&limits->lock, NULL);
    pthread_cond_init(&limits->dismissal, NULL);
    limits->dismissed = true;
}

void stop_dismiss(engine *engine) {
    engine_limits *limits = &engine->limits;
    pthread_mutex_lock(&limits->lock);
    bool running = !limits->dismissed;
    limits->dismissed = true;
    pthread_cond_signal(&limits->dismissal);
    pthread_mutex_unlock(&limits->lock);
    if (running) {
        pthread_join(limits->watchdog, NULL);
    }
    limits->watched = false;
    JS_SetInterruptHandler(engine->runtime, NULL, NULL);
    pthread_cond_destroy(&limits->dismissal);
    pthread_mutex_destroy(&limits->lock);
}
