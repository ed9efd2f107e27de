// The driver's thread: it starts the program, hears its probe, and does what the subject asks.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/real/node/program.h"
#include "loop/memory.h"

enum { TICK_MS = 20, START_PATIENCE_S = 20 };
// For a run without --for: how long a load lasts, a server without one, and anything else.
enum { LOAD_S = 5, IDLE_SERVER_S = 10, LONGEST_RUN_S = 60 };

#define REPORT_PERIOD (100 * LL_MS)
#define WATCH_PERIOD (100 * LL_MS)
// The last profile waits for a built-in that is running to return.
#define FLUSH_PATIENCE (700 * LL_MS)
// A task that has lasted this long at a stop, and goes on for as long again, is stuck.
#define STUCK (250 * LL_MS)

static void set_trouble(program *self, const char *text) {
    program_note(self, "%s", text);
    program_shared *shared = program_lock(self);
    snprintf(shared->trouble, sizeof shared->trouble, "%s", text);
    shared->status = STATUS_FAILED;
    program_unlock(self);
}

// ---- Time

static void publish_clock(program *self, bool is_settled) {
    program_shared *shared = program_lock(self);
    shared->clock = self->clock;
    shared->is_settled = is_settled;
    program_unlock(self);
}

static void start_clock(program *self) {
    program_clock *clock = &self->clock;
    clock->offset_before = clock->offset;
    clock->resumed_at = ll_wall_now();
    clock->offset = clock->resumed_at - clock->stood_at;
    clock->runs = true;
    self->flush_deadline = 0;
    if (self->run.process) {
        process_signal(self->run.process, SIGCONT);
    }
    measure_follow_clock(self->measure);
    publish_clock(self, false);
}

// The program is held still for as long as its time stands.
static void settle(program *self) {
    self->flush_deadline = 0;
    if (self->run.process) {
        process_signal(self->run.process, SIGSTOP);
    }
    if (self->run.marks) {
        marks_tick(self->run.marks, program_now(self));
    }
    measure_publish(self->measure);
    publish_clock(self, true);
}

static void stop_clock(program *self) {
    self->clock.stood_at = program_now(self);
    self->clock.runs = false;
    measure_follow_clock(self->measure);
    publish_clock(self, false);
    self->flush_deadline = ll_wall_now() + (self->run.marks ? FLUSH_PATIENCE : 0);
    run_send(self, json_pack("{ss}", "type", "flush"));
}

// ---- The probe's messages

static void on_ready(program *self, json_text message) {
    program_run *run = &self->run;
    if (run->marks) {
        return;
    }
    char *version = json_text_string(json_member(message, "version"));
    program_shared *shared = program_lock(self);
    snprintf(shared->engine, sizeof shared->engine, "Node %s", version);
    program_unlock(self);
    free(version);
    run->sample_interval =
        (ll_time)fmin(fmax(json_text_number(json_member(message, "sample_us")), 1), 1e6) * LL_US;
    run->marks = marks_create(self, json_member(message, "tasks"));
}

static load_target read_target(json_text message) {
    char *host = json_text_string(json_member(message, "host"));
    double port = json_text_number(json_member(message, "port"));
    load_target target = {.port = (unsigned)fmin(fmax(port, 0), UINT16_MAX),
                          .tls = json_text_is_true(json_member(message, "tls"))};
    snprintf(target.host, sizeof target.host, "%s", host);
    free(host);
    return target;
}

static void on_listening(program *self, json_text message) {
    program_run *run = &self->run;
    if (run->port_count < PROGRAM_MOST_PORTS) {
        run->ports[run->port_count++] = read_target(message);
        run->listened_at = program_now(self);
    }
    if (self->setup.in_window && self->version == 1 && run->port_count == 1) {
        program_note(self, "it listens on port %u; 7 starts a load", run->ports[0].port);
    }
}

static void on_closed(program *self, json_text message) {
    program_run *run = &self->run;
    load_target closed = read_target(message);
    size_t kept = 0;
    for (size_t i = 0; i < run->port_count; i++) {
        if (run->ports[i].port != closed.port || strcmp(run->ports[i].host, closed.host) != 0) {
            run->ports[kept++] = run->ports[i];
        }
    }
    run->port_count = kept;
}

static void on_files(program *self, json_text message) {
    for (json_cursor file = json_items(json_member(message, "files")); json_next_item(&file);) {
        char *path = json_text_string(file.value);
        file_watch_add(self->files, path);
        free(path);
    }
}

