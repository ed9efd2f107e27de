// What the server view shows: finished runs of the modelled server, side by side.
#pragma once

#include "loop/record.h"
#include "render/views/server/report.h"
#include "render/views/widgets/paint.h"

// How the export endpoint does its work.
typedef enum {
    SERVER_BLOCKING,
    SERVER_SLICES,
    SERVER_POOL,
    SERVER_WORKERS,
    SERVER_STREAMING,
    SERVER_HANDLER_COUNT,
} server_handler;

#define SERVER_WORK (40 * LL_MS)
#define SERVER_QUERY (10 * LL_MS)

enum { SERVER_MOST_INSTANCES = 16, SERVER_MOST_RUNS = 5, SERVER_CHECKS_A_SECOND = 50 };

typedef struct {
    server_handler handler;
    unsigned clients; // each asks for its next export as soon as it has the last
    unsigned rate;    // if not 0, exports arrive this often a second, in place of the clients'
    unsigned pool_size;
    unsigned instances;
    unsigned seed;
} server_setup;

// As its client saw it.
typedef struct {
    ll_time sent;
    ll_time read; // when the handler started
    ll_time first_byte;
    ll_time answered;
    ll_time *pieces; // when each part of an export's work began
    unsigned client;
    unsigned instance;
} server_request;

typedef struct {
    server_request *items; // in the order of sending
    size_t count;
    server_spread latency;
    server_spread first_byte;
    double per_second;
    size_t held;       // how many waited over a millisecond to be read
    ll_time held_wait; // their mean wait
} server_endpoint;

typedef struct {
    server_setup setup;
    server_endpoint exports;
    server_endpoint checks;
    ll_time duration;         // until the last answer
    server_spread loop_delay; // of the worst instance; it has no mean
    double utilization;       // the instances' mean
    size_t pool_threads;      // that ever had work, in the instance with the most
    size_t piece_count;       // of each export
    ll_time *pieces;
    ll_record *records[SERVER_MOST_INSTANCES];
} server_run;

// What differs between the runs.
typedef enum { SERVER_BY_HANDLER, SERVER_BY_POOL_SIZE, SERVER_BY_INSTANCES } server_topic;

typedef struct {
    server_topic topic;
    server_run *runs[SERVER_MOST_RUNS];
    size_t count; // 0 until the first are ready
    size_t chosen;
    bool outdated;     // other runs are on their way
    size_t rows_shown; // of the table, while a talk reveals them; 0 is all
} server_scene;

typedef enum {
    SERVER_PANEL_ALL,
    SERVER_PANEL_TIMELINE,
    SERVER_PANEL_HANDLER,
    SERVER_PANEL_FIGURES,
} server_panel;

void paint_server(painter *p, rect area, const server_scene *scene, server_panel only);
