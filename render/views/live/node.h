// The live view's inspector under Node's rules.
#pragma once

#include "render/views/live/scene.h"

void paint_node_panel(painter *p, rect panel, const live_scene *scene);
