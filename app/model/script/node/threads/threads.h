// Threads: the life and end of each, workers, and the ports between them.
#pragma once

#include "app/model/script/common/channel.h"
#include "app/model/script/node/modules/modules.h"

static inline void node_hold_loop(node *self, bool holds) {
    if (holds) {
        ll_loop_hold(self->loop);
    } else {
        ll_loop_unhold(self->loop);
    }
}

// ---- life.c

// On the thread that will run it. Queues the script as the loop's first task.
node *node_create(node_process *process, ll_loop *loop, const script_source *source,
                  worker_thread *worker, engine *parent);
// On the same thread, once the loop has quit.
void node_destroy(node *self);
// To standard output or error; a worker's goes by way of its parent.
void node_write(engine *engine, ll_log_level level, const char *text, size_t length);

// ---- ending.c: uncaught errors, rejections and the exit

void ending_uncaught(engine *engine, JSValueConst error);
// Takes the scope's exception, if it has one, and throws it again from a tick.
void ending_throw_from_tick(scope *s);
JSValue ending_call_listener(engine *engine, JSValueConst function, JSValueConst self, int count,
                             JSValueConst *arguments);
void ending_rejections(engine *engine);
void ending_rejection_handled(engine *engine, JSValueConst promise);
void ending_before_exit(void *context);
void ending_loop_is_done(void *context);
// process.exit(), once the code is set.
JSValueConst ending_exit(scope *s);

// ---- port.c

extern const bind_class port_class, channel_class;

// A MessagePort that takes the end over.
JSValueConst port_open(scope *s, channel_end *end);
// Emits all that has arrived, with no checkpoint in between.
void port_drain(scope *s, JSValueConst value);
native port_receive; // receiveMessageOnPort()
void ports_close_all(node *self);

// ---- atomics.c

void atomics_install(scope *s);
// How long the threads have been in Atomics.wait() up to now, all together.
ll_time atomics_time_asleep(node_process *process, ll_time now);

// ---- thread.c: the worker's side

// Says that it is online.
void worker_report_online(scope *s);
void worker_write(worker_thread *self, engine *engine, ll_log_level level, const char *text,
                  size_t length);
void worker_report_error(scope *s, JSValueConst error);
void worker_set_exit_code(worker_thread *self, int code);
// Ends and joins the threads that this one has started.
void workers_end_all(node *parent);

// ---- thrown.c: what a worker has thrown

// NULL if the scope has failed.
message *thrown_write(scope *s, JSValueConst value);
// Frees the message.
JSValueConst thrown_read(scope *s, message *written);

// ---- worker.c

// A worker's "workerData", "parentPort", "env" or "argv". Null on the main thread.
JSValueConst worker_start_value(scope *s, const char *name);

// ---- Between thread.c and worker.c

// A worker's standard output or error.
typedef struct {
    ll_job ack;           // posted by the parent
    ll_job *first, *last; // what waits for it
    bool is_waiting;
} worker_output;

struct worker_thread {
    ll_job ended; // posted to the parent when the thread has nothing more to do
    node *parent;
    worker_thread *sibling;
    JSValue object; // the Worker, in the parent's engine
    script_source *source;
    message *data;    // for worker_start_value(), until the thread reads it
    channel_end *end; // parentPort's, likewise
    ll_loop *loop;
    worker_output outputs[2];
    int id;
    int exit_code;
    bool has_exited; // by itself: one that is terminated loses the output that it holds back
    bool is_unref;
};

// Takes the three over. NULL if the scope has failed.
worker_thread *worker_spawn(scope *s, JSValueConst object, script_source *source, message *data,
                            channel_end *end);
void worker_keep_alive(worker_thread *self, bool keeps);
void worker_forget_thread(engine *engine, JSValueConst object);
// In the parent: "online", "error" or "exit".
void worker_emit(scope *s, JSValueConst object, const char *event, JSValueConst value);
