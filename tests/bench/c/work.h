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

// Each kind of work returns how many jobs ran.
static inline int work_main(int count, char **arguments, size_t (*timers)(void),
                            size_t (*turns)(void)) {
    const char *name = count == 2 ? arguments[1] : "";
    if (strcmp(name, "timers") != 0 && strcmp(name, "turns") != 0) {
        fprintf(stderr, "usage: %s timers|turns\n", arguments[0]);
        return 2;
    }
    ll_time start = ll_wall_now();
    size_t ran = strcmp(name, "timers") == 0 ? timers() : turns();
    printf("%.1f\n", (double)(ll_wall_now() - start) / WORK_JOBS);
    return ran == WORK_JOBS ? 0 : 1;
}
