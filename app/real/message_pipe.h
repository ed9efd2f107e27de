// Messages to and from a child process over a pair of pipes, each message ended by one byte.
// Nothing here waits: the caller polls. For one thread.
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>

#include "app/base/strbuf.h"

enum { MESSAGE_PIPE_MEGABYTES = 64 };

typedef struct {
    int input, output;             // ours
    int child_input, child_output; // to hand to the child; -1 after message_pipe_close_child_ends()
    char terminator;
    strbuf received, unsent;
    size_t sent;
    bool is_skipping; // the rest of a message that is over the limit
} message_pipe;

// False with errno. It needs message_pipe_close() either way.
bool message_pipe_open(message_pipe *self, char terminator);
void message_pipe_close_child_ends(message_pipe *self);
void message_pipe_close(message_pipe *self);

// Writes what the pipe takes now, and keeps the rest for message_pipe_exchange().
void message_pipe_send(message_pipe *self, const char *message, size_t length);

// The message ends in a zero, and may be changed. It is NULL in the place of one over the limit.
typedef void message_pipe_reader(void *context, char *message, size_t length);

void message_pipe_fill_poll(const message_pipe *self, struct pollfd waits[2]);
// Writes and reads what it can. False once the child has closed its end, even in mid-message.
bool message_pipe_exchange(message_pipe *self, message_pipe_reader *read_message, void *context);
