#include "app/model/steps/reference_run.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "render/draw/hash.h"

uint64_t history_add_output(uint64_t history, ll_log_level level, const char *text, size_t length) {
    history = hash_mix(history, level);
    for (size_t i = 0; i < length && (level != LL_LOG_ERROR || text[i] != '\n'); i++) {
        if (!isdigit((unsigned char)text[i]) && !isspace((unsigned char)text[i]) &&
            text[i] != '.') {
            history = hash_mix(history, (uint8_t)text[i]);
        }
    }
    return history;
}

void reference_run_add(reference_run *reference, uint64_t history, ll_time time, const char *text,
                       size_t length) {
    char *copy = text ? memcpy(ll_alloc(length + 1, 1), text, length) : NULL;
    LL_APPEND(reference->events, reference->count, reference->capacity,
              (reference_event){history, time, copy, length});
    reference->text_bytes += length;
}

void reference_run_add_charge(reference_run *reference, uint64_t occasion, ll_time cost) {
    if (cost > 0) {
        reference->charges = ll_reserve(reference->charges, &reference->charge_capacity,
                                        reference->charge_count + 1, sizeof *reference->charges);
        reference->charges[reference->charge_count++] = (reference_charge){occasion, cost};
    }
}

void reference_run_free(reference_run *reference) {
    for (size_t i = 0; i < reference->count; i++) {
        free(reference->events[i].text);
    }
    free(reference->events);
    free(reference->charges);
    *reference = (struct reference_run){0};
}
