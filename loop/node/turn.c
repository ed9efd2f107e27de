// Node's turn: uv_run() (libuv 1.45 and later) inside SpinEventLoop(), cut into steps so that each
// turn runs one callback. libuv's idle and prepare phases run no JavaScript, and are left out.
//
//   script, timers, then rounds of:  pending, poll, pending, check, close, timers
#include "loop/node/state.h"

// After the poll phase, libuv serves the pending queue this many times at most.
enum { LATE_PENDING_ROUNDS = 8 };

// LL_QUEUE_POLL, and the browser's tasks, which a host may post to any loop.
static uint32_t poll_queues(void) {
    uint32_t browser = ll_queue_bit(LL_QUEUE_FRAME) - ll_queue_bit(LL_QUEUE_INPUT);
    return browser | ll_queue_bit(LL_QUEUE_POLL);
}

static bool is_filled(const ll_loop *loop, ll_queue queue) {
    return loop->filled & ll_queue_bit(queue);
}

// A phase serves what was queued before it began. The rest waits for the next round.
static inline ll_job *take_from_batch(ll_loop *loop, uint32_t queues) {
    ll_job *oldest = NULL;
    for (uint32_t rest = loop->filled & queues; rest; rest &= rest - 1) {
        ll_job *job = loop->queues[__builtin_ctz(rest)].first;
        if (!oldest || job->order < oldest->order) {
            oldest = job;
        }
    }
    return oldest && oldest->order <= ll_node_of(loop)->batch ? ll_core_take(loop, oldest->queue)
                                                              : NULL;
}

static void enter(ll_loop *loop, ll_node_step step) {
    ll_node_of(loop)->step = step;
    ll_node_of(loop)->batch = loop->last_order;
}

// A timer that falls due from here on waits for the whole round, so the round is one stretch.
static void enter_timers(ll_loop *loop, ll_node_step step, ll_time now) {
    ll_track_begin_stretch(loop->track, now);
    ll_node_begin_timers(loop, now);
    enter(loop, step);
}

static void enter_round(ll_loop *loop) {
    ll_node_of(loop)->rounds++;
    ll_node_of(loop)->late_pending_rounds = ll_node_of(loop)->late_checkpoints = 0;
    enter(loop, LL_AT_PENDING);
}

static void start_running(ll_loop *loop, ll_time now) {
    ll_node_state *state = ll_node_of(loop);
    if (!state->started) {
        state->started = true;
        state->started_at = now;
    }
    enter_timers(loop, LL_AT_FIRST_TIMERS, now);
}

// uv__backend_timeout(). An immediate that is not ref'd does not keep the loop awake. Node's first
// poll phase always has an event of its own start-up to serve.
static bool may_sleep(const ll_loop *loop) {
    uint32_t urgent = poll_queues() | ll_queue_bit(LL_QUEUE_PENDING) | ll_queue_bit(LL_QUEUE_CLOSE);
    const ll_job *immediate = loop->queues[LL_QUEUE_CHECK].first;
    while (immediate && immediate->unref) {
        immediate = immediate->next;
    }
    return loop->holds > 0 && ll_node_of(loop)->rounds > 1 && !(loop->filled & urgent) &&
           !immediate;
}

static inline void set_sleeping(ll_loop *loop, bool sleeping, ll_time now) {
    ll_node_state *state = ll_node_of(loop);
    if (sleeping && !state->sleeping) {
        state->slept_at = now;
        ll_track_end_stretch(loop->track, now);
    } else if (!sleeping && state->sleeping) {
        state->idle += ll_time_max(0, now - state->slept_at);
        ll_track_begin_stretch(loop->track, now);
    }
    state->sleeping = sleeping;
}

// Returns when to wake, or 0 once the wait is over.
static ll_time wait_for_events(ll_loop *loop, ll_time now) {
    ll_core_promote(loop, now);
    if (is_filled(loop, LL_QUEUE_CONTROL)) {
        loop->has_control_jobs = true;
    }
    ll_time wake = may_sleep(loop) ? ll_node_timers_wake(loop) : 0;
    set_sleeping(loop, wake > now, now);
    return wake > now ? ll_time_min(wake, ll_core_next_wake(loop)) : 0;
}

