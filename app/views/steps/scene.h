// From a journal to what the step view draws.
#pragma once

#include "app/model/steps/journal.h"
#include "render/views/steps/scene.h"

// Leaves `title` and `source` to the caller.
void scene_fill_run(const journal *journal, steps_run *run);
// Fills in what the journal knows of a step. `from` is the one that was shown before.
void scene_fill_step(const journal *journal, size_t step, size_t from, steps_scene *scene);
