// Atomics.wait() and Atomics.notify(). The engine's own would sleep past the page's clock and its
// stop.
#include <math.h>
#include <stdatomic.h>

#include "app/model/script/node/modules/bytes.h"
#include "app/model/script/node/threads/threads.h"

struct waiter {
    const void *address; // NULL once it has been woken
    ll_seat *seat;
    ll_time since;
    waiter *next;
};

// The element that the first two arguments name. NULL if the scope has failed.
static _Atomic int32_t *find_element(scope *s) {
    JSValueConst array = scope_argument(s, 0);
    bool is_array = scope_kind(s, array) == KIND_TYPED_ARRAY;
    size_t offset = 0;
    size_t length = 0;
    size_t size = 0;
    double index = scope_clamp(s, scope_argument(s, 1), -1, UINT32_MAX, 0);
    JSValueConst buffer =
        is_array && !s->failed
            ? scope_hold(s, JS_GetTypedArrayBuffer(s->js, array, &offset, &length, &size))
            : JS_UNDEFINED;
    if (size != sizeof(int32_t) || scope_kind(s, buffer) != KIND_SHARED_ARRAY_BUFFER) {
        throw_error(s, TYPE_ERROR, NULL,
                    "Atomics.wait and Atomics.notify need an Int32Array over a SharedArrayBuffer");
    } else if (index < 0 || index * (double)size >= (double)length) {
        throw_error(s, RANGE_ERROR, NULL, "Invalid atomic access index");
    }
    uint8_t *elements = bytes_of(s, buffer, ENCODING_NONE, "typedArray").data;
    return s->failed ? NULL : (_Atomic int32_t *)(elements + offset) + (size_t)index;
}

static waiter **link_to(node_process *process, const waiter *wanted) {
    waiter **link = &process->waiters;
    while (*link != wanted) {
        link = &(*link)->next;
    }
    return link;
}

static JSValueConst wait_at(scope *s) {
    node_process *process = node_of(s)->process;
    _Atomic int32_t *element = find_element(s);
    int32_t expected = 0;
    s->failed = s->failed || JS_ToInt32(s->js, &expected, scope_argument(s, 2)) < 0;
    double timeout = scope_number(s, scope_argument(s, 3));
    if (!element || s->failed) {
        return JS_UNDEFINED;
    }
    ll_loop *loop = node_of(s)->loop;
    ll_time deadline =
        timeout < 1e12 ? ll_loop_now(loop) + ll_time_from_ms(fmax(timeout, 0)) : LL_NEVER;
    if (deadline == LL_NEVER && process->workers == 0 && *element == expected) {
        engine_note(s->engine, "Atomics.wait() will never return: there is no worker to notify it");
    }
    waiter self = {(const void *)element, ll_loop_seat(loop), ll_loop_now(loop), NULL};
    pthread_mutex_lock(&process->lock);
    bool waits = *element == expected;
    *link_to(process, NULL) = &self;
    while (waits && self.address && ll_loop_now(loop) < deadline && !ll_loop_interrupted(loop)) {
        pthread_mutex_unlock(&process->lock);
        ll_seat_wait(self.seat, deadline);
        pthread_mutex_lock(&process->lock);
    }
    *link_to(process, &self) = self.next;
    process->slept += ll_loop_now(loop) - self.since;
    pthread_mutex_unlock(&process->lock);
    scope_goes_on(s);
    if (!waits) {
        return scope_string(s, "not-equal");
    }
    return scope_string(s, self.address ? "timed-out" : "ok");
}

ll_time atomics_time_asleep(node_process *process, ll_time now) {
    pthread_mutex_lock(&process->lock);
    ll_time slept = process->slept;
    for (const waiter *each = process->waiters; each; each = each->next) {
        slept += now > each->since ? now - each->since : 0;
    }
    pthread_mutex_unlock(&process->lock);
    return slept;
}

static JSValueConst notify_at(scope *s) {
    node_process *process = node_of(s)->process;
    const void *element = (const void *)find_element(s);
    double most = scope_clamp(s, scope_argument(s, 2), 0, INFINITY, INFINITY);
    double woken = 0;
    pthread_mutex_lock(&process->lock);
    for (waiter *each = process->waiters; each && element && woken < most; each = each->next) {
        if (each->address == element) {
            each->address = NULL;
            ll_seat_wake(each->seat);
            woken++;
        }
    }
    pthread_mutex_unlock(&process->lock);
    return number_value(woken);
}

void atomics_install(scope *s) {
    JSValueConst atomics = scope_global(s, "Atomics");
    scope_hide(s, atomics, "wait", define_name(s, define_closure(s, wait_at, 0, NO_ARGS), "wait"));
    scope_hide(s, atomics, "notify",
               define_name(s, define_closure(s, notify_at, 0, NO_ARGS), "notify"));
    unmodelled_watch(s, atomics, "Atomics");
}
