// Loading a library at its first call, for those that take longer to link than a short script takes
// to run. Each function that the program calls gets a line that defines it, and forwards to the one
// in LIBRARY. The compiler checks a line against the library's header.
#pragma once

// Ends the program if there is no such library or function.
void *forward_find(_Atomic(void *) *cached, const char *library, const char *name);

#define FORWARD(type, name, parameters, arguments)                          \
    type name parameters {                                                  \
        static _Atomic(void *) cached;                                      \
        __typeof__(name) *function = forward_find(&cached, LIBRARY, #name); \
        return function arguments;                                          \
    }

#define FORWARD_VOID(name, parameters, arguments)                           \
    void name parameters {                                                  \
        static _Atomic(void *) cached;                                      \
        __typeof__(name) *function = forward_find(&cached, LIBRARY, #name); \
        function arguments;                                                 \
    }
