#include "app/model/steps/witness.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

uint64_t witness_mix(uint64_t history, uint64_t number) {
    history = (history + number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return history ^ history >> 29;
}

uint64_t witness_mix_name(uint64_t history, const char *name) {
    for (; *name; name++) {
        history = witness_mix(history, (uint8_t)*name);
    }
    return history;
}

uint64_t witness_mix_output(uint64_t history, ll_log_level level, const char *text, size_t length) {
    history = witness_mix(history, level);
    for (size_t i = 0; i < length && (level != LL_LOG_ERROR || text[i] != '\n'); i++) {
        if (!isdigit((unsigned char)text[i]) && !isspace((unsigned char)text[i]) &&
            text[i] != '.') {
            history = witness_mix(history, (uint8_t)text[i]);
        }
    }
    return history;
}

void witness_add(witness *witness, uint64_t history, ll_time time, const char *text,
                 size_t length) {
    witness->events = ll_reserve(witness->events, &witness->capacity, witness->count + 1,
                                 sizeof *witness->events);
    char *copy = text ? memcpy(ll_alloc(length + 1, 1), text, length) : NULL;
    witness->events[witness->count++] = (witness_event){history, time, copy, length};
    witness->text_bytes += length;
}

void witness_free(witness *witness) {
    for (size_t i = 0; i < witness->count; i++) {
        free(witness->events[i].text);
    }
    free(witness->events);
    *witness = (struct witness){0};
}
