// Cutting a script short. Each measure is for a script that the one before did not stop:
//
// 1. QuickJS polls once in 10,000 steps, and is told to throw.
// 2. Calls are blocked, by a stack limit of nothing. An async function turns the first error into a
//    rejection that can be caught, and a loop may call slow built-ins.
// 3. The next poll is hurried, for a loop of slow operators.
// 4. The thread is given up, for one long built-in. It is abandoned when it next allocates, or else
//    wherever it is, and its heap is dropped whole.
//
// The script's own thread does the first two, and watchdog.c all but the first.
#include "app/model/script/engine/internal.h"
#include "loop/slow_path.h"

// A script may use this much of its thread's stack, which allows some 11,000 calls, as in a
// browser. The rest is for the C code that it calls.
enum { MOST_STACK = 17 << 20, STACK_MARGIN = 3 << 20 };

void stop_block_calls_locked(engine *engine) {
    engine->stop.calls_blocked = true;
    JS_SetMaxStackSize(engine->runtime, 1);
}

void stop_block_calls(engine *engine) {
    pthread_mutex_lock(&engine->stop.lock);
    stop_block_calls_locked(engine);
    pthread_mutex_unlock(&engine->stop.lock);
}

bool engine_is_stopping(engine *engine) {
    if (engine->limits.overdue && !engine->limits.cause) {
        limits_run_out_of_time(engine);
    }
    return engine->limits.cause || ll_loop_interrupted(engine->options.loop);
}

JSValue engine_throw_stop(engine *engine) {
    JS_ThrowInternalError(engine->js, "interrupted");
    stop_block_calls(engine);
    return JS_EXCEPTION;
}

LL_SLOW_PATH static void block_or_recover(engine *engine) {
    engine_stop *stop = &engine->stop;
    // Nothing is stopped before the first script runs, so that a host's set-up cannot fail.
    if (!stop->watchdog) {
        stop->watchdog = watchdog_start(engine);
    }
    if (engine_is_stopping(engine)) {
        stop_block_calls(engine);
    } else if (stop->calls_blocked) {
        pthread_mutex_lock(&stop->lock);
        stop->calls_blocked = false;
        JS_SetMaxStackSize(engine->runtime, stop->stack_bytes);
        pthread_mutex_unlock(&stop->lock);
    }
}

// This runs before and after every callback.
void stop_recover(engine *engine) {
    if (!engine->stop.watchdog || engine->stop.calls_blocked || engine->limits.overdue ||
        engine->limits.cause || ll_loop_interrupted(engine->options.loop)) {
        block_or_recover(engine);
    }
}

static void finish_stop(ll_loop *loop, ll_job *job) {
    (void)loop;
    engine *engine = (struct engine *)((char *)job - offsetof(struct engine, stop.recovery));
    stop_recover(engine);
    pthread_mutex_lock(&engine->stop.lock);
    engine->stop.finished++;
    poller_restart(&engine->stop.poller);
    pthread_mutex_unlock(&engine->stop.lock);
}

void stop_recover_later(engine *engine) {
    ll_job *job = &engine->stop.recovery;
    if (!ll_job_is_pending(job) && !ll_loop_is_quitting(engine->options.loop)) {
        job->run = finish_stop;
        ll_loop_post(engine->options.loop, job, LL_QUEUE_CONTROL);
    }
}

void engine_limit_stack(engine *engine, size_t bytes) {
    engine_stop *stop = &engine->stop;
    pthread_mutex_lock(&stop->lock);
    stop->stack_bytes = bytes;
    if (!stop->calls_blocked) {
        JS_SetMaxStackSize(engine->runtime, bytes);
    }
    pthread_mutex_unlock(&stop->lock);
}

size_t engine_narrow_stack(engine *engine, size_t bytes) {
    size_t before = engine->stop.stack_bytes;
    size_t limit = engine->stop.stack_top - (uintptr_t)__builtin_frame_address(0) + bytes;
    engine_limit_stack(engine, limit < before ? limit : before);
    return before;
}

static bool poll_script(void *context) {
    engine *engine = context;
    if (kinds_are_starting(engine_kinds(engine)) ||
        (engine->stepper &&
         engine->extensions->stepping.takes_poll(engine->stepper, STEPS_PER_POLL))) {
        return false;
    }
    limits_use(engine, USE_STEPS, STEPS_PER_POLL);
    time_charge_steps(engine, STEPS_PER_POLL);
    if (!engine->stop.watchdog || !engine_is_stopping(engine)) {
        return false;
    }
    stop_block_calls(engine);
    return true;
}

static void pause_script(void *context) {
    engine *engine = context;
    time_settle(engine);
    if (heap_wants_collection(&engine->memory.heap) && !engine_is_stopping(engine)) {
        engine_collect_garbage(engine);
    }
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
    size_t stack = thread_stack_bytes();
    stack = stack > 2 * STACK_MARGIN ? stack - STACK_MARGIN : stack / 2;
    engine->stop.stack_top = (uintptr_t)__builtin_frame_address(0);
    pthread_mutex_init(&engine->stop.lock, NULL);
    engine_limit_stack(engine, stack < MOST_STACK ? stack : MOST_STACK);
    poller_start(&engine->stop.poller, engine->js,
                 &(poller_hooks){engine, poll_script, pause_script});
}

void stop_end(engine *engine) {
    engine_stop *stop = &engine->stop;
    ll_loop_cancel(engine->options.loop, &stop->recovery);
    if (stop->watchdog) {
        watchdog_end(stop->watchdog);
        stop->watchdog = NULL;
    }
    poller_end(&stop->poller);
    pthread_mutex_destroy(&stop->lock);
}
