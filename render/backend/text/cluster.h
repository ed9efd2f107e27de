// Cuts any bytes into what a reader takes for one character each: a letter with its accents, or an
// emoji sequence. What comes out is valid UTF-8 with no control character, fit for a font or XML.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CLUSTER_CODES = 10, CLUSTER_BYTES = CLUSTER_CODES * 4 + 1 };

typedef struct {
    uint32_t codes[CLUSTER_CODES]; // marks past these are dropped
    size_t count;
} cluster;

// Takes the next one off `*text`; false at `end`. Tabs and line ends become spaces, invisible
// formatting is skipped, and whatever else cannot be shown becomes U+FFFD.
bool cluster_next(const char **text, const char *end, cluster *next);

// Writes it with a NUL after it, and returns the length.
size_t cluster_to_utf8(const cluster *cluster, char text[CLUSTER_BYTES]);

// A lone character's code, else a hash.
uint64_t cluster_key(const cluster *cluster);

// Whether the code only steers how its neighbours are drawn, so that a font need not have it.
bool cluster_code_is_selector(uint32_t code);