static void on_failure(program *self, json_text message) {
    char *text = json_text_string(json_member(message, "text"));
    set_trouble(self, label_of("real Node cannot run: %s", text).text);
    free(text);
}

static void on_marks(program *self, json_text message) {
    marks_read(self->run.marks, message);
}

static void on_profile(program *self, json_text message) {
    // The task that these samples lie in may not be on the track yet.
    marks_tick(self->run.marks, program_now(self));
    samples_read(self, json_member(message, "profile"));
}

static void on_flushed(program *self, json_text message) {
    (void)message;
    if (self->flush_deadline) {
        self->flush_deadline = 1;
    }
}

static void on_child(program *self, json_text message) {
    (void)message;
    self->run.has_children = true;
}

static void on_message(void *context, char *text, size_t length) { // NOLINT(*-non-const-*)
    static const struct {
        const char *type;
        void (*handle)(program *self, json_text message);
        bool needs_start;
    } handlers[] = {
        {"ready", on_ready, false},        {"failure", on_failure, false},
        {"marks", on_marks, true},         {"profile", on_profile, true},
        {"listening", on_listening, true}, {"closed", on_closed, true},
        {"files", on_files, true},         {"flushed", on_flushed, true},
        {"child", on_child, true},
    };
    program *self = context;
    json_text message = {text, length};
    json_text type = text ? json_member(message, "type") : (json_text){0};
    for (size_t i = 0; i < LL_COUNT(handlers); i++) {
        if (json_text_is(type, handlers[i].type) &&
            (self->run.origin || !handlers[i].needs_start)) {
            handlers[i].handle(self, message);
        }
    }
}

static void hear_probe(program *self) {
    program_run *run = &self->run;
    run->is_probe_open = run->is_probe_open && message_pipe_exchange(&run->probe, on_message, self);
}

// ---- The program's life

static void end_run(program *self) {
    run_close(self);
    program_shared *shared = program_lock(self);
    shared->is_over = true;
    shared->is_stopping = false;
    shared->works_going -= shared->work_count;
    shared->work_count = 0;
    program_unlock(self);
}

static void launch(program *self) {
    run_close(self);
    self->version++;
    program_shared *shared = program_lock(self);
    shared->is_over = false;
    shared->rounds = 0;
    shared->status = STATUS_DONE;
    shared->trouble[0] = '\0';
    program_unlock(self);
    char *error = run_launch(self);
    if (error) {
        set_trouble(self, error);
        end_run(self);
    }
    free(error);
}

static void tell_if_load_never_began(program *self) {
    const program_shared *shared = program_lock(self);
    bool lacks_load = !load_plan_is_empty(&shared->plan) && shared->report.count == 0 &&
                      !*shared->report.obstacle.text;
    unsigned port = shared->plan.port;
    program_unlock(self);
    if (lacks_load && self->run.origin && port) {
        program_note(self, "no requests were sent: the program did not listen on port %u in time",
                     port);
    } else if (lacks_load && self->run.origin) {
        program_note(self, "no requests were sent: the program did not listen in time");
    }
}

static void look_for_end(program *self) {
    int status = 0;
    if (!self->run.process) {
        return;
    }
    bool is_late =
        !self->run.marks && ll_wall_now() - self->run.launched_at > START_PATIENCE_S * LL_SECOND;
    if (is_late) {
        set_trouble(self, "real Node did not start within 20 s");
    } else if (!process_has_ended(self->run.process, &status)) {
        return;
    }
    hear_probe(self);
    if (status > 128 && status < 128 + NSIG) {
        program_note(self, "the program ended with status %d, which stands for the signal \"%s\"",
                     status, strsignal(status - 128));
    }
    program_shared *shared = program_lock(self);
    shared->status = status ? status : shared->status;
    program_unlock(self);
    tell_if_load_never_began(self);
    end_run(self);
}

// Injected work heeds the stop. The program's own code cannot be ended without ending the program.
static void begin_stop(program *self) {
    work_stop_all(self);
    measure_end(self->measure, true);
    if (self->run.marks && marks_task_start(self->run.marks) != LL_NEVER) {
        self->run.stop_deadline = ll_wall_now() + STUCK;
        program_lock(self)->is_stopping = true;
        program_unlock(self);
    }
}

static void follow_stop(program *self) {
    program_run *run = &self->run;
    ll_time start = run->stop_deadline ? marks_task_start(run->marks) : 0;
    if (!run->stop_deadline || (start != LL_NEVER && ll_wall_now() < run->stop_deadline)) {
        return;
    }
    run->stop_deadline = 0;
    program_lock(self)->is_stopping = false;
    program_unlock(self);
    if (start != LL_NEVER && program_now(self) - start >= STUCK) {
        end_run(self);
        program_note(self, "the program was stuck, and has been ended%s",
                     self->setup.in_window ? ". Saving it or Backspace starts it anew" : "");
    }
}

