#include "app/real/message_pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "app/base/process.h"

// One exchange reads no more than this, so that a flood leaves the caller time for other things.
enum { READ_BYTES = 64 << 10, READS_AT_ONCE = 16 };

static void close_end(int *end) {
    if (*end >= 0) {
        close(*end);
        *end = -1;
    }
}

bool message_pipe_open(message_pipe *self, char terminator) {
    int to_child[2] = {-1, -1};
    int from_child[2] = {-1, -1};
    bool is_open = process_pipe(to_child) && process_pipe(from_child);
    *self = (message_pipe){.input = from_child[0],
                           .output = to_child[1],
                           .child_input = to_child[0],
                           .child_output = from_child[1],
                           .terminator = terminator};
    return is_open && fcntl(self->input, F_SETFL, O_NONBLOCK) == 0 &&
           fcntl(self->output, F_SETFL, O_NONBLOCK) == 0;
}

void message_pipe_close_child_ends(message_pipe *self) {
    close_end(&self->child_input);
    close_end(&self->child_output);
}

void message_pipe_close(message_pipe *self) {
    message_pipe_close_child_ends(self);
    close_end(&self->input);
    close_end(&self->output);
    strbuf_free(&self->received);
    strbuf_free(&self->unsent);
}

static void flush(message_pipe *self) {
    while (self->sent < self->unsent.length) {
        ssize_t written =
            write(self->output, self->unsent.data + self->sent, self->unsent.length - self->sent);
        if (written < 0 && (errno == EAGAIN || errno == EINTR)) {
            return;
        }
        if (written < 0) {
            break; // nobody reads any more, which the other pipe will show
        }
        self->sent += (size_t)written;
    }
    strbuf_truncate(&self->unsent, 0);
    self->sent = 0;
}

void message_pipe_send(message_pipe *self, const char *message, size_t length) {
    strbuf_append(&self->unsent, message, length);
    strbuf_append(&self->unsent, &self->terminator, 1);
    flush(self);
}

void message_pipe_fill_poll(const message_pipe *self, struct pollfd waits[2]) {
    waits[0] = (struct pollfd){self->input, POLLIN, 0};
    waits[1] = (struct pollfd){self->unsent.length > 0 ? self->output : -1, POLLOUT, 0};
}

static void add_piece(message_pipe *self, const char *piece, size_t length) {
    if (self->received.length + length > (size_t)MESSAGE_PIPE_MEGABYTES << 20) {
        self->is_skipping = true;
        strbuf_free(&self->received);
    }
    if (!self->is_skipping) {
        strbuf_append(&self->received, piece, length);
    }
}

static void split(message_pipe *self, const char *bytes, const char *end,
                  message_pipe_reader *read_message, void *context) {
    const char *stop = NULL;
    while ((stop = memchr(bytes, self->terminator, (size_t)(end - bytes)))) {
        add_piece(self, bytes, (size_t)(stop - bytes));
        if (self->is_skipping) {
            read_message(context, NULL, 0);
        } else if (self->received.length > 0) {
            read_message(context, self->received.data, self->received.length);
        }
        strbuf_truncate(&self->received, 0);
        self->is_skipping = false;
        bytes = stop + 1;
    }
    add_piece(self, bytes, (size_t)(end - bytes));
}

bool message_pipe_exchange(message_pipe *self, message_pipe_reader *read_message, void *context) {
    flush(self);
    char bytes[READ_BYTES];
    for (int i = 0; i < READS_AT_ONCE; i++) {
        ssize_t length = read(self->input, bytes, sizeof bytes);
        if (length <= 0) {
            return length < 0 && (errno == EAGAIN || errno == EINTR);
        }
        split(self, bytes, bytes + length, read_message, context);
    }
    return true;
}
