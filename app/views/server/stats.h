// The "server" member of the statistics.
#pragma once

#include <jansson.h>

#include "render/views/server/scene.h"

// The chosen run's figures, with those of every run beside it under "compared".
json_t *server_stats(const server_scene *scene);
