// What is known of a real server: the load on it, as its clients saw that, and what held it up.
// It is plain values, to be copied between threads.
#pragma once

#include "loop/time.h"
#include "render/views/widgets/label.h"

typedef struct {
    ll_time mean, p50, p99, max;
} server_spread;

// The route under load, and the one that is asked for as a health check.
typedef enum { ROUTE_LOAD, ROUTE_PROBE, ROUTE_COUNT } route_role;

enum { PROBES_A_SECOND = 50, ROUTE_PATH_BYTES = 2048, ROUTE_RECENT = 1024, REPORT_ROWS = 5 };

typedef struct {
    label path;        // empty if nothing asks for this route
    uint64_t requests; // that are over, in whichever way
    uint64_t bad_statuses, timeouts, dropped;
    int last_bad_status;
    uint64_t waiting;      // for their answers still
    ll_time longest_wait;  // of those
    double per_second;     // of the answers
    server_spread latency; // of the answers and the timeouts
} route_figures;

static inline uint64_t route_errors(const route_figures *route) {
    return route->bad_statuses + route->timeouts + route->dropped;
}

typedef struct {
    ll_time due;
    ll_time ended; // LL_NEVER while it waits
    bool failed;
} route_request;

// Some of the latest requests, in the order in which they were due.
typedef struct {
    route_request items[ROUTE_RECENT];
    size_t count;
} route_requests;

typedef enum {
    CAUSE_UNKNOWN,  // too little has been measured
    CAUSE_FUNCTION, // one of the user's held the loop
    CAUSE_TICKS,    // a flood of them did
    CAUSE_GC,
    CAUSE_OVERLOAD, // the loop is full, and none of the user's functions stands out
    CAUSE_POOL,     // work waits for a thread of the pool
    CAUSE_THREADS,  // the pool or workers do the work, and the loop is free
    CAUSE_WAITING,  // nothing in this process works on it
    CAUSE_NONE,
    CAUSE_COUNT,
} cause_kind;

typedef struct {
    cause_kind kind;
    // The costliest of the user's functions. The name is empty if there is none.
    label function, file;
    uint32_t line;
    label callee; // the library's function or built-in in which most of that time went, if any
    ll_time time; // in that function, in the flood, or in collections
    label job;    // what the pool mostly does
    unsigned pool_size;
    double pool_queue; // how many jobs waited, on average
    bool has_children; // processes, in which nothing is seen
    // Of the row's time: in that function, and in collections.
    double own_share, gc_share;
    double pool_share; // of all the pool's threads
} server_cause;

// One version of the program under one load.
typedef struct {
    label name;
    unsigned clients, rate; // one of the two
    ll_time from, to;
    route_figures routes[ROUTE_COUNT];
    server_spread loop_delay; // it has no mean
    double utilization;
    server_cause cause;
} server_row;

enum { REPORT_CODE_BYTES = 2048 };

typedef struct server_report {
    unsigned port;                // that gets the load; 0 while there is none
    label obstacle;               // why the load that is asked for is not sent, or empty
    server_row rows[REPORT_ROWS]; // the last is the present
    size_t count;
    route_requests recent[ROUTE_COUNT];
    char code[REPORT_CODE_BYTES]; // the first lines of the cause's function
} server_report;
