// What a run will have to show, going by its source. Room is given out before it starts, so that no
// panel has to move later.
#pragma once

#include "app/base/subject.h"
#include "render/views/live/scene.h"

// Puts them into the scene. `*known` keeps them; zero it for each new subject.
void needs_apply(run_needs *known, const subject *subject, live_scene *scene);
