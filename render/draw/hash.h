// 64-bit fingerprints, which stand in for what they were made from in caches and damage tracking.
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    uint64_t mixed = ((hash + 1) * 0x9e3779b97f4a7c15U ^ value) * 0xd1342543de82ef95U;
    return mixed ^ mixed >> 32;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length) {
    for (size_t at = 0; at < length; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at,
               length - at < sizeof word ? length - at : sizeof word);
        hash = hash_mix(hash, word);
    }
    return hash_mix(hash, length);
}
