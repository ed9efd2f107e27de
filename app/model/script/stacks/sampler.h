// Fills a thread's track with its script's call stacks, for the flame chart.
#pragma once

#include "app/model/script/engine/engine.h"

// It lasts as long as the engine.
void sampler_attach(engine *engine);
