#include "app/base/forward.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

void *forward_find(_Atomic(void *) *cached, const char *library, const char *name) {
    if (!*cached) {
        void *handle = dlopen(library, RTLD_LAZY | RTLD_GLOBAL);
        *cached = handle ? dlsym(handle, name) : NULL;
    }
    if (!*cached) {
        fprintf(stderr, "looplab: %s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return *cached;
}
