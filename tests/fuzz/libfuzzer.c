// What libFuzzer calls. FUZZ_TARGET names the parser.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const char *name = getenv("FUZZ_TARGET");
    char *text = memcpy(ll_alloc(length + 1, 1), bytes, length);
    for (const fuzz_target *target = fuzz_targets; name && target->name; target++) {
        if (strcmp(target->name, name) == 0) {
            target->read(text, length);
        }
    }
    free(text);
    return 0;
}
