// One start of the program: its process, its output, and the pipes to its probe.
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/real/node/program.h"
#include "loop/memory.h"

extern const char node_marks_cjs[], node_monitor_cjs[], node_observer_cjs[], node_probe_cjs[],
    node_work_cjs[];

enum { READ_BYTES = 64 << 10, READS_AT_ONCE = 16, LONGEST_LINE = 4096 };

void program_note(program *self, const char *format, ...) {
    char text[LL_LOG_LINE_BYTES * 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ll_record_log(self->record, program_now(self), LL_LOG_NOTE, text, strlen(text));
    if (self->setup.err) {
        fprintf(self->setup.err, "looplab: %s\n", text);
    }
}

ll_time run_time_of(const program *self, ll_time probe_time) {
    const program_clock *clock = &self->clock;
    ll_time wall = self->run.origin + probe_time;
    ll_time time = wall - clock->offset;
    if (wall < clock->resumed_at) {
        time = ll_time_min(wall - clock->offset_before, clock->resumed_at - clock->offset);
    }
    return ll_time_max(0, ll_time_min(time, program_now(self)));
}

void run_send(program *self, json_t *message) {
    char *text = json_dumps(message, JSON_COMPACT);
    if (self->run.is_probe_open) {
        message_pipe_send(&self->run.probe, text, strlen(text));
    }
    free(text);
    json_decref(message);
}

// ---- Starting

// Returns its path, to be freed, or NULL with errno.
static char *write_file(const char *folder, const char *name, const char *text) {
    char *path = ll_format("%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    bool is_written = file && fputs(text, file) >= 0;
    if (!file || fclose(file) != 0 || !is_written) {
        free(path);
        return NULL;
    }
    return path;
}

static char *write_probe(const char *folder) {
    const char *const parts[][2] = {{"marks.cjs", node_marks_cjs},
                                    {"monitor.cjs", node_monitor_cjs},
                                    {"observer.cjs", node_observer_cjs},
                                    {"work.cjs", node_work_cjs}};
    for (size_t i = 0; i < LL_COUNT(parts); i++) {
        char *path = write_file(folder, parts[i][0], parts[i][1]);
        if (!path) {
            return NULL;
        }
        free(path);
    }
    return write_file(folder, "probe.cjs", node_probe_cjs);
}

// The caller frees the array alone.
static const char **command_line(const program *self, const char *probe, const char *script) {
    size_t count = 0;
    while (self->setup.arguments && self->setup.arguments[count]) {
        count++;
    }
    const char *first[] = {self->node, "--require", probe, script};
    const char **all = ll_alloc(LL_COUNT(first) + count + 1, sizeof *all);
    memcpy((void *)all, (const void *)first, sizeof first);
    for (size_t i = 0; i < count; i++) {
        all[LL_COUNT(first) + i] = self->setup.arguments[i];
    }
    return all;
}

static char *start_process(program *self, const char *probe, const char *script) {
    program_run *run = &self->run;
    int out[2] = {-1, -1};
    int err[2] = {-1, -1};
    char *error = NULL;
    run->is_probe_open = message_pipe_open(&run->probe, '\n');
    if (run->is_probe_open && process_pipe(out) && process_pipe(err)) {
        // Outside the terminal's foreground group, reading from it would stop the program.
        int input = isatty(STDIN_FILENO) ? -1 : STDIN_FILENO;
        const char **arguments = command_line(self, probe, script);
        error = process_start(run->process,
                              &(process_command){arguments,
                                                 NULL,
                                                 {input, out[1], err[1], run->probe.child_input,
                                                  run->probe.child_output}});
        free((void *)arguments);
    } else {
        error = ll_format("cannot make a pipe: %s", strerror(errno));
    }
    message_pipe_close_child_ends(&run->probe);
    int *const pipes[] = {out, err};
    for (size_t i = 0; i < LL_COUNT(pipes); i++) {
        close(pipes[i][1]);
        run->outputs[i] = pipes[i][0];
        fcntl(run->outputs[i], F_SETFL, O_NONBLOCK);
    }
    return error;
}

char *run_launch(program *self) {
    char *error = NULL;
    self->run =
        (program_run){.process = process_create(&error),
                      .probe = {.input = -1, .output = -1, .child_input = -1, .child_output = -1},
                      .outputs = {-1, -1},
                      .launched_at = ll_wall_now()};
    if (error) {
        return error;
    }
    self->run.functions = function_resolver_create(NULL, NULL);
    const char *folder = process_folder(self->run.process);
    char *probe = write_probe(folder);
    char *script = self->script->path ? ll_strdup(self->script->path)
                                      : write_file(folder, "stdin.js", self->script->text);
    error = probe && script ? start_process(self, probe, script)
                            : ll_format("cannot write in %s: %s", folder, strerror(errno));
    free(script);
    free(probe);
    return error;
}

// ---- Output

static void log_lines(program *self, size_t stream, bool has_closed) {
    strbuf *pending = &self->run.lines[stream];
    size_t length = pending->length;
    while (!has_closed && pending->length < LONGEST_LINE && length > 0 &&
           pending->data[length - 1] != '\n') {
        length--;
    }
    if (length > 0) {
        ll_record_log(self->record, program_now(self), stream == 0 ? LL_LOG_OUTPUT : LL_LOG_ERROR,
                      pending->data, length);
        strbuf_splice(pending, 0, length, "");
    }
}

static void read_stream(program *self, size_t stream) {
    int *descriptor = &self->run.outputs[stream];
    FILE *copy = stream == 0 ? self->setup.out : self->setup.err;
    char bytes[READ_BYTES];
    for (int i = 0; i < READS_AT_ONCE && *descriptor >= 0; i++) {
        ssize_t length = read(*descriptor, bytes, sizeof bytes);
        if (length < 0 && (errno == EAGAIN || errno == EINTR)) {
            return;
        }
        if (length <= 0) {
            close(*descriptor);
            *descriptor = -1;
            return;
        }
        if (copy) {
            fwrite(bytes, 1, (size_t)length, copy);
            fflush(copy);
        }
        strbuf_append(&self->run.lines[stream], bytes, (size_t)length);
        log_lines(self, stream, false);
    }
}

void run_read_output(program *self) {
    read_stream(self, 0);
    read_stream(self, 1);
}

void run_close(program *self) {
    program_run *run = &self->run;
    if (!run->process) {
        return;
    }
    measure_end(self->measure, false);
    work_stop_all(self);
    process_destroy(run->process, true); // its port must be free for the next
    run_read_output(self);
    for (size_t stream = 0; stream < LL_COUNT(run->outputs); stream++) {
        log_lines(self, stream, true);
        strbuf_free(&run->lines[stream]);
        close(run->outputs[stream]);
    }
    if (run->marks) {
        marks_destroy(run->marks, program_now(self));
    }
    function_resolver_destroy(run->functions);
    message_pipe_close(&run->probe);
    *run = (program_run){.outputs = {-1, -1}};
}
