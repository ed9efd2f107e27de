// The binding layer's part in an engine's life, for runtime/ to hook in.
#pragma once

#include "app/model/script/bind/scope.h"
#include "app/model/script/engine/extensions.h"

// Around each call of a member or a constructor, in an engine that is recorded step by step.
typedef struct {
    engine_call_mark (*enter)(stepper *self, const scope *s);
    void (*leave)(stepper *self, engine_call_mark call);
} bind_stepping;

// `show` is added to each class that lists members to be `shown`.
void bind_open(engine *engine, const bind_stepping *stepping, const bind_member *show);
void bind_close(engine *engine);
// Finalizes all bound objects, for a runtime that is to be dropped whole.
void bind_drop_objects(engine *engine);
