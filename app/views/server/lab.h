// The server view's state: the setup that the speaker has chosen, and the runs that compare it with
// its neighbours. Runs are made on a thread of the lab's own. The functions are for one thread.
#pragma once

#include "render/views/server/scene.h"

enum { SERVER_MOST_CLIENTS = 2000, SERVER_MOST_RATE = 1000 };

typedef struct server_lab server_lab;

// Runs nothing until it is first asked for a scene.
server_lab *server_lab_create(void);
void server_lab_destroy(server_lab *lab);

void server_lab_reset(server_lab *lab);
// Each of these three also turns the comparison to what it sets.
void server_lab_set_handler(server_lab *lab, server_handler handler);
void server_lab_set_pool_size(server_lab *lab, unsigned size);
void server_lab_set_instances(server_lab *lab, unsigned count);
// The load is one or the other.
void server_lab_set_clients(server_lab *lab, unsigned count);
void server_lab_set_rate(server_lab *lab, unsigned per_second);
void server_lab_set_seed(server_lab *lab, unsigned seed);

// To the next handler or the one before. It undoes a false cure that is on show.
void server_lab_step_handler(server_lab *lab, bool forward);
// The false cures, set up so that they show: each call takes the next size, and then starts over.
void server_lab_try_pool(server_lab *lab);
void server_lab_try_instances(server_lab *lab);
// The next round number of clients, or of exports a second, up or down.
unsigned server_next_load(unsigned from, bool up, unsigned most);
void server_lab_step_load(server_lab *lab, bool up);
// From clients to a fixed rate, or back.
void server_lab_switch_load(server_lab *lab);

// The latest runs, valid until the next call. If the wanted ones are not ready after that much wall
// time, they are older ones, or none.
server_scene server_lab_scene(server_lab *lab, ll_time patience);
