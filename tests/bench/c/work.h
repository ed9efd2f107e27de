// The work that looplab.c and libuv.c each do on their own loop. Both print nanoseconds a job.
#pragma once

#include <stdio.h>
#include <string.h>

#include "loop/clock.h"

enum { WORK_JOBS = 1000 * 1000 };

// From 1 to 100 ms, scattered. That is short beside the whole run, so neither loop sleeps.
static inline uint64_t work_delay_ms(uint64_t number) {
    return 1 + (number * 0x9e3779b97f4a7c15 >> 32) % 100;
}

typedef struct {
    const char *name;
    size_t (*run)(void); // returns how many jobs ran
} work;

// The list ends with an empty entry.
static inline int work_main(int count, char **arguments, const work *kinds) {
    for (const work *kind = kinds; kind->name && count == 2; kind++) {
        if (strcmp(kind->name, arguments[1]) == 0) {
            ll_time start = ll_wall_now();
            size_t ran = kind->run();
            printf("%.1f\n", (double)(ll_wall_now() - start) / WORK_JOBS);
            return ran == WORK_JOBS ? 0 : 1;
        }
    }
    fprintf(stderr, "usage: %s WORK, such as %s\n", arguments[0], kinds->name);
    return 2;
}