static void look_for_rest(program *self) {
    const program_run *run = &self->run;
    ll_time now = program_now(self);
    ll_time loaded = measure_duration(self->measure);
    bool has_load_run = loaded >= LOAD_S * LL_SECOND && measure_has_outcome(self->measure);
    bool is_idle_server =
        loaded < 0 && run->port_count > 0 && now - run->listened_at >= IDLE_SERVER_S * LL_SECOND;
    bool is_endless = loaded < 0 && now >= LONGEST_RUN_S * LL_SECOND;
    program_lock(self)->is_at_rest =
        self->setup.unattended && (has_load_run || is_idle_server || is_endless);
    program_unlock(self);
}

// ---- The subject's wishes

static atomic_int programs_quitting;

void program_quit(program *self) {
    program_shared *shared = program_lock(self);
    programs_quitting += !shared->quits;
    shared->quits = true;
    program_unlock(self);
}

// The program waits in its probe until time is to run. False once the driver is to end.
static bool follow_subject(program *self) {
    program_run *run = &self->run;
    program_shared *shared = program_lock(self);
    bool quits = shared->quits;
    bool wants_time = shared->wants_time;
    bool wants_stop = shared->wants_stop;
    subject_command works[PROGRAM_MOST_WORKS];
    size_t work_count = run->origin ? shared->work_count : 0;
    memcpy(works, shared->works, work_count * sizeof *works);
    shared->work_count -= work_count;
    shared->wants_stop = false;
    program_unlock(self);

    // A program that is being ended may still hold the port.
    if (wants_time && self->version == 0 && programs_quitting == 0) {
        launch(self);
    }
    bool is_starting = self->version == 0 || (self->version == 1 && run->process && !run->marks);
    if (wants_time && !self->clock.runs && !is_starting) {
        start_clock(self);
    } else if (!wants_time && self->clock.runs) {
        stop_clock(self);
    }
    if (self->clock.runs && run->marks && !run->origin) {
        run->origin = ll_wall_now();
        run_send(self,
                 json_pack("{ss sb}", "type", "start", "watchesFiles", self->setup.in_window));
    }
    for (size_t i = 0; i < work_count; i++) {
        work_inject(self, &works[i]);
    }
    if (wants_stop) {
        begin_stop(self);
    }
    return !quits;
}

static void wait_for_news(program *self, int wake) {
    const program_run *run = &self->run;
    struct pollfd waits[5] = {
        {wake, POLLIN}, {run->outputs[0], POLLIN}, {run->outputs[1], POLLIN}, {-1}, {-1}};
    if (run->is_probe_open) {
        message_pipe_fill_poll(&run->probe, waits + 3);
    }
    // Once its pipes have closed, the process is about to end.
    poll(waits, LL_COUNT(waits), run->process && !run->is_probe_open ? 1 : TICK_MS);
    char bytes[64];
    if (waits[0].revents) {
        (void)!read(wake, bytes, sizeof bytes);
    }
}

// Whether a period has passed since `*last`, which then moves.
static bool is_due(ll_time *last, ll_time period) {
    bool is_due = ll_wall_now() - *last >= period;
    *last = is_due ? ll_wall_now() : *last;
    return is_due;
}

void program_drive(program *self, int wake) {
    ll_time reported_at = 0;
    ll_time watched_at = 0;
    self->run = (program_run){.outputs = {-1, -1}};
    self->measure = measure_create(self);
    while (follow_subject(self)) {
        wait_for_news(self, wake);
        run_read_output(self);
        hear_probe(self);
        look_for_end(self);
        follow_stop(self);
        measure_follow(self->measure);
        if (self->flush_deadline && ll_wall_now() >= self->flush_deadline) {
            settle(self);
        }
        if (!self->clock.runs) {
            continue;
        }
        if (self->run.marks) {
            marks_tick(self->run.marks, program_now(self));
        }
        if (is_due(&reported_at, REPORT_PERIOD)) {
            measure_publish(self->measure);
            look_for_rest(self);
        }
        if (self->setup.in_window && is_due(&watched_at, WATCH_PERIOD) &&
            file_watch_poll(self->files)) {
            program_note(self, "a file was saved, so the program starts anew");
            launch(self);
        }
    }
    tell_if_load_never_began(self);
    end_run(self);
    programs_quitting--;
    measure_destroy(self->measure);
}
