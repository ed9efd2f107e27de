// An engine with all that every host wants on it.
#pragma once

#include "app/model/script/engine/engine.h"

// On the thread that will run it. It takes over the loop's microtask queue.
engine *engine_create(const engine_options *options);
