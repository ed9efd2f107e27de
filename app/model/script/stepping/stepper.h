// The engine's side of recording steps. An engine has a stepper only if its page is being recorded,
// and calls these only then.
#pragma once

#include "app/model/script/bind/bind.h"
#include "app/model/script/engine/extensions.h"

// NULL if the engine is not to be recorded.
stepper *stepper_create(engine *engine);
// After the runtime, whose finalizers use it.
void stepper_destroy(stepper *self);

// What to compile for a source, whose texts it borrows. The user's own code gets probes.
script_source stepper_probe(stepper *self, const script_source *source);

typedef engine_call_mark host_call;

// Before a call to a member or a constructor of the host, and before a write by the console.
host_call stepper_enter_call(stepper *self, const scope *call);
host_call stepper_enter_console(stepper *self, ll_log_level level);
void stepper_leave(stepper *self, host_call call);
// The outermost call into script has returned.
void stepper_stack_is_empty(stepper *self);

// In place of engine_run_microtask().
int stepper_run_microtask(stepper *self);
// The next job to be queued is queueMicrotask()'s, for this callback.
void stepper_label_microtask(stepper *self, JSValueConst callback);
// The engine has been stopped, and its jobs will never run. Learns what they were.
void stepper_name_remains(stepper *self);

// The engine asks whether to go on, as it does every so many steps. True if it asks early, on
// account of steps that the stepper took, and nothing is to be charged.
bool stepper_takes_poll(stepper *self, unsigned steps_per_poll);
// What to charge for allocation now. Probes allocate too, so a recorded run is not charged its
// `own` cost, but what the reference run was on the same occasion.
ll_time stepper_allocation_cost(stepper *self, ll_time own);