static void run_before_exit(ll_loop *loop, ll_job *job) {
    (void)job;
    ll_node_of(loop)->hooks.before_exit(ll_node_of(loop)->hooks.context);
}

static void run_exit(ll_loop *loop, ll_job *job) {
    (void)job;
    ll_node_hooks hooks = ll_node_of(loop)->hooks;
    ll_node_of(loop)->hooks = (ll_node_hooks){0};
    hooks.exit(hooks.context);
    for (ll_queue queue = LL_QUEUE_TICK; queue < LL_QUEUE_COUNT; queue++) {
        ll_core_drop_queue(loop, queue);
    }
}

static void run_nothing(ll_loop *loop, ll_job *job) {
    (void)loop;
    (void)job;
}

static ll_job *own_task(ll_loop *loop, void (*run)(ll_loop *, ll_job *), const char *name,
                        ll_time now) {
    ll_node_of(loop)->own_task = (ll_job){
        .run = run, .name = name, .queue = LL_QUEUE_PLATFORM, .queued_at = now, .ready_at = now};
    return &ll_node_of(loop)->own_task;
}

static ll_job *stop_running(ll_loop *loop, ll_time now) {
    enter(loop, LL_AT_BEFORE_EXIT);
    return ll_node_of(loop)->hooks.before_exit ? own_task(loop, run_before_exit, "beforeExit", now)
                                               : NULL;
}

// SpinEventLoop(): the steps before and after uv_run().
static ll_job *step_outside(ll_loop *loop, ll_time now, ll_time *wake) {
    ll_node_state *state = ll_node_of(loop);
    if (state->step != LL_AT_BEFORE_EXIT && is_filled(loop, LL_QUEUE_PLATFORM)) {
        enter(loop, LL_AT_SCRIPT);
        ll_node_begin_script(loop);
        return ll_core_take(loop, LL_QUEUE_PLATFORM);
    }
    if (loop->holds > 0) {
        ll_time start = state->started ? now : ll_node_end_script(loop, now);
        if (start > now) {
            *wake = start;
        } else {
            start_running(loop, now);
        }
        return NULL;
    }
    if (state->step == LL_AT_SCRIPT) {
        return stop_running(loop, now);
    }
    enter(loop, LL_AT_END);
    if (state->hooks.exit) {
        return own_task(loop, run_exit, "exit", now);
    }
    *wake = LL_NEVER;
    return NULL;
}

static ll_job *step_timers(ll_loop *loop, ll_time now) {
    ll_job *timer = ll_node_take_timer(loop, now);
    if (timer) {
        return timer;
    }
    // uv_run() does not ask again whether the loop is alive after its first timers.
    if (loop->holds > 0 || ll_node_of(loop)->step == LL_AT_FIRST_TIMERS) {
        enter_round(loop);
        return NULL;
    }
    ll_track_end_stretch(loop->track, now);
    return stop_running(loop, now);
}

static inline ll_job *serve(ll_loop *loop, uint32_t queues, ll_node_step next) {
    ll_job *job = take_from_batch(loop, queues);
    if (!job) {
        enter(loop, next);
    }
    return job;
}

static ll_job *serve_poll(ll_loop *loop) {
    ll_job *last = ll_node_of(loop)->poll_last;
    if (last && last == loop->queues[LL_QUEUE_POLL].first && last->next) {
        ll_list_remove(&loop->queues[LL_QUEUE_POLL], last);
        ll_list_append(&loop->queues[LL_QUEUE_POLL], last);
    }
    ll_job *job = serve(loop, poll_queues(), LL_AT_LATE_PENDING);
    if (!job && last && last->listed) {
        ll_core_remove(loop, last);
        job = last;
    }
    if (job && job == last) {
        enter(loop, LL_AT_LATE_PENDING);
    }
    return job;
}

