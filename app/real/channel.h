// Messages to and from a child process over a pair of pipes, each message ended by one byte.
// Nothing here waits: the caller polls. For one thread.
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>

#include "app/base/strbuf.h"

enum { CHANNEL_MESSAGE_MEGABYTES = 64 };

typedef struct {
    int input, output;             // ours
    int child_input, child_output; // to hand to the child; -1 after channel_close_child_ends()
    char terminator;
    strbuf received, unsent;
    size_t sent;
    bool is_skipping; // the rest of a message that is over the limit
} channel;

// False with errno. It needs channel_close() either way.
bool channel_open(channel *self, char terminator);
void channel_close_child_ends(channel *self);
void channel_close(channel *self);

// Writes what the pipe takes now, and keeps the rest for channel_exchange().
void channel_send(channel *self, const char *message, size_t length);

// The message ends in a zero, and may be changed. It is NULL in the place of one over the limit.
typedef void channel_reader(void *context, char *message, size_t length);

void channel_fill_poll(const channel *self, struct pollfd waits[2]);
// Writes and reads what it can. False once the child has closed its end, even in mid-message.
bool channel_exchange(channel *self, channel_reader *read_message, void *context);
