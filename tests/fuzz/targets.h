// Each parser of users' files, with what is done with its result. None may crash, leak or hang on
// any input. Examples for each are in seeds/NAME.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    // Whether it was accepted. A zero follows the text. It may write to the working folder.
    bool (*read)(const char *text, size_t length);
} fuzz_target;

// Ends with a zeroed one.
extern const fuzz_target fuzz_targets[];
