// The parts of a rendering update that belong to animations and to IntersectionObserver.
#pragma once

#include "app/model/script/web/dom/bindings.h"

dom_installer animation_install, intersection_observer_install;

// "Update animations and send events". Returns whether another frame is needed.
bool animations_update(scope *s, double now);
// The same answer, after the frame's last style pass.
bool animations_commit(scope *s);
// "Run the update intersection observations steps".
void intersections_update(scope *s);
