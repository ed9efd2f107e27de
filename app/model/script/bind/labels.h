// What a waiting callback is called on screen: its function's name, or the start of its text.
#pragma once

#include "app/model/script/bind/scope.h"

// Zero it to start.
typedef struct {
    JSClassID proxy_class, resolve_class, reject_class; // 0 until they are first needed
    unsigned requests;
    ll_time counted_since;
    bool is_flooded;
} label_state;

// It lasts as long as the record, and no script runs to find it. NULL if there is none to give, and
// for callbacks that come too fast to be read.
const char *label_of_callback(scope *s, JSValueConst function);
