// One run of the modelled server: real loops and threads under Node's policy, on the virtual clock.
#pragma once

#include <stdatomic.h>

#include "render/views/server/scene.h"

// Clients send for this long, or until this many exports; then every request is seen to its end.
#define SERVER_LOAD_TIME (30 * LL_SECOND)
enum { SERVER_MOST_EXPORTS = 10000 };

extern const server_setup server_default_setup;

// As actions and statistics spell them. Ends in NULL.
extern const char *const server_handler_names[SERVER_HANDLER_COUNT + 1];

// Returns NULL if another thread sets `*stop` meanwhile, or if workers cannot be started.
server_run *server_run_create(const server_setup *setup, const atomic_bool *stop);
void server_run_destroy(server_run *run);