// Returns the callback to run, or moves on and returns NULL. Sets `wake` if the loop is to sleep.
static ll_job *step(ll_loop *loop, ll_time now, ll_time *wake) {
    ll_node_state *state = ll_node_of(loop);
    switch (state->step) {
    case LL_AT_FIRST_TIMERS:
    case LL_AT_TIMERS:
        return step_timers(loop, now);
    case LL_AT_PENDING:
        return serve(loop, ll_queue_bit(LL_QUEUE_PENDING), LL_AT_POLL_WAIT);
    case LL_AT_POLL_WAIT:
        *wake = wait_for_events(loop, now);
        state->races.polled_at = now;
        enter(loop, *wake ? LL_AT_POLL_WAIT : LL_AT_POLL);
        return NULL;
    case LL_AT_POLL:
        return serve_poll(loop);
    case LL_AT_LATE_PENDING: {
        // What a throw has put off runs as the check phase starts, and in Node's first poll phase.
        if (state->checkpoint_deferred && state->late_checkpoints++ <= (state->rounds == 1)) {
            return own_task(loop, run_nothing, "ticks", now);
        }
        bool again = is_filled(loop, LL_QUEUE_PENDING) &&
                     state->late_pending_rounds + 1 < LATE_PENDING_ROUNDS;
        ll_job *job =
            serve(loop, ll_queue_bit(LL_QUEUE_PENDING), again ? LL_AT_LATE_PENDING : LL_AT_CHECK);
        state->late_pending_rounds += !job;
        return job;
    }
    case LL_AT_CHECK:
        return serve(loop, ll_queue_bit(LL_QUEUE_CHECK), LL_AT_CLOSE);
    case LL_AT_CLOSE: {
        ll_job *job = take_from_batch(loop, ll_queue_bit(LL_QUEUE_CLOSE));
        if (!job) {
            ll_track_end_stretch(loop->track, now);
            enter_timers(loop, LL_AT_TIMERS, now);
        }
        return job;
    }
    default:
        return step_outside(loop, now, wake);
    }
}

static ll_time take_turn(ll_loop *loop, ll_time now) {
    ll_time wake = 0;
    ll_job *job = NULL;

    ll_core_lock(loop);
    // A control job has no checkpoint of its own.
    if (!loop->has_control_jobs && !ll_node_of(loop)->checkpoint_deferred &&
        (is_filled(loop, LL_QUEUE_TICK) || is_filled(loop, LL_QUEUE_MICROTASK))) {
        set_sleeping(loop, false, now);
        job = own_task(loop, run_nothing, "ticks", now);
    }
    while (!job && !wake && !loop->has_control_jobs) {
        job = step(loop, now, &wake);
    }
    ll_core_unlock(loop);
    if (!job) {
        return wake;
    }

    ll_node_of(loop)->checkpoint_deferred = false;
    ll_span task;
    ll_core_describe(&task, job, LL_SPAN_TASK, now);
    if (task.queue == LL_QUEUE_TIMER_LISTS) {
        task.queue = LL_QUEUE_TIMER;
    }
    if (ll_node_of(loop)->hooks.race) {
        ll_node_check_race(loop, job);
    }
    ll_track_begin(loop->track, &task);
    ll_core_run(loop, job);
    ll_loop_checkpoint(loop);
    ll_core_end_task(loop, &task);
    return 0;
}

const ll_policy ll_node_policy = {.state_size = sizeof(ll_node_state),
                                  .turn = take_turn,
                                  .checkpoint = ll_node_checkpoint,
                                  .add_status = ll_node_copy_status};

void ll_node_set_immediate(ll_loop *loop, ll_job *job) {
    ll_loop_post(loop, job, LL_QUEUE_CHECK);
}

void ll_node_post_last(ll_loop *loop, ll_job *job) {
    ll_node_of(loop)->poll_last = job;
    ll_loop_post(loop, job, LL_QUEUE_POLL);
}

void ll_node_set_hooks(ll_loop *loop, const ll_node_hooks *hooks) {
    ll_node_of(loop)->hooks = hooks ? *hooks : (ll_node_hooks){0};
}
