#include "app/model/script/common/channel.h"

#include <pthread.h>
#include <stdlib.h>

#include "loop/memory.h"

typedef struct channel channel;

// The task that tells a listener. The message stays in the end, which may be transferred meanwhile.
typedef struct {
    ll_job job;
    channel_end *end;
    unsigned generation;
} notice;

struct channel_end {
    channel *channel;
    channel_end *other;
    message *first;
    message *last;
    channel_listener listener; // its loop is NULL while there is none
    unsigned generation;       // of the listener
    size_t waiting;            // messages
    size_t notices;            // for this listener, queued or running
    bool piped;
    bool closed;
    bool knows_other_closed;
};

struct channel {
    pthread_mutex_t lock;
    bool is_local;  // one thread has both ends, so the lock is not needed
    size_t holders; // the open ends, and the notices on their way
    notice *spare;  // or NULL
    channel_end ends[2];
};

static void lock(const channel_end *end) {
    if (!end->channel->is_local) {
        pthread_mutex_lock(&end->channel->lock);
    }
}

static void unlock(const channel_end *end) {
    if (!end->channel->is_local) {
        pthread_mutex_unlock(&end->channel->lock);
    }
}

// `done` may be NULL.
static void let_go(const channel_end *end, notice *done) {
    channel *channel = end->channel;
    lock(end);
    bool was_last = --channel->holders == 0;
    notice *extra = channel->spare;
    channel->spare = done;
    unlock(end);
    if (extra) {
        free(extra);
    }
    if (was_last) {
        pthread_mutex_destroy(&channel->lock);
        free(done);
        free(channel);
    }
}

static void notify(channel_end *end);

// The other end's closing counts as one more message. With the lock, as are the next two.
static size_t news_for(const channel_end *end) {
    return end->waiting + (end->other->closed && !end->knows_other_closed);
}

static void announce(channel_end *end) {
    if (!end->piped || end->notices == 0) {
        notify(end);
    }
}

static void catch_up(channel_end *end) {
    while (end->notices < news_for(end)) {
        notify(end);
    }
}

static void run_notice(ll_loop *loop, ll_job *job) {
    (void)loop;
    const notice *self = (notice *)job;
    channel_end *end = self->end;
    lock(end);
    channel_listener listener = end->listener;
    if (end->generation == self->generation) {
        end->knows_other_closed = end->other->closed && end->waiting == 0;
        unlock(end);
        listener.ready(listener.context);
        lock(end);
    }
    if (end->generation == self->generation && end->piped) {
        end->notices--;
        catch_up(end);
    }
    unlock(end);
}

static void release_notice(ll_job *job) {
    let_go(((notice *)job)->end, (notice *)job);
}

static void notify(channel_end *end) {
    if (end->listener.loop) {
        notice *self = end->channel->spare ? end->channel->spare : ll_alloc(1, sizeof *self);
        end->channel->spare = NULL;
        self->job.run = run_notice;
        self->job.release = release_notice;
        self->job.name = end->listener.name;
        self->end = end;
        self->generation = end->generation;
        end->notices++;
        end->channel->holders++;
        ll_loop_post(end->listener.loop, &self->job, end->listener.queue);
    }
}

void channel_create(channel_end **one, channel_end **other) {
    channel *made = ll_alloc(1, sizeof *made);
    pthread_mutex_init(&made->lock, NULL);
    made->holders = 2;
    *one = &made->ends[0];
    *other = &made->ends[1];
    **one = (channel_end){.channel = made, .other = *other};
    **other = (channel_end){.channel = made, .other = *one};
}

void channel_create_local(channel_end **one, channel_end **other) {
    channel_create(one, other);
    (*one)->channel->is_local = true;
}

void channel_transfer(channel_end *end) {
    if (end->channel->is_local) { // or else another thread may be reading it
        end->channel->is_local = false;
    }
}

void channel_pipe(channel_end *end) {
    end->piped = end->other->piped = true;
}

void channel_send(channel_end *end, message *message) {
    channel_end *to = end->other;
    lock(end);
    // An end that is sent to itself could never be reached again.
    bool open = !to->closed && !message_carries(message, to);
    if (open) {
        *(to->last ? message_next(to->last) : &to->first) = message;
        to->last = message;
        to->waiting++;
        announce(to);
    }
    unlock(end);
    if (!open) {
        message_free(message);
    }
}

void channel_listen(channel_end *end, const channel_listener *listener) {
    lock(end);
    end->listener = listener ? *listener : (channel_listener){0};
    end->generation++;
    end->notices = 0;
    end->knows_other_closed = false;
    for (size_t news = listener ? news_for(end) : 0; news > 0; news--) {
        announce(end);
    }
    unlock(end);
}

size_t channel_waiting(channel_end *end) {
    lock(end);
    size_t waiting = end->waiting;
    unlock(end);
    return waiting;
}

message *channel_take(channel_end *end) {
    lock(end);
    message *taken = end->first;
    if (taken) {
        end->waiting--;
        end->first = *message_next(taken);
        end->last = end->first ? end->last : NULL;
    }
    unlock(end);
    return taken;
}

bool channel_is_finished(channel_end *end) {
    lock(end);
    bool finished = end->other->closed && !end->first;
    unlock(end);
    return finished;
}

event *channel_event(scope *s, message *message) {
    JSValueConst ports = JS_UNDEFINED;
    JSValueConst data = message_deserialize(s, message, &ports);
    event *event = event_new(s, &message_event_class, "message", 0);
    event_store(s, event, MESSAGE_DATA, data);
    if (JS_IsObject(ports)) {
        event_store(s, event, MESSAGE_PORTS, scope_freeze(s, ports));
    }
    return event;
}

void channel_deliver(event_target *target, message *message) {
    scope s;
    scope_begin(&s, target->object.engine);
    scope_keep(&s, value_of(target));
    event_dispatch(target, channel_event(&s, message));
    scope_end(&s);
}

void channel_close(channel_end *end) {
    lock(end);
    end->closed = true;
    end->listener = (channel_listener){0};
    end->generation++;
    announce(end->other);
    unlock(end);
    for (message *unread = NULL; (unread = channel_take(end));) {
        message_free(unread);
    }
    let_go(end, NULL);
}
