// process.nextTick(), and the ticks that Node's own modules queue.
#include "app/model/script/bind/callback.h"
#include "app/model/script/node/host/node.h"

enum { MOST_TICKS = 8000000 };

void tick_queue(scope *s, JSValueConst function, int count, JSValueConst *arguments) {
    if (++node_of(s)->ticks == MOST_TICKS && page_is_unattended(node_of(s)->process->page)) {
        engine_exceed(s->engine, "it looks like an endless chain of process.nextTick (the limit is "
                                 "8 million ticks; --for lifts it)");
    }
    if (expect_function(s, function, "callback") && !node_of(s)->is_exiting) {
        callback *made =
            callback_new(s, sizeof(callback), "process.nextTick", function, count, arguments);

        if (made) {
            ll_node_next_tick(node_of(s)->loop, &made->job);
        }
    }
}

void tick_later(scope *s, native *call, int magic, int count, JSValueConst *captured) {
    tick_queue(s, define_closure(s, call, magic, count, captured), NO_ARGS);
}
